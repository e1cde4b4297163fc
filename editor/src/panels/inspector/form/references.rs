//! The options for a text field that names something else, such as a material or a bone.

use std::collections::BTreeSet;

use feelwright_params::{Collection, ParamPath, Value};
use feelwright_runtime::Crowd;
use feelwright_runtime::animation::{Graph, Transition};

use crate::document::{ItemKind, Project, key};

/// The names that the field at a path may take. It is `None` if the graph, model or list that has them is missing.
pub fn options<'a>(project: &'a Project, path: &ParamPath, collection: Collection) -> Option<Vec<&'a str>> {
    let scene = project.scene();
    let character = character_of(project, path);
    let graph = scene.characters.get(character).map(|character| &character.graph);
    let scope = scope_of(path);
    let names_in = |list: ParamPath| project.value(&list).map(Value::names);

    let options = match collection {
        // Items of the scene.
        Collection::Materials => with_none(scene.materials.names()),
        Collection::Layers => with_none(scene.layers.names()),
        Collection::Takes => with_none(scene.takes.names()),
        Collection::Effects => scene.effects.names().collect(),
        Collection::Characters => scene.characters.names().collect(),
        Collection::Bodies => {
            // A body never names itself. A rule may name a character in place of a body, or neither.
            let own_name = ItemKind::Body.name_in(path);
            let other_bodies = scene.bodies.names().filter(|name| Some(*name) != own_name);
            if ItemKind::at(&scope) == ItemKind::Rule {
                with_none(other_bodies.chain(scene.characters.names()))
            } else {
                other_bodies.collect()
            }
        }

        // Parts of a character.
        Collection::Clips => with_none(project.clips(character)),
        Collection::Events => event_names(graph?),
        Collection::Parameters => with_none(graph?.parameters.names()),
        Collection::Masks => with_none(graph?.masks.names()),
        Collection::Bones => {
            let skeleton = project.model(character)?.rig().skeleton();
            with_none(skeleton.joints().map(|joint| skeleton.name(joint)))
        }

        // Neighbours of the item that has the field.
        Collection::Emitters => names_in(scope.parent())?,
        Collection::States => names_in(ItemKind::State.slot_in(&scope))?,
        Collection::Nodes => with_none(names_in(ItemKind::Node.slot_in(&scope))?),
        Collection::InnerStates => {
            let source = text_at(project, &path.parent().child(key!(Transition.source)))?;
            let source_path = ItemKind::State.path_in(&scope, source);
            with_none(names_in(ItemKind::State.slot_in(&source_path))?)
        }

        _ => return None,
    };
    Some(options)
}

/// The character whose bones, clips and parameters a field refers to.
fn character_of<'a>(project: &'a Project, path: &'a ParamPath) -> &'a str {
    // A rule's trigger, a mount and a crowd all name their character under the same key.
    let named_by = |owner: ParamPath| text_at(project, &owner.child(key!(Crowd.character)));

    named_by(path.parent())
        .or_else(|| named_by(ItemKind::around(path)))
        .or_else(|| ItemKind::Character.name_in(path))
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
    let names: BTreeSet<_> = events.map(|event| event.name.as_str()).collect();
    names.into_iter().collect()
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
