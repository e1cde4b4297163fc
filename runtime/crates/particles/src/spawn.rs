//! One running emitter: when its particles are born, and how they start.

use feelwright_math::{Quat, Rng, State, Vec3, hash};
use feelwright_params::Span;

use crate::motion::{Flight, Place};
use crate::pool::{Medium, Particle, Pool, Traits};
use crate::{Emitter, Space, shape};

/// Ticks that add up to a time may fall short of it, or overshoot it, by rounding.
const ROUNDING: f64 = 1e-5;

/// One step of an effect.
#[derive(Clone, Copy)]
pub(crate) struct Tick {
    /// Seconds of the effect at its start.
    pub clock: f64,
    pub seconds: f32,
    /// The effect's, at its start and at its end.
    pub places: [Place; 2],
    /// Multiplies how many particles are born.
    pub share: f32,
}

impl Tick {
    /// Where the space that an emitter's particles are in is in the world.
    pub fn space(&self, emitter: &Emitter) -> Place {
        if emitter.space == Space::Local {
            self.places[1]
        } else {
            Place::default()
        }
    }
}

/// What a particle is born from, in the world.
#[derive(Clone, Copy)]
struct Parent {
    place: Place,
    velocity: Vec3,
    /// Seconds from the birth to the end of the tick.
    age: f32,
    /// Where the particles' space was then.
    space: Place,
}

#[derive(Debug, State)]
pub(crate) struct Spawner {
    pub pool: Pool,
    /// Those that died in this step and have offspring to come, in the world. It is empty between steps.
    pub dead: Vec<Particle>,
    rng: Rng,
    /// The parts of a particle that time and distance have paid for and that are not yet born.
    owed: [f64; 2],
    pub spawned: u64,
    pub dropped: u64,
}

impl Spawner {
    pub fn new() -> Self {
        Self {
            pool: Pool::default(),
            dead: Vec::new(),
            rng: Rng::new(0),
            owed: [0.0; 2],
            spawned: 0,
            dropped: 0,
        }
    }

    /// The random numbers follow the name, so adding or reordering emitters leaves the others as they were.
    pub fn restart(&mut self, name: &str, seed: u64) {
        self.pool.clear();
        (self.rng, self.owed) = (Rng::new(hash(name) ^ hash(&seed)), [0.0; 2]);
    }

    /// Sets aside all the memory that it can need.
    pub fn fit(&mut self, emitter: &Emitter) {
        self.pool.fit(emitter.cap as usize);
        self.dead.reserve_exact(if emitter.on_death.is_empty() {
            0
        } else {
            emitter.cap as usize
        });
    }

    /// Whether anything is still to be born after `clock` seconds of the effect, offspring aside.
    pub fn has_more(emitter: &Emitter, clock: f64) -> bool {
        let time = clock - f64::from(emitter.delay) - ROUNDING;
        let flowing = emitter.rate + emitter.per_metre > 0.0
            && emitter
                .duration
                .is_none_or(|end| time + 2.0 * ROUNDING < f64::from(end));
        flowing
            || emitter
                .bursts
                .iter()
                .any(|burst| burst.count > 0 && f64::from(burst.time) >= time)
    }

    /// Moves its particles on, and returns how many died.
    pub fn age(&mut self, emitter: &Emitter, tick: &Tick) -> usize {
        // A snapshot does not keep spare room.
        self.fit(emitter);
        let (before, space) = (self.pool.len(), tick.space(emitter));
        let dead = (!emitter.on_death.is_empty()).then_some(&mut self.dead);
        self.pool
            .fly(emitter, Medium::new(emitter, space), (tick.seconds, tick.clock), dead);
        for it in &mut self.dead {
            (it.position, it.velocity) = (
                space.point(it.position - it.velocity * (it.age - it.lifetime)),
                space.rotation.rotate(it.velocity),
            );
        }
        before - self.pool.len()
    }

    /// Gives birth by its bursts, its rate and the distance moved. `room` is what the budget has left.
    pub fn emit(&mut self, emitter: &Emitter, tick: &Tick, room: &mut i64) {
        let ([from, to], seconds) = (tick.places, f64::from(tick.seconds));
        let [start, end] = [tick.clock, tick.clock + seconds].map(|time| time - f64::from(emitter.delay));
        let velocity = (to.position - from.position) * (1.0 / tick.seconds);
        let parent = |age: f64| {
            let age = age.max(0.0) as f32;
            let place = if from == to {
                to
            } else {
                to.lerp(from, age / tick.seconds)
            };
            Parent {
                place,
                velocity,
                age,
                space: place,
            }
        };
        for burst in emitter
            .bursts
            .iter()
            .filter(|it| (start - ROUNDING..end - ROUNDING).contains(&f64::from(it.time)))
        {
            self.spawn(emitter, tick, thinned(burst.count, tick.share), room, |_| {
                parent(end - f64::from(burst.time))
            });
        }
        let stop = emitter.duration.map_or(end, |it| end.min(it.into()));
        for (source, rate) in [emitter.rate, emitter.per_metre * velocity.length()]
            .into_iter()
            .enumerate()
        {
            let rate = f64::from(rate) * f64::from(tick.share);
            let paid = self.owed[source] + (stop - start.max(0.0)).max(0.0) * rate;
            let count = (paid + ROUNDING).floor();
            self.owed[source] = paid - count;
            self.spawn(emitter, tick, count as u64, room, |nth| {
                parent(end - stop + (paid - 1.0 - nth as f64) / rate)
            });
        }
    }

    /// Gives birth to so many where another emitter's particle died.
    pub fn succeed(&mut self, emitter: &Emitter, tick: &Tick, dead: &Particle, count: u32, room: &mut i64) {
        let [_, space] = tick.places;
        let place = Place {
            position: dead.position,
            ..space
        };
        let parent = Parent {
            place,
            velocity: dead.velocity,
            age: dead.age - dead.lifetime,
            space,
        };
        self.spawn(emitter, tick, count.into(), room, |_| parent);
    }

    fn spawn(&mut self, emitter: &Emitter, tick: &Tick, count: u64, room: &mut i64, parent: impl Fn(u64) -> Parent) {
        let born = count
            .min(u64::from(emitter.cap).saturating_sub(self.pool.len() as u64))
            .min((*room).max(0) as u64);
        (self.spawned, self.dropped) = (self.spawned + born, self.dropped.saturating_add(count - born));
        if born == 0 {
            return;
        }
        let own = Place {
            position: emitter.offset.into(),
            rotation: Quat::from_degrees(emitter.rotation),
        };
        let Medium { gravity, plane } = Medium::new(emitter, tick.space(emitter));
        // Those that there is room for are taken from all through the tick, so that a full pool does not pulse.
        let stride = count as f64 / born as f64;
        for nth in 0..born {
            let Parent {
                place,
                velocity,
                age,
                space,
            } = parent((nth as f64 * stride) as u64);
            let [point, direction] = shape::sample(emitter, &mut self.rng);
            let [speed, lifetime, size, angle, spin] = [
                emitter.speed,
                emitter.lifetime,
                emitter.size,
                emitter.angle,
                emitter.spin,
            ]
            .map(|Span(low, high)| self.rng.between(low, high));
            let mut position = place.point(own.point(point));
            let mut velocity =
                place.rotation.rotate(own.rotation.rotate(direction)) * speed + velocity * emitter.inherit;
            if emitter.space == Space::Local {
                let back = space.inverse();
                (position, velocity) = (back.point(position), back.rotation.rotate(velocity));
            }
            Flight::new(emitter.drag, age).apply(&mut position, &mut velocity, gravity);
            // One that dies within its first tick is left for the next, so that it has its offspring.
            plane.and_then(|plane| plane.meet(&mut position, &mut velocity, age));
            if age < lifetime || !emitter.on_death.is_empty() {
                self.pool.push(Particle {
                    position,
                    velocity,
                    age,
                    lifetime,
                    traits: Traits { size, angle, spin },
                });
                *room -= 1;
            }
        }
    }
}

/// A share of a burst, which is never thinned to nothing.
fn thinned(count: u32, share: f32) -> u64 {
    (f64::from(count) * f64::from(share) - 1e-3).ceil() as u64
}
