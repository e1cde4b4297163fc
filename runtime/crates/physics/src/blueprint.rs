//! A blueprint: an authored body, built into the collider and mass properties that the simulation needs.

use std::sync::Arc;

use feelwright_math::{Link, Mat3, Persist, Quat, Shared, Vec3, vec3};
use feelwright_params::{Finding, ParamPath};

use crate::collide::{Collider, Convex};
use crate::{Body, BodyKind, Material, Pose, TriangleMesh};

/// A body definition that has been checked and built, and is ready to be added to worlds. Cloning is cheap.
#[derive(Clone, Debug, PartialEq, Persist)]
#[doc(alias = "BodyDef", alias = "BodyCreationSettings", alias = "prefab")]
pub struct Blueprint(pub(crate) Shared<BlueprintData>);

/// What never changes about a body. Every body that is made from one blueprint shares it.
#[derive(Clone, Debug)]
pub(crate) struct BlueprintData {
    pub authored: Body,
    pub material: Material,
    pub collider: Arc<Collider>,
    pub mass: f32,
    /// The inverse mass along each of the world's axes. It is zero along Z for a planar body, and along all three for
    /// one that is not dynamic.
    pub inverse_mass: Vec3,
    /// The inertia tensor in the body's own frame, about its centre of mass. It is zero unless the body is dynamic.
    pub inertia: Mat3,
    pub inverse_inertia: Mat3,
}

impl PartialEq for BlueprintData {
    fn eq(&self, other: &Self) -> bool {
        // All else follows from the settings, but a mesh's triangles come from outside them.
        let same_triangles = self.collider.topology.is_none()
            || (Arc::ptr_eq(&self.collider.parts, &other.collider.parts)
                && self.collider.scale == other.collider.scale);
        self.authored == other.authored && self.material == other.material && same_triangles
    }
}

/// The geometry of one convex part of a body, for drawing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Solid {
    /// A sphere.
    Sphere {
        /// The radius, in metres.
        radius: f32,
    },
    /// A capsule along Y.
    Capsule {
        /// The radius, in metres.
        radius: f32,
        /// The distance between the centres of its ends, in metres.
        length: f32,
    },
    /// A box.
    Box {
        /// The full length of each side, in metres.
        size: [f32; 3],
    },
    /// A hull, or one triangle of a mesh. Each face's vertices run anticlockwise seen from outside.
    Faces(Vec<Vec<[f32; 3]>>),
}

impl Solid {
    fn from_convex(convex: &Convex, scale: f32) -> Self {
        match *convex {
            Convex::Sphere { radius } => Self::Sphere { radius },
            Convex::Capsule { radius, half_length } => Self::Capsule {
                radius,
                length: 2.0 * half_length,
            },
            Convex::Box { half_extents } => Self::Box {
                size: (half_extents * 2.0).into(),
            },
            Convex::Triangle(triangle) => {
                Self::Faces(vec![triangle.vertices().map(|vertex| (vertex * scale).into()).into()])
            }
            Convex::Hull(ref hull) => {
                let faces = hull.polygons().map(|vertices| vertices.map(Into::into).collect());
                Self::Faces(faces.collect())
            }
        }
    }
}

fn error_at(field: &str, message: impl Into<String>) -> Finding {
    Finding::new(ParamPath::new([field]), message)
}

impl Blueprint {
    /// Works out the body's collider, mass and inertia. A mesh needs [`Blueprint::of_mesh`].
    pub fn new(body: &Body, material: &Material) -> Result<Self, Finding> {
        let collider = Collider::new(&body.shape).map_err(|cause| error_at("shape", cause))?;
        Self::build(body, material, Arc::new(collider))
    }

    /// Builds a static or kinematic body that collides as these triangles, whatever its `shape` says.
    pub fn of_mesh(body: &Body, material: &Material, mesh: &TriangleMesh) -> Result<Self, Finding> {
        match body.kind {
            BodyKind::Dynamic => Err(error_at(
                "kind",
                "a mesh has no inside, so it cannot be dynamic; make it static, or use hulls",
            )),
            BodyKind::Static | BodyKind::Kinematic => Self::build(body, material, Arc::clone(&mesh.0)),
        }
    }

    fn build(body: &Body, material: &Material, collider: Arc<Collider>) -> Result<Self, Finding> {
        for (field, vector) in [("position", body.position), ("rotation", body.rotation)] {
            if !Vec3::from(vector).is_finite() {
                return Err(error_at(field, format!("`{field}` cannot be {vector:?}")));
            }
        }

        if body.one_way && body.kind == BodyKind::Dynamic {
            let message = "a one-way platform cannot be dynamic; make it static or kinematic";
            return Err(error_at("one_way", message));
        }
        if body.checkpoint && !body.sensor {
            let message = "a checkpoint must be a sensor, so that characters can enter it; switch `sensor` on";
            return Err(error_at("checkpoint", message));
        }

        // The collider's inertia is for a density of 1. A body that is not dynamic gets no inertia and no inverses.
        let is_dynamic = body.kind == BodyKind::Dynamic;
        let if_dynamic = |value: f32| if is_dynamic { value } else { 0.0 };
        let mass = body.mass.unwrap_or(collider.volume * material.density);
        let density = if_dynamic(mass / collider.volume);
        let inertia = collider.inertia.scaled(Vec3::splat(density));

        let trace = inertia.x.x + inertia.y.y + inertia.z.z;
        let is_invertible = mass > 0.0 && mass.is_normal() && trace.is_normal();
        if is_dynamic && !is_invertible {
            let message = format!("a body of this size cannot be simulated with a mass of {mass} kg");
            return Err(error_at("mass", message));
        }

        // I⁻¹ = s (s I)⁻¹. Scaling by the trace keeps the determinant of a speck or a mountain within `f32`.
        let scale = Vec3::splat(if_dynamic(1.0 / trace));
        let inverse_inertia = inertia.scaled(scale).inverse().scaled(scale);
        let free_axes = vec3(1.0, 1.0, f32::from(!body.planar));

        Ok(Self(Shared::new(BlueprintData {
            authored: body.clone(),
            material: material.clone(),
            collider,
            mass,
            inverse_mass: free_axes * if_dynamic(1.0 / mass),
            inertia,
            inverse_inertia,
        })))
    }

    /// Builds the same body, starting at another position. The two share one collider.
    pub fn moved(&self, position: [f32; 3]) -> Result<Self, Finding> {
        let body = Body {
            position,
            ..self.body().clone()
        };
        Self::build(&body, self.material(), Arc::clone(&self.0.collider))
    }

    /// The body as it was authored.
    pub fn body(&self) -> &Body {
        &self.0.authored
    }

    /// The material that the body is made of.
    pub fn material(&self) -> &Material {
        &self.0.material
    }

    /// The body's mass, in kilograms.
    pub fn mass(&self) -> f32 {
        self.0.mass
    }

    /// The lowest and the highest corner of an axis-aligned box around the body, if it is at a pose.
    #[doc(alias = "aabb")]
    pub fn bounds(&self, pose: Pose) -> [[f32; 3]; 2] {
        let bounds = self.0.collider.with_origin_at(pose).bounds();
        [bounds.min.into(), bounds.max.into()]
    }

    /// A number that blueprints share only if they share their solids, for as long as this one is kept. It is a key to
    /// cache their render meshes by.
    #[doc(hidden)]
    pub fn solids_key(&self) -> usize {
        Arc::as_ptr(&self.0.collider).addr()
    }

    /// The pointer that stands for the blueprint when a state is written as bytes.
    #[doc(hidden)]
    pub fn link(&self) -> Link {
        self.0.link()
    }

    /// The blueprint that a pointer stands for, if it stands for one.
    #[doc(hidden)]
    pub fn from_link(link: &Link) -> Option<Self> {
        Shared::from_link(link).map(Self)
    }

    /// The body's convex parts, each with its pose in the body's own frame.
    pub fn solids(&self) -> impl Iterator<Item = (Pose, Solid)> {
        let collider = &self.0.collider;
        collider.parts.iter().map(|part| {
            let position = collider.centre_of_mass + part.position * collider.scale;
            let rotation = part.rotation.unwrap_or(Quat::IDENTITY);
            (
                Pose::new(position, rotation),
                Solid::from_convex(&part.convex, collider.scale),
            )
        })
    }
}
