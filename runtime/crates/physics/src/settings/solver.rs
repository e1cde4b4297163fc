//! The settings of a whole world.

use feelwright_params::Param;

use crate::Combine;

/// How the world is simulated.
#[derive(Clone, Debug, Param, PartialEq)]
#[param(preset)]
#[non_exhaustive]
pub struct Solver {
    /// The pull on every dynamic body. Games often use more than Earth's, to feel less floaty.
    #[param(default = [0.0, -9.81, 0.0], unit = "m/s²", range = -1000.0..=1000.0)]
    pub gravity: [f32; 3],
    /// Slices that each tick is solved in. Raise it for stiffer stacks and tighter joints; cost grows in step.
    #[param(default = 4, range = 1.0..=64.0, slider = 1.0..=16.0)]
    pub substeps: u32,
    /// Solver passes in each substep. Raising it helps less than raising substeps, at nearly the same cost.
    #[param(default = 1, range = 1.0..=100.0, slider = 1.0..=20.0)]
    pub iterations: u32,
    /// Start each solve from the last one's impulses. Without it, stacks sag and wobble.
    #[param(default = true)]
    pub warm_start: bool,
    /// Remember each contact from tick to tick. Without it, the first substep of every tick starts from nothing.
    #[param(default = true)]
    pub contact_cache: bool,
    /// Solve constraints in an order picked by this seed, to see how much a result owes to the order.
    #[param(range = 0.0..=1e9)]
    pub shuffle: Option<u32>,
    /// How hard overlapping bodies push apart. It is capped at what the substeps can hold; lower it for soft contacts.
    #[param(default = 240.0, unit = "Hz", range = 1.0..=1000.0, slider = 10.0..=240.0)]
    pub contact_stiffness: f32,
    /// How hard a stretched joint pulls together. It is capped at what the substeps can hold.
    #[param(default = 240.0, unit = "Hz", range = 1.0..=1000.0, slider = 10.0..=240.0)]
    pub joint_stiffness: f32,
    /// The fastest that overlap is pushed out.
    #[param(default = 3.0, unit = "m/s", range = 0.0..=100.0, slider = 0.0..=10.0)]
    pub push_speed: f32,
    /// Impacts slower than this do not bounce, which lets a ball come to rest.
    #[param(default = 0.5, unit = "m/s", range = 0.01..=100.0, slider = 0.01..=3.0)]
    pub bounce_threshold: f32,
    /// How two materials' restitutions give that of their contact.
    #[param(default = Combine::Maximum)]
    pub restitution_rule: Combine,
    /// How two materials' frictions give that of their contact.
    #[param(default = Combine::GeometricMean)]
    pub friction_rule: Combine,
    /// How bodies that may touch are found. It changes the cost of a tick, never its result.
    pub broad_phase: BroadPhase,
    /// Bodies that have come to rest stop being simulated until something disturbs them.
    pub sleep: Sleep,
}

/// When resting bodies stop being simulated.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Sleep {
    /// Let resting bodies sleep.
    #[param(default = true)]
    pub enabled: bool,
    /// A body is resting while every part of it is slower than this.
    #[param(default = 0.05, unit = "m/s", range = 0.0..=10.0, slider = 0.0..=0.5)]
    pub speed: f32,
    /// How long a body, and all that it touches, must rest before they sleep.
    #[param(default = 0.5, unit = "s", range = 0.0..=600.0, slider = 0.0..=3.0)]
    pub delay: f32,
}

/// A way to find the bodies that may touch.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum BroadPhase {
    /// A tree of boxes with margins, which only what has moved disturbs. It suits any scene.
    Tree,
    /// A hashed grid. It suits many moving bodies of one size.
    Grid,
    /// Sweep and prune. It suits scenes that are long and narrow.
    Sweep,
    /// Every body against every other. It suits a few dozen.
    BruteForce,
}
