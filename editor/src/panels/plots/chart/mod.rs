//! The one chart that every pane uses. It has no pan or zoom: it always fits its data, so a change shows at once.

mod axis;
mod series;

use std::ops::RangeInclusive;

pub use axis::Axis;
use eframe::egui::{Label, Pos2, TextWrapMode, Ui, vec2};
use egui_plot::{
    Bar, BarChart, GridMark, HoverPosition, Line, LineStyle, Plot, PlotPoint, PlotTransform, PlotUi, Points, VLine,
};
use series::GHOST_OPACITY;
pub use series::{RunAndGhost, Series, SeriesStyle};

use super::export_button;
use crate::io::table::{Cell, Table};
use crate::ui::{Action, PanelContext, theme, widgets};

/// Grid lines are this many times as far apart as egui_plot's closest. Labels are wider than tall, so X needs more.
const X_GRID_SPACING: f64 = 8.0;
const Y_GRID_SPACING: f64 = 4.0;

/// A linear Y axis reaches up to this value at least, so that noise around zero does not fill the chart.
const MIN_Y_TOP: f64 = 0.01;

/// The share of its bin that a histogram's bar covers.
const BAR_WIDTH_SHARE: f64 = 0.85;

/// The least room around the data, as a share of its extent.
const MIN_MARGIN: f32 = 0.05;

/// Half the width of a long label on the X axis, such as "100 m/s", and the least width of the Y axis, in points.
const X_LABEL_HALF_WIDTH: f32 = 27.0;
const Y_AXIS_WIDTH: f32 = 40.0;

const DOT_RADIUS: f32 = 2.5;
const MARKER_RADIUS: f32 = 5.0;

pub struct Chart {
    pub title: String,
    pub x_axis: Axis,
    pub y_axis: Axis,
    pub series: Vec<Series>,
}

/// A chart as it was drawn in this frame.
pub struct ShownChart {
    x_axis: Axis,
    y_axis: Axis,
    transform: PlotTransform,
    /// Where the chart was clicked, in plot coordinates.
    clicked_at: Option<PlotPoint>,
}

/// A range of plot coordinates along one axis.
#[derive(Clone, Copy)]
struct Extent {
    low: f64,
    high: f64,
}

impl Chart {
    /// A chart with time along its X axis.
    pub fn over_time(title: impl Into<String>, y_axis: Axis, series: Vec<Series>) -> Self {
        Self {
            title: title.into(),
            x_axis: Axis::TIME,
            y_axis,
            series,
        }
    }

    pub fn show(&self, ui: &mut Ui, context: &mut PanelContext) -> ShownChart {
        self.show_parts(ui, context, None)
    }

    /// Shows a chart over time with the timeline's cursor on it. A click seeks to the tick under the pointer.
    pub fn show_with_cursor(&self, ui: &mut Ui, context: &mut PanelContext) {
        let tick_rate = f64::from(context.frame().settings().scene().tick_rate);
        let cursor_seconds = context.frame().tick() as f64 / tick_rate;

        let shown = self.show_parts(ui, context, Some(cursor_seconds));
        if let Some(point) = shown.clicked_at {
            context.request(Action::Seek((point.x * tick_rate).round() as u64));
        }
    }

    /// Shows the title bar, the legend and the plot.
    fn show_parts(&self, ui: &mut Ui, context: &mut PanelContext, cursor_seconds: Option<f64>) -> ShownChart {
        ui.spacing_mut().item_spacing.y = 0.0;
        widgets::toolbar(ui, |ui| widgets::from_right(ui, |ui| self.title_bar(ui, context)));

        let ghosts = self.ghost_series();
        let panel = theme::panel().show(ui, |ui| {
            ui.horizontal_wrapped(|ui| self.legend(ui, &ghosts));
            ui.add_space(theme::GAP);
            self.plot(ui.available_width())
                .show(ui, |plot| self.draw_contents(plot, &ghosts, cursor_seconds))
        });

        ShownChart {
            x_axis: self.x_axis,
            y_axis: self.y_axis,
            transform: panel.inner.transform,
            clicked_at: panel.inner.inner,
        }
    }

    /// The export button comes first, from the right, so that a long title is cut short before it.
    fn title_bar(&self, ui: &mut Ui, context: &mut PanelContext) {
        export_button(ui, context, &self.title, || self.table());
        widgets::strip(ui, ui.available_rect_before_wrap()).add(Label::new(&self.title).truncate());
    }

    fn legend(&self, ui: &mut Ui, ghosts: &[Series]) {
        // Rows are only as tall as their small text, and break between entries.
        ui.spacing_mut().interact_size.y = 14.0;
        ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);

        for series in &self.series {
            widgets::swatch(ui, series.color, &series.name);
        }
        if !ghosts.is_empty() {
            let color = theme::colors().ghost.gamma_multiply(GHOST_OPACITY);
            widgets::swatch(ui, color, "Ghost, pale or dashed");
        }
    }

    /// An empty plot with this chart's axes.
    fn plot(&self, width: f32) -> Plot<'static> {
        let Self { x_axis, y_axis, .. } = *self;

        // A label is centred on its grid line. The margins leave room for one at either end of the data, and a line
        // that is nearer still to the right edge has none.
        let label_share = (X_LABEL_HALF_WIDTH / (width - Y_AXIS_WIDTH)).clamp(0.0, 0.2);
        let x_margin = (label_share / (1.0 - 2.0 * label_share)).max(MIN_MARGIN);
        let x_label = move |mark: GridMark, range: &RangeInclusive<f64>| {
            let share_to_edge = (range.end() - mark.value) / (range.end() - range.start());
            if share_to_edge < 0.9 * f64::from(label_share) {
                String::new()
            } else {
                x_axis.label_at(mark.value)
            }
        };
        let hover_text = move |hover: &HoverPosition| match hover {
            HoverPosition::NearDataPoint {
                plot_name, position, ..
            } => {
                let x = x_axis.label_at(position.x);
                let y = y_axis.label_at(position.y);
                Some(format!("{plot_name}\n{y} at {x}"))
            }
            HoverPosition::Elsewhere { .. } => None,
        };

        let mut plot = Plot::new(&self.title)
            .allow_zoom(false)
            .allow_drag(false)
            .allow_scroll(false)
            .allow_boxed_zoom(false)
            .allow_axis_zoom_drag(false)
            .x_axis_formatter(x_label)
            .set_margin_fraction(vec2(x_margin, MIN_MARGIN))
            .y_axis_formatter(move |mark, _| y_axis.label_at(mark.value))
            .x_grid_spacer(move |input| x_axis.grid_marks(input, X_GRID_SPACING))
            .y_grid_spacer(move |input| y_axis.grid_marks(input, Y_GRID_SPACING))
            .grid_color(theme::colors().edge)
            .label_formatter(hover_text)
            .y_axis_min_width(Y_AXIS_WIDTH);

        // egui_plot fits the data by itself. These two corners widen the view to zero, or to whole powers of ten.
        if let Some(x) = self.x_extent()
            && let Some(y) = self.y_extent()
        {
            plot = plot.include_x(x.low).include_y(y.low);
            plot = plot.include_x(x.high).include_y(y.high);
        }
        plot
    }

    fn x_extent(&self) -> Option<Extent> {
        let data = Extent::of(self.all_coordinates().map(|[x, _]| x))?;
        if self.x_axis.is_logarithmic() {
            Some(data.to_whole_decades())
        } else {
            Some(data)
        }
    }

    fn y_extent(&self) -> Option<Extent> {
        let data = Extent::of(self.all_coordinates().map(|[_, y]| y))?;
        if self.y_axis.is_logarithmic() {
            Some(data.to_whole_decades())
        } else {
            Some(Extent {
                low: data.low.min(0.0),
                high: data.high.max(MIN_Y_TOP),
            })
        }
    }

    /// The plot coordinates of every point, the ghost's too.
    fn all_coordinates(&self) -> impl Iterator<Item = [f64; 2]> + Clone {
        self.series
            .iter()
            .flat_map(|series| series.points.iter().chain(&series.ghost_points))
            .map(|point| self.coordinates_of(*point))
    }

    fn coordinates_of(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [self.x_axis.coordinate_of(x), self.y_axis.coordinate_of(y)]
    }

    /// Draws the ghost's curves, the run's over them, and the cursor. Returns where the plot was clicked.
    fn draw_contents(&self, plot: &mut PlotUi, ghosts: &[Series], cursor_seconds: Option<f64>) -> Option<PlotPoint> {
        for series in ghosts.iter().chain(&self.series) {
            self.draw_series(plot, series);
        }
        if let Some(seconds) = cursor_seconds {
            let cursor = VLine::new("", seconds).color(theme::colors().accent);
            plot.vline(cursor.allow_hover(false));
        }

        if plot.response().clicked() {
            plot.pointer_coordinate()
        } else {
            None
        }
    }

    fn draw_series(&self, plot: &mut PlotUi, series: &Series) {
        let coordinates = || -> Vec<_> { series.points.iter().map(|point| self.coordinates_of(*point)).collect() };
        let line = |style| {
            Line::new(&series.name, coordinates())
                .color(series.color)
                .width(1.4)
                .style(style)
        };
        let dots = |radius: f32| {
            Points::new(&series.name, coordinates())
                .color(series.color)
                .radius(radius)
        };

        match series.style {
            SeriesStyle::Line => plot.line(line(LineStyle::Solid)),
            SeriesStyle::Dashes => plot.line(line(LineStyle::dashed_loose())),
            SeriesStyle::Dots => plot.points(dots(DOT_RADIUS)),
            SeriesStyle::JoinedDots => {
                plot.line(line(LineStyle::Solid));
                plot.points(dots(DOT_RADIUS));
            }
            SeriesStyle::Bars => plot.bar_chart(bar_chart(series, &coordinates())),
            SeriesStyle::Marker => plot.points(dots(MARKER_RADIUS)),
        }
    }

    fn ghost_series(&self) -> Vec<Series> {
        self.series.iter().filter_map(Series::ghost).collect()
    }

    /// The chart's data, with a row for each point of each series.
    fn table(&self) -> Table {
        let ghosts = self.ghost_series();
        let mut rows = Vec::new();
        for series in self.series.iter().chain(&ghosts) {
            for &[x, y] in &series.points {
                rows.push(vec![Cell::Text(series.name.clone()), Cell::Number(x), Cell::Number(y)]);
            }
        }

        Table {
            name: self.title.clone(),
            headings: vec!["Series".to_owned(), self.x_axis.heading(), self.y_axis.heading()],
            rows,
        }
    }
}

impl ShownChart {
    /// Where on the screen a pair of values is drawn.
    pub fn screen_position(&self, [x, y]: [f64; 2]) -> Pos2 {
        let point = PlotPoint::new(self.x_axis.coordinate_of(x), self.y_axis.coordinate_of(y));
        self.transform.position_from_point(&point)
    }
}

impl Extent {
    fn of(coordinates: impl Iterator<Item = f64> + Clone) -> Option<Self> {
        Some(Self {
            low: coordinates.clone().reduce(f64::min)?,
            high: coordinates.reduce(f64::max)?,
        })
    }

    /// Widens a range of logarithms to whole powers of ten, and to one decade at least.
    fn to_whole_decades(self) -> Self {
        let low = self.low.floor();
        Self {
            low,
            high: self.high.ceil().max(low + 1.0),
        }
    }
}

/// Shows charts over time side by side, each with the timeline's cursor.
pub fn show_in_columns(ui: &mut Ui, context: &mut PanelContext, charts: &[Chart]) {
    ui.columns(charts.len(), |columns| {
        for (column, chart) in columns.iter_mut().zip(charts) {
            chart.show_with_cursor(column, context);
        }
    });
}

fn bar_chart(series: &Series, coordinates: &[[f64; 2]]) -> BarChart {
    let bin_width = match coordinates {
        [[first, _], [second, _], ..] => second - first,
        [] | [_] => 1.0,
    };
    let bar = |&[x, y]: &[f64; 2]| Bar::new(x, y).width(bin_width * BAR_WIDTH_SHARE).fill(series.color);
    BarChart::new(&series.name, coordinates.iter().map(bar).collect()).color(series.color)
}
