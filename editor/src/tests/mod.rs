//! The editor, driven through its real interface by pointer and keyboard.

mod animation;
mod assertions;
mod building;
mod camera;
mod consequences;
mod courses;
mod designer;
mod effects;
mod figures;
mod files;
mod game;
mod graphs;
mod hits;
mod interface;
mod keys;
mod mends;
mod physics;
mod plots;
mod ragdolls;
mod ready_controllers;
mod recovery;
mod snippets;
mod sounds;
mod stress;
mod takes;
mod viewport;
