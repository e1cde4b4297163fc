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

use std::collections::{BTreeMap, BTreeSet};

use eframe::egui_wgpu::RenderState;
use egui_phosphor::regular as icons;
use feelwright_params::ParamPath;
use feelwright_render::wgpu_30::{Timings, Work};
use feelwright_runtime::Frame;

pub use viewport::{Side, Tool};

use crate::app::{Action, Order, Preferences};
use crate::measure::Surveys;
use crate::measure::metrics::Gauge;
use crate::project::{Change, Edit, Project, Thing};
use crate::sim::{Journal, Sight, Simulation, Watch};

/// What a panel is lent for a frame.
pub struct Desk<'a> {
    pub project: &'a Project,
    pub simulation: &'a Simulation,
    pub selection: &'a ParamPath,
    pub also: &'a [ParamPath],
    /// The character that was selected last.
    pub character: Option<&'a str>,
    /// What a pane wants the viewport to show in place of the run.
    pub preview: Option<Preview>,
    /// The body that was selected last, which the plots stay on while other things are edited.
    pub followed: Option<&'a str>,
    /// The character that is being played.
    pub driven: Option<&'a str>,
    pub preferences: &'a Preferences,
    pub surveys: &'a Surveys,
    /// Whether anything that is showing reads them.
    pub needs_survey: bool,
    pub viewing: &'a mut Viewing,
    pub actions: Vec<Action>,
    /// What the panels that are showing need measured.
    pub watch: Watch,
}

/// What panes and the viewport share about the picture. None of it changes the run, and none is saved.
#[derive(Default)]
pub struct Viewing {
    /// Emitters, by their paths.
    pub muted: BTreeSet<ParamPath>,
    pub solo: Option<ParamPath>,
    pub backdrop: Option<feelwright_render::Backdrop>,
    /// What was drawn at recent ticks, and how long the GPU took over those that it timed.
    pub work: BTreeMap<u64, Work>,
    pub timings: BTreeMap<u64, Timings>,
    /// Whether a pane has asked for timings since the last picture, and whether the GPU turned out to have none.
    pub wants_timings: bool,
    pub lacks_timings: bool,
    /// Whether the profiler shows draw calls and uploads, and not times.
    pub shows_traffic: bool,
    /// The character that the camera follows.
    pub followed: Option<String>,
    pub tool: Tool,
    /// Whether the inspector is to start renaming the selection.
    pub wants_name: bool,
    /// Whether the ghost is drawn solid, and the run as glass.
    pub is_flipped: bool,
    /// The metrics that have been switched on or off in the viewport.
    pub drawn: BTreeMap<Gauge, bool>,
}

#[derive(PartialEq)]
pub struct Preview {
    study: feelwright_render::Study,
    /// Of its root, in the world.
    path: Vec<[f32; 3]>,
}

impl<'a> Desk<'a> {
    pub fn selections(&self) -> impl Iterator<Item = &'a ParamPath> + use<'a> {
        std::iter::once(self.selection).chain(self.also)
    }

    pub fn is_selected(&self, path: &ParamPath) -> bool {
        self.selections().any(|it| it == path)
    }

    /// Adds something to the selection, or takes it out. What is on another canvas is let go.
    pub fn toggle(&mut self, path: &ParamPath) {
        let others = self
            .selections()
            .filter(|it| *it != path && self.project.can_remove(it) && it.parent().parent() == path.parent().parent());
        self.actions.push(Action::Select(
            others
                .chain(Some(path).filter(|path| !self.is_selected(path)))
                .cloned()
                .collect(),
        ));
    }

    /// Selects what was clicked, or with Ctrl adds it to the selection or takes it out.
    pub fn click(&mut self, context: &eframe::egui::Context, path: ParamPath) {
        if context.input(|input| input.modifiers.command) && self.project.can_remove(&path) {
            self.toggle(&path)
        } else {
            self.select(path)
        }
    }

    pub fn frame(&self) -> &'a Frame {
        &self.simulation.shown().frame
    }

    /// A take's covers all of it, also where the cursor has not been since an edit.
    pub fn journal(&self) -> &'a Journal {
        self.surveys
            .now()
            .filter(|_| self.simulation.marks().is_some())
            .map_or(&self.simulation.shown().journal, |it| &it.journal)
    }

    /// The run at the cursor, and its ghost.
    pub fn sights(&self) -> (&'a Sight, Option<&'a Sight>) {
        (self.simulation.shown(), self.simulation.shown().ghost.as_ref())
    }

    pub fn order(&mut self, order: Order) {
        self.actions.push(Action::Order(order));
    }

    pub fn select(&mut self, path: ParamPath) {
        self.actions.push(Action::Select(vec![path]));
    }

    pub fn edit(&mut self, label: impl Into<String>, edit: Edit) {
        self.actions.push(Action::Change(Change::new(label, edit)));
    }

    /// The name of the selected thing of a kind, or of the one that the selection is part of.
    pub fn selected(&self, thing: Thing) -> Option<&'a str> {
        thing.name_in(self.selection)
    }
}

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
        self.materials.bounces.iter_mut().for_each(crate::measure::Job::settle);
        self.materials.slopes.iter_mut().for_each(crate::measure::Job::settle);
        self.convergence.trials.iter_mut().for_each(crate::measure::Job::settle);
        self.materials.rapier.0.settle();
        self.materials.rapier.1.settle();
        self.metrics.settle();
        self.sidebar.browser.files.settle();
    }
}

fn icon(thing: Thing) -> &'static str {
    match thing {
        Thing::Scene => icons::GLOBE_SIMPLE,
        Thing::Solver => icons::ATOM,
        Thing::Material => icons::SWATCHES,
        Thing::Body => icons::CUBE,
        Thing::Layer => icons::STACK_SIMPLE,
        Thing::Heap => icons::SQUARES_FOUR,
        Thing::Crowd => icons::USERS_THREE,
        Thing::Joint => icons::LINK_SIMPLE,
        Thing::Effect => icons::FIRE_SIMPLE,
        Thing::Emitter => icons::SPARKLE,
        Thing::Character => icons::PERSON_SIMPLE_WALK,
        Thing::Controller => icons::GAME_CONTROLLER,
        Thing::Ragdoll => icons::PERSON_SIMPLE_THROW,
        Thing::Limb => icons::PILL,
        Thing::Lift => icons::ELEVATOR,
        Thing::Take => icons::FILM_SLATE,
        Thing::Target => icons::TARGET,
        Thing::Rule => icons::LIGHTNING,
        Thing::Graph => icons::FLOW_ARROW,
        Thing::Parameter => icons::SLIDERS_HORIZONTAL,
        Thing::State => icons::RECTANGLE,
        Thing::Node => icons::TREE_STRUCTURE,
        Thing::Transition => icons::ARROW_RIGHT,
        Thing::Comment => icons::NOTE,
        Thing::GraphLayer => icons::STACK,
        Thing::Mask => icons::BONE,
        Thing::Clip => icons::FILM_STRIP,
        Thing::ClipFile => icons::FILE,
        Thing::Part => icons::FOLDER_SIMPLE,
    }
}

/// What the thing or the list at a path is called.
fn title(path: &ParamPath) -> String {
    match Thing::at(path) {
        Thing::Scene => "Scene".to_owned(),
        thing if thing.is_named() => path.name().to_owned(),
        _ => crate::widgets::sentence(path.name()),
    }
}
