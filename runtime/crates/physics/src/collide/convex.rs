//! The convex solids that bodies are made of.

use std::f32::consts::PI;

use feelwright_math::{Mat3, Vec3, vec3};

use super::hull::Hull;
use super::manifold::Polygon;
use crate::bounds::Bounds;

/// Each is a core, which is a point, a segment or a polyhedron, grown by a radius.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Convex {
    Sphere { radius: f32 },
    Capsule { radius: f32, half: f32 },
    Box { half: Vec3 },
    Hull(Box<Hull>),
    Triangle([Vec3; 3]),
}

impl Convex {
    /// The inertia is about its origin, which is its centre of mass, for a density of 1.
    pub fn volume_and_inertia(&self) -> (f32, Mat3) {
        let ball = |radius: f32| 4.0 / 3.0 * PI * radius * radius * radius;
        let (volume, inertia) = match *self {
            Self::Sphere { radius } => (ball(radius), Vec3::splat(0.4 * radius * radius * ball(radius))),
            Self::Capsule { radius, half } => {
                let (square, rod, ends) = (radius * radius, 2.0 * PI * radius * radius * half, ball(radius));
                let across =
                    rod * (half * half / 3.0 + square / 4.0) + ends * (0.4 * square + half * (half + 0.75 * radius));
                (rod + ends, vec3(across, (0.5 * rod + 0.4 * ends) * square, across))
            }
            Self::Box { half } => {
                let (Vec3 { x, y, z }, volume) = (half.scale(half), 8.0 * half.x * half.y * half.z);
                (volume, vec3(y + z, x + z, x + y) * (volume / 3.0))
            }
            Self::Hull(ref hull) => return (hull.volume, hull.inertia),
            Self::Triangle(_) => (0.0, Vec3::ZERO),
        };
        (volume, Mat3::IDENTITY.scaled(inertia))
    }

    #[inline]
    pub fn radius(&self) -> f32 {
        match *self {
            Self::Sphere { radius } | Self::Capsule { radius, .. } => radius,
            _ => 0.0,
        }
    }

    /// From its origin to the furthest point of its core.
    pub fn core_reach(&self) -> f32 {
        let furthest = |corners: &[Vec3]| corners.iter().map(|corner| corner.length()).fold(0.0, f32::max);
        match self {
            Self::Sphere { .. } => 0.0,
            Self::Capsule { half, .. } => *half,
            Self::Box { half } => half.length(),
            Self::Hull(hull) => furthest(&hull.corners),
            Self::Triangle(corners) => furthest(corners),
        }
    }

    /// The point of its core that is furthest along a direction, both in its own frame.
    #[inline]
    pub fn core_support(&self, direction: Vec3) -> Vec3 {
        match self {
            Self::Sphere { .. } => Vec3::ZERO,
            Self::Capsule { half, .. } => vec3(0.0, half.copysign(direction.y), 0.0),
            Self::Box { half } => vec3(
                half.x.copysign(direction.x),
                half.y.copysign(direction.y),
                half.z.copysign(direction.z),
            ),
            Self::Hull(hull) => hull.corners[furthest(&hull.corners, direction)],
            Self::Triangle(corners) => corners[furthest(corners, direction)],
        }
    }
}

/// The place of the point that is furthest along a direction.
#[inline]
pub(super) fn furthest(points: &[Vec3], direction: Vec3) -> usize {
    let heights = points.iter().map(|point| point.dot(direction)).enumerate();
    heights
        .fold((0, f32::MIN), |best, next| if next.1 > best.1 { next } else { best })
        .0
}

/// A convex solid in world space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placed<'a> {
    pub convex: &'a Convex,
    pub position: Vec3,
    pub axes: Mat3,
}

impl Placed<'_> {
    #[inline]
    pub fn shifted(self, by: Vec3) -> Self {
        Self {
            position: self.position + by,
            ..self
        }
    }

    /// A world direction in its own frame.
    #[inline]
    pub fn local(&self, direction: Vec3) -> Vec3 {
        self.axes.transposed() * direction
    }

    /// From a capsule's middle to the centre of one end.
    #[inline]
    pub fn spine(&self) -> Vec3 {
        if let Convex::Capsule { half, .. } = self.convex {
            self.axes.y * *half
        } else {
            Vec3::ZERO
        }
    }

    /// How far along a unit direction it reaches.
    #[inline]
    pub fn extent(&self, direction: Vec3) -> f32 {
        let local = self.local(direction);
        self.position.dot(direction) + self.convex.core_support(local).dot(local) + self.convex.radius()
    }

    pub fn bounds(&self) -> Bounds {
        match *self.convex {
            Convex::Sphere { radius } | Convex::Capsule { radius, .. } => {
                Bounds::around(self.position, self.spine().abs()).grown(radius)
            }
            Convex::Box { half } => Bounds::around(Vec3::ZERO, half).placed(self.axes, self.position),
            Convex::Hull(_) | Convex::Triangle(_) => {
                let axes = Mat3::IDENTITY.columns();
                Bounds {
                    min: axes.map(|axis| -self.extent(-axis)).into(),
                    max: axes.map(|axis| self.extent(axis)).into(),
                }
            }
        }
    }

    /// What it would rest on if it were pressed along a unit direction: a point, a capsule's two ends, or a face
    /// whose corners run anticlockwise seen from outside. With it comes the face's normal, or zero.
    pub fn side(&self, direction: Vec3) -> (Polygon, Vec3) {
        let (local, placed) = (self.local(direction), |corner: Vec3| self.position + self.axes * corner);
        match *self.convex {
            Convex::Sphere { radius } => ([self.position + direction * radius].into_iter().collect(), Vec3::ZERO),
            Convex::Capsule { radius, .. } => {
                let ends = [-self.spine(), self.spine()].map(|end| self.position + end + direction * radius);
                (ends.into_iter().collect(), Vec3::ZERO)
            }
            Convex::Box { half } => {
                let (axes, facing) = (self.axes.columns(), local.abs());
                let axis = if facing.x >= facing.y && facing.x >= facing.z {
                    0
                } else {
                    1 + usize::from(facing.z > facing.y)
                };
                let (side, next, last) = (local[axis].signum(), (axis + 1) % 3, (axis + 2) % 3);
                let centre = self.position + axes[axis] * (side * half[axis]);
                let (u, v) = (axes[next] * (side * half[next]), axes[last] * half[last]);
                (
                    [centre + u + v, centre - u + v, centre - u - v, centre + u - v]
                        .into_iter()
                        .collect(),
                    axes[axis] * side,
                )
            }
            Convex::Hull(ref hull) => {
                let (corners, normal) = hull.face(local);
                (corners.map(placed).collect(), self.axes * normal)
            }
            Convex::Triangle([a, b, c]) => {
                let normal = (b - a).cross(c - a).normalized().unwrap_or(Vec3::ZERO);
                let (corners, normal) = if normal.dot(local) < 0.0 {
                    ([a, c, b], -normal)
                } else {
                    ([a, b, c], normal)
                };
                (corners.into_iter().map(placed).collect(), self.axes * normal)
            }
        }
    }
}
