//! The insides of the physics step, for debug overlays.

use feelwright_physics::{BodyHandle, ContactPoint};

use crate::world::World;

/// The contacts, broad-phase bounds and islands of a tick, for debug overlays.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PhysicsDebug {
    /// Every point of contact.
    pub contacts: Vec<ContactPoint>,
    /// Each body's box in the broad phase, as its lowest and its highest corner.
    pub bounds: Vec<(BodyHandle, [[f32; 3]; 2])>,
    /// Each dynamic body, with the first body of its island.
    pub islands: Vec<(BodyHandle, BodyHandle)>,
}

impl PhysicsDebug {
    pub(super) fn clear(&mut self) {
        let Self {
            contacts,
            bounds,
            islands,
        } = self;
        contacts.clear();
        bounds.clear();
        islands.clear();
    }

    pub(super) fn capture(&mut self, world: &World) {
        let physics = world.physics();
        let seconds = world.settings().tick_seconds();
        self.clear();

        self.contacts.extend(physics.contacts());
        for body in world.bodies() {
            if let Some(bounds) = physics.broad_bounds(body.handle, seconds) {
                self.bounds.push((body.handle, bounds));
            }
        }
        self.islands.extend(physics.islands());
    }
}
