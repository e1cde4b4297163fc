//! Playing over a stretch of a take: the player's new input takes the place of the old, and all else stays.

use std::ops::RangeInclusive;

use feelwright_runtime::{Command, Take, TimedCommand};

use super::{Control, holds_of};

/// Whether a command is one that the player of a character gives.
pub fn is_players(command: &Command, character: &str) -> bool {
    let is_input = Control::of(command).is_some() || matches!(command, Command::Aim(_));
    (is_input && command.character() == Some(character)) || matches!(command, Command::OrbitCamera(_))
}

/// A take with a stretch played again. `played` has all of the new run's commands, in which the player gives none
/// after that stretch.
pub fn played_over(take: &Take, character: &str, stretch: RangeInclusive<u32>, played: &[TimedCommand]) -> Take {
    let end = *stretch.end();
    let mut edited = take.clone();
    edited.commands = played.to_vec();
    edited.start = take.start.min(*stretch.start());
    edited.end = take.end.max(end);

    // At the end the player lets go, and the stick goes back to where the take had it.
    let mut resumed = Vec::new();
    for (control, holds) in holds_of(&edited, character) {
        if holds.last().is_some_and(|hold| hold.end.is_none()) {
            resumed.push(control.command(character, false));
        }
    }
    let is_stick = |timed: &&TimedCommand| timed.tick <= end && Control::Stick.is_worked_by(&timed.command, character);
    resumed.extend(take.commands.iter().rfind(is_stick).map(|timed| timed.command.clone()));
    edited
        .commands
        .extend(resumed.into_iter().map(|command| TimedCommand::new(end, command)));

    let later = take
        .commands
        .iter()
        .filter(|timed| timed.tick > end && is_players(&timed.command, character));
    edited.commands.extend(later.cloned());
    edited.commands.sort_by_key(|timed| timed.tick);

    // The pins in the stretch were for a run that is gone, and the player's leniency for presses that are.
    let is_replaced = |tick: u32| tick > *stretch.start() && tick <= end;
    edited.pins.retain(|pin| !is_replaced(pin.tick));
    edited.leniency = Default::default();
    for (name, leniency) in take.leniency.iter() {
        if leniency.character != character || !is_replaced(leniency.tick) {
            edited.leniency.insert(name, leniency.clone());
        }
    }
    edited
}
