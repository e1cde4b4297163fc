//! The one plot that every pane uses. It always fits its data, so that a change shows at once.

use eframe::egui::{Color32, Label, Pos2, Ui};
use egui_plot::{
    GridInput, GridMark, HoverPosition, Line, LineStyle, Plot, PlotPoint, PlotTransform, PlotUi, Points, VLine,
};

use feelwright_runtime::Scene;

use crate::io::table::{Cell, Table};
use crate::playback::TickRecord;
use crate::ui::{Action, PanelContext, theme, widgets};

#[derive(Clone, Copy)]
pub struct Axis {
    pub name: &'static str,
    pub unit: &'static str,
    /// On a logarithmic axis, what anything smaller is drawn as.
    floor: Option<f64>,
    /// Its marks are at least this far apart.
    finest: f64,
}

impl Axis {
    pub const TIME: Self = Self::new("Time", "s");

    pub const fn new(name: &'static str, unit: &'static str) -> Self {
        Self {
            name,
            unit,
            floor: None,
            finest: 0.0,
        }
    }

    pub const fn counting(name: &'static str) -> Self {
        Self {
            finest: 1.0,
            ..Self::new(name, "")
        }
    }

    pub const fn logarithmic(name: &'static str, unit: &'static str, floor: f64) -> Self {
        Self {
            name,
            unit,
            floor: Some(floor),
            finest: 1.0,
        }
    }

    fn place(self, value: f64) -> f64 {
        self.floor.map_or(value, |floor| value.max(floor).log10())
    }

    /// The value at a place, to four figures, with its unit.
    fn read(self, place: f64) -> String {
        let value = if self.floor.is_some() {
            10_f64.powf(place)
        } else {
            place
        };
        let value: f32 = format!("{value:.3e}").parse().unwrap_or_default();
        let number = match value.abs() {
            size if size > 0.0 && size < 1e-3 => format!("{value:e}"),
            1e6.. => format!("{}M", value / 1e6),
            1e4.. => format!("{}k", value / 1e3),
            _ => value.to_string(),
        };
        format!("{number} {}", self.unit).trim_end().to_owned()
    }

    /// Marks at round numbers, at least `room` times as far apart as the plot would allow.
    fn marks(self, room: f64) -> impl Fn(GridInput) -> Vec<GridMark> {
        move |GridInput {
                  bounds: (low, high),
                  base_step_size,
              }| {
            let wanted = (base_step_size * room).max(self.finest);
            let power = 10_f64.powf(wanted.log10().floor());
            let step_size = [1.0, 2.0, 5.0]
                .into_iter()
                .find(|digit| digit * power >= wanted)
                .unwrap_or(10.0)
                * power;
            let steps = (low / step_size).ceil() as i64..=(high / step_size).floor() as i64;
            steps
                .take(100)
                .map(|step| GridMark {
                    value: step as f64 * step_size,
                    step_size,
                })
                .collect()
        }
    }

    fn heading(self) -> String {
        if self.unit.is_empty() {
            self.name.to_owned()
        } else {
            format!("{} ({})", self.name, self.unit)
        }
    }
}

#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Look {
    Line,
    /// For what a formula says, as against what was measured.
    Dashes,
    Dots,
    JoinedDots,
    /// Evenly spaced.
    Bars,
    /// One value to notice.
    Mark,
}

pub struct Series {
    name: String,
    color: Color32,
    look: Look,
    points: Vec<[f64; 2]>,
    /// The same for the ghost.
    ghost: Vec<[f64; 2]>,
}

impl Series {
    pub fn new(
        name: impl Into<String>,
        color: Color32,
        look: Look,
        points: impl IntoIterator<Item = [f64; 2]>,
    ) -> Self {
        Self {
            name: name.into(),
            color,
            look,
            points: points.into_iter().collect(),
            ghost: Vec::new(),
        }
    }

    /// A curve of something, and of the same for the ghost if there is one.
    pub fn compared<T, P: IntoIterator<Item = [f64; 2]>>(
        name: &str,
        color: Color32,
        look: Look,
        (now, ghost): (T, Option<T>),
        curve: impl Fn(T) -> P,
    ) -> Self {
        Self {
            ghost: ghost.into_iter().flat_map(&curve).collect(),
            ..Self::new(name, color, look, curve(now))
        }
    }

    /// Of the ticks around the cursor.
    pub fn over_time(
        context: &PanelContext,
        name: &str,
        color: Color32,
        measure: impl Fn(&TickRecord) -> Option<f64>,
    ) -> Self {
        Self::over_time_in(context, name, color, |_, record| measure(record))
    }

    /// The same, for a measure that depends on the run's scene.
    pub fn over_time_in(
        context: &PanelContext,
        name: &str,
        color: Color32,
        measure: impl Fn(&Scene, &TickRecord) -> Option<f64>,
    ) -> Self {
        Self::compared(name, color, Look::Line, context.run_views(), |run_view| {
            let (scene, measure) = (run_view.frame.settings().scene(), &measure);
            run_view
                .records
                .iter()
                .filter_map(move |it| Some([it.tick as f64 / f64::from(scene.tick_rate), measure(scene, it)?]))
        })
    }

    pub fn points(&self) -> &[[f64; 2]] {
        &self.points
    }

    /// The ghost's as one of its own, where it is another.
    fn of_ghost(&self) -> Option<Self> {
        let look = if matches!(self.look, Look::Dots | Look::Mark) {
            self.look
        } else {
            Look::Dashes
        };
        let color = self
            .color
            .lerp_to_gamma(theme::colors().ghost, 0.45)
            .gamma_multiply(0.7);
        (!self.ghost.is_empty() && self.ghost != self.points)
            .then(|| Self::new(format!("{} (ghost)", self.name), color, look, self.ghost.clone()))
    }
}

pub struct Chart {
    pub title: String,
    pub axes: [Axis; 2],
    pub series: Vec<Series>,
}

impl Chart {
    /// Returns what turns a pair of values into a place on the screen.
    pub fn show(&self, ui: &mut Ui, context: &mut PanelContext) -> impl Fn([f64; 2]) -> Pos2 + use<> {
        let ([x, y], (transform, _)) = (self.axes, self.plot(ui, context, None));
        move |values| transform.position_from_point(&PlotPoint::new(x.place(values[0]), y.place(values[1])))
    }

    /// With the timeline's cursor on it. A click goes to that tick.
    pub fn show_over_time(&self, ui: &mut Ui, context: &mut PanelContext) {
        let rate = f64::from(context.frame().settings().scene().tick_rate);
        let (_, clicked) = self.plot(ui, context, Some(context.frame().tick() as f64 / rate));
        context
            .requests
            .actions
            .extend(clicked.map(|point| Action::Seek((point.x * rate).round() as u64)));
    }

    fn plot(&self, ui: &mut Ui, context: &mut PanelContext, cursor: Option<f64>) -> (PlotTransform, Option<PlotPoint>) {
        ui.spacing_mut().item_spacing.y = 0.0;
        widgets::toolbar(ui, |ui| {
            widgets::from_right(ui, |ui| {
                super::export_button(ui, context, &self.title, || self.table());
                widgets::strip(ui, ui.available_rect_before_wrap()).add(Label::new(&self.title).truncate());
            });
        });
        let ([x, y], ghosts) = (self.axes, self.ghosts());
        let hover = move |hover: &HoverPosition| match hover {
            HoverPosition::NearDataPoint {
                plot_name, position, ..
            } => Some(format!("{plot_name}\n{} at {}", y.read(position.y), x.read(position.x))),
            HoverPosition::Elsewhere { .. } => None,
        };
        let plot = Plot::new(&self.title)
            .allow_zoom(false)
            .allow_drag(false)
            .allow_scroll(false)
            .allow_boxed_zoom(false)
            .allow_axis_zoom_drag(false);
        let plot = plot
            .x_axis_formatter(move |mark, _| x.read(mark.value))
            .y_axis_formatter(move |mark, _| y.read(mark.value));
        let plot = plot
            .x_grid_spacer(x.marks(8.0))
            .y_grid_spacer(y.marks(4.0))
            .grid_color(theme::colors().edge)
            .label_formatter(hover);
        let plot = self
            .span()
            .into_iter()
            .fold(plot.y_axis_min_width(40.0), |plot, [x, y]| {
                plot.include_x(x).include_y(y)
            });
        let shown = theme::panel().show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                (ui.spacing_mut().interact_size.y, ui.style_mut().wrap_mode) =
                    (14.0, Some(eframe::egui::TextWrapMode::Extend));
                self.series
                    .iter()
                    .for_each(|series| widgets::swatch(ui, series.color, &series.name));
                if !ghosts.is_empty() {
                    widgets::swatch(ui, theme::colors().ghost.gamma_multiply(0.7), "Ghost, pale or dashed");
                }
            });
            ui.add_space(theme::GAP);
            plot.show(ui, |plot| {
                ghosts
                    .iter()
                    .chain(&self.series)
                    .for_each(|series| self.draw(plot, series));
                cursor
                    .into_iter()
                    .for_each(|at| plot.vline(VLine::new("", at).color(theme::colors().accent).allow_hover(false)));
                plot.pointer_coordinate().filter(|_| plot.response().clicked())
            })
        });
        (shown.inner.transform, shown.inner.inner)
    }

    /// Two corners that the plot takes in besides its data: zero on a plain Y axis, and whole decades on a logarithmic one.
    fn span(&self) -> Vec<[f64; 2]> {
        let ends = [0, 1].map(|axis| {
            let places = || {
                self.series
                    .iter()
                    .flat_map(|it| it.points.iter().chain(&it.ghost))
                    .map(|point| self.axes[axis].place(point[axis]))
            };
            let (low, high) = (places().reduce(f64::min)?, places().reduce(f64::max)?);
            Some(match self.axes[axis].floor {
                Some(_) => [low.floor(), high.ceil().max(low.floor() + 1.0)],
                None if axis == 1 => [low.min(0.0), high.max(0.01)],
                None => [low, high],
            })
        });
        ends[0]
            .zip(ends[1])
            .map_or_else(Vec::new, |(x, y)| vec![[x[0], y[0]], [x[1], y[1]]])
    }

    fn draw(
        &self,
        plot: &mut PlotUi,
        Series {
            name,
            color,
            look,
            points,
            ..
        }: &Series,
    ) {
        let points = || {
            points
                .iter()
                .map(|point| [0, 1].map(|axis| self.axes[axis].place(point[axis])))
                .collect::<Vec<_>>()
        };
        if *look == Look::Bars {
            let points = points();
            let width = points.get(1).map_or(1.0, |second| second[0] - points[0][0]) * 0.85;
            let bars = points
                .iter()
                .map(|[x, y]| egui_plot::Bar::new(*x, *y).width(width).fill(*color))
                .collect();
            return plot.bar_chart(egui_plot::BarChart::new(name, bars).color(*color));
        }
        let style = if *look == Look::Dashes {
            LineStyle::dashed_loose()
        } else {
            LineStyle::Solid
        };
        if matches!(look, Look::Line | Look::Dashes | Look::JoinedDots) {
            plot.line(Line::new(name, points()).color(*color).width(1.4).style(style));
        }
        if !matches!(look, Look::Line | Look::Dashes) {
            plot.points(
                Points::new(name, points())
                    .color(*color)
                    .radius(if *look == Look::Mark { 5.0 } else { 2.5 }),
            );
        }
    }

    fn ghosts(&self) -> Vec<Series> {
        self.series.iter().filter_map(Series::of_ghost).collect()
    }

    fn table(&self) -> Table {
        let ghosts = self.ghosts();
        let rows = self.series.iter().chain(&ghosts).flat_map(|it| {
            it.points
                .iter()
                .map(|[x, y]| vec![Cell::Text(it.name.clone()), Cell::Number(*x), Cell::Number(*y)])
        });
        Table {
            name: self.title.clone(),
            headings: vec!["Series".to_owned(), self.axes[0].heading(), self.axes[1].heading()],
            rows: rows.collect(),
        }
    }
}
