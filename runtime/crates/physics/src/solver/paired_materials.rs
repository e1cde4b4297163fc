//! Finds the values that the materials of two touching bodies have of their own.

use crate::body::Slot;
use crate::live_set::LiveSet;
use crate::pair_table::MaterialId;
use crate::settings::PairValues;
use crate::{PairTable, State};

/// The world's table of pairs, and each body's place in it. With no pairs it holds nothing and costs nothing.
#[derive(Debug, Default)]
pub(crate) struct PairedMaterials {
    pub table: PairTable,
    /// Indexed by slot. It is a cache, which a change of the table makes stale until the live set is rebuilt.
    ids: Vec<Option<MaterialId>>,
}

impl PairedMaterials {
    /// Looks up the materials of the bodies that may have changed. It must be called in every tick.
    pub fn update(&mut self, state: &State, live: &LiveSet) {
        let Some(pairs) = self.table.sorted() else {
            return;
        };

        self.ids.resize(state.bodies.len(), None);
        for slot in live.retired().iter().chain(live.bodies()) {
            let material = &state.bodies[slot.index()].blueprint.authored.material;
            self.ids[slot.index()] = pairs.id(material);
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.table.sorted().is_none()
    }

    pub fn has_restitution(&self) -> bool {
        self.table.sorted().is_some_and(|pairs| pairs.has_restitution())
    }

    /// The values that hold between two bodies in place of the combining rules, if there are any.
    #[inline]
    pub fn between(&self, [a, b]: [Slot; 2]) -> Option<&PairValues> {
        self.table.sorted()?.values(self.ids[a.index()]?, self.ids[b.index()]?)
    }
}
