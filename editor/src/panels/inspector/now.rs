//! What the selected thing is doing at the tick that is shown.

use eframe::egui::{Label, RichText, Ui};
use feelwright_runtime::animation::{Compression, Level};
use feelwright_runtime::physics::{BodyKind, JointKind};

use crate::document::ItemKind;
use crate::ui::widgets::{Row, section};
use crate::ui::{PanelContext, theme};
use crate::util::text::fixed;

pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    let frame = context.frame();
    let heading = |ui: &mut Ui| section(ui, &format!("At tick {}", frame.tick()), |_| {});
    if let Some(body) = context
        .selection
        .followed_body()
        .filter(|_| {
            matches!(
                ItemKind::at(context.selection.primary()),
                ItemKind::Body | ItemKind::Heap
            )
        })
        .and_then(|name| frame.body(name))
    {
        section(ui, &format!("{} at tick {}", body.name, frame.tick()), |_| {});
        Row::new("Now at", "m").readout(ui, &body.status.pose.position.map(|it| fixed(it, 3)));
        Row::new("Moving at", "m/s").readout(ui, &body.status.velocity.map(|it| fixed(it, 3)));
        Row::new("Spinning at", "°/s").readout(ui, &body.status.angular_velocity.map(|it| fixed(it.to_degrees(), 0)));
        if body.blueprint.body().kind == BodyKind::Dynamic {
            Row::new("Weighs", "kg").readout(ui, &[fixed(body.blueprint.mass(), 3)]);
            Row::new("Asleep", "").readout(ui, &[if body.status.asleep { "Yes" } else { "No" }.to_owned()]);
        }
    }
    if let Some(joint) = context.selected(ItemKind::Joint).and_then(|name| frame.joint(name)) {
        heading(ui);
        match joint.kind {
            Some(JointKind::Ball { .. } | JointKind::Hinge { .. }) => {
                Row::new("Turned by", "°").readout(ui, &[fixed(joint.position.to_degrees(), 1)])
            }
            _ => Row::new("Stands at", "m").readout(ui, &[fixed(joint.position, 3)]),
        }
        Row::new("Bears", "N").readout(ui, &[fixed(joint.force, 1)]);
    }
    if let Some(effect) = frame
        .effects()
        .find(|it| Some(it.name) == context.selected(ItemKind::Effect))
    {
        heading(ui);
        Row::new("The effect is", "").readout(ui, &[format!("{:?}", effect.activity)]);
        for (label, count) in [
            ("Alive", effect.tally.alive),
            ("Spawned", effect.tally.spawned),
            ("Dropped", effect.tally.dropped),
        ] {
            Row::new(label, "").readout(ui, &[count.to_string()]);
        }
    }
    let is_played = |name| {
        ItemKind::at(context.selection.primary()) == ItemKind::Controller
            && Some(name) == context.selected(ItemKind::Character)
    };
    if let Some(character) = frame.characters().find(|it| is_played(it.name)) {
        heading(ui);
        Row::new("Moving at", "m/s").readout(ui, &character.velocity.map(|it| fixed(it, 2)));
        Row::new("Grounded", "").readout(ui, &[if character.grounded { "Yes" } else { "No" }.to_owned()]);
    }
    let is_selected = |name| {
        ItemKind::at(context.selection.primary()) == ItemKind::Character && name == context.selection.primary().name()
    };
    if let Some(character) = frame.characters().find(|it| is_selected(it.name)) {
        heading(ui);
        for playing in character.animator.playing() {
            Row::new(playing.layer.unwrap_or("State"), "").readout(ui, &[playing.state.to_owned()]);
        }
        Row::new("Now at", "m").readout(ui, &character.position.map(|it| fixed(it, 3)));
        let Level {
            rate,
            fewer_joints,
            influences,
            ..
        } = character.level;
        let savings = [
            rate.map(|it| format!("{it} Hz")),
            fewer_joints.then(|| "fewer joints".to_owned()),
            influences.map(|it| format!("{it} influences")),
        ];
        let savings: Vec<_> = savings.into_iter().flatten().collect();
        Row::new("Drawn with", "").show(ui, |ui| {
            ui.add(
                Label::new(if savings.is_empty() {
                    "Full detail".to_owned()
                } else {
                    savings.join(", ")
                })
                .truncate(),
            )
        });
        if let Some(Compression {
            bytes: [before, after],
            error,
            ..
        }) = context
            .project
            .clip_library(character.name)
            .and_then(|it| it.compression)
        {
            section(ui, "The graph's clips, compressed", |_| {});
            Row::new("Size", "kB").readout(
                ui,
                &[format!("{:.1} from {:.1}", after as f32 / 1e3, before as f32 / 1e3)],
            );
            Row::new("Worst error", "mm").readout(ui, &[fixed(error * character.authored.scale * 1e3, 3)]);
        }
        section(ui, "In the model", |_| {});
        let rig = character.model.rig();
        Row::new("Joints", "").readout(ui, &[character.model.skin_joints().len().to_string()]);
        Row::new("Clips", "").readout(ui, &[rig.clips().len().to_string()]);
        for warning in character.model.warnings() {
            ui.add_space(theme::GAP);
            ui.add(Label::new(RichText::new(warning).color(theme::colors().problem)).wrap());
        }
    }
}
