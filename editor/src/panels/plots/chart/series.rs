//! One curve of a chart, with the same curve for the ghost.

use eframe::egui::Color32;
use feelwright_runtime::Scene;

use crate::playback::{RunView, TickRecord};
use crate::ui::{PanelContext, theme};

/// How far a ghost's curve is tinted from the run's colour towards the ghost's. Chosen by trial.
const GHOST_TINT: f32 = 0.45;

/// The opacity of a ghost's curve, and of its entry in the legend.
pub(super) const GHOST_OPACITY: f32 = 0.7;

/// How the points of a series are drawn.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum SeriesStyle {
    Line,
    /// A dashed line, for what a formula or a budget says and not what was measured.
    Dashes,
    Dots,
    JoinedDots,
    /// The bars of a histogram. The points must be evenly spaced.
    Bars,
    /// A large dot, for a single value that should stand out.
    Marker,
}

/// Some data of the run, and the same data of its ghost if it has one.
#[derive(Clone, Copy)]
pub struct RunAndGhost<T> {
    pub run: T,
    pub ghost: Option<T>,
}

impl<'a> RunAndGhost<&'a RunView> {
    /// The run and its ghost as they are at the cursor.
    pub fn at_cursor(context: &PanelContext<'a>) -> Self {
        let (run, ghost) = context.run_views();
        Self { run, ghost }
    }
}

/// A named curve. Its points are `[x, y]` values in the units of the chart's axes.
pub struct Series {
    pub(super) name: String,
    pub(super) color: Color32,
    pub(super) style: SeriesStyle,
    pub(super) points: Vec<[f64; 2]>,
    /// The same curve for the ghost. It is empty if there is no ghost.
    pub(super) ghost_points: Vec<[f64; 2]>,
}

impl Series {
    /// A curve that has no counterpart in the ghost.
    pub fn new(
        name: impl Into<String>,
        color: Color32,
        style: SeriesStyle,
        points: impl IntoIterator<Item = [f64; 2]>,
    ) -> Self {
        Self {
            name: name.into(),
            color,
            style,
            points: points.into_iter().collect(),
            ghost_points: Vec::new(),
        }
    }

    /// The curve that `points_of` makes from the run's data, and the one that it makes from the ghost's.
    pub fn compared<T, Points: IntoIterator<Item = [f64; 2]>>(
        name: &str,
        color: Color32,
        style: SeriesStyle,
        data: RunAndGhost<T>,
        points_of: impl Fn(T) -> Points,
    ) -> Self {
        Self {
            ghost_points: data.ghost.into_iter().flat_map(&points_of).collect(),
            ..Self::new(name, color, style, points_of(data.run))
        }
    }

    /// A line of one measure against time, over the ticks around the cursor. Ticks that give `None` are left out.
    pub fn over_time(
        context: &PanelContext,
        name: &str,
        color: Color32,
        measure: impl Fn(&TickRecord) -> Option<f64>,
    ) -> Self {
        Self::over_time_with_scene(context, name, color, |_, record| measure(record))
    }

    /// Like [`Self::over_time`], for a measure that needs the scene. The ghost's scene may differ from the run's.
    pub fn over_time_with_scene(
        context: &PanelContext,
        name: &str,
        color: Color32,
        measure: impl Fn(&Scene, &TickRecord) -> Option<f64>,
    ) -> Self {
        let measure = &measure;
        let views = RunAndGhost::at_cursor(context);
        Self::compared(name, color, SeriesStyle::Line, views, |view| {
            let scene = view.frame.settings().scene();
            view.records.iter().filter_map(move |record| {
                let seconds = record.tick as f64 / f64::from(scene.tick_rate);
                Some([seconds, measure(scene, record)?])
            })
        })
    }

    /// The run's points.
    pub fn points(&self) -> &[[f64; 2]] {
        &self.points
    }

    /// The ghost's curve as a pale series of its own, unless it is the same as the run's.
    pub(super) fn ghost(&self) -> Option<Self> {
        if self.ghost_points.is_empty() || self.ghost_points == self.points {
            return None;
        }

        let style = match self.style {
            SeriesStyle::Dots | SeriesStyle::Marker => self.style,
            SeriesStyle::Line | SeriesStyle::Dashes | SeriesStyle::JoinedDots | SeriesStyle::Bars => {
                SeriesStyle::Dashes
            }
        };
        let tinted = self.color.lerp_to_gamma(theme::colors().ghost, GHOST_TINT);
        let color = tinted.gamma_multiply(GHOST_OPACITY);
        let name = format!("{} (ghost)", self.name);
        Some(Self::new(name, color, style, self.ghost_points.clone()))
    }
}
