//! Lists the particles that are drawn as meshes. `bodies.rs` draws the built-in ones, and `characters.rs` the models.

use feelwright_runtime::particles::{RenderMode, Sprite};
use feelwright_runtime::{EmitterView, Frame};
use glam::{Affine3A, Quat};

use crate::{Overlay, View};

/// The emitters whose meshes are shown. The lifetime overlay replaces meshes, as it does every other form.
pub fn mesh_emitters<'a>(frame: &'a Frame, view: &View) -> impl Iterator<Item = EmitterView<'a>> {
    frame.streams().filter(|emitter| {
        emitter.emitter.form == RenderMode::Mesh
            && !view.mutes_emitter(emitter.effect, emitter.name)
            && !view.shows_overlay(Overlay::Lifetime)
    })
}

/// Each particle that has any size, with its rotation and position as they were some seconds before the tick's end.
pub fn placed_particles(emitter: EmitterView<'_>, rewind_seconds: f32) -> impl Iterator<Item = (&Sprite, Affine3A)> {
    let particles = emitter.sprites.iter().zip(emitter.poses);
    particles
        .filter(|(sprite, _)| sprite.size > 0.0)
        .map(move |(sprite, pose)| {
            let rotation = Quat::from_array(pose.rotation_before(rewind_seconds.min(sprite.age)));
            let position = sprite.position_before(rewind_seconds).into();
            (sprite, Affine3A::from_rotation_translation(rotation, position))
        })
}
