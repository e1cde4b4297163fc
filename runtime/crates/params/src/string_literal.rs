//! RON's string literals, which both files and parameter paths use.

/// Writes text as a string literal. Only quotes, backslashes and control characters are escaped, so that text in any
/// language stays readable.
pub(crate) fn quote(text: &str) -> String {
    let mut literal = String::from('"');
    for character in text.chars() {
        if character == '"' || character == '\\' || character.is_control() {
            literal.extend(character.escape_default());
        } else {
            literal.push(character);
        }
    }
    literal.push('"');
    literal
}

/// The length in bytes of the quoted or raw literal at the start of `text`, or `None` if it never ends.
pub(crate) fn literal_length(text: &str) -> Option<usize> {
    if text.starts_with('r') {
        return raw_literal_length(text);
    }

    // The literal ends at the first quote that no backslash escapes.
    let mut is_escaped = false;
    for (offset, byte) in text.bytes().enumerate().skip(1) {
        if byte == b'"' && !is_escaped {
            return Some(offset + 1);
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    None
}

/// A raw literal, such as `r#"text"#`, ends at a quote that is followed by as many hashes as it opened with.
fn raw_literal_length(text: &str) -> Option<usize> {
    let after_r = &text[1..];
    let hash_count = after_r.len() - after_r.trim_start_matches('#').len();
    let opening_length = "r\"".len() + hash_count;
    let closing = format!("\"{}", "#".repeat(hash_count));

    let content_length = text.get(opening_length..)?.find(&closing)?;
    Some(opening_length + content_length + closing.len())
}
