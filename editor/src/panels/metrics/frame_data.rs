//! The table of frame data: a row for each attack in the run, with the ghost's figure beside any that differs.

use eframe::egui::{Button, Rect, RichText, Ui, vec2};

use super::readings::round_to_hundredths;
use super::targets;
use crate::analysis::TakeAnalysis;
use crate::analysis::metrics::{AttackMetric, Metric, MetricId, Reading};
use crate::panels::take;
use crate::ui::{Action, PanelContext, theme, widgets};
use crate::util::text::{fixed, sentence};

/// Where the column of each figure starts, as a share of the row. The attack's name comes before the first.
const COLUMN_STARTS: [f32; AttackMetric::ALL.len()] = [0.28, 0.41, 0.53, 0.7, 0.89];

/// The start-up of each attack, by character and then in the order in which they were first made.
pub fn attacks(analysis: &TakeAnalysis) -> Vec<&Reading> {
    let is_startup = |reading: &&Reading| reading.metric_id.metric == Metric::Attack(AttackMetric::Startup);
    let mut attacks: Vec<_> = analysis.readings.iter().filter(is_startup).collect();
    attacks.sort_by_key(|attack| (&attack.metric_id.subject, attack.tick));
    attacks
}

pub fn show(ui: &mut Ui, context: &mut PanelContext, analysis: &TakeAnalysis) {
    let attacks = attacks(analysis);
    for of_character in attacks.chunk_by(|one, next| one.metric_id.subject == next.metric_id.subject) {
        let (name, cells) = next_cells(ui);
        let heading = theme::strong(&of_character[0].metric_id.subject);
        widgets::strip(ui, name)
            .label(heading)
            .on_hover_text("Frame data, in ticks. Reach is in metres.");
        for (metric, cell) in AttackMetric::ALL.into_iter().zip(cells) {
            widgets::strip(ui, cell).label(theme::faint(sentence(metric.name())));
        }

        for attack in of_character {
            ui.push_id(attack.metric_id.path(), |ui| show_attack(ui, context, analysis, attack));
        }
    }
}

fn show_attack(ui: &mut Ui, context: &mut PanelContext, analysis: &TakeAnalysis, attack: &Reading) {
    let (name, cells) = next_cells(ui);
    let state = attack.metric_id.state.as_deref().unwrap_or_default();
    let link = widgets::strip(ui, name).link(RichText::new(state).color(theme::colors().text));
    if link.on_hover_text("Click to go to the start of the attack.").clicked() {
        context.request(Action::Seek(attack.tick));
    }

    for (metric, cell) in AttackMetric::ALL.into_iter().zip(cells) {
        let metric_id = MetricId {
            metric: Metric::Attack(metric),
            ..attack.metric_id.clone()
        };
        let ui = &mut widgets::strip(ui, cell);
        let value = analysis.reading(&metric_id).map(|reading| reading.value);
        show_figure(ui, context, &metric_id, metric, value);

        let ghost_reading = context.analyses.ghost().and_then(|ghost| ghost.reading(&metric_id));
        if let Some(ghost) = ghost_reading.map(|reading| written(metric, reading.value))
            && value.is_none_or(|value| written(metric, value) != ghost)
        {
            ui.label(RichText::new(ghost).color(theme::colors().ghost));
        }
    }
}

/// A figure, which a click makes a target of.
fn show_figure(
    ui: &mut Ui,
    context: &mut PanelContext,
    metric_id: &MetricId,
    metric: AttackMetric,
    value: Option<f32>,
) {
    let Some(value) = value else {
        ui.label(theme::faint("None"))
            .on_hover_text(format!("There is no figure, since {}.", metric_id.metric.absence()));
        return;
    };

    let text = written(metric, value);
    let button = Button::new(RichText::new(&text).color(theme::colors().bright)).frame_when_inactive(false);
    let button = ui
        .add(button)
        .on_hover_text(format!("{}\nClick to set a target.", metric_id.path()));
    let name = format!("{} by {} is {text}", metric_id.label(), metric_id.subject);
    if widgets::named(button, &name).clicked() && take::can_keep(context) {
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
