//! Crouching, sprinting and strafing: moves that last while a button is held, and that are laid over a mode.

use feelwright_math::{Digest, Vec3};
use feelwright_params::Param;
use feelwright_physics::{self as physics, Filter};

use super::attempts::{ButtonMove, MoveRefusal};
use super::kind::MoveKind;
use crate::character::controller::capsule::{Capsule, SKIN};
use crate::character::controller::settings::Controller;
use crate::character::controller::shape_cast::CapsuleCaster;
use crate::character::controller::state::ControllerState;
use crate::character::controller::step::ControllerStep;

/// Running faster while a button is held. A sprint starts on the ground, and carries on through jumps.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Sprint {
    /// Lets the character sprint.
    pub enabled: bool,
    /// The button to hold. If it is the dash's button too, holding it dashes into a sprint.
    #[param(default = "Dodge".to_owned(), names = Buttons)]
    pub button: String,
    /// The top speed of a sprint. The character gains speed at the same rate as when it runs.
    #[param(default = 7.0, unit = "m/s", range = 0.0..=1000.0, slider = 0.0..=20.0)]
    pub speed: f32,
}

/// A lower capsule while a button is held. The character stands up again only where there is room.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Crouch {
    /// Lets the character crouch.
    pub enabled: bool,
    /// The button to hold. With it held, the jump button drops through a one-way platform.
    #[param(default = "Special".to_owned(), names = Buttons)]
    pub button: String,
    /// The height of the crouched capsule. It is never less than twice the radius.
    #[param(default = 1.2, unit = "m", range = 0.04..=1000.0, slider = 0.2..=2.0)]
    pub height: f32,
    /// The top speed while crouched.
    #[param(default = 1.5, unit = "m/s", range = 0.0..=1000.0, slider = 0.0..=6.0)]
    pub speed: f32,
}

/// Facing a target, or else the aim that the game gives, whichever way the character moves. With neither, the
/// character keeps the facing that it has.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Strafe {
    /// Lets the character strafe.
    pub enabled: bool,
    /// The button to hold.
    #[param(default = "Aim".to_owned(), names = Buttons)]
    pub button: String,
    /// Strafes without the button, as in a twin-stick game.
    pub always: bool,
    /// The character or the body to face, for as long as it is in the world.
    #[param(names = Bodies)]
    pub target: String,
    /// The top speed while strafing. With none, it is the running speed.
    #[param(unit = "m/s", range = 0.0..=1000.0, slider = 0.0..=12.0)]
    pub speed: Option<f32>,
}

/// Which of the held moves are on.
#[derive(Clone, Copy, Debug, Default, Digest, PartialEq)]
pub(in crate::character::controller) struct Stance {
    pub is_crouched: bool,
    pub is_sprinting: bool,
    pub is_strafing: bool,
}

impl Stance {
    /// The stance of a character that has just been put somewhere. It crouches if it can, and has no room to stand.
    pub fn on_arrival(physics: &physics::World, filter: &Filter, standing: &Capsule, feet: Vec3) -> Self {
        Self {
            is_crouched: standing.can_crouch()
                && !has_room_to_stand(CapsuleCaster::new(physics, standing, filter), feet),
            ..Self::default()
        }
    }

    /// The top speed in this stance.
    pub(super) fn speed(self, settings: &Controller) -> f32 {
        if self.is_crouched {
            settings.crouch.speed
        } else if self.is_sprinting {
            settings.sprint.speed
        } else {
            let strafing_speed = settings.strafe.speed.filter(|_| self.is_strafing);
            strafing_speed.unwrap_or(settings.top_speed)
        }
    }
}

impl ControllerState {
    /// Follows the held buttons, and gives the tick the capsule of the new stance.
    pub(in crate::character::controller) fn change_stance(&mut self, step: &mut ControllerStep, feet: Vec3) {
        let before = self.moves.stance;
        let buttons = step.buttons;
        let standing = step.capsule;

        let wants_to_crouch = buttons.crouch.is_down() && self.passes(ButtonMove::Crouch, self.check_crouch(step));
        let is_kept_down = before.is_crouched
            && step.settings.crouch.enabled
            && !wants_to_crouch
            && !has_room_to_stand(step.caster(), feet);
        self.moves.stance.is_crouched = wants_to_crouch || is_kept_down;
        self.moves.stance.is_sprinting =
            buttons.sprint.is_held && self.passes(ButtonMove::Sprint, self.check_sprint(step));
        let may_strafe = if step.limits.strafe {
            Ok(())
        } else {
            Err(MoveRefusal::Forbidden)
        };
        self.moves.stance.is_strafing = buttons.strafe.is_down() && self.passes(ButtonMove::Strafe, may_strafe);

        // Report what has changed.
        let after = self.moves.stance;
        let changes = [
            (MoveKind::Crouch, after.is_crouched && !before.is_crouched),
            (MoveKind::Stand, before.is_crouched && !after.is_crouched),
            (MoveKind::Sprint, after.is_sprinting && !before.is_sprinting),
            (MoveKind::Strafe, after.is_strafing && !before.is_strafing),
        ];
        for (kind, has_happened) in changes {
            if has_happened {
                self.moves.made.insert(kind);
            }
        }

        step.capsule = standing.in_stance(after.is_crouched);
    }

    /// Records what came of a move that was tried, and says whether it may go ahead.
    fn passes(&mut self, tried: ButtonMove, outcome: Result<(), MoveRefusal>) -> bool {
        self.attempts.record(tried, outcome);
        outcome.is_ok()
    }

    fn check_crouch(&self, step: &ControllerStep) -> Result<(), MoveRefusal> {
        if !step.limits.crouch {
            Err(MoveRefusal::Forbidden)
        } else if self.motion.ground.is_none() && !self.moves.stance.is_crouched {
            Err(MoveRefusal::InAir)
        } else {
            Ok(())
        }
    }

    fn check_sprint(&self, step: &ControllerStep) -> Result<(), MoveRefusal> {
        let stance = self.moves.stance;
        if !step.limits.sprint {
            Err(MoveRefusal::Forbidden)
        } else if stance.is_crouched {
            Err(MoveRefusal::Crouched)
        } else if self.motion.ground.is_none() {
            if stance.is_sprinting {
                Ok(())
            } else {
                Err(MoveRefusal::InAir)
            }
        } else if step.stick() == Vec3::ZERO {
            Err(MoveRefusal::StickAtRest)
        } else {
            Ok(())
        }
    }
}

/// Whether the crouched capsule could rise until its top is where the standing one's would be. The caster has the
/// standing one.
fn has_room_to_stand(caster: CapsuleCaster, feet: Vec3) -> bool {
    let standing = caster.capsule;
    let crouched = standing.in_stance(true);
    let growth = 2.0 * (standing.centre_offset.y - crouched.centre_offset.y);

    // A standing character walks under a ceiling with less than a whole skin to spare, so it may stand up there too.
    let caster = CapsuleCaster {
        capsule: crouched,
        ..caster
    };
    caster.cast(feet, Vec3::Y, (growth - SKIN / 2.0).max(0.0)).hit.is_none()
}
