//! The kinds of item in a scene, and the paths at which they are kept.

use feelwright_params::ParamPath;
use feelwright_runtime::animation::{ClipSettings, Graph, State};
use feelwright_runtime::particles::Effect;
use feelwright_runtime::{Character, FollowCamera, Ragdoll, Scene};

use super::key;

/// What a path in a scene leads to. Every kind but `Field` can be selected.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum ItemKind {
    Scene,
    Camera,
    CameraZone,
    Solver,
    Material,
    MaterialPair,
    Layer,
    Body,
    Heap,
    Crowd,
    Joint,
    Effect,
    Emitter,
    Character,
    Controller,
    Ragdoll,
    Limb,
    Hitbox,
    Hurtbox,
    Warp,
    Prop,
    Morph,
    LookAt,
    TwoBoneIk,
    SpringChain,
    SpringCollider,
    Lift,
    Rule,
    Sound,
    Button,
    Value,
    Mechanic,
    Take,
    Target,
    Variant,
    Graph,
    Parameter,
    State,
    Node,
    Transition,
    Comment,
    GraphLayer,
    Mask,
    Clip,
    Window,
    ClipFile,
    /// A whole list, or a field of one of the other kinds.
    Field,
}

impl ItemKind {
    /// The kind of item at a path.
    pub fn at(mut path: &[String]) -> Self {
        let mut kind = Self::Scene;

        // Walk down from the scene. A named item takes two steps: its list's key, then its own name.
        while let Some(key) = path.first() {
            let Some(&child) = kind.children().iter().find(|child| child.key() == key) else {
                return Self::Field;
            };
            let steps = if child.is_named() { 2 } else { 1 };
            let Some(rest) = path.get(steps..) else {
                return Self::Field;
            };
            kind = child;
            path = rest;
        }

        kind
    }

    /// The kind of item that the list at a path holds.
    pub fn listed_in(list: &ParamPath) -> Self {
        Self::at(&list.child(""))
    }

    /// The path of the innermost item that a path leads to or through.
    pub fn around(path: &[String]) -> ParamPath {
        let length = (0..=path.len()).rfind(|length| Self::at(&path[..*length]) != Self::Field);
        ParamPath::new(&path[..length.unwrap_or(0)])
    }

    /// The name of the innermost item of this kind that a path leads to or through.
    pub fn name_in(self, path: &[String]) -> Option<&str> {
        let length = (1..=path.len()).rfind(|length| Self::at(&path[..*length]) == self)?;
        Some(&path[length - 1])
    }

    /// Where the scene keeps this kind: the list for a named kind (`bodies`), and otherwise the item (`physics`).
    pub fn slot(self) -> ParamPath {
        self.slot_in(&ParamPath::default())
    }

    /// Where another item keeps this kind, such as a graph's `states` or a character's `controller`.
    pub fn slot_in(self, owner: &ParamPath) -> ParamPath {
        owner.child(self.key())
    }

    /// The path of one of the scene's named items, such as `bodies.ball`.
    pub fn path(self, name: &str) -> ParamPath {
        ParamPath::new([self.key(), name])
    }

    /// The path of a named item inside another, such as a state of a graph.
    pub fn path_in(self, owner: &ParamPath, name: &str) -> ParamPath {
        owner.join([self.key(), name])
    }

    /// Whether items of this kind are entries of a list, with names that the designer gave them.
    pub fn is_named(self) -> bool {
        !matches!(
            self,
            Self::Scene | Self::Camera | Self::Solver | Self::Graph | Self::Controller | Self::Ragdoll | Self::Field
        )
    }

    /// Whether items of this kind are among a character's pose modifiers.
    pub fn is_for_posing(self) -> bool {
        matches!(
            self,
            Self::LookAt | Self::TwoBoneIk | Self::SpringChain | Self::SpringCollider
        )
    }

    /// The field of its owner that holds this kind. It is empty for the two kinds that have no such field.
    pub fn key(self) -> &'static str {
        match self {
            Self::Scene | Self::Field => "",
            Self::Camera => key!(Scene.camera),
            Self::CameraZone => key!(FollowCamera.zones),
            Self::Solver => key!(Scene.physics),
            Self::Material => key!(Scene.materials),
            Self::MaterialPair => key!(Scene.material_pairs),
            Self::Layer => key!(Scene.layers),
            Self::Body => key!(Scene.bodies),
            Self::Heap => key!(Scene.heaps),
            Self::Crowd => key!(Scene.crowds),
            Self::Joint => key!(Scene.joints),
            Self::Effect => key!(Scene.effects),
            Self::Character => key!(Scene.characters),
            Self::Lift => key!(Scene.lifts),
            Self::Rule => key!(Scene.rules),
            Self::Sound => key!(Scene.sounds),
            Self::Button => key!(Scene.buttons),
            Self::Value => key!(Scene.values),
            Self::Mechanic => key!(Scene.mechanics),
            Self::Take => key!(Scene.takes),
            Self::Target => key!(Scene.targets),
            Self::Variant => key!(Scene.variants),
            Self::Emitter => key!(Effect.emitters),
            Self::Controller => key!(Character.controller),
            Self::Ragdoll => key!(Character.ragdoll),
            Self::Graph => key!(Character.graph),
            Self::Limb => key!(Ragdoll.limbs),
            Self::Hitbox => key!(Character.hitboxes),
            Self::Hurtbox => key!(Character.hurtboxes),
            Self::Warp => key!(Character.warps),
            Self::Prop => key!(Character.props),
            Self::Morph => key!(Character.morphs),
            Self::LookAt => key!(Character.look_at),
            Self::TwoBoneIk => key!(Character.two_bone_ik),
            Self::SpringChain => key!(Character.spring_bones),
            Self::SpringCollider => key!(Character.spring_colliders),
            Self::Window => key!(ClipSettings.windows),
            Self::Parameter => key!(Graph.parameters),
            Self::State => key!(Graph.states),
            Self::Transition => key!(Graph.transitions),
            Self::Comment => key!(Graph.comments),
            Self::GraphLayer => key!(Graph.layers),
            Self::Mask => key!(Graph.masks),
            Self::Clip => key!(Graph.clips),
            Self::ClipFile => key!(Graph.clip_files),
            Self::Node => key!(State.nodes),
        }
    }

    /// The kinds that an item of this kind holds.
    fn children(self) -> &'static [Self] {
        match self {
            Self::Scene => &[
                Self::Camera,
                Self::Solver,
                Self::Material,
                Self::MaterialPair,
                Self::Layer,
                Self::Body,
                Self::Heap,
                Self::Crowd,
                Self::Joint,
                Self::Effect,
                Self::Character,
                Self::Lift,
                Self::Rule,
                Self::Sound,
                Self::Button,
                Self::Value,
                Self::Mechanic,
                Self::Take,
                Self::Target,
                Self::Variant,
            ],
            Self::Camera => &[Self::CameraZone],
            Self::Effect => &[Self::Emitter],
            Self::Character => &[
                Self::Controller,
                Self::Ragdoll,
                Self::Graph,
                Self::Hitbox,
                Self::Hurtbox,
                Self::Warp,
                Self::Prop,
                Self::Morph,
                Self::LookAt,
                Self::TwoBoneIk,
                Self::SpringChain,
                Self::SpringCollider,
            ],
            Self::Clip => &[Self::Window],
            Self::Ragdoll => &[Self::Limb],
            Self::Graph => &[
                Self::Parameter,
                Self::State,
                Self::Transition,
                Self::Comment,
                Self::GraphLayer,
                Self::Mask,
                Self::Clip,
                Self::ClipFile,
            ],
            Self::GraphLayer => &[Self::State, Self::Transition, Self::Comment],
            Self::State => &[Self::State, Self::Transition, Self::Comment, Self::Node],
            Self::CameraZone
            | Self::Solver
            | Self::Material
            | Self::MaterialPair
            | Self::Layer
            | Self::Body
            | Self::Heap
            | Self::Crowd
            | Self::Joint
            | Self::Emitter
            | Self::Controller
            | Self::Limb
            | Self::Hitbox
            | Self::Hurtbox
            | Self::Warp
            | Self::Prop
            | Self::Morph
            | Self::LookAt
            | Self::TwoBoneIk
            | Self::SpringChain
            | Self::SpringCollider
            | Self::Lift
            | Self::Rule
            | Self::Sound
            | Self::Button
            | Self::Value
            | Self::Mechanic
            | Self::Take
            | Self::Target
            | Self::Variant
            | Self::Parameter
            | Self::Node
            | Self::Transition
            | Self::Comment
            | Self::Mask
            | Self::Window
            | Self::ClipFile
            | Self::Field => &[],
        }
    }

    /// What the interface calls an item of this kind.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Scene => "scene",
            Self::Camera => "camera",
            Self::CameraZone => "camera zone",
            Self::Solver => "physics",
            Self::Material => "material",
            Self::MaterialPair => "material pair",
            Self::Body => "body",
            Self::Layer => "layer",
            Self::Heap => "heap",
            Self::Crowd => "crowd",
            Self::Joint => "joint",
            Self::Effect => "effect",
            Self::Emitter => "emitter",
            Self::Character => "character",
            Self::Controller => "controller",
            Self::Ragdoll => "ragdoll",
            Self::Limb => "limb",
            Self::Hitbox => "hitbox",
            Self::Hurtbox => "hurtbox",
            Self::Warp => "warp",
            Self::Prop => "prop",
            Self::Morph => "morph",
            Self::LookAt => "look-at",
            Self::TwoBoneIk => "two-bone IK",
            Self::SpringChain => "spring chain",
            Self::SpringCollider => "spring collider",
            Self::Window => "window",
            Self::Lift => "lift",
            Self::Rule => "rule",
            Self::Sound => "sound",
            Self::Button => "button",
            Self::Value => "value",
            Self::Mechanic => "mechanic",
            Self::Take => "take",
            Self::Target => "target",
            Self::Variant => "variant",
            Self::Graph => "graph",
            Self::Parameter => "parameter",
            Self::State => "state",
            Self::Node => "node",
            Self::Transition => "transition",
            Self::Comment => "comment",
            Self::GraphLayer => "graph layer",
            Self::Mask => "mask",
            Self::Clip => "clip",
            Self::ClipFile => "clip file",
            Self::Field => "part",
        }
    }
}
