//! The list of what the run measures, with the ghost's values beside the run's.

use eframe::egui::{Color32, Label, Rect, RichText, ScrollArea, Ui, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::Param;
use feelwright_runtime::animation::{Node, NodeKind};

use super::{frame_data, is_drawn, next_row, targets};
use crate::analysis::metrics::{Metric, MetricId, RateFix, Reading};
use crate::analysis::{Reach, TakeAnalysis};
use crate::document::{Edit, key};
use crate::panels::take;
use crate::ui::{Action, PanelContext, theme, widgets};

/// A smaller value rounds to zero at two decimals. It comes from something that never moved, and is not listed.
const MIN_LISTED_VALUE: f32 = 0.005;

/// The share of a row, without its last button, that the metric's name takes. The two values halve the rest.
const NAME_SHARE: f32 = 0.52;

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
    next_row(ui)
        .label(theme::strong(format!("Reach of {}", reach.character)))
        .on_hover_text(tooltip);

    for reading in &reach.readings {
        let metric_id = &reading.metric_id;
        let row = MetricRow {
            metric_id,
            reading: Some(reading),
            ghost_reading: context
                .analyses
                .ghost_reach()
                .and_then(|ghost| ghost.reading(metric_id)),
            phrase: format!("{} of {}", metric_id.label().to_lowercase(), reach.character),
        };
        ui.push_id(metric_id.path(), |ui| row.show(ui, context));
    }
}

/// The metrics that have a value worth showing in the run or in its ghost, grouped by their subject.
fn listed_metrics<'a>(context: &PanelContext<'a>, analysis: &'a TakeAnalysis) -> Vec<&'a MetricId> {
    let ghost = context.analyses.ghost();
    let ghost_readings = ghost.iter().flat_map(|ghost| &ghost.readings);
    let only_in_ghost = ghost_readings.filter(|reading| analysis.reading(&reading.metric_id).is_none());

    // If the camera has had anything to do, even a time of 0 off screen is listed, since that is the usual target.
    let is_camera_busy =
        |reading: &Reading| reading.metric_id.metric.is_of_camera() && reading.value >= MIN_LISTED_VALUE;
    let lists_camera = analysis.readings.iter().any(is_camera_busy);

    let is_notable = |reading: &Reading| {
        let metric = reading.metric_id.metric;
        reading.value >= MIN_LISTED_VALUE
            || matches!(metric, Metric::Reported { .. })
            || (lists_camera && metric.is_of_camera())
    };
    let mut metric_ids = Vec::new();
    for reading in analysis.readings.iter().chain(only_in_ghost) {
        let ghost_reading = ghost.and_then(|ghost| ghost.reading(&reading.metric_id));
        let is_in_table = matches!(reading.metric_id.metric, Metric::Attack(_));
        if !is_in_table && (is_notable(reading) || ghost_reading.is_some_and(is_notable)) {
            metric_ids.push(&reading.metric_id);
        }
    }

    // The followed body comes first, and the other subjects stay in the order in which they first appear.
    let subjects: Vec<&str> = metric_ids.iter().map(|metric_id| metric_id.subject.as_str()).collect();
    metric_ids.sort_by_key(|metric_id| {
        let is_followed = context.selection.followed_body() == Some(&metric_id.subject);
        let first_appearance = subjects.iter().position(|subject| *subject == metric_id.subject);
        (!is_followed, first_appearance)
    });
    metric_ids
}

/// Shows a heading, then a row for each metric of one body, character or effect, or of the camera.
fn show_subject(ui: &mut Ui, context: &mut PanelContext, analysis: &TakeAnalysis, metric_ids: &[&MetricId]) {
    let subject = &metric_ids[0].subject;
    let heading = if metric_ids[0].metric.is_of_camera() {
        "Camera"
    } else {
        subject
    };
    next_row(ui).label(theme::strong(heading));

    for metric_id in metric_ids {
        let row = MetricRow {
            metric_id,
            reading: analysis.reading(metric_id),
            ghost_reading: context.analyses.ghost().and_then(|ghost| ghost.reading(metric_id)),
            phrase: format!("{} of {subject}", metric_id.label().to_lowercase()),
        };
        ui.push_id(metric_id.path(), |ui| row.show(ui, context));

        // Foot slide is followed by the changes of clip speed that would cure it.
        if metric_id.metric == Metric::FootSlide {
            for fix in analysis.rate_fixes.iter().filter(|fix| fix.character == *subject) {
                rate_fix_row(ui, context, fix);
            }
        }
    }
}

/// One row of the list.
struct MetricRow<'a> {
    metric_id: &'a MetricId,
    /// The run's reading. It is `None` if only the ghost has one.
    reading: Option<&'a Reading>,
    ghost_reading: Option<&'a Reading>,
    /// The metric as a sentence names it, such as "jump height of hero".
    phrase: String,
}

impl MetricRow<'_> {
    fn show(&self, ui: &mut Ui, context: &mut PanelContext) {
        // Divide the row into the name, the two values and the button for a target.
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
        let (text_rect, button_rect) = rect.split_left_right_at_x(rect.right() - 1.5 * theme::ROW);
        let (name_rect, values_rect) = text_rect.split_left_right_at_fraction(NAME_SHARE);
        let (run_rect, ghost_rect) = values_rect.split_left_right_at_fraction(0.5);

        self.show_name(&mut widgets::strip(ui, name_rect), context);

        self.show_value(ui, run_rect, self.reading, "The", theme::colors().bright);
        if context.analyses.ghost().is_some() {
            self.show_value(ui, ghost_rect, self.ghost_reading, "The ghost's", theme::colors().ghost);
        }

        self.show_target_button(&mut widgets::strip(ui, button_rect), context);
    }

    /// The toggle that draws the metric in the viewport, and its name as a link to where it was measured.
    fn show_name(&self, ui: &mut Ui, context: &mut PanelContext) {
        let is_drawn = is_drawn(context, self.metric_id);
        let is_toggled =
            widgets::icon_toggle(ui, icons::RULER, &format!("Draw the {}", self.phrase), is_drawn).clicked();

        // Reach has an overlay of its own, and no tick to go to.
        if matches!(self.metric_id.metric, Metric::Move(metric) if metric.is_reach()) {
            context.view_state.shows_reach ^= is_toggled;
            ui.label(self.metric_id.label())
                .on_hover_text(self.metric_id.path().to_string());
            return;
        }
        if is_toggled {
            let drawn_metrics = &mut context.view_state.drawn_metrics;
            drawn_metrics.insert(self.metric_id.clone(), !is_drawn);
        }

        let link = ui.link(RichText::new(self.metric_id.label()).color(theme::colors().text));
        let tooltip = format!(
            "{}\nClick to go to the tick that it is measured from.",
            self.metric_id.path()
        );
        if link.on_hover_text(tooltip).clicked()
            && let Some(reading) = self.reading
        {
            context.request(Action::Seek(reading.tick));
        }
    }

    /// Shows the run's value or the ghost's. `whose` is how a sentence about it begins.
    fn show_value(&self, ui: &mut Ui, rect: Rect, reading: Option<&Reading>, whose: &str, color: Color32) {
        let text = match reading {
            Some(reading) => self.metric_id.metric.written(reading.value),
            None => "None".to_owned(),
        };
        let tooltip = format!("{whose} {}", self.phrase);

        let label = widgets::strip(ui, rect).add(Label::new(RichText::new(&text).color(color)).truncate());
        widgets::named(label.on_hover_text(&tooltip), &format!("{tooltip} is {text}"));
    }

    /// A button that adds a target at the run's present value, or at the ghost's if the run has none.
    fn show_target_button(&self, ui: &mut Ui, context: &mut PanelContext) {
        let label = format!("Set a target for the {}", self.phrase);
        let button = ui.add_enabled_ui(take::can_keep(context), |ui| {
            widgets::icon_button(ui, icons::TARGET, &label)
        });

        if button.inner.clicked()
            && let Some(reading) = self.reading.or(self.ghost_reading)
        {
            let target = self
                .metric_id
                .target(context.project.scene(), round_to_hundredths(reading.value));
            targets::add(context, vec![(self.metric_id.label(), target)]);
        }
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
    let label = format!("Play {node_name} at {speed}× to plant its feet");
    let button = row.add_enabled_ui(is_up_to_date, |ui| widgets::button(ui, icons::FOOTPRINTS, &label));
    if button.inner.clicked() {
        context.edit(format!("Speed of {node_name}"), Edit::set(speed_path, &speed));
    }
}

pub(super) fn round_to_hundredths(value: f32) -> f32 {
    (value * 100.0).round() / 100.0
}
