//! Values to RON text.

use std::path::Path;

use crate::{FORMAT_VERSION, Kind, Record, Value, relative};

const LINE_WIDTH: usize = 120;
pub(crate) const INDENT: &str = "    ";

/// Text as a RON string.
pub(crate) fn quoted(text: &str) -> String {
    let escape = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_control() => letter.escape_default().to_string(),
        _ => letter.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// The fewest digits that read back as the same number.
pub(crate) fn number(number: f32) -> String {
    format!("{number:?}")
}

/// A whole preset file.
pub(crate) fn preset(file: &Path, record: &Record, value: &Value) -> String {
    let mut items = vec![format!("version: {FORMAT_VERSION}")];
    items.extend(fields(file, record, value, INDENT));
    format!("{}({})\n", record.name, lines(&items, ""))
}

/// A value as it is written in `file`, on a line that starts with `indent`.
pub(crate) fn value(file: &Path, kind: &Kind, value: &Value, indent: &str) -> String {
    let deeper = format!("{indent}{INDENT}");
    let inner = |item: &Value| match kind {
        Kind::Optional(inner) | Kind::List(inner) | Kind::Named(inner) => self::value(file, inner, item, &deeper),
        _ => self::value(file, kind, item, &deeper),
    };
    let fields = || {
        kind.record_of(value)
            .map_or_else(Vec::new, |record| fields(file, record, value, &deeper))
    };
    match value {
        Value::Bool(flag) => flag.to_string(),
        Value::Integer(count) => count.to_string(),
        Value::Number(amount) => number(*amount),
        Value::Vector(numbers) => format!(
            "({})",
            numbers.iter().copied().map(number).collect::<Vec<_>>().join(", ")
        ),
        Value::Text(text) => quoted(text),
        Value::File(path) if path.as_os_str().is_empty() => quoted(""),
        Value::File(path) => quoted(&relative(file, path)),
        Value::Optional(None) => "None".to_owned(),
        Value::Optional(Some(item)) => format!("Some({})", inner(item)),
        Value::List(items) => format!("[{}]", fitted(&items.iter().map(inner).collect::<Vec<_>>(), indent)),
        Value::Named(entries) if entries.is_empty() => "{}".to_owned(),
        Value::Named(entries) => {
            let items: Vec<_> = entries
                .iter()
                .map(|(name, item)| format!("{}: {}", quoted(name), inner(item)))
                .collect();
            format!("{{{}}}", lines(&items, indent))
        }
        Value::Record(_) => format!("({})", fitted(&fields(), indent)),
        Value::Variant(name, all) if all.is_empty() => (*name).to_owned(),
        Value::Variant(name, _) => format!("{name}({})", fitted(&fields(), indent)),
    }
}

/// `name: value` for each field worth writing. A variant's fields are few and say what it is, so all are kept.
fn fields(file: &Path, record: &Record, of: &Value, indent: &str) -> Vec<String> {
    let keep_all = matches!(of, Value::Variant(..));
    let written = record.fields.iter().filter_map(|field| {
        let child = of
            .child(field.name)
            .filter(|child| keep_all || **child != field.default)?;
        Some(format!("{}: {}", field.name, value(file, &field.kind, child, indent)))
    });
    written.collect()
}

/// On one line if that fits, leaving room for a key before it.
fn fitted(items: &[String], indent: &str) -> String {
    let line = items.join(", ");
    if indent.len() + 20 + line.len() <= LINE_WIDTH && !line.contains('\n') {
        line
    } else {
        lines(items, indent)
    }
}

pub(crate) fn lines(items: &[String], indent: &str) -> String {
    let lines: String = items.iter().map(|item| format!("\n{indent}{INDENT}{item},")).collect();
    format!("{lines}\n{indent}")
}
