//! The convex solids that bodies are made of.

use std::f32::consts::PI;

use feelwright_math::{Mat3, Vec3, vec3};

use super::manifold::Polygon;
use crate::bounds::Bounds;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Convex {
    Sphere { radius: f32 },
    Box { half: Vec3 },
}

impl Convex {
    /// The inertia is about each of its own axes, for a mass of 1.
    pub fn volume_and_inertia(&self) -> (f32, Vec3) {
        match *self {
            Self::Sphere { radius } => (4.0 / 3.0 * PI * radius * radius * radius, Vec3::splat(0.4 * radius * radius)),
            Self::Box { half } => {
                let Vec3 { x, y, z } = half.scale(half);
                (8.0 * half.x * half.y * half.z, vec3(y + z, x + z, x + y) * (1.0 / 3.0))
            }
        }
    }

    pub fn reach(&self) -> f32 {
        match *self {
            Self::Sphere { radius } => radius,
            Self::Box { half } => half.length(),
        }
    }

    /// How far along a unit direction a ray from outside meets it, all in its own frame.
    pub fn ray(&self, origin: Vec3, direction: Vec3) -> Option<f32> {
        let (enter, leave) = match *self {
            Self::Sphere { radius } => {
                let nearest = -origin.dot(direction);
                let depth = (radius * radius - (origin + direction * nearest).length_squared()).sqrt();
                (nearest - depth, nearest + depth)
            }
            Self::Box { half } => (0..3).fold((f32::MIN, f32::MAX), |(enter, leave), axis| {
                let [one, other] = [-half[axis], half[axis]].map(|side| (side - origin[axis]) / direction[axis]);
                (enter.max(one.min(other)), leave.min(one.max(other)))
            }),
        };
        (0.0..=leave).contains(&enter).then_some(enter)
    }

    /// How far its surface can move towards something for each radian that it turns.
    pub fn swing(&self) -> f32 {
        if matches!(self, Self::Sphere { .. }) { 0.0 } else { self.reach() }
    }
}

/// A convex solid in world space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placed<'a> {
    pub convex: &'a Convex,
    pub position: Vec3,
    pub axes: Mat3,
}

impl Placed<'_> {
    pub fn shifted(self, by: Vec3) -> Self {
        Self { position: self.position + by, ..self }
    }

    /// A world direction in its own frame.
    #[inline]
    pub fn local(&self, direction: Vec3) -> Vec3 {
        self.axes.transposed() * direction
    }

    pub fn bounds(&self) -> Bounds {
        let half = match *self.convex {
            Convex::Sphere { radius } => Vec3::splat(radius),
            Convex::Box { half } => {
                self.axes.x.abs() * half.x + self.axes.y.abs() * half.y + self.axes.z.abs() * half.z
            }
        };
        Bounds::around(self.position, half)
    }

    /// The flat face that looks most nearly along a unit direction, with its normal. Its corners run anticlockwise
    /// seen from outside.
    pub fn face(&self, direction: Vec3) -> Option<(Polygon, Vec3)> {
        let Convex::Box { half } = *self.convex else { return None };
        let (local, axes) = (self.local(direction), self.axes.columns());
        let facing = local.abs();
        let axis = if facing.x >= facing.y && facing.x >= facing.z { 0 } else { 1 + usize::from(facing.z > facing.y) };
        let (side, next, last) = (local[axis].signum(), (axis + 1) % 3, (axis + 2) % 3);
        let centre = self.position + axes[axis] * (side * half[axis]);
        let (u, v) = (axes[next] * (side * half[next]), axes[last] * half[last]);
        let corners = [centre + u + v, centre - u + v, centre - u - v, centre + u - v];
        Some((corners.into_iter().collect(), axes[axis] * side))
    }
}
