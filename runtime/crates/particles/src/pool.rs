//! The live particles of one emitter.

use feelwright_math::wide::{Lanes, Simd, Stored, WIDTH};
use feelwright_math::{Digest, State, Vec3, vectorised};
use rayon::prelude::*;

use crate::Emitter;
use crate::motion::{Flight, Place, Plane, swirl};

#[derive(Clone, Copy, Debug, Digest)]
pub(crate) struct Particle {
    pub position: Vec3,
    pub velocity: Vec3,
    pub age: f32,
    pub lifetime: f32,
    pub traits: Traits,
}

/// What a particle is born with, and only drawing reads.
#[derive(Clone, Copy, Debug, Digest)]
pub(crate) struct Traits {
    pub size: f32,
    /// In degrees, and degrees a second.
    pub angle: f32,
    pub spin: f32,
}

/// Particles side by side in lanes. A lane with none is all zeros between steps.
#[derive(Clone, Copy, Debug, Default, Digest)]
#[repr(C, align(64))]
struct Bundle {
    position: Vec3<Lanes>,
    velocity: Vec3<Lanes>,
    age: Lanes,
    lifetime: Lanes,
}

#[derive(Debug, Default, State)]
pub(crate) struct Pool {
    bundles: Vec<Bundle>,
    /// One for each particle.
    traits: Vec<Traits>,
    /// By bundle: a bit for each lane whose time is up. It is empty between steps.
    dying: Vec<u8>,
}

/// The fewest bundles that are worth moving on another thread.
const LEAST_SHARED: usize = 4096;

/// The space that an emitter's particles are in, for a step.
#[derive(Clone, Copy)]
pub(crate) struct Medium {
    pub gravity: Vec3,
    pub plane: Option<Plane>,
}

impl Medium {
    /// `space` is where that is in the world.
    pub fn new(emitter: &Emitter, space: Place) -> Self {
        Self {
            gravity: space.rotation.inverse().rotate(emitter.gravity.into()),
            plane: Plane::new(emitter.bounce, space),
        }
    }
}

/// What moves an emitter's particles through a step.
#[derive(Clone, Copy)]
struct Wind {
    medium: Medium,
    flight: Flight,
    seconds: f32,
    turbulence: f32,
    /// Swirls a metre, and how far they have moved on.
    scale: f32,
    drift: f32,
}

impl Bundle {
    #[inline(always)]
    fn set(&mut self, lane: usize, position: Vec3, velocity: Vec3, [age, lifetime]: [f32; 2]) {
        self.position.set_lane(lane, position);
        self.velocity.set_lane(lane, velocity);
        (self.age.0[lane], self.lifetime.0[lane]) = (age, lifetime);
    }

    #[inline(always)]
    fn fly<S: Simd>(&mut self, simd: S, wind: &Wind) {
        let (position, mut pull) = (self.position.on(simd), Vec3::all(simd, wind.medium.gravity));
        if wind.turbulence > 0.0 {
            pull += swirl(position * pull.x.like(wind.scale), wind.drift) * pull.x.like(wind.turbulence);
        }
        let [position, velocity] = wind.flight.of_lanes([position, self.velocity.on(simd), pull]);
        self.position.set(position);
        self.velocity.set(velocity);
        self.age.set(self.age.on(simd) + wind.seconds);
        if let Some(plane) = wind.medium.plane
            && plane.holds(simd, position) != 0
        {
            self.bounce(plane, wind.seconds);
        }
    }

    fn bounce(&mut self, plane: Plane, seconds: f32) {
        for lane in 0..WIDTH {
            let (mut position, mut velocity) = (self.position.lane(lane), self.velocity.lane(lane));
            let (age, mut lifetime) = (self.age.0[lane], self.lifetime.0[lane]);
            if let Some(ago) = plane.meet(&mut position, &mut velocity, seconds) {
                // As with any other death, it is left where it would have got to by the end of the tick.
                (position, lifetime) = (position + velocity * ago, lifetime.min(age - ago));
            }
            self.set(lane, position, velocity, [age, lifetime]);
        }
    }
}

impl Pool {
    pub fn len(&self) -> usize {
        self.traits.len()
    }

    /// Makes room for `cap` particles, so that stepping never allocates, and drops any beyond it.
    pub fn fit(&mut self, cap: usize) {
        self.traits.truncate(cap);
        self.trim();
        self.traits.reserve_exact(cap - self.traits.len());
        self.dying.reserve_exact(cap.div_ceil(WIDTH).next_multiple_of(8));
        self.bundles.reserve_exact(cap.div_ceil(WIDTH) - self.bundles.len());
    }

    /// Clears the lanes beyond the last particle.
    fn trim(&mut self) {
        self.bundles.truncate(self.len().div_ceil(WIDTH));
        for place in self.len()..self.bundles.len() * WIDTH {
            self.bundles[place / WIDTH].set(place % WIDTH, Vec3::ZERO, Vec3::ZERO, [0.0; 2]);
        }
    }

    pub fn clear(&mut self) {
        self.traits.clear();
        self.bundles.clear();
    }

    #[inline]
    pub fn push(&mut self, particle: Particle) {
        self.traits.push(particle.traits);
        self.bundles.resize(self.len().div_ceil(WIDTH), Bundle::default());
        self.set(self.len() - 1, particle);
    }

    #[inline]
    fn set(
        &mut self,
        place: usize,
        Particle {
            position,
            velocity,
            age,
            lifetime,
            traits,
        }: Particle,
    ) {
        self.bundles[place / WIDTH].set(place % WIDTH, position, velocity, [age, lifetime]);
        self.traits[place] = traits;
    }

    #[inline]
    fn get(&self, place: usize) -> Particle {
        let (
            Bundle {
                position,
                velocity,
                age,
                lifetime,
            },
            lane,
        ) = (&self.bundles[place / WIDTH], place % WIDTH);
        let (position, velocity) = (position.lane(lane), velocity.lane(lane));
        Particle {
            position,
            velocity,
            age: age.0[lane],
            lifetime: lifetime.0[lane],
            traits: self.traits[place],
        }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Particle> {
        (0..self.len()).map(|place| self.get(place))
    }

    /// Puts every particle into another space.
    pub fn carry(&mut self, by: Place) {
        for place in 0..self.len() {
            let it = self.get(place);
            self.set(
                place,
                Particle {
                    position: by.point(it.position),
                    velocity: by.rotation.rotate(it.velocity),
                    ..it
                },
            );
        }
    }

    /// Moves them on, and takes out those whose time is up, to `dead` if that is given. `clock` is the effect's, in
    /// seconds, and moves the swirls.
    pub fn fly(
        &mut self,
        emitter: &Emitter,
        medium: Medium,
        (seconds, clock): (f32, f64),
        mut dead: Option<&mut Vec<Particle>>,
    ) {
        let (flight, scale, drift) = (
            Flight::new(emitter.drag, seconds),
            1.0 / emitter.swirl_size,
            (clock * 0.4).fract() as f32,
        );
        let wind = &Wind {
            medium,
            flight,
            seconds,
            turbulence: emitter.turbulence,
            scale,
            drift,
        };
        let fly = |(bundles, dying): (&mut [Bundle], &mut [u8])| {
            vectorised!(simd => for (bundle, dying) in bundles.iter_mut().zip(dying) {
                bundle.fly(simd, wind);
                *dying = !bundle.lifetime.on(simd).above(bundle.age.on(simd));
            });
        };
        self.dying.resize(self.bundles.len(), 0);
        match self.bundles.len() >= 2 * LEAST_SHARED && rayon::current_num_threads() > 1 {
            true => self
                .bundles
                .par_chunks_mut(LEAST_SHARED)
                .zip(self.dying.par_chunks_mut(LEAST_SHARED))
                .for_each(fly),
            false => fly((&mut self.bundles, &mut self.dying)),
        }
        // From the back, so that the last particle, which takes a dead one's place, is alive.
        self.dying.resize(self.dying.len().next_multiple_of(8), 0);
        for word in (0..self.dying.len() / 8).rev() {
            let mut bits = u64::from_le_bytes(self.dying.as_chunks().0[word]);
            while let Some(bit) = bits.checked_ilog2() {
                let place = word * 64 + bit as usize;
                bits ^= 1 << bit;
                if place < self.len() {
                    dead.iter_mut().for_each(|dead| dead.push(self.get(place)));
                    self.set(place, self.get(self.len() - 1));
                    self.traits.pop();
                }
            }
        }
        self.dying.clear();
        self.trim();
    }
}
