//! The lanes that say what happened in a run, and the segments in each.

use std::collections::BTreeSet;

use eframe::egui::Color32;
use feelwright_runtime::{Character, Controller, Scene, Signal};

use super::segments::Segment;
use crate::playback::{EventLog, LogLine, Span, SpanKind, TriggerEnding};
use crate::ui::theme;
use crate::util::text::sentence;

/// The most lines of a log that the tooltip of one tick lists.
const MAX_LINES_OF_A_TICK: usize = 8;

pub struct Lane {
    pub name: String,
    /// The segments, in the order in which they start.
    pub segments: Vec<Segment>,
}

/// What lanes are made from.
#[derive(Clone, Copy)]
pub struct RunLog<'a> {
    pub scene: &'a Scene,
    pub log: &'a EventLog,
    /// The tick at which whatever still lasts is cut off.
    pub end: u64,
}

impl Lane {
    pub fn new(name: &str, segments: impl IntoIterator<Item = Segment>) -> Self {
        let mut segments: Vec<_> = segments.into_iter().collect();
        segments.sort_by_key(|segment| segment.start);
        Self {
            name: name.to_owned(),
            segments,
        }
    }
}

impl RunLog<'_> {
    /// A character's lanes, apart from its input. Which there are depends on its settings and not on the run, so that
    /// they stay in place while values are tuned.
    pub fn character_lanes(self, name: &str, character: &Character) -> Vec<Lane> {
        let series = theme::colors().series;
        let spans = |kind| {
            self.log
                .spans
                .characters
                .get(name)
                .into_iter()
                .flat_map(move |spans| spans.of(kind))
        };
        let mut lanes = Vec::new();

        if character.controller.enabled {
            let modes = spans(SpanKind::Mode).map(|span| {
                let color = match &*span.text {
                    "ground" => theme::colors().faint,
                    "air" => series[2],
                    _ => series[3],
                };
                self.segment(span, sentence(&span.text), color)
            });
            lanes.push(Lane::new("Mode", modes));

            // A press in the timer's last tick is seen by the next step, which is too late.
            let coyote = spans(SpanKind::Coyote).map(|span| {
                let segment = self.segment(span, sentence(&span.text), series[0]);
                Segment {
                    end: (segment.end - 1).max(segment.start),
                    ..segment
                }
            });
            lanes.push(Lane::new("Coyote time", coyote));
        }
        lanes.push(Lane::new("Buffer", self.buffers(name, &character.controller)));

        lanes.push(Lane::new("States", self.states(name, None)));
        for layer in character.graph.layers.names() {
            lanes.push(Lane::new(layer, self.states(name, Some(layer))));
        }
        if character.graph.window_names().next().is_some() {
            let windows = spans(SpanKind::Window).map(|span| self.segment(span, span.text.to_string(), series[4]));
            lanes.push(Lane::new("Clip windows", windows));
        }
        if self.scene.characters.values().any(|each| !each.hitboxes.is_empty()) {
            let freezes = spans(SpanKind::Freeze).map(|span| self.segment(span, sentence(&span.text), series[2]));
            lanes.push(Lane::new("Hits", self.hits(name).chain(freezes)));
        }
        lanes
    }

    pub fn scene_lanes(self) -> Vec<Lane> {
        let series = theme::colors().series;
        let spans = &self.log.spans.scene;
        let mut lanes = Vec::new();

        if !self.scene.rules.is_empty() {
            lanes.push(log_lane("Rules", &self.log.rules, series[4]));
        }
        if !self.scene.effects.is_empty() {
            let effects = spans.of(SpanKind::Effect);
            let effects = effects.map(|span| self.segment(span, span.text.to_string(), series[3]));
            lanes.push(Lane::new("Effects", effects));
        }
        let stops = spans.of(SpanKind::HitStop);
        let stops = Lane::new(
            "Hit-stop",
            stops.map(|span| self.segment(span, sentence(&span.text), series[2])),
        );
        if !self.scene.rules.is_empty() || !stops.segments.is_empty() {
            lanes.push(stops);
        }
        lanes.push(log_lane("Contacts", &self.log.contacts, series[0]));
        lanes.push(log_lane("Events", &self.log.events, series[1]));
        lanes
    }

    /// The states that one layer of a character's graph went through. The base layer is `None`.
    pub fn states(self, character: &str, layer: Option<&str>) -> Vec<Segment> {
        let palette = theme::colors().series;
        let all_entries = self.log.state_entries.iter();
        let mut entries = all_entries
            .filter(|entry| entry.character == character && entry.layer.as_deref() == layer)
            .peekable();

        let mut seen_states = Vec::new();
        let mut segments = Vec::new();
        while let Some(entry) = entries.next() {
            // States get their colours in the order in which they first appear.
            if !seen_states.contains(&&entry.state) {
                seen_states.push(&entry.state);
            }
            let color_index = seen_states.iter().take_while(|state| **state != &entry.state).count();

            // A state lasts until the next one is entered, or until its character is removed.
            let next_tick = entries.peek().map_or(self.end, |next| next.tick);
            let end = entry.removed_at.map_or(next_tick, |tick| tick.min(next_tick));
            segments.push(Segment {
                start: entry.tick,
                end: end.max(entry.tick),
                text: entry.state.clone(),
                color: palette[color_index % palette.len()],
            });
        }
        segments
    }

    /// The presses and the triggers that had to wait, each until it was used or lost.
    fn buffers(self, character: &str, controller: &Controller) -> Vec<Segment> {
        let triggers = self.log.triggers.iter().filter(|fired| fired.character == character);
        let triggers = triggers.filter(|fired| !is_report(controller, &fired.name));

        // A move that is refused is beside the point if the graph uses the same press.
        let used = triggers
            .clone()
            .filter(|fired| matches!(fired.ending, Some((TriggerEnding::Used, _))));
        let used_ticks: BTreeSet<_> = used.map(|fired| fired.tick).collect();
        let moves = self.log.moves.iter().filter(|pressed| {
            let is_lost = matches!(pressed.ending, Some((TriggerEnding::Lost, _)));
            pressed.character == character && !(is_lost && used_ticks.contains(&pressed.tick))
        });
        let moves = moves.map(|pressed| (pressed.tried.name(), pressed.tick, pressed.ending));
        let triggers = triggers.map(|fired| (fired.name.as_str(), fired.tick, fired.ending));

        // The log has the tick at the end of each step, and the lanes the tick of the input that the step saw.
        let mut segments = Vec::new();
        for (name, seen_at, ending) in moves.chain(triggers) {
            let (text, color) = match ending {
                Some((TriggerEnding::Used, tick)) if tick == seen_at => continue,
                Some((TriggerEnding::Used, _)) => (format!("{name} waits and is used"), theme::colors().live),
                Some((TriggerEnding::Lost, _)) => (format!("{name} waits, and nothing uses it"), theme::colors().faint),
                None => (format!("{name} waits"), theme::colors().faint),
            };
            let end = ending.map_or(self.end, |(_, tick)| tick);
            segments.push(Segment {
                start: seen_at.saturating_sub(1),
                end: end.max(seen_at).saturating_sub(1),
                text,
                color,
            });
        }
        segments
    }

    fn hits(self, character: &str) -> impl Iterator<Item = Segment> {
        let series = theme::colors().series;
        self.log.hits.iter().filter_map(move |hit| {
            if hit.attacker == character {
                Some(Segment::instant(hit.tick, format!("Hits {}", hit.victim), series[1]))
            } else if hit.victim == character {
                Some(Segment::instant(
                    hit.tick,
                    format!("Is hit by {}", hit.attacker),
                    series[5],
                ))
            } else {
                None
            }
        })
    }

    fn segment(self, span: &Span, text: String, color: Color32) -> Segment {
        Segment {
            start: span.start,
            end: span.end.unwrap_or(self.end).max(span.start + 1),
            text,
            color,
        }
    }
}

/// A lane with an instant for each tick of a log. The lines of one tick share it, or the first would hide the rest.
fn log_lane(name: &str, lines: &[LogLine], color: Color32) -> Lane {
    let instant = |lines: &[LogLine]| {
        let mut texts: Vec<_> = lines.iter().take(MAX_LINES_OF_A_TICK).map(|line| &*line.text).collect();
        if lines.len() > MAX_LINES_OF_A_TICK {
            texts.push("and more");
        }
        Segment::instant(lines[0].tick, texts.join("; "), color)
    };
    Lane::new(name, lines.chunk_by(|one, next| one.tick == next.tick).map(instant))
}

/// Whether a trigger tells the graph what the controller has done. It is no press, and the graph is free to ignore it.
fn is_report(controller: &Controller, trigger: &str) -> bool {
    let reports = [Signal::Jumped, Signal::AirJumped, Signal::WallJumped, Signal::Landed];
    let mut bindings = controller.bindings.iter();
    bindings.any(|binding| binding.parameter == trigger && reports.contains(&binding.signal))
}
