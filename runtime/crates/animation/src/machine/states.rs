//! Flattens nested state machines into leaf states and the transitions between them.
//!
//! Leaves are numbered depth first, so those inside any one state are a contiguous range.

use std::ops::Range;

use feelwright_params::{Finding, Named, ParamPath, unknown_name};

use super::{
    CompiledTransition, GraphCompiler, LeafId, LeafState, ParameterId, ParameterType, TransitionId, find_parameter,
};
use crate::blend_tree::BlendTree;
use crate::{Condition, Graph, MoveLimits, Scope, State, Transition};

/// What one authored state has become.
struct FlatState {
    /// The leaves inside it, or the one leaf that it is.
    leaves: Range<usize>,
    /// The leaf that plays when it is entered.
    entry: LeafId,
    /// The states inside it.
    inner: FlatMachine,
}

/// What the states of one state machine have become.
#[derive(Default)]
pub(super) struct FlatMachine {
    states: Named<FlatState>,
    /// The leaves of all of those states.
    leaves: Range<usize>,
    /// The leaf that the machine starts in, if it has states.
    pub start: Option<LeafId>,
}

impl FlatMachine {
    fn find_state(&self, name: &str) -> Result<&FlatState, String> {
        self.states.get(name).ok_or_else(|| self.missing_state(name))
    }

    /// Finds a state at any depth, by a name such as `Air/Jump`. `scope` is the machine as it was authored.
    fn find_nested_state(&self, scope: Scope, name: &str) -> Option<&FlatState> {
        let mut machine = self;
        let mut found = None;
        for (own_name, _) in scope.locate(name)? {
            let state = machine.states.get(own_name)?;
            machine = &state.inner;
            found = Some(state);
        }
        found
    }

    /// Narrows the state that is called `outer` to the one inside it that is called `inner`, unless that is empty.
    fn find_inner_state(&self, scope: Scope, outer: &str, inner: &str) -> Result<&FlatState, String> {
        let state = self.find_state(outer)?;
        if inner.is_empty() {
            return Ok(state);
        }
        let authored = scope.states.get(outer);
        authored
            .and_then(|authored| state.inner.find_nested_state(authored.scope(), inner))
            .ok_or_else(|| format!("there is no state `{inner}` inside `{outer}`"))
    }

    fn missing_state(&self, name: &str) -> String {
        if name.is_empty() {
            "no state is chosen; pick one".to_owned()
        } else {
            unknown_name("state", name, self.states.names())
        }
    }

    /// The leaves that a transition names as its sources. The ranges may overlap.
    fn source_leaves(&self, scope: Scope, transition: &Transition) -> Result<Vec<Range<usize>>, Finding> {
        if transition.from_any {
            return Ok(vec![self.leaves.clone()]);
        }

        self.find_state(&transition.source).map_err(error_at("source"))?;
        let source = self
            .find_inner_state(scope, &transition.source, &transition.within)
            .map_err(error_at("within"))?;

        let mut ranges = vec![source.leaves.clone()];
        for name in &transition.also_from {
            let state = self
                .find_nested_state(scope, name)
                .ok_or_else(|| self.missing_state(name))
                .map_err(error_at("also_from"))?;
            ranges.push(state.leaves.clone());
        }
        Ok(ranges)
    }
}

/// Turns a message into a finding at one of a transition's fields.
fn error_at(field: &'static str) -> impl Fn(String) -> Finding {
    move |message| Finding::new(ParamPath::new([field]), message)
}

impl GraphCompiler<'_> {
    /// Compiles the state machine at `path`. `name_prefix` names the states around it, such as `Air/`.
    pub(super) fn compile_state_machine(&mut self, scope: Scope, path: &ParamPath, name_prefix: &str) -> FlatMachine {
        // States come first, since a transition may name any of them.
        let first_leaf = self.leaves.len();
        let mut states = Named::default();
        for (name, state) in scope.states.iter() {
            if self.is_full() {
                return FlatMachine::default();
            }
            let flat = self.compile_state(state, path.join(["states", name]), format!("{name_prefix}{name}"));
            states.insert(name, flat);
        }
        let mut machine = FlatMachine {
            states,
            leaves: first_leaf..self.leaves.len(),
            start: None,
        };

        for (name, transition) in scope.transitions.iter() {
            if self.is_full() {
                return FlatMachine::default();
            }
            let path = path.join(["transitions", name]);
            if let Err(finding) = self.compile_transition(transition, &path, scope, &machine) {
                self.findings.push(finding.under(&path));
            }
        }

        // With no start state named, the machine starts in its first.
        let start = if scope.start.is_empty() {
            machine.states.names().next()
        } else {
            Some(scope.start)
        };
        let start = start.and_then(|name| self.check(path.child("start"), machine.find_state(name)));
        machine.start = start.map(|state| state.entry);
        machine
    }

    fn compile_state(&mut self, state: &State, path: ParamPath, full_name: String) -> FlatState {
        let is_leaf = state.states.is_empty();
        if !is_leaf && !state.nodes.is_empty() {
            let message = format!(
                "`{}` has both states and nodes; it can only be one of the two",
                path.name()
            );
            self.report(path.child("nodes"), message);
        }

        // A leaf goes through this too, so that any transitions or start state left in it are reported.
        let first_leaf = self.leaves.len();
        let inner = self.compile_state_machine(state.scope(), &path, &format!("{full_name}/"));

        if is_leaf {
            let tree = BlendTree::compile(self, &path, state);
            self.leaves.push(LeafState {
                path,
                name: full_name,
                tree,
                transitions: Vec::new(),
                move_limits: MoveLimits::default(),
            });
        }
        for leaf in &mut self.leaves[first_leaf..] {
            leaf.move_limits = leaf.move_limits.and(state.moves);
        }

        FlatState {
            leaves: first_leaf..self.leaves.len(),
            entry: inner.start.unwrap_or(LeafId::new(first_leaf)),
            inner,
        }
    }

    /// Adds a transition to every leaf that it can leave. The error's path is relative to the transition's.
    fn compile_transition(
        &mut self,
        transition: &Transition,
        path: &ParamPath,
        scope: Scope,
        machine: &FlatMachine,
    ) -> Result<(), Finding> {
        let source_leaves = machine.source_leaves(scope, transition)?;
        machine.find_state(&transition.target).map_err(error_at("target"))?;
        let target = machine
            .find_inner_state(scope, &transition.target, &transition.enter_at)
            .map_err(error_at("enter_at"))?;
        let condition_parameters = resolve_conditions(self.graph, transition).map_err(error_at("conditions"))?;

        // A step looks only at the current leaf, so every leaf that the transition can leave lists it, once.
        let id = TransitionId::new(self.transitions.len());
        for index in source_leaves.into_iter().flatten() {
            // From any state, it would enter its target again in every step for as long as its conditions held.
            let would_repeat = transition.from_any && target.leaves.contains(&index);
            let listed = &mut self.leaves[index].transitions;
            if !would_repeat && listed.last() != Some(&id) {
                listed.push(id);
            }
        }

        self.transitions.push(CompiledTransition {
            path: path.clone(),
            authored: transition.clone(),
            target: target.entry,
            condition_parameters,
        });
        Ok(())
    }
}

/// The parameter that each of a transition's conditions tests, if it tests one.
fn resolve_conditions(graph: &Graph, transition: &Transition) -> Result<Vec<Option<ParameterId>>, String> {
    if transition.conditions.is_empty() && transition.exit_time.is_none() {
        return Err("nothing says when this transition fires; give it a condition or an exit time".to_owned());
    }

    let resolve = |condition: &Condition| match condition {
        Condition::Above { parameter, .. } | Condition::Below { parameter, .. } => {
            find_parameter(graph, parameter, ParameterType::Float).map(Some)
        }
        Condition::On { parameter } | Condition::Off { parameter } => {
            find_parameter(graph, parameter, ParameterType::Bool).map(Some)
        }
        Condition::Fired { parameter } => find_parameter(graph, parameter, ParameterType::Trigger).map(Some),
        Condition::InWindow { window } => graph.check_window(window).map(|()| None),
    };
    transition.conditions.iter().map(resolve).collect()
}
