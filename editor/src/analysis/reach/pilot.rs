//! Playing one attempt on the proving ground, by a plan.
//!
//! To stay in the air for longest, every air jump and air dash should come at the same speed of fall. So one number
//! times them all, however many there are.

use feelwright_runtime::moves::{MoveKind, MovementMode};
use feelwright_runtime::{Button, Event};
use glam::Vec2;

use super::proving_ground::{DASH_BUTTON, ProvingGround};

/// An attempt is given up after this many seconds.
const MAX_SECONDS: f32 = 15.0;

/// An attempt ends after this many seconds back on the ground, which is time enough to walk up off an edge.
const SETTLING_SECONDS: f32 = 0.3;

/// What the player does in an attempt. The stick is held ahead, and the jump button is never let go.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Plan {
    /// The tick of the attempt at which the player dashes from the ground.
    pub dash_tick: Option<u32>,
    /// The tick of the attempt at which the player jumps. Air moves come only after it.
    pub jump_tick: Option<u32>,
    pub uses_air_jumps: bool,
    pub uses_air_dashes: bool,
    /// The speed of fall at which the next air move is made.
    pub fall_speed: f32,
    /// The angle above the level at which air dashes go, in degrees.
    pub dash_angle: f32,
}

/// What the pilot knows of the moves that are left.
struct Pilot {
    plan: Plan,
    air_jumps_left: u32,
    air_dashes_left: u32,
    /// Whether the last tick refused a dash, so that an air jump should be tried in its place.
    was_dash_refused: bool,
}

/// Plays a plan from the ground's present state, and returns the path of the feet.
///
/// It ends back on the ground, or below `floor` with no move left.
pub(super) fn fly(ground: &mut ProvingGround, plan: Plan, floor: f32) -> Vec<Vec2> {
    let controller = ground.controller();
    let has_air_dashes = plan.uses_air_dashes && controller.dash.enabled;
    let mut pilot = Pilot {
        plan,
        air_jumps_left: if plan.uses_air_jumps { controller.air_jumps } else { 0 },
        air_dashes_left: if has_air_dashes { controller.dash.air_charges } else { 0 },
        was_dash_refused: false,
    };

    let mut path = vec![ground.position()];
    let mut landing_tick = None;
    let mut has_flown = false;
    for tick in 0..ground.ticks(MAX_SECONDS) {
        pilot.play_tick(ground, tick);
        path.push(ground.position());

        // Landing gives the air moves back, and the attempt is not to use them twice.
        let is_grounded = ground.runner().grounded;
        has_flown |= !is_grounded;
        if has_flown && is_grounded {
            pilot.air_jumps_left = 0;
            pilot.air_dashes_left = 0;
            landing_tick.get_or_insert(tick);
        }

        let has_settled = landing_tick.is_some_and(|landing| tick >= landing + ground.ticks(SETTLING_SECONDS));
        let has_moves_left = pilot.air_jumps_left + pilot.air_dashes_left > 0;
        if has_settled || (ground.position().y < floor && !has_moves_left) {
            break;
        }
    }
    path
}

/// Whether an attempt's path ends because its time ran out, as it does for a character that can all but fly.
pub(super) fn was_given_up(ground: &ProvingGround, path: &[Vec2]) -> bool {
    path.len() > ground.ticks(MAX_SECONDS) as usize
}

impl Pilot {
    fn play_tick(&mut self, ground: &mut ProvingGround, tick: u32) {
        let plan = self.plan;
        let runner = ground.runner();
        let mode = runner.mode();
        let is_past_take_off = plan.jump_tick.is_some_and(|jump_tick| tick > jump_tick);
        let is_due = is_past_take_off && mode == MovementMode::Air && -runner.velocity[1] >= plan.fall_speed;

        // Dashes come first, so that the jumps fill their cooldowns. The stick stays along a dash for its exit speed.
        let wants_dash = is_due && self.air_dashes_left > 0 && !(self.was_dash_refused && self.air_jumps_left > 0);
        if wants_dash {
            ground.steer(Vec2::from_angle(plan.dash_angle.to_radians()));
        } else if mode != MovementMode::Dash {
            ground.steer(Vec2::X);
        }
        if wants_dash || plan.dash_tick == Some(tick) {
            ground.press(DASH_BUTTON);
        }
        if plan.jump_tick == Some(tick)
            || mode == MovementMode::Hang
            || (is_due && !wants_dash && self.air_jumps_left > 0)
        {
            ground.press(Button::Jump);
        }
        ground.step();

        let has_made = |kind| {
            ground
                .world()
                .events()
                .iter()
                .any(|event| matches!(event, Event::Move(made) if made.kind == kind))
        };
        let has_dashed = wants_dash && has_made(MoveKind::Dash);
        self.was_dash_refused = wants_dash && !has_dashed;
        self.air_dashes_left -= u32::from(has_dashed);
        self.air_jumps_left = self.air_jumps_left.saturating_sub(has_made(MoveKind::AirJump).into());
    }
}
