//! Finding room for a character to stand in: where it is, or else on the ground in widening rings round it.

use feelwright_math::{Quat, Vec3};

use super::capsule::SKIN;
use super::depenetration::depenetrate;
use super::shape_cast::CapsuleCaster;

/// How many rings are searched. The widest has a radius of half the capsule's height, about as far as a fallen figure
/// reaches from its hips. Any further, and getting up would look like sliding.
const RINGS: u8 = 3;

/// How many places are tried on each ring. Chosen by trial.
const PLACES_PER_RING: u8 = 8;

/// The nearest position to `position` at which the capsule fits, and which is in sight of the point `eye` above it.
pub(super) fn find_room(caster: &CapsuleCaster, position: Vec3, eye: Vec3) -> Option<Vec3> {
    if let Some(position) = fit(caster, position) {
        return Some(position);
    }

    let half_height = caster.capsule.centre_offset.y;
    let drop = Vec3::Y * (position.y - eye.y - half_height);
    for ring in 1..=RINGS {
        let radius = half_height * f32::from(ring) / f32::from(RINGS);
        for place in 0..PLACES_PER_RING {
            let angle = std::f32::consts::TAU * f32::from(place) / f32::from(PLACES_PER_RING);
            let offset = Quat::from_axis_angle(Vec3::Y, angle).rotate(Vec3::X * radius);
            let offset = caster.capsule.constrain(offset);

            // Go neither through a wall nor over a drop.
            if caster.ray(eye, offset).is_some() {
                continue;
            }
            let ground = caster.ray(eye + offset, drop);
            if let Some(position) = ground.and_then(|ground| fit(caster, ground.point.into())) {
                return Some(position);
            }
        }
    }
    None
}

/// Where the capsule is free, if that takes no more than a push off a wall or a slope.
fn fit(caster: &CapsuleCaster, position: Vec3) -> Option<Vec3> {
    let free = depenetrate(caster, position).position?;
    ((free - position).length() <= caster.capsule.radius + SKIN).then_some(free)
}
