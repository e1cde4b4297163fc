//! What a game does at run time: its characters, its overrides, its effects, its own physics and its own code.

mod bodies;
mod busy;
mod camera;
mod characters;
#[path = "../common/mod.rs"]
mod common;
mod effects;
mod fixture;
mod getting_up;
mod host;
mod long_takes;
mod material_pairs;
mod mechanics;
mod meshes;
mod overrides;
mod particle_collision;
mod particle_forms;
mod pins;
mod reloads;
mod save_games;
mod snapshot_bytes;
mod sounds;
mod values;
mod variants;
