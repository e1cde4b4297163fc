//! Draws Feelwright worlds, in the editor and in games.
//!
//! A [`View`] says how to look at a frame. The renderer itself is in a module named after the version of wgpu that
//! it takes, behind a feature of the same name, so that a game is never forced onto another wgpu.

// Much of a view and of a camera is read only by the renderer.
#![cfg_attr(not(feature = "wgpu-30"), allow(dead_code))]

mod camera;
mod former_names;
mod overlay;
mod particles;
mod pixels;
mod view;
#[cfg(feature = "wgpu-30")]
pub mod wgpu_30;

pub use camera::Camera;
pub use former_names::Study;
pub use overlay::{Line, Overlay, Swatch};
pub use view::{Backdrop, Highlight, PosePreview, View};

/// What Feelwright's plugins for other engines share with this renderer, so that they draw the same picture.
#[doc(hidden)]
pub mod engines {
    pub use crate::overlay::emit_lines;
    pub use crate::particles::{
        Atlas, PARTICLE_QUADS_WGSL, ParticleList, QUAD_INDICES, mesh_emitters, placed_particles, shard_triangles,
    };
    pub use crate::pixels::mip_chain;

    /// The functions that [`PARTICLE_QUADS_WGSL`] shares with other shaders.
    pub const HELPERS_WGSL: &str = include_str!("../wgsl/helpers.wgsl");
}
