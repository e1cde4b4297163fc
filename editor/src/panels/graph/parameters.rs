//! The graph's parameters, to move as a game would.

use eframe::egui::{Button, Label, RichText, ScrollArea, Sense, Ui, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::Value;
use feelwright_runtime::Command;
use feelwright_runtime::animation::{Input, Parameter};

use super::Subject;
use crate::document::Edit;
use crate::ui::widgets::Number;
use crate::ui::{Action, PanelContext, theme, widgets};

pub fn show(ui: &mut Ui, context: &mut PanelContext, subject: &Subject) {
    ui.spacing_mut().item_spacing.y = 0.0;
    if subject.graph.parameters.is_empty() {
        return widgets::hint(ui, "Add a parameter for the game to steer this graph by.");
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for (name, parameter) in subject.graph.parameters.iter() {
            ui.push_id(name, |ui| row(ui, context, subject, name, parameter));
        }
    });
}

fn row(ui: &mut Ui, context: &mut PanelContext, subject: &Subject, name: &str, authored: &Parameter) {
    let (path, label) = (subject.path.join(["parameters", name]), format!("Live {name}"));
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
    let (left, right) = rect.split_left_right_at_fraction(0.36);
    let (middle, right) = right.split_left_right_at_x(right.right() - theme::ROW);
    let color = if *context.selection.primary() == path {
        theme::colors().accent
    } else {
        theme::colors().text
    };
    let title = widgets::strip(ui, left).add(
        Label::new(RichText::new(name).color(color))
            .truncate()
            .sense(Sense::click()),
    );
    if title.on_hover_text("Click to edit its name, type and range").clicked() {
        context.select(path.clone());
    }
    let (character, parameter) = (|| subject.character.to_owned(), || name.to_owned());
    let (cell, now) = (
        &mut widgets::strip(ui, middle),
        subject.animator.and_then(|animator| animator.get(name)),
    );
    let mut live = |after, before: Option<Command>| match before {
        Some(before) => context.request(Action::LiveEdit {
            label: format!("Move {name}"),
            commands: vec![after],
            undo: vec![before],
        }),
        None => context.request(Action::WorldCommand(after)),
    };
    let differing = match (authored, now) {
        (Parameter::Float { value: start, min, max }, Some(Input::Float(before))) => {
            let (mut value, set) = ((before * 1e3).round() / 1e3, |value| Command::SetFloat {
                character: character(),
                parameter: parameter(),
                value,
            });
            let range = min.min(before)..=max.max(before);
            if (Number {
                label: &label,
                range,
                slider: Some(*min..=*max),
                width: middle.width(),
            })
            .real(cell, &mut value)
            {
                live(set(value), Some(set(before)));
            }
            (before != *start).then_some(Value::Number(before))
        }
        (Parameter::Bool { value: start }, Some(Input::Bool(before))) => {
            let set = |value| Command::SetBool {
                character: character(),
                parameter: parameter(),
                value,
            };
            if widgets::check(cell, &label, before) {
                live(set(!before), Some(set(before)));
            }
            (before != *start).then_some(Value::Bool(before))
        }
        (Parameter::Trigger { .. }, waiting) => {
            let button = Button::new("Fire")
                .selected(waiting.is_some())
                .min_size(vec2(middle.width(), theme::CONTROL));
            if widgets::named(cell.add(button), &format!("Fire {name}")).clicked() {
                live(
                    Command::Fire {
                        character: character(),
                        parameter: parameter(),
                    },
                    None,
                );
            }
            None
        }
        _ => {
            cell.label(theme::faint("Not playing yet"))
                .on_hover_text("It plays once the graph's problems are mended");
            None
        }
    };
    let pin = format!("Keep as the start value of {name}");
    if let Some(value) = differing
        && widgets::icon_button(
            &mut widgets::strip(ui, right.with_min_x(right.left() + 2.0)),
            icons::PUSH_PIN,
            &pin,
        )
        .clicked()
    {
        context.edit(format!("Value of {name}"), Edit::Set(path.child("value"), value));
    }
}
