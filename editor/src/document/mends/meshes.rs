//! Meshes and morph targets that a model no longer has, and props whose models cannot be read.

use std::collections::BTreeSet;
use std::path::Path;

use feelwright_params::{Named, unknown_name};
use feelwright_runtime::meshes::Prop;
use feelwright_runtime::model::Model;
use feelwright_runtime::{Character, Loader, Rule, RuleAction};

use super::files::why_unreadable;
use super::{Mend, Survey};
use crate::document::{Edit, ItemKind, key};

impl Survey {
    /// Leaves out whatever names a mesh or a morph target that is gone, and each prop that has no model to draw.
    pub(super) fn leave_out_missing_meshes(&mut self, loader: &mut Loader, folder: &Path) {
        let mut authored_names = BTreeSet::new();
        let mut running_names = BTreeSet::new();

        for name in self.character_names() {
            let Some(character) = self.scene.characters.get(&name) else {
                continue;
            };
            let Ok(model) = loader.model(&character.model.0) else {
                continue;
            };
            authored_names.extend(character.props.names().map(str::to_owned));

            self.leave_out_hidden_meshes(&name, &model);
            self.leave_out_morphs(&name, &model);
            self.leave_out_props(&name, loader, folder);

            let props = self
                .scene
                .characters
                .get(&name)
                .into_iter()
                .flat_map(|each| each.props.names());
            running_names.extend(props.chain(model.mesh_names()).map(str::to_owned));
        }
        authored_names.extend(running_names.iter().cloned());
        self.leave_out_actions(&authored_names, &running_names);
    }

    fn leave_out_hidden_meshes(&mut self, name: &str, model: &Model) {
        let Some(character) = self.scene.characters.get_mut(name) else {
            return;
        };
        let known = BTreeSet::from_iter(model.mesh_names());
        let authored = character.hidden_meshes.clone();
        character.hidden_meshes.retain(|mesh| known.contains(mesh.as_str()));

        // One mend takes out all the names, so only the first is reported.
        if let Some(missing) = authored.iter().find(|mesh| !known.contains(mesh.as_str()))
            && !self.without_model.contains(name)
        {
            let path = ItemKind::Character.path(name).child(key!(Character.hidden_meshes));
            let mend = Mend::Edit {
                label: "Stop hiding missing meshes".to_owned(),
                edit: Edit::set(path.clone(), &character.hidden_meshes),
            };
            self.report(path, unknown_name("mesh", missing, known), mend);
        }
    }

    fn leave_out_morphs(&mut self, name: &str, model: &Model) {
        let Some(character) = self.scene.characters.get_mut(name) else {
            return;
        };
        let targets = model.rig().skeleton().morph_targets();
        let known: BTreeSet<_> = targets.iter().map(|target| target.name.as_str()).collect();
        let missing = take_out(&mut character.morphs, |morph| !known.contains(morph.target.as_str()));
        if self.without_model.contains(name) {
            return;
        }

        for (entry, morph) in missing.iter() {
            let path = ItemKind::Morph.path_in(&ItemKind::Character.path(name), entry);
            let message = unknown_name("morph target", &morph.target, known.iter().copied());
            let mend = Mend::Edit {
                label: format!("Remove the morph {entry}"),
                edit: Edit::Remove(path.clone()),
            };
            self.report(path, message, mend);
        }
    }

    fn leave_out_props(&mut self, name: &str, loader: &mut Loader, folder: &Path) {
        let Some(character) = self.scene.characters.get_mut(name) else {
            return;
        };
        let unreadable = take_out(&mut character.props, |prop| {
            why_unreadable(&prop.model, loader).is_some()
        });

        for (entry, prop) in unreadable.iter() {
            let item = ItemKind::Prop.path_in(&ItemKind::Character.path(name), entry);
            let cause = why_unreadable(&prop.model, loader).unwrap_or_default();
            let message = format!("{cause}. The prop is left out");
            self.report_file(item.child(key!(Prop.model)), message, &prop.model.0, folder);
        }
    }

    /// Takes out of the rules each action for a mesh or a prop that is not among `running_names`. Only one that is not
    /// among `authored_names` either is at fault itself.
    fn leave_out_actions(&mut self, authored_names: &BTreeSet<String>, running_names: &BTreeSet<String>) {
        let rule_names: Vec<_> = self.scene.rules.names().map(str::to_owned).collect();
        for name in rule_names {
            let Some(rule) = self.scene.rules.get_mut(&name) else {
                continue;
            };
            let mut mended = rule.then.clone();
            rule.then.retain(|action| missing_mesh(action, running_names).is_none());

            // A placeholder model says nothing about the meshes of the real one.
            let missing = mended.iter().find_map(|action| missing_mesh(action, authored_names));
            let Some(missing) = missing.filter(|_| self.without_model.is_empty()) else {
                continue;
            };
            let message = unknown_name("mesh or prop", missing, authored_names.iter().map(String::as_str));

            mended.retain(|action| missing_mesh(action, authored_names).is_none());
            let path = ItemKind::Rule.path(&name).child(key!(Rule.then));
            let mend = Mend::Edit {
                label: "Remove the actions for missing meshes".to_owned(),
                edit: Edit::set(path.clone(), &mended),
            };
            self.report(path, message, mend);
        }
    }
}

/// The mesh or the prop that an action names, if that is not a known one. An action that names none is unfinished,
/// which is an ordinary problem.
fn missing_mesh<'a>(action: &'a RuleAction, known: &BTreeSet<String>) -> Option<&'a str> {
    let RuleAction::SetVisible(set) = action else {
        return None;
    };
    (!set.mesh.is_empty() && !known.contains(&set.mesh)).then_some(&set.mesh)
}

/// Takes the entries that `is_broken` picks out of a list, and returns them.
fn take_out<T: Clone>(list: &mut Named<T>, mut is_broken: impl FnMut(&T) -> bool) -> Named<T> {
    let mut broken = Named::default();
    for (name, entry) in std::mem::take(list).iter() {
        if is_broken(entry) {
            broken.insert(name, entry.clone());
        } else {
            list.insert(name, entry.clone());
        }
    }
    broken
}
