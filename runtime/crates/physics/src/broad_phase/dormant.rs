//! The dormant bodies of the broad phase. Their bounds never change, so every method keeps them in one tree, which
//! costs a tick nothing until a live body comes near.

use super::{OverBudget, Propose, Proxies, Proxy};
use crate::body::Slot;
use crate::slots::SlotTree;

#[derive(Debug, Default)]
pub(super) struct DormantBodies {
    /// Holds the bodies' own bounds.
    pub tree: SlotTree,
    /// The slots whose leaves the last update inserted, replaced or removed.
    pub changed: Vec<Slot>,
}

impl DormantBodies {
    /// Takes in the bodies that have been retired, and gives up those that are live.
    pub fn update(&mut self, proxies: Proxies) {
        self.changed.clear();
        self.tree
            .truncate(proxies.by_slot.len(), |slot| self.changed.push(slot));
        for &slot in proxies.live {
            if self.tree.remove(slot) {
                self.changed.push(slot);
            }
        }

        // A restore retires every dormant body again, and most of them are where they were.
        for &slot in proxies.retired {
            let bounds = proxies.get(slot).map(|proxy| &proxy.bounds);
            if bounds == self.tree.bounds(slot) {
                continue;
            }
            self.tree.remove(slot);
            if let Some(bounds) = bounds {
                self.tree.insert(slot, *bounds);
            }
            self.changed.push(slot);
        }
    }

    /// Proposes each active body among `live` with the dormant bodies that it overlaps.
    pub fn propose_pairs(&self, live: &[Proxy], proxies: Proxies, mut propose: impl Propose) -> Result<(), OverBudget> {
        for proxy in live.iter().filter(|proxy| proxy.is_active) {
            let mut outcome = Ok(());
            let visit = |slot| {
                if let Some(dormant) = proxies.get(slot)
                    && outcome.is_ok()
                {
                    outcome = propose(proxy, dormant);
                }
            };
            self.tree.query(|bounds| bounds.overlaps(&proxy.bounds), visit);
            outcome?;
        }
        Ok(())
    }
}
