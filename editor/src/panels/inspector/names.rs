//! Fields that hold text, and lists to pick from where that names something.

use eframe::egui::Ui;
use feelwright_params::{Collection, ParamPath, Value};

use super::form::{Form, Slot};
use crate::document::ItemKind;
use crate::ui::widgets;

impl Form<'_, '_> {
    pub fn text(&self, ui: &mut Ui, slot: &Slot, text: &str) -> Option<String> {
        let Some(collection) = slot.field.names else {
            return widgets::text_field(ui, &slot.name, text);
        };
        let (project, path) = (self.context.project, &slot.path);
        // A rule, a mount or a crowd says whose bones or clips it means.
        let named = [path.parent(), ItemKind::around(path)]
            .iter()
            .find_map(|it| project.value(&it.child("character")));
        let character = if let Some(Value::Text(name)) = named {
            name
        } else {
            ItemKind::Character.name_in(path).unwrap_or_default()
        };
        let graph = project.scene().characters.get(character).map(|it| &it.graph);
        // The machine that a transition is in, or else the thing itself.
        let owner = ItemKind::around(path);
        let owner = if matches!(ItemKind::at(&owner), ItemKind::Transition | ItemKind::Node) {
            owner.parent().parent()
        } else {
            owner
        };
        let entries = |list: ParamPath| project.value(&list).map(Value::names);
        let optional = |names: Option<Vec<_>>| names.map(|names| [vec![""], names].concat());
        let names: Option<Vec<_>> = match collection {
            Collection::Materials => Some(std::iter::once("").chain(project.scene().materials.names()).collect()),
            Collection::Layers => Some(std::iter::once("").chain(project.scene().layers.names()).collect()),
            Collection::Bodies => {
                let others = project
                    .scene()
                    .bodies
                    .names()
                    .filter(|name| Some(*name) != ItemKind::Body.name_in(path));
                if ItemKind::at(&owner) == ItemKind::Rule {
                    optional(Some(others.chain(project.scene().characters.names()).collect()))
                } else {
                    Some(others.collect())
                }
            }
            Collection::Effects => Some(project.scene().effects.names().collect()),
            Collection::Takes => optional(Some(project.scene().takes.names().collect())),
            Collection::Emitters => entries(owner.parent()),
            Collection::Characters => Some(project.scene().characters.names().collect()),
            Collection::Events => graph.map(|graph| {
                let events = graph
                    .clips
                    .values()
                    .flat_map(|clip| &clip.events)
                    .map(|it| it.name.as_str());
                events.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
            }),
            Collection::Clips => optional(Some(project.clips(character))),
            Collection::Bones => project
                .model(character)
                .map(|it| it.rig().skeleton())
                .and_then(|it| optional(Some(it.joints().map(|joint| it.name(joint)).collect()))),
            Collection::Parameters => optional(graph.map(|graph| graph.parameters.names().collect())),
            Collection::Masks => optional(graph.map(|graph| graph.masks.names().collect())),
            Collection::States => entries(owner.child("states")),
            Collection::InnerStates => match project.value(&path.parent().child("source")) {
                Some(Value::Text(source)) => optional(entries(owner.join(["states", source, "states"]))),
                _ => None,
            },
            Collection::Nodes => optional(entries(owner.child("nodes"))),
            _ => None,
        };
        widgets::choice(ui, &slot.name, text, names.into_iter().flatten()).map(str::to_owned)
    }
}
