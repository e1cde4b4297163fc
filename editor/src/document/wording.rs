//! Parameters and their values in the inspector's words, for lists that stand apart from the inspector.

use feelwright_params::{Declared, Kind, ParamPath, Value};
use feelwright_runtime::{GameNumber, Scene};

use super::{ItemKind, key};
use crate::io::paths;
use crate::util::text::{capitalised, sentence};

/// What stands between an owner and its part.
pub const SEPARATOR: &str = " › ";

/// An item after those that it is inside, such as "hero › Idle to Dodge".
pub fn item_words(item: &ParamPath) -> String {
    let mut words = Vec::new();
    for length in 1..=item.len() {
        let kind = ItemKind::at(&item[..length]);
        let name = &item[length - 1];

        // A character has one graph, so the graph's parts are named as the character's own.
        let is_implied = kind == ItemKind::Graph && length < item.len();
        if kind.is_named() {
            words.push(name.clone());
        } else if kind != ItemKind::Field && !is_implied {
            words.push(sentence(name));
        }
    }

    if words.is_empty() {
        "Scene".to_owned()
    } else {
        words.join(SEPARATOR)
    }
}

/// The labels of the inspector's rows that lead to a parameter, such as "Dash › Speed". For an item, it is its kind.
pub fn field_words(scene: &Value, path: &ParamPath) -> String {
    let item = ItemKind::around(path);
    if item == *path {
        return sentence(ItemKind::at(path).noun());
    }

    // An entry of a map, such as a bone, has a name that somebody chose.
    let label = |place: usize| match scene.get(&path[..place]) {
        Some(Value::Named(_)) => path[place].clone(),
        Some(_) | None => sentence(&path[place]),
    };
    let labels: Vec<_> = (item.len()..path.len()).map(label).collect();
    labels.join(SEPARATOR)
}

/// The change from one value of a parameter to another, such as "1.1 → 1.5 m" or "0.8 → Off".
pub(super) fn change_words(scene: &Value, path: &ParamPath, old: &Value, new: &Value) -> String {
    let kind = Scene::record().describe(scene, path).map(|(_, kind)| kind);
    let mut old_words = value_words(old, kind);
    let mut new_words = value_words(new, kind);
    if old_words == new_words && old != new {
        return "Changed".to_owned();
    }

    // The unit is said once, after the last number.
    let unit = unit_suffix(scene, path);
    if is_numeric(new) {
        new_words.push_str(&unit);
    } else if is_numeric(old) {
        old_words.push_str(&unit);
    }
    format!("{old_words} → {new_words}")
}

/// A parameter's value with its unit, such as "1.5 m". A list has a line for each of its first elements.
pub(super) fn whole_value_words(scene: &Value, path: &ParamPath, value: &Value) -> String {
    const MAX_ELEMENTS: usize = 8;

    if let Value::List(elements) = value
        && (1..=MAX_ELEMENTS).contains(&elements.len())
    {
        let lines: Vec<_> = elements.iter().map(element_words).collect();
        return lines.join("\n");
    }

    let kind = Scene::record().describe(scene, path).map(|(_, kind)| kind);
    let mut words = if matches!(value, Value::Record(_) | Value::Variant(..)) {
        element_words(value)
    } else {
        value_words(value, kind)
    };
    if is_numeric(value) {
        words.push_str(&unit_suffix(scene, path));
    }
    words
}

/// A value on one line, with its fields if it has any, such as "Above: parameter speed, value 0.1".
fn element_words(value: &Value) -> String {
    let (Value::Record(fields) | Value::Variant(_, fields)) = value else {
        return value_words(value, None);
    };
    let field = |(key, value): &(&str, Value)| format!("{} {}", key.replace('_', " "), value_words(value, None));
    let fields = fields.iter().map(field).collect::<Vec<_>>().join(", ");

    if let Value::Variant(name, _) = value {
        let separator = if fields.is_empty() { "" } else { ": " };
        format!("{}{separator}{fields}", sentence(name))
    } else {
        capitalised(&fields)
    }
}

/// A parameter's unit, as it is written after a number.
fn unit_suffix(scene: &Value, path: &ParamPath) -> String {
    match unit_of(scene, path) {
        unit @ ("" | "°") => unit.to_owned(),
        unit => format!(" {unit}"),
    }
}

fn unit_of<'a>(scene: &'a Value, path: &ParamPath) -> &'a str {
    // A game's own number has its unit beside it in the scene.
    if ItemKind::Value.name_in(path).is_some()
        && path.name() == key!(GameNumber.value)
        && let Some(Value::Text(unit)) = scene.get(&path.parent().child(key!(GameNumber.unit)))
    {
        return unit;
    }
    Scene::record()
        .describe(scene, path)
        .map_or("", |(field, _)| field.unit)
}

fn is_numeric(value: &Value) -> bool {
    if let Value::Optional(Some(inner)) = value {
        is_numeric(inner)
    } else {
        matches!(value, Value::Integer(_) | Value::Number(_) | Value::Vector(_))
    }
}

fn value_words(value: &Value, kind: Option<&Kind>) -> String {
    match (value, kind) {
        (Value::Bool(false) | Value::Optional(None), _) => "Off".to_owned(),
        (Value::Optional(Some(inner)), Some(Kind::Optional(inner_kind))) => value_words(inner, Some(inner_kind)),
        (Value::Integer(integer), _) => integer.to_string(),
        (Value::Number(number), _) => number.to_string(),
        (Value::Vector(numbers), _) => {
            let numbers: Vec<_> = numbers.iter().map(f32::to_string).collect();
            numbers.join(if matches!(kind, Some(Kind::Span)) { " to " } else { ", " })
        }
        (Value::Text(text), _) if text.is_empty() => "Empty".to_owned(),
        (Value::Text(text), _) => text.clone(),
        (Value::File(file), _) if file.as_os_str().is_empty() => "No file".to_owned(),
        (Value::File(file), _) => paths::file_name(file),
        (Value::Variant(name, _), _) => sentence(name),
        (Value::List(elements), _) => entry_count(elements.len()),
        (Value::Named(entries), _) => entry_count(entries.len()),
        // What is left is a ticked box, alone or with rows under it.
        _ => "On".to_owned(),
    }
}

fn entry_count(count: usize) -> String {
    if count == 1 {
        "1 entry".to_owned()
    } else {
        format!("{count} entries")
    }
}
