//! The checklist of a character's meshes, and the height of its model.

use std::collections::BTreeSet;

use eframe::egui::{Label, RichText, Ui, vec2};
use feelwright_runtime::Character;

use crate::document::{Edit, ItemKind, key};
use crate::panels::viewport::{PERSON_HEIGHT, drawn_height_range};
use crate::ui::widgets::Row;
use crate::ui::{PanelContext, theme, widgets};
use crate::util::text::fixed;

/// How tall the selected character's model is, with the switch that shows it beside a figure in the viewport.
pub fn show_height(ui: &mut Ui, context: &mut PanelContext) {
    let name = context.selected(ItemKind::Character).unwrap_or_default();
    let Some([lowest, highest]) = drawn_height_range(context.project, name) else {
        return;
    };

    let height = Row {
        tooltip: "The height of the meshes that are shown, in the rest pose and at the character's scale.",
        ..Row::new("Model height", "m")
    };
    height.readout(ui, &[fixed(highest - lowest, 2)]);

    let label = format!("Beside a {PERSON_HEIGHT} m figure");
    let comparison = Row {
        tooltip: "Draws a person beside the selected character in the viewport, to judge its scale by.",
        ..Row::new("Compare", "")
    };
    comparison.show(ui, |ui| {
        let is_shown = &mut context.view_state.shows_height_figure;
        if widgets::check(ui, &label, *is_shown) {
            *is_shown = !*is_shown;
        }
        ui.add(Label::new(theme::faint(&label)).truncate());
    });
}

/// A check box for each mesh of the selected character's model, which is ticked while the mesh is shown.
pub fn show_checklist(ui: &mut Ui, context: &mut PanelContext) {
    let name = context.selected(ItemKind::Character).unwrap_or_default();
    let project = context.project;
    let Some((character, model)) = project.scene().characters.get(name).zip(project.model(name)) else {
        return;
    };

    // A hidden name that the model no longer has keeps its row, so that it can be taken out.
    let mut meshes = model.mesh_names();
    let known: BTreeSet<_> = meshes.iter().copied().collect();
    let hidden: BTreeSet<_> = character.hidden_meshes.iter().map(String::as_str).collect();
    meshes.extend(hidden.difference(&known));
    if meshes.is_empty() {
        return;
    }

    widgets::section(ui, "Meshes", |_| {});
    for mesh in meshes {
        let is_shown = !hidden.contains(mesh);
        if !show_mesh(ui, mesh, is_shown, known.contains(mesh)) {
            continue;
        }

        let mut names = character.hidden_meshes.clone();
        let label = if is_shown {
            names.push(mesh.to_owned());
            format!("Hide {mesh}")
        } else {
            names.retain(|other| other != mesh);
            format!("Show {mesh}")
        };
        let path = ItemKind::Character.path(name).child(key!(Character.hidden_meshes));
        context.edit(label, Edit::set(path, &names));
    }
}

/// Shows the row of one mesh. Returns whether its check box was toggled.
fn show_mesh(ui: &mut Ui, name: &str, is_shown: bool, is_in_model: bool) -> bool {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
    let mut row = widgets::strip(ui, rect);
    let is_toggled = widgets::check(&mut row, &format!("Show {name}"), is_shown);

    let colors = theme::colors();
    let color = if !is_in_model {
        colors.problem
    } else if is_shown {
        colors.text
    } else {
        colors.faint
    };
    row.add(Label::new(RichText::new(name).color(color)).truncate());
    is_toggled
}
