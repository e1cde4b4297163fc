//! A frame's copy of the effects and their particles.

use std::ops::Range;

use feelwright_particles::{Emitter, Sprite};

use crate::build::Settings;
use crate::model::Image;
use crate::scene::{EffectIndex, Scene};
use crate::world::{EffectView, Effects};

/// The particles of one emitter, in one instance of its effect.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct EmitterView<'a> {
    /// The name of the effect.
    pub effect: &'a str,
    /// The name of the emitter.
    pub name: &'a str,
    /// The emitter's settings, which say how its particles are drawn.
    pub emitter: &'a Emitter,
    /// The emitter's image, if it has one that can be shown.
    pub image: Option<&'a Image>,
    /// The particles, in no particular order.
    pub sprites: &'a [Sprite],
}

/// The sprites that came from one emitter of one instance.
#[derive(Clone, Debug)]
struct SpriteBatch {
    effect: EffectIndex,
    /// The emitter's position among those of its effect.
    emitter_index: usize,
    sprites: Range<usize>,
}

/// The effects and particles of a world at one tick. It holds no names, which are looked up in the frame's settings.
#[derive(Clone, Debug, Default)]
pub(super) struct ParticleCapture {
    /// One for each of the scene's effects, in order, with an empty name.
    effects: Vec<EffectView<'static>>,
    batches: Vec<SpriteBatch>,
    sprites: Vec<Sprite>,
}

impl ParticleCapture {
    pub fn capture(&mut self, effects: &Effects, scene: &Scene) {
        self.effects.clear();
        self.effects.extend(effects.views(scene).map(|view| view.with_name("")));

        // An emitter with no particles gets no batch.
        self.batches.clear();
        self.sprites.clear();
        for (effect, instance) in effects.instances() {
            for (emitter_index, (_, sprites)) in instance.streams().enumerate() {
                let start = self.sprites.len();
                self.sprites.extend(sprites);
                if self.sprites.len() > start {
                    self.batches.push(SpriteBatch {
                        effect,
                        emitter_index,
                        sprites: start..self.sprites.len(),
                    });
                }
            }
        }
    }

    pub fn effects<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = EffectView<'a>> {
        scene
            .effects
            .names()
            .zip(&self.effects)
            .map(|(name, view)| view.with_name(name))
    }

    pub fn emitters<'a>(&'a self, settings: &'a Settings) -> impl Iterator<Item = EmitterView<'a>> {
        self.batches.iter().filter_map(|batch| {
            let (effect_name, effect) = settings.scene().effects.at(batch.effect.0)?;
            let (name, emitter) = effect.emitters.at(batch.emitter_index)?;
            Some(EmitterView {
                effect: effect_name,
                name,
                emitter,
                image: settings.image_of(&emitter.picture),
                sprites: &self.sprites[batch.sprites.clone()],
            })
        })
    }

    pub fn sprites(&self) -> &[Sprite] {
        &self.sprites
    }
}
