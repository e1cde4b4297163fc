//! Saving a world at one tick, and going back to it.

use feelwright_math::size;
use feelwright_physics as physics;

use super::World;
use super::overrides::SettingsSource;
use super::state::WorldState;
use crate::build::Settings;

/// A world at one tick, with the settings that it had then.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub(super) source: SettingsSource,
    pub(super) settings: Settings,
    pub(super) physics: physics::State,
    pub(super) state: WorldState,
    /// How many commands the world had recorded.
    pub(super) command_count: usize,
}

impl Snapshot {
    /// Roughly the memory that the snapshot takes: the bytes of its numbers, without padding or what it shares.
    pub fn bytes(&self) -> usize {
        size(&self.physics) + size(&self.state)
    }

    /// The tick at which the snapshot was taken.
    pub fn tick(&self) -> u64 {
        self.state.ticks.total()
    }
}

impl World {
    /// A copy of the world at this tick, to come back to.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            source: self.source.clone(),
            settings: self.settings.clone(),
            physics: self.physics.state().clone(),
            state: self.state.clone(),
            command_count: self.recorder.command_count(),
        }
    }

    /// Overwrites a snapshot with this tick, reusing its memory.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) {
        // Destructuring makes the compiler point here when a field is added.
        let Snapshot {
            source,
            settings,
            physics,
            state,
            command_count,
        } = snapshot;
        source.clone_from(&self.source);
        settings.clone_from(&self.settings);
        physics.clone_from(self.physics.state());
        state.clone_from(&self.state);
        *command_count = self.recorder.command_count();
    }

    /// Goes back, or forward, to a snapshot of this world or of any other. A world that records can only go back in
    /// its own run, even by way of bytes: its take would not lead to any other snapshot. [`Self::load`] has no such limit.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        let Snapshot {
            source,
            settings,
            physics,
            state,
            command_count,
        } = snapshot;
        self.source.clone_from(source);
        self.settings.clone_from(settings);
        self.physics.set_material_pairs(settings.material_pairs());
        self.physics.restore(&settings.scene().physics, physics);
        self.state.clone_from(state);

        // The rest describes the ticks that have just been left behind.
        self.events.clear();
        self.removed_bodies.clear();
        self.recorder.rewind(snapshot.tick(), *command_count);
    }
}
