//! The spatial hash grid. Its cells are sized to the typical body.

use feelwright_math::Vec3;

use super::Proxy;

/// A body that covers more cells than this, such as the ground, is tried against every other.
const MOST_CELLS: f32 = 64.0;

#[derive(Debug, Default)]
pub(super) struct Grid {
    widths: Vec<f32>,
    /// A cell's hash and a place among the proxies.
    entries: Vec<(u32, u32)>,
}

impl Grid {
    pub fn propose(&mut self, proxies: &[Proxy], propose: &mut impl FnMut(&Proxy, &Proxy)) {
        let Self { widths, entries } = self;
        widths.clear();
        widths.extend(
            proxies
                .iter()
                .map(|proxy| proxy.bounds.half())
                .map(|half| 2.0 * half.x.max(half.y).max(half.z)),
        );
        if widths.is_empty() {
            return;
        }
        let per_metre = 1.0 / (1.5 * *widths.select_nth_unstable_by(proxies.len() / 2, f32::total_cmp).1);
        let cell = |point: Vec3| (point * per_metre).map(f32::floor);
        entries.clear();
        for (place, proxy) in (0..).zip(proxies) {
            let (low, high) = (cell(proxy.bounds.min), cell(proxy.bounds.max));
            let count = high - low + Vec3::ONE;
            if !(..=MOST_CELLS).contains(&(count.x * count.y * count.z)) {
                proxies
                    .iter()
                    .filter(|other| other.slot != proxy.slot)
                    .for_each(|other| propose(proxy, other));
                continue;
            }
            let cells = |axis: usize, factor: i32| {
                (low[axis] as i32..=high[axis] as i32).map(move |it| it.wrapping_mul(factor))
            };
            for (x, y) in cells(0, 0x2c1b_3c6d).flat_map(|x| cells(1, 0x297a_2d39).map(move |y| (x, y))) {
                entries.extend(cells(2, 0x5bd1_e995).map(|z| (x.wrapping_add(y).wrapping_add(z) as u32, place)));
            }
        }
        entries.sort_unstable();
        entries.dedup();
        for cell in entries.chunk_by(|one, other| one.0 == other.0) {
            for (first, (_, a)) in cell.iter().enumerate() {
                cell[first + 1..]
                    .iter()
                    .for_each(|(_, b)| propose(&proxies[*a as usize], &proxies[*b as usize]));
            }
        }
    }
}
