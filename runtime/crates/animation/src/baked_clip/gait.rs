//! Gait detection: a clip's ground speed and its footfalls, estimated from how its feet move.
//!
//! In a clip that plays in place, a planted foot slides backwards exactly as fast as the character should be carried
//! forwards. The cycle is sampled at even intervals `Δt`, and at each sample `i` the lowest joint `p` of a foot implies
//!
//! ```text
//! uᵢ = (pᵢ − pᵢ₊₁) / Δt, horizontally
//! v  = the median of uᵢ, axis by axis, over the third of the cycle in which the lower foot is lowest
//! planted at i  ⇔  height ≤ (lowest height + highest height) / 2   and   uᵢ·v > 0.4·|v|²
//! ```
//!
//! The median ignores the samples in which a foot is touching down or lifting off. A footfall is the start of a stance,
//! which is a run of planted samples.

use feelwright_math::Vec3;

use crate::{BakedClip, Foot, Footfall, JointId, JointRole, Skeleton};

/// How many intervals a cycle is sampled in. Each is half a tick at 60 Hz for a cycle of one second. Chosen by trial.
const SAMPLES: usize = 120;

/// How many of the lowest samples are taken to be on the ground. Even a sprinter has a foot down for a third of a
/// cycle.
const GROUNDED_SAMPLES: usize = SAMPLES / 3;

/// A clip stands still if one cycle covers less than this share of the skeleton's size. Chosen by trial.
const MIN_DISTANCE_SHARE: f32 = 0.05;

/// A foot is planted only while it slides back at more than this share of the ground speed. Chosen by trial.
const PLANTED_SPEED_SHARE: f32 = 0.4;

/// A joint must be this far from the centre plane to belong to one side, so that rounding gives the spine to neither.
const MIN_SIDE_OFFSET: f32 = 1e-4;

/// Words in the names of a rig's control joints, which are often named after the foot but do not deform it.
const CONTROL_WORDS: [&str; 5] = ["ik", "roll", "control", "target", "pole"];

/// The ground speed and the footfalls that a clip's feet imply.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Gait {
    /// The velocity at which the character must move for its feet not to slide, in the model's units a second.
    pub velocity: [f32; 3],
    /// When each foot lands. It is empty for a clip that stands still, or whose feet do not take turns.
    pub feet: Vec<Footfall>,
}

impl BakedClip {
    /// Measures the clip's gait by following both feet through one cycle.
    pub fn gait(&self, skeleton: &Skeleton) -> Gait {
        let has_duration = self.end > self.start;
        if !has_duration {
            return Gait::default();
        }
        let Some([left_sole, right_sole]) = skeleton.soles() else {
            return Gait::default();
        };

        // The velocity comes first, since it is what tells a planted foot from one that swings low.
        let paths = FootPaths::sample(self, skeleton, &left_sole, &right_sole);
        let velocity = paths.ground_velocity();
        if velocity.length() * self.cycle_seconds() < MIN_DISTANCE_SHARE * skeleton.size() {
            return Gait::default();
        }

        // Times are rounded up to the millisecond, which keeps them short in a preset and never before the trim.
        let footfall = |landing: FootSample| Footfall {
            foot: super::swapped_if(self.swaps_feet, landing.foot),
            time: (self.time_of_sample(landing.sample) * 1e3).ceil() / 1e3,
        };
        let has_feet = self.direction != crate::PlayDirection::PingPong;
        let landings = if has_feet { paths.landings(velocity) } else { Vec::new() };
        Gait {
            velocity: velocity.into(),
            feet: landings.into_iter().map(footfall).collect(),
        }
    }

    fn time_of_sample(&self, sample: usize) -> f32 {
        self.time_at(sample as f64 / SAMPLES as f64)
    }
}

/// One foot at one sample of the cycle.
#[derive(Clone, Copy)]
struct FootSample {
    foot: Foot,
    sample: usize,
}

/// A run of samples in which a foot is planted. It may wrap round the end of the cycle.
struct Stance {
    start: usize,
    length: usize,
}

/// The positions of every joint of both feet, at each sample from the start of the cycle to its end inclusive.
///
/// A joint's `y` is its height above where it is at rest, so that a heel and a toe compare fairly.
struct FootPaths {
    left: Vec<Vec<Vec3>>,
    right: Vec<Vec<Vec3>>,
    seconds_per_sample: f32,
}

impl FootPaths {
    fn sample(clip: &BakedClip, skeleton: &Skeleton, left_sole: &[JointId], right_sole: &[JointId]) -> Self {
        let rest = skeleton.rest_matrices();
        let mut matrices = Vec::new();
        let mut paths = Self {
            left: Vec::new(),
            right: Vec::new(),
            seconds_per_sample: clip.cycle_seconds() / SAMPLES as f32,
        };

        for sample in 0..=SAMPLES {
            let pose = clip.pose(skeleton, clip.time_of_sample(sample));
            pose.matrices(skeleton, &mut matrices);

            let position = |joint: &JointId| {
                let rest_height = rest[joint.index()][3][1];
                Vec3::from(matrices[joint.index()][3]) - Vec3::Y * rest_height
            };
            paths.left.push(left_sole.iter().map(position).collect());
            paths.right.push(right_sole.iter().map(position).collect());
        }
        paths
    }

    fn joints(&self, foot: Foot, sample: usize) -> &[Vec3] {
        match foot {
            Foot::Left => &self.left[sample],
            Foot::Right => &self.right[sample],
        }
    }

    /// A foot rolls from heel to toe, and only its lowest joint stays put, so that joint stands for the foot.
    fn lowest_joint(&self, foot: Foot, sample: usize) -> usize {
        let joints = self.joints(foot, sample);
        let lowest = (0..joints.len()).min_by(|&one, &other| joints[one].y.total_cmp(&joints[other].y));
        lowest.unwrap_or(0)
    }

    fn height(&self, foot: Foot, sample: usize) -> f32 {
        self.joints(foot, sample)[self.lowest_joint(foot, sample)].y
    }

    /// The velocity of the character that would hold a foot still from this sample to the next.
    fn implied_velocity(&self, foot: Foot, sample: usize) -> Vec3 {
        let joint = self.lowest_joint(foot, sample);
        let backwards = self.joints(foot, sample)[joint] - self.joints(foot, sample + 1)[joint];
        Vec3 { y: 0.0, ..backwards } * (1.0 / self.seconds_per_sample)
    }

    fn ground_velocity(&self) -> Vec3 {
        // Take the lower foot at each sample, and keep the samples in which it is lowest.
        let lower_foot = |sample: usize| {
            let is_right_lower = self.height(Foot::Right, sample) < self.height(Foot::Left, sample);
            let foot = if is_right_lower { Foot::Right } else { Foot::Left };
            FootSample { foot, sample }
        };
        let height = |lower: &FootSample| self.height(lower.foot, lower.sample);
        let mut grounded: Vec<_> = (0..SAMPLES).map(lower_foot).collect();
        grounded.sort_by(|one, other| height(one).total_cmp(&height(other)));
        grounded.truncate(GROUNDED_SAMPLES);

        // Most of those samples are of a planted foot, so their median is the speed of one.
        let median_speed = |axis: usize| {
            let speed = |lower: &FootSample| self.implied_velocity(lower.foot, lower.sample)[axis];
            let mut speeds: Vec<_> = grounded.iter().map(speed).collect();
            speeds.sort_by(f32::total_cmp);
            speeds[speeds.len() / 2]
        };
        Vec3::from([0, 1, 2].map(median_speed))
    }

    /// The samples at which the feet land, in order, or none if the feet do not take turns.
    fn landings(&self, velocity: Vec3) -> Vec<FootSample> {
        let max_planted_height = self.middle_height();

        let mut landings = Vec::new();
        for foot in [Foot::Left, Foot::Right] {
            // A stance no more than half as long as the foot's longest is a scuff, not a step.
            let stances = self.stances(foot, velocity, max_planted_height);
            let longest = stances.iter().map(|stance| stance.length).max().unwrap_or(0);
            for stance in stances {
                if 2 * stance.length > longest {
                    landings.push(FootSample {
                        foot,
                        sample: stance.start,
                    });
                }
            }
        }
        landings.sort_by_key(|landing| landing.sample);

        // Foot markers must alternate to be of use, so hops and shuffles get none.
        let take_turns = landings.len() % 2 == 0 && landings.windows(2).all(|pair| pair[0].foot != pair[1].foot);
        if take_turns { landings } else { Vec::new() }
    }

    /// The height halfway between the lowest and the highest that either foot reaches.
    fn middle_height(&self) -> f32 {
        let mut lowest = f32::MAX;
        let mut highest = f32::MIN;
        for sample in 0..SAMPLES {
            for foot in [Foot::Left, Foot::Right] {
                let height = self.height(foot, sample);
                lowest = lowest.min(height);
                highest = highest.max(height);
            }
        }
        lowest.midpoint(highest)
    }

    fn stances(&self, foot: Foot, velocity: Vec3, max_planted_height: f32) -> Vec<Stance> {
        let is_planted = |sample: usize| {
            let sample = sample % SAMPLES;
            let along_travel = self.implied_velocity(foot, sample).dot(velocity);
            self.height(foot, sample) <= max_planted_height
                && along_travel > PLANTED_SPEED_SHARE * velocity.length_squared()
        };

        let mut stances = Vec::new();
        for start in 0..SAMPLES {
            // The cycle wraps, so the sample before the first is the last.
            let previous = start + SAMPLES - 1;
            if is_planted(start) && !is_planted(previous) {
                let length = (start..start + SAMPLES)
                    .take_while(|sample| is_planted(*sample))
                    .count();
                stances.push(Stance { start, length });
            }
        }
        stances
    }
}

impl Skeleton {
    /// The joints of the left foot, toes included, and those of the right. It is `None` if either side has no joint.
    #[doc(hidden)]
    pub fn soles(&self) -> Option<[Vec<JointId>; 2]> {
        let sole = |side: Foot| {
            let foot = find_foot(self, side)?;
            let is_in_foot = |joint: &JointId| self.path_to_root(*joint).any(|ancestor| ancestor == foot);
            Some(self.joints().filter(is_in_foot).collect())
        };
        Some([sole(Foot::Left)?, sole(Foot::Right)?])
    }
}

/// How unlike a foot a joint is. The fields are compared in order, and the least wins.
#[derive(PartialEq, PartialOrd)]
struct FootRank {
    is_mesh: bool,
    is_control: bool,
    lacks_foot_name: bool,
    rest_height: f32,
}

/// Among the joints on one side, the lowest that is named as a foot, or else the lowest of all.
fn find_foot(skeleton: &Skeleton, side: Foot) -> Option<JointId> {
    let rest = skeleton.rest_matrices();
    let rest_position = |joint: JointId| Vec3::from(rest[joint.index()][3]);
    let rank = |joint: JointId| {
        let name = skeleton.name(joint).to_lowercase();
        FootRank {
            is_mesh: skeleton.role(joint) == JointRole::Mesh,
            is_control: CONTROL_WORDS.iter().any(|word| name.contains(word)),
            lacks_foot_name: !(name.contains("foot") || name.contains("ankle")),
            rest_height: rest_position(joint).y,
        }
    };

    let side_sign = match side {
        Foot::Left => 1.0,
        Foot::Right => -1.0,
    };
    skeleton
        .joints()
        .filter(|joint| rest_position(*joint).x * side_sign > MIN_SIDE_OFFSET)
        .reduce(|best, next| if rank(next) < rank(best) { next } else { best })
}
