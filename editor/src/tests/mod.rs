//! The editor, driven through its real interface by pointer and keyboard.

mod animation;
mod designer;
mod effects;
mod filing;
mod graphs;
mod physics;
mod plots;
mod takes;
mod viewing;
