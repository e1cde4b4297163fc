//! A controller's collision shape.

use feelwright_math::{Vec3, cos};
use feelwright_params::{Finding, ParamPath};
use feelwright_physics::{Blueprint, Body, BodyKind, Material, QueryShape, Shape};

use super::settings::Controller;

/// The skin width: the gap that the capsule keeps from everything, in metres, so that a cast does not start in
/// contact. A wider gap would show under the feet. Chosen by trial.
pub(super) const SKIN: f32 = 0.01;

/// Taken off the cosine of the steepest slope, so that ground at exactly that angle is walkable despite rounding.
const SLOPE_TOLERANCE: f32 = 1e-4;

/// The upright capsule that stands for a character in the physics world.
#[derive(Debug)]
pub(in crate::character) struct Capsule {
    blueprint: Blueprint,
    /// The vector from the character's origin to the capsule's centre.
    pub(super) centre_offset: Vec3,
    /// The capsule itself, for casts.
    pub(super) cast_shape: QueryShape,
    /// The capsule grown by half of its skin, so that depenetration leaves a gap.
    pub(super) overlap_shape: QueryShape,
    /// The least Y of a unit normal that the character can stand on.
    min_ground_normal_y: f32,
    pub(super) radius: f32,
    is_planar: bool,
    /// The lower capsule, if the character can crouch.
    crouched: Option<Box<Capsule>>,
}

impl Capsule {
    pub fn new(controller: &Controller) -> Result<Self, Finding> {
        // A shape's findings name a body's fields, which a controller does not have.
        let of_height = |height| {
            Self::of_height(controller, height).map_err(|finding| Finding::new(ParamPath::default(), finding.message))
        };

        let mut standing = of_height(controller.height)?;
        let crouch = &controller.crouch;
        if !crouch.enabled {
            return Ok(standing);
        }

        if crouch.height > controller.height {
            let message = format!(
                "the crouch is {} m high, which is more than the capsule's {} m; lower the crouch's height",
                crouch.height, controller.height
            );
            return Err(Finding::new(ParamPath::new(["crouch", "height"]), message));
        }
        standing.crouched = Some(Box::new(of_height(crouch.height)?));
        Ok(standing)
    }

    fn of_height(controller: &Controller, height: f32) -> Result<Self, Finding> {
        // A capsule's length is that of its straight part, between the two caps.
        let radius = controller.radius;
        let length = (height - 2.0 * radius).max(0.0);
        let shape = Shape::Capsule { radius, length };
        let cast_shape = QueryShape::new(&shape)?;
        let overlap_shape = QueryShape::new(&Shape::Capsule {
            radius: radius + SKIN / 2.0,
            length,
        })?;

        // The body lets others collide with the character. Being kinematic, it is never pushed back.
        let mut body = Body::default();
        body.kind = BodyKind::Kinematic;
        body.shape = shape;
        body.layer = controller.layer.clone();
        body.mask = controller.mask.clone();

        Ok(Self {
            blueprint: Blueprint::new(&body, &Material::default())?,
            centre_offset: Vec3::Y * (SKIN + radius + length / 2.0),
            cast_shape,
            overlap_shape,
            min_ground_normal_y: cos(controller.steepest_slope.to_radians()) - SLOPE_TOLERANCE,
            radius,
            is_planar: controller.planar,
            crouched: None,
        })
    }

    pub(super) fn can_crouch(&self) -> bool {
        self.crouched.is_some()
    }

    /// The crouched capsule for a character that crouches and has one, or else this one.
    pub(super) fn in_stance(&self, is_crouched: bool) -> &Self {
        self.crouched.as_deref().filter(|_| is_crouched).unwrap_or(self)
    }

    /// Whether two capsules make the same body, in either stance.
    pub fn has_same_bodies(&self, other: &Self) -> bool {
        self.blueprint == other.blueprint && self.in_stance(true).blueprint == other.in_stance(true).blueprint
    }

    pub(super) fn blueprint(&self) -> &Blueprint {
        &self.blueprint
    }

    /// Drops the part of a vector that would take a planar character out of its plane.
    pub(in crate::character) fn constrain(&self, vector: Vec3) -> Vec3 {
        if self.is_planar {
            Vec3 { z: 0.0, ..vector }
        } else {
            vector
        }
    }

    /// How far the steepest walkable slope rises in a metre.
    pub(super) fn steepest_gradient(&self) -> f32 {
        let cosine = self.min_ground_normal_y;
        (1.0 - cosine * cosine).sqrt() / cosine
    }

    /// Whether a surface with this unit normal is no steeper than the steepest slope.
    pub(super) fn is_walkable(&self, normal: Vec3) -> bool {
        normal.y >= self.min_ground_normal_y
    }
}
