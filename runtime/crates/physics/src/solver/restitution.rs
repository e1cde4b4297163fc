//! Bounces. They are solved apart from resting contacts, at the moment within a substep at which they happen, so
//! that a rebound is the same at any tick rate.
//!
//! Bodies that are struck together, and those that bear their weight, form a cluster that is solved as one: a ball
//! rebounds from a crate on the ground as from the ground. Contacts that bear nothing are left for a later round,
//! which passes a blow down a row of balls.

use feelwright_math::Vec3;

use super::constraints::is_live;
use super::solver_bodies::{Mover, Movers};
use crate::body::Slot;
use crate::contact::{Contact, LINEAR_SLOP};
use crate::union_find::UnionFind;
use crate::{Solver, State};

/// How many times a blow can be passed on within a substep.
const MOST_ROUNDS: usize = 8;
/// How many layers of support under a struck body take part.
const MOST_LAYERS: usize = 3;
const MOST_PASSES: usize = 40;
/// A cluster with many rows gets fewer passes, down to this. The energy check holds however few it had.
const LEAST_PASSES: usize = 4;
const ROW_PASSES: usize = 2000;

/// A contact that is being solved in this tick.
#[derive(Clone, Copy, Debug)]
struct Live {
    contact: u32,
    movers: [Mover; 2],
    restitution: f32,
    friction: f32,
}

/// One point of a cluster.
#[derive(Clone, Copy, Debug)]
struct Row {
    live: Live,
    cluster: Slot,
    /// Keeps a cluster's rows in the order in which they were found.
    order: usize,
    arms: [Vec3; 2],
    normal: Vec3,
    /// When in the substep it is struck; `None` if it only gives support.
    time: Option<f32>,
    /// The relative velocity before the impact.
    before: Vec3,
    /// What gravity adds to the normal speed between the start of the substep and the impact.
    gained: f32,
    /// The least normal speed afterwards, at the moment of impact.
    target: f32,
    push: f32,
    friction: Vec3,
}

#[derive(Debug, Default)]
pub(super) struct Impacts {
    /// In the order of the contacts. Empty if nothing can bounce.
    lives: Vec<Live>,
    /// By mover: the most that any point of it moves at, or infinity while it falls.
    speeds: Vec<f32>,
    rows: Vec<Row>,
    clusters: UnionFind,
    /// By mover: the layer at which it joined, counting from 1.
    layers: Vec<usize>,
}

impl Movers {
    fn passing(&self, pair: [Mover; 2], arms: [Vec3; 2]) -> Vec3 {
        let [a, b] = [0, 1].map(|side| {
            let motion = &self.motions[pair[side].index()];
            Vec3::of_quad(motion.velocity) + Vec3::of_quad(motion.spin).cross(arms[side])
        });
        b - a
    }

    /// How far the second body's point has moved from the first's in this tick.
    fn parted(&self, pair: [Mover; 2], arms: [Vec3; 2]) -> Vec3 {
        let [a, b] = [0, 1].map(|side| {
            let motion = &self.motions[pair[side].index()];
            Vec3::of_quad(motion.moved) + Vec3::of_quad(motion.turned).cross(arms[side])
        });
        b - a
    }

    /// The change of each body's velocity and spin under an impulse on the second, and its opposite on the first.
    fn response(&self, row: &Row, impulse: Vec3) -> [[Vec3; 2]; 2] {
        [(0, -impulse), (1, impulse)].map(|(side, impulse)| {
            let inertia = &self.inertias[row.live.movers[side].index()];
            [
                inertia.inverse_mass().scale(impulse),
                inertia.inverse_inertia() * row.arms[side].cross(impulse),
            ]
        })
    }

    /// The impulse along a unit direction that changes the relative speed along it by 1.
    fn mass(&self, row: &Row, direction: Vec3) -> f32 {
        let changes = self.response(row, direction);
        let [a, b] = [0, 1].map(|side| changes[side][0] + changes[side][1].cross(row.arms[side]));
        let response = (b - a).dot(direction);
        if response > 0.0 { 1.0 / response } else { 0.0 }
    }

    fn strike(&mut self, row: &Row, impulse: Vec3) {
        for (mover, [velocity, spin]) in row.live.movers.into_iter().zip(self.response(row, impulse)) {
            if self.is_dynamic(mover) {
                let motion = &mut self.motions[mover.index()];
                (motion.velocity, motion.spin) = (
                    (Vec3::of_quad(motion.velocity) + velocity).quad(0.0),
                    (Vec3::of_quad(motion.spin) + spin).quad(0.0),
                );
            }
        }
    }
}

impl Impacts {
    pub fn begin(&mut self, state: &State, solver: &Solver, movers: &Movers) {
        self.lives.clear();
        for (contact, pair) in (0..)
            .zip(
                state
                    .contacts
                    .iter()
                    .take_while(|_| movers.can_bounce)
                    .map(|it| movers.of(it.bodies)),
            )
            .filter(|(_, pair)| is_live(*pair))
        {
            let [a, b] = pair.map(|it| it.material);
            let (restitution, friction) = (
                solver.restitution_rule.apply(a[0], b[0]),
                solver.friction_rule.apply(a[2], b[2]),
            );
            self.lives.push(Live {
                contact,
                movers: pair.map(|it| it.mover),
                restitution,
                friction,
            });
        }
    }

    /// Changes the velocities of the bodies that will bounce in the coming substep.
    pub fn resolve(&mut self, state: &mut State, movers: &mut Movers, substep: f32, least: f32) {
        let lives = std::mem::take(&mut self.lives);
        if !lives.is_empty() {
            self.resolve_among(&lives, state, movers, substep, least);
        }
        self.lives = lives;
    }

    fn resolve_among(
        &mut self,
        lives: &[Live],
        State { contacts, bodies, .. }: &mut State,
        movers: &mut Movers,
        substep: f32,
        least: f32,
    ) {
        for _ in 0..MOST_ROUNDS {
            self.rows.clear();
            self.speeds.clear();
            self.speeds
                .extend((0..).map(Mover).zip(movers.motions.iter().zip(&movers.seats)).map(
                    |(mover, (motion, seat))| {
                        let reach = seat
                            .slot
                            .map_or(0.0, |slot| bodies[slot.index()].blueprint.collider.bounding_radius);
                        let speed =
                            Vec3::of_quad(motion.velocity).length() + Vec3::of_quad(motion.spin).length() * reach;
                        if movers.fall(mover) == Vec3::ZERO {
                            speed
                        } else {
                            f32::INFINITY
                        }
                    },
                ));
            for live in lives.iter().filter(|live| live.restitution > 0.0) {
                if self.speeds[live.movers[0].index()] + self.speeds[live.movers[1].index()] > least {
                    self.find_blows(*live, &contacts[live.contact as usize], movers, substep, least);
                }
            }
            if self.rows.is_empty() {
                return;
            }
            self.add_supports(lives, contacts, movers);
            for cluster in self.rows.chunk_by_mut(|one, other| one.cluster == other.cluster) {
                solve_cluster(cluster, movers);
                cluster.iter().for_each(|row| {
                    contacts[row.live.contact as usize].total_impulse +=
                        if row.push.is_finite() { row.push } else { 0.0 }
                });
            }
        }
    }

    fn push_row(&mut self, live: Live, normal: Vec3, arms: [Vec3; 2], before: Vec3) -> &mut Row {
        let (cluster, order, friction) = (Slot::default(), self.rows.len(), Vec3::ZERO);
        self.rows.push(Row {
            live,
            cluster,
            order,
            arms,
            normal,
            time: None,
            before,
            gained: 0.0,
            target: 0.0,
            push: 0.0,
            friction,
        });
        &mut self.rows[order]
    }

    fn find_blows(&mut self, live: Live, contact: &Contact, movers: &Movers, substep: f32, least: f32) {
        let pull = (movers.fall(live.movers[0]) - movers.fall(live.movers[1])).dot(contact.normal);
        for point in contact.points() {
            let before = movers.passing(live.movers, contact.arms(point));
            let closing = -before.dot(contact.normal);
            let gap = point.distance + movers.parted(live.movers, contact.arms(point)).dot(contact.normal);
            // The test that the resting solver will make, so that it never stops what should have bounced.
            if closing <= 0.0 || gap > (closing + pull.max(0.0) * substep) * substep {
                continue;
            }
            let speed = (closing * closing + 2.0 * pull * gap).max(0.0).sqrt();
            if speed <= least {
                continue;
            }
            let (row, rebound) = (
                self.push_row(live, contact.normal, contact.arms(point), before),
                live.restitution * speed,
            );
            if gap > 0.0 {
                let time = (2.0 * gap / (closing + speed)).min(substep);
                (row.time, row.gained, row.target) = (Some(time), -pull * time, rebound);
            } else {
                // It has to climb out of the overlap before it has that speed.
                (row.time, row.target) = (Some(0.0), (rebound * rebound - 2.0 * pull * gap).max(0.0).sqrt());
            }
        }
    }

    /// Adds the contacts that bear weight around the blows, and sorts all rows into clusters.
    fn add_supports(&mut self, lives: &[Live], contacts: &[Contact], movers: &Movers) {
        self.layers.clear();
        self.layers.resize(movers.motions.len(), usize::MAX);
        self.clusters.reset(movers.motions.len());
        let (blows, mut linked) = (self.rows.len(), 0);
        for layer in 1..=MOST_LAYERS + 1 {
            for row in &self.rows[linked..] {
                let dynamic = row.live.movers.into_iter().filter(|&mover| movers.is_dynamic(mover));
                dynamic
                    .clone()
                    .for_each(|mover| self.layers[mover.index()] = self.layers[mover.index()].min(layer));
                if dynamic.count() == 2 {
                    self.clusters.union(row.live.movers.map(|mover| Slot(mover.0)));
                }
            }
            linked = self.rows.len();
            for live in lives.iter().filter(|_| layer <= MOST_LAYERS) {
                let contact = &contacts[live.contact as usize];
                if live.movers.iter().map(|mover| self.layers[mover.index()]).min() != Some(layer) {
                    continue;
                }
                let bearing = contact.normal_impulses.iter().any(|push| *push > 0.0);
                for point in contact
                    .points()
                    .iter()
                    .filter(|point| bearing && point.distance <= LINEAR_SLOP)
                {
                    let first = self.rows[..blows].partition_point(|row| row.live.contact < live.contact);
                    let mut struck = self.rows[first..blows]
                        .iter()
                        .take_while(|row| row.live.contact == live.contact);
                    if !struck.any(|row| row.arms == contact.arms(point)) {
                        self.push_row(
                            *live,
                            contact.normal,
                            contact.arms(point),
                            movers.passing(live.movers, contact.arms(point)),
                        );
                    }
                }
            }
        }
        for row in &mut self.rows {
            let [a, b] = row.live.movers;
            row.cluster = self.clusters.find(Slot(if movers.is_dynamic(a) { a.0 } else { b.0 }));
        }
        self.rows.sort_unstable_by_key(|row| (row.cluster, row.order));
    }
}

fn solve_cluster(rows: &mut [Row], movers: &mut Movers) {
    let scale = rows
        .iter()
        .map(|row| row.before.dot(row.normal).abs())
        .fold(0.0, f32::max);
    for _ in 0..(ROW_PASSES / rows.len()).clamp(LEAST_PASSES, MOST_PASSES) {
        let mut largest = 0.0f32;
        for row in rows.iter_mut() {
            let shortfall = row.target - row.gained - movers.passing(row.live.movers, row.arms).dot(row.normal);
            let mass = movers.mass(row, row.normal);
            let push = (row.push + mass * shortfall).max(0.0);
            movers.strike(row, row.normal * (push - row.push));
            largest = largest.max((push - row.push).abs() / mass.max(f32::MIN_POSITIVE));
            row.push = push;
        }
        for row in rows.iter_mut() {
            let passing = movers.passing(row.live.movers, row.arms);
            let slip = passing - row.normal * passing.dot(row.normal);
            let (direction, limit) = (slip.normalized().unwrap_or(Vec3::ZERO), row.live.friction * row.push);
            let mass = movers.mass(row, direction);
            let wanted = row.friction - slip * mass;
            let friction = if wanted.length() > limit {
                wanted * (limit / wanted.length())
            } else {
                wanted
            };
            movers.strike(row, friction - row.friction);
            largest = largest.max(if mass > 0.0 {
                (friction - row.friction).length() / mass
            } else {
                0.0
            });
            row.friction = friction;
        }
        if largest <= 1e-5 * scale {
            break;
        }
    }

    // Under a share s of these impulses, the energy changes by s × linear + s² × square.
    let impulse = |row: &Row| row.normal * row.push + row.friction;
    let (mut linear, mut square) = (0.0, 0.0);
    for row in rows.iter() {
        linear += impulse(row).dot(row.before + row.normal * row.gained);
        square += 0.5 * impulse(row).dot(movers.passing(row.live.movers, row.arms) - row.before);
    }
    let share = if linear + square > 0.0 {
        (-linear / square).max(0.0)
    } else {
        1.0
    };
    let time = rows.iter().filter_map(|row| row.time).fold(f32::MAX, f32::min);
    for row in rows {
        movers.strike(row, impulse(row) * (share - 1.0));
        for (mover, changes) in row
            .live
            .movers
            .into_iter()
            .zip(movers.response(row, impulse(row) * (share * time)))
        {
            movers.withhold(mover, changes);
        }
        row.push *= share;
    }
}
