//! All that moves the viewport's camera: the pointer, framing, and following a character.

use eframe::egui::{self, PointerButton, Response};
use feelwright_render::Camera;
use feelwright_runtime::FollowCamera;
use glam::Vec3;

use super::bounds::selection_bounds;
use crate::document::ItemKind;
use crate::playback::RunView;
use crate::ui::{PanelContext, ViewSide, ViewState};

// These rates and margins were chosen by trial.

/// The degrees that the camera orbits for each point that the pointer is dragged.
const ORBIT_RATE: f32 = 0.3;
/// Scrolling by n points multiplies the camera's distance by exp(-n × this).
const ZOOM_RATE: f32 = 0.003;
/// The room that is left on each side of a framed selection, as a share of its size.
const FRAMING_MARGIN_SHARE: f32 = 0.3;
/// The least such room, in metres, so that the camera keeps its distance from a very small item.
const MIN_FRAMING_MARGIN: f32 = 0.3;

/// What the camera is to take in.
#[derive(Clone, Copy)]
pub enum FrameTarget {
    Scene,
    Selection,
}

#[derive(Default)]
pub struct CameraControl {
    /// What to frame as soon as the run has caught up with the latest edit.
    pending_framing: Option<FrameTarget>,
    /// The scene's follow camera as it was in the last frame, if a character was being followed.
    last_follow_settings: Option<FollowCamera>,
    /// The selected character as it was in the last frame, if no character was being followed.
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
    pub fn apply_framing(&mut self, camera: &mut Camera, context: &PanelContext, aspect: f32) {
        let Some(target) = self.pending_framing else {
            return;
        };
        if !context.simulation.shows_latest_settings() || !aspect.is_normal() {
            return;
        }

        // Following starts afresh from the new position.
        *self = Self::default();

        // A selection that has no place in the world frames the scene.
        let bounds = match target {
            FrameTarget::Scene => None,
            FrameTarget::Selection => selection_bounds(context),
        };
        if let Some([min, max]) = bounds {
            let margin = ((max - min) * FRAMING_MARGIN_SHARE).max(Vec3::splat(MIN_FRAMING_MARGIN));
            camera.fit([min - margin, max + margin].map(Into::into), aspect);
        } else {
            *camera = Camera::framing(context.frame(), aspect);
        }
    }

    /// Keeps the camera with the followed character, or else with the selected one.
    pub fn follow_character(
        &mut self,
        camera: &mut Camera,
        ctx: &egui::Context,
        context: &PanelContext,
        run: &RunView,
    ) {
        let followed = context.view_state.followed_character.as_deref();
        if let Some(feet) = followed.and_then(|name| feet_position(run, name)) {
            self.tracked = None;
            self.follow_as_in_game(camera, ctx, &context.project.scene().camera, feet);
        } else {
            self.last_follow_settings = None;
            self.track(camera, run, context.selected(ItemKind::Character));
        }
    }

    /// Trails a character with the scene's own follow camera.
    fn follow_as_in_game(&mut self, camera: &mut Camera, ctx: &egui::Context, settings: &FollowCamera, feet: Vec3) {
        let before = *camera;

        // The designer may orbit and zoom while following, so the authored angle and distance are applied only at the
        // start and when they are edited.
        let authored = Camera::following(settings, feet.into());
        match &self.last_follow_settings {
            Some(last) if last.side_view == settings.side_view => {
                if last.distance != settings.distance {
                    camera.distance = authored.distance;
                }
            }
            Some(_) | None => *camera = authored,
        }
        self.last_follow_settings = Some(settings.clone());

        // The camera eases after the character, and so needs frames until it has settled.
        camera.follow(settings, feet.into(), ctx.input(|input| input.stable_dt));
        if *camera != before {
            ctx.request_repaint();
        }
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

/// Orbits, pans and zooms the camera as the pointer asks. Panning stops the camera from following a character.
pub fn navigate(camera: &mut Camera, response: &Response, view_state: &mut ViewState) {
    let ctx = &response.ctx;
    let drag = response.drag_delta();
    if response.dragged_by(PointerButton::Primary) && !ctx.input(|input| input.modifiers.shift) {
        camera.orbit(-drag.x * ORBIT_RATE, drag.y * ORBIT_RATE);
    } else if response.dragged() {
        view_state.followed_character = None;
        let height = response.rect.height();
        camera.pan(-drag.x / height, drag.y / height);
    }

    if response.hovered() {
        let scroll_factor = ctx.input(|input| (-input.smooth_scroll_delta.y * ZOOM_RATE).exp());
        let pinch_factor = ctx.input(|input| input.zoom_delta());
        camera.zoom(scroll_factor / pinch_factor);
    }
}

/// Turns the camera to a side and makes it orthographic, or with `None` to the default angle in perspective.
pub fn look_from(camera: &mut Camera, side: Option<ViewSide>) {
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
