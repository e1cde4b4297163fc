//! The presses of the buttons that a controller's moves are on, each with what became of those moves.

use feelwright_runtime::moves::ButtonMove;
use feelwright_runtime::{Controller, Take};

use super::triggers::pressed_button;
use crate::playback::{EventLog, PressedMove, TriggerEnding};
use crate::util::text::capitalised;

/// A press of a button that one move or more are on.
pub struct MovePress<'a> {
    /// The tick of the input. The controller sees it in the next step that is simulated.
    pub tick: u64,
    pub button: String,
    /// It is empty if the log has not got that far, or if the controller never saw the press.
    pub moves: Vec<&'a PressedMove>,
}

impl MovePress<'_> {
    pub fn is_undecided(&self) -> bool {
        self.moves.is_empty() || self.moves.iter().any(|pressed| pressed.ending.is_none())
    }

    /// Why the press did nothing, if none of its moves came of it.
    pub fn why_lost(&self) -> Option<String> {
        let is_lost = |pressed: &&PressedMove| matches!(pressed.ending, Some((TriggerEnding::Lost, _)));
        if self.moves.is_empty() || !self.moves.iter().all(is_lost) {
            return None;
        }
        let reasons: Vec<_> = self
            .moves
            .iter()
            .filter_map(|pressed| pressed.refusal.as_deref())
            .collect();
        Some(reasons.join(", and "))
    }

    /// A sentence for what became of each move.
    pub fn summaries(&self) -> Vec<String> {
        if self.moves.is_empty() {
            let button = &self.button;
            return vec![format!(
                "{button} is pressed here, and the controller has not seen it: the button was down already, or the \
                 player had no control"
            )];
        }
        self.moves.iter().map(|pressed| summary(pressed)).collect()
    }
}

fn summary(pressed: &PressedMove) -> String {
    let name = capitalised(pressed.tried.name());
    let Some(refusal) = &pressed.refusal else {
        return format!("{name}: the press is used at once");
    };
    match pressed.ending {
        Some((TriggerEnding::Used, tick)) => format!("{name}: {refusal}; the press waits, and is used by tick {tick}"),
        Some((TriggerEnding::Lost, _)) => format!("{name}: {refusal}; the press does nothing"),
        None => format!("{name}: {refusal}; the press waits"),
    }
}

/// A character's presses of its moves' buttons in a take, in order.
pub fn move_presses<'a>(take: &Take, name: &str, controller: &Controller, log: &'a EventLog) -> Vec<MovePress<'a>> {
    let has_move = |button: &String| {
        ButtonMove::ALL
            .iter()
            .any(|each| each.button(controller) == Some(button))
    };
    let own_commands = take
        .commands
        .iter()
        .filter(|timed| timed.command.character() == Some(name));

    let mut presses = Vec::new();
    for timed in own_commands.filter(|_| controller.enabled) {
        if let Some(button) = pressed_button(&timed.command).filter(has_move) {
            presses.push(MovePress {
                tick: timed.tick.into(),
                button,
                moves: Vec::new(),
            });
        }
    }

    // A move was asked for by the last press of its button before it.
    for pressed in log.moves.iter().filter(|pressed| pressed.character == name) {
        let earlier = presses.partition_point(|press| press.tick < pressed.tick);
        let is_its_button = |press: &&mut MovePress| pressed.tried.button(controller) == Some(&press.button);
        if let Some(press) = presses[..earlier].iter_mut().rfind(is_its_button)
            && press.moves.iter().all(|known| known.tried != pressed.tried)
        {
            press.moves.push(pressed);
        }
    }
    presses
}
