//! Checkpoints, and coming back to one after a fall.

use feelwright_math::Vec3;
use feelwright_physics::BodyHandle;

use super::CharacterState;
use crate::character::asset::CharacterRef;
use crate::character::context::StepContext;
use crate::character::controller::ControllerState;
use crate::character::controller::moves::MoveKind;
use crate::character::root_transform::RootTransform;

impl CharacterState {
    /// Makes the ground under a sensor's centre the place to respawn at, with the facing that the character has.
    /// Returns whether that is a new place.
    pub fn reach_checkpoint(&mut self, character: CharacterRef, sensor: BodyHandle, context: &mut StepContext) -> bool {
        let physics = &*context.physics;
        let found = physics.body(sensor).zip(physics.blueprint(sensor));
        let Some(((status, blueprint), capsule)) = found.zip(character.asset.capsule()) else {
            return false;
        };

        // A planar character stays in its own plane.
        let root = self.root.current;
        let centre = root.position + capsule.constrain(Vec3::from(status.pose.position) - root.position);

        // Look for ground that stays where it is, down to the character's height under the sensor.
        let [lowest, _] = blueprint.bounds(status.pose);
        let depth = centre.y - lowest[1] + character.settings.controller.height;
        let filter = &mut context.scratch.filter;
        self.fill_query_filter(character.settings, filter);
        let ground = ControllerState::firm_ground_below(physics, filter, centre, depth);

        let position = ground.unwrap_or(centre);
        self.respawn.reach(RootTransform { position, ..root })
    }

    /// Whether a character that has a controller is below a height, and would be above it again if it respawned.
    pub fn has_fallen_below(&self, character: CharacterRef, kill_height: f32) -> bool {
        let is_controlled = character.asset.capsule().is_some() && !self.host.is_driving();
        is_controlled && self.root.current.position.y < kill_height && self.respawn.place().position.y >= kill_height
    }

    /// Puts the character at its checkpoint, or else at its start.
    pub fn respawn(&mut self, character: CharacterRef, context: &mut StepContext) {
        self.place(character, self.respawn.place(), context);
        self.respawn.news.insert(MoveKind::Respawn);
    }

    /// Where the character would respawn.
    pub fn respawn_position(&self) -> Vec3 {
        self.respawn.place().position
    }
}
