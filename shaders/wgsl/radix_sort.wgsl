// One round of a stable radix sort, which orders keys and their values by one byte of the key.
//
// The items are cut into tiles, one for each workgroup. `count_digits` makes a histogram of each tile. `scatter` then
// finds from all the histograms where its tile's items of each digit start, and moves them there in order.

// A workgroup has one thread for each value of a digit. It mirrors `THREADS` in `radix_sort.rs`.
const THREADS = 256u;
const MASK_WORDS = THREADS / 32u;

// The lowest bit of this round's digit.
@group(0) @binding(0) var<uniform> shift: u32;
// It is bound at exactly the number of items.
@group(0) @binding(1) var<storage, read> keys: array<u32>;
// The number of items, by tile and then digit.
@group(0) @binding(2) var<storage, read_write> histograms: array<u32>;
@group(0) @binding(3) var<storage, read> values: array<u32>;
@group(0) @binding(4) var<storage, read_write> sorted_keys: array<u32>;
@group(0) @binding(5) var<storage, read_write> sorted_values: array<u32>;

var<workgroup> tile_histogram: array<atomic<u32>, THREADS>;
// For each digit, the number of items in all tiles.
var<workgroup> totals: array<u32, THREADS>;
// For each digit, where this tile's next item goes.
var<workgroup> next_places: array<u32, THREADS>;
// For each digit, a bit for each thread whose item in the present row has that digit.
var<workgroup> digit_masks: array<array<atomic<u32>, MASK_WORDS>, THREADS>;

fn digit_of(key: u32) -> u32 {
    return (key >> shift) % THREADS;
}

// Returns the number of rows in a tile. A row has one item for each thread.
fn rows_per_tile(tile_count: u32) -> u32 {
    return (arrayLength(&keys) - 1u) / (tile_count * THREADS) + 1u;
}

@compute @workgroup_size(THREADS)
fn count_digits(
    @builtin(workgroup_id) tile: vec3u,
    @builtin(num_workgroups) tile_count: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    let rows = rows_per_tile(tile_count.x);
    for (var row = 0u; row < rows; row++) {
        let item = (tile.x * rows + row) * THREADS + thread;
        if item < arrayLength(&keys) {
            atomicAdd(&tile_histogram[digit_of(keys[item])], 1u);
        }
    }
    workgroupBarrier();
    histograms[tile.x * THREADS + thread] = atomicLoad(&tile_histogram[thread]);
}

// Sets where a tile's first item of one digit goes: after all lower digits, and after the earlier tiles' share of it.
fn find_first_place(tile: u32, tile_count: u32, digit: u32) {
    var total = 0u;
    var place = 0u;
    for (var other = 0u; other < tile_count; other++) {
        let count = histograms[other * THREADS + digit];
        total += count;
        place += select(0u, count, other < tile);
    }
    totals[digit] = total;
    workgroupBarrier();

    for (var lower = 0u; lower < digit; lower++) {
        place += totals[lower];
    }
    next_places[digit] = place;
}

// Returns how many threads before one have a digit in the present row.
fn rank_in_row(digit: u32, thread: u32) -> u32 {
    let lower_bits = (1u << (thread % 32u)) - 1u;
    var rank = countOneBits(atomicLoad(&digit_masks[digit][thread / 32u]) & lower_bits);
    for (var word = 0u; word < thread / 32u; word++) {
        rank += countOneBits(atomicLoad(&digit_masks[digit][word]));
    }
    return rank;
}

@compute @workgroup_size(THREADS)
fn scatter(
    @builtin(workgroup_id) tile: vec3u,
    @builtin(num_workgroups) tile_count: vec3u,
    @builtin(local_invocation_index) thread: u32,
) {
    find_first_place(tile.x, tile_count.x, thread);

    let rows = rows_per_tile(tile_count.x);
    for (var row = 0u; row < rows; row++) {
        // Each thread marks the digit of its item.
        let item = (tile.x * rows + row) * THREADS + thread;
        let has_item = item < arrayLength(&keys);
        var key = 0u;
        if has_item {
            key = keys[item];
            atomicOr(&digit_masks[digit_of(key)][thread / 32u], 1u << (thread % 32u));
        }
        workgroupBarrier();

        // Items of one digit keep their order, which makes the sort stable.
        if has_item {
            let place = next_places[digit_of(key)] + rank_in_row(digit_of(key), thread);
            sorted_keys[place] = key;
            sorted_values[place] = values[item];
        }
        workgroupBarrier();

        // Each thread moves one digit's place past this row, and clears its mask for the next.
        for (var word = 0u; word < MASK_WORDS; word++) {
            next_places[thread] += countOneBits(atomicExchange(&digit_masks[thread][word], 0u));
        }
        workgroupBarrier();
    }
}
