//! The fields of a scene that name clips or bones. They are found by their declarations, so none can be forgotten.

use std::collections::BTreeMap;

use feelwright_params::{Collection, Declared, ParamPath, Value};
use feelwright_runtime::particles::Effect;
use feelwright_runtime::{Crowd, Rule, Scene};

use super::RigPart;
use crate::document::{ItemKind, key};

/// Marks a name for removal. No model's name can be typed as this.
const DROPPED: &str = "\0";

/// One place where a clip or a bone is named. A name inside a list has the list's path.
pub(super) struct Reference {
    pub path: ParamPath,
    pub name: String,
}

/// What becomes of a name.
pub(super) enum Outcome<'a> {
    Kept,
    Replaced(&'a str),
    /// A field is emptied, and an element is taken out of its list.
    Dropped,
}

/// The references to each character's clips or bones, in the scene's order.
pub(super) fn by_character(scene: &Value, part: RigPart) -> BTreeMap<String, Vec<Reference>> {
    let mut references = BTreeMap::<_, Vec<_>>::new();
    rewrite(scene, part, |character, path, name| {
        references.entry(character.to_owned()).or_default().push(Reference {
            path: ParamPath::new(path),
            name: name.to_owned(),
        });
        Outcome::Kept
    });
    references
}

/// Asks what becomes of each reference, given its character, its path and its name. Returns the fields that change,
/// with their new values.
pub(super) fn rewrite<'a>(
    scene: &Value,
    part: RigPart,
    mut decide: impl FnMut(&str, &[String], &str) -> Outcome<'a>,
) -> Vec<(ParamPath, Value)> {
    let collection = match part {
        RigPart::Clip => Collection::Clips,
        RigPart::Bone => Collection::Bones,
    };

    // Rewrite a copy of the scene, so that a list with several such names gives one value.
    let mut copy = scene.clone();
    let mut fields = Vec::new();
    Scene::record().walk(&mut copy, &mut |path, field, value| {
        if field.names == Some(collection)
            && let Value::Text(name) = value
            && !name.is_empty()
            && let Some(character) = character_of(scene, path)
        {
            match decide(character, path, name) {
                Outcome::Kept => return,
                Outcome::Replaced(new) => new.clone_into(name),
                Outcome::Dropped => DROPPED.clone_into(name),
            }
            fields.push(ParamPath::new(path));
        }
    });
    fields.dedup();

    let mut changed = Vec::new();
    for field in fields {
        if let Some(value) = copy.get_mut(&field) {
            remove_dropped(value);
            changed.push((field, value.clone()));
        }
    }
    changed
}

/// The character whose clip or bone a field names.
fn character_of<'a>(scene: &'a Value, path: &'a [String]) -> Option<&'a str> {
    if let Some(character) = ItemKind::Character.name_in(path) {
        // A pose target may be on another character, which it names beside the bone.
        let beside = scene.get(&path[..path.len() - 1]);
        return match beside.and_then(|owner| owner.child(key!(Crowd.character))) {
            Some(Value::Text(other)) if !other.is_empty() => Some(other),
            Some(_) | None => Some(character),
        };
    }

    // A mount, a crowd and a rule's trigger name theirs beside the field. A rule's actions go by its trigger, and
    // an effect's blades by its mount.
    let owner = match ItemKind::Effect.name_in(path) {
        Some(effect) => scene.get(&ItemKind::Effect.path(effect).child(key!(Effect.mount)))?,
        None => scene.get(&path[..path.len() - 1])?,
    };
    let owner = owner.child(key!(Rule.when)).unwrap_or(owner);
    match owner.child(key!(Crowd.character))? {
        Value::Text(character) => Some(character),
        _ => None,
    }
}

fn remove_dropped(value: &mut Value) {
    let is_dropped = |value: &Value| matches!(value, Value::Text(name) if name == DROPPED);
    let has_dropped_field = |element: &Value| {
        let fields = element.names().into_iter();
        fields.filter_map(|field| element.child(field)).any(is_dropped)
    };

    match value {
        Value::List(elements) => {
            elements.retain(|element| !is_dropped(element) && !has_dropped_field(element));
            for element in elements {
                remove_dropped(element);
            }
        }
        Value::Record(fields) | Value::Variant(_, fields) => {
            for (_, field) in fields {
                remove_dropped(field);
            }
        }
        Value::Text(name) if name == DROPPED => name.clear(),
        _ => {}
    }
}
