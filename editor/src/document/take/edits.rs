//! Moving, lengthening, adding and deleting a take's presses and stick moves.

use feelwright_runtime::tuning::Anchor;
use feelwright_runtime::{Command, Take, TimedCommand};

use super::{Control, Hold, InputId, holds_of};

/// The part of a hold that is moved.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Grip {
    Whole,
    Start,
    End,
}

/// Moves a hold, or one end of it, by as many of some ticks as its neighbours leave room for. Its pin and its leniency
/// go with it. Returns the new ticks of the pins that moved, which no longer fit the run.
pub fn retime(take: &mut Take, input: &InputId, grip: Grip, ticks: i64) -> Option<Vec<u32>> {
    let (mut holds, position) = input.find(take)?;
    if grip == Grip::End && holds[position].end.is_none() {
        let release = input.control.command(&input.character, false);
        let last_tick = take.commands.last().map_or(0, |last| last.tick);
        insert(take, take.end.max(last_tick), release);
        holds = input.find(take)?.0;
    }
    let hold = &holds[position];
    let [start, end] = new_ends(&holds, position, grip, ticks);

    // The control's commands stay in their order: those inside go along, and those outside give way.
    let shift = if grip == Grip::Whole {
        i64::from(start) - i64::from(hold.start)
    } else {
        0
    };
    for (index, timed) in take.commands.iter_mut().enumerate() {
        if !input.control.is_worked_by(&timed.command, &input.character) {
            continue;
        }
        timed.tick = if index < hold.first_command {
            timed.tick.min(start)
        } else if index == hold.first_command {
            start
        } else if hold.last_command.is_none_or(|last| index < last) {
            (i64::from(timed.tick) + shift).clamp(start.into(), end.into()) as u32
        } else if hold.last_command == Some(index) {
            end
        } else {
            timed.tick.max(end)
        };
    }
    take.commands.sort_by_key(|timed| timed.tick);

    let mut moves = vec![[hold.start, start]];
    moves.extend(
        hold.end
            .filter(|_| input.control == Control::Stick)
            .map(|old| [old, end]),
    );
    let moved_pins = move_pins(take, &input.character, &moves);
    for name in leniency_of(take, input) {
        if let Some(leniency) = take.leniency.get_mut(&name) {
            leniency.tick = start;
        }
    }

    Some(moved_pins)
}

/// A hold's start and end after a move. An end that never comes is `u32::MAX`.
fn new_ends(holds: &[Hold], position: usize, grip: Grip, ticks: i64) -> [u32; 2] {
    let hold = &holds[position];
    let never = i64::from(u32::MAX);
    let start = i64::from(hold.start);
    let end = hold.end.map_or(never, i64::from);

    // A neighbour that the stick turns straight from or into shrinks to make room. Any other is in the way.
    let earliest = match position.checked_sub(1).map(|before| &holds[before]) {
        Some(before) if before.last_command == Some(hold.first_command) => i64::from(before.start) + 1,
        Some(before) => i64::from(before.end.unwrap_or(0)).max(i64::from(before.start) + 1),
        None => 0,
    };
    let latest = match holds.get(position + 1) {
        Some(after) if hold.last_command == Some(after.first_command) => after.end.map_or(never, i64::from) - 1,
        Some(after) => i64::from(after.start) - i64::from(start == end),
        None => never,
    };

    let within = |low: i64, high: i64| ticks.clamp(low.min(0), high.max(0));
    let ends = match grip {
        Grip::Whole if hold.end.is_some() => {
            let shift = within(earliest - start, latest - end);
            [start + shift, end + shift]
        }
        Grip::Whole | Grip::Start => [start + within(earliest - start, end - 1 - start), end],
        Grip::End => [start, end + within(start + 1 - end, latest - end)],
    };
    ends.map(|tick| tick as u32)
}

/// Moves a character's pins from some ticks to others. Returns the new ticks of those that have an anchor.
fn move_pins(take: &mut Take, character: &str, moves: &[[u32; 2]]) -> Vec<u32> {
    let mut moved = Vec::new();
    for pin in take.pins.iter_mut().filter(|pin| pin.character == character) {
        if let Some([_, to]) = moves.iter().find(|[from, to]| *from == pin.tick && from != to) {
            pin.tick = *to;
            moved.extend((pin.anchor != Anchor::Tick).then_some(*to));
        }
    }
    take.pins.sort_by_key(|pin| pin.tick);
    moved
}

/// The names of the leniency that is measured of a press.
pub fn leniency_of(take: &Take, input: &InputId) -> Vec<String> {
    let of_press = take.leniency.iter().filter(|(_, leniency)| {
        leniency.tick == input.start && leniency.character == input.character && leniency.button == input.control.name()
    });
    of_press.map(|(name, _)| name.to_owned()).collect()
}

/// Adds a press that lasts for some ticks, or until the next. It is `None` if the control is held at that tick.
pub fn add_press(take: &mut Take, input: InputId, length: u32) -> Option<InputId> {
    let holds = holds_of(take, &input.character).remove(&input.control);
    let holds = holds.unwrap_or_default();
    let next = holds.partition_point(|hold| hold.start <= input.start);
    let is_held = |hold: &Hold| hold.start == input.start || hold.end.is_none_or(|end| end > input.start);
    if holds[..next].last().is_some_and(is_held) {
        return None;
    }

    insert(take, input.start, input.control.command(&input.character, true));
    if !matches!(input.control, Control::Trigger(_)) {
        // A release goes first in its tick, so that a press which begins there is still a press.
        let end = holds
            .get(next)
            .map_or(u32::MAX, |next| next.start)
            .min(input.start + length.max(1));
        let index = take.commands.partition_point(|timed| timed.tick < end);
        let release = input.control.command(&input.character, false);
        take.commands.insert(index, TimedCommand::new(end, release));
    }
    Some(input)
}

/// Holds a character's stick in one position from a tick until another, or for ever. After that it is as it was.
pub fn set_stick(take: &mut Take, character: &str, start: u32, end: Option<u32>, stick: [f32; 2]) {
    let is_own = |timed: &TimedCommand| Control::Stick.is_worked_by(&timed.command, character);
    let last_tick = end.unwrap_or(u32::MAX);
    let resumed = take
        .commands
        .iter()
        .rfind(|timed| timed.tick <= last_tick && is_own(timed));
    let resumed = resumed.map_or_else(
        || Control::Stick.command(character, false),
        |timed| timed.command.clone(),
    );

    take.commands
        .retain(|timed| !(start..=last_tick).contains(&timed.tick) || !is_own(timed));
    let character = character.to_owned();
    let pushed = Command::Move { character, stick };
    insert(take, start, pushed.clone());
    if let Some(end) = end.filter(|_| resumed != pushed) {
        insert(take, end, resumed);
    }
}

/// Deletes a hold, with its leniency. A pin stays, since the commands after it still wait for it.
pub fn remove_input(take: &mut Take, input: &InputId) {
    let Some((holds, position)) = input.find(take) else {
        return;
    };
    let hold = &holds[position];
    if input.control == Control::Stick {
        return set_stick(take, &input.character, hold.start, hold.end, [0.0; 2]);
    }

    let own_commands = hold.first_command..=hold.last_command.unwrap_or(usize::MAX);
    for (index, timed) in std::mem::take(&mut take.commands).into_iter().enumerate() {
        if !own_commands.contains(&index) || !input.control.is_worked_by(&timed.command, &input.character) {
            take.commands.push(timed);
        }
    }
    remove_leniency(take, input);
}

pub fn remove_leniency(take: &mut Take, input: &InputId) {
    let removed = leniency_of(take, input);
    let leniency = std::mem::take(&mut take.leniency);
    for (name, kept) in leniency
        .iter()
        .filter(|(name, _)| removed.iter().all(|each| each != name))
    {
        take.leniency.insert(name, kept.clone());
    }
}

/// Adds a command after all others of its tick.
fn insert(take: &mut Take, tick: u32, command: Command) {
    let index = take.commands.partition_point(|timed| timed.tick <= tick);
    take.commands.insert(index, TimedCommand::new(tick, command));
}

#[cfg(test)]
mod tests {
    use feelwright_runtime::tuning::Pin;

    use super::*;

    fn jump(start: u32) -> InputId {
        InputId {
            character: "hero".to_owned(),
            control: Control::Button("Jump".to_owned()),
            start,
        }
    }

    fn stick(start: u32) -> InputId {
        InputId {
            control: Control::Stick,
            ..jump(start)
        }
    }

    fn spans(take: &Take, control: &Control) -> Vec<(u32, Option<u32>)> {
        let holds = holds_of(take, "hero").remove(control).unwrap_or_default();
        holds.iter().map(|hold| (hold.start, hold.end)).collect()
    }

    fn two_jumps() -> Take {
        let mut take = Take::default();
        add_press(&mut take, jump(30), 5).unwrap();
        add_press(&mut take, jump(10), 5).unwrap();
        take
    }

    #[test]
    fn a_press_moves_and_grows_until_it_meets_its_neighbour() {
        for (grip, ticks, expected) in [
            (Grip::Whole, 3, (13, Some(18))),
            (Grip::Whole, 100, (25, Some(30))),
            (Grip::Whole, -100, (0, Some(5))),
            (Grip::Start, 100, (14, Some(15))),
            (Grip::End, 100, (10, Some(30))),
            (Grip::End, -100, (10, Some(11))),
        ] {
            let mut take = two_jumps();
            retime(&mut take, &jump(10), grip, ticks).unwrap();
            assert_eq!(
                spans(&take, &jump(0).control),
                [expected, (30, Some(35))],
                "{grip:?} by {ticks}"
            );
        }
    }

    #[test]
    fn a_new_press_ends_at_the_next_and_none_begins_inside_another() {
        let mut take = two_jumps();
        assert_eq!(add_press(&mut take, jump(12), 5), None);
        add_press(&mut take, jump(28), 5).unwrap();
        remove_input(&mut take, &jump(10));
        assert_eq!(spans(&take, &jump(0).control), [(28, Some(30)), (30, Some(35))]);
    }

    #[test]
    fn a_turn_of_the_stick_moves_with_its_pin_and_shortens_the_push_before_it() {
        let mut take = Take::default();
        set_stick(&mut take, "hero", 0, Some(60), [1.0, 0.0]);
        set_stick(&mut take, "hero", 20, Some(40), [0.0, 1.0]);
        take.pins.push(Pin::new(20, "hero", Anchor::Landing));

        let moved_pins = retime(&mut take, &stick(20), Grip::Whole, -5).unwrap();
        assert_eq!(
            spans(&take, &Control::Stick),
            [(0, Some(15)), (15, Some(35)), (35, Some(60))]
        );
        assert_eq!(moved_pins, [15]);

        remove_input(&mut take, &stick(15));
        assert_eq!(spans(&take, &Control::Stick), [(0, Some(15)), (35, Some(60))]);
    }
}
