//! How a ball of one material bounces on a floor of another.

use eframe::egui::Ui;

use super::chart::{Axis, Chart, Look, Series};
use crate::analysis::{Bounces, DROP_HEIGHT, MaterialPair};
use crate::ui::{PanelContext, theme};

pub fn headline(bounces: &Bounces, rapier: Option<&Bounces>) -> String {
    let theirs = rapier
        .map(|it| format!("; Rapier {:.2} m", it.rebound * DROP_HEIGHT))
        .unwrap_or_default();
    format!(
        "Dropped {DROP_HEIGHT} m, it rebounds {:.2} m{theirs}",
        bounces.rebound * DROP_HEIGHT
    )
}

/// The run's and the ghost's, then Rapier's.
pub fn plots(
    ui: &mut Ui,
    context: &mut PanelContext,
    (both @ (bounces, _), rapier): ((&Bounces, Option<&Bounces>), Option<&Bounces>),
    pair: &MaterialPair,
) {
    let ([current, _, color, ..], percent) = (theme::colors().series, |[x, share]: [f64; 2]| [x, share * 100.0]);
    let measured = |points: fn(&Bounces) -> &[[f64; 2]]| {
        Series::compared("Measured", color, Look::Dots, both, |it| {
            points(it).iter().copied().map(percent)
        })
    };
    let ideal = |points: Vec<[f32; 2]>| {
        Series::new(
            "Ideal",
            theme::colors().faint,
            Look::Dashes,
            points.into_iter().map(|it| percent(it.map(f64::from))),
        )
    };
    let rebound = |step: u8| {
        let mut pair = pair.clone();
        pair.body.restitution = f32::from(step) / 100.0;
        [pair.body.restitution, pair.surface().restitution.powi(2)]
    };
    let (kept, least) = (
        pair.surface().restitution,
        pair.solver.bounce_threshold.clamp(0.1, 100.0),
    );
    let now = Series::new(
        "Now",
        current,
        Look::Mark,
        [percent([pair.body.restitution.into(), bounces.rebound.into()])],
    );
    let charts = [
        (
            "Height over time",
            [Axis::TIME, Axis::new("Height", "m")],
            vec![Series::compared("Measured", color, Look::Line, both, |it| {
                it.heights.clone()
            })],
        ),
        (
            "Rebound by the ball's restitution",
            [Axis::new("Restitution", ""), Axis::new("Rebound", "%")],
            vec![
                ideal((0..=100).map(rebound).collect()),
                measured(|it| &it.by_restitution),
                now,
            ],
        ),
        (
            "Speed kept by impact speed",
            [
                Axis::logarithmic("Impact speed", "m/s", 0.1),
                Axis::new("Speed kept", "%"),
            ],
            vec![
                ideal(vec![[0.1, 0.0], [least, 0.0], [least, kept], [100.0, kept]]),
                measured(|it| &it.by_speed),
            ],
        ),
    ];
    let theirs = rapier.map(|it| {
        let shares = |points: &[[f64; 2]]| points.iter().copied().map(percent).collect();
        [it.heights.clone(), shares(&it.by_restitution), shares(&it.by_speed)]
    });
    ui.columns(charts.len(), |columns| {
        for (place, (ui, (title, axes, mut series))) in columns.iter_mut().zip(charts).enumerate() {
            series.extend(
                theirs
                    .iter()
                    .map(|it| Series::new("Rapier", theme::colors().series[3], Look::Line, it[place].clone())),
            );
            _ = Chart {
                title: title.to_owned(),
                axes,
                series,
            }
            .show(ui, context);
        }
    });
}
