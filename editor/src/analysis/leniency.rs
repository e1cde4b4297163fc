//! Leniency: the ticks at which a press would have worked, found by simulating the take with the press at each.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use feelwright_params::unknown_name;
use feelwright_runtime::moves::MoveKind;
use feelwright_runtime::tuning::{Leniency, Outcome, Platform};
use feelwright_runtime::{CharacterView, Command, Event, Snapshot, TimedCommand, World};
use glam::{Vec3, Vec3Swizzles};

use crate::document::take::{Control, Hold, check_leniency, holds_of};
use crate::playback::RunInputs;
use crate::util::Progress;

/// The run without the press is snapshotted this many times, for the trials to start from.
const KEYFRAMES: u32 = 16;

/// A landing is at a platform's height if it is within this many metres of it, which is about a step.
pub(super) const SAME_LEVEL: f32 = 0.4;

/// What came of trying a press at every tick around its own.
#[derive(Clone, Debug)]
pub struct PressTiming {
    pub press_tick: u32,
    pub tick_rate: u32,
    /// Whether the press works at each tick that was tried.
    pub works: BTreeMap<u32, bool>,
    /// The ticks in a row at which it works that are nearest to its own.
    pub window: Option<RangeInclusive<u32>>,
}

/// The timing of each press of a take that has a leniency, under its name, or why it cannot be measured.
pub type PressTimings = BTreeMap<String, Result<PressTiming, String>>;

/// The number of ticks in a window.
pub fn window_ticks(window: Option<&RangeInclusive<u32>>) -> f32 {
    window.map_or(0, |window| window.end() - window.start() + 1) as f32
}

/// The background job that tries each such press at every tick of its range.
pub(super) fn time_presses(inputs: &RunInputs, progress: &Progress<PressTimings>) {
    let is_wanted = || !progress.is_cancelled();
    let mut timings = PressTimings::new();
    for name in inputs.take().leniency.names() {
        let timing = PressTrials::new(inputs, name, &is_wanted).map(PressTrials::try_all);
        timings.insert(name.to_owned(), timing);
    }
    if is_wanted() {
        progress.publish(timings);
    }
}

/// The length of one press's window. Only the ticks that decide it are tried.
pub(super) fn measure(inputs: &RunInputs, name: &str, is_wanted: &dyn Fn() -> bool) -> Result<f32, String> {
    Ok(window_ticks(
        PressTrials::new(inputs, name, is_wanted)?.window().as_ref(),
    ))
}

/// Plays a take again and again, with one press moved.
struct PressTrials<'a> {
    leniency: &'a Leniency,
    control: Control,
    /// The ticks for which the press is held, unless it is never let go or is a trigger's.
    length: Option<u32>,
    /// The tick of the control's next press.
    next_press: u32,
    range: RangeInclusive<u32>,
    /// The take's commands around the press, without its own.
    other_commands: Vec<&'a TimedCommand>,
    world: World,
    keyframes: Vec<Snapshot>,
    works: BTreeMap<u32, bool>,
    is_wanted: &'a dyn Fn() -> bool,
}

impl<'a> PressTrials<'a> {
    fn new(inputs: &'a RunInputs, name: &str, is_wanted: &'a dyn Fn() -> bool) -> Result<Self, String> {
        let take = inputs.take();
        let Some(leniency) = take.leniency.get(name) else {
            return Err(unknown_name("leniency", name, take.leniency.names()));
        };
        check_leniency(inputs.settings.scene(), take, leniency)?;
        let (control, holds, position) = find_press(inputs, leniency)?;
        let hold = &holds[position];

        // The press stays between its neighbours.
        let to_ticks = |seconds: f32| (seconds * take.tick_rate as f32).round() as u32;
        let next_press = holds.get(position + 1).map_or(u32::MAX, |next| next.start);
        let earliest = holds[..position].last().and_then(|before| before.end).unwrap_or(0);
        let first = hold.start.saturating_sub(to_ticks(leniency.range)).max(earliest);
        let last = (hold.start + to_ticks(leniency.range))
            .min(next_press.saturating_sub(1))
            .max(hold.start);

        // A later press would enter the state, or hit, by itself. On the way to a platform it may be an air jump.
        let keeps_later = matches!(leniency.outcome, Outcome::LandsOn(_));
        let left_out = hold.first_command..=hold.last_command.filter(|_| keeps_later).unwrap_or(usize::MAX);
        let played = first..=last + to_ticks(leniency.within);
        let commands = take.commands.iter().enumerate().filter(|(index, timed)| {
            played.contains(&timed.tick)
                && !(left_out.contains(index) && control.is_worked_by(&timed.command, &leniency.character))
        });
        let other_commands = commands.map(|(_, timed)| timed).collect();

        let mut world = World::new(&inputs.settings_at_start());
        while world.tick() < first.into() && is_wanted() {
            _ = take.cue(&mut world);
            world.step();
        }

        let is_button = matches!(control, Control::Button(_));
        let mut trials = Self {
            leniency,
            control,
            length: hold.end.filter(|_| is_button).map(|end| end - hold.start),
            next_press,
            range: first..=last,
            other_commands,
            keyframes: vec![world.snapshot()],
            world,
            works: BTreeMap::new(),
            is_wanted,
        };
        trials.take_keyframes();
        Ok(trials)
    }

    fn take_keyframes(&mut self) {
        let interval = (self.range.end() - self.range.start()).div_ceil(KEYFRAMES).max(1);
        while self.world.tick() < u64::from(*self.range.end()) && (self.is_wanted)() {
            self.give_other_commands();
            self.world.step();
            if self.world.tick().is_multiple_of(interval.into()) {
                self.keyframes.push(self.world.snapshot());
            }
        }
    }

    fn try_all(mut self) -> PressTiming {
        for tick in self.range.clone() {
            self.works_at(tick);
        }
        PressTiming {
            press_tick: self.leniency.tick,
            tick_rate: self.world.settings().scene().tick_rate,
            window: self.window(),
            works: self.works,
        }
    }

    /// Finds the working tick that is nearest to the press, and widens it both ways until the press fails.
    fn window(&mut self) -> Option<RangeInclusive<u32>> {
        let mut by_distance: Vec<_> = self.range.clone().collect();
        by_distance.sort_by_key(|tick| tick.abs_diff(self.leniency.tick));
        let nearest = by_distance.into_iter().find(|tick| self.works_at(*tick))?;

        let [earliest, latest] = [*self.range.start(), *self.range.end()];
        let first = (earliest..=nearest)
            .rev()
            .take_while(|tick| self.works_at(*tick))
            .last()?;
        let last = (nearest..=latest).take_while(|tick| self.works_at(*tick)).last()?;
        Some(first..=last)
    }

    fn works_at(&mut self, tick: u32) -> bool {
        if let Some(known) = self.works.get(&tick) {
            return *known;
        }
        let works = (self.is_wanted)() && self.run_trial(tick);
        self.works.insert(tick, works);
        works
    }

    fn run_trial(&mut self, press_tick: u32) -> bool {
        let later = self
            .keyframes
            .partition_point(|keyframe| keyframe.tick() <= press_tick.into());
        self.world.restore(&self.keyframes[later - 1]);

        let leniency = self.leniency;
        let release_tick = self
            .length
            .map(|length| (press_tick + length.max(1)).min(self.next_press));
        let deadline = press_tick + (leniency.within / self.world.settings().tick_seconds()).round() as u32;
        let mut judge = Judge::default();
        for tick in self.world.tick() as u32..deadline {
            // If the control is pressed again before this press has done anything, what follows is that one's doing.
            if tick == self.next_press && !judge.has_moved && matches!(leniency.outcome, Outcome::LandsOn(_)) {
                return false;
            }

            if Some(tick) == release_tick {
                self.give(&self.control.command(&leniency.character, false));
            }
            self.give_other_commands();
            if tick == press_tick {
                self.give(&self.control.command(&leniency.character, true));
            }
            self.world.step();

            if tick >= press_tick
                && let Some(has_worked) = judge.observe(&self.world, leniency)
            {
                return has_worked;
            }
        }
        false
    }

    fn give_other_commands(&mut self) {
        let tick = self.world.tick() as u32;
        let first = self.other_commands.partition_point(|timed| timed.tick < tick);
        for timed in self.other_commands[first..]
            .iter()
            .take_while(|timed| timed.tick == tick)
        {
            _ = self.world.command(&timed.command);
        }
    }

    /// A command whose target has since gone does nothing, as in any playing of the take.
    fn give(&mut self, command: &Command) {
        _ = self.world.command(command);
    }
}

/// The control that a leniency is about, all of its holds, and the position of the press among them.
fn find_press(inputs: &RunInputs, leniency: &Leniency) -> Result<(Control, Vec<Hold>, usize), String> {
    let Leniency {
        character,
        button,
        tick,
        ..
    } = leniency;
    for (control, holds) in holds_of(inputs.take(), character) {
        if control != Control::Stick
            && control.name() == button
            && let Some(position) = holds.iter().rposition(|hold| hold.start == *tick)
        {
            return Ok((control, holds, position));
        }
    }
    Err(format!(
        "the take has no press of {button} by {character} at tick {tick}"
    ))
}

/// Watches a trial from its press on.
#[derive(Default)]
struct Judge {
    /// Whether the character has jumped, dashed, pounded or dropped.
    has_moved: bool,
    has_changed_state: bool,
    /// Whether it has been off the ground since it made that move, or since the press if it has made none.
    has_flown: bool,
}

impl Judge {
    /// Takes in a tick. Returns whether the press has worked, once that is decided.
    fn observe(&mut self, world: &World, leniency: &Leniency) -> Option<bool> {
        let name = leniency.character.as_str();
        let Some(character) = world.character(name) else {
            return Some(false);
        };

        for event in world.graph_events().iter().chain(world.events()) {
            match (event, &leniency.outcome) {
                (Event::StateChanged(change), outcome) if change.character == name => {
                    self.has_changed_state = true;
                    if matches!(outcome, Outcome::Enters(entry) if entry.state == change.to) {
                        return Some(true);
                    }
                }
                // A hit before any change of state is from an attack that was under way already.
                (Event::Hit(hit), Outcome::Hits(wanted))
                    if hit.character == name
                        && self.has_changed_state
                        && ["", &hit.victim].contains(&&*wanted.victim) =>
                {
                    return Some(true);
                }
                (Event::Jump(jump), _) if jump.character == name => self.note_move(),
                (Event::Move(made), _) if made.character == name => match made.kind {
                    MoveKind::Respawn => return Some(false),
                    MoveKind::Dash | MoveKind::Pound | MoveKind::Drop => self.note_move(),
                    // The other moves need no press.
                    _ => {}
                },
                _ => {}
            }
        }

        let Outcome::LandsOn(platform) = &leniency.outcome else {
            return None;
        };
        self.observe_ground(world, &character, platform)
    }

    fn note_move(&mut self) {
        self.has_moved = true;
        self.has_flown = false;
    }

    fn observe_ground(&mut self, world: &World, character: &CharacterView, platform: &Platform) -> Option<bool> {
        let Some(ground) = character.ground() else {
            self.has_flown = true;
            return None;
        };
        if !std::mem::take(&mut self.has_flown) {
            return None;
        }

        let body = world.body_name(ground).unwrap_or_default();
        if is_on(platform, body, character.position) {
            return Some(true);
        }

        // A press may wait in its buffer for this landing, and a bounce pad is only on the way.
        let is_pad = world
            .body(body)
            .is_some_and(|body| body.blueprint.body().bounce_height > 0.0);
        (self.has_moved && !is_pad).then_some(false)
    }
}

/// Whether a landing on a body, at a point, is on a platform.
fn is_on(platform: &Platform, body: &str, feet: [f32; 3]) -> bool {
    let is_near = |point: [f32; 3]| {
        let offset = Vec3::from(feet) - Vec3::from(point);
        offset.xz().length() <= platform.radius && offset.y.abs() <= SAME_LEVEL
    };
    (platform.body.is_empty() || platform.body == body) && platform.near.is_none_or(is_near)
}
