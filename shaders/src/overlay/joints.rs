//! The overlays of joints: the rods, ropes and springs themselves, and gizmos that show axes and limits.

use std::f32::consts::TAU;

use feelwright_runtime::Frame;
use feelwright_runtime::params::Span;
use feelwright_runtime::physics::{JointKind, JointStatus};
use glam::{Affine3A, Quat, Vec3};

use super::pen::Pen;
use super::{Line, colors};
use crate::{Highlight, View};

/// The number of turns in a spring's coil.
const COIL_TURNS: f32 = 10.0;
/// The number of straight lines that make up the coil: eight to a turn.
const COIL_SEGMENTS: u8 = 80;
/// The radius of the coil, in metres.
const COIL_RADIUS: f32 = 0.06;

/// A gizmo's size as a share of the camera's distance, which keeps its size on the screen steady while zooming.
const GIZMO_SIZE_SHARE: f32 = 0.035;
/// The width of an anchor's dot, in points.
const ANCHOR_DOT_WIDTH: f32 = 7.0;
/// The needle that shows a joint's angle is this many times the radius of its limit, so that it sticks out.
const NEEDLE_LENGTH: f32 = 1.2;
/// A ball joint's twist is drawn at this scale, to tell it from the swing cone.
const TWIST_SCALE: f32 = 0.5;
/// The radius of the ring at each end of a linear limit, as a share of the gizmo's size.
const STOP_RING_SHARE: f32 = 0.3;

/// Draws the rods, ropes, springs and grabs, which have no body of their own to be seen by.
pub(super) fn draw_connectors(frame: &Frame, view: &View, emit: &mut dyn FnMut(Line)) {
    let mut pen = Pen::new(emit, colors::GREY);
    for joint in frame.joints() {
        let [start, end] = interpolated_anchors(joint, view.blend);
        match joint.kind {
            Some(JointKind::Spring { .. }) => draw_coil(&mut pen, start, end),
            // A joint with no kind is a grab.
            Some(JointKind::Distance { .. }) | None => pen.line(start, end),
            Some(
                JointKind::Ball { .. } | JointKind::Hinge { .. } | JointKind::Slider { .. } | JointKind::Fixed { .. },
            ) => {}
            // A kind that is not known here has no connector.
            Some(_) => {}
        }
    }
}

/// Draws the gizmo of every joint.
pub(super) fn draw_all_gizmos(frame: &Frame, view: &View, emit: &mut dyn FnMut(Line)) {
    for joint in frame.joints() {
        draw_gizmo(joint, view, colors::JOINT.color, emit);
    }
}

/// Draws the gizmo of each selected joint.
pub(super) fn draw_selected_gizmos(frame: &Frame, view: &View, emit: &mut dyn FnMut(Line)) {
    for highlight in &view.highlights {
        if let Highlight::Joint(name) = highlight
            && let Some(joint) = frame.joint(name)
        {
            draw_gizmo(joint, view, view.highlight_color, emit);
        }
    }
}

fn interpolated_anchors(joint: &JointStatus, blend: f32) -> [Vec3; 2] {
    [0, 1].map(|side| Vec3::from(joint.previous_anchors[side]).lerp(joint.anchors[side].into(), blend))
}

/// Draws a helix over the middle eight tenths of a spring, with a straight lead at each end.
fn draw_coil(pen: &mut Pen, start: Vec3, end: Vec3) {
    let (u, v) = (end - start).normalize_or(Vec3::Y).any_orthonormal_pair();
    let helix = (0..=COIL_SEGMENTS).map(|segment| {
        let share = f32::from(segment) / f32::from(COIL_SEGMENTS);
        let (sine, cosine) = (share * COIL_TURNS * TAU).sin_cos();
        start.lerp(end, 0.1 + 0.8 * share) + (u * cosine + v * sine) * COIL_RADIUS
    });
    pen.polyline([start].into_iter().chain(helix).chain([end]));
}

fn draw_gizmo(joint: &JointStatus, view: &View, color: [u8; 3], emit: &mut dyn FnMut(Line)) {
    // Every joint shows its two anchors, and any gap between them.
    let [start, end] = interpolated_anchors(joint, view.blend);
    let mut pen = Pen::new(emit, color);
    pen.dot(start, ANCHOR_DOT_WIDTH);
    pen.dot(end, ANCHOR_DOT_WIDTH);
    pen.line(start, end);

    let mut gizmo = Gizmo {
        emit,
        color,
        size: view.camera.distance * GIZMO_SIZE_SHARE,
        first: Affine3A::from_rotation_translation(Quat::from_array(joint.frames[0]), start),
        second: Affine3A::from_rotation_translation(Quat::from_array(joint.frames[1]), end),
    };
    match joint.kind {
        Some(JointKind::Hinge { limit, .. }) => {
            gizmo.draw_angle(limit, 1.0);
            gizmo.draw_axis();
        }
        Some(JointKind::Ball {
            swing_limit,
            twist_limit,
            ..
        }) => {
            if twist_limit.is_some() {
                gizmo.draw_angle(twist_limit, TWIST_SCALE);
            }
            if let Some(degrees) = swing_limit {
                gizmo.draw_swing_cone(degrees);
            }
        }
        Some(JointKind::Slider { limit, .. }) => gizmo.draw_rail(gizmo.first, limit),
        Some(JointKind::Distance { limit, .. } | JointKind::Spring { limit, .. }) => {
            // These joints have no axis of their own, so the rail lies along the line between the anchors.
            if limit.is_some() {
                let rotation = Quat::from_rotation_arc(Vec3::X, (end - start).normalize_or(Vec3::X));
                gizmo.draw_rail(Affine3A::from_rotation_translation(rotation, start), limit);
            }
        }
        Some(JointKind::Fixed { .. }) | None => {}
        // A kind that is not known here shows only its anchors.
        Some(_) => {}
    }
}

/// Draws the marks of one joint. Limits are drawn in the first body's joint space and needles in the second's, so a
/// needle moves against its limit as the joint does. In both spaces X is the joint's axis.
struct Gizmo<'a> {
    emit: &'a mut dyn FnMut(Line),
    color: [u8; 3],
    /// The size of the marks, in metres.
    size: f32,
    /// The transform from joint space to world space, as the first body carries it.
    first: Affine3A,
    /// The transform from joint space to world space, as the second body carries it.
    second: Affine3A,
}

impl Gizmo<'_> {
    fn pen(&mut self, transform: Affine3A, color: [u8; 3]) -> Pen<'_> {
        let mut pen = Pen::new(self.emit, color);
        pen.transform = transform;
        pen
    }

    fn scaled_axes(&self) -> [Vec3; 3] {
        Vec3::AXES.map(|axis| axis * self.size)
    }

    fn draw_axis(&mut self) {
        let [x, _, _] = self.scaled_axes();
        self.pen(self.first, self.color).line(-x, x);
    }

    /// Draws a needle for the angle about the axis, and a sector for that angle's limit, which is in degrees.
    fn draw_angle(&mut self, limit: Option<Span>, scale: f32) {
        let [_, y, z] = self.scaled_axes();
        self.pen(self.second, self.color)
            .line(Vec3::ZERO, y * scale * NEEDLE_LENGTH);

        if let Some(Span(low, high)) = limit {
            let angles = [low.to_radians(), high.to_radians()];
            let mut pen = self.pen(self.first, colors::LIMIT.color);
            pen.arc(Vec3::ZERO, [y * scale, z * scale], angles);
            for angle in angles {
                pen.line(Vec3::ZERO, (y * angle.cos() + z * angle.sin()) * scale);
            }
        }
    }

    /// Draws a needle along the second body's axis, and the cone that it may swing within.
    fn draw_swing_cone(&mut self, half_angle_degrees: f32) {
        let [x, y, z] = self.scaled_axes();
        self.pen(self.second, self.color).line(Vec3::ZERO, x * NEEDLE_LENGTH);

        let (sine, cosine) = half_angle_degrees.to_radians().sin_cos();
        let mut pen = self.pen(self.first, colors::LIMIT.color);
        pen.circle(x * cosine, [y * sine, z * sine]);
        for side in [y, -y, z, -z] {
            pen.line(Vec3::ZERO, x * cosine + side * sine);
        }
    }

    /// Draws a rail along a transform's X axis, with a ring at each end if the travel is limited.
    fn draw_rail(&mut self, transform: Affine3A, limit: Option<Span>) {
        let Some(Span(low, high)) = limit else {
            let half_length = 2.0 * self.size;
            self.pen(transform, colors::JOINT.color)
                .line(Vec3::X * -half_length, Vec3::X * half_length);
            return;
        };

        let [_, y, z] = self.scaled_axes();
        let mut pen = self.pen(transform, colors::LIMIT.color);
        pen.line(Vec3::X * low, Vec3::X * high);
        for end in [low, high] {
            pen.circle(Vec3::X * end, [y * STOP_RING_SHARE, z * STOP_RING_SHARE]);
        }
    }
}
