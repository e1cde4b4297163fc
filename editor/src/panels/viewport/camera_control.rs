//! All that moves the viewport's camera: the pointer, framing, the game's camera, and following a character.

use eframe::egui::{PointerButton, Response};
use feelwright_render::Camera;
use feelwright_runtime::CameraView;
use glam::Vec3;

use super::bounds::selection_bounds;
use super::game_view;
use crate::document::ItemKind;
use crate::playback::RunView;
use crate::ui::{PanelContext, ViewSide};

// These rates and margins were chosen by trial.

/// The degrees that the camera orbits for each point that the pointer is dragged.
const ORBIT_RATE: f32 = 0.3;
/// Scrolling by n points multiplies the camera's distance by exp(-n × this).
const ZOOM_RATE: f32 = 0.003;
/// The room that is left on each side of a framed selection, as a share of its size.
const FRAMING_MARGIN_SHARE: f32 = 0.3;
/// The least such room, in metres, so that the camera keeps its distance from a very small item.
const MIN_FRAMING_MARGIN: f32 = 0.3;
/// On leaving the game's view, the free camera looks on from this many times the game camera's distance.
const STEP_BACK_DISTANCE_SCALE: f32 = 2.2;
/// It is turned from the game's camera by this yaw, and has this pitch, in degrees.
const STEP_BACK_YAW: f32 = 55.0;
const STEP_BACK_PITCH: f32 = 22.0;

/// What the camera is to take in.
#[derive(Clone, Copy)]
pub enum FrameTarget {
    Scene,
    Selection,
    /// The scene, if the selection is out of view.
    SceneIfHidden,
}

#[derive(Default)]
pub struct CameraControl {
    /// What to frame as soon as the run has caught up with the latest edit.
    pending_framing: Option<FrameTarget>,
    /// Whether the last frame showed the game's view.
    shows_game_view: bool,
    /// The character that the free camera kept in view in the last frame.
    tracked: Option<TrackedCharacter>,
}

struct TrackedCharacter {
    name: String,
    feet: Vec3,
}

impl CameraControl {
    pub fn request_framing(&mut self, target: FrameTarget) {
        self.pending_framing = Some(target);
    }

    /// Frames what has been asked for, once the run shows the latest edit and the viewport has a size.
    /// A framed selection takes in `arc`, the path of its throw.
    pub fn apply_framing(&mut self, camera: &mut Camera, context: &PanelContext, aspect: f32, arc: &[Vec3]) {
        let Some(target) = self.pending_framing else {
            return;
        };
        if !context.simulation.shows_latest_settings() || !aspect.is_normal() {
            return;
        }

        if matches!(target, FrameTarget::SceneIfHidden) && !is_selection_hidden(camera, context, aspect) {
            self.pending_framing = None;
            return;
        }

        // Following starts afresh from the new position.
        self.leave_game_view(camera);
        *self = Self::default();

        // A selection that has no place in the world frames the scene.
        let bounds = match target {
            FrameTarget::Scene | FrameTarget::SceneIfHidden => None,
            FrameTarget::Selection => selection_bounds(context, arc),
        };
        if let Some([min, max]) = bounds {
            let margin = ((max - min) * FRAMING_MARGIN_SHARE).max(Vec3::splat(MIN_FRAMING_MARGIN));
            camera.fit([min - margin, max + margin].map(Into::into), aspect);
        } else {
            *camera = Camera::framing(context.frame(), aspect);
        }
    }

    /// Shows the game's view if that is asked for, and otherwise keeps the free camera with the played character or the
    /// selected one. Returns the game's camera if it is shown.
    pub fn follow(
        &mut self,
        camera: &mut Camera,
        context: &PanelContext,
        run: &RunView,
        aspect: f32,
    ) -> Option<CameraView> {
        let game_camera = run.frame.camera(run.blend);
        if let Some(game_camera) = game_camera.filter(|_| context.view_state.is_game_view) {
            *camera = game_view::fitted_camera(game_camera, run, aspect);
            self.shows_game_view = true;
            self.tracked = None;
            return Some(game_camera);
        }

        if self.shows_game_view {
            self.leave_game_view(camera);
            step_back(camera);
        }
        let followed = context.view_state.followed_character.as_deref();
        self.track(camera, run, followed.or(context.selected(ItemKind::Character)));
        None
    }

    /// Makes the game's view, as it was last shown, the free camera's starting point.
    fn leave_game_view(&mut self, camera: &mut Camera) {
        self.shows_game_view = false;
        camera.roll = 0.0;
    }

    /// Orbits, pans and zooms as the pointer asks. While a character is played in the game's view, a drag turns the
    /// game's camera. At any other time it frees the view, and panning also stops that from following a character.
    pub fn navigate(&mut self, camera: &mut Camera, response: &Response, context: &mut PanelContext) {
        let ctx = &response.ctx;
        let drag = response.drag_delta();
        let turn = [-drag.x * ORBIT_RATE, drag.y * ORBIT_RATE];
        let view_state = &mut *context.view_state;
        if self.shows_game_view && context.played_character.is_some() {
            view_state.dragged_orbit = turn;
            return;
        }

        let scroll_factor = ctx.input(|input| (-input.smooth_scroll_delta.y * ZOOM_RATE).exp());
        let pinch_factor = ctx.input(|input| input.zoom_delta());
        let zoom = if response.hovered() {
            scroll_factor / pinch_factor
        } else {
            1.0
        };
        if self.shows_game_view && (response.dragged() || zoom != 1.0) {
            self.leave_game_view(camera);
            view_state.is_game_view = false;
        }

        if response.dragged_by(PointerButton::Primary) && !ctx.input(|input| input.modifiers.shift) {
            camera.orbit(turn[0], turn[1]);
        } else if response.dragged() {
            view_state.followed_character = None;
            let height = response.rect.height();
            camera.pan(-drag.x / height, drag.y / height);
        }
        if zoom != 1.0 {
            camera.zoom(zoom);
        }
    }

    /// Turns the camera to a side and makes it orthographic, or with `None` to the default angle in perspective.
    pub fn look_from(&mut self, camera: &mut Camera, side: Option<ViewSide>) {
        self.leave_game_view(camera);
        let default = Camera::default();
        camera.yaw = match side {
            Some(ViewSide::Front | ViewSide::Top) => 0.0,
            Some(ViewSide::Right) => 90.0,
            None => default.yaw,
        };
        camera.pitch = match side {
            Some(ViewSide::Front | ViewSide::Right) => 0.0,
            Some(ViewSide::Top) => 90.0,
            None => default.pitch,
        };
        camera.orthographic = side.is_some();
    }

    /// Moves the camera by just as much as a character has moved, so that one that is being edited stays in view.
    fn track(&mut self, camera: &mut Camera, run: &RunView, character: Option<&str>) {
        let current = character.and_then(|name| {
            Some(TrackedCharacter {
                name: name.to_owned(),
                feet: feet_position(run, name)?,
            })
        });

        if let Some(last) = &self.tracked
            && let Some(current) = &current
            && last.name == current.name
        {
            camera.target = (Vec3::from(camera.target) + (current.feet - last.feet)).into();
        }
        self.tracked = current;
    }
}

/// Where a character's feet are drawn, in world space.
fn feet_position(run: &RunView, name: &str) -> Option<Vec3> {
    let character = run.frame.characters().find(|character| character.name == name)?;
    let [.., translation] = character.placement(run.blend);
    Some(translation.into())
}

/// Moves a camera aside and back, until it shows both where its eye was and what it looked at.
fn step_back(camera: &mut Camera) {
    let middle = Vec3::from(camera.target).midpoint(camera.eye().into());
    let mut aside = Camera::default();
    aside.target = middle.into();
    aside.distance = (camera.distance * STEP_BACK_DISTANCE_SCALE).max(aside.distance);
    aside.yaw = camera.yaw + STEP_BACK_YAW;
    aside.pitch = STEP_BACK_PITCH;
    *camera = aside;
}

/// Whether the middle of the selection is outside the free camera's picture.
fn is_selection_hidden(camera: &Camera, context: &PanelContext, aspect: f32) -> bool {
    let Some([min, max]) = selection_bounds(context, &[]).filter(|_| !context.view_state.is_game_view) else {
        return false;
    };
    let place = camera.project(min.midpoint(max).into(), aspect);
    place.is_none_or(|place| place.iter().any(|coordinate| coordinate.abs() > 1.0))
}
