//! From a state's named nodes to a tree.

use feelwright_params::{Finding, ParamPath, unknown_name};

use super::space::MOST_SAMPLES;
use super::{Bound, NodeId, Player, Tree};
use crate::machine::{Binding, ParameterId, Wanted, find_parameter};
use crate::{NodeKind, Space, Spread, State};

/// How many nodes may stand between a clip and the output.
const MOST_NESTED: usize = 64;
/// A node may feed several others, so a small tree could otherwise ask for billions of clips in one pose.
const MOST_CLIPS: u32 = 4096;

/// How much a node's pose asks for.
#[derive(Clone, Copy)]
struct Extent {
    depth: usize,
    clips: u32,
}

struct Binder<'a, 'g> {
    binding: &'a mut Binding<'g>,
    path: &'a ParamPath,
    state: &'a State,
    nodes: Vec<Bound>,
    extents: Vec<Option<Extent>>,
    /// The nodes between the output and the one being bound.
    trail: Vec<NodeId>,
}

impl Tree {
    /// What is wrong is noted in the binding.
    pub fn new(binding: &mut Binding, path: &ParamPath, state: &State) -> Self {
        if state.nodes.is_empty() && state.output.is_empty() {
            return Self::default();
        }
        let (nodes, extents) = (
            state.nodes.names().map(|_| Bound::Unused).collect(),
            vec![None; state.nodes.len()],
        );
        let mut binder = Binder {
            binding,
            path,
            state,
            nodes,
            extents,
            trail: Vec::new(),
        };
        let output = binder.input(&state.output, &path.child("output"), "the output");
        let mut tree = Self {
            nodes: binder.nodes,
            output,
        };
        tree.unsync_overlays();
        tree
    }

    /// A clip that only ever lies over others keeps its own time.
    fn unsync_overlays(&mut self) {
        let (mut leads, mut waiting) = (vec![false; self.len()], Vec::from_iter(self.output));
        while let Some(node) = waiting.pop() {
            match &self.nodes[node.index()] {
                _ if std::mem::replace(&mut leads[node.index()], true) => {}
                Bound::Over { base, .. } => waiting.push(*base),
                other => waiting.extend(other.inputs()),
            }
        }
        for (node, leads) in self.nodes.iter_mut().zip(leads) {
            if let Bound::Clip(player) = node {
                player.sync &= leads;
            }
        }
    }
}

impl Bound {
    fn inputs(&self) -> Vec<NodeId> {
        match self {
            Self::Unused | Self::Clip(_) => Vec::new(),
            Self::Grid { inputs, .. } => inputs.clone(),
            Self::Scatter(_, samples) => samples.iter().map(|(_, node)| *node).collect(),
            Self::Over { base, over, .. } => vec![*base, *over],
            Self::Speed(input, _) => vec![*input],
        }
    }

    /// The most inputs that are sampled for one pose.
    fn at_once(&self) -> usize {
        match self {
            Self::Grid { up, .. } => 2 * up.1.len().min(2),
            _ => usize::MAX,
        }
    }
}

impl Binder<'_, '_> {
    fn report<T>(&mut self, path: &ParamPath, message: impl Into<String>) -> Option<T> {
        self.binding.findings.push(Finding::new(path.clone(), message));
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
            return self.report(
                path,
                format!("`{name}` feeds itself through this wire; remove one wire of the loop"),
            );
        }
        if self.trail.len() + self.extents[place].map_or(1, |extent| extent.depth) > MOST_NESTED {
            return self.report(
                path,
                format!("a blend tree cannot be more than {MOST_NESTED} nodes deep"),
            );
        }
        if self.extents[place].is_none() {
            self.trail.push(node);
            self.bind(node, name);
            self.trail.pop();
        }
        Some(node)
    }

    fn bind(&mut self, node: NodeId, name: &str) {
        let (path, state) = (self.path.join(["nodes", name, "kind"]), self.state);
        let bound = state
            .nodes
            .get(name)
            .and_then(|node| self.bound(&node.kind, &path))
            .unwrap_or(Bound::Unused);
        let mut below: Vec<_> = bound
            .inputs()
            .into_iter()
            .filter_map(|input| self.extents[input.index()])
            .collect();
        below.sort_by_key(|extent| std::cmp::Reverse(extent.clips));
        let twice = if matches!(bound, Bound::Over { additive: true, .. }) {
            2
        } else {
            1
        };
        let mut clips = twice
            * below
                .iter()
                .take(bound.at_once())
                .map(|it| it.clips)
                .sum::<u32>()
                .max(1);
        if clips > MOST_CLIPS {
            clips = 1;
            self.report::<()>(
                &path,
                format!("`{name}` would mix more than {MOST_CLIPS} clips at once"),
            );
        }
        self.extents[node.index()] = Some(Extent {
            depth: 1 + below.iter().map(|it| it.depth).max().unwrap_or(0),
            clips,
        });
        self.nodes[node.index()] = bound;
    }

    fn bound(&mut self, kind: &NodeKind, path: &ParamPath) -> Option<Bound> {
        let fields: &[_] = match kind {
            NodeKind::Blend { .. } => &["first", "second"],
            NodeKind::Additive { .. } => &["base", "addition"],
            NodeKind::Mask { .. } => &["base", "overlay"],
            NodeKind::Speed { .. } => &["input"],
            _ => &["samples"],
        };
        let inputs = kind.inputs().into_iter().zip(fields.iter().cycle());
        let inputs: Vec<_> = inputs
            .map(|(name, field)| self.input(name, &path.child(field), "this input"))
            .collect();
        let inputs: Option<Vec<_>> = inputs.into_iter().collect();
        let mut parameter = |name, field| {
            self.binding.check(
                path.child(field),
                find_parameter(self.binding.graph, name, Wanted::Number),
            )
        };
        match kind {
            NodeKind::Clip {
                clip,
                looped,
                speed,
                sync,
            } => {
                let (reel, found) = self.binding.reel(clip, path.child("clip"))?;
                // A clip of one key still needs a period, for exit times.
                let (period, looped) = (
                    (found.span()[1] - found.span()[0]).max(1e-3) / speed,
                    *looped && found.looped,
                );
                Some(Bound::Clip(Player {
                    reel,
                    looped,
                    sync: *sync,
                    period,
                }))
            }
            NodeKind::Blend { parameter: name, .. } => {
                let along = parameter(name, "parameter")?;
                self.grid(
                    [along; 2],
                    [[0.0; 2], [1.0, 0.0]].into_iter().zip(inputs?).collect(),
                    path,
                )
            }
            NodeKind::Space1d {
                parameter: name,
                samples,
            } => {
                let along = parameter(name, "parameter")?;
                self.grid(
                    [along; 2],
                    samples.iter().map(|it| [it.at, 0.0]).zip(inputs?).collect(),
                    path,
                )
            }
            NodeKind::Space2d { x, y, spread, samples } => {
                let (parameters, samples) = (
                    [parameter(x, "x")?, parameter(y, "y")?],
                    samples.iter().map(|it| it.at).zip(inputs?).collect(),
                );
                match spread {
                    Spread::Grid => self.grid(parameters, samples, path),
                    Spread::Free => Some(Bound::Scatter(parameters, self.sorted(samples, path)?)),
                }
            }
            NodeKind::Additive { weight, weight_by, .. } => {
                let (weight, inputs) = (
                    self.binding.amount(*weight, weight_by, path.child("weight_by"))?,
                    inputs?,
                );
                Some(Bound::Over {
                    base: inputs[0],
                    over: inputs[1],
                    weight,
                    additive: true,
                    mask: None,
                    space: Space::Local,
                })
            }
            NodeKind::Mask {
                mask,
                space,
                weight,
                weight_by,
                ..
            } => {
                let (mask, inputs) = (self.binding.mask(mask, path.child("mask")), inputs?);
                let weight = self.binding.amount(*weight, weight_by, path.child("weight_by"))?;
                Some(Bound::Over {
                    base: inputs[0],
                    over: inputs[1],
                    weight,
                    additive: false,
                    mask,
                    space: *space,
                })
            }
            NodeKind::Speed { rate, rate_by, .. } => Some(Bound::Speed(
                inputs?[0],
                self.binding.amount(*rate, rate_by, path.child("rate_by"))?,
            )),
        }
    }

    /// By row, then by column.
    fn sorted(&mut self, mut samples: Vec<([f32; 2], NodeId)>, path: &ParamPath) -> Option<Vec<([f32; 2], NodeId)>> {
        samples.sort_by(|(a, _), (b, _)| (a[1] + 0.0).total_cmp(&(b[1] + 0.0)).then(a[0].total_cmp(&b[0])));
        let message = match samples.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => format!(
                "two samples are at {}; move one",
                if pair[0].0[1] == 0.0 {
                    pair[0].0[0].to_string()
                } else {
                    format!("{:?}", pair[0].0)
                }
            ),
            None if samples.is_empty() => "this blend space has no samples; wire a node to it".to_owned(),
            None if samples.len() > MOST_SAMPLES => format!("a blend space can have at most {MOST_SAMPLES} samples"),
            None => return Some(samples),
        };
        self.report(&path.child("samples"), message)
    }

    fn grid(&mut self, [x, y]: [ParameterId; 2], samples: Vec<([f32; 2], NodeId)>, path: &ParamPath) -> Option<Bound> {
        let samples = self.sorted(samples, path)?;
        let [columns, rows] = [0, 1].map(|axis| {
            let mut places: Vec<_> = samples.iter().map(|(at, _)| at[axis]).collect();
            places.sort_by(f32::total_cmp);
            places.dedup();
            places
        });
        let mut cells = rows.iter().flat_map(|row| columns.iter().map(|column| [*column, *row]));
        if let Some([column, row]) = cells.find(|cell| samples.iter().all(|(at, _)| at != cell)) {
            return self.report(
                &path.child("samples"),
                format!("the grid has no sample at ({column}, {row}); add one, or make the spread free"),
            );
        }
        Some(Bound::Grid {
            across: (x, columns),
            up: (y, rows),
            inputs: samples.into_iter().map(|(_, node)| node).collect(),
        })
    }
}
