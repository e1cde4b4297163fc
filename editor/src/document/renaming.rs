//! Making whatever names an item follow when the item is renamed.

use std::collections::HashSet;

use feelwright_params::{Collection, Declared, Named, Param, ParamPath, Value};
use feelwright_runtime::animation::{ClipSettings, Transition};
use feelwright_runtime::tuning::{Tuning, Variant};
use feelwright_runtime::{Command, MechanicSettings, Scene, Take, Target, TimedCommand};

use super::take::rename_in_notes;
use super::{Edit, ItemKind, Project, key};

/// The metrics whose name is followed by a state's. After any other comes a suffix such as `worst`, or a leniency's name,
/// which a state may share.
pub(super) const METRICS_OF_STATES: [&str; 6] = ["ticks_to", "startup", "active", "recovery", "advantage", "reach"];

#[derive(Clone, Copy)]
struct Rename<'a> {
    old: &'a str,
    new: &'a str,
}

impl Project {
    /// The edits that make everything which names an item use a new name for it.
    pub(super) fn rename_edits(&self, item: &ParamPath, new_name: &str) -> Vec<Edit> {
        let references = self.renamed_references(item, new_name).into_iter();
        let mut edits: Vec<_> = references.map(|(field, value)| Edit::Set(field, value)).collect();
        edits.extend(self.undeclared_rename_edits(item, new_name));
        edits
    }

    /// Those of the edits that are for targets, takes and variants, which hold names inside other text.
    pub(super) fn undeclared_rename_edits(&self, item: &ParamPath, new_name: &str) -> Vec<Edit> {
        let mut edits = self.target_rename_edits(item, new_name);
        edits.extend(self.take_rename_edits(item, new_name));
        edits.extend(self.override_rename_edits(item, new_name));
        edits.extend(self.path_key_rename_edits(item, new_name));
        edits
    }

    /// A mechanic that this program cannot change, and whose text has the name of one of the scene's items.
    pub(super) fn unknown_mechanic_naming(&self, item: &ParamPath) -> Option<&str> {
        self.collection_of(item).filter(|_| item.len() == 2)?;
        let quoted = String::kind().written(&item.name().to_owned().to_value());

        let mut unknown = self
            .scene()
            .mechanics
            .iter()
            .filter(|(_, mechanic)| !mechanic.is_known());
        let text_of = |mechanic: &MechanicSettings| MechanicSettings::kind().written(&mechanic.to_value());
        let (name, _) = unknown.find(|(_, mechanic)| text_of(mechanic).contains(&quoted))?;
        Some(name)
    }

    /// Each field that is declared to name an item and names this one, with its value under a new name.
    pub(super) fn renamed_references(&self, item: &ParamPath, new_name: &str) -> Vec<(ParamPath, Value)> {
        let Some(collection) = self.collection_of(item) else {
            return Vec::new();
        };

        let mut fields = self.renamed_where(item.name(), new_name, |field, named| {
            self.can_refer_to(field, named, item, collection)
        });
        if collection == Collection::States {
            fields.extend(self.renamed_ends(item, new_name));
        }
        fields
    }

    /// Each field that has a name and that `follows` accepts, given its path and what it names, with its new value.
    pub(super) fn renamed_where(
        &self,
        old_name: &str,
        new_name: &str,
        follows: impl Fn(&[String], Collection) -> bool,
    ) -> Vec<(ParamPath, Value)> {
        // Rename in a copy of the scene, so that a list which names the item twice gives one value.
        let mut scene = self.open.value.clone();
        let mut fields = Vec::new();
        Scene::record().walk(&mut scene, &mut |path, field, value| {
            if let Value::Text(text) = value
                && text == old_name
                && let Some(named) = field.names
                && follows(path, named)
            {
                new_name.clone_into(text);
                fields.push(ParamPath::new(path));
            }
        });
        fields.dedup();

        let with_value = |field: ParamPath| {
            let value = scene.get(&field)?.clone();
            Some((field, value))
        };
        fields.into_iter().filter_map(with_value).collect()
    }

    /// The collection by which fields refer to an item, if any field can.
    pub(super) fn collection_of(&self, item: &ParamPath) -> Option<Collection> {
        Some(match ItemKind::at(item) {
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
            ItemKind::Button => Collection::Buttons,
            ItemKind::Hitbox => Collection::Hitboxes,
            ItemKind::Prop => Collection::MeshesAndProps,
            ItemKind::Window => {
                // Windows of one name in several clips are one to whatever names them, so that stays as it is.
                let character = self.scene().characters.get(ItemKind::Character.name_in(item)?)?;
                if character
                    .graph
                    .window_names()
                    .filter(|name| *name == item.name())
                    .count()
                    > 1
                {
                    return None;
                }
                Collection::Windows
            }
            ItemKind::Sound => Collection::Sounds,
            ItemKind::Clip => {
                // An entry with no source only adjusts the model's clip of its name, and nodes go on naming that clip.
                let source = self.value(&item.child(key!(ClipSettings.source)));
                if source == Some(&Value::Text(String::new())) {
                    return None;
                }
                Collection::Clips
            }

            ItemKind::Scene
            | ItemKind::Camera
            | ItemKind::CameraZone
            | ItemKind::Solver
            | ItemKind::Heap
            | ItemKind::Crowd
            | ItemKind::Joint
            | ItemKind::Controller
            | ItemKind::Ragdoll
            | ItemKind::Limb
            | ItemKind::Hurtbox
            | ItemKind::Warp
            | ItemKind::Morph
            | ItemKind::LookAt
            | ItemKind::TwoBoneIk
            | ItemKind::SpringChain
            | ItemKind::SpringCollider
            | ItemKind::Lift
            | ItemKind::MaterialPair
            | ItemKind::Rule
            | ItemKind::Value
            | ItemKind::Mechanic
            | ItemKind::Target
            | ItemKind::Variant
            | ItemKind::Graph
            | ItemKind::Transition
            | ItemKind::Comment
            | ItemKind::GraphLayer
            | ItemKind::ClipFile
            | ItemKind::Field => return None,
        })
    }

    /// Whether a field that names something in `named` can mean this item, which is in `collection`.
    pub(super) fn can_refer_to(
        &self,
        field: &[String],
        named: Collection,
        item: &ParamPath,
        collection: Collection,
    ) -> bool {
        let scope = item.parent().parent();
        let field_owner = ItemKind::around(field);

        match (named, collection) {
            // A ragdoll names the top-level states of its character's graph.
            (Collection::States, Collection::States) if ItemKind::at(&field_owner) == ItemKind::Ragdoll => {
                scope == ItemKind::Graph.slot_in(&field_owner.parent())
            }

            // Otherwise only a state's own machine can name it: as its start, or in one of its transitions.
            (Collection::States, Collection::States) => {
                let is_machine_field = field_owner == scope && field.len() == scope.len() + 1;
                is_machine_field || field_owner.parent() == ItemKind::Transition.slot_in(&scope)
            }

            // The machine around that one can too, in a transition that narrows one of its ends to a state inside it.
            (Collection::InnerStates, Collection::States) => {
                let is_of_target = field.last().is_some_and(|key| key == key!(Transition.enter_at));
                let end = if is_of_target {
                    key!(Transition.target)
                } else {
                    key!(Transition.source)
                };
                field_owner.parent().parent() == scope.parent().parent()
                    && self.value(&field_owner.child(end)) == Some(&Value::Text(scope.name().to_owned()))
            }

            // A rule and a strafe may name a character where they name a body.
            (Collection::Bodies, Collection::Characters) => {
                matches!(ItemKind::at(&field_owner), ItemKind::Rule | ItemKind::Controller)
                    && self.scene().bodies.get(item.name()).is_none()
            }

            // Rules follow a character's parts afterwards, in `shared_renames.rs`.
            _ if ItemKind::at(&field_owner) == ItemKind::Rule
                && ItemKind::Character.name_in(item).is_some()
                && item.len() > 2 =>
            {
                false
            }

            // A character's hitboxes and warps name its graph's windows.
            (Collection::Windows, Collection::Windows) => {
                ItemKind::Character.name_in(field) == ItemKind::Character.name_in(item)
            }

            // A controller and a ragdoll name these from outside the graph.
            (Collection::Parameters | Collection::Masks, _) => {
                named == collection && field.starts_with(&scope.parent())
            }

            _ => named == collection && field.starts_with(&scope),
        }
    }

    /// Targets hold whole paths as text, and the item may be anywhere along one.
    fn target_rename_edits(&self, item: &ParamPath, new_name: &str) -> Vec<Edit> {
        let mut edits = Vec::new();
        for (name, target) in self.scene().targets.iter() {
            for (field, text) in [(key!(Target.metric), &target.metric), (key!(Target.vary), &target.vary)] {
                let Ok(path) = text.parse::<ParamPath>() else { continue };
                let renamed = match path.strip_prefix(&item[..]) {
                    Some(rest) => Some(item.parent().child(new_name).join(rest)),
                    None => renamed_state_metric(&path, item, new_name),
                };
                if let Some(renamed) = renamed {
                    edits.push(Edit::set(
                        ItemKind::Target.path(name).child(field),
                        &renamed.to_string(),
                    ));
                }
            }
        }
        edits
    }

    /// A variant's values and the parameters that solving varies are listed under their paths.
    fn path_key_rename_edits(&self, item: &ParamPath, new_name: &str) -> Vec<Edit> {
        let variants = self.scene().variants.names();
        let of_variants = variants.map(|name| ParamPath::new([key!(Scene.variants), name, key!(Variant.values)]));
        let of_solving = ParamPath::new([key!(Scene.tuning), key!(Tuning.vary)]);

        let mut edits = Vec::new();
        for list in of_variants.chain([of_solving]) {
            for text in self.value(&list).map(Value::names).unwrap_or_default() {
                if let Some(renamed) = renamed_path(text, item, new_name) {
                    edits.push(Edit::Rename(list.child(text), renamed));
                }
            }
        }
        edits
    }

    /// Commands hold whole paths as text, and name a parameter or a prop together with its character. No declaration
    /// can express either.
    fn take_rename_edits(&self, item: &ParamPath, new_name: &str) -> Vec<Edit> {
        let rename = Rename {
            old: item.name(),
            new: new_name,
        };

        let mut edits = Vec::new();
        for (name, take) in self.scene().takes.iter() {
            let mut commands = take.commands.clone();
            rename_in_paths(&mut commands, item, new_name);
            if let Some(character) = ItemKind::Character.name_in(item) {
                rename_part(&mut commands, character, ItemKind::at(item), rename);
            }
            let mut renamed = take.clone();
            rename_in_notes(&mut renamed, item, new_name);
            if commands == take.commands && renamed == *take {
                continue;
            }

            // This edit replaces the one that renames the take's declared references, so it must make that change too.
            if let Some(collection) = self.collection_of(item).filter(|_| item.len() == 2) {
                rename_item(&mut commands, collection, rename);
            }

            renamed.commands = commands;
            edits.extend(self.take_edits(name, &renamed));
        }
        edits
    }
}

/// A metric's path under a new name for a state, if it is about that state or about one inside it.
fn renamed_state_metric(metric: &ParamPath, item: &ParamPath, new_name: &str) -> Option<ParamPath> {
    let character = ItemKind::Character.path(ItemKind::Character.name_in(item)?);
    let [name, state, suffix @ ..] = metric.strip_prefix(&character[..])? else {
        return None;
    };
    if !METRICS_OF_STATES.contains(&name.as_str()) {
        return None;
    }
    let state = renamed_state(state, item, new_name)?;
    Some(character.child(name).child(&state).join(suffix))
}

/// A state's full name, as in `Air/Jump`, under a new name for an item, if that is the state or one around it.
pub(super) fn renamed_state(state: &str, item: &ParamPath, new_name: &str) -> Option<String> {
    if ItemKind::at(item) != ItemKind::State {
        return None;
    }
    let outer_states = (1..item.len()).filter(|length| ItemKind::at(&item[..*length]) == ItemKind::State);
    let prefix: String = outer_states.map(|length| item[length - 1].clone() + "/").collect();
    let rest = state.strip_prefix(&prefix)?.strip_prefix(item.name())?;
    (rest.is_empty() || rest.starts_with('/')).then(|| format!("{prefix}{new_name}{rest}"))
}

/// A path, written as text, under a new name for an item, if the item is along it.
fn renamed_path(text: &str, item: &ParamPath, new_name: &str) -> Option<String> {
    let path: ParamPath = text.parse().ok()?;
    let rest = path.strip_prefix(&item[..])?;
    Some(item.parent().child(new_name).join(rest).to_string())
}

/// Carries a take that no document holds over a rename or over its undoing.
pub fn follow_take_renames(take: &mut Take, old: &Scene, new: &Scene) {
    follow_renames(&mut take.commands, old, new);
    let renames = [
        (ItemKind::Body, find_rename(&old.bodies, &new.bodies)),
        (ItemKind::Character, find_rename(&old.characters, &new.characters)),
        (ItemKind::Button, find_rename(&old.buttons, &new.buttons)),
    ];
    for (kind, rename) in renames {
        if let Some(rename) = rename {
            rename_in_notes(take, &kind.path(rename.old), rename.new);
        }
    }
}

/// Carries commands that no document holds, such as a live run's, over a rename or over its undoing.
pub fn follow_renames(commands: &mut [TimedCommand], old: &Scene, new: &Scene) {
    let renames = [
        (
            ItemKind::Body,
            Some(Collection::Bodies),
            find_rename(&old.bodies, &new.bodies),
        ),
        (
            ItemKind::Character,
            Some(Collection::Characters),
            find_rename(&old.characters, &new.characters),
        ),
        (
            ItemKind::Effect,
            Some(Collection::Effects),
            find_rename(&old.effects, &new.effects),
        ),
        (
            ItemKind::Material,
            Some(Collection::Materials),
            find_rename(&old.materials, &new.materials),
        ),
        (
            ItemKind::Layer,
            Some(Collection::Layers),
            find_rename(&old.layers, &new.layers),
        ),
        (
            ItemKind::Button,
            Some(Collection::Buttons),
            find_rename(&old.buttons, &new.buttons),
        ),
        (ItemKind::Sound, None, find_rename(&old.sounds, &new.sounds)),
        (ItemKind::Value, None, find_rename(&old.values, &new.values)),
        (ItemKind::Mechanic, None, find_rename(&old.mechanics, &new.mechanics)),
    ];
    for (kind, collection, rename) in renames {
        let Some(rename) = rename else { continue };
        rename_in_paths(commands, &kind.path(rename.old), rename.new);
        if let Some(collection) = collection {
            rename_item(commands, collection, rename);
        }
    }

    for (name, character) in new.characters.iter() {
        let Some(old_character) = old.characters.get(name) else {
            continue;
        };
        if let Some(rename) = find_rename(&old_character.graph.parameters, &character.graph.parameters) {
            rename_part(commands, name, ItemKind::Parameter, rename);
        }
        if let Some(rename) = find_rename(&old_character.props, &character.props) {
            rename_part(commands, name, ItemKind::Prop, rename);
        }
        let of_look = find_rename(&old_character.look_at, &character.look_at);
        if let Some(rename) = of_look.or(find_rename(&old_character.two_bone_ik, &character.two_bone_ik)) {
            rename_part(commands, name, ItemKind::LookAt, rename);
        }
    }
}

/// Whether one of the items that have state in a running world has been renamed.
pub fn has_renamed_state(old: &Scene, new: &Scene) -> bool {
    find_rename(&old.characters, &new.characters).is_some()
        || find_rename(&old.bodies, &new.bodies).is_some()
        || find_rename(&old.heaps, &new.heaps).is_some()
        || find_rename(&old.effects, &new.effects).is_some()
}

/// A character's name in a new scene, if it has been renamed since an old one.
pub fn renamed_character<'a>(name: &str, old: &'a Scene, new: &'a Scene) -> Option<&'a str> {
    let rename = find_rename(&old.characters, &new.characters)?;
    (rename.old == name).then_some(rename.new)
}

/// Recognises a rename: the lists are as long as each other, and one place has a name that the other list lacks.
fn find_rename<'a, T>(old_list: &'a Named<T>, new_list: &'a Named<T>) -> Option<Rename<'a>> {
    if old_list.len() != new_list.len() {
        return None;
    }
    let mut pairs = old_list
        .names()
        .zip(new_list.names())
        .map(|(old, new)| Rename { old, new });
    pairs.find(|&Rename { old, new }| old != new && new_list.get(old).is_none() && old_list.get(new).is_none())
}

fn rename_item(commands: &mut [TimedCommand], collection: Collection, rename: Rename) {
    for command in commands {
        let mut value = command.to_value();
        TimedCommand::record().walk(&mut value, &mut |_, field, value| {
            if let Value::Text(text) = value
                && field.names == Some(collection)
                && text == rename.old
            {
                rename.new.clone_into(text);
            }
        });

        if let Some(renamed) = TimedCommand::from_value(&value) {
            *command = renamed;
        }
    }
}

/// Renames an item wherever it is along the path of an override or of a reloaded value.
fn rename_in_paths(commands: &mut [TimedCommand], item: &ParamPath, new_name: &str) {
    visit_paths(commands, |text| {
        if let Some(renamed) = renamed_path(text, item, new_name) {
            *text = renamed;
        }
    });
}

/// Visits the path of each override and of each reloaded value.
pub(super) fn visit_paths(commands: &mut [TimedCommand], visit: impl Fn(&mut String)) {
    for timed in commands {
        match &mut timed.command {
            Command::Set(set) => visit(&mut set.path),
            Command::Restore(restore) => visit(&mut restore.path),
            Command::Reload(reload) => {
                for value in &mut reload.values {
                    visit(&mut value.path);
                }
            }
            // No other command holds a path.
            _ => {}
        }
    }
}

/// Renames a part of a character in the commands for that character and its copies.
fn rename_part(commands: &mut [TimedCommand], owner: &str, kind: ItemKind, rename: Rename) {
    visit_commands_for(commands, owner, |command| {
        let name = match (kind, command) {
            (
                ItemKind::Parameter,
                Command::SetFloat { parameter, .. }
                | Command::SetBool { parameter, .. }
                | Command::Fire { parameter, .. },
            ) => parameter,
            (ItemKind::Prop, Command::SetVisible(set)) => &mut set.mesh,
            (ItemKind::LookAt | ItemKind::TwoBoneIk, Command::SetPoseTarget(target)) => &mut target.modifier,
            // Commands name no other kind of part.
            _ => return,
        };
        if name == rename.old {
            rename.new.clone_into(name);
        }
    });
}

/// Visits the commands for a character, and for the copies of it that the commands spawn.
fn visit_commands_for(commands: &mut [TimedCommand], owner: &str, mut visit: impl FnMut(&mut Command)) {
    let mut owners = HashSet::from([owner.to_owned()]);
    for timed in commands {
        if let Command::SpawnCharacter(spawn) = &timed.command {
            if spawn.like == owner {
                owners.insert(spawn.name.clone());
            } else {
                owners.remove(&spawn.name);
            }
        }

        if timed.command.character().is_some_and(|name| owners.contains(name)) {
            visit(&mut timed.command);
        }
    }
}
