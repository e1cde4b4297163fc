//! Readouts of what the selected item is doing in the run, at the cursor.

use eframe::egui::{Label, RichText, Ui};
use feelwright_params::{ParamPath, Value};
use feelwright_runtime::animation::{Compression, Level, PoseScratch};
use feelwright_runtime::model::Model;
use feelwright_runtime::physics::{BodyKind, JointKind};
use feelwright_runtime::{CharacterView, Frame};

use crate::document::{ItemKind, Project};
use crate::ui::widgets::{self, Row};
use crate::ui::{PanelContext, theme};
use crate::util::moves;
use crate::util::text::{counted, fixed, sentence};

const MAX_LISTED_OVERRIDES: usize = 20;

pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    let frame = context.frame();
    let kind = ItemKind::at(context.selection.primary());

    show_overrides(ui, frame, context.selection.primary());

    // With a heap selected, the followed body is the one that was picked out of it.
    if matches!(kind, ItemKind::Body | ItemKind::Heap)
        && let Some(name) = context.selection.followed_body()
    {
        show_body(ui, frame, name);
        if let Some(body) = frame.body(name) {
            super::island::show(ui, context, &body);
        }
    }

    if let Some(name) = context.selected(ItemKind::Joint) {
        show_joint(ui, frame, name);
    }

    if let Some(name) = context.selected(ItemKind::Mechanic) {
        show_mechanic(ui, frame, name);
    }

    // An effect's counts are shown for its emitters too.
    if let Some(name) = context.selected(ItemKind::Effect) {
        show_effect(ui, frame, name);
    }

    if let Some(name) = context.selected(ItemKind::Character)
        && let Some(character) = context.running_character(name)
    {
        if kind == ItemKind::Controller {
            show_controller(ui, frame, &character);
        } else if kind == ItemKind::Character {
            show_character(ui, context.project, frame, &character);
        } else if kind == ItemKind::Morph {
            show_morph(ui, frame, &character, context.selection.primary().name());
        }
    }
}

/// The values inside an item that commands have overridden by now. Editing those does not change the run from there.
fn show_overrides(ui: &mut Ui, frame: &Frame, item: &ParamPath) {
    let mut overrides = frame.overrides();
    overrides.retain(|(path, _)| path.starts_with(item) || item.starts_with(path));
    if overrides.is_empty() {
        return;
    }

    heading(ui, "Overridden by commands");
    for (path, value) in overrides.iter().take(MAX_LISTED_OVERRIDES) {
        let label = sentence(path.name());
        let row = Row {
            tooltip: &path.to_string(),
            ..Row::new(&label, "")
        };
        row.show(ui, |ui| ui.add(Label::new(*value).truncate()));
    }
    if let Some(rest) = overrides
        .len()
        .checked_sub(MAX_LISTED_OVERRIDES)
        .filter(|rest| *rest > 0)
    {
        ui.label(theme::faint(format!("And {rest} more")));
    }
}

fn show_body(ui: &mut Ui, frame: &Frame, name: &str) {
    let Some(body) = frame.body(name) else {
        return;
    };

    let status = &body.status;
    let degrees_per_second = status.angular_velocity.map(f32::to_degrees);
    heading(ui, &format!("{} at tick {}", body.name, frame.tick()));
    vector_row(ui, "Now at", "m", status.pose.position, 3);
    vector_row(ui, "Moving at", "m/s", status.velocity, 3);
    vector_row(ui, "Spinning at", "°/s", degrees_per_second, 0);

    if body.blueprint.body().kind == BodyKind::Dynamic {
        row(ui, "Weighs", "kg", fixed(body.blueprint.mass(), 3));
        row(ui, "Asleep", "", yes_or_no(status.asleep));
    }
}

fn show_joint(ui: &mut Ui, frame: &Frame, name: &str) {
    let Some(joint) = frame.joint(name) else {
        return;
    };

    // The position of a joint that turns is an angle, and that of any other is a distance.
    tick_heading(ui, frame);
    if matches!(joint.kind, Some(JointKind::Ball { .. } | JointKind::Hinge { .. })) {
        row(ui, "Turned by", "°", fixed(joint.position.to_degrees(), 1));
    } else {
        row(ui, "Stands at", "m", fixed(joint.position, 3));
    }
    row(ui, "Bears", "N", fixed(joint.force, 1));
}

fn show_effect(ui: &mut Ui, frame: &Frame, name: &str) {
    let Some(effect) = frame.effects().find(|effect| effect.name == name) else {
        return;
    };

    tick_heading(ui, frame);
    row(ui, "The effect is", "", format!("{:?}", effect.activity));
    row(ui, "Alive", "", effect.tally.alive);
    row(ui, "Spawned", "", effect.tally.spawned);
    row(ui, "Dropped particles", "", effect.tally.dropped);
    row(ui, "Dropped copies", "", effect.dropped_copies);
}

/// A mechanic's latest readings, and its state.
fn show_mechanic(ui: &mut Ui, frame: &Frame, name: &str) {
    let running = frame.mechanics().find(|mechanic| mechanic.name == name);
    let Some((mechanic, settings)) = running.zip(frame.settings().scene().mechanics.get(name)) else {
        return;
    };

    tick_heading(ui, frame);
    for metric in settings.metrics() {
        let reading = mechanic.reading(metric.name);
        let label = sentence(metric.name);
        let row = Row {
            tooltip: metric.doc,
            ..Row::new(&label, metric.unit)
        };
        row.readout(ui, &[reading.map_or("None".to_owned(), |value| fixed(value, 2))]);
    }

    heading(ui, "Its state");
    let state = mechanic.state_value();
    for name in state.names() {
        let cells = state.child(name).map(state_cells).unwrap_or_default();
        Row::new(&sentence(name), "").readout(ui, &cells);
    }
}

/// A field of a mechanic's state, in as much detail as fits a row.
fn state_cells(value: &Value) -> Vec<String> {
    let cell = match value {
        Value::Vector(numbers) => return numbers.iter().map(|number| fixed(*number, 2)).collect(),
        Value::Optional(Some(content)) => return state_cells(content),
        Value::Optional(None) => "None".to_owned(),
        Value::Bool(is_on) => yes_or_no(*is_on).to_owned(),
        Value::Integer(count) => count.to_string(),
        Value::Number(number) => fixed(*number, 3),
        Value::Text(text) => text.clone(),
        Value::Variant(name, _) => sentence(name),
        Value::List(elements) => counted(elements.len(), "item"),
        _ => counted(value.names().len(), "item"),
    };
    vec![cell]
}

fn show_controller(ui: &mut Ui, frame: &Frame, character: &CharacterView) {
    tick_heading(ui, frame);
    vector_row(ui, "Moving at", "m/s", character.velocity, 2);
    row(ui, "Grounded", "", yes_or_no(character.grounded));
    row(ui, "Movement mode", "", sentence(moves::mode_name(character.mode())));
}

/// The weight that a morph setting's target is drawn with, in each mesh that has it.
fn show_morph(ui: &mut Ui, frame: &Frame, character: &CharacterView, name: &str) {
    let Some(morph) = character.authored.morphs.get(name) else {
        return;
    };

    tick_heading(ui, frame);
    let skeleton = character.model.rig().skeleton();
    let mut scratch = PoseScratch::default();
    let weights = character.morph_weights(1.0, &mut scratch);
    for (target, weight) in skeleton.morph_targets().iter().zip(weights) {
        if target.name == morph.target {
            row(
                ui,
                &format!("In {}", skeleton.name(target.joint)),
                "",
                fixed(*weight, 2),
            );
        }
    }
}

fn show_character(ui: &mut Ui, project: &Project, frame: &Frame, character: &CharacterView) {
    // Each layer has a row for its state. The base layer has no name of its own.
    tick_heading(ui, frame);
    for playing in character.animator.playing() {
        row(ui, playing.layer.unwrap_or("State"), "", playing.state);
    }
    vector_row(ui, "Now at", "m", character.position, 3);

    let detail = Label::new(describe_level_of_detail(&character.level)).truncate();
    Row::new("Drawn with", "").show(ui, |ui| ui.add(detail));

    if let Some(library) = project.clip_library(character.like)
        && let Some(compression) = &library.compression
    {
        show_compression(ui, compression, character.authored.scale);
    }
    show_model(ui, character.model);
}

/// Lists what a level of detail saves on.
fn describe_level_of_detail(level: &Level) -> String {
    let mut savings = Vec::new();
    if let Some(rate) = level.rate {
        savings.push(format!("{rate} Hz"));
    }
    if level.fewer_joints {
        savings.push("fewer joints".to_owned());
    }
    if let Some(influences) = level.influences {
        savings.push(format!("{influences} influences"));
    }

    if savings.is_empty() {
        "Full detail".to_owned()
    } else {
        savings.join(", ")
    }
}

fn show_compression(ui: &mut Ui, compression: &Compression, character_scale: f32) {
    let [original_kilobytes, compressed_kilobytes] = compression.bytes.map(|bytes| bytes as f32 / 1e3);
    let size = format!("{compressed_kilobytes:.1} from {original_kilobytes:.1}");

    // The error is measured on the model, before the character's scale.
    let error_millimetres = compression.error * character_scale * 1e3;

    heading(ui, "The graph's clips, compressed");
    row(ui, "Size", "kB", size);
    row(ui, "Worst error", "mm", fixed(error_millimetres, 3));
}

fn show_model(ui: &mut Ui, model: &Model) {
    heading(ui, "In the model");
    row(ui, "Joints", "", model.skin_joints().len());
    row(ui, "Clips", "", model.rig().clips().len());
    let morph_count = model.rig().skeleton().morph_targets().len();
    if morph_count > 0 {
        row(ui, "Morph targets", "", morph_count);
    }

    for warning in model.warnings() {
        ui.add_space(theme::GAP);
        ui.add(Label::new(RichText::new(warning).color(theme::colors().problem)).wrap());
    }
}

fn heading(ui: &mut Ui, title: &str) {
    widgets::section(ui, title, |_| {});
}

fn tick_heading(ui: &mut Ui, frame: &Frame) {
    heading(ui, &format!("At tick {}", frame.tick()));
}

fn row(ui: &mut Ui, label: &str, unit: &str, value: impl ToString) {
    Row::new(label, unit).readout(ui, &[value.to_string()]);
}

fn vector_row(ui: &mut Ui, label: &str, unit: &str, vector: [f32; 3], decimals: u8) {
    Row::new(label, unit).readout(ui, &vector.map(|component| fixed(component, decimals)));
}

fn yes_or_no(is_true: bool) -> &'static str {
    if is_true { "Yes" } else { "No" }
}
