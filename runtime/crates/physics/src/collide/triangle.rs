//! Closed forms for a mesh's triangles: their separation from spheres, capsules and boxes, and where a ray meets one.
//!
//! They cover what a body that rests or rolls on a mesh needs, and leave deep penetrations to GJK.

use feelwright_math::Vec3;

use super::convex::box_support;
use super::manifold::{MIN_REFERENCE_COSINE, sliver};
use super::primitives::{Segment, closest_points};
use super::{CAST_TOLERANCE, Convex, PosedConvex, Separation, TimeOfImpact};

/// A core that is closer to a triangle than this, in metres, may have crossed it, and gives no reliable direction.
const MIN_CORE_DISTANCE: f32 = 1e-4;
/// A box's vertex that is up to this many metres through a face is pushed back out along that face's normal.
const MAX_VERTEX_DEPTH: f32 = 0.005;

/// A triangle along the world's axes, relative to its own position, which is its first vertex.
pub(super) struct Triangle {
    position: Vec3,
    vertices: [Vec3; 3],
    /// The unit normal of the side from which the vertices run anticlockwise.
    normal: Vec3,
}

/// The closest points of a triangle and a core.
#[derive(Clone, Copy)]
struct Gap {
    on_triangle: Vec3,
    /// The vector from there to the core.
    offset: Vec3,
}

impl Triangle {
    /// Returns `None` for any other shape, and for a triangle that is too small to have a normal.
    #[inline(always)]
    pub fn of(shape: &PosedConvex) -> Option<Self> {
        let &Convex::Triangle(local) = shape.convex else {
            return None;
        };
        let to_world = |vertex: Vec3| shape.axes * (vertex * shape.scale);
        (local.normal != Vec3::ZERO).then(|| Self {
            position: shape.position,
            vertices: [Vec3::ZERO, to_world(local.second), to_world(local.third)],
            normal: shape.axes * local.normal,
        })
    }

    /// The start of an edge, and the vector along it.
    #[inline]
    fn edge(&self, index: usize) -> (Vec3, Vec3) {
        let start = self.vertices[index];
        (start, self.vertices[(index + 1) % 3] - start)
    }

    /// How far a point is outside an edge, seen along the normal, times the length of that edge.
    #[inline]
    fn overhang(&self, index: usize, point: Vec3) -> f32 {
        let (start, along) = self.edge(index);
        (point - start).dot(along.cross(self.normal))
    }

    /// A bit for each edge that a point is outside of. With none, the point is over the face.
    #[inline]
    fn edges_passed_by(&self, point: Vec3) -> u8 {
        let bit = |index: usize| u8::from(self.overhang(index, point) > 0.0) << index;
        bit(0) | bit(1) | bit(2)
    }

    /// The separation from the triangle to another shape, if a closed form gives it.
    #[inline]
    pub fn separation(&self, other: &PosedConvex) -> Option<Separation> {
        let centre = other.position - self.position;
        match *other.convex {
            Convex::Sphere { radius } => self.separation_from_sphere(centre, radius),
            Convex::Capsule { radius, .. } => {
                let half = other.half_segment();
                self.separation_from_capsule(Segment { centre, half }, radius)
            }
            Convex::Box { half_extents } => self.separation_from_box(other, centre, half_extents),
            Convex::Hull(_) | Convex::Triangle(_) => None,
        }
    }

    #[inline]
    fn separation_from_sphere(&self, centre: Vec3, radius: f32) -> Option<Separation> {
        let edges = self.edges_passed_by(centre);
        if edges == 0 {
            return Some(self.over_face(centre, self.normal_towards(centre), radius));
        }

        let gap = self.least_gap(edges, |start, along| {
            let fraction = ((centre - start).dot(along) / along.length_squared()).clamp(0.0, 1.0);
            let on_triangle = start + along * fraction;
            Gap {
                on_triangle,
                offset: centre - on_triangle,
            }
        });
        self.across(gap?, radius)
    }

    #[inline]
    fn separation_from_capsule(&self, core: Segment, radius: f32) -> Option<Separation> {
        // Name the ends by their heights on the side of the plane that the centre is on.
        let up = self.normal_towards(core.centre);
        let rise = core.half * 1.0_f32.copysign(core.half.dot(up));
        let low = core.centre - rise;
        let high = core.centre + rise;
        let edges_passed_by_low = self.edges_passed_by(low);

        if low.dot(up) < MIN_CORE_DISTANCE {
            // A core that goes through the face has to be pushed out by EPA.
            let crossing = low.lerp(high, (low.dot(up) / (low - high).dot(up)).clamp(0.0, 1.0));
            if edges_passed_by_low == 0 || self.edges_passed_by(crossing) == 0 {
                return None;
            }
        } else if edges_passed_by_low == 0 {
            return Some(self.over_face(low, up, radius));
        }

        // The core now leaves the face's prism on its way down, so an edge is closest.
        let edges = edges_passed_by_low | self.edges_passed_by(high);
        let gap = self.least_gap(edges, |start, along| {
            let half = along * 0.5;
            let edge = Segment {
                centre: start + half,
                half,
            };
            let [on_triangle, on_core] = closest_points(edge, core);
            Gap {
                on_triangle,
                offset: on_core - on_triangle,
            }
        });
        self.across(gap?, radius)
    }

    /// A box has a closed form only while its lowest vertex is over the face.
    #[inline]
    fn separation_from_box(&self, cuboid: &PosedConvex, centre: Vec3, half_extents: Vec3) -> Option<Separation> {
        let up = self.normal_towards(centre);
        let lowest = centre + cuboid.axes * box_support(half_extents, cuboid.to_local(-up));
        let is_over_face = lowest.dot(up) > -MAX_VERTEX_DEPTH && self.edges_passed_by(lowest) == 0;
        is_over_face.then(|| self.over_face(lowest, up, 0.0))
    }

    #[inline]
    fn normal_towards(&self, point: Vec3) -> Vec3 {
        if self.normal.dot(point) < 0.0 {
            -self.normal
        } else {
            self.normal
        }
    }

    /// The separation from a ball around a point that is over the face.
    #[inline]
    fn over_face(&self, point: Vec3, up: Vec3, radius: f32) -> Separation {
        let height = point.dot(up);
        Separation {
            normal: up,
            distance: height - radius,
            point: self.position + (point - up * height),
        }
    }

    /// The least of the gaps that `gap_to` finds from some of the edges, given the start of each and its vector.
    #[inline]
    fn least_gap(&self, edges: u8, gap_to: impl Fn(Vec3, Vec3) -> Gap) -> Option<Gap> {
        let mut least: Option<Gap> = None;
        for index in (0..3).filter(|index| edges & (1 << index) != 0) {
            let (start, along) = self.edge(index);
            let gap = gap_to(start, along);
            if least.is_none_or(|least| gap.offset.length_squared() < least.offset.length_squared()) {
                least = Some(gap);
            }
        }
        least
    }

    /// The separation across a gap, unless that is too short to have a direction.
    #[inline]
    fn across(&self, gap: Gap, radius: f32) -> Option<Separation> {
        let length = gap.offset.length();
        (length > MIN_CORE_DISTANCE).then(|| Separation {
            normal: gap.offset * (1.0 / length),
            distance: length - radius,
            point: self.position + gap.on_triangle,
        })
    }

    /// Clips the lowest line of a sphere or a capsule to the triangle, seen along the unit vector `up`. Calls `visit`
    /// with each end of what is left, and with its distance along `up` from the face.
    #[inline]
    pub fn clip_round_shape(&self, round: &PosedConvex, up: Vec3, mut visit: impl FnMut(Vec3, f32)) {
        let cosine = self.normal.dot(up);
        if cosine.abs() < MIN_REFERENCE_COSINE {
            return;
        }

        // The line is `middle + half t`, for `t` from -1 to 1. Each edge may cut off one end of that range.
        let middle = round.position - self.position - up * round.convex.radius();
        let half = round.half_segment();
        let mut from = -1.0_f32;
        let mut to = 1.0_f32;
        for index in 0..3 {
            let (start, along) = self.edge(index);
            let outward = along.cross(up) * cosine.signum();
            let overhang = (middle - start).dot(outward);
            let slope = half.dot(outward);
            if overhang + slope.abs() <= sliver(outward) {
                continue;
            }
            if overhang > slope.abs() {
                return;
            }
            if slope > 0.0 {
                to = to.min(-overhang / slope);
            } else if slope < 0.0 {
                from = from.max(-overhang / slope);
            }
        }
        if from > to {
            return;
        }

        let mut visit_end = |end: Vec3| visit(self.position + end, end.dot(self.normal) / cosine);
        visit_end(middle + half * from);
        if half != Vec3::ZERO {
            visit_end(middle + half * to);
        }
    }

    /// Finds where a ray meets the triangle, from either side. The triangle counts as wider by the tolerance of a
    /// cast, so that no ray slips between two.
    #[inline]
    pub fn cast_ray(&self, origin: Vec3, displacement: Vec3) -> Option<TimeOfImpact> {
        let start = origin - self.position;
        let height = self.normal.dot(start);
        let climb = self.normal.dot(displacement);
        let fraction = if height == 0.0 { 0.0 } else { -height / climb };
        if !(0.0..=1.0).contains(&fraction) {
            return None;
        }

        let crossing = start + displacement * fraction;
        let is_within = |index: usize| {
            let overhang = self.overhang(index, crossing);
            overhang <= 0.0 || overhang <= CAST_TOLERANCE * self.edge(index).1.length()
        };
        (0..3).all(is_within).then(|| TimeOfImpact {
            fraction,
            separation: Separation {
                normal: if climb > 0.0 { -self.normal } else { self.normal },
                distance: 0.0,
                point: self.position + crossing,
            },
        })
    }
}

#[cfg(test)]
mod tests {
    use feelwright_math::{Mat3, Quat, Rng, vec3};

    use super::*;
    use crate::collide::convex::LocalTriangle;
    use crate::collide::gjk;

    fn random_vector(rng: &mut Rng, reach: f32) -> Vec3 {
        vec3(
            rng.between(-reach, reach),
            rng.between(-reach, reach),
            rng.between(-reach, reach),
        )
    }

    fn randomly_posed<'a>(convex: &'a Convex, rng: &mut Rng) -> PosedConvex<'a> {
        PosedConvex {
            convex,
            position: random_vector(rng, 1.0),
            axes: Mat3::from(Quat::from_degrees(random_vector(rng, 180.0).into())),
            scale: 1.0,
        }
    }

    #[test]
    fn each_closed_form_agrees_with_gjk() {
        let shapes = [
            Convex::Sphere { radius: 0.4 },
            Convex::Capsule {
                radius: 0.2,
                half_length: 0.7,
            },
            Convex::Box {
                half_extents: vec3(0.2, 0.3, 0.4),
            },
        ];
        let mut rng = Rng::new(1);
        for shape in &shapes {
            let mut compared = 0;
            for _ in 0..5000 {
                let local = LocalTriangle::new(random_vector(&mut rng, 3.0), random_vector(&mut rng, 3.0));
                let convex = Convex::Triangle(local);
                let posed = randomly_posed(&convex, &mut rng);
                let other = randomly_posed(shape, &mut rng);
                let Some(found) = Triangle::of(&posed).unwrap().separation(&other) else {
                    continue;
                };

                let expected = gjk::separation(&posed, &other);
                let is_apart = expected.distance + shape.radius() > 0.01;
                let tolerance = if is_apart { 1e-4 } else { MAX_VERTEX_DEPTH };
                assert!(
                    (found.distance - expected.distance).abs() < tolerance,
                    "{found:?} is not {expected:?}"
                );
                assert!(
                    !is_apart || found.normal.dot(expected.normal) > 0.999,
                    "{found:?} is not {expected:?}"
                );
                compared += 1;
            }
            assert!(compared > 100, "only {compared} of {shape:?} had a closed form");
        }
    }
}
