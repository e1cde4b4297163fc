//! The editor, driven through its real interface by pointer and keyboard.

mod animation;
mod assertions;
mod building;
mod designer;
mod effects;
mod files;
mod graphs;
mod interface;
mod physics;
mod plots;
mod recovery;
mod snippets;
mod stress;
mod takes;
mod viewport;
