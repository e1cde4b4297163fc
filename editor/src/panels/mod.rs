//! The parts of the window. They read the project and the run, and ask for actions.

mod add;
mod clips;
mod graph;
pub mod inspector;
mod metrics;
mod particles;
pub mod plots;
pub mod problems;
mod sidebar;
pub mod take;
mod timeline;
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
    pub materials: plots::Materials,
    pub convergence: plots::Convergence,
    pub motion: plots::MotionPane,
    pub metrics: metrics::MetricsPane,
    pub timeline: timeline::Timeline,
}

impl Panels {
    pub fn new(gpu: RenderState) -> Self {
        let (sidebar, graph, clips, materials, convergence, motion, metrics, timeline) = Default::default();
        Self {
            particles: particles::ParticlePane::new(gpu.clone()),
            viewport: viewport::Viewport::new(gpu),
            sidebar,
            graph,
            clips,
            materials,
            convergence,
            motion,
            metrics,
            timeline,
        }
    }

    /// Waits for the measurements that are under way.
    #[cfg(test)]
    pub fn settle(&mut self) {
        self.materials
            .bounces
            .iter_mut()
            .for_each(crate::util::CachedJob::settle);
        self.materials
            .slopes
            .iter_mut()
            .for_each(crate::util::CachedJob::settle);
        self.convergence
            .trials
            .iter_mut()
            .for_each(crate::util::CachedJob::settle);
        self.materials.rapier.0.settle();
        self.materials.rapier.1.settle();
        self.metrics.settle();
        self.sidebar.browser.files.settle();
    }
}

fn icon(item_kind: ItemKind) -> &'static str {
    match item_kind {
        ItemKind::Scene => icons::GLOBE_SIMPLE,
        ItemKind::Solver => icons::ATOM,
        ItemKind::Material => icons::SWATCHES,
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
        ItemKind::Lift => icons::ELEVATOR,
        ItemKind::Take => icons::FILM_SLATE,
        ItemKind::Target => icons::TARGET,
        ItemKind::Rule => icons::LIGHTNING,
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

/// What the thing or the list at a path is called.
fn title(path: &ParamPath) -> String {
    match ItemKind::at(path) {
        ItemKind::Scene => "Scene".to_owned(),
        item_kind if item_kind.is_named() => path.name().to_owned(),
        _ => sentence(path.name()),
    }
}
