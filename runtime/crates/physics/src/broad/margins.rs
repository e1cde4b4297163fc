//! The tree broad phase. Each body has a box with room to move in, and is only looked up again when it leaves that.

use super::Proxy;
use super::tree::{NodeId, Tree};
use crate::body::Slot;

/// Around each body, in metres.
const ROOM: f32 = 0.1;
/// And ahead of it, in ticks of its travel.
const AHEAD: f32 = 4.0;

#[derive(Debug, Default)]
pub(super) struct Margins {
    tree: Tree<Slot>,
    /// By slot.
    leaves: Vec<Option<NodeId>>,
    /// By slot: whether its leaf changed in this tick.
    moved: Vec<bool>,
    /// The pairs whose roomy boxes overlap, in order.
    near: Vec<[Slot; 2]>,
    new: Vec<[Slot; 2]>,
}

impl Margins {
    /// It checks itself against the proxies, so it needs no word of a body's removal or of a restored snapshot.
    pub fn propose(
        &mut self,
        proxies: &[Option<Proxy>],
        propose: &mut impl FnMut(&Proxy, &Proxy),
        _: crate::crew::Crew,
    ) {
        let Self { tree, leaves, moved, near, new } = self;
        leaves.resize(leaves.len().max(proxies.len()), None);
        moved.clear();
        for (place, leaf) in leaves.iter_mut().enumerate() {
            let proxy = proxies.get(place).copied().flatten();
            let fits = match (leaf.map(|leaf| tree.bounds(leaf)), proxy) {
                (Some(room), Some(proxy)) => {
                    room.contains(&proxy.bounds)
                        && proxy.bounds.grown(4.0 * ROOM + 2.0 * AHEAD * proxy.travel.length()).contains(&room)
                }
                (room, proxy) => room.is_none() && proxy.is_none(),
            };
            moved.push(!fits);
            if !fits {
                leaf.iter().for_each(|leaf| tree.remove(*leaf));
                *leaf =
                    proxy.map(|proxy| tree.insert(proxy.slot, proxy.bounds.grown(ROOM).swept(proxy.travel * AHEAD)));
            }
        }
        if moved.contains(&true) {
            near.retain(|pair| !pair.iter().any(|slot| moved[slot.index()]));
            for (slot, leaf) in (0..).map(Slot).zip(&*leaves).filter(|(slot, _)| moved[slot.index()]) {
                let Some(room) = leaf.map(|leaf| tree.bounds(leaf)) else { continue };
                // Of two that both moved, the lower finds the pair.
                let found = |other: Slot| {
                    new.extend((slot < other || !moved[other.index()]).then(|| [slot.min(other), slot.max(other)]))
                };
                tree.visit(|bounds| bounds.overlaps(&room), found);
            }
            new.sort_unstable();
            // Merged from the back, so that each moves once.
            let mut old = near.len();
            near.resize(old + new.len(), Default::default());
            while let Some(pair) = new.pop() {
                let place = near[..old].iter().rposition(|it| *it < pair).map_or(0, |it| it + 1);
                near.copy_within(place..old, place + new.len() + 1);
                (near[place + new.len()], old) = (pair, place);
            }
        }
        for [a, b] in near.iter().map(|pair| pair.map(|slot| &proxies[slot.index()])) {
            a.iter().zip(b).for_each(|(a, b)| propose(a, b));
        }
    }
}
