//! Why each of a character's moves and transitions happened or did not, and the log of the transitions that fired and
//! of the lost presses.

use eframe::egui::{AtomExt, Button, Response, RichText, ScrollArea, Ui};
use feelwright_runtime::animation::{Reason, Verdict};

use super::graph::{NO_CHARACTER, Subject};
use crate::document::take::Control;
use crate::playback::Attempt;
use crate::playback::presses::{MovePress, TriggerPress, move_presses, trigger_presses};
use crate::ui::{Action, PanelContext, theme, widgets};

/// A character's presses: those that fire its graph's triggers, and those that ask for its controller's moves.
#[derive(Default)]
struct Presses<'a> {
    of_triggers: Vec<TriggerPress<'a>>,
    of_moves: Vec<MovePress<'a>>,
}

impl<'a> Presses<'a> {
    /// The presses of triggers that came with a press for a move, because they share its button.
    fn sharing(&self, press: &MovePress) -> impl Iterator<Item = &TriggerPress<'a>> {
        let (tick, control) = (press.tick, Control::Button(press.button.clone()));
        self.of_triggers
            .iter()
            .filter(move |other| other.tick == tick && other.control == control)
    }

    fn is_undecided_at(&self, tick: u64) -> bool {
        let mut of_triggers = self.of_triggers.iter().filter(|press| press.tick == tick);
        let mut of_moves = self.of_moves.iter().filter(|press| press.tick == tick);
        of_triggers.any(|press| press.fired.is_none_or(|fired| fired.ending.is_none()))
            || of_moves.any(MovePress::is_undecided)
    }
}

pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    let Some(subject) = &Subject::of(context) else {
        return widgets::hint(ui, NO_CHARACTER);
    };
    let take = context.simulation.played_take();
    let presses_in = |log| match context.simulation.settings().scene().characters.get(subject.character) {
        Some(character) => Presses {
            of_triggers: trigger_presses(take, subject.player, character, log),
            of_moves: move_presses(take, subject.player, &character.controller, log),
        },
        None => Presses::default(),
    };
    let mut presses = presses_in(context.event_log());

    // What becomes of a press lies ahead of the cursor, where a paused live run may not have been yet.
    let tick = context.frame().tick();
    if !context.simulation.is_playing() && presses.is_undecided_at(tick) {
        context.requests.needs_analysis = true;
        if let Some(analysis) = context.analyses.current(context.simulation) {
            presses = presses_in(&analysis.event_log);
        }
    }

    theme::panel().show(ui, |ui| {
        ui.columns_const(|[left, right]| {
            ScrollArea::vertical()
                .id_salt("verdicts")
                .auto_shrink(false)
                .show(left, |ui| show_reasons(ui, context, subject, &presses));

            right.label(theme::strong(format!("Transitions of {}", subject.player)));
            show_log(right, context, subject, &presses);
        });
    });
}

/// Explains the presses at the cursor, or else the step that led to the cursor.
fn show_reasons(ui: &mut Ui, context: &mut PanelContext, subject: &Subject, presses: &Presses) {
    let tick = context.frame().tick();
    let pressed_here: Vec<_> = presses.of_triggers.iter().filter(|press| press.tick == tick).collect();
    for press in &pressed_here {
        ui.label(theme::strong(press.summary()));
        let Some(fired) = press.fired else { continue };
        if fired.attempts.is_empty() {
            ui.label(theme::faint("No transition out of the current state waits for it."));
        }
        for attempt in &fired.attempts {
            attempt_row(ui, context, subject, attempt);
        }
    }

    // A move that was refused is beside the point if the graph used the same press.
    for press in presses.of_moves.iter().filter(|press| press.tick == tick) {
        if press.why_lost().is_some() && presses.sharing(press).any(TriggerPress::is_used) {
            continue;
        }
        for summary in press.summaries() {
            ui.label(theme::strong(summary));
        }
    }

    // The step to this tick came before the presses, so it is listed beside them only if a transition fired in it.
    let verdicts = subject.animator.map(|animator| animator.verdicts()).unwrap_or_default();
    if pressed_here.is_empty() || verdicts.iter().any(|verdict| verdict.reason == Reason::Fired) {
        ui.label(theme::strong(format!("In the step to tick {tick}")));
        show_verdicts(ui, context, subject, &verdicts);
    }
}

/// Lists the transitions that the last step tried, under a heading for each layer.
fn show_verdicts(ui: &mut Ui, context: &mut PanelContext, subject: &Subject, verdicts: &[Verdict]) {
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
            attempt_row(ui, context, subject, &Attempt::new(verdict));
        }
    }
}

/// A transition and what became of it. A click selects the transition.
fn attempt_row(ui: &mut Ui, context: &mut PanelContext, subject: &Subject, attempt: &Attempt) {
    let path = subject.path.join(attempt.transition.iter());
    let color = if attempt.has_fired {
        theme::colors().live
    } else {
        theme::colors().text
    };

    let reason = RichText::new(&attempt.reason).color(color);
    let row = row_button(
        ui,
        theme::strong(path.name()),
        reason,
        context.selection.contains(&path),
    );
    if row.on_hover_text(&attempt.reason).clicked() {
        context.select(path);
    }

    // What holds a transition up is what the designer will want to change.
    let held_by = attempt.held_by.as_ref().map(|path| subject.path.join(path.iter()));
    if let Some(path) = held_by.filter(|path| context.project.value(path).is_some())
        && ui
            .link(format!("Select {}, which cannot be interrupted", path.name()))
            .clicked()
    {
        context.select(path);
    }
}

/// Lists the transitions that have fired in the run, and the presses that were lost. A click seeks to the tick of one.
fn show_log(ui: &mut Ui, context: &mut PanelContext, subject: &Subject, presses: &Presses) {
    let mut lines = Vec::new();
    for entry in context.event_log().state_entries.iter() {
        // A state that was entered at the start, or by an edit, has no transition to show.
        if entry.character == subject.player
            && let Some(transition) = &entry.transition
        {
            let description = match &entry.layer {
                Some(layer) => format!("{transition} entered {}, in {layer}", entry.state),
                None => format!("{transition} entered {}", entry.state),
            };
            lines.push((entry.tick, description));
        }
    }
    for press in presses.of_triggers.iter().filter(|press| press.is_lost()) {
        lines.push((press.tick, format!("a press of {} was lost", press.trigger)));
    }
    for press in &presses.of_moves {
        if let Some(reason) = press.why_lost().filter(|_| presses.sharing(press).next().is_none()) {
            lines.push((press.tick, format!("{} did nothing: {reason}", press.button)));
        }
    }
    lines.sort_by_key(|(tick, _)| *tick);

    if lines.is_empty() {
        ui.label(theme::faint("None has fired yet."));
    }

    let area = ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true);
    area.show_rows(ui, theme::CONTROL, lines.len(), |ui, visible| {
        for (tick, description) in &lines[visible] {
            let heading = theme::faint(format!("Tick {tick}"));
            let is_at_cursor = *tick == context.frame().tick();
            if row_button(ui, heading, description.into(), is_at_cursor).clicked() {
                context.request(Action::Seek(*tick));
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
