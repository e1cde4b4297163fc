//! The bodies that move in a tick, packed for the solver.

use feelwright_math::wide::{Lanes, Quad, WIDTH};
use feelwright_math::{Mat3, Quat, Vec3, vec3, vectorised};

use super::integrate::{Flights, Seat};
use super::lanes::{flushed, take_stored};
use super::symmetric::Symmetric;
use crate::body::{BodyState, MAX_MOTION_SQUARED, Slot};
use crate::parallel::Parallelism;
use crate::{BodyHandle, State};

/// A place among the movers. Everything that stands still shares the first.
#[derive(Clone, Copy, Debug, Default, Eq, Ord, PartialEq, PartialOrd)]
pub(super) struct Mover(pub u32);

impl Mover {
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What every constraint reads and writes: one line of the cache.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Motion {
    pub velocity: Quad,
    pub spin: Quad,
    /// Since the start of the tick.
    pub moved: Quad,
    /// Since the start of the tick, as an axis times radians.
    pub turned: Quad,
}

/// In the world's frame, at the start of the tick.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub(super) struct Inertia {
    /// Of the inverse inertia, then the inverse mass along X and Y.
    pub diagonal: Quad,
    /// Its other terms, then the inverse mass along Z.
    pub rest: Quad,
}

impl Inertia {
    #[inline]
    pub fn inverse_mass(&self) -> Vec3 {
        vec3(self.diagonal[3], self.diagonal[3], self.rest[3])
    }

    #[inline]
    pub fn inverse_inertia(&self) -> Mat3 {
        Symmetric {
            diagonal: Vec3::of_quad(self.diagonal),
            rest: Vec3::of_quad(self.rest),
        }
        .full()
    }

    /// About how much a push of this size, with this torque, would move the body in its easiest direction.
    #[inline]
    pub fn ease(&self, push: Vec3, torque: Vec3) -> f32 {
        let [x, y, z, inverse_mass] = self.diagonal;
        inverse_mass * push.length_squared() + (x + y + z) * torque.length_squared()
    }
}

/// A body as a constraint first sees it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Party {
    pub mover: Mover,
    /// Whether it is awake and can give way.
    pub is_dynamic: bool,
    pub is_solid: bool,
    pub is_planar: bool,
    /// Restitution, static and kinetic friction, and rolling resistance.
    pub material: Quad,
}

/// Its lists by mover are padded to whole bundles.
#[derive(Debug, Default)]
pub(super) struct Movers {
    pub motions: Vec<Motion>,
    pub inertias: Vec<Inertia>,
    pub rotations: Vec<Quad>,
    pub seats: Vec<Seat>,
    flights: Vec<Flights>,
    /// By slot.
    pub parties: Vec<Party>,
    /// Those with continuous collision.
    pub tracked: Vec<Mover>,
    pub can_bounce: bool,
}

/// A bundle of movers.
pub(super) struct Eight<'a> {
    pub motions: &'a mut [Motion; WIDTH],
    pub inertias: &'a mut [Inertia; WIDTH],
    pub rotations: &'a mut [Quad; WIDTH],
    pub seats: &'a [Seat; WIDTH],
}

/// Some bundles of movers in a row.
struct Row<'a> {
    flights: &'a mut [Flights],
    motions: &'a mut [[Motion; WIDTH]],
    inertias: &'a mut [[Inertia; WIDTH]],
    rotations: &'a mut [[Quad; WIDTH]],
    seats: &'a [[Seat; WIDTH]],
}

impl Row<'_> {
    fn share(self, parallel: Parallelism, work: &(impl Fn(&mut Flights, Eight) + Sync)) {
        const LEAST: usize = 128;
        let Self {
            flights,
            motions,
            inertias,
            rotations,
            seats,
        } = self;
        if flights.len() < 2 * LEAST {
            for (place, flights) in flights.iter_mut().enumerate() {
                work(
                    flights,
                    Eight {
                        motions: &mut motions[place],
                        inertias: &mut inertias[place],
                        rotations: &mut rotations[place],
                        seats: &seats[place],
                    },
                );
            }
            return;
        }
        let half = flights.len() / 2;
        let (a, b, c, d, e) = (
            flights.split_at_mut(half),
            motions.split_at_mut(half),
            inertias.split_at_mut(half),
            rotations.split_at_mut(half),
            seats.split_at(half),
        );
        let (low, high) = (
            Row {
                flights: a.0,
                motions: b.0,
                inertias: c.0,
                rotations: d.0,
                seats: e.0,
            },
            Row {
                flights: a.1,
                motions: b.1,
                inertias: c.1,
                rotations: d.1,
                seats: e.1,
            },
        );
        parallel.join(|| low.share(parallel, work), || high.share(parallel, work));
    }
}

impl Movers {
    #[inline]
    pub fn of(&self, bodies: [Slot; 2]) -> [&Party; 2] {
        [&self.parties[bodies[0].index()], &self.parties[bodies[1].index()]]
    }

    /// `None` is the world.
    #[inline]
    pub fn of_ends(&self, bodies: [Option<BodyHandle>; 2]) -> [Party; 2] {
        bodies.map(|body| {
            body.map_or(
                Party {
                    is_solid: true,
                    ..Party::default()
                },
                |body| self.parties[body.slot.index()],
            )
        })
    }

    #[inline]
    pub fn is_dynamic(&self, mover: Mover) -> bool {
        self.seats[mover.index()].is_dynamic
    }

    /// Where a body's centre of mass has got to, and its rotation.
    #[inline]
    pub fn pose(&self, slot: Slot, body: &BodyState) -> (Vec3, Quat) {
        match self.parties[slot.index()].mover.index() {
            0 => (body.position, body.rotation),
            mover => (
                body.position + Vec3::of_quad(self.motions[mover].moved),
                self.rotations[mover].into(),
            ),
        }
    }

    /// Its acceleration if nothing else acted on it in the last substep.
    pub fn fall(&self, mover: Mover) -> Vec3 {
        let (flights, lane) = (&self.flights[mover.index() / WIDTH], mover.index() % WIDTH);
        take_stored(&flights.acceleration, lane) * flights.falling.0[lane]
    }

    /// Notes a movement and a turn that an impact part-way through this substep has not had time to cause.
    pub fn withhold(&mut self, mover: Mover, changes: [Vec3; 2]) {
        let (flights, lane) = (&mut self.flights[mover.index() / WIDTH], mover.index() % WIDTH);
        for (Vec3 { x, y, z }, change) in flights.unspent.iter_mut().zip(changes) {
            [x, y, z]
                .into_iter()
                .zip(<[f32; 3]>::from(change))
                .for_each(|(Lanes(lanes), change)| lanes[lane] += change);
        }
        flights.is_struck = true;
    }

    /// The bodies whose motion is no longer finite.
    pub fn failures(&self) -> impl Iterator<Item = Slot> {
        let size = |it: &Motion| {
            [it.velocity, it.spin, it.moved]
                .into_iter()
                .map(|it| Vec3::of_quad(it).length_squared())
                .sum::<f32>()
        };
        self.motions
            .iter()
            .zip(&self.seats)
            .filter(move |(motion, _)| !(..MAX_MOTION_SQUARED).contains(&size(motion)))
            .filter_map(|(_, it)| it.slot)
    }

    fn share(&mut self, parallel: Parallelism, work: impl Fn(&mut Flights, Eight) + Sync) {
        let (motions, inertias, rotations) = (
            self.motions.as_chunks_mut().0,
            self.inertias.as_chunks_mut().0,
            self.rotations.as_chunks_mut().0,
        );
        Row {
            flights: &mut self.flights,
            motions,
            inertias,
            rotations,
            seats: self.seats.as_chunks().0,
        }
        .share(parallel, &work);
    }

    /// Gives each body that moves a place.
    pub fn seat(&mut self, state: &State) {
        self.parties.clear();
        self.tracked.clear();
        self.seats.clear();
        self.seats.push(Seat::default());
        self.can_bounce = false;
        for (slot, body) in (0..).map(Slot).zip(&state.bodies) {
            let (authored, own, is_active) = (&body.blueprint.authored, &body.blueprint.material, body.is_active());
            let (mover, is_dynamic) = (
                Mover(if is_active { self.seats.len() as u32 } else { 0 }),
                is_active && body.is_dynamic(),
            );
            let material = [
                own.restitution,
                own.static_friction,
                own.kinetic_friction,
                own.rolling_resistance,
            ];
            self.parties.push(Party {
                mover,
                is_dynamic,
                is_solid: body.is_enabled(),
                is_planar: authored.planar,
                material,
            });
            self.seats.extend(is_active.then_some(Seat {
                slot: Some(slot),
                is_dynamic,
                wagging: 0.0,
            }));
            self.tracked
                .extend((is_dynamic && authored.ccd && !authored.sensor).then_some(mover));
            self.can_bounce |= own.restitution > 0.0;
        }
        for link in state.joints.iter().filter(|link| link.present) {
            for (body, anchor) in link
                .bodies
                .into_iter()
                .zip(link.anchors)
                .filter_map(|(body, anchor)| Some((body?, anchor)))
            {
                let arm = anchor - state.bodies[body.slot.index()].blueprint.collider.centre_of_mass;
                self.seats[self.parties[body.slot.index()].mover.index()].wagging += link.force * arm.length();
            }
        }
        let count = self.seats.len().next_multiple_of(WIDTH);
        self.seats.resize(count, Seat::default());
        self.motions.resize(count, Motion::default());
        self.inertias.resize(count, Inertia::default());
        self.rotations.resize(count, Quad::default());
        self.flights.resize(count / WIDTH, Flights::default());
    }

    /// Fills in the places, while another thread may do something with the parties.
    pub fn load(
        &mut self,
        state: &State,
        (gravity, times): (Vec3, [f32; 2]),
        parallel: Parallelism,
        meanwhile: impl FnOnce(&[Party]) + Send,
    ) {
        let parties = std::mem::take(&mut self.parties);
        let load = |flights: &mut Flights, eight: Eight| vectorised!(simd => flights.load(simd, eight, &state.bodies, gravity, times));
        parallel.join(|| meanwhile(&parties), || self.share(parallel, load));
        self.parties = parties;
    }

    pub fn accelerate(&mut self, substep: f32, parallel: Parallelism) {
        self.share(
            parallel,
            |flights, eight| vectorised!(simd => flights.accelerate(simd, eight.motions, substep)),
        );
    }

    pub fn advance(&mut self, substep: f32, parallel: Parallelism) {
        self.share(
            parallel,
            |flights, eight| vectorised!(simd => flights.advance(simd, eight, substep)),
        );
    }

    pub fn store(&self, bodies: &mut [BodyState], parallel: Parallelism) {
        parallel.for_each_chunk(bodies, 1024, |first, bodies| {
            for (body, party) in bodies
                .iter_mut()
                .zip(&self.parties[first..])
                .filter(|(_, it)| it.mover.0 > 0)
            {
                let (mover, tidy) = (party.mover.index(), |quad: Quad| Vec3::of_quad(quad.map(flushed)));
                body.position = (body.position + Vec3::of_quad(self.motions[mover].moved)).map(flushed);
                body.rotation = self.rotations[mover].map(flushed).into();
                (body.velocity, body.angular_velocity) =
                    (tidy(self.motions[mover].velocity), tidy(self.motions[mover].spin));
                body.in_free_fall = party.is_dynamic && self.flights[mover / WIDTH].falling.0[mover % WIDTH] > 0.0;
                (body.force, body.torque) = (Vec3::ZERO, Vec3::ZERO);
            }
        });
    }
}
