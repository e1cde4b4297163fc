//! The instances of one effect.

use feelwright_math::{Digest, Hasher, Persist, State};
use feelwright_particles::{Activity, Effect, Instance};
use rayon::prelude::*;

use super::playing::Playing;
use super::view::EffectView;
use crate::character::RigidTransform;

/// A ring of instances, made in advance so that playing the effect allocates nothing. Each play restarts the oldest.
#[derive(Debug, State)]
pub(super) struct EffectInstances {
    /// One instance, or as many as its `copies` for an effect that waits to be played.
    instances: Vec<Instance>,
    /// How many times the effect has been started. It picks the next instance, and varies its random numbers.
    play_count: u32,
    dropped_copies: DroppedCopies,
    playings: Playings,
}

/// The playing that each instance has.
#[derive(Debug, Default, Persist)]
struct Playings(Vec<Playing>);

impl Digest for Playings {
    fn digest(&self, hasher: &mut Hasher) {
        // The count is that of the instances, which is hashed already.
        for playing in &self.0 {
            playing.digest(hasher);
        }
    }
}

impl Clone for Playings {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

/// How many instances were restarted before they had finished.
#[derive(Clone, Copy, Debug, Default, Persist)]
struct DroppedCopies(u64);

impl Digest for DroppedCopies {
    /// A count of zero adds nothing to the hash, so a run that drops no copy matches the takes of every release.
    fn digest(&self, hasher: &mut Hasher) {
        if self.0 > 0 {
            self.0.digest(hasher);
        }
    }
}

impl EffectInstances {
    pub fn new(effect: &Effect) -> Self {
        // An effect that does not wait starts by itself, which counts as its first play.
        let mut new = Self {
            instances: Vec::new(),
            play_count: u32::from(!effect.waits),
            dropped_copies: DroppedCopies::default(),
            playings: Playings::default(),
        };
        new.apply_settings(effect);
        new
    }

    pub fn apply_settings(&mut self, effect: &Effect) {
        for instance in &mut self.instances {
            instance.apply(effect);
        }
        let count = if effect.waits { effect.copies as usize } else { 1 };
        self.instances.resize_with(count, || Instance::new(effect));
        self.playings.0.resize_with(count, Playing::default);
    }

    pub fn all(&self) -> &[Instance] {
        &self.instances
    }

    /// The instances that are emitting or still have particles.
    pub fn active(&mut self) -> impl Iterator<Item = &mut Instance> {
        self.instances
            .iter_mut()
            .filter(|instance| instance.activity() != Activity::Dormant)
    }

    /// Each instance, with the playing that it has.
    pub fn with_playings(&mut self) -> impl Iterator<Item = (&mut Instance, &mut Playing)> {
        self.instances.iter_mut().zip(&mut self.playings.0)
    }

    /// The same, for several threads.
    pub fn par_with_playings(&mut self) -> impl ParallelIterator<Item = (&mut Instance, &Playing)> {
        self.instances.par_iter_mut().zip(&self.playings.0)
    }

    pub fn get_mut(&mut self, index: usize) -> (&mut Instance, &mut Playing) {
        (&mut self.instances[index], &mut self.playings.0[index])
    }

    /// The position of the instance that the next play restarts.
    pub fn oldest_index(&self) -> usize {
        self.play_count as usize % self.instances.len()
    }

    /// The instance that was started last.
    pub fn latest(&self) -> &Instance {
        &self.instances[self.play_count.saturating_sub(1) as usize % self.instances.len()]
    }

    /// Restarts the oldest instance at a transform, as it is authored. `strength` multiplies how many particles are born.
    pub fn play(&mut self, transform: RigidTransform, strength: f32) {
        let oldest_index = self.oldest_index();
        let oldest = &mut self.instances[oldest_index];
        if oldest.activity() != Activity::Dormant {
            self.dropped_copies.0 += 1;
        }

        oldest.jump_to(transform.position.into(), transform.rotation.into());
        oldest.restart(self.play_count, strength);
        oldest.set_tint([1.0; 4]);
        oldest.set_scale(1.0);
        self.play_count = self.play_count.wrapping_add(1);
    }

    /// Ends the emission of every instance. Their particles live out their time.
    pub fn stop(&mut self) {
        for instance in self.active() {
            instance.stop();
        }
    }

    /// Puts every instance at a transform at once, with no motion on the way there.
    pub fn teleport(&mut self, transform: RigidTransform) {
        for instance in &mut self.instances {
            instance.jump_to(transform.position.into(), transform.rotation.into());
        }
    }

    pub fn view<'a>(&self, name: &'a str) -> EffectView<'a> {
        let has = |activity: Activity| self.instances.iter().any(|instance| instance.activity() == activity);
        let activity = if has(Activity::Emitting) {
            Activity::Emitting
        } else if has(Activity::Draining) {
            Activity::Draining
        } else {
            Activity::Dormant
        };

        let latest = self.latest();
        EffectView {
            name,
            position: latest.position(),
            rotation: latest.rotation(),
            activity,
            tally: self.instances.iter().map(Instance::tally).sum(),
            dropped_copies: self.dropped_copies.0,
        }
    }
}
