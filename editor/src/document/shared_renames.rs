//! What a rename must reach because presets are shared: references that an override hides, and the rules about every
//! character that takes the item from the same preset.

use feelwright_params::{Collection, ParamPath, Problem, Value};
use feelwright_runtime::hits::StateTrigger;

use super::{Edit, ItemKind, Project, key};

impl Project {
    /// Renames the references to an item inside each preset that it comes through. Each preset then still works by
    /// itself, even where the open one overrides those references.
    pub(super) fn rename_inside_presets(&mut self, item: &ParamPath, new_name: &str) -> Result<(), Problem> {
        for length in self.root().len()..item.len() {
            let (slot, rest) = item.split_at(length);
            let linked = self.linked_preset(&ParamPath::new(slot));
            let Some(mut preset) = linked.and_then(|file| self.view_of(&file)) else {
                continue;
            };
            let item = preset.root().join(rest);
            if preset.value(&item).is_none() {
                continue;
            }

            preset.rename_inside_presets(&item, new_name)?;
            let file = preset.file().to_owned();
            let record = preset.kind().record();
            for (field, value) in preset.renamed_references(&item, new_name) {
                if let Ok(path) = preset.path_in_preset(&field) {
                    preset.loader.library_mut().set(&file, record, &path, &value)?;
                }
            }
            self.loader = preset.loader;
        }
        Ok(())
    }

    /// Whether a rule may name an item that is part of a character.
    pub(super) fn may_rules_name(&self, item: &ParamPath) -> bool {
        let is_in_rule = |field: &[String], _| ItemKind::Rule.name_in(field).is_some();
        ItemKind::Character.name_in(item).is_some() && !self.renamed_where(item.name(), "", is_in_rule).is_empty()
    }

    /// The edits that make rules follow a rename which has been made. A rule follows if the old name means nothing to
    /// the characters that it is about, and the new one does.
    pub(super) fn rule_rename_edits(&self, old_name: &str, new_name: &str) -> Vec<Edit> {
        let renamed = self.renamed_where(old_name, new_name, |field, collection| {
            ItemKind::Rule.name_in(field).is_some()
                && !self.can_rule_name(field, collection, old_name)
                && self.can_rule_name(field, collection, new_name)
        });
        renamed
            .into_iter()
            .map(|(field, value)| Edit::Set(field, value))
            .collect()
    }

    /// Whether a name, in a field of a rule, is that of a part of a character which the field can be about.
    fn can_rule_name(&self, field: &[String], collection: Collection, name: &str) -> bool {
        // An action, and a trigger that names no character, may be anyone's.
        let watched = match self.value(&ParamPath::new(field).parent().child(key!(StateTrigger.character))) {
            Some(Value::Text(character)) => character.as_str(),
            _ => "",
        };

        let characters = self.scene().characters.iter();
        let mut subjects = characters.filter(|(character, _)| watched.is_empty() || *character == watched);
        subjects.any(|(character_name, character)| match collection {
            Collection::Windows => character.graph.window_names().any(|window| window == name),
            Collection::Hitboxes => character.hitboxes.get(name).is_some(),
            Collection::MeshesAndProps => self.mesh_and_prop_names(character_name).contains(&name),
            Collection::AllStates => character.graph.state_names().contains(&name),
            Collection::Parameters => character.graph.parameters.get(name).is_some(),
            Collection::Clips => self.clips(character_name).contains(&name),
            _ => false,
        })
    }
}
