//! Lists in a form.

use eframe::egui::Ui;
use egui_phosphor::regular as icons;
use feelwright_params::{Kind, Param, Value};
use feelwright_runtime::animation::{Condition, Parameter};

use super::form::{Form, Slot};
use crate::document::ItemKind;
use crate::ui::widgets::Row;
use crate::ui::{theme, widgets};
use crate::util::text::{counted, sentence};

impl Form<'_, '_> {
    pub fn list(&mut self, ui: &mut Ui, slot: &Slot, kind: &Kind, items: &mut Vec<Value>) {
        let mut added = None;
        let add = |ui: &mut Ui| {
            let button = widgets::icon_button(ui, icons::PLUS, &format!("Add to {}", slot.name.to_lowercase()));
            if ItemKind::at(&slot.path.parent()) == ItemKind::Transition {
                widgets::menu(&button, |ui| added = self.condition_menu(ui, slot));
            } else if button.clicked() {
                added = Some(items.last().cloned().unwrap_or_else(|| kind.blank()));
            }
        };
        let summary = theme::faint(if items.is_empty() {
            "None".to_owned()
        } else {
            counted(items.len(), "item")
        });
        Row {
            unit: "",
            ..self.row(slot)
        }
        .show_with(ui, |ui| ui.label(summary), add);
        let mut removed = None;
        for (place, item) in items.iter_mut().enumerate() {
            let (label, name) = ((place + 1).to_string(), format!("{} {}", slot.name, place + 1));
            let slot = Slot {
                listed: true,
                label,
                name,
                depth: slot.depth + 1,
                ..slot.clone()
            };
            if ui.push_id(place, |ui| self.item(ui, &slot, kind, item)).inner {
                removed = Some(place);
            }
        }
        self.mark(slot, added.is_some() || removed.is_some());
        removed.into_iter().for_each(|place| _ = items.remove(place));
        items.extend(added);
    }

    /// A record of two fields, such as a key, fits in one row. Returns whether the item is to be removed.
    fn item(&mut self, ui: &mut Ui, slot: &Slot, kind: &Kind, item: &mut Value) -> bool {
        let pair = kind
            .record_of(item)
            .filter(|record| matches!(kind, Kind::Record(_)) && record.fields.len() == 2);
        let (row, mut remove) = (
            Row {
                unit: "",
                is_wide: pair.is_some(),
                ..self.row(slot)
            },
            false,
        );
        let controls = |ui: &mut Ui| {
            let (Some(pair), Value::Record(values)) = (pair, &mut *item) else {
                return self.control(ui, slot, kind, item);
            };
            let (left, right) = ui.max_rect().split_left_right_at_fraction(0.5);
            let cells = [
                left.with_max_x(left.right() - theme::GAP / 2.0),
                right.with_min_x(right.left() + theme::GAP / 2.0),
            ];
            for ((field, (_, value)), cell) in pair.fields.iter().zip(values).zip(cells) {
                let slot = Slot {
                    name: format!("{} {}", slot.name, field.name),
                    field,
                    ..slot.clone()
                };
                self.control(&mut widgets::strip(ui, cell), &slot, &field.kind, value);
                if ui.rect_contains_pointer(cell) && !ui.input(|input| input.pointer.any_down()) {
                    let tip = ui.interact(cell, ui.id().with(field.name), eframe::egui::Sense::hover());
                    tip.on_hover_text(format!("{}: {}", sentence(field.name), field.doc));
                }
            }
        };
        let label = format!("Remove {}", slot.name.to_lowercase());
        row.show_with(ui, controls, |ui| {
            remove = widgets::icon_button(ui, icons::MINUS, &label).clicked()
        });
        if pair.is_none() {
            self.inner_fields(ui, slot, kind, item);
        }
        remove
    }

    /// Offers the tests that the graph's parameters allow.
    fn condition_menu(&self, ui: &mut Ui, slot: &Slot) -> Option<Value> {
        let character = self
            .context
            .project
            .scene()
            .characters
            .get(ItemKind::Character.name_in(&slot.path)?)?;
        if character.graph.parameters.is_empty() {
            ui.label(theme::faint("Add a parameter to the graph first"));
        }
        let tests = character.graph.parameters.iter().flat_map(|(name, kind)| {
            let parameter = || name.to_owned();
            match kind {
                Parameter::Float { min, max, .. } => {
                    let value = min.midpoint(*max);
                    vec![
                        Condition::Above {
                            parameter: parameter(),
                            value,
                        },
                        Condition::Below {
                            parameter: parameter(),
                            value,
                        },
                    ]
                }
                Parameter::Bool { .. } => {
                    vec![
                        Condition::On { parameter: parameter() },
                        Condition::Off { parameter: parameter() },
                    ]
                }
                _ => vec![Condition::Fired { parameter: parameter() }],
            }
        });
        tests
            .filter(|test| ui.button(test.to_string()).clicked())
            .last()
            .inspect(|_| ui.close())
            .map(|test| test.to_value())
    }
}
