//! The particles of a ghost, which are drawn pale among the run's own.

use std::collections::HashMap;

use feelwright_runtime::{EmitterView, Frame};

use super::{ParticleList, to_unorm16};
use crate::View;

/// The factor on each particle's own opacity.
const GHOST_OPACITY: f32 = 0.45;

impl ParticleList {
    /// Appends the particles of a ghost's frame in one colour. `live` is the frame of the run.
    pub(crate) fn push_ghost(&mut self, ghost: &Frame, color: [u8; 3], live: &Frame, ghost_view: &View) {
        let first_particle = self.particles.len();
        let first_material = self.materials.len();

        let mut live_emitters = HashMap::<_, Vec<EmitterView>>::new();
        for emitter in live.streams() {
            live_emitters
                .entry([emitter.effect, emitter.name])
                .or_default()
                .push(emitter);
        }

        // A ghost is hidden wherever the two runs agree, as its bodies are.
        for emitter in ghost.streams() {
            let mut namesakes = live_emitters.get(&[emitter.effect, emitter.name]).into_iter().flatten();
            let agrees = namesakes.any(|live| live.sprites == emitter.sprites && live.emitter == emitter.emitter);
            if !agrees && !ghost_view.mutes_emitter(emitter.effect, emitter.name) {
                self.push_emitter(&emitter, ghost_view.rewind_seconds(ghost), ghost_view);
            }
        }

        // Only the shapes and the opacities are kept. Alpha blending shows them on a light backdrop too.
        let [red, green, blue] = color.map(|level| f32::from(level) / 255.0);
        for particle in &mut self.particles[first_particle..] {
            let own_opacity = f32::from(particle.color[3]) / f32::from(u16::MAX);
            particle.color = to_unorm16([red, green, blue, own_opacity * GHOST_OPACITY]);
        }
        for material in &mut self.materials[first_material..] {
            material.brightness = 1.0;
            material.coverage = 1.0;
        }
    }
}
