//! Character controllers, ragdolls and takes.

#[path = "../common/mod.rs"]
mod common;
mod controller;
mod game;
mod generated_levels;
mod hits;
mod inclines;
mod level;
mod moves;
mod platforms;
mod ragdolls;
mod retargeting;
mod scaled_rig;
mod takes;
