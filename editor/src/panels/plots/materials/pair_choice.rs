//! Which two materials the experiments use: one for the body, and one for the floor.

use std::fmt;

use eframe::egui::{Ui, vec2};
use feelwright_params::ParamPath;
use feelwright_runtime::Scene;
use feelwright_runtime::physics::BodyKind;

use crate::analysis::{Engine, MaterialPair};
use crate::document::ItemKind;
use crate::ui::{PanelContext, theme, widgets};

/// The materials that the designer chose. An empty name, or one that the scene lacks, falls back to a default.
#[derive(Default)]
pub struct PairChoice {
    body: String,
    floor: String,
    /// The selection that the body's material last followed.
    followed_selection: ParamPath,
}

/// The names of two of a scene's materials.
#[derive(Clone, Copy)]
pub struct PairNames<'a> {
    pub body: &'a str,
    pub floor: &'a str,
}

impl PairChoice {
    pub fn set(&mut self, names: PairNames) {
        names.body.clone_into(&mut self.body);
        names.floor.clone_into(&mut self.floor);
    }

    /// When a material or a body is newly selected, makes that material the body's. The pickers can override it after.
    pub fn follow_selection(&mut self, context: &PanelContext) {
        if self.followed_selection == *context.selection.primary() {
            return;
        }
        self.followed_selection = context.selection.primary().clone();

        if let Some(material) = selected_material(context) {
            material.clone_into(&mut self.body);
        }
    }

    /// The pair in use, or `None` if the scene has no materials.
    ///
    /// By default the body has the bounciest material, and the floor has that of the first static body.
    pub fn resolve<'a>(&self, scene: &'a Scene) -> Option<PairNames<'a>> {
        let body = find_material(scene, &self.body).or_else(|| bounciest_material(scene))?;
        let floor = find_material(scene, &self.floor).or_else(|| ground_material(scene));
        Some(PairNames {
            body,
            floor: floor.unwrap_or(body),
        })
    }

    /// The pair in use as the ghost has it, if there is a ghost and it has both materials.
    pub fn ghost_pair(&self, context: &PanelContext) -> Option<MaterialPair> {
        let ghost = context.simulation.ghost()?;
        let names = self.resolve(context.project.settings().scene())?;
        names.pair_in(ghost.inputs.settings.scene())
    }

    /// Shows a drop-down list for each of the two materials.
    pub fn show_pickers(&mut self, ui: &mut Ui, scene: &Scene, current: PairNames, body_label: &str) {
        if let Some(picked) = picker(ui, scene, body_label, current.body) {
            picked.clone_into(&mut self.body);
        }
        if let Some(picked) = picker(ui, scene, "Floor", current.floor) {
            picked.clone_into(&mut self.floor);
        }
    }
}

impl PairNames<'_> {
    /// The two materials under a scene's settings, if that scene has both.
    pub fn pair_in(self, scene: &Scene) -> Option<MaterialPair> {
        let mut entries = scene.material_pairs.values();
        Some(MaterialPair {
            engine: Engine::Feelwright,
            solver: scene.physics.clone(),
            tick_rate: scene.tick_rate,
            body: scene.materials.get(self.body)?.clone(),
            floor: scene.materials.get(self.floor)?.clone(),
            own: entries.find(|entry| entry.is_between(self.body, self.floor)).cloned(),
        })
    }
}

impl fmt::Display for PairNames<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} on {}", self.body, self.floor)
    }
}

/// A labelled list of the scene's materials. Returns the one that was picked.
fn picker<'a>(ui: &mut Ui, scene: &'a Scene, label: &str, current: &str) -> Option<&'a str> {
    ui.label(label);
    let (_, rect) = ui.allocate_space(vec2(96.0, theme::CONTROL));
    let list_label = format!("{label} material");
    let picked = widgets::choice(
        &mut widgets::strip(ui, rect),
        &list_label,
        current,
        scene.materials.names(),
    );
    ui.add_space(theme::INDENT);
    picked
}

/// The selected material, or the material of the selected body.
fn selected_material<'a>(context: &PanelContext<'a>) -> Option<&'a str> {
    if let Some(material) = context.selected(ItemKind::Material) {
        return Some(material);
    }
    let body_name = context.selected(ItemKind::Body)?;
    let body = context.project.scene().bodies.get(body_name)?;
    Some(&body.material)
}

/// The scene's own copy of a material's name, if it has that material.
fn find_material<'a>(scene: &'a Scene, name: &str) -> Option<&'a str> {
    let (name, _) = scene.materials.at(scene.materials.position(name)?)?;
    Some(name)
}

fn bounciest_material(scene: &Scene) -> Option<&str> {
    let materials = scene.materials.iter();
    let (name, _) = materials.max_by(|(_, one), (_, other)| one.restitution.total_cmp(&other.restitution))?;
    Some(name)
}

fn ground_material(scene: &Scene) -> Option<&str> {
    let mut static_bodies = scene.bodies.values().filter(|body| body.kind == BodyKind::Static);
    static_bodies.find_map(|body| find_material(scene, &body.material))
}
