//! One character's playback of a compiled graph: its parameters, its step and its pose.
//!
//! An [`Animator`] has a [`LayerState`] for each layer. That is a stack of the states that are fading into one another,
//! and each of those has a playhead for every node of its blend tree.

mod active_state;
mod cut;
mod inertialization;
mod inspect;
mod layer_state;
mod live_edit;
mod markers;
mod morphs;
mod posing;
mod saving;
mod sync_group;
mod transitions;

use feelwright_math::{Digest, Shared, State, Unhashed};
pub use inspect::Playing;
pub use markers::{StateChange, WindowStep};
pub use saving::SavedGraph;
pub use transitions::{Reason, Verdict};

use self::layer_state::LayerState;
use self::markers::{PassedWindow, TakenTransition};
use crate::machine::{ClipId, CompiledGraph, CompiledTransition, ParameterType, find_parameter};
use crate::{ClipValue, Foot, Graph, Machine, Parameter, Rig, RootMotionDelta};

/// The index of the base layer, which is the graph's own state machine.
const BASE_LAYER: usize = 0;

/// A sum of ticks may fall short of a whole fade or an exit time by rounding. Within this share of a fade or a cycle it
/// counts as there, so that 12 ticks at 60 Hz finish a fade of 0.2 s. It is about a hundred roundings of an `f32`.
const ROUNDING_TOLERANCE: f32 = 1e-5;

/// A value for a graph's parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "ParameterValue")]
#[non_exhaustive]
pub enum Input {
    /// The value of a float parameter.
    Float(f32),
    /// The value of a bool parameter.
    Bool(bool),
    /// Fires a trigger.
    Trigger,
}

/// An animation event that a clip passed in the last step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event<'a> {
    /// The name of the event.
    pub name: &'a str,
    /// The name of the clip that it is in.
    pub clip: &'a str,
    /// That clip's share of its layer, by which a game can quieten the events of a clip that is fading.
    pub weight: f32,
    /// The event's numbers for the game.
    pub values: &'a [ClipValue],
}

/// Plays a [`Machine`] for one character. A clone of it is a snapshot.
#[derive(Debug, State)]
pub struct Animator {
    compiled: Shared<CompiledGraph>,
    current: Playback,
    /// The playback at the start of the last step, for interpolating poses and for explaining that step's transitions.
    previous: Playback,
    /// The length of the last step, or 0 before the first.
    step_seconds: f32,
    output: StepOutput,
}

/// All that a pose depends on.
#[derive(Debug, Default, State)]
struct Playback {
    /// The value of each parameter. A bool is 0 or 1, and a trigger holds the seconds that it will still wait.
    parameters: Vec<f32>,
    layers: Vec<LayerState>,
}

/// What a step produces for the game.
#[derive(Debug, Default, State)]
struct StepOutput {
    events: Vec<PassedEvent>,
    root_motion: RootMotionDelta,
    windows: Unhashed<Vec<PassedWindow>>,
    footfalls: Unhashed<Vec<Foot>>,
    transitions: Unhashed<Vec<TakenTransition>>,
    /// Whether a trigger has been acted on since the step, without waiting for the next.
    has_reacted: Unhashed<bool>,
}

impl StepOutput {
    fn clear(&mut self) {
        self.events.clear();
        self.root_motion = RootMotionDelta::default();
        self.windows.clear();
        self.footfalls.clear();
        self.transitions.clear();
        *self.has_reacted = false;
    }
}

/// An [`Event`] with indices in place of its names.
#[derive(Clone, Copy, Debug, Digest)]
struct PassedEvent {
    clip: ClipId,
    /// An index into that clip's events.
    event: u32,
    weight: f32,
}

/// What every layer and every state reads during one step.
#[derive(Clone, Copy)]
struct StepContext<'graph, 'step> {
    compiled: &'graph CompiledGraph,
    parameters: &'step [f32],
    seconds: f32,
}

/// How much a layer, or a state in it, counts towards a step's output.
#[derive(Clone, Copy)]
struct Influence {
    /// Scales its root motion and the weight of its events. At 0 it has no events.
    weight: f32,
    /// Only the base layer moves the character.
    gives_root_motion: bool,
    /// Only the current state of a layer that shows has windows.
    is_current: bool,
}

impl Animator {
    /// An animator in the start state, with every parameter at its authored value.
    pub fn new(machine: &Machine) -> Self {
        let compiled = machine.compiled().clone();
        let current = Playback {
            parameters: compiled.graph.parameters.values().map(initial_value).collect(),
            layers: compiled
                .layers
                .iter()
                .map(|layer| LayerState::new(&compiled, layer))
                .collect(),
        };
        Self {
            compiled,
            previous: current.clone(),
            current,
            step_seconds: 0.0,
            output: StepOutput::default(),
        }
    }

    /// The graph that is being played.
    pub fn graph(&self) -> &Graph {
        &self.compiled.graph
    }

    /// The rig that the graph is played on.
    pub fn rig(&self) -> &Rig {
        &self.compiled.rig
    }

    pub(crate) fn compiled(&self) -> &Shared<CompiledGraph> {
        &self.compiled
    }

    /// Sets a parameter, which the next step reads. The error says why the graph cannot take that value by that name.
    pub fn set(&mut self, parameter: &str, input: Input) -> Result<(), String> {
        let graph = &self.compiled.graph;
        let (needed_type, value) = match input {
            Input::Float(value) if !value.is_finite() => return Err(format!("`{parameter}` cannot be {value}")),
            Input::Float(value) => (ParameterType::Float, value),
            Input::Bool(value) => (ParameterType::Bool, f32::from(value)),
            Input::Trigger => (ParameterType::Trigger, trigger_seconds(graph, parameter)),
        };

        let id = find_parameter(graph, parameter, needed_type)?;
        self.current.parameters[id.index()] = value;
        Ok(())
    }

    /// A parameter's value. A trigger has one only while it waits to be used.
    pub fn get(&self, parameter: &str) -> Option<Input> {
        let declared = &self.compiled.graph.parameters;
        let value = self.current.parameters[declared.position(parameter)?];
        match declared.get(parameter)? {
            Parameter::Float { .. } => Some(Input::Float(value)),
            Parameter::Bool { .. } => Some(Input::Bool(value > 0.5)),
            Parameter::Trigger { .. } if value > 0.0 => Some(Input::Trigger),
            Parameter::Trigger { .. } => None,
        }
    }

    /// Takes at most one transition in each layer, then plays on for some seconds.
    pub fn step(&mut self, seconds: f32) {
        // Keep the playback that this step starts from, and forget what the last step gave.
        self.hold();
        self.step_seconds = seconds;

        // Layers go from the base up, so a trigger that one layer consumes is gone for those above it.
        for index in 0..self.compiled.layers.len() {
            self.take_transition(index, seconds, |_| true);
            self.advance_layer(index, seconds, index == BASE_LAYER);
        }

        // A trigger that no transition used has that much less time left to wait.
        let declared = self.compiled.graph.parameters.values();
        for (value, parameter) in self.current.parameters.iter_mut().zip(declared) {
            if matches!(parameter, Parameter::Trigger { .. }) {
                *value = (*value - seconds).max(0.0);
            }
        }
    }

    /// Lets a tick pass in which nothing plays, no transition fires, and no trigger's buffer runs down.
    pub fn hold(&mut self) {
        self.previous.clone_from(&self.current);
        self.step_seconds = 0.0;
        self.output.clear();
    }

    /// Takes at once the transitions that wait for a trigger which has just been fired, and plays their layers on by
    /// `lead` seconds. What that passes is added to the last step's. It acts only once between two steps, so that
    /// reactions cannot set each other off without end.
    #[doc(hidden)]
    pub fn react(&mut self, trigger: &str, lead: f32, tick_seconds: f32) {
        if *self.output.has_reacted {
            return;
        }
        for index in 0..self.compiled.layers.len() {
            if self.take_transition(index, tick_seconds, |transition| transition.waits_for(trigger)) {
                self.advance_layer(index, lead, false);
                *self.output.has_reacted = true;
            }
        }
    }

    /// Fires the first of a layer's transitions that is ready, if there is one and it is wanted. Returns whether it did.
    fn take_transition(
        &mut self,
        layer_index: usize,
        seconds: f32,
        is_wanted: impl Fn(&CompiledTransition) -> bool,
    ) -> bool {
        let compiled = &*self.compiled;
        let Playback { parameters, layers } = &mut self.current;
        let layer = &mut layers[layer_index];

        // Triggers are consumed before the target is entered, so nothing later in the step sees them.
        let ready = layer.first_ready_transition(StepContext {
            compiled,
            parameters,
            seconds,
        });
        let Some((transition, source)) = ready
            .filter(|id| is_wanted(compiled.transition(*id)))
            .zip(layer.current())
        else {
            return false;
        };
        compiled.transition(transition).consume_triggers(parameters);

        if compiled.layers[layer_index].weight(parameters) > 0.0 {
            source.close_windows(compiled, &mut self.output);
        }
        self.output.transitions.push(TakenTransition {
            layer: layer_index as u32,
            from: source.leaf,
            to: compiled.transition(transition).target,
        });

        // This layer has not advanced yet, so the layers below it are also taken as they were at the start of the step.
        let layers_below = &self.previous.layers[..layer_index];
        let context = StepContext {
            compiled,
            parameters,
            seconds,
        };
        layer.enter(transition, &compiled.layers[layer_index], layers_below, context);
        true
    }

    fn advance_layer(&mut self, layer_index: usize, seconds: f32, gives_root_motion: bool) {
        let context = StepContext {
            compiled: &self.compiled,
            parameters: &self.current.parameters,
            seconds,
        };
        let weight = self.compiled.layers[layer_index].weight(context.parameters);
        let influence = Influence {
            weight,
            gives_root_motion,
            is_current: weight > 0.0,
        };
        self.current.layers[layer_index].advance(context, influence, &mut self.output);
    }

    /// The events that the last step passed.
    pub fn events(&self) -> impl Iterator<Item = Event<'_>> {
        self.output.events.iter().map(|passed| {
            let clip = self.compiled.clip(passed.clip);
            Event {
                name: clip.event_name(passed.event),
                clip: clip.name(),
                weight: passed.weight,
                values: clip.event_values(passed.event),
            }
        })
    }

    /// The base layer's root motion in the last step.
    #[doc(alias = "root_motion")]
    pub fn travel(&self) -> RootMotionDelta {
        self.output.root_motion
    }
}

/// The number that stands for a parameter until a game sets it.
fn initial_value(parameter: &Parameter) -> f32 {
    match parameter {
        Parameter::Float { value, .. } => *value,
        Parameter::Bool { value } => f32::from(*value),
        Parameter::Trigger { .. } => 0.0,
    }
}

/// How long the named trigger waits once it is fired, or 0 if the graph has no such trigger.
fn trigger_seconds(graph: &Graph, name: &str) -> f32 {
    match graph.parameters.get(name) {
        // Even with no buffer, it must be above 0 for the next step to see it.
        Some(Parameter::Trigger { buffer }) => buffer.max(f32::MIN_POSITIVE),
        Some(Parameter::Float { .. } | Parameter::Bool { .. }) | None => 0.0,
    }
}
