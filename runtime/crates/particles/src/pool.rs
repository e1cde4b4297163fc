//! The live particles of one emitter.

use feelwright_math::{Digest, State, Vec3};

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

/// One list for each part of a [`Particle`].
#[derive(Debug, Default, State)]
pub(crate) struct Pool {
    position: Vec<Vec3>,
    velocity: Vec<Vec3>,
    age: Vec<f32>,
    lifetime: Vec<f32>,
    traits: Vec<Traits>,
}

macro_rules! each_list {
    ($pool:expr, |$list:ident| $action:expr) => {{
        let Pool { position, velocity, age, lifetime, traits } = $pool;
        [position, velocity].into_iter().for_each(|$list| _ = $action);
        [age, lifetime].into_iter().for_each(|$list| _ = $action);
        [traits].into_iter().for_each(|$list| _ = $action);
    }};
}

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

    pub fn clear(&mut self) {
        each_list!(self, |list| list.clear());
    }

    pub fn push(&mut self, Particle { position, velocity, age, lifetime, traits }: Particle) {
        self.position.push(position);
        self.velocity.push(velocity);
        self.age.push(age);
        self.lifetime.push(lifetime);
        self.traits.push(traits);
    }

    fn get(&self, place: usize) -> Particle {
        Particle {
            position: self.position[place],
            velocity: self.velocity[place],
            age: self.age[place],
            lifetime: self.lifetime[place],
            traits: self.traits[place],
        }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Particle> {
        (0..self.len()).map(|place| self.get(place))
    }

    /// Puts every particle into another space.
    pub fn carry(&mut self, by: Place) {
        self.position.iter_mut().for_each(|it| *it = by.point(*it));
        self.velocity.iter_mut().for_each(|it| *it = by.rotation.rotate(*it));
    }

    /// `clock` is the effect's, in seconds, and moves the swirls.
    pub fn fly(&mut self, emitter: &Emitter, Medium { gravity, plane }: Medium, seconds: f32, clock: f64) {
        self.age.iter_mut().for_each(|age| *age += seconds);
        let (flight, particles) =
            (Flight::new(emitter.drag, seconds), self.position.iter_mut().zip(&mut self.velocity));
        if emitter.turbulence > 0.0 {
            let (drift, scale) = ((clock * 0.4).fract() as f32, 1.0 / emitter.swirl_size);
            for (position, velocity) in particles {
                flight.apply(position, velocity, gravity + swirl(*position * scale, drift) * emitter.turbulence);
            }
        } else {
            particles.for_each(|(position, velocity)| flight.apply(position, velocity, gravity));
        }
        let Some(plane) = plane else { return };
        for (place, (position, velocity)) in self.position.iter_mut().zip(&mut self.velocity).enumerate() {
            if let Some(ago) = plane.meet(position, velocity, seconds) {
                // As with any other death, it is left where it would have got to by the end of the tick.
                *position += *velocity * ago;
                self.lifetime[place] = self.lifetime[place].min(self.age[place] - ago);
            }
        }
    }

    /// Takes out those whose time is up.
    pub fn bury(&mut self, mut died: impl FnMut(Particle)) {
        for place in (0..self.len()).rev() {
            if self.age[place] >= self.lifetime[place] {
                died(self.get(place));
                each_list!(&mut *self, |list| list.swap_remove(place));
            }
        }
    }
}
