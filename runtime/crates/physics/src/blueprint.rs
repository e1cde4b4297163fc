//! An authored body, built into what the simulation needs.

use std::sync::Arc;

use feelwright_math::{Mat3, Quat, Shared, Vec3, vec3};
use feelwright_params::{Finding, ParamPath};

use crate::collide::{Collider, Convex};
use crate::{Body, BodyKind, Material, Pose, TriangleMesh};

/// A body that is ready to be added to worlds. Cloning is cheap.
#[derive(Clone, Debug, PartialEq)]
pub struct Blueprint(pub(crate) Shared<BlueprintData>);

#[derive(Clone, Debug)]
pub(crate) struct BlueprintData {
    pub authored: Body,
    pub material: Material,
    pub collider: Arc<Collider>,
    pub mass: f32,
    /// Along each of the world's axes. Zero unless it is dynamic.
    pub inverse_mass: Vec3,
    /// In its own frame, about its centre of mass.
    pub inertia: Mat3,
    pub inverse_inertia: Mat3,
}

impl PartialEq for BlueprintData {
    fn eq(&self, other: &Self) -> bool {
        let same_triangles = self.collider.topology.is_none() || Arc::ptr_eq(&self.collider, &other.collider);
        self.authored == other.authored && self.material == other.material && same_triangles
    }
}

/// One convex piece of a body, to draw.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Solid {
    /// A ball.
    Sphere {
        /// In metres.
        radius: f32,
    },
    /// Along Y, with `length` between the centres of its ends.
    Capsule {
        /// In metres.
        radius: f32,
        /// In metres.
        length: f32,
    },
    /// A box.
    Box {
        /// The full length of each side, in metres.
        size: [f32; 3],
    },
    /// A hull, or one triangle of a mesh. Each face's corners run anticlockwise seen from outside.
    Faces(Vec<Vec<[f32; 3]>>),
}

fn at(field: &str, message: impl Into<String>) -> Finding {
    Finding::new(ParamPath::new([field]), message)
}

impl Blueprint {
    /// Works out the body's collider, mass and inertia. A mesh needs [`Blueprint::of_mesh`].
    pub fn new(body: &Body, material: &Material) -> Result<Self, Finding> {
        Self::build(
            body,
            material,
            Arc::new(Collider::new(&body.shape).map_err(|cause| at("shape", cause))?),
        )
    }

    /// A static or kinematic body that collides as these triangles, whatever its `shape` says.
    pub fn of_mesh(body: &Body, material: &Material, mesh: &TriangleMesh) -> Result<Self, Finding> {
        match body.kind {
            BodyKind::Dynamic => Err(at(
                "kind",
                "a mesh has no inside, so it cannot be dynamic; make it static, or use hulls",
            )),
            _ => Self::build(body, material, Arc::clone(&mesh.0)),
        }
    }

    fn build(body: &Body, material: &Material, collider: Arc<Collider>) -> Result<Self, Finding> {
        for (field, vector) in [("position", body.position), ("rotation", body.rotation)] {
            if !Vec3::from(vector).is_finite() {
                return Err(at(field, format!("`{field}` cannot be {vector:?}")));
            }
        }
        let (mass, dynamic) = (
            body.mass.unwrap_or(collider.volume * material.density),
            body.kind == BodyKind::Dynamic,
        );
        let inertia = collider
            .inertia
            .scaled(Vec3::splat(if dynamic { mass / collider.volume } else { 0.0 }));
        let size = inertia.x.x + inertia.y.y + inertia.z.z;
        if dynamic && !(mass > 0.0 && mass.is_normal() && size.is_normal()) {
            return Err(at(
                "mass",
                format!("a body of this size cannot be simulated with a mass of {mass} kg"),
            ));
        }
        // Scaled first, since the determinant of a speck or a mountain would be out of range.
        let shrink = Vec3::splat(if dynamic { 1.0 / size } else { 0.0 });
        Ok(Self(Shared::new(BlueprintData {
            authored: body.clone(),
            material: material.clone(),
            mass,
            inverse_mass: vec3(1.0, 1.0, f32::from(!body.planar)) * if dynamic { 1.0 / mass } else { 0.0 },
            inertia,
            inverse_inertia: inertia.scaled(shrink).inverse().scaled(shrink),
            collider,
        })))
    }

    /// The same body, starting somewhere else. Its collider is shared.
    pub fn moved(&self, position: [f32; 3]) -> Result<Self, Finding> {
        Self::build(
            &Body {
                position,
                ..self.body().clone()
            },
            self.material(),
            Arc::clone(&self.0.collider),
        )
    }

    /// The body as it was authored.
    pub fn body(&self) -> &Body {
        &self.0.authored
    }

    /// What it is made of.
    pub fn material(&self) -> &Material {
        &self.0.material
    }

    /// In kilograms.
    pub fn mass(&self) -> f32 {
        self.0.mass
    }

    /// The lowest and the highest corner of a box around it, at a pose.
    pub fn bounds(&self, pose: Pose) -> [[f32; 3]; 2] {
        let (position, rotation) = self.0.collider.centred(pose);
        let bounds = self.0.collider.bounds(position, rotation);
        [bounds.min.into(), bounds.max.into()]
    }

    /// A number that blueprints share only if they share their solids, for as long as this one is kept. Meshes that
    /// were made to draw it can be filed under it.
    #[doc(hidden)]
    pub fn solids_key(&self) -> usize {
        Arc::as_ptr(&self.0.collider).addr()
    }

    /// Its convex pieces, each with its pose in the body's own frame.
    pub fn solids(&self) -> impl Iterator<Item = (Pose, Solid)> {
        self.0.collider.parts.iter().map(|part| {
            let solid = match part.convex {
                Convex::Sphere { radius } => Solid::Sphere { radius },
                Convex::Capsule { radius, half } => Solid::Capsule {
                    radius,
                    length: 2.0 * half,
                },
                Convex::Box { half } => Solid::Box {
                    size: (half * 2.0).into(),
                },
                Convex::Triangle(corners) => Solid::Faces(vec![corners.map(Into::into).into()]),
                Convex::Hull(ref hull) => {
                    let corner = |place: &u16| hull.corners[usize::from(*place)].into();
                    Solid::Faces(
                        hull.faces
                            .iter()
                            .map(|face| face.corners.iter().map(corner).collect())
                            .collect(),
                    )
                }
            };
            let (position, rotation) = (
                self.0.collider.centre_of_mass + part.position,
                part.rotation.unwrap_or(Quat::IDENTITY),
            );
            (
                Pose {
                    position: position.into(),
                    rotation: rotation.into(),
                },
                solid,
            )
        })
    }
}
