//! New props and morph settings.

use std::collections::BTreeSet;

use feelwright_runtime::meshes::{Morph, Prop};

use super::NewItem;
use super::hit_items::bones_of;
use crate::document::Project;
use crate::util::with;

/// A prop on each bone. The designer then chooses its model.
pub fn props(project: &Project, character: &str) -> Vec<NewItem> {
    let on = |bone: &str| NewItem::new(&format!("On {bone}"), "prop", &with!(Prop { bone: bone.to_owned() }));
    bones_of(project, character).into_iter().map(on).collect()
}

/// A setting for each morph target that has none yet.
pub fn morphs(project: &Project, character: &str) -> Vec<NewItem> {
    let Some((model, settings)) = project.model(character).zip(project.scene().characters.get(character)) else {
        return Vec::new();
    };

    let mut taken: BTreeSet<_> = settings.morphs.values().map(|morph| &morph.target).collect();
    let mut items = Vec::new();
    for target in model.rig().skeleton().morph_targets() {
        if taken.insert(&target.name) {
            let morph = with!(Morph {
                target: target.name.clone()
            });
            items.push(NewItem::new(&target.name, &target.name, &morph));
        }
    }
    items
}
