//! Integrating a bundle of movers.

use feelwright_math::wide::{Lanes, Quad, Simd, Stored, WIDTH, Wide};
use feelwright_math::{Quat, Vec3, exp, gather, vec3};

use super::solver_bodies::{Eight, Inertia, Motion};
use super::symmetric::Symmetric;
use crate::body::{BodyState, Slot};

/// Which body a mover is.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Seat {
    /// `None` for the first mover, and for padding.
    pub slot: Option<Slot>,
    pub is_dynamic: bool,
    /// The torque with which its joints resist each radian of a turn.
    pub wagging: f32,
}

/// What only integration needs.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Flights {
    pub acceleration: Vec3<Lanes>,
    angular_acceleration: Vec3<Lanes>,
    /// The share of velocity and of spin that outlasts a substep.
    keep: [Lanes; 2],
    /// The velocity after this substep's gravity, and what that added.
    free: Vec3<Lanes>,
    gained: Vec3<Lanes>,
    /// 1 where nothing but gravity acted in the last substep.
    pub falling: Lanes,
    pub is_struck: bool,
    pub unspent: [Vec3<Lanes>; 2],
}

/// One body's numbers, in fours.
#[derive(Clone, Copy, Default)]
struct Intake {
    rotation: Quad,
    /// Each with what it keeps in a substep.
    velocity: Quad,
    spin: Quad,
    /// With whether it is falling.
    acceleration: Quad,
    /// With its seat's wagging.
    torque: Quad,
    /// In its own frame. With whether it precesses.
    inertia: [Quad; 2],
    inverse: Inertia,
}

impl Intake {
    #[inline]
    fn new(seat: &Seat, bodies: &[BodyState], gravity: Vec3, substep: f32) -> Self {
        let Some(body) = seat.slot.map(|slot| &bodies[slot.index()]) else {
            return Self {
                rotation: Quat::IDENTITY.into(),
                ..Self::default()
            };
        };
        let built = &*body.blueprint;
        let keep = |rate: f32| {
            if seat.is_dynamic && rate > 0.0 {
                exp(-rate * substep)
            } else {
                1.0
            }
        };
        let [own, inverse] = [built.inertia, built.inverse_inertia].map(Symmetric::from);
        let is_even = own.rest == Vec3::ZERO && own.diagonal == Vec3::splat(own.diagonal.x);
        Self {
            rotation: body.rotation.into(),
            velocity: body.velocity.quad(keep(built.authored.linear_damping)),
            spin: body.angular_velocity.quad(keep(built.authored.angular_damping)),
            acceleration: body.acceleration(gravity).quad(body.in_free_fall.into()),
            torque: body.torque.quad(if seat.is_dynamic { seat.wagging } else { 0.0 }),
            inertia: [
                own.diagonal
                    .quad((seat.is_dynamic && !built.authored.planar && !is_even).into()),
                own.rest.quad(0.0),
            ],
            inverse: Inertia {
                diagonal: inverse.diagonal.quad(built.inverse_mass.x),
                rest: inverse.rest.quad(built.inverse_mass.z),
            },
        }
    }
}

/// A light link under a heavy load wags faster than a substep can follow, and would shake its chain apart. It is given
/// enough more inertia to slow that down, with this much to spare.
const ROOM: f32 = 2.0;

impl Flights {
    #[inline(always)]
    pub fn load<S: Simd>(
        &mut self,
        simd: S,
        eight: Eight,
        bodies: &[BodyState],
        gravity: Vec3,
        [seconds, substep]: [f32; 2],
    ) {
        let all: [Intake; WIDTH] =
            std::array::from_fn(|lane| Intake::new(&eight.seats[lane], bodies, gravity, substep));
        let (zero, axes) = (
            Wide::splat(simd, 0.0),
            Quat::of(gather!(simd, lane => all[lane].rotation)).axes(),
        );
        let (spin, acceleration, torque) = (
            gather!(simd, lane => all[lane].spin),
            gather!(simd, lane => all[lane].acceleration),
            gather!(simd, lane => all[lane].torque),
        );
        let (diagonal, rest) = (
            gather!(simd, lane => all[lane].inverse.diagonal),
            gather!(simd, lane => all[lane].inverse.rest),
        );
        let (mut inverse, own) = (
            Symmetric {
                diagonal: Vec3::of(diagonal),
                rest: Vec3::of(rest),
            },
            gather!(simd, lane => all[lane].inertia[0]),
        );
        let inertia = Symmetric {
            diagonal: Vec3::of(own),
            rest: Vec3::of(gather!(simd, lane => all[lane].inertia[1])),
        };
        self.acceleration.set(Vec3::of(acceleration));
        self.angular_acceleration
            .set(axes * inverse.times(axes.transposed() * Vec3::of(torque)));
        self.keep.set([gather!(simd, lane => all[lane].velocity)[3], spin[3]]);
        self.falling.set(acceleration[3]);
        let mut spin = Vec3::of(spin);
        if own[3].above(zero) != 0 {
            let start = axes.transposed() * spin;
            let turned = spin + axes * (precessed(start, [inertia, inverse], seconds) - start);
            spin = turned.where_above(own[3] * f32::MAX, turned.length_squared(), spin);
        }
        let more = torque[3] * (ROOM * substep * substep) - (own[0] + own[1] + own[2]) * (1.0 / 3.0);
        if more.above(zero) != 0 {
            let steadied = Symmetric {
                diagonal: inertia.diagonal + vec3(more, more, more),
                ..inertia
            }
            .inverse();
            inverse = Symmetric {
                diagonal: steadied.diagonal.where_above(more, zero, inverse.diagonal),
                rest: steadied.rest.where_above(more, zero, inverse.rest),
            };
        }
        let inverse = inverse.between(axes.transposed());
        let (spins, diagonals, rests) = (
            spin.quads(zero),
            inverse.diagonal.quads(diagonal[3]),
            inverse.rest.quads(rest[3]),
        );
        for lane in 0..WIDTH {
            eight.motions[lane] = Motion {
                velocity: all[lane].velocity,
                spin: spins[lane],
                ..Motion::default()
            };
            (eight.rotations[lane], eight.inertias[lane]) = (
                all[lane].rotation,
                Inertia {
                    diagonal: diagonals[lane],
                    rest: rests[lane],
                },
            );
        }
        for lane in (0..WIDTH).filter(|lane| eight.seats[*lane].is_dynamic && all[*lane].inverse.rest[3] == 0.0) {
            let Some(body) = eight.seats[lane].slot.map(|slot| &bodies[slot.index()]) else {
                continue;
            };
            self.flatten(lane, body, &mut eight.inertias[lane], Lanes::from(more).0[lane]);
        }
        (self.is_struck, self.unspent) = Default::default();
    }

    /// A planar body turns only about Z.
    fn flatten(&mut self, lane: usize, body: &BodyState, inertia: &mut Inertia, more: f32) {
        let (inverse, Vec3 { x, y, z }) = (body.inverse_inertia().z.z, &mut self.angular_acceleration);
        (x.0[lane], y.0[lane], z.0[lane]) = (0.0, 0.0, inverse * body.torque.z);
        *inertia = Inertia {
            diagonal: [0.0, 0.0, inverse / (1.0 + inverse * more.max(0.0)), inertia.diagonal[3]],
            rest: [0.0; 4],
        };
    }

    #[inline(always)]
    pub fn accelerate<S: Simd>(&mut self, simd: S, motions: &mut [Motion; WIDTH], substep: f32) {
        let (before, spin) = (
            Vec3::of(gather!(simd, lane => motions[lane].velocity)),
            Vec3::of(gather!(simd, lane => motions[lane].spin)),
        );
        let (keep, substep) = (self.keep.on(simd), Wide::splat(simd, substep));
        let (velocity, spin) = (
            before * keep[0] + self.acceleration.on(simd) * substep,
            spin * keep[1] + self.angular_acceleration.on(simd) * substep,
        );
        self.free.set(velocity);
        self.gained.set(velocity - before);
        let (velocities, spins) = (velocity.quads(substep), spin.quads(substep));
        for lane in 0..WIDTH {
            (motions[lane].velocity, motions[lane].spin) = (velocities[lane], spins[lane]);
        }
    }

    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S, Eight { motions, rotations, .. }: Eight, substep: f32) {
        let (velocity, spin) = (
            Vec3::of(gather!(simd, lane => motions[lane].velocity)),
            Vec3::of(gather!(simd, lane => motions[lane].spin)),
        );
        let (gained, substep) = (self.gained.on(simd), Wide::splat(simd, substep));
        let falling = (velocity - self.free.on(simd)).length_squared().if_above(
            gained.length_squared() * 1e-6,
            substep.like(0.0),
            substep.like(1.0),
        );
        self.falling.set(falling);
        // The mean velocity makes free flight exact. Under a constraint it would lift a resting body.
        let (mut step, mut turn) = ((velocity - gained * (falling * 0.5)) * substep, spin * substep);
        if std::mem::take(&mut self.is_struck) {
            let [unmoved, unturned] = std::mem::take(&mut self.unspent).on(simd);
            (step, turn) = (step - unmoved, turn - unturned);
        }
        let moved = (Vec3::of(gather!(simd, lane => motions[lane].moved)) + step).quads(substep);
        let turned = (Vec3::of(gather!(simd, lane => motions[lane].turned)) + turn).quads(substep);
        // tan(a / 2) / a to second order, so that the turn's angle is right and not only its axis.
        let by = Quat {
            v: turn * (turn.length_squared() * (1.0 / 24.0) + 0.5),
            w: substep.like(1.0),
        };
        let rotation = (by * Quat::of(gather!(simd, lane => rotations[lane]))).unit();
        *rotations = rotation.v.quads(rotation.w);
        for lane in 0..WIDTH {
            (motions[lane].moved, motions[lane].turned) = (moved[lane], turned[lane]);
        }
    }
}

/// A spin in the body's own frame, after a tick of the gyroscopic term: Euler's equations by the midpoint rule, with the
/// energy held.
#[inline(always)]
fn precessed<S: Simd>(
    start: Vec3<Wide<S>>,
    [inertia, inverse]: [Symmetric<Wide<S>>; 2],
    seconds: f32,
) -> Vec3<Wide<S>> {
    let (energy, mut end) = (start.dot(inertia.times(start)), start);
    for _ in 0..3 {
        let middle = start.lerp(end, energy.like(0.5));
        end = start + inverse.times(inertia.times(middle).cross(middle)) * energy.like(seconds);
        end = end * (energy / end.dot(inertia.times(end)).max(energy.like(f32::MIN_POSITIVE))).sqrt();
    }
    end
}
