//! Lines and handles at points of the world.

use std::f32::consts::TAU;

use eframe::egui::{Color32, Pos2, Rect, Sense, Ui, Vec2, WidgetInfo, WidgetType, vec2};
use feelwright_render::Camera;
use glam::{Affine3A, Quat, Vec3};

use crate::ui::theme;

/// Painted over the picture, since what it is about would hide it.
#[derive(Clone, Copy)]
pub struct Sketch<'a> {
    pub ui: &'a Ui,
    pub camera: &'a Camera,
    pub rect: Rect,
    /// From what is being drawn to the world.
    pub placement: Affine3A,
}

impl Sketch<'_> {
    pub fn place(&self, point: Vec3) -> Option<Pos2> {
        let [x, y] = self
            .camera
            .project(self.placement.transform_point3(point).into(), self.rect.aspect_ratio())?;
        Some(self.rect.center() + vec2(x, -y) * self.rect.size() * 0.5)
    }

    /// The origin and the direction of what is under a point of the screen, in the world.
    pub fn ray(&self, pointer: Pos2) -> [Vec3; 2] {
        let at = (pointer - self.rect.center()) / (self.rect.size() * 0.5);
        self.camera.ray([at.x, -at.y], self.rect.aspect_ratio()).map(Vec3::from)
    }

    /// A length that is about the same on the screen from any distance.
    pub fn arm(&self) -> f32 {
        self.camera.distance * self.camera.field_of_view * 0.0025
    }

    pub fn line(&self, points: impl IntoIterator<Item = Vec3>, color: Color32) {
        let places: Option<Vec<_>> = points.into_iter().map(|it| self.place(it)).collect();
        places
            .into_iter()
            .for_each(|places| _ = self.ui.painter_at(self.rect).line(places, (1.5, color)));
    }

    pub fn circle(&self, centre: Vec3, axis: Vec3, radius: f32) {
        let spoke = axis.any_orthonormal_vector() * radius;
        self.line(
            (0..=40_u8).map(|it| centre + Quat::from_axis_angle(axis, f32::from(it) / 40.0 * TAU) * spoke),
            theme::DARK.accent,
        );
    }

    /// A dot to drag. Returns how far the pointer has taken it from where it is, on the screen.
    fn dot(&self, label: &str, at: Vec3, color: Color32) -> Option<Vec2> {
        let place = self.place(at).filter(|it| self.rect.contains(*it))?;
        let response = self.ui.interact(
            Rect::from_center_size(place, Vec2::splat(12.0)),
            self.ui.id().with(label),
            Sense::drag(),
        );
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, label));
        self.ui.painter_at(self.rect).circle(
            place,
            if response.hovered() { 6.0 } else { 4.5 },
            color,
            (1.0, theme::DARK.deep),
        );
        let pointer = response
            .interact_pointer_pos()
            .filter(|_| response.drag_delta() != Vec2::ZERO);
        response.on_hover_text(label);
        Some(pointer? - place)
    }

    /// The metres along a unit axis that a move on the screen comes to.
    pub fn along(&self, at: Vec3, axis: Vec3, moved: Vec2) -> Option<f32> {
        let ahead = self.place(at + axis * 0.01)? - self.place(at)?;
        Some(moved.dot(ahead) / ahead.length_sq() * 0.01).filter(|it| it.abs() < self.camera.distance * 2.0)
    }

    /// A dot that slides along a unit axis. Returns how far it has been dragged from where it is.
    pub fn handle(&self, label: &str, at: Vec3, axis: Vec3, color: Color32) -> Option<f32> {
        self.along(at, axis, self.dot(label, at, color)?)
    }

    /// One that moves across the line of sight.
    pub fn free_handle(&self, label: &str, at: Vec3, color: Color32) -> Option<Vec3> {
        let (moved, back) = (self.dot(label, at, color)?, self.placement.inverse());
        let run_view = back.transform_vector3(self.camera.ray([0.0; 2], 1.0)[1].into());
        let (one, other) = run_view.normalize().any_orthonormal_pair();
        Some(one * self.along(at, one, moved)? + other * self.along(at, other, moved)?)
    }
}

pub fn slide(value: &mut f32, by: Option<f32>, least: f32) {
    *value = by.map_or(*value, |by| (((*value + by) * 1e3).round() / 1e3).max(least) + 0.0);
}
