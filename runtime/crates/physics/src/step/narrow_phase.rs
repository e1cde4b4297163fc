//! The narrow phase: from pairs of bodies to contacts between their convex parts.
//!
//! The pairs, the last tick's contacts and the cached distances are all sorted the same way, so one merge walks the
//! three together with no lookups. Temporal coherence saves most of the collision detection:
//!
//! - A contact between two inactive bodies is kept as it is.
//! - A contact whose bodies have hardly moved keeps its points, and only their distances are extrapolated.
//! - Parts that were a distance `d` apart are not tested again until their bodies may have used that distance up.

use std::iter::Peekable;
use std::ops::Range;
use std::slice;
use std::sync::LazyLock;

use super::MotionBounds;
use super::mid_phase::MidPhase;
use crate::body::{BodyState, Slot};
use crate::broad_phase::MAX_PAIRS;
use crate::contact::{Contact, ContactKey, SPECULATIVE_MARGIN};
use crate::parallel::Parallelism;
use crate::{Solver, State};

/// A cached distance is trusted to within this many metres, which covers rounding and the tolerances of the searches.
const CACHED_DISTANCE_ERROR: f32 = 0.002;
/// This is added to a contact's drift in every tick, in metres. It marks the points as reused even if nothing moved,
/// and has them found afresh in the end.
const MIN_DRIFT_PER_TICK: f32 = 1e-5;
/// The fewest pairs that are worth handing to another thread. Chosen by trial.
const MIN_PAIRS_PER_TASK: usize = 512;

/// A lower bound on the distance between two parts at the start of a tick.
#[derive(Clone, Copy, Debug)]
struct CachedDistance {
    key: ContactKey,
    distance: f32,
}

#[derive(Debug, Default)]
pub(super) struct NarrowPhase {
    /// The distances of the parts that started the last tick without a contact, sorted. They only save work, and
    /// never change a result.
    distances: Vec<CachedDistance>,
    tasks: Vec<Task>,
    is_over_budget: bool,
}

/// The buffers for one run of consecutive pairs, which one thread works through.
#[derive(Debug, Default)]
struct Task {
    mid_phase: MidPhase,
    contacts: Vec<Contact>,
    distances: Vec<CachedDistance>,
    is_over_budget: bool,
}

/// What every task reads.
#[derive(Clone, Copy)]
struct Inputs<'a> {
    bodies: &'a [BodyState],
    motions: &'a [MotionBounds],
    /// Whether a contact may carry anything over from the last tick.
    use_contact_cache: bool,
}

impl NarrowPhase {
    /// Forgets the cached distances, which only hold while every tick's motion is taken off them.
    pub fn invalidate_cache(&mut self) {
        self.distances.clear();
    }

    /// Whether the last update left out some pairs of parts, because there were too many.
    pub fn is_over_budget(&self) -> bool {
        self.is_over_budget
    }

    /// Brings the state's contacts in line with this tick's pairs, which must be sorted.
    pub fn update(
        &mut self,
        state: &mut State,
        motions: &[MotionBounds],
        pairs: &[[Slot; 2]],
        settings: &Solver,
        parallel: Parallelism,
    ) {
        profiling::scope!("Narrow phase");
        let inputs = Inputs {
            bodies: &state.bodies,
            motions,
            use_contact_cache: settings.contact_cache,
        };

        // The pairs with a compound or a mesh share equally what the others leave of the budget. Few ticks come near
        // enough to it to count them.
        let part_pair_share = LazyLock::new(|| {
            let has_parts = |pair: &&[Slot; 2]| pair.iter().any(|slot| !motions[slot.index()].has_one_part);
            let sharing = pairs.iter().filter(has_parts).count();
            1 + MAX_PAIRS.saturating_sub(pairs.len()) / sharing
        });
        let is_over_share = |count: usize| count.saturating_mul(pairs.len()) > MAX_PAIRS && count > *part_pair_share;

        let tasks = parallel.for_each_range(pairs.len(), MIN_PAIRS_PER_TASK, &mut self.tasks, |range, task| {
            // Find the parts of the old lists that fall to this task.
            let owned = owned_pairs(pairs, &range);
            let first_contact = state
                .contacts
                .live
                .partition_point(|contact| contact.bodies < owned.start);
            let end_contact = state
                .contacts
                .live
                .partition_point(|contact| contact.bodies < owned.end);
            let first_distance = self.distances.partition_point(|cached| cached.key.bodies < owned.start);

            task.mid_phase.clear();
            task.is_over_budget = false;
            for &pair in &pairs[range] {
                let outcome = task.mid_phase.add_pair(pair, inputs.bodies, motions, is_over_share);
                task.is_over_budget |= outcome.is_err();
            }
            let old_contacts = &state.contacts.live[first_contact..end_contact];
            task.merge(old_contacts, &self.distances[first_distance..], inputs);
        });

        self.is_over_budget = tasks.iter().any(|task| task.is_over_budget);

        // The tasks are in order, so their lists end to end are sorted, whatever the number of threads.
        parallel.concatenate(&mut state.contacts.live, tasks, |task| &mut task.contacts);
        parallel.concatenate(&mut self.distances, tasks, |task| &mut task.distances);
    }
}

/// The span of all possible pairs that goes with a range of this tick's. The spans of the tasks leave no gaps, so each
/// old contact has an owner even if its bodies are asleep and are not a pair.
fn owned_pairs(pairs: &[[Slot; 2]], range: &Range<usize>) -> Range<[Slot; 2]> {
    let pair_at = |index: usize| pairs.get(index).copied().unwrap_or([Slot(u32::MAX); 2]);
    let start = if range.start == 0 {
        [Slot(0); 2]
    } else {
        pair_at(range.start)
    };
    start..pair_at(range.end)
}

impl Task {
    /// Makes this tick's contacts and distances for the task's keys, from those of the last tick.
    fn merge(&mut self, old_contacts: &[Contact], old_distances: &[CachedDistance], inputs: Inputs) {
        let mut old_contacts = old_contacts.iter().peekable();
        let mut old_distances = old_distances.iter().peekable();
        let is_inactive = |contact: &Contact| {
            contact
                .bodies
                .iter()
                .all(|slot| !inputs.motions[slot.index()].is_active)
        };
        self.contacts.clear();
        self.distances.clear();

        for &key in self.mid_phase.keys() {
            // An old contact with no key has ended, unless the broad phase left it out for having no active body.
            while let Some(unlisted) = old_contacts.next_if(|contact| contact.key() < key) {
                if is_inactive(unlisted) {
                    self.contacts.push(*unlisted);
                }
            }

            let motions @ [a, b] = [
                &inputs.motions[key.bodies[0].index()],
                &inputs.motions[key.bodies[1].index()],
            ];
            let old_contact = old_contacts.next_if(|contact| contact.key() == key);
            if let Some(old_contact) = old_contact
                && inputs.use_contact_cache
            {
                // The old points are good enough if they will still be within the limit at the end of this tick.
                let contact = self.contacts.push_mut(*old_contact);
                contact.drift += a.drift + b.drift + MIN_DRIFT_PER_TICK;
                if contact.drift + a.reach + b.reach < a.max_drift.min(b.max_drift) {
                    contact.extrapolate(
                        [a.last_translation, b.last_translation],
                        [a.last_rotation, b.last_rotation],
                    );
                } else {
                    find_points(contact, inputs.bodies, motions);
                }
            } else {
                // Skip parts that cannot have come near enough since they were last measured.
                let distance = distance_lower_bound(&mut old_distances, key, motions);
                if distance >= SPECULATIVE_MARGIN + CACHED_DISTANCE_ERROR + a.reach + b.reach {
                    self.distances.push(CachedDistance { key, distance });
                    continue;
                }

                let contact = self.contacts.push_mut(Contact::new(key));
                let distance = find_points(contact, inputs.bodies, motions);
                self.distances.push(CachedDistance { key, distance });
            }

            // A contact is large, so it is built in place and taken back if it has no points.
            self.contacts.pop_if(|contact| contact.point_count == 0);
        }

        // The old contacts after the last key are unlisted too.
        self.contacts
            .extend(old_contacts.filter(|contact| is_inactive(contact)));
    }
}

/// Runs collision detection for a contact, and returns a lower bound on the distance between its parts.
#[inline]
fn find_points(contact: &mut Contact, bodies: &[BodyState], [a, b]: [&MotionBounds; 2]) -> f32 {
    let relative_displacement = b.displacement - a.displacement;
    contact.update(contact.body_states(bodies), relative_displacement, a.contact_margin(b))
}

/// Advances through the cached distances to a key, and returns its distance less what the bodies have moved since.
/// Without one, nothing is known, and it returns the lowest number.
#[inline]
fn distance_lower_bound(
    distances: &mut Peekable<slice::Iter<CachedDistance>>,
    key: ContactKey,
    [a, b]: [&MotionBounds; 2],
) -> f32 {
    while distances.next_if(|cached| cached.key < key).is_some() {}
    match distances.next_if(|cached| cached.key == key) {
        Some(cached) => cached.distance - a.drift - b.drift,
        None => f32::MIN,
    }
}
