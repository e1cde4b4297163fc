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
}

/// What the states of one state machine have become.
struct FlatMachine {
    states: Named<FlatState>,
    /// The leaves of all of those states.
    leaves: Range<usize>,
}

impl FlatMachine {
    fn find_state(&self, name: &str) -> Result<&FlatState, String> {
        match self.states.get(name) {
            Some(state) => Ok(state),
            None if name.is_empty() => Err("no state is chosen; pick one".to_owned()),
            None => Err(unknown_name("state", name, self.states.names())),
        }
    }
}

impl GraphCompiler<'_> {
    /// Compiles the state machine at `path`, and returns the leaf that it starts in, if it has states.
    /// `name_prefix` names the states around it, such as `Air/`.
    pub(super) fn compile_state_machine(
        &mut self,
        scope: Scope,
        path: &ParamPath,
        name_prefix: &str,
    ) -> Option<LeafId> {
        // States come first, since a transition may name any of them.
        let first_leaf = self.leaves.len();
        let mut states = Named::default();
        for (name, state) in scope.states.iter() {
            if self.is_full() {
                return None;
            }
            let flat = self.compile_state(state, path.join(["states", name]), format!("{name_prefix}{name}"));
            states.insert(name, flat);
        }
        let machine = FlatMachine {
            states,
            leaves: first_leaf..self.leaves.len(),
        };

        for (name, transition) in scope.transitions.iter() {
            if self.is_full() {
                return None;
            }
            let path = path.join(["transitions", name]);
            if let Err(finding) = self.compile_transition(transition, &path, &machine) {
                self.findings.push(finding.under(&path));
            }
        }

        // With no start state named, the machine starts in its first.
        let start = if scope.start.is_empty() {
            machine.states.names().next()?
        } else {
            scope.start
        };
        let start = self.check(path.child("start"), machine.find_state(start))?;
        Some(start.entry)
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
        let inner_start = self.compile_state_machine(state.scope(), &path, &format!("{full_name}/"));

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
            entry: inner_start.unwrap_or(LeafId::new(first_leaf)),
        }
    }

    /// Adds a transition to every leaf that it can leave. The error's path is relative to the transition's.
    fn compile_transition(
        &mut self,
        transition: &Transition,
        path: &ParamPath,
        machine: &FlatMachine,
    ) -> Result<(), Finding> {
        let error_at = |field: &str, message: String| Finding::new(ParamPath::new([field]), message);
        let Transition { source, within, .. } = transition;

        let source_leaves = if transition.from_any {
            &machine.leaves
        } else {
            &machine
                .find_state(source)
                .map_err(|message| error_at("source", message))?
                .leaves
        };
        let target = machine
            .find_state(&transition.target)
            .map_err(|message| error_at("target", message))?;

        // `within` narrows the source to one of the states inside it.
        let machine_path = path.parent().parent();
        let within_path = machine_path.join(["states", source, "states", within]);
        if !transition.from_any && !within.is_empty() && self.graph.state(&within_path).is_none() {
            return Err(error_at(
                "within",
                format!("there is no state `{within}` inside `{source}`"),
            ));
        }

        let condition_parameters =
            resolve_conditions(self.graph, transition).map_err(|message| error_at("conditions", message))?;

        // A step looks only at the current leaf, so every leaf that the transition can leave lists it.
        let id = TransitionId::new(self.transitions.len());
        for index in source_leaves.clone() {
            let leaf = &mut self.leaves[index];
            let applies = if transition.from_any {
                // Otherwise it would enter its target again in every step for as long as its conditions held.
                !target.leaves.contains(&index)
            } else {
                within.is_empty() || leaf.path.starts_with(&within_path)
            };
            if applies {
                leaf.transitions.push(id);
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
