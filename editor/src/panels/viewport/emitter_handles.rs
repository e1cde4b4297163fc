//! The outline of the selected emitter's shape, with handles that move it and size it, and of its force fields.

use feelwright_runtime::particles::{Emitter, EmitterShape, RenderMode};
use glam::{EulerRot, Quat, Vec3};

use super::scene_painter::{Axis, ScenePainter, dragged_length};
use crate::document::{Edit, ItemKind, key};
use crate::ui::{PanelContext, theme};

/// The lowest that a handle takes a coordinate of the offset, in metres.
const MIN_OFFSET: f32 = -1e4;

/// The length of the rays that show which way particles set off, in handle lengths.
const RAY_LENGTH: f32 = 1.6;

/// The length of each arm of an attractor's cross, in handle lengths.
const CROSS_ARM: f32 = 0.25;

pub fn show(world: &ScenePainter, context: &mut PanelContext) {
    let Some(selected) = SelectedEmitter::of(world, context) else {
        return;
    };
    let emitter = selected.emitter;

    // A blade has no shape to spawn in, and feels no forces.
    if emitter.form == RenderMode::Blade {
        return;
    }
    paint_force_fields(&selected.effect_space, emitter);
    let offset = show_offset_handles(&selected.effect_space, emitter.offset);

    // The shape is drawn in the emitter's own space.
    let [x, y, z] = emitter.rotation.map(f32::to_radians);
    let rotation = Quat::from_euler(EulerRot::ZYX, z, y, x);
    let emitter_space = selected.effect_space.transformed(rotation, emitter.offset.into());
    let mut shape = emitter.shape.clone();
    show_shape(&emitter_space, &mut shape, emitter.spread);

    let path = context.selection.primary();
    if offset != emitter.offset {
        let edit = Edit::set(path.child(key!(Emitter.offset)), &offset);
        context.edit(format!("Move {}", selected.name), edit);
    } else if shape != emitter.shape {
        let edit = Edit::set(path.child(key!(Emitter.shape)), &shape);
        context.edit(format!("Size {}", selected.name), edit);
    }
}

struct SelectedEmitter<'a> {
    name: &'a str,
    emitter: &'a Emitter,
    /// Paints in the space of the emitter's effect, where that is at the cursor.
    effect_space: ScenePainter<'a>,
}

impl<'a> SelectedEmitter<'a> {
    fn of<'project: 'a>(world: &ScenePainter<'a>, context: &PanelContext<'project>) -> Option<Self> {
        let effect_name = context.selected(ItemKind::Effect)?;
        let name = context.selected(ItemKind::Emitter)?;
        let authored = context.project.scene().effects.get(effect_name)?;
        let running = context.frame().effects().find(|effect| effect.name == effect_name)?;

        Some(Self {
            name,
            emitter: authored.emitters.get(name)?,
            effect_space: world.transformed(Quat::from_array(running.rotation), running.position.into()),
        })
    }
}

/// Marks each attractor with a cross and each vortex with its axis, and outlines how far they reach.
fn paint_force_fields(painter: &ScenePainter, emitter: &Emitter) {
    let color = theme::colors().accent;
    let length = painter.handle_length();

    for attractor in &emitter.attractors {
        let center = Vec3::from(attractor.position);
        let kill_radius = Some(attractor.kill_radius).filter(|radius| *radius > 0.0);
        for axis in Vec3::AXES {
            let arm = axis * length * CROSS_ARM;
            painter.line([center - arm, center + arm], color);
            for radius in [attractor.reach, kill_radius].into_iter().flatten() {
                painter.circle(center, axis, radius);
            }
        }
    }
    for vortex in &emitter.vortices {
        let center = Vec3::from(vortex.position);
        if let Some(axis) = Vec3::from(vortex.axis).try_normalize() {
            painter.line([center - axis * length, center + axis * length], color);
            painter.circle(center, axis, vortex.reach.unwrap_or(length));
        }
    }
}

/// Shows a handle along each of the effect's axes. Returns the emitter's offset after any drag.
fn show_offset_handles(painter: &ScenePainter, mut offset: [f32; 3]) -> [f32; 3] {
    let center = Vec3::from(offset);
    for (coordinate, axis) in offset.iter_mut().zip(Axis::ALL) {
        let tip = center + axis.direction * painter.handle_length();
        painter.line([center, tip], axis.color);

        let label = format!("Move along {}", axis.name);
        if let Some(drag) = painter.axis_handle(&label, tip, axis.direction, axis.color) {
            *coordinate = dragged_length(*coordinate, drag, MIN_OFFSET);
        }
    }
    offset
}

/// Outlines a shape, and sizes it as its handles are dragged. They are on its negative sides, clear of the offset's.
fn show_shape(painter: &ScenePainter, shape: &mut EmitterShape, spread: f32) {
    match shape {
        EmitterShape::Point => paint_launch_cone(painter, 0.0, spread),
        EmitterShape::Sphere { radius } => {
            for axis in Vec3::AXES {
                painter.circle(Vec3::ZERO, axis, *radius);
            }
            paint_launch_cone(painter, 0.0, spread);
            show_radius_handle(painter, radius);
        }
        EmitterShape::Cone { radius, angle } | EmitterShape::Ring { radius, angle } => {
            painter.circle(Vec3::ZERO, Vec3::Y, *radius);
            paint_launch_cone(painter, *radius, *angle);
            show_radius_handle(painter, radius);
        }
        EmitterShape::Box { size } => {
            paint_box(painter, Vec3::from(*size) * 0.5);
            paint_launch_cone(painter, 0.0, spread);
            show_size_handles(painter, size);
        }
        // `EmitterShape` is non-exhaustive. A shape that is not listed above has no outline.
        _ => {}
    }
}

/// Shows which way particles set off: four rays that lean out from a circle by an angle, and a circle at their tips.
fn paint_launch_cone(painter: &ScenePainter, base_radius: f32, degrees: f32) {
    let ray_length = painter.handle_length() * RAY_LENGTH;
    let (sine, cosine) = degrees.to_radians().sin_cos();
    let top_radius = base_radius + sine * ray_length;
    let top_center = Vec3::Y * cosine * ray_length;

    for outwards in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z] {
        let ray = [outwards * base_radius, outwards * top_radius + top_center];
        painter.line(ray, theme::DARK.accent.gamma_multiply(0.6));
    }
    painter.circle(top_center, Vec3::Y, top_radius);
}

fn paint_box(painter: &ScenePainter, half_size: Vec3) {
    // A corner's index has a bit for each axis, which is set on the positive side. An edge joins two corners that
    // differ in one bit.
    const AXIS_BITS: [u8; 3] = [1, 2, 4];
    let corner = |index: u8| {
        let signs = AXIS_BITS.map(|bit| if index & bit == 0 { -1.0 } else { 1.0 });
        half_size * Vec3::from(signs)
    };

    for index in 0..8 {
        for bit in AXIS_BITS {
            if index & bit == 0 {
                painter.line([corner(index), corner(index | bit)], theme::DARK.accent);
            }
        }
    }
}

fn show_radius_handle(painter: &ScenePainter, radius: &mut f32) {
    let rim = Vec3::NEG_X * *radius;
    if let Some(drag) = painter.axis_handle("Radius of the shape", rim, Vec3::NEG_X, theme::DARK.bright) {
        *radius = dragged_length(*radius, drag, 0.0);
    }
}

fn show_size_handles(painter: &ScenePainter, size: &mut [f32; 3]) {
    let half_size = Vec3::from(*size) * 0.5;
    for (side, axis) in size.iter_mut().zip(Axis::ALL) {
        let label = format!("Size along {}", axis.name);
        let outwards = -axis.direction;

        // The box stays centred, so the opposite face moves as far.
        if let Some(drag) = painter.axis_handle(&label, outwards * half_size, outwards, theme::DARK.bright) {
            *side = dragged_length(*side, drag * 2.0, 0.0);
        }
    }
}
