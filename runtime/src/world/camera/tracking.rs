//! Finding the point that the camera looks at.
//!
//! The character drags a dead zone along. The *goal* is the dead zone's centre plus the look-ahead, kept in bounds. The
//! *focus* trails the goal by a first-order lag `τ` along each of the camera's level axes. The goal is taken to move at
//! a steady velocity `v` through a tick of length `t`, which has an exact solution for the offset `x` from the goal:
//!
//! ```text
//! x(t) = x · exp(−t/τ) − vτ · (1 − exp(−t/τ))
//! ```
//!
//! So the focus trails a steady runner by `vτ` at every tick rate.

use feelwright_math::{Persist, Vec3, exp, vec3};

use super::angles::level_rotation;
use super::framing::Framing;
use super::held_height::HeldHeight;
use super::spring::Spring;
use super::subject::Subject;
use super::zones::ZoneBlends;
use crate::scene::{FollowCamera, LookAhead};

/// A shorter lag than this, in seconds, is none.
const MIN_LAG: f32 = 1e-4;

#[derive(Clone, Copy, Debug, Persist)]
pub(super) struct Tracking {
    held_height: HeldHeight,
    /// The character's feet, at the held height.
    followed: Vec3,
    /// The centre of the dead zone, level with the feet.
    anchor: Vec3,
    /// The look-ahead along the world's X and Z.
    lead: [Spring; 2],
    goal: Vec3,
    focus: Vec3,
}

/// What tracking reads in one tick.
#[derive(Clone, Copy)]
pub(super) struct TrackingInputs<'a> {
    pub camera: &'a FollowCamera,
    pub framing: &'a Framing,
    pub zones: &'a ZoneBlends,
    pub subject: &'a Subject,
}

impl Tracking {
    /// Looks straight at a character, as far as the bounds allow.
    pub fn settled(inputs: TrackingInputs) -> Self {
        let feet = inputs.subject.feet;
        let goal = inputs
            .zones
            .confine(inputs.camera, feet + Vec3::Y * inputs.framing.height);
        Self {
            held_height: HeldHeight::at(feet.y),
            followed: feet,
            anchor: feet,
            lead: [Spring::default(); 2],
            goal,
            focus: goal,
        }
    }

    pub fn step(&mut self, inputs: TrackingInputs, seconds: f32) {
        let TrackingInputs {
            camera,
            framing,
            zones,
            subject,
        } = inputs;
        let to_world = level_rotation(framing.yaw);
        let to_level = to_world.inverse();

        // Drag the dead zone just far enough to contain the character.
        self.followed = subject.feet;
        self.followed.y = self.held_height.step(&camera.hold_height, subject, seconds);
        let offset = to_level.rotate(self.followed - self.anchor);
        let half_size = framing.dead_zone * 0.5;
        let overshoot = offset - offset.max(-half_size).min(half_size);
        self.anchor += to_world.rotate(overshoot);

        // Aim ahead of the dead zone, and keep that in bounds.
        self.step_lead(&camera.look_ahead, subject.velocity * framing.look_ahead_time, seconds);
        let goal = zones.confine(camera, self.anchor + Vec3::Y * framing.height + self.lead());

        // Trail the goal.
        let trail = to_level.rotate(self.focus - self.goal);
        let travel = to_level.rotate(goal - self.goal);
        let trail = vec3(
            damp(trail.x, travel.x, framing.lag.x, seconds),
            damp(trail.y, travel.y, framing.lag.y, seconds),
            damp(trail.z, travel.z, framing.lag.z, seconds),
        );
        let mut focus = goal + to_world.rotate(trail);

        // Unequal lags bend the path, which could take it out of bounds. A focus that is on its way in stays free.
        if let Some(bounds) = zones.topmost_bounds(camera) {
            let lowest = Vec3::from(bounds.min).min(self.focus).min(goal);
            let highest = Vec3::from(bounds.max).max(self.focus).max(goal);
            focus = focus.max(lowest).min(highest);
        }
        self.goal = goal;
        self.focus = focus;
    }

    /// Eases the look-ahead towards the level part of the way that the character is about to go.
    fn step_lead(&mut self, settings: &LookAhead, way: Vec3, seconds: f32) {
        let mut wanted = vec3(way.x, 0.0, way.z);
        let length = wanted.length();
        if length > settings.max_distance {
            wanted = wanted * (settings.max_distance / length);
        }

        let [x, z] = &mut self.lead;
        x.step(wanted.x, settings.ease_time, seconds);
        z.step(wanted.z, settings.ease_time, seconds);
    }

    /// The point that the camera looks at, before the shoulder offset.
    pub fn focus(&self) -> Vec3 {
        self.focus
    }

    pub fn followed(&self) -> Vec3 {
        self.followed
    }

    pub fn anchor(&self) -> Vec3 {
        self.anchor
    }

    pub fn lead(&self) -> Vec3 {
        vec3(self.lead[0].value, 0.0, self.lead[1].value)
    }
}

/// The offset from a goal along one axis, after the goal has moved by `travel` in some seconds.
fn damp(offset: f32, travel: f32, lag: f32, seconds: f32) -> f32 {
    if lag < MIN_LAG {
        return 0.0;
    }
    let decay = exp(-seconds / lag);
    offset * decay - travel / seconds * lag * (1.0 - decay)
}
