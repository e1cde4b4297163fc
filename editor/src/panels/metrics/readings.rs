//! The list of what the run measures, with the ghost's values beside the run's.

use std::collections::{BTreeMap, BTreeSet};

use eframe::egui::{ScrollArea, Ui, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::Param;
use feelwright_runtime::animation::{Node, NodeKind};

use super::frame_data;
use super::metric_row::{Cell, MetricRow, show_heading};
use crate::analysis::metrics::{Measurements, Metric, MetricId, RateFix};
use crate::analysis::{PressTimings, Reach, TakeAnalysis, window_ticks};
use crate::document::{Edit, key};
use crate::ui::{PanelContext, theme, widgets};
use crate::util::text::split_clip_name;

/// A smaller value rounds to zero at two decimals. It comes from something that never moved, and is not listed.
const MIN_LISTED_VALUE: f32 = 0.005;

pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    let Some(analysis) = context.analyses.latest() else {
        let hint = if context.played_character.is_some() {
            "The take is measured when you stop playing."
        } else {
            "Measuring…"
        };
        return widgets::hint(ui, hint);
    };

    let metric_ids = listed_metrics(context, analysis);
    let reach = context.request_reach();
    if metric_ids.is_empty() && reach.is_none() && frame_data::attacks(analysis).is_empty() {
        let hint = "Nothing jumps, bounces or comes to rest in this run. Play a character, or drop a body.";
        return widgets::hint(ui, hint);
    }

    ui.spacing_mut().item_spacing.y = 0.0;
    let area = ScrollArea::vertical().id_salt("readings").auto_shrink(false);
    area.show(ui, |ui| {
        frame_data::show(ui, context, analysis);
        for group in metric_ids.chunk_by(|one, next| one.subject == next.subject) {
            show_subject(ui, context, analysis, group);
        }
        if let Some(reach) = reach {
            show_reach(ui, context, reach);
        }
    });
}

/// Shows what a character's moves can reach, whatever it does in the run.
fn show_reach(ui: &mut Ui, context: &mut PanelContext, reach: &Reach) {
    let tooltip = "What the character's moves can reach together, with perfect timing and without wall jumps.";
    let heading = format!("Reach of {}", reach.character);
    show_heading(ui, &heading, context.analyses.ghost_reach().is_some()).on_hover_text(tooltip);

    for reading in &reach.readings {
        let metric_id = &reading.metric_id;
        let cell_of = |reach: &Reach| {
            let value = reach.reading(metric_id).map(|reading| reading.value);
            Cell::new(value.ok_or_else(|| metric_id.metric.absence().to_owned()), None)
        };
        let ghost = context.analyses.ghost_reach().map(cell_of);
        MetricRow::of_values(metric_id, cell_of(reach), ghost).show(ui, context, None);
    }
}

/// The metrics that are worth showing for the run or for its ghost, grouped by their subject.
fn listed_metrics(context: &PanelContext, analysis: &TakeAnalysis) -> Vec<MetricId> {
    let mut metric_ids = notable_metrics(&analysis.measurements);
    if let Some(ghost) = context.analyses.ghost() {
        metric_ids.extend(notable_metrics(&ghost.measurements));
    }
    let leniencies = context.simulation.played_take().leniency.iter();
    metric_ids.extend(leniencies.map(|(name, each)| MetricId::in_state(Metric::Leniency, &each.character, name)));

    // That the followed body never bounces is worth knowing too.
    if let Some(body) = context.selection.followed_body() {
        let is_measured = metric_ids.iter().any(|metric_id| metric_id.subject == body);
        metric_ids.extend(is_measured.then(|| MetricId::new(Metric::Bounces, body)));
    }

    let mut seen = BTreeSet::new();
    metric_ids.retain(|metric_id| !matches!(metric_id.metric, Metric::Attack(_)) && seen.insert(metric_id.clone()));

    // The followed body comes first, and the other subjects stay in the order in which the run measures them.
    let measured = analysis.measurements.readings.iter().map(|reading| &reading.metric_id);
    let mut ranks = BTreeMap::new();
    for (rank, metric_id) in measured.chain(&metric_ids).enumerate() {
        ranks.entry(metric_id.subject.clone()).or_insert(rank);
    }
    metric_ids.sort_by_key(|metric_id| {
        let is_followed = context.selection.followed_body() == Some(&metric_id.subject);
        (!is_followed, ranks[&metric_id.subject], metric_id.metric)
    });
    metric_ids
}

/// The metrics of one run that have a value worth showing, or a reason for having none.
fn notable_metrics(measurements: &Measurements) -> Vec<MetricId> {
    // If the camera has had anything to do, even a time of 0 off screen is listed, since that is the usual target.
    let mut of_camera = measurements
        .readings
        .iter()
        .filter(|reading| reading.metric_id.metric.is_of_camera());
    let lists_camera = of_camera.any(|reading| reading.value >= MIN_LISTED_VALUE);

    let mut metric_ids = Vec::new();
    for reading in &measurements.readings {
        let metric = reading.metric_id.metric;
        if reading.value >= MIN_LISTED_VALUE
            || matches!(metric, Metric::Reported { .. })
            || (lists_camera && metric.is_of_camera())
        {
            metric_ids.push(reading.metric_id.clone());
        }
    }

    for metric_id in measurements.attempted() {
        let occurrences = measurements.occurrences(metric_id);
        let is_notable = match metric_id.metric {
            // A state that comes by itself, and a hop on level ground, need no excuse.
            Metric::TicksTo | Metric::JumpShortfall | Metric::JumpClearance => occurrences
                .iter()
                .any(|each| each.value().is_some() || each.has_failed()),
            // It is worth knowing that none of a character's presses was lost.
            Metric::LostPresses => true,
            _ => {
                let mut values = occurrences.iter().map(|each| each.value());
                values.any(|value| value.is_none_or(|value| value >= MIN_LISTED_VALUE))
            }
        };
        if is_notable {
            metric_ids.push(metric_id.clone());
        }
    }
    metric_ids
}

/// Shows a heading, then a row for each metric of one body, character or effect, or of the camera.
fn show_subject(ui: &mut Ui, context: &mut PanelContext, analysis: &TakeAnalysis, metric_ids: &[MetricId]) {
    let subject = &metric_ids[0].subject;
    let heading = if metric_ids[0].metric.is_of_camera() {
        "Camera"
    } else {
        subject
    };
    let analyses = context.analyses;
    let ghost = analyses.ghost().map(|ghost| &ghost.measurements);
    show_heading(ui, heading, ghost.is_some());

    let rows = metric_ids.iter().map(|metric_id| {
        if metric_id.metric != Metric::Leniency {
            return MetricRow::new(metric_id, &analysis.measurements, ghost);
        }
        let ghost = ghost.map(|_| leniency_cell(metric_id, analyses.ghost_timings()));
        MetricRow::of_values(metric_id, leniency_cell(metric_id, analyses.timings()), ghost)
    });
    let rows: Vec<_> = rows.collect();

    for (index, row) in rows.iter().enumerate() {
        row.show(ui, context, rows.get(index + 1));

        // Foot slide is followed by the changes of clip speed that would cure it.
        if metric_ids[index].metric == Metric::FootSlide {
            let fixes = analysis.measurements.rate_fixes.iter();
            for fix in fixes.filter(|fix| fix.character == *subject) {
                rate_fix_row(ui, context, fix);
            }
        }
    }
}

/// The length of a press's window, which a job of its own measures.
fn leniency_cell(metric_id: &MetricId, timings: Option<&PressTimings>) -> Cell {
    match timings.and_then(|timings| timings.get(metric_id.state.as_ref()?)) {
        Some(Ok(timing)) => Cell::new(Ok(window_ticks(timing.window.as_ref())), Some(timing.press_tick.into())),
        Some(Err(reason)) => Cell::new(Err(reason.clone()), None),
        None => Cell::new(Err("the press is being tried at each tick".to_owned()), None),
    }
}

/// A button that sets a clip's speed so that its feet do not slide.
fn rate_fix_row(ui: &mut Ui, context: &mut PanelContext, fix: &RateFix) {
    let speed_path = fix.node.join([key!(Node.kind), key!(NodeKind::Clip.speed)]);
    let Some(present_speed) = context.project.value(&speed_path).and_then(f32::from_value) else {
        return;
    };
    let speed = round_to_hundredths(present_speed * fix.factor);
    let node_name = fix.node.name();

    // The factor is relative to the speed that was analysed, so it must not be applied again before the next analysis.
    let is_up_to_date = context.analyses.current(context.simulation).is_some();

    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
    let mut row = widgets::strip(ui, rect.with_min_x(rect.left() + theme::ROW));
    let (_, short_name) = split_clip_name(node_name);
    let label = format!("Play {short_name} at {speed}× to plant its feet");
    let button = row.add_enabled_ui(is_up_to_date, |ui| widgets::button(ui, icons::FOOTPRINTS, &label));
    if button.inner.clicked() {
        context.edit(format!("Speed of {node_name}"), Edit::set(speed_path, &speed));
    }
}

pub(super) fn round_to_hundredths(value: f32) -> f32 {
    (value * 100.0).round() / 100.0
}
