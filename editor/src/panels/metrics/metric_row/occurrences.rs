//! What is under a metric's row: its count, its worst and its mean, and the list of its occurrences.

use eframe::egui::{Button, Color32, Id, Rect, RichText, Ui, vec2};
use egui_phosphor::regular as icons;

use super::{Cell, MetricRow, add_target, known_value, phrase, take_row};
use crate::analysis::metrics::{Measurements, MetricId, Occurrence, Summary};
use crate::ui::{Action, PanelContext, theme, widgets};
use crate::util::text::{capitalised, counted};

/// The width of the button that unfolds the occurrences, and of the tick of each.
const LEAD_WIDTH: f32 = 76.0;

/// The height of the line for the count, the worst and the mean.
const SUMMARY_HEIGHT: f32 = 18.0;

impl MetricRow<'_> {
    /// The count, the worst and the mean, and the list that the count unfolds to.
    pub(super) fn show_occurrences(
        &self,
        ui: &mut Ui,
        context: &mut PanelContext,
        run: &Measurements,
        ghost: Option<&Measurements>,
    ) {
        let metric = self.metric_id.metric;
        let occurrences = run.occurrences(self.metric_id);
        let ghost_count = ghost.map(|ghost| ghost.occurrences(self.metric_id).len());

        // The row itself says all that there is to say of a single measurement.
        let least_listed = if metric.is_tally() { 1 } else { 2 };
        if occurrences.len().max(ghost_count.unwrap_or(0)) < least_listed {
            return;
        }

        let summary_ids = [Summary::Worst, Summary::Mean].map(|summary| self.metric_id.with_summary(Some(summary)));
        let summary_ids = if metric.has_summaries() { &summary_ids[..] } else { &[] };
        let [mut lead, worst, mean] = summary_line(ui);
        let label = format!("List each {}", phrase(self.metric_id));
        let fold_id = Id::new(("occurrences", self.metric_id.path()));
        let is_unfolded = fold_button(&mut lead, fold_id, &count_text(occurrences), &label);
        for (metric_id, mut cell_ui) in summary_ids.iter().zip([worst, mean]) {
            let ghost = ghost.map(|ghost| Cell::of(ghost, metric_id));
            show_summary(
                &mut cell_ui,
                context,
                metric_id,
                &Cell::of(run, metric_id),
                ghost.as_ref(),
            );
        }

        // The ghost has a line of its own, if it differs.
        let texts_of = |measurements: &Measurements| -> Vec<String> {
            let summaries = summary_ids.iter().map(|id| Cell::of(measurements, id).text(id));
            summaries
                .chain([count_text(measurements.occurrences(self.metric_id))])
                .collect()
        };
        if let Some(ghost) = ghost.filter(|ghost| metric.has_summaries() && texts_of(ghost) != texts_of(run)) {
            let [mut lead, worst, mean] = summary_line(ui);
            lead.add_space(theme::INDENT + 3.0);
            lead.label(small(
                count_text(ghost.occurrences(self.metric_id)),
                theme::colors().ghost,
            ));
            for (metric_id, mut cell_ui) in summary_ids.iter().zip([worst, mean]) {
                show_ghost_summary(&mut cell_ui, metric_id, &Cell::of(ghost, metric_id));
            }
        }

        if is_unfolded {
            for (index, occurrence) in occurrences.iter().enumerate() {
                self.show_occurrence(ui, context, index, occurrence);
            }
            ui.add_space(theme::GAP);
        }
    }

    /// A button that goes to an occurrence and draws it, and beside that what was measured.
    fn show_occurrence(&self, ui: &mut Ui, context: &mut PanelContext, index: usize, occurrence: &Occurrence) {
        let value = occurrence.value().filter(|_| !self.metric_id.metric.is_tally());
        let text = match (value.map(|value| self.metric_id.written(value)), &occurrence.note) {
            (Some(value), Some(note)) if !note.ends_with(&value) => format!("{value}, {note}"),
            (Some(value), None) => value,
            (_, note) => capitalised(occurrence.reason().or(note.as_deref()).unwrap_or_default()),
        };
        let color = match occurrence.value() {
            _ if occurrence.has_failed() => theme::colors().problem,
            Some(_) => theme::colors().bright,
            None => theme::colors().faint,
        };

        // A long reason wraps, and the row grows with it. A row that is scrolled out of sight only takes its room.
        let left = 2.0 * theme::INDENT + LEAD_WIDTH;
        let width = (ui.available_width() - left).max(LEAD_WIDTH);
        let galley = ui.painter().layout(text, theme::small_font(), color, width);
        let rect = take_row(ui, theme::CONTROL.max(galley.size().y + theme::GAP));
        if !ui.is_rect_visible(rect) {
            return;
        }

        let picked = (self.metric_id.clone(), index);
        let is_picked = context.view_state.picked_occurrence.as_ref() == Some(&picked);
        let button = Button::new(small(format!("Tick {}", occurrence.tick), theme::colors().text))
            .selected(is_picked)
            .frame_when_inactive(is_picked)
            .small();
        let button_rect = Rect::from_min_size(
            rect.min + vec2(2.0 * theme::INDENT, 0.0),
            vec2(LEAD_WIDTH, theme::CONTROL),
        );
        let button = widgets::strip(ui, button_rect).add(button);
        let name = format!("Go to the {} at tick {}", phrase(self.metric_id), occurrence.tick);
        if widgets::named(button, &name)
            .on_hover_text("Click to go there and draw it.")
            .clicked()
        {
            context.view_state.picked_occurrence = (!is_picked).then_some(picked);
            context.request(Action::Seek(occurrence.tick));
        }
        widgets::strip(ui, rect.with_min_x(rect.left() + left)).label(galley);
    }
}

/// Takes the room for a line under a metric, and divides it into cells for the count, the worst and the mean.
fn summary_line(ui: &mut Ui) -> [Ui; 3] {
    let rect = take_row(ui, SUMMARY_HEIGHT);
    let rect = rect.with_min_x(rect.left() + theme::INDENT);
    let (count, summaries) = rect.split_left_right_at_x(rect.left() + LEAD_WIDTH);
    let (worst, mean) = summaries.split_left_right_at_fraction(0.55);
    [count, worst, mean].map(|rect| widgets::strip(ui, rect))
}

/// How many occurrences were measured: "6 times", or "4 of 6".
fn count_text(occurrences: &[Occurrence]) -> String {
    let measured = occurrences.iter().filter_map(Occurrence::value).count();
    if measured == occurrences.len() {
        counted(measured, "time")
    } else {
        format!("{measured} of {}", occurrences.len())
    }
}

/// The worst or the mean, which a click makes a target of.
fn show_summary(ui: &mut Ui, context: &mut PanelContext, metric_id: &MetricId, run: &Cell, ghost: Option<&Cell>) {
    ui.spacing_mut().item_spacing.x = 0.0;
    ui.spacing_mut().button_padding.x = theme::GAP;
    ui.label(summary_name(metric_id));

    let sentence = run.sentence("The", metric_id);
    let button = Button::new(small(run.text(metric_id), run.color()))
        .frame_when_inactive(false)
        .small();
    let tooltip = format!("{sentence}\n{}\nClick to set a target.", metric_id.path());
    if widgets::named(ui.add(button).on_hover_text(tooltip), &sentence).clicked()
        && context.can_keep_take()
        && let Some(value) = known_value(run, ghost)
    {
        add_target(context, metric_id, value);
    }
}

fn show_ghost_summary(ui: &mut Ui, metric_id: &MetricId, ghost: &Cell) {
    ui.spacing_mut().item_spacing.x = theme::GAP;
    ui.label(summary_name(metric_id));

    let sentence = ghost.sentence("The ghost's", metric_id);
    let label = ui.label(small(ghost.text(metric_id), theme::colors().ghost));
    widgets::named(label.on_hover_text(&sentence), &sentence);
}

fn summary_name(metric_id: &MetricId) -> RichText {
    small(metric_id.summary.map_or("", Summary::name), theme::colors().faint)
}

/// A caret with a text, which folds and unfolds something. Returns whether that is unfolded.
pub fn fold_button(ui: &mut Ui, id: Id, text: &str, label: &str) -> bool {
    let is_unfolded = ui.data(|data| data.get_temp(id)).unwrap_or(false);
    let caret = if is_unfolded {
        icons::CARET_DOWN
    } else {
        icons::CARET_RIGHT
    };

    ui.spacing_mut().button_padding.x = 2.0;
    ui.spacing_mut().item_spacing.x = 2.0;
    let contents = (theme::icon(caret).size(11.0), small(text, theme::colors().text));
    let button = ui.add(Button::new(contents).frame_when_inactive(false).small());
    if widgets::named(button, label).on_hover_text(label).clicked() {
        ui.data_mut(|data| data.insert_temp(id, !is_unfolded));
    }
    is_unfolded
}

fn small(text: impl Into<String>, color: Color32) -> RichText {
    RichText::new(text).font(theme::small_font()).color(color)
}
