//! A state's blend tree, bound to a rig.

mod bind;
mod space;

use feelwright_math::Digest;

use crate::machine::{Amount, Built, MaskId, ParameterId, ReelId};
use crate::poser::Cover;
use crate::{Pose, PoseScratch, Space};

/// A place in the state's list of nodes.
#[derive(Clone, Copy, Debug, Digest, Eq, PartialEq)]
pub(crate) struct NodeId(pub u32);

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Debug)]
pub(crate) struct Player {
    pub reel: ReelId,
    pub looped: bool,
    pub sync: bool,
    /// Seconds for one cycle, at its speed.
    pub period: f32,
}

#[derive(Debug)]
enum Bound {
    Unused,
    Clip(Player),
    /// Rows of inputs, each in the order of the columns. A line is one row.
    Grid {
        across: (ParameterId, Vec<f32>),
        up: (ParameterId, Vec<f32>),
        inputs: Vec<NodeId>,
    },
    Scatter([ParameterId; 2], Vec<([f32; 2], NodeId)>),
    Over {
        base: NodeId,
        over: NodeId,
        weight: Amount,
        additive: bool,
        mask: Option<MaskId>,
        space: Space,
    },
    Speed(NodeId, Amount),
}

/// A tree with no output shows nothing.
#[derive(Debug, Default)]
pub(crate) struct Tree {
    nodes: Vec<Bound>,
    output: Option<NodeId>,
}

/// What reaches a node from the output.
#[derive(Clone, Copy)]
pub(crate) struct Flow {
    pub weight: f32,
    /// Multiplies its speed.
    pub rate: f32,
    /// False under an addition or an overlay, which neither carries the character nor sets the pace.
    pub leads: bool,
}

/// A node's playhead, and what reached it in the last step.
#[derive(Clone, Copy, Debug, Default, Digest)]
pub(crate) struct Head {
    /// Cycles played.
    pub clock: f64,
    pub weight: f32,
    /// These two are weighted sums.
    pub rate: f32,
    pub lead: f32,
}

/// What a pose is worked out from.
#[derive(Clone, Copy)]
pub(crate) struct Sampling<'a> {
    pub built: &'a Built,
    pub values: &'a [f32],
    /// By joint, or empty.
    pub skipped: &'a [bool],
}

impl Tree {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn players(&self) -> impl Iterator<Item = (NodeId, &Player)> {
        (0..).map(NodeId).zip(&self.nodes).filter_map(|(id, node)| {
            if let Bound::Clip(player) = node {
                Some((id, player))
            } else {
                None
            }
        })
    }

    /// The inputs of a node that mixes, whose weights add up to 1. Those with none are left out.
    fn mixed(&self, node: NodeId, values: &[f32], visit: &mut dyn FnMut(NodeId, f32)) {
        let mut visit = |input, weight| _ = (weight > 0.0).then(|| visit(input, weight));
        match &self.nodes[node.index()] {
            Bound::Grid { across, up, inputs } => {
                let [columns, rows] =
                    [across, up].map(|(parameter, places)| space::either_side(places, values[parameter.index()]));
                for (row, share) in rows {
                    columns
                        .into_iter()
                        .for_each(|(column, weight)| visit(inputs[row * across.1.len() + column], weight * share));
                }
            }
            Bound::Scatter(parameters, samples) => {
                space::scattered(samples, parameters.map(|it| values[it.index()]), &mut visit)
            }
            Bound::Speed(input, _) => visit(*input, 1.0),
            _ => {}
        }
    }

    /// Calls `visit` with each node that has weight and the node that it feeds, once for each way to it.
    pub fn flow(&self, values: &[f32], visit: &mut dyn FnMut(NodeId, Option<NodeId>, Flow)) {
        self.output.into_iter().for_each(|output| {
            self.flow_from(
                output,
                None,
                Flow {
                    weight: 1.0,
                    rate: 1.0,
                    leads: true,
                },
                values,
                visit,
            )
        });
    }

    fn flow_from(
        &self,
        node: NodeId,
        feeds: Option<NodeId>,
        mut flow: Flow,
        values: &[f32],
        visit: &mut dyn FnMut(NodeId, Option<NodeId>, Flow),
    ) {
        visit(node, feeds, flow);
        match &self.nodes[node.index()] {
            Bound::Over {
                base,
                over,
                weight,
                additive,
                ..
            } => {
                self.flow_from(*base, Some(node), flow, values, visit);
                let weight = weight.of(values, if *additive { 4.0 } else { 1.0 });
                if weight > 0.0 {
                    self.flow_from(
                        *over,
                        Some(node),
                        Flow {
                            weight: flow.weight * weight,
                            leads: false,
                            ..flow
                        },
                        values,
                        visit,
                    );
                }
            }
            Bound::Speed(_, rate) => flow.rate = (flow.rate * rate.of(values, 100.0)).min(1e4),
            _ => {}
        }
        self.mixed(node, values, &mut |input, weight| {
            self.flow_from(
                input,
                Some(node),
                Flow {
                    weight: flow.weight * weight,
                    ..flow
                },
                values,
                visit,
            )
        });
    }

    /// With no `heads`, the pose that additive movement is measured from.
    pub fn pose(&self, sampling: Sampling, heads: Option<&[Head]>, poser: &mut PoseScratch) -> Option<Pose> {
        Some(self.pose_of(self.output?, sampling, heads, poser))
    }

    fn pose_of(&self, node: NodeId, sampling: Sampling, heads: Option<&[Head]>, poser: &mut PoseScratch) -> Pose {
        let (built, skeleton) = (sampling.built, sampling.built.rig.skeleton());
        match self.nodes[node.index()] {
            Bound::Clip(Player { reel, looped, .. }) => {
                let (reel, mut pose) = (&built.reels[reel.index()], poser.rest(skeleton));
                match heads.map(|heads| heads[node.index()].clock) {
                    Some(cycles) => reel.sample(
                        reel.time(if looped { cycles.fract() } else { cycles.min(1.0) }),
                        &mut pose,
                        sampling.skipped,
                    ),
                    None => reel.sample_reference(&mut pose, sampling.skipped),
                }
                pose
            }
            Bound::Over {
                base,
                over,
                weight,
                additive,
                mask,
                space,
            } => {
                let (mut pose, weight) = (
                    self.pose_of(base, sampling, heads, poser),
                    weight.of(sampling.values, if additive { 4.0 } else { 1.0 }),
                );
                if weight > 0.0 {
                    let (own, reference) = (
                        self.pose_of(over, sampling, heads, poser),
                        additive.then(|| self.pose_of(over, sampling, None, poser)),
                    );
                    poser.overlay(
                        &mut pose,
                        own,
                        reference,
                        Cover {
                            weight,
                            mask: built.mask(mask),
                            space,
                        },
                        skeleton,
                    );
                }
                pose
            }
            _ => {
                let (mut mixed, mut total) = (None, 0.0);
                self.mixed(node, sampling.values, &mut |input, weight| {
                    total += weight;
                    let own = |poser: &mut PoseScratch| self.pose_of(input, sampling, heads, poser);
                    mixed = Some(match mixed.take() {
                        Some(so_far) => poser.mix(|_| so_far, own, weight / total),
                        None => own(poser),
                    });
                });
                mixed.unwrap_or_else(|| poser.rest(skeleton))
            }
        }
    }
}
