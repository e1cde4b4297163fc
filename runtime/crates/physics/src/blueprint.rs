//! An authored body, built into what the simulation needs.

use feelwright_math::{Mat3, Quat, Shared, Vec3};
use feelwright_params::Finding;

use crate::collide::Convex;
use crate::{Body, BodyKind, Material, Pose, Shape};

/// A body that is ready to be added to worlds. Cloning is cheap.
#[derive(Clone, Debug, PartialEq)]
pub struct Blueprint(pub(crate) Shared<Built>);

#[derive(Debug, PartialEq)]
pub(crate) struct Built {
    pub authored: Body,
    pub material: Material,
    pub convex: Convex,
    /// Zero unless it is dynamic.
    pub inverse_mass: Vec3,
    /// In its own frame, about its centre of mass.
    pub inertia: Mat3,
    pub inverse_inertia: Mat3,
    /// From its centre of mass to its furthest point.
    pub reach: f32,
}

impl Blueprint {
    /// Works out the body's collider, mass and inertia.
    pub fn new(body: &Body, material: &Material) -> Result<Self, Finding> {
        let convex = match body.shape {
            Shape::Box { size } => Convex::Box { half: Vec3::from(size) * 0.5 },
            Shape::Sphere { radius } => Convex::Sphere { radius },
        };
        let (volume, spread) = convex.volume_and_inertia();
        let mass = volume * material.density;
        let inertia = Mat3::IDENTITY.scaled(spread * mass);
        let dynamic = body.kind == BodyKind::Dynamic;
        Ok(Self(Shared::new(Built {
            authored: body.clone(),
            material: material.clone(),
            inverse_mass: Vec3::splat(if dynamic { 1.0 / mass } else { 0.0 }),
            inertia,
            inverse_inertia: Mat3::IDENTITY.scaled(spread.map(|it| if dynamic { 1.0 / (it * mass) } else { 0.0 })),
            reach: convex.reach(),
            convex,
        })))
    }

    /// The body as it was authored.
    pub fn body(&self) -> &Body {
        &self.0.authored
    }

    /// What it is made of.
    pub fn material(&self) -> &Material {
        &self.0.material
    }

    /// How far along a unit direction a ray from outside meets the body, if the body is at that pose.
    pub fn ray_distance(&self, pose: Pose, origin: [f32; 3], direction: [f32; 3]) -> Option<f32> {
        let back = Mat3::from(Quat::from(pose.rotation)).transposed();
        self.0.convex.ray(back * (Vec3::from(origin) - pose.position.into()), back * Vec3::from(direction))
    }

    /// From the centre of mass to the furthest point, in metres.
    pub fn reach(&self) -> f32 {
        self.0.reach
    }
}
