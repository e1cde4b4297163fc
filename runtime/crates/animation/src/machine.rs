//! A graph, checked and bound to a rig. Nested state machines are flattened: only their innermost states play, and
//! a transition out of a state leaves any state inside it.

use std::ops::Range;
use std::sync::Arc;

use feelwright_math::{Digest, Shared};
use feelwright_params::{Finding, Named, ParamPath, unknown_name};

use crate::tree::Tree;
use crate::{BakedClip, Condition, Graph, Parameter, Rig, Scope, Space, Transition};

/// A bone is small if the chain through it is shorter than this share of the skeleton's longest.
const SMALL_BONE: f32 = 0.1;

macro_rules! place_in {
    ($($list:literal => $name:ident),*) => {$(
        #[doc = concat!("A place among the ", $list, ".")]
        #[derive(Clone, Copy, Debug, Digest, Eq, Ord, PartialEq, PartialOrd)]
        pub(crate) struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

place_in!("parameters" => ParameterId, "innermost states" => LeafId, "transitions" => ExitId, "reels" => ReelId, "masks" => MaskId);

/// A graph that is ready to play. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Machine(pub(crate) Shared<Built>);

#[derive(Debug)]
pub(crate) struct Built {
    pub graph: Graph,
    pub rig: Arc<Rig>,
    /// The base first.
    pub layers: Vec<Stratum>,
    pub leaves: Vec<Leaf>,
    pub exits: Vec<Exit>,
    pub reels: Vec<BakedClip>,
    masks: Vec<Vec<f32>>,
    /// By joint.
    pub small_bones: Vec<bool>,
}

impl Built {
    pub fn mask(&self, mask: Option<MaskId>) -> Option<&[f32]> {
        mask.map(|mask| &self.masks[mask.index()][..])
    }
}

/// A layer.
#[derive(Debug)]
pub(crate) struct Stratum {
    /// `None` if it has no states.
    pub start: Option<LeafId>,
    pub weight: Amount,
    pub additive: bool,
    pub mask: Option<MaskId>,
    pub space: Space,
}

/// A state with no states inside it.
#[derive(Debug)]
pub(crate) struct Leaf {
    pub path: ParamPath,
    /// With those of the states around it: `Air/Jump`.
    pub name: String,
    pub tree: Tree,
    /// In order of priority.
    pub exits: Vec<ExitId>,
}

#[derive(Debug)]
pub(crate) struct Exit {
    pub path: ParamPath,
    pub authored: Transition,
    pub target: LeafId,
    /// The parameter of each of its conditions.
    pub tested: Vec<ParameterId>,
}

impl Exit {
    pub fn spend_triggers(&self, values: &mut [f32]) {
        let tests = self.authored.conditions.iter().zip(&self.tested);
        tests
            .filter(|(it, _)| matches!(it, Condition::Fired { .. }))
            .for_each(|(_, trigger)| values[trigger.index()] = 0.0);
    }
}

/// A number, times a parameter if there is one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Amount(f32, Option<ParameterId>);

impl Amount {
    #[inline]
    pub fn of(self, values: &[f32], most: f32) -> f32 {
        (self.0 * self.1.map_or(1.0, |parameter| values[parameter.index()])).clamp(0.0, most)
    }
}

/// A graph on its way to being built.
pub(crate) struct Binding<'g> {
    pub graph: &'g Graph,
    pub findings: Vec<Finding>,
    rig: &'g Rig,
    reels: Named<Option<BakedClip>>,
    leaves: Vec<Leaf>,
    exits: Vec<Exit>,
}

/// The leaves inside a state, and the one that it is entered at.
#[derive(Clone)]
struct Spanned {
    leaves: Range<usize>,
    entry: LeafId,
}

impl Machine {
    /// Binds a graph's names to each other and to the rig's clips and bones, or lists all that is wrong with it.
    pub fn new(graph: &Graph, rig: &Arc<Rig>) -> Result<Self, Vec<Finding>> {
        let (findings, reels, leaves, exits) = Default::default();
        let (mut binding, skeleton) = (
            Binding {
                graph,
                rig,
                findings,
                reels,
                leaves,
                exits,
            },
            rig.skeleton(),
        );
        for (name, parameter) in graph.parameters.iter() {
            if matches!(parameter, Parameter::Float { min, max, .. } if min > max) {
                binding.findings.push(Finding::new(
                    ParamPath::new(["parameters", name, "min"]),
                    "`min` is above `max`",
                ));
            }
        }
        for (name, mask) in graph.masks.iter().filter(|_| skeleton.joints().len() > 0) {
            mask.branches
                .iter()
                .for_each(|it| _ = binding.check(ParamPath::new(["masks", name, "branches"]), skeleton.find(&it.bone)));
        }
        graph
            .clips
            .names()
            .for_each(|name| _ = binding.reel(name, ParamPath::new(["clips", name])));
        let (start, whole) = (
            binding.scope(graph.scope(), &ParamPath::default(), ""),
            Amount(1.0, None),
        );
        let mut layers = vec![Stratum {
            start,
            weight: whole,
            additive: false,
            mask: None,
            space: Space::Local,
        }];
        for (path, layer) in graph
            .layers
            .iter()
            .map(|(name, layer)| (ParamPath::new(["layers", name]), layer))
        {
            let (start, mask) = (
                binding.scope(layer.scope(), &path, ""),
                binding.mask(&layer.mask, path.child("mask")),
            );
            let weight = binding
                .amount(layer.weight, &layer.weight_by, path.child("weight_by"))
                .unwrap_or(whole);
            layers.push(Stratum {
                start,
                weight,
                additive: layer.additive,
                mask,
                space: layer.space,
            });
        }
        let Binding {
            findings,
            reels,
            mut leaves,
            exits,
            ..
        } = binding;
        if !findings.is_empty() {
            return Err(findings);
        }
        let rank = |exit: &ExitId| {
            (
                std::cmp::Reverse(exits[exit.index()].authored.priority),
                exits[exit.index()].path.len(),
                *exit,
            )
        };
        leaves.iter_mut().for_each(|leaf| leaf.exits.sort_by_key(rank));
        let (reaches, masks) = (
            skeleton.reaches(),
            graph.masks.values().map(|mask| skeleton.weigh(mask)).collect(),
        );
        let longest = reaches.iter().copied().fold(0.0, f32::max);
        let small_bones = skeleton
            .joints()
            .map(|it| skeleton.parent(it).is_some() && reaches[it.index()] < SMALL_BONE * longest)
            .collect();
        let reels = reels.into_values().flatten().collect();
        Ok(Self(Shared::new(Built {
            graph: graph.clone(),
            rig: Arc::clone(rig),
            layers,
            leaves,
            exits,
            reels,
            masks,
            small_bones,
        })))
    }

    /// The graph as it was authored.
    pub fn graph(&self) -> &Graph {
        &self.0.graph
    }

    /// The rig that it is bound to.
    pub fn rig(&self) -> &Arc<Rig> {
        &self.0.rig
    }
}

impl Binding<'_> {
    pub fn check<T>(&mut self, path: ParamPath, outcome: Result<T, String>) -> Option<T> {
        outcome
            .map_err(|message| self.findings.push(Finding::new(path, message)))
            .ok()
    }

    pub fn reel(&mut self, name: &str, path: ParamPath) -> Option<(ReelId, &BakedClip)> {
        if self.reels.get(name).is_none() {
            match BakedClip::new(self.graph, self.rig, name) {
                Err(finding) if finding.path.is_empty() => return self.check(path, Err(finding.message)),
                made => self
                    .reels
                    .insert(name, made.map_err(|finding| self.findings.push(finding)).ok()),
            }
        }
        Some((
            ReelId(self.reels.position(name)? as u32),
            self.reels.get(name)?.as_ref()?,
        ))
    }

    pub fn amount(&mut self, number: f32, parameter: &str, path: ParamPath) -> Option<Amount> {
        let parameter = Some(parameter)
            .filter(|it| !it.is_empty())
            .map(|it| find_parameter(self.graph, it, Wanted::Number));
        Some(Amount(number, self.check(path, parameter.transpose())?))
    }

    pub fn mask(&mut self, name: &str, path: ParamPath) -> Option<MaskId> {
        let masks = &self.graph.masks;
        let found = masks
            .position(Some(name).filter(|it| !it.is_empty())?)
            .ok_or_else(|| unknown_name("mask", name, masks.names()));
        self.check(path, found).map(|place| MaskId(place as u32))
    }

    /// Returns the leaf that it starts at.
    fn scope(&mut self, scope: Scope, path: &ParamPath, prefix: &str) -> Option<LeafId> {
        let (first, mut spans) = (self.leaves.len(), Named::default());
        for (name, state) in scope.states.iter() {
            let (path, own, full) = (
                path.join(["states", name]),
                self.leaves.len(),
                format!("{prefix}{name}"),
            );
            if !state.states.is_empty() && !state.nodes.is_empty() {
                self.findings.push(Finding::new(
                    path.child("nodes"),
                    format!("`{name}` has both states and nodes; it can only be one of the two"),
                ));
            }
            let entry = self
                .scope(state.scope(), &path, &format!("{full}/"))
                .unwrap_or(LeafId(own as u32));
            if state.states.is_empty() {
                let tree = Tree::new(self, &path, state);
                self.leaves.push(Leaf {
                    path,
                    name: full,
                    tree,
                    exits: Vec::new(),
                });
            }
            spans.insert(
                name,
                Spanned {
                    leaves: own..self.leaves.len(),
                    entry,
                },
            );
        }
        for (name, transition) in scope.transitions.iter() {
            let (path, all) = (path.join(["transitions", name]), first..self.leaves.len());
            if let Err(finding) = self.exit(&path, transition, &spans, all) {
                self.findings.push(finding.under(&path));
            }
        }
        let start = Some(scope.start).filter(|it| !it.is_empty()).or(spans.names().next())?;
        self.check(path.child("start"), find_state(&spans, start))
            .map(|span| span.entry)
    }

    fn exit(
        &mut self,
        path: &ParamPath,
        transition: &Transition,
        spans: &Named<Spanned>,
        all: Range<usize>,
    ) -> Result<(), Finding> {
        let at = |field: &'static str| move |message| Finding::new(ParamPath::new([field]), message);
        let Transition {
            source,
            from_any,
            within,
            exit_time,
            conditions,
            ..
        } = transition;
        let sources = if *from_any {
            all
        } else {
            find_state(spans, source).map_err(at("source"))?.leaves
        };
        let target = find_state(spans, &transition.target).map_err(at("target"))?;
        let narrowed = path.parent().parent().join(["states", source, "states", within]);
        if !from_any && !within.is_empty() && self.graph.state(&narrowed).is_none() {
            return Err(at("within")(format!("there is no state `{within}` inside `{source}`")));
        }
        if conditions.is_empty() && exit_time.is_none() {
            return Err(at("conditions")(
                "nothing says when this transition fires; give it a condition or an exit time".to_owned(),
            ));
        }
        let tested = conditions.iter().map(|condition| match condition {
            Condition::Above { parameter, .. } | Condition::Below { parameter, .. } => {
                find_parameter(self.graph, parameter, Wanted::Float)
            }
            Condition::On { parameter } | Condition::Off { parameter } => {
                find_parameter(self.graph, parameter, Wanted::Bool)
            }
            Condition::Fired { parameter } => find_parameter(self.graph, parameter, Wanted::Trigger),
        });
        let (tested, id) = (
            tested.collect::<Result<_, _>>().map_err(at("conditions"))?,
            ExitId(self.exits.len() as u32),
        );
        for (place, leaf) in sources.clone().zip(&mut self.leaves[sources]) {
            let leaves = if *from_any {
                !target.leaves.contains(&place)
            } else {
                within.is_empty() || leaf.path.starts_with(&narrowed)
            };
            leaf.exits.extend(leaves.then_some(id));
        }
        self.exits.push(Exit {
            path: path.clone(),
            authored: transition.clone(),
            target: target.entry,
            tested,
        });
        Ok(())
    }
}

fn find_state(spans: &Named<Spanned>, name: &str) -> Result<Spanned, String> {
    match spans.get(name) {
        Some(span) => Ok(span.clone()),
        None if name.is_empty() => Err("no state is chosen; pick one".to_owned()),
        None => Err(unknown_name("state", name, spans.names())),
    }
}

/// The kinds of parameter that will do.
#[derive(Clone, Copy)]
pub(crate) enum Wanted {
    /// A float, or a bool as 0 or 1.
    Number,
    Float,
    Bool,
    Trigger,
}

pub(crate) fn find_parameter(graph: &Graph, name: &str, wanted: Wanted) -> Result<ParameterId, String> {
    let (place, parameter) = match graph.parameters.position(name).zip(graph.parameters.get(name)) {
        Some(found) => found,
        None if name.is_empty() => return Err("no parameter is chosen; pick one, or add one to the graph".to_owned()),
        None => return Err(unknown_name("parameter", name, graph.parameters.names())),
    };
    let needed = match (wanted, parameter) {
        (Wanted::Number | Wanted::Float, Parameter::Float { .. })
        | (Wanted::Number | Wanted::Bool, Parameter::Bool { .. })
        | (Wanted::Trigger, Parameter::Trigger { .. }) => return Ok(ParameterId(place as u32)),
        (Wanted::Number | Wanted::Float, _) => "float",
        (Wanted::Bool, _) => "bool",
        (Wanted::Trigger, _) => "trigger",
    };
    Err(format!("this needs a {needed} parameter, and `{name}` is not one"))
}
