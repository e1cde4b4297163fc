//! Lists the animation clips, and bakes each to evenly spaced keys.

mod aim;
mod air_jump;
pub mod attack;
pub mod crouch;
mod dash;
pub mod directional_gait;
mod forward_gait;
pub mod forward_roll;
mod gait_cycle;
pub mod get_up_back;
pub mod get_up_front;
pub mod ground_pound;
mod hit;
mod idle;
pub mod jab;
pub mod jump;
pub mod ledge;
pub mod locomotion;
pub mod strafing_run;
pub mod uppercut;
pub mod wall;

use crate::figure::Figure;
use crate::posing::pose::Pose;
use crate::posing::support::SupportedPosture;
use crate::posing::timeline::Timeline;
use locomotion::{BACKPEDAL, RUN, SPRINT, STRAFE, WALK};
use strafing_run::REVERSED_RUN;

/// The number of intervals between keys in a looped clip: 76 a second in the walk and 114 in the run. Every heel strike
/// and toe-off falls on a key.
const INTERVALS_PER_LOOP: u32 = 80;

/// The same for the sprint. Its planted foot moves so fast that it would sink between fewer keys.
const SPRINT_INTERVALS: u32 = 120;

/// The number of keys a second in a clip that plays once. Every authored posture falls on a key, and between keys a
/// planted foot sinks by under half a millimetre.
const ONE_SHOT_KEY_RATE: f64 = 200.0;

/// Identifies a clip. A variant's name is the clip's name in the file.
#[derive(Clone, Copy, Debug)]
pub enum ClipId {
    Idle,
    Walk,
    Run,
    StrafeLeft,
    StrafeRight,
    Backpedal,
    Jump,
    Fall,
    Land,
    Attack,
    Aim,
    Hit,
    Roll,
    Sprint,
    RunLeft,
    RunRight,
    RunBack,
    CrouchIdle,
    CrouchWalk,
    AirJump,
    Dash,
    WallSlide,
    WallJump,
    LedgeHang,
    Mantle,
    PoundWindUp,
    PoundDive,
    PoundLand,
    Jab,
    Uppercut,
    GetUpFront,
    GetUpBack,
}

/// One key of a baked clip.
#[derive(Clone, Copy)]
pub struct PoseKey {
    /// The time from the start of the clip, in seconds.
    pub time: f64,
    pub pose: Pose,
}

/// A baked clip, to be interpolated linearly between its keys.
pub struct Clip {
    pub name: String,
    pub keys: Vec<PoseKey>,
}

impl Clip {
    /// The time of the last key, in seconds.
    pub fn duration(&self) -> f64 {
        self.keys[self.keys.len() - 1].time
    }

    /// The pose at each key.
    pub fn poses(&self) -> impl Iterator<Item = &Pose> {
        self.keys.iter().map(|key| &key.pose)
    }
}

impl ClipId {
    /// Every clip, in the order of the variants and of the file's animations.
    pub const ALL: [Self; 32] = [
        Self::Idle,
        Self::Walk,
        Self::Run,
        Self::StrafeLeft,
        Self::StrafeRight,
        Self::Backpedal,
        Self::Jump,
        Self::Fall,
        Self::Land,
        Self::Attack,
        Self::Aim,
        Self::Hit,
        Self::Roll,
        Self::Sprint,
        Self::RunLeft,
        Self::RunRight,
        Self::RunBack,
        Self::CrouchIdle,
        Self::CrouchWalk,
        Self::AirJump,
        Self::Dash,
        Self::WallSlide,
        Self::WallJump,
        Self::LedgeHang,
        Self::Mantle,
        Self::PoundWindUp,
        Self::PoundDive,
        Self::PoundLand,
        Self::Jab,
        Self::Uppercut,
        Self::GetUpFront,
        Self::GetUpBack,
    ];

    /// Bakes the clip. The roll needs `figure`, whose surface it rests on the ground.
    pub fn bake(self, figure: &Figure) -> Clip {
        let keys = match self {
            Self::Idle => bake_loop(idle::DURATION, |phase| idle::posture(phase).to_pose()),
            Self::Walk => bake_loop(WALK.duration, |phase| WALK.pose(phase)),
            Self::Run => bake_loop(RUN.duration, |phase| RUN.pose(phase)),
            Self::StrafeLeft => bake_loop(STRAFE.duration, |phase| STRAFE.pose(phase)),
            // The mirror image starts half a cycle on, so that the left foot still lands first.
            Self::StrafeRight => bake_loop(STRAFE.duration, |phase| STRAFE.pose((phase + 0.5).fract()).mirrored()),
            Self::Backpedal => bake_loop(BACKPEDAL.duration, |phase| BACKPEDAL.pose(phase)),
            Self::Jump => bake_timeline(&jump::take_off()),
            Self::Fall => bake_loop(jump::FALL_DURATION, |phase| jump::falling(phase).to_pose()),
            Self::Land => bake_timeline(&jump::landing()),
            Self::Attack => bake_timeline(&attack::timeline()),
            Self::Aim => bake_loop(idle::DURATION, aim::pose),
            Self::Hit => bake_timeline(&hit::timeline()),
            Self::Roll => forward_roll::bake(figure, one_shot_key_times(forward_roll::DURATION)),
            Self::Sprint => bake_loop_in(SPRINT_INTERVALS, SPRINT.duration, |phase| SPRINT.pose(phase)),
            Self::RunLeft => bake_loop(RUN.duration, strafing_run::leftward),
            Self::RunRight => bake_loop(RUN.duration, |phase| {
                strafing_run::leftward((phase + 0.5).fract()).mirrored()
            }),
            Self::RunBack => bake_loop(REVERSED_RUN.duration, strafing_run::backward),
            Self::CrouchIdle => bake_loop(crouch::IDLE_DURATION, |phase| crouch::idle(phase).to_pose()),
            Self::CrouchWalk => bake_loop(crouch::WALK.duration, crouch::walk),
            Self::AirJump => bake_one_shot(air_jump::DURATION, air_jump::pose),
            Self::Dash => bake_loop(dash::DURATION, |phase| dash::posture(phase).to_pose()),
            Self::WallSlide => bake_loop(wall::SLIDE_DURATION, wall::slide),
            Self::WallJump => bake_timeline(&wall::kick_off()),
            Self::LedgeHang => bake_loop(ledge::HANG_DURATION, ledge::hang),
            Self::Mantle => bake_one_shot(ledge::MANTLE_DURATION, ledge::mantle),
            Self::PoundWindUp => bake_timeline(&ground_pound::wind_up()),
            Self::PoundDive => bake_loop(ground_pound::DIVE_DURATION, |phase| ground_pound::dive(phase).to_pose()),
            Self::PoundLand => bake_timeline(&ground_pound::landing()),
            Self::Jab => bake_timeline(&jab::timeline()),
            Self::Uppercut => bake_one_shot(uppercut::DURATION, uppercut::pose),
            Self::GetUpFront => bake_supported(&get_up_front::timeline()),
            Self::GetUpBack => bake_supported(&get_up_back::timeline()),
        };
        Clip {
            name: format!("{self:?}"),
            keys,
        }
    }
}

/// Samples a cycle from phase 0 to phase 1.
fn bake_loop(duration: f64, pose_at_phase: impl Fn(f64) -> Pose) -> Vec<PoseKey> {
    bake_loop_in(INTERVALS_PER_LOOP, duration, pose_at_phase)
}

fn bake_loop_in(intervals: u32, duration: f64, pose_at_phase: impl Fn(f64) -> Pose) -> Vec<PoseKey> {
    let bake_key = |index: u32| {
        let phase = f64::from(index) / f64::from(intervals);
        // The last key wraps to phase 0, so that it repeats the first exactly.
        PoseKey {
            time: phase * duration,
            pose: pose_at_phase(phase.fract()),
        }
    };
    (0..=intervals).map(bake_key).collect()
}

fn bake_timeline(timeline: &Timeline) -> Vec<PoseKey> {
    bake_one_shot(timeline.duration(), |time| timeline.sample(time).to_pose())
}

fn bake_supported(timeline: &Timeline<SupportedPosture>) -> Vec<PoseKey> {
    bake_one_shot(timeline.duration(), |time| timeline.sample(time).to_pose())
}

/// Samples a clip that plays once.
fn bake_one_shot(duration: f64, pose_at_time: impl Fn(f64) -> Pose) -> Vec<PoseKey> {
    let bake_key = |time| PoseKey {
        time,
        pose: pose_at_time(time),
    };
    one_shot_key_times(duration).map(bake_key).collect()
}

fn one_shot_key_times(duration: f64) -> impl Iterator<Item = f64> {
    let last_index = (duration * ONE_SHOT_KEY_RATE).round() as u32;
    (0..=last_index).map(|index| f64::from(index) / ONE_SHOT_KEY_RATE)
}
