//! The lines that show the game's camera in the scene: its frustum, its bounds and its zones.

use eframe::egui::{Color32, Ui};
use feelwright_render::{Camera, Line};
use feelwright_runtime::{CameraBounds, CameraView};
use glam::{Quat, Vec3};

use super::rgb;
use crate::document::ItemKind;
use crate::playback::RunView;
use crate::ui::{PanelContext, theme, widgets};

/// The height of the far end of a frustum as it is drawn, in metres. The frustum is as long as that takes.
const FRUSTUM_HEIGHT: f32 = 1.0;

/// A frustum is left out while the free camera is within this share of its distance from the eye, since its lines would
/// then cross the whole picture.
const MIN_VIEWING_DISTANCE_SHARE: f32 = 0.25;

const BOUNDS_COLOR: Color32 = theme::DARK.series[3];
const ZONE_COLOR: Color32 = theme::DARK.series[4];

/// The lines for the renderer to draw, when the scene is seen through `viewer`.
pub fn lines(context: &PanelContext, viewer: &Camera) -> Vec<Line> {
    let mut lines = Vec::new();
    if context.view_state.hides_camera_guides {
        return lines;
    }

    if shows_frustums(context) {
        let (run, ghost) = context.run_views();
        if let Some(ghost) = ghost {
            add_frustum(&mut lines, ghost, viewer, theme::DARK.ghost);
        }
        add_frustum(&mut lines, run, viewer, theme::DARK.series[0]);
    }

    if shows_boxes(context) {
        let settings = &context.project.scene().camera;
        add_bounds(&mut lines, &settings.bounds);
        for (name, zone) in settings.zones.iter() {
            let is_selected_zone = context.selected(ItemKind::CameraZone) == Some(name);
            let color = if is_selected_zone {
                theme::DARK.accent
            } else {
                ZONE_COLOR
            };
            let corners = [-0.5, 0.5].map(|share| Vec3::from(zone.position) + Vec3::from(zone.size) * share);
            add_box(&mut lines, corners, color);
            if is_selected_zone {
                add_bounds(&mut lines, &zone.bounds);
            }
        }
    }
    lines
}

/// Says what the colours of the boxes mean, if any are shown.
pub fn show_legend(ui: &mut Ui, context: &PanelContext) {
    let settings = &context.project.scene().camera;
    let selected_zone = context
        .selected(ItemKind::CameraZone)
        .and_then(|name| settings.zones.get(name));
    let has_bounds = settings.bounds.enabled || selected_zone.is_some_and(|zone| zone.bounds.enabled);
    if !shows_boxes(context) {
        return;
    }

    if has_bounds {
        widgets::swatch(ui, BOUNDS_COLOR, "Camera bounds");
    }
    if !settings.zones.is_empty() {
        widgets::swatch(ui, ZONE_COLOR, "Camera zones");
    }
}

/// Says what the pyramid and its line are, if they are shown.
pub fn show_frustum_legend(ui: &mut Ui, context: &PanelContext) {
    if shows_frustums(context) {
        widgets::swatch(ui, theme::DARK.series[0], "The game's camera");
    }
}

/// The camera of a scene that cannot be played is only in the way, until it is selected.
fn shows_frustums(context: &PanelContext) -> bool {
    let mut characters = context.frame().characters();
    let is_playable = characters.any(|character| character.authored.controller.enabled);
    let is_wanted = is_playable || context.selected(ItemKind::Camera).is_some();
    is_wanted && context.game_camera().is_none() && !context.view_state.hides_camera_guides
}

/// Whether the bounds and the zones are drawn. The game's view has them only while the camera is being edited.
fn shows_boxes(context: &PanelContext) -> bool {
    let is_wanted = context.game_camera().is_none() || context.selected(ItemKind::Camera).is_some();
    is_wanted && !context.view_state.hides_camera_guides
}

/// The corners of a camera's picture, on the plane some metres ahead of its eye. They start at the top left, clockwise.
pub fn picture_corners(camera: &CameraView, aspect_ratio: f32, depth: f32) -> [Vec3; 4] {
    let rotation = Quat::from_array(camera.rotation);
    let half_height = depth * tan_half_height(camera);
    let half_width = half_height * aspect_ratio;
    let corner =
        |[x, y]: [f32; 2]| Vec3::from(camera.eye) + rotation * Vec3::new(x * half_width, y * half_height, -depth);
    [[-1.0, 1.0], [1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]].map(corner)
}

pub fn tan_half_height(camera: &CameraView) -> f32 {
    (camera.field_of_view.to_radians() / 2.0).tan()
}

/// The twelve edges of a box, which is given by its lowest and its highest corner.
pub fn box_edges([min, max]: [Vec3; 2]) -> Vec<[Vec3; 2]> {
    // Each bit of a corner's number picks the low or the high side along one axis. An edge sets one more bit.
    let corner = |bits: usize| Vec3::from_array(std::array::from_fn(|axis| [min, max][bits >> axis & 1][axis]));
    let mut edges = Vec::new();
    for bits in 0..8 {
        for axis_bit in [1, 2, 4] {
            if bits & axis_bit == 0 {
                edges.push([corner(bits), corner(bits | axis_bit)]);
            }
        }
    }
    edges
}

/// Adds a pyramid from a run's eye, and a thin line on to the point that it looks at.
fn add_frustum(lines: &mut Vec<Line>, run: &RunView, viewer: &Camera, color: Color32) {
    let Some(camera) = run.frame.camera(run.blend) else {
        return;
    };
    let eye = Vec3::from(camera.eye);
    if eye.distance(viewer.eye().into()) < viewer.distance * MIN_VIEWING_DISTANCE_SHARE {
        return;
    }

    let line = |start: Vec3, end: Vec3| Line::new(start.into(), end.into(), rgb(color));
    let depth = (FRUSTUM_HEIGHT / 2.0 / tan_half_height(&camera)).min(camera.distance);
    let corners = picture_corners(&camera, run.frame.settings().scene().camera.aspect_ratio, depth);
    for (index, corner) in corners.into_iter().enumerate() {
        lines.push(line(eye, corner));
        lines.push(line(corner, corners[(index + 1) % corners.len()]));
    }

    let mut sight = line(eye, Camera::from(camera).target.into());
    sight.width /= 2.0;
    lines.push(sight);
}

fn add_bounds(lines: &mut Vec<Line>, bounds: &CameraBounds) {
    if bounds.enabled {
        add_box(lines, [bounds.min, bounds.max].map(Vec3::from), BOUNDS_COLOR);
    }
}

fn add_box(lines: &mut Vec<Line>, corners: [Vec3; 2], color: Color32) {
    for [start, end] in box_edges(corners) {
        lines.push(Line::new(start.into(), end.into(), rgb(color)));
    }
}
