//! The rows of a list or a map inside a form.

use std::collections::BTreeSet;

use eframe::egui::{Sense, Ui};
use egui_phosphor::regular as icons;
use feelwright_params::{Kind, Param, ParamPath, Record, Value};
use feelwright_runtime::animation::{Condition, Parameter};

use super::{Changed, Form, FormField, Holder, filling, is_unused_button};
use crate::document::{ItemKind, Project};
use crate::ui::widgets::Row;
use crate::ui::{theme, widgets};
use crate::util::text::{counted, sentence};

impl Form<'_, '_> {
    /// Shows a header with a button that adds an element, then each element with a button that removes it.
    pub(super) fn show_list(&mut self, ui: &mut Ui, field: &FormField, kind: &Kind, elements: &mut Vec<Value>) {
        let others = self.other_values(field);
        let is_mixed = others
            .iter()
            .any(|other| !matches!(other, Value::List(other) if other == elements));
        let summary = if is_mixed {
            widgets::MIXED.to_owned()
        } else if elements.is_empty() {
            "None".to_owned()
        } else {
            counted(elements.len(), "item")
        };
        let header = Row {
            unit: "",
            ..self.row(field)
        };
        let mut added = None;
        header.show_with(
            ui,
            |ui| ui.label(theme::faint(summary)),
            |ui| added = self.show_add_button(ui, field, kind, elements),
        );

        // Lists that differ have no elements in common to show, though each can gain one.
        let shown_count = if is_mixed { 0 } else { elements.len() };
        let mut removed_index = None;
        for (index, value) in elements.iter_mut().take(shown_count).enumerate() {
            let number = index + 1;
            let element = field.element(number.to_string(), format!("{} {number}", field.accessible_name));
            let remove_clicked = ui
                .push_id(index, |ui| self.show_element(ui, &element, kind, value))
                .inner;
            if remove_clicked {
                removed_index = Some(index);
            }
        }

        // The list changes length only after it has been drawn.
        if let Some(index) = removed_index {
            elements.remove(index);
            self.mark_changed(field, Changed::Whole);
        }
        if let Some(value) = added {
            elements.push(value);
            self.mark_changed(field, Changed::Appended);
        }
    }

    /// Returns the element to add, if the designer asked for one.
    fn show_add_button(&self, ui: &mut Ui, field: &FormField, kind: &Kind, elements: &[Value]) -> Option<Value> {
        let label = format!("Add to {}", field.accessible_name.to_lowercase());
        let project = self.context.project;
        let offered = if ItemKind::at(&field.path.parent()) == ItemKind::Transition {
            conditions(project, &field.path)
        } else {
            let element = filling::new_element(project, &field.path, field.declaration, &field.holder, kind, elements);
            element.map(|element| vec![element])
        };

        let button = ui
            .add_enabled_ui(offered.is_ok(), |ui| widgets::icon_button(ui, icons::PLUS, &label))
            .inner;
        let mut offered = match offered {
            Ok(offered) => offered,
            Err(cause) => {
                button.on_disabled_hover_text(cause);
                return None;
            }
        };
        if offered.len() == 1 {
            return offered.pop().filter(|_| button.clicked());
        }

        // Only conditions come in several sorts, which are picked from a menu.
        let mut picked = None;
        widgets::menu(&button, |ui| {
            for condition in offered.iter().filter_map(Condition::from_value) {
                if ui.button(condition.to_string()).clicked() {
                    picked = Some(condition.to_value());
                    ui.close();
                }
            }
        });
        picked
    }

    /// Shows one element of a list. Returns whether its remove button was clicked.
    fn show_element(&mut self, ui: &mut Ui, element: &FormField, kind: &Kind, value: &mut Value) -> bool {
        // A record that shows two fields, such as a curve's key, fits in one row.
        let shown_count = |record: &Record| {
            let fields = record.fields.iter();
            fields.filter(|field| !is_unused_button(record, field, value)).count()
        };
        let pair = kind
            .record_of(value)
            .filter(|record| matches!(kind, Kind::Record(_)) && shown_count(record) == 2);
        let row = Row {
            unit: "",
            is_wide: pair.is_some(),
            ..self.row(element)
        };

        let remove_label = format!("Remove {}", element.accessible_name.to_lowercase());
        let holder = Holder::of(value);
        let mut remove_clicked = false;
        row.show_with(
            ui,
            |ui| match (pair, &mut *value) {
                (Some(record), Value::Record(values)) => self.show_pair(ui, element, &holder, record, values),
                _ => self.show_control(ui, element, kind, value, &[]),
            },
            |ui| remove_clicked = widgets::icon_button(ui, icons::MINUS, &remove_label).clicked(),
        );

        // A binding needs a button once its signal is one.
        if Holder::of(value).needs_more_than(&holder) && self.command_character.is_none() {
            filling::fill_names(self.context.project, &element.path, kind, value);
        }

        if pair.is_none() {
            self.show_inner_fields(ui, element, kind, value);
        }
        remove_clicked
    }

    /// Shows the two fields of a record side by side.
    fn show_pair(
        &mut self,
        ui: &mut Ui,
        element: &FormField,
        holder: &Holder,
        record: &Record,
        values: &mut [(&str, Value)],
    ) {
        let (left, right) = ui.max_rect().split_left_right_at_fraction(0.5);
        let cells = [
            left.with_max_x(left.right() - theme::GAP / 2.0),
            right.with_min_x(right.left() + theme::GAP / 2.0),
        ];

        for ((declaration, (_, value)), cell) in record.fields.iter().zip(values).zip(cells) {
            let field = FormField {
                accessible_name: format!("{} {}", element.accessible_name, declaration.name),
                declaration,
                holder: holder.clone(),
                ..element.clone()
            };
            self.show_control(&mut widgets::strip(ui, cell), &field, &declaration.kind, value, &[]);

            // The cell has no label, so its tooltip names the field.
            if ui.rect_contains_pointer(cell) && !ui.input(|input| input.pointer.any_down()) {
                ui.interact(cell, ui.id().with(declaration.name), Sense::hover())
                    .on_hover_text(format!("{}: {}", sentence(declaration.name), declaration.doc));
            }
        }
    }

    /// Shows a clip file's retargeting map: a row for each of its bones that has been given a match, or needs one.
    pub(super) fn show_bone_map(
        &mut self,
        ui: &mut Ui,
        field: &FormField,
        kind: &Kind,
        entries: &mut Vec<(String, Value)>,
    ) {
        let clip_file = field.path.parent();
        let unmatched_bones = ItemKind::Character
            .name_in(&field.path)
            .and_then(|character| self.context.project.clip_library(character))
            .and_then(|library| library.unmatched.get(clip_file.name()))
            .map(Vec::as_slice)
            .unwrap_or_default();
        self.row(field)
            .readout(ui, &[format!("{} unmatched", unmatched_bones.len())]);

        // Give each unmatched bone a blank entry, so that it has a row.
        let blank_entries: Vec<_> = unmatched_bones
            .iter()
            .filter(|bone| entries.iter().all(|(mapped_bone, _)| mapped_bone != *bone))
            .map(|bone| (bone.clone(), kind.blank()))
            .collect();
        entries.extend(blank_entries);

        for (bone, value) in entries.iter_mut() {
            let entry = field.element(bone.clone(), format!("Match for {bone}"));
            self.show_field(ui, &entry, kind, value);
        }

        // Entries that are still blank are not stored.
        entries.retain(|(_, value)| *value != kind.blank());
    }
}

/// Every condition that the parameters and the windows of a transition's graph allow, or else why there is none.
fn conditions(project: &Project, path: &ParamPath) -> Result<Vec<Value>, &'static str> {
    let mut conditions = Vec::new();
    if let Some(character) = ItemKind::Character
        .name_in(path)
        .and_then(|name| project.scene().characters.get(name))
    {
        for (name, parameter) in character.graph.parameters.iter() {
            conditions.extend(conditions_on(name, parameter));
        }
        for window in BTreeSet::from_iter(character.graph.window_names()) {
            conditions.push(Condition::InWindow {
                window: window.to_owned(),
            });
        }
    }

    if conditions.is_empty() {
        return Err("Add a parameter to the graph first");
    }
    Ok(conditions.iter().map(Param::to_value).collect())
}

/// The conditions that can test a parameter. A float's threshold starts in the middle of its range.
fn conditions_on(name: &str, definition: &Parameter) -> Vec<Condition> {
    let parameter = name.to_owned();
    match definition {
        Parameter::Float { min, max, .. } => {
            let value = min.midpoint(*max);
            let above = Condition::Above {
                parameter: parameter.clone(),
                value,
            };
            vec![above, Condition::Below { parameter, value }]
        }
        Parameter::Bool { .. } => {
            let on = Condition::On {
                parameter: parameter.clone(),
            };
            vec![on, Condition::Off { parameter }]
        }
        Parameter::Trigger { .. } => vec![Condition::Fired { parameter }],
        _ => Vec::new(),
    }
}
