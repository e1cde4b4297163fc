//! The bodies of a bundle of general joints, in lanes.

use feelwright_math::Vec3;

use super::body_gather::Members;
use super::lanes::{Lanes, Lanes3, put, take};
use super::solver_bodies::{Inertia, Motion};
use crate::parallel::DisjointSlice;

/// How an impulse along one direction, at one point, turns the two bodies.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lever {
    /// Arm × direction.
    torque: [Lanes3; 2],
    /// That, through each inverse inertia.
    spin: [Lanes3; 2],
}

impl Lever {
    #[inline]
    pub fn set(&mut self, lane: usize, torque: [Vec3; 2], inertias: [&Inertia; 2]) {
        for side in 0..2 {
            put(&mut self.torque[side], lane, torque[side]);
            put(
                &mut self.spin[side],
                lane,
                inertias[side].inverse_inertia() * torque[side],
            );
        }
    }

    #[inline(always)]
    pub fn measure(&self, spins: &[Lanes3; 2]) -> Lanes {
        self.torque[1].dot(spins[1]) - self.torque[0].dot(spins[0])
    }

    /// What it measures after a unit impulse through another lever.
    #[inline(always)]
    pub fn response(&self, other: &Self) -> Lanes {
        self.torque[0].dot(other.spin[0]) + self.torque[1].dot(other.spin[1])
    }

    #[inline(always)]
    pub fn apply(&self, spins: &mut [Lanes3; 2], impulse: Lanes) {
        spins[0] -= self.spin[0] * impulse;
        spins[1] += self.spin[1] * impulse;
    }
}

/// The velocities of a bundle's bodies.
pub(super) struct Pairs {
    pub velocities: [Lanes3; 2],
    pub spins: [Lanes3; 2],
}

impl Pairs {
    #[inline(always)]
    pub fn read(members: &Members, motions: &DisjointSlice<Motion>) -> Self {
        let mut pairs = Self {
            velocities: Default::default(),
            spins: Default::default(),
        };
        for (side, lane) in (0..usize::from(members.filled)).flat_map(|lane| [(0, lane), (1, lane)]) {
            let motion = members.motion(motions, side, lane);
            put(&mut pairs.velocities[side], lane, Vec3::of_quad(motion.velocity));
            put(&mut pairs.spins[side], lane, Vec3::of_quad(motion.spin));
        }
        pairs
    }

    #[inline(always)]
    pub fn write(&self, members: &Members, motions: &DisjointSlice<Motion>) {
        for (side, lane) in (0..usize::from(members.filled)).flat_map(|lane| [(0, lane), (1, lane)]) {
            members.set_motion(
                motions,
                (side, lane),
                take(&self.velocities[side], lane).quad(0.0),
                take(&self.spins[side], lane).quad(0.0),
            );
        }
    }
}
