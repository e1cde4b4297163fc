//! What makes a copy of an item more than its values again: its links to presets, its place and its seed.

use feelwright_params::{ParamPath, Value};
use feelwright_runtime::particles::Effect;
use feelwright_runtime::{Origin, World};

use super::{Edit, ItemKind, Project, key};

/// An item as it was when it was copied.
#[derive(Clone)]
pub(super) struct CopiedItem {
    pub path: ParamPath,
    pub value: Value,
    /// The item's text, if it takes any of its values from a preset.
    linked_text: Option<String>,
}

impl CopiedItem {
    pub fn is_linked(&self) -> bool {
        self.linked_text.is_some()
    }

    /// The edit that adds an exact copy at a path, linked to the same presets as the original.
    pub fn added_at(&self, copy: &ParamPath) -> Edit {
        match &self.linked_text {
            Some(text) => Edit::AddAsText {
                path: copy.clone(),
                text: text.clone(),
                value: self.value.clone(),
            },
            None => Edit::Set(copy.clone(), self.value.clone()),
        }
    }
}

impl Project {
    pub(super) fn copy_item(&self, item: &ParamPath) -> Option<CopiedItem> {
        let mut library = self.loader.library().clone();
        Some(CopiedItem {
            path: item.clone(),
            value: self.base_value(item)?.clone(),
            linked_text: library.linked_text(self.file(), self.kind().record(), &self.path_in_preset(item).ok()?),
        })
    }

    /// The edits that give each effect among some new items a seed that no other effect has.
    ///
    /// Two effects with one seed and the same emitters would play in step, particle for particle.
    pub(super) fn seed_edits<'a>(&self, new_items: impl IntoIterator<Item = &'a ParamPath>) -> Vec<Edit> {
        let effects = &self.scene().effects;
        let free_seeds = (0_u32..).filter(|seed| effects.values().all(|effect| effect.seed != *seed));
        let new_effects = new_items
            .into_iter()
            .filter(|item| ItemKind::at(item) == ItemKind::Effect);
        new_effects
            .zip(free_seeds)
            .map(|(effect, seed)| Edit::set(effect.child(key!(Effect.seed)), &seed))
            .collect()
    }

    /// How far the bodies and the heaps among some items reach along X together, in metres.
    pub(super) fn width_of_bodies(&self, items: &[ParamPath]) -> f32 {
        if !items
            .iter()
            .any(|item| matches!(ItemKind::at(item), ItemKind::Body | ItemKind::Heap))
        {
            return 0.0;
        }

        let mut left = f32::INFINITY;
        let mut right = f32::NEG_INFINITY;
        for body in World::new(self.settings()).bodies() {
            // A heap's bodies are called by its name and a number.
            let item = match body.name.rsplit_once(' ') {
                Some((heap, _)) if matches!(body.origin, Origin::Heap(_)) => ItemKind::Heap.path(heap),
                Some(_) | None => ItemKind::Body.path(body.name),
            };
            if items.contains(&item) {
                let [lowest, highest] = body.blueprint.bounds(body.status.pose);
                left = left.min(lowest[0]);
                right = right.max(highest[0]);
            }
        }
        (right - left).max(0.0)
    }
}
