//! Corner correction: forgiving a jump that clips an edge with the head or with the feet.

use feelwright_math::Vec3;

use super::capsule::SKIN;
use super::motion::horizontal;
use super::step::ControllerStep;
use super::step_up::{Step, step_up};

/// How often the range of sidesteps is halved. This finds one of half a metre to within 2 mm.
const BISECTIONS: usize = 8;

/// The head is not moved against a stick that points this much the other way. Chosen by trial.
const OPPOSING_STICK: f32 = 0.3;

/// The least sideways move that lets a rising character pass an edge which its head is about to meet.
pub(super) fn correct_head(step: &ControllerStep, start: Vec3, displacement: Vec3) -> Option<Vec3> {
    let reach = step.settings.head_correction;
    if reach <= 0.0 || displacement.y <= 0.0 {
        return None;
    }

    // Look only for what is overhead. A wall ahead is slid along.
    let caster = step.caster();
    let ceiling = caster.cast(start, Vec3::Y, displacement.y).hit?;
    let clearance = displacement.y + step.capsule.radius;
    let is_clear = |sidestep: Vec3| caster.cast(start + sidestep, Vec3::Y, clearance).hit.is_none();

    // An edge that meets the round top says which way is out. Under a flat ceiling, any way may be.
    let outwards = step.capsule.constrain(horizontal(ceiling.normal.into())).normalized();
    let axes = [Vec3::X, -Vec3::X, Vec3::Z, -Vec3::Z];
    let directions = outwards.into_iter().chain(axes).filter(|&direction| {
        step.capsule.constrain(direction) == direction && step.input.stick().dot(direction) > -OPPOSING_STICK
    });

    let sidesteps = directions.filter_map(|direction| {
        let room = caster.cast(start, direction, reach + SKIN).distance;
        let mut clear = room.min(reach);
        if clear <= 0.0 || !is_clear(direction * clear) {
            return None;
        }

        let mut blocked = 0.0_f32;
        for _ in 0..BISECTIONS {
            let middle = blocked.midpoint(clear);
            if is_clear(direction * middle) {
                clear = middle;
            } else {
                blocked = middle;
            }
        }
        Some(direction * (clear + SKIN).min(room))
    });
    sidesteps.min_by(|one, other| one.length_squared().total_cmp(&other.length_squared()))
}

/// The move onto a ledge that a character which is not rising has met with its shins.
pub(super) fn correct_feet(step: &ControllerStep, start: Vec3, displacement: Vec3, velocity: Vec3) -> Option<Step> {
    let reach = step.settings.foot_correction;
    if reach <= 0.0 || displacement.y > 0.0 {
        return None;
    }
    step_up(
        &step.caster(),
        start,
        horizontal(displacement),
        horizontal(velocity),
        start.y,
        reach,
    )
}
