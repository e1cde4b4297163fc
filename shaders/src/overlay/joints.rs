//! Joints and their limits.

use std::f32::consts::TAU;

use feelwright_runtime::params::Span;
use feelwright_runtime::physics::{JointKind, JointStatus};
use glam::{Affine3A, Quat, Vec3};

use super::pen::Pen;
use super::{JOINT, LIMIT};

fn anchors(joint: &JointStatus, blend: f32) -> [Vec3; 2] {
    [0, 1].map(|side| Vec3::from(joint.previous_anchors[side]).lerp(joint.anchors[side].into(), blend))
}

/// The rod, the rope or the spring itself, which is drawn with or without the overlay.
pub(super) fn tether(pen: &mut Pen, joint: &JointStatus, blend: f32) {
    let [start, end] = anchors(joint, blend);
    match joint.kind {
        Some(JointKind::Spring { .. }) => {
            let (u, v) = (end - start).normalize_or(Vec3::Y).any_orthonormal_pair();
            let coil = (0..=80_u8).map(|step| f32::from(step) / 80.0).map(|share| {
                let (sine, cosine) = (share * 10.0 * TAU).sin_cos();
                start.lerp(end, 0.1 + 0.8 * share) + (u * cosine + v * sine) * 0.06
            });
            pen.path([start].into_iter().chain(coil).chain([end]));
        }
        Some(JointKind::Distance { .. }) | None => pen.line(start, end),
        _ => {}
    }
}

/// `size` is that of its marks, in metres.
pub(super) fn explain(pen: &mut Pen, joint: &JointStatus, blend: f32, size: f32) {
    let [start, end] = anchors(joint, blend);
    let [first, second] = [(0, start), (1, end)]
        .map(|(side, at)| Affine3A::from_rotation_translation(Quat::from_array(joint.frames[side]), at));
    let ([x, y, z], own) = (Vec3::AXES.map(|axis| axis * size), pen.color);
    [start, end].into_iter().for_each(|anchor| pen.dot(anchor, 7.0));
    pen.line(start, end);
    let turn = |pen: &mut Pen, limit: Option<Span>, scale: f32| {
        (pen.frame, pen.color) = (second, own);
        pen.line(Vec3::ZERO, y * scale * 1.2);
        if let Some(ends) = limit.map(|Span(low, high)| [low, high].map(f32::to_radians)) {
            (pen.frame, pen.color) = (first, LIMIT.color);
            pen.arc(Vec3::ZERO, [y * scale, z * scale], ends);
            ends.into_iter()
                .for_each(|angle| pen.line(Vec3::ZERO, (y * angle.cos() + z * angle.sin()) * scale));
        }
    };
    match joint.kind {
        Some(JointKind::Hinge { limit, .. }) => {
            turn(pen, limit, 1.0);
            (pen.frame, pen.color) = (first, own);
            pen.line(-x, x);
        }
        Some(JointKind::Ball {
            swing_limit,
            twist_limit,
            ..
        }) => {
            twist_limit.into_iter().for_each(|limit| turn(pen, Some(limit), 0.5));
            if let Some((sine, cosine)) = swing_limit.map(|degrees| degrees.to_radians().sin_cos()) {
                (pen.frame, pen.color) = (second, own);
                pen.line(Vec3::ZERO, x * 1.2);
                (pen.frame, pen.color) = (first, LIMIT.color);
                pen.arc(x * cosine, [y * sine, z * sine], [0.0, TAU]);
                [y, -y, z, -z]
                    .into_iter()
                    .for_each(|side| pen.line(Vec3::ZERO, x * cosine + side * sine));
            }
        }
        Some(JointKind::Slider { limit, .. }) => {
            pen.frame = first;
            stops(pen, limit, size);
        }
        Some(JointKind::Distance { limit, .. } | JointKind::Spring { limit, .. }) if limit.is_some() => {
            pen.frame = Affine3A::from_rotation_translation(
                Quat::from_rotation_arc(Vec3::X, (end - start).normalize_or(Vec3::X)),
                start,
            );
            stops(pen, limit, size);
        }
        _ => {}
    }
}

/// A rail along the pen's X, with a ring at each end of its travel.
fn stops(pen: &mut Pen, limit: Option<Span>, size: f32) {
    let Span(low, high) = limit.unwrap_or(Span(-2.0 * size, 2.0 * size));
    pen.color = limit.map_or(JOINT.color, |_| LIMIT.color);
    pen.line(Vec3::X * low, Vec3::X * high);
    for end in [low, high].into_iter().filter(|_| limit.is_some()) {
        pen.arc(
            Vec3::X * end,
            [Vec3::Y, Vec3::Z].map(|axis| axis * size * 0.3),
            [0.0, TAU],
        );
    }
}
