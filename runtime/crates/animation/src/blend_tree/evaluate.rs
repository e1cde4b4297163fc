//! Evaluates a blend tree's pose, by sampling its clips and blending them up to the output.

use super::blend_space::BlendSpace;
use super::{BlendTree, ClipPlayer, CompiledNode, OverlayNode, Playhead};
use crate::machine::{CompiledGraph, NodeId};
use crate::pose::{LayerBlend, SampleKey};
use crate::{Pose, PoseScratch};

/// What stays the same throughout the evaluation of one pose.
#[derive(Clone, Copy)]
pub(crate) struct PoseContext<'a> {
    pub compiled: &'a CompiledGraph,
    pub parameters: &'a [f32],
    /// The pose that clips are sampled over. If it has no joints, only morph weights are evaluated.
    pub rest_pose: &'a Pose,
    /// For each joint, whether to leave it at rest. It is empty at full detail.
    pub skipped_joints: &'a [bool],
    /// The share of the last step by which the playheads are set back.
    pub rewind: f32,
    /// Whether the clips' samples are kept for the character's next frame.
    pub keeps_samples: bool,
}

impl<'a> PoseContext<'a> {
    /// The context for a whole pose at a tick, at full detail.
    pub fn new(compiled: &'a CompiledGraph, parameters: &'a [f32]) -> Self {
        Self {
            compiled,
            parameters,
            rest_pose: compiled.skeleton().rest_pose(),
            skipped_joints: &[],
            rewind: 0.0,
            keeps_samples: false,
        }
    }
}

/// Which frame of each clip a pose is made from.
#[derive(Clone, Copy)]
pub(crate) enum SampleTime<'a> {
    /// The frame under the node's playhead. There is a playhead for each node.
    Playheads(&'a [Playhead]),
    /// The frame that additive movement is measured from. Blending these as the clips are blended gives the reference
    /// pose of a whole subtree.
    AdditiveReference,
}

impl BlendTree {
    /// The pose at the tree's output, if it has one.
    pub fn evaluate(&self, context: PoseContext, time: SampleTime, scratch: &mut PoseScratch) -> Option<Pose> {
        Some(self.evaluate_node(self.output?, context, time, scratch))
    }

    fn evaluate_node(&self, node: NodeId, context: PoseContext, time: SampleTime, scratch: &mut PoseScratch) -> Pose {
        match &self.nodes[node.index()] {
            CompiledNode::Unused => scratch.copy(context.rest_pose),
            CompiledNode::Clip(player) => evaluate_clip(node, player, context, time, scratch),
            CompiledNode::BlendSpace(space) => self.evaluate_blend_space(space, context, time, scratch),
            CompiledNode::Overlay(overlay) => self.evaluate_overlay(overlay, context, time, scratch),
            // Its rate has already moved the playheads below it.
            CompiledNode::Speed { input, .. } => self.evaluate_node(*input, context, time, scratch),
        }
    }

    /// A weighted mean of any number of poses, as a running mean that holds only two at a time:
    /// `mean = blend(mean, poseₖ, wₖ / (w₁ + … + wₖ))`.
    fn evaluate_blend_space(
        &self,
        space: &BlendSpace,
        context: PoseContext,
        time: SampleTime,
        scratch: &mut PoseScratch,
    ) -> Pose {
        let mut mean = None;
        let mut total_weight = 0.0;
        space.visit_inputs(context.parameters, &mut |input, weight| {
            total_weight += weight;
            let evaluate_input = |scratch: &mut PoseScratch| self.evaluate_node(input, context, time, scratch);
            mean = Some(match mean.take() {
                Some(so_far) => scratch.blend(|_| so_far, evaluate_input, weight / total_weight),
                None => evaluate_input(scratch),
            });
        });
        mean.unwrap_or_else(|| scratch.copy(context.rest_pose))
    }

    fn evaluate_overlay(
        &self,
        node: &OverlayNode,
        context: PoseContext,
        time: SampleTime,
        scratch: &mut PoseScratch,
    ) -> Pose {
        let mut pose = self.evaluate_node(node.base, context, time, scratch);

        let weight = node.weight(context.parameters);
        if weight > 0.0 {
            // An addition is evaluated twice: once as it plays, and once for the pose that it is measured from.
            let overlay = self.evaluate_node(node.overlay, context, time, scratch);
            let reference = if node.additive {
                Some(self.evaluate_node(node.overlay, context, SampleTime::AdditiveReference, scratch))
            } else {
                None
            };

            let blend = LayerBlend {
                weight,
                mask: context.compiled.mask_weights(node.mask),
                space: node.space,
            };
            scratch.overlay(&mut pose, overlay, reference, blend, context.compiled.skeleton());
        }
        pose
    }
}

fn evaluate_clip(
    node: NodeId,
    player: &ClipPlayer,
    context: PoseContext,
    time: SampleTime,
    scratch: &mut PoseScratch,
) -> Pose {
    let clip = context.compiled.clip(player.clip);

    // Joints that the clip does not animate stay at rest.
    match time {
        SampleTime::Playheads(playheads) => {
            let playhead = &playheads[node.index()];
            let cycles = playhead.cycles - (playhead.cycles - *playhead.cycles_before) * f64::from(context.rewind);
            let fraction = if player.looped {
                cycles - cycles.floor()
            } else {
                cycles.clamp(0.0, 1.0)
            };
            let seconds = clip.time_at(fraction);
            let key = SampleKey {
                clip: player.clip,
                time_bits: seconds.to_bits(),
            };
            let pose = scratch.take_sample(key).unwrap_or_else(|| {
                let mut pose = scratch.copy(context.rest_pose);
                clip.sample(seconds, &mut pose, context.skipped_joints);
                pose
            });
            if context.keeps_samples {
                scratch.keep_sample(key, &pose);
            }
            pose
        }
        SampleTime::AdditiveReference => {
            let mut pose = scratch.copy(context.rest_pose);
            clip.sample_additive_reference(&mut pose, context.skipped_joints);
            pose
        }
    }
}
