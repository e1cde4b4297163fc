//! What a state lets its character's controller do. This crate only reports it.

use feelwright_params::Param;

/// Limits on a character's moves while a state plays. They stop a move from starting, and never cut a dash, a ground
/// pound or a climb short.
#[derive(Clone, Copy, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct MoveLimits {
    /// Multiplies the running speed. At 0 the character brakes to a stop, as for an attack that roots it.
    #[param(default = 1.0, unit = "×", range = 0.0..=10.0, slider = 0.0..=1.0)]
    pub speed: f32,
    /// Multiplies the turn rate. At 0 the character keeps its facing.
    #[param(default = 1.0, unit = "×", range = 0.0..=10.0, slider = 0.0..=1.0)]
    pub turning: f32,
    /// Lets the character jump: from the ground, in the air and off a wall.
    #[param(default = true)]
    pub jump: bool,
    /// Lets the character dash.
    #[param(default = true)]
    pub dash: bool,
    /// Lets the character sprint.
    #[param(default = true)]
    pub sprint: bool,
    /// Lets the character crouch.
    #[param(default = true)]
    pub crouch: bool,
    /// Lets the character slide down walls and jump off them.
    #[param(default = true)]
    pub wall: bool,
    /// Lets the character grab and climb ledges.
    #[param(default = true)]
    pub ledge: bool,
    /// Lets the character ground pound.
    #[param(default = true)]
    pub pound: bool,
    /// Lets the character strafe.
    #[param(default = true)]
    pub strafe: bool,
}

impl MoveLimits {
    /// What is left when two states' limits both hold.
    #[doc(hidden)]
    pub fn and(self, other: Self) -> Self {
        Self {
            speed: self.speed * other.speed,
            turning: self.turning * other.turning,
            jump: self.jump && other.jump,
            dash: self.dash && other.dash,
            sprint: self.sprint && other.sprint,
            crouch: self.crouch && other.crouch,
            wall: self.wall && other.wall,
            ledge: self.ledge && other.ledge,
            pound: self.pound && other.pound,
            strafe: self.strafe && other.strafe,
        }
    }
}
