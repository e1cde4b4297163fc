//! Builds a batch of contacts from the world's contacts at the start of a tick, and stores its impulses at the end.
//!
//! With the frame `F` (its columns are the tangents and the normal), and for each body the arm `r`, the inverse mass
//! `m⁻¹` and the inverse inertia `I⁻¹`, the relative motion at the centre responds to impulses there by three matrices:
//!
//! ```text
//! velocity per linear impulse             Σ Fᵀ m⁻¹ F + (r × F)ᵀ I⁻¹ (r × F)
//! angular velocity per linear impulse     Σ Fᵀ I⁻¹ (r × F)
//! angular velocity per angular impulse    Σ Fᵀ I⁻¹ F
//! ```
//!
//! Every effective mass and coupling in the batch comes from those. They are held for the whole tick.

use feelwright_math::wide::{Lanes, Simd, Stored, WIDTH, Wide, quads};
use feelwright_math::{Mat3, Vec3, gather, vec3};

use super::body_gather::{BatchBodies, Wide3};
use super::contact_batch::{ContactBatch, FrictionMass, coupling_index, unrolled};
use super::disjoint_slice::DisjointSlice;
use super::paired_materials::PairedMaterials;
use super::solver_bodies::{BodyInfo, Coefficients, PackedInverseMass};
use crate::collide::MAX_MANIFOLD_POINTS;
use crate::contact::{BreakAway, Contact, FrictionOutcome, LINEAR_SLOP, SLIDING_SPEED, UNUSED_POINT_DISTANCE};
use crate::{Solver, State};

/// Friction is at its limit if it is above this share of it. The rest allows for rounding.
const SATURATED_SHARE: f32 = 0.999;
/// The least weight that a point has in the centre. It is small enough to ignore beside a touching point's 1.
const MIN_POINT_WEIGHT: f32 = 1e-4;
/// Friction's 2 × 2 response counts as singular if its eigenvalues are in a smaller ratio than this. A planar body's
/// is, since it cannot move along one tangent.
const MIN_FRICTION_EIGENVALUE_RATIO: f32 = 1e-4;
/// This is just under `1 / √3`, so a unit vector always has a component that is larger.
const LARGE_COMPONENT: f32 = 0.577;

/// What preparing a batch of contacts reads.
pub(super) struct ContactInputs<'a> {
    pub state: &'a State,
    pub solver: &'a Solver,
    pub materials: &'a PairedMaterials,
    pub infos: &'a [BodyInfo],
    pub inverse_masses: &'a [PackedInverseMass],
}

/// The contact in each lane.
type LaneContacts<'a> = [&'a Contact; WIDTH];

/// One point of each lane's contact.
#[derive(Clone, Copy)]
struct WidePoint<S: Simd> {
    /// The vector from the first body's centre of mass to the point.
    arm: Wide3<S>,
    /// This is [`UNUSED_POINT_DISTANCE`] in a lane that has no such point.
    separation: Wide<S>,
}

impl<S: Simd> WidePoint<S> {
    /// Returns `value` in the lanes that have this point, and zero in the others.
    #[inline(always)]
    fn if_used(&self, value: Wide<S>) -> Wide<S> {
        let unused = value.like(UNUSED_POINT_DISTANCE);
        unused.if_above(self.separation, value, value.like(0.0))
    }
}

/// The shape of each lane's contact.
struct Geometry<S: Simd> {
    frame: Mat3<Wide<S>>,
    points: [WidePoint<S>; MAX_MANIFOLD_POINTS],
    /// The vector from each body's centre of mass to the contact's centre.
    arms: [Wide3<S>; 2],
}

impl<S: Simd> Geometry<S> {
    #[inline(always)]
    fn gather(simd: S, contacts: &LaneContacts, point_count: usize) -> Self {
        let zero = Wide::splat(simd, 0.0);
        let normal @ [.., advance] = gather!(simd, lane => contacts[lane].normal.quad(contacts[lane].advance_distance));
        let normal = Vec3::of(normal);

        let unused = WidePoint {
            arm: vec3(zero, zero, zero),
            separation: zero,
        };
        let mut points = [unused; MAX_MANIFOLD_POINTS];
        let mut least_separation = zero.like(UNUSED_POINT_DISTANCE);
        unrolled!(index < point_count => {
            let arm @ [.., separation] = gather!(simd, lane => {
                let point = &contacts[lane].points[index];
                point.arm.quad(point.distance)
            });
            points[index] = WidePoint { arm: Vec3::of(arm), separation };
            least_separation = least_separation.min(separation);
        });

        // The centre is a weighted mean of the points, as in `Contact::centre_arms`. A point has full weight within
        // one slop of touching, or of the nearest point if none touches, and next to none beyond two.
        let mut centre = points[0].arm;
        let mut gap = (points[0].separation + advance).max(zero);
        if point_count > 1 {
            let nearest = least_separation.max(zero);
            let mut arm_sum = vec3(zero, zero, zero);
            let mut gap_sum = zero;
            let mut weight_sum = zero;
            unrolled!(index < point_count => {
                let point = &points[index];
                let falloff = zero.like(2.0) - (point.separation - nearest) * (1.0 / LINEAR_SLOP);
                let weight = point.if_used(falloff.max(zero.like(MIN_POINT_WEIGHT)).min(zero.like(1.0)));
                arm_sum += point.arm * weight;
                gap_sum += (point.separation + advance).max(zero) * weight;
                weight_sum += weight;
            });
            centre = arm_sum * weight_sum.inverse();
            gap = gap_sum * weight_sum.inverse();
        }

        // The second body's arm ends on its own surface, across the gap.
        let arm_offset = gather!(simd, lane => contacts[lane].arm_offset.quad(contacts[lane].twist_impulse));
        Self {
            frame: contact_frame(normal),
            points,
            arms: [centre, centre + Vec3::of(arm_offset) + normal * gap],
        }
    }
}

/// The response of the relative angular velocity to impulses at the centre. Both matrices are in the contact's frame,
/// with a column for each axis of the impulse.
struct AngularResponse<S: Simd> {
    per_linear: Mat3<Wide<S>>,
    per_angular: Mat3<Wide<S>>,
}

/// A right-handed orthonormal frame whose Z is the normal.
#[inline(always)]
fn contact_frame<S: Simd>(normal: Wide3<S>) -> Mat3<Wide<S>> {
    // Both candidates are perpendicular to the normal. Take one that is certain not to be short.
    let zero = normal.x.like(0.0);
    let in_xy = vec3(normal.y, -normal.x, zero);
    let in_yz = vec3(zero, normal.z, -normal.y);
    let perpendicular = in_xy.where_above(normal.x.abs(), zero.like(LARGE_COMPONENT), in_yz);

    let tangent = perpendicular * perpendicular.length_squared().sqrt().inverse();
    Mat3 {
        x: tangent,
        y: normal.cross(tangent),
        z: normal,
    }
}

/// The moment `r × F` of a unit impulse along each axis of a frame.
#[inline(always)]
fn moments<S: Simd>(arm: Wide3<S>, frame: Mat3<Wide<S>>) -> Mat3<Wide<S>> {
    Mat3 {
        x: arm.cross(frame.x),
        y: arm.cross(frame.y),
        z: arm.cross(frame.z),
    }
}

/// The larger eigenvalue of a symmetric response's 2 × 2 block for the tangents. An effective mass that is its inverse
/// overshoots in no direction.
#[inline(always)]
fn largest_tangent_response<S: Simd>(response: &Mat3<Wide<S>>) -> Wide<S> {
    let mean = (response.x.x + response.y.y) * 0.5;
    let half_difference = (response.x.x - response.y.y) * 0.5;
    mean + (half_difference * half_difference + response.x.y * response.x.y).sqrt()
}

/// The radius that rolling resistance acts at: the larger of those of the contact's dynamic parts.
fn rolling_radius(contact: &Contact, inputs: &ContactInputs) -> f32 {
    let mut radius = 0.0f32;
    for (slot, part) in contact.bodies.into_iter().zip(contact.parts) {
        if inputs.infos[slot.index()].is_dynamic {
            let collider = &inputs.state.bodies[slot.index()].blueprint.collider;
            radius = radius.max(collider.parts[part.0 as usize].convex.radius());
        }
    }
    radius
}

/// Replaces the static friction, the kinetic friction and the rolling resistance in each lane whose pair of materials has
/// its own. It is kept out of line, so that a world with no pairs does not pay for its size.
#[inline(never)]
fn apply_own_frictions(frictions: &mut [Lanes; 3], contacts: &LaneContacts, materials: &PairedMaterials) {
    for (lane, contact) in contacts.iter().enumerate() {
        let Some(own) = materials.between(contact.bodies) else {
            continue;
        };
        let own_frictions = [own.static_friction, own.kinetic_friction, own.rolling_resistance];
        for (friction, own_friction) in frictions.iter_mut().zip(own_frictions) {
            if let Some(value) = own_friction {
                friction.0[lane] = value;
            }
        }
    }
}

impl FrictionMass {
    /// Inverts the tangents' block of the response of the velocity to a linear impulse.
    #[inline(always)]
    fn set_from<S: Simd>(&mut self, response: &Mat3<Wide<S>>) {
        let sliding = largest_tangent_response(response).inverse();
        self.sliding.set(sliding);

        // Scale to a largest eigenvalue of 1 first, or the determinant for a very heavy pair would underflow.
        let xx = response.x.x * sliding;
        let yy = response.y.y * sliding;
        let xy = response.x.y * sliding;
        let determinant = xx * yy - xy * xy;
        let scale = sliding / determinant;

        // A singular block falls back on the scalar mass.
        let singular = sliding.like(MIN_FRICTION_EIGENVALUE_RATIO);
        self.diagonal[0].set(determinant.if_above(singular, yy * scale, sliding));
        self.diagonal[1].set(determinant.if_above(singular, xx * scale, sliding));
        self.off_diagonal
            .set(determinant.if_above(singular, -xy * scale, sliding.like(0.0)));
    }
}

impl ContactBatch {
    /// Fills in everything but `point_count`, which colouring has set.
    #[inline(always)]
    pub fn prepare<S: Simd>(&mut self, simd: S, bodies: &BatchBodies, inputs: &ContactInputs) {
        // An unused lane repeats the last contact. Both of its bodies are the static one, so it does nothing.
        let pairs = bodies.pairs();
        let contacts: LaneContacts =
            std::array::from_fn(|lane| &inputs.state.contacts.live[pairs.constraint(lane.min(pairs.len() - 1))]);
        let point_count = usize::from(self.point_count);

        let geometry = Geometry::gather(simd, &contacts, point_count);
        let Geometry { frame, arms, .. } = geometry;
        let [first, second] = pairs.gather_inverse_masses(simd, inputs.inverse_masses);
        self.normal.set(frame.z);
        self.tangents.set([frame.x, frame.y]);
        self.arms.set(arms);
        self.inverse_masses.set([first, second]);

        // Find the response of the relative velocity to a linear impulse at the centre.
        let inverse_mass = first.linear() + second.linear();
        let translations = Mat3 {
            x: inverse_mass.scale(frame.x),
            y: inverse_mass.scale(frame.y),
            z: inverse_mass.scale(frame.z),
        };
        let moments = [moments(arms[0], frame), moments(arms[1], frame)];
        let rotations = [
            first.angular.to_mat3() * moments[0],
            second.angular.to_mat3() * moments[1],
        ];
        let linear_response = frame.transposed() * translations
            + moments[0].transposed() * rotations[0]
            + moments[1].transposed() * rotations[1];
        self.slip_per_normal_impulse
            .set([linear_response.z.x, linear_response.z.y]);
        self.friction_mass.set_from(&linear_response);

        let rolling_resistance = self.prepare_materials(simd, &contacts, bodies, &geometry, inputs);
        self.has_rolling = rolling_resistance.above(Wide::splat(simd, 0.0)) != 0;

        // Load the cached impulses. The tangents may have turned, so friction is cached in world space.
        let friction = gather!(simd, lane => contacts[lane].friction_impulse.quad(contacts[lane].rolling_impulse.x));
        let friction = Vec3::of(friction);
        let normal_impulses = gather!(simd, lane => contacts[lane].normal_impulses);
        self.friction_impulse
            .set([friction.dot(frame.x), friction.dot(frame.y)]);
        self.total_impulse = Lanes::ZERO;
        unrolled!(index < point_count => {
            let point = &mut self.points[index];
            point.initial_separation.set(geometry.points[index].separation);
            point.separation.set(geometry.points[index].separation);
            point.impulse.set(normal_impulses[index]);
        });

        // A single point is the centre, and without rolling resistance it needs nothing more.
        self.points[0].mass.set(linear_response.z.z.inverse());
        if point_count == 1 && !self.has_rolling {
            return;
        }

        let inverse_inertia = first.angular.to_mat3() + second.angular.to_mat3();
        let angular_response = AngularResponse {
            per_linear: frame.transposed() * (rotations[0] + rotations[1]),
            per_angular: frame.transposed() * (inverse_inertia * frame),
        };
        self.prepare_twist(simd, &contacts, &angular_response);
        self.prepare_levers(&geometry, linear_response.z.z, &angular_response);

        // Warm starting reads all four points of a batch that has two.
        unrolled!(index < MAX_MANIFOLD_POINTS => {
            self.points[index].impulse.set(normal_impulses[index]);
        });

        if self.has_rolling {
            let radius = Lanes(contacts.map(|contact| rolling_radius(contact, inputs)));
            self.prepare_rolling(simd, &contacts, frame, rolling_resistance * radius, &angular_response);
        }
    }

    /// Combines the two materials. Sets the coefficient of friction, and returns that of rolling resistance.
    #[inline(always)]
    fn prepare_materials<S: Simd>(
        &mut self,
        simd: S,
        contacts: &LaneContacts,
        bodies: &BatchBodies,
        geometry: &Geometry<S>,
        inputs: &ContactInputs,
    ) -> Wide<S> {
        let a = Coefficients::unpack(gather!(simd, lane => inputs.infos[contacts[lane].bodies[0].index()].material));
        let b = Coefficients::unpack(gather!(simd, lane => inputs.infos[contacts[lane].bodies[1].index()].material));

        let velocities = bodies.gather_velocities(simd);
        let normal = geometry.frame.z;
        let slip_squared = velocities.relative_at(geometry.arms).cross(normal).length_squared();
        self.initial_slip_squared.set(slip_squared);

        // A body that spins on the spot slips at its points, though not at their centre.
        let mut fastest_squared = slip_squared;
        if self.point_count > 1 {
            let twist_speed = velocities.relative_angular().dot(normal);
            let radius_squared = (geometry.points[0].arm - geometry.arms[0])
                .cross(normal)
                .length_squared();
            fastest_squared += twist_speed * twist_speed * radius_squared;
        }

        // Friction is kinetic for the whole tick if the surfaces plainly slip, or have already broken away.
        let is_sliding = Lanes(contacts.map(|contact| f32::from(contact.break_away.is_sliding)));
        let earlier_excess = Lanes(contacts.map(|contact| contact.break_away.excess_friction));
        let rule = inputs.solver.friction_rule;
        let mut frictions = [
            rule.apply_wide(a.static_friction, b.static_friction),
            rule.apply_wide(a.kinetic_friction, b.kinetic_friction),
            a.rolling_resistance.max(b.rolling_resistance),
        ];
        if !inputs.materials.is_empty() {
            let mut lanes = [Lanes::ZERO; 3];
            for (stored, friction) in lanes.iter_mut().zip(frictions) {
                stored.set(friction);
            }
            apply_own_frictions(&mut lanes, contacts, inputs.materials);
            frictions = [lanes[0].on(simd), lanes[1].on(simd), lanes[2].on(simd)];
        }
        let [static_friction, kinetic_friction, rolling_resistance] = frictions;
        let zero = Wide::splat(simd, 0.0);
        let by_speed = fastest_squared.if_above(
            zero.like(SLIDING_SPEED * SLIDING_SPEED),
            kinetic_friction,
            static_friction,
        );
        let reduced = (kinetic_friction - earlier_excess.on(simd)).max(zero);
        let coefficient = is_sliding.on(simd).if_above(zero, reduced, by_speed);
        self.friction_coefficient.set(coefficient);
        self.excess_friction.set(coefficient - kinetic_friction);

        rolling_resistance
    }

    /// Sets up friction about the normal, and its couplings with the other constraints.
    #[inline(always)]
    fn prepare_twist<S: Simd>(&mut self, simd: S, contacts: &LaneContacts, response: &AngularResponse<S>) {
        let AngularResponse {
            per_linear,
            per_angular,
        } = response;

        // The whole 6 × 6 response is symmetric, so angular velocity per linear impulse is also slip per angular one.
        self.slip_per_angular_impulse.set([per_linear.x, per_linear.y]);
        self.twist_per_impulse
            .set(vec3(per_angular.x.z, per_angular.y.z, per_linear.z.z));
        self.twist_mass.set(per_angular.z.z.inverse());

        let [.., impulse] = gather!(simd, lane => contacts[lane].arm_offset.quad(contacts[lane].twist_impulse));
        self.twist_impulse.set(impulse);
    }

    /// Sets each point's lever and effective mass, and the couplings between the points.
    ///
    /// At the centre, a unit normal impulse at point `i` is `jᵢ`: an angular impulse about each tangent, and 1 along
    /// the normal. With `K` the response among those three, the coupling of two points is `jᵢ · K jₖ`.
    #[inline(always)]
    fn prepare_levers<S: Simd>(
        &mut self,
        geometry: &Geometry<S>,
        normal_response: Wide<S>,
        angular_response: &AngularResponse<S>,
    ) {
        let zero = normal_response.like(0.0);
        let one = normal_response.like(1.0);
        let per_normal = angular_response.per_linear.z;
        let per_angular = angular_response.per_angular;
        let rows = [
            vec3(per_angular.x.x, per_angular.y.x, per_normal.x),
            vec3(per_angular.x.y, per_angular.y.y, per_normal.y),
            vec3(per_normal.x, per_normal.y, normal_response),
        ];

        let mut responses = [vec3(zero, zero, zero); MAX_MANIFOLD_POINTS];
        unrolled!(index < MAX_MANIFOLD_POINTS => {
            // A point that a lane does not have sits at the centre, with no mass.
            let source = &geometry.points[index];
            let is_used = if index < usize::from(self.point_count) { source.if_used(one) } else { zero };
            let offset = (source.arm - geometry.arms[0]) * is_used;
            let jacobian = vec3(offset.dot(geometry.frame.y), -offset.dot(geometry.frame.x), one);

            responses[index] = vec3(rows[0].dot(jacobian), rows[1].dot(jacobian), rows[2].dot(jacobian));
            unrolled!(other < index + 1 => {
                self.couplings[coupling_index(index, other)].set(responses[other].dot(jacobian));
            });

            let point = &mut self.points[index];
            point.lever.set([jacobian.x, jacobian.y]);
            point.radius.set((jacobian.x * jacobian.x + jacobian.y * jacobian.y).sqrt());
            point.mass.set(responses[index].dot(jacobian).inverse() * is_used);
        });
    }

    #[inline(always)]
    fn prepare_rolling<S: Simd>(
        &mut self,
        simd: S,
        contacts: &LaneContacts,
        frame: Mat3<Wide<S>>,
        max_arm: Wide<S>,
        response: &AngularResponse<S>,
    ) {
        self.rolling.max_arm.set(max_arm);
        self.rolling
            .mass
            .set(largest_tangent_response(&response.per_angular).inverse());

        // A lane without rolling resistance must do the same whether or not its neighbours have any.
        let zero = Wide::splat(simd, 0.0);
        let impulse = Vec3::of(gather!(simd, lane => contacts[lane].rolling_impulse.quad(0.0)));
        self.rolling.impulse.set([
            max_arm.if_above(zero, impulse.dot(frame.x), zero),
            max_arm.if_above(zero, impulse.dot(frame.y), zero),
        ]);
    }

    /// Writes the impulses of the last substep back to the contacts, and adds to their totals for the tick.
    ///
    /// # Safety
    /// Nothing else may read or write the contacts that `bodies` names during the call.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub unsafe fn store_impulses<S: Simd>(&self, simd: S, bodies: &BatchBodies, contacts: &DisjointSlice<Contact>) {
        let zero = Wide::splat(simd, 0.0);
        let point_count = usize::from(self.point_count);

        // Fields that this batch has not used are left over from another, so zeros are stored for those.
        let mut normal = [zero; MAX_MANIFOLD_POINTS];
        unrolled!(index < point_count => {
            normal[index] = self.points[index].impulse.on(simd).flushed();
        });
        let twist = if point_count > 1 {
            self.twist_impulse.on(simd)
        } else {
            zero
        };
        let rolling = if self.has_rolling {
            self.rolling.impulse.on(simd)
        } else {
            [zero; 2]
        };

        // Only a batch with friction at its limit, or reduced, needs to know how the slip has changed.
        let friction = self.friction_impulse.on(simd);
        let limit = (normal[0] + normal[1] + normal[2] + normal[3]) * self.friction_coefficient * SATURATED_SHARE;
        let saturated_lanes = (friction[0] * friction[0] + friction[1] * friction[1]).above(limit * limit);
        let slipping_lanes = saturated_lanes | zero.above(self.excess_friction.on(simd));
        let mut final_slip_squared = Lanes::ZERO;
        if slipping_lanes != 0 {
            let velocity = bodies.gather_velocities(simd).relative_at(self.arms.on(simd));
            final_slip_squared.set(velocity.cross(self.normal.on(simd)).length_squared());
        }

        // Convert to world space, and transpose out of the lanes.
        let tangents = self.tangents.on(simd);
        let friction = tangents[0] * friction[0] + tangents[1] * friction[1];
        let rolling = tangents[0] * rolling[0] + tangents[1] * rolling[1];
        let normals = quads(normal);
        let friction_and_twist = friction.flushed().quads(twist.flushed());
        let rolling_and_total = rolling.flushed().quads(self.total_impulse.on(simd).flushed());

        for (lane, index) in bodies.pairs().constraints().enumerate() {
            // SAFETY: the caller promises that this contact is used nowhere else.
            let contact = unsafe { contacts.get_mut(index) };
            contact.break_away = if slipping_lanes & (1 << lane) == 0 {
                BreakAway::default()
            } else {
                contact.break_away.after(&FrictionOutcome {
                    excess_friction: self.excess_friction.0[lane],
                    is_saturated: saturated_lanes & (1 << lane) != 0,
                    slips_squared: [self.initial_slip_squared.0[lane], final_slip_squared.0[lane]],
                })
            };
            contact.normal_impulses = normals[lane];
            contact.friction_impulse = Vec3::of_quad(friction_and_twist[lane]);
            contact.twist_impulse = friction_and_twist[lane][3];
            contact.rolling_impulse = Vec3::of_quad(rolling_and_total[lane]);
            contact.total_impulse += rolling_and_total[lane][3];
        }
    }
}
