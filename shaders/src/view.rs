//! The options that say how a frame is drawn.

use feelwright_runtime::animation::Matrix;
use feelwright_runtime::physics::BodyKind;
use feelwright_runtime::{BodyView, Frame};

use crate::{Camera, Line, Overlay};

/// Something to mark as selected.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Highlight {
    /// The rigid body with this name.
    Body(String),
    /// The joint with this name.
    Joint(String),
    /// The character with this name.
    Character(String),
}

/// Overrides the pose or the colour that one character is drawn with, to preview a clip or a set of joint weights.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PosePreview {
    /// The name of the character.
    pub character: String,
    /// Each joint's matrix in model space, to draw in place of the character's own pose.
    pub joints: Option<Vec<Matrix>>,
    /// A weight from 0 to 1 for each joint, which tints the skin from dark to orange.
    pub tint: Option<Vec<f32>>,
    /// The weight of each morph target, to draw in place of the character's own.
    pub morph_weights: Option<Vec<f32>>,
}

/// What is drawn behind the things that move.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Backdrop {
    /// The sky and the static bodies are drawn.
    Scenery,
    /// The background is plain black.
    Dark,
    /// The background is plain pale grey.
    Light,
}

/// All that a picture depends on besides the frame. Start from the default and set fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// The camera that the frame is seen through.
    pub camera: Camera,
    /// The interpolation factor, from 0 at the frame's previous tick to 1 at its own.
    #[doc(alias = "alpha")]
    pub blend: f32,
    /// The debug overlays to draw over the scene.
    pub overlays: Vec<Overlay>,
    /// The caller's own lines, which are drawn with the overlays.
    pub lines: Vec<Line>,
    /// The places where characters have been, oldest first, for [`Overlay::Paths`].
    pub paths: Vec<Vec<[f32; 3]>>,
    /// A pose or a tint to preview on one character.
    #[doc(alias = "pose_preview")]
    pub study: Option<PosePreview>,
    /// The things to mark as selected.
    pub highlights: Vec<Highlight>,
    /// The colour that marks a selection, in sRGB.
    pub highlight_color: [u8; 3],
    /// The emitters to leave out, each given by its effect's name and its own.
    pub muted: Vec<[String; 2]>,
    /// What is drawn behind the things that move.
    pub backdrop: Backdrop,
    /// Whether to draw a grid on top of the static bodies or, if the picture has no level, at height zero.
    pub grid: bool,
    /// The display's scale factor, which multiplies the width of lines.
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
    /// Returns the view for a ghost in the same picture. Its plain backdrop leaves the ghost's static bodies out.
    pub(crate) fn for_ghost(&self, blend: f32) -> Self {
        Self {
            camera: self.camera,
            blend,
            backdrop: Backdrop::Dark,
            muted: self.muted.clone(),
            ..Self::default()
        }
    }

    /// Returns how long before the end of its tick a frame is shown. A frame holds particles only as they are at that
    /// end, so interpolation winds them back.
    #[doc(hidden)]
    pub fn rewind_seconds(&self, frame: &Frame) -> f32 {
        (1.0 - self.blend) * frame.settings().tick_seconds()
    }

    /// Returns the time at which a frame is shown, in seconds.
    pub(crate) fn time(&self, frame: &Frame) -> f64 {
        (frame.tick() as f64 + f64::from(self.blend)) * f64::from(frame.settings().tick_seconds())
    }

    /// Returns whether a body is drawn solid. A sensor is only outlined, and a plain backdrop hides static bodies.
    pub(crate) fn shows_body(&self, body: &BodyView) -> bool {
        let body = body.blueprint.body();
        !body.sensor && (self.backdrop == Backdrop::Scenery || body.kind != BodyKind::Static)
    }

    /// Returns whether any static or kinematic body is drawn solid.
    pub(crate) fn shows_level(&self, frame: &Frame) -> bool {
        frame
            .bodies()
            .any(|body| body.blueprint.body().kind != BodyKind::Dynamic && self.shows_body(&body))
    }

    pub(crate) fn shows_overlay(&self, overlay: Overlay) -> bool {
        self.overlays.contains(&overlay)
    }

    pub(crate) fn mutes_emitter(&self, effect: &str, emitter: &str) -> bool {
        self.muted
            .iter()
            .any(|[muted_effect, muted_emitter]| muted_effect == effect && muted_emitter == emitter)
    }

    pub(crate) fn highlights_body(&self, name: &str) -> bool {
        self.highlights
            .iter()
            .any(|highlight| matches!(highlight, Highlight::Body(body) if body == name))
    }

    pub(crate) fn highlights_character(&self, name: &str) -> bool {
        self.highlights
            .iter()
            .any(|highlight| matches!(highlight, Highlight::Character(character) if character == name))
    }

    /// Returns the joint matrices that replace a character's pose, if that character is being previewed.
    pub(crate) fn preview_joints(&self, character: &str) -> Option<&[Matrix]> {
        self.preview_of(character)?.joints.as_deref()
    }

    /// Returns the joint weights that tint a character, if that character is being previewed.
    pub(crate) fn preview_tint(&self, character: &str) -> Option<&[f32]> {
        self.preview_of(character)?.tint.as_deref()
    }

    /// Returns the morph weights that replace a character's own, if that character is being previewed.
    pub(crate) fn preview_morph_weights(&self, character: &str) -> Option<&[f32]> {
        self.preview_of(character)?.morph_weights.as_deref()
    }

    fn preview_of(&self, character: &str) -> Option<&PosePreview> {
        self.study.as_ref().filter(|preview| preview.character == character)
    }
}
