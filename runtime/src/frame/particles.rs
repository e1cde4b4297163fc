//! A frame's copy of the effects and their particles.

use std::ops::Range;
use std::sync::Arc;

use feelwright_particles::{Emitter, Sprite, SpritePose, TrailPath};

use crate::build::Settings;
use crate::model::{Image, Model};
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
    /// The pose of each sprite, if the emitter draws flat sprites, meshes or a blade. Otherwise it is empty.
    pub poses: &'a [SpritePose],
    /// The path of each sprite, if the emitter has a trail. Otherwise it is empty.
    pub trails: &'a [TrailPath],
    /// The emitter's model, if it draws meshes from a file that can be shown.
    pub model: Option<&'a Arc<Model>>,
    /// What this playing multiplies the emitter's colours by. The sprites' colours have it in them already.
    pub tint: [f32; 4],
}

/// The sprites that came from one emitter of one instance.
#[derive(Clone, Debug)]
struct SpriteBatch {
    effect: EffectIndex,
    /// The emitter's position among those of its effect.
    emitter_index: usize,
    sprites: Range<usize>,
    poses: Range<usize>,
    trails: Range<usize>,
    tint: [f32; 4],
}

/// The effects and particles of a world at one tick. It holds no names, which are looked up in the frame's settings.
#[derive(Clone, Debug, Default)]
pub(super) struct ParticleCapture {
    /// One for each of the scene's effects, in order, with an empty name.
    effects: Vec<EffectView<'static>>,
    batches: Vec<SpriteBatch>,
    sprites: Vec<Sprite>,
    poses: Vec<SpritePose>,
    trails: Vec<TrailPath>,
}

impl ParticleCapture {
    pub fn capture(&mut self, effects: &Effects, scene: &Scene) {
        self.effects.clear();
        self.effects.extend(effects.views(scene).map(|view| view.with_name("")));

        // An emitter with no particles gets no batch.
        self.batches.clear();
        self.sprites.clear();
        self.poses.clear();
        self.trails.clear();
        for (effect, instance) in effects.instances() {
            for (emitter_index, (_, sprites)) in instance.streams().enumerate() {
                let sprites = append(&mut self.sprites, sprites);
                if !sprites.is_empty() {
                    self.batches.push(SpriteBatch {
                        effect,
                        emitter_index,
                        sprites,
                        poses: append(&mut self.poses, instance.poses(emitter_index)),
                        trails: append(&mut self.trails, instance.trails(emitter_index)),
                        tint: instance.tint(),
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
                poses: &self.poses[batch.poses.clone()],
                trails: &self.trails[batch.trails.clone()],
                model: settings.model_of(emitter),
                tint: batch.tint,
            })
        })
    }

    pub fn sprites(&self) -> &[Sprite] {
        &self.sprites
    }
}

/// Adds items to a list, and returns where they are in it.
fn append<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) -> Range<usize> {
    let start = list.len();
    list.extend(items);
    start..list.len()
}
