//! RON's number literals, and advice for numbers that are written with commas.

use std::str::FromStr;

/// Room for a `u64` in binary, with underscores. Longer text is some other value, which could be most of a file.
const MAX_INTEGER_LENGTH: usize = 256;

/// Parses a number in any of RON's forms as an `f32`. A decimal is rounded once, straight to that type.
pub(crate) fn parse_f32(literal: &str) -> Option<f32> {
    parse_decimal(literal).or_else(|| parse_with_ron(literal).map(|number| number as f32))
}

/// Parses a whole number in any of RON's forms, or written as `3.0` or `3e2`. An `f64` holds every `u32` exactly.
pub(crate) fn parse_whole(literal: &str) -> Option<f64> {
    let number: f64 = parse_decimal(literal).or_else(|| parse_with_ron(literal))?;
    (number.fract() == 0.0).then_some(number)
}

/// Parses a decimal, which may have underscores between its digits and a float's type as a suffix.
fn parse_decimal<T: FromStr>(literal: &str) -> Option<T> {
    let digits = literal.replace('_', "");
    digits.trim_end_matches("f32").trim_end_matches("f64").parse().ok()
}

/// Parses the rarer forms: `0xff`, `0o17`, `0b11`, `4u32` and `b'a'`.
fn parse_with_ron(literal: &str) -> Option<f64> {
    if literal.len() > MAX_INTEGER_LENGTH {
        return None;
    }
    match ron::from_str(literal) {
        Ok(ron::Value::Number(number)) => Some(number.into_f64()),
        Ok(_) | Err(_) => None,
    }
}

/// Says how to write what was probably meant by numbers that have commas and no spaces between them, such as `0,8`,
/// `1,100.0` or `0,3,0`. Where that could be either of two things, both are offered.
pub(crate) fn comma_advice(written: &str) -> String {
    let parts: Vec<&str> = written.split(',').collect();
    let without_commas = parts.concat();
    let in_brackets = format!("({})", parts.join(", "));
    let (before_point, after_point) = written.split_once('.').unwrap_or((written, ""));
    let has_thousands = is_grouped(before_point, ',') && !after_point.contains([',', '.']);

    // Before a decimal comma, dots can only separate the thousands.
    let as_decimal = match parts[..] {
        [whole, fraction] if !whole.contains('.') || is_grouped(whole, '.') => {
            Some(format!("{}.{fraction}", whole.replace('.', "")))
        }
        _ => None,
    };

    match as_decimal.filter(|decimal| parse_f32(decimal).is_some()) {
        Some(decimal) if has_thousands => {
            format!("`{written}` has a comma; write `{without_commas}`, or `{decimal}` if it is a decimal comma")
        }
        Some(decimal) => format!("`{written}` has a decimal comma; write `{decimal}`"),
        None if has_thousands && parts.len() > 2 => {
            format!("`{written}` has commas; write `{without_commas}`, or `{in_brackets}` if it is a vector")
        }
        None if has_thousands => format!("`{written}` has a thousands separator; write `{without_commas}`"),
        None => format!("`{written}` is several numbers, which need brackets; write `{in_brackets}`"),
    }
}

/// Whether `whole` is a whole number with `separator` between its thousands.
fn is_grouped(whole: &str, separator: char) -> bool {
    let Some((first, rest)) = whole.trim_start_matches(['-', '+']).split_once(separator) else {
        return false;
    };
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let starts_well = (1..=3).contains(&first.len()) && is_digits(first) && !first.starts_with('0');
    starts_well && rest.split(separator).all(|group| group.len() == 3 && is_digits(group))
}
