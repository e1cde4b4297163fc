//! How to look at a frame.

use feelwright_runtime::animation::Matrix;
use feelwright_runtime::physics::BodyKind;
use feelwright_runtime::{BodyView, Frame};

use crate::{Camera, Line, Overlay};

/// Something to mark as selected, by name.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Highlight {
    /// A rigid body.
    Body(String),
    /// A joint.
    Joint(String),
    /// A character.
    Character(String),
}

/// One character, shown otherwise than as it is playing.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PosePreview {
    /// Its name.
    pub character: String,
    /// Each joint's matrix in the model's space, in place of its pose.
    pub joints: Option<Vec<Matrix>>,
    /// By joint: a weight from 0 to 1, which tints the skin from dark to orange.
    pub tint: Option<Vec<f32>>,
}

/// What is behind the things that move.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Backdrop {
    /// The sky and the static bodies.
    Scenery,
    /// Plain black.
    Dark,
    /// Plain pale grey.
    Light,
}

/// All that a picture depends on besides the frame. Start from the default and set fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// Where it is seen from.
    pub camera: Camera,
    /// From 0 at the frame's previous tick to 1 at its own.
    pub blend: f32,
    /// What to draw over it.
    pub overlays: Vec<Overlay>,
    /// More lines to draw over it.
    pub lines: Vec<Line>,
    /// Where characters have been, oldest first, for [`Overlay::Paths`].
    pub paths: Vec<Vec<[f32; 3]>>,
    /// A character to show otherwise.
    pub study: Option<PosePreview>,
    /// What to mark as selected.
    pub highlights: Vec<Highlight>,
    /// The colour of that mark, in sRGB.
    pub highlight_color: [u8; 3],
    /// The emitters to leave out, each by its effect's name and its own.
    pub muted: Vec<[String; 2]>,
    /// What is behind the things that move.
    pub backdrop: Backdrop,
    /// Whether to draw a grid at height zero.
    pub grid: bool,
    /// Scales the width of lines, for dense displays.
    pub pixels_per_point: f32,
}

impl Default for View {
    fn default() -> Self {
        Self {
            camera: Camera::default(),
            blend: 1.0,
            overlays: Vec::new(),
            lines: Vec::new(),
            paths: Vec::new(),
            study: None,
            highlights: Vec::new(),
            highlight_color: [255; 3],
            muted: Vec::new(),
            backdrop: Backdrop::Scenery,
            grid: true,
            pixels_per_point: 1.0,
        }
    }
}

impl View {
    /// For another run in the same picture, of which only what moves is drawn.
    pub(crate) fn of_ghost(&self, blend: f32) -> Self {
        Self {
            camera: self.camera,
            blend,
            backdrop: Backdrop::Dark,
            ..Self::default()
        }
    }

    /// The time that it shows a frame at.
    pub(crate) fn seconds(&self, frame: &Frame) -> f64 {
        (frame.tick() as f64 + f64::from(self.blend)) * f64::from(frame.settings().tick_seconds())
    }

    pub(crate) fn shows(&self, body: &BodyView) -> bool {
        let body = body.blueprint.body();
        !body.sensor && (self.backdrop == Backdrop::Scenery || body.kind != BodyKind::Static)
    }

    pub(crate) fn highlights_body(&self, name: &str) -> bool {
        self.highlights
            .iter()
            .any(|it| matches!(it, Highlight::Body(body) if body == name))
    }

    pub(crate) fn highlights_character(&self, name: &str) -> bool {
        self.highlights
            .iter()
            .any(|it| matches!(it, Highlight::Character(character) if character == name))
    }
}
