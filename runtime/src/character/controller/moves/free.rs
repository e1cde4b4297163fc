//! The modes in which the player steers: running on the ground, and flying through the air or down a wall.

use feelwright_math::Vec3;

use super::mode::Mode;
use crate::character::controller::arc::{Flight, JumpArc};
use crate::character::controller::motion::horizontal;
use crate::character::controller::run::{Gait, run};
use crate::character::controller::settings::Drive;
use crate::character::controller::state::ControllerState;
use crate::character::controller::step::ControllerStep;
use crate::character::input::Button;

impl ControllerState {
    /// How the character can run, in its stance, on its ground and in its graph's state.
    pub(in crate::character::controller) fn gait(&self, step: &ControllerStep) -> Gait {
        let settings = step.settings;
        let speed = self.moves.stance.speed(settings) * step.limits.speed;
        let Some(ground) = self.motion.ground else {
            return Gait {
                speed,
                control: settings.air_control,
                braking: settings.air_braking.unwrap_or(settings.air_control),
            };
        };

        let material = step.physics.authored(ground.body).map(|(_, material)| material);
        let grip = material.map_or(1.0, |material| material.grip);
        Gait {
            speed: speed * material.map_or(1.0, |material| material.speed),
            control: grip,
            braking: grip,
        }
    }

    /// Runs and falls for some seconds, and returns the displacement.
    pub(super) fn advance_free(&mut self, step: &ControllerStep, gait: Gait, stick: Vec3, seconds: f32) -> Vec3 {
        // Root motion takes the place of the stick.
        let follows_stick = match step.settings.drive {
            Drive::Stick => horizontal(step.root_motion) == Vec3::ZERO,
            Drive::RootMotion => false,
        };
        let stick = if follows_stick { stick } else { Vec3::ZERO };

        // After a wall jump, the character coasts until its steering is unlocked.
        let locked_seconds = self.moves.wall.locked_seconds().min(seconds);
        let along = if locked_seconds > 0.0 {
            let coasted = horizontal(self.motion.velocity) * locked_seconds;
            coasted + run(&mut self.motion, step.settings, gait, stick, seconds - locked_seconds)
        } else {
            run(&mut self.motion, step.settings, gait, stick, seconds)
        };

        let vertical = if self.motion.ground.is_some() {
            Vec3::ZERO
        } else {
            Vec3::Y * self.fall(step, seconds)
        };
        along + vertical
    }

    /// Applies gravity for some seconds, and returns the height gained.
    fn fall(&mut self, step: &ControllerStep, seconds: f32) -> f32 {
        let settings = step.settings;
        let is_held = step.input.is_held(Button::Jump);
        let is_cut_short = self.jump.is_rising() && !is_held;
        self.moves.hangs_falling &= is_held;

        // The terminal velocity is measured in the world, and the arc relative to the platform that was left.
        let mut top_fall_speed = (settings.top_fall_speed + self.motion.platform_velocity.y).max(0.0);
        if self.moves.mode == Mode::WallSlide {
            top_fall_speed = top_fall_speed.min(settings.wall.slide_speed);
            self.motion.velocity.y = self.motion.velocity.y.max(-top_fall_speed);
        }

        let flight = Flight {
            rise_multiplier: if is_cut_short { settings.early_release } else { 1.0 },
            hangs_rising: self.jump.is_rising(),
            hangs_falling: self.moves.hangs_falling,
            top_fall_speed,
        };
        let height = JumpArc::of(settings).integrate(&mut self.motion.velocity.y, flight, seconds);
        if self.motion.velocity.y <= 0.0 {
            self.jump.stop_rising();
        }
        height
    }

    /// Stops the character's fall or rise, also that which it has from a platform that it has left.
    pub(super) fn stop_vertically(&mut self) {
        self.motion.velocity.y = 0.0;
        self.motion.platform_velocity.y = 0.0;
        self.moves.hangs_falling = false;
        self.jump.stop_rising();
    }
}
