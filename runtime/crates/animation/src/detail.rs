//! Level of detail. It changes only what is drawn: never states, events or root motion.

use feelwright_params::Param;

use crate::{Animator, Matrix, Pose, PoseScratch};

/// What a character gives up as it gets further from the viewer.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Detail {
    /// Beyond this, its pose is worked out less often, and interpolated.
    #[param(default = 20.0, unit = "m", range = 0.0..=1e9, slider = 0.0..=100.0)]
    pub slow_beyond: f32,
    /// How often, then.
    #[param(default = 15.0, unit = "Hz", range = 1.0..=1000.0, slider = 5.0..=60.0)]
    pub slow_rate: f32,
    /// Beyond this, small bones at the ends of the skeleton, such as fingers, stay at rest.
    #[param(default = 35.0, unit = "m", range = 0.0..=1e9, slider = 0.0..=100.0)]
    pub fewer_joints_beyond: f32,
    /// Beyond this, each vertex follows only its strongest bones.
    #[param(default = 35.0, unit = "m", range = 0.0..=1e9, slider = 0.0..=100.0)]
    pub fewer_influences_beyond: f32,
    /// How many, then.
    #[param(default = 2, range = 1.0..=4.0, slider = 1.0..=4.0)]
    pub influences: u32,
}

/// The detail that a character is drawn at. The default is all of it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// Poses a second, if not one for every picture.
    pub rate: Option<f32>,
    /// Whether small bones stay at rest.
    pub fewer_joints: bool,
    /// The most bones that a vertex follows, if not all of its own.
    pub influences: Option<u32>,
}

impl Detail {
    /// At a distance from the viewer, in metres.
    pub fn at(&self, distance: f32) -> Level {
        Level {
            rate: (distance > self.slow_beyond).then_some(self.slow_rate),
            fewer_joints: distance > self.fewer_joints_beyond,
            influences: (distance > self.fewer_influences_beyond).then_some(self.influences),
        }
    }
}

/// What a drawer keeps for one character, so that a slow pose need not be worked out for each picture.
#[derive(Debug, Default)]
pub struct DrawnPose {
    /// The last two that were worked out, and the interval that the later one belongs to.
    kept: Option<([Pose; 2], i64)>,
    last_time: f64,
}

impl DrawnPose {
    /// Each joint's matrix in the model's space. `time` is that of the picture, in seconds. At a slow rate the pose
    /// is one interval behind; when time stands still or jumps, it is exact.
    pub fn joints<'p>(
        &mut self,
        animator: &Animator,
        blend: f32,
        time: f64,
        level: Level,
        poser: &'p mut PoseScratch,
    ) -> &'p [Matrix] {
        let moves_on = std::mem::replace(&mut self.last_time, time) < time;
        let fresh = |poser: &mut PoseScratch| animator.pose(blend, level.fewer_joints, poser);
        let Some(rate) = level.rate else {
            self.kept = None;
            return animator.matrices(fresh(poser), poser);
        };
        let (intervals, joints) = (time * f64::from(rate), animator.rig().skeleton().joints().len());
        let interval = intervals.floor() as i64;
        let poses = match self
            .kept
            .take()
            .filter(|([pose, _], _)| moves_on && pose.len() == joints)
        {
            Some((poses, kept)) if kept == interval => poses,
            Some(([older, newer], kept)) if kept + 1 == interval => {
                poser.release(older);
                [newer, fresh(poser)]
            }
            _ => {
                let pose = fresh(poser);
                [pose.clone(), pose]
            }
        };
        let mut pose = poser.copy(&poses[0]);
        pose.blend(&poses[1], intervals.fract() as f32, None);
        self.kept = Some((poses, interval));
        animator.matrices(pose, poser)
    }
}
