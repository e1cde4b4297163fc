//! The new items that can be added outside a graph. Their sizes and counts are only a start for the designer.

use std::sync::LazyLock;

use feelwright_params::{Param, ParamPath};
use feelwright_runtime::particles::{Effect, Emitter, SmoothCurves};
use feelwright_runtime::physics::{Body, BodyKind, Joint, JointKind, Material, MaterialPair, Shape};
use feelwright_runtime::{Character, Crowd, Heap, Layer, Lift, Limb, Pattern, Rule, RuleAction, RuleTrigger};
use glam::Vec3;

use super::new_item::{NewItem, variants};
use crate::document::{ItemKind, Project, key};
use crate::io::source;
use crate::panels::{inspector, particles};
use crate::util::text::sentence;
use crate::util::with;

/// How far above the ground a new dynamic body starts, in metres.
const DROP_HEIGHT: f32 = 2.0;

/// The side of each box in a new heap, in metres.
const HEAP_BOX_SIZE: f32 = 0.5;

/// How far behind the free spot a new crowd stands, in metres.
const CROWD_SETBACK: f32 = 6.0;

/// A plain material, and copies of the samples that change how a character runs.
pub fn materials() -> Vec<NewItem> {
    static ICE: LazyLock<Material> = LazyLock::new(|| source::sample("materials/ice.ron"));
    static MUD: LazyLock<Material> = LazyLock::new(|| source::sample("materials/mud.ron"));
    vec![
        NewItem::new("New material", "material", &Material::default()),
        NewItem::new("Ice", "ice", &*ICE),
        NewItem::new("Mud", "mud", &*MUD),
    ]
}

/// Each pair of the scene's materials that has no entry yet.
pub fn material_pairs(project: &Project) -> Vec<NewItem> {
    let scene = project.scene();
    let mut items = Vec::new();
    for (index, first) in scene.materials.names().enumerate() {
        for second in scene.materials.names().skip(index) {
            if !scene.material_pairs.values().any(|pair| pair.is_between(first, second)) {
                let name = format!("{first} on {second}");
                items.push(NewItem::new(&name, &name, &MaterialPair::new(first, second)));
            }
        }
    }
    items
}

pub fn layer() -> NewItem {
    NewItem::new("New layer", "layer", &Layer::default())
}

pub fn emitter() -> NewItem {
    NewItem::new("New emitter", "emitter", &new_emitter())
}

/// A new emitter has smooth curves. The format's default is straight ones, which stored files rely on.
fn new_emitter() -> Emitter {
    let smooth = with!(SmoothCurves {
        color: true,
        size: true,
        speed: true
    });
    with!(Emitter { smooth: smooth })
}

/// A body of each shape, apart from those that `level_pieces` offers.
pub fn bodies(project: &Project) -> Vec<NewItem> {
    let drop_position = project.free_spot() + Vec3::Y * DROP_HEIGHT;

    let mut items = Vec::new();
    for (label, shape) in variants::<Shape>() {
        if matches!(shape, Shape::Ramp(_) | Shape::Stairs(_)) {
            continue;
        }

        // A mesh is level geometry, which stays still at the origin.
        let body = if matches!(shape, Shape::Mesh { .. }) {
            with!(Body {
                kind: BodyKind::Static,
                position: [0.0; 3],
                shape: shape,
            })
        } else {
            with!(Body {
                kind: BodyKind::Dynamic,
                position: drop_position.into(),
                shape: shape,
            })
        };
        items.push(NewItem::new(&label, &label.to_lowercase(), &body));
    }
    items
}

/// A heap of boxes in each pattern, resting on the ground.
pub fn heaps(project: &Project) -> Vec<NewItem> {
    let position = project.free_spot() + Vec3::Y * (HEAP_BOX_SIZE / 2.0);
    let body = with!(Body {
        shape: Shape::Box {
            size: [HEAP_BOX_SIZE; 3]
        },
        position: position.into(),
    });

    let mut items = Vec::new();
    for (label, pattern) in variants::<Pattern>() {
        // The boxes stand on one another, with a small gap at their sides.
        let heap = with!(Heap {
            count: 28,
            pattern: pattern,
            spacing: [0.55, HEAP_BOX_SIZE, 0.55],
            body: body.clone(),
        });
        items.push(NewItem::new(&label, &label.to_lowercase(), &heap));
    }
    items
}

/// A joint of each kind, which ties a dynamic body to the world: the followed body, or else the first.
pub fn joints(project: &Project, followed_body: Option<&str>) -> Vec<NewItem> {
    let dynamic_bodies = || {
        let bodies = project.scene().bodies.iter();
        bodies.filter(|(_, body)| body.kind == BodyKind::Dynamic)
    };
    let followed = dynamic_bodies().find(|(name, _)| Some(*name) == followed_body);
    let Some((body_name, body)) = followed.or_else(|| dynamic_bodies().next()) else {
        return Vec::new();
    };

    let mut items = Vec::new();
    for (kind_label, mut kind) in variants::<JointKind>() {
        anchor_to_body(&mut kind, body.position);
        let joint = with!(Joint {
            bodies: vec![body_name.to_owned()],
            kind: kind,
        });
        let label = format!("{kind_label} joint on {body_name}");
        items.push(NewItem::new(&label, &kind_label.to_lowercase(), &joint));
    }
    items
}

/// A joint that lets the body swing hangs it from a metre above. The others hold it at its centre.
fn anchor_to_body(kind: &mut JointKind, body_position: [f32; 3]) {
    let above = (Vec3::from(body_position) + Vec3::Y).into();
    match kind {
        JointKind::Ball { anchor, .. } | JointKind::Hinge { anchor, .. } => *anchor = above,
        JointKind::Slider { anchor, .. } | JointKind::Fixed { anchor } => *anchor = body_position,
        JointKind::Distance { anchor, end, .. } | JointKind::Spring { anchor, end, .. } => {
            *anchor = above;
            *end = body_position;
        }
        _ => {}
    }
}

/// A lift for each kinematic body.
pub fn lifts(project: &Project) -> Vec<NewItem> {
    let mut items = Vec::new();
    for (name, body) in project.scene().bodies.iter() {
        if body.kind == BodyKind::Kinematic {
            let lift = with!(Lift { body: name.to_owned() });
            items.push(NewItem::new(&format!("Move {name}"), name, &lift));
        }
    }
    items
}

/// An effect with one default emitter, then a copy of the emitters of each sample effect.
pub fn effects(project: &Project) -> Vec<NewItem> {
    let position = project.free_spot().into();
    let plain_effect = with!(Effect {
        position: position,
        emitters: [("emitter", new_emitter())].into_iter().collect(),
    });

    let mut items = vec![NewItem::new("New effect", "effect", &plain_effect)];
    for (name, sample) in particles::samples() {
        let effect = with!(Effect {
            position: position,
            prewarm: sample.prewarm,
            emitters: sample.emitters.clone(),
        });
        items.push(NewItem::new(&sentence(name), name, &effect));
    }
    items
}

/// A crowd of each character that has a clip to play.
pub fn crowds(project: &Project) -> Vec<NewItem> {
    let mut items = Vec::new();
    for character in project.scene().characters.names() {
        let Some(&first_clip) = project.clips(character).first() else {
            continue;
        };
        let crowd = with!(Crowd {
            count: 49,
            character: character.to_owned(),
            clips: vec![first_clip.to_owned()],
            position: (project.free_spot() + Vec3::NEG_Z * CROWD_SETBACK).into(),
        });
        items.push(NewItem::new(&format!("Copies of {character}"), "crowd", &crowd));
    }
    items
}

/// A limb for each skinned bone that has none. A limb is named after its bone.
pub fn limbs(project: &Project, character: &str, list: &ParamPath) -> Vec<NewItem> {
    let Some(model) = project.model(character) else {
        return Vec::new();
    };

    let skeleton = model.rig().skeleton();
    model
        .skin_joints()
        .iter()
        .map(|joint| skeleton.name(*joint))
        .filter(|bone| project.value(&list.child(bone)).is_none())
        .map(|bone| NewItem::new(&format!("On {bone}"), bone, &Limb::default()))
        .collect()
}

/// A rule for each kind of trigger. It plays the last of the effects that wait to be played, or else shakes the camera.
///
/// A trigger is left out if the scene has nothing for it to name.
pub fn rules(project: &Project, followed_body: Option<&str>) -> Vec<NewItem> {
    let scene = project.scene();
    let first_character = scene.characters.names().next().unwrap_or_default();
    let waiting_effects = scene.effects.iter().filter(|(_, effect)| effect.waits);
    let effect_name = waiting_effects.map(|(name, _)| name).last().unwrap_or_default();

    let mut items = Vec::new();
    for (label, mut trigger) in variants::<RuleTrigger>() {
        // Point the trigger at the likeliest subject.
        match &mut trigger {
            RuleTrigger::Contact { body, .. } => *body = followed_body.unwrap_or_default().to_owned(),
            RuleTrigger::Clip { character, .. } => {
                let has_events = |each: &Character| each.graph.clips.values().any(|clip| !clip.events.is_empty());
                let with_events = scene.characters.iter().find(|(_, each)| has_events(each));
                with_events.map_or("", |(name, _)| name).clone_into(character);
            }
            RuleTrigger::Jump { character }
            | RuleTrigger::Land { character, .. }
            | RuleTrigger::Knocked { character, .. }
            | RuleTrigger::Move { character, .. }
            | RuleTrigger::Crushed { character } => *character = first_character.to_owned(),
            RuleTrigger::Raised { event, .. } => "hit".clone_into(event),
            RuleTrigger::Sensor { .. } => {}
            _ => {}
        }

        let name = label.to_lowercase();
        let mut value = trigger.to_value();
        let path = ItemKind::Rule.path(&project.free_name(&ItemKind::Rule.slot(), &name));
        let is_complete =
            inspector::fill_names(project, &path.child(key!(Rule.when)), &RuleTrigger::kind(), &mut value);
        let Some(trigger) = RuleTrigger::from_value(&value).filter(|_| is_complete) else {
            continue;
        };

        let mut actions = Vec::new();
        if !effect_name.is_empty() {
            actions.push(RuleAction::Play {
                effect: effect_name.to_owned(),
                upright: false,
            });
        }
        if matches!(trigger, RuleTrigger::Hit(_)) {
            actions.extend(super::hit_items::first_reactions());
        }
        if actions.is_empty() {
            let every_action = variants::<RuleAction>().into_iter().map(|(_, action)| action);
            actions.extend(every_action.filter(|action| matches!(action, RuleAction::Shake { .. })));
        }

        let rule = with!(Rule {
            when: trigger,
            then: actions,
        });
        items.push(NewItem::new(&format!("On a {name} event"), &name, &rule));
    }
    items
}
