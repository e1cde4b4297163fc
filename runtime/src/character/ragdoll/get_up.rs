//! Getting up: a blend from the pose in which a ragdoll lay back to the animation.

use feelwright_animation::{Matrix, Skeleton};
use feelwright_math::{Affine, State, Transform, lerp};

use crate::character::tick_pair::TickPair;

/// Stands in for a blend time of 0, in seconds, to keep the rate finite.
const MIN_BLEND_TIME: f32 = 1e-6;

/// A fallen pose that is fading out.
#[derive(Debug, Default, State)]
pub(super) struct GetUpBlend {
    /// Each joint's transform in its parent's space.
    fallen_pose: Vec<Transform>,
    /// How much of the fallen pose shows, before easing. It falls steadily from 1 to 0.
    weight: TickPair<f32>,
}

impl GetUpBlend {
    pub fn is_in_progress(&self) -> bool {
        self.weight.current > 0.0
    }

    /// Whether the fallen pose shows anywhere between the last two ticks.
    pub fn is_visible(&self) -> bool {
        self.weight.previous != 0.0 || self.weight.current != 0.0
    }

    /// Starts from a pose in the model's space, which is overwritten.
    pub fn start(&mut self, skeleton: &Skeleton, fallen_pose: &mut [Matrix]) {
        convert_to_parent_space(skeleton, fallen_pose);
        self.fallen_pose = fallen_pose
            .iter()
            .map(|matrix| Affine::from(*matrix).to_transform())
            .collect();
        self.weight = TickPair::steady(1.0);
    }

    pub fn cancel(&mut self) {
        self.weight = TickPair::steady(0.0);
    }

    /// Fades the fallen pose by one tick of a blend that lasts `blend_time`.
    pub fn advance(&mut self, blend_time: f32, seconds: f32) {
        let weight = self.weight.current - seconds / blend_time.max(MIN_BLEND_TIME);
        self.weight.advance(weight.max(0.0));
    }

    /// Blends an animated pose in the model's space towards the fallen pose.
    pub fn overlay_pose(&self, skeleton: &Skeleton, blend: f32, joints: &mut [Matrix]) {
        let weight = lerp(self.weight.previous, self.weight.current, blend);
        let applies = weight > 0.0 && self.fallen_pose.len() == joints.len();
        if !applies {
            return;
        }

        // Smoothstep, 3w² − 2w³, starts and ends the blend at rest.
        let eased_weight = weight * weight * (3.0 - 2.0 * weight);

        // Blend in each parent's space, so that bones keep their lengths. Parents come first, so each joint can go
        // straight back to the model's space.
        convert_to_parent_space(skeleton, joints);
        for (joint, fallen) in skeleton.joints().zip(&self.fallen_pose) {
            let animated = Affine::from(joints[joint.index()]).to_transform();
            let local = animated.lerp(*fallen, eased_weight);
            let parent = skeleton
                .parent(joint)
                .map_or(Affine::IDENTITY, |parent| joints[parent.index()].into());
            joints[joint.index()] = (parent * Affine::from(local)).into();
        }
    }
}

/// Converts each joint's matrix from the model's space to its parent's.
fn convert_to_parent_space(skeleton: &Skeleton, joints: &mut [Matrix]) {
    // Children go first, while their parents are still in the model's space.
    for joint in skeleton.joints().rev() {
        if let Some(parent) = skeleton.parent(joint) {
            let model_to_parent = Affine::from(joints[parent.index()]).inverse();
            joints[joint.index()] = (model_to_parent * Affine::from(joints[joint.index()])).into();
        }
    }
}
