//! How a box of one material slides down a slope of another.

use eframe::egui::Ui;

use super::chart::{Axis, Chart, Look, Series};
use crate::analysis::{MaterialPair, Slopes};
use crate::ui::{PanelContext, theme};

pub fn headline(slopes: &Slopes, rapier: Option<&Slopes>) -> String {
    let theirs = rapier
        .and_then(|it| it.break_away_angle)
        .map(|degrees| format!("; Rapier {degrees:.1}°"))
        .unwrap_or_default();
    slopes
        .break_away_angle
        .map_or("No slope lets it go".to_owned(), |degrees| {
            format!("It starts to slide at {degrees:.1}°")
        })
        + &theirs
}

/// The run's and the ghost's, then Rapier's.
pub fn plots(
    ui: &mut Ui,
    context: &mut PanelContext,
    (both @ (slopes, _), rapier): ((&Slopes, Option<&Slopes>), Option<&Slopes>),
    pair: &MaterialPair,
) {
    let surface = pair.surface();
    let chart = |title: &str, measured: fn(&Slopes) -> &[[f64; 2]], grip: f32| {
        let ideal = (0..=4 * measured(slopes).last().map_or(0, |[steepest, _]| *steepest as u16)).map(|step| {
            let degrees = f32::from(step) / 4.0;
            let (sine, cosine) = degrees.to_radians().sin_cos();
            let sliding = pair.gravity() * (sine - surface.kinetic_friction * cosine);
            [degrees, if sine < grip * cosine { 0.0 } else { sliding }].map(f64::from)
        });
        let mut series = vec![
            Series::new("Ideal", theme::colors().faint, Look::Dashes, ideal),
            Series::compared("Measured", theme::colors().series[2], Look::Dots, both, |it| {
                measured(it).to_vec()
            }),
        ];
        series.extend(
            rapier.map(|it| Series::new("Rapier", theme::colors().series[3], Look::Line, measured(it).to_vec())),
        );
        Chart {
            title: title.to_owned(),
            axes: [Axis::new("Slope", "°"), Axis::new("Acceleration", "m/s²")],
            series,
        }
    };
    ui.columns_const(|[left, right]| {
        _ = chart(
            "Acceleration from rest, by slope",
            |it| &it.from_rest,
            surface.static_friction.max(surface.kinetic_friction),
        )
        .show(left, context);
        _ = chart("Acceleration once pushed, by slope", |it| &it.pushed, 0.0).show(right, context);
    });
}
