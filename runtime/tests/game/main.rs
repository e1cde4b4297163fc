//! What a game does at run time: its characters, its overrides, its effects, its own physics and its own code.

mod bodies;
mod characters;
#[path = "../common/mod.rs"]
mod common;
mod effects;
mod fixture;
mod host;
mod mechanics;
mod overrides;
mod reloads;
mod values;
