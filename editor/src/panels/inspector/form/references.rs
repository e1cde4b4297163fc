//! The options for a text field that names something else, such as a material or a bone.

use std::collections::BTreeSet;

use feelwright_params::{Collection, Field, Param, ParamPath, Value};
use feelwright_runtime::animation::{Graph, Transition};
use feelwright_runtime::commands::{SetPoseTarget, SpawnCharacter};
use feelwright_runtime::particles::Effect;
use feelwright_runtime::{Crowd, RuleTrigger};

use crate::document::{ItemKind, Project, key};
use crate::ui::{PanelContext, built_in_buttons};

/// The names that the field at a path may take. It is `None` if the graph, model or list that has them is missing.
pub fn options<'a>(project: &'a Project, path: &ParamPath, collection: Collection) -> Option<Vec<&'a str>> {
    let scene = project.scene();
    let character = character_of(project, path);
    let graph = scene.characters.get(character).map(|character| &character.graph);
    let scope = scope_of(path);
    // A trigger that names no character may be anyone's.
    let is_anyones = character.is_empty() && is_anyones_trigger(project, path);
    let subjects = scene
        .characters
        .iter()
        .filter(|(name, _)| is_anyones || *name == character);
    let names_in = |list: ParamPath| project.value(&list).map(Value::names);

    let options = match collection {
        // Items of the scene.
        Collection::Materials => with_none(scene.materials.names()),
        Collection::Layers => with_none(scene.layers.names()),
        Collection::Takes => with_none(scene.takes.names()),
        Collection::Effects => scene.effects.names().collect(),
        Collection::Sounds => scene.sounds.names().collect(),
        Collection::Buttons => {
            let built_in = built_in_buttons().map(|(name, _)| name);
            let unlisted = built_in.into_iter().filter(|name| scene.buttons.get(name).is_none());
            with_none(scene.buttons.names().chain(unlisted))
        }
        // Some triggers and a mechanic may have no character.
        Collection::Characters if is_anyones_trigger(project, path) || ItemKind::at(&scope) == ItemKind::Mechanic => {
            with_none(scene.characters.names())
        }
        Collection::Characters if ItemKind::at(&scope).is_for_posing() => with_none(scene.characters.names()),
        Collection::Characters => scene.characters.names().collect(),
        Collection::Bodies => {
            // A body never names itself. A rule and a strafe may name a character in place of a body, or neither.
            let own_name = ItemKind::Body.name_in(path);
            let other_bodies = scene.bodies.names().filter(|name| Some(*name) != own_name);
            if matches!(ItemKind::at(&scope), ItemKind::Rule | ItemKind::Controller) {
                with_none(other_bodies.chain(scene.characters.names()))
            } else {
                other_bodies.collect()
            }
        }

        // Parts of a character.
        Collection::Clips if is_anyones => with_none(sorted(subjects.flat_map(|(name, _)| project.clips(name)))),
        Collection::Clips => with_none(project.clips(character)),
        Collection::Events => event_names(graph?),
        Collection::Windows => with_none(sorted(subjects.flat_map(|(_, each)| each.graph.window_names()))),
        Collection::AllStates => sorted(subjects.flat_map(|(_, each)| each.graph.state_names())),
        Collection::Hitboxes => with_none(sorted(subjects.flat_map(|(_, each)| each.hitboxes.names()))),
        Collection::Meshes => project.model(character)?.mesh_names(),
        Collection::MorphTargets => {
            let targets = project.model(character)?.rig().skeleton().morph_targets();
            sorted(targets.iter().map(|target| target.name.as_str()))
        }
        // Which character a rule's action is for is known only when it runs.
        Collection::MeshesAndProps => {
            let characters = scene.characters.names();
            sorted(characters.flat_map(|name| project.mesh_and_prop_names(name)))
        }
        Collection::Parameters if ItemKind::at(&scope) == ItemKind::Rule => sorted(
            scene
                .characters
                .values()
                .flat_map(|character| character.graph.parameters.names()),
        ),
        Collection::Parameters => with_none(graph?.parameters.names()),
        Collection::Masks => with_none(graph?.masks.names()),
        Collection::States if ItemKind::at(&scope) == ItemKind::Ragdoll => with_none(graph?.states.names()),
        Collection::Bones if is_anyones => {
            let skeletons = subjects.filter_map(|(name, _)| Some(project.model(name)?.rig().skeleton()));
            let bones = skeletons.flat_map(|skeleton| skeleton.joints().map(|joint| skeleton.name(joint)));
            with_none(sorted(bones))
        }
        Collection::Bones => {
            let skeleton = project.model(character)?.rig().skeleton();
            with_none(skeleton.joints().map(|joint| skeleton.name(joint)))
        }

        // Neighbours of the item that has the field.
        Collection::Emitters => names_in(scope.parent())?,
        Collection::States => names_in(ItemKind::State.slot_in(&scope))?,
        Collection::Nodes => with_none(names_in(ItemKind::Node.slot_in(&scope))?),
        Collection::InnerStates => {
            let is_of_target = path.name() == key!(Transition.enter_at);
            let end = if is_of_target {
                key!(Transition.target)
            } else {
                key!(Transition.source)
            };
            let machine = ItemKind::State.path_in(&scope, text_at(project, &path.parent().child(end))?);
            with_none(names_in(ItemKind::State.slot_in(&machine))?)
        }

        _ => return None,
    };
    Some(options)
}

/// The names that a field of a command may take, from the running world. It is `None` if the name is to be typed.
pub fn live_options<'a>(context: &PanelContext<'a>, declaration: &Field, character: &str) -> Option<Vec<&'a str>> {
    let frame = context.frame();
    if declaration.name == key!(SpawnCharacter.name) {
        return None;
    }

    if declaration.name == key!(SetPoseTarget.modifier) {
        let settings = frame.character(character)?.authored;
        return Some(settings.look_at.names().chain(settings.two_bone_ik.names()).collect());
    }

    match declaration.names? {
        Collection::Characters if declaration.name != key!(SpawnCharacter.like) => {
            Some(with_none(frame.characters().map(|character| character.name)))
        }
        Collection::Bodies => Some(frame.bodies().map(|body| body.name).collect()),
        Collection::Bones => {
            let skeleton = frame.character(character)?.model.rig().skeleton();
            Some(with_none(skeleton.joints().map(|joint| skeleton.name(joint))))
        }
        Collection::MeshesAndProps => Some(context.project.mesh_and_prop_names(frame.character(character)?.like)),
        // The rest are the scene's, whatever has happened in the run.
        collection => options(context.project, &ParamPath::default(), collection),
    }
}

fn is_anyones_trigger(project: &Project, field: &ParamPath) -> bool {
    let trigger = project.value(&field.parent()).and_then(RuleTrigger::from_value);
    matches!(
        trigger,
        Some(
            RuleTrigger::Raised { .. }
                | RuleTrigger::Hit(_)
                | RuleTrigger::Window(_)
                | RuleTrigger::State(_)
                | RuleTrigger::Footfall(_)
        )
    )
}

/// The character whose bones, clips and parameters a field refers to.
fn character_of<'a>(project: &'a Project, path: &'a ParamPath) -> &'a str {
    // A rule's trigger, a mount and a crowd all name their character under the same key.
    let named_by = |owner: ParamPath| text_at(project, &owner.child(key!(Crowd.character)));

    // A pose target that names no character is on its own.
    let is_pose_target = ItemKind::at(&ItemKind::around(path)).is_for_posing();
    named_by(path.parent())
        .filter(|name| !(is_pose_target && name.is_empty()))
        .or_else(|| named_by(ItemKind::around(path)))
        .or_else(|| ItemKind::Character.name_in(path))
        .or_else(|| {
            named_by(
                ItemKind::Effect
                    .path(ItemKind::Effect.name_in(path)?)
                    .child(key!(Effect.mount)),
            )
        })
        .unwrap_or_default()
}

/// The item that has the field or, for a transition or a node, the state machine or the state that it is in.
fn scope_of(path: &ParamPath) -> ParamPath {
    let item = ItemKind::around(path);
    if matches!(ItemKind::at(&item), ItemKind::Transition | ItemKind::Node) {
        item.parent().parent()
    } else {
        item
    }
}

/// The names of the events in all of a graph's clips, sorted and without repeats.
fn event_names(graph: &Graph) -> Vec<&str> {
    let events = graph.clips.values().flat_map(|clip| &clip.events);
    sorted(events.map(|event| event.name.as_str()))
}

/// Some names, sorted and without repeats.
fn sorted<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    BTreeSet::from_iter(names).into_iter().collect()
}

fn text_at<'a>(project: &'a Project, path: &ParamPath) -> Option<&'a str> {
    let Value::Text(text) = project.value(path)? else {
        return None;
    };
    Some(text)
}

/// Puts the empty name first, which a drop-down list shows as "None".
fn with_none<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    std::iter::once("").chain(names).collect()
}
