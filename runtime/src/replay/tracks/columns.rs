//! Lossless compression of columns of 32-bit words, as text.
//!
//! Each column is stored as one byte, which says how many times its words were replaced by their differences, and then
//! as four byte planes, lowest first. The columns are deflated together with zlib's header and checksum, and the result
//! is written in Z85, which is denser than base64 and has no character that RON escapes. Files hold this layout, so
//! it never changes.

use miniz_oxide::deflate::core::{
    CompressionStrategy, CompressorOxide, TDEFLFlush, compress_to_output, create_comp_flags_from_zip_params,
};
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;

/// Second differences suit a smooth curve, first differences a counter or a random walk, and none suit noise.
const MAX_DIFFERENCE_ORDER: u8 = 2;

const DEFLATE_LEVEL: i32 = 6;
const ZLIB_WINDOW_BITS: i32 = 15;

/// Compresses columns that are as long as each other.
pub(super) fn compress(columns: &[Vec<u32>]) -> String {
    let mut bytes = Vec::new();
    for column in columns {
        let candidates = (0..=MAX_DIFFERENCE_ORDER).map(|order| (order, residuals(column, order)));
        let (order, words) = candidates
            .min_by_key(|(_, words)| entropy_bits(words))
            .expect("there is an order to try");

        bytes.push(order);
        for plane in 0..size_of::<u32>() {
            bytes.extend(words.iter().map(|word| word.to_le_bytes()[plane]));
        }
    }

    // Residuals have runs but no longer patterns, and searching for those is slow.
    let strategy = CompressionStrategy::RLE as i32;
    let flags = create_comp_flags_from_zip_params(DEFLATE_LEVEL, ZLIB_WINDOW_BITS, strategy);
    let mut deflated = Vec::new();
    compress_to_output(&mut CompressorOxide::new(flags), &bytes, TDEFLFlush::Finish, |block| {
        deflated.extend_from_slice(block);
        true
    });
    z85::encode(deflated)
}

/// Reads back `column_count` columns of `length` words. It never inflates more bytes than those take.
pub(super) fn decompress(text: &str, column_count: usize, length: usize) -> Result<Vec<Vec<u32>>, String> {
    let column_bytes = 1 + size_of::<u32>() * length;
    let expected_bytes = column_count * column_bytes;

    let deflated = z85::decode(text).map_err(|error| format!("its data is not Z85 text ({error})"))?;
    let bytes = decompress_to_vec_zlib_with_limit(&deflated, expected_bytes)
        .ok()
        .filter(|bytes| bytes.len() == expected_bytes)
        .ok_or_else(|| format!("its data does not unpack to {length} commands"))?;

    let mut columns = Vec::new();
    for column in bytes.chunks_exact(column_bytes) {
        let order = column[0];
        if order > MAX_DIFFERENCE_ORDER {
            return Err(format!("its data has differences of order {order}"));
        }
        let word_at = |row: usize| u32::from_le_bytes(std::array::from_fn(|plane| column[1 + plane * length + row]));
        columns.push(integrate((0..length).map(word_at).collect(), order));
    }
    Ok(columns)
}

/// A column's differences of some order, arranged so that their high bytes vary little.
fn residuals(column: &[u32], order: u8) -> Vec<u32> {
    let mut words = column.to_vec();
    for _ in 0..order {
        let mut previous = 0;
        for word in &mut words {
            let current = *word;
            *word = current.wrapping_sub(previous);
            previous = current;
        }
    }

    // Moving the sign to the lowest bit gives a float's exponent the top byte. A difference is zigzag coded.
    for word in &mut words {
        *word = word.rotate_left(1);
        if order > 0 && *word & 1 == 1 {
            *word ^= !1;
        }
    }
    words
}

/// The inverse of [`residuals`].
fn integrate(mut words: Vec<u32>, order: u8) -> Vec<u32> {
    for word in &mut words {
        if order > 0 && *word & 1 == 1 {
            *word ^= !1;
        }
        *word = word.rotate_right(1);
    }

    for _ in 0..order {
        let mut sum = 0_u32;
        for word in &mut words {
            sum = sum.wrapping_add(*word);
            *word = sum;
        }
    }
    words
}

/// The Shannon entropy of the words' four byte planes, which is about the size that they deflate to.
fn entropy_bits(words: &[u32]) -> u64 {
    let mut histograms = [[0_u32; 256]; size_of::<u32>()];
    for word in words {
        for (histogram, byte) in histograms.iter_mut().zip(word.to_le_bytes()) {
            histogram[usize::from(byte)] += 1;
        }
    }

    let counts = histograms.as_flattened().iter().filter(|count| **count > 0);
    let bits_for = |count: &u32| f64::from(*count) * (words.len() as f64 / f64::from(*count)).log2();
    counts.map(bits_for).sum::<f64>() as u64
}
