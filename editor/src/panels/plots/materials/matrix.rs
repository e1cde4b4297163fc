//! The matrix of what every pair of materials has together. Rows are the body's material, and columns are the floor's.

use std::collections::BTreeMap;

use eframe::egui::{Grid, Label, ScrollArea, Ui, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::{Declared, Kind, Value};
use feelwright_runtime::Scene;
use feelwright_runtime::physics::{Solver, Surface};

use super::pair_cell::{Coefficient, PairCell};
use super::pair_choice::{PairChoice, PairNames};
use crate::document::{Edit, ItemKind, key};
use crate::io::table::{Cell, Table};
use crate::panels::plots::export_button;
use crate::ui::{Action, Pane, PanelContext, theme, widgets};
use crate::util::text::sentence;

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

/// The room for a cell's number and its two buttons, in points.
const CELL_WIDTH: f32 = 112.0;
const PICKER_WIDTH: f32 = 132.0;

/// Shows one coefficient of every pair, under the rule that combines it.
pub fn show(ui: &mut Ui, context: &mut PanelContext, choice: &mut PairChoice, coefficient: &mut Coefficient) {
    let scene = context.project.scene();
    widgets::toolbar(ui, |ui| {
        widgets::from_right(ui, |ui| {
            export_button(ui, context, TABLE_NAME, || table(scene));
            let mut row = widgets::strip(ui, ui.available_rect_before_wrap());
            coefficient_picker(&mut row, coefficient);
            rule_picker(&mut row, context, *coefficient);
            let hint = theme::faint("Type or drag in a cell to give that pair its own value");
            row.add(Label::new(hint).truncate());
        });
    });

    theme::panel().show(ui, |ui| {
        ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            Grid::new("pairs").show(ui, |ui| show_rows(ui, context, choice, *coefficient));
        });
    });
}

/// A drop-down list in a toolbar. Returns the index of the option that was picked.
fn picker(ui: &mut Ui, label: &str, current: &str, options: &[String]) -> Option<usize> {
    let (_, rect) = ui.allocate_space(vec2(PICKER_WIDTH, theme::CONTROL));
    let names = options.iter().map(String::as_str);
    let picked = widgets::choice(&mut widgets::strip(ui, rect), label, current, names)?;
    options.iter().position(|option| option == picked)
}

fn coefficient_picker(ui: &mut Ui, shown: &mut Coefficient) {
    let title = |coefficient: Coefficient| sentence(coefficient.field().name);
    if let Some(index) = picker(ui, "Value to show", &title(*shown), &Coefficient::ALL.map(title)) {
        *shown = Coefficient::ALL[index];
    }
}

/// Shows the rule by which two materials' values combine, to change if the solver has a choice of rules.
fn rule_picker(ui: &mut Ui, context: &mut PanelContext, coefficient: Coefficient) {
    let key = match coefficient {
        Coefficient::Restitution => key!(Solver.restitution_rule),
        Coefficient::StaticFriction | Coefficient::KineticFriction => key!(Solver.friction_rule),
        Coefficient::RollingResistance => {
            ui.label("always combines by the maximum");
            return;
        }
    };

    let path = ItemKind::Solver.slot().child(key);
    let kind = Solver::record().field(key).map(|field| &field.kind);
    let (Some(Kind::Choice(get_rules)), Some(Value::Variant(current, _))) = (kind, context.project.value(&path)) else {
        return;
    };

    ui.label("combines by");
    let rules = get_rules();
    let titles: Vec<_> = rules.iter().map(|rule| sentence(rule.name)).collect();
    let picked = ui.add_enabled_ui(context.project.owns(&path), |ui| {
        picker(ui, "Combining rule", &sentence(current), &titles)
    });
    if let Some(index) = picked.inner {
        let label = format!("Set the {}", key.replace('_', " "));
        context.edit(label, Edit::Set(path, rules[index].variant()));
    }
}

fn show_rows(ui: &mut Ui, context: &mut PanelContext, choice: &mut PairChoice, coefficient: Coefficient) {
    let scene = context.project.scene();
    let is_editable = context.project.owns(&ItemKind::MaterialPair.slot());

    // The headings start after an empty corner.
    ui.label("");
    for floor in scene.materials.names() {
        ui.add(Label::new(floor).truncate());
    }

    for row in cells(scene).chunks(scene.materials.len().max(1)) {
        ui.end_row();
        ui.label(row[0].names.body);
        for cell in row {
            let (_, rect) = ui.allocate_space(vec2(CELL_WIDTH, theme::CONTROL));
            let mut strip = widgets::strip(ui, rect);
            strip.spacing_mut().item_spacing.x = 2.0;
            if plot_button(&mut strip, cell) {
                choice.set(cell.names);
                context.request(Action::Reveal(plot_pane(coefficient)));
            }
            strip.add_enabled_ui(is_editable, |ui| cell.show(ui, context, coefficient));
        }
    }
}

/// A button whose tooltip has all of a pair's values. Returns whether it was clicked.
fn plot_button(ui: &mut Ui, cell: &PairCell) -> bool {
    let values = coefficients(cell.surface()).map(|value| format!("{value:.2}"));
    let mut tooltip = format!("Plot {}", cell.names);
    for (heading, value) in TABLE_HEADINGS[2..].iter().zip(&values) {
        tooltip += &format!("\n{heading}: {value}");
    }

    let button = widgets::icon_button(ui, icons::CHART_LINE, &tooltip);
    widgets::named(button, &format!("{}: {}", cell.names, values.join(" "))).clicked()
}

/// The pane that plots what a coefficient does.
fn plot_pane(coefficient: Coefficient) -> Pane {
    match coefficient {
        Coefficient::Restitution => Pane::Restitution,
        Coefficient::StaticFriction | Coefficient::KineticFriction | Coefficient::RollingResistance => Pane::Friction,
    }
}

/// Every pair of a scene's materials, row by row.
fn cells(scene: &Scene) -> Vec<PairCell<'_>> {
    let mut entries = BTreeMap::new();
    for entry @ (_, pair) in scene.material_pairs.iter() {
        entries.entry([pair.first.as_str(), &pair.second]).or_insert(entry);
        entries.entry([pair.second.as_str(), &pair.first]).or_insert(entry);
    }

    let mut cells = Vec::new();
    for (body, body_material) in scene.materials.iter() {
        for (floor, floor_material) in scene.materials.iter() {
            cells.push(PairCell {
                names: PairNames { body, floor },
                by_rule: Surface::between(body_material, floor_material, &scene.physics),
                entry: entries.get(&[body, floor]).copied(),
            });
        }
    }
    cells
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
    for cell in cells(scene) {
        let PairNames { body, floor } = cell.names;
        let mut row = vec![Cell::Text(body.to_owned()), Cell::Text(floor.to_owned())];
        row.extend(coefficients(cell.surface()).map(|value| Cell::Number(value.into())));
        rows.push(row);
    }

    Table {
        name: TABLE_NAME.to_owned(),
        headings: TABLE_HEADINGS.map(str::to_owned).into(),
        rows,
    }
}
