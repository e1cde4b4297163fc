//! The settings of a whole world.

use feelwright_params::Param;

use crate::Combine;

/// How the world is simulated.
#[derive(Clone, Debug, Param, PartialEq)]
#[param(preset)]
#[non_exhaustive]
pub struct Solver {
    /// The acceleration of every dynamic body in free fall. Games often use more than Earth's, to feel less floaty.
    #[param(default = [0.0, -9.81, 0.0], unit = "m/s²", range = -1000.0..=1000.0)]
    pub gravity: [f32; 3],
    /// How many smaller steps each tick is solved in. Raise it for stiffer stacks and tighter joints; the cost grows in
    /// proportion.
    #[param(default = 4, range = 1.0..=64.0, slider = 1.0..=16.0)]
    #[param(group = "Convergence")]
    pub substeps: u32,
    /// How many passes the solver makes in each substep. Raising it helps less than raising substeps, at nearly the
    /// same cost.
    #[param(default = 1, range = 1.0..=100.0, slider = 1.0..=20.0)]
    pub iterations: u32,
    /// Start each substep from the impulses that the last one found. Without it, stacks sag and wobble.
    #[param(default = true)]
    pub warm_start: bool,
    /// Remember each contact from tick to tick. Without it, the first substep of every tick starts from nothing.
    #[param(default = true)]
    pub contact_cache: bool,
    /// Solve contacts and joints in a random order picked by this seed, to see how much a result depends on the order.
    #[param(range = 0.0..=1e9)]
    pub shuffle: Option<u32>,
    /// How hard penetrating bodies push apart, as the frequency of a spring. It is capped at what the substeps can keep
    /// stable. Lower it for soft contacts.
    #[param(default = 240.0, unit = "Hz", range = 1.0..=1000.0, slider = 10.0..=240.0)]
    #[param(group = "Contacts and joints")]
    pub contact_stiffness: f32,
    /// How hard a stretched joint pulls back together, as the frequency of a spring. It is capped at what the substeps
    /// can keep stable. Lower it for stretchy joints.
    #[param(default = 240.0, unit = "Hz", range = 1.0..=1000.0, slider = 10.0..=240.0)]
    pub joint_stiffness: f32,
    /// The greatest speed at which penetrating bodies are pushed apart. Lower it to ease them out more gently.
    #[param(default = 3.0, unit = "m/s", range = 0.0..=100.0, slider = 0.0..=10.0)]
    pub push_speed: f32,
    /// Impacts slower than this do not bounce, which lets a ball come to rest.
    #[param(default = 0.5, unit = "m/s", range = 0.01..=100.0, slider = 0.01..=3.0)]
    pub bounce_threshold: f32,
    /// How the restitutions of two materials are combined where they touch.
    #[param(default = Combine::Maximum)]
    pub restitution_rule: Combine,
    /// How the frictions of two materials are combined where they touch.
    #[param(default = Combine::GeometricMean)]
    pub friction_rule: Combine,
    /// The method for finding the bodies that may touch. It changes the cost of a tick, never its result.
    #[param(group = "")]
    pub broad_phase: BroadPhase,
    /// Bodies that have come to rest stop being simulated until something disturbs them.
    pub sleep: Sleep,
}

/// When resting bodies stop being simulated.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Sleep {
    /// Let resting bodies sleep, which saves the cost of simulating them.
    #[param(default = true)]
    pub enabled: bool,
    /// A body counts as resting while every part of it is slower than this. Raise it to put jittering bodies to sleep.
    #[param(default = 0.05, unit = "m/s", range = 0.0..=10.0, slider = 0.0..=0.5)]
    pub speed: f32,
    /// How long a body, and all that it touches, must rest before they sleep. Raise it if bodies freeze too soon.
    #[param(default = 0.5, unit = "s", range = 0.0..=600.0, slider = 0.0..=3.0)]
    pub delay: f32,
}

/// A method for finding the bodies that may touch.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum BroadPhase {
    /// A tree of bounding boxes with margins, which is only updated for bodies that have moved. It suits any scene.
    Tree,
    /// A spatial hash grid. It suits many moving bodies of one size.
    Grid,
    /// Sweep and prune, which sorts the bodies along one axis. It suits scenes that are long and narrow.
    Sweep,
    /// Every body is tested against every other. It suits a few dozen bodies.
    BruteForce,
}
