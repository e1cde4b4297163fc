//! The spatial index behind scene queries and continuous collision: a tree of the boxes around bounding spheres.
//!
//! The index only leaves out bodies that would fail a caller's own test of their bounding spheres, so it changes no
//! result. It is apart from the broad phase, which holds where bodies were expected to go in the last tick.
//!
//! A body that has changed is only marked as stale, and a search is given every stale body besides those that it finds
//! in the tree. Their leaves are updated once enough searches have done so to pay for that. A world that is never
//! queried therefore keeps no tree, and one ray in each tick does not reinsert a whole pile.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{PoisonError, RwLock};

use feelwright_math::Vec3;

use crate::BodyKind;
use crate::aabb::Aabb;
use crate::body::{BodyState, Slot};
use crate::slots::{SlotSet, SlotTree};

/// The leaves are updated after this many searches have been given stale bodies. An update costs about as much for each
/// body as those searches did. Chosen by trial.
const SEARCHES_PER_UPDATE: u32 = 8;
/// Boxes are grown by this share of the lengths that go into them, which is well above the rounding of an `f32`.
const ROUNDING_SHARE: f32 = 4e-6;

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
    /// A search only writes to this to update the leaves.
    leaves: RwLock<Leaves>,
}

#[derive(Debug, Default)]
struct Leaves {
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
        leaves.stale.clear();
        self.mark_stale((0..slot_count as u32).map(Slot));
    }

    /// Calls `visit` once with each enabled body whose bounding sphere may touch `sphere`, and with some others, in no
    /// order. A body's sphere counts as larger by its displacement in the last tick, or, if it is kinematic and that
    /// is more, by how far it will move in `lookahead_seconds`. `visit` must not search the index.
    pub fn search(
        &self,
        bodies: &[BodyState],
        sphere: SweptSphere,
        lookahead_seconds: f32,
        mut visit: impl FnMut(Slot, &BodyState),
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

        let mut visit_enabled = |slot: Slot| {
            let body = &bodies[slot.index()];
            if body.is_enabled() {
                visit(slot, body);
            }
        };
        for &slot in leaves.stale.as_slice() {
            visit_enabled(slot);
        }

        // The swept box is the cheaper test, and settles most nodes.
        let SweptSphere {
            centre,
            radius,
            displacement,
        } = sphere;
        let rounding = ROUNDING_SHARE * (centre.length() + radius.abs() + displacement.length());
        let start = Aabb::around(centre, Vec3::splat(radius + rounding));
        let swept = start.swept(displacement);
        let is_short = displacement.length() <= 2.0 * radius;
        let is_hit = |bounds: &Aabb| bounds.overlaps(&swept) && (is_short || bounds.is_hit_by(&start, displacement));
        leaves.tree.query(is_hit, |slot| {
            if !leaves.stale.contains(slot) {
                visit_enabled(slot);
            }
        });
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

        for &slot in self.stale.as_slice() {
            let body = &bodies[slot.index()];
            if !body.is_enabled() {
                self.tree.remove(slot);
                continue;
            }
            let bounds = self.bounds_of(body);
            if !self.tree.still_fits(slot, &bounds, body.displacement()) {
                self.tree.insert_fat(slot, bounds, body.displacement());
            }
        }
        self.stale.clear();
        self.stale_searches = AtomicU32::new(0);
    }

    /// The box around a body's bounding sphere, grown as [`QueryIndex::search`] promises. No rotation changes it.
    #[inline]
    fn bounds_of(&self, body: &BodyState) -> Aabb {
        let mut movement = body.displacement().length();
        if body.kind == BodyKind::Kinematic {
            movement = movement.max(body.velocity.length() * self.lookahead_seconds);
        }
        let radius = (body.blueprint.collider.bounding_radius + movement) * (1.0 + ROUNDING_SHARE);
        Aabb::around(body.position, Vec3::splat(radius))
    }
}
