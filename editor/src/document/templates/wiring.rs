//! Short ways to write the starter graph's states and transitions.

use feelwright_params::Named;
use feelwright_runtime::animation::{Condition, Graph, Transition};

use crate::document::naming::{first_free_name, transition_name};
use crate::util::with;

/// Whether a state's clip starts again when it ends.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Playback {
    Once,
    Looped,
}

/// Adds a transition between two states of the base layer.
pub fn connect(graph: &mut Graph, source: &str, target: &str, transition: Transition) {
    add_transition(&mut graph.transitions, Some(source), target, transition);
}

/// Adds a transition, named after its ends as one that a designer draws is. With no source, it leaves any state.
pub fn add_transition(list: &mut Named<Transition>, source: Option<&str>, target: &str, mut transition: Transition) {
    transition.from_any = source.is_none();
    source.unwrap_or_default().clone_into(&mut transition.source);
    target.clone_into(&mut transition.target);

    let name = first_free_name(&transition_name(&transition), |name| list.get(name).is_none());
    list.insert(name, transition);
}

/// A transition with no ends yet, which fades for some seconds once its conditions hold.
pub fn fade(duration: f32, conditions: impl Into<Vec<Condition>>) -> Transition {
    with!(Transition {
        duration: duration,
        conditions: conditions.into(),
    })
}

pub fn fired(parameter: &str) -> Condition {
    Condition::Fired {
        parameter: parameter.to_owned(),
    }
}

pub fn on(parameter: &str) -> Condition {
    Condition::On {
        parameter: parameter.to_owned(),
    }
}

pub fn off(parameter: &str) -> Condition {
    Condition::Off {
        parameter: parameter.to_owned(),
    }
}

pub fn above(parameter: &str, value: f32) -> Condition {
    Condition::Above {
        parameter: parameter.to_owned(),
        value,
    }
}

pub fn below(parameter: &str, value: f32) -> Condition {
    Condition::Below {
        parameter: parameter.to_owned(),
        value,
    }
}
