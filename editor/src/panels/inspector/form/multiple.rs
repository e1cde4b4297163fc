//! Editing several items at once: finding where their values differ, and what an edit does to each of them.

use eframe::egui::{Checkbox, Stroke, Ui};
use feelwright_params::{ParamPath, Value};

use crate::document::{Change, Edit, ItemKind};
use crate::panels::title;
use crate::ui::{PanelContext, theme, widgets};
use crate::util::text::sentence;

/// Which part of a value the designer changed. The other selected items keep the rest as they had it.
#[derive(Clone, Copy)]
pub enum Changed {
    Whole,
    /// One component of a vector, at an index.
    Component(usize),
    /// One end of a span, at an index.
    End(usize),
    /// An enum's variant, or whether an optional value is there.
    Variant,
    /// A list, which has gained an element at its end.
    Appended,
    /// The whole value, which has gone back to the saved one.
    Reverted,
}

/// The path of a parameter of the primary item in each selected item of the same kind, the primary one first.
fn counterparts<'a>(context: &PanelContext<'a>, path: &ParamPath) -> Vec<(ParamPath, &'a Value)> {
    let primary = context.selection.primary();
    let Some(path_in_item) = path.strip_prefix(&primary[..]) else {
        return Vec::new();
    };

    // An item may lack the parameter, as a sphere lacks a box's size.
    let alike = context
        .selection
        .all()
        .filter(|item| ItemKind::at(item) == ItemKind::at(primary));
    let paths = alike.map(|item| item.join(path_in_item));
    paths
        .filter_map(|path| context.project.value(&path).map(|value| (path, value)))
        .collect()
}

/// The values that the other selected items have for a parameter of the primary one.
pub fn other_values<'a>(context: &PanelContext<'a>, path: &ParamPath) -> Vec<&'a Value> {
    if context.selection.others().is_empty() {
        return Vec::new();
    }
    let others = counterparts(context, path).into_iter().skip(1);
    others.map(|(_, value)| value).collect()
}

/// Whether the items differ in what a value's own control shows. What is inside the value has controls of its own.
pub fn is_mixed(value: &Value, others: &[&Value]) -> bool {
    others.iter().any(|other| !is_same_variant(value, other))
}

fn is_same_variant(first: &Value, second: &Value) -> bool {
    match (first, second) {
        (Value::Variant(first, _), Value::Variant(second, _)) => first == second,
        (Value::Optional(first), Value::Optional(second)) => first.is_some() == second.is_some(),
        _ => first == second,
    }
}

/// Plans to make a change to a parameter of the primary item, and to that of every other selected item of its kind.
pub fn plan_change(context: &PanelContext, path: &ParamPath, edited: &Value, changed: Changed) -> Change {
    let mut edits = Vec::new();
    for (parameter, old) in counterparts(context, path) {
        let saved = context.project.saved_value(&parameter);
        let new = apply(changed, edited, old, saved);
        edits.push(Edit::Set(parameter, new));
    }

    let label = format!("{} of {}", sentence(path.name()), title(&ItemKind::around(path)));
    Change { label, edits }
}

/// What one item's value becomes, given what the primary item's has become.
fn apply(changed: Changed, edited: &Value, old: &Value, saved: Option<&Value>) -> Value {
    match (changed, edited, old) {
        (Changed::Reverted, ..) => saved.unwrap_or(old).clone(),
        (Changed::Variant, ..) if is_same_variant(edited, old) => old.clone(),
        (Changed::Appended, Value::List(edited), Value::List(old)) => {
            Value::List(old.iter().chain(edited.last()).cloned().collect())
        }
        (Changed::Component(_) | Changed::End(_), Value::Optional(Some(edited)), Value::Optional(Some(old))) => {
            Value::Optional(Some(Box::new(apply(changed, edited, old, None))))
        }
        (Changed::Component(index) | Changed::End(index), Value::Vector(edited), Value::Vector(old))
            if edited.len() == old.len() =>
        {
            let mut components = old.clone();
            components[index] = edited[index];

            // An end that passes the other pushes it along.
            if matches!(changed, Changed::End(_)) && !components.is_sorted() {
                components.fill(edited[index]);
            }
            Value::Vector(components)
        }
        _ => edited.clone(),
    }
}

/// A check box, which shows a dash if the items differ. Returns its new state if it was clicked. A dash becomes a tick.
pub fn check(ui: &mut Ui, label: &str, is_on: bool, is_mixed: bool) -> Option<bool> {
    if !is_mixed {
        return widgets::check(ui, label, is_on).then_some(!is_on);
    }

    let dashed_box = |ui: &mut Ui| {
        ui.visuals_mut().widgets.inactive.bg_stroke = Stroke::new(1.0, theme::colors().edge);
        ui.add(Checkbox::without_text(&mut false).indeterminate(true))
    };
    widgets::named(ui.scope(dashed_box).inner, label)
        .clicked()
        .then_some(true)
}
