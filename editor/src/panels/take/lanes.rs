//! What happened in a run, in lanes along its time: the inputs, the animation states, the contacts and the events.

use std::ops::RangeInclusive;
use std::sync::Arc;

use eframe::egui::{Color32, Label, Rect, ScrollArea, Sense, Ui, vec2};

use super::segments::{self, Segment};
use super::{TimeScale, ghost, input_lanes, live_length};
use crate::panels::graph::Subject;
use crate::playback::LogLine;
use crate::ui::{Action, PanelContext, theme, widgets};

const LANE_HEIGHT: f32 = 18.0;

/// The distance from the top of one lane to the top of the next.
const LANE_PITCH: f32 = LANE_HEIGHT + 2.0;

/// The width of the column of the lanes' names.
const NAME_WIDTH: f32 = 92.0;

/// A click within this many points of a segment's start goes to that start.
const SNAP_DISTANCE: f32 = 6.0;

/// The most lines of a log that the tooltip of one tick lists.
const MAX_LINES_OF_A_TICK: usize = 8;

pub struct Lane {
    pub name: String,
    /// The segments, in order of time.
    pub segments: Vec<Segment>,
}

/// Shows the lanes. A click or a drag on them seeks.
pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    let lanes = collect_lanes(ui, context);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let size = vec2(ui.available_width(), lanes.len() as f32 * LANE_PITCH);
        let (rect, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
        let tracks = rect.with_min_x(rect.left() + NAME_WIDTH);
        let scale = TimeScale::new(tracks.x_range(), shown_ticks(context));

        for (row, lane) in lanes.iter().enumerate() {
            let top = rect.top() + row as f32 * LANE_PITCH;
            let track = Rect::from_x_y_ranges(tracks.x_range(), top..=top + LANE_HEIGHT);
            let name_rect = track.with_min_x(rect.left()).with_max_x(track.left());

            widgets::strip(ui, name_rect).add(Label::new(theme::faint(&lane.name)).truncate());
            ui.painter().rect_filled(track, 2, theme::colors().deep);
            segments::show(ui, &lane.segments, track, scale);
        }

        // Across all the lanes, mark where the run leaves its ghost, and the cursor.
        let painter = ui.painter_at(tracks);
        let mark_tick = |tick, color: Color32| painter.vline(scale.x_of(tick), tracks.y_range(), (1.5, color));
        if let Some(tick) = ghost::first_difference(context) {
            mark_tick(tick, theme::colors().ghost);
        }
        mark_tick(context.simulation.cursor(), theme::colors().bright);

        if let Some(pointer) = response.interact_pointer_pos() {
            // A press is only a few points wide, so a click snaps to the start of a segment in its lane.
            let lane = lanes.get(((pointer.y - rect.top()) / LANE_PITCH) as usize);
            let starts = lane
                .into_iter()
                .flat_map(|lane| &lane.segments)
                .map(|segment| segment.start);
            let distance_to = |tick: &u64| (scale.x_of(*tick) - pointer.x).abs();
            let nearest = starts.min_by(|one, other| distance_to(one).total_cmp(&distance_to(other)));
            let snapped = nearest.filter(|tick| response.clicked() && distance_to(tick) <= SNAP_DISTANCE);
            context.request(Action::Seek(snapped.unwrap_or_else(|| scale.tick_at(pointer.x))));
        }
    });
}

/// The ticks between a take's marks, or the whole of a live run.
fn shown_ticks(context: &PanelContext) -> RangeInclusive<u64> {
    let tick_rate = context.simulation.settings().scene().tick_rate;
    match context.simulation.marks() {
        Some(marks) => marks,
        None => 0..=live_length(context.simulation.end(), tick_rate.into()),
    }
}

fn collect_lanes(ui: &Ui, context: &PanelContext) -> Vec<Arc<Lane>> {
    let event_log = context.event_log();
    let run_end = context.simulation.end();
    let subject = Subject::of(context);

    let character = subject.as_ref().map(|subject| subject.character);
    let mut lanes = input_lanes::of_take(ui, context.simulation.played_take(), character, run_end);

    // Each layer of the character's graph gets a lane, the base layer first.
    if let Some(subject) = subject {
        let layers = std::iter::once(None).chain(subject.graph.layers.names().map(Some));
        for layer in layers {
            lanes.push(Arc::new(Lane {
                name: layer.unwrap_or("States").to_owned(),
                segments: segments::of_states(event_log, subject.character, layer, run_end),
            }));
        }
    }

    lanes.push(log_lane("Contacts", &event_log.contacts, theme::colors().series[0]));
    lanes.push(log_lane("Events", &event_log.events, theme::colors().series[1]));
    lanes
}

/// A lane with an instant for each tick of a log. The lines of one tick share it, or the first would hide the rest.
fn log_lane(name: &str, lines: &[LogLine], color: Color32) -> Arc<Lane> {
    let instant = |lines: &[LogLine]| {
        let mut texts: Vec<_> = lines.iter().take(MAX_LINES_OF_A_TICK).map(|line| &*line.text).collect();
        if lines.len() > MAX_LINES_OF_A_TICK {
            texts.push("and more");
        }
        Segment {
            start: lines[0].tick,
            end: lines[0].tick,
            text: texts.join("; "),
            color,
        }
    };
    Arc::new(Lane {
        name: name.to_owned(),
        segments: lines.chunk_by(|one, next| one.tick == next.tick).map(instant).collect(),
    })
}
