//! Sorting constraints into colours. No two of one colour share a dynamic body, so they can be solved at once.

use feelwright_math::wide::WIDTH;

use super::body_gather::Members;
use super::solver_bodies::Party;
use crate::parallel::Parallelism;

/// Constraints that find no free colour share this last one, and are solved one by one.
const CROWDED: usize = u32::BITS as usize;

/// Constraints of one sort, in bundles. Within a colour, only those of one `Class` share a bundle.
#[derive(Debug)]
pub(super) struct Colours<Class, Bundle> {
    /// By colour: the bundles of each class.
    filling: Vec<Vec<(Class, Vec<Members>)>>,
    /// In order of colour. Those after the last colour's end are spare.
    bundles: Vec<Bundle>,
    ends: Vec<usize>,
    /// Of one colour's bundles: a stretch of the constraints, a class and a place in that.
    ranks: Vec<(u32, u32, u32)>,
}

impl<Class, Bundle> Default for Colours<Class, Bundle> {
    fn default() -> Self {
        Self {
            filling: (0..=CROWDED).map(|_| Vec::new()).collect(),
            bundles: Vec::new(),
            ends: Vec::new(),
            ranks: Vec::new(),
        }
    }
}

impl<Class: Copy + Ord, Bundle: Default + Send> Colours<Class, Bundle> {
    /// `taken` has, by mover, a bit for each colour that it is in.
    #[inline]
    pub fn add(&mut self, place: u32, class: Class, pair: [&Party; 2], taken: &mut [u32]) {
        let [a, b] = pair.map(|it| if it.is_dynamic { it.mover.index() } else { 0 });
        let free = !(taken[a] | taken[b]);
        // Those with what cannot give way are solved last, so that nothing is left pushed into the ground.
        let colour = if (a == 0 || b == 0) && free != 0 {
            free.ilog2()
        } else {
            free.trailing_zeros()
        };
        [a, b]
            .into_iter()
            .for_each(|mover| taken[mover] |= 1u32.checked_shl(colour).unwrap_or(0));
        taken[0] = 0;
        let classes = &mut self.filling[colour as usize];
        let own = classes
            .binary_search_by_key(&class, |(own, _)| *own)
            .unwrap_or_else(|own| {
                classes.insert(own, (class, Vec::new()));
                own
            });
        let (all, width) = (&mut classes[own].1, if colour as usize == CROWDED { 1 } else { WIDTH });
        match all.last_mut().filter(|last| usize::from(last.filled) < width) {
            Some(last) => last.add(place, pair),
            None => all.push_mut(Members::default()).add(place, pair),
        }
    }

    /// Ends the adding. `seat` gives a bundle its members.
    pub fn close(&mut self, seat: impl Fn(&mut Bundle, Class, Members)) {
        self.ends.clear();
        let mut count = 0;
        for classes in &mut self.filling {
            // Their order within a colour changes nothing. In the order of the bodies, each thread keeps to its own.
            self.ranks.clear();
            for (own, (_, all)) in classes.iter().enumerate() {
                self.ranks.extend(
                    all.iter()
                        .enumerate()
                        .map(|(place, it)| (it.places[0] >> 8, own as u32, place as u32)),
                );
            }
            if self.ends.len() != CROWDED {
                self.ranks.sort_unstable();
            }
            self.bundles
                .resize_with(self.bundles.len().max(count + self.ranks.len()), Bundle::default);
            for (bundle, &(_, own, place)) in self.bundles[count..].iter_mut().zip(&self.ranks) {
                let (class, all) = &classes[own as usize];
                seat(bundle, *class, all[place as usize]);
            }
            classes.iter_mut().for_each(|(_, all)| all.clear());
            count += self.ranks.len();
            self.ends.push(count);
        }
    }

    pub fn all(&mut self) -> &mut [Bundle] {
        &mut self.bundles[..self.ends.last().copied().unwrap_or(0)]
    }

    /// Calls `work` with all the bundles, a colour at a time. Parts of one colour may be on other threads.
    pub fn in_order(&mut self, parallel: Parallelism, work: impl Fn(&mut [Bundle]) + Sync) {
        const LEAST: usize = 12;
        if !parallel.is_enabled() {
            return Some(self.all())
                .into_iter()
                .filter(|all| !all.is_empty())
                .for_each(work);
        }
        let mut start = 0;
        for (colour, end) in self.ends.iter().enumerate() {
            let bundles = &mut self.bundles[std::mem::replace(&mut start, *end)..*end];
            match colour {
                _ if bundles.is_empty() => {}
                CROWDED => work(bundles),
                _ => parallel.for_each_chunk(bundles, LEAST, |_, part| work(part)),
            }
        }
    }
}
