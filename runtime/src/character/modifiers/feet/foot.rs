//! Placing one foot: its tilt, its lock and its height. Everything here is in root space.
//!
//! | Part | Is |
//! | --- | --- |
//! | Tilt | The rotation from the vertical to the ground's normal, about the floor under the ankle |
//! | Slip | The horizontal offset that keeps the lowest joint of a planted foot on its spot of the ground |
//! | Rise | The vertical offset that leaves the sole as high over the ground as the clip holds it over the floor |
//!
//! Each part goes on from its value in the last tick, and changes smoothly, so a foot never pops.

use std::f32::consts::PI;

use feelwright_math::{Digest, Quat, Vec3, sin};

use super::ground::{GroundHit, GroundProbe, Surface};
use crate::character::controller::horizontal;
use crate::character::modifiers::bone::{angle_between, arc_towards};
use crate::character::modifiers::settings::FootIk;
use crate::character::modifiers::state::ModifierStep;
use crate::character::modifiers::weight::{catch_up_share, smoothstep};
use crate::character::tick_pair::TickPair;

// These are in metres and seconds, and were chosen by trial.

/// A foot is being swung if its clip moves it ahead this much faster than the character goes.
const SWING_SPEED: f32 = 0.5;
/// A planted foot that is being swung is let go at this share of the plant height.
const SWING_HEIGHT_SHARE: f32 = 0.5;
/// The time in which a lifted foot goes back to where its clip has it.
const RELEASE_TIME: f32 = 0.2;
/// The hardest that a foot speeds up and slows down to follow a step in the ground.
const CLIMB_ACCELERATION: f32 = 140.0;
/// How far ahead in time a swinging foot looks for a stair that it must clear.
const LOOK_AHEAD_TIME: f32 = 0.06;
/// A foot that is lifted less than this looks less far ahead.
const LOOK_AHEAD_LIFT: f32 = 0.06;
/// A swinging foot ignores a difference in the ground of up to this share of its lift.
const SPARE_LIFT_SHARE: f32 = 0.6;
/// A character that is slower than this stands.
const STANDING_SPEED: f32 = 0.1;
/// The foot of a character that stands steps back under it, if it is held this share of the lock's distance away.
const RESETTLE_SHARE: f32 = 0.2;
/// How long that step takes.
const RESETTLE_TIME: f32 = 0.25;
/// Over this share of that step, the foot goes from holding its spot to moving as its clip does.
const RESETTLE_HOLD_SHARE: f32 = 0.3;
/// How high that step lifts the foot, as a share of its length.
const RESETTLE_LIFT_SHARE: f32 = 0.2;
/// The most that it lifts the foot, however long it is.
const MAX_RESETTLE_LIFT: f32 = 0.06;

/// A foot as its clip has it.
#[derive(Clone, Copy)]
pub(super) struct AnimatedFoot {
    /// The ankle and the toes.
    pub sole: [Vec3; 2],
    /// How high those are over the floor when the foot lies flat on it.
    pub rest_heights: [f32; 2],
}

impl AnimatedFoot {
    /// How far each joint is lifted off the floor.
    fn lifts(self) -> [f32; 2] {
        [0, 1].map(|joint| self.sole[joint].y - self.rest_heights[joint])
    }

    /// How far the foot is lifted off the floor.
    fn lift(self) -> f32 {
        let [ankle, toes] = self.lifts();
        ankle.min(toes)
    }

    /// The sole's joints, once the foot is tilted.
    fn tilted(self, tilt: Quat) -> [Vec3; 2] {
        let pivot = horizontal(self.sole[0]) + Vec3::Y * self.lift();
        self.sole.map(|joint| pivot + tilt.rotate(joint - pivot))
    }
}

/// All of one foot that carries over a tick.
#[derive(Clone, Copy, Debug, Default, Digest)]
pub(super) struct FootState {
    /// The sum of all that moves the ankle from its animated place.
    ankle_offset: TickPair<Vec3>,
    tilt: TickPair<Quat>,
    slip: Vec3,
    rise: f32,
    /// How fast the rise is changing to follow a step in the ground.
    climb_speed: f32,
    /// The sole's joints as the clip had them.
    animated: [Vec3; 2],
    /// The same joints with the tilt and the slip.
    placed: [Vec3; 2],
    /// What is under the foot, if anything is within reach.
    surface: Option<Surface>,
    is_planted: bool,
    resettling: Option<Resettling>,
}

/// A step back to where the clip has a foot, which the foot makes by itself because no clip lifts it.
#[derive(Clone, Copy, Debug, Digest)]
struct Resettling {
    /// The slip that the step takes out.
    slip: Vec3,
    /// From 0 to 1.
    progress: f32,
}

impl FootState {
    pub fn is_planted(&self) -> bool {
        self.is_planted
    }

    pub fn is_resettling(&self) -> bool {
        self.resettling.is_some()
    }

    pub fn ankle_offset(&self, blend: f32) -> Vec3 {
        self.ankle_offset.previous.lerp(self.ankle_offset.current, blend)
    }

    pub fn tilt(&self, blend: f32) -> Quat {
        self.tilt.previous.nlerp(self.tilt.current, blend)
    }

    pub fn hold(&mut self) {
        self.ankle_offset.hold();
        self.tilt.hold();
    }

    /// Places the foot for this tick. Returns how far the plane of its ground has jumped in root space, which is
    /// nothing on a slope or on a lift, and a stair's height when the capsule takes a stair.
    pub fn step(&mut self, foot: AnimatedFoot, may_resettle: bool, step: &ModifierStep, ground: &GroundProbe) -> f32 {
        if step.is_start {
            self.start(foot, step, ground);
            return 0.0;
        }
        let settings = &step.character.settings.foot_ik;

        // The joint that bears the weight is the one that has stayed lower through the tick.
        let last_foot = AnimatedFoot {
            sole: self.animated,
            ..foot
        };
        let [ankle_lift, toe_lift] = [0, 1].map(|joint| foot.lifts()[joint].max(last_foot.lifts()[joint]));
        let bearing = usize::from(toe_lift < ankle_lift);

        // Find how the ground has moved. With none, the foot's offsets simply go along with the character.
        let last_surface = self.surface.filter(|_| ground.is_standing);
        let known_drift = last_surface.and_then(|surface| ground.drift(surface, self.placed[bearing], step));
        let drift = known_drift.unwrap_or(Vec3::ZERO);

        // A foot is planted once it is low and is not being swung. It then stays planted until it is lifted, even if a
        // blend of clips sweeps it along the floor, as at a start or a stop.
        let body_speed = horizontal(drift).length() / step.seconds;
        let animated_move = horizontal(foot.sole[bearing] - last_foot.sole[bearing] - drift);
        let heading = horizontal(-drift).normalized().filter(|_| body_speed >= STANDING_SPEED);
        let swing = heading.map_or(animated_move.length(), |heading| animated_move.dot(heading));
        let is_swung = swing / step.seconds >= body_speed + SWING_SPEED;
        let was_down = self.is_planted || self.is_resettling();
        let is_held_down = was_down && foot.lift() <= SWING_HEIGHT_SHARE * settings.plant_height;
        let is_low = known_drift.is_some() && foot.lift() <= settings.plant_height;
        let is_down = is_low && (is_held_down || !is_swung);
        self.resettling = self.resettling.filter(|resettling| resettling.progress < 1.0);

        // Tilt the foot, and then hold it on its spot or let it go.
        let share = catch_up_share(settings.smoothing, step.seconds);
        self.tilt
            .advance(self.tilt.current.nlerp(tilt_to(last_surface, step), share));
        let tilted = foot.tilted(self.tilt.current);
        let slip_to_hold = horizontal(self.placed[bearing] + drift - tilted[bearing]);
        if let Some(resettling) = &mut self.resettling {
            let held_share = 1.0 - smoothstep(resettling.progress / RESETTLE_HOLD_SHARE);
            resettling.slip += (slip_to_hold - self.slip) * held_share;
        } else if is_down && settings.lock {
            self.lock(slip_to_hold, may_resettle, body_speed, settings);
        } else {
            self.slip = self.slip * (1.0 - catch_up_share(RELEASE_TIME, step.seconds));
        }
        let own_lift = self.resettle(step.seconds);
        self.is_planted = is_down && !self.is_resettling();
        let placed = tilted.map(|joint| joint + self.slip);
        let travelled = horizontal(placed[0] - self.placed[0] - drift);

        // Find the rise that the ground calls for. A foot in the air must also clear any stair that it is coming to.
        let rise_along = |vector| last_surface.map_or(0.0, |surface| surface.rise_along(vector));
        let support = find_support(foot, placed, step, ground);
        let mut wanted_rise = support.map_or(0.0, |support| support.height);
        if !self.is_planted {
            let ahead = placed[1] + travelled * (time_to_look_ahead(foot, last_foot, step.seconds) / step.seconds);
            if let Some(stair) = ground.under(ahead, step) {
                wanted_rise = wanted_rise.max(stair.height - rise_along(ahead - placed[0]).max(0.0));
            }
        }
        let wanted_rise = eased_by_lift(wanted_rise, (foot.lift() - settings.plant_height).max(0.0));

        // Follow the plane of the ground exactly, and a step in it smoothly.
        self.rise += drift.y + rise_along(travelled);
        self.climb_to(wanted_rise, step.seconds);

        // A foot that is landing makes up what is left as fast as its clip brings it down, which hides that move.
        if is_low {
            let descent = (last_foot.lift() - foot.lift()).max(0.0);
            self.rise += (wanted_rise - self.rise).clamp(-descent, descent);
        }

        self.finish(foot, placed, support, own_lift);
        drift.y - rise_along(drift)
    }

    /// Holds the foot on its spot, which is `slip` from where the clip has it. If that is too far, or the character has
    /// come to stand with the foot out of place, the foot starts a step of its own.
    fn lock(&mut self, slip: Vec3, may_resettle: bool, body_speed: f32, settings: &FootIk) {
        self.slip = slip;
        let is_tidying = may_resettle && body_speed < STANDING_SPEED;
        let share = if is_tidying { RESETTLE_SHARE } else { 1.0 };
        if slip.length() > share * settings.lock_distance {
            self.resettling = Some(Resettling { slip, progress: 0.0 });
        }
    }

    /// Goes on with the foot's own step, if it is making one. Returns how far that lifts the foot.
    fn resettle(&mut self, seconds: f32) -> f32 {
        let Some(resettling) = &mut self.resettling else {
            return 0.0;
        };
        resettling.progress = (resettling.progress + seconds / RESETTLE_TIME).min(1.0);
        self.slip = resettling.slip * (1.0 - smoothstep(resettling.progress));
        let height = (RESETTLE_LIFT_SHARE * resettling.slip.length()).min(MAX_RESETTLE_LIFT);
        height * sin(PI * resettling.progress)
    }

    /// Moves the rise towards a value as fast as a bounded acceleration allows (bang-bang control).
    fn climb_to(&mut self, wanted_rise: f32, seconds: f32) {
        // Braking by `b` in each tick stops from the speed `v` within (v² + b·v) / 2a, which is solved here for `v`.
        let gap = wanted_rise - self.rise;
        let speed_change = CLIMB_ACCELERATION * seconds;
        let half_change = speed_change / 2.0;
        let braking_speed = (half_change * half_change + 2.0 * CLIMB_ACCELERATION * gap.abs()).sqrt() - half_change;
        let wanted_speed = braking_speed.min(gap.abs() / seconds).copysign(gap);

        self.climb_speed += (wanted_speed - self.climb_speed).clamp(-speed_change, speed_change);
        self.rise += self.climb_speed * seconds;
    }

    /// Puts the foot straight on the ground.
    fn start(&mut self, foot: AnimatedFoot, step: &ModifierStep, ground: &GroundProbe) {
        let under_level_foot = find_support(foot, foot.sole, step, ground);
        self.tilt = TickPair::steady(tilt_to(under_level_foot.map(|support| support.surface), step));

        let placed = foot.tilted(self.tilt.current);
        let support = find_support(foot, placed, step, ground);
        self.rise = support.map_or(0.0, |support| support.height);
        self.is_planted = support.is_some() && foot.lift() <= step.character.settings.foot_ik.plant_height;
        self.finish(foot, placed, support, 0.0);
    }

    fn finish(&mut self, foot: AnimatedFoot, placed: [Vec3; 2], support: Option<GroundHit>, own_lift: f32) {
        // A clip, or a blend of clips, may sink the foot through its floor. That is taken out too.
        let sunk_depth = (-foot.lift()).max(0.0);
        self.ankle_offset
            .advance(placed[0] - foot.sole[0] + Vec3::Y * (self.rise + own_lift + sunk_depth));
        self.animated = foot.sole;
        self.placed = placed;
        self.surface = support.map(|support| support.surface);
    }
}

/// The rotation that lays a foot on a surface, as far as the settings allow.
fn tilt_to(surface: Option<Surface>, step: &ModifierStep) -> Quat {
    let normal = surface.map_or(Vec3::Y, |surface| surface.normal);
    let most = step.character.settings.foot_ik.max_tilt.to_radians();
    arc_towards(Vec3::Y, normal, angle_between(Vec3::Y, normal).min(most))
}

/// What holds a foot up whose joints are at `placed`. The height is the rise that the foot needs.
fn find_support(foot: AnimatedFoot, placed: [Vec3; 2], step: &ModifierStep, ground: &GroundProbe) -> Option<GroundHit> {
    // A joint that is some height off a slope, along its normal, is that height over `normal.y` above it.
    let support_of = |joint: usize| {
        let hit = ground.under(placed[joint], step)?;
        let wanted_height = hit.height + foot.rest_heights[joint] / hit.surface.normal.y + foot.lift();
        Some(GroundHit {
            height: wanted_height - placed[joint].y,
            ..hit
        })
    };
    let [ankle, toes] = [0, 1].map(support_of);
    let Some((ankle, toes)) = ankle.zip(toes) else {
        return ankle.or(toes);
    };

    // The higher of the two holds the foot. The mean normal keeps the foot from rocking where a slope begins.
    let mut support = if toes.height > ankle.height { toes } else { ankle };
    let normal = ankle.surface.normal + toes.surface.normal;
    support.surface.normal = normal.normalized().unwrap_or(Vec3::Y);
    Some(support)
}

/// The rise for a foot that is lifted. It needs to go only part of the way up to higher ground, and part of the way down
/// to lower ground, so the swing stays close to the clip's.
fn eased_by_lift(rise: f32, lift: f32) -> f32 {
    (rise.abs() - SPARE_LIFT_SHARE * lift).max(0.0).copysign(rise)
}

/// A foot looks no further ahead than to when it will land, or it would come down on a stair that it never reaches.
fn time_to_look_ahead(foot: AnimatedFoot, last_foot: AnimatedFoot, seconds: f32) -> f32 {
    let sinking_speed = (last_foot.lift() - foot.lift()) / seconds;
    let time = LOOK_AHEAD_TIME * (foot.lift() / LOOK_AHEAD_LIFT).clamp(0.0, 1.0);
    if sinking_speed <= 0.0 {
        return time;
    }
    (foot.lift() / sinking_speed).clamp(0.0, time)
}
