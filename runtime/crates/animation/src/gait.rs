//! Measuring how a clip walks.

use feelwright_math::Vec3;

use crate::{BakedClip, Foot, Footfall, JointId, Skeleton};

const SAMPLES: usize = 120;

/// What a clip's feet say.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Gait {
    /// At which the character must be carried for its feet to plant, in the model's units a second.
    pub velocity: [f32; 3],
    /// None for a clip that stands still, or whose feet do not take turns.
    pub feet: Vec<Footfall>,
}

/// On each side, the joint that is called a foot, or else the lowest.
fn feet(skeleton: &Skeleton) -> Option<[JointId; 2]> {
    let rest = skeleton.rest_matrices();
    let rank = |joint: &JointId| {
        let name = skeleton.name(*joint).to_lowercase();
        let is_helper = ["ik", "roll", "control", "target", "pole"]
            .iter()
            .any(|word| name.contains(word));
        (
            is_helper,
            !(name.contains("foot") || name.contains("ankle")),
            rest[joint.index()][3][1],
        )
    };
    let [left, right] = [1.0, -1.0].map(|side| {
        let joints = skeleton
            .joints()
            .filter(|joint| rest[joint.index()][3][0] * side > 1e-4);
        joints.reduce(|best, next| if rank(&next) < rank(&best) { next } else { best })
    });
    Some([left?, right?])
}

impl Skeleton {
    /// The left foot with its toes, and the right.
    #[doc(hidden)]
    pub fn soles(&self) -> Option<[Vec<JointId>; 2]> {
        let line = |joint: JointId| std::iter::successors(Some(joint), |it| self.parent(*it));
        Some(feet(self)?.map(|foot| {
            self.joints()
                .filter(|joint| line(*joint).any(|it| it == foot))
                .collect()
        }))
    }
}

impl BakedClip {
    /// Follows the two feet through a cycle.
    pub fn gait(&self, skeleton: &Skeleton) -> Gait {
        let ([start, end], mut joints) = (self.span(), Vec::new());
        let Some(soles) = skeleton.soles().filter(|_| end > start) else {
            return Gait::default();
        };
        let (step, time) = ((end - start) / SAMPLES as f32, |sample: usize| {
            self.time(sample as f64 / SAMPLES as f64)
        });
        let rest = skeleton.rest_matrices();
        // By sample and side: each joint of the foot, with its height over where it rests.
        let places = (0..=SAMPLES).map(|sample| {
            self.pose(skeleton, time(sample)).matrices(skeleton, &mut joints);
            let place = |it: &JointId| Vec3::from(joints[it.index()][3]) - Vec3::Y * rest[it.index()][3][1];
            soles.each_ref().map(|sole| sole.iter().map(place).collect::<Vec<_>>())
        });
        let places: Vec<_> = places.collect();
        // A foot rolls from heel to toe, and only its lowest part stays put.
        let lowest = |sample: usize, side: usize| {
            let heights = places[sample][side].iter().map(|place| place.y).enumerate();
            heights
                .min_by(|one, other| one.1.total_cmp(&other.1))
                .unwrap_or_default()
        };
        let height = |sample: usize, side: usize| lowest(sample, side).1;
        let heights = || (0..SAMPLES).flat_map(|sample| [0, 1].map(|side| height(sample, side)));
        let (low, high) = (heights().fold(f32::MAX, f32::min), heights().fold(f32::MIN, f32::max));
        let slide = |sample: usize, side: usize| {
            let (part, _) = lowest(sample, side);
            Vec3 {
                y: 0.0,
                ..places[sample][side][part] - places[sample + 1][side][part]
            } * (1.0 / step)
        };
        let is_low = |sample: usize, side: usize| height(sample, side) <= low.midpoint(high);
        let mut down: Vec<_> = (0..SAMPLES)
            .map(|it| (it, usize::from(height(it, 1) < height(it, 0))))
            .collect();
        // Even a sprinter has a foot on the ground for a third of the time.
        down.sort_by(|one, other| height(one.0, one.1).total_cmp(&height(other.0, other.1)));
        down.truncate(SAMPLES / 3);
        let velocity = Vec3::from([0, 1, 2].map(|axis| {
            let mut speeds: Vec<_> = down.iter().map(|&(sample, side)| slide(sample, side)[axis]).collect();
            speeds.sort_by(f32::total_cmp);
            speeds.get(speeds.len() / 2).copied().unwrap_or(0.0)
        }));
        if velocity.length() * (end - start) < 0.05 * skeleton.reaches().into_iter().fold(0.0, f32::max) {
            return Gait::default();
        }
        let mut landings = Vec::new();
        for (side, foot) in [Foot::Left, Foot::Right].into_iter().enumerate() {
            let planted = |it: usize| {
                is_low(it % SAMPLES, side) && slide(it % SAMPLES, side).dot(velocity) > 0.4 * velocity.length_squared()
            };
            let starts = (0..SAMPLES).filter(|it| planted(*it) && !planted(it + SAMPLES - 1));
            let stances: Vec<_> = starts
                .map(|it| (it, (it..it + SAMPLES).take_while(|it| planted(*it)).count()))
                .collect();
            let longest = stances.iter().map(|(_, length)| *length).max().unwrap_or(0);
            landings.extend(
                stances
                    .into_iter()
                    .filter(|(_, length)| 2 * length > longest)
                    .map(|(sample, _)| (sample, foot)),
            );
        }
        landings.sort_by_key(|(sample, _)| *sample);
        let by_turns = landings.len() % 2 == 0 && landings.windows(2).all(|pair| pair[0].1 != pair[1].1);
        let feet = landings
            .into_iter()
            .filter(|_| by_turns)
            .map(|(sample, foot)| Footfall {
                foot,
                time: (time(sample) * 1e3).ceil() / 1e3,
            });
        Gait {
            velocity: velocity.into(),
            feet: feet.collect(),
        }
    }
}
