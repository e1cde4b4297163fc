//! A graph, checked and bound to a rig.

use std::sync::Arc;

use feelwright_math::{Digest, Shared};
use feelwright_params::{Finding, ParamPath, unknown_name};

use crate::tree::Tree;
use crate::{Condition, Graph, Parameter, Rig, Transition};

macro_rules! place_in {
    ($($list:literal => $name:ident),*) => {$(
        #[doc = concat!("A place in the graph's ", $list, ".")]
        #[derive(Clone, Copy, Debug, Digest, Eq, PartialEq)]
        pub(crate) struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

place_in!("parameters" => ParameterId, "states" => StateId, "transitions" => TransitionId);

/// A graph that is ready to play. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Machine(pub(crate) Shared<Built>);

#[derive(Debug)]
pub(crate) struct Built {
    pub graph: Graph,
    pub rig: Arc<Rig>,
    /// `None` in a graph with no states, which shows the rest pose.
    pub start: Option<StateId>,
    pub trees: Vec<Tree>,
    /// For each state, in order of priority.
    pub exits: Vec<Vec<Exit>>,
}

#[derive(Debug)]
pub(crate) struct Exit {
    pub id: TransitionId,
    pub target: StateId,
    pub duration: f32,
    pub exit_time: Option<f32>,
    pub tests: Vec<(ParameterId, Test)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Test {
    Above(f32),
    Below(f32),
    Fired,
}

impl Test {
    pub fn holds(self, value: f32) -> bool {
        match self {
            Self::Above(limit) => value > limit,
            Self::Below(limit) => value < limit,
            Self::Fired => value > 0.0,
        }
    }
}

impl Machine {
    /// Binds a graph's names to each other and to the rig's clips, or lists all that is wrong with it.
    pub fn new(graph: &Graph, rig: &Arc<Rig>) -> Result<Self, Vec<Finding>> {
        let mut findings = Vec::new();
        for (name, parameter) in graph.parameters.iter() {
            if matches!(parameter, Parameter::Float { min, max, .. } if min > max) {
                findings.push(Finding::new(ParamPath::new(["parameters", name, "min"]), "`min` is above `max`"));
            }
        }
        let start = match graph.start.as_str() {
            "" => Ok((!graph.states.is_empty()).then_some(StateId(0))),
            name => find_state(graph, name).map(Some),
        };
        let start = start.map_err(|message| findings.push(Finding::new(ParamPath::new(["start"]), message)));
        let mut trees = Vec::new();
        for (name, state) in graph.states.iter() {
            let path = ParamPath::new(["states", name]);
            match Tree::new(graph, state, rig) {
                Ok(tree) => trees.push(tree),
                Err(found) => findings.extend(found.into_iter().map(|finding| finding.under(&path))),
            }
        }
        let mut exits: Vec<_> = graph.states.names().map(|_| Vec::new()).collect();
        for (id, (name, transition)) in (0..).map(TransitionId).zip(graph.transitions.iter()) {
            match bind_transition(graph, id, transition) {
                Ok((source, exit)) => exits[source.index()].push(exit),
                Err(finding) => findings.push(finding.under(&ParamPath::new(["transitions", name]))),
            }
        }
        match start {
            Ok(start) if findings.is_empty() => {
                Ok(Self(Shared::new(Built { graph: graph.clone(), rig: Arc::clone(rig), start, trees, exits })))
            }
            _ => Err(findings),
        }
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

fn find_state(graph: &Graph, name: &str) -> Result<StateId, String> {
    match graph.states.position(name) {
        Some(place) => Ok(StateId(place as u32)),
        None if name.is_empty() => Err("no state is chosen; pick one".to_owned()),
        None => Err(unknown_name("state", name, graph.states.names())),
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

fn bind_transition(graph: &Graph, id: TransitionId, transition: &Transition) -> Result<(StateId, Exit), Finding> {
    let at = |field: &'static str| move |message| Finding::new(ParamPath::new([field]), message);
    let Transition { source, target, duration, exit_time, conditions } = transition;
    let source = find_state(graph, source).map_err(at("source"))?;
    let target = find_state(graph, target).map_err(at("target"))?;
    if conditions.is_empty() && exit_time.is_none() {
        let message = "nothing says when this transition fires; give it a condition or an exit time";
        return Err(at("conditions")(message.to_owned()));
    }
    let tests = conditions.iter().map(|condition| {
        let (parameter, wanted, test) = match condition {
            Condition::Above { parameter, value } => (parameter, Wanted::Float, Test::Above(*value)),
            Condition::Below { parameter, value } => (parameter, Wanted::Float, Test::Below(*value)),
            Condition::On { parameter } => (parameter, Wanted::Bool, Test::Above(0.5)),
            Condition::Off { parameter } => (parameter, Wanted::Bool, Test::Below(0.5)),
            Condition::Fired { parameter } => (parameter, Wanted::Trigger, Test::Fired),
        };
        Ok((find_parameter(graph, parameter, wanted)?, test))
    });
    let tests = tests.collect::<Result<_, String>>().map_err(at("conditions"))?;
    Ok((source, Exit { id, target, duration: *duration, exit_time: *exit_time, tests }))
}
