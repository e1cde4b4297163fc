//! Finds the impacts in a substep, and groups them into clusters for
//! [`restitution_solver`](super::restitution_solver).
//!
//! Bounces are solved apart from resting contacts, at their time of impact within the substep, so that a rebound is the
//! same at any tick rate. A point with the gap `s`, the closing speed `u` and the closing acceleration `g` has:
//!
//! ```text
//! impact speed     w = √(u² + 2 g s)
//! time of impact   t = 2 s / (u + w)
//! rebound speed    e w                  (Newton's law, with the restitution e)
//! ```
//!
//! Bodies that are hit together, and those that bear their weight, form a cluster that is solved as one, so a ball
//! rebounds from a crate on the ground as it would from the ground. Contacts that bear no weight are left for a later
//! round, which passes an impact down a row of balls.

use feelwright_math::Vec3;

use super::paired_materials::PairedMaterials;
use super::restitution_solver::{ImpactPair, ImpactRow, solve_cluster};
use super::solver_bodies::{Coefficients, SolverBodies, SolverIndex, needs_solving};
use super::step_params::StepParams;
use crate::body::{BodyState, Slot};
use crate::contact::{Contact, LINEAR_SLOP};
use crate::slots::UnionFind;
use crate::{Solver, State};

/// How many times an impact can be passed on within a substep. It bounds the cost, and was chosen by trial.
const MAX_ROUNDS: usize = 8;
/// How many layers of support under a body that is hit take part. It bounds the cost, and was chosen by trial.
const MAX_SUPPORT_LAYERS: usize = 3;
/// The layer of a body that is in no cluster.
const NO_LAYER: usize = usize::MAX;

/// Scratch memory for finding impacts.
#[derive(Debug, Default)]
pub(super) struct Restitution {
    /// The contacts that are solved in this tick, in the world's order. It is empty if no material can bounce.
    pairs: Vec<ImpactPair>,
    /// For each solver body, a bound on the speed of any of its points.
    speed_bounds: Vec<f32>,
    /// The points that take part in this round.
    rows: Vec<ImpactRow>,
    /// Sets of solver bodies. Its slots hold solver indices.
    clusters: UnionFind,
    /// For each solver body, the layer at which it joined a cluster. Those that are hit are in layer 1.
    layers: Vec<usize>,
    /// The index of the contact, and the impulse, of each row that this tick has solved.
    bounces: Vec<(u32, f32)>,
}

impl Restitution {
    /// Lists the tick's contacts, with their combined materials.
    pub fn prepare(&mut self, state: &State, solver: &Solver, materials: &PairedMaterials, bodies: &SolverBodies) {
        self.pairs.clear();
        self.bounces.clear();
        if !bodies.has_restitution() && !materials.has_restitution() {
            return;
        }

        // A contact with no restitution is listed too, since it may support a body that bounces.
        for (index, contact) in (0..).zip(&state.contacts.live) {
            let infos = bodies.contact_infos(contact.bodies);
            if !needs_solving(infos) {
                continue;
            }

            let [a, b] = infos.map(|info| Coefficients::unpack(info.material));
            let restitution = solver.restitution_rule.apply(a.restitution, b.restitution);
            let friction = solver.friction_rule.apply(a.kinetic_friction, b.kinetic_friction);
            let own = materials.between(contact.bodies).copied().unwrap_or_default();
            self.pairs.push(ImpactPair {
                contact: index,
                bodies: infos.map(|info| info.index),
                restitution: own.restitution.unwrap_or(restitution),
                friction: own.kinetic_friction.unwrap_or(friction),
            });
        }
    }

    /// Changes the velocities of the bodies that will bounce in the coming substep.
    pub fn resolve(&mut self, state: &State, bodies: &mut SolverBodies, step: &StepParams) {
        if self.pairs.is_empty() {
            return;
        }

        // A bounce can send a body into another, so each round looks for the impacts that the last one caused.
        for _ in 0..MAX_ROUNDS {
            self.bound_speeds(&state.bodies, bodies);
            self.find_impacts(&state.contacts.live, bodies, step);
            if self.rows.is_empty() {
                return;
            }

            self.grow_clusters(&state.contacts.live, bodies);
            self.sort_by_cluster(bodies);
            for cluster in self.rows.chunk_by_mut(|a, b| a.cluster == b.cluster) {
                solve_cluster(cluster, bodies);
            }
            let bounces = self.rows.iter().map(|row| (row.pair.contact, row.normal_impulse()));
            self.bounces.extend(bounces.filter(|(_, impulse)| impulse.is_finite()));
        }
    }

    /// Adds the impulses of the tick's bounces to their contacts, so that contact events report them with the rest.
    pub fn store_impulses(&self, contacts: &mut [Contact]) {
        for &(contact, impulse) in &self.bounces {
            contacts[contact as usize].total_impulse += impulse;
        }
    }

    /// Bounds each body's speed, so that slow pairs can be skipped without reading their contacts.
    fn bound_speeds(&mut self, states: &[BodyState], bodies: &SolverBodies) {
        let bounds = (0..).map(SolverIndex).zip(&bodies.motions).map(|(body, motion)| {
            // A falling body gains speed on its way across a gap, so it is never skipped.
            if bodies.free_fall_acceleration(body) != Vec3::ZERO {
                return f32::INFINITY;
            }

            let radius = bodies
                .slot(body)
                .map_or(0.0, |slot| states[slot.index()].blueprint.collider.bounding_radius);
            Vec3::of_quad(motion.velocity).length() + Vec3::of_quad(motion.angular_velocity).length() * radius
        });
        self.speed_bounds.clear();
        self.speed_bounds.extend(bounds);
    }

    /// Replaces the rows with one for each point that will hit hard enough to bounce, in the order of the contacts.
    fn find_impacts(&mut self, contacts: &[Contact], bodies: &SolverBodies, step: &StepParams) {
        self.rows.clear();
        for pair in self.pairs.iter().filter(|pair| pair.restitution > 0.0) {
            let [a, b] = pair.bodies;
            if self.speed_bounds[a.index()] + self.speed_bounds[b.index()] > step.bounce_threshold {
                add_impacts(&mut self.rows, pair, &contacts[pair.contact as usize], bodies, step);
            }
        }
    }

    /// Adds the contacts that bear weight around the impacts, by a breadth-first search through dynamic bodies.
    fn grow_clusters(&mut self, contacts: &[Contact], bodies: &SolverBodies) {
        self.layers.clear();
        self.layers.resize(bodies.len(), NO_LAYER);
        self.clusters.reset(bodies.len());

        let impact_count = self.rows.len();
        self.join_bodies(0, 1, bodies);
        for layer in 1..=MAX_SUPPORT_LAYERS {
            let first_new_row = self.rows.len();
            for pair in &self.pairs {
                let [a, b] = pair.bodies;
                if self.layers[a.index()].min(self.layers[b.index()]) == layer {
                    add_supports(
                        &mut self.rows,
                        impact_count,
                        pair,
                        &contacts[pair.contact as usize],
                        bodies,
                    );
                }
            }
            self.join_bodies(first_new_row, layer + 1, bodies);
        }
    }

    /// Puts the dynamic bodies of the rows from `first_row` on into a layer, unless they are in an earlier one, and
    /// merges their clusters.
    fn join_bodies(&mut self, first_row: usize, layer: usize, bodies: &SolverBodies) {
        for row in &self.rows[first_row..] {
            let pair = row.pair.bodies;
            for body in pair.into_iter().filter(|&body| bodies.is_dynamic(body)) {
                self.layers[body.index()] = self.layers[body.index()].min(layer);
            }

            // No impulse passes through an immovable body, so the ground does not merge all that stands on it.
            if pair.into_iter().all(|body| bodies.is_dynamic(body)) {
                self.clusters.union(pair.map(|body| Slot(body.0)));
            }
        }
    }

    /// Brings each cluster's rows together, in the order in which they were found.
    fn sort_by_cluster(&mut self, bodies: &SolverBodies) {
        for (order, row) in self.rows.iter_mut().enumerate() {
            let [a, b] = row.pair.bodies;
            let dynamic = if bodies.is_dynamic(a) { a } else { b };
            row.cluster = self.clusters.find(Slot(dynamic.0));
            row.order = order;
        }

        // A stable sort would allocate.
        self.rows.sort_unstable_by_key(|row| (row.cluster, row.order));
    }
}

/// Adds a row for each point of a contact that will hit within the substep, faster than the bounce threshold.
fn add_impacts(
    rows: &mut Vec<ImpactRow>,
    pair: &ImpactPair,
    contact: &Contact,
    bodies: &SolverBodies,
    step: &StepParams,
) {
    let substep = step.substep_seconds;
    let [first, second] = pair.bodies.map(|body| bodies.free_fall_acceleration(body));
    let closing_acceleration = (first - second).dot(contact.normal);

    for point in contact.points() {
        let arms = contact.arms(point);
        let velocity = pair.relative_velocity(arms, bodies);
        let closing_speed = -velocity.dot(contact.normal);
        let gap = point.distance + pair.relative_displacement(arms, bodies).dot(contact.normal);

        // The contact solver will make this same test, so it never stops a point that should have bounced.
        let reach = (closing_speed + closing_acceleration.max(0.0) * substep) * substep;
        if closing_speed <= 0.0 || gap > reach {
            continue;
        }

        let gained_squared = 2.0 * closing_acceleration * gap;
        let impact_speed = (closing_speed * closing_speed + gained_squared).max(0.0).sqrt();
        if impact_speed <= step.bounce_threshold {
            continue;
        }

        let rebound_speed = pair.restitution * impact_speed;
        let mut row = ImpactRow::new(*pair, contact.normal, arms, velocity);
        if gap > 0.0 {
            let time = (2.0 * gap / (closing_speed + impact_speed)).min(substep);
            row.time_of_impact = Some(time);
            row.speed_gain = -closing_acceleration * time;
            row.target_speed = rebound_speed;
        } else {
            // A penetrating point has to climb out first, and should have the rebound speed when it gets there.
            row.time_of_impact = Some(0.0);
            row.target_speed = (rebound_speed * rebound_speed - gained_squared).max(0.0).sqrt();
        }
        rows.push(row);
    }
}

/// If a contact bears weight, adds a row for each touching point that is not among the first `impact_count` rows.
fn add_supports(
    rows: &mut Vec<ImpactRow>,
    impact_count: usize,
    pair: &ImpactPair,
    contact: &Contact,
    bodies: &SolverBodies,
) {
    let bears_weight = contact.normal_impulses.iter().any(|&impulse| impulse > 0.0);
    if !bears_weight {
        return;
    }

    // The impacts are in the order of their contacts, so this contact's are found by a binary search.
    let first_impact = rows[..impact_count].partition_point(|row| row.pair.contact < pair.contact);
    for point in contact.points().iter().filter(|point| point.distance <= LINEAR_SLOP) {
        let arms = contact.arms(point);
        let is_impact = rows[first_impact..impact_count]
            .iter()
            .take_while(|row| row.pair.contact == pair.contact)
            .any(|row| row.arms == arms);
        if !is_impact {
            let velocity = pair.relative_velocity(arms, bodies);
            rows.push(ImpactRow::new(*pair, contact.normal, arms, velocity));
        }
    }
}
