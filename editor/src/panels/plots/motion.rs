//! The followed body's motion around the cursor, as plots or as a log, and the breakpoints that watch it.

use eframe::egui::{Label, Rect, RichText, ScrollArea, Sense, Ui, WidgetInfo, WidgetType, vec2};
use egui_phosphor::regular as icons;

use super::chart::{Axis, Chart, Series};
use super::export_button;
use crate::io::table::{Cell, Table};
use crate::playback::{BodyMotion, Breakpoints};
use crate::ui::widgets::Number;
use crate::ui::{Action, PanelContext, theme, widgets};
use crate::util::text::fixed;

const LOG_HEADINGS: [&str; 8] = [
    "Tick", "X (m)", "Y (m)", "Z (m)", "X (m/s)", "Y (m/s)", "Z (m/s)", "Hit",
];
const LOG_COLUMN_WIDTH: f32 = 68.0;

/// The speed breakpoint starts at this many metres a second when it is switched on.
const DEFAULT_SPEED_LIMIT: f32 = 5.0;

#[derive(Default)]
pub struct MotionPane {
    breakpoints: Breakpoints,
    page: Page,
    /// Whether the log leaves out the ticks at which the body hit nothing.
    shows_only_hits: bool,
    /// The tick that the log was last scrolled to.
    scrolled_to: Option<u64>,
}

#[derive(Clone, Copy, Default, Eq, PartialEq)]
enum Page {
    #[default]
    Plots,
    Log,
}

/// The body at one tick.
struct LogRow<'a> {
    tick: u64,
    motion: &'a BodyMotion,
}

impl MotionPane {
    /// The breakpoints that have been set. They hold whether or not the pane is showing.
    pub fn breakpoints(&self) -> Breakpoints {
        self.breakpoints
    }

    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let followed = context.selection.followed_body();
        let Some(body) = followed.filter(|body| context.frame().body(body).is_some()) else {
            return widgets::hint(ui, "Select a body to follow its position and velocity.");
        };
        context.requests.instrumentation.history = true;

        widgets::toolbar(ui, |ui| self.toolbar(ui, context, body));
        match self.page {
            Page::Plots => show_plots(ui, context, body),
            Page::Log => {
                theme::panel().show(ui, |ui| self.show_log(ui, context));
            }
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, context: &mut PanelContext, body: &str) {
        for (page, icon, label) in [
            (Page::Plots, icons::CHART_LINE, "Plots"),
            (Page::Log, icons::LIST, "Log"),
        ] {
            if widgets::toggle(ui, icon, label, self.page == page).clicked() {
                self.page = page;
                self.scrolled_to = None;
            }
        }

        breakpoint_controls(ui, &mut self.breakpoints);

        if self.page == Page::Log {
            if labelled_check(ui, "Only hits", self.shows_only_hits) {
                self.shows_only_hits = !self.shows_only_hits;
            }
            let rows = self.log_rows(context);
            widgets::from_right(ui, |ui| {
                export_button(ui, context, "Motion log", || log_table(body, &rows))
            });
        }
    }

    fn log_rows<'a>(&self, context: &PanelContext<'a>) -> Vec<LogRow<'a>> {
        let mut rows = Vec::new();
        for record in &context.simulation.shown().records {
            if let Some(motion) = &record.motion
                && (!self.shows_only_hits || !motion.hits.is_empty())
            {
                let tick = record.tick;
                rows.push(LogRow { tick, motion });
            }
        }
        rows
    }

    fn show_log(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let rows = self.log_rows(context);
        let cursor = context.frame().tick();

        ui.spacing_mut().item_spacing.y = 0.0;
        let (_, heading_rect) = ui.allocate_space(vec2(ui.available_width(), theme::CONTROL));
        log_cells(ui, heading_rect, LOG_HEADINGS.map(theme::faint));

        // Centre the cursor's row only when the cursor moves, so that a paused log can be scrolled freely.
        let mut area = ScrollArea::vertical().auto_shrink(false);
        if self.scrolled_to != Some(cursor) {
            self.scrolled_to = Some(cursor);
            let rows_above = rows.partition_point(|row| row.tick < cursor);
            let offset = rows_above as f32 * theme::CONTROL - ui.available_height() / 2.0;
            area = area.vertical_scroll_offset(offset.max(0.0));
        }

        area.show_rows(ui, theme::CONTROL, rows.len(), |ui, visible| {
            for row in &rows[visible] {
                row.show(ui, context);
            }
        });
    }
}

impl LogRow<'_> {
    /// The position, then the velocity, in the order of the log's columns.
    fn numbers(&self) -> impl Iterator<Item = f32> {
        self.motion.position.into_iter().chain(self.motion.velocity)
    }

    /// Shows the row. A click seeks to its tick.
    fn show(&self, ui: &mut Ui, context: &mut PanelContext) {
        let tick = self.tick;
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), theme::CONTROL), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Go to tick {tick}")));

        if tick == context.frame().tick() {
            ui.painter()
                .rect_filled(rect, theme::RADIUS, theme::colors().accent_fill);
        } else if response.hovered() {
            ui.painter().rect_filled(rect, theme::RADIUS, theme::colors().field);
        }

        let describe_hit = |(other, impulse): &(String, f32)| format!("{other}, {impulse:.1} N·s");
        let hits: Vec<_> = self.motion.hits.iter().map(describe_hit).collect();
        let mut cells = vec![theme::faint(tick.to_string())];
        cells.extend(self.numbers().map(|number| RichText::new(fixed(number, 3))));
        cells.push(theme::strong(hits.join("; ")));
        log_cells(ui, rect, cells);

        if response.clicked() {
            context.request(Action::Seek(tick));
        }
    }

    /// The row as it is exported, with the impulses of its hits added up in a column of their own.
    fn table_cells(&self) -> Vec<Cell> {
        let hits = &self.motion.hits;
        let names: Vec<_> = hits.iter().map(|(name, _)| name.as_str()).collect();

        // An empty sum is -0, and adding zero makes it 0.
        let total_impulse = hits.iter().map(|(_, impulse)| impulse).sum::<f32>() + 0.0;

        let mut cells = vec![Cell::Number(self.tick as f64)];
        cells.extend(self.numbers().map(|number| Cell::Number(number.into())));
        cells.push(Cell::Text(names.join("; ")));
        cells.push(Cell::Number(total_impulse.into()));
        cells
    }
}

fn breakpoint_controls(ui: &mut Ui, breakpoints: &mut Breakpoints) {
    if labelled_check(ui, "Pause on a contact", breakpoints.contact) {
        breakpoints.contact = !breakpoints.contact;
    }

    if labelled_check(ui, "Pause above a speed", breakpoints.speed.is_some()) {
        breakpoints.speed = match breakpoints.speed {
            Some(_) => None,
            None => Some(DEFAULT_SPEED_LIMIT),
        };
    }
    if let Some(speed) = &mut breakpoints.speed {
        let field = Number {
            label: "Speed limit",
            range: 0.0..=1e5,
            slider: None,
            width: 50.0,
        };
        field.in_unit("m/s").real(ui, speed);
        ui.label(theme::faint("m/s"));
    }
}

/// A check box with its label after it. Returns whether it was toggled.
fn labelled_check(ui: &mut Ui, label: &str, is_on: bool) -> bool {
    ui.add_space(theme::INDENT);
    let was_toggled = widgets::check(ui, label, is_on);
    ui.label(label);
    was_toggled
}

/// Puts texts in the log's columns. The last column takes the rest of the row.
fn log_cells(ui: &mut Ui, row: Rect, texts: impl IntoIterator<Item = RichText>) {
    for (column, text) in texts.into_iter().enumerate() {
        let mut cell = row.with_min_x(row.left() + theme::GAP + LOG_COLUMN_WIDTH * column as f32);
        if column + 1 < LOG_HEADINGS.len() {
            cell.max.x = cell.left() + LOG_COLUMN_WIDTH;
        }
        widgets::strip(ui, cell).add(Label::new(text).truncate());
    }
}

fn log_table(body: &str, rows: &[LogRow]) -> Table {
    let headings = LOG_HEADINGS.into_iter().chain(["Impulse (N·s)"]);
    Table {
        name: format!("Motion of {body}"),
        headings: headings.map(str::to_owned).collect(),
        rows: rows.iter().map(LogRow::table_cells).collect(),
    }
}

fn show_plots(ui: &mut Ui, context: &mut PanelContext, body: &str) {
    let position = vector_chart(context, body, Axis::linear("Position", "m"), |motion| motion.position);
    let velocity = vector_chart(context, body, Axis::linear("Velocity", "m/s"), |motion| motion.velocity);
    ui.columns_const(|[left, right]| {
        position.show_with_cursor(left, context);
        velocity.show_with_cursor(right, context);
    });
}

/// A chart with a curve for each component of one of the body's vectors.
fn vector_chart(context: &PanelContext, body: &str, y_axis: Axis, vector_of: fn(&BodyMotion) -> [f32; 3]) -> Chart {
    let mut series = Vec::new();
    for (component, name) in ["X", "Y", "Z"].into_iter().enumerate() {
        let color = theme::colors().series[component];
        series.push(Series::over_time(context, name, color, |record| {
            let vector = vector_of(record.motion.as_ref()?);
            Some(vector[component].into())
        }));
    }
    Chart::over_time(format!("{} of {body}", y_axis.name()), y_axis, series)
}
