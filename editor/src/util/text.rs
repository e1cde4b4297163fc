//! Numbers and names as the designer reads them.

/// A count with its noun: "1 clip", "2 clips".
pub fn counted(count: usize, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{plural}")
}

/// A number with a fixed count of decimals.
pub fn fixed(value: f32, decimals: u8) -> String {
    // Round first and add zero, so that a value at rest does not flicker between 0 and -0.
    let scale = 10_f32.powi(decimals.into());
    let rounded = (value * scale).round() / scale + 0.0;
    format!("{rounded:.*}", decimals.into())
}

/// An identifier in sentence case: `static_friction` is "Static friction", and `BruteForce` is "Brute force".
pub fn sentence(identifier: &str) -> String {
    match identifier {
        "ccd" => return "Continuous".to_owned(),
        "foot_ik" => return "Foot IK".to_owned(),
        "two_bone_ik" => return "Two-bone IK".to_owned(),
        "look_at" => return "Look-at".to_owned(),
        _ => {}
    }

    let mut text = String::new();
    for letter in identifier.replace("color", "colour").chars() {
        match letter {
            _ if text.is_empty() => text.extend(letter.to_uppercase()),
            '_' => text.push(' '),
            _ if letter.is_ascii_digit() && text.ends_with(' ') => text.push(letter),
            // A capital or a digit begins a word.
            _ if letter.is_uppercase() || letter.is_ascii_digit() => text.extend([' ', letter.to_ascii_lowercase()]),
            // `Space2d` is "Space 2D".
            'd' if text.ends_with(|last: char| last.is_ascii_digit()) => text.push('D'),
            _ => text.push(letter),
        }
    }
    text
}

/// A message with its first letter in upper case.
pub fn capitalised(message: &str) -> String {
    let mut letters = message.chars();
    match letters.next() {
        Some(first) => first.to_uppercase().chain(letters).collect(),
        None => String::new(),
    }
}

/// The file that a clip's name starts with, if it has one, and the clip's own name: `pack/Run` is `Run` from `pack`.
pub fn split_clip_name(clip: &str) -> (Option<&str>, &str) {
    match clip.split_once('/') {
        Some((file, own_name)) => (Some(file), own_name),
        None => (None, clip),
    }
}
