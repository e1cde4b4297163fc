//! A world's particle effects: starting them, carrying them on their mounts, and stepping them.

mod instances;
mod mounts;
mod system;
mod view;

use feelwright_math::State;
use feelwright_particles::Instance;

use self::instances::EffectInstances;
pub(super) use self::mounts::MountResolver;
pub(super) use self::system::EffectSystem;
pub use self::view::EffectView;
use crate::scene::{EffectIndex, Scene};

/// The state of every effect.
#[derive(Debug, Default, State)]
pub(crate) struct Effects {
    /// One for each of the scene's effects, in order.
    by_effect: Vec<EffectInstances>,
}

impl Effects {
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
