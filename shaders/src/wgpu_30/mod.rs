//! The renderer for wgpu 30.
//!
//! Start at [`Renderer`], which lists the passes that make up a picture.

// The device, and general helpers.
mod adapter;
mod bindings;
mod buffer;
mod gpu_timer;
mod images;
mod radix_sort;
mod simplify;

// What is drawn: each of these turns a part of a frame into buffers and draw calls.
mod blending;
mod bodies;
mod characters;
mod crowd_culling;
mod crowd_lods;
mod crowd_samples;
mod crowds;
mod ghosts;
mod globals;
mod lines;
mod materials;
mod meshes;
mod models;
mod morphs;
mod palette;
mod particle_pools;
mod particles;

// The passes, and the order that they run in.
mod headless;
mod hidden_meshes;
mod pipelines;
mod renderer;
mod shaders;
mod targets;

pub use adapter::{Error, choose_adapter, device_descriptor};
pub use ghosts::Ghost;
pub use gpu_timer::{Pass, Timings};
pub use headless::{Picture, headless};
pub use renderer::{RenderStats, Renderer};
pub use wgpu;

pub use crate::former_names::Work;
