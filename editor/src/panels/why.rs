//! Why each transition fired or did not, and the log of those that did.

use eframe::egui::{AtomExt, Button, RichText, ScrollArea, Ui};
use feelwright_runtime::animation::Reason;

use super::graph::{NO_CHARACTER, Subject};
use crate::ui::PanelContext;
use crate::ui::{Action, theme, widgets};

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
                .show(left, |ui| verdicts(ui, context, subject));
            right.label(theme::strong(format!("Transitions of {}", subject.character)));
            log(right, context, subject);
        });
    });
}

/// Returns whether it was clicked.
fn line(ui: &mut Ui, first: RichText, second: RichText, selected: bool) -> bool {
    let label = format!("{}: {}", first.text(), second.text());
    widgets::named(
        ui.add(
            Button::new((first, second.atom_shrink(true)))
                .selected(selected)
                .frame_when_inactive(selected)
                .truncate(),
        ),
        &label,
    )
    .clicked()
}

fn verdicts(ui: &mut Ui, context: &mut PanelContext, subject: &Subject) {
    let verdicts = subject.animator.map(|it| it.verdicts()).unwrap_or_default();
    if verdicts.is_empty() {
        ui.label(theme::faint(
            "No transition was tried. Step forward, or draw one from the current state.",
        ));
    }
    for layer in verdicts.chunk_by(|one, other| one.layer == other.layer) {
        ui.label(theme::faint(format!(
            "From {}, in {}",
            layer[0].state,
            layer[0].layer.unwrap_or("the base layer")
        )));
        for verdict in layer {
            let (path, color) = (
                subject.path.join(verdict.transition.iter()),
                if verdict.reason == Reason::Fired {
                    theme::colors().live
                } else {
                    theme::colors().text
                },
            );
            if line(
                ui,
                theme::strong(path.name()),
                RichText::new(verdict.reason.to_string()).color(color),
                context.selection.contains(&path),
            ) {
                context.select(path);
            }
        }
    }
}

fn log(ui: &mut Ui, context: &mut PanelContext, subject: &Subject) {
    let entries = context
        .event_log()
        .state_entries
        .iter()
        .filter(|it| it.character == subject.character);
    let entries: Vec<_> = entries
        .filter_map(|entry| Some((entry, entry.transition.as_ref()?)))
        .collect();
    if entries.is_empty() {
        ui.label(theme::faint("None has fired yet."));
    }
    ScrollArea::vertical()
        .auto_shrink(false)
        .stick_to_bottom(true)
        .show_rows(ui, theme::CONTROL, entries.len(), |ui, range| {
            for (entry, by) in &entries[range] {
                let layer = entry
                    .layer
                    .as_ref()
                    .map(|layer| format!(", in {layer}"))
                    .unwrap_or_default();
                if line(
                    ui,
                    theme::faint(format!("Tick {}", entry.tick)),
                    format!("{by} entered {}{layer}", entry.state).into(),
                    entry.tick == context.frame().tick(),
                ) {
                    context.request(Action::Seek(entry.tick));
                }
            }
        });
}
