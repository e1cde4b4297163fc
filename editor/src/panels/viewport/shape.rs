//! The selected emitter's shape, with handles to move and size it.

use std::f32::consts::TAU;

use eframe::egui::{Color32, Pos2, Rect, Sense, Ui, Vec2, WidgetInfo, WidgetType, vec2};
use feelwright_render::Camera;
use feelwright_runtime::particles::EmitterShape;
use glam::{Affine3A, EulerRot, Quat, Vec3};

use crate::panels::Desk;
use crate::project::{Edit, Thing};
use crate::theme;

/// Painted over the picture, since the particles would hide it.
struct Sketch<'a> {
    ui: &'a Ui,
    camera: &'a Camera,
    rect: Rect,
    /// From what is being drawn to the world.
    placement: Affine3A,
}

impl Sketch<'_> {
    fn place(&self, point: Vec3) -> Option<Pos2> {
        let [x, y] = self.camera.project(self.placement.transform_point3(point).into(), self.rect.aspect_ratio())?;
        Some(self.rect.center() + vec2(x, -y) * self.rect.size() * 0.5)
    }

    fn line(&self, points: impl IntoIterator<Item = Vec3>, color: Color32) {
        let places: Option<Vec<_>> = points.into_iter().map(|it| self.place(it)).collect();
        places.into_iter().for_each(|places| _ = self.ui.painter_at(self.rect).line(places, (1.5, color)));
    }

    fn circle(&self, centre: Vec3, axis: Vec3, radius: f32) {
        let spoke = axis.any_orthonormal_vector() * radius;
        self.line(
            (0..=40_u8).map(|it| centre + Quat::from_axis_angle(axis, f32::from(it) / 40.0 * TAU) * spoke),
            theme::ACCENT,
        );
    }

    /// A dot that slides along a unit axis. Returns how far it has been dragged from where it is, in whole millimetres.
    fn handle(&self, label: &str, at: Vec3, axis: Vec3, color: Color32) -> Option<f32> {
        let (place, ahead) = (self.place(at).filter(|it| self.rect.contains(*it))?, self.place(at + axis * 0.01)?);
        let response =
            self.ui.interact(Rect::from_center_size(place, Vec2::splat(12.0)), self.ui.id().with(label), Sense::drag());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, label));
        self.ui.painter_at(self.rect).circle(
            place,
            if response.hovered() { 6.0 } else { 4.5 },
            color,
            (1.0, theme::DEEP),
        );
        let pointer = response.interact_pointer_pos().filter(|_| response.drag_delta() != Vec2::ZERO);
        response.on_hover_text(label);
        let metres = (pointer? - place).dot(ahead - place) / (ahead - place).length_sq() * 0.01;
        Some(metres).filter(|it| it.abs() < self.camera.distance * 2.0)
    }
}

fn slide(value: &mut f32, by: Option<f32>, least: f32) {
    *value = by.map_or(*value, |by| (((*value + by) * 1e3).round() / 1e3).max(least) + 0.0);
}

pub fn show(ui: &Ui, desk: &mut Desk, camera: &Camera, rect: Rect) -> Option<()> {
    let (effect, name) = (desk.selected(Thing::Effect)?, desk.selected(Thing::Emitter)?);
    let old = desk.project.scene().effects.get(effect)?.emitters.get(name)?;
    let now = desk.frame().effects().find(|it| it.name == effect)?;
    let placement = Affine3A::from_rotation_translation(Quat::from_array(now.rotation), now.position.into());
    let (mut sketch, arm) = (Sketch { ui, camera, rect, placement }, camera.distance * camera.field_of_view * 0.0025);
    let (mut offset, mut shape, middle) = (old.offset, old.shape.clone(), Vec3::from(old.offset));
    for (axis, (way, label)) in Vec3::AXES.into_iter().zip(["x", "y", "z"]).enumerate() {
        let color = theme::SERIES[[5, 1, 2][axis]];
        sketch.line([middle, middle + way * arm], color);
        slide(&mut offset[axis], sketch.handle(&format!("Move along {label}"), middle + way * arm, way, color), -1e4);
    }
    let [x, y, z] = old.rotation.map(f32::to_radians);
    sketch.placement *= Affine3A::from_rotation_translation(Quat::from_euler(EulerRot::ZYX, z, y, x), middle);
    outline(&sketch, &mut shape, old.spread, arm * 1.6);
    if offset != old.offset {
        desk.edit(format!("Move {name}"), Edit::set(desk.selection.child("offset"), &offset));
    } else if shape != old.shape {
        desk.edit(format!("Size {name}"), Edit::set(desk.selection.child("shape"), &shape));
    }
    Some(())
}

/// The shape, and rays of a length to show which way particles set off.
fn outline(sketch: &Sketch, shape: &mut EmitterShape, spread: f32, ray: f32) {
    let rays = |radius: f32, degrees: f32| {
        let (out, up) = degrees.to_radians().sin_cos();
        for way in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z] {
            sketch.line(
                [way * radius, way * (radius + out * ray) + Vec3::Y * up * ray],
                theme::ACCENT.gamma_multiply(0.6),
            );
        }
        sketch.circle(Vec3::Y * up * ray, Vec3::Y, radius + out * ray);
    };
    let rim = |radius: &mut f32| {
        slide(radius, sketch.handle("Radius of the shape", Vec3::NEG_X * *radius, Vec3::NEG_X, theme::BRIGHT), 0.0)
    };
    match shape {
        EmitterShape::Sphere { radius } => {
            Vec3::AXES.into_iter().for_each(|axis| sketch.circle(Vec3::ZERO, axis, *radius));
            rays(0.0, spread);
            rim(radius);
        }
        EmitterShape::Cone { radius, angle } | EmitterShape::Ring { radius, angle } => {
            sketch.circle(Vec3::ZERO, Vec3::Y, *radius);
            rays(*radius, *angle);
            rim(radius);
        }
        EmitterShape::Box { size } => {
            let half = Vec3::from(*size) * 0.5;
            let corner = |bits: u8| half * Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }));
            for (from, bit) in
                (0..8).flat_map(|from| [1, 2, 4].map(|bit| (from, bit))).filter(|(from, bit)| from & bit == 0)
            {
                sketch.line([corner(from), corner(from | bit)], theme::ACCENT);
            }
            rays(0.0, spread);
            for ((side, way), label) in size.iter_mut().zip(Vec3::AXES).zip(["x", "y", "z"]) {
                let by = sketch.handle(&format!("Size along {label}"), -way * half, -way, theme::BRIGHT);
                slide(side, by.map(|it| it * 2.0), 0.0);
            }
        }
        _ => rays(0.0, spread),
    }
}
