//! The parts of the window. They read the project and the run, and ask for actions.
//!
//! A panel that remembers something between frames is a field of [`Panels`]. Any other is a `show` function.

mod add;
mod clips;
pub mod compare;
pub mod game;
mod graph;
pub mod inspector;
mod metrics;
mod particles;
pub mod plots;
pub mod problems;
mod sidebar;
mod table;
pub mod timeline;
mod viewport;
pub mod why;

use eframe::egui_wgpu::RenderState;
use egui_phosphor::regular as icons;
use feelwright_params::ParamPath;

use crate::document::ItemKind;
use crate::util::text::sentence;

/// What the panels remember between frames.
pub struct Panels {
    pub sidebar: sidebar::Sidebar,
    pub viewport: viewport::Viewport,
    pub graph: graph::GraphPane,
    pub clips: clips::ClipView,
    pub particles: particles::ParticlePane,
    pub materials: plots::MaterialsPane,
    pub convergence: plots::ConvergencePane,
    pub motion: plots::MotionPane,
    pub metrics: metrics::MetricsPane,
    pub table: table::TablePane,
    pub timeline: timeline::Timeline,
}

impl Panels {
    pub fn new(gpu: RenderState) -> Self {
        Self {
            particles: particles::ParticlePane::new(gpu.clone()),
            viewport: viewport::Viewport::new(gpu),
            sidebar: Default::default(),
            graph: Default::default(),
            clips: Default::default(),
            materials: Default::default(),
            convergence: Default::default(),
            motion: Default::default(),
            metrics: Default::default(),
            table: Default::default(),
            timeline: Default::default(),
        }
    }

    /// Waits for the measurements that are under way.
    #[cfg(test)]
    pub fn settle(&mut self) {
        self.materials.settle();
        self.convergence.settle();
        self.metrics.settle();
        self.sidebar.settle();
        self.timeline.settle();
        self.table.settle();
        self.viewport.settle();
    }
}

/// The icon that stands for a kind of item wherever one is listed.
fn icon(kind: ItemKind) -> &'static str {
    match kind {
        ItemKind::Scene => icons::GLOBE_SIMPLE,
        ItemKind::Camera => icons::VIDEO_CAMERA,
        ItemKind::CameraZone => icons::SELECTION,
        ItemKind::Solver => icons::ATOM,
        ItemKind::Material => icons::SWATCHES,
        ItemKind::MaterialPair => icons::INTERSECT,
        ItemKind::Body => icons::CUBE,
        ItemKind::Layer => icons::STACK_SIMPLE,
        ItemKind::Heap => icons::SQUARES_FOUR,
        ItemKind::Crowd => icons::USERS_THREE,
        ItemKind::Joint => icons::LINK_SIMPLE,
        ItemKind::Effect => icons::FIRE_SIMPLE,
        ItemKind::Emitter => icons::SPARKLE,
        ItemKind::Character => icons::PERSON_SIMPLE_WALK,
        ItemKind::Controller => icons::GAME_CONTROLLER,
        ItemKind::Ragdoll => icons::PERSON_SIMPLE_THROW,
        ItemKind::Limb => icons::PILL,
        ItemKind::Hitbox => icons::SWORD,
        ItemKind::Hurtbox => icons::SHIELD,
        ItemKind::Warp => icons::MAGNET,
        ItemKind::Prop => icons::BACKPACK,
        ItemKind::Morph => icons::SMILEY,
        ItemKind::LookAt => icons::EYE,
        ItemKind::TwoBoneIk => icons::HAND_GRABBING,
        ItemKind::SpringChain => icons::WAVE_SINE,
        ItemKind::SpringCollider => icons::CIRCLE_DASHED,
        ItemKind::Window => icons::BRACKETS_SQUARE,
        ItemKind::Lift => icons::ELEVATOR,
        ItemKind::Take => icons::FILM_SLATE,
        ItemKind::Target => icons::TARGET,
        ItemKind::Variant => icons::GIT_BRANCH,
        ItemKind::Rule => icons::LIGHTNING,
        ItemKind::Sound => icons::SPEAKER_HIGH,
        ItemKind::Button => icons::KEYBOARD,
        ItemKind::Value => icons::HASH,
        ItemKind::Mechanic => icons::PUZZLE_PIECE,
        ItemKind::Graph => icons::FLOW_ARROW,
        ItemKind::Parameter => icons::SLIDERS_HORIZONTAL,
        ItemKind::State => icons::RECTANGLE,
        ItemKind::Node => icons::TREE_STRUCTURE,
        ItemKind::Transition => icons::ARROW_RIGHT,
        ItemKind::Comment => icons::NOTE,
        ItemKind::GraphLayer => icons::STACK,
        ItemKind::Mask => icons::BONE,
        ItemKind::Clip => icons::FILM_STRIP,
        ItemKind::ClipFile => icons::FILE,
        ItemKind::Field => icons::FOLDER_SIMPLE,
    }
}

/// What the interface calls the item or the list at a path. A name that the designer gave is shown as it was typed.
fn title(path: &ParamPath) -> String {
    let kind = ItemKind::at(path);
    if kind == ItemKind::Scene {
        "Scene".to_owned()
    } else if kind.is_named() {
        path.name().to_owned()
    } else {
        sentence(path.name())
    }
}
