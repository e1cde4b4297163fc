//! Debug lines, and a pen that builds wireframe shapes out of them.

use std::f32::consts::{PI, TAU};

use feelwright_runtime::physics::Solid;
use glam::{Affine3A, Vec3};

/// The usual width of a line, in points.
const LINE_WIDTH: f32 = 1.5;
/// The number of straight lines that make up a full circle.
const CIRCLE_SEGMENTS: f32 = 24.0;
/// The length of an arrow's head, as a share of the arrow's length.
const ARROW_HEAD_SHARE: f32 = 0.25;
/// An arrow's head stops growing once the arrow is this many metres long.
const ARROW_LENGTH_AT_FULL_HEAD: f32 = 0.4;

/// A debug line in the world. Where something hides it, it shows faintly.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// The two ends, in world space. If they are the same, the line is drawn as a dot.
    pub ends: [[f32; 3]; 2],
    /// The colour, in sRGB.
    pub color: [u8; 3],
    /// The width on the screen, in points.
    pub width: f32,
}

impl Line {
    /// Returns a line of the usual width.
    pub fn new(start: [f32; 3], end: [f32; 3], color: [u8; 3]) -> Self {
        Self {
            ends: [start, end],
            color,
            width: LINE_WIDTH,
        }
    }

    /// Returns a dot that is `width` points across.
    pub fn dot(at: [f32; 3], color: [u8; 3], width: f32) -> Self {
        Self {
            ends: [at; 2],
            color,
            width,
        }
    }
}

/// Draws wireframe shapes in one colour, from points in a local space.
pub(super) struct Pen<'a> {
    emit: &'a mut dyn FnMut(Line),
    pub color: [u8; 3],
    /// The transform from the pen's local space to world space.
    pub transform: Affine3A,
}

impl<'a> Pen<'a> {
    /// Returns a pen that draws in world space, and passes each line to `emit`.
    pub fn new(emit: &'a mut dyn FnMut(Line), color: [u8; 3]) -> Self {
        Self {
            emit,
            color,
            transform: Affine3A::IDENTITY,
        }
    }

    pub fn line(&mut self, start: Vec3, end: Vec3) {
        let start = self.transform.transform_point3(start);
        let end = self.transform.transform_point3(end);
        (self.emit)(Line::new(start.into(), end.into(), self.color));
    }

    pub fn dot(&mut self, position: Vec3, width: f32) {
        let position = self.transform.transform_point3(position);
        (self.emit)(Line::dot(position.into(), self.color, width));
    }

    /// Joins each point to the next.
    pub fn polyline(&mut self, points: impl IntoIterator<Item = Vec3>) {
        let mut points = points.into_iter();
        let Some(mut previous) = points.next() else {
            return;
        };
        for point in points {
            self.line(previous, point);
            previous = point;
        }
    }

    /// Draws the points `centre + u·cos(angle) + v·sin(angle)` between two angles, in radians.
    pub fn arc(&mut self, centre: Vec3, [u, v]: [Vec3; 2], [from, to]: [f32; 2]) {
        let segments = ((to - from).abs() / TAU * CIRCLE_SEGMENTS).ceil().max(1.0) as u8;
        let angles = (0..=segments).map(|segment| from + (to - from) * f32::from(segment) / f32::from(segments));
        self.polyline(angles.map(|angle| centre + u * angle.cos() + v * angle.sin()));
    }

    /// Draws the circle that has two given radii, at right angles to each other.
    pub fn circle(&mut self, centre: Vec3, radii: [Vec3; 2]) {
        self.arc(centre, radii, [0.0, TAU]);
    }

    /// Draws an arrow from `start` to `start + vector`.
    pub fn arrow(&mut self, start: Vec3, vector: Vec3) {
        let tip = start + vector;
        self.line(start, tip);

        // The head is as wide as it is long.
        let head = vector.clamp_length_max(ARROW_LENGTH_AT_FULL_HEAD) * ARROW_HEAD_SHARE;
        let sideways = vector.normalize_or(Vec3::Y).any_orthonormal_vector() * head.length() * 0.5;
        self.polyline([tip - head + sideways, tip, tip - head - sideways]);
    }

    /// Draws the twelve edges of a box: four along each axis.
    pub fn cuboid(&mut self, centre: Vec3, half_extents: Vec3) {
        for axis in 0..3 {
            let along = Vec3::AXES[axis];
            let u = Vec3::AXES[(axis + 1) % 3];
            let v = Vec3::AXES[(axis + 2) % 3];
            for side in [u + v, u - v, v - u, -u - v] {
                self.line(
                    centre + (side - along) * half_extents,
                    centre + (side + along) * half_extents,
                );
            }
        }
    }

    /// Outlines one convex piece of a collider.
    pub fn solid(&mut self, solid: &Solid) {
        match *solid {
            Solid::Box { size } => self.cuboid(Vec3::ZERO, Vec3::from(size) * 0.5),
            Solid::Sphere { radius } => self.capsule(radius, 0.0),
            Solid::Capsule { radius, length } => self.capsule(radius, length),
            Solid::Faces(ref faces) => {
                for face in faces {
                    let closed_loop = face.iter().chain(face.first());
                    self.polyline(closed_loop.copied().map(Vec3::from));
                }
            }
            // A solid that is not known here has no outline.
            _ => {}
        }
    }

    /// Outlines a capsule along Y, whose caps have their centres `length` apart.
    fn capsule(&mut self, radius: f32, length: f32) {
        let [x, y, z] = Vec3::AXES.map(|axis| axis * radius);
        let top = Vec3::Y * length * 0.5;

        // Each cap is two half circles that cross at its pole.
        for side in [x, z] {
            self.arc(top, [side, y], [0.0, PI]);
            self.arc(-top, [side, y], [PI, TAU]);
        }
        self.circle(top, [x, z]);

        // A sphere has no cylinder between its caps.
        if length > 0.0 {
            self.circle(-top, [x, z]);
            for side in [x, -x, z, -z] {
                self.line(side - top, side + top);
            }
        }
    }
}
