//! A frame's copy of the effects and their particles.
//!
//! Making a sprite costs far more than copying its particle, and a GPU can do it instead. So a capture only copies the
//! pools of large, plain emitters, and their sprites are made if something asks for them.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use feelwright_particles::{Emitter, Instance, PoolCopies, PoolCopy, RenderMode, Sprite, SpritePose, TrailPath};

use crate::build::Settings;
use crate::model::{Image, Model};
use crate::scene::{EffectIndex, Scene};
use crate::world::{EffectView, Effects};

/// The fewest particles for which a pool is copied. A smaller one would not repay a renderer for uploading its curves.
const MIN_COPIED_PARTICLES: usize = 256;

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
    /// Where the batch lies among all of the frame's sprites.
    sprites: Range<usize>,
    source: SpriteSource,
    poses: Range<usize>,
    trails: Range<usize>,
    tint: [f32; 4],
}

/// What a capture kept of a batch's particles.
#[derive(Clone, Debug)]
enum SpriteSource {
    /// Their sprites, at this place among the captured ones.
    Captured(Range<usize>),
    /// Their pool, at this index among the copies.
    Pool(usize),
}

/// The effects and particles of a world at one tick. It holds no names, which are looked up in the frame's settings.
#[derive(Clone, Debug, Default)]
pub(super) struct ParticleCapture {
    /// One for each of the scene's effects, in order, with an empty name.
    effects: Vec<EffectView<'static>>,
    batches: Vec<SpriteBatch>,
    captured_sprites: Vec<Sprite>,
    pools: PoolCopies,
    /// The sprites of every batch. It is needed only if some come from pools.
    all_sprites: LazySprites,
    poses: Vec<SpritePose>,
    trails: Vec<TrailPath>,
}

impl ParticleCapture {
    pub fn capture(&mut self, effects: &Effects, scene: &Scene) {
        self.effects.clear();
        self.effects.extend(effects.views(scene).map(|view| view.with_name("")));

        self.batches.clear();
        self.captured_sprites.clear();
        self.pools.clear();
        self.all_sprites.clear();
        self.poses.clear();
        self.trails.clear();
        for (effect, instance) in effects.instances() {
            self.capture_instance(effect, instance);
        }
    }

    fn capture_instance(&mut self, effect: EffectIndex, instance: &Instance) {
        for (emitter_index, (emitter, sprites)) in instance.streams().enumerate() {
            // An emitter with no particles gets no batch.
            let count = sprites.len();
            if count == 0 {
                continue;
            }

            let source = if count >= MIN_COPIED_PARTICLES && is_drawn_from_pool_alone(emitter) {
                SpriteSource::Pool(instance.copy_pool(emitter_index, &mut self.pools))
            } else {
                SpriteSource::Captured(append(&mut self.captured_sprites, sprites))
            };
            let first_sprite = self.batches.last().map_or(0, |batch| batch.sprites.end);
            self.batches.push(SpriteBatch {
                effect,
                emitter_index,
                sprites: first_sprite..first_sprite + count,
                source,
                poses: append(&mut self.poses, instance.poses(emitter_index)),
                trails: append(&mut self.trails, instance.trails(emitter_index)),
                tint: instance.tint(),
            });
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
            let sprites = match &batch.source {
                SpriteSource::Captured(range) => &self.captured_sprites[range.clone()],
                SpriteSource::Pool(_) => &self.sprites()[batch.sprites.clone()],
            };
            self.view(batch, sprites, settings)
        })
    }

    pub fn emitters_or_pools<'a>(
        &'a self,
        settings: &'a Settings,
    ) -> impl Iterator<Item = (EmitterView<'a>, Option<&'a PoolCopy>)> {
        self.batches.iter().filter_map(|batch| {
            let (sprites, pool) = match &batch.source {
                SpriteSource::Captured(range) => (&self.captured_sprites[range.clone()], None),
                SpriteSource::Pool(index) => (&[][..], Some(&self.pools.pools()[*index])),
            };
            Some((self.view(batch, sprites, settings)?, pool))
        })
    }

    fn view<'a>(
        &'a self,
        batch: &SpriteBatch,
        sprites: &'a [Sprite],
        settings: &'a Settings,
    ) -> Option<EmitterView<'a>> {
        let (effect_name, effect) = settings.scene().effects.at(batch.effect.0)?;
        let (name, emitter) = effect.emitters.at(batch.emitter_index)?;
        Some(EmitterView {
            effect: effect_name,
            name,
            emitter,
            image: settings.image_of(&emitter.picture),
            sprites,
            poses: &self.poses[batch.poses.clone()],
            trails: &self.trails[batch.trails.clone()],
            model: settings.model_of(emitter),
            tint: batch.tint,
        })
    }

    pub fn pools(&self) -> &PoolCopies {
        &self.pools
    }

    pub fn sprites(&self) -> &[Sprite] {
        if self.pools.pools().is_empty() {
            return &self.captured_sprites;
        }
        self.all_sprites.get_or_fill(|sprites| {
            for batch in &self.batches {
                match &batch.source {
                    SpriteSource::Captured(range) => sprites.extend_from_slice(&self.captured_sprites[range.clone()]),
                    SpriteSource::Pool(index) => sprites.extend(self.pools.sprites(&self.pools.pools()[*index])),
                }
            }
        })
    }
}

/// Whether each of an emitter's particles is one quad, which needs no pose, path or neighbour.
fn is_drawn_from_pool_alone(emitter: &Emitter) -> bool {
    matches!(emitter.form, RenderMode::Billboard | RenderMode::Stretched { .. }) && emitter.trail.duration == 0.0
}

/// A list of sprites that is filled when it is first read, and keeps its memory from one capture to the next.
#[derive(Debug, Default)]
struct LazySprites {
    filled: OnceLock<Vec<Sprite>>,
    /// The list's memory, while it is not filled.
    spare: Mutex<Vec<Sprite>>,
}

impl LazySprites {
    fn clear(&mut self) {
        if let Some(mut sprites) = self.filled.take() {
            sprites.clear();
            self.spare = Mutex::new(sprites);
        }
    }

    fn get_or_fill(&self, fill: impl FnOnce(&mut Vec<Sprite>)) -> &[Sprite] {
        self.filled.get_or_init(|| {
            let mut sprites = std::mem::take(&mut *self.spare.lock().unwrap_or_else(PoisonError::into_inner));
            fill(&mut sprites);
            sprites
        })
    }
}

impl Clone for LazySprites {
    /// A clone fills its own list, if it is ever read.
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// Adds items to a list, and returns where they are in it.
fn append<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) -> Range<usize> {
    let start = list.len();
    list.extend(items);
    start..list.len()
}
