//! Finding every use of a graph's parameter, clip, window or event.

use feelwright_params::{Collection, Declared, ParamPath, Value};
use feelwright_runtime::{Crowd, Scene};

use super::homes::in_character;
use crate::document::{ItemKind, Project, key};

/// A part of a character's graph that other things name.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Usable<'a> {
    /// A parameter, a clip or a window.
    Item(&'a ParamPath),
    /// The events of one name, and a clip that has one of them.
    Event { clip: &'a ParamPath, name: &'a str },
}

impl Project {
    /// The path of each field that uses something. A take, a target or a variant is listed once, as a whole.
    pub fn uses_of(&self, used: Usable) -> Vec<ParamPath> {
        let (item, name, collection) = match used {
            Usable::Event { clip, name } => (clip, name, Collection::Events),
            Usable::Item(item) if ItemKind::at(item) == ItemKind::Clip => (item, item.name(), Collection::Clips),
            Usable::Item(item) if ItemKind::at(item) == ItemKind::Window => (item, item.name(), Collection::Windows),
            Usable::Item(item) => (item, item.name(), Collection::Parameters),
        };
        let Some(owner) = ItemKind::Character.name_in(item) else {
            return Vec::new();
        };
        let characters = self.characters_sharing(item);

        // Most uses are fields whose declarations say what they name.
        let mut uses = Vec::new();
        let mut scene = self.open.value.clone();
        Scene::record().walk(&mut scene, &mut |path, field, value| {
            if field.names == Some(collection)
                && matches!(value, Value::Text(text) if text == name)
                && self.is_about(path, owner, &characters)
            {
                let is_in_take = ItemKind::Take.name_in(path).is_some();
                uses.push(if is_in_take {
                    ItemKind::around(path)
                } else {
                    ParamPath::new(path)
                });
            }
        });

        // Takes, targets and variants hold names in ways that no declaration expresses. A rename would change them.
        if let Usable::Item(item) = used {
            for character in &characters {
                let item = in_character(character, item);
                let edits = self.undeclared_rename_edits(&item, &format!("{name}'"));
                uses.extend(edits.iter().map(|edit| ItemKind::around(edit.path())));
            }
        }

        let mut listed = std::collections::HashSet::new();
        uses.retain(|path| listed.insert(path.clone()));
        uses
    }

    /// Whether a field can mean a part of a character's graph, which some characters share.
    fn is_about(&self, field: &[String], owner: &str, characters: &[&str]) -> bool {
        if let Some(character) = ItemKind::Character.name_in(field) {
            // A shared graph's own fields are listed only once.
            let is_in_graph = ItemKind::Graph.name_in(field).is_some();
            return character == owner || (!is_in_graph && characters.contains(&character));
        }

        // A rule's trigger and a crowd name their character under the same key. With none, any is meant.
        match self.base_value(&ParamPath::new(field).parent().child(key!(Crowd.character))) {
            Some(Value::Text(character)) => character.is_empty() || characters.contains(&character.as_str()),
            Some(_) | None => true,
        }
    }
}
