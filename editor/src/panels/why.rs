//! Why each of a character's transitions fired or did not in the last step, and the log of those that have fired.

use eframe::egui::{AtomExt, Button, Response, RichText, ScrollArea, Ui};
use feelwright_runtime::animation::{Reason, Verdict};

use super::graph::{NO_CHARACTER, Subject};
use crate::ui::{Action, PanelContext, theme, widgets};

pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    let Some(subject) = &Subject::of(context) else {
        return widgets::hint(ui, NO_CHARACTER);
    };

    theme::panel().show(ui, |ui| {
        ui.columns_const(|[left, right]| {
            left.label(theme::strong(format!("In the step to tick {}", context.frame().tick())));
            ScrollArea::vertical()
                .id_salt("verdicts")
                .auto_shrink(false)
                .show(left, |ui| show_verdicts(ui, context, subject));

            right.label(theme::strong(format!("Transitions of {}", subject.character)));
            show_transition_log(right, context, subject);
        });
    });
}

/// Lists the transitions that the last step tried, under a heading for each layer.
fn show_verdicts(ui: &mut Ui, context: &mut PanelContext, subject: &Subject) {
    let verdicts = subject.animator.map(|animator| animator.verdicts()).unwrap_or_default();
    if verdicts.is_empty() {
        ui.label(theme::faint(
            "No transition was tried. Step forward, or draw one from the current state.",
        ));
    }

    for layer_verdicts in verdicts.chunk_by(|one, next| one.layer == next.layer) {
        let state = layer_verdicts[0].state;
        let layer = layer_verdicts[0].layer.unwrap_or("the base layer");
        ui.label(theme::faint(format!("From {state}, in {layer}")));

        for verdict in layer_verdicts {
            verdict_row(ui, context, subject, verdict);
        }
    }
}

/// A transition and what became of it. A click selects the transition.
fn verdict_row(ui: &mut Ui, context: &mut PanelContext, subject: &Subject, verdict: &Verdict) {
    let path = subject.path.join(verdict.transition.iter());
    let color = if verdict.reason == Reason::Fired {
        theme::colors().live
    } else {
        theme::colors().text
    };

    let reason = RichText::new(verdict.reason.to_string()).color(color);
    if row_button(
        ui,
        theme::strong(path.name()),
        reason,
        context.selection.contains(&path),
    )
    .clicked()
    {
        context.select(path);
    }
}

/// Lists the transitions that have fired in the run. A click seeks to the tick of one.
fn show_transition_log(ui: &mut Ui, context: &mut PanelContext, subject: &Subject) {
    // A state that was entered at the start, or by an edit, has no transition to show.
    let state_entries = context.event_log().state_entries.iter();
    let fired: Vec<_> = state_entries
        .filter(|entry| entry.character == subject.character)
        .filter_map(|entry| Some((entry, entry.transition.as_ref()?)))
        .collect();
    if fired.is_empty() {
        ui.label(theme::faint("None has fired yet."));
    }

    let area = ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true);
    area.show_rows(ui, theme::CONTROL, fired.len(), |ui, visible| {
        for (entry, transition) in &fired[visible] {
            let heading = theme::faint(format!("Tick {}", entry.tick));
            let description = match &entry.layer {
                Some(layer) => format!("{transition} entered {}, in {layer}", entry.state),
                None => format!("{transition} entered {}", entry.state),
            };

            let is_at_cursor = entry.tick == context.frame().tick();
            if row_button(ui, heading, description.into(), is_at_cursor).clicked() {
                context.request(Action::Seek(entry.tick));
            }
        }
    });
}

/// A row of either list. Where there is too little room, the detail is cut short and the heading is not.
fn row_button(ui: &mut Ui, heading: RichText, detail: RichText, is_selected: bool) -> Response {
    let label = format!("{}: {}", heading.text(), detail.text());
    let button = Button::new((heading, detail.atom_shrink(true)))
        .selected(is_selected)
        .frame_when_inactive(is_selected)
        .truncate();
    widgets::named(ui.add(button), &label)
}
