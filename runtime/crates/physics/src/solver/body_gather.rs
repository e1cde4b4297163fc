//! The pairs of bodies that a bundle's constraints act on, moved into lanes and back.

use feelwright_math::wide::{Lanes, Simd, Stored, WIDTH, Wide};
use feelwright_math::{Vec3, gather, stored, vec3};

use super::solver_bodies::{Inertia, Motion, Mover, Party};
use super::symmetric::Symmetric;
use crate::parallel::DisjointSlice;

pub(super) type Wide3<S> = Vec3<Wide<S>>;

/// The constraints in a bundle's lanes, and their bodies. No dynamic body is in two bundles of one colour, and only
/// bundles of one colour are solved at once. That is what makes its reads and writes safe.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Members {
    /// Among the world's contacts or joints. Only the first `filled` count.
    pub places: [u32; WIDTH],
    pub movers: [[Mover; WIDTH]; 2],
    pub filled: u8,
    /// A bit for each lane. Only these are written, so a body that cannot give way may be in many lanes.
    dynamic: [u8; 2],
}

/// How one side gives way.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Give<T> {
    /// The inverse mass along X and Y, and along Z.
    flat: T,
    deep: T,
    pub inertia: Symmetric<T>,
}

stored!(Give { flat, deep, inertia });

impl<S: Simd> Give<Wide<S>> {
    #[inline(always)]
    pub fn mass(self) -> Wide3<S> {
        vec3(self.flat, self.flat, self.deep)
    }
}

/// The velocities of a bundle's bodies; or how far they have moved and turned.
#[derive(Clone, Copy)]
pub(super) struct Speeds<S: Simd> {
    pub linear: [Wide3<S>; 2],
    pub angular: [Wide3<S>; 2],
}

impl<S: Simd> Speeds<S> {
    /// Of the second body's point, from the first's.
    #[inline(always)]
    pub fn passing(&self, arms: [Wide3<S>; 2]) -> Wide3<S> {
        (self.linear[1] + self.angular[1].cross(arms[1])) - (self.linear[0] + self.angular[0].cross(arms[0]))
    }

    /// An impulse and a twist at a point of the second body, and their opposites on the first.
    #[inline(always)]
    pub fn strike(
        &mut self,
        simd: S,
        gives: &[Give<Lanes>; 2],
        arms: [Wide3<S>; 2],
        impulse: Wide3<S>,
        twist: Option<Wide3<S>>,
    ) {
        let ([a, b], mut torques) = (gives.on(simd), [arms[0].cross(impulse), arms[1].cross(impulse)]);
        if let Some(twist) = twist {
            torques = [torques[0] + twist, torques[1] + twist];
        }
        self.linear = [
            self.linear[0] - a.mass().scale(impulse),
            self.linear[1] + b.mass().scale(impulse),
        ];
        self.angular = [
            self.angular[0] - a.inertia.times(torques[0]),
            self.angular[1] + b.inertia.times(torques[1]),
        ];
    }
}

#[allow(unsafe_code)]
impl Members {
    #[inline]
    pub fn add(&mut self, place: u32, pair: [&Party; 2]) {
        let lane = usize::from(self.filled);
        (self.places[lane], self.filled) = (place, self.filled + 1);
        for (side, party) in pair.into_iter().enumerate() {
            self.movers[side][lane] = party.mover;
            self.dynamic[side] |= u8::from(party.is_dynamic) << lane;
        }
    }

    /// By lane.
    pub fn places(&self) -> impl Iterator<Item = usize> + use<> {
        self.places
            .into_iter()
            .take(self.filled.into())
            .map(|place| place as usize)
    }

    #[inline(always)]
    pub fn give<S: Simd>(&self, simd: S, inertias: &[Inertia], side: usize) -> Give<Wide<S>> {
        let diagonal = gather!(simd, lane => inertias[self.movers[side][lane].index()].diagonal);
        let rest = gather!(simd, lane => inertias[self.movers[side][lane].index()].rest);
        Give {
            flat: diagonal[3],
            deep: rest[3],
            inertia: Symmetric {
                diagonal: Vec3::of(diagonal),
                rest: Vec3::of(rest),
            },
        }
    }

    #[inline(always)]
    pub fn motion(&self, motions: &DisjointSlice<Motion>, side: usize, lane: usize) -> Motion {
        // SAFETY: a dynamic mover is this bundle's alone for now, and no other kind is written.
        *unsafe { motions.read(self.movers[side][lane].index()) }
    }

    #[inline(always)]
    pub fn set_motion(
        &self,
        motions: &DisjointSlice<Motion>,
        (side, lane): (usize, usize),
        velocity: [f32; 4],
        spin: [f32; 4],
    ) {
        if self.dynamic[side] & 1 << lane != 0 {
            // SAFETY: a dynamic mover is this bundle's alone for now.
            let motion = unsafe { motions.change(self.movers[side][lane].index()) };
            (motion.velocity, motion.spin) = (velocity, spin);
        }
    }

    #[inline(always)]
    pub fn read<S: Simd>(&self, simd: S, motions: &DisjointSlice<Motion>) -> Speeds<S> {
        macro_rules! part {
            ($field:ident) => {
                [Vec3::of(gather!(simd, lane => self.motion(motions, 0, lane).$field)), Vec3::of(gather!(simd, lane => self.motion(motions, 1, lane).$field))]
            };
        }
        Speeds {
            linear: part!(velocity),
            angular: part!(spin),
        }
    }

    #[inline(always)]
    pub fn shifts<S: Simd>(&self, simd: S, motions: &DisjointSlice<Motion>) -> Speeds<S> {
        macro_rules! part {
            ($field:ident) => {
                [Vec3::of(gather!(simd, lane => self.motion(motions, 0, lane).$field)), Vec3::of(gather!(simd, lane => self.motion(motions, 1, lane).$field))]
            };
        }
        Speeds {
            linear: part!(moved),
            angular: part!(turned),
        }
    }

    #[inline(always)]
    fn write_side<S: Simd>(&self, motions: &DisjointSlice<Motion>, speeds: &Speeds<S>, side: usize) {
        let (linear, angular) = (speeds.linear[side], speeds.angular[side]);
        let (velocities, spins) = (linear.quads(linear.z), angular.quads(angular.z));
        macro_rules! each {
            ($($lane:literal)*) => { $(self.set_motion(motions, (side, $lane), velocities[$lane], spins[$lane]);)* };
        }
        each!(0 1 2 3 4 5 6 7);
    }

    #[inline(always)]
    pub fn write<S: Simd>(&self, motions: &DisjointSlice<Motion>, speeds: &Speeds<S>) {
        self.write_side(motions, speeds, 0);
        self.write_side(motions, speeds, 1);
    }
}
