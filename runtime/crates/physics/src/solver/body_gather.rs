//! Gathers the bodies of a batch of constraints into SIMD lanes, and scatters their velocities back.
//!
//! Every constraint has two *sides*. Side 0 is its first body, and side 1 its second. A positive impulse acts on the
//! second body, and its opposite on the first.

#![allow(unsafe_code)]

use std::marker::PhantomData;

use feelwright_math::wide::{Lanes, Quad, Simd, Stored, WIDTH, Wide};
use feelwright_math::{Vec3, gather, stored, vec3};

use super::disjoint_slice::DisjointSlice;
use super::solver_bodies::{BodyInfo, Motion, PackedInverseMass, SolverIndex};
use super::symmetric::Symmetric;

/// A vector for each lane, in registers.
pub(super) type Wide3<S> = Vec3<Wide<S>>;

/// The inverse mass and the world-space inverse inertia of the bodies on one side of a batch.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct InverseMass<T> {
    linear_xy: T,
    /// This is zero for a planar body.
    linear_z: T,
    pub angular: Symmetric<T>,
}

stored!(InverseMass {
    linear_xy,
    linear_z,
    angular
});

impl<S: Simd> InverseMass<Wide<S>> {
    /// The inverse mass along each axis.
    #[inline(always)]
    pub fn linear(self) -> Wide3<S> {
        vec3(self.linear_xy, self.linear_xy, self.linear_z)
    }
}

/// The velocities of both sides of a batch, or their displacements since the start of the tick.
#[derive(Clone, Copy)]
pub(super) struct PairMotion<S: Simd> {
    pub linear: [Wide3<S>; 2],
    pub angular: [Wide3<S>; 2],
}

impl<S: Simd> PairMotion<S> {
    /// The motion of a point of the second body relative to a point of the first: `(v₂ + ω₂ × r₂) - (v₁ + ω₁ × r₁)`.
    #[inline(always)]
    pub fn relative_at(&self, arms: [Wide3<S>; 2]) -> Wide3<S> {
        (self.linear[1] + self.angular[1].cross(arms[1])) - (self.linear[0] + self.angular[0].cross(arms[0]))
    }

    /// The rotation of the second body relative to the first: `ω₂ - ω₁`.
    #[inline(always)]
    pub fn relative_angular(&self) -> Wide3<S> {
        self.angular[1] - self.angular[0]
    }

    /// Applies an impulse at the ends of the arms, and an angular impulse if there is one.
    #[inline(always)]
    pub fn apply_impulse(
        &mut self,
        simd: S,
        inverse_masses: &[InverseMass<Lanes>; 2],
        arms: [Wide3<S>; 2],
        impulse: Wide3<S>,
        angular_impulse: Option<Wide3<S>>,
    ) {
        let mut moments = [arms[0].cross(impulse), arms[1].cross(impulse)];
        if let Some(angular_impulse) = angular_impulse {
            moments[0] += angular_impulse;
            moments[1] += angular_impulse;
        }

        let [first, second] = inverse_masses.on(simd);
        self.linear[0] -= first.linear().scale(impulse);
        self.linear[1] += second.linear().scale(impulse);
        self.angular[0] -= first.angular.times(moments[0]);
        self.angular[1] += second.angular.times(moments[1]);
    }
}

/// The constraint and the two bodies in each lane of a batch. An unused lane has the static body on both sides.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct BodyPairs {
    /// Indices into the world's contacts or joints. Only the first `len` count.
    constraints: [u32; WIDTH],
    /// These are indexed by side, and then by lane.
    bodies: [[SolverIndex; WIDTH]; 2],
    len: u8,
    /// For each side, a bit for each lane whose body is dynamic. No other body is written, so others may be shared.
    writable: [u8; 2],
}

impl BodyPairs {
    /// Puts a constraint in the next free lane.
    #[inline]
    pub fn push(&mut self, constraint: u32, bodies: [&BodyInfo; 2]) {
        let lane = self.len();
        self.constraints[lane] = constraint;
        for (side, body) in bodies.into_iter().enumerate() {
            self.bodies[side][lane] = body.index;
            self.writable[side] |= u8::from(body.is_dynamic) << lane;
        }
        self.len += 1;
    }

    /// The number of lanes in use.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len.into()
    }

    #[inline(always)]
    pub fn constraint(&self, lane: usize) -> usize {
        self.constraints[lane] as usize
    }

    /// The constraint in each lane that is in use.
    #[inline]
    pub fn constraints(&self) -> impl Iterator<Item = usize> + use<> {
        self.constraints
            .into_iter()
            .take(self.len())
            .map(|index| index as usize)
    }

    #[inline(always)]
    pub fn body(&self, side: usize, lane: usize) -> SolverIndex {
        self.bodies[side][lane]
    }

    #[inline(always)]
    pub fn is_writable(&self, side: usize, lane: usize) -> bool {
        self.writable[side] & (1 << lane) != 0
    }

    #[inline(always)]
    pub fn gather_inverse_masses<S: Simd>(&self, simd: S, all: &[PackedInverseMass]) -> [InverseMass<Wide<S>>; 2] {
        [
            self.gather_inverse_mass(simd, all, 0),
            self.gather_inverse_mass(simd, all, 1),
        ]
    }

    #[inline(always)]
    fn gather_inverse_mass<S: Simd>(&self, simd: S, all: &[PackedInverseMass], side: usize) -> InverseMass<Wide<S>> {
        let diagonal @ [.., linear_xy] = gather!(simd, lane => all[self.body(side, lane).index()].diagonal);
        let off_diagonal @ [.., linear_z] = gather!(simd, lane => all[self.body(side, lane).index()].off_diagonal);
        InverseMass {
            linear_xy,
            linear_z,
            angular: Symmetric::from_columns(diagonal, off_diagonal),
        }
    }
}

/// Permission to read the motion of one batch's bodies, and to write that of its dynamic ones, while other threads work
/// on other batches. Holding one is the proof that this cannot race, so its methods are safe.
pub(super) struct BatchBodies<'a> {
    pairs: &'a BodyPairs,
    motions: DisjointSlice<'a, Motion>,
    /// The permission was given to one thread, so it is neither `Send` nor `Sync`.
    one_thread: PhantomData<*const ()>,
}

/// Gathers one vector of [`Motion`] for both sides. A closure would not be inlined into the SIMD dispatch.
macro_rules! gather_sides {
    ($simd:expr, $bodies:expr, $field:ident) => {
        [
            Vec3::of(gather!($simd, lane => $bodies.motion(0, lane).$field)),
            Vec3::of(gather!($simd, lane => $bodies.motion(1, lane).$field)),
        ]
    };
}

impl<'a> BatchBodies<'a> {
    /// # Safety
    /// While the result lives, no other thread may write any body of `pairs`, or read one that is writable in `pairs`.
    /// This thread may reach those bodies only through a `BatchBodies`.
    #[inline(always)]
    pub unsafe fn new(pairs: &'a BodyPairs, motions: DisjointSlice<'a, Motion>) -> Self {
        Self {
            pairs,
            motions,
            one_thread: PhantomData,
        }
    }

    #[inline(always)]
    pub fn pairs(&self) -> &'a BodyPairs {
        self.pairs
    }

    #[inline(always)]
    pub fn motion(&self, side: usize, lane: usize) -> Motion {
        // SAFETY: no other thread writes this body, as `new` was promised, and the reference ends with the copy.
        *unsafe { self.motions.get(self.pairs.body(side, lane).index()) }
    }

    /// Sets a body's velocities, unless it is not dynamic.
    #[inline(always)]
    pub fn set_velocity(&self, side: usize, lane: usize, velocity: Quad, angular_velocity: Quad) {
        if self.pairs.is_writable(side, lane) {
            // SAFETY: no other thread uses a writable body, as `new` was promised, and no method lets a reference out.
            let motion = unsafe { self.motions.get_mut(self.pairs.body(side, lane).index()) };
            motion.velocity = velocity;
            motion.angular_velocity = angular_velocity;
        }
    }

    #[inline(always)]
    pub fn gather_velocities<S: Simd>(&self, simd: S) -> PairMotion<S> {
        PairMotion {
            linear: gather_sides!(simd, self, velocity),
            angular: gather_sides!(simd, self, angular_velocity),
        }
    }

    #[inline(always)]
    pub fn gather_displacements<S: Simd>(&self, simd: S) -> PairMotion<S> {
        PairMotion {
            linear: gather_sides!(simd, self, displacement),
            angular: gather_sides!(simd, self, angular_displacement),
        }
    }

    #[inline(always)]
    pub fn scatter_velocities<S: Simd>(&self, velocities: &PairMotion<S>) {
        self.scatter_side(velocities, 0);
        self.scatter_side(velocities, 1);
    }

    #[inline(always)]
    fn scatter_side<S: Simd>(&self, velocities: &PairMotion<S>, side: usize) {
        // Any number will do for the padding, and Z is already in a register.
        let linear = velocities.linear[side].quads(velocities.linear[side].z);
        let angular = velocities.angular[side].quads(velocities.angular[side].z);

        // The lanes are written out, so that the quads stay in registers.
        macro_rules! set_lanes {
            ($($lane:literal)*) => { $(self.set_velocity(side, $lane, linear[$lane], angular[$lane]);)* };
        }
        set_lanes!(0 1 2 3 4 5 6 7);
    }
}
