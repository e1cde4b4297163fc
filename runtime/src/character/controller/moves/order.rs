//! When in a tick each move starts, moves the character, and looks at where that has led.

use feelwright_math::Vec3;

use super::attempts::Attempts;
use super::kind::MoveSet;
use super::mode::Mode;
use crate::character::controller::run::Gait;
use crate::character::controller::state::ControllerState;
use crate::character::controller::step::ControllerStep;
use crate::character::controller::travel::Travel;

/// What a timed move makes of a tick.
pub(super) struct TimedStep {
    pub displacement: Vec3,
    /// The part of the tick that is left after the move has ended.
    pub seconds_left: f32,
}

impl ControllerState {
    /// Forgets what the last tick reported, and ends a move that an edit has switched off.
    pub(in crate::character::controller) fn begin_moves(&mut self, step: &ControllerStep) {
        self.attempts = Attempts::of(step);
        self.moves.made = MoveSet::default();

        let settings = step.settings;
        match self.moves.mode {
            Mode::Dash(_) if !settings.dash.enabled => self.end_dash(step, None),
            Mode::Hang(_) | Mode::Mantle(_) if !settings.ledge.enabled => self.moves.mode = Mode::Free,
            Mode::Pound(_) if !settings.pound.enabled => self.moves.mode = Mode::Free,
            Mode::Free | Mode::WallSlide | Mode::Dash(_) | Mode::Hang(_) | Mode::Mantle(_) | Mode::Pound(_) => {}
        }
    }

    /// Starts the moves that the buttons, the stick and the ground ask for. Of two that clash, the earlier wins.
    pub(in crate::character::controller) fn start_moves(
        &mut self,
        step: &ControllerStep,
        position: Vec3,
        forward: Vec3,
    ) {
        if self.motion.ground.is_some() {
            self.touch_ground(step);
        }
        self.try_dash(step, forward);
        self.try_pound(step);
        self.decide_on_ledge(step, position);
        self.try_jump(step, position);
        self.update_wall_slide(step);
    }

    /// The displacement that the movement mode asks for in this tick.
    pub(in crate::character::controller) fn advance_mode(
        &mut self,
        step: &ControllerStep,
        gait: Gait,
        stick: Vec3,
    ) -> Vec3 {
        let timed = match self.moves.mode {
            Mode::Free | Mode::WallSlide => {
                return self.advance_free(step, gait, stick, step.seconds) + step.root_motion;
            }
            Mode::Hang(_) => return Vec3::ZERO,
            Mode::Mantle(mantle) => return self.advance_mantle(step, mantle),
            Mode::Dash(dash) => self.advance_dash(step, dash),
            Mode::Pound(pound) => self.advance_pound(step, pound),
        };

        // A move that ends inside a tick hands the rest of it back, so that the tick rate changes no distance.
        if timed.seconds_left > 0.0 {
            timed.displacement + self.advance_free(step, gait, stick, timed.seconds_left)
        } else {
            timed.displacement
        }
    }

    /// Runs the timers, and finds the walls and the ledges at the place that the character has got to.
    pub(in crate::character::controller) fn finish_moves(
        &mut self,
        step: &ControllerStep,
        travel: &mut Travel,
        forward: Vec3,
    ) {
        let moves = &mut self.moves;
        moves.dash.advance(step.seconds);
        moves.wall.advance(step.seconds);
        moves.pound_press.advance(step.seconds);
        moves.regrab_delay.advance(step.seconds);
        moves.drop.advance(&self.motion, travel.is_wedged, step.seconds);

        self.finish_pound(step, travel);
        self.finish_mantle(step, travel);
        self.try_grab(step, travel);
        self.find_wall(step, travel, forward);
    }

    /// What standing on the ground does, whether the character has just landed or was there already.
    fn touch_ground(&mut self, step: &ControllerStep) {
        self.moves.refill();
        self.moves.hangs_falling = false;
        self.moves.wall.forget();

        // A lift can meet a character that hangs or dives, before its own move.
        self.land_pound(step);
        if matches!(self.moves.mode, Mode::Hang(_)) {
            self.moves.mode = Mode::Free;
        }
        self.try_bounce(step);
    }
}
