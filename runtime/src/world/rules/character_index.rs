//! Finding the characters that are near a push or a hitbox, without measuring the distance to each.

use crate::character::CharacterHandle;
use crate::world::characters::Characters;

/// The characters sorted along X, as in sweep and prune. Some have no body, so the broad phase cannot find them.
///
/// No rule moves a character's root, so the index holds for all the rules of a tick. It is built when first needed.
#[derive(Debug, Default)]
pub(in crate::world) struct CharacterIndex {
    sorted: Vec<Indexed>,
    is_current: bool,
    found: Vec<Indexed>,
}

#[derive(Clone, Copy, Debug)]
struct Indexed {
    x: f32,
    /// The character's position in the world's order.
    order: usize,
    handle: CharacterHandle,
}

impl CharacterIndex {
    pub fn invalidate(&mut self) {
        self.is_current = false;
    }

    /// The characters whose feet are within `radius` of `x` along the X axis, in the world's order.
    pub fn near(
        &mut self,
        characters: &Characters,
        x: f32,
        radius: f32,
    ) -> impl Iterator<Item = CharacterHandle> + use<'_> {
        if !self.is_current {
            self.rebuild(characters);
        }

        let first = self.sorted.partition_point(|each| each.x - x < -radius);
        let in_range = self.sorted[first..].iter().take_while(|each| each.x - x <= radius);
        self.found.clear();
        self.found.extend(in_range);
        self.found.sort_unstable_by_key(|each| each.order);
        self.found.iter().map(|each| each.handle)
    }

    fn rebuild(&mut self, characters: &Characters) {
        self.sorted.clear();
        for (order, entry) in characters.iter().enumerate() {
            self.sorted.push(Indexed {
                x: entry.item.state.root().position.x,
                order,
                handle: entry.handle,
            });
        }
        self.sorted.sort_unstable_by(|one, other| one.x.total_cmp(&other.x));
        self.is_current = true;
    }
}
