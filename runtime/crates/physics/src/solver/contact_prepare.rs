//! From contacts to a bundle of them, and back.

use feelwright_math::wide::{Lanes, Simd, Stored, WIDTH, Wide, quads};
use feelwright_math::{Mat3, Vec3, gather, vec3};

use super::body_gather::Wide3;
use super::contact_solver::{Bundle, pair, points};
use super::solver_bodies::{Inertia, Motion, Party};
use crate::collide::MAX_MANIFOLD_POINTS;
use crate::contact::{Contact, LINEAR_SLOP, UNUSED_POINT_DISTANCE};
use crate::parallel::DisjointSlice;
use crate::{Solver, State};

/// Surfaces that pass each other faster than this are sliding, and have kinetic friction.
const SLIDING_SPEED: f32 = 0.02;

/// What packing reads.
pub(super) struct Stock<'a> {
    pub state: &'a State,
    pub solver: &'a Solver,
    pub parties: &'a [Party],
    pub inertias: &'a [Inertia],
    pub motions: &'a DisjointSlice<'a, Motion>,
}

/// Of a symmetric 2 × 2 response, in any direction.
#[inline(always)]
fn largest<S: Simd>(first: Wide<S>, second: Wide<S>, between: Wide<S>) -> Wide<S> {
    let half = (first - second) * 0.5;
    (first + second) * 0.5 + (half * half + between * between).sqrt()
}

/// Two more axes, for a right-handed frame.
#[inline(always)]
fn tangents<S: Simd>(normal: Wide3<S>) -> [Wide3<S>; 2] {
    let zero = normal.x.like(0.0);
    let across =
        vec3(normal.y, -normal.x, zero).where_above(normal.x.abs(), zero.like(0.577), vec3(zero, normal.z, -normal.y));
    let first = across * across.length_squared().sqrt().inverse();
    [first, normal.cross(first)]
}

impl Bundle {
    /// Its members must have been added. A lane with none repeats a contact, between two bodies that cannot move.
    #[inline(always)]
    pub fn pack<S: Simd>(&mut self, simd: S, stock: &Stock) {
        let all: [&Contact; WIDTH] = std::array::from_fn(|lane| {
            &stock.state.contacts[self.members.places[lane.min(usize::from(self.members.filled) - 1)] as usize]
        });
        self.most_points = all
            .iter()
            .map(|it| it.point_count)
            .max()
            .unwrap_or(1)
            .next_power_of_two() as u8;
        let (count, zero) = (usize::from(self.most_points), Wide::splat(simd, 0.0));
        let (normal, offset) = (
            gather!(simd, lane => all[lane].normal.quad(all[lane].advance_distance)),
            gather!(simd, lane => all[lane].arm_offset.quad(all[lane].twist_impulse)),
        );
        let (early, twist, normal, offset) = (normal[3], offset[3], Vec3::of(normal), Vec3::of(offset));
        let ([first, second], impulses) = (tangents(normal), gather!(simd, lane => all[lane].normal_impulses));
        let (mut places, mut nearest) = ([[zero; 4]; MAX_MANIFOLD_POINTS], zero.like(UNUSED_POINT_DISTANCE));
        points!(place < count => {
            places[place] = gather!(simd, lane => all[lane].points[place].arm.quad(all[lane].points[place].distance));
            nearest = nearest.min(places[place][3]);
        });
        // The centre is nearer to the points that touch.
        let (mut centre, mut gap) = (Vec3::of(places[0]), (places[0][3] + early).max(zero));
        if count > 1 {
            let (mut total, nearest) = (zero, nearest.max(zero));
            (centre, gap) = (vec3(zero, zero, zero), zero);
            points!(place < count => {
                let distance = places[place][3];
                let weight = (zero.like(2.0) - (distance - nearest) * (1.0 / LINEAR_SLOP)).max(zero.like(1e-4)).min(zero.like(1.0));
                let weight = zero.like(UNUSED_POINT_DISTANCE).if_above(distance, weight, zero);
                (centre, gap, total) = (centre + Vec3::of(places[place]) * weight, gap + (distance + early).max(zero) * weight, total + weight);
            });
            (centre, gap) = (centre * total.inverse(), gap * total.inverse());
        }
        let (arms, gives) = (
            [centre, centre + offset + normal * gap],
            [
                self.members.give(simd, stock.inertias, 0),
                self.members.give(simd, stock.inertias, 1),
            ],
        );
        self.normal.set(normal);
        self.tangents.set([first, second]);
        self.arms.set(arms);
        self.gives.set(gives);

        // How a push and a twist at the centre, along the frame's axes, change the speed and the spin along them.
        let (frame, mass) = (
            Mat3 {
                x: first,
                y: second,
                z: normal,
            },
            gives[0].mass() + gives[1].mass(),
        );
        let levers = [
            Mat3 {
                x: arms[0].cross(first),
                y: arms[0].cross(second),
                z: arms[0].cross(normal),
            },
            Mat3 {
                x: arms[1].cross(first),
                y: arms[1].cross(second),
                z: arms[1].cross(normal),
            },
        ];
        let spins = [gives[0].inertia.full() * levers[0], gives[1].inertia.full() * levers[1]];
        let shoves = Mat3 {
            x: mass.scale(first),
            y: mass.scale(second),
            z: mass.scale(normal),
        };
        let speed_by_push =
            frame.transposed() * shoves + levers[0].transposed() * spins[0] + levers[1].transposed() * spins[1];
        self.slip_by_push.set([speed_by_push.z.x, speed_by_push.z.y]);
        self.pack_grip(speed_by_push.x.x, speed_by_push.y.y, speed_by_push.x.y);
        let materials = [
            gather!(simd, lane => stock.parties[all[lane].bodies[0].index()].material),
            gather!(simd, lane => stock.parties[all[lane].bodies[1].index()].material),
        ];
        let (rule, resistance) = (stock.solver.friction_rule, materials[0][3].max(materials[1][3]));
        let slip = self
            .members
            .read(simd, stock.motions)
            .passing(arms)
            .cross(normal)
            .length_squared();
        self.coefficient.set(slip.if_above(
            zero.like(SLIDING_SPEED * SLIDING_SPEED),
            rule.apply_wide(materials[0][2], materials[1][2]),
            rule.apply_wide(materials[0][1], materials[1][1]),
        ));
        let friction = Vec3::of(gather!(simd, lane => all[lane].friction_impulse.quad(all[lane].rolling_impulse.x)));
        self.friction.set([friction.dot(first), friction.dot(second)]);
        self.total.set(zero);
        self.rolls = resistance.above(zero) != 0;
        points!(place < count => {
            self.pushes[place].distance.set(places[place][3]);
            self.pushes[place].gap.set(places[place][3]);
            self.pushes[place].impulse.set(impulses[place]);
        });
        self.pushes[0].mass.set(speed_by_push.z.z.inverse());
        if count == 1 && !self.rolls {
            return;
        }
        let (spin_by_push, spin_by_twist) = (
            frame.transposed() * (spins[0] + spins[1]),
            frame.transposed() * ((gives[0].inertia.full() + gives[1].inertia.full()) * frame),
        );
        self.slip_by_twist.set([spin_by_push.x, spin_by_push.y]);
        self.spin_by
            .set(vec3(spin_by_twist.x.z, spin_by_twist.y.z, spin_by_push.z.z));
        self.twist_mass.set(spin_by_twist.z.z.inverse());
        self.twist.set(twist);
        let mut answers = [vec3(zero, zero, zero); MAX_MANIFOLD_POINTS];
        points!(place < MAX_MANIFOLD_POINTS => {
            let (push, is_there) = (&mut self.pushes[place], if place < count { zero.like(UNUSED_POINT_DISTANCE).if_above(places[place][3], zero.like(1.0), zero) } else { zero });
            let away = (Vec3::of(places[place]) - centre) * is_there;
            let own = vec3(away.dot(second), -away.dot(first), zero.like(1.0));
            answers[place] = vec3(vec3(spin_by_twist.x.x, spin_by_twist.y.x, spin_by_push.z.x).dot(own), vec3(spin_by_twist.x.y, spin_by_twist.y.y, spin_by_push.z.y).dot(own), vec3(spin_by_push.z.x, spin_by_push.z.y, speed_by_push.z.z).dot(own));
            points!(other < place + 1 => {
                self.couplings[pair(place, other)].set(answers[other].dot(own));
            });
            push.lever.set([own.x, own.y]);
            push.radius.set((own.x * own.x + own.y * own.y).sqrt());
            push.mass.set(answers[place].dot(own).inverse() * is_there);
            push.impulse.set(impulses[place]);
        });
        if self.rolls {
            let (arm, roll) = (
                resistance * self.radii(all, stock),
                Vec3::of(gather!(simd, lane => all[lane].rolling_impulse.quad(0.0))),
            );
            self.roll
                .mass
                .set(largest(spin_by_twist.x.x, spin_by_twist.y.y, spin_by_twist.x.y).inverse());
            self.roll.arm.set(arm);
            self.roll.impulse.set([
                arm.if_above(zero, roll.dot(first), zero),
                arm.if_above(zero, roll.dot(second), zero),
            ]);
        }
    }

    /// Of whichever side can roll.
    fn radii(&self, contacts: [&Contact; WIDTH], stock: &Stock) -> Lanes {
        Lanes(contacts.map(|contact| {
            let sides = contact
                .bodies
                .into_iter()
                .zip(contact.parts)
                .filter(|(slot, _)| stock.parties[slot.index()].is_dynamic);
            sides
                .map(|(slot, part)| {
                    stock.state.bodies[slot.index()].blueprint.collider.parts[part.0 as usize]
                        .convex
                        .radius()
                })
                .fold(0.0, f32::max)
        }))
    }

    #[inline(always)]
    fn pack_grip<S: Simd>(&mut self, first: Wide<S>, second: Wide<S>, between: Wide<S>) {
        // Scaled first, since the determinant of a very heavy pair would underflow.
        let even = largest(first, second, between).inverse();
        let (first, second, between) = (first * even, second * even, between * even);
        let (determinant, least) = (first * second - between * between, even.like(1e-4));
        let scale = even / determinant;
        self.grip_mass[0].set(determinant.if_above(least, second * scale, even));
        self.grip_mass[1].set(determinant.if_above(least, first * scale, even));
        self.grip_mass[2].set(determinant.if_above(least, -between * scale, even.like(0.0)));
        self.even_mass.set(even);
    }

    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn unpack<S: Simd>(&self, simd: S, contacts: &DisjointSlice<Contact>) {
        let ([first, second], zero, count) = (
            self.tangents.on(simd),
            Wide::splat(simd, 0.0),
            usize::from(self.most_points),
        );
        let (mut impulses, friction) = ([zero; MAX_MANIFOLD_POINTS], self.friction.on(simd));
        points!(place < count => {
            impulses[place] = self.pushes[place].impulse.on(simd).flushed();
        });
        let (twist, roll) = (
            if count > 1 { self.twist.on(simd) } else { zero },
            if self.rolls {
                self.roll.impulse.on(simd)
            } else {
                [zero; 2]
            },
        );
        let (pushes, frictions) = (
            quads(impulses),
            (first * friction[0] + second * friction[1])
                .flushed()
                .quads(twist.flushed()),
        );
        let rolls = (first * roll[0] + second * roll[1])
            .flushed()
            .quads(self.total.on(simd).flushed());
        for (lane, place) in self.members.places().enumerate() {
            // SAFETY: a contact is in one lane of one bundle.
            let contact = unsafe { contacts.change(place) };
            (contact.normal_impulses, contact.friction_impulse, contact.twist_impulse) =
                (pushes[lane], Vec3::of_quad(frictions[lane]), frictions[lane][3]);
            (contact.rolling_impulse, contact.total_impulse) =
                (Vec3::of_quad(rolls[lane]), contact.total_impulse + rolls[lane][3]);
        }
    }
}
