//! What the panels and the viewport share about the picture. None of it changes the run, and none is saved.

use std::collections::{BTreeMap, BTreeSet};

use feelwright_params::ParamPath;
use feelwright_render::Backdrop;
use feelwright_render::wgpu_30::{RenderStats, Timings};

use super::InspectorView;
use crate::analysis::metrics::MetricId;

/// How the scene is being looked at. It starts afresh with each preset that is opened.
#[derive(Default)]
pub struct ViewState {
    /// The paths of the emitters that are hidden.
    pub muted: BTreeSet<ParamPath>,
    /// The path of an emitter that is shown alone.
    pub solo: Option<ParamPath>,
    pub backdrop: Option<Backdrop>,
    /// The draw calls and uploads of recent ticks.
    pub render_stats: BTreeMap<u64, RenderStats>,
    /// How long the GPU took to draw the recent ticks that it timed.
    pub gpu_timings: BTreeMap<u64, Timings>,
    /// Whether a panel has asked for GPU timings since the last picture.
    pub wants_timings: bool,
    /// Whether the GPU turned out to have no timestamp queries.
    pub lacks_timings: bool,
    /// Whether the profiler shows draw calls and uploads, and not times.
    pub shows_traffic: bool,
    /// Whether the viewport looks through the game's camera, when that has a character to follow.
    pub is_game_view: bool,
    /// Whether the viewport leaves out the game camera's frustum, dead zone, look-ahead, bounds and zones.
    pub hides_camera_guides: bool,
    /// The yaw and the pitch, in degrees, by which the player has dragged the game's camera since the last frame.
    pub dragged_orbit: [f32; 2],
    /// The character that is played, which the free camera keeps in view.
    pub followed_character: Option<String>,
    /// The tick rate that a cell of the table has the run at, in place of the scene's. Only the shell sets it.
    pub table_tick_rate: Option<u32>,
    pub tool: Tool,
    /// The two ends of the free ruler, in world space, until it is cleared.
    pub ruler: Option<[glam::Vec3; 2]>,
    /// Whether the inspector is to start renaming the selection.
    pub rename_requested: bool,
    pub inspector: InspectorView,
    /// Whether the ghost is drawn solid, and the run translucent.
    pub is_flipped: bool,
    /// Whether the viewport draws how far a character's moves reach.
    pub shows_reach: bool,
    /// Whether the viewport draws a person beside the selected character, to compare heights.
    pub shows_height_figure: bool,
    /// The metrics whose figures have been switched on or off in the viewport.
    pub drawn_metrics: BTreeMap<MetricId, bool>,
    /// The occurrence that has been picked in the Metrics tab: its metric, and its position in that metric's list.
    pub picked_occurrence: Option<(MetricId, usize)>,
}

impl ViewState {
    /// Frees the viewport's camera from the game's, and from any character.
    pub fn stop_following(&mut self) {
        self.is_game_view = false;
        self.followed_character = None;
    }

    /// Makes the inspector open a field's group, scroll to the field and highlight it briefly. The caller selects the
    /// item that has the field.
    pub fn reveal_field(&mut self, path: ParamPath) {
        self.inspector.reveal(path);
    }
}

/// One pose of a character, which the viewport shows in place of the run.
#[derive(PartialEq)]
pub struct Preview {
    pub pose: feelwright_render::PosePreview,
    /// The path that the character's root follows, in world space.
    pub root_path: Vec<[f32; 3]>,
    /// The windows that are open in that pose.
    pub open_windows: Vec<String>,
    /// For a retargeted clip, the ends of each bone of its source, in world space.
    pub source_bones: Vec<[glam::Vec3; 2]>,
}

/// The side from which an orthographic view looks.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum ViewSide {
    Front,
    Right,
    Top,
}

/// What the left mouse button does in the viewport, besides turning the camera.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub enum Tool {
    #[default]
    Select,
    Move,
    Rotate,
    Scale,
    Grab,
    Shoot,
    Ruler,
}

impl Tool {
    pub const ALL: [Self; 7] = [
        Self::Select,
        Self::Move,
        Self::Rotate,
        Self::Scale,
        Self::Grab,
        Self::Shoot,
        Self::Ruler,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::Select => "Select",
            Self::Move => "Move things",
            Self::Rotate => "Rotate things",
            Self::Scale => "Scale things",
            Self::Grab => "Grab and throw a body",
            Self::Shoot => "Shoot a ball",
            Self::Ruler => "Measure with a ruler",
        }
    }

    pub fn icon(self) -> &'static str {
        use egui_phosphor::regular as icons;
        match self {
            Self::Select => icons::CURSOR,
            Self::Move => icons::ARROWS_OUT_CARDINAL,
            Self::Rotate => icons::ARROW_CLOCKWISE,
            Self::Scale => icons::RESIZE,
            Self::Grab => icons::HAND_GRABBING,
            Self::Shoot => icons::CROSSHAIR,
            Self::Ruler => icons::RULER,
        }
    }

    /// Whether the tool edits where items start, and so shows a gizmo.
    pub fn has_gizmo(self) -> bool {
        matches!(self, Self::Move | Self::Rotate | Self::Scale)
    }
}
