//! The graph's parameters, with controls that set them in the running world as a game would.

use eframe::egui::{Button, Label, RichText, ScrollArea, Sense, Ui, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::{ParamPath, Value};
use feelwright_runtime::Command;
use feelwright_runtime::animation::{Input, Parameter};

use super::Subject;
use crate::document::{Edit, ItemKind, key};
use crate::ui::widgets::Number;
use crate::ui::{Action, PanelContext, theme, widgets};

/// The share of a row's width that the parameter's name takes.
const NAME_SHARE: f32 = 0.36;

pub fn show(ui: &mut Ui, context: &mut PanelContext, subject: &Subject) {
    ui.spacing_mut().item_spacing.y = 0.0;
    if subject.graph.parameters.is_empty() {
        widgets::hint(ui, "Add a parameter for the game to steer this graph by.");
        return;
    }

    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for (name, parameter) in subject.graph.parameters.iter() {
            ui.push_id(name, |ui| show_row(ui, context, subject, name, parameter));
        }
    });
}

/// A parameter's name, the control for its live value, and a pin that keeps that value in the preset.
fn show_row(ui: &mut Ui, context: &mut PanelContext, subject: &Subject, name: &str, authored: &Parameter) {
    let path = ItemKind::Parameter.path_in(&subject.path, name);
    let (_, row_rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
    let (name_rect, rest) = row_rect.split_left_right_at_fraction(NAME_SHARE);
    let (control_rect, pin_rect) = rest.split_left_right_at_x(rest.right() - theme::ROW);

    show_name(&mut widgets::strip(ui, name_rect), context, &path);

    let control = LiveControl {
        character: subject.player,
        name,
        width: control_rect.width(),
    };
    let live_value = subject.animator.and_then(|animator| animator.get(name));
    let value_to_pin = control.show(&mut widgets::strip(ui, control_rect), context, authored, live_value);

    if let Some(value) = value_to_pin {
        let pin_cell = &mut widgets::strip(ui, pin_rect.with_min_x(pin_rect.left() + 2.0));
        let pin_label = format!("Keep as the start value of {name}");
        if widgets::icon_button(pin_cell, icons::PUSH_PIN, &pin_label).clicked() {
            // A bool keeps its start value under the same key as a float.
            let field = path.child(key!(Parameter::Float.value));
            context.edit(format!("Value of {name}"), Edit::Set(field, value));
        }
    }
}

fn show_name(ui: &mut Ui, context: &mut PanelContext, path: &ParamPath) {
    let color = if context.selection.primary() == path {
        theme::colors().accent
    } else {
        theme::colors().text
    };

    let label = Label::new(RichText::new(path.name()).color(color));
    let response = ui
        .add(label.truncate().sense(Sense::click()))
        .on_hover_text("Click to edit this parameter's name, type and range.");
    if response.clicked() {
        context.select(path.clone());
    }
}

/// The slider, check box or button that sets one parameter of one character in the running world.
struct LiveControl<'a> {
    character: &'a str,
    /// The parameter's name.
    name: &'a str,
    width: f32,
}

impl LiveControl<'_> {
    /// Shows the control that suits the parameter. Returns the live value if it differs from the authored one.
    fn show(
        &self,
        ui: &mut Ui,
        context: &mut PanelContext,
        authored: &Parameter,
        live: Option<Input>,
    ) -> Option<Value> {
        match (authored, live) {
            (Parameter::Float { value, min, max }, Some(Input::Float(live))) => {
                self.show_slider(ui, context, live, *min, *max);
                (live != *value).then_some(Value::Number(live))
            }
            (Parameter::Bool { value }, Some(Input::Bool(live))) => {
                self.show_check_box(ui, context, live);
                (live != *value).then_some(Value::Bool(live))
            }
            (Parameter::Trigger { .. }, pending) => {
                self.show_fire_button(ui, context, pending.is_some());
                None
            }
            // The running graph lacks this parameter, or has it with another type.
            _ => {
                ui.label(theme::faint("Not playing yet"))
                    .on_hover_text("This parameter takes effect once the graph's problems are mended.");
                None
            }
        }
    }

    fn show_slider(&self, ui: &mut Ui, context: &mut PanelContext, live: f32, min: f32, max: f32) {
        // A game may set a value beyond the slider's ends, and the field must be able to hold it.
        let field = Number {
            label: &self.label(),
            range: min.min(live)..=max.max(live),
            slider: Some(min..=max),
            width: self.width,
        };

        // The value is shown to three decimals.
        let mut edited = (live * 1e3).round() / 1e3;
        if field.real(ui, &mut edited) {
            let set_to = |value| Command::SetFloat {
                character: self.character.to_owned(),
                parameter: self.name.to_owned(),
                value,
            };
            context.request(self.undoable(set_to(edited), set_to(live)));
        }
    }

    fn show_check_box(&self, ui: &mut Ui, context: &mut PanelContext, live: bool) {
        if widgets::check(ui, &self.label(), live) {
            let set_to = |value| Command::SetBool {
                character: self.character.to_owned(),
                parameter: self.name.to_owned(),
                value,
            };
            context.request(self.undoable(set_to(!live), set_to(live)));
        }
    }

    /// The button is highlighted while the trigger is pending: fired, and not yet used by a transition.
    fn show_fire_button(&self, ui: &mut Ui, context: &mut PanelContext, is_pending: bool) {
        let button = Button::new("Fire")
            .selected(is_pending)
            .min_size(vec2(self.width, theme::CONTROL));
        if widgets::named(ui.add(button), &format!("Fire {}", self.name)).clicked() {
            context.request(Action::WorldCommand(Command::Fire {
                character: self.character.to_owned(),
                parameter: self.name.to_owned(),
            }));
        }
    }

    /// The accessibility label of the slider or the check box.
    fn label(&self) -> String {
        format!("Live {}", self.name)
    }

    fn undoable(&self, command: Command, undo: Command) -> Action {
        Action::LiveEdit {
            label: format!("Move {}", self.name),
            commands: vec![command],
            undo: vec![undo],
        }
    }
}
