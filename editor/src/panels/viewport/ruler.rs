//! The free ruler: a line that is dragged between any two points of the scene, and stays until it is cleared.

use eframe::egui::{Color32, PointerButton, Pos2, Rect, Response, Ui};
use egui_phosphor::regular as icons;
use feelwright_render::Camera;
use feelwright_runtime::BodyView;
use feelwright_runtime::physics::{Pose, Solid};
use glam::{Affine3A, Quat, Vec3};

use super::figures::FigurePainter;
use super::floating_row;
use super::picking::distance_to_body;
use super::projection::{Ray, to_screen};
use super::scene_painter::ScenePainter;
use crate::playback::RunView;
use crate::ui::{PanelContext, Tool, theme, widgets};
use crate::util::text::fixed;

/// With Snap, an end goes to a corner that is within this many points of the pointer.
const SNAP_REACH: f32 = 14.0;
/// A corner counts as seen if nothing is more than this many metres in front of it.
const HIDING_MARGIN: f32 = 0.02;
/// A line of sight is level if it rises or falls by less than this for each metre.
const LEVEL_SLOPE: f32 = 1e-3;

const COLOR: Color32 = theme::DARK.bright;

/// Finds the points of the scene under points of the screen.
struct Probe<'a> {
    run: &'a RunView,
    camera: &'a Camera,
    viewport: Rect,
    snaps: bool,
}

/// Lets a drag lay the ruler, while that is the tool. Returns whether the ruler has the pointer.
pub fn update(context: &mut PanelContext, response: &Response, camera: &Camera) -> bool {
    let (modifiers, press) = response
        .ctx
        .input(|input| (input.modifiers, input.pointer.press_origin()));
    let is_measuring = context.view_state.tool == Tool::Ruler && response.dragged_by(PointerButton::Primary);
    if !is_measuring || modifiers.shift {
        return false;
    }
    let Some((press, pointer)) = press.zip(response.interact_pointer_pos()) else {
        return true;
    };

    // Holding Ctrl does the opposite of the preference.
    let probe = Probe {
        run: context.simulation.shown(),
        camera,
        viewport: response.rect,
        snaps: context.preferences.snaps != modifiers.command,
    };
    let start = match context.view_state.ruler {
        Some([start, _]) if !response.drag_started() => start,
        Some(_) | None => probe.point_under(press, camera.target.into()),
    };

    // An orthographic view from a side shows no depth, so it measures none.
    let mut end = probe.point_under(pointer, start);
    let sight = probe.ray(pointer).direction;
    if camera.orthographic && sight.y.abs() < LEVEL_SLOPE {
        end = start + (end - start).reject_from_normalized(sight);
    }
    context.view_state.ruler = Some([start, end]);
    true
}

/// Paints the ruler, over the horizontal and the upright leg that it spans.
pub fn show(painter: &ScenePainter, context: &PanelContext) {
    let Some([start, end]) = context.view_state.ruler else {
        return;
    };
    let corner = if start.y < end.y {
        end.with_y(start.y)
    } else {
        start.with_y(end.y)
    };
    painter.line([start, corner, end], theme::DARK.faint);

    if let Some(ends) = painter.screen_position(start).zip(painter.screen_position(end)) {
        FigurePainter::new(painter).paint_height(ends.into(), metres(start.distance(end)), COLOR);
    }
}

/// The ruler's figures, and the button that clears it.
pub fn show_readout(ui: &mut Ui, context: &mut PanelContext) {
    let Some([start, end]) = context.view_state.ruler else {
        if context.view_state.tool == Tool::Ruler {
            floating_row(ui, |ui| {
                _ = ui.label("Drag between two points. With Snap, the ends go to corners")
            });
        }
        return;
    };

    let span = end - start;
    floating_row(ui, |ui| {
        ui.label(theme::strong(format!("Length {}", metres(span.length()))));
        ui.separator();
        ui.label(format!("Horizontal {}", metres(span.with_y(0.0).length())));
        ui.separator();
        ui.label(format!("Height {}", metres(span.y)));
        if widgets::icon_button(ui, icons::X, "Clear the ruler").clicked() {
            context.view_state.ruler = None;
        }
    });
}

fn metres(length: f32) -> String {
    format!("{} m", fixed(length, 2))
}

impl Probe<'_> {
    fn ray(&self, pointer: Pos2) -> Ray {
        Ray::through(self.camera, self.viewport, pointer)
    }

    /// A corner if Snap finds one, or else a body's surface, or else the air at the same depth as `beside`.
    fn point_under(&self, pointer: Pos2, beside: Vec3) -> Vec3 {
        if self.snaps
            && let Some(corner) = self.corner_near(pointer)
        {
            return corner;
        }
        let ray = self.ray(pointer);
        if let Some(distance) = self.surface_distance(ray) {
            return ray.point_at(distance);
        }

        // An upright plane keeps a height true. A view from above has none to offer.
        let sight = self.ray(self.viewport.center()).direction;
        let upright = ray.on_plane(beside, sight.with_y(0.0)).filter(|_| sight.y.abs() < 0.9);
        upright.or_else(|| ray.on_plane(beside, sight)).unwrap_or(beside)
    }

    fn surface_distance(&self, ray: Ray) -> Option<f32> {
        let distances = self
            .run
            .frame
            .bodies()
            .filter_map(|body| distance_to_body(&body, self.run.blend, ray));
        distances.min_by(f32::total_cmp)
    }

    /// The corner that is nearest to the pointer on the screen, of those that are within reach and can be seen.
    fn corner_near(&self, pointer: Pos2) -> Option<Vec3> {
        let mut candidates = Vec::new();
        for body in self.run.frame.bodies() {
            for corner in corners(&body, self.run.blend) {
                let position = to_screen(self.camera, self.viewport, corner);
                candidates.extend(
                    position
                        .filter(|at| at.distance(pointer) < SNAP_REACH)
                        .map(|at| (corner, at)),
                );
            }
        }
        candidates.sort_by(|(_, one), (_, other)| one.distance(pointer).total_cmp(&other.distance(pointer)));

        let is_seen = |(corner, position): &(Vec3, Pos2)| {
            let ray = self.ray(*position);
            let nearest = self.surface_distance(ray).unwrap_or(f32::INFINITY);
            nearest > corner.distance(ray.origin) - HIDING_MARGIN
        };
        candidates.into_iter().find(is_seen).map(|(corner, _)| corner)
    }
}

/// The corners of a body's boxes, hulls and triangles, in world space.
fn corners<'a>(body: &BodyView<'a>, blend: f32) -> impl Iterator<Item = Vec3> + use<'a> {
    let matrix =
        |pose: Pose| Affine3A::from_rotation_translation(Quat::from_array(pose.rotation), pose.position.into());
    let body_to_world = matrix(body.status.pose_at(blend));

    body.blueprint.solids().flat_map(move |(pose, solid)| {
        let local: Vec<Vec3> = match solid {
            Solid::Box { size } => {
                // Each of a corner's three bits chooses a side along one axis.
                let sides = |corner: u8| Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -0.5 } else { 0.5 }));
                (0..8).map(|corner| sides(corner) * Vec3::from(size)).collect()
            }
            Solid::Faces(faces) => faces.into_iter().flatten().map(Vec3::from).collect(),
            // Spheres and capsules have none, and `Solid` is non-exhaustive.
            _ => Vec::new(),
        };
        let solid_to_world = body_to_world * matrix(pose);
        local
            .into_iter()
            .map(move |corner| solid_to_world.transform_point3(corner))
    })
}
