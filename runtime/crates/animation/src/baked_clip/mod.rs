//! A clip with a graph's settings applied to it, ready to play.
//!
//! Three measures of time are used. A *time* is in seconds of the untrimmed clip. *Cycles* count passes through the
//! trimmed part, so 2.5 is halfway through the third. A *phase* counts strides, and is what a sync group shares.

mod bake;
mod gait;
mod root_motion;
mod windows;

use std::ops::Range;

pub use gait::Gait;
pub use root_motion::RootMotionDelta;

use self::root_motion::RootMotionExtractor;
pub(crate) use self::windows::BakedWindow;
use crate::{Clip, ClipValue, Pose, Skeleton};

/// A step delivers the events and the root motion of at most this many loops, which bounds the cost of a very long step
/// or a very short clip.
const MAX_LOOPS_PER_STEP: f64 = 64.0;

/// A clip as a graph plays it: trimmed, with its events and foot markers, and with its root motion taken out.
#[derive(Debug)]
pub struct BakedClip {
    name: String,
    clip: Clip,
    /// With none, additive movement is measured from this clip's own first frame.
    additive_reference: Option<AdditiveReference>,
    /// The times at which the trimmed part starts and ends.
    start: f32,
    end: f32,
    looped: bool,
    /// The events inside the trim, in order.
    events: Vec<BakedEvent>,
    windows: Vec<BakedWindow>,
    /// The cycles at which the feet land, by turns from the first left footfall. The last may be above 1.
    footfalls: Vec<f64>,
    root_motion: Option<RootMotionExtractor>,
}

/// The frame of another clip that additive movement is measured from.
#[derive(Debug)]
struct AdditiveReference {
    clip: Clip,
    time: f32,
}

#[derive(Debug)]
struct BakedEvent {
    /// How far through the cycle the event is, from 0 to 1.
    fraction: f64,
    name: String,
    values: Vec<ClipValue>,
}

impl BakedClip {
    /// The times at which the trimmed part starts and ends, in seconds of the untrimmed clip.
    pub fn span(&self) -> [f32; 2] {
        [self.start, self.end]
    }

    /// The length of the clip before the trim, in seconds.
    #[doc(hidden)]
    pub fn untrimmed(&self) -> f32 {
        self.clip.duration()
    }

    /// The pose, without its root motion, at a time in seconds of the untrimmed clip.
    pub fn pose(&self, skeleton: &Skeleton, time: f32) -> Pose {
        let mut pose = Pose::rest(skeleton);
        self.sample(time, &mut pose, &[]);
        pose
    }

    /// The root motion from the start of the trim to a time in seconds of the untrimmed clip.
    #[doc(alias = "root_motion_to")]
    pub fn travel_to(&self, time: f32) -> RootMotionDelta {
        match &self.root_motion {
            Some(root_motion) => root_motion.delta(self.start, time.max(self.start)),
            None => RootMotionDelta::default(),
        }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// Whether the clip's settings allow it to loop.
    pub(crate) fn is_looped(&self) -> bool {
        self.looped
    }

    /// The length of one cycle in seconds, at normal speed.
    pub(crate) fn trimmed_duration(&self) -> f32 {
        self.end - self.start
    }

    /// Writes the pose at a time, without its root motion.
    pub(crate) fn sample(&self, time: f32, pose: &mut Pose, skipped_joints: &[bool]) {
        self.clip.sample_except(time, pose, skipped_joints);
        if let Some(root_motion) = &self.root_motion {
            root_motion.remove_from_pose(time, pose);
        }
    }

    /// Writes the pose that additive movement is measured from.
    pub(crate) fn sample_additive_reference(&self, pose: &mut Pose, skipped_joints: &[bool]) {
        match &self.additive_reference {
            Some(reference) => reference.clip.sample_except(reference.time, pose, skipped_joints),
            None => self.sample(self.start, pose, skipped_joints),
        }
    }

    /// The time that is a fraction of the way through the trimmed part.
    pub(crate) fn time_at(&self, fraction: f64) -> f32 {
        self.start + self.trimmed_duration() * fraction as f32
    }

    /// A stride is a left step and a right step. A clip with no foot markers counts as one stride.
    pub(crate) fn strides_per_cycle(&self) -> usize {
        (self.footfalls.len() / 2).max(1)
    }

    /// Converts a sync group's phase to this clip's cycles, by a piecewise linear time warp through the foot markers.
    /// The left foot lands at each whole phase, and the right foot halfway between.
    pub(crate) fn cycles_at_phase(&self, phase: f64) -> f64 {
        if self.footfalls.is_empty() {
            return phase;
        }

        // Footfalls are numbered on from one loop to the next.
        let per_cycle = self.footfalls.len();
        let cycles_at_footfall = |footfall: usize| (footfall / per_cycle) as f64 + self.footfalls[footfall % per_cycle];

        // Interpolate between the footfalls on either side. There are two in each stride.
        let footfalls_passed = phase * 2.0;
        let last_footfall = footfalls_passed as usize;
        let previous = cycles_at_footfall(last_footfall);
        let next = cycles_at_footfall(last_footfall.saturating_add(1));
        previous + (next - previous) * footfalls_passed.fract()
    }

    pub(crate) fn has_events(&self) -> bool {
        !self.events.is_empty()
    }

    pub(crate) fn event_name(&self, event: u32) -> &str {
        &self.events[event as usize].name
    }

    pub(crate) fn event_values(&self, event: u32) -> &[ClipValue] {
        &self.events[event as usize].values
    }

    /// How many events have been passed, over all loops, once the clip has played so many cycles.
    pub(crate) fn events_before(&self, cycles: f64, looped: bool) -> u64 {
        let whole_loops = if looped { cycles.floor() } else { 0.0 };
        let in_whole_loops = (whole_loops as u64).saturating_mul(self.events.len() as u64);
        let in_this_loop = self
            .events
            .partition_point(|event| event.fraction < cycles - whole_loops);
        in_whole_loops.saturating_add(in_this_loop as u64)
    }

    /// The index of each event in a range of cycles, in order.
    pub(crate) fn events_in(&self, cycles: &Range<f64>, looped: bool) -> impl Iterator<Item = u32> + use<> {
        // One step's end is the next step's start, so counting at both ends delivers each event exactly once.
        let first = self.events_before(cycles.start, looped);
        let end = self.events_before(cycles.end.min(cycles.start + MAX_LOOPS_PER_STEP), looped);

        let per_cycle = self.events.len() as u64;
        (first..end).map(move |event| (event % per_cycle) as u32)
    }

    /// The root motion over a range of cycles.
    pub(crate) fn root_motion_in(&self, cycles: &Range<f64>, looped: bool) -> RootMotionDelta {
        let mut total = RootMotionDelta::default();
        let Some(root_motion) = &self.root_motion else {
            return total;
        };

        let from = cycles.start;
        // A clip that does not loop stops moving at its end.
        let limit = if looped { from + MAX_LOOPS_PER_STEP } else { 1.0 };
        let to = cycles.end.min(limit);

        // Each loop is measured alone, so the jump from the clip's end back to its start never counts as motion.
        if to > from {
            for cycle in from.floor() as u64..to.ceil() as u64 {
                let from_time = self.time_at((from - cycle as f64).max(0.0));
                let to_time = self.time_at((to - cycle as f64).min(1.0));
                total = total.then(root_motion.delta(from_time, to_time));
            }
        }
        total
    }
}
