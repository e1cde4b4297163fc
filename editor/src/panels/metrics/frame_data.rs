//! The table of frame data: a row for each attack in the run, with the ghost's figure beside any that differs.

use eframe::egui::{Button, Id, Rect, RichText, TextWrapMode, Ui, vec2};

use super::metric_row::{MetricRow, fold_button, show_remark};
use super::readings::round_to_hundredths;
use super::targets;
use crate::analysis::TakeAnalysis;
use crate::analysis::metrics::{AttackMetric, Metric, MetricId};
use crate::ui::{Action, PanelContext, theme, widgets};
use crate::util::text::{fixed, sentence};

/// Where the column of each figure starts, as a share of the row. The attack's name comes before the first.
const COLUMN_STARTS: [f32; AttackMetric::ALL.len()] = [0.32, 0.445, 0.555, 0.712, 0.89];

/// The start-up of each attack, by character and then in the order in which they were first made.
pub fn attacks(analysis: &TakeAnalysis) -> Vec<&MetricId> {
    let is_startup = |metric_id: &&MetricId| metric_id.metric == Metric::Attack(AttackMetric::Startup);
    let mut attacks: Vec<_> = analysis.measurements.attempted().filter(is_startup).collect();
    attacks.sort_by_key(|attack| (&attack.subject, start_tick(analysis, attack)));
    attacks
}

fn start_tick(analysis: &TakeAnalysis, attack: &MetricId) -> Option<u64> {
    Some(analysis.measurements.deciding(attack)?.tick)
}

pub fn show(ui: &mut Ui, context: &mut PanelContext, analysis: &TakeAnalysis) {
    let attacks = attacks(analysis);
    for of_character in attacks.chunk_by(|one, next| one.subject == next.subject) {
        let (name, cells) = next_cells(ui);
        let heading = theme::strong(&of_character[0].subject);
        widgets::strip(ui, name)
            .label(heading)
            .on_hover_text("Frame data, in ticks. Reach is in metres.");
        for (metric, cell) in AttackMetric::ALL.into_iter().zip(cells) {
            widgets::strip(ui, cell).label(theme::faint(sentence(metric.name())).font(theme::small_font()));
        }

        for attack in of_character {
            ui.push_id(attack.path(), |ui| show_attack(ui, context, analysis, attack));
        }
    }
}

fn show_attack(ui: &mut Ui, context: &mut PanelContext, analysis: &TakeAnalysis, attack: &MetricId) {
    let (name, cells) = next_cells(ui);
    let state = attack.state.as_deref().unwrap_or_default();
    let mut name = widgets::strip(ui, name);
    let label = format!("List each {state} by {}", attack.subject);
    let is_unfolded = fold_button(&mut name, Id::new(("attack", attack.path())), "", &label);
    name.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
    let link = name.link(RichText::new(state).color(theme::colors().text));
    if link
        .on_hover_text(format!("{state}\nClick to go to the start of the attack."))
        .clicked()
        && let Some(tick) = start_tick(analysis, attack)
    {
        context.request(Action::Seek(tick));
    }

    let metric_ids = AttackMetric::ALL.map(|metric| MetricId::in_state(Metric::Attack(metric), &attack.subject, state));
    let mut absence = None;
    for ((metric, metric_id), cell) in AttackMetric::ALL.into_iter().zip(&metric_ids).zip(cells) {
        let ui = &mut widgets::strip(ui, cell);
        let value = analysis.measurements.value(metric_id);
        match &value {
            Ok(value) => show_figure(ui, context, metric_id, metric, *value),
            Err(reason) => {
                ui.label(theme::faint("–"));
                absence.get_or_insert_with(|| format!("No {}: {reason}", metric.name()));
            }
        }

        let ghost_reading = context.analyses.ghost().and_then(|ghost| ghost.reading(metric_id));
        if let Some(ghost) = ghost_reading.map(|reading| written(metric, reading.value))
            && value.ok().is_none_or(|value| written(metric, value) != ghost)
        {
            ui.label(RichText::new(ghost).color(theme::colors().ghost));
        }
    }

    // Unfolded, each figure has a row of its own, with its worst, its mean and its occurrences.
    if is_unfolded {
        let ghost = context.analyses.ghost().map(|ghost| &ghost.measurements);
        let rows = metric_ids
            .each_ref()
            .map(|metric_id| MetricRow::new(metric_id, &analysis.measurements, ghost));
        for (index, row) in rows.iter().enumerate() {
            row.show(ui, context, rows.get(index + 1));
        }
    } else if let Some(absence) = absence {
        show_remark(ui, &absence);
    }
}

/// A figure, which a click makes a target of.
fn show_figure(ui: &mut Ui, context: &mut PanelContext, metric_id: &MetricId, metric: AttackMetric, value: f32) {
    let text = written(metric, value);
    let button = Button::new(RichText::new(&text).color(theme::colors().bright)).frame_when_inactive(false);
    let button = ui
        .add(button)
        .on_hover_text(format!("{}\nClick to set a target.", metric_id.path()));
    let name = format!("{} by {} is {text}", metric_id.label(), metric_id.subject);
    if widgets::named(button, &name).clicked() && context.can_keep_take() {
        let target = metric_id.target(context.project.scene(), round_to_hundredths(value));
        targets::add(context, vec![(metric_id.label(), target)]);
    }
}

fn written(metric: AttackMetric, value: f32) -> String {
    match metric {
        AttackMetric::Startup | AttackMetric::Active | AttackMetric::Recovery => fixed(value, 0),
        AttackMetric::Advantage => format!("{value:+}"),
        AttackMetric::Reach => fixed(value, 2),
    }
}

/// Takes the room for a row, and divides it into the name's cell and one for each figure.
fn next_cells(ui: &mut Ui) -> (Rect, [Rect; AttackMetric::ALL.len()]) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
    let between =
        |left: f32, right: f32| Rect::from_min_max(rect.lerp_inside([left, 0.0]), rect.lerp_inside([right, 1.0]));
    let cells = std::array::from_fn(|column| {
        let end = COLUMN_STARTS.get(column + 1).copied().unwrap_or(1.0);
        between(COLUMN_STARTS[column], end)
    });
    (between(0.0, COLUMN_STARTS[0]), cells)
}
