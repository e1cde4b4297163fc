//! Painting lines and draggable handles at points of the scene.
//!
//! egui paints them over the finished picture, with no depth test, since what they belong to would often hide them.

use std::f32::consts::TAU;

use eframe::egui::{Color32, Painter, Pos2, Rect, Response, Sense, Ui, Vec2, WidgetInfo, WidgetType};
use feelwright_render::Camera;
use glam::{Affine3A, Quat, Vec3};

use super::projection::{self, Ray};
use crate::ui::theme;

const CIRCLE_SEGMENTS: u8 = 40;

/// The side of the square in which a dot can be grabbed, in points.
const DOT_GRAB_SIZE: f32 = 12.0;

/// The step along an axis, in metres, whose projection tells how the axis runs on the screen.
const PROBE_STEP: f32 = 0.01;

/// One of the three axes, as handles name and colour it.
#[derive(Clone, Copy)]
pub struct Axis {
    pub direction: Vec3,
    pub name: &'static str,
    pub color: Color32,
}

impl Axis {
    /// X, Y and Z, in the theme's nearest colours to the usual red, green and blue.
    pub const ALL: [Self; 3] = [
        Self {
            direction: Vec3::X,
            name: "x",
            color: theme::DARK.series[5],
        },
        Self {
            direction: Vec3::Y,
            name: "y",
            color: theme::DARK.series[1],
        },
        Self {
            direction: Vec3::Z,
            name: "z",
            color: theme::DARK.series[2],
        },
    ];
}

/// Paints in a local space. Points and directions are in that space unless they are said to be in another.
#[derive(Clone, Copy)]
pub struct ScenePainter<'a> {
    ui: &'a Ui,
    camera: &'a Camera,
    /// The rectangle of the screen that the picture fills.
    viewport: Rect,
    local_to_world: Affine3A,
}

impl<'a> ScenePainter<'a> {
    /// A painter whose local space is the world's.
    pub fn new(ui: &'a Ui, camera: &'a Camera, viewport: Rect) -> Self {
        Self {
            ui,
            camera,
            viewport,
            local_to_world: Affine3A::IDENTITY,
        }
    }

    /// A painter for a space that is turned and moved within this one's.
    pub fn transformed(&self, rotation: Quat, translation: Vec3) -> Self {
        Self {
            local_to_world: self.local_to_world * Affine3A::from_rotation_translation(rotation, translation),
            ..*self
        }
    }

    pub fn ui(&self) -> &'a Ui {
        self.ui
    }

    /// A painter in screen space, which is clipped to the viewport.
    pub fn screen_painter(&self) -> Painter {
        self.ui.painter_at(self.viewport)
    }

    /// Where a point is on the screen, or `None` if it is behind the camera.
    pub fn screen_position(&self, point: Vec3) -> Option<Pos2> {
        projection::to_screen(self.camera, self.viewport, self.local_to_world.transform_point3(point))
    }

    /// Where a point is on the screen, or `None` if it is not within the viewport.
    pub fn visible_position(&self, point: Vec3) -> Option<Pos2> {
        self.screen_position(point)
            .filter(|position| self.viewport.contains(*position))
    }

    /// The ray through a point of the screen.
    pub fn ray_through(&self, point: Pos2) -> Ray {
        let in_world = Ray::through(self.camera, self.viewport, point);
        let world_to_local = self.local_to_world.inverse();
        Ray {
            origin: world_to_local.transform_point3(in_world.origin),
            direction: world_to_local.transform_vector3(in_world.direction),
        }
    }

    /// Where the camera is.
    pub fn eye(&self) -> Vec3 {
        self.local_to_world.inverse().transform_point3(self.camera.eye().into())
    }

    /// A length in metres that looks about the same at any zoom: roughly a seventh of the picture's height.
    pub fn handle_length(&self) -> f32 {
        self.camera.distance * self.camera.field_of_view * 0.0025
    }

    /// Paints a line through some points. If any of them is behind the camera, none of it is painted.
    pub fn line(&self, points: impl IntoIterator<Item = Vec3>, color: Color32) {
        let on_screen: Option<Vec<_>> = points.into_iter().map(|point| self.screen_position(point)).collect();
        if let Some(on_screen) = on_screen {
            self.screen_painter().line(on_screen, (1.5, color));
        }
    }

    /// Paints a circle about a unit axis, in the accent colour.
    pub fn circle(&self, center: Vec3, axis: Vec3, radius: f32) {
        let spoke = axis.any_orthonormal_vector() * radius;
        let angles = (0..=CIRCLE_SEGMENTS).map(|step| f32::from(step) / f32::from(CIRCLE_SEGMENTS) * TAU);
        let points = angles.map(|angle| center + Quat::from_axis_angle(axis, angle) * spoke);
        self.line(points, theme::DARK.accent);
    }

    /// Senses drags in a square around a point of the screen. The label is its id and its accessibility name.
    pub fn sense_drag(&self, label: &str, center: Pos2, size: f32) -> Response {
        let rect = Rect::from_center_size(center, Vec2::splat(size));
        let response = self.ui.interact(rect, self.ui.id().with(label), Sense::drag());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, label));
        response
    }

    /// Shows a dot that slides along a unit axis. Returns how far along that the pointer has dragged it in this frame.
    pub fn axis_handle(&self, label: &str, point: Vec3, axis: Vec3, color: Color32) -> Option<f32> {
        let drag = self.drag_dot(label, point, color)?;
        self.distance_along(point, axis, drag)
    }

    /// Shows a dot that moves in the plane facing the camera. Returns how far the pointer has dragged it in this frame.
    pub fn free_handle(&self, label: &str, point: Vec3, color: Color32) -> Option<Vec3> {
        let drag = self.drag_dot(label, point, color)?;

        let [_, forward_in_world] = self.camera.ray([0.0; 2], 1.0);
        let forward = self.local_to_world.inverse().transform_vector3(forward_in_world.into());
        let (first_axis, second_axis) = forward.normalize().any_orthonormal_pair();

        let along_first = self.distance_along(point, first_axis, drag)?;
        let along_second = self.distance_along(point, second_axis, drag)?;
        Some(first_axis * along_first + second_axis * along_second)
    }

    /// How many metres a point must move along a unit axis to keep level with a move on the screen.
    ///
    /// If s is the axis's projection in points a metre, that is (drag · s) / (s · s).
    pub fn distance_along(&self, point: Vec3, axis: Vec3, drag: Vec2) -> Option<f32> {
        let probe = self.screen_position(point + axis * PROBE_STEP)? - self.screen_position(point)?;
        let distance = drag.dot(probe) / probe.length_sq() * PROBE_STEP;

        // An axis that is seen nearly end on would turn a small drag into a leap.
        let is_sensible = distance.abs() < self.camera.distance * 2.0;
        is_sensible.then_some(distance)
    }

    /// Shows a dot. In a frame in which it is dragged, returns the offset on the screen from it to the pointer.
    fn drag_dot(&self, label: &str, point: Vec3, color: Color32) -> Option<Vec2> {
        let center = self.visible_position(point)?;
        let response = self.sense_drag(label, center, DOT_GRAB_SIZE);
        let radius = if response.hovered() { 6.0 } else { 4.5 };
        self.screen_painter()
            .circle(center, radius, color, (1.0, theme::DARK.deep));

        let response = response.on_hover_text(label);
        if response.drag_delta() == Vec2::ZERO {
            return None;
        }
        Some(response.interact_pointer_pos()? - center)
    }
}

/// A length after its handle has been dragged by some metres, rounded to the millimetre and kept above a minimum.
pub fn dragged_length(length: f32, drag: f32, minimum: f32) -> f32 {
    let rounded = ((length + drag) * 1e3).round() / 1e3;
    // Adding zero turns -0 into 0.
    rounded.max(minimum) + 0.0
}
