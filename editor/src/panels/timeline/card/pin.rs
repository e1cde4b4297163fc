//! Choosing what a tick of the take is pinned to.

use eframe::egui::Ui;
use feelwright_runtime::tuning::{Anchor, Pin, Place, StateEntry, WindowOpening};

use super::{choose, heading, paragraph};
use crate::analysis::PinFitting;
use crate::panels::timeline::editing::TakeEditor;
use crate::playback::SpanKind;
use crate::ui::widgets::{Number, Row};
use crate::ui::{PanelContext, theme};

const NOT_PINNED: &str = "Not pinned";

/// What the list of anchors calls one.
pub fn describe_anchor(anchor: &Anchor) -> String {
    match anchor {
        Anchor::Place(_) => "At this place".to_owned(),
        Anchor::Landing => "After landing".to_owned(),
        Anchor::Jump => "After the jump".to_owned(),
        Anchor::Apex => "After the apex".to_owned(),
        Anchor::Hit => "After a hit".to_owned(),
        Anchor::State(entry) => format!("After entering {}", entry.state),
        Anchor::Window(opening) => format!("After {} opens", opening.window),
        // A pin with no anchor keeps its time.
        _ => "At its time".to_owned(),
    }
}

/// Shows a pin, if the take has it.
pub fn show(ui: &mut Ui, context: &mut PanelContext, editor: &mut TakeEditor, index: usize) -> Option<()> {
    let pin = context.simulation.played_take().pins.get(index)?;
    heading(
        ui,
        context,
        editor,
        &format!("Pin at tick {}", pin.tick),
        "Delete the pin",
    );
    paragraph(ui, "The input from here on waits for it.", theme::colors().faint);
    rows(ui, context, editor, &pin.character, pin.tick);
    Some(())
}

/// The anchor of a tick of the take and, if it is pinned, the delay.
pub fn rows(ui: &mut Ui, context: &mut PanelContext, editor: &mut TakeEditor, character: &str, tick: u32) {
    let pins = &context.simulation.played_take().pins;
    let index = pins
        .iter()
        .rposition(|pin| pin.tick == tick && pin.character == character);
    let current = index.map_or(NOT_PINNED.to_owned(), |index| describe_anchor(&pins[index].anchor));

    let row = Row {
        tooltip: "Ties this input to a place or an event, so that the take still makes sense after speeds change.",
        ..Row::new("Pin", "")
    };
    if let Some(anchor) = choose(ui, row, "Pin to", &current, anchors_before(context, character, tick))
        && let Some(mut draft) = editor.draft(context)
    {
        let settings = context.simulation.settings();
        draft.pins.retain(|pin| pin.tick != tick || pin.character != character);
        match anchor {
            Some(anchor) => editor.fit(
                context,
                "Pin",
                PinFitting::added(settings, draft, Pin::new(tick, character, anchor)),
            ),
            None => editor.fit(context, "Unpin", PinFitting::recount(settings, draft)),
        }
    }

    let Some(index) = index else { return };
    let mut delay = pins[index].delay;
    let has_changed = Row::new("Delay", "ticks").show(ui, |ui| {
        let field = Number {
            label: "Delay of the pin",
            range: 0.0..=1e5,
            slider: Some(0.0..=30.0),
            width: ui.available_width(),
        };
        field.whole(ui, &mut delay)
    });
    if has_changed {
        editor.edit(context, "Delay of a pin", |take| {
            if let Some(pin) = take.pins.get_mut(index) {
                pin.delay = delay;
            }
        });
    }
    if context.simulation.inputs().missed_pins().contains(&tick) {
        let warning = "That never comes in this run, so the input keeps its time.";
        paragraph(ui, warning, theme::colors().problem);
    }
}

/// What a tick can be pinned to: a place, and what the character has done before it, the latest states first.
fn anchors_before(context: &PanelContext, character: &str, tick: u32) -> Vec<(String, Option<Anchor>)> {
    let log = context.event_log();
    let tick = u64::from(tick);
    let mut anchors = vec![
        Anchor::Place(Place::default()),
        Anchor::Landing,
        Anchor::Jump,
        Anchor::Apex,
    ];
    if log.hits.iter().any(|hit| hit.attacker == character && hit.tick <= tick) {
        anchors.push(Anchor::Hit);
    }

    let spans = log.spans.characters.get(character).into_iter();
    let windows = spans
        .flat_map(|spans| spans.of(SpanKind::Window))
        .filter(|span| span.start <= tick);
    let windows = windows.map(|span| Anchor::Window(WindowOpening::new(&*span.text)));
    let entries = log.state_entries.iter().rev();
    let entries =
        entries.filter(|entry| entry.character == character && entry.transition.is_some() && entry.tick <= tick);
    for anchor in windows.chain(entries.map(|entry| Anchor::State(StateEntry::new(&entry.state)))) {
        if !anchors.contains(&anchor) {
            anchors.push(anchor);
        }
    }

    let labelled = anchors
        .into_iter()
        .map(|anchor| (describe_anchor(&anchor), Some(anchor)));
    std::iter::once((NOT_PINNED.to_owned(), None)).chain(labelled).collect()
}
