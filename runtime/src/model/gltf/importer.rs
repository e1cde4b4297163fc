//! What every stage of one import shares: the file's buffers, its memory budget and its warnings.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::prelude::*;
use feelwright_params::{Source, sibling};
use gltf::json::buffer::View;
use gltf::json::validation::USize64;
use gltf::json::{self, Index};

use super::container::Container;
use super::{files, lookup};

/// The budget is counted in 32-bit words, which is the size of every number in a model.
pub const WORD_BYTES: usize = 4;
/// How far a model may expand: 1 GiB. Accessors can be shared, so a small file could otherwise ask for any amount.
const MAX_WORDS: usize = 1 << 28;
/// Later warnings are dropped, so that a file with a fault in every mesh still gives a list of a readable length.
const MAX_WARNINGS: usize = 100;

/// The state of one import.
pub struct Importer<'a> {
    source: &'a dyn Source,
    file: &'a Path,
    root: &'a json::Root,
    /// The data of each of the file's buffers.
    buffers: Vec<Arc<[u8]>>,
    words_reserved: usize,
    report: Report,
}

/// What an import has to tell, besides the model itself.
#[derive(Default)]
pub struct Report {
    /// The external files that were read, which hot reload must watch.
    pub sidecars: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

impl<'a> Importer<'a> {
    /// Starts an import by loading every buffer.
    pub fn new(source: &'a dyn Source, file: &'a Path, container: &'a Container) -> Result<Self, String> {
        let mut importer = Self {
            source,
            file,
            root: &container.json,
            buffers: Vec::new(),
            words_reserved: 0,
            report: Report::default(),
        };

        for buffer in &container.json.buffers {
            let bytes = match (&buffer.uri, &container.binary) {
                (Some(uri), _) => importer.read_uri(uri).map_err(|cause| format!("its buffer {cause}"))?,
                (None, Some(binary)) => Arc::clone(binary),
                (None, None) => return Err("it has a buffer with no data; export it again".to_owned()),
            };
            importer.buffers.push(bytes);
        }

        for warning in &container.extensions.warnings {
            importer.warn(warning.clone());
        }
        let dropped: usize = container.dropped_channels.iter().map(Vec::len).sum();
        if dropped > 0 {
            importer.warn(format!("{dropped} channels that animate no node are skipped"));
        }
        Ok(importer)
    }

    /// The file's JSON.
    pub fn root(&self) -> &'a json::Root {
        self.root
    }

    pub fn into_report(self) -> Report {
        self.report
    }

    /// Adds a warning, unless the same words have been said already.
    pub fn warn(&mut self, warning: String) {
        let warnings = &mut self.report.warnings;
        if warnings.len() < MAX_WARNINGS && !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    /// Charges the memory budget. Call it before making any allocation whose size the file decides.
    pub fn reserve_words(&mut self, words: usize) -> Result<(), String> {
        self.words_reserved = self.words_reserved.saturating_add(words);
        if self.words_reserved > MAX_WORDS {
            return Err("it would take more than 1 GiB once loaded; simplify it".to_owned());
        }
        Ok(())
    }

    /// Converts a part that the model can do without. If that fails, the part takes none of the memory budget.
    pub fn attempt<T>(&mut self, convert: impl FnOnce(&mut Self) -> Result<T, String>) -> Result<T, String> {
        let words_before = self.words_reserved;
        let converted = convert(self);
        if converted.is_err() {
            self.words_reserved = words_before;
        }
        converted
    }

    /// How much of the memory budget has been charged so far.
    pub fn reserved_bytes(&self) -> usize {
        self.words_reserved.saturating_mul(WORD_BYTES)
    }

    /// The bytes of a buffer view.
    pub fn view_bytes(&self, index: Index<View>) -> Result<&[u8], String> {
        let view = lookup(&self.root.buffer_views, index, "buffer view")?;
        let buffer = lookup(&self.buffers, view.buffer, "buffer")?;
        let offset = view.byte_offset.map_or(0, saturating_usize);
        let length = saturating_usize(view.byte_length);

        let bytes = buffer.get(offset..).and_then(|rest| rest.get(..length));
        let index = index.value();
        bytes.ok_or_else(|| format!("its data is cut short: buffer view {index} runs past the end of its buffer"))
    }

    /// Reads a data URI, or a file by its path from the model. The error continues a sentence that starts
    /// with a subject such as "its buffer".
    pub fn read_uri(&mut self, uri: &str) -> Result<Arc<[u8]>, String> {
        if let Some((scheme, data)) = uri.split_once(':')
            && scheme.eq_ignore_ascii_case("data")
        {
            return decode_data_uri(data);
        }

        let reference = files::relative_path(uri)?;
        let path = sibling(self.file, &reference);
        let bytes = self
            .source
            .read(&path)
            .map_err(|error| format!("`{reference}` cannot be read: {error}"))?;
        self.reserve_words(bytes.len() / WORD_BYTES)
            .map_err(|cause| format!("`{reference}` is too large: {cause}"))?;
        if !self.report.sidecars.contains(&path) {
            self.report.sidecars.push(path);
        }
        Ok(bytes)
    }
}

/// Decodes what follows `data:` in a URI (RFC 2397): percent-encoded bytes, or base64 with or without its padding.
fn decode_data_uri(data: &str) -> Result<Arc<[u8]>, String> {
    let (media_type, content) = data
        .split_once(',')
        .ok_or("is embedded, but damaged: no comma starts its data")?;
    let content: Cow<[u8]> = percent_encoding::percent_decode_str(content).into();
    if !media_type.to_ascii_lowercase().ends_with(";base64") {
        return Ok(content.into());
    }

    let padding = content.iter().rev().take_while(|digit| **digit == b'=').count();
    match BASE64_STANDARD_NO_PAD.decode(&content[..content.len() - padding]) {
        Ok(bytes) => Ok(bytes.into()),
        Err(error) => Err(format!("is embedded, but damaged: {error}")),
    }
}

/// Converts a size from the file. A size too large for this platform fails the bounds check that follows.
pub fn saturating_usize(size: USize64) -> usize {
    usize::try_from(size.0).unwrap_or(usize::MAX)
}
