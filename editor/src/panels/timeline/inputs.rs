//! A take's commands as the lanes show them. A long take has millions, so they are sorted once and kept.

use std::collections::BTreeMap;
use std::sync::Arc;

use feelwright_params::{Param, Value};
use feelwright_runtime::{Command, Take};

use super::rows::Lane;
use super::segments::Segment;
use crate::document::take::{Control, Hold, holds_of};
use crate::playback::RunInputs;
use crate::playback::presses::{JudgedPress, judge_presses};
use crate::ui::{PanelContext, theme};
use crate::util::text::sentence;

type Holds = BTreeMap<Control, Vec<Hold>>;
type Presses = BTreeMap<Control, Vec<JudgedPress>>;

#[derive(Default)]
pub struct InputCache {
    take: Option<Arc<Take>>,
    holds: BTreeMap<String, Arc<Holds>>,
    commands: Option<Arc<[CommandMark]>>,
    /// The run whose presses have been judged, and the tick that its log had got to.
    judged_run: Option<(RunInputs, u64)>,
    presses: BTreeMap<String, Arc<Presses>>,
}

/// A command that is no player's input. A grab lasts until its release.
struct CommandMark {
    tick: u64,
    released_at: Option<u64>,
    is_grab: bool,
    text: String,
}

impl InputCache {
    pub fn holds(&mut self, context: &PanelContext, character: &str) -> Arc<Holds> {
        let take = self.follow_take(context);
        let holds = self.holds.entry(character.to_owned());
        holds.or_insert_with(|| Arc::new(holds_of(&take, character))).clone()
    }

    /// What became of each of a character's presses, in the order of its holds. They may be an edit behind those.
    pub fn presses(&mut self, context: &PanelContext, character: &str) -> Arc<Presses> {
        let log = context.event_log();
        let analysis = context
            .analyses
            .latest()
            .filter(|_| context.simulation.take().is_some());
        let inputs = analysis.map_or_else(|| context.simulation.inputs(), |analysis| analysis.inputs.clone());
        let Some(take) = inputs.take_if_known().cloned() else {
            return Arc::default();
        };

        let run = Some((inputs.clone(), log.next_tick()));
        if self.judged_run != run {
            self.judged_run = run;
            self.presses.clear();
        }
        let judge = || {
            let mut presses = Presses::new();
            for press in judge_presses(inputs.settings.scene(), &take, character, log) {
                presses.entry(press.control.clone()).or_default().push(press);
            }
            Arc::new(presses)
        };
        self.presses.entry(character.to_owned()).or_insert_with(judge).clone()
    }

    /// The lanes of the grabbing hand and of the other commands, if the take has any.
    pub fn command_lanes(&mut self, context: &PanelContext) -> Vec<Lane> {
        let take = self.follow_take(context);
        let marks = self.commands.get_or_insert_with(|| command_marks(&take).into());

        let mut lanes = Vec::new();
        for (name, is_grab) in [("Hand", true), ("Commands", false)] {
            let segments = marks.iter().filter(|mark| mark.is_grab == is_grab).map(|mark| Segment {
                start: mark.tick,
                end: mark.released_at.unwrap_or(context.simulation.end()).max(mark.tick),
                text: mark.text.clone(),
                color: theme::colors().accent,
            });
            lanes.push(Lane::new(name, segments));
        }
        lanes.retain(|lane| !lane.segments.is_empty());
        lanes
    }

    /// The take that is played. What was made from another is forgotten.
    fn follow_take(&mut self, context: &PanelContext) -> Arc<Take> {
        let take = context.simulation.played_take();
        if self.take.as_ref().is_none_or(|known| !Arc::ptr_eq(known, take)) {
            self.take = Some(take.clone());
            self.holds.clear();
            self.commands = None;
        }
        take.clone()
    }
}

fn command_marks(take: &Take) -> Vec<CommandMark> {
    let mut marks: Vec<CommandMark> = Vec::new();
    let mut held = None;
    for timed in &take.commands {
        let tick = u64::from(timed.tick);
        if matches!(timed.command, Command::Grab { .. } | Command::Release)
            && let Some(grab) = held.take().and_then(|index: usize| marks.get_mut(index))
        {
            grab.released_at = Some(tick);
        }

        match &timed.command {
            Command::Grab { body, .. } => {
                held = Some(marks.len());
                marks.push(CommandMark {
                    tick,
                    released_at: None,
                    is_grab: true,
                    text: body.clone(),
                });
            }
            // Input has lanes of its own, and the commands that come in every tick would only fill the lane.
            command if Control::of(command).is_some() => {}
            Command::Release | Command::Drag { .. } | Command::HostMove(_) | Command::MovePlaying(_) => {}
            Command::OrbitCamera(_) | Command::Aim(_) => {}
            command => marks.push(CommandMark {
                tick,
                released_at: Some(tick),
                is_grab: false,
                text: describe(command),
            }),
        }
    }
    marks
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
