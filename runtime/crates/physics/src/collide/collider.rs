//! A collider: an authored shape, flattened into convex parts about its centre of mass.

use std::sync::Arc;

use feelwright_math::{Digest, Mat3, Quat, Vec3};

use super::hull::{Hull, point_inertia};
use super::mesh::MeshTopology;
use super::{Convex, PosedConvex, incline};
use crate::aabb::Aabb;
use crate::box_sweep::BoxSweep;
use crate::wide_tree::WideTree;
use crate::{Pose, Shape};

/// The index of a part in its collider.
#[derive(Clone, Copy, Debug, Default, Digest, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) struct PartId(pub u32);

/// One convex part of a collider.
#[derive(Debug)]
pub(crate) struct ColliderPart {
    pub convex: Convex,
    /// The part's origin, relative to the collider's centre of mass.
    pub position: Vec3,
    /// The part's rotation in the collider. `None` stands for the identity, and saves a product.
    pub rotation: Option<Quat>,
}

/// The geometry of a body. It never changes once it is built.
///
/// The scales of one mesh share their parts, topology and tree, which are all at a scale of 1.
#[derive(Debug, Default)]
pub(crate) struct Collider {
    pub parts: Arc<[ColliderPart]>,
    /// The factor on the parts' positions and sizes. It is 1 for any shape but a mesh.
    pub scale: f32,
    /// The centre of mass, relative to the shape's origin. A mesh has it at the origin.
    pub centre_of_mass: Vec3,
    pub volume: f32,
    /// The inertia tensor about the centre of mass, for a density of 1.
    pub inertia: Mat3,
    /// The distance from the centre of mass to the furthest point, or more.
    pub bounding_radius: f32,
    /// The bounding radius of the parts' cores. It is the most that the surface can advance on anything for each
    /// radian of rotation, since a ball that spins about its centre gets no nearer.
    pub core_radius: f32,
    /// Half of the least width of any part along that part's own axes.
    pub min_half_width: f32,
    /// How the triangles are joined, if it is a mesh.
    pub topology: Option<Arc<MeshTopology>>,
    /// The box around all the parts, in the collider's own frame.
    local_bounds: Aabb,
    /// A collider of one part has no tree.
    part_tree: Option<Arc<WideTree>>,
}

impl Collider {
    /// Builds any shape but a mesh, or says what is wrong with it.
    pub fn new(shape: &Shape) -> Result<Self, String> {
        let mut parts = Vec::new();
        flatten(shape, Vec3::ZERO, Quat::IDENTITY, &mut parts)?;

        // The centre of mass is the mean of the parts' centres, weighted by volume. A lone part's is taken as it is,
        // so that the part ends up exactly at the centre.
        let mut volume = 0.0;
        let mut first_moment = Vec3::ZERO;
        for part in &parts {
            let part_volume = part.convex.mass_properties().volume;
            volume += part_volume;
            first_moment += part.position * part_volume;
        }
        let centre_of_mass = if let [only] = &parts[..] {
            only.position
        } else {
            first_moment * (1.0 / volume)
        };

        // By the parallel axis theorem, each part adds R I Rᵀ and the inertia of its mass at its centre.
        let mut inertia = Mat3::default();
        for part in &mut parts {
            part.position -= centre_of_mass;
            let own = part.convex.mass_properties();
            let axes = Mat3::from(part.rotation.unwrap_or_default());
            let of_offset = point_inertia(part.position).scaled(Vec3::splat(own.volume));
            inertia = inertia + axes * own.inertia * axes.transposed() + of_offset;
        }

        // A size that is zero or not finite shows up in the volume or in the inertia.
        let is_valid = volume > 0.0 && inertia.columns().iter().all(|column| column.is_finite());
        if !is_valid {
            return Err("a shape's sizes must be finite and above zero".to_owned());
        }
        Ok(Self {
            centre_of_mass,
            volume,
            inertia,
            ..Self::from_parts(parts)
        })
    }

    /// Builds a collider with no mass, and works out its sizes, bounds and tree.
    pub(super) fn from_parts(parts: Vec<ColliderPart>) -> Self {
        let mut collider = Self {
            scale: 1.0,
            min_half_width: f32::MAX,
            ..Self::default()
        };
        let mut part_bounds = Vec::with_capacity(parts.len());
        for (id, part) in (0..).map(PartId).zip(&parts) {
            let posed = part.posed(Vec3::ZERO, Quat::IDENTITY, 1.0);

            // By the triangle inequality, no point of the core is further than this from the centre of mass.
            let core_radius = posed.position.length() + part.convex.core_bounding_radius();
            collider.core_radius = collider.core_radius.max(core_radius);
            collider.bounding_radius = collider.bounding_radius.max(core_radius + part.convex.radius());

            // The widths are measured along the part's own axes.
            let unrotated = PosedConvex {
                axes: Mat3::IDENTITY,
                ..posed
            };
            let half = unrotated.bounds().half_extents();
            collider.min_half_width = collider.min_half_width.min(half.x).min(half.y).min(half.z);

            // The default box holds the origin, which a mesh may be far from, so the first part's replaces it.
            let bounds = posed.bounds();
            collider.local_bounds = if id == PartId(0) {
                bounds
            } else {
                collider.local_bounds.union(bounds)
            };
            part_bounds.push((id.0, bounds));
        }

        if parts.len() > 1 {
            let mut part_tree = WideTree::default();
            part_tree.build(&mut part_bounds);
            collider.part_tree = Some(Arc::new(part_tree));
        }
        collider.parts = parts.into();
        collider
    }

    /// The collider of a mesh, grown about its origin by a positive factor.
    pub(super) fn scaled(&self, factor: f32) -> Self {
        Self {
            parts: Arc::clone(&self.parts),
            scale: self.scale * factor,
            bounding_radius: self.bounding_radius * factor,
            core_radius: self.core_radius * factor,
            min_half_width: self.min_half_width * factor,
            topology: self.topology.clone(),
            local_bounds: Aabb {
                min: self.local_bounds.min * factor,
                max: self.local_bounds.max * factor,
            },
            part_tree: self.part_tree.clone(),
            ..*self
        }
    }

    /// Places the collider with its centre of mass at a position.
    #[inline]
    pub fn with_centre_at(&self, position: Vec3, rotation: Quat) -> PosedCollider<'_> {
        PosedCollider {
            collider: self,
            position,
            rotation,
        }
    }

    /// Places the collider with its shape's origin at a pose.
    pub fn with_origin_at(&self, pose: Pose) -> PosedCollider<'_> {
        let rotation = Quat::from(pose.rotation);
        let position = Vec3::from(pose.position) + rotation.rotate(self.centre_of_mass);
        self.with_centre_at(position, rotation)
    }

    pub fn part_ids(&self) -> impl Iterator<Item = PartId> + use<> {
        (0..self.parts.len() as u32).map(PartId)
    }
}

impl ColliderPart {
    /// Places the part, given its collider's centre of mass, rotation and scale.
    #[inline]
    fn posed(&self, centre: Vec3, rotation: Quat, scale: f32) -> PosedConvex<'_> {
        let position = if self.position == Vec3::ZERO {
            centre
        } else {
            centre + rotation.rotate(self.position * scale)
        };
        PosedConvex {
            convex: &self.convex,
            position,
            axes: self.rotation.map_or(rotation, |own| rotation * own).into(),
            scale,
        }
    }
}

/// A collider in world space.
#[derive(Clone, Copy)]
pub(crate) struct PosedCollider<'a> {
    pub collider: &'a Collider,
    /// Where the centre of mass is.
    pub position: Vec3,
    pub rotation: Quat,
}

impl<'a> PosedCollider<'a> {
    #[inline]
    pub fn part(self, PartId(index): PartId) -> PosedConvex<'a> {
        self.collider.parts[index as usize].posed(self.position, self.rotation, self.collider.scale)
    }

    pub fn parts(self) -> impl Iterator<Item = PosedConvex<'a>> {
        self.collider.part_ids().map(move |id| self.part(id))
    }

    /// The box around the collider. It is tight for one part, and for more it is the local box rotated.
    #[inline]
    pub fn bounds(self) -> Aabb {
        if self.collider.parts.len() == 1 {
            self.part(PartId(0)).bounds()
        } else {
            self.collider
                .local_bounds
                .transformed(self.rotation.into(), self.position)
        }
    }

    /// Calls `visit` with each part that a box in world space may hit as it moves by `displacement`.
    pub fn visit_parts_hit_by(self, moving: Aabb, displacement: Vec3, mut visit: impl FnMut(PartId)) {
        if let Some(tree) = &self.collider.part_tree {
            return tree.visit_all(&self.local_sweep(moving, displacement), |id| visit(PartId(id)));
        }
        self.cast_at_parts(moving, displacement, |id| {
            visit(id);
            1.0
        });
    }

    /// Does the same, with the nearer parts mostly first. `visit` returns the fraction of the displacement beyond which
    /// no more parts are wanted.
    #[inline]
    pub fn cast_at_parts(self, moving: Aabb, displacement: Vec3, mut visit: impl FnMut(PartId) -> f32) {
        let sweep = self.local_sweep(moving, displacement);
        if let Some(tree) = &self.collider.part_tree {
            tree.cast(&sweep, 1.0, &mut |id| visit(PartId(id)));
            return;
        }

        let Aabb { min, max } = self.collider.local_bounds;
        let unscale = 1.0 / self.collider.scale;
        let only_part = Aabb {
            min: min * unscale,
            max: max * unscale,
        };
        if sweep.meets(&only_part, 1.0) {
            visit(PartId(0));
        }
    }

    fn local_sweep(self, moving: Aabb, displacement: Vec3) -> BoxSweep {
        // The tree is in the collider's own frame and at a scale of 1, so the box is brought there.
        let to_local = Mat3::from(self.rotation)
            .transposed()
            .scaled(Vec3::splat(1.0 / self.collider.scale));
        let relative = Aabb {
            min: moving.min - self.position,
            max: moving.max - self.position,
        };
        BoxSweep::new(relative.transformed(to_local, Vec3::ZERO), to_local * displacement)
    }
}

/// Appends the convex parts of a shape, through any depth of compounds. Each part's origin is its centre of mass.
fn flatten(shape: &Shape, mut position: Vec3, rotation: Quat, parts: &mut Vec<ColliderPart>) -> Result<(), String> {
    let convex = match *shape {
        Shape::Box { size } => Convex::Box {
            half_extents: Vec3::from(size) * 0.5,
        },
        Shape::Sphere { radius } | Shape::Capsule { radius, length: 0.0 } => Convex::Sphere { radius },
        Shape::Capsule { radius, length } => Convex::Capsule {
            radius,
            half_length: length * 0.5,
        },
        Shape::Hull { ref points } => {
            let (hull, centre_of_mass) = Hull::new(points)?;
            position += rotation.rotate(centre_of_mass);
            Convex::Hull(Box::new(hull))
        }
        Shape::Ramp(ref ramp) => {
            let (hull, centre_of_mass) = incline::wedge(ramp)?;
            position += rotation.rotate(centre_of_mass);
            Convex::Hull(Box::new(hull))
        }
        Shape::Stairs(ref stairs) => {
            for step in incline::steps(stairs)? {
                let block = Shape::Box { size: step.size };
                flatten(&block, position + rotation.rotate(step.centre), rotation, parts)?;
            }
            return Ok(());
        }
        Shape::Compound { parts: ref children } => {
            if children.is_empty() {
                return Err("a compound needs at least one part".to_owned());
            }
            for child in children {
                let child_position = position + rotation.rotate(child.position.into());
                let child_rotation = rotation * Quat::from_degrees(child.rotation);
                flatten(&child.shape, child_position, child_rotation, parts)?;
            }
            return Ok(());
        }
        Shape::Mesh { .. } => {
            return Err("a mesh can only be the whole shape of a body that is given its triangles".to_owned());
        }
    };

    parts.push(ColliderPart {
        convex,
        position,
        rotation: (rotation != Quat::IDENTITY).then_some(rotation),
    });
    Ok(())
}
