//! One running emitter: when its particles are born, and how they start.

use std::f32::consts::PI;

use feelwright_math::{Rng, State, Vec3, cbrt, hash, vec3};
use feelwright_params::Span;

use crate::pool::{Flight, Particle, Pool};
use crate::{Emitter, EmitterShape};

/// Ticks that add up to a time may fall short of it, or overshoot it, by rounding.
const ROUNDING: f64 = 1e-5;

#[derive(Debug, State)]
pub(crate) struct Spawner {
    pub pool: Pool,
    rng: Rng,
    /// The part of a particle that the rate has paid for and that is not yet born.
    owed: f64,
    pub spawned: u64,
    pub dropped: u64,
}

impl Spawner {
    /// The random numbers follow the name, so adding or reordering emitters leaves the others as they were.
    pub fn new(name: &str, emitter: &Emitter, seed: u32) -> Self {
        let mut pool = Pool::default();
        pool.fit(emitter.cap as usize);
        Self { pool, rng: Rng::new(hash(name) ^ hash(&seed)), owed: 0.0, spawned: 0, dropped: 0 }
    }

    /// Whether anything is still to be born after `clock` seconds of the effect.
    pub fn has_more(emitter: &Emitter, clock: f64) -> bool {
        let time = clock - f64::from(emitter.delay) - ROUNDING;
        let flowing = emitter.rate > 0.0 && emitter.duration.is_none_or(|end| time + 2.0 * ROUNDING < f64::from(end));
        flowing || emitter.bursts.iter().any(|burst| burst.count > 0 && f64::from(burst.time) >= time)
    }

    /// Plays from `clock` seconds of the effect.
    pub fn step(&mut self, emitter: &Emitter, origin: Vec3, clock: f64, seconds: f32) {
        self.pool.step(emitter, seconds, clock);
        let [start, end] = [clock, clock + f64::from(seconds)].map(|time| time - f64::from(emitter.delay));
        for burst in &emitter.bursts {
            if (start - ROUNDING..end - ROUNDING).contains(&f64::from(burst.time)) {
                self.spawn(emitter, origin, burst.count.into(), |_| end - f64::from(burst.time));
            }
        }
        let (rate, stop) = (f64::from(emitter.rate), emitter.duration.map_or(end, |it| end.min(it.into())));
        let paid = self.owed + (stop - start.max(0.0)).max(0.0) * rate;
        let count = (paid + ROUNDING).floor();
        self.owed = paid - count;
        self.spawn(emitter, origin, count as u64, |nth| end - stop + (paid - 1.0 - nth as f64) / rate);
    }

    /// `age_of` gives the seconds from the nth birth to the end of the tick.
    fn spawn(&mut self, emitter: &Emitter, origin: Vec3, count: u64, age_of: impl Fn(u64) -> f64) {
        let born = count.min((emitter.cap as usize).saturating_sub(self.pool.len()) as u64);
        self.spawned += born;
        self.dropped += count - born;
        for nth in 0..born {
            let rng = &mut self.rng;
            let mut position = origin + Vec3::from(emitter.offset) + point_in(&emitter.shape, rng);
            let direction = rng.direction(emitter.spread.to_radians());
            let [speed, lifetime, size] =
                [emitter.speed, emitter.lifetime, emitter.size].map(|Span(low, high)| rng.between(low, high));
            let (mut velocity, age) = (direction * speed, age_of(nth).max(0.0) as f32);
            Flight::new(emitter.drag, age).apply(&mut position, &mut velocity, emitter.gravity.into());
            if age < lifetime {
                self.pool.push(Particle { position, velocity, age, lifetime, size });
            }
        }
    }
}

fn point_in(shape: &EmitterShape, rng: &mut Rng) -> Vec3 {
    match *shape {
        EmitterShape::Point => Vec3::ZERO,
        EmitterShape::Sphere { radius } => rng.direction(PI) * (radius * cbrt(rng.unit())),
        EmitterShape::Box { size } => vec3(rng.unit() - 0.5, rng.unit() - 0.5, rng.unit() - 0.5).scale(size.into()),
    }
}
