//! The live particles of one emitter, and how they move.

use feelwright_math::{State, Vec3, exp, vec3};

use crate::Emitter;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Particle {
    pub position: Vec3,
    pub velocity: Vec3,
    pub age: f32,
    pub lifetime: f32,
    pub size: f32,
}

/// One list for each part of a [`Particle`].
#[derive(Debug, Default, State)]
pub(crate) struct Pool {
    position: Vec<Vec3>,
    velocity: Vec<Vec3>,
    age: Vec<f32>,
    lifetime: Vec<f32>,
    size: Vec<f32>,
}

macro_rules! each_list {
    ($pool:expr, |$list:ident| $action:expr) => {{
        let Pool { position, velocity, age, lifetime, size } = $pool;
        [position, velocity].into_iter().for_each(|$list| _ = $action);
        [age, lifetime, size].into_iter().for_each(|$list| _ = $action);
    }};
}

impl Pool {
    pub fn len(&self) -> usize {
        self.age.len()
    }

    /// Makes room for `cap` particles, so that stepping never allocates, and drops any beyond it.
    pub fn fit(&mut self, cap: usize) {
        each_list!(self, |list| {
            list.truncate(cap);
            list.reserve_exact(cap - list.len());
        });
    }

    pub fn push(&mut self, Particle { position, velocity, age, lifetime, size }: Particle) {
        self.position.push(position);
        self.velocity.push(velocity);
        self.age.push(age);
        self.lifetime.push(lifetime);
        self.size.push(size);
    }

    pub fn iter(&self) -> impl Iterator<Item = Particle> {
        (0..self.len()).map(|place| Particle {
            position: self.position[place],
            velocity: self.velocity[place],
            age: self.age[place],
            lifetime: self.lifetime[place],
            size: self.size[place],
        })
    }

    /// `clock` is the emitter's, in seconds, and moves the swirls.
    pub fn step(&mut self, emitter: &Emitter, seconds: f32, clock: f64) {
        self.age.iter_mut().for_each(|age| *age += seconds);
        for place in (0..self.len()).rev() {
            if self.age[place] >= self.lifetime[place] {
                each_list!(&mut *self, |list| list.swap_remove(place));
            }
        }
        let (flight, gravity) = (Flight::new(emitter.drag, seconds), Vec3::from(emitter.gravity));
        let particles = self.position.iter_mut().zip(&mut self.velocity);
        if emitter.turbulence > 0.0 {
            let (drift, scale) = ((clock * 0.4).fract() as f32, 1.0 / emitter.swirl_size);
            for (position, velocity) in particles {
                flight.apply(position, velocity, gravity + swirl(*position * scale, drift) * emitter.turbulence);
            }
        } else {
            particles.for_each(|(position, velocity)| flight.apply(position, velocity, gravity));
        }
    }
}

/// The exact motion under a steady pull and drag, so that a particle reaches as far at any tick rate.
#[derive(Clone, Copy)]
pub(crate) struct Flight {
    decay: f32,
    /// The integral of the decay over the time, and the integral of that.
    once: f32,
    twice: f32,
}

impl Flight {
    pub fn new(drag: f32, seconds: f32) -> Self {
        let (lost, decay) = (drag * seconds, exp(-drag * seconds));
        // The closed forms divide nothing by nothing as the drag goes to zero.
        let (once, twice) = match lost < 0.1 {
            true => (1.0 - lost * (0.5 - lost * (1.0 / 6.0 - lost / 24.0)), 0.5 - lost * (1.0 / 6.0 - lost / 24.0)),
            false => ((1.0 - decay) / lost, (1.0 - (1.0 - decay) / lost) / lost),
        };
        Self { decay, once: once * seconds, twice: twice * seconds * seconds }
    }

    #[inline]
    pub fn apply(self, position: &mut Vec3, velocity: &mut Vec3, pull: Vec3) {
        *position += *velocity * self.once + pull * self.twice;
        *velocity = *velocity * self.decay + pull * self.once;
    }
}

/// Like a sine with a period of 1, from two parabolas.
#[inline]
fn wave(turns: f32) -> f32 {
    let centred = turns - turns.floor() - 0.5;
    8.0 * centred * (2.0 * centred.abs() - 1.0)
}

/// A swirling field. No component depends on its own axis, so it neither gathers particles nor scatters them.
#[inline]
fn swirl(Vec3 { x, y, z }: Vec3, drift: f32) -> Vec3 {
    vec3(
        wave(y - drift) + wave(z * 1.3 + y * 0.4 + 2.0 * drift + 0.3),
        wave(z + drift + 0.6) + wave(x * 1.3 + z * 0.4 - 2.0 * drift),
        wave(x + drift + 0.1) + wave(y * 1.3 + x * 0.4 - 3.0 * drift + 0.7),
    ) * 0.5
}
