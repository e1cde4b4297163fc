//! The mid phase: from pairs of bodies to the pairs of their convex parts that may touch in this tick.

use super::MotionBounds;
use crate::body::{BodyState, Slot};
use crate::broad_phase::OverBudget;
use crate::collide::{Convex, PartId, TriangleCull};
use crate::contact::ContactKey;

/// The pairs of parts of some consecutive pairs of bodies.
#[derive(Debug, Default)]
pub(super) struct MidPhase {
    keys: Vec<ContactKey>,
    /// The parts of one body that are near one part of another.
    near_parts: Vec<PartId>,
}

impl MidPhase {
    pub fn clear(&mut self) {
        self.keys.clear();
    }

    /// The pairs of parts. They are sorted if the pairs of bodies were.
    pub fn keys(&self) -> &[ContactKey] {
        &self.keys
    }

    /// Appends the pairs of parts of two bodies. It leaves out those that would bring their number over the bodies'
    /// share of the budget.
    #[inline]
    pub fn add_pair(
        &mut self,
        pair: [Slot; 2],
        bodies: &[BodyState],
        motions: &[MotionBounds],
        is_over_share: impl Fn(usize) -> bool,
    ) -> Result<(), OverBudget> {
        // For two convex bodies, the broad phase has already made the only test there is.
        if pair.iter().all(|slot| motions[slot.index()].has_one_part) {
            self.keys.push(ContactKey {
                bodies: pair,
                parts: [PartId(0); 2],
            });
            return Ok(());
        }

        // Each part of the body that has fewer queries the tree of the other.
        let part_counts = pair.map(|slot| bodies[slot.index()].blueprint.collider.parts.len());
        let is_swapped = part_counts[0] > part_counts[1];
        let slots = if is_swapped { [pair[1], pair[0]] } else { pair };
        let bodies = slots.map(|slot| &bodies[slot.index()]);
        let motions = slots.map(|slot| &motions[slot.index()]);

        let first_key = self.keys.len();
        let mut outcome = Ok(());
        'listing: for own in bodies[0].blueprint.collider.part_ids() {
            self.find_near_parts(own, bodies, motions);
            for &other in &self.near_parts {
                if is_over_share(self.keys.len() - first_key + 1) {
                    outcome = Err(OverBudget);
                    break 'listing;
                }
                let parts = if is_swapped { [other, own] } else { [own, other] };
                self.keys.push(ContactKey { bodies: pair, parts });
            }
        }

        // The tree gives the parts in its own order.
        self.keys[first_key..].sort_unstable_by_key(|key| u64::from(key.parts[0].0) << 32 | u64::from(key.parts[1].0));
        outcome
    }

    /// Finds the parts of the second body that one part of the first may touch.
    fn find_near_parts(&mut self, own: PartId, [simple, complex]: [&BodyState; 2], [a, b]: [&MotionBounds; 2]) {
        let part = simple.part(own);
        let displacement = a.displacement - b.displacement;
        let mut margin = a.contact_margin(b);

        // Bodies that hardly move keep their contacts and distances, which costs less than culling.
        let is_moving = a.reach + b.reach >= a.max_drift.min(b.max_drift);
        let cull = if is_moving && complex.blueprint.collider.topology.is_some() {
            margin -= a.angular_reach * idle_share_of_spin(simple);
            TriangleCull::new(complex.posed(), &part, displacement, margin)
        } else {
            None
        };

        self.near_parts.clear();
        let bounds = part.bounds().grown(margin);
        complex
            .posed()
            .visit_parts_hit_by(bounds, displacement, |other| self.near_parts.push(other));
        if let Some(cull) = cull {
            cull.retain(&mut self.near_parts);
        }
    }
}

/// The share of a body's spin that brings it no nearer to anything. For a capsule that rolls like a log, it is all.
fn idle_share_of_spin(body: &BodyState) -> f32 {
    let [only] = &*body.blueprint.collider.parts else {
        return 0.0;
    };
    match (&only.convex, body.angular_velocity.normalized()) {
        (Convex::Capsule { .. }, Some(spin_axis)) => 1.0 - spin_axis.cross(body.part(PartId(0)).axes.y).length(),
        _ => 0.0,
    }
}
