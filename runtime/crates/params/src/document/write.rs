//! Formats values as RON text.
//!
//! Throughout, `file` is the file that the text is for, to which paths are made relative. `indent` is the indentation
//! of the line on which the text starts.

use std::path::Path;

use crate::string_literal::quote;
use crate::{FORMAT_VERSION, Kind, Record, Value, relative};

/// One level of indentation.
pub(crate) const INDENT: &str = "    ";

/// Items that would make a line longer than this get a line each.
const LINE_WIDTH: usize = 120;

/// The columns allowed for the key and the bracket that come before the items on a line, which are not known here.
const KEY_ALLOWANCE: usize = 20;

impl Kind {
    /// Formats a value of this kind as the RON text that a preset would hold.
    #[doc(alias = "to_ron")]
    pub fn written(&self, value: &Value) -> String {
        format_value("".as_ref(), self, value, "")
    }
}

/// Formats a whole preset file, leaving out the fields that are at their defaults.
pub(crate) fn format_preset(file: &Path, record: &Record, value: &Value) -> String {
    let mut items = vec![version_item()];
    items.extend(format_fields(file, record, value, INDENT));
    format!("{}({})\n", record.name, one_per_line(&items, ""))
}

/// The item that every new file starts with.
pub(crate) fn version_item() -> String {
    format!("version: {FORMAT_VERSION}")
}

/// Formats a number with the fewest digits that read back as exactly the same `f32`.
pub(crate) fn format_number(number: f32) -> String {
    format!("{number:?}")
}

/// Formats the string with which `file` refers to `target`.
pub(crate) fn format_reference(file: &Path, target: &Path) -> String {
    quote(&relative(file, target))
}

pub(crate) fn format_value(file: &Path, kind: &Kind, value: &Value, indent: &str) -> String {
    // Whatever is inside brackets is formatted one level deeper, in case it gets a line of its own.
    let inner_indent = format!("{indent}{INDENT}");
    let element_kind = kind.element().unwrap_or(kind);
    let format_element = |element: &Value| format_value(file, element_kind, element, &inner_indent);
    let format_own_fields = || match kind.record_of(value) {
        Some(record) => fit_to_width(&format_fields(file, record, value, &inner_indent), indent),
        None => fit_to_width(&[], indent),
    };

    match value {
        Value::Bool(flag) => flag.to_string(),
        Value::Integer(integer) => integer.to_string(),
        Value::Number(number) => format_number(*number),
        Value::Vector(numbers) => {
            let numbers: Vec<String> = numbers.iter().copied().map(format_number).collect();
            format!("({})", numbers.join(", "))
        }
        Value::Text(text) => quote(text),
        // An empty path means no file, and must not be made relative.
        Value::File(path) if path.as_os_str().is_empty() => quote(""),
        Value::File(path) => format_reference(file, path),
        Value::Optional(None) => "None".to_owned(),
        Value::Optional(Some(content)) => format!("Some({})", format_element(content)),
        Value::List(elements) => {
            let items: Vec<String> = elements.iter().map(format_element).collect();
            format!("[{}]", fit_to_width(&items, indent))
        }
        // Each entry of a map gets its own line, however short it is.
        Value::Named(entries) if entries.is_empty() => "{}".to_owned(),
        Value::Named(entries) => {
            let items: Vec<String> = entries
                .iter()
                .map(|(name, entry)| format!("{}: {}", quote(name), format_element(entry)))
                .collect();
            format!("{{{}}}", one_per_line(&items, indent))
        }
        // A nested struct's name is left out, since its field already says what it is.
        Value::Record(_) => format!("({})", format_own_fields()),
        Value::Variant(_, fields)
            if let [(_, Value::Text(text))] = fields.as_slice()
                && kind.record_of(value).is_some_and(Record::is_catch_all) =>
        {
            text.clone()
        }
        Value::Variant(name, fields) if fields.is_empty() => (*name).to_owned(),
        Value::Variant(name, _) => format!("{name}({})", format_own_fields()),
    }
}

/// Formats `name: value` for each field that is worth writing.
fn format_fields(file: &Path, record: &Record, value: &Value, indent: &str) -> Vec<String> {
    // A variant's fields are few and say what it is, so they are written even when they are at their defaults.
    let writes_defaults = matches!(value, Value::Variant(..));

    let mut items = Vec::new();
    for field in &record.fields {
        if let Some(child) = value.child(field.name)
            && (writes_defaults || *child != field.default)
        {
            let text = format_value(file, &field.kind, child, indent);
            items.push(format!("{}: {text}", field.name));
        }
    }
    items
}

/// Lays out the interior of a group: on one line if the items fit there, and otherwise with a line for each.
fn fit_to_width(items: &[String], indent: &str) -> String {
    let line = items.join(", ");
    let fits = indent.len() + KEY_ALLOWANCE + line.len() <= LINE_WIDTH;
    if fits && !line.contains('\n') {
        line
    } else {
        one_per_line(items, indent)
    }
}

/// Lays out the interior of a group with each item on its own line, and the closing bracket back at `indent`.
pub(crate) fn one_per_line(items: &[String], indent: &str) -> String {
    let lines: String = items.iter().map(|item| format!("\n{indent}{INDENT}{item},")).collect();
    format!("{lines}\n{indent}")
}
