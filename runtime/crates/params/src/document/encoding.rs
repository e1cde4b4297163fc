//! Detects a file's text encoding, so that the file can be saved in the same one.

use std::path::Path;

use crate::Problem;

/// The byte order mark (BOM), as a UTF-16 code unit and in UTF-8.
const UTF16_BOM: u16 = 0xfeff;
const UTF8_BOM: &[u8] = b"\xef\xbb\xbf";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Encoding {
    Utf8,
    Utf8WithBom,
    Utf16LittleEndian,
    Utf16BigEndian,
}

impl Encoding {
    /// The encoding that a file's byte order mark announces. A file without one is taken to be UTF-8.
    pub fn detect(bytes: &[u8]) -> Self {
        if bytes.starts_with(&UTF16_BOM.to_le_bytes()) {
            Self::Utf16LittleEndian
        } else if bytes.starts_with(&UTF16_BOM.to_be_bytes()) {
            Self::Utf16BigEndian
        } else if bytes.starts_with(UTF8_BOM) {
            Self::Utf8WithBom
        } else {
            Self::Utf8
        }
    }

    /// The text of `bytes`, without the byte order mark. `self` must be the encoding that was detected for them.
    pub fn decode(self, file: &Path, bytes: &[u8]) -> Result<String, Problem> {
        let utf16_bom_length = size_of_val(&UTF16_BOM);
        match self {
            Self::Utf8 => decode_utf8(file, bytes),
            Self::Utf8WithBom => decode_utf8(file, &bytes[UTF8_BOM.len()..]),
            Self::Utf16LittleEndian => decode_utf16(file, &bytes[utf16_bom_length..], u16::from_le_bytes),
            Self::Utf16BigEndian => decode_utf16(file, &bytes[utf16_bom_length..], u16::from_be_bytes),
        }
    }

    /// The bytes of `text`, after a byte order mark if this encoding has one.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let utf16_units = std::iter::once(UTF16_BOM).chain(text.encode_utf16());
        match self {
            Self::Utf8 => text.as_bytes().to_vec(),
            Self::Utf8WithBom => [UTF8_BOM, text.as_bytes()].concat(),
            Self::Utf16LittleEndian => utf16_units.flat_map(u16::to_le_bytes).collect(),
            Self::Utf16BigEndian => utf16_units.flat_map(u16::to_be_bytes).collect(),
        }
    }
}

fn decode_utf8(file: &Path, bytes: &[u8]) -> Result<String, Problem> {
    // Decode as far as possible, so that an error can be given a line and a column.
    let valid_prefix = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());

    // A zero byte is valid UTF-8, but no text file has one.
    if let Some(offset) = valid_prefix.find('\0') {
        let message = "this is a binary file, or UTF-16 without a byte order mark; a preset is UTF-8 text";
        return Err(Problem::at_offset(file, valid_prefix, offset, message));
    }
    if valid_prefix.len() < bytes.len() {
        let message = "the text here is not UTF-8; save the file as UTF-8";
        return Err(Problem::at_offset(file, valid_prefix, valid_prefix.len(), message));
    }
    Ok(valid_prefix.to_owned())
}

fn decode_utf16(file: &Path, bytes: &[u8], unit_from_bytes: fn([u8; 2]) -> u16) -> Result<String, Problem> {
    let damaged_after = |text: &str| {
        let message = "the UTF-16 text is damaged here; save the file as UTF-8";
        Problem::at_offset(file, text, text.len(), message)
    };

    let (byte_pairs, odd_byte) = bytes.as_chunks();
    let units = byte_pairs.iter().copied().map(unit_from_bytes);
    let mut text = String::new();
    for decoded in char::decode_utf16(units) {
        match decoded {
            Ok(character) => text.push(character),
            Err(_) => return Err(damaged_after(&text)),
        }
    }

    if !odd_byte.is_empty() {
        return Err(damaged_after(&text));
    }
    Ok(text)
}
