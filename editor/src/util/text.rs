//! Numbers and names as the designer reads them.

/// "1 clip", "2 clips".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// With so many decimals. A value at rest does not flicker between 0 and -0.
pub fn fixed(value: f32, decimals: u8) -> String {
    let scale = 10_f32.powi(decimals.into());
    format!("{:.*}", decimals.into(), (value * scale).round() / scale + 0.0)
}

/// `static_friction` and `BruteForce` as a designer reads them.
pub fn sentence(name: &str) -> String {
    if name == "ccd" {
        return "Continuous".to_owned();
    }
    let mut text = String::new();
    for letter in name.replace("color", "colour").chars() {
        match letter {
            _ if text.is_empty() => text.extend(letter.to_uppercase()),
            '_' => text.push(' '),
            _ if letter.is_uppercase() || letter.is_ascii_digit() => text.extend([' ', letter.to_ascii_lowercase()]),
            'd' if text.ends_with(|last: char| last.is_ascii_digit()) => text.push('D'),
            _ => text.push(letter),
        }
    }
    text
}

/// A message as a sentence of its own.
pub fn capitalised(message: &str) -> String {
    let mut letters = message.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}
