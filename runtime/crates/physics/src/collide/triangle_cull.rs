//! Culls the triangles of a mesh that cannot give a moving shape a contact in this tick, eight at a time.
//!
//! A box around a fast or spinning body holds many triangles, and few of them matter. A triangle is left out if the
//! shape stays clear of its plane, or stays so far beside it that it could only meet an internal edge.

use feelwright_math::wide::{Lanes, Simd, Stored, WIDTH, Wide};
use feelwright_math::{Mat3, Vec3, vectorised};

use super::mesh::MeshTopology;
use super::{Collider, Convex, PartId, PosedCollider, PosedConvex};
use crate::box_sweep::ROUNDING_SHARE;

/// The shape counts as this many metres nearer than it is, which covers what an edge does not clip.
const SLACK: f32 = 0.002;

/// A moving shape, in the frame and at the scale in which a mesh keeps its triangles.
pub(crate) struct TriangleCull<'a> {
    mesh: &'a Collider,
    topology: &'a MeshTopology,
    /// The centre of a box that holds the shape's core, and the vectors from there to three of its faces.
    centre: Vec3,
    half_axes: [Vec3; 3],
    displacement: Vec3,
    /// A triangle within this distance of the core may touch the shape.
    reach: f32,
    slack: f32,
}

/// Up to [`WIDTH`] triangles, as a mesh keeps them.
#[derive(Default)]
struct Triangles {
    position: Vec3<Lanes>,
    second: Vec3<Lanes>,
    third: Vec3<Lanes>,
    normal: Vec3<Lanes>,
    bend_sine: Lanes,
}

impl<'a> TriangleCull<'a> {
    /// Prepares for a shape that moves by `displacement` relative to a collider, and may touch what is within
    /// `margin`. Returns `None` if the collider is not a mesh.
    pub fn new(posed: PosedCollider<'a>, shape: &PosedConvex, displacement: Vec3, margin: f32) -> Option<Self> {
        let mesh = posed.collider;
        let topology = mesh.topology.as_deref()?;
        let unscale = 1.0 / mesh.scale;
        let to_local = Mat3::from(posed.rotation).transposed().scaled(Vec3::splat(unscale));

        let rounding = ROUNDING_SHARE * (shape.position.length() + posed.position.length());
        let axes = to_local * shape.axes.scaled(shape.core_half_extents());
        Some(Self {
            mesh,
            topology,
            centre: to_local * (shape.position - posed.position),
            half_axes: axes.columns(),
            displacement: to_local * displacement,
            reach: (shape.convex.radius() + margin) * unscale,
            slack: (SLACK + rounding) * unscale,
        })
    }

    /// Drops the triangles that cannot give a contact from a list.
    pub fn retain(&self, ids: &mut Vec<PartId>) {
        let mut kept_count = 0;
        for start in (0..ids.len()).step_by(WIDTH) {
            let end = ids.len().min(start + WIDTH);
            let triangles = self.gather(&ids[start..end]);
            let culled_lanes = vectorised!(simd => self.culled_lanes(simd, &triangles));

            // Every id is written, and is kept by counting it, since the answers are too random to branch on.
            for (lane, index) in (start..end).enumerate() {
                ids[kept_count] = ids[index];
                kept_count += usize::from(culled_lanes & (1 << lane) == 0);
            }
        }
        ids.truncate(kept_count);
    }

    #[inline]
    fn gather(&self, ids: &[PartId]) -> Triangles {
        let mut triangles = Triangles::default();
        for (lane, &id) in ids.iter().enumerate().take(WIDTH) {
            let part = &self.mesh.parts[id.0 as usize];
            if let Convex::Triangle(triangle) = &part.convex {
                triangles.position.set_lane(lane, part.position);
                triangles.second.set_lane(lane, triangle.second);
                triangles.third.set_lane(lane, triangle.third);
                triangles.normal.set_lane(lane, triangle.normal);
                triangles.bend_sine.0[lane] = self.topology.bend_sine(id);
            }
        }
        triangles
    }

    /// A bit for each triangle that cannot give a contact.
    #[inline(always)]
    fn culled_lanes<S: Simd>(&self, simd: S, triangles: &Triangles) -> u8 {
        let zero = Wide::splat(simd, 0.0);
        let centre = Vec3::all(simd, self.centre) - triangles.position.on(simd);
        let second = triangles.second.on(simd);
        let third = triangles.third.on(simd);
        let normal = triangles.normal.on(simd);

        // The shape may stay clear of the triangle's plane on either side.
        let clearance = Wide::splat(simd, self.reach + self.slack);
        let mut culled = self.least_along(simd, centre, normal).above(clearance);
        culled |= self.least_along(simd, centre, -normal).above(clearance);

        // A touch is within reach of the core, so a gap this wide beside an edge tilts it by more than the bend.
        let min_gap = triangles.bend_sine.on(simd) * self.reach + self.slack;
        for (offset, edge) in [(centre, second), (centre - second, third - second), (centre, -third)] {
            // `outward` is as long as the edge, and scales the gap by that.
            let outward = edge.cross(normal);
            let gap = self.least_along(simd, offset, outward);
            culled |= gap.above(zero) & (gap * gap).above(min_gap * min_gap * outward.length_squared());
        }
        culled
    }

    /// The least `point · direction` over the core's box in the whole tick, if its centre starts at `centre`.
    #[inline(always)]
    fn least_along<S: Simd>(&self, simd: S, centre: Vec3<Wide<S>>, direction: Vec3<Wide<S>>) -> Wide<S> {
        let travel = Vec3::all(simd, self.displacement).dot(direction);
        let mut least = centre.dot(direction) + travel.min(travel.like(0.0));
        for half_axis in self.half_axes {
            least = least - Vec3::all(simd, half_axis).dot(direction).abs();
        }
        least
    }
}

#[cfg(test)]
mod tests {
    use feelwright_math::{Quat, Rng, vec3};

    use super::*;
    use crate::collide::{Manifold, TriangleMesh, separation};

    fn random_vector(rng: &mut Rng, reach: f32) -> Vec3 {
        [(); 3].map(|()| rng.between(-reach, reach)).into()
    }

    /// A grid of six by six cells about the origin, whose vertices are at random heights.
    fn bumpy_mesh(rng: &mut Rng, roughness: f32) -> TriangleMesh {
        let heights = [(); 7].map(|()| [(); 7].map(|()| rng.between(-roughness, roughness)));
        let vertex = |x: usize, z: usize| [x as f32 - 3.0, heights[x][z], z as f32 - 3.0];
        let triangles_of = |cell: usize| {
            let (x, z) = (cell / 6, cell % 6);
            let [near, far] = [vertex(x, z), vertex(x + 1, z + 1)];
            [[near, vertex(x, z + 1), far], [near, far, vertex(x + 1, z)]]
        };
        TriangleMesh::new((0..36).flat_map(triangles_of)).unwrap()
    }

    /// Whether a shape is within a margin of a triangle's face, or of an edge or vertex that is not internal.
    fn could_touch(mesh: PosedCollider, id: PartId, shape: &PosedConvex, margin: f32) -> bool {
        let triangle = mesh.part(id);
        let nearest = separation(&triangle, shape);
        if nearest.distance > margin {
            return false;
        }

        let to_local = mesh.rotation.inverse();
        let point = to_local.rotate(nearest.point - mesh.position);
        let topology = mesh.collider.topology.as_ref().unwrap();
        let face_normal = triangle.face_normal(shape.position - triangle.position);
        !topology.is_internal(id, triangle.scale, point, to_local.rotate(nearest.normal))
            || Manifold::along_normal(face_normal, &triangle, shape, margin).is_some()
    }

    #[test]
    fn no_triangle_that_could_give_a_contact_is_culled() {
        let shapes = [
            Convex::Sphere { radius: 0.4 },
            Convex::Capsule {
                radius: 0.3,
                half_length: 0.5,
            },
            Convex::Box {
                half_extents: vec3(0.2, 0.3, 0.4),
            },
        ];
        let mut rng = Rng::new(1);
        let mut culled_within_margin = 0;
        for round in 0..600 {
            let mesh = bumpy_mesh(&mut rng, [0.0, 0.02, 0.06, 0.5][round % 4]);
            let mesh = mesh.scaled(rng.between(0.5, 2.0)).unwrap();
            let rotation = Quat::from_degrees(random_vector(&mut rng, 180.0).into());
            let mesh = mesh.0.with_centre_at(random_vector(&mut rng, 5.0), rotation);

            // The shape starts a little above the mesh, or beyond its rim.
            let start = random_vector(&mut rng, 3.0).scale(vec3(1.0, 0.05, 1.0)) + Vec3::Y * 0.5;
            let shape = PosedConvex {
                convex: &shapes[round % 3],
                position: mesh.position + rotation.rotate(start),
                axes: Quat::from_degrees(random_vector(&mut rng, 180.0).into()).into(),
                scale: 1.0,
            };
            let displacement = random_vector(&mut rng, 0.2);
            let margin = rng.between(0.02, 0.4);

            let mut kept: Vec<_> = mesh.collider.part_ids().collect();
            let cull = TriangleCull::new(mesh, &shape, displacement, margin).unwrap();
            cull.retain(&mut kept);

            for id in mesh.collider.part_ids().filter(|id| !kept.contains(id)) {
                for fraction in [0.0, 0.5, 1.0] {
                    let moved = shape.translated(displacement * fraction);
                    assert!(!could_touch(mesh, id, &moved, margin), "{id:?} in round {round}");
                }
                culled_within_margin += usize::from(separation(&mesh.part(id), &shape).distance < margin);
            }
        }
        assert!(
            culled_within_margin > 100,
            "only {culled_within_margin} near triangles were culled"
        );
    }
}
