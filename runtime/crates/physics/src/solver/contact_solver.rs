//! Solves contacts: non-penetration, friction, twist friction and rolling resistance.
//!
//! Each point has the separation `s`, the relative normal speed `v`, the effective mass `m` and the impulse `λ`. Over a
//! substep `h`, its impulse becomes:
//!
//! ```text
//! apart (s > 0)    λ' = max(0, λ - m (v + s / h))
//! penetrating      λ' = max(0, mass_scale · (λ - m (v + max(bias_rate · s, -max_push_speed))))
//! ```
//!
//! The first is a speculative contact: the bodies may close the gap, and no more. The second is a soft constraint.
//! Relaxing makes the second rigid and drops its bias, and does not let the first grow.
//!
//! The other constraints drive a relative velocity to zero, within a limit that the normal impulses set:
//!
//! ```text
//! friction (Coulomb's cone)    |λ| ≤ μ Σ λᵢ
//! twist friction               |λ| ≤ μ Σ λᵢ rᵢ      rᵢ is point i's distance from the centre
//! rolling resistance           |λ| ≤ max_arm Σ λᵢ
//! ```
//!
//! Bounces are not solved here, but in [`restitution`](super::restitution).

use feelwright_math::vec3;
use feelwright_math::wide::{Lanes, Simd, Stored, Wide};

use super::body_gather::{BatchBodies, PairMotion, Wide3};
use super::contact_batch::{ContactBatch, coupling_index, unrolled};
use super::step_params::{Stage, StepParams};
use crate::collide::MAX_MANIFOLD_POINTS;

/// How many times a pass goes round the points of one contact. Solved only once each, they would rock the body, so
/// this is the least number above one.
const INNER_ITERATIONS: usize = 2;

/// The normal impulses of a contact's points, summed at its centre.
struct NormalSums<S: Simd> {
    /// The sum `Σ λᵢ`.
    impulse: Wide<S>,
    /// The sum `Σ λᵢ rᵢ`.
    impulse_times_radius: Wide<S>,
    /// What this pass added to the impulse along the normal.
    change: Wide<S>,
    /// What this pass added to the angular impulse about each tangent.
    angular_change: [Wide<S>; 2],
}

/// The factor, at most 1, that brings a 2D impulse inside a circle of radius `limit`.
#[inline(always)]
fn scale_into_circle<S: Simd>([x, y]: [Wide<S>; 2], limit: Wide<S>) -> Wide<S> {
    let length = (x * x + y * y).sqrt();
    length.if_above(limit, limit / length, limit.like(1.0))
}

impl ContactBatch {
    /// Takes the batch through a stage, with code that is specialised for its number of points.
    #[inline(always)]
    pub fn run_stage<S: Simd>(&mut self, simd: S, stage: Stage, bodies: &BatchBodies, step: &StepParams) {
        match (stage, self.point_count) {
            (Stage::ClearImpulses, _) => self.clear_impulses(),
            (Stage::WarmStart, 1) => self.warm_start::<S, 1>(simd, bodies),
            (Stage::WarmStart, _) => self.warm_start::<S, 4>(simd, bodies),
            (Stage::Solve, 1) => self.solve::<S, 1, false>(simd, bodies, step),
            (Stage::Solve, 2) => self.solve::<S, 2, false>(simd, bodies, step),
            (Stage::Solve, _) => self.solve::<S, 4, false>(simd, bodies, step),
            (Stage::Relax, 1) => self.solve::<S, 1, true>(simd, bodies, step),
            (Stage::Relax, 2) => self.solve::<S, 2, true>(simd, bodies, step),
            (Stage::Relax, _) => self.solve::<S, 4, true>(simd, bodies, step),
        }
    }

    pub fn normal_impulses(&self) -> [Lanes; MAX_MANIFOLD_POINTS] {
        self.points.each_ref().map(|point| point.impulse)
    }

    /// The largest change of speed that any point of a lane has made since its impulses were `before`.
    pub fn residual(&self, before: &[Lanes; MAX_MANIFOLD_POINTS], lane: usize) -> f32 {
        let points = self.points.iter().zip(before).take(self.point_count.into());
        points
            .filter(|(point, _)| point.mass.0[lane] > 0.0)
            .map(|(point, before)| (point.impulse.0[lane] - before.0[lane]).abs() / point.mass.0[lane])
            .fold(0.0, f32::max)
    }

    /// Converts a vector from the contact's frame to world space.
    #[inline(always)]
    fn frame_to_world<S: Simd>(&self, simd: S, local: Wide3<S>) -> Wide3<S> {
        self.tangents[0].on(simd) * local.x + self.tangents[1].on(simd) * local.y + self.normal.on(simd) * local.z
    }

    /// Converts a vector from world space to the contact's frame.
    #[inline(always)]
    fn world_to_frame<S: Simd>(&self, simd: S, world: Wide3<S>) -> Wide3<S> {
        vec3(
            self.tangents[0].on(simd).dot(world),
            self.tangents[1].on(simd).dot(world),
            self.normal.on(simd).dot(world),
        )
    }

    #[inline(always)]
    fn clear_impulses(&mut self) {
        for point in &mut self.points {
            point.impulse = Lanes::ZERO;
        }
        self.friction_impulse = [Lanes::ZERO; 2];
        self.twist_impulse = Lanes::ZERO;
        self.rolling.impulse = [Lanes::ZERO; 2];
    }

    /// Applies the impulses of the last substep again.
    #[inline(always)]
    fn warm_start<S: Simd, const POINTS: usize>(&self, simd: S, bodies: &BatchBodies) {
        let zero = Wide::splat(simd, 0.0);

        // Sum the impulses at the centre, in the contact's frame. A single point is the centre, and has no lever.
        let friction = self.friction_impulse.on(simd);
        let mut linear = vec3(friction[0], friction[1], zero);
        let mut angular = vec3(zero, zero, zero);
        unrolled!(index < POINTS => {
            let point = &self.points[index];
            let impulse = point.impulse.on(simd);
            linear.z += impulse;
            if POINTS > 1 {
                angular.x += impulse * point.lever[0];
                angular.y += impulse * point.lever[1];
            }
        });
        if POINTS > 1 {
            angular.z = self.twist_impulse.on(simd);
        }
        if self.has_rolling {
            angular.x += self.rolling.impulse[0].on(simd);
            angular.y += self.rolling.impulse[1].on(simd);
        }

        let angular = if POINTS > 1 || self.has_rolling {
            Some(self.frame_to_world(simd, angular))
        } else {
            None
        };
        let mut velocities = bodies.gather_velocities(simd);
        let linear = self.frame_to_world(simd, linear);
        velocities.apply_impulse(simd, &self.inverse_masses, self.arms.on(simd), linear, angular);
        bodies.scatter_velocities(&velocities);
    }

    /// Makes one Gauss-Seidel pass over the batch.
    #[inline(always)]
    fn solve<S: Simd, const POINTS: usize, const RELAX: bool>(
        &mut self,
        simd: S,
        bodies: &BatchBodies,
        step: &StepParams,
    ) {
        // The bodies move just before the relaxing pass, so the separations found here serve the next substep too.
        if RELAX {
            self.update_separations::<S, POINTS>(simd, bodies);
        }

        let mut velocities = bodies.gather_velocities(simd);
        if self.has_rolling {
            self.solve_rolling(simd, &mut velocities);
        }

        // The relative motion is measured once. Each constraint after this corrects it for the ones before.
        let velocity = self.world_to_frame(simd, velocities.relative_at(self.arms.on(simd)));
        let angular_velocity = self.world_to_frame(simd, velocities.relative_angular());

        // Non-penetration comes first, because it sets the limits of friction.
        let impulses = self.solve_points::<S, POINTS, RELAX>(simd, velocity.z, angular_velocity, step);
        let normal = self.set_normal_impulses::<S, POINTS>(simd, impulses);
        if RELAX {
            self.total_impulse.set(normal.impulse + self.total_impulse);
        }
        let mut slip = [
            velocity.x + normal.change * self.slip_per_normal_impulse[0],
            velocity.y + normal.change * self.slip_per_normal_impulse[1],
        ];

        // A single point has no lever, so it neither tilts the bodies nor resists a twist.
        let mut angular = vec3(
            normal.angular_change[0],
            normal.angular_change[1],
            Wide::splat(simd, 0.0),
        );
        if POINTS > 1 {
            angular.z = self.solve_twist(simd, angular_velocity.z, &normal);
            slip[0] += self.slip_per_angular_impulse[0].on(simd).dot(angular);
            slip[1] += self.slip_per_angular_impulse[1].on(simd).dot(angular);
        }
        let friction = self.solve_friction(simd, slip, normal.impulse * self.friction_coefficient);

        // Apply all the changes together.
        let angular = if POINTS > 1 {
            Some(self.frame_to_world(simd, angular))
        } else {
            None
        };
        let linear = self.frame_to_world(simd, vec3(friction[0], friction[1], normal.change));
        velocities.apply_impulse(simd, &self.inverse_masses, self.arms.on(simd), linear, angular);
        bodies.scatter_velocities(&velocities);
    }

    /// Updates each point's separation from how the bodies have moved in this tick, to first order in their rotation.
    #[inline(always)]
    fn update_separations<S: Simd, const POINTS: usize>(&mut self, simd: S, bodies: &BatchBodies) {
        let displacements = bodies.gather_displacements(simd);
        let at_centre = self.normal.on(simd).dot(displacements.relative_at(self.arms.on(simd)));
        let tilt = self.world_to_frame(simd, displacements.relative_angular());

        unrolled!(index < POINTS => {
            let point = &mut self.points[index];
            let mut separation = at_centre + point.initial_separation;
            if POINTS > 1 {
                separation = separation + tilt.x * point.lever[0] + tilt.y * point.lever[1];
            }
            point.separation.set(separation);
        });
    }

    /// Returns the new normal impulse of each point, given the relative motion at the centre in the contact's frame.
    #[inline(always)]
    fn solve_points<S: Simd, const POINTS: usize, const RELAX: bool>(
        &self,
        simd: S,
        normal_speed: Wide<S>,
        angular_velocity: Wide3<S>,
        step: &StepParams,
    ) -> [Wide<S>; MAX_MANIFOLD_POINTS] {
        let zero = Wide::splat(simd, 0.0);
        let softness = &step.contact_softness;

        // Find each point's velocity error, `v + bias`. Solving scales the impulse, and relaxing caps it.
        let mut errors = [zero; MAX_MANIFOLD_POINTS];
        let mut impulses = [zero; MAX_MANIFOLD_POINTS];
        let mut mass_scales = [zero; MAX_MANIFOLD_POINTS];
        let mut max_impulses = [zero; MAX_MANIFOLD_POINTS];
        unrolled!(index < POINTS => {
            let point = &self.points[index];
            let separation = point.separation.on(simd);
            impulses[index] = point.impulse.on(simd);

            let mut speed = normal_speed;
            if POINTS > 1 {
                speed = speed + angular_velocity.x * point.lever[0] + angular_velocity.y * point.lever[1];
            }

            let mut penetration_bias = zero;
            if RELAX {
                // While relaxing, a separated point's impulse may not grow, because the next substep may bounce there.
                max_impulses[index] = separation.if_above(zero, impulses[index], zero.like(f32::MAX));
            } else {
                penetration_bias = (separation * softness.bias_rate).max(zero.like(-step.max_push_speed));
                mass_scales[index] = separation.if_above(zero, zero.like(1.0), zero.like(softness.mass_scale));
            }
            errors[index] = speed + separation.if_above(zero, separation * step.substep_rate, penetration_bias);
        });

        // Gauss-Seidel among the points, through their couplings and without touching the bodies.
        unrolled!(_iteration < POINTS.min(INNER_ITERATIONS) => {
            unrolled!(index < POINTS => {
                let rigid = impulses[index] - errors[index] * self.points[index].mass;
                let unclamped = if RELAX { rigid.min(max_impulses[index]) } else { rigid * mass_scales[index] };
                let impulse = unclamped.max(zero);

                let change = impulse - impulses[index];
                impulses[index] = impulse;
                unrolled!(other < POINTS => {
                    errors[other] += change * self.couplings[coupling_index(index, other)];
                });
            });
        });
        impulses
    }

    /// Stores the points' new impulses, and sums them at the centre.
    #[inline(always)]
    fn set_normal_impulses<S: Simd, const POINTS: usize>(
        &mut self,
        simd: S,
        impulses: [Wide<S>; MAX_MANIFOLD_POINTS],
    ) -> NormalSums<S> {
        let zero = Wide::splat(simd, 0.0);
        let mut sums = NormalSums {
            impulse: impulses[0],
            impulse_times_radius: zero,
            change: impulses[0] - self.points[0].impulse,
            angular_change: [zero; 2],
        };

        unrolled!(index < POINTS => {
            let point = &mut self.points[index];
            let impulse = impulses[index];
            let change = impulse - point.impulse;
            point.impulse.set(impulse);

            // These two sums began with the first point, which saves a single-point contact the additions.
            if index > 0 {
                sums.impulse += impulse;
                sums.change += change;
            }
            sums.angular_change[0] += change * point.lever[0];
            sums.angular_change[1] += change * point.lever[1];
            sums.impulse_times_radius += impulse * point.radius;
        });
        sums
    }

    /// Solves friction about the normal, and returns the change of its impulse. `twist_speed` was measured before the
    /// normal impulses changed.
    #[inline(always)]
    fn solve_twist<S: Simd>(&mut self, simd: S, twist_speed: Wide<S>, normal: &NormalSums<S>) -> Wide<S> {
        let changes = vec3(normal.angular_change[0], normal.angular_change[1], normal.change);
        let twist_speed = twist_speed + self.twist_per_impulse.on(simd).dot(changes);
        let limit = normal.impulse_times_radius * self.friction_coefficient;

        let old = self.twist_impulse.on(simd);
        let new = (old - twist_speed * self.twist_mass).min(limit).max(-limit);
        self.twist_impulse.set(new);
        new - old
    }

    /// Solves friction along both tangents together, and returns the change of its impulse.
    #[inline(always)]
    fn solve_friction<S: Simd>(&mut self, simd: S, slip: [Wide<S>; 2], limit: Wide<S>) -> [Wide<S>; 2] {
        let old = self.friction_impulse.on(simd);
        let mass = &self.friction_mass;

        // This impulse would stop the slip exactly.
        let sticking = [
            old[0] - (slip[0] * mass.diagonal[0] + slip[1] * mass.off_diagonal),
            old[1] - (slip[1] * mass.diagonal[1] + slip[0] * mass.off_diagonal),
        ];

        // Scaling that one into the cone would point friction off to one side, so sliding uses a scalar mass.
        let sliding = [old[0] - slip[0] * mass.sliding, old[1] - slip[1] * mass.sliding];
        let scale = scale_into_circle(sliding, limit);

        // The surfaces slide if sticking would need an impulse outside the cone.
        let needed_squared = sticking[0] * sticking[0] + sticking[1] * sticking[1];
        let limit_squared = limit * limit;
        let new = [
            needed_squared.if_above(limit_squared, sliding[0] * scale, sticking[0]),
            needed_squared.if_above(limit_squared, sliding[1] * scale, sticking[1]),
        ];
        self.friction_impulse.set(new);
        [new[0] - old[0], new[1] - old[1]]
    }

    /// Solves rolling resistance and applies it. Its limit comes from the normal impulses of the pass before.
    #[inline(always)]
    fn solve_rolling<S: Simd>(&mut self, simd: S, velocities: &mut PairMotion<S>) {
        let zero = Wide::splat(simd, 0.0);
        let mut normal_impulse = zero;
        for point in &self.points[..self.point_count.into()] {
            normal_impulse += point.impulse.on(simd);
        }

        let angular_velocity = self.world_to_frame(simd, velocities.relative_angular());
        let old = self.rolling.impulse.on(simd);
        let unclamped = [
            old[0] - angular_velocity.x * self.rolling.mass,
            old[1] - angular_velocity.y * self.rolling.mass,
        ];
        let scale = scale_into_circle(unclamped, normal_impulse * self.rolling.max_arm);
        let new = [unclamped[0] * scale, unclamped[1] * scale];
        self.rolling.impulse.set(new);

        let change = self.frame_to_world(simd, vec3(new[0] - old[0], new[1] - old[1], zero));
        velocities.angular[0] -= self.inverse_masses[0].angular.on(simd).times(change);
        velocities.angular[1] += self.inverse_masses[1].angular.on(simd).times(change);
    }
}
