//! Pushing a dynamic body that a character walks into.
//!
//! The capsule stops a skin's width short of the body, so the solver sees no push. The controller applies the
//! impulse that would bring a body of mass `m` up to its own speed along the horizontal direction `d` into the body:
//!
//! ```text
//! J = min(m · (v_character − v_body)·d, push_force·dt)
//! ```

use feelwright_math::Vec3;
use feelwright_physics::{self as physics, BodyKind, Hit};

use super::motion::horizontal;

/// The impulse on the centre of mass of the body that was hit, if it is dynamic and the character is gaining on it.
pub(super) fn push_impulse(
    physics: &physics::World,
    wall: &Hit,
    character_velocity: Vec3,
    max_impulse: f32,
) -> Option<Vec3> {
    let blueprint = physics.blueprint(wall.body)?;
    if blueprint.body().kind != BodyKind::Dynamic {
        return None;
    }

    let direction = -horizontal(wall.normal.into()).normalized()?;
    let body_velocity = Vec3::from(physics.body(wall.body)?.velocity);
    let closing_speed = (character_velocity - body_velocity).dot(direction);
    let magnitude = (blueprint.mass() * closing_speed).min(max_impulse);
    (closing_speed > 0.0).then_some(direction * magnitude)
}
