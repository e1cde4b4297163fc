//! Sorting a take's commands into lanes: the stick, each button that is used, the grabbing hand, and all the rest.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use eframe::egui::{Color32, Id, Ui};
use feelwright_params::{Param, Value};
use feelwright_runtime::{Command, Take};

use super::lanes::Lane;
use super::segments::Segment;
use crate::ui::theme;
use crate::util::text::sentence;

/// The end of a segment whose input has not been released yet.
const STILL_HELD: u64 = u64::MAX;

/// The directions of the stick in world space, at steps of 45° from +Z towards +X.
const DIRECTIONS: [&str; 8] = ["+Z", "+X +Z", "+X", "+X -Z", "-Z", "-X -Z", "-X", "-X +Z"];

/// The lanes are shown in this order, and the buttons in order of their names.
#[derive(Eq, Ord, PartialEq, PartialOrd)]
enum LaneKind {
    Stick,
    Button(String),
    Hand,
    Commands,
}

/// What a command does in its lane.
enum Input {
    /// Starts a segment with this text, which lasts until the lane's input changes.
    Hold(String),
    Release,
    /// Adds an instant with this text.
    Instant(String),
}

/// The lanes of the last frame, and what they were made from. A long take has millions of commands to sort.
#[derive(Clone)]
struct CachedLanes {
    take: Weak<Take>,
    character: Option<String>,
    run_end: u64,
    color: Color32,
    lanes: Vec<Arc<Lane>>,
}

/// The lanes that a take has anything in. The stick and the buttons are those of one character.
pub fn of_take(ui: &Ui, take: &Arc<Take>, character: Option<&str>, run_end: u64) -> Vec<Arc<Lane>> {
    let id = Id::new("input lanes");
    let color = theme::colors().accent;
    if let Some(cached) = ui.data(|data| data.get_temp::<CachedLanes>(id))
        && cached.take.as_ptr() == Arc::as_ptr(take)
        && cached.character.as_deref() == character
        && cached.run_end == run_end
        && cached.color == color
    {
        return cached.lanes;
    }

    let cached = CachedLanes {
        take: Arc::downgrade(take),
        character: character.map(str::to_owned),
        run_end,
        color,
        lanes: sort_into_lanes(take, character, run_end),
    };
    ui.data_mut(|data| data.insert_temp(id, cached.clone()));
    cached.lanes
}

fn sort_into_lanes(take: &Take, character: Option<&str>, run_end: u64) -> Vec<Arc<Lane>> {
    let mut segments_by_lane = BTreeMap::<LaneKind, Vec<Segment>>::new();
    for timed in &take.commands {
        if let Some((kind, input)) = classify(&timed.command, character) {
            add_input(segments_by_lane.entry(kind).or_default(), input, timed.tick.into());
        }
    }

    // Cut off at the end of the run whatever is held beyond it.
    for segment in segments_by_lane.values_mut().flatten() {
        segment.end = segment.end.min(run_end.max(segment.start));
    }

    let mut lanes = Vec::new();
    for (kind, segments) in segments_by_lane {
        if !segments.is_empty() {
            let name = kind.into_name();
            lanes.push(Arc::new(Lane { name, segments }));
        }
    }
    lanes
}

/// The lane that a command belongs in and what it does there, unless it is not shown.
fn classify(command: &Command, character: Option<&str>) -> Option<(LaneKind, Input)> {
    let is_for_character = command.character() == character;
    let instant = || Some((LaneKind::Commands, Input::Instant(describe(command))));

    match command {
        Command::Move { stick, .. } if is_for_character => Some((LaneKind::Stick, stick_input(*stick))),
        Command::SetButton { button, down, .. } if is_for_character => Some(button_input(format!("{button:?}"), *down)),
        Command::Press(press) if is_for_character => Some(button_input(press.button.clone(), press.down)),
        Command::Grab { body, .. } => Some((LaneKind::Hand, Input::Hold(body.clone()))),
        Command::Release => Some((LaneKind::Hand, Input::Release)),

        // Other characters' input is left out, and so are the commands that come in every tick.
        Command::Move { .. } | Command::SetButton { .. } | Command::Press(_) => None,
        Command::Drag { .. } | Command::HostMove(_) | Command::MovePlaying(_) | Command::OrbitCamera(_) => None,

        Command::SetFloat { .. }
        | Command::SetBool { .. }
        | Command::Fire { .. }
        | Command::SetLimp { .. }
        | Command::SetViewer { .. }
        | Command::PlayEffect { .. }
        | Command::StopEffect { .. }
        | Command::SetVelocity { .. }
        | Command::SetAngularVelocity { .. }
        | Command::Impulse { .. }
        | Command::Force { .. }
        | Command::Torque { .. }
        | Command::Spawn { .. }
        | Command::Remove { .. } => instant(),

        // `Command` is non-exhaustive, and any command can be described.
        _ => instant(),
    }
}

fn button_input(name: String, down: bool) -> (LaneKind, Input) {
    let input = if down {
        Input::Hold(name.clone())
    } else {
        Input::Release
    };
    (LaneKind::Button(name), input)
}

/// A pushed stick is held in the nearest of the eight directions.
fn stick_input([x, z]: [f32; 2]) -> Input {
    if [x, z] == [0.0; 2] {
        return Input::Release;
    }
    let octant = (x.atan2(z).to_degrees() / 45.0).round().rem_euclid(8.0) as usize;
    Input::Hold(DIRECTIONS[octant % DIRECTIONS.len()].to_owned())
}

fn add_input(segments: &mut Vec<Segment>, input: Input, tick: u64) {
    let segment_until = |end, text| Segment {
        start: tick,
        end,
        text,
        color: theme::colors().accent,
    };

    match input {
        Input::Hold(text) => {
            // A stick that wavers within one direction stays one segment.
            let is_unchanged = held_segment(segments).is_some_and(|held| held.text == text);
            if !is_unchanged {
                release(segments, tick);
                segments.push(segment_until(STILL_HELD, text));
            }
        }
        Input::Release => release(segments, tick),
        Input::Instant(text) => segments.push(segment_until(tick, text)),
    }
}

fn held_segment(segments: &mut [Segment]) -> Option<&mut Segment> {
    segments.last_mut().filter(|last| last.end == STILL_HELD)
}

fn release(segments: &mut [Segment], tick: u64) {
    if let Some(held) = held_segment(segments) {
        held.end = tick;
    }
}

/// A command's kind, followed by those of its fields that are names, numbers or flags.
fn describe(command: &Command) -> String {
    let Value::Variant(kind, fields) = command.to_value() else {
        return String::new();
    };

    let mut words = vec![sentence(kind)];
    for (_, value) in fields {
        if let Value::Text(name) = value {
            words.push(name);
        } else if let Value::Number(number) = value {
            words.push(number.to_string());
        } else if let Value::Bool(flag) = value {
            words.push(flag.to_string());
        }
    }
    words.join(" ")
}

impl LaneKind {
    fn into_name(self) -> String {
        match self {
            Self::Stick => "Stick".to_owned(),
            Self::Button(name) => name,
            Self::Hand => "Hand".to_owned(),
            Self::Commands => "Commands".to_owned(),
        }
    }
}
