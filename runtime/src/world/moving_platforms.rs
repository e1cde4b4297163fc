//! Driving a scene's moving platforms.
//!
//! A platform has no state of its own: where it should be follows from the time. It is moved by its velocity and is
//! never teleported, so that it carries and pushes what touches it.

use feelwright_math::Vec3;
use feelwright_physics::{self as physics, BodyKind};

use super::bodies::BodyRegistry;
use super::slow_time::TimeScale;
use super::tick_counter::TickCounter;
use crate::scene::{Lift, Scene};

/// A platform that is within this distance of its target, in metres, is off only by rounding and stands still.
const NEGLIGIBLE_DISTANCE: f32 = 1e-5;

/// An edit or a command can leave a platform far from where it is due. It then catches up at no more than this many
/// times its own speed, plus the least speed below, so that it does not fling its riders. Both were chosen by trial.
const CATCH_UP_FACTOR: f32 = 2.0;
const MIN_CATCH_UP_SPEED: f32 = 1.0;

/// Gives each platform the velocity that takes it to where it is due after the coming physics step.
pub(super) fn drive_moving_platforms(
    scene: &Scene,
    bodies: &BodyRegistry,
    ticks: &TickCounter,
    slow_time: &TimeScale,
    physics: &mut physics::World,
) {
    let seconds_after_step = ((ticks.simulated() + 1) as f64 - slow_time.lost_ticks()) / f64::from(scene.tick_rate);
    let steps_per_second = scene.tick_rate as f32 / slow_time.scale();

    for platform in scene.lifts.values() {
        // A command or a rule may have removed the body.
        let Some(entry) = bodies.entries().named(&platform.body) else {
            continue;
        };
        let Some(status) = physics.body(entry.handle) else {
            continue;
        };

        if entry.item.holder.is_some() || entry.item.asset.blueprint.body().kind != BodyKind::Kinematic {
            continue;
        }

        // Aiming at an absolute position keeps errors from adding up.
        let start = Vec3::from(entry.item.asset.blueprint.body().position);
        let target = start + offset_at(platform, seconds_after_step);
        let error = target - status.pose.position.into();
        let top_speed = Vec3::from(platform.travel).length() / platform.duration * CATCH_UP_FACTOR + MIN_CATCH_UP_SPEED;
        let velocity = if error.length() * steps_per_second > top_speed {
            error * (top_speed / error.length())
        } else if error.length() > NEGLIGIBLE_DISTANCE {
            error * steps_per_second
        } else {
            Vec3::ZERO
        };
        physics.set_velocity(entry.handle, velocity.into());
    }
}

/// How far a platform is from its start at a time. A cycle is two legs, and a leg is a pause and then a journey.
fn offset_at(platform: &Lift, seconds: f64) -> Vec3 {
    let leg_duration = f64::from(platform.duration + platform.pause);
    let time_in_leg = (seconds % leg_duration) as f32;
    let progress = (time_in_leg - platform.pause).max(0.0) / platform.duration;

    let is_outward = seconds % (2.0 * leg_duration) < leg_duration;
    let share_of_travel = if is_outward { progress } else { 1.0 - progress };
    Vec3::from(platform.travel) * share_of_travel
}
