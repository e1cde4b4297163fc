//! The settings that a designer authors. The doc comment of each field is its tooltip in the editor.

mod appearance;
mod check;
mod collision;
mod effect;
mod emitter;
mod forces;

pub use appearance::{
    Blade, Blending, ColorKey, FlatSprite, Key, ParticleMesh, ParticleModel, Picture, RenderMode, SmoothCurves, Trail,
};
pub use collision::{Collision, CollisionResponse, LayerMask, SceneCollision};
pub use effect::{Detail, Effect, Mount};
pub use emitter::{Bounce, Burst, Emitter, EmitterShape, Space, SubEmitter};
pub use forces::{Attractor, Vortex};
