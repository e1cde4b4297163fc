//! The options for a text field that names something else, such as a material or a bone.

use std::collections::BTreeSet;

use feelwright_params::{Collection, Field, Kind, Param, ParamPath, Value};
use feelwright_runtime::animation::{Branch, Condition, Graph, Layer, NodeKind, Parameter, Transition};
use feelwright_runtime::commands::{SetPoseTarget, SpawnCharacter};
use feelwright_runtime::hits::{HitTrigger, Hitbox, Warp};
use feelwright_runtime::particles::Effect;
use feelwright_runtime::physics::BodyKind;
use feelwright_runtime::{Binding, ButtonMapping, Command, Crowd, RuleAction, RuleTrigger, Signal};

use crate::document::{ItemKind, Project, key};
use crate::ui::PanelContext;

/// What the struct or the variant that holds a field says about the names that fit the field.
#[derive(Clone, Default)]
pub struct Holder {
    /// The character that it names, if it has a field for one.
    character: Option<String>,
    /// Whether it is a trigger that may be anyone's.
    may_be_anyones: bool,
    parameter_type: ParameterType,
    /// The sort of name that it cannot do without, though other holders may leave that sort empty.
    needs: Option<Collection>,
}

/// The types of graph parameter that fit a field.
#[derive(Clone, Copy, Default, PartialEq)]
enum ParameterType {
    /// A float, or a bool that reads as 0 or 1.
    #[default]
    Number,
    Float,
    Bool,
    Trigger,
    Any,
}

impl Holder {
    pub fn of(value: &Value) -> Self {
        let trigger = RuleTrigger::from_value(value);
        let may_be_anyones = matches!(
            trigger,
            Some(
                RuleTrigger::Raised { .. }
                    | RuleTrigger::Hit(_)
                    | RuleTrigger::Window(_)
                    | RuleTrigger::State(_)
                    | RuleTrigger::Footfall(_)
            )
        );

        let waits_for_window = matches!(trigger, Some(RuleTrigger::Window(_)))
            || matches!(Condition::from_value(value), Some(Condition::InWindow { .. }));
        let acts_in_window = Hitbox::from_value(value).is_some() || Warp::from_value(value).is_some();
        let needs = if waits_for_window || acts_in_window {
            Some(Collection::Windows)
        } else if matches!(NodeKind::from_value(value), Some(NodeKind::Clip { .. })) {
            Some(Collection::Clips)
        } else if Binding::from_value(value).is_some_and(|binding| binding.signal == Signal::Button) {
            Some(Collection::Buttons)
        } else {
            Branch::from_value(value).map(|_| Collection::Bones)
        };

        Self {
            // A rule's trigger, a mount and a crowd all name their character under the same key.
            character: value.child(key!(Crowd.character)).and_then(String::from_value),
            may_be_anyones,
            parameter_type: ParameterType::needed_by(value),
            needs,
        }
    }

    /// Whether it needs a sort of name that it did not need before an edit.
    pub fn needs_more_than(&self, before: &Self) -> bool {
        self.needs.is_some() && self.needs != before.needs
    }
}

impl ParameterType {
    fn needed_by(holder: &Value) -> Self {
        let condition = Condition::from_value(holder);
        let command = Command::from_value(holder);
        match (condition, command, RuleAction::from_value(holder)) {
            (Some(Condition::Above { .. } | Condition::Below { .. }), ..) | (_, Some(Command::SetFloat { .. }), _) => {
                Self::Float
            }
            (Some(Condition::On { .. } | Condition::Off { .. }), ..) | (_, Some(Command::SetBool { .. }), _) => {
                Self::Bool
            }
            (Some(Condition::Fired { .. }), ..)
            | (_, Some(Command::Fire { .. }), _)
            | (.., Some(RuleAction::Fire(_))) => Self::Trigger,
            _ if Binding::from_value(holder).is_some() => Self::Any,
            _ => Self::Number,
        }
    }

    /// The names of a graph's parameters that are of this type.
    fn names_in(self, graph: &Graph) -> impl Iterator<Item = &str> {
        let fits = move |parameter: &Parameter| match self {
            Self::Number => matches!(parameter, Parameter::Float { .. } | Parameter::Bool { .. }),
            Self::Float => matches!(parameter, Parameter::Float { .. }),
            Self::Bool => matches!(parameter, Parameter::Bool { .. }),
            Self::Trigger => matches!(parameter, Parameter::Trigger { .. }),
            Self::Any => true,
        };
        graph
            .parameters
            .iter()
            .filter(move |(_, parameter)| fits(parameter))
            .map(|(name, _)| name)
    }
}

/// The names that the field at a path may take, with the empty name first if it may name nothing. It is `None` if the
/// field's text is typed.
pub fn options<'a>(project: &'a Project, path: &ParamPath, field: &Field, holder: &Holder) -> Option<Vec<&'a str>> {
    if ItemKind::at(&ItemKind::around(path)) == ItemKind::Rule
        && let Some(options) = trigger_options(project, field, holder)
    {
        return Some(options);
    }

    let collection = field.names?;
    let mut options = names_in_collection(project, path, field, collection, holder).unwrap_or_default();
    if holder.needs == Some(collection) || matches!(field.kind, Kind::List(_)) {
        options.retain(|name| !name.is_empty());
    }
    Some(options)
}

/// The options for the fields of a rule's trigger that only a part of a collection fits, or no one collection.
fn trigger_options<'a>(project: &'a Project, field: &Field, holder: &Holder) -> Option<Vec<&'a str>> {
    let scene = project.scene();
    if field.name == key!(RuleTrigger::Sensor.sensor) {
        let sensors = scene.bodies.iter().filter(|(_, body)| body.sensor);
        Some(with_none(sensors.map(|(name, _)| name)))
    } else if field.name == key!(HitTrigger.limb) {
        let victims = scene.characters.values();
        Some(with_none(sorted(victims.flat_map(|each| {
            each.hurtboxes.names().chain(each.ragdoll.limbs.names())
        }))))
    } else if field.name == key!(HitTrigger.clip) {
        // Only a clip with a window can hit.
        let named = holder.character.as_deref().unwrap_or_default();
        let attackers = scene
            .characters
            .iter()
            .filter(|(name, _)| named.is_empty() || *name == named);
        let clips = attackers.flat_map(|(_, attacker)| attacker.graph.clips.iter());
        let with_windows = clips.filter(|(_, clip)| !clip.windows.is_empty());
        Some(with_none(sorted(with_windows.map(|(name, _)| name))))
    } else {
        None
    }
}

/// It is `None` if the graph, the model or the list that has the names is missing.
fn names_in_collection<'a>(
    project: &'a Project,
    path: &ParamPath,
    field: &Field,
    collection: Collection,
    holder: &Holder,
) -> Option<Vec<&'a str>> {
    let scene = project.scene();
    let character = character_of(project, path, holder);
    let graph = scene.characters.get(character).map(|character| &character.graph);
    let scope = scope_of(path);
    // A trigger that names no character may be anyone's.
    let is_anyones = character.is_empty() && holder.may_be_anyones;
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
            let built_in = ButtonMapping::built_in().map(|(name, _)| name);
            let unlisted = built_in.into_iter().filter(|name| scene.buttons.get(name).is_none());
            with_none(scene.buttons.names().chain(unlisted))
        }
        // Some triggers and a mechanic may have no character.
        Collection::Characters if holder.may_be_anyones || ItemKind::at(&scope) == ItemKind::Mechanic => {
            with_none(scene.characters.names())
        }
        Collection::Characters if ItemKind::at(&scope).is_for_posing() => with_none(scene.characters.names()),
        Collection::Characters => scene.characters.names().collect(),
        Collection::Bodies if ItemKind::at(&scope) == ItemKind::Lift => {
            let kinematic = scene.bodies.iter().filter(|(_, body)| body.kind == BodyKind::Kinematic);
            kinematic.map(|(name, _)| name).collect()
        }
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
        Collection::Parameters if ItemKind::at(&scope) == ItemKind::Rule => {
            let characters = scene.characters.values();
            sorted(characters.flat_map(|character| holder.parameter_type.names_in(&character.graph)))
        }
        // Only a parameter that scales a weight or a rate may be left out.
        Collection::Parameters if [key!(Layer.weight_by), key!(NodeKind::Speed.rate_by)].contains(&field.name) => {
            with_none(holder.parameter_type.names_in(graph?))
        }
        Collection::Parameters => holder.parameter_type.names_in(graph?).collect(),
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
        Collection::Emitters => {
            let emitters = names_in(scope.parent())?.into_iter();
            emitters.filter(|name| *name != scope.name()).collect()
        }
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
pub fn live_options<'a>(
    context: &PanelContext<'a>,
    declaration: &Field,
    holder: &Holder,
    character: &str,
) -> Option<Vec<&'a str>> {
    let frame = context.frame();
    if declaration.name == key!(SpawnCharacter.name) {
        return None;
    }

    if declaration.name == key!(SetPoseTarget.modifier) {
        let settings = frame.character(character)?.authored;
        return Some(settings.look_at.names().chain(settings.two_bone_ik.names()).collect());
    }

    if declaration.name == key!(Command::Fire.parameter) {
        return Some(
            holder
                .parameter_type
                .names_in(&frame.character(character)?.authored.graph)
                .collect(),
        );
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
        collection => names_in_collection(context.project, &ParamPath::default(), declaration, collection, holder),
    }
}

/// The character whose bones, clips and parameters a field refers to.
fn character_of<'a>(project: &'a Project, path: &'a ParamPath, holder: &'a Holder) -> &'a str {
    let named_by = |owner: ParamPath| text_at(project, &owner.child(key!(Crowd.character)));

    // A pose target that names no character is on its own.
    let is_pose_target = ItemKind::at(&ItemKind::around(path)).is_for_posing();
    holder
        .character
        .as_deref()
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
