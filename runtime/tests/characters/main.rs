//! Character controllers, ragdolls and takes.

#[path = "../common/mod.rs"]
mod common;
mod controller;
mod game;
mod ragdolls;
mod scaled_rig;
mod takes;
