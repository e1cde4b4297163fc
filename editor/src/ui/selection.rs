//! What is selected.

use feelwright_params::ParamPath;

use crate::document::{ItemKind, Project};

/// The selected items, and the body and the character that were selected last.
#[derive(Default)]
pub struct Selection {
    primary: ParamPath,
    others: Vec<ParamPath>,
    followed_body: Option<String>,
    character: Option<String>,
}

impl Selection {
    /// The item that the inspector shows. The empty path is the scene itself.
    pub fn primary(&self) -> &ParamPath {
        &self.primary
    }

    /// The items that are selected besides the primary one.
    pub fn others(&self) -> &[ParamPath] {
        &self.others
    }

    /// Every selected item, the primary one first.
    pub fn all(&self) -> impl Iterator<Item = &ParamPath> {
        std::iter::once(&self.primary).chain(&self.others)
    }

    pub fn to_vec(&self) -> Vec<ParamPath> {
        self.all().cloned().collect()
    }

    pub fn contains(&self, path: &ParamPath) -> bool {
        self.all().any(|selected| selected == path)
    }

    /// The body that was selected last. The plots stay on it while other items are edited.
    pub fn followed_body(&self) -> Option<&str> {
        self.followed_body.as_deref()
    }

    /// The character that was selected last.
    pub fn character(&self) -> Option<&str> {
        self.character.as_deref()
    }

    /// Follows a body of the running world, which need not be one of the scene's, or with `None` no body.
    pub fn follow_body(&mut self, body: Option<String>) {
        self.followed_body = body;
    }

    /// Selects the nearest item to a path that exists and can be edited, and nothing else.
    pub fn select(&mut self, project: &Project, path: &ParamPath) {
        let existing = (0..=path.len()).rfind(|length| project.value(&path[..*length]).is_some());
        let mut item = ItemKind::around(&path[..existing.unwrap_or(0)]);
        if !project.owns(&item) {
            item = project.root().clone();
        }

        // Remember the body and the character, for the panels that stay on them.
        let kind = ItemKind::at(&item);
        if kind == ItemKind::Body {
            self.followed_body = Some(item.name().to_owned());
        } else if item != self.primary && matches!(kind, ItemKind::Heap | ItemKind::Scene) {
            self.followed_body = None;
        }
        if let Some(character) = ItemKind::Character.name_in(&item) {
            self.character = Some(character.to_owned());
        }

        self.primary = item;
        self.others.clear();
    }

    /// Selects several items, with the first as the primary one. An empty list changes nothing.
    pub fn select_all(&mut self, project: &Project, paths: &[ParamPath]) {
        let Some((first, others)) = paths.split_first() else {
            return;
        };
        self.select(project, first);
        let existing = others.iter().filter(|path| project.value(path).is_some());
        self.others = existing.cloned().collect();
    }

    /// Lets go of whatever the project no longer has.
    pub fn revalidate(&mut self, project: &Project) {
        self.select_all(project, &self.to_vec());
    }

    /// If the primary item is a character, moves on to that character's controller.
    pub fn narrow_to_controller(&mut self) {
        if ItemKind::at(&self.primary) == ItemKind::Character {
            self.primary = ItemKind::Controller.slot_in(&self.primary);
        }
    }
}
