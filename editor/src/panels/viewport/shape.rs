//! The selected emitter's shape, with handles to move and size it.

use feelwright_runtime::particles::EmitterShape;
use glam::{Affine3A, EulerRot, Quat, Vec3};

use super::sketch::{Sketch, slide};
use crate::document::{Edit, ItemKind};
use crate::ui::{PanelContext, theme};

pub fn show(world: Sketch, context: &mut PanelContext) -> Option<()> {
    let (effect, name) = (
        context.selected(ItemKind::Effect)?,
        context.selected(ItemKind::Emitter)?,
    );
    let old = context.project.scene().effects.get(effect)?.emitters.get(name)?;
    let now = context.frame().effects().find(|it| it.name == effect)?;
    let placement = Affine3A::from_rotation_translation(Quat::from_array(now.rotation), now.position.into());
    let (mut sketch, arm) = (Sketch { placement, ..world }, world.arm());
    let (mut offset, mut shape, middle) = (old.offset, old.shape.clone(), Vec3::from(old.offset));
    for (axis, (way, label)) in Vec3::AXES.into_iter().zip(["x", "y", "z"]).enumerate() {
        let color = theme::DARK.series[[5, 1, 2][axis]];
        sketch.line([middle, middle + way * arm], color);
        slide(
            &mut offset[axis],
            sketch.handle(&format!("Move along {label}"), middle + way * arm, way, color),
            -1e4,
        );
    }
    let [x, y, z] = old.rotation.map(f32::to_radians);
    sketch.placement *= Affine3A::from_rotation_translation(Quat::from_euler(EulerRot::ZYX, z, y, x), middle);
    outline(&sketch, &mut shape, old.spread, arm * 1.6);
    if offset != old.offset {
        context.edit(
            format!("Move {name}"),
            Edit::set(context.selection.primary().child("offset"), &offset),
        );
    } else if shape != old.shape {
        context.edit(
            format!("Size {name}"),
            Edit::set(context.selection.primary().child("shape"), &shape),
        );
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
                theme::DARK.accent.gamma_multiply(0.6),
            );
        }
        sketch.circle(Vec3::Y * up * ray, Vec3::Y, radius + out * ray);
    };
    let rim = |radius: &mut f32| {
        slide(
            radius,
            sketch.handle(
                "Radius of the shape",
                Vec3::NEG_X * *radius,
                Vec3::NEG_X,
                theme::DARK.bright,
            ),
            0.0,
        )
    };
    match shape {
        EmitterShape::Sphere { radius } => {
            Vec3::AXES
                .into_iter()
                .for_each(|axis| sketch.circle(Vec3::ZERO, axis, *radius));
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
            for (from, bit) in (0..8)
                .flat_map(|from| [1, 2, 4].map(|bit| (from, bit)))
                .filter(|(from, bit)| from & bit == 0)
            {
                sketch.line([corner(from), corner(from | bit)], theme::DARK.accent);
            }
            rays(0.0, spread);
            for ((side, way), label) in size.iter_mut().zip(Vec3::AXES).zip(["x", "y", "z"]) {
                let by = sketch.handle(&format!("Size along {label}"), -way * half, -way, theme::DARK.bright);
                slide(side, by.map(|it| it * 2.0), 0.0);
            }
        }
        _ => rays(0.0, spread),
    }
}
