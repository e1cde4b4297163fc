//! Making whatever names a thing follow when it is renamed.

use feelwright_params::{Collection, Declared, Named, Param, ParamPath, Value};
use feelwright_runtime::{Command, Scene, Stamped};

use super::{Edit, ItemKind, Project};

impl Project {
    /// The edits that make whatever names an entry use another name.
    pub fn references(&self, entry: &ParamPath, name: &str) -> Vec<Edit> {
        let collection = match ItemKind::at(entry) {
            ItemKind::Material => Collection::Materials,
            ItemKind::Body => Collection::Bodies,
            ItemKind::Layer => Collection::Layers,
            ItemKind::Effect => Collection::Effects,
            ItemKind::Emitter => Collection::Emitters,
            ItemKind::Character => Collection::Characters,
            ItemKind::Parameter => Collection::Parameters,
            ItemKind::State => Collection::States,
            ItemKind::Node => Collection::Nodes,
            ItemKind::Mask => Collection::Masks,
            ItemKind::Take => Collection::Takes,
            ItemKind::Clip if self.value(&entry.child("source")) != Some(&Value::Text(String::new())) => {
                Collection::Clips
            }
            _ => return Vec::new(),
        };
        let (scope, mut value, mut paths) = (entry.parent().parent(), self.open.value.clone(), Vec::new());
        Scene::record().walk(&mut value, &mut |path, field, value| {
            let owner = || ItemKind::around(path);
            let refers = match field.names {
                // Only its own machine can name a state; the one around that can as what a transition leaves from.
                Some(Collection::States) if collection == Collection::States => {
                    owner() == scope && path.len() == scope.len() + 1 || owner().parent() == scope.child("transitions")
                }
                Some(Collection::InnerStates) if collection == Collection::States => {
                    owner().parent().parent() == scope.parent().parent()
                        && self.value(&owner().child("source")) == Some(&Value::Text(scope.name().to_owned()))
                }
                // A rule may name a character where it names a body.
                Some(Collection::Bodies) if collection == Collection::Characters => {
                    ItemKind::at(&owner()) == ItemKind::Rule && self.scene().bodies.get(entry.name()).is_none()
                }
                // A controller and a ragdoll name these from outside the graph.
                Some(own @ (Collection::Parameters | Collection::Masks)) => {
                    own == collection && path.starts_with(&scope.parent())
                }
                names => names == Some(collection) && path.starts_with(&scope),
            };
            if let Value::Text(text) = value
                && refers
                && text == entry.name()
            {
                name.clone_into(text);
                paths.push(ParamPath::new(path));
            }
        });
        paths.dedup();
        paths
            .into_iter()
            .filter_map(|path| Some(Edit::Set(path.clone(), value.get(&path)?.clone())))
            .collect()
    }

    /// The same, for the paths in targets and for the graph parameters in takes.
    pub(super) fn mentions(&self, entry: &ParamPath, name: &str) -> Vec<Edit> {
        let (mut edits, character) = (Vec::new(), ItemKind::Character.name_in(entry).unwrap_or_default());
        let delay = ParamPath::new(["characters", character, "ticks_to", entry.name()]);
        for (target, own) in self.scene().targets.iter() {
            for (field, text) in [("metric", &own.metric), ("vary", &own.vary)] {
                let Ok(path) = text.parse::<ParamPath>() else { continue };
                let old = if ItemKind::at(entry) == ItemKind::State && path == delay {
                    &delay
                } else {
                    entry
                };
                let new = path
                    .strip_prefix(&old[..])
                    .map(|rest| old.parent().child(name).join(rest).to_string());
                edits.extend(new.map(|new| Edit::set(ParamPath::new(["targets", target, field]), &new)));
            }
        }
        for (take, own) in self
            .scene()
            .takes
            .iter()
            .filter(|_| ItemKind::at(entry) == ItemKind::Parameter)
        {
            let mut commands = own.commands.clone();
            rename_parameter(&mut commands, character, [entry.name(), name]);
            edits.push(Edit::set(ParamPath::new(["takes", take, "commands"]), &commands));
        }
        edits
    }
}

/// The old and the new name of an entry that has only changed that.
fn renamed<'a, T>(old: &'a Named<T>, new: &'a Named<T>) -> Option<[&'a str; 2]> {
    let is_new = |(was, is): &(&str, &str)| was != is && new.get(was).is_none() && old.get(is).is_none();
    old.names()
        .zip(new.names())
        .find(is_new)
        .filter(|_| old.len() == new.len())
        .map(Into::into)
}

fn rename_parameter(commands: &mut [Stamped], whose: &str, [was, is]: [&str; 2]) {
    for stamped in commands {
        if let Command::SetFloat {
            character, parameter, ..
        }
        | Command::SetBool {
            character, parameter, ..
        }
        | Command::Fire { character, parameter } = &mut stamped.command
            && [character.as_str(), parameter] == [whose, was]
        {
            is.clone_into(parameter);
        }
    }
}

/// Carries commands that no document holds over an edit, or over its undoing.
pub fn follow_renames(commands: &mut [Stamped], old: &Scene, new: &Scene) {
    let renames = [
        (Collection::Bodies, renamed(&old.bodies, &new.bodies)),
        (Collection::Characters, renamed(&old.characters, &new.characters)),
        (Collection::Effects, renamed(&old.effects, &new.effects)),
        (Collection::Materials, renamed(&old.materials, &new.materials)),
        (Collection::Layers, renamed(&old.layers, &new.layers)),
    ];
    for (collection, [was, is]) in renames
        .into_iter()
        .filter_map(|(collection, names)| Some((collection, names?)))
    {
        for stamped in &mut *commands {
            let mut value = stamped.to_value();
            Stamped::record().walk(&mut value, &mut |_, field, value| match value {
                Value::Text(text) if field.names == Some(collection) && text == was => is.clone_into(text),
                _ => {}
            });
            Stamped::from_value(&value).into_iter().for_each(|it| *stamped = it);
        }
    }
    for (name, character) in new.characters.iter() {
        let names = old
            .characters
            .get(name)
            .and_then(|old| renamed(&old.graph.parameters, &character.graph.parameters));
        names
            .into_iter()
            .for_each(|names| rename_parameter(commands, name, names));
    }
}
