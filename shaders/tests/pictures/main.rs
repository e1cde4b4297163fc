//! Tests of what the renderer draws, read back from a device.
#![cfg(feature = "wgpu-30")]

mod bodies;
mod characters;
mod crowds;
mod failures;
mod ghosts;
mod level;
mod materials;
mod meshes;
mod particle_pools;
mod particles;
mod support;
