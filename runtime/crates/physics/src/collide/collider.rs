//! A shape, built into convex parts.

use feelwright_math::{Digest, Mat3, Quat, Vec3};

use super::hull::{Hull, point_inertia};
use super::mesh::Topology;
use super::{Convex, Placed};
use crate::bounds::Bounds;
use crate::broad::Tree;
use crate::{Pose, Shape};

/// A place among a collider's parts.
#[derive(Clone, Copy, Debug, Default, Digest, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) struct PartId(pub u32);

#[derive(Debug)]
pub(crate) struct Piece {
    pub convex: Convex,
    /// From the collider's centre of mass.
    pub position: Vec3,
    /// `None` where it is not turned.
    pub rotation: Option<Quat>,
}

#[derive(Debug, Default)]
pub(crate) struct Collider {
    pub parts: Vec<Piece>,
    /// From the shape's origin to its centre of mass.
    pub centre_of_mass: Vec3,
    pub volume: f32,
    /// About its centre of mass, for a density of 1.
    pub inertia: Mat3,
    /// From its centre of mass to its furthest point.
    pub bounding_radius: f32,
    /// How far its surface can move towards something for each radian that it turns.
    pub swing: f32,
    /// Half the least width of any part.
    pub thinness: f32,
    /// Of a mesh.
    pub topology: Option<Topology>,
    bounds: Bounds,
    tree: Tree<PartId>,
}

impl Collider {
    pub fn new(shape: &Shape) -> Result<Self, String> {
        let mut parts = Vec::new();
        flatten(shape, Vec3::ZERO, Quat::IDENTITY, &mut parts)?;
        let (mut volume, mut moment) = (0.0, Vec3::ZERO);
        for (part, share) in parts.iter().map(|part| (part, part.convex.volume_and_inertia().0)) {
            (volume, moment) = (volume + share, moment + part.position * share);
        }
        let centre = if let [only] = &parts[..] {
            only.position
        } else {
            moment * (1.0 / volume)
        };
        let mut inertia = Mat3::default();
        for part in &mut parts {
            part.position -= centre;
            let ((share, own), axes) = (
                part.convex.volume_and_inertia(),
                Mat3::from(part.rotation.unwrap_or_default()),
            );
            inertia =
                inertia + axes * own * axes.transposed() + point_inertia(part.position).scaled(Vec3::splat(share));
        }
        match volume > 0.0 && inertia.columns().iter().all(|column| column.is_finite()) {
            true => Ok(Self {
                centre_of_mass: centre,
                volume,
                inertia,
                ..Self::of_parts(parts)
            }),
            false => Err("a shape's sizes must be finite and above zero".to_owned()),
        }
    }

    pub(super) fn of_parts(parts: Vec<Piece>) -> Self {
        let mut made = Self {
            parts,
            thinness: f32::MAX,
            ..Self::default()
        };
        for id in (0..made.parts.len() as u32).map(PartId) {
            let placed = made.part(id, Vec3::ZERO, Quat::IDENTITY);
            let (bounds, swing) = (placed.bounds(), placed.position.length() + placed.convex.core_reach());
            let own = Placed {
                axes: Mat3::IDENTITY,
                ..placed
            }
            .bounds()
            .half();
            made.bounding_radius = made.bounding_radius.max(swing + placed.convex.radius());
            (made.swing, made.thinness) = (made.swing.max(swing), made.thinness.min(own.x).min(own.y).min(own.z));
            made.bounds = if id.0 == 0 { bounds } else { made.bounds.union(bounds) };
            made.tree.insert(id, bounds);
        }
        made
    }

    /// One part, with the collider's centre of mass at a position.
    #[inline]
    pub fn part(&self, PartId(place): PartId, position: Vec3, rotation: Quat) -> Placed<'_> {
        let part = &self.parts[place as usize];
        let position = if part.position == Vec3::ZERO {
            position
        } else {
            position + rotation.rotate(part.position)
        };
        Placed {
            convex: &part.convex,
            position,
            axes: part.rotation.map_or(rotation, |own| rotation * own).into(),
        }
    }

    /// Where its centre of mass is, and its rotation, when its origin is at a pose.
    pub fn centred(&self, pose: Pose) -> (Vec3, Quat) {
        let rotation = Quat::from(pose.rotation);
        (
            Vec3::from(pose.position) + rotation.rotate(self.centre_of_mass),
            rotation,
        )
    }

    pub fn ids(&self) -> impl Iterator<Item = PartId> + use<> {
        (0..self.parts.len() as u32).map(PartId)
    }

    #[inline]
    pub fn bounds(&self, position: Vec3, rotation: Quat) -> Bounds {
        match self.parts.len() {
            1 => self.part(PartId(0), position, rotation).bounds(),
            _ => self.bounds.placed(rotation.into(), position),
        }
    }

    /// Calls `visit` with each part that a box in the world may meet along its travel.
    pub fn parts_near(&self, position: Vec3, rotation: Quat, moving: Bounds, travel: Vec3, visit: impl FnMut(PartId)) {
        let back = Mat3::from(rotation).transposed();
        let (moving, travel) = (
            Bounds {
                min: moving.min - position,
                max: moving.max - position,
            }
            .placed(back, Vec3::ZERO),
            back * travel,
        );
        self.tree.visit(|bounds| bounds.meets(&moving, travel), visit);
    }
}

fn flatten(shape: &Shape, mut position: Vec3, rotation: Quat, parts: &mut Vec<Piece>) -> Result<(), String> {
    let convex = match *shape {
        Shape::Box { size } => Convex::Box {
            half: Vec3::from(size) * 0.5,
        },
        Shape::Sphere { radius } | Shape::Capsule { radius, length: 0.0 } => Convex::Sphere { radius },
        Shape::Capsule { radius, length } => Convex::Capsule {
            radius,
            half: length * 0.5,
        },
        Shape::Hull { ref points } => {
            let (hull, centre) = Hull::new(points)?;
            position += rotation.rotate(centre);
            Convex::Hull(Box::new(hull))
        }
        Shape::Compound { parts: ref inner } if inner.is_empty() => {
            return Err("a compound needs at least one part".to_owned());
        }
        Shape::Compound { parts: ref inner } => {
            return inner.iter().try_for_each(|part| {
                let turned = rotation * Quat::from_degrees(part.rotation);
                flatten(
                    &part.shape,
                    position + rotation.rotate(part.position.into()),
                    turned,
                    parts,
                )
            });
        }
        Shape::Mesh { .. } => {
            return Err("a mesh can only be the whole shape of a body that is given its triangles".to_owned());
        }
    };
    parts.push(Piece {
        convex,
        position,
        rotation: Some(rotation).filter(|it| *it != Quat::IDENTITY),
    });
    Ok(())
}
