//! The list of the parts of a world's state.

use feelwright_math::{State, hash};
use feelwright_physics::{self as physics, BodyHandle};

use super::body_registry::BodyRegistry;
use super::camera_shake::CameraShake;
use super::characters::Characters;
use super::effects::Effects;
use super::grab::Grab;
use super::hit_stop::HitStop;
use super::joint_registry::JointRegistry;
use super::removed_bodies::RemovedBodies;
use super::tick_counter::TickCounter;
use crate::scene::Scene;

/// All that carries over a tick, apart from the physics world's own state.
///
/// Cloning and hashing are derived, so a new part is snapshotted and hashed by being listed here. The hash takes the
/// parts in this order.
#[derive(Debug, Default, State)]
pub(crate) struct WorldState {
    pub(super) ticks: TickCounter,
    pub(super) hit_stop: HitStop,
    pub shake: CameraShake,
    pub bodies: BodyRegistry,
    pub joints: JointRegistry,
    pub(super) grab: Grab,
    pub effects: Effects,
    pub characters: Characters,
    /// Where the game is seen from, for level of detail.
    pub viewer: Option<[f32; 3]>,
}

impl WorldState {
    /// The hash of this state and the physics world's together.
    pub(super) fn hash_with(&self, physics: &physics::World) -> u64 {
        hash(&[physics.state().hash(), hash(self)])
    }

    /// The name of a body, which for a capsule or a limb is its character's. A body that has just been removed still
    /// has its name.
    pub(super) fn body_name<'a>(
        &'a self,
        scene: &'a Scene,
        removed: &'a RemovedBodies,
        body: BodyHandle,
    ) -> Option<&'a str> {
        let owner_name = || self.characters.owner_of(body).map(|owner| scene.character_name(owner));
        self.bodies
            .name_of(body)
            .or_else(owner_name)
            .or_else(|| removed.name_of(body))
    }
}
