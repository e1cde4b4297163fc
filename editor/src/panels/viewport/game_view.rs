//! The game's view: fitting its picture into the viewport, and the guides that are painted over it.

use eframe::egui::{Color32, Rect, Ui, vec2};
use feelwright_render::Camera;
use feelwright_runtime::CameraView;
use glam::{Quat, Vec3};

use super::camera_guides::{box_edges, picture_corners, tan_half_height};
use super::render_target::ShownRuns;
use super::scene_painter::ScenePainter;
use crate::playback::RunView;
use crate::ui::{PanelContext, theme, widgets};

const DEAD_ZONE_COLOR: Color32 = theme::DARK.bright;
const LOOK_AHEAD_COLOR: Color32 = theme::DARK.series[1];

/// How strongly the viewport is darkened outside the game's picture, from 0 to 255.
const MARGIN_OPACITY: u8 = 130;

const DOT_RADIUS: f32 = 3.5;
const AIM_RADIUS: f32 = 6.0;

/// The game's camera, with a lens that is widened if the viewport is too narrow for all of the game's picture.
pub fn fitted_camera(game_camera: CameraView, run: &RunView, viewport_aspect: f32) -> Camera {
    let mut camera = Camera::from(game_camera);
    let widening = aspect_ratio(run) / viewport_aspect;
    if widening > 1.0 && widening.is_finite() {
        camera.field_of_view = 2.0 * (tan_half_height(&game_camera) * widening).atan().to_degrees();
    }
    camera
}

/// Darkens what the game would not show, and paints the guides.
pub fn show(painter: &ScenePainter, context: &PanelContext, viewport: Rect) {
    let runs = ShownRuns::of(context);
    let Some(camera) = runs.solid.frame.camera(runs.solid.blend) else {
        return;
    };
    darken_margins(painter, viewport, aspect_ratio(runs.solid));
    if context.view_state.hides_camera_guides {
        return;
    }

    if let Some(other) = runs.translucent {
        let color = if context.view_state.is_flipped {
            theme::DARK.series[0]
        } else {
            theme::DARK.ghost
        };
        show_other_picture(painter, &camera, other, color);
    }
    show_dead_zone(painter, &camera);
    if has_look_ahead(runs.solid, &camera) {
        show_look_ahead(painter, &camera);
    }
}

/// Says what the colours of the guides mean, if any are shown.
pub fn show_legend(ui: &mut Ui, context: &PanelContext) {
    let Some(camera) = context
        .game_camera()
        .filter(|_| !context.view_state.hides_camera_guides)
    else {
        return;
    };
    let (run, ghost) = context.run_views();
    if ghost.is_some() {
        ui.label(theme::faint("A pale frame is what the ghost's camera sees").small());
    }
    if has_dead_zone(&camera) {
        widgets::swatch(ui, DEAD_ZONE_COLOR, "Dead zone");
    }
    if has_look_ahead(run, &camera) {
        widgets::swatch(ui, LOOK_AHEAD_COLOR, "Look-ahead");
    }
}

fn aspect_ratio(run: &RunView) -> f32 {
    run.frame.settings().scene().camera.aspect_ratio
}

fn has_dead_zone(camera: &CameraView) -> bool {
    camera.guides.dead_zone_size != [0.0; 3]
}

/// Whether the camera looks ahead everywhere, or does so here because of a zone.
fn has_look_ahead(run: &RunView, camera: &CameraView) -> bool {
    const MIN_SHOWN_LEAD: f32 = 0.01;
    let is_leading = Vec3::from(camera.guides.look_ahead).length() > MIN_SHOWN_LEAD;
    is_leading || run.frame.settings().scene().camera.look_ahead.time > 0.0
}

fn darken_margins(painter: &ScenePainter, viewport: Rect, aspect_ratio: f32) {
    let height = viewport.height().min(viewport.width() / aspect_ratio);
    let picture = Rect::from_center_size(viewport.center(), vec2(height * aspect_ratio, height));
    let margins = [
        viewport.with_max_x(picture.left()),
        viewport.with_min_x(picture.right()),
        viewport.with_max_y(picture.top()),
        viewport.with_min_y(picture.bottom()),
    ];
    for margin in margins.into_iter().filter(Rect::is_positive) {
        painter
            .screen_painter()
            .rect_filled(margin, 0, Color32::from_black_alpha(MARGIN_OPACITY));
    }
}

/// Outlines what the other run's camera shows at its character's distance, and marks the middle of that.
fn show_other_picture(painter: &ScenePainter, shown: &CameraView, other: &RunView, color: Color32) {
    let Some(camera) = other.frame.camera(other.blend) else {
        return;
    };
    if camera.eye == shown.eye && camera.rotation == shown.rotation && camera.field_of_view == shown.field_of_view {
        return;
    }

    let corners = picture_corners(&camera, aspect_ratio(other), camera.distance);
    painter.line(corners.into_iter().chain([corners[0]]), color);
    if let Some(middle) = painter.screen_position(corners[0].midpoint(corners[2])) {
        for arm in [vec2(AIM_RADIUS, 0.0), vec2(0.0, AIM_RADIUS)] {
            painter
                .screen_painter()
                .line_segment([middle - arm, middle + arm], (1.5, color));
        }
    }
}

/// Outlines the dead zone, and marks the point on the character that it keeps inside.
fn show_dead_zone(painter: &ScenePainter, camera: &CameraView) {
    if !has_dead_zone(camera) {
        return;
    }
    let guides = &camera.guides;
    let half_size = Vec3::from(guides.dead_zone_size) / 2.0;
    let level = painter.transformed(
        Quat::from_rotation_y(camera.yaw.to_radians()),
        guides.dead_zone_centre.into(),
    );
    for edge in box_edges([-half_size, half_size]) {
        level.line(edge, DEAD_ZONE_COLOR);
    }
    if let Some(followed) = painter.screen_position(guides.followed.into()) {
        painter
            .screen_painter()
            .circle_filled(followed, DOT_RADIUS, DEAD_ZONE_COLOR);
    }
}

/// Draws a line from the dead zone's centre to a ring where the camera aims.
fn show_look_ahead(painter: &ScenePainter, camera: &CameraView) {
    let centre = Vec3::from(camera.guides.dead_zone_centre);
    let aim = centre + Vec3::from(camera.guides.look_ahead);
    painter.line([centre, aim], LOOK_AHEAD_COLOR);
    if let Some(aim) = painter.screen_position(aim) {
        painter
            .screen_painter()
            .circle_stroke(aim, AIM_RADIUS, (1.5, LOOK_AHEAD_COLOR));
    }
}
