//! What happened in a run, in lanes along its time.

use std::collections::BTreeMap;

use eframe::egui::{Align2, Color32, Label, Rect, ScrollArea, Sense, Ui, WidgetInfo, WidgetType, lerp, vec2};
use feelwright_runtime::{Command, Take};

use crate::panels::graph::Subject;
use crate::playback::{EventLog, LogLine};
use crate::ui::{Action, PanelContext, theme, widgets};
use crate::util::text::sentence;

const HEIGHT: f32 = 18.0;
const HEADINGS: f32 = 92.0;

/// Something that lasted from one tick to another, or that happened at one.
pub struct Stretch {
    ticks: [u64; 2],
    text: String,
    color: Color32,
}

/// Those of one layer of a character.
pub fn states(event_log: &EventLog, (character, layer): (&str, Option<&str>), end: u64) -> Vec<Stretch> {
    let entries = || {
        event_log
            .state_entries
            .iter()
            .filter(|it| it.character == character && it.layer.as_deref() == layer)
    };
    let mut seen = Vec::new();
    let stretches = entries()
        .zip(entries().skip(1).map(|next| next.tick).chain([end]))
        .map(|(entry, end)| {
            let place = seen.iter().position(|it| *it == &entry.state).unwrap_or(seen.len());
            seen.extend((place == seen.len()).then_some(&entry.state));
            Stretch {
                ticks: [entry.tick, end.max(entry.tick)],
                text: entry.state.clone(),
                color: theme::colors().series[place % theme::colors().series.len()],
            }
        });
    stretches.collect()
}

/// A lane for the stick, one for each button that is used, and one for all else that was done.
fn inputs(take: &Take, character: Option<&str>, end: u64) -> Vec<(String, Vec<Stretch>)> {
    const ARROWS: [&str; 8] = ["+Z", "+X +Z", "+X", "+X -Z", "-Z", "-X -Z", "-X", "-X +Z"];
    let mut lanes = BTreeMap::<_, Vec<Stretch>>::new();
    for stamped in &take.commands {
        let (tick, is_own) = (u64::from(stamped.tick), stamped.command.character() == character);
        let (lane, text, lasts) = match &stamped.command {
            Command::Move { stick: [x, z], .. } if is_own => {
                let way = ARROWS[(x.atan2(*z).to_degrees() / 45.0).round().rem_euclid(8.0) as usize % 8];
                (
                    (0, "Stick".to_owned()),
                    ([*x, *z] != [0.0; 2]).then(|| way.to_owned()),
                    true,
                )
            }
            Command::SetButton { button, down, .. } if is_own => {
                ((1, format!("{button:?}")), down.then(|| format!("{button:?}")), true)
            }
            Command::Grab { body, .. } => ((2, "Hand".to_owned()), Some(body.clone()), true),
            Command::Release => ((2, "Hand".to_owned()), None, true),
            Command::Drag { .. } | Command::Move { .. } | Command::SetButton { .. } => continue,
            other => ((3, "Commands".to_owned()), Some(describe(other)), false),
        };
        let lane = lanes.entry(lane).or_default();
        match lane.last_mut().filter(|last| lasts && last.ticks[1] == u64::MAX) {
            Some(open) if Some(&open.text) == text.as_ref() => continue,
            Some(open) => open.ticks[1] = tick,
            None => {}
        }
        lane.extend(text.map(|text| Stretch {
            ticks: [tick, if lasts { u64::MAX } else { tick }],
            text,
            color: theme::colors().accent,
        }));
    }
    lanes
        .values_mut()
        .flatten()
        .for_each(|it| it.ticks[1] = it.ticks[1].min(end.max(it.ticks[0])));
    lanes
        .into_iter()
        .filter(|(_, lane)| !lane.is_empty())
        .map(|((_, name), lane)| (name, lane))
        .collect()
}

/// Its kind, and what it names.
fn describe(command: &Command) -> String {
    use feelwright_params::{Param, Value};
    let Value::Variant(kind, fields) = command.to_value() else {
        return String::new();
    };
    fields.iter().fold(sentence(kind), |text, (_, value)| match value {
        Value::Text(name) => format!("{text} {name}"),
        Value::Number(number) => format!("{text} {number}"),
        Value::Bool(flag) => format!("{text} {flag}"),
        _ => text,
    })
}

/// `x` says where a tick is.
pub fn paint(ui: &Ui, stretches: &[Stretch], rect: Rect, x: &dyn Fn(u64) -> f32) {
    let (painter, mut covered) = (ui.painter_at(rect), f32::MIN);
    for (
        place,
        Stretch {
            ticks: [from, to],
            text,
            color,
        },
    ) in stretches.iter().enumerate()
    {
        let span = Rect::from_x_y_ranges(x(*from)..=(x(*to) - 1.0).max(x(*from) + 2.0), rect.y_range());
        if span.right() < covered + 1.0 || !span.intersects(rect) {
            continue;
        }
        covered = span.right();
        painter.rect_filled(
            span,
            2,
            if from == to {
                *color
            } else {
                theme::colors().deep.lerp_to_gamma(*color, 0.4)
            },
        );
        let words = painter.layout_no_wrap(text.clone(), theme::small_font(), theme::colors().bright);
        let at = span.intersect(rect).left_center() + vec2(theme::GAP / 2.0, 0.0);
        if at.x + words.size().x <= span.right() {
            painter.galley(
                Align2::LEFT_CENTER.anchor_size(at, words.size()).min,
                words,
                theme::colors().bright,
            );
        }
        let label = format!("{text} {} tick {from}", if from == to { "at" } else { "from" });
        let response = ui.interact(
            span.expand2(vec2(1.0, 0.0)),
            ui.id().with((place, rect.top() as i32)),
            Sense::hover(),
        );
        response
            .on_hover_text(&label)
            .widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, &label));
    }
}

pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    let (event_log, subject, end) = (context.event_log(), Subject::of(context), context.simulation.end());
    let marks = context.simulation.marks().unwrap_or(
        0..=end
            .max(1)
            .next_multiple_of(10 * u64::from(context.project.settings().scene().tick_rate)),
    );
    let mut lanes = inputs(
        &context.simulation.inputs().take,
        subject.as_ref().map(|it| it.character),
        end,
    );
    if let Some(subject) = subject {
        let layers = std::iter::once(None).chain(subject.graph.layers.names().map(Some));
        lanes.extend(layers.map(|layer| {
            (
                layer.unwrap_or("States").to_owned(),
                states(event_log, (subject.character, layer), end),
            )
        }));
    }
    for (name, notes, color) in [
        ("Contacts", &event_log.contacts, theme::colors().series[0]),
        ("Events", &event_log.events, theme::colors().series[1]),
    ] {
        let stretch = |LogLine { tick, text }: &LogLine| Stretch {
            ticks: [*tick; 2],
            text: text.to_string(),
            color,
        };
        lanes.push((name.to_owned(), notes.iter().map(stretch).collect()));
    }
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let (all, response) = ui.allocate_exact_size(
            vec2(ui.available_width(), lanes.len() as f32 * (HEIGHT + 2.0)),
            Sense::click_and_drag(),
        );
        let (track, length) = (
            all.with_min_x(all.left() + HEADINGS),
            (marks.end() - marks.start()) as f32,
        );
        let x = |tick: u64| lerp(track.x_range(), (tick as f32 - *marks.start() as f32) / length);
        for (row, (name, stretches)) in lanes.iter().enumerate() {
            let top = all.top() + row as f32 * (HEIGHT + 2.0);
            let lane = Rect::from_x_y_ranges(track.x_range(), top..=top + HEIGHT);
            widgets::strip(ui, lane.with_min_x(all.left()).with_max_x(track.left()))
                .add(Label::new(theme::faint(name)).truncate());
            ui.painter().rect_filled(lane, 2, theme::colors().deep);
            paint(ui, stretches, lane, &x);
        }
        let lines = [
            (super::first_difference(context), theme::colors().ghost),
            (Some(context.simulation.cursor()), theme::colors().bright),
        ];
        for (tick, color) in lines.into_iter().filter_map(|(tick, color)| Some((tick?, color))) {
            ui.painter_at(track).vline(x(tick), track.y_range(), (1.5, color));
        }
        let share = response
            .interact_pointer_pos()
            .map(|it| ((it.x - track.left()) / track.width()).clamp(0.0, 1.0));
        context
            .requests
            .actions
            .extend(share.map(|share| Action::Seek(marks.start() + (share * length).round() as u64)));
    });
}
