//! An effect as it plays.

use feelwright_math::{Shared, State};

use crate::spawn::Spawner;
use crate::{Effect, Sprite};

/// How far an effect has got.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Activity {
    /// Particles are still to be born.
    Emitting,
    /// No more will be born, and some are alive.
    Draining,
    /// It is over, and stepping it does no work.
    Dormant,
}

/// Counts of an effect's particles.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub struct Tally {
    /// Alive now.
    pub alive: u64,
    /// Born since the start.
    pub spawned: u64,
    /// Not born since the start, because their emitter was at its cap.
    pub dropped: u64,
}

/// One playing of an effect. A clone of it is a snapshot.
#[derive(Debug, State)]
pub struct Instance {
    effect: Shared<Effect>,
    /// Seconds played.
    clock: f64,
    /// One for each emitter.
    spawners: Vec<Spawner>,
}

impl Instance {
    /// Starts an effect, with room for as many particles as its caps allow.
    pub fn new(effect: &Effect) -> Self {
        let spawners = effect.emitters.iter().map(|(name, emitter)| Spawner::new(name, emitter, effect.seed)).collect();
        Self { effect: Shared::new(effect.clone()), clock: 0.0, spawners }
    }

    /// Switches to an edited effect. Emitters that kept their names keep their particles. An effect with nothing
    /// more to emit, or with a new seed, starts again, since the edit would not show otherwise.
    pub fn replace(&mut self, effect: &Effect) {
        if *self.effect == *effect {
            return;
        }
        let mut new = Self::new(effect);
        if effect.seed == self.effect.seed && effect.emitters.values().any(|it| Spawner::has_more(it, self.clock)) {
            new.clock = self.clock;
            for (spawner, (name, emitter)) in new.spawners.iter_mut().zip(effect.emitters.iter()) {
                if let Some(place) = self.effect.emitters.position(name) {
                    std::mem::swap(spawner, &mut self.spawners[place]);
                    spawner.pool.fit(emitter.cap as usize);
                }
            }
        }
        *self = new;
    }

    /// The effect as it was authored.
    pub fn effect(&self) -> &Effect {
        &self.effect
    }

    /// Plays on for some seconds.
    pub fn step(&mut self, seconds: f32) {
        if self.activity() == Activity::Dormant {
            return;
        }
        for (spawner, emitter) in self.spawners.iter_mut().zip(self.effect.emitters.values()) {
            spawner.step(emitter, self.effect.position.into(), self.clock, seconds);
        }
        self.clock += f64::from(seconds);
    }

    /// How far it has got.
    pub fn activity(&self) -> Activity {
        if self.effect.emitters.values().any(|emitter| Spawner::has_more(emitter, self.clock)) {
            Activity::Emitting
        } else if self.tally().alive > 0 {
            Activity::Draining
        } else {
            Activity::Dormant
        }
    }

    /// Its particles, counted over all of its emitters.
    pub fn tally(&self) -> Tally {
        self.spawners.iter().fold(Tally::default(), |sum, spawner| Tally {
            alive: sum.alive + spawner.pool.len() as u64,
            spawned: sum.spawned + spawner.spawned,
            dropped: sum.dropped + spawner.dropped,
        })
    }

    /// Its live particles, emitter by emitter.
    pub fn sprites(&self) -> impl Iterator<Item = Sprite> {
        let emitters = self.spawners.iter().zip(self.effect.emitters.values());
        emitters.flat_map(|(spawner, emitter)| spawner.pool.iter().map(|particle| Sprite::new(emitter, particle)))
    }
}
