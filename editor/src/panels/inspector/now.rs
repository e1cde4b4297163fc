//! What the selected thing is doing at the tick that is shown.

use eframe::egui::{Label, RichText, Ui};

use crate::panels::Desk;
use crate::project::Thing;
use crate::theme;
use crate::widgets::{Row, section};

pub fn show(ui: &mut Ui, desk: &Desk) {
    let frame = desk.frame();
    let heading = |ui: &mut Ui| section(ui, &format!("At tick {}", frame.tick()), |_| {});
    // Adding zero after rounding keeps a resting body from flickering between 0 and -0.
    let numbers = |parts: [f32; 3]| parts.map(|part| format!("{:.3}", (part * 1000.0).round() / 1000.0 + 0.0));
    if let Some(body) = desk.selected(Thing::Body).and_then(|name| frame.body(name)) {
        heading(ui);
        Row::new("Now at", "m").readout(ui, &numbers(body.status.pose.position));
        Row::new("Moving at", "m/s").readout(ui, &numbers(body.status.velocity));
        Row::new("Spinning at", "°/s")
            .readout(ui, &body.status.angular_velocity.map(|it| format!("{:.0}", it.to_degrees().round() + 0.0)));
        Row::new("Asleep", "").readout(ui, &[if body.status.asleep { "Yes" } else { "No" }.to_owned()]);
    }
    if let Some(effect) = frame.effects().find(|it| Some(it.name) == desk.selected(Thing::Effect)) {
        heading(ui);
        Row::new("The effect is", "").readout(ui, &[format!("{:?}", effect.activity)]);
        for (label, count) in
            [("Alive", effect.tally.alive), ("Spawned", effect.tally.spawned), ("Dropped", effect.tally.dropped)]
        {
            Row::new(label, "").readout(ui, &[count.to_string()]);
        }
    }
    let is_selected = |name| Thing::at(desk.selection) == Thing::Character && name == desk.selection.name();
    if let Some(character) = frame.characters().find(|it| is_selected(it.name)) {
        heading(ui);
        Row::new("State", "").readout(ui, &[character.animator.state().unwrap_or("None").to_owned()]);
        section(ui, "In the model", |_| {});
        let rig = character.model.rig();
        Row::new("Joints", "").readout(ui, &[character.model.skin_joints().len().to_string()]);
        Row::new("Clips", "").readout(ui, &[rig.clips().len().to_string()]);
        for warning in character.model.warnings() {
            ui.add_space(theme::GAP);
            ui.add(Label::new(RichText::new(warning).color(theme::PROBLEM)).wrap());
        }
    }
}
