//! Predicting how a body will move a point on it.
//!
//! The controller runs before the physics step, so it predicts the body's motion from its velocity `v` and angular
//! velocity `ω`. With `r` the vector from the body's centre of mass to the point, and `R` the rotation by `ω·dt`:
//!
//! ```text
//! Δx   = v·dt + (R·r − r)
//! Δyaw = ω.y·dt
//! ```
//!
//! Rotating `r`, in place of adding `ω × r·dt`, keeps a rider from spiralling off a turntable.

use feelwright_math::{Quat, Vec3};
use feelwright_physics::{self as physics, BodyHandle, BodyKind};

/// A moving frame of reference. Its times are in seconds from the start of the tick.
pub(super) struct Platform {
    centre: Vec3,
    velocity: Vec3,
    angular_velocity: Vec3,
    /// The velocity of a conveyor's belt, which carries a rider while the body stays where it is.
    belt: Option<Vec3>,
}

/// The velocity in the world of a body's belt, if it is a conveyor.
pub(in crate::character) fn belt_velocity(physics: &physics::World, body: BodyHandle) -> Option<Vec3> {
    let (authored, _) = physics.authored(body)?;
    if authored.conveyor_speed == 0.0 {
        return None;
    }
    let rotation = Quat::from(physics.body(body)?.pose.rotation);
    Some(rotation.rotate(Vec3::X) * authored.conveyor_speed)
}

impl Platform {
    /// The frame of a body. `None` if the body has been removed.
    pub fn of_body(physics: &physics::World, body: BodyHandle) -> Option<Self> {
        let status = physics.body(body)?;

        // Only a kinematic body turns its rider. A dynamic one carries it by its linear velocity alone.
        let is_kinematic = physics.blueprint(body)?.body().kind == BodyKind::Kinematic;
        let angular_velocity = if is_kinematic {
            status.angular_velocity.into()
        } else {
            Vec3::ZERO
        };

        Some(Self {
            centre: physics.centre_of_mass(body)?.into(),
            velocity: status.velocity.into(),
            angular_velocity,
            belt: None,
        })
    }

    /// The frame of a character that stands on a body, which any conveyor carries too.
    pub fn underfoot(physics: &physics::World, body: BodyHandle) -> Option<Self> {
        Some(Self {
            belt: belt_velocity(physics, body),
            ..Self::of_body(physics, body)?
        })
    }

    /// A frame that moves in a straight line.
    pub fn drifting(velocity: Vec3) -> Self {
        Self {
            centre: Vec3::ZERO,
            velocity,
            angular_velocity: Vec3::ZERO,
            belt: None,
        }
    }

    /// The velocity of what is at `point` at a time: `v + ω × r`.
    pub fn velocity_at(&self, point: Vec3, time: f32) -> Vec3 {
        self.velocity + self.angular_velocity.cross(self.arm(point, time))
    }

    /// How far what is at `point` at a time is carried in the seconds after it.
    pub fn displacement(&self, point: Vec3, time: f32, seconds: f32) -> Vec3 {
        let arm = self.arm(point, time);
        let swing = Quat::IDENTITY.turned(self.angular_velocity * seconds).rotate(arm) - arm;
        let displacement = self.velocity * seconds + swing;
        self.belt.map_or(displacement, |belt| displacement + belt * seconds)
    }

    /// How many degrees a rider is turned about the vertical in some seconds.
    pub fn yaw_degrees(&self, seconds: f32) -> f64 {
        f64::from(self.angular_velocity.y * seconds).to_degrees()
    }

    fn arm(&self, point: Vec3, time: f32) -> Vec3 {
        point - (self.centre + self.velocity * time)
    }
}
