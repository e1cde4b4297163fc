//! Turning a character to face its stick, its aim, or the way of its move.

use feelwright_math::{Vec3, atan2};

use super::motion::horizontal;
use super::moves::{Mode, MoveKind};
use super::state::ControllerState;
use super::step::ControllerStep;

/// A turn of this many degrees reaches any facing at once.
const HALF_TURN: f32 = 180.0;

impl ControllerState {
    /// The character's facing at the end of a tick, in degrees.
    pub(super) fn turn(&self, step: &ControllerStep, facing: f64, stick: Vec3) -> f64 {
        let moves = &self.moves;
        let max_turn = step.settings.turn_rate * step.seconds * step.limits.turning;
        let is_leaving_wall = moves.wall.is_steering_locked() || moves.made.contains(MoveKind::WallJump);

        // Clips for walls, ledges and dashes are made for one facing, so those moves turn to it at once.
        match moves.mode {
            Mode::Hang(hang) => turn_towards(facing, hang.grip.direction, HALF_TURN),
            Mode::Mantle(mantle) => turn_towards(facing, mantle.grip.direction, HALF_TURN),
            Mode::WallSlide => turn_towards(facing, -moves.wall.normal(), HALF_TURN),
            Mode::Pound(_) => facing,
            Mode::Free | Mode::Dash(_) if moves.stance.is_strafing => turn_towards(facing, step.aim, max_turn),
            Mode::Dash(dash) => turn_towards(facing, horizontal(dash.direction), HALF_TURN),
            Mode::Free if is_leaving_wall => turn_towards(facing, horizontal(self.motion.velocity), HALF_TURN),
            Mode::Free => turn_towards(facing, stick, max_turn),
        }
    }
}

/// Turns a facing towards a horizontal direction by the shorter way, by at most `max_turn`. Angles are in degrees.
fn turn_towards(facing: f64, direction: Vec3, max_turn: f32) -> f64 {
    if direction == Vec3::ZERO {
        return facing;
    }

    // A facing of 0 is along +Z. Wrap the difference to between -180 and 180.
    let target = f64::from(atan2(direction.x, direction.z)).to_degrees();
    let shortest_turn = (target - facing + 180.0).rem_euclid(360.0) - 180.0;
    let max_turn = f64::from(max_turn);
    facing + shortest_turn.clamp(-max_turn, max_turn)
}
