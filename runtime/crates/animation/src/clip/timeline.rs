//! Finding the keys around a time: in one channel, or in eight channels with a single search.
//!
//! A search gives the number of keys that are at or before the time. It needs no cursor, so seeking costs no more than
//! playing, and characters that share a clip keep nothing of their own.

use feelwright_math::wide::WIDTH;

/// How many of a timeline's times one [`RankBlock`] covers.
const BLOCK_TIMES: usize = u32::BITS as usize;

/// A search index for a list of times, which is in order and not empty.
///
/// The list's span is cut into as many equal buckets as it has times, and a search looks in one bucket only.
#[derive(Clone, Debug)]
pub(super) struct Buckets {
    /// The index of each bucket's first time, and then the number of times.
    starts: Vec<u32>,
}

impl Buckets {
    pub fn new(times: &[f32]) -> Self {
        // The index is built with the function that searches use, so the two cannot round differently.
        let first_in = |bucket| times.partition_point(|time| bucket_at(times, *time) < bucket) as u32;
        Self {
            starts: (0..=times.len()).map(first_in).collect(),
        }
    }

    /// How many of the indexed `times` are at or before `time`.
    #[inline]
    pub fn passed(&self, times: &[f32], time: f32) -> usize {
        let bucket = bucket_at(times, time);
        let start = self.starts[bucket] as usize;
        let end = self.starts[bucket + 1] as usize;

        // Nearly every bucket has at most two times, which are counted without a branch. A time that belongs to a
        // later bucket is after this one, and so adds nothing.
        if let Some([first, second]) = times.get(start..start + 2)
            && end - start <= 2
        {
            return start + usize::from(*first <= time) + usize::from(*second <= time);
        }
        start + times[start..end].partition_point(|key_time| *key_time <= time)
    }

    pub fn size_in_bytes(&self) -> usize {
        size_of_val(&self.starts[..])
    }
}

/// The bucket that a time falls in. The cast saturates, so a time before the first is in bucket 0.
#[inline]
fn bucket_at(times: &[f32], time: f32) -> usize {
    let count = times.len();
    let fraction = (time - times[0]) / (times[count - 1] - times[0]);
    ((fraction * count as u32 as f32) as u32 as usize).min(count - 1)
}

/// The key times of several channels, merged.
#[derive(Debug)]
pub(super) struct Timeline {
    times: Vec<f32>,
    buckets: Buckets,
}

impl Timeline {
    /// Indexes some times, which are in order. There is at least one.
    pub fn new(times: Vec<f32>) -> Self {
        Self {
            buckets: Buckets::new(&times),
            times,
        }
    }

    /// How many of the times are at or before `time`.
    #[inline]
    pub fn passed(&self, time: f32) -> usize {
        self.buckets.passed(&self.times, time)
    }
}

/// Merges lists of times that are each in order. A time comes up as often as it does in the list that has it most.
pub(super) fn merge_times<'a>(lists: impl IntoIterator<Item = &'a [f32]>) -> Vec<f32> {
    // Number the repeats of each time, so that only those of other lists count as duplicates. Adding 0 turns -0 into 0.
    let mut numbered: Vec<(f32, usize)> = Vec::new();
    let mut previous_list: &[f32] = &[];
    for list in lists {
        if list != previous_list {
            for run in list.chunk_by(|one, other| one == other) {
                numbered.extend((0..run.len()).map(|repeat| (run[0] + 0.0, repeat)));
            }
        }
        previous_list = list;
    }

    numbered.sort_by(|one, other| one.0.total_cmp(&other.0).then(one.1.cmp(&other.1)));
    numbered.dedup();
    numbered.into_iter().map(|(time, _)| time).collect()
}

/// Converts a place on a timeline to a place in each of eight channels, whose times are all on that timeline.
///
/// It is a bit vector with rank for each lane, at two bits for each of the timeline's times.
#[derive(Debug)]
pub(super) struct KeyRanks(Vec<RankBlock>);

#[derive(Clone, Copy, Debug, Default)]
struct RankBlock {
    /// How many keys each lane has in the blocks before this one.
    earlier_keys: [u32; WIDTH],
    /// For each lane, a bit for each of the block's times, which is set if the lane has a key there.
    has_key: [u32; WIDTH],
}

impl KeyRanks {
    /// Takes each lane's key times. A lane may have none.
    pub fn new(timeline: &Timeline, lanes: [&[f32]; WIDTH]) -> Self {
        let mut blocks = vec![RankBlock::default(); timeline.times.len() / BLOCK_TIMES + 1];
        for (lane, key_times) in lanes.into_iter().enumerate() {
            let mut keys = 0;
            for (index, block) in blocks.iter_mut().enumerate() {
                block.earlier_keys[lane] = keys as u32;
                let block_times = timeline.times[index * BLOCK_TIMES..].iter().take(BLOCK_TIMES);
                for (bit, time) in block_times.enumerate() {
                    if key_times.get(keys) == Some(time) {
                        block.has_key[lane] |= 1 << bit;
                        keys += 1;
                    }
                }
            }
        }
        Self(blocks)
    }

    /// How many of each lane's keys are among the first `passed` times of the timeline.
    #[inline(always)]
    pub fn passed_keys(&self, passed: usize) -> [u32; WIDTH] {
        let block = &self.0[passed / BLOCK_TIMES];
        let passed_bits = (1 << (passed % BLOCK_TIMES)) - 1;

        let mut keys = block.earlier_keys;
        for (keys, has_key) in keys.iter_mut().zip(block.has_key) {
            *keys += (has_key & passed_bits).count_ones();
        }
        keys
    }
}
