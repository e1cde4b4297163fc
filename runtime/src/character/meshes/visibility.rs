//! Which of a character's meshes and props are hidden, once rules and commands have had their say.

use std::sync::Arc;

use feelwright_math::{Digest, Hasher, Persist, State};
use feelwright_params::{Named, unknown_name};

use super::MeshAsset;
use crate::character::asset::CharacterAsset;
use crate::character::sparse_list::SparseList;

/// The meshes and the props whose visibility differs from what the character's settings say.
#[derive(Debug, Default, State)]
pub(crate) struct Visibility {
    /// Sorted by name, so that the hash does not depend on the order of the changes.
    changes: SparseList<VisibilityChange>,
}

#[derive(Clone, Debug, Persist)]
struct VisibilityChange {
    name: Arc<str>,
    is_visible: bool,
}

impl Digest for VisibilityChange {
    fn digest(&self, hasher: &mut Hasher) {
        let Self { name, is_visible } = self;
        name.digest(hasher);
        is_visible.digest(hasher);
    }
}

impl Visibility {
    /// Shows or hides a mesh or a prop. The error says that the character has none of that name.
    pub fn set(&mut self, asset: &CharacterAsset, name: &str, is_visible: bool) -> Result<(), String> {
        if !asset.has_mesh_or_prop(name) {
            return Err(unknown_name("mesh or prop", name, asset.mesh_and_prop_names()));
        }

        // One that is back as it was authored needs no entry, and follows later edits again.
        self.changes.retain(|change| &*change.name != name);
        if is_visible == asset.meshes().hidden.contains(name) {
            let position = self.changes.partition_point(|change| &*change.name < name);
            let name = name.into();
            self.changes.insert(position, VisibilityChange { name, is_visible });
        }
        Ok(())
    }

    pub fn is_visible(&self, asset: &MeshAsset, name: &str) -> bool {
        match self.changes.binary_search_by(|change| (*change.name).cmp(name)) {
            Ok(position) => self.changes[position].is_visible,
            Err(_) => !asset.hidden.contains(name),
        }
    }

    /// The name of everything that is hidden, each once.
    pub fn hidden<'a>(&'a self, asset: &'a MeshAsset) -> impl Iterator<Item = &'a str> {
        // A change is always away from the settings, so no name is in both lists.
        let by_settings = asset.hidden.iter().map(String::as_str);
        let by_changes = self.changes.iter().filter(|change| !change.is_visible);
        by_settings
            .filter(|name| !self.is_visible(asset, name))
            .chain(by_changes.map(|change| &*change.name))
    }

    /// Forgets the changes that edited settings have caught up with, and those of meshes and props that are gone.
    pub fn apply_settings(&mut self, asset: &CharacterAsset) {
        self.changes.retain(|change| {
            let differs = change.is_visible == asset.meshes().hidden.contains(&*change.name);
            differs && asset.has_mesh_or_prop(&change.name)
        });
    }

    /// Whether each mesh or prop that has been changed is visible.
    pub fn save(&self) -> Named<bool> {
        let changes = self.changes.iter();
        changes.map(|change| (&*change.name, change.is_visible)).collect()
    }

    /// Takes up what [`Self::save`] gave. Returns a message for each name that the character no longer has.
    pub fn load(&mut self, asset: &CharacterAsset, saved: &Named<bool>) -> Vec<String> {
        self.changes.clear();
        let mut misfits = Vec::new();
        for (name, is_visible) in saved.iter() {
            misfits.extend(self.set(asset, name, *is_visible).err());
        }
        misfits
    }
}

impl CharacterAsset {
    pub fn has_mesh_or_prop(&self, name: &str) -> bool {
        self.settings().props.get(name).is_some() || self.model().meshes().iter().any(|mesh| mesh.name == name)
    }

    pub fn mesh_and_prop_names(&self) -> Vec<&str> {
        let mut names = self.model().mesh_names();
        names.extend(self.settings().props.names());
        names
    }
}
