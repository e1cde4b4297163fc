//! Contacts side by side in lanes, and the passes over them.
//!
//! All of a contact's impulses act at its centre, as one push and one twist. A point is only a lever from there, in the
//! plane of the contact, so little has to be kept for it, and the bodies are measured and struck once in a pass.

use feelwright_math::wide::{Lanes, Simd, Stored, Wide};
use feelwright_math::{Vec3, vec3};

use super::body_gather::{Give, Members, Speeds, Wide3};
use super::solver_bodies::Motion;
use super::{Softness, Sweep, Timing};
use crate::collide::MAX_MANIFOLD_POINTS;
use crate::parallel::DisjointSlice;

#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(super) struct Push {
    /// At the start of the tick, and now.
    pub distance: Lanes,
    pub gap: Lanes,
    /// Zero in a lane that has no such point.
    pub mass: Lanes,
    pub impulse: Lanes,
    /// The twist about each tangent for a unit impulse here.
    pub lever: [Lanes; 2],
    /// From the centre.
    pub radius: Lanes,
}

/// Rolling resistance: a twist about the two tangents.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Roll {
    pub mass: Lanes,
    /// The most torque for each newton of load.
    pub arm: Lanes,
    pub impulse: [Lanes; 2],
}

/// What only a bundle with more than one point needs comes last, and stays out of the cache otherwise.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Bundle {
    pub members: Members,
    pub most_points: u8,
    pub rolls: bool,
    pub normal: Vec3<Lanes>,
    pub tangents: [Vec3<Lanes>; 2],
    /// To the centre.
    pub arms: [Vec3<Lanes>; 2],
    pub gives: [Give<Lanes>; 2],
    /// How the slip along each tangent answers a push.
    pub slip_by_push: [Lanes; 2],
    /// The inverse of friction's 2 × 2 response: its diagonal, and the term off it.
    pub grip_mass: [Lanes; 3],
    /// One mass for both tangents, which keeps sliding friction exactly against the motion.
    pub even_mass: Lanes,
    pub coefficient: Lanes,
    pub friction: [Lanes; 2],
    /// Along the normal, summed over the substeps.
    pub total: Lanes,
    pub pushes: [Push; MAX_MANIFOLD_POINTS],
    /// The change of speed at one point for a unit impulse at another, by [`pair`].
    pub couplings: [Lanes; 10],
    /// How the slip along each tangent answers a twist about the tangents and the normal.
    pub slip_by_twist: [Vec3<Lanes>; 2],
    /// How the spin about the normal answers a twist about each tangent, and a push.
    pub spin_by: Vec3<Lanes>,
    pub twist_mass: Lanes,
    pub twist: Lanes,
    pub roll: Roll,
}

/// The place of two points' coupling.
#[inline(always)]
pub(super) const fn pair(one: usize, other: usize) -> usize {
    if one > other {
        one * (one + 1) / 2 + other
    } else {
        other * (other + 1) / 2 + one
    }
}

/// Repeats a block for each point below a constant count, so that all is unrolled and stays in registers.
macro_rules! points {
    ($place:ident < $count:expr => $body:block) => {
        points!(@ $place, $count, $body, 0 1 2 3)
    };
    (@ $place:ident, $count:expr, $body:block, $($each:literal)*) => {
        $(if $each < $count { let $place: usize = $each; $body })*
    };
}
pub(super) use points;

/// The share of two impulses that is within a limit.
#[inline(always)]
fn within<S: Simd>([one, other]: [Wide<S>; 2], limit: Wide<S>) -> Wide<S> {
    let size = (one * one + other * other).sqrt();
    size.if_above(limit, limit / size, limit.like(1.0))
}

impl Bundle {
    #[inline(always)]
    pub fn sweep<S: Simd>(&mut self, simd: S, motions: &DisjointSlice<Motion>, sweep: &Sweep) {
        match (sweep, self.most_points) {
            (Sweep::Forget, _) => {
                self.pushes.iter_mut().for_each(|push| push.impulse = Lanes::default());
                (self.friction, self.twist, self.roll.impulse) = Default::default();
            }
            (Sweep::Warm, 1) => self.warm::<S, 1>(simd, motions),
            (Sweep::Warm, _) => self.warm::<S, 4>(simd, motions),
            (Sweep::Solve(timing, [_, soft]), 1) => self.solve::<S, 1, false>(simd, motions, timing, soft),
            (Sweep::Solve(timing, [_, soft]), 2) => self.solve::<S, 2, false>(simd, motions, timing, soft),
            (Sweep::Solve(timing, [_, soft]), _) => self.solve::<S, 4, false>(simd, motions, timing, soft),
            (Sweep::Relax(timing), 1) => self.solve::<S, 1, true>(simd, motions, timing, &Softness::RIGID),
            (Sweep::Relax(timing), 2) => self.solve::<S, 2, true>(simd, motions, timing, &Softness::RIGID),
            (Sweep::Relax(timing), _) => self.solve::<S, 4, true>(simd, motions, timing, &Softness::RIGID),
        }
    }

    /// The largest change of velocity that any point has had since the bundle was as given.
    pub fn residual(&self, before: &Self, lane: usize) -> f32 {
        let pushes = self
            .pushes
            .iter()
            .zip(&before.pushes)
            .take(self.most_points.into())
            .filter(|(it, _)| it.mass.0[lane] > 0.0);
        pushes
            .map(|(now, before)| (now.impulse.0[lane] - before.impulse.0[lane]).abs() / now.mass.0[lane])
            .fold(0.0, f32::max)
    }

    /// From along the tangents and the normal to along the world's axes.
    #[inline(always)]
    fn in_world<S: Simd>(&self, simd: S, own: Wide3<S>) -> Wide3<S> {
        self.tangents[0].on(simd) * own.x + self.tangents[1].on(simd) * own.y + self.normal.on(simd) * own.z
    }

    #[inline(always)]
    fn in_frame<S: Simd>(&self, simd: S, world: Wide3<S>) -> Wide3<S> {
        vec3(
            self.tangents[0].on(simd).dot(world),
            self.tangents[1].on(simd).dot(world),
            self.normal.on(simd).dot(world),
        )
    }

    /// Applies the impulses of the last substep again.
    #[inline(always)]
    fn warm<S: Simd, const POINTS: usize>(&self, simd: S, motions: &DisjointSlice<Motion>) {
        let ([first, second], zero) = (self.friction.on(simd), Wide::splat(simd, 0.0));
        let (mut push, mut twist) = (vec3(first, second, zero), vec3(zero, zero, zero));
        points!(place < POINTS => {
            let (impulse, lever) = (self.pushes[place].impulse.on(simd), &self.pushes[place].lever);
            push.z += impulse;
            if POINTS > 1 {
                twist = vec3(twist.x + impulse * lever[0], twist.y + impulse * lever[1], self.twist.on(simd));
            }
        });
        if self.rolls {
            (twist.x, twist.y) = (twist.x + self.roll.impulse[0], twist.y + self.roll.impulse[1]);
        }
        let twist = if POINTS > 1 || self.rolls {
            Some(self.in_world(simd, twist))
        } else {
            None
        };
        let mut speeds = self.members.read(simd, motions);
        speeds.strike(simd, &self.gives, self.arms.on(simd), self.in_world(simd, push), twist);
        self.members.write(motions, &speeds);
    }

    /// One Gauss-Seidel pass. The bodies have moved just before a relaxing one, so that measures the gaps.
    #[inline(always)]
    fn solve<S: Simd, const POINTS: usize, const RELAX: bool>(
        &mut self,
        simd: S,
        motions: &DisjointSlice<Motion>,
        timing: &Timing,
        soft: &Softness,
    ) {
        let (zero, one) = (Wide::splat(simd, 0.0), Wide::splat(simd, 1.0));
        if RELAX {
            let shifts = self.members.shifts(simd, motions);
            let (apart, tilt) = (
                self.normal.on(simd).dot(shifts.passing(self.arms.on(simd))),
                self.in_frame(simd, shifts.angular[1] - shifts.angular[0]),
            );
            points!(place < POINTS => {
                let Push { distance, gap, lever, .. } = &mut self.pushes[place];
                gap.set(if POINTS > 1 { apart + *distance + tilt.x * lever[0] + tilt.y * lever[1] } else { apart + *distance });
            });
        }
        let mut speeds = self.members.read(simd, motions);
        if self.rolls {
            self.solve_rolling(simd, &mut speeds);
        }
        let (passing, spin) = (
            self.in_frame(simd, speeds.passing(self.arms.on(simd))),
            self.in_frame(simd, speeds.angular[1] - speeds.angular[0]),
        );
        let [mut errors, mut bounds, mut impulses] = [[zero; MAX_MANIFOLD_POINTS]; 3];
        points!(place < POINTS => {
            let (Push { lever, impulse, .. }, gap) = (&self.pushes[place], self.pushes[place].gap.on(simd));
            // Across a gap the bodies may close it and no more. In overlap they part like a damped spring.
            let spring = if RELAX { zero } else { (gap * soft.rate).max(zero.like(-timing.push_speed)) };
            let speed = if POINTS > 1 { passing.z + spin.x * lever[0] + spin.y * lever[1] } else { passing.z };
            (errors[place], impulses[place]) = (speed + gap.if_above(zero, gap * timing.per_substep, spring), impulse.on(simd));
            // Relaxing never starts to hold a gap open: the next substep may want to bounce there.
            bounds[place] = if RELAX { gap.if_above(zero, impulses[place], zero.like(f32::MAX)) } else { gap.if_above(zero, one, zero.like(soft.firmness)) };
        });
        // The points of one contact are settled among themselves first. Solved one by one, they would rock the body.
        points!(_round < POINTS.min(2) => {
            points!(place < POINTS => {
                let wanted = impulses[place] - errors[place] * self.pushes[place].mass;
                let impulse = if RELAX { wanted.min(bounds[place]) } else { wanted * bounds[place] }.max(zero);
                let change = impulse - std::mem::replace(&mut impulses[place], impulse);
                points!(other < POINTS => {
                    errors[other] += change * self.couplings[pair(place, other)];
                });
            });
        });
        let ([mut load, mut torque, mut added], mut twist) = ([zero; 3], vec3(zero, zero, zero));
        points!(place < POINTS => {
            let (push, impulse) = (&mut self.pushes[place], impulses[place]);
            let change = impulse - push.impulse;
            push.impulse.set(impulse);
            (load, added) = if place == 0 { (impulse, change) } else { (load + impulse, added + change) };
            (twist.x, twist.y, torque) = (twist.x + change * push.lever[0], twist.y + change * push.lever[1], torque + impulse * push.radius);
        });
        if RELAX {
            self.total.set(load + self.total);
        }
        let mut slip = [
            passing.x + added * self.slip_by_push[0],
            passing.y + added * self.slip_by_push[1],
        ];
        if POINTS > 1 {
            let (limit, spin) = (
                torque * self.coefficient,
                spin.z + self.spin_by.on(simd).dot(vec3(twist.x, twist.y, added)),
            );
            let new = (self.twist.on(simd) - spin * self.twist_mass).min(limit).max(-limit);
            twist.z = new - self.twist;
            self.twist.set(new);
            slip = [
                slip[0] + self.slip_by_twist[0].on(simd).dot(twist),
                slip[1] + self.slip_by_twist[1].on(simd).dot(twist),
            ];
        }
        let [first, second] = self.solve_friction(simd, slip, load * self.coefficient);
        let twist = if POINTS > 1 {
            Some(self.in_world(simd, twist))
        } else {
            None
        };
        speeds.strike(
            simd,
            &self.gives,
            self.arms.on(simd),
            self.in_world(simd, vec3(first, second, added)),
            twist,
        );
        self.members.write(motions, &speeds);
    }

    /// Returns the change of impulse.
    #[inline(always)]
    fn solve_friction<S: Simd>(&mut self, simd: S, slip: [Wide<S>; 2], limit: Wide<S>) -> [Wide<S>; 2] {
        let (old, mass) = (self.friction.on(simd), &self.grip_mass);
        let mut new = [
            old[0] - (slip[0] * mass[0] + slip[1] * mass[2]),
            old[1] - (slip[1] * mass[1] + slip[0] * mass[2]),
        ];
        let (needed, most) = (new[0] * new[0] + new[1] * new[1], limit * limit);
        let sliding = [old[0] - slip[0] * self.even_mass, old[1] - slip[1] * self.even_mass];
        let share = within(sliding, limit);
        new = [
            needed.if_above(most, sliding[0] * share, new[0]),
            needed.if_above(most, sliding[1] * share, new[1]),
        ];
        self.friction.set(new);
        [new[0] - old[0], new[1] - old[1]]
    }

    /// Under the load of the last pass.
    #[inline(always)]
    fn solve_rolling<S: Simd>(&mut self, simd: S, speeds: &mut Speeds<S>) {
        let (spin, old, mut load) = (
            self.in_frame(simd, speeds.angular[1] - speeds.angular[0]),
            self.roll.impulse.on(simd),
            Wide::splat(simd, 0.0),
        );
        for push in &self.pushes[..self.most_points.into()] {
            load = load + push.impulse;
        }
        let wanted = [old[0] - spin.x * self.roll.mass, old[1] - spin.y * self.roll.mass];
        let share = within(wanted, load * self.roll.arm);
        self.roll.impulse.set([wanted[0] * share, wanted[1] * share]);
        let twist = self.in_world(
            simd,
            vec3(wanted[0] * share - old[0], wanted[1] * share - old[1], load.like(0.0)),
        );
        speeds.angular[0] -= self.gives[0].inertia.on(simd).times(twist);
        speeds.angular[1] += self.gives[1].inertia.on(simd).times(twist);
    }
}
