//! Feelwright's deterministic, pooled particle emitters. They know nothing of files, physics or a GPU.
//!
//! An [`Effect`] is what a designer authors: a set of named [`Emitter`]s. An [`Instance`] plays an effect, and yields a
//! [`Sprite`] for each live particle.
//!
//! ```
//! use feelwright_particles::{Effect, Emitter, Instance};
//!
//! let mut effect = Effect::default();
//! effect.emitters.insert("mist", Emitter::default());
//!
//! let mut instance = Instance::new(&effect);
//! for _ in 0..30 {
//!     instance.step(1.0 / 60.0);
//! }
//! assert_eq!(instance.sprites().count(), 15);
//! ```
//!
//! A step first moves the live particles and removes the dead, and then spawns new ones. Each new particle has its own
//! birth time within the step and is advanced from there, so an effect looks the same at any tick rate.
//!
//! An emitter with only gravity, drag, turbulence and a plane is stepped wholly in SIMD lanes. Any other also keeps
//! `extras.rs` for each particle, and finishes each one's step in `motion.rs`.

// What is authored.
mod curve;
mod settings;

// How a particle moves.
mod collision;
mod force_fields;
mod integrator;
mod motion;
mod queries;
mod scene_collision;
mod step;
mod style;
mod transform;
mod turbulence;

// How particles are stored, spawned and played.
mod batch;
mod blade;
mod emitter_state;
mod extras;
mod instance;
mod pool;
mod shape;
mod spawn;

// What a game reads back.
mod pool_copy;
mod sprite;
mod sprite_pose;
mod stats;
mod trail;

mod former_names;

#[doc(hidden)]
pub use curve::CurveSegment;
pub use former_names::*;
pub use instance::{Activity, Instance};
#[doc(hidden)]
pub use pool_copy::{PoolCopies, PoolCopy};
#[doc(hidden)]
pub use queries::{BoneQuery, SceneQuery, SphereCast, SurfaceHit, SurfaceId};
pub use settings::{
    Attractor, Blade, Blending, Bounce, Burst, Collision, CollisionResponse, ColorKey, Detail, Effect, Emitter,
    EmitterShape, FlatSprite, Key, LayerMask, Mount, ParticleMesh, ParticleModel, Picture, RenderMode, SceneCollision,
    SmoothCurves, Space, SubEmitter, Trail, Vortex,
};
pub use sprite::Sprite;
pub use sprite_pose::SpritePose;
pub use stats::EmitterStats;
pub use trail::{TrailPath, TrailPoint};
