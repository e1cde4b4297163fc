//! Draws Feelwright worlds, in the editor and in games.
//!
//! A [`View`] says how to look at a frame. The renderer itself is in a module named after the version of wgpu that
//! it takes, behind a feature of the same name, so that a game is never forced onto another wgpu.

mod camera;
mod former_names;
mod overlay;
mod view;
#[cfg(feature = "wgpu-30")]
pub mod wgpu_30;

pub use camera::Camera;
pub use former_names::Study;
pub use overlay::{Line, Overlay, Swatch};
pub use view::{Backdrop, Highlight, PosePreview, View};
