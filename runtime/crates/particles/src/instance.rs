//! An effect as it plays.

use feelwright_math::{Quat, Shared, State, Vec3};

use crate::motion::Place;
use crate::spawn::{Spawner, Tick};
use crate::{Effect, Emitter, Space, Sprite};

/// How far an effect has got.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Activity {
    /// Particles are still to be born.
    Emitting,
    /// No more will be born but the offspring of those that are alive.
    Draining,
    /// It is over, and stepping it does no work.
    Dormant,
}

/// Counts of an effect's particles.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub struct EmitterStats {
    /// Alive now.
    pub alive: u64,
    /// Born so far.
    pub spawned: u64,
    /// Not born so far, because their emitter was at its cap or the world at its budget.
    pub dropped: u64,
    /// How many its pools hold.
    pub capacity: u64,
}

impl std::iter::Sum for EmitterStats {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, it| Self {
            alive: sum.alive + it.alive,
            spawned: sum.spawned + it.spawned,
            dropped: sum.dropped.saturating_add(it.dropped),
            capacity: sum.capacity + it.capacity,
        })
    }
}

/// One playing of an effect. A clone of it is a snapshot.
#[derive(Debug, State)]
pub struct Instance {
    effect: Shared<Effect>,
    /// Seconds played, and the length of the last step.
    clock: f64,
    seconds: f32,
    /// At the start and the end of the last step, and where the next one takes it.
    places: [Place; 3],
    variation: u32,
    strength: f32,
    distance: f32,
    stopped: bool,
    dormant: bool,
    /// One for each emitter.
    spawners: Vec<Spawner>,
}

fn authored(effect: &Effect) -> Place {
    Place {
        position: effect.position.into(),
        rotation: Quat::from_degrees(effect.rotation),
    }
}

impl Instance {
    /// An effect at its own position, with room for as many particles as its caps allow. It starts unless it waits.
    pub fn new(effect: &Effect) -> Self {
        let mut instance = Self {
            effect: Shared::new(effect.clone()),
            clock: 0.0,
            seconds: 0.0,
            places: [authored(effect); 3],
            variation: 0,
            strength: 1.0,
            distance: 0.0,
            stopped: true,
            dormant: true,
            spawners: effect.emitters.values().map(|_| Spawner::new()).collect(),
        };
        instance.restart(0, 1.0);
        if effect.waits {
            instance.stop();
        }
        instance
    }

    /// Plays it from the start, without the particles that it has. `variation` picks other random numbers, unless the
    /// seed is locked, and `strength` multiplies how many particles are born.
    pub fn restart(&mut self, variation: u32, strength: f32) {
        let seed = u64::from(self.effect.seed) | u64::from(if self.effect.seed_locked { 0 } else { variation }) << 32;
        for (spawner, (name, emitter)) in self.spawners.iter_mut().zip(self.effect.emitters.iter()) {
            spawner.restart(name, seed);
            spawner.fit(emitter);
        }
        (self.clock, self.variation, self.strength, self.stopped) = (0.0, variation, strength.max(0.0), false);
        self.settle();
    }

    /// Ends its emission. The particles that it has live out their time.
    pub fn stop(&mut self) {
        self.stopped = true;
        self.settle();
    }

    /// Says where it is by the end of the next step, which spreads its particles along the way. The rotation is a
    /// quaternion: x, y, z, w.
    pub fn move_to(&mut self, position: [f32; 3], rotation: [f32; 4]) {
        self.places[2] = Place {
            position: position.into(),
            rotation: Quat::from(rotation).normalized(),
        };
    }

    /// Puts it somewhere at once, with nothing along the way.
    pub fn jump_to(&mut self, position: [f32; 3], rotation: [f32; 4]) {
        self.move_to(position, rotation);
        self.places = [self.places[2]; 3];
    }

    /// Where it is.
    pub fn position(&self) -> [f32; 3] {
        self.places[1].position.into()
    }

    /// How it is turned, as a quaternion.
    pub fn rotation(&self) -> [f32; 4] {
        self.places[1].rotation.into()
    }

    /// Says where it is seen from, for its level of detail. From nowhere, it has full detail.
    pub fn set_viewer(&mut self, viewer: Option<[f32; 3]>) {
        self.distance = viewer.map_or(0.0, |it| (Vec3::from(it) - self.places[2].position).length());
    }

    /// Switches to an edited effect. Emitters that kept their names keep their particles. One that does not wait starts
    /// again if it has a new seed or nothing more to emit, since the edit would not show otherwise.
    pub fn apply(&mut self, effect: &Effect) {
        if *self.effect == *effect {
            return;
        }
        let (mut new, old) = (Self::new(effect), self.effect.clone());
        if authored(effect) == authored(&old) && effect.mount == old.mount {
            new.places = self.places;
        }
        let goes_on = effect.seed == old.seed && effect.emitters.values().any(|it| Spawner::has_more(it, self.clock));
        if effect.waits == old.waits && (effect.waits || goes_on) {
            (new.clock, new.seconds, new.distance) = (self.clock, self.seconds, self.distance);
            (new.variation, new.strength, new.stopped) = (self.variation, self.strength, self.stopped);
            for (spawner, (name, emitter)) in new.spawners.iter_mut().zip(effect.emitters.iter()) {
                let Some((place, was)) = old.emitters.position(name).zip(old.emitters.get(name)) else {
                    continue;
                };
                std::mem::swap(spawner, &mut self.spawners[place]);
                spawner.fit(emitter);
                match (was.space, emitter.space) {
                    (Space::World, Space::Local) => spawner.pool.carry(self.places[1].inverse()),
                    (Space::Local, Space::World) => spawner.pool.carry(self.places[1]),
                    _ => {}
                }
            }
            new.settle();
        }
        *self = new;
    }

    /// The effect as it was authored.
    pub fn effect(&self) -> &Effect {
        &self.effect
    }

    /// Plays on for some seconds.
    pub fn step(&mut self, seconds: f32) {
        self.step_within(seconds, &mut (i64::MAX / 2));
    }

    /// Plays on under a budget that several effects share. `room` is that budget less all their live particles, and is
    /// kept up to date.
    pub fn step_within(&mut self, seconds: f32, room: &mut i64) {
        *room += self.age(seconds);
        self.emit(seconds, room);
    }

    fn tick(&self, seconds: f32) -> Option<Tick> {
        let ([_, from, to], detail) = (self.places, &self.effect.detail);
        let share = self.strength
            * if self.distance > detail.thin_beyond {
                detail.thin_to
            } else {
                1.0
            };
        (!self.dormant && seconds > 0.0).then_some(Tick {
            clock: self.clock,
            seconds,
            places: [from, to],
            share,
        })
    }

    /// The half of a step that needs no budget, and so can be on any thread. Returns how many died.
    #[doc(hidden)]
    pub fn age(&mut self, seconds: f32) -> i64 {
        let Some(tick) = &self.tick(seconds) else { return 0 };
        self.spawners
            .iter_mut()
            .zip(self.effect.emitters.values())
            .map(|(spawner, emitter)| spawner.age(emitter, tick) as i64)
            .sum()
    }

    /// The other half.
    #[doc(hidden)]
    pub fn emit(&mut self, seconds: f32, room: &mut i64) {
        let (Some(tick), emitters) = (&self.tick(seconds), &self.effect.emitters) else {
            return;
        };
        let [from, to] = tick.places;
        for (place, emitter) in emitters.values().enumerate() {
            let mut dead = std::mem::take(&mut self.spawners[place].dead);
            for child in &emitter.on_death {
                let Some((own, settings)) = emitters.position(&child.emitter).zip(emitters.get(&child.emitter)) else {
                    continue;
                };
                dead.iter()
                    .for_each(|it| self.spawners[own].succeed(settings, tick, it, child.count, room));
            }
            dead.clear();
            self.spawners[place].dead = dead;
            if !self.stopped {
                self.spawners[place].emit(emitter, tick, room);
            }
        }
        (self.clock, self.seconds, self.places) = (self.clock + f64::from(seconds), seconds, [from, to, to]);
        self.settle();
    }

    fn is_emitting(&self) -> bool {
        !self.stopped
            && self
                .effect
                .emitters
                .values()
                .any(|emitter| Spawner::has_more(emitter, self.clock))
    }

    fn settle(&mut self) {
        self.dormant = !self.is_emitting() && self.spawners.iter().all(|it| it.pool.len() == 0);
    }

    /// How far it has got.
    pub fn activity(&self) -> Activity {
        match self.dormant {
            true => Activity::Dormant,
            false if self.is_emitting() => Activity::Emitting,
            false => Activity::Draining,
        }
    }

    /// Its particles, counted over all of its emitters and all of its playings.
    pub fn tally(&self) -> EmitterStats {
        let own = |(
            Spawner {
                pool, spawned, dropped, ..
            },
            emitter,
        ): (&Spawner, &Emitter)| EmitterStats {
            alive: pool.len() as u64,
            spawned: *spawned,
            dropped: *dropped,
            capacity: emitter.cap.into(),
        };
        self.spawners.iter().zip(self.effect.emitters.values()).map(own).sum()
    }

    /// The particles to draw, for each emitter in order. There are none while it is too far from the viewer.
    pub fn streams(&self) -> impl Iterator<Item = (&Emitter, impl ExactSizeIterator<Item = Sprite>)> {
        let most = if self.distance > self.effect.detail.hide_beyond {
            0
        } else {
            usize::MAX
        };
        self.effect
            .emitters
            .values()
            .zip(&self.spawners)
            .map(move |(emitter, spawner)| {
                let sprites = spawner.pool.iter().take(most).map(move |mut particle| {
                    if emitter.space == Space::Local {
                        let [from, to] = [0, 1].map(|it| self.places[it].point(particle.position));
                        let carried = (to - from) * (1.0 / self.seconds);
                        (particle.position, particle.velocity) =
                            (to, self.places[1].rotation.rotate(particle.velocity) + carried);
                    }
                    Sprite::new(emitter, particle)
                });
                (emitter, sprites)
            })
    }

    /// The same, all in a row.
    pub fn sprites(&self) -> impl Iterator<Item = Sprite> {
        self.streams().flat_map(|(_, sprites)| sprites)
    }
}
