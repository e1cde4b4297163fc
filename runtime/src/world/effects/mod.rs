//! A world's particle effects: starting them, carrying them on their mounts, and stepping them.

mod collision;
mod commands;
mod instances;
mod mounts;
mod playing;
mod system;
mod view;

use std::sync::Arc;

use feelwright_math::{Digest, Hasher, Persist, State};
use feelwright_particles::Instance;

use self::instances::EffectInstances;
pub(super) use self::mounts::MountResolver;
pub use self::playing::PlayingHandle;
use self::playing::PlayingSlot;
pub(super) use self::playing::rotation_from_up;
pub(super) use self::system::EffectSystem;
pub use self::view::EffectView;
use super::command_error::CommandError;
use super::registry::Registry;
use crate::scene::{EffectIndex, Scene};

/// The state of every effect.
#[derive(Debug, Default, State)]
pub(crate) struct Effects {
    /// One for each of the scene's effects, in order.
    by_effect: Vec<EffectInstances>,
    named: NamedPlayings,
    teleports: TeleportFlag,
}

/// Whether a command may have teleported a mount since the last simulated tick. It only saves looking at every mount.
#[derive(Clone, Copy, Debug, Default, Persist)]
struct TeleportFlag(bool);

impl Digest for TeleportFlag {
    fn digest(&self, _: &mut Hasher) {}
}

/// Finds the playings that have names. It only says how they are found, so the hash leaves it out.
#[derive(Clone, Debug, Default, Persist)]
struct NamedPlayings {
    slots: Arc<Registry<PlayingHandle, PlayingSlot>>,
    /// How many handles have been given out. None is given out twice.
    handle_count: u64,
}

impl Digest for NamedPlayings {
    fn digest(&self, _: &mut Hasher) {}
}

impl Effects {
    /// Notes that a character or a body has appeared somewhere without moving there.
    pub(super) fn note_teleport(&mut self) {
        self.teleports.0 = true;
    }

    /// The handle of the playing that a command names.
    pub(super) fn find_playing(&self, name: &str) -> Result<PlayingHandle, CommandError> {
        let slots = &self.named.slots;
        let entry = slots.named(name);
        let entry = entry.ok_or_else(|| CommandError::unknown_name("playing", name, slots.names()))?;
        Ok(entry.handle)
    }

    pub(super) fn playing_name(&self, handle: PlayingHandle) -> Option<&str> {
        Some(&self.named.slots.get(handle)?.name)
    }

    /// A name for the next playing of an effect, for a game that only keeps its handle.
    pub(super) fn unused_name(&self, effect: &str) -> String {
        format!("{effect} #{}", self.named.handle_count)
    }

    pub fn views<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = EffectView<'a>> {
        scene
            .effects
            .names()
            .zip(&self.by_effect)
            .map(|(name, instances)| instances.view(name))
    }

    /// Every instance, playing or not, with the effect that it is an instance of.
    pub fn instances(&self) -> impl Iterator<Item = (EffectIndex, &Instance)> {
        let effects = self.by_effect.iter().enumerate();
        effects.flat_map(|(index, instances)| {
            instances
                .all()
                .iter()
                .map(move |instance| (EffectIndex(index), instance))
        })
    }

    fn get_mut(&mut self, index: EffectIndex) -> &mut EffectInstances {
        &mut self.by_effect[index.0]
    }

    /// The instances that are emitting or still have particles.
    fn active_instances(&mut self) -> impl Iterator<Item = &mut Instance> {
        self.by_effect.iter_mut().flat_map(EffectInstances::active)
    }
}
