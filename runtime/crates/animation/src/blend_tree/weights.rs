//! Propagates weights and play rates from a blend tree's output down to its clips.

use feelwright_math::Unhashed;

use super::{BlendTree, CompiledNode, Playhead};
use crate::machine::NodeId;

/// The most that a parameter can raise one speed node's rate to. It is the top of that setting's legal range.
const MAX_NODE_RATE: f32 = 100.0;

/// Nested speed nodes multiply their rates. This cap, which two at full rate reach, keeps the product finite.
const MAX_TOTAL_RATE: f32 = 1e4;

/// What reaches a node along one path from the output.
#[derive(Clone, Copy)]
pub(crate) struct Contribution {
    pub node: NodeId,
    /// The node that it feeds on this path, or `None` if it is the output.
    pub parent: Option<NodeId>,
    /// The product of the weights along the path.
    pub weight: f32,
    /// The product of the speed nodes' rates along the path.
    rate: f32,
    /// Whether the path goes through no addition or overlay.
    is_primary: bool,
}

impl BlendTree {
    /// Recomputes the weights and the rate of every playhead, and leaves its position alone.
    pub fn update_weights(&self, parameters: &[f32], playheads: &mut [Playhead]) {
        for playhead in playheads.iter_mut() {
            *playhead = Playhead {
                cycles: playhead.cycles,
                cycles_before: Unhashed(playhead.cycles),
                ..Playhead::default()
            };
        }

        // A node that feeds several others still has one playhead, which sums what arrives by each path.
        self.visit_contributions(parameters, &mut |contribution| {
            let playhead = &mut playheads[contribution.node.index()];
            playhead.weight += contribution.weight;
            playhead.weighted_rate += contribution.weight * contribution.rate;
            playhead.primary_weight += contribution.weight * f32::from(contribution.is_primary);
        });
    }

    /// Calls `visit` for each node that has weight, once for each path to it from the output.
    pub fn visit_contributions(&self, parameters: &[f32], visit: &mut dyn FnMut(Contribution)) {
        if let Some(output) = self.output {
            let whole = Contribution {
                node: output,
                parent: None,
                weight: 1.0,
                rate: 1.0,
                is_primary: true,
            };
            self.propagate(whole, parameters, visit);
        }
    }

    fn propagate(&self, contribution: Contribution, parameters: &[f32], visit: &mut dyn FnMut(Contribution)) {
        visit(contribution);

        let passed_to = |input: NodeId| Contribution {
            node: input,
            parent: Some(contribution.node),
            ..contribution
        };
        match &self.nodes[contribution.node.index()] {
            CompiledNode::Unused | CompiledNode::Clip(_) => {}
            CompiledNode::BlendSpace(space) => {
                // The inputs divide the node's weight between them.
                space.visit_inputs(parameters, &mut |input, share| {
                    let weight = contribution.weight * share;
                    self.propagate(
                        Contribution {
                            weight,
                            ..passed_to(input)
                        },
                        parameters,
                        visit,
                    );
                });
            }
            CompiledNode::Overlay(node) => {
                // The base keeps all of the weight, since it sets the pace however much of it is covered.
                self.propagate(passed_to(node.base), parameters, visit);

                let share = node.weight(parameters);
                if share > 0.0 {
                    let overlay = Contribution {
                        weight: contribution.weight * share,
                        is_primary: false,
                        ..passed_to(node.overlay)
                    };
                    self.propagate(overlay, parameters, visit);
                }
            }
            CompiledNode::Speed { input, rate } => {
                let own_rate = rate.product(parameters).clamp(-MAX_NODE_RATE, MAX_NODE_RATE);
                let rate = (contribution.rate * own_rate).clamp(-MAX_TOTAL_RATE, MAX_TOTAL_RATE);
                self.propagate(
                    Contribution {
                        rate,
                        ..passed_to(*input)
                    },
                    parameters,
                    visit,
                );
            }
        }
    }
}
