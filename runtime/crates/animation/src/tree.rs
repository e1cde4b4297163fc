//! A state's blend tree, bound to a rig.

use feelwright_params::{Finding, ParamPath, unknown_name};

use crate::machine::{ParameterId, Wanted, find_parameter};
use crate::{Clip, Graph, NodeKind, Pose, Poser, Rig, State};

/// How many nodes may stand between a clip and the output.
const MOST_NESTED: usize = 64;

/// A place in the state's list of nodes.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) struct NodeId(pub u32);

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Debug)]
pub(crate) struct Player {
    /// Its place among the rig's clips.
    clip: usize,
    looped: bool,
    pub sync: bool,
    /// Seconds for one cycle, at its speed.
    pub period: f32,
}

#[derive(Debug)]
enum Bound {
    Unused,
    Clip(Player),
    /// Inputs in order of their place on the parameter's line.
    Line(ParameterId, Vec<(f32, NodeId)>),
}

#[derive(Debug)]
pub(crate) struct Tree {
    nodes: Vec<Bound>,
    output: NodeId,
}

impl Tree {
    pub fn new(graph: &Graph, state: &State, rig: &Rig) -> Result<Self, Vec<Finding>> {
        let nodes = state.nodes.names().map(|_| Bound::Unused).collect();
        let extents = vec![None; state.nodes.len()];
        let mut binder = Binder { graph, state, rig, nodes, extents, trail: Vec::new(), findings: Vec::new() };
        let output = binder.input(&state.output, &ParamPath::new(["output"]), "the output");
        match output.filter(|_| binder.findings.is_empty()) {
            Some(output) => Ok(Self { nodes: binder.nodes, output }),
            None => Err(binder.findings),
        }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn players(&self) -> impl Iterator<Item = (NodeId, &Player)> {
        (0..).zip(&self.nodes).filter_map(|(place, node)| match node {
            Bound::Clip(player) => Some((NodeId(place), player)),
            _ => None,
        })
    }

    /// Calls `visit` with each node that has weight, the node that it feeds and its share of the output.
    pub fn weigh(&self, values: &[f32], visit: &mut impl FnMut(NodeId, Option<NodeId>, f32, Option<&Player>)) {
        self.weigh_from(self.output, None, 1.0, values, visit);
    }

    fn weigh_from(
        &self,
        node: NodeId,
        feeds: Option<NodeId>,
        weight: f32,
        values: &[f32],
        visit: &mut impl FnMut(NodeId, Option<NodeId>, f32, Option<&Player>),
    ) {
        match &self.nodes[node.index()] {
            Bound::Clip(player) if weight > 0.0 => visit(node, feeds, weight, Some(player)),
            Bound::Line(parameter, inputs) if weight > 0.0 => {
                visit(node, feeds, weight, None);
                let (low, high, amount) = neighbours(inputs, values[parameter.index()]);
                self.weigh_from(low, Some(node), weight * (1.0 - amount), values, visit);
                self.weigh_from(high, Some(node), weight * amount, values, visit);
            }
            _ => {}
        }
    }

    /// `clocks` holds the cycles that each node has played.
    pub fn pose(&self, rig: &Rig, values: &[f32], clocks: &[f64], poser: &mut Poser) -> Pose {
        self.pose_of(self.output, rig, values, clocks, poser)
    }

    fn pose_of(&self, node: NodeId, rig: &Rig, values: &[f32], clocks: &[f64], poser: &mut Poser) -> Pose {
        match &self.nodes[node.index()] {
            Bound::Line(parameter, inputs) => {
                let (low, high, amount) = neighbours(inputs, values[parameter.index()]);
                let input = |node| move |poser: &mut Poser| self.pose_of(node, rig, values, clocks, poser);
                poser.mix(input(low), input(high), amount)
            }
            leaf => {
                let mut pose = poser.rest(rig.skeleton());
                if let Bound::Clip(player) = leaf
                    && let Some((_, clip)) = rig.clips().at(player.clip)
                {
                    let cycles = clocks[node.index()];
                    let phase = if player.looped { cycles.fract() } else { cycles.min(1.0) };
                    clip.sample(phase as f32 * clip.duration(), &mut pose);
                }
                pose
            }
        }
    }
}

/// The inputs on either side of a value, and how far it is from the first to the second.
fn neighbours(inputs: &[(f32, NodeId)], value: f32) -> (NodeId, NodeId, f32) {
    let next = inputs.partition_point(|(at, _)| *at <= value);
    let ((from, low), (to, high)) = (inputs[next.saturating_sub(1)], inputs[next.min(inputs.len() - 1)]);
    (low, high, if to > from { (value - from) / (to - from) } else { 0.0 })
}

/// How much a node's pose asks for.
#[derive(Clone, Copy)]
struct Extent {
    depth: usize,
    /// The most clips that are sampled for one pose.
    samples: u32,
}

struct Binder<'a> {
    graph: &'a Graph,
    state: &'a State,
    rig: &'a Rig,
    nodes: Vec<Bound>,
    extents: Vec<Option<Extent>>,
    /// The nodes between the output and the one being bound.
    trail: Vec<NodeId>,
    findings: Vec<Finding>,
}

impl Binder<'_> {
    fn report<T>(&mut self, path: &ParamPath, message: impl Into<String>) -> Option<T> {
        self.findings.push(Finding::new(path.clone(), message));
        None
    }

    fn input(&mut self, name: &str, path: &ParamPath, socket: &str) -> Option<NodeId> {
        let Some(place) = self.state.nodes.position(name) else {
            return match name {
                "" => self.report(path, format!("nothing is wired to {socket}; connect a node to it")),
                _ => self.report(path, unknown_name("node", name, self.state.nodes.names())),
            };
        };
        let node = NodeId(place as u32);
        if self.trail.contains(&node) {
            return self.report(path, format!("`{name}` feeds itself through this wire; remove one wire of the loop"));
        }
        if self.trail.len() + self.extents[place].map_or(1, |extent| extent.depth) > MOST_NESTED {
            return self.report(path, format!("a blend tree cannot be more than {MOST_NESTED} nodes deep"));
        }
        if self.extents[place].is_none() {
            self.trail.push(node);
            self.bind(node, name);
            self.trail.pop();
        }
        Some(node)
    }

    fn bind(&mut self, node: NodeId, name: &str) {
        /// A node may feed several others, so a small tree could otherwise ask for billions of samples.
        const MOST_SAMPLES: u32 = 4096;
        let path = ParamPath::new(["nodes", name, "kind"]);
        let state = self.state;
        let bound = state.nodes.get(name).and_then(|authored| match &authored.kind {
            NodeKind::Clip { clip, looped, speed, sync } => {
                let (clip, found) = self.clip(clip, &path.child("clip"))?;
                // A clip of one key still needs a period, for exit times.
                let period = found.duration().max(1e-3) / speed;
                Some(Bound::Clip(Player { clip, looped: *looped, sync: *sync, period }))
            }
            NodeKind::Blend { parameter, first, second } => {
                self.line(parameter, &path, [(0.0, first.as_str(), "first"), (1.0, second, "second")].into_iter())
            }
            NodeKind::Space1d { samples, .. } if samples.is_empty() => {
                self.report(&path, format!("`{name}` has no samples; wire a node to it"))
            }
            NodeKind::Space1d { parameter, samples } => {
                self.line(parameter, &path, samples.iter().map(|sample| (sample.at, sample.node.as_str(), "samples")))
            }
        });
        let mut extent = Extent { depth: 1, samples: 1 };
        if let Some(Bound::Line(_, inputs)) = &bound {
            let below: Vec<_> = inputs.iter().filter_map(|(_, input)| self.extents[input.index()]).collect();
            extent.depth += below.iter().map(|it| it.depth).max().unwrap_or(0);
            extent.samples = below.windows(2).map(|pair| pair[0].samples + pair[1].samples).max().unwrap_or(1);
            extent.samples = below.iter().map(|it| it.samples).fold(extent.samples, u32::max);
        }
        if extent.samples > MOST_SAMPLES {
            extent.samples = 1;
            self.report::<()>(&path, format!("`{name}` would mix more than {MOST_SAMPLES} clips at once"));
        }
        self.extents[node.index()] = Some(extent);
        self.nodes[node.index()] = bound.unwrap_or(Bound::Unused);
    }

    fn clip(&mut self, name: &str, path: &ParamPath) -> Option<(usize, &Clip)> {
        let clips = self.rig.clips();
        match clips.position(name).zip(clips.get(name)) {
            None if name.is_empty() => self.report(path, "no clip is chosen; pick one of the model's"),
            None => self.report(path, unknown_name("clip", name, clips.names())),
            found => found,
        }
    }

    fn line<'n>(
        &mut self,
        parameter: &str,
        path: &ParamPath,
        inputs: impl Iterator<Item = (f32, &'n str, &'static str)>,
    ) -> Option<Bound> {
        let parameter = find_parameter(self.graph, parameter, Wanted::Number);
        let parameter = parameter.map_or_else(|message| self.report(&path.child("parameter"), message), Some);
        let input = |(at, name, field)| Some((at, self.input(name, &path.child(field), "this input")?));
        let mut inputs = inputs.map(input).collect::<Vec<_>>().into_iter().collect::<Option<Vec<_>>>()?;
        inputs.sort_by(|a, b| a.0.total_cmp(&b.0));
        if let Some(pair) = inputs.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return self.report(&path.child("samples"), format!("two samples are at {}; move one", pair[0].0));
        }
        Some(Bound::Line(parameter?, inputs))
    }
}
