//! The workspaces: one for each job, with the viewport and that job's few tabs.

use eframe::egui::Key;
use feelwright_params::ParamPath;
use feelwright_runtime::Scene;
use serde::{Deserialize, Serialize};

use super::{Dock, Pane};
use crate::document::ItemKind;

/// A variant's name is its button's title, and is stored in the preferences.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
pub enum Workspace {
    #[serde(alias = "Tuning")]
    Play,
    Animation,
    Physics,
    #[serde(alias = "Particles")]
    Effects,
}

/// Where an item is worked on.
pub struct Workplace {
    /// The workspaces that suit it, the best first. With none, all do.
    pub workspaces: &'static [Workspace],
    /// The tab that shows it, if one does.
    pub pane: Option<Pane>,
}

impl Workspace {
    pub const ALL: [Self; 4] = [Self::Play, Self::Animation, Self::Physics, Self::Effects];

    /// The workspace that suits what a scene holds.
    pub fn for_scene(scene: &Scene) -> Self {
        if scene.characters.values().any(|character| character.controller.enabled) {
            Self::Play
        } else if !scene.characters.is_empty() {
            Self::Animation
        } else if !scene.effects.is_empty() {
            Self::Effects
        } else {
            Self::Physics
        }
    }

    /// Its tabs in their order. Problems is the last, so that no tab moves when its title grows a count.
    pub fn tabs(self) -> &'static [Pane] {
        use Pane::*;
        match self {
            Self::Play => &[Compare, Metrics, Table, Profiler, Problems],
            Self::Animation => &[Graph, Clips, Why, Problems],
            Self::Physics => &[
                Motion,
                Metrics,
                Pairs,
                Restitution,
                Friction,
                Convergence,
                Totals,
                Problems,
            ],
            Self::Effects => &[Particles, Profiler, Problems],
        }
    }

    /// The first workspace that has a tab.
    pub fn of_pane(pane: Pane) -> Option<Self> {
        Self::ALL.into_iter().find(|workspace| workspace.tabs().contains(&pane))
    }

    /// Its layout before the designer has rearranged it: the viewport, with the tabs below.
    pub fn dock(self) -> Dock {
        let viewport_share = match self {
            Self::Play => 0.64,
            Self::Animation => 0.5,
            Self::Physics | Self::Effects => 0.6,
        };
        let tabs = Dock::Tabs(self.tabs().iter().copied().map(Dock::Pane).collect());
        Dock::Column(vec![
            (viewport_share, Dock::Pane(Pane::Viewport)),
            (1.0 - viewport_share, tabs),
        ])
    }

    /// The key that chooses it, with Ctrl.
    pub(super) fn key(self) -> Key {
        match self {
            Self::Play => Key::Num1,
            Self::Animation => Key::Num2,
            Self::Physics => Key::Num3,
            Self::Effects => Key::Num4,
        }
    }
}

impl Workplace {
    /// Where the item at a path, or the one that the path leads into, is worked on.
    pub fn of(path: &ParamPath) -> Self {
        use ItemKind as Kind;
        use Workspace::*;
        let (workspaces, pane): (&[_], _) = match ItemKind::at(&ItemKind::around(path)) {
            Kind::Controller | Kind::Camera | Kind::CameraZone | Kind::Button | Kind::Take => (&[Play], None),
            Kind::Variant => (&[Play], Some(Pane::Compare)),
            Kind::Target => (&[Play, Physics], Some(Pane::Metrics)),
            Kind::Character => (&[Play, Animation], None),

            Kind::Clip | Kind::Window => (&[Animation], Some(Pane::Clips)),
            Kind::Graph
            | Kind::Parameter
            | Kind::State
            | Kind::Node
            | Kind::Transition
            | Kind::Comment
            | Kind::GraphLayer
            | Kind::Mask
            | Kind::ClipFile => (&[Animation], Some(Pane::Graph)),
            Kind::Ragdoll
            | Kind::Limb
            | Kind::Hitbox
            | Kind::Hurtbox
            | Kind::Warp
            | Kind::Prop
            | Kind::Morph
            | Kind::LookAt
            | Kind::TwoBoneIk
            | Kind::SpringChain
            | Kind::SpringCollider
            | Kind::Crowd => (&[Animation, Play], None),

            // A level is built where it is played, too.
            Kind::Body | Kind::Lift | Kind::Layer => (&[Physics, Play], None),
            Kind::Solver | Kind::Material | Kind::Heap | Kind::Joint => (&[Physics], None),
            Kind::MaterialPair => (&[Physics], Some(Pane::Pairs)),
            Kind::Effect | Kind::Emitter => (&[Effects], Some(Pane::Particles)),
            Kind::Scene | Kind::Rule | Kind::Sound | Kind::Value | Kind::Mechanic | Kind::Field => (&[], None),
        };
        Self { workspaces, pane }
    }
}
