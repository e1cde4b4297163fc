//! Drawing the scene with Bevy's renderer.

mod camera;
mod character_models;
mod flash;
mod mesh_particles;
mod models;
mod particle_material;
mod particles;
mod rig;
mod shapes;

pub use self::camera::{SceneCamera, SceneCameraPlugin};
pub use self::models::ModelPlugin;
pub use self::particles::ParticlePlugin;
pub use self::shapes::{NoShape, ShapePlugin};
