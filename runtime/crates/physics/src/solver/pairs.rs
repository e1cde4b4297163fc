//! The pairs of bodies that a bundle's constraints act on, moved into lanes and back.

use feelwright_math::Vec3;

use super::lanes::{Lanes, Lanes3, WIDTH, put, take};
use super::movers::{Inertia, Motion, Mover, Movers};

/// How an impulse along one direction, at one point, turns the two bodies.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lever {
    /// Arm × direction.
    torque: [Lanes3; 2],
    /// That, through each inverse inertia.
    spin: [Lanes3; 2],
}

impl Lever {
    /// Fills one lane, and returns the torques and the spins.
    #[inline]
    pub fn set(&mut self, lane: usize, torque: [Vec3; 2], inertias: [&Inertia; 2]) -> ([Vec3; 2], [Vec3; 2]) {
        let spin = [inertias[0].inverse_inertia * torque[0], inertias[1].inverse_inertia * torque[1]];
        for side in 0..2 {
            put(&mut self.torque[side], lane, torque[side]);
            put(&mut self.spin[side], lane, spin[side]);
        }
        (torque, spin)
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

/// The constraints in a bundle's lanes, and their bodies.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Members {
    /// Among the world's contacts or joints. Only the first `filled` count.
    places: [u32; WIDTH],
    filled: usize,
    movers: [[Mover; WIDTH]; 2],
    /// Only these are written, so a body that cannot give way may be in many lanes.
    dynamic: [[bool; WIDTH]; 2],
    pub inverse_mass: [Lanes3; 2],
}

impl Members {
    /// Returns the lane.
    pub fn add(&mut self, place: u32, pair: [Mover; 2], movers: &Movers) -> usize {
        let lane = self.filled;
        (self.places[lane], self.filled) = (place, lane + 1);
        for (side, mover) in pair.into_iter().enumerate() {
            (self.movers[side][lane], self.dynamic[side][lane]) = (mover, movers.is_dynamic(mover));
            put(&mut self.inverse_mass[side], lane, movers.inertias[mover.index()].inverse_mass);
        }
        lane
    }

    /// By lane.
    pub fn places(&self) -> impl Iterator<Item = usize> + use<> {
        self.places.into_iter().take(self.filled).map(|place| place as usize)
    }

    pub fn pair(&self, lane: usize) -> [Mover; 2] {
        [self.movers[0][lane], self.movers[1][lane]]
    }

    #[inline(always)]
    pub fn gather(&self, motions: &[Motion], part: impl Fn(&Motion) -> Vec3) -> [Lanes3; 2] {
        let mut gathered = [Lanes3::default(); 2];
        for (lanes, movers) in gathered.iter_mut().zip(&self.movers) {
            (0..WIDTH).for_each(|lane| put(lanes, lane, part(&motions[movers[lane].index()])));
        }
        gathered
    }

    #[inline(always)]
    pub fn read(&self, motions: &[Motion]) -> Pairs {
        Pairs { velocities: self.gather(motions, |it| it.velocity), spins: self.gather(motions, |it| it.spin) }
    }

    #[inline(always)]
    pub fn write(&self, motions: &mut [Motion], pairs: &Pairs) {
        for side in 0..2 {
            for lane in (0..WIDTH).filter(|&lane| self.dynamic[side][lane]) {
                let motion = &mut motions[self.movers[side][lane].index()];
                (motion.velocity, motion.spin) = (take(&pairs.velocities[side], lane), take(&pairs.spins[side], lane));
            }
        }
    }

    /// An impulse on the second body, and its opposite on the first.
    #[inline(always)]
    pub fn shove(&self, pairs: &mut Pairs, impulse: Lanes3) {
        pairs.velocities[0] -= self.inverse_mass[0].scale(impulse);
        pairs.velocities[1] += self.inverse_mass[1].scale(impulse);
    }
}
