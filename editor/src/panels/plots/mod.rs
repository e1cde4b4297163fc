//! Plots of what the simulation measured.

mod convergence;
mod motion;
mod restitution;

pub use convergence::convergence;
use eframe::egui::{Color32, Ui};
use egui_plot::{GridInput, GridMark, HoverPosition, Plot, PlotUi};
pub use motion::motion;
pub use restitution::Restitution;

use crate::{theme, widgets};

/// A plot's heading and legend, and what its axes measure.
struct Chart<'a> {
    title: &'a str,
    legend: &'a [(&'a str, Color32)],
    units: [&'a str; 2],
}

impl<'a> Chart<'a> {
    /// Plots always fit their data, so that a change shows at once.
    fn show<R>(
        &self,
        ui: &mut Ui,
        style: impl FnOnce(Plot<'a>) -> Plot<'a>,
        draw: impl FnOnce(&mut PlotUi<'a>) -> R + 'a,
    ) -> R {
        widgets::toolbar(ui, |ui| {
            ui.label(self.title);
            ui.add_space(theme::GAP);
            self.legend.iter().for_each(|(label, color)| widgets::swatch(ui, *color, label));
        });
        let [x_unit, y_unit] = self.units;
        let hover = move |hover: &HoverPosition| match hover {
            HoverPosition::NearDataPoint { plot_name, position, .. } => {
                Some(format!("{plot_name}\n{:.3} {y_unit} at {:.3} {x_unit}", position.y, position.x))
            }
            HoverPosition::Elsewhere { .. } => None,
        };
        let tick = |unit: &'a str| move |mark: GridMark, _: &_| format!("{} {unit}", mark.value as f32);
        let plot =
            Plot::new(self.title).allow_zoom(false).allow_drag(false).allow_scroll(false).allow_boxed_zoom(false);
        let plot = plot.allow_axis_zoom_drag(false).x_axis_formatter(tick(x_unit)).y_axis_formatter(tick(y_unit));
        let plot = plot.label_formatter(hover).y_axis_min_width(52.0).grid_color(theme::EDGE);
        let plot = plot.x_grid_spacer(marks(9.0, 0.0)).y_grid_spacer(marks(4.0, 0.0));
        theme::panel().show(ui, |ui| style(plot).show(ui, draw).inner).inner
    }
}

/// Marks at round numbers, at least `room` times as far apart as the plot would allow, and at least `least`.
fn marks(room: f64, least: f64) -> impl Fn(GridInput) -> Vec<GridMark> {
    move |GridInput { bounds: (low, high), base_step_size }| {
        let wanted = (base_step_size * room).max(least);
        let power = 10_f64.powf(wanted.log10().floor());
        let step_size = [1.0, 2.0, 5.0].into_iter().find(|digit| digit * power >= wanted).unwrap_or(10.0) * power;
        let steps = (low / step_size).ceil() as i64..=(high / step_size).floor() as i64;
        steps.take(100).map(|step| GridMark { value: step as f64 * step_size, step_size }).collect()
    }
}
