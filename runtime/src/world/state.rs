//! The list of the parts of a world's state.

use feelwright_math::{State, hash};
use feelwright_physics::{self as physics, BodyHandle};

use super::bodies::BodyRegistry;
use super::camera::{CameraShake, CameraState};
use super::characters::Characters;
use super::effects::Effects;
use super::grab::Grab;
use super::hit_stop::HitStop;
use super::joint_registry::JointRegistry;
use super::mechanics::Mechanics;
use super::pending_events::PendingEvents;
use super::removed_bodies::{BodyNames, RemovedBodies};
use super::slow_time::TimeScale;
use super::tick_counter::TickCounter;
use crate::character::Sparse;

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
    pub mechanics: Mechanics,
    pub(super) pending_events: PendingEvents,
    pub camera: CameraState,
    pub(super) slow_time: Sparse<TimeScale>,
}

impl WorldState {
    /// The hash of this state and the physics world's together.
    pub(super) fn hash_with(&self, physics: &physics::State) -> u64 {
        hash(&[physics.hash(), hash(self)])
    }

    /// The names of a body, which for a capsule or a limb are its character's. A body that has just been removed still
    /// has its names.
    pub(super) fn body_names<'a>(&'a self, removed: &'a RemovedBodies, body: BodyHandle) -> Option<BodyNames<&'a str>> {
        if let Some(name) = self.bodies.name_of(body) {
            Some(BodyNames { own: name, like: name })
        } else if let Some(owner) = self.characters.owner_of(body) {
            Some(BodyNames {
                own: &owner.name,
                like: &owner.item.like,
            })
        } else {
            removed.names_of(body)
        }
    }
}
