//! The spatial hash grid broad phase.
//!
//! A point `p` is in the cell `⌊p / size⌋`, and the cell `(x, y, z)` has the hash `a x + b y + c z`, wrapping. Each
//! body is listed under the hash of every cell that its box covers. Sorting the list brings the bodies of a cell
//! together, so no table is needed. Cells that share a hash only propose a few pairs more.

use feelwright_math::Vec3;

use super::{OverBudget, Propose, Proxy};

/// The size of a cell, in widths of the median body. Such a body then covers at most two cells on each axis. Larger
/// cells list each body fewer times, and propose more pairs that do not overlap. Chosen by trial.
const CELL_SIZE_IN_WIDTHS: f32 = 1.5;
/// A body that covers more cells than this, such as the ground, is tested against every other. Chosen by trial.
const MAX_CELLS_PER_BODY: f32 = 64.0;
/// The factors of the hash. Any large odd numbers with well-mixed bits would do.
const HASH_FACTORS: [i32; 3] = [0x2c1b_3c6d, 0x297a_2d39, 0x5bd1_e995];

/// One body in one cell.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
struct Entry {
    cell_hash: u32,
    /// An index in the list of proxies.
    proxy: u32,
}

/// The grid's buffers. It is built afresh in every tick.
#[derive(Debug, Default)]
pub(super) struct HashGrid {
    widths: Vec<f32>,
    entries: Vec<Entry>,
}

impl HashGrid {
    /// Proposes the pairs that share a cell, once for each cell that they share.
    pub fn propose_pairs(&mut self, proxies: &[Proxy], mut propose: impl Propose) -> Result<(), OverBudget> {
        if proxies.is_empty() {
            return Ok(());
        }
        let cells_per_metre = 1.0 / (CELL_SIZE_IN_WIDTHS * self.median_width(proxies));
        let cell_of = |point: Vec3| (point * cells_per_metre).map(f32::floor);

        // List each body in its cells. A count that is not a number fails the test, as one that is too large does.
        self.entries.clear();
        for (index, proxy) in (0..).zip(proxies) {
            let low = cell_of(proxy.bounds.min);
            let high = cell_of(proxy.bounds.max);
            let counts = high - low + Vec3::ONE;
            if counts.x * counts.y * counts.z <= MAX_CELLS_PER_BODY {
                self.list_in_cells(index, low, high);
            } else {
                for other in proxies.iter().filter(|other| other.slot != proxy.slot) {
                    propose(proxy, other)?;
                }
            }
        }

        // Two cells of one body may share a hash, and the body must not be paired with itself.
        self.entries.sort_unstable();
        self.entries.dedup();

        for cell in self.entries.chunk_by(|a, b| a.cell_hash == b.cell_hash) {
            for (index, a) in cell.iter().enumerate() {
                for b in &cell[index + 1..] {
                    propose(&proxies[a.proxy as usize], &proxies[b.proxy as usize])?;
                }
            }
        }
        Ok(())
    }

    /// The median of the longest sides of the boxes. There must be at least one.
    fn median_width(&mut self, proxies: &[Proxy]) -> f32 {
        let longest_side = |proxy: &Proxy| {
            let half = proxy.bounds.half_extents();
            2.0 * half.x.max(half.y).max(half.z)
        };
        self.widths.clear();
        self.widths.extend(proxies.iter().map(longest_side));

        let (_, median, _) = self.widths.select_nth_unstable_by(proxies.len() / 2, f32::total_cmp);
        *median
    }

    /// Adds an entry for each cell from `low` to `high`, inclusive.
    #[inline]
    fn list_in_cells(&mut self, proxy: u32, low: Vec3, high: Vec3) {
        let hash_terms = |axis: usize| {
            let cells = low[axis] as i32..=high[axis] as i32;
            cells.map(move |cell| cell.wrapping_mul(HASH_FACTORS[axis]))
        };
        for x in hash_terms(0) {
            for y in hash_terms(1) {
                self.entries.extend(hash_terms(2).map(|z| Entry {
                    cell_hash: x.wrapping_add(y).wrapping_add(z) as u32,
                    proxy,
                }));
            }
        }
    }
}
