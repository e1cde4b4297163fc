//! Reads whole files and follows `from` between them, within limits that keep any set of files finite to load.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::Reader;
use crate::document::syntax::Node;
use crate::{Document, Record, Value, sibling};

/// The longest chain of presets that can stand between a slot and its values. Each link deepens the recursion.
const MAX_CHAIN_LENGTH: usize = 32;

/// The most values that one load copies out of presets. When presets inherit from others in several slots each, the
/// copies multiply, so a few small files could otherwise fill all memory.
const MAX_INHERITED_VALUES: usize = 10_000_000;

/// What one load knows of the presets that it has followed.
#[derive(Default)]
pub(super) struct Inheritance {
    /// The files that are being read, outermost first.
    chain: Vec<PathBuf>,
    /// The presets that are finished. Each is read, and its problems reported, once however many slots inherit from it.
    cache: HashMap<PresetKey, CachedPreset>,
    /// The number of values that slots have inherited so far.
    inherited_values: usize,
}

/// A file without a record name can be read as more than one record, so the record is part of the key.
#[derive(PartialEq, Eq, Hash)]
struct PresetKey {
    file: PathBuf,
    record_name: &'static str,
}

struct CachedPreset {
    value: Value,
    tree_size: usize,
    /// What its compressed data unpacks to, as a number of values.
    unpacked_count: usize,
}

impl Inheritance {
    /// Says why `file`, which a slot names as `reference`, must not be followed. `None` means that it may be.
    fn limit_error(&self, file: &Path, reference: &str) -> Option<String> {
        let message = if self.chain.iter().any(|ancestor| ancestor == file) {
            format!("`{reference}` leads back to this file; presets cannot take from each other in a circle")
        } else if self.inherited_values > MAX_INHERITED_VALUES {
            format!("more than {MAX_INHERITED_VALUES} values are taken from presets here")
        } else if self.chain.len() > MAX_CHAIN_LENGTH {
            format!("more than {MAX_CHAIN_LENGTH} presets take from one another here")
        } else {
            return None;
        };
        Some(message)
    }
}

impl Reader<'_> {
    /// Reads a whole document over the defaults of `record`.
    pub(super) fn read_file(&mut self, document: &Document, record: &'static Record) -> Value {
        let file = document.path().to_owned();
        self.files.insert(file.clone(), record);

        let mut value = Value::Record(record.defaults());
        self.inheritance.chain.push(file);
        self.merge_record(document, record, document.root(), &mut value);
        self.inheritance.chain.pop();
        value
    }

    /// The values of the preset that a slot names. `from` is the node of that name. If the preset cannot be used, this
    /// reports why and returns `None`.
    pub(super) fn read_inherited(
        &mut self,
        document: &Document,
        record: &'static Record,
        from: &Node,
    ) -> Option<Value> {
        let preset = self.open_preset(document, record, from)?;
        let key = PresetKey {
            file: preset.path().to_owned(),
            record_name: record.name,
        };
        if let Some(cached) = self.inheritance.cache.get(&key) {
            self.inheritance.inherited_values += cached.tree_size;
            self.value_count += cached.tree_size;
            let value = cached.value.clone();
            let unpacked_count = cached.unpacked_count;
            self.count_unpacked(unpacked_count);
            return (unpacked_count == 0 || self.has_room(document, from.span.start)).then_some(value);
        }

        // This is the first slot to name the preset, so read it and keep the result for the others.
        let unpacked_before = self.unpacked_count;
        let value = self.read_file(&preset, record);
        let cached = CachedPreset {
            value: value.clone(),
            tree_size: value.tree_size(),
            unpacked_count: self.unpacked_count - unpacked_before,
        };
        self.inheritance.inherited_values += cached.tree_size;
        self.inheritance.cache.insert(key, cached);
        Some(value)
    }

    /// Finds and parses the preset that `from` names, and checks that it holds a `record`.
    fn open_preset(&mut self, document: &Document, record: &'static Record, from: &Node) -> Option<Document> {
        let offset = from.span.start;
        let Some(reference) = from.text() else {
            self.report(document, offset, "`from` takes a preset's path in double quotes");
            return None;
        };
        let file = sibling(document.path(), reference);
        if let Some(message) = self.inheritance.limit_error(&file, reference) {
            self.report(document, offset, message);
            return None;
        }

        let preset = match self.library.document(&file) {
            Ok(preset) => preset,
            // An error with no position, such as a missing file, is best shown at the reference.
            Err(problem) if problem.position.is_none() => {
                self.report(document, offset, format!("`{reference}` {}", problem.message));
                return None;
            }
            // A syntax error is shown in the preset itself, and only for the first slot that names it.
            Err(problem) => {
                let is_first_mention = self.files.insert(file, record).is_none();
                if is_first_mention {
                    self.add_problem(problem);
                }
                return None;
            }
        };

        // Check the record here, so that the error points at the reference and not into a preset that is valid.
        if let Some(name) = preset.type_name()
            && !record.accepts_name(name)
        {
            let message = format!("`{reference}` holds `{name}`, but `{}` belongs here", record.name);
            self.report(document, offset, message);
            return None;
        }
        Some(preset)
    }
}
