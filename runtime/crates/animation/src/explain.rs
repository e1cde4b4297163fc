//! Why a transition fires, or what holds it. Stepping asks the same question, so the two cannot disagree.

use std::fmt;

use feelwright_params::ParamPath;

use crate::machine::{Built, ExitId};
use crate::track::{ROUNDING, Track};
use crate::{Animator, Condition};

/// How many states may be fading at once. Further transitions wait, since dropping a state would pop.
const MOST_FADING: usize = 32;

/// What became of one transition in a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Reason<'a> {
    /// It fired.
    Fired,
    /// The first condition that does not hold, and its parameter's value.
    Unmet(&'a Condition, f32),
    /// Its exit time is so many ticks away at the present pace; `None` if the state stands still.
    Early(Option<u32>),
    /// The transition of that name fired instead.
    LostTo(&'a str),
    /// The transition of that name is still fading, and cannot be interrupted.
    HeldBy(&'a str),
    /// Too many states are fading already.
    Crowded,
}

/// One way out of the state that a layer was in.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict<'a> {
    /// `None` for the base layer.
    pub layer: Option<&'a str>,
    /// The state.
    pub state: &'a str,
    /// The transition's path in the graph.
    pub transition: &'a ParamPath,
    /// What became of it.
    pub reason: Reason<'a>,
}

impl fmt::Display for Reason<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let compare = |parameter: &str, now: f32, sign: char, limit: f32| {
            // With enough decimals to tell them apart.
            let decimals = (2..7)
                .find(|it| now == limit || format!("{now:.it$}") != format!("{limit:.it$}"))
                .unwrap_or(7);
            format!("{parameter} {now:.decimals$} needs {sign} {limit:.decimals$}")
        };
        formatter.write_str(&match *self {
            Self::Fired => "fired".to_owned(),
            Self::Unmet(Condition::Above { parameter, value }, now) => compare(parameter, now, '>', *value),
            Self::Unmet(Condition::Below { parameter, value }, now) => compare(parameter, now, '<', *value),
            Self::Unmet(Condition::On { parameter }, _) => format!("{parameter} is off, and needs to be on"),
            Self::Unmet(Condition::Off { parameter }, _) => format!("{parameter} is on, and needs to be off"),
            Self::Unmet(Condition::Fired { parameter }, _) => format!("{parameter} has not been fired"),
            Self::Early(Some(1)) => "1 tick until exit time".to_owned(),
            Self::Early(Some(ticks)) => format!("{ticks} ticks until exit time"),
            Self::Early(None) => "its exit time never comes, since the state stands still".to_owned(),
            Self::LostTo(other) => format!("lost to {other} on priority"),
            Self::HeldBy(other) => format!("{other} cannot be interrupted"),
            Self::Crowded => format!("{MOST_FADING} states are fading already"),
        })
    }
}

impl Track {
    /// Each way out of the current state, in order of priority.
    pub(crate) fn judge<'a: 'v, 'v>(
        &'v self,
        built: &'a Built,
        values: &'v [f32],
        seconds: f32,
    ) -> impl Iterator<Item = (ExitId, Reason<'a>)> + 'v {
        let ways = self.stack.last().into_iter().flat_map(move |current| {
            built.leaves[current.leaf.index()]
                .exits
                .iter()
                .map(move |id| (current, *id))
        });
        ways.scan(None, move |winner, (current, id)| {
            let exit = &built.exits[id.index()];
            let unmet = exit
                .authored
                .conditions
                .iter()
                .zip(&exit.tested)
                .map(|(it, tested)| (it, values[tested.index()]))
                .find(|(it, now)| match it {
                    Condition::Above { value, .. } => now <= value,
                    Condition::Below { value, .. } => now >= value,
                    Condition::On { .. } | Condition::Fired { .. } => *now <= 0.0,
                    Condition::Off { .. } => *now > 0.0,
                });
            let early = exit
                .authored
                .exit_time
                .map(|cycles| f64::from(cycles - ROUNDING) - current.progress)
                .filter(|left| *left > 0.0);
            let reason = match (
                unmet,
                early,
                current.exit(built).filter(|it| !it.authored.interruptible),
                *winner,
            ) {
                (Some((condition, now)), ..) => Reason::Unmet(condition, now),
                (_, Some(left), ..) => Reason::Early(
                    (current.pace > 0.0).then(|| (left / f64::from(current.pace * seconds)).ceil() as u32),
                ),
                (_, _, Some(fading), _) => Reason::HeldBy(fading.path.name()),
                _ if self.stack.len() >= MOST_FADING => Reason::Crowded,
                (.., Some(other)) => Reason::LostTo(other),
                _ => {
                    *winner = Some(exit.path.name());
                    Reason::Fired
                }
            };
            Some((id, reason))
        })
    }
}

impl Animator {
    /// What became of every way out of each layer's state in the last step.
    pub fn verdicts(&self) -> Vec<Verdict<'_>> {
        let (built, mut values, mut verdicts) = (&*self.built, self.before.values.clone(), Vec::new());
        let layers = std::iter::once(None).chain(built.graph.layers.names().map(Some));
        for (layer, track) in layers.zip(&self.before.tracks).filter(|_| self.seconds > 0.0) {
            let state = track
                .stack
                .last()
                .map_or("", |current| &built.leaves[current.leaf.index()].name);
            for (exit, reason) in track.judge(built, &values, self.seconds).collect::<Vec<_>>() {
                if reason == Reason::Fired {
                    built.exits[exit.index()].spend_triggers(&mut values);
                }
                verdicts.push(Verdict {
                    layer,
                    state,
                    transition: &built.exits[exit.index()].path,
                    reason,
                });
            }
        }
        verdicts
    }
}
