//! One state's blend tree, in compiled form.
//!
//! A tree is immutable, and is walked in two ways. Each step, `weights` sends weights and play rates down from the
//! output to the clips. When a pose is asked for, `evaluate` samples the clips and blends them back up.

mod blend_space;
mod compile;
mod evaluate;
mod weights;

pub(crate) use evaluate::{PoseContext, SampleTime};
use feelwright_math::{Digest, Unhashed};

use self::blend_space::BlendSpace;
use crate::Space;
use crate::machine::{ClipId, MaskId, NodeId, ScaledParameter};

/// The most that a parameter can raise an additive node's weight to. It is the top of that setting's legal range.
const MAX_ADDITIVE_WEIGHT: f32 = 4.0;

/// A state's nodes, in the authored order. A node may feed several others, so strictly it is a directed acyclic graph.
#[derive(Debug, Default)]
pub(crate) struct BlendTree {
    nodes: Vec<CompiledNode>,
    /// A tree with no output has no pose, and lets the layers below show through.
    output: Option<NodeId>,
}

/// The compiled form of a [`NodeKind`](crate::NodeKind). Several authored kinds may share one variant.
#[derive(Debug)]
enum CompiledNode {
    /// A node that does not lead to the output, or that has a mistake.
    Unused,
    Clip(ClipPlayer),
    /// A blend node, or a 1D or 2D blend space.
    BlendSpace(BlendSpace),
    /// An additive node or a mask node.
    Overlay(OverlayNode),
    Speed {
        input: NodeId,
        rate: ScaledParameter,
    },
}

/// A node that plays a clip.
#[derive(Debug)]
pub(crate) struct ClipPlayer {
    pub clip: ClipId,
    pub looped: bool,
    /// Whether it belongs to the state's sync group.
    pub synced: bool,
    /// The seconds that one cycle takes at the node's own speed.
    pub period: f32,
}

/// A node that lays one input over another.
#[derive(Debug)]
struct OverlayNode {
    base: NodeId,
    overlay: NodeId,
    weight: ScaledParameter,
    additive: bool,
    mask: Option<MaskId>,
    space: Space,
}

impl OverlayNode {
    fn weight(&self, parameters: &[f32]) -> f32 {
        let max = if self.additive { MAX_ADDITIVE_WEIGHT } else { 1.0 };
        self.weight.evaluate(parameters, max)
    }
}

/// One character's state for one node: how far it has played, and the weights that reached it in the last step.
#[derive(Clone, Copy, Debug, Default, Digest)]
pub(crate) struct Playhead {
    /// The cycles of the node's clip that have been played, over all loops.
    pub cycles: f64,
    /// The node's weight, summed over every path from the output.
    pub weight: f32,
    /// The sum of weight times play rate over those paths. Dividing it by `weight` gives the mean rate.
    pub weighted_rate: f32,
    /// The part of `weight` that arrives by primary paths, which go through no addition or overlay. Only this part
    /// sets the state's pace and gives root motion.
    pub primary_weight: f32,
    /// What `cycles` was at the start of the last step.
    pub cycles_before: Unhashed<f64>,
}

impl BlendTree {
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// The clip nodes that lead to the output.
    pub fn players(&self) -> impl Iterator<Item = (NodeId, &ClipPlayer)> {
        self.nodes.iter().enumerate().filter_map(|(index, node)| {
            let CompiledNode::Clip(player) = node else {
                return None;
            };
            Some((NodeId::new(index), player))
        })
    }
}
