//! The spatial index behind scene queries and continuous collision: trees of the boxes around bodies.
//!
//! The index only leaves out bodies that a query cannot touch, so it changes no result. It is apart from the broad
//! phase, which holds where bodies were expected to go in the last tick. Many resting bodies that come at once, as a
//! level does, go in a tree that is quick to search and is never edited. All others go in a dynamic one.
//!
//! A body that has changed is only marked as stale, and a search is given every stale body besides those that it finds
//! in the tree. Their leaves are updated once enough searches have done so to pay for that. A world that is never
//! queried therefore keeps no tree, and one ray in each tick does not reinsert a whole pile.

use std::cell::Cell;
use std::sync::PoisonError;
use std::sync::atomic::{AtomicU32, Ordering};

use crossbeam_utils::sync::ShardedLock;
use feelwright_math::Vec3;

use super::resting::RestingBodies;
use crate::BodyKind;
use crate::aabb::Aabb;
use crate::body::{BodyState, Slot};
use crate::box_sweep::{BoxSweep, ROUNDING_SHARE};
use crate::slots::{SlotSet, SlotTree};

/// The leaves are updated after this many searches have been given stale bodies. An update costs about as much for each
/// body as those searches did. Chosen by trial.
const SEARCHES_PER_UPDATE: u32 = 8;
/// The tree of resting bodies is built again when an update has so many to add, and they are at least one in
/// `MAX_BODIES_PER_NEWCOMER`. That costs about as much as inserting them would. Both were chosen by trial.
const MIN_NEWCOMERS: usize = 32;
const MAX_BODIES_PER_NEWCOMER: usize = 4;

/// A moving sphere that holds all that a search can touch.
#[derive(Clone, Copy)]
pub(crate) struct SweptSphere {
    pub centre: Vec3,
    pub radius: f32,
    pub displacement: Vec3,
}

/// Finds the bodies near a place. Several threads may search it at once.
#[derive(Debug, Default)]
pub(crate) struct QueryIndex {
    /// A search only writes to this to update the leaves. With one plain lock, threads that only read would still
    /// contend for its cache line.
    leaves: ShardedLock<Leaves>,
}

#[derive(Debug, Default)]
struct Leaves {
    resting: RestingBodies,
    /// Holds every enabled body that `resting` does not.
    tree: SlotTree,
    /// The slots whose leaves may be wrong or missing.
    stale: SlotSet,
    /// How many searches have been given stale bodies since the last update.
    stale_searches: AtomicU32,
    /// The leaf of a kinematic body holds all that it can reach in this time. It is the longest that was asked for.
    lookahead_seconds: f32,
}

impl QueryIndex {
    /// Takes note that some bodies may have another pose, velocity or shape, or have been added or removed.
    #[inline]
    pub fn mark_stale(&mut self, slots: impl IntoIterator<Item = Slot>) {
        let leaves = self.leaves.get_mut().unwrap_or_else(PoisonError::into_inner);
        for slot in slots {
            leaves.stale.insert(slot);
        }
    }

    /// Takes note that the world has other bodies altogether, in a number of slots.
    pub fn mark_all_stale(&mut self, slot_count: usize) {
        let leaves = self.leaves.get_mut().unwrap_or_else(PoisonError::into_inner);
        leaves.tree.truncate(slot_count, |_| {});
        leaves.resting.truncate(slot_count);
        leaves.stale.clear();
        self.mark_stale((0..slot_count as u32).map(Slot));
    }

    /// Calls `visit` once with each enabled body that may touch `sphere`, and with some others, in no order. A body
    /// counts as larger by its displacement in the last tick, or, if it is kinematic and that is more, by how far it
    /// will move in `lookahead_seconds`. `visit` must not search the index.
    pub fn search(
        &self,
        bodies: &[BodyState],
        sphere: SweptSphere,
        lookahead_seconds: f32,
        mut visit: impl FnMut(Slot, &BodyState),
    ) {
        self.cast(bodies, sphere, lookahead_seconds, &mut |slot, body| {
            visit(slot, body);
            1.0
        });
    }

    /// Does the same, but `visit` returns the fraction of the sphere's path beyond which no more bodies are wanted.
    pub fn cast(
        &self,
        bodies: &[BodyState],
        sphere: SweptSphere,
        lookahead_seconds: f32,
        visit: &mut dyn FnMut(Slot, &BodyState) -> f32,
    ) {
        // Leaves are whole between any two of their methods, so a panic elsewhere does not spoil them.
        let read = || self.leaves.read().unwrap_or_else(PoisonError::into_inner);
        let mut leaves = read();
        if leaves.count_search() >= SEARCHES_PER_UPDATE || lookahead_seconds > leaves.lookahead_seconds {
            drop(leaves);
            let mut updated = self.leaves.write().unwrap_or_else(PoisonError::into_inner);
            updated.update(bodies, lookahead_seconds);
            drop(updated);
            leaves = read();
        }

        let max_fraction = Cell::new(1.0);
        let mut visit_enabled = |slot: Slot| {
            let body = &bodies[slot.index()];
            if body.is_enabled() {
                max_fraction.set(visit(slot, body));
            }
        };
        for &slot in leaves.stale.as_slice() {
            visit_enabled(slot);
        }

        // The level comes first, since it ends most casts, and the dynamic tree is then searched only that far.
        let mut visit_leaf = |slot: Slot| {
            if !leaves.stale.contains(slot) {
                visit_enabled(slot);
            }
            max_fraction.get()
        };
        let start = Aabb::around(sphere.centre, Vec3::splat(sphere.radius));
        let sweep = BoxSweep::new(start, sphere.displacement);
        leaves.resting.cast(&sweep, max_fraction.get(), &mut visit_leaf);
        let is_hit = |bounds: &Aabb| sweep.meets(bounds, max_fraction.get());
        leaves.tree.query(is_hit, |slot| _ = visit_leaf(slot));
    }
}

impl Leaves {
    /// Counts a search if it would be given stale bodies, and returns how many earlier ones were.
    #[inline]
    fn count_search(&self) -> u32 {
        if self.stale.is_empty() {
            return 0;
        }
        self.stale_searches.fetch_add(1, Ordering::Relaxed)
    }

    /// Gives every stale body a leaf that holds it.
    fn update(&mut self, bodies: &[BodyState], lookahead_seconds: f32) {
        // Controllers look one tick ahead, so this only happens for the first of them, or at a lower tick rate.
        if lookahead_seconds > self.lookahead_seconds {
            self.lookahead_seconds = lookahead_seconds;
            for slot in (0..bodies.len() as u32).map(Slot) {
                self.stale.insert(slot);
            }
        }

        let is_newcomer = |slot: &&Slot| {
            let body = &bodies[slot.index()];
            is_resting(body) && self.tree.bounds(**slot).is_none() && !self.resting.has(**slot, &resting_bounds(body))
        };
        let newcomers = self.stale.as_slice().iter().filter(is_newcomer).count();
        if newcomers >= MIN_NEWCOMERS.max(bodies.len() / MAX_BODIES_PER_NEWCOMER) {
            let resting = (0..).map(Slot).zip(bodies).filter(|(_, body)| is_resting(body));
            self.resting.rebuild(resting.map(|(slot, body)| {
                self.tree.remove(slot);
                (slot, resting_bounds(body))
            }));
        }

        for &slot in self.stale.as_slice() {
            let body = &bodies[slot.index()];
            let bounds = self.bounds_of(body);
            if is_resting(body) && self.resting.has(slot, &bounds) {
                continue;
            }

            self.resting.remove(slot);
            if !body.is_enabled() {
                self.tree.remove(slot);
            } else if !self.tree.still_fits(slot, &bounds, body.displacement()) {
                self.tree.insert_fat(slot, bounds, body.displacement());
            }
        }
        self.stale.clear();
        self.stale_searches = AtomicU32::new(0);
    }

    /// The box around a body, grown as [`QueryIndex::search`] promises. For one that moves, it is the box around its
    /// bounding sphere, which no rotation changes.
    #[inline]
    fn bounds_of(&self, body: &BodyState) -> Aabb {
        if is_resting(body) {
            return resting_bounds(body);
        }

        let mut movement = body.displacement().length();
        if body.kind == BodyKind::Kinematic {
            movement = movement.max(body.velocity.length() * self.lookahead_seconds);
        }
        let radius = (body.blueprint.collider.bounding_radius + movement) * (1.0 + ROUNDING_SHARE);
        Aabb::around(body.position, Vec3::splat(radius))
    }
}

/// Whether a body is static or asleep. A kinematic body never rests, since a query may see it where it is going.
#[inline]
fn is_resting(body: &BodyState) -> bool {
    body.is_enabled() && body.kind != BodyKind::Kinematic && !body.is_active()
}

#[inline]
fn resting_bounds(body: &BodyState) -> Aabb {
    let rounding = ROUNDING_SHARE * body.blueprint.collider.bounding_radius;
    body.posed().bounds().grown(body.displacement().length() + rounding)
}
