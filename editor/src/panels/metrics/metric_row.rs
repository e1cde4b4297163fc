//! One metric in the list: its value beside the ghost's, or the reason why it has none.

mod occurrences;

use eframe::egui::{Color32, Label, Rect, Response, RichText, TextWrapMode, Ui, vec2};
use egui_phosphor::regular as icons;

pub use self::occurrences::fold_button;
use super::readings::round_to_hundredths;
use super::{is_drawn, targets};
use crate::analysis::metrics::{Measurements, Metric, MetricId, Summary};
use crate::ui::{Action, PanelContext, theme, widgets};
use crate::util::text::capitalised;

/// The share of a row, without its last button, that the metric's name takes. The two values halve the rest.
const NAME_SHARE: f32 = 0.46;

/// That share when there is no ghost, and so only one value.
const LONE_NAME_SHARE: f32 = 0.62;

/// The parts of one row. With no ghost, its column has no width.
struct Columns {
    name: Rect,
    run: Rect,
    ghost: Rect,
    /// For the button that sets a target.
    button: Rect,
}

impl Columns {
    /// Takes the room for a row, and divides it.
    fn take(ui: &mut Ui, has_ghost: bool) -> Self {
        let (name_share, run_share) = if has_ghost {
            (NAME_SHARE, 0.5)
        } else {
            (LONE_NAME_SHARE, 1.0)
        };
        let row = take_row(ui, theme::ROW);
        let (text, button) = row.split_left_right_at_x(row.right() - theme::ROW);
        let (name, values) = text.split_left_right_at_fraction(name_share);
        let (run, ghost) = values.split_left_right_at_fraction(run_share);
        Self {
            name,
            run,
            ghost,
            button,
        }
    }
}

/// A value at one path, in the run or in the ghost.
pub struct Cell {
    /// The value, or why there is none.
    value: Result<f32, String>,
    /// A few words that stand in for the value: "short by 1.20 m".
    stand_in: Option<String>,
    /// The tick that the value is measured from.
    tick: Option<u64>,
}

impl Cell {
    pub fn new(value: Result<f32, String>, tick: Option<u64>) -> Self {
        Self {
            value,
            stand_in: None,
            tick,
        }
    }

    fn of(measurements: &Measurements, metric_id: &MetricId) -> Self {
        let value = measurements.value(metric_id);
        let deciding = measurements.deciding(metric_id);
        let needs_stand_in = value.is_err() && metric_id.summary != Some(Summary::Mean);
        let reading_tick = measurements.reading(metric_id).map(|reading| reading.tick);
        Self {
            stand_in: deciding.filter(|_| needs_stand_in).and_then(|each| each.note.clone()),
            tick: deciding.map(|occurrence| occurrence.tick).or(reading_tick),
            value,
        }
    }

    fn text(&self, metric_id: &MetricId) -> String {
        match (&self.value, &self.stand_in) {
            (Ok(value), _) => metric_id.written(*value),
            (Err(_), Some(stand_in)) => stand_in.clone(),
            (Err(_), None) => "–".to_owned(),
        }
    }

    /// The cell as a sentence. `whose` is how that begins.
    fn sentence(&self, whose: &str, metric_id: &MetricId) -> String {
        let phrase = phrase(metric_id);
        match (&self.value, &self.stand_in) {
            (Err(reason), None) => format!("{whose} {phrase} is not measured: {reason}"),
            (Ok(_), _) | (Err(_), Some(_)) => format!("{whose} {phrase} is {}", self.text(metric_id)),
        }
    }

    fn color(&self) -> Color32 {
        match (&self.value, &self.stand_in) {
            (Ok(_), _) => theme::colors().bright,
            (Err(_), Some(_)) => theme::colors().problem,
            (Err(_), None) => theme::colors().faint,
        }
    }
}

pub struct MetricRow<'a> {
    metric_id: &'a MetricId,
    run: Cell,
    ghost: Option<Cell>,
    /// What the run measured, and what the ghost did. Reach and leniency are measured apart from those.
    measurements: Option<(&'a Measurements, Option<&'a Measurements>)>,
}

impl<'a> MetricRow<'a> {
    pub fn new(metric_id: &'a MetricId, run: &'a Measurements, ghost: Option<&'a Measurements>) -> Self {
        Self {
            metric_id,
            run: Cell::of(run, metric_id),
            ghost: ghost.map(|ghost| Cell::of(ghost, metric_id)),
            measurements: Some((run, ghost)),
        }
    }

    /// The row of a metric that has no occurrences.
    pub fn of_values(metric_id: &'a MetricId, run: Cell, ghost: Option<Cell>) -> Self {
        Self {
            metric_id,
            run,
            ghost,
            measurements: None,
        }
    }

    /// Why the run has no value, unless the words that stand in for the value say so.
    fn reason(&self) -> Option<&str> {
        let reason = self.run.value.as_ref().err()?;
        self.run.stand_in.is_none().then_some(reason)
    }

    /// Shows the row, and under it what there is to say. The reason is left to the next row if that has the same one.
    pub fn show(&self, ui: &mut Ui, context: &mut PanelContext, next: Option<&Self>) {
        ui.push_id(self.metric_id.path(), |ui| {
            self.show_values(ui, context);
            if let Some(reason) = self.reason()
                && next.and_then(Self::reason) != Some(reason)
            {
                show_remark(ui, &capitalised(reason));
            }
            if let Some((run, ghost)) = self.measurements {
                self.show_occurrences(ui, context, run, ghost);
            }
        });
    }

    fn show_values(&self, ui: &mut Ui, context: &mut PanelContext) {
        let columns = Columns::take(ui, self.ghost.is_some());
        self.show_name(&mut widgets::strip(ui, columns.name), context);
        let mut show_cell = |rect: Rect, cell: &Cell, whose: &str, color: Color32| {
            let mut text = RichText::new(cell.text(self.metric_id)).color(color);
            if cell.stand_in.is_some() && self.ghost.is_some() {
                text = text.font(theme::small_font());
            }
            let sentence = cell.sentence(whose, self.metric_id);
            let label = Label::new(text).truncate().show_tooltip_when_elided(false);
            widgets::named(widgets::strip(ui, rect).add(label).on_hover_text(&sentence), &sentence);
        };
        show_cell(columns.run, &self.run, "The", self.run.color());
        if let Some(ghost) = &self.ghost {
            show_cell(columns.ghost, ghost, "The ghost's", theme::colors().ghost);
        }

        // The target takes the run's value, or the ghost's if the run has none.
        let value = known_value(&self.run, self.ghost.as_ref());
        let label = format!("Set a target for the {}", phrase(self.metric_id));
        let button = widgets::strip(ui, columns.button)
            .add_enabled_ui(context.can_keep_take() && value.is_some(), |ui| {
                widgets::icon_button(ui, icons::TARGET, &label)
            });
        if let Some(value) = value.filter(|_| button.inner.clicked()) {
            add_target(context, self.metric_id, value);
        }
    }

    /// The toggle that draws the metric in the viewport, and its name as a link to where it was measured.
    fn show_name(&self, ui: &mut Ui, context: &mut PanelContext) {
        let metric = self.metric_id.metric;
        let is_drawn = is_drawn(context, self.metric_id);
        let draw_label = format!("Draw the {}", phrase(self.metric_id));

        // A leniency is drawn on the timeline, and reach has an overlay of its own.
        let toggle = ui.add_enabled_ui(metric != Metric::Leniency, |ui| {
            widgets::icon_toggle(ui, icons::RULER, &draw_label, is_drawn)
        });
        if toggle.inner.clicked() {
            if matches!(metric, Metric::Move(metric) if metric.is_reach()) {
                context.view_state.shows_reach = !is_drawn;
            } else {
                let drawn_metrics = &mut context.view_state.drawn_metrics;
                drawn_metrics.insert(self.metric_id.clone(), !is_drawn);
            }
        }

        ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
        let (label, path) = (self.metric_id.label(), self.metric_id.path());
        let Some(tick) = self.run.tick else {
            ui.label(label).on_hover_text(path.to_string());
            return;
        };
        let link = ui.link(RichText::new(label).color(theme::colors().text));
        let tooltip = format!("{path}\nClick to go to the tick that it is measured from.");
        if link.on_hover_text(tooltip).clicked() {
            context.request(Action::Seek(tick));
        }
    }
}

/// The heading of a group of rows. If those have a ghost's values, it says which column is whose.
pub fn show_heading(ui: &mut Ui, heading: &str, has_ghost: bool) -> Response {
    let columns = Columns::take(ui, has_ghost);
    let mut show = |rect: Rect, text: RichText| widgets::strip(ui, rect).add(Label::new(text).truncate());
    if !has_ghost {
        return show(columns.name.union(columns.button), theme::strong(heading));
    }

    let response = show(columns.name, theme::strong(heading));
    show(columns.run, theme::faint("This run").small());
    show(columns.ghost, theme::faint("Its ghost").small());
    response
}

/// A sentence under a row, which wraps.
pub fn show_remark(ui: &mut Ui, text: &str) {
    let left = theme::ROW + theme::GAP;
    let width = (ui.available_width() - left).max(theme::ROW);
    let galley = ui
        .painter()
        .layout(text.to_owned(), theme::small_font(), theme::colors().faint, width);
    let rect = take_row(ui, galley.size().y + theme::GAP);
    widgets::strip(ui, rect.with_min_x(rect.left() + left)).label(galley);
}

/// The metric as a sentence names it, such as "jump height of hero".
fn phrase(metric_id: &MetricId) -> String {
    format!("{} of {}", metric_id.label().to_lowercase(), metric_id.subject)
}

fn known_value(run: &Cell, ghost: Option<&Cell>) -> Option<f32> {
    let value_of = |cell: &Cell| cell.value.as_ref().ok().copied();
    value_of(run).or(ghost.and_then(value_of))
}

fn add_target(context: &mut PanelContext, metric_id: &MetricId, value: f32) {
    let target = metric_id.guard(context.project.scene(), round_to_hundredths(value));
    targets::add(context, vec![(metric_id.label(), target)]);
}

fn take_row(ui: &mut Ui, height: f32) -> Rect {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height));
    rect
}
