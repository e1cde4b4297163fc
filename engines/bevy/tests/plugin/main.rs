//! The plugin in a Bevy app with no window.

mod avian;
mod drawing;
mod entities;
mod feedback;
mod game;
mod link;
mod loading;
mod playing;

/// What `feelwright snippet --bevy` writes for the playground. The editor's tests keep it so.
#[allow(dead_code)]
#[rustfmt::skip]
mod snippet;
