//! The editor, driven through its real interface by pointer and keyboard.

mod animation;
mod building;
mod designer;
mod effects;
mod filing;
mod graphs;
mod keeping;
mod physics;
mod plots;
mod snippets;
mod stress;
mod takes;
mod viewing;
mod working;
