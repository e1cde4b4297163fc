//! Sorting constraints into colours. No two of one colour share a dynamic body, so they can be solved at once.

use super::lanes::WIDTH;
use super::movers::{Mover, Movers};

/// Constraints that find no free colour share this last one, and are solved one by one.
const CROWDED: usize = u32::BITS as usize;

#[derive(Debug, Default)]
pub(super) struct Colours<T> {
    /// By mover: a bit for each colour that it is in.
    taken: Vec<u32>,
    members: Vec<Vec<T>>,
}

impl<T> Colours<T> {
    pub fn clear(&mut self, movers: &Movers) {
        self.taken.clear();
        self.taken.resize(movers.motions.len(), 0);
        self.members.resize_with(CROWDED + 1, Vec::new);
        self.members.iter_mut().for_each(Vec::clear);
    }

    pub fn add(&mut self, constraint: T, pair: [Mover; 2], movers: &Movers) {
        let dynamic = pair.into_iter().filter(|&mover| movers.is_dynamic(mover));
        let free = !dynamic.clone().fold(0, |taken, mover| taken | self.taken[mover.index()]);
        // Those with what cannot give way are solved last, so that nothing is left pushed into the ground.
        let colour = if dynamic.clone().count() == 1 && free != 0 { free.ilog2() } else { free.trailing_zeros() };
        dynamic.for_each(|mover| self.taken[mover.index()] |= 1u32.checked_shl(colour).unwrap_or(0));
        self.members[colour as usize].push(constraint);
    }

    /// Each colour in order, with how many of its members may share a bundle.
    pub fn each(&mut self) -> impl Iterator<Item = (&mut [T], usize)> {
        self.members
            .iter_mut()
            .enumerate()
            .map(|(colour, members)| (&mut members[..], if colour == CROWDED { 1 } else { WIDTH }))
    }
}
