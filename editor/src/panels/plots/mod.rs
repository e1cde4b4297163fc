//! Plots of what the simulation measured.

mod convergence;
mod motion;
mod restitution;

pub use convergence::convergence;
use eframe::egui::{Color32, Ui};
use egui_plot::{HoverPosition, Plot, PlotUi};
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
        let tick = |unit: &'a str| move |mark: egui_plot::GridMark, _: &_| format!("{} {unit}", mark.value as f32);
        let plot =
            Plot::new(self.title).allow_zoom(false).allow_drag(false).allow_scroll(false).allow_boxed_zoom(false);
        let plot = plot.allow_axis_zoom_drag(false).x_axis_formatter(tick(x_unit)).y_axis_formatter(tick(y_unit));
        let plot = plot.label_formatter(hover).y_axis_min_width(52.0).grid_color(theme::EDGE);
        theme::panel().show(ui, |ui| style(plot).show(ui, draw).inner).inner
    }
}
