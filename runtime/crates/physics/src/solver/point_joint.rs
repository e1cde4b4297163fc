//! Ball joints with no limit, motor or cap, side by side in lanes. Chains and ropes are made of these by the thousand.

use feelwright_math::wide::{Lanes, Quad, Simd, Stored, WIDTH, Wide};
use feelwright_math::{Mat3, Quat, Vec3, gather, vec3};

use super::body_gather::{Give, Members, Wide3};
use super::solver_bodies::{Inertia, Motion, Party};
use super::{Softness, Sweep, Timing};
use crate::joint::JointState;
use crate::parallel::DisjointSlice;
use crate::{BallMotor, JointKind, State};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pins {
    pub members: Members,
    gives: [Give<Lanes>; 2],
    /// From each centre of mass, in the body's own frame; or in the world's, for one that stands still.
    anchors: [Vec3<Lanes>; 2],
    /// From the first centre to the second, at the start of the tick.
    between: Vec3<Lanes>,
    arms: [Vec3<Lanes>; 2],
    error: Vec3<Lanes>,
    /// How fast the error is about to grow by the bodies' turning alone, in metres a second squared.
    curving: Vec3<Lanes>,
    /// The response, factored: the terms below the diagonal (yx, zx, zy), and the inverse of each pivot.
    lower: Vec3<Lanes>,
    masses: Vec3<Lanes>,
    impulse: Vec3<Lanes>,
}

pub(super) fn is_pin(link: &JointState, pair: &[Party; 2]) -> bool {
    let is_plain = matches!(
        link.settings.kind,
        JointKind::Ball {
            swing_limit: None,
            twist_limit: None,
            motor: BallMotor::Off,
            ..
        }
    );
    is_plain && !link.is_grab && link.settings.max_force.is_none() && !pair[0].is_planar && !pair[1].is_planar
}

/// It fades for a spin that a substep cannot follow, where it would feed on itself.
#[inline(always)]
fn inward<S: Simd>(spin: Wide3<S>, arm: Wide3<S>, substep: f32) -> Wide3<S> {
    spin.cross(spin.cross(arm)) * (arm.x.like(1.0) / (spin.length_squared() * (substep * substep)).max(arm.x.like(1.0)))
}

/// The rows that give the torque of a push along each of the world's axes.
#[inline(always)]
fn levers<S: Simd>(Vec3 { x, y, z }: Wide3<S>) -> Mat3<Wide<S>> {
    let zero = x.like(0.0);
    Mat3 {
        x: vec3(zero, z, -y),
        y: vec3(-z, zero, x),
        z: vec3(y, -x, zero),
    }
}

impl Pins {
    /// Its members must have been added.
    #[inline(always)]
    pub fn pack<S: Simd>(&mut self, simd: S, state: &State, inertias: &[Inertia]) {
        let mut all = [[Quad::default(); 4]; WIDTH];
        for (lane, link) in self.members.places().map(|place| &state.joints[place]).enumerate() {
            let [first, second] = [0, 1].map(|side| {
                let Some(body) = link.bodies[side].map(|it| &state.bodies[it.slot.index()]) else {
                    return [Vec3::ZERO, link.anchors[side]];
                };
                let own = link.anchors[side] - body.blueprint.collider.centre_of_mass;
                [
                    if self.members.movers[side][lane].0 == 0 {
                        body.rotation.rotate(own)
                    } else {
                        own
                    },
                    body.position,
                ]
            });
            all[lane] = [
                first[0],
                second[0],
                second[1] - first[1],
                vec3(link.impulses[0], link.impulses[1], link.impulses[2]),
            ]
            .map(|it| it.quad(0.0));
        }
        self.anchors.set([
            Vec3::of(gather!(simd, lane => all[lane][0])),
            Vec3::of(gather!(simd, lane => all[lane][1])),
        ]);
        self.between.set(Vec3::of(gather!(simd, lane => all[lane][2])));
        self.impulse.set(Vec3::of(gather!(simd, lane => all[lane][3])));
        self.gives.set([
            self.members.give(simd, inertias, 0),
            self.members.give(simd, inertias, 1),
        ]);
    }

    pub fn unpack(&self, joints: &mut [JointState], timing: &Timing) {
        for (lane, place) in self.members.places().enumerate() {
            let impulse = super::lanes::take_stored(&self.impulse, lane).map(super::lanes::flushed);
            joints[place].impulses[..3].copy_from_slice(&<[f32; 3]>::from(impulse));
            joints[place].force = impulse.length() * timing.per_substep;
        }
    }

    /// Works it out for the bodies as they now stand.
    #[inline(always)]
    pub fn prepare<S: Simd>(&mut self, simd: S, motions: &DisjointSlice<Motion>, rotations: &[Quad], substep: f32) {
        let (movers, anchors, [a, b]) = (&self.members.movers, self.anchors.on(simd), self.gives.on(simd));
        let turns = [
            gather!(simd, lane => rotations[movers[0][lane].index()]),
            gather!(simd, lane => rotations[movers[1][lane].index()]),
        ];
        let arms = [
            Quat::of(turns[0]).rotate(anchors[0]),
            Quat::of(turns[1]).rotate(anchors[1]),
        ];
        let (moved, spins) = (
            self.members.shifts(simd, motions).linear,
            self.members.read(simd, motions).angular,
        );
        self.arms.set(arms);
        self.error
            .set(self.between.on(simd) + (moved[1] - moved[0]) + (arms[1] - arms[0]));
        self.curving
            .set(inward(spins[1], arms[1], substep) - inward(spins[0], arms[0], substep));
        let (first, second) = (a.inertia.between(levers(arms[0])), b.inertia.between(levers(arms[1])));
        let (diagonal, rest) = (
            a.mass() + b.mass() + first.diagonal + second.diagonal,
            first.rest + second.rest,
        );
        // What is left of a pivot that the others already hold is rounding.
        let (x, zero) = (diagonal.x.inverse(), arms[0].x.like(0.0));
        let (yx, zx) = (rest.z * x, rest.y * x);
        let (pivot, across) = (diagonal.y - yx * rest.z, rest.x - zx * rest.z);
        let y = pivot.if_above(diagonal.y * 2e-6, zero.like(1.0) / pivot, zero);
        let pivot = diagonal.z - zx * rest.y - across * y * across;
        self.lower.set(vec3(yx, zx, across * y));
        self.masses.set(vec3(
            x,
            y,
            pivot.if_above(diagonal.z * 2e-6, zero.like(1.0) / pivot, zero),
        ));
    }

    #[inline(always)]
    pub fn sweep<S: Simd>(&mut self, simd: S, motions: &DisjointSlice<Motion>, sweep: &Sweep) {
        let (mut speeds, arms, old) = (
            self.members.read(simd, motions),
            self.arms.on(simd),
            self.impulse.on(simd),
        );
        let change = match *sweep {
            Sweep::Forget => return self.impulse = Vec3::default(),
            Sweep::Warm => old,
            Sweep::Relax(_) => self.solved(simd, speeds.passing(arms), Softness::RIGID) - old,
            Sweep::Solve(timing, [soft, _]) => {
                // Aiming along the arc, and not along its tangent, keeps a swing from losing energy.
                let bias = self.error.on(simd) * old.x.like(soft.rate)
                    + self.curving.on(simd) * old.x.like(0.5 / timing.per_substep);
                self.solved(simd, speeds.passing(arms) + bias, soft) - old
            }
        };
        speeds.strike(simd, &self.gives, arms, change, None);
        self.members.write(motions, &speeds);
    }

    /// Keeps and returns the impulse that takes an error out.
    #[inline(always)]
    fn solved<S: Simd>(&mut self, simd: S, error: Wide3<S>, soft: Softness) -> Wide3<S> {
        let (lower, masses) = (self.lower.on(simd), self.masses.on(simd));
        let middle = error.y - lower.x * error.x;
        let z = (error.z - lower.y * error.x - lower.z * middle) * masses.z;
        let y = middle * masses.y - lower.z * z;
        let new = (self.impulse.on(simd) - vec3(error.x * masses.x - lower.x * y - lower.y * z, y, z))
            * z.like(soft.firmness);
        self.impulse.set(new);
        new
    }

    /// The largest change of velocity along any axis since the bundle was as given.
    pub fn residual(&self, before: &Self, lane: usize) -> f32 {
        let [now, before, masses] =
            [&self.impulse, &before.impulse, &self.masses].map(|it| super::lanes::take_stored(it, lane));
        (0..3)
            .filter(|axis| masses[*axis] > 0.0)
            .map(|axis| (now[axis] - before[axis]).abs() / masses[axis])
            .fold(0.0, f32::max)
    }
}
