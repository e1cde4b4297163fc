//! Decides whether a transition fires, and explains why not. Stepping and explaining use one test, so they cannot
//! disagree.

use std::fmt;

use feelwright_params::ParamPath;

use super::active_state::ActiveState;
use super::layer_state::LayerState;
use super::{Animator, ROUNDING_TOLERANCE, StepContext, trigger_seconds};
use crate::Condition;
use crate::machine::{CompiledTransition, TransitionId};

/// The most states that may be fading at once in a layer, which bounds the cost of a pose when fades keep interrupting
/// one another. Further transitions wait, since dropping a state would make the pose jump.
const MAX_FADING_STATES: usize = 32;

/// Why a transition did or did not fire in a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Reason<'a> {
    /// The transition fired.
    Fired,
    /// A condition does not hold. This is the first such condition, with its parameter's value.
    Unmet(&'a Condition, f32),
    /// The window with this name is closed. It opens in this many ticks at the present pace, if it is to open.
    WindowClosed(&'a str, Option<u32>),
    /// The exit time is this many ticks away at the present pace, or `None` if the state stands still.
    Early(Option<u32>),
    /// The transition with this name fired instead.
    LostTo(&'a str),
    /// The transition with this name is still fading, and cannot be interrupted.
    HeldBy(&'a str),
    /// Too many states are fading already.
    Crowded,
}

/// The outcome, in the last step, of one transition out of the state that a layer was in.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "TransitionOutcome")]
#[non_exhaustive]
pub struct Verdict<'a> {
    /// The name of the layer, or `None` for the base layer.
    pub layer: Option<&'a str>,
    /// The name of the state that the layer was in.
    pub state: &'a str,
    /// The transition's path in the graph.
    pub transition: &'a ParamPath,
    /// Why the transition did or did not fire.
    pub reason: Reason<'a>,
}

impl LayerState {
    /// The transition that fires in this step: the first, in order of priority, that nothing blocks.
    pub(super) fn first_ready_transition(&self, context: StepContext) -> Option<TransitionId> {
        let compiled = context.compiled;
        let state = self.current()?;
        let mut candidates = compiled.leaf(state.leaf).transitions.iter().copied();
        candidates.find(|id| self.blocker(state, compiled.transition(*id), context).is_none())
    }

    /// The first thing that keeps a transition from leaving `state`, which is the layer's current state.
    #[inline]
    fn blocker<'a>(
        &self,
        state: &ActiveState,
        transition: &'a CompiledTransition,
        context: StepContext<'a, '_>,
    ) -> Option<Reason<'a>> {
        // The order of these tests decides which reason a designer is shown. The conditions come first.
        for (condition, parameter) in transition.conditions() {
            if let Condition::InWindow { window } = condition
                && !state.is_in_window(context.compiled, window)
            {
                return Some(Reason::WindowClosed(window, ticks_until_window(state, window, context)));
            }
            if let Some(value) = parameter.map(|parameter| context.parameters[parameter.index()])
                && is_unmet(condition, value)
            {
                return Some(Reason::Unmet(condition, value));
            }
        }

        // Cycles count on through loops, so an exit time that has passed stays passed.
        if let Some(exit_time) = transition.authored.exit_time {
            let cycles_left = f64::from(exit_time - ROUNDING_TOLERANCE) - state.cycles;
            if cycles_left > 0.0 {
                return Some(Reason::Early(ticks_to_play(state, cycles_left, context.seconds)));
            }
        }

        // The transition itself is ready, but the fades that are in progress may hold it back.
        if let Some(fading) = state.transition(context.compiled)
            && !fading.authored.interruptible
        {
            return Some(Reason::HeldBy(fading.path.name()));
        }
        if self.stack.len() >= MAX_FADING_STATES {
            return Some(Reason::Crowded);
        }
        None
    }
}

fn is_unmet(condition: &Condition, value: f32) -> bool {
    match condition {
        Condition::Above { value: threshold, .. } => value <= *threshold,
        Condition::Below { value: threshold, .. } => value >= *threshold,
        Condition::On { .. } | Condition::Fired { .. } => value <= 0.0,
        Condition::Off { .. } => value > 0.0,
        Condition::InWindow { .. } => false,
    }
}

/// How many ticks a state needs at its present pace to open a window, or `None` if it never will.
fn ticks_until_window(state: &ActiveState, name: &str, context: StepContext) -> Option<u32> {
    let waits = state
        .windows_named(context.compiled, name)
        .filter_map(|(window, player, playhead)| {
            let cycles_per_tick = playhead.cycles - *playhead.cycles_before;
            let cycles = window.cycles_until_open(playhead.cycles, player.looped)?;
            (cycles_per_tick > 0.0).then(|| (cycles / cycles_per_tick).ceil() as u32)
        });
    waits.min()
}

/// How many ticks a state needs for so many more cycles at its present pace, or `None` if it stands still.
fn ticks_to_play(state: &ActiveState, cycles: f64, tick_seconds: f32) -> Option<u32> {
    if state.cycles_per_second > 0.0 {
        let cycles_per_tick = f64::from(state.cycles_per_second * tick_seconds);
        Some((cycles / cycles_per_tick).ceil() as u32)
    } else {
        None
    }
}

impl Animator {
    /// For every transition out of each layer's state, why it did or did not fire in the last step.
    pub fn verdicts(&self) -> Vec<Verdict<'_>> {
        let mut verdicts = Vec::new();
        let has_stepped = self.step_seconds > 0.0;
        if !has_stepped {
            return verdicts;
        }

        // The step's decisions are made again from the playback as it was then, so that stepping need record nothing.
        let compiled = &*self.compiled;
        let mut parameters = self.previous.parameters.clone();
        for (layer_name, layer) in compiled.layer_names().zip(&self.previous.layers) {
            let Some(state) = layer.current() else {
                continue;
            };
            let leaf = compiled.leaf(state.leaf);
            let context = StepContext {
                compiled,
                parameters: &parameters,
                seconds: self.step_seconds,
            };

            // The first transition that nothing blocks fires, and any later ones lose to it.
            let mut fired: Option<&CompiledTransition> = None;
            for &id in &leaf.transitions {
                let transition = compiled.transition(id);
                let reason = match (layer.blocker(state, transition, context), fired) {
                    (Some(blocker), _) => blocker,
                    (None, Some(winner)) => Reason::LostTo(winner.path.name()),
                    (None, None) => {
                        fired = Some(transition);
                        Reason::Fired
                    }
                };
                verdicts.push(Verdict {
                    layer: layer_name,
                    state: &leaf.name,
                    transition: &transition.path,
                    reason,
                });
            }

            // As in the step, the layers above no longer see the triggers that it used.
            if let Some(transition) = fired {
                transition.consume_triggers(&mut parameters);
            }
        }
        verdicts
    }

    /// The triggers that the last step was the first to see, since they had only just been fired.
    #[doc(hidden)]
    pub fn new_triggers(&self) -> impl Iterator<Item = &str> {
        // Every step takes time off a waiting trigger, so only a new one has its whole buffer left.
        let graph = &self.compiled.graph;
        let parameters = graph.parameters.names().zip(&self.previous.parameters);
        parameters
            .filter(|(name, seconds)| **seconds > 0.0 && **seconds == trigger_seconds(graph, name))
            .map(|(name, _)| name)
    }
}

impl fmt::Display for Reason<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Fired => formatter.write_str("fired"),
            Self::Unmet(condition, value) => formatter.write_str(&describe_unmet(condition, value)),
            Self::WindowClosed(window, Some(1)) => write!(formatter, "the window {window} opens in 1 tick"),
            Self::WindowClosed(window, Some(ticks)) => write!(formatter, "the window {window} opens in {ticks} ticks"),
            Self::WindowClosed(window, None) => write!(formatter, "the window {window} is closed"),
            Self::Early(Some(1)) => formatter.write_str("1 tick until exit time"),
            Self::Early(Some(ticks)) => write!(formatter, "{ticks} ticks until exit time"),
            Self::Early(None) => formatter.write_str("its exit time never comes, since the state stands still"),
            Self::LostTo(winner) => write!(formatter, "lost to {winner} on priority"),
            Self::HeldBy(fading) => write!(formatter, "{fading} cannot be interrupted"),
            Self::Crowded => write!(formatter, "{MAX_FADING_STATES} states are fading already"),
        }
    }
}

fn describe_unmet(condition: &Condition, value: f32) -> String {
    let comparison = |parameter: &str, sign: char, threshold: f32| {
        let decimals = decimals_to_tell_apart(value, threshold);
        format!("{parameter} {value:.decimals$} needs {sign} {threshold:.decimals$}")
    };
    match condition {
        Condition::Above {
            parameter,
            value: threshold,
        } => comparison(parameter, '>', *threshold),
        Condition::Below {
            parameter,
            value: threshold,
        } => comparison(parameter, '<', *threshold),
        Condition::On { parameter } => format!("{parameter} is off, and needs to be on"),
        Condition::Off { parameter } => format!("{parameter} is on, and needs to be off"),
        Condition::Fired { parameter } => format!("{parameter} has not been fired"),
        Condition::InWindow { window } => format!("the window {window} is closed"),
    }
}

/// The fewest decimals, from 2 to 7, with which two different numbers also print differently.
fn decimals_to_tell_apart(one: f32, other: f32) -> usize {
    let is_enough = |decimals: &usize| one == other || format!("{one:.decimals$}") != format!("{other:.decimals$}");
    (2..7).find(is_enough).unwrap_or(7)
}
