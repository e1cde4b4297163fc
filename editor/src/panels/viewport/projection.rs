//! Conversions between points of the screen and of the world.
//!
//! The camera works in normalised device coordinates, which run from -1 to 1 with y up. On the screen, y runs down.

use eframe::egui::{Pos2, Rect, vec2};
use feelwright_render::Camera;
use glam::Vec3;

/// A ray in world space.
#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: Vec3,
    /// A unit vector.
    pub direction: Vec3,
}

impl Ray {
    /// The ray through a point of the screen, for a camera whose picture fills `viewport`.
    pub fn through(camera: &Camera, viewport: Rect, point: Pos2) -> Self {
        let from_center = (point - viewport.center()) / (viewport.size() * 0.5);
        let [origin, direction] = camera.ray([from_center.x, -from_center.y], viewport.aspect_ratio());
        Self {
            origin: origin.into(),
            direction: direction.into(),
        }
    }

    pub fn point_at(self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// Where the ray meets the plane through a point, if it does.
    pub fn on_plane(self, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let distance = (point - self.origin).dot(normal) / self.direction.dot(normal);
        (distance > 0.0 && distance.is_finite()).then(|| self.point_at(distance))
    }
}

/// Where a point of the world is on the screen, or `None` if it is behind the camera.
pub fn to_screen(camera: &Camera, viewport: Rect, point: Vec3) -> Option<Pos2> {
    let [x, y] = camera.project(point.into(), viewport.aspect_ratio())?;
    Some(viewport.center() + vec2(x, -y) * viewport.size() * 0.5)
}
