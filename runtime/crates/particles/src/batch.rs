//! The simulated values of as many particles as there are SIMD lanes.

use bytemuck::{Pod, Zeroable};
use feelwright_math::wide::{Lanes, Simd, WIDTH, Wide};
use feelwright_math::{Digest, Vec3, vec3};

use crate::collision::{CollisionPlane, PlaneContact};
use crate::pool::{Particle, RenderAttributes};
use crate::step::StepForces;

/// One number of each particle in a batch.
type Row = [f32; WIDTH];

/// The simulated values of `WIDTH` particles, aligned to a cache line. A renderer uploads batchs as they are, so they
/// hold plain arrays in a fixed order.
///
/// Between steps an unused lane is all zeros, so that the state hash depends on live particles alone.
#[derive(Clone, Copy, Debug, Default, Digest, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Batch {
    position: [Row; 3],
    velocity: [Row; 3],
    age: Row,
    lifetime: Row,
}

impl Batch {
    #[inline(always)]
    pub fn position(&self, lane: usize) -> Vec3 {
        vector_in_lane(&self.position, lane)
    }

    #[inline(always)]
    pub fn velocity(&self, lane: usize) -> Vec3 {
        vector_in_lane(&self.velocity, lane)
    }

    #[inline(always)]
    pub fn set_velocity(&mut self, lane: usize, velocity: Vec3) {
        set_vector_in_lane(&mut self.velocity, lane, velocity);
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, position: Vec3, velocity: Vec3, age: f32, lifetime: f32) {
        set_vector_in_lane(&mut self.position, lane, position);
        self.set_velocity(lane, velocity);
        self.age[lane] = age;
        self.lifetime[lane] = lifetime;
    }

    #[inline(always)]
    pub fn particle(&self, lane: usize, attributes: RenderAttributes) -> Particle {
        Particle {
            position: self.position(lane),
            velocity: self.velocity(lane),
            age: self.age[lane],
            lifetime: self.lifetime[lane],
            attributes,
        }
    }

    /// Moves and ages every lane by one step.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S, forces: &StepForces) {
        let mut position = load_vectors(simd, &self.position);
        let mut acceleration = Vec3::all(simd, forces.space.gravity);
        if forces.turbulence.is_active() {
            acceleration += forces.turbulence.acceleration(simd, position);
        }

        let mut velocity = load_vectors(simd, &self.velocity);
        let ballistic = forces.ballistic;
        ballistic.integrate_wide(simd, &mut position, &mut velocity, acceleration);
        self.position = to_rows(position);
        self.velocity = to_rows(velocity);
        self.age = Lanes::from(Wide::load(simd, &self.age) + forces.seconds).0;

        // The collision response is scalar, so one wide test spares it to the batchs that are clear of the plane.
        if let Some(plane) = forces.space.plane
            && plane.is_any_behind(simd, position)
        {
            self.collide(plane, forces.seconds);
        }
    }

    /// Resolves each lane's collision with the plane, after a step of `seconds`.
    fn collide(&mut self, plane: CollisionPlane, seconds: f32) {
        for lane in 0..WIDTH {
            let mut position = self.position(lane);
            let mut velocity = self.velocity(lane);
            let age = self.age[lane];
            let mut lifetime = self.lifetime[lane];

            match plane.collide(&mut position, &mut velocity, seconds) {
                PlaneContact::Missed | PlaneContact::Bounced => {}
                PlaneContact::Killed { seconds_since_impact } => {
                    // Make this look like death from old age: the life ends at the impact, and the particle overshoots
                    // to the end of the step. Sub-emitters then find the place of either kind of death in one way.
                    position += velocity * seconds_since_impact;
                    lifetime = lifetime.min(age - seconds_since_impact);
                }
            }
            self.set_lane(lane, position, velocity, age, lifetime);
        }
    }

    /// A bit for each lane that has reached its lifetime. The bits of unused lanes are set too.
    #[inline(always)]
    pub fn expired_lanes<S: Simd>(&self, simd: S) -> u8 {
        !Wide::load(simd, &self.lifetime).above(Wide::load(simd, &self.age))
    }
}

#[inline(always)]
fn vector_in_lane([x, y, z]: &[Row; 3], lane: usize) -> Vec3 {
    vec3(x[lane], y[lane], z[lane])
}

#[inline(always)]
fn set_vector_in_lane([x, y, z]: &mut [Row; 3], lane: usize, vector: Vec3) {
    x[lane] = vector.x;
    y[lane] = vector.y;
    z[lane] = vector.z;
}

#[inline(always)]
fn load_vectors<S: Simd>(simd: S, [x, y, z]: &[Row; 3]) -> Vec3<Wide<S>> {
    vec3(Wide::load(simd, x), Wide::load(simd, y), Wide::load(simd, z))
}

#[inline(always)]
fn to_rows<S: Simd>(Vec3 { x, y, z }: Vec3<Wide<S>>) -> [Row; 3] {
    [Lanes::from(x).0, Lanes::from(y).0, Lanes::from(z).0]
}
