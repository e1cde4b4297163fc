//! Charts of how a ball of one material bounces on a floor of another.

use eframe::egui::Ui;

use super::experiment::{Results, ideal_series};
use crate::analysis::{Bounces, DROP_HEIGHT, MaterialPair};
use crate::panels::plots::chart::{Axis, Chart, Series, SeriesStyle};
use crate::ui::{PanelContext, theme};

/// The ideal rebound is worked out for restitutions from 0 to 1 in this many steps.
const IDEAL_STEPS: u8 = 100;

/// The slowest and the fastest impact that the experiment measures, in metres a second.
const MIN_IMPACT_SPEED: f32 = 0.1;
const MAX_IMPACT_SPEED: f32 = 100.0;

pub fn headline(results: &Results<Bounces>) -> String {
    let height = results.measured.run.rebound * DROP_HEIGHT;
    let mut headline = format!("Dropped {DROP_HEIGHT} m, it rebounds {height:.2} m");
    if let Some(rapier) = results.rapier {
        headline += &format!("; Rapier {:.2} m", rapier.rebound * DROP_HEIGHT);
    }
    headline
}

pub fn show_charts(ui: &mut Ui, context: &mut PanelContext, results: &Results<Bounces>, pair: &MaterialPair) {
    let charts = [
        height_chart(results),
        rebound_chart(results, pair),
        speed_chart(results, pair),
    ];
    ui.columns(charts.len(), |columns| {
        for (column, chart) in columns.iter_mut().zip(&charts) {
            chart.show(column, context);
        }
    });
}

fn height_chart(results: &Results<Bounces>) -> Chart {
    let points_of = |bounces: &Bounces| bounces.heights.clone();
    let mut series = vec![results.measured_series(SeriesStyle::Line, points_of)];
    series.extend(results.rapier_series(points_of));

    Chart::over_time("Height over time", Axis::linear("Height", "m"), series)
}

/// The height of the first bounce, for each restitution that the ball's material, or the pair itself, could have.
fn rebound_chart(results: &Results<Bounces>, pair: &MaterialPair) -> Chart {
    // Height goes with the square of speed, so a pair with restitution e rebounds to e² of the drop.
    let ideal = (0..=IDEAL_STEPS).map(|step| {
        let restitution = f32::from(step) / f32::from(IDEAL_STEPS);
        let rebound = pair.with_restitution(restitution).surface().restitution.powi(2);
        in_percent([restitution.into(), rebound.into()])
    });

    let (owner, restitution) = match pair.own_restitution() {
        Some(own) => ("pair", own),
        None => ("ball", pair.body.restitution),
    };
    let current = in_percent([restitution.into(), results.measured.run.rebound.into()]);
    let points_of = |bounces: &Bounces| curve_in_percent(&bounces.by_restitution);
    let mut series = vec![
        ideal_series(ideal),
        results.measured_series(SeriesStyle::Dots, points_of),
        Series::new("Now", theme::colors().series[0], SeriesStyle::Marker, [current]),
    ];
    series.extend(results.rapier_series(points_of));

    Chart {
        title: format!("Rebound by the {owner}'s restitution"),
        x_axis: Axis::linear("Restitution", ""),
        y_axis: Axis::linear("Rebound", "%"),
        series,
    }
}

/// The share of its speed that the ball keeps, for each speed of impact.
fn speed_chart(results: &Results<Bounces>, pair: &MaterialPair) -> Chart {
    // The ideal is a step: no bounce below the solver's threshold, and the whole restitution above it.
    let restitution = pair.surface().restitution;
    let threshold = pair.solver.bounce_threshold.clamp(MIN_IMPACT_SPEED, MAX_IMPACT_SPEED);
    let corners = [
        [MIN_IMPACT_SPEED, 0.0],
        [threshold, 0.0],
        [threshold, restitution],
        [MAX_IMPACT_SPEED, restitution],
    ];
    let ideal = corners.map(|corner| in_percent(corner.map(f64::from)));

    let points_of = |bounces: &Bounces| curve_in_percent(&bounces.by_speed);
    let mut series = vec![
        ideal_series(ideal),
        results.measured_series(SeriesStyle::Dots, points_of),
    ];
    series.extend(results.rapier_series(points_of));

    Chart {
        title: "Speed kept by impact speed".to_owned(),
        x_axis: Axis::logarithmic("Impact speed", "m/s", 0.1),
        y_axis: Axis::linear("Speed kept", "%"),
        series,
    }
}

/// Turns a point's Y from a share into a percentage.
fn in_percent([x, share]: [f64; 2]) -> [f64; 2] {
    [x, share * 100.0]
}

fn curve_in_percent(points: &[[f64; 2]]) -> Vec<[f64; 2]> {
    points.iter().copied().map(in_percent).collect()
}
