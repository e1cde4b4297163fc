//! How far each of the solver's passes has to correct the scene.

use eframe::egui::Ui;
use egui_plot::{HoverPosition, Line, Plot, Points};
use feelwright_params::ParamPath;
use feelwright_runtime::physics::{Pass, PassKind};

use super::{Chart, marks};
use crate::panels::Desk;
use crate::{theme, widgets};

/// Smaller residuals are rounding, and are drawn at this.
const FLOOR: f32 = 1e-8;

pub fn convergence(ui: &mut Ui, desk: &mut Desk) {
    desk.watch.convergence = true;
    let passes = &desk.simulation.shown().passes;
    let Some(last) = passes.last().filter(|_| passes.iter().any(|pass| pass.residual > 0.0)) else {
        return widgets::hint(
            ui,
            "The solver has nothing to do at this tick. Play or scrub to one where bodies touch.",
        );
    };
    widgets::toolbar(ui, |ui| {
        ui.label(theme::strong(format!("{} passes leave a residual of {:.1e} m/s", passes.len(), last.residual)));
        let solver = ParamPath::new(["physics"]);
        if desk.project.owns(&solver) && widgets::from_right(ui, |ui| ui.button("Edit the solver").clicked()) {
            desk.select(solver);
        }
    });
    let points = |keep: &dyn Fn(&Pass) -> bool| -> Vec<[f64; 2]> {
        let kept = (1_u32..).zip(passes).filter(|(_, pass)| keep(pass));
        kept.map(|(place, pass)| [place.into(), pass.residual.max(FLOOR).log10().into()]).collect()
    };
    let [relax, _, solve] = theme::SERIES;
    let kinds = [("Solve", solve, PassKind::Solve), ("Relax", relax, PassKind::Relax)];
    let legend = kinds.map(|(name, color, _)| (name, color));
    let title = "Largest correction in each pass, with every body woken";
    Chart { title, legend: &legend, units: ["", ""] }.show(ui, logarithmic, |plot| {
        for substep in 0..=last.substep {
            plot.line(Line::new("", points(&|pass| pass.substep == substep)).color(theme::FAINT).allow_hover(false));
        }
        for (name, color, kind) in kinds {
            plot.points(Points::new(name, points(&|pass| pass.kind == kind)).color(color).radius(3.0));
        }
    });
}

fn logarithmic(plot: Plot) -> Plot {
    let hover = |hover: &HoverPosition| match hover {
        HoverPosition::NearDataPoint { plot_name, position, .. } => {
            Some(format!("{plot_name}, pass {}\n{:.2e} m/s", position.x, 10_f64.powf(position.y)))
        }
        HoverPosition::Elsewhere { .. } => None,
    };
    let plot = plot.x_grid_spacer(marks(9.0, 1.0)).y_grid_spacer(marks(4.0, 1.0));
    plot.y_axis_formatter(|mark, _| format!("1e{} m/s", mark.value))
        .label_formatter(hover)
        .include_y(0.0)
        .include_y(-6.0)
}
