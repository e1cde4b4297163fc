//! Text encodings. A file is saved in the one that it came in.

use std::path::Path;

use crate::Problem;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Utf8,
    Utf8WithMark,
    Utf16Little,
    Utf16Big,
}

const UTF8_MARK: &[u8] = b"\xef\xbb\xbf";

impl Encoding {
    pub fn decode(file: &Path, bytes: &[u8]) -> Result<(Self, String), Problem> {
        match bytes {
            [0xff, 0xfe, rest @ ..] => Ok((Self::Utf16Little, utf16(file, rest, u16::from_le_bytes)?)),
            [0xfe, 0xff, rest @ ..] => Ok((Self::Utf16Big, utf16(file, rest, u16::from_be_bytes)?)),
            _ => match bytes.strip_prefix(UTF8_MARK) {
                Some(rest) => Ok((Self::Utf8WithMark, utf8(file, rest)?)),
                None => Ok((Self::Utf8, utf8(file, bytes)?)),
            },
        }
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let units = || std::iter::once(0xfeff).chain(text.encode_utf16());
        match self {
            Self::Utf8 => text.as_bytes().to_vec(),
            Self::Utf8WithMark => [UTF8_MARK, text.as_bytes()].concat(),
            Self::Utf16Little => units().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Big => units().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

fn utf8(file: &Path, bytes: &[u8]) -> Result<String, Problem> {
    let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    if let Some(offset) = valid.find('\0') {
        let message = "this is a binary file, or UTF-16 without a byte order mark; a preset is UTF-8 text";
        return Err(Problem::at(file, valid, offset, message));
    }
    if valid.len() < bytes.len() {
        return Err(Problem::at(
            file,
            valid,
            valid.len(),
            "the text here is not UTF-8; save the file as UTF-8",
        ));
    }
    Ok(valid.to_owned())
}

fn utf16(file: &Path, bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Problem> {
    let (pairs, odd) = bytes.as_chunks();
    let mut text = String::new();
    let whole = char::decode_utf16(pairs.iter().copied().map(unit)).try_for_each(|letter| letter.map(|c| text.push(c)));
    if whole.is_err() || !odd.is_empty() {
        return Err(Problem::at(
            file,
            &text,
            text.len(),
            "the UTF-16 text is damaged here; save the file as UTF-8",
        ));
    }
    Ok(text)
}
