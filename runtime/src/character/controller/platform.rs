//! Platform carry: how the body underfoot will move a character.
//!
//! The controller runs before the physics step, so it predicts the body's motion from its velocity `v` and angular
//! velocity `ω`. With `r` the vector from the body's position to the feet, and `R` the rotation by `ω·dt`:
//!
//! ```text
//! Δx   = v·dt + (R·r − r)
//! Δyaw = ω.y·dt
//! ```
//!
//! Rotating `r`, in place of adding `ω × r·dt`, keeps a rider from spiralling off a turntable.

use feelwright_math::{Quat, Vec3};
use feelwright_physics::{self as physics, BodyHandle, BodyKind};

/// What a platform will do to its rider in the coming tick.
pub(super) struct PlatformMotion {
    pub displacement: Vec3,
    pub yaw_degrees: f64,
}

/// Predicts how a body will carry a point on it through the coming tick. `None` if the body has been removed.
pub(super) fn predict_platform_motion(
    physics: &physics::World,
    platform: BodyHandle,
    feet: Vec3,
    seconds: f32,
) -> Option<PlatformMotion> {
    let status = physics.body(platform)?;

    // Only a kinematic body turns its rider. A dynamic one carries it by its linear velocity alone.
    let is_kinematic = physics.blueprint(platform)?.body().kind == BodyKind::Kinematic;
    let turning_time = if is_kinematic { seconds } else { 0.0 };
    let rotation_vector = Vec3::from(status.angular_velocity) * turning_time;

    // Find how far the turn swings the feet round the body.
    let arm = feet - status.pose.position.into();
    let swing = if rotation_vector == Vec3::ZERO {
        rotation_vector
    } else {
        Quat::IDENTITY.turned(rotation_vector).rotate(arm) - arm
    };

    Some(PlatformMotion {
        displacement: Vec3::from(status.velocity) * seconds + swing,
        yaw_degrees: f64::from(rotation_vector.y).to_degrees(),
    })
}
