//! How a character is played, as it is authored.

use feelwright_params::Param;
use feelwright_physics::Mask;

/// A capsule that a player steers. It slides along walls, climbs steps, rides platforms and pushes crates.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Controller {
    /// Let it be played. Otherwise it collides with nothing, and only root motion moves it.
    pub enabled: bool,
    /// With the stick all the way over.
    #[param(default = 4.0, unit = "m/s", range = 0.0..=1000.0, slider = 0.0..=12.0)]
    pub top_speed: f32,
    /// From standing to top speed. Lower it for a snappier start.
    #[param(default = 0.25, unit = "s", range = 0.0..=100.0, slider = 0.0..=1.0)]
    pub time_to_top: f32,
    /// From top speed to standing. Raise it for ice.
    #[param(default = 0.2, unit = "s", range = 0.0..=100.0, slider = 0.0..=1.0)]
    pub time_to_stop: f32,
    /// How fast it turns to face the stick.
    #[param(default = 720.0, unit = "°/s", range = 0.0..=1e5, slider = 0.0..=1440.0)]
    pub turn_rate: f32,
    /// With the button held.
    #[param(default = 1.1, unit = "m", range = 0.001..=1000.0, slider = 0.1..=4.0)]
    pub jump_height: f32,
    /// From leaving the ground to the top of that jump. With the height, it sets the character's own gravity.
    #[param(default = 0.38, unit = "s", range = 0.01..=100.0, slider = 0.1..=1.0)]
    pub time_to_apex: f32,
    /// Multiplies gravity on the way down. Raise it for a jump that feels less floaty.
    #[param(default = 1.5, unit = "×", range = 0.01..=100.0, slider = 0.5..=4.0)]
    pub fall_gravity: f32,
    /// Multiplies gravity on the way up once the button is let go. At 1 every jump is a full one.
    #[param(default = 2.5, unit = "×", range = 1.0..=100.0, slider = 1.0..=6.0)]
    pub early_release: f32,
    /// The fastest that it falls.
    #[param(default = 40.0, unit = "m/s", range = 0.1..=1000.0, slider = 1.0..=60.0)]
    pub top_fall_speed: f32,
    /// The share of its acceleration and its braking that it has in the air.
    #[param(default = 0.5, range = 0.0..=10.0, slider = 0.0..=1.0)]
    pub air_control: f32,
    /// How long after running off an edge it can still jump.
    #[param(default = 0.1, unit = "s", range = 0.0..=10.0, slider = 0.0..=0.3)]
    pub coyote_time: f32,
    /// How long before landing a press still counts.
    #[param(default = 0.12, unit = "s", range = 0.0..=10.0, slider = 0.0..=0.3)]
    pub jump_buffer: f32,
    /// The steepest ground that it can stand on.
    #[param(default = 50.0, unit = "°", range = 0.0..=85.0, slider = 0.0..=85.0)]
    pub steepest_slope: f32,
    /// The highest ledge that it walks up.
    #[param(default = 0.35, unit = "m", range = 0.0..=100.0, slider = 0.0..=1.0)]
    pub step_height: f32,
    /// The deepest drop that it walks down without leaving the ground.
    #[param(default = 0.35, unit = "m", range = 0.0..=100.0, slider = 0.0..=1.0)]
    pub ground_snap: f32,
    /// The hardest that it pushes a body in its way.
    #[param(default = 1500.0, unit = "N", range = 0.0..=1e9, slider = 0.0..=4000.0)]
    pub push_force: f32,
    /// What carries it along.
    pub drive: Drive,
    /// Move only along X and Y, for a side view.
    pub planar: bool,
    /// Of its capsule.
    #[param(default = 0.3, unit = "m", range = 0.02..=100.0, slider = 0.05..=1.0)]
    pub radius: f32,
    /// Of its capsule, from the ground up.
    #[param(default = 1.8, unit = "m", range = 0.04..=1000.0, slider = 0.2..=3.0)]
    pub height: f32,
    /// The collision layer of its capsule and its ragdoll.
    #[param(names = Layers)]
    pub layer: String,
    /// The layers that they collide with.
    pub mask: Mask,
    /// What it tells the character's graph.
    pub bindings: Vec<Binding>,
}

/// What carries a character along. Either way it collides.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum Drive {
    /// The stick, except while a clip has root motion.
    Stick,
    /// Root motion alone. The stick only turns it.
    RootMotion,
}

/// Sets a graph's parameter whenever a signal changes. A bool is on above zero, and a trigger fires on getting there.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Binding {
    /// The graph's parameter.
    #[param(names = Parameters)]
    pub parameter: String,
    /// What it follows.
    pub signal: Signal,
}

/// Something that a player or the controller is doing, as a number.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum Signal {
    /// How fast it really moves over the ground, in metres a second.
    Speed,
    /// The part of that which is straight ahead.
    Ahead,
    /// The part which is to its left.
    Left,
    /// How fast it is rising.
    Rise,
    /// How far over the stick is, from 0 to 1.
    Stick,
    /// 1 on the ground.
    Grounded,
    /// 1 in the tick in which it jumps.
    Jumped,
    /// The speed at which it lands, in the tick in which it does.
    Landed,
    /// 1 while its ragdoll is limp.
    Limp,
    /// 1 while that button is down.
    JumpButton,
    /// 1 while that button is down.
    AttackButton,
    /// 1 while that button is down.
    DodgeButton,
    /// 1 while that button is down.
    AimButton,
    /// 1 while that button is down.
    SpecialButton,
}

/// One of a player's buttons. Only the first means anything by itself; bindings give the others their meaning.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum Button {
    /// Jumps.
    Jump,
    /// For an attack.
    Attack,
    /// For a roll or a dash.
    Dodge,
    /// For something that is held.
    Aim,
    /// For anything else.
    Special,
}
