//! A controller, as it is authored.

use feelwright_params::Param;
use feelwright_physics::Mask;

use super::binding::Binding;
use super::moves::{Crouch, Dash, Ledge, Pound, Sprint, Strafe, Wall};

/// A capsule that a player steers. It slides along walls, climbs steps, rides platforms and pushes crates.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Controller {
    /// Lets the character be played. Otherwise it collides with nothing, and only root motion moves it.
    pub enabled: bool,
    /// The running speed with the stick all the way over.
    #[param(default = 4.0, unit = "m/s", range = 0.0..=1000.0, slider = 0.0..=12.0)]
    #[param(group = "Run")]
    pub top_speed: f32,
    /// The time from standing to top speed. Lower it for a snappier start.
    #[param(default = 0.25, unit = "s", range = 0.0..=100.0, slider = 0.0..=1.0)]
    pub time_to_top: f32,
    /// The time from top speed to standing. Raise it for ice.
    #[param(default = 0.2, unit = "s", range = 0.0..=100.0, slider = 0.0..=1.0)]
    pub time_to_stop: f32,
    /// The time in which the character loses a top speed that goes against the stick or across it. Lower it for sharp
    /// turns, and raise it for skids. With none, turns use the times to top speed and to stop.
    #[param(unit = "s", range = 0.0..=100.0, slider = 0.0..=1.0)]
    pub time_to_turn: Option<f32>,
    /// How fast the character turns to face the way that the stick points.
    #[param(default = 720.0, unit = "°/s", range = 0.0..=1e5, slider = 0.0..=1440.0)]
    pub turn_rate: f32,
    /// The height of a jump with the button held until the apex.
    #[param(default = 1.1, unit = "m", range = 0.001..=1000.0, slider = 0.1..=4.0)]
    #[param(group = "Jump")]
    pub jump_height: f32,
    /// The time from leaving the ground to the top of a full jump. With the jump height, it sets the character's own
    /// gravity. Raise it for a floatier jump.
    #[param(default = 0.38, unit = "s", range = 0.01..=100.0, slider = 0.1..=1.0)]
    pub time_to_apex: f32,
    /// How much of the time to apex, at most all of it, is spent hanging under less gravity. A held jump hangs at the
    /// start of its fall too. The jump's height and time stay as typed.
    #[param(unit = "s", range = 0.0..=100.0, slider = 0.0..=0.3)]
    #[param(group = "In the air")]
    pub apex_hang: f32,
    /// Multiplies gravity while a jump hangs at its apex.
    #[param(default = 0.5, unit = "×", range = 0.01..=1.0, slider = 0.1..=1.0)]
    pub apex_gravity: f32,
    /// Multiplies gravity on the way down. Raise it for a jump that feels less floaty.
    #[param(default = 1.5, unit = "×", range = 0.01..=100.0, slider = 0.5..=4.0)]
    pub fall_gravity: f32,
    /// Multiplies gravity on the way up once the jump button is let go. Raise it for shorter hops; at 1 every jump
    /// is a full one.
    #[param(default = 2.5, unit = "×", range = 1.0..=100.0, slider = 1.0..=6.0)]
    #[param(group = "Jump")]
    pub early_release: f32,
    /// The fastest that the character falls: its terminal velocity.
    #[param(default = 40.0, unit = "m/s", range = 0.1..=1000.0, slider = 1.0..=60.0)]
    #[param(group = "In the air")]
    pub top_fall_speed: f32,
    /// The share of its acceleration and braking that the character has in the air. At 0 a jump cannot be steered.
    #[param(default = 0.5, range = 0.0..=10.0, slider = 0.0..=1.0)]
    pub air_control: f32,
    /// The share of its braking that the character has in the air. At 0 it keeps its speed when the stick is let go.
    /// With none, air control covers braking too.
    #[param(range = 0.0..=10.0, slider = 0.0..=1.0)]
    pub air_braking: Option<f32>,
    /// How many more jumps the character can make before it lands. 1 gives a double jump.
    #[param(range = 0.0..=1000.0, slider = 0.0..=3.0)]
    #[param(group = "Jump")]
    pub air_jumps: u32,
    /// The height that a full air jump gains, from where the button is pressed.
    #[param(default = 0.8, unit = "m", range = 0.001..=1000.0, slider = 0.1..=4.0)]
    pub air_jump_height: f32,
    /// The share of its climb that the character keeps when it jumps while running uphill. At 1 a jump clears the
    /// slope by its whole height.
    #[param(range = 0.0..=1.0, slider = 0.0..=1.0)]
    pub climb_kept: f32,
    /// How long after running off an edge the character can still jump. Raise it to forgive late presses.
    #[param(default = 0.1, unit = "s", range = 0.0..=10.0, slider = 0.0..=0.3)]
    #[param(group = "Forgiveness")]
    pub coyote_time: f32,
    /// How long before landing a press of the jump button still counts. Raise it to forgive early presses.
    #[param(default = 0.12, unit = "s", range = 0.0..=10.0, slider = 0.0..=0.3)]
    pub jump_buffer: f32,
    /// Corner correction: the furthest that a rising character is moved sideways, to get its head past an edge.
    #[param(unit = "m", range = 0.0..=10.0, slider = 0.0..=0.5)]
    pub head_correction: f32,
    /// Corner correction: the furthest that a falling or dashing character is lifted, to get its feet onto a ledge.
    /// Without it, a fall still catches a ledge that is less than about the capsule's radius above the feet.
    #[param(unit = "m", range = 0.0..=10.0, slider = 0.0..=0.8)]
    pub foot_correction: f32,
    /// The steepest ground that the character can stand on. Anything steeper is a wall.
    #[param(default = 50.0, unit = "°", range = 0.0..=85.0, slider = 0.0..=85.0)]
    #[param(group = "Slopes and steps", folded)]
    pub steepest_slope: f32,
    /// The highest ledge that the character walks up without jumping.
    #[param(default = 0.35, unit = "m", range = 0.0..=100.0, slider = 0.0..=1.0)]
    pub step_height: f32,
    /// The deepest drop that the character walks down without leaving the ground.
    #[param(default = 0.35, unit = "m", range = 0.0..=100.0, slider = 0.0..=1.0)]
    pub ground_snap: f32,
    /// How long the drawn character takes to catch up after a step or a corner correction. Raise it to glide over
    /// stairs. The capsule is not smoothed.
    #[param(unit = "s", range = 0.0..=10.0, slider = 0.0..=0.4)]
    pub step_smoothing: f32,
    /// The hardest that the character pushes a body in its way. Raise it to shift heavier crates.
    #[param(default = 1500.0, unit = "N", range = 0.0..=1e9, slider = 0.0..=4000.0)]
    #[param(group = "Capsule and collision", folded)]
    pub push_force: f32,
    /// Whether the stick or root motion moves the character along.
    #[param(group = "Run")]
    pub drive: Drive,
    /// Keeps the character to moving along X and Y, for a side view.
    pub planar: bool,
    /// The radius of the collision capsule.
    #[param(default = 0.3, unit = "m", range = 0.02..=100.0, slider = 0.05..=1.0)]
    #[param(group = "Capsule and collision")]
    pub radius: f32,
    /// The height of the collision capsule, from the ground up.
    #[param(default = 1.8, unit = "m", range = 0.04..=1000.0, slider = 0.2..=3.0)]
    pub height: f32,
    /// The collision layer of the capsule and the ragdoll.
    #[param(names = Layers)]
    pub layer: String,
    /// The layers that the capsule and the ragdoll collide with.
    pub mask: Mask,
    /// A burst of speed over a set distance.
    #[param(group = "")]
    pub dash: Dash,
    /// Sliding down walls, and jumping off them.
    pub wall: Wall,
    /// Running faster while a button is held.
    pub sprint: Sprint,
    /// A lower capsule while a button is held.
    pub crouch: Crouch,
    /// Hanging from ledges, and climbing onto them.
    pub ledge: Ledge,
    /// The ground pound: a stop in the air, and then a dive straight down.
    pub pound: Pound,
    /// Facing an aim or a target, whichever way the character moves.
    pub strafe: Strafe,
    /// The graph parameters that follow what the player and the controller are doing.
    #[param(group = "Links to the graph", folded)]
    pub bindings: Vec<Binding>,
}

/// What moves a character along. Either way the character collides.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum Drive {
    /// The stick moves the character, except while a clip has root motion.
    Stick,
    /// Only root motion moves the character. The stick just turns it.
    RootMotion,
}
