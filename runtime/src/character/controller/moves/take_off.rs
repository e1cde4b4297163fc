//! Every way of leaving the ground or a wall: the jump button's three jumps and its drop, and bounce pads.

use feelwright_math::{Digest, Vec3};

use super::attempts::{ButtonMove, MoveRefusal};
use super::kind::MoveKind;
use super::mode::Mode;
use super::wall::WallContact;
use crate::character::controller::arc::JumpArc;
use crate::character::controller::capsule::SKIN;
use crate::character::controller::ground::{ground_normal, rise_along, snap_to_ground};
use crate::character::controller::motion::Motion;
use crate::character::controller::state::ControllerState;
use crate::character::controller::step::ControllerStep;

/// A planar character's stick counts as down when it is pulled this far. A diagonal is not enough.
pub(super) const STICK_DOWN: f32 = 0.75;

/// How far a character drops before one-way platforms are solid again. By then it is too deep in its own to stand.
const DROP_DEPTH: f32 = 5.0 * SKIN;

/// What a jump pushes off from.
#[derive(Clone, Copy)]
enum Footing {
    Ground,
    Wall(WallContact),
    Air,
}

/// A drop through a one-way platform.
#[derive(Clone, Copy, Debug, Default, Digest, PartialEq)]
pub(in crate::character::controller) struct DropThrough {
    depth_left: f32,
    /// The normal of the platform's top, along which the depth is measured.
    normal: Vec3,
}

impl DropThrough {
    pub fn is_under_way(self) -> bool {
        self.depth_left > 0.0
    }

    /// Counts a tick's fall. Anything that stops the fall ends the drop.
    pub(super) fn advance(&mut self, motion: &Motion, is_wedged: bool, seconds: f32) {
        self.depth_left += motion.achieved_velocity.dot(self.normal) * seconds;
        let is_falling = motion.ground.is_none() && !is_wedged && motion.achieved_velocity.y <= 0.0;
        if !is_falling || self.depth_left <= 0.0 {
            *self = Self::default();
        }
    }
}

impl ControllerState {
    /// Acts on a press of the jump button that is waiting.
    pub(super) fn try_jump(&mut self, step: &ControllerStep, position: Vec3) {
        if self.jump.is_waiting() {
            let outcome = self.use_jump_press(step, position);
            self.attempts.record(ButtonMove::Jump, outcome);
        }
    }

    /// Throws a character that stands on a bounce pad. No button cuts the throw short.
    pub(super) fn try_bounce(&mut self, step: &ControllerStep) {
        let pad = self.motion.ground.and_then(|ground| step.physics.authored(ground.body));
        let Some((pad, _)) = pad.filter(|(pad, _)| pad.bounce_height > 0.0) else {
            return;
        };

        if self.moves.mode.is_dash() {
            self.end_dash(step, None);
        }
        self.moves.mode = Mode::Free;
        self.motion.velocity.y = JumpArc::of(step.settings).throw_speed_for(pad.bounce_height);
        self.motion.ground = None;
        self.moves.made.insert(MoveKind::Bounce);

        // A press that was meant for the landing must not become an air jump, which would cut the bounce short.
        if self.jump.is_waiting() {
            self.attempts.record(ButtonMove::Jump, Ok(()));
        }
        self.jump.cancel();
        self.jump.spend_press();
    }

    fn use_jump_press(&mut self, step: &ControllerStep, position: Vec3) -> Result<(), MoveRefusal> {
        let settings = step.settings;
        if !step.limits.jump {
            return Err(MoveRefusal::Forbidden);
        }
        match self.moves.mode {
            Mode::Free | Mode::WallSlide => {}
            Mode::Dash(_) if settings.dash.jump_speed.is_some() => {}
            Mode::Hang(hang) => {
                self.climb_from_hang(step, position, hang)?;
                self.jump.spend_press();
                return Ok(());
            }
            busy @ (Mode::Dash(_) | Mode::Mantle(_) | Mode::Pound(_)) => return Err(busy.busy()),
        }
        if self.moves.mode == Mode::Free && self.try_drop(step, position) {
            return Ok(());
        }

        // Only a jump that can be made ends a dash or a slide.
        let footing = self.find_footing(step)?;
        if self.moves.mode.is_dash() {
            self.end_dash(step, settings.dash.jump_speed);
        }
        self.moves.mode = Mode::Free;

        let arc = JumpArc::of(settings);
        let speed = match footing {
            Footing::Ground => arc.launch_speed + self.kept_climb(step, position),
            Footing::Wall(wall) => {
                self.push_off_wall(step, wall);
                arc.jump_speed_for(settings.wall.jump_height)
            }
            Footing::Air => {
                self.stop_vertically();
                self.moves.air_jumps_used += 1;
                self.moves.made.insert(MoveKind::AirJump);
                arc.jump_speed_for(settings.air_jump_height)
            }
        };
        self.jump.take_off(&mut self.motion, speed);
        self.moves.hangs_falling = settings.apex_hang > 0.0;
        Ok(())
    }

    /// The ground comes before a wall, and an air jump is spent only when there is neither.
    fn find_footing(&self, step: &ControllerStep) -> Result<Footing, MoveRefusal> {
        if self.jump.has_footing() {
            Ok(Footing::Ground)
        } else if let Some(wall) = self.moves.wall.contact().filter(|_| step.limits.wall) {
            Ok(Footing::Wall(wall))
        } else if self.moves.air_jumps_used < step.settings.air_jumps {
            Ok(Footing::Air)
        } else if self.moves.wall.contact().is_some() {
            Err(MoveRefusal::Forbidden)
        } else if step.settings.air_jumps > 0 {
            Err(MoveRefusal::NoneLeft)
        } else {
            Err(MoveRefusal::InAir)
        }
    }

    /// The upward speed that a jump keeps from running uphill.
    fn kept_climb(&self, step: &ControllerStep, position: Vec3) -> f32 {
        let share = step.settings.climb_kept;
        if share <= 0.0 || self.motion.ground.is_none() {
            return 0.0;
        }

        share * rise_along(normal_underfoot(step, position), self.motion.velocity).max(0.0)
    }

    /// Drops through a one-way platform underfoot, if the player holds crouch or pulls a planar stick down.
    fn try_drop(&mut self, step: &ControllerStep, position: Vec3) -> bool {
        let is_asked_for = step.buttons.crouch.is_down() || step.stick_up() <= -STICK_DOWN;
        let ground = self.motion.ground.and_then(|ground| step.physics.authored(ground.body));
        if !is_asked_for || !ground.is_some_and(|(body, _)| body.one_way) {
            return false;
        }

        self.motion.ground = None;
        self.jump.cancel();
        self.jump.spend_press();
        self.moves.drop = DropThrough {
            depth_left: DROP_DEPTH,
            normal: normal_underfoot(step, position),
        };
        self.moves.made.insert(MoveKind::Drop);
        true
    }
}

/// The normal of the ground that a character stands on.
fn normal_underfoot(step: &ControllerStep, position: Vec3) -> Vec3 {
    let caster = step.caster();
    let snap = snap_to_ground(&caster, position, 2.0 * SKIN);
    snap.map_or(Vec3::Y, |snap| ground_normal(&caster, &snap.contact))
}
