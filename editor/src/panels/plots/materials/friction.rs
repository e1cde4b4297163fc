//! Charts of how a box of one material slides down a slope of another.

use eframe::egui::Ui;

use super::experiment::{Results, ideal_series};
use crate::analysis::{MaterialPair, Slopes};
use crate::panels::plots::chart::{Axis, Chart, SeriesStyle};
use crate::ui::PanelContext;

/// The ideal curve has this many points to a degree, so that its jump at the break-away angle looks upright.
const IDEAL_POINTS_PER_DEGREE: u16 = 4;

/// How the box starts.
#[derive(Clone, Copy)]
enum Start {
    AtRest,
    Pushed,
}

pub fn headline(results: &Results<Slopes>) -> String {
    let mut headline = match results.measured.run.break_away_angle {
        Some(degrees) => format!("It starts to slide at {degrees:.1}°"),
        None => "No slope lets it go".to_owned(),
    };
    if let Some(degrees) = results.rapier.and_then(|slopes| slopes.break_away_angle) {
        headline += &format!("; Rapier {degrees:.1}°");
    }
    headline
}

pub fn show_charts(ui: &mut Ui, context: &mut PanelContext, results: &Results<Slopes>, pair: &MaterialPair) {
    ui.columns_const(|[left, right]| {
        acceleration_chart(results, pair, Start::AtRest).show(left, context);
        acceleration_chart(results, pair, Start::Pushed).show(right, context);
    });
}

fn acceleration_chart(results: &Results<Slopes>, pair: &MaterialPair, start: Start) -> Chart {
    // The ideal curve goes as far as the measured one.
    let last_measured = start.curve_in(results.measured.run).last();
    let steepest = last_measured.map_or(0, |[degrees, _]| *degrees as u16);
    let ideal = (0..=IDEAL_POINTS_PER_DEGREE * steepest).map(|step| {
        let degrees = f32::from(step) / f32::from(IDEAL_POINTS_PER_DEGREE);
        [degrees.into(), ideal_acceleration(pair, start, degrees).into()]
    });

    let points_of = |slopes: &Slopes| start.curve_in(slopes).to_vec();
    let mut series = vec![
        ideal_series(ideal),
        results.measured_series(SeriesStyle::Dots, points_of),
    ];
    series.extend(results.rapier_series(points_of));

    let title = match start {
        Start::AtRest => "Acceleration from rest, by slope",
        Start::Pushed => "Acceleration once pushed, by slope",
    };
    Chart {
        title: title.to_owned(),
        x_axis: Axis::linear("Slope", "°"),
        y_axis: Axis::linear("Acceleration", "m/s²"),
        series,
    }
}

/// Coulomb friction on a slope θ. A box at rest stays while sin θ < μs cos θ, and one that slides has
/// a = g (sin θ − μk cos θ).
fn ideal_acceleration(pair: &MaterialPair, start: Start, degrees: f32) -> f32 {
    let surface = pair.surface();
    let holding_friction = match start {
        Start::AtRest => surface.static_friction.max(surface.kinetic_friction),
        Start::Pushed => 0.0,
    };

    let (sine, cosine) = degrees.to_radians().sin_cos();
    if sine < holding_friction * cosine {
        0.0
    } else {
        pair.gravity() * (sine - surface.kinetic_friction * cosine)
    }
}

impl Start {
    fn curve_in(self, slopes: &Slopes) -> &[[f64; 2]] {
        match self {
            Self::AtRest => &slopes.from_rest,
            Self::Pushed => &slopes.pushed,
        }
    }
}
