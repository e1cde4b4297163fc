//! What a designer authors.

use feelwright_params::{Color, Param};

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
    /// How hard overlapping bodies push apart. Raise it to sink less; it is capped at what the substeps can hold.
    #[param(default = 52.0, unit = "Hz", range = 1.0..=1000.0, slider = 10.0..=120.0)]
    pub contact_stiffness: f32,
    /// The fastest that overlap is pushed out.
    #[param(default = 3.0, unit = "m/s", range = 0.0..=100.0, slider = 0.0..=10.0)]
    pub push_speed: f32,
    /// Impacts slower than this do not bounce, which lets a ball come to rest.
    #[param(default = 0.5, unit = "m/s", range = 0.01..=100.0, slider = 0.01..=3.0)]
    pub bounce_threshold: f32,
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

/// What a body is made of.
#[derive(Clone, Debug, Param, PartialEq)]
#[param(preset)]
#[non_exhaustive]
pub struct Material {
    /// Mass for each cubic metre: about 500 for wood, 1,000 for water and 7,800 for steel.
    #[param(default = 1000.0, unit = "kg/m³", range = 0.001..=1e7, slider = 10.0..=8000.0)]
    pub density: f32,
    /// Share of the approach speed kept after a bounce. Raise it for rubber, lower it for clay.
    #[param(default = 0.0, range = 0.0..=1.0, slider = 0.0..=1.0)]
    pub restitution: f32,
    /// Grip while at rest: the tangent of the steepest slope that holds it.
    #[param(default = 0.6, range = 0.0..=100.0, slider = 0.0..=1.5)]
    pub static_friction: f32,
    /// Drag while sliding. Lower it for longer skids.
    #[param(default = 0.5, range = 0.0..=100.0, slider = 0.0..=1.5)]
    pub kinetic_friction: f32,
    /// How its bodies are drawn in the editor. It changes nothing in the simulation.
    #[param(default = Color([0.62, 0.64, 0.68, 1.0]), range = 0.0..=1.0)]
    pub color: Color,
}

/// What moves a body.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum BodyKind {
    /// Moved by gravity, contacts and joints.
    Dynamic,
    /// Never moves.
    Static,
    /// Moves at its velocity, whatever is in the way.
    Kinematic,
}

/// The solid that a body collides as.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A box.
    Box {
        /// Full length of each side.
        #[param(default = [1.0; 3], unit = "m", range = 0.001..=1e5)]
        size: [f32; 3],
    },
    /// A ball.
    Sphere {
        /// From the centre to the surface.
        #[param(default = 0.5, unit = "m", range = 0.001..=1e5, slider = 0.05..=2.0)]
        radius: f32,
    },
}

/// A rigid body, as it starts.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// What moves it.
    pub kind: BodyKind,
    /// The solid that it collides as.
    pub shape: Shape,
    /// One of the scene's materials. With none, it has the default material.
    #[param(names = Materials)]
    pub material: String,
    /// Where it starts.
    #[param(unit = "m", range = -1e6..=1e6)]
    pub position: [f32; 3],
    /// Turns about the world's X, then Y, then Z.
    #[param(unit = "°", range = -1e5..=1e5)]
    pub rotation: [f32; 3],
    /// How it is moving at the start.
    #[param(unit = "m/s", range = -1e5..=1e5)]
    pub velocity: [f32; 3],
    /// How it is spinning at the start, about the world's axes.
    #[param(unit = "°/s", range = -1e6..=1e6)]
    pub angular_velocity: [f32; 3],
    /// Speed decays as exp(-damping × time). Raise it for thick air or water.
    #[param(unit = "1/s", range = 0.0..=1000.0, slider = 0.0..=5.0)]
    pub linear_damping: f32,
    /// Spin decays as exp(-damping × time).
    #[param(unit = "1/s", range = 0.0..=1000.0, slider = 0.0..=5.0)]
    pub angular_damping: f32,
}
