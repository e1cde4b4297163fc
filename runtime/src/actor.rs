//! A character in a running world.

use feelwright_animation::Animator;
use feelwright_math::{Digest, Quat, State, Vec3};

use crate::Character;
use crate::settings::Cast;

/// Where a character stands.
#[derive(Clone, Copy, Debug, Digest)]
pub(crate) struct Stand {
    pub position: Vec3,
    /// Degrees about the vertical.
    pub facing: f64,
}

impl Stand {
    fn authored(character: &Character) -> Self {
        Self { position: character.position.into(), facing: character.facing.into() }
    }

    /// From the model's axes to the world's.
    pub fn turn(self, character: &Character) -> Quat {
        Quat::from_degrees([0.0, (self.facing % 360.0) as f32 + character.forward.correction(), 0.0])
    }
}

#[derive(Debug, State)]
pub(crate) struct Actor {
    pub animator: Animator,
    /// A tick ago, and now.
    pub stands: [Stand; 2],
}

impl Actor {
    pub fn new(character: &Character, cast: &Cast) -> Self {
        Self { animator: Animator::new(&cast.machine), stands: [Stand::authored(character); 2] }
    }

    /// It stays where root motion has taken it, unless it has been placed anew.
    pub fn recast(&mut self, was: &Character, is: &Character, cast: &Cast) {
        self.animator.rebind(&cast.machine);
        if (was.position, was.facing) != (is.position, is.facing) {
            self.stands = [Stand::authored(is); 2];
        }
    }

    pub fn step(&mut self, character: &Character, seconds: f32) {
        self.animator.step(seconds);
        let (travel, [_, before]) = (self.animator.travel(), self.stands);
        let position = before.position + before.turn(character).rotate(travel.offset.into()) * character.scale;
        self.stands = [before, Stand { position, facing: before.facing + f64::from(travel.yaw).to_degrees() }];
    }
}
