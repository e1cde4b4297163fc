//! The clip view: one clip by itself, to scrub, trim and mark.

mod list;
mod ruler;

use std::sync::Arc;

use eframe::egui::{Panel, Ui};
use egui_phosphor::regular as icons;
use feelwright_params::Param;
use feelwright_render::Study;
use feelwright_runtime::Repertoire;
use feelwright_runtime::animation::{ClipEvent, ClipSettings, Gait, Reel};
use glam::{Affine3A, Quat, Vec3};
pub use list::{ClipList, DraggedClip};

use super::graph::{NO_CHARACTER, Subject};
use crate::document::{Change, Edit, ItemKind};
use crate::ui::{Action, theme, widgets};
use crate::ui::{PanelContext, Preview};
use crate::util::with;

#[derive(Default)]
pub struct ClipView {
    list: ClipList,
    clip: String,
    /// In the clip, in seconds.
    time: f32,
    playing: bool,
    /// With what it was made from.
    made: Option<(Made, Option<(Reel, Gait)>)>,
}

type Made = (*const Repertoire, String, Option<ClipSettings>);

impl ClipView {
    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let Some(subject) = &Subject::of(context) else {
            return widgets::hint(ui, NO_CHARACTER);
        };
        let side = Panel::left("clips")
            .default_size(220.0)
            .size_range(160.0..=400.0)
            .frame(theme::panel());
        let picked = side
            .show(ui, |ui| self.list.show(ui, context, subject, Some(&self.clip)))
            .inner;
        if let Some(clip) = picked.or_else(|| {
            context
                .selected(ItemKind::Clip)
                .filter(|it| *it != self.clip)
                .map(str::to_owned)
        }) {
            context.select(subject.path.join(["clips", &clip]));
            (self.clip, self.time) = (clip, 0.0);
        }
        let Some(repertoire) = context.project.clip_library(subject.character) else {
            return widgets::hint(ui, "Mend the character's problems first.");
        };
        let from = (
            Arc::as_ptr(repertoire),
            self.clip.clone(),
            subject.graph.clips.get(&self.clip).cloned(),
        );
        if self.made.as_ref().is_none_or(|(made, _)| *made != from) {
            // Markers that are out of order must still be there to drag back.
            let mut graph = subject.graph.clone();
            graph
                .clips
                .get_mut(&self.clip)
                .into_iter()
                .for_each(|it| (it.feet, it.events) = Default::default());
            let baked_clip = Reel::new(&graph, &repertoire.rig, &self.clip).ok();
            self.made = Some((
                from,
                baked_clip
                    .map(|baked_clip| (baked_clip.gait(repertoire.rig.skeleton()), baked_clip))
                    .map(|(gait, baked_clip)| (baked_clip, gait)),
            ));
        }
        let Some(((_, _, old), Some((baked_clip, gait)))) = &self.made else {
            return widgets::hint(ui, "Choose a clip to scrub, trim and mark it.");
        };
        let (old, path) = (
            old.clone().unwrap_or_default(),
            subject.path.join(["clips", &self.clip]),
        );
        let (mut new, [start, end]) = (old.clone(), baked_clip.span());
        if self.playing {
            self.time += ui.input(|input| input.stable_dt);
            self.time = if (start..end).contains(&self.time) || !old.looped {
                self.time.clamp(start, end)
            } else {
                start
            };
            self.playing = old.looped || self.time < end;
            ui.ctx().request_repaint();
        }
        widgets::toolbar(ui, |ui| {
            let (glyph, label) = if self.playing {
                (icons::PAUSE, "Pause the clip")
            } else {
                (icons::PLAY, "Play the clip")
            };
            if widgets::icon_button(ui, glyph, label).clicked() {
                (self.playing, self.time) = (!self.playing, if self.time >= end { start } else { self.time });
            }
            new.looped ^= widgets::toggle(ui, icons::REPEAT, "Loop", old.looped).clicked();
            if widgets::button(ui, icons::FLAG_PENNANT, "Add an event").clicked() {
                new.events.push(with!(ClipEvent {
                    time: ruler::rounded(self.time)
                }));
            }
            let detect = ui
                .add_enabled_ui(!gait.feet.is_empty(), |ui| {
                    widgets::button(ui, icons::FOOTPRINTS, "Detect feet")
                })
                .inner;
            if detect
                .on_disabled_hover_text("Its feet do not take turns to plant")
                .clicked()
            {
                new.feet.clone_from(&gait.feet);
            }
            if widgets::button(ui, icons::GEAR_SIX, "Settings")
                .on_hover_text("Root motion, the names of events, and more")
                .clicked()
            {
                context.request(Action::Create(
                    Change::new(format!("Add {}", self.clip), Edit::set(path.clone(), &old)),
                    path.clone(),
                ));
            }
        });
        let scale = context
            .project
            .scene()
            .characters
            .get(subject.character)
            .map_or(1.0, |it| it.scale);
        widgets::toolbar(ui, |ui| {
            ui.label(theme::strong(&self.clip));
            ui.label(format!("{:.2} s of {:.2} s", self.time, baked_clip.untrimmed()));
            ui.label(theme::faint(format!(
                "Its feet plant at {:.2} m/s",
                Vec3::from(gait.velocity).length() * scale
            )));
        });
        if let Some(time) = theme::panel()
            .show(ui, |ui| ruler::show(ui, &mut new, baked_clip.untrimmed(), self.time))
            .inner
        {
            (self.time, self.playing) = (time, false);
        }
        if new != old {
            context.request(Action::Create(
                Change::new(format!("Mark {}", self.clip), Edit::Set(path.clone(), new.to_value())),
                path,
            ));
        }
        context.requests.preview = preview(context, subject, baked_clip, self.time);
    }
}

/// The character in the clip's pose, carried along by its root motion.
fn preview(context: &PanelContext, subject: &Subject, baked_clip: &Reel, time: f32) -> Option<Preview> {
    let (skeleton, mut joints) = (
        context.project.clip_library(subject.character)?.rig.skeleton(),
        Vec::new(),
    );
    let placement = Affine3A::from_cols_array_2d(
        &context
            .frame()
            .characters()
            .find(|it| it.name == subject.character)?
            .placement(1.0),
    );
    let (travel, [start, end]) = (baked_clip.travel_to(time), baked_clip.span());
    let carried = Affine3A::from_rotation_translation(Quat::from_rotation_y(travel.yaw), travel.offset.into());
    baked_clip.pose(skeleton, time).matrices(skeleton, &mut joints);
    let joints = joints
        .iter()
        .map(|joint| (carried * Affine3A::from_cols_array_2d(joint)).to_cols_array_2d())
        .collect();
    let path = (0..=60_u8).map(|step| {
        baked_clip
            .travel_to(start + (end - start) * f32::from(step) / 60.0)
            .offset
    });
    let path = path
        .map(|offset| placement.transform_point3(offset.into()).into())
        .collect();
    Some(Preview {
        pose: with!(Study {
            character: subject.character.to_owned(),
            joints: Some(joints)
        }),
        root_path: path,
    })
}
