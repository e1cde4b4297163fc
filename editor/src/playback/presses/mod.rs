//! What became of each press in a run. One press may ask for moves, fire triggers, or both.

mod moves;
mod triggers;

use feelwright_params::ParamPath;
use feelwright_runtime::animation::Parameter;
use feelwright_runtime::{Character, Scene, Take};
pub use moves::{MovePress, move_presses};
pub use triggers::{TriggerPress, trigger_presses};

use super::{EventLog, TriggerEnding};
use crate::document::take::{Control, holds_of};

/// A press of a button, or a command that fires a trigger.
#[derive(Clone, Debug)]
pub struct JudgedPress {
    pub tick: u32,
    pub control: Control,
    /// Whether it led to no move and no transition. One that still waits when the log ends is not lost.
    pub is_lost: bool,
    /// What became of it, in sentences.
    pub reasons: Vec<String>,
    /// If it is lost: the paths in the graph of the transitions that waited for it, and of those that held them up.
    pub transitions: Vec<ParamPath>,
}

/// Every press of a character in a take that has been played, in order.
pub fn judge_presses(scene: &Scene, take: &Take, name: &str, log: &EventLog) -> Vec<JudgedPress> {
    let Some(character) = log.authored_character(scene, take, name) else {
        return Vec::new();
    };
    let of_moves = move_presses(take, name, &character.controller, log);
    let of_triggers = trigger_presses(take, name, character, log);

    let mut judged = Vec::new();
    for (control, holds) in holds_of(take, name) {
        if control == Control::Stick {
            continue;
        }
        let moves: Vec<_> = of_moves
            .iter()
            .filter(|press| control == Control::Button(press.button.clone()))
            .collect();
        let triggers: Vec<_> = of_triggers.iter().filter(|press| press.control == control).collect();

        for (index, hold) in holds.iter().enumerate() {
            // A game may repeat a button's command in every tick, so a press owns all of those up to the next press.
            let start = u64::from(hold.start);
            let end = holds
                .get(index + 1)
                .map_or(u64::MAX, |next| u64::from(next.start).max(start + 1));
            let effects = Effects {
                moves: between(&moves, [start, end], |press| press.tick),
                triggers: between(&triggers, [start, end], |press| press.tick),
            };

            let (is_lost, reasons) = if effects.moves.is_empty() && effects.triggers.is_empty() {
                judge_unheard(scene, character, control.name())
            } else {
                (
                    log.has_stepped_since(name, start) && effects.are_lost(),
                    effects.reasons(),
                )
            };
            judged.push(JudgedPress {
                tick: hold.start,
                control: control.clone(),
                is_lost,
                reasons,
                transitions: if is_lost { effects.transitions() } else { Vec::new() },
            });
        }
    }
    judged.sort_by_key(|press| press.tick);
    judged
}

/// The items from one tick up to another, of a list that is in order.
fn between<T>(items: &[T], ticks: [u64; 2], tick_of: impl Fn(&T) -> u64) -> &[T] {
    let [first, end] = ticks.map(|tick| items.partition_point(|item| tick_of(item) < tick));
    &items[first..end]
}

/// All that one press asked for.
struct Effects<'a> {
    moves: &'a [&'a MovePress<'a>],
    triggers: &'a [&'a TriggerPress<'a>],
}

impl Effects<'_> {
    fn are_lost(&self) -> bool {
        let of_moves = self
            .moves
            .iter()
            .flat_map(|press| &press.moves)
            .map(|tried| tried.ending);
        let of_triggers = self
            .triggers
            .iter()
            .filter_map(|press| press.fired)
            .map(|fired| fired.ending);
        of_moves
            .chain(of_triggers)
            .all(|ending| matches!(ending, Some((TriggerEnding::Lost, _))))
    }

    fn reasons(&self) -> Vec<String> {
        let mut reasons = Vec::new();
        let is_any_seen = self.triggers.iter().any(|press| press.fired.is_some());
        let shown = self
            .triggers
            .iter()
            .filter(|press| press.fired.is_some() || !is_any_seen);
        for press in shown {
            reasons.push(press.summary());
            let Some(fired) = press.fired.filter(|_| press.is_lost()) else {
                continue;
            };
            if fired.attempts.is_empty() {
                reasons.push("No transition out of the current state waits for it".to_owned());
            }
            for attempt in &fired.attempts {
                reasons.push(format!("{}: {}", attempt.transition.name(), attempt.reason));
            }
        }

        // A move that shares the button is beside the point if it was refused and the trigger was used.
        let seen_moves = self.moves.iter().find(|press| !press.moves.is_empty());
        if let Some(press) = seen_moves.or(self.moves.first())
            && !(press.why_lost().is_some() && self.triggers.iter().any(|press| press.is_used()))
        {
            reasons.extend(press.summaries());
        }
        reasons.dedup();
        reasons
    }

    fn transitions(&self) -> Vec<ParamPath> {
        let fired = self.triggers.iter().filter_map(|press| press.fired);
        let mut paths = Vec::new();
        for attempt in fired.flat_map(|fired| &fired.attempts) {
            for path in attempt.held_by.iter().chain([&attempt.transition]) {
                if !paths.contains(path) {
                    paths.push(path.clone());
                }
            }
        }
        paths
    }
}

/// Whether a press that asks for no move and fires no trigger is lost, and why. Something else may read its button.
fn judge_unheard(scene: &Scene, character: &Character, button: &str) -> (bool, Vec<String>) {
    let mut bindings = character.controller.bindings.iter();
    let held = bindings.find(|binding| {
        let parameter = character.graph.parameters.get(&binding.parameter);
        binding.button_name() == Some(button) && !matches!(parameter, None | Some(Parameter::Trigger { .. }))
    });

    match held {
        Some(binding) => (false, vec![format!("It sets {} while it is held", binding.parameter)]),
        None if !scene.mechanics.is_empty() => (false, vec!["Only the game's own mechanics can read it".to_owned()]),
        None => (true, vec![format!("No move and no binding is on {button}")]),
    }
}
