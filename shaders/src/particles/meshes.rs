//! Lists the particles that are drawn as meshes. A renderer draws them with the scene's other solids.

use feelwright_runtime::particles::{RenderMode, Sprite};
use feelwright_runtime::{EmitterView, Frame};
use glam::{Affine3A, Quat};

use crate::{Overlay, View};

/// The emitters whose meshes are shown. The lifetime overlay replaces meshes, as it does every other form.
pub fn mesh_emitters<'a>(frame: &'a Frame, view: &View) -> impl Iterator<Item = EmitterView<'a>> {
    // Meshes are never captured as pools, so no sprites need be made for those.
    let emitters = frame.streams_or_pools().map(|(emitter, _)| emitter);
    emitters.filter(|emitter| {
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

/// The triangles of a shard of debris: a lopsided octahedron within the cube from -1 to 1.
pub fn shard_triangles() -> Vec<[[f32; 3]; 3]> {
    let apexes = [[0.25, 0.7, -0.1], [-0.2, -0.55, 0.15]];
    let rim = [
        [1.0, -0.15, 0.2],
        [0.2, 0.1, -0.8],
        [-0.9, 0.25, -0.3],
        [-0.3, 0.05, 0.85],
    ];

    // Each edge of the rim has a triangle to the top, and one that is wound the other way to the bottom.
    let mut triangles = Vec::new();
    for (index, &start) in rim.iter().enumerate() {
        let end = rim[(index + 1) % rim.len()];
        triangles.extend([[start, end, apexes[0]], [end, start, apexes[1]]]);
    }
    triangles
}
