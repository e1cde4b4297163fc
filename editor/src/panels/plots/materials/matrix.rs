//! The matrix of what every pair of materials combines to. Rows are the body's material, and columns are the floor's.

use eframe::egui::text::LayoutJob;
use eframe::egui::{Align, Button, FontSelection, Grid, Response, RichText, ScrollArea, Ui};
use feelwright_runtime::Scene;
use feelwright_runtime::physics::Surface;

use super::pair_choice::{PairChoice, PairNames};
use crate::io::table::{Cell, Table};
use crate::panels::plots::export_button;
use crate::ui::{Action, Pane, PanelContext, theme, widgets};

const TABLE_NAME: &str = "Material pairs";

/// The two names, then what [`coefficients`] returns.
const TABLE_HEADINGS: [&str; 6] = [
    "Material",
    "On",
    "Restitution",
    "Static friction",
    "Kinetic friction",
    "Rolling resistance",
];

/// Shows the matrix. A click on a cell chooses its pair, and brings up the restitution pane.
pub fn show(ui: &mut Ui, context: &mut PanelContext, choice: &mut PairChoice) {
    let scene = context.project.settings().scene();
    widgets::toolbar(ui, |ui| {
        ui.label(theme::strong("Restitution"));
        ui.label(theme::faint(
            "over static friction, kinetic friction and rolling resistance. Click a pair to plot it.",
        ));
        widgets::from_right(ui, |ui| export_button(ui, context, TABLE_NAME, || table(scene)));
    });

    theme::panel().show(ui, |ui| {
        ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            let grid = Grid::new("pairs").min_col_width(60.0);
            grid.show(ui, |ui| show_rows(ui, context, choice));
        });
    });
}

fn show_rows(ui: &mut Ui, context: &mut PanelContext, choice: &mut PairChoice) {
    let scene = context.project.settings().scene();

    // The headings start after an empty corner.
    ui.label("");
    for floor in scene.materials.names() {
        ui.label(floor);
    }

    for (body, body_material) in scene.materials.iter() {
        ui.end_row();
        ui.label(body);
        for (floor, floor_material) in scene.materials.iter() {
            let names = PairNames { body, floor };
            let surface = Surface::between(body_material, floor_material, &scene.physics);
            if pair_button(ui, names, surface).clicked() {
                choice.set(names);
                context.request(Action::Reveal(Pane::Restitution));
            }
        }
    }
}

/// A cell with the restitution over the other three coefficients. The bouncier the pair, the stronger its colour.
fn pair_button(ui: &mut Ui, PairNames { body, floor }: PairNames, surface: Surface) -> Response {
    let colors = theme::colors();
    let [restitution, frictions @ ..] = coefficients(surface).map(|value| format!("{value:.2}"));

    let lines = [
        theme::strong(format!("{restitution}\n")),
        RichText::new(frictions.join("  ")).small().color(colors.text),
    ];
    let mut text = LayoutJob::default();
    for line in lines {
        line.append_to(&mut text, ui.style(), FontSelection::default(), Align::default());
    }

    let fill = colors.field.lerp_to_gamma(colors.accent_fill, surface.restitution);
    let label = format!("{body} on {floor}: {restitution} {}", frictions.join(" "));
    widgets::named(ui.add(Button::new(text).fill(fill)), &label)
}

fn coefficients(surface: Surface) -> [f32; 4] {
    // A body that breaks away is stopped again by a greater kinetic friction, so that is what holds it.
    let holding_friction = surface.static_friction.max(surface.kinetic_friction);
    [
        surface.restitution,
        holding_friction,
        surface.kinetic_friction,
        surface.rolling_resistance,
    ]
}

/// The matrix as it is exported, with a row for each pair.
fn table(scene: &Scene) -> Table {
    let mut rows = Vec::new();
    for (body, body_material) in scene.materials.iter() {
        for (floor, floor_material) in scene.materials.iter() {
            let surface = Surface::between(body_material, floor_material, &scene.physics);
            let mut row = vec![Cell::Text(body.to_owned()), Cell::Text(floor.to_owned())];
            row.extend(coefficients(surface).map(|value| Cell::Number(value.into())));
            rows.push(row);
        }
    }

    Table {
        name: TABLE_NAME.to_owned(),
        headings: TABLE_HEADINGS.map(str::to_owned).into(),
        rows,
    }
}
