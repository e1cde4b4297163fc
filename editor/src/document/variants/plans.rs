//! The changes that make variants, move values between them and the base, and keep them in step with the scene.

use feelwright_params::{Declared, Param, ParamPath, Value};
use feelwright_runtime::Scene;
use feelwright_runtime::tuning::Variant;

use super::routing::{can_hold, written};
use super::values_path;
use crate::document::{Change, Difference, Edit, ItemKind, Project};
use crate::util::text::sentence;

impl Project {
    /// Those of the differences from an earlier base to the present one that can be moved into a variant.
    pub fn keepable<'a>(&self, differences: &'a [Difference]) -> impl Iterator<Item = &'a Difference> {
        // The base cannot go back to naming an item that has since been renamed or deleted.
        let removals = differences.iter().filter(|each| each.new_value().is_none());
        let gone_names: Vec<_> = removals.map(|each| each.path.name()).collect();
        differences.iter().filter(move |each| {
            each.old().is_some_and(|old| !has_text(old, &gone_names)) && can_hold(&self.open.value, &each.path)
        })
    }

    /// Plans to move the base's differences from an earlier base into a new variant.
    ///
    /// The base gets its earlier values back. Differences that no variant can hold stay in it.
    pub fn plan_keep_as_variant(&self, name: &str, differences: &[Difference]) -> Change {
        let mut variant = Variant::default();
        let mut reversals = Vec::new();
        for difference in self.keepable(differences) {
            let path = &difference.path;
            if let Some((old, text)) = difference.old().zip(written(&self.open.value, path)) {
                variant.values.insert(path.to_string(), text);
                reversals.push(Edit::SetBase(path.clone(), old.clone()));
            }
        }

        let (mut change, item) = self.plan_add(&ItemKind::Variant.slot(), name, variant.to_value());
        change.label = format!("Keep the changes as {}", item.name());
        change.edits.extend(reversals);
        change
    }

    /// Plans to give the base a variant's values. The variant keeps them too.
    pub fn plan_apply_variant(&self, name: &str) -> Change {
        let differences = self.overrides(name).iter().flat_map(|each| &each.difference);
        let set_in_base = |each: &Difference| Some(Edit::SetBase(each.path.clone(), each.new_value()?.clone()));
        Change {
            label: format!("Apply {name} to the base"),
            edits: differences.filter_map(set_in_base).collect(),
        }
    }

    /// Plans to take any one entry out of a variant, given its path as the variant has it written.
    pub fn plan_drop_override(&self, name: &str, key: &str) -> Change {
        Change::new(
            format!("Take a value out of {name}"),
            Edit::Remove(values_path(name).child(key)),
        )
    }

    /// Plans to have a variant leave a parameter as the base has it.
    pub fn plan_use_base_value(&self, name: &str, path: &ParamPath) -> Change {
        // A vector may have an entry for each of its numbers.
        let overrides = self.overrides(name).iter();
        let entries = overrides.filter(|each| each.difference.as_ref().is_ok_and(|each| each.path == *path));
        Change {
            label: format!("Take {} out of {name}", sentence(path.name()).to_lowercase()),
            edits: entries
                .map(|each| Edit::Remove(values_path(name).child(&each.key)))
                .collect(),
        }
    }

    /// Makes a change go to the base even while a variant is active.
    pub(in crate::document) fn for_base(&self, mut change: Change) -> Change {
        if self.active_variant().is_some() {
            for edit in &mut change.edits {
                if let Edit::Set(path, value) = edit {
                    *edit = Edit::SetBase(path.clone(), value.clone());
                }
            }
        }
        change
    }

    /// The edits that take the values of some removed items out of every variant.
    pub(in crate::document) fn override_removal_edits(&self, removals: &[Edit]) -> Vec<Edit> {
        let is_removed = |path: ParamPath| {
            let mut edits = removals.iter();
            edits.any(|edit| matches!(edit, Edit::Remove(item) if path.starts_with(item)))
        };

        let mut edits = Vec::new();
        for (name, variant) in self.open.scene.variants.iter() {
            let keys = variant.values.names().filter(|key| key.parse().is_ok_and(is_removed));
            edits.extend(keys.map(|key| Edit::Remove(values_path(name).child(key))));
        }
        edits
    }

    /// The edits that make variants' values which name an item, such as a body's material, use a new name for it.
    pub(in crate::document) fn override_rename_edits(&self, item: &ParamPath, new_name: &str) -> Vec<Edit> {
        let Some(collection) = self.collection_of(item) else {
            return Vec::new();
        };

        let mut edits = Vec::new();
        for name in self.open.scene.variants.names() {
            let mut values = self.open.scene.without_takes().to_value();
            let overrides = self.assign_variant(name, &mut values);
            Scene::record().walk(&mut values, &mut |path, field, value| {
                if let Value::Text(text) = value
                    && text == item.name()
                    && field
                        .names
                        .is_some_and(|named| self.can_refer_to(path, named, item, collection))
                {
                    new_name.clone_into(text);
                }
            });

            for each in overrides {
                if let Ok(difference) = &each.difference
                    && difference.new_value() != values.get(&difference.path)
                    && each.key.parse().as_ref() == Ok(&difference.path)
                    && let Some(text) = written(&values, &difference.path)
                {
                    edits.push(Edit::set(values_path(name).child(&each.key), &text));
                }
            }
        }
        edits
    }
}

/// Whether one of some texts is anywhere in a value.
fn has_text(value: &Value, texts: &[&str]) -> bool {
    match value {
        Value::Text(text) => texts.contains(&text.as_str()),
        Value::Optional(Some(inner)) => has_text(inner, texts),
        Value::List(elements) => elements.iter().any(|element| has_text(element, texts)),
        _ => {
            let mut parts = value.names().into_iter().filter_map(|name| value.child(name));
            parts.any(|part| has_text(part, texts))
        }
    }
}
