//! Deals a tick's islands out among threads, so that each thread solves its share from start to end.
//!
//! Threads that share one island wait for each other after every colour of every pass. Threads with islands of their
//! own never wait, and keep their bodies in their own caches. No result changes: a constraint's colour depends only on
//! the earlier constraints of its island, and no lane of a batch depends on another.

use super::constraint_graph::MAX_OVERFLOW_CONTACTS;
use crate::State;
use crate::body::Slot;
use crate::live_set::LiveSet;
use crate::slots::{UnionFind, grow};

// These were chosen by trial.
/// The most shares. Each reads all the tick's contacts to find its own, so more would gain little.
const MAX_SHARES: usize = 8;
/// A share has at least this much work, counted in contacts.
const MIN_WORK_PER_SHARE: usize = 1000;
/// A joint is as much work as this many contacts.
const JOINT_WORK: u32 = 3;
/// Islands are only shared out if no share has over this many times the mean work.
const MAX_IMBALANCE: f32 = 1.4;
/// Islands that were too uneven are not looked at again for this many ticks, since a pile stays a pile.
const TICKS_BETWEEN_TRIES: u32 = 30;

/// The index of a share.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub(super) struct ShareId(pub u8);

/// The lists are indexed by slot, and are only written for the live bodies.
#[derive(Debug, Default)]
pub(super) struct IslandShares {
    /// Whether each body is awake and dynamic. No other kind joins two islands.
    is_moving: Vec<bool>,
    islands: UnionFind,
    /// The work of each island, at its lowest slot.
    work: Vec<u32>,
    share_of: Vec<ShareId>,
    ticks_to_next_try: u32,
}

impl IslandShares {
    /// Returns the number of shares and each live body's share, or `None` if the islands do not divide evenly.
    pub fn deal(&mut self, state: &State, live: &LiveSet, threads: usize) -> Option<(usize, &[ShareId])> {
        // The budget for contacts that find no colour is for the whole world, so no share may come near it.
        if threads < 2 || state.contacts.live.len() > MAX_OVERFLOW_CONTACTS {
            return None;
        }
        if self.ticks_to_next_try > 0 {
            self.ticks_to_next_try -= 1;
            return None;
        }

        let total_work = self.find_islands(state, live);
        let count = threads.min(MAX_SHARES).min(total_work / MIN_WORK_PER_SHARE);
        if count < 2 || self.assign(live, count, total_work) as f32 > MAX_IMBALANCE * (total_work / count) as f32 {
            self.ticks_to_next_try = TICKS_BETWEEN_TRIES;
            return None;
        }
        Some((count, &self.share_of))
    }

    /// Joins the moving bodies into islands, and returns the work of them all.
    fn find_islands(&mut self, state: &State, live: &LiveSet) -> usize {
        grow(&mut self.is_moving, state.bodies.len());
        grow(&mut self.work, state.bodies.len());
        grow(&mut self.share_of, state.bodies.len());
        self.islands.reset_only(live.bodies());
        for slot in live.bodies() {
            let body = &state.bodies[slot.index()];
            let is_moving = body.is_dynamic() && body.is_active();
            self.is_moving[slot.index()] = is_moving;
            self.work[slot.index()] = is_moving.into();
        }

        for contact in &state.contacts.live {
            self.add_constraint(contact.bodies, 1);
        }
        for joint in live.joints(state) {
            let [one, other] = joint.bodies.map(|body| body.map(|body| body.slot));
            if let Some(first) = one.or(other) {
                self.add_constraint([first, other.unwrap_or(first)], JOINT_WORK);
            }
        }

        // Gather each island's work at its lowest slot. The flags are cleared for the bodies that will not be live.
        let mut total_work = 0;
        for &slot in live.bodies() {
            let work = std::mem::take(&mut self.work[slot.index()]);
            self.work[self.islands.find(slot).index()] += work;
            self.is_moving[slot.index()] = false;
            total_work += work as usize;
        }
        total_work
    }

    #[inline]
    fn add_constraint(&mut self, pair: [Slot; 2], work: u32) {
        let is_moving = pair.map(|slot| self.is_moving[slot.index()]);
        if is_moving == [true; 2] {
            self.islands.union(pair);
        }
        if let Some(side) = is_moving.iter().position(|is_moving| *is_moving) {
            self.work[pair[side].index()] += work;
        }
    }

    /// Cuts the islands, in the order of their slots, into runs of about equal work. Returns the most work of any.
    fn assign(&mut self, live: &LiveSet, count: usize, total_work: usize) -> usize {
        let mut work_of_shares = [0; MAX_SHARES];
        let mut work_so_far = 0;
        for &slot in live.bodies() {
            let root = self.islands.find(slot);
            self.share_of[slot.index()] = if root == slot {
                // An island goes to the share that its middle falls in.
                let work = self.work[slot.index()] as usize;
                let index = ((work_so_far + work / 2) * count / total_work).min(count - 1);
                work_so_far += work;
                work_of_shares[index] += work;
                ShareId(index as u8)
            } else {
                self.share_of[root.index()]
            };
        }
        work_of_shares.into_iter().max().unwrap_or(0)
    }
}
