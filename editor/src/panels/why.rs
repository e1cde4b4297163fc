//! Why each transition fired or did not, and the log of those that did.

use eframe::egui::{AtomExt, Button, RichText, ScrollArea, Ui};
use feelwright_runtime::animation::Reason;

use super::Desk;
use super::graph::{NO_CHARACTER, Subject};
use crate::app::Action;
use crate::{theme, widgets};

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let Some(subject) = &Subject::of(desk) else {
        return widgets::hint(ui, NO_CHARACTER);
    };
    theme::panel().show(ui, |ui| {
        ui.columns_const(|[left, right]| {
            left.label(theme::strong(format!("In the step to tick {}", desk.frame().tick())));
            ScrollArea::vertical()
                .id_salt("verdicts")
                .auto_shrink(false)
                .show(left, |ui| verdicts(ui, desk, subject));
            right.label(theme::strong(format!("Transitions of {}", subject.character)));
            log(right, desk, subject);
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

fn verdicts(ui: &mut Ui, desk: &mut Desk, subject: &Subject) {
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
                desk.is_selected(&path),
            ) {
                desk.select(path);
            }
        }
    }
}

fn log(ui: &mut Ui, desk: &mut Desk, subject: &Subject) {
    let entries = desk
        .journal()
        .entries
        .iter()
        .filter(|it| it.character == subject.character);
    let entries: Vec<_> = entries.filter_map(|entry| Some((entry, entry.by.as_ref()?))).collect();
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
                    entry.tick == desk.frame().tick(),
                ) {
                    desk.actions.push(Action::Seek(entry.tick));
                }
            }
        });
}
