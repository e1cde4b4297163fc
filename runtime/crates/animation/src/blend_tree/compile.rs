//! Compiles a state's named nodes into a [`BlendTree`], depth first from the output.

use std::cmp::Reverse;

use feelwright_params::{ParamPath, unknown_name};

use super::blend_space::{BlendSample, BlendSpace};
use super::{BlendTree, ClipPlayer, CompiledNode, OverlayNode};
use crate::machine::{GraphCompiler, NodeId};
use crate::{NodeKind, Space, Spread, State};

/// The most nodes on a path from the output to a clip. Trees are walked by recursion, so this bounds the stack.
const MAX_DEPTH: usize = 64;

/// The most clips that one pose may sample. A node may feed several others, so a small tree could otherwise ask for
/// billions.
const MAX_CLIP_SAMPLES: u32 = 4096;

/// A clip with a single key has no length, but exit times need a period, so a cycle takes at least this many seconds.
const MIN_CYCLE_SECONDS: f32 = 1e-3;

/// What it takes, at worst, to evaluate a node with all that feeds it.
#[derive(Clone, Copy)]
struct Cost {
    /// The nodes on the longest path down to a clip, counting both ends.
    depth: usize,
    clip_samples: u32,
}

struct TreeCompiler<'a, 'graph> {
    graph: &'a mut GraphCompiler<'graph>,
    state: &'a State,
    state_path: &'a ParamPath,
    nodes: Vec<CompiledNode>,
    /// The cost of each node that has been compiled. A node with several parents is compiled only once.
    costs: Vec<Option<Cost>>,
    /// The nodes from the output down to the one being compiled. Meeting one of them again means a cycle.
    ancestors: Vec<NodeId>,
}

impl BlendTree {
    /// Compiles the tree of the state at `state_path`, and reports its mistakes to `graph`.
    pub fn compile(graph: &mut GraphCompiler, state_path: &ParamPath, state: &State) -> Self {
        if state.nodes.is_empty() && state.output.is_empty() {
            return Self::default();
        }

        // Nodes that the walk from the output never reaches stay unused, and their mistakes do not count.
        let mut compiler = TreeCompiler {
            graph,
            state,
            state_path,
            nodes: state.nodes.names().map(|_| CompiledNode::Unused).collect(),
            costs: vec![None; state.nodes.len()],
            ancestors: Vec::new(),
        };
        let output = compiler.follow_wire(&state.output, state_path.child("output"), "the output");

        let mut tree = Self {
            nodes: compiler.nodes,
            output,
        };
        tree.unsync_overlays();
        tree
    }

    /// Takes out of the sync group each clip that is only ever laid over others, so that it keeps its own time.
    fn unsync_overlays(&mut self) {
        // Mark the nodes that a primary path reaches.
        let mut is_primary = vec![false; self.nodes.len()];
        let mut pending = Vec::from_iter(self.output);
        while let Some(node) = pending.pop() {
            if !is_primary[node.index()] {
                is_primary[node.index()] = true;
                pending.extend(self.nodes[node.index()].primary_inputs());
            }
        }

        for (node, is_primary) in self.nodes.iter_mut().zip(is_primary) {
            if let CompiledNode::Clip(player) = node {
                player.synced &= is_primary;
            }
        }
    }
}

impl CompiledNode {
    fn inputs(&self) -> Vec<NodeId> {
        match self {
            Self::Unused | Self::Clip(_) => Vec::new(),
            Self::BlendSpace(space) => space.inputs(),
            Self::Overlay(node) => vec![node.base, node.overlay],
            Self::Speed { input, .. } => vec![*input],
        }
    }

    /// The inputs that can set the state's pace and give root motion.
    fn primary_inputs(&self) -> Vec<NodeId> {
        match self {
            Self::Overlay(node) => vec![node.base],
            Self::Unused | Self::Clip(_) | Self::BlendSpace(_) | Self::Speed { .. } => self.inputs(),
        }
    }

    /// An upper bound on the clips that one pose of this node samples, given the costs of its inputs, dearest first.
    fn max_clip_samples(&self, input_costs: &[Cost]) -> u32 {
        let total = |inputs: usize| {
            let samples = input_costs.iter().take(inputs).map(|cost| cost.clip_samples);
            samples.sum::<u32>().max(1)
        };
        match self {
            Self::Unused | Self::Clip(_) => 1,
            Self::BlendSpace(space) => total(space.max_active_inputs()),
            // An addition is evaluated a second time, for its reference pose.
            Self::Overlay(node) if node.additive => 2 * total(input_costs.len()),
            Self::Overlay(_) | Self::Speed { .. } => total(input_costs.len()),
        }
    }
}

/// The field of a node that holds the wire of one of its [`NodeKind::inputs`], for the path of a finding.
fn input_field(kind: &NodeKind, input: usize) -> &'static str {
    match kind {
        NodeKind::Clip { .. } => unreachable!("a clip node has no inputs"),
        NodeKind::Blend { .. } => ["first", "second"][input],
        NodeKind::Space1d { .. } | NodeKind::Space2d { .. } => "samples",
        NodeKind::Additive { .. } => ["base", "addition"][input],
        NodeKind::Mask { .. } => ["base", "overlay"][input],
        NodeKind::Speed { .. } => "input",
    }
}

impl TreeCompiler<'_, '_> {
    /// Finds the node that the wire at `path` names, and compiles it if this is the first wire to it. `socket`
    /// describes the wire's near end for an error message.
    fn follow_wire(&mut self, name: &str, path: ParamPath, socket: &str) -> Option<NodeId> {
        if self.graph.is_full() {
            return None;
        }
        let found = self.check_wire(name, socket);
        let node = self.graph.check(path, found)?;

        if self.costs[node.index()].is_none() {
            self.ancestors.push(node);
            self.compile_node(node, name);
            self.ancestors.pop();
        }
        Some(node)
    }

    fn check_wire(&self, name: &str, socket: &str) -> Result<NodeId, String> {
        let node = match self.state.nodes.position(name) {
            Some(index) => NodeId::new(index),
            None if name.is_empty() => return Err(format!("nothing is wired to {socket}; connect a node to it")),
            None => return Err(unknown_name("node", name, self.state.nodes.names())),
        };

        if self.ancestors.contains(&node) {
            return Err(format!(
                "`{name}` feeds itself through this wire; remove one wire of the loop"
            ));
        }

        // A node that is already compiled is not walked again, so the depth below it is counted here.
        let depth_below = self.costs[node.index()].map_or(1, |cost| cost.depth);
        if self.ancestors.len() + depth_below > MAX_DEPTH {
            return Err(format!("a blend tree cannot be more than {MAX_DEPTH} nodes deep"));
        }

        Ok(node)
    }

    fn compile_node(&mut self, node: NodeId, name: &str) {
        let path = self.state_path.join(["nodes", name, "kind"]);
        let compiled = match self.state.nodes.get(name) {
            Some(authored) => self.compile_kind(&authored.kind, &path).unwrap_or(CompiledNode::Unused),
            None => CompiledNode::Unused,
        };

        // The inputs have been compiled by now, so this node's cost can be found from theirs.
        let mut cost = self.cost_of(&compiled);
        if cost.clip_samples > MAX_CLIP_SAMPLES {
            self.graph.report(
                path,
                format!("`{name}` would mix more than {MAX_CLIP_SAMPLES} clips at once"),
            );
            // Counting starts afresh, so that the sum cannot overflow and not every node above is reported too.
            cost.clip_samples = 1;
        }

        self.costs[node.index()] = Some(cost);
        self.nodes[node.index()] = compiled;
    }

    fn cost_of(&self, node: &CompiledNode) -> Cost {
        let mut input_costs: Vec<_> = node
            .inputs()
            .into_iter()
            .filter_map(|input| self.costs[input.index()])
            .collect();
        input_costs.sort_by_key(|cost| Reverse(cost.clip_samples));
        Cost {
            depth: 1 + input_costs.iter().map(|cost| cost.depth).max().unwrap_or(0),
            clip_samples: node.max_clip_samples(&input_costs),
        }
    }

    /// Compiles all that feeds a node. It gives `None` if any wire is wrong, but only after it has followed them all.
    fn compile_inputs(&mut self, kind: &NodeKind, path: &ParamPath) -> Option<Vec<NodeId>> {
        let mut inputs = Vec::new();
        for (index, name) in kind.inputs().into_iter().enumerate() {
            inputs.push(self.follow_wire(name, path.child(input_field(kind, index)), "this input"));
        }
        inputs.into_iter().collect()
    }

    /// Resolves one node's names. It gives `None` once it has reported a mistake.
    fn compile_kind(&mut self, kind: &NodeKind, path: &ParamPath) -> Option<CompiledNode> {
        // A wrong wire is only acted on below, so that the node's own names can be reported with it.
        let inputs = self.compile_inputs(kind, path);

        match kind {
            NodeKind::Clip {
                clip,
                looped,
                speed,
                sync,
            } => {
                let (clip, baked) = self.graph.resolve_clip(clip, path.child("clip"))?;
                Some(CompiledNode::Clip(ClipPlayer {
                    clip,
                    looped: *looped && baked.is_looped(),
                    synced: *sync,
                    period: baked.cycle_seconds().max(MIN_CYCLE_SECONDS) / speed,
                }))
            }

            // A blend node is a 1D blend space with its samples at 0 and 1.
            NodeKind::Blend { parameter, .. } => {
                let parameter = self.graph.resolve_number(parameter, path.child("parameter"))?;
                self.blend_space_node(BlendSpace::line(parameter, [0.0, 1.0], inputs?), path)
            }
            NodeKind::Space1d { parameter, samples } => {
                let parameter = self.graph.resolve_number(parameter, path.child("parameter"))?;
                let positions = samples.iter().map(|sample| sample.at);
                self.blend_space_node(BlendSpace::line(parameter, positions, inputs?), path)
            }
            NodeKind::Space2d { x, y, spread, samples } => {
                let x = self.graph.resolve_number(x, path.child("x"))?;
                let y = self.graph.resolve_number(y, path.child("y"))?;
                let positions = samples.iter().map(|sample| sample.at);
                let samples = positions
                    .zip(inputs?)
                    .map(|(position, node)| BlendSample { position, node })
                    .collect();
                let space = match spread {
                    Spread::Grid => BlendSpace::grid([x, y], samples),
                    Spread::Free => BlendSpace::freeform([x, y], samples),
                };
                self.blend_space_node(space, path)
            }

            // Additive and mask nodes are both overlays, with the base as their first input.
            NodeKind::Additive { weight, weight_by, .. } => {
                let weight = self.graph.resolve_scaled(*weight, weight_by, path.child("weight_by"))?;
                let inputs = inputs?;
                Some(CompiledNode::Overlay(OverlayNode {
                    base: inputs[0],
                    overlay: inputs[1],
                    weight,
                    additive: true,
                    mask: None,
                    space: Space::Local,
                }))
            }
            NodeKind::Mask {
                mask,
                space,
                weight,
                weight_by,
                ..
            } => {
                let mask = self.graph.resolve_mask(mask, path.child("mask"));
                let inputs = inputs?;
                let weight = self.graph.resolve_scaled(*weight, weight_by, path.child("weight_by"))?;
                Some(CompiledNode::Overlay(OverlayNode {
                    base: inputs[0],
                    overlay: inputs[1],
                    weight,
                    additive: false,
                    mask,
                    space: *space,
                }))
            }

            NodeKind::Speed { rate, rate_by, .. } => {
                let input = inputs?[0];
                let rate = self.graph.resolve_scaled(*rate, rate_by, path.child("rate_by"))?;
                Some(CompiledNode::Speed { input, rate })
            }
        }
    }

    /// Makes a node of a blend space, or reports what is wrong with its samples.
    fn blend_space_node(&mut self, space: Result<BlendSpace, String>, path: &ParamPath) -> Option<CompiledNode> {
        self.graph
            .check(path.child("samples"), space)
            .map(CompiledNode::BlendSpace)
    }
}
