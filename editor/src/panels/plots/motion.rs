//! The selected body's position and velocity around the cursor.

use eframe::egui::Ui;
use egui_plot::{Line, VLine};

use super::Chart;
use crate::app::Action;
use crate::panels::Desk;
use crate::project::Thing;
use crate::sim::Motion;
use crate::{theme, widgets};

pub fn motion(ui: &mut Ui, desk: &mut Desk) {
    let Some(body) = desk.selected(Thing::Body) else {
        return widgets::hint(ui, "Select a body to plot its position and velocity.");
    };
    desk.watch.body = Some(body.to_owned());
    ui.columns_const(|[left, right]| {
        plot(left, desk, &format!("Position of {body}"), "m", |motion| motion.position);
        plot(right, desk, &format!("Velocity of {body}"), "m/s", |motion| motion.velocity);
    });
}

/// A click on it goes to that tick.
fn plot(ui: &mut Ui, desk: &mut Desk, title: &str, unit: &str, measure: fn(&Motion) -> [f32; 3]) {
    let (shown, rate) = (desk.simulation.shown(), f64::from(desk.frame().settings().scene().tick_rate));
    let legend: [_; 3] = std::array::from_fn(|axis| (["X", "Y", "Z"][axis], theme::SERIES[axis]));
    let clicked = Chart { title, legend: &legend, units: ["s", unit] }.show(
        ui,
        |plot| plot.include_y(0.0).include_y(0.1),
        |plot| {
            for (axis, (name, color)) in legend.into_iter().enumerate() {
                let points: Vec<_> =
                    shown.motion.iter().map(|it| [it.tick as f64 / rate, measure(it)[axis].into()]).collect();
                plot.line(Line::new(name, points).color(color).width(1.4));
            }
            plot.vline(VLine::new("", shown.frame.tick() as f64 / rate).color(theme::ACCENT).allow_hover(false));
            plot.pointer_coordinate().filter(|_| plot.response().clicked())
        },
    );
    desk.actions.extend(clicked.map(|point| Action::Seek((point.x * rate).round() as u64)));
}
