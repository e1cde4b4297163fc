//! What a designer authors, put together.

use feelwright_params::{Named, Param};
use feelwright_particles::Effect;
use feelwright_physics::{Body, Joint, Material, Solver};

use crate::{Character, Crowd, FollowCamera, Heap, Lift, Rule, Take, Target};

/// Everything that is simulated together.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Scene {
    /// Steps of the simulation each second. Drawing is interpolated between them.
    #[param(default = 60, unit = "Hz", range = 1.0..=2000.0, slider = 15.0..=240.0)]
    pub tick_rate: u32,
    /// Which of animation and physics comes first in a tick.
    pub order: TickOrder,
    /// The most particles alive in all effects together. Any more are dropped, and counted.
    #[param(default = 1_000_000, range = 0.0..=1e8, slider = 0.0..=1e5)]
    pub particle_budget: u32,
    /// What the game can afford. The profiler draws these as lines; they change nothing.
    pub budget: Budget,
    /// How a character is followed while it is played.
    pub camera: FollowCamera,
    /// How bodies are simulated.
    pub physics: Solver,
    /// What bodies are made of.
    pub materials: Named<Material>,
    /// The names by which bodies choose what they collide with.
    pub layers: Named<Layer>,
    /// Rigid bodies.
    pub bodies: Named<Body>,
    /// Rigid bodies by the hundred.
    pub heaps: Named<Heap>,
    /// What holds bodies together.
    pub joints: Named<Joint>,
    /// Platforms that go there and back.
    pub lifts: Named<Lift>,
    /// Particle effects.
    pub effects: Named<Effect>,
    /// Animated characters.
    pub characters: Named<Character>,
    /// Figures by the thousand, for the background.
    pub crowds: Named<Crowd>,
    /// What is done when something happens.
    pub rules: Named<Rule>,
    /// Recorded runs, to tune against.
    pub takes: Named<Take>,
    /// What they should measure.
    pub targets: Named<Target>,
}

/// What a game can afford.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Budget {
    /// For simulating one tick.
    #[param(default = 2.5, unit = "ms", range = 0.0..=1e4, slider = 0.0..=16.0)]
    pub tick_time: f32,
    /// For drawing one picture on the GPU.
    #[param(default = 8.0, unit = "ms", range = 0.0..=1e4, slider = 0.0..=33.0)]
    pub draw_time: f32,
    /// In one picture.
    #[param(default = 100, range = 0.0..=1e6, slider = 0.0..=1000.0)]
    pub draw_calls: u32,
    /// Sent to the GPU for one picture.
    #[param(default = 1000.0, unit = "kB", range = 0.0..=1e7, slider = 0.0..=10_000.0)]
    pub uploads: f32,
}

/// A collision layer. A body is in one, and its mask lists those that it meets.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Layer {
    /// What belongs in it, for whoever reads the scene.
    pub note: String,
}

/// Which of animation and physics comes first in a tick.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum TickOrder {
    /// Root motion and muscles act on this tick's pose, and graphs read what controllers did in the last.
    AnimationFirst,
    /// Graphs read what controllers did in this tick, and root motion and muscles follow a tick behind.
    PhysicsFirst,
}
