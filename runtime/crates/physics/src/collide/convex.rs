//! The convex shapes that colliders are made of, and their support functions.

use std::f32::consts::PI;

use feelwright_math::{Mat3, Vec3, vec3};

use super::hull::Hull;
use super::manifold::MAX_FACE_VERTICES;
use crate::aabb::Aabb;
use crate::array_vec::ArrayVec;

/// A convex shape in its own frame. Each is a core, which is a point, a segment or a polyhedron, grown by a radius.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Convex {
    Sphere {
        radius: f32,
    },
    /// A capsule whose core runs along Y, from `-half_length` to `half_length`.
    Capsule {
        radius: f32,
        half_length: f32,
    },
    Box {
        half_extents: Vec3,
    },
    Hull(Box<Hull>),
    Triangle(LocalTriangle),
}

/// A mesh's triangle, relative to its first vertex, which keeps its coordinates small.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LocalTriangle {
    pub(super) second: Vec3,
    pub(super) third: Vec3,
    /// The unit normal of the side from which the vertices run anticlockwise. It is zero if they are too close together.
    pub(super) normal: Vec3,
}

impl LocalTriangle {
    pub(super) fn new(second: Vec3, third: Vec3) -> Self {
        let normal = second.cross(third).normalized().unwrap_or(Vec3::ZERO);
        Self { second, third, normal }
    }

    #[inline]
    pub fn vertices(&self) -> [Vec3; 3] {
        [Vec3::ZERO, self.second, self.third]
    }
}

/// The mass properties of a shape with a density of 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct MassProperties {
    pub volume: f32,
    /// The inertia tensor about the centre of mass, which is the shape's origin.
    pub inertia: Mat3,
}

impl MassProperties {
    /// For a shape whose own axes are its principal axes.
    fn principal(volume: f32, moments: Vec3) -> Self {
        Self {
            volume,
            inertia: Mat3::IDENTITY.scaled(moments),
        }
    }
}

impl Convex {
    pub(super) fn mass_properties(&self) -> MassProperties {
        let sphere_volume = |radius: f32| 4.0 / 3.0 * PI * radius * radius * radius;
        match *self {
            Self::Sphere { radius } => {
                // I = 2/5 m r²
                let volume = sphere_volume(radius);
                MassProperties::principal(volume, Vec3::splat(0.4 * radius * radius * volume))
            }
            Self::Capsule { radius, half_length } => {
                // A cylinder, and two hemispheres that the parallel axis theorem moves to its ends. The centre of mass
                // of a hemisphere is 3/8 r from its flat side.
                let radius_squared = radius * radius;
                let cylinder = 2.0 * PI * radius * radius * half_length;
                let caps = sphere_volume(radius);
                let across = cylinder * (half_length * half_length / 3.0 + radius_squared / 4.0)
                    + caps * (0.4 * radius_squared + half_length * (half_length + 0.75 * radius));
                let along = (0.5 * cylinder + 0.4 * caps) * radius_squared;
                MassProperties::principal(cylinder + caps, vec3(across, along, across))
            }
            Self::Box { half_extents } => {
                // Iₓ = m (y² + z²) / 3 for half extents y and z, and likewise about the other axes.
                let volume = 8.0 * half_extents.x * half_extents.y * half_extents.z;
                let Vec3 { x, y, z } = half_extents.scale(half_extents);
                MassProperties::principal(volume, vec3(y + z, x + z, x + y) * (volume / 3.0))
            }
            Self::Hull(ref hull) => hull.mass_properties(),
            Self::Triangle(_) => MassProperties::principal(0.0, Vec3::ZERO),
        }
    }

    /// The radius that the core is grown by.
    #[inline]
    pub fn radius(&self) -> f32 {
        match *self {
            Self::Sphere { radius } | Self::Capsule { radius, .. } => radius,
            Self::Box { .. } | Self::Hull(_) | Self::Triangle(_) => 0.0,
        }
    }

    /// The distance from the origin to the furthest point of the core.
    pub(super) fn core_bounding_radius(&self) -> f32 {
        let furthest = |vertices: &[Vec3]| vertices.iter().map(|vertex| vertex.length()).fold(0.0, f32::max);
        match self {
            Self::Sphere { .. } => 0.0,
            Self::Capsule { half_length, .. } => *half_length,
            Self::Box { half_extents } => half_extents.length(),
            Self::Hull(hull) => furthest(hull.vertices()),
            Self::Triangle(triangle) => furthest(&triangle.vertices()),
        }
    }

    /// The point of the core that is furthest along a direction. Both are in the shape's own frame.
    #[inline]
    pub(super) fn core_support(&self, direction: Vec3) -> Vec3 {
        match self {
            Self::Sphere { .. } => Vec3::ZERO,
            Self::Capsule { half_length, .. } => vec3(0.0, half_length.copysign(direction.y), 0.0),
            Self::Box { half_extents } => box_support(*half_extents, direction),
            Self::Hull(hull) => hull.vertices()[support_index(hull.vertices(), direction)],
            Self::Triangle(triangle) => {
                let vertices = triangle.vertices();
                vertices[support_index(&vertices, direction)]
            }
        }
    }
}

/// The vertex of a box that is furthest along a direction.
#[inline]
pub(super) fn box_support(half_extents: Vec3, direction: Vec3) -> Vec3 {
    vec3(
        half_extents.x.copysign(direction.x),
        half_extents.y.copysign(direction.y),
        half_extents.z.copysign(direction.z),
    )
}

/// The index of the first point that is furthest along a direction.
#[inline]
pub(super) fn support_index(points: &[Vec3], direction: Vec3) -> usize {
    let mut best_index = 0;
    let mut best_height = f32::MIN;
    for (index, point) in points.iter().enumerate() {
        let height = point.dot(direction);
        if height > best_height {
            best_index = index;
            best_height = height;
        }
    }
    best_index
}

/// What a shape would rest on if it were pressed along some direction, in world space.
pub(crate) struct SupportFace {
    /// A sphere's one point, a capsule's two ends, or the vertices of a face, anticlockwise seen from outside.
    pub(super) vertices: ArrayVec<Vec3, MAX_FACE_VERTICES>,
    /// The face's outward normal. It is zero for a sphere or a capsule.
    pub normal: Vec3,
}

impl SupportFace {
    #[inline]
    fn new(vertices: impl IntoIterator<Item = Vec3>, normal: Vec3) -> Self {
        Self {
            vertices: vertices.into_iter().collect(),
            normal,
        }
    }
}

/// A convex shape in world space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PosedConvex<'a> {
    pub convex: &'a Convex,
    pub position: Vec3,
    /// The rotation, whose columns are the shape's own axes.
    pub axes: Mat3,
    /// The factor on a triangle's vertices. It is 1 for any other shape.
    pub scale: f32,
}

impl PosedConvex<'_> {
    /// The point of the core that is furthest along a direction, both in the shape's own frame.
    #[inline]
    pub(super) fn core_support(&self, direction: Vec3) -> Vec3 {
        self.convex.core_support(direction) * self.scale
    }

    #[inline]
    pub fn translated(self, offset: Vec3) -> Self {
        Self {
            position: self.position + offset,
            ..self
        }
    }

    /// Rotates a direction from the world's frame into the shape's.
    #[inline]
    pub(super) fn to_local(self, direction: Vec3) -> Vec3 {
        self.axes.transposed() * direction
    }

    /// The vector from a capsule's middle to the centre of one end. It is zero for any other shape.
    #[inline]
    pub(super) fn half_segment(&self) -> Vec3 {
        if let Convex::Capsule { half_length, .. } = self.convex {
            self.axes.y * *half_length
        } else {
            Vec3::ZERO
        }
    }

    /// The half extents of a box about the shape's origin, along its own axes, that holds its core.
    #[inline]
    pub(super) fn core_half_extents(&self) -> Vec3 {
        match *self.convex {
            Convex::Sphere { .. } => Vec3::ZERO,
            Convex::Capsule { half_length, .. } => Vec3::Y * half_length,
            Convex::Box { half_extents } => half_extents,
            Convex::Hull(_) | Convex::Triangle(_) => {
                let furthest = |axis: Vec3| self.core_support(axis).dot(axis);
                let half_extent = |axis: Vec3| furthest(axis).max(furthest(-axis));
                Mat3::IDENTITY.columns().map(half_extent).into()
            }
        }
    }

    /// The greatest `point · direction` over the shape, for a unit direction.
    #[inline]
    pub fn support_distance(&self, direction: Vec3) -> f32 {
        let local = self.to_local(direction);
        self.position.dot(direction) + self.core_support(local).dot(local) + self.convex.radius()
    }

    pub fn bounds(&self) -> Aabb {
        match *self.convex {
            Convex::Sphere { radius } | Convex::Capsule { radius, .. } => {
                Aabb::around(self.position, self.half_segment().abs()).grown(radius)
            }
            Convex::Box { half_extents } => {
                Aabb::around(Vec3::ZERO, half_extents).transformed(self.axes, self.position)
            }
            Convex::Hull(_) | Convex::Triangle(_) => {
                // Six support queries give the tight box.
                let world_axes = Mat3::IDENTITY.columns();
                Aabb {
                    min: world_axes.map(|axis| -self.support_distance(-axis)).into(),
                    max: world_axes.map(|axis| self.support_distance(axis)).into(),
                }
            }
        }
    }

    /// Finds the feature that looks most nearly along a unit direction.
    #[inline(always)]
    pub fn support_face(&self, direction: Vec3) -> SupportFace {
        let local = self.to_local(direction);
        let to_world = |vertex: Vec3| self.position + self.axes * vertex;

        match *self.convex {
            Convex::Sphere { radius } => SupportFace::new([self.position + direction * radius], Vec3::ZERO),
            Convex::Capsule { radius, .. } => {
                let ends = [-self.half_segment(), self.half_segment()];
                SupportFace::new(ends.map(|end| self.position + end + direction * radius), Vec3::ZERO)
            }
            Convex::Box { half_extents } => self.box_face(half_extents, local),
            Convex::Hull(ref hull) => {
                let (vertices, normal) = hull.support_face(local);
                SupportFace::new(vertices.map(to_world), self.axes * normal)
            }
            Convex::Triangle(triangle) => {
                // A triangle is solid from both sides, so it turns whichever face is wanted.
                let to_world = |vertex: Vec3| to_world(vertex * self.scale);
                let [a, b, c] = triangle.vertices();
                let front = triangle.normal;
                if front.dot(local) < 0.0 {
                    SupportFace::new([a, c, b].map(to_world), self.axes * -front)
                } else {
                    SupportFace::new([a, b, c].map(to_world), self.axes * front)
                }
            }
        }
    }

    /// The normal of [`Self::support_face`], without its vertices.
    #[inline(always)]
    pub fn face_normal(&self, direction: Vec3) -> Vec3 {
        let Convex::Triangle(triangle) = self.convex else {
            return self.support_face(direction).normal;
        };
        let front = self.axes * triangle.normal;
        if front.dot(direction) < 0.0 { -front } else { front }
    }

    /// The face of a box that looks most nearly along a direction in the box's own frame.
    #[inline]
    fn box_face(&self, half_extents: Vec3, direction: Vec3) -> SupportFace {
        // The face is across the axis with the direction's largest component.
        let size = direction.abs();
        let axis = if size.x >= size.y && size.x >= size.z {
            0
        } else if size.z > size.y {
            2
        } else {
            1
        };
        let sign = direction[axis].signum();

        // Mirroring `u` on a negative face keeps its vertices anticlockwise.
        let axes = self.axes.columns();
        let u_axis = (axis + 1) % 3;
        let v_axis = (axis + 2) % 3;
        let u = axes[u_axis] * (sign * half_extents[u_axis]);
        let v = axes[v_axis] * half_extents[v_axis];

        let centre = self.position + axes[axis] * (sign * half_extents[axis]);
        let vertices = [centre + u + v, centre - u + v, centre - u - v, centre + u - v];
        SupportFace::new(vertices, axes[axis] * sign)
    }
}
