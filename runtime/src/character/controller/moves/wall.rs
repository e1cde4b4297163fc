//! Walls: sliding down one that the stick pushes against, and jumping off one that is touched or was just left.

use feelwright_math::{Digest, Vec3};
use feelwright_params::Param;
use feelwright_physics::Hit;

use super::countdown::Countdown;
use super::kind::MoveKind;
use super::mode::Mode;
use crate::character::controller::motion::horizontal;
use crate::character::controller::shape_cast::CapsuleCaster;
use crate::character::controller::state::ControllerState;
use crate::character::controller::step::ControllerStep;
use crate::character::controller::travel::Travel;

/// A wall counts as touched within this distance, in metres, beyond the capsule's skin. Chosen by trial.
pub(super) const WALL_REACH: f32 = 0.05;

/// The most Y that a wall's normal has, up or down. That is 20° from the vertical.
const MAX_WALL_NORMAL_Y: f32 = 0.342;

/// The stick pushes against a wall, or pulls away from it, when it points this much that way. Chosen by trial.
pub(super) const MIN_PUSH: f32 = 0.3;

/// A character that leaves a wall faster than this, in metres a second, no longer touches it.
const MAX_LEAVING_SPEED: f32 = 0.01;

/// Sliding down walls and jumping off them. Dynamic bodies and other characters are not walls.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Wall {
    /// Lets the character slide down walls and jump off them.
    pub enabled: bool,
    /// The fastest that the character falls while the stick pushes it against a wall. At 0 it clings.
    #[param(default = 2.0, unit = "m/s", range = 0.0..=1000.0, slider = 0.0..=8.0)]
    pub slide_speed: f32,
    /// The height that a full wall jump gains.
    #[param(default = 1.0, unit = "m", range = 0.001..=1000.0, slider = 0.1..=4.0)]
    pub jump_height: f32,
    /// The speed at which a wall jump leaves the wall.
    #[param(default = 5.0, unit = "m/s", range = 0.0..=1000.0, slider = 0.0..=12.0)]
    pub jump_speed: f32,
    /// How long after a wall jump the stick is ignored. Raise it to stop players from climbing a single wall.
    #[param(default = 0.15, unit = "s", range = 0.0..=10.0, slider = 0.0..=0.5)]
    pub steering_lock: f32,
    /// How long after leaving a wall the character can still jump off it. Raise it to forgive late presses.
    #[param(default = 0.1, unit = "s", range = 0.0..=10.0, slider = 0.0..=0.3)]
    pub grace: f32,
    /// Gives back the air jumps and the air dashes at each slide and each wall jump.
    pub refills: bool,
}

/// A wall that the character touches, or has just left.
#[derive(Clone, Copy, Debug, Digest, PartialEq)]
pub(super) struct WallContact {
    /// A horizontal unit vector out of the wall.
    normal: Vec3,
    /// The wall's velocity in the world.
    velocity: Vec3,
    is_touched: bool,
    grace: Countdown,
}

/// What a character knows of walls.
#[derive(Clone, Copy, Debug, Default, Digest, PartialEq)]
pub(in crate::character::controller) struct WallState {
    contact: Option<WallContact>,
    pub(super) steering_lock: Countdown,
}

impl WallState {
    /// The direction out of the wall, or zero if there is none.
    pub fn normal(self) -> Vec3 {
        self.contact.map_or(Vec3::ZERO, |wall| wall.normal)
    }

    pub fn is_steering_locked(self) -> bool {
        self.steering_lock.is_running()
    }

    /// The wall that can be jumped off.
    pub(super) fn contact(self) -> Option<WallContact> {
        self.contact
    }

    pub(super) fn locked_seconds(self) -> f32 {
        self.steering_lock.seconds_left()
    }

    pub(super) fn unlock_steering(&mut self) {
        self.steering_lock.stop();
    }

    pub(super) fn forget(&mut self) {
        *self = Self::default();
    }

    /// Runs the timers. The wall counts as left until it is found again.
    pub(super) fn advance(&mut self, seconds: f32) {
        self.steering_lock.advance(seconds);
        if let Some(wall) = &mut self.contact {
            wall.is_touched = false;
            wall.grace.advance(seconds);
        }
        self.contact = self.contact.filter(|wall| wall.grace.is_running());
    }
}

/// The horizontal unit vector out of what was hit, if that is a firm wall.
pub(super) fn wall_normal(caster: &CapsuleCaster, hit: &Hit) -> Option<Vec3> {
    let normal = Vec3::from(hit.normal);
    if normal.y.abs() > MAX_WALL_NORMAL_Y || !caster.is_firm(hit) {
        return None;
    }
    caster.capsule.constrain(horizontal(normal)).normalized()
}

impl ControllerState {
    /// Slides while the character falls along a wall that the stick pushes it against.
    pub(super) fn update_wall_slide(&mut self, step: &ControllerStep) {
        if !self.moves.mode.is_steered() {
            return;
        }

        let is_held_to = |wall: &WallContact| {
            let is_pushed = step.stick().dot(-wall.normal) >= MIN_PUSH;
            let is_falling = self.motion.velocity.y + self.motion.platform_velocity.y <= wall.velocity.y;
            wall.is_touched && is_pushed && is_falling && step.limits.wall
        };
        let Some(wall) = self.moves.wall.contact.filter(is_held_to) else {
            self.moves.mode = Mode::Free;
            return;
        };

        // The slide's speed is measured along the wall, which may be a lift's side.
        self.motion.velocity.y += self.motion.platform_velocity.y - wall.velocity.y;
        self.motion.platform_velocity.y = wall.velocity.y;
        if step.settings.wall.refills {
            self.moves.refill();
        }
        if self.moves.mode != Mode::WallSlide {
            self.moves.mode = Mode::WallSlide;
            self.moves.made.insert(MoveKind::WallSlide);
        }
    }

    /// Gives a wall jump its horizontal velocity: away from the wall, and along it as before.
    pub(super) fn push_off_wall(&mut self, step: &ControllerStep, wall: WallContact) {
        let settings = &step.settings.wall;
        let relative = horizontal(self.motion.velocity + self.motion.platform_velocity - wall.velocity);
        let along_wall = relative - wall.normal * relative.dot(wall.normal);
        self.motion.velocity = along_wall + wall.normal * settings.jump_speed;
        self.motion.platform_velocity = wall.velocity;

        self.moves.wall = WallState {
            contact: None,
            steering_lock: Countdown::of(settings.steering_lock),
        };
        if settings.refills {
            self.moves.refill();
        }
        self.moves.made.insert(MoveKind::WallJump);
    }

    /// Looks for a wall beside a character in the air: the last one, one that it ran into, or one ahead.
    pub(super) fn find_wall(&mut self, step: &ControllerStep, travel: &Travel, forward: Vec3) {
        let mode = self.moves.mode;
        let can_use_walls = step.settings.wall.enabled && !matches!(mode, Mode::Mantle(_) | Mode::Pound(_));
        if !can_use_walls || self.motion.ground.is_some() {
            self.moves.wall.forget();
        } else {
            let last = -self.moves.wall.normal();
            let run_into = travel.wall.map_or(Vec3::ZERO, |hit| -horizontal(hit.normal.into()));
            let found = [run_into, last, step.stick(), forward]
                .into_iter()
                .find_map(|direction| self.wall_along(step, travel.position, direction));
            self.moves.wall.contact = found.or(self.moves.wall.contact);
        }

        let is_touched = self.moves.wall.contact.is_some_and(|wall| wall.is_touched);
        if mode == Mode::WallSlide && !is_touched {
            self.moves.mode = Mode::Free;
        }
    }

    fn wall_along(&self, step: &ControllerStep, position: Vec3, direction: Vec3) -> Option<WallContact> {
        let caster = step.caster();
        let direction = step.capsule.constrain(direction).normalized()?;
        let hit = caster.cast(position, direction, WALL_REACH).hit?;
        let normal = wall_normal(&caster, &hit)?;

        // A wall that was just jumped off is still in reach, and must not give a second jump. Sliding down one that
        // leans back moves the character outwards too, but not off its face.
        let velocity = self.motion.velocity;
        let is_leaving = velocity.dot(normal).min(velocity.dot(hit.normal.into())) > MAX_LEAVING_SPEED;
        (!is_leaving).then(|| WallContact {
            normal,
            velocity: step.capsule.constrain(caster.surface_velocity(&hit)),
            is_touched: true,
            grace: Countdown::window(step.settings.wall.grace),
        })
    }
}
