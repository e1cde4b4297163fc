//! What became of each press that asked for one of a controller's moves.

use std::sync::Arc;

use feelwright_runtime::CharacterView;
use feelwright_runtime::moves::{ButtonMove, MoveRefusal, MovementMode};

use super::TriggerEnding;
use crate::util::text::counted;

/// One press of a move's button.
#[derive(Clone, Debug)]
pub struct PressedMove {
    /// The tick at the end of the first step that saw the press.
    pub tick: u64,
    pub character: String,
    pub tried: ButtonMove,
    /// Why that step did not make the move, in words, if it did not.
    pub refusal: Option<String>,
    /// How and at which tick the press stopped waiting, once it has.
    pub ending: Option<(TriggerEnding, u64)>,
}

/// The presses of a run, in order of tick. Cloning it is cheap, since the list is shared until it changes.
#[derive(Clone, Default)]
pub struct MoveLog {
    presses: Arc<Vec<PressedMove>>,
    /// This many presses at the start of the list have ended, so a tick need not look at them.
    ended: usize,
}

impl MoveLog {
    pub fn iter(&self) -> impl Iterator<Item = &PressedMove> {
        self.presses.iter()
    }

    /// Ends a character's presses that no longer wait, and adds those that the step to a tick was the first to see.
    pub(super) fn record(&mut self, character: &CharacterView, tick: u64) {
        for index in self.ended..self.presses.len() {
            let pressed = &self.presses[index];
            if is_waiting(pressed, character)
                && let Some(ending) = ending_of(pressed, character)
            {
                Arc::make_mut(&mut self.presses)[index].ending = Some((ending, tick));
            }
        }

        for tried in ButtonMove::ALL {
            let Some(attempt) = character.attempt(tried).filter(|attempt| attempt.is_new) else {
                continue;
            };
            Arc::make_mut(&mut self.presses).push(PressedMove {
                tick,
                character: character.name.to_owned(),
                tried,
                refusal: attempt.refusal.map(|refusal| describe(tried, refusal, character)),
                ending: attempt.refusal.is_none().then_some((TriggerEnding::Used, tick)),
            });
        }

        let rest = self.presses[self.ended..].iter();
        self.ended += rest.take_while(|pressed| pressed.ending.is_some()).count();
    }

    /// Forgets what happened at a tick and after it.
    pub(super) fn forget_from(&mut self, tick: u64) {
        self.ended = 0;
        let presses = Arc::make_mut(&mut self.presses);
        presses.retain(|pressed| pressed.tick < tick);
        for pressed in presses {
            pressed.ending.take_if(|(_, end)| *end >= tick);
        }
    }
}

fn is_waiting(pressed: &PressedMove, character: &CharacterView) -> bool {
    pressed.ending.is_none() && pressed.character == character.name
}

/// How the last step ended a press that was waiting, if it did. A newer press takes its place.
fn ending_of(pressed: &PressedMove, character: &CharacterView) -> Option<TriggerEnding> {
    match character.attempt(pressed.tried).filter(|attempt| !attempt.is_new) {
        Some(attempt) if attempt.refusal.is_some() => None,
        Some(_) => Some(TriggerEnding::Used),
        None => Some(TriggerEnding::Lost),
    }
}

fn describe(tried: ButtonMove, refusal: MoveRefusal, character: &CharacterView) -> String {
    let reason = match refusal {
        MoveRefusal::CoolingDown(ticks) => return format!("cooling down for {}", counted(ticks as usize, "more tick")),
        MoveRefusal::Forbidden => return forbidding_state(tried, character),
        MoveRefusal::Busy(MovementMode::Dash) => "in the middle of a dash",
        MoveRefusal::Busy(MovementMode::Hang) => "hanging from a ledge",
        MoveRefusal::Busy(MovementMode::Mantle) => "climbing a ledge",
        MoveRefusal::Busy(MovementMode::Pound) => "in the middle of a ground pound",
        MoveRefusal::Busy(_) => "in the middle of another move",
        MoveRefusal::InAir if tried == ButtonMove::Jump => "in the air, with no coyote time left",
        MoveRefusal::InAir => "in the air",
        MoveRefusal::OnGround => "on the ground",
        MoveRefusal::NoneLeft if tried == ButtonMove::Jump => "no air jump is left",
        MoveRefusal::NoneLeft => "no air charge is left",
        MoveRefusal::NoRoom => "there is no room on top of the ledge",
        MoveRefusal::StickAtRest => "the stick is at rest",
        MoveRefusal::Crouched => "crouching",
    };
    reason.to_owned()
}

/// Names the state that forbids a move. A jump can be forbidden by a state that forbids only walls.
fn forbidding_state(tried: ButtonMove, character: &CharacterView) -> String {
    let states = || character.animator.move_limits_by_state();
    let of_move = states().find(|(_, limits)| !tried.is_allowed_by(limits));
    let of_walls = || states().find(|(_, limits)| tried == ButtonMove::Jump && !limits.wall);
    match of_move.or_else(of_walls) {
        Some((state, _)) => format!("the state {state} forbids it"),
        // Where physics comes first in a tick, the graph has moved on since the controller asked it.
        None => "the state that has just ended forbade it".to_owned(),
    }
}
