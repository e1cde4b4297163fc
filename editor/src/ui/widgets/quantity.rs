//! Reading a typed number, which may hold arithmetic and units: `4/60`, `6 f` or `1 m + 35 cm`.
//!
//! Each unit is replaced with the factor that converts it to the field's own. `fasteval` then does the arithmetic.

use std::f64::consts::PI;

use eframe::egui::{Context, Id};

/// What a unit measures. Only units of one dimension convert to each other.
#[derive(Clone, Copy, PartialEq)]
enum Dimension {
    Length,
    Time,
    Angle,
    Speed,
    AngularSpeed,
    Acceleration,
    Mass,
    Frequency,
    Ratio,
}

struct Unit {
    /// Its spellings, in lower case but for the first, which messages use.
    names: &'static [&'static str],
    dimension: Dimension,
    /// Its size in the dimension's base unit.
    size: f64,
}

fn units(tick_rate: u32) -> [Unit; 20] {
    use Dimension::{Acceleration, Angle, AngularSpeed, Frequency, Length, Mass, Ratio, Speed, Time};
    let unit = |names, dimension, size| Unit { names, dimension, size };
    let tick = 1.0 / f64::from(tick_rate);
    [
        unit(&["mm"], Length, 0.001),
        unit(&["cm"], Length, 0.01),
        unit(&["m", "metre", "metres", "meter", "meters"], Length, 1.0),
        unit(&["km"], Length, 1000.0),
        unit(&["ms"], Time, 0.001),
        unit(&["s", "sec", "second", "seconds"], Time, 1.0),
        unit(&["frames", "f", "frame", "tick", "ticks"], Time, tick),
        unit(&["deg", "°", "degree", "degrees"], Angle, 1.0),
        unit(&["rad", "radian", "radians"], Angle, 180.0 / PI),
        unit(&["m/s"], Speed, 1.0),
        unit(&["cm/s"], Speed, 0.01),
        unit(&["km/h", "kph"], Speed, 1.0 / 3.6),
        unit(&["deg/s", "°/s"], AngularSpeed, 1.0),
        unit(&["rad/s"], AngularSpeed, 180.0 / PI),
        unit(&["m/s²", "m/s2", "m/s^2"], Acceleration, 1.0),
        unit(&["g"], Mass, 0.001),
        unit(&["kg"], Mass, 1.0),
        unit(&["Hz", "/s", "1/s"], Frequency, 1.0),
        unit(&["%"], Ratio, 0.01),
        // A field with no unit holds a ratio.
        unit(&["×", "x", ""], Ratio, 1.0),
    ]
}

/// Says how long a frame is in every number field from now on.
pub fn set_tick_rate(ctx: &Context, tick_rate: u32) {
    ctx.data_mut(|data| data.insert_temp(Id::new("tick rate"), tick_rate));
}

/// Reads what was typed into a field of some unit, or says why it is not a number of that unit.
pub fn parse_quantity(ctx: &Context, text: &str, field_unit: &str) -> Result<f64, String> {
    let tick_rate = ctx.data(|data| data.get_temp(Id::new("tick rate")));
    evaluate(text.trim(), field_unit, tick_rate.unwrap_or_default())
}

fn evaluate(text: &str, field_unit: &str, tick_rate: u32) -> Result<f64, String> {
    let not_a_number = || format!("“{text}” is not a finite number, such as 0.5 or 4/60");
    if text.contains(',') {
        return Err(format!(
            "“{text}” has a comma; write decimals with a point, such as 0.5"
        ));
    }
    if !text.contains(|character: char| character.is_ascii_digit()) {
        return Err(not_a_number());
    }

    let mut tokens: Vec<String> = Vec::new();
    let mut term_has_unit = false;
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let length = if first.is_ascii_digit() || first == '.' {
            let length = number_length(rest);
            let number: f64 = rest[..length].parse().map_err(|_| not_a_number())?;
            tokens.push(number.to_string());
            length
        } else if let length @ 1.. = unit_length(rest) {
            let name = &rest[..length];
            let factor = conversion(name, field_unit, tick_rate)?;
            if name == "%" {
                // A percentage belongs to its own number, so that 10 / 50% is 20.
                let number = tokens.pop().and_then(|token| token.parse::<f64>().ok());
                tokens.push((number.ok_or_else(not_a_number)? * factor).to_string());
            } else if term_has_unit {
                return Err(format!("“{text}” multiplies or divides two units; give just one"));
            } else {
                // Any other unit belongs to the whole product, so that 1/2 f is half a frame.
                tokens.push(format!("* {factor}"));
                term_has_unit = true;
            }
            length
        } else if "+-*/()".contains(first) {
            let is_sign = tokens.last().is_some_and(|last| last == "*" || last == "/");
            if matches!(first, '+' | '-') && !is_sign {
                term_has_unit = false;
            }
            tokens.push(first.to_string());
            1
        } else {
            return Err(format!(
                "“{text}” has a “{first}”; only + - * / and brackets are understood"
            ));
        };
        rest = rest[length..].trim_start();
    }

    match fasteval::ez_eval(&tokens.join(" "), &mut fasteval::EmptyNamespace) {
        Ok(number) if number.is_finite() => Ok(number),
        Ok(_) | Err(_) => Err(not_a_number()),
    }
}

/// The length in bytes of the number that a text starts with, including any exponent.
fn number_length(text: &str) -> usize {
    let after_digits = text.trim_start_matches(|character: char| character.is_ascii_digit() || character == '.');
    let is_digit = |character: char| character.is_ascii_digit();
    let after_exponent = after_digits
        .strip_prefix(['e', 'E'])
        .map(|exponent| exponent.strip_prefix(['+', '-']).unwrap_or(exponent))
        .filter(|exponent| exponent.starts_with(is_digit))
        .map(|exponent| exponent.trim_start_matches(is_digit));
    text.len() - after_exponent.unwrap_or(after_digits).len()
}

/// The length in bytes of the unit that a text starts with, or 0. A slash is part of a unit if a letter follows it.
fn unit_length(text: &str) -> usize {
    let is_letter = |character: char| character.is_alphabetic() || "°%×·²³".contains(character);
    let mut rest = text;
    loop {
        let unslashed = rest.strip_prefix('/').unwrap_or(rest);
        let Some(after_letter) = unslashed.strip_prefix(is_letter) else {
            break;
        };
        rest = after_letter;
    }

    let length = text.len() - rest.len();
    let square = ["^2", "2"].into_iter().find(|square| rest.starts_with(square));
    match square {
        Some(square) if text[..length].ends_with("/s") => length + square.len(),
        Some(_) | None => length,
    }
}

/// The factor that converts a typed unit to a field's, or else why there is none.
fn conversion(typed: &str, field_unit: &str, tick_rate: u32) -> Result<f64, String> {
    if typed == field_unit {
        return Ok(1.0);
    }

    let units = units(tick_rate);
    let called = |name: &str| {
        let has_name = |unit: &&Unit| unit.names.iter().any(|each| each.eq_ignore_ascii_case(name));
        units.iter().find(has_name)
    };
    let accepted = match (called(typed), called(field_unit)) {
        (Some(from), Some(to)) if from.dimension == to.dimension => return Ok(from.size / to.size),
        (_, Some(to)) if to.dimension == Dimension::Ratio => "a plain number or a percentage".to_owned(),
        (_, Some(to)) => {
            let alike = units.iter().filter(|unit| unit.dimension == to.dimension);
            alike.map(|unit| unit.names[0]).collect::<Vec<_>>().join(", ")
        }
        (_, None) => field_unit.to_owned(),
    };
    Err(format!("“{typed}” does not fit this field, which takes {accepted}"))
}

#[cfg(test)]
mod tests {
    use super::evaluate;

    #[test]
    fn arithmetic_and_units_give_the_number_in_the_fields_unit() {
        let cases = [
            ("4/60", "s", 4.0 / 60.0),
            ("-(1 + 2) * 3 - 4 - 1", "", -14.0),
            ("8 / 2 / 2 * -3", "", -6.0),
            ("1.5e-3", "m", 0.0015),
            ("6 f", "s", 0.12),
            ("1/2 f", "s", 0.01),
            ("200ms", "ticks", 10.0),
            ("35 cm", "m", 0.35),
            ("1 m + 35cm/7", "m", 1.05),
            ("(1 + 2) km", "mm", 3e6),
            ("36 km/h", "m/s", 10.0),
            ("9 m/s2", "m/s²", 9.0),
            ("1 rad", "°", 1.0_f64.to_degrees()),
            ("90°/s", "rad/s", 90.0_f64.to_radians()),
            ("250 g", "kg", 0.25),
            ("10 / 50%", "×", 20.0),
            ("50 %", "%", 50.0),
            ("5 hz", "1/s", 5.0),
            ("2 * 3 N·s", "N·s", 6.0),
        ];
        for (text, unit, expected) in cases {
            let number = evaluate(text, unit, 50).unwrap();
            assert!((number - expected).abs() < 1e-9, "{text} is {number}");
        }
    }

    #[test]
    fn other_text_is_refused_with_its_cause() {
        let deeply_nested = format!("{}1", "(".repeat(100_000));
        let cases = [
            ("35 cm", "s", "“cm” does not fit this field, which takes ms, s, frames"),
            ("3 furlongs", "m", "which takes mm, cm, m, km"),
            ("3 m", "", "a plain number or a percentage"),
            ("50%", "N", "which takes N"),
            ("1 m / 50 cm", "m", "two units"),
            ("0,5", "m", "has a comma"),
            ("2 ^ 3", "", "has a “^”"),
            ("1/0", "", "not a finite number"),
            ("1e999", "", "not a finite number"),
            ("1.2.3", "", "not a finite number"),
            ("1 2", "", "not a finite number"),
            ("4 +", "", "not a finite number"),
            ("m 4", "m", "not a finite number"),
            ("", "m", "not a finite number"),
            (&deeply_nested, "", "not a finite number"),
        ];
        for (text, unit, cause) in cases {
            let refusal = evaluate(text, unit, 60).unwrap_err();
            assert!(refusal.contains(cause), "{refusal}");
        }
    }
}
