//! Level of detail (LOD). It changes only what is drawn: never states, events or root motion.

use feelwright_math::Shared;
use feelwright_params::Param;

use crate::machine::CompiledGraph;
use crate::pose::ClipSample;
use crate::{Animator, Matrix, Pose, PoseScratch};

/// Level of detail (LOD): what a character gives up as it gets further from the viewer.
#[derive(Clone, Debug, Param, PartialEq)]
#[doc(alias = "LodSettings")]
#[non_exhaustive]
pub struct Detail {
    /// Beyond this distance, the pose is evaluated less often and interpolated in between. Lower it to save time.
    #[param(default = 20.0, unit = "m", range = 0.0..=1e9, slider = 0.0..=100.0)]
    pub slow_beyond: f32,
    /// How often a distant character's pose is evaluated. Raise it if quick movements look blurred or late.
    #[param(default = 15.0, unit = "Hz", range = 1.0..=1000.0, slider = 5.0..=60.0)]
    pub slow_rate: f32,
    /// Beyond this distance, small bones at the ends of the skeleton, such as fingers, stay in their rest pose.
    #[param(default = 35.0, unit = "m", range = 0.0..=1e9, slider = 0.0..=100.0)]
    pub fewer_joints_beyond: f32,
    /// Beyond this distance, each vertex follows only the bones that have the most weight on it.
    #[param(default = 35.0, unit = "m", range = 0.0..=1e9, slider = 0.0..=100.0)]
    pub fewer_influences_beyond: f32,
    /// How many bones each vertex of a distant character follows. Raise it for smoother elbows and knees.
    #[param(default = 2, range = 1.0..=4.0, slider = 1.0..=4.0)]
    pub influences: u32,
}

/// The level of detail (LOD) that a character is drawn at. The default is full detail.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(alias = "LodLevel")]
#[non_exhaustive]
pub struct Level {
    /// How many poses are evaluated in a second. With `None`, every frame has its own.
    pub rate: Option<f32>,
    /// Whether small bones stay in their rest pose.
    pub fewer_joints: bool,
    /// The most bones that a vertex follows. With `None`, it follows all of its bones.
    pub influences: Option<u32>,
}

impl Detail {
    /// The level of detail at a distance from the viewer, in metres.
    pub fn at(&self, distance: f32) -> Level {
        Level {
            rate: (distance > self.slow_beyond).then_some(self.slow_rate),
            fewer_joints: distance > self.fewer_joints_beyond,
            influences: (distance > self.fewer_influences_beyond).then_some(self.influences),
        }
    }
}

/// The pose cache that a renderer keeps for one character. With it, a near character's clips are sampled for one tick
/// in each frame instead of two, and a distant one is not evaluated in every frame.
#[derive(Debug, Default)]
#[doc(alias = "PoseCache")]
pub struct DrawnPose {
    /// What is kept at the full rate.
    kept: Option<KeptSamples>,
    /// What is kept at a reduced rate.
    cached: Option<CachedPoses>,
    /// The time of the last frame, in seconds.
    last_time: f64,
}

/// The clip samples of the last frame at the full rate, and what they were taken for.
#[derive(Debug)]
struct KeptSamples {
    samples: Vec<ClipSample>,
    compiled: Shared<CompiledGraph>,
    fewer_joints: bool,
}

/// The last two poses that were evaluated at a reduced rate.
#[derive(Debug)]
struct CachedPoses {
    older: Pose,
    newer: Pose,
    /// Time is cut into intervals of one over the rate. This is the one in which the newer pose was evaluated.
    interval: i64,
}

impl DrawnPose {
    /// Each joint's matrix in model space. `blend` is as in [`Animator::joints`], and `time` is the frame's, in
    /// seconds.
    ///
    /// At a reduced rate the pose is one interval behind. When time stands still or jumps, the pose is exact.
    pub fn joints<'p>(
        &mut self,
        animator: &Animator,
        blend: f32,
        time: f64,
        level: Level,
        scratch: &'p mut PoseScratch,
    ) -> &'p [Matrix] {
        let has_advanced = self.last_time < time;
        self.last_time = time;

        let skeleton = animator.rig().skeleton();
        let evaluate = |scratch: &mut PoseScratch| animator.pose(blend, level, scratch);
        let Some(rate) = level.rate else {
            self.cached = None;
            let pose = animator.pose_with_samples(blend, level, self.samples_for(animator, level), scratch);
            return scratch.finish(pose, skeleton);
        };
        self.kept = None;

        // The cache is of no use after a pause, a rewind or a change of skeleton.
        let is_usable = |cached: &CachedPoses| has_advanced && cached.older.joint_count() == skeleton.joints().len();
        let intervals = time * f64::from(rate);
        let interval = intervals.floor() as i64;
        let cached = match self.cached.take() {
            Some(cached) if is_usable(&cached) && cached.interval == interval => cached,
            Some(cached) if is_usable(&cached) && cached.interval + 1 == interval => {
                scratch.release(cached.older);
                CachedPoses {
                    older: cached.newer,
                    newer: evaluate(scratch),
                    interval,
                }
            }
            Some(_) | None => {
                let pose = evaluate(scratch);
                CachedPoses {
                    older: pose.clone(),
                    newer: pose,
                    interval,
                }
            }
        };

        // Over the interval, the drawn pose moves from the older to the newer.
        let mut pose = scratch.copy(&cached.older);
        pose.blend(&cached.newer, intervals.fract() as f32, None);
        self.cached = Some(cached);
        scratch.finish(pose, skeleton)
    }

    /// The kept samples, which are none if they were taken for another graph or with other joints.
    fn samples_for(&mut self, animator: &Animator, level: Level) -> &mut Vec<ClipSample> {
        let compiled = animator.compiled();
        self.kept
            .take_if(|kept| !std::ptr::eq(&*kept.compiled, &**compiled) || kept.fewer_joints != level.fewer_joints);

        let kept = self.kept.get_or_insert_with(|| KeptSamples {
            samples: Vec::new(),
            compiled: compiled.clone(),
            fewer_joints: level.fewer_joints,
        });
        &mut kept.samples
    }
}
