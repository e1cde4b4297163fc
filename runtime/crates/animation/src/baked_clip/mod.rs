//! A clip with a graph's settings applied to it, ready to play.
//!
//! Three measures of time are used. A *time* is in seconds of the untrimmed clip. *Cycles* count passes through the
//! trimmed part, so 2.5 is halfway through the third. A *phase* counts strides, and is what a sync group shares.

mod bake;
mod direction;
mod gait;
mod root_motion;
mod windows;

use std::ops::Range;

pub use gait::Gait;
pub use root_motion::RootMotionDelta;

use self::root_motion::RootMotionExtractor;
pub(crate) use self::windows::BakedWindow;
use crate::{Clip, ClipValue, Foot, PlayDirection, Pose, Skeleton};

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
    direction: PlayDirection,
    /// Whether a marker for one foot stands for the other, as the clip plays.
    swaps_feet: bool,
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

    pub(crate) fn has_morph_channels(&self) -> bool {
        self.clip.has_morph_channels()
    }

    /// The length of one cycle in seconds, at normal speed.
    pub(crate) fn cycle_seconds(&self) -> f32 {
        (self.end - self.start) * self.direction.passes()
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
            None => self.sample(self.time_at(0.0), pose, skipped_joints),
        }
    }

    /// The time that shows at a fraction of the way through a cycle.
    pub(crate) fn time_at(&self, fraction: f64) -> f32 {
        self.start + (self.end - self.start) * self.direction.place_at(fraction) as f32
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
        let per_cycle = self.footfalls.len() as i64;
        let cycles_at_footfall = |footfall: i64| {
            footfall.div_euclid(per_cycle) as f64 + self.footfalls[footfall.rem_euclid(per_cycle) as usize]
        };

        // Interpolate between the footfalls on either side. There are two in each stride.
        let footfalls_passed = phase * 2.0;
        let last_footfall = footfalls_passed.floor() as i64;
        let previous = cycles_at_footfall(last_footfall);
        let next = cycles_at_footfall(last_footfall.saturating_add(1));
        previous + (next - previous) * (footfalls_passed - footfalls_passed.floor())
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
    pub(crate) fn events_before(&self, cycles: f64, looped: bool) -> i64 {
        let whole_loops = if looped { cycles.floor() } else { 0.0 };
        let in_whole_loops = (whole_loops as i64).saturating_mul(self.events.len() as i64);
        let in_this_loop = self
            .events
            .partition_point(|event| event.fraction < cycles - whole_loops);
        in_whole_loops.saturating_add(in_this_loop as i64)
    }

    /// The index of each event in a range of cycles, in the order in which they are passed. The range may run backwards.
    pub(crate) fn events_in(&self, cycles: &Range<f64>, looped: bool) -> impl Iterator<Item = u32> + use<> {
        // One step's end is the next step's start, so counting at both ends delivers each event exactly once.
        let first = self.events_before(cycles.start, looped);
        let end = self.events_before(within_one_step(cycles), looped);

        let per_cycle = self.events.len() as i64;
        let passed = (first..end).chain((end..first).rev());
        passed.map(move |event| event.rem_euclid(per_cycle) as u32)
    }

    /// The root motion over a range of cycles, which may run backwards.
    pub(crate) fn root_motion_in(&self, cycles: &Range<f64>, looped: bool) -> RootMotionDelta {
        let mut total = RootMotionDelta::default();
        let Some(root_motion) = &self.root_motion else {
            return total;
        };

        // A clip that does not loop stops moving at its ends.
        let ends = [cycles.start, within_one_step(cycles)];
        let [from, to] = if looped {
            ends
        } else {
            ends.map(|end| end.clamp(0.0, 1.0))
        };
        if from == to {
            return total;
        }

        // Each pass through the clip is measured alone, so the jump from its end back to its start never counts as motion.
        let passes_per_cycle = f64::from(self.direction.passes());
        let passes = (from.min(to) * passes_per_cycle).floor() as i64..(from.max(to) * passes_per_cycle).ceil() as i64;
        for index in 0..passes.end - passes.start {
            let pass = if from < to {
                passes.start + index
            } else {
                passes.end - 1 - index
            };
            let pass_start = pass as f64 / passes_per_cycle;
            let pass_end = (pass + 1) as f64 / passes_per_cycle;
            let time_at = |cycles: f64| self.time_at(cycles.clamp(pass_start, pass_end) - pass_start.floor());
            total = total.then(root_motion.delta(time_at(from), time_at(to)));
        }
        total
    }
}

/// The end of a range of cycles, brought near enough to its start for one step.
fn within_one_step(cycles: &Range<f64>) -> f64 {
    cycles
        .end
        .min(cycles.start + MAX_LOOPS_PER_STEP)
        .max(cycles.start - MAX_LOOPS_PER_STEP)
}

/// A foot, or the other one.
fn swapped_if(swaps: bool, foot: Foot) -> Foot {
    match foot {
        Foot::Left if swaps => Foot::Right,
        Foot::Right if swaps => Foot::Left,
        Foot::Left | Foot::Right => foot,
    }
}
