//! Merging a preset that has been changed both here and by another program.
//!
//! The merge is by value, against the version that was last read or saved. Our edits are then made again in their text.

mod lists;
mod values;
mod writing;

use std::path::Path;

use feelwright_params::{Document, Library, ParamPath, Problem, Record, Value};
use values::{Clash, Renamed, ValueMerger, Versions};
use writing::MergeWriter;

use super::difference::differing_paths;
use super::wording::{SEPARATOR, field_words, item_words, whole_value_words};
use super::{Change, ItemKind, Project};
use crate::io::paths;

/// The most of an item's values that stand for it in a list of disputes.
const MAX_VALUES_SHOWN: usize = 4;

/// One of the two who have changed a file.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Side {
    Ours,
    Theirs,
}

/// A merge that is ready to be made, once a side has been chosen in each of its disputes.
pub struct Merge {
    documents: Versions<Document>,
    record: &'static Record,
    pub disputes: Vec<Dispute>,
}

/// A value that the two sides have changed differently, in the inspector's words.
pub struct Dispute {
    pub label: String,
    pub ours: String,
    pub theirs: String,
    pub choice: Side,
}

/// A merge that has been worked out, and not yet taken in.
struct Merged {
    /// Has the merged file, and any other that one of our edits now belongs to.
    library: Library,
    value: Value,
    clashes: Vec<Clash>,
    renames: Vec<Renamed>,
}

impl Merge {
    pub fn file(&self) -> &Path {
        self.documents.theirs.path()
    }
}

impl Project {
    /// Plans to merge a file that is in conflict. Fails if only a whole version can be chosen, as when theirs does not
    /// parse.
    pub fn plan_merge(&mut self, file: &Path) -> Result<Merge, Problem> {
        let theirs = super::reload::read_document(file)?;
        if let Some(mistake) = self.first_new_mistake(&theirs) {
            return Err(mistake);
        }
        let unrelated = || Problem::in_file(file, "they have no earlier version in common");
        let alone = self
            .view_of(file)
            .ok_or_else(|| Problem::in_file(file, "it cannot be opened by itself"))?;
        let mut merge = Merge {
            documents: Versions {
                base: self.base_version(file).ok_or_else(unrelated)?,
                ours: self.document(file).ok_or_else(unrelated)?.clone(),
                theirs,
            },
            record: alone.kind().record(),
            disputes: Vec::new(),
        };

        let as_ours = self.merged(&merge, &|_| Side::Ours)?;
        if as_ours.clashes.is_empty() {
            return Ok(merge);
        }

        // Words are found by paths in a scene, so each outcome is placed in the scene that shows the preset alone.
        let as_theirs = self.merged(&merge, &|_| Side::Theirs)?;
        let scenes = [&as_ours.value, &as_theirs.value].map(|value| {
            let mut scene = alone.open.value.clone();
            if let Some(slot) = scene.get_mut(alone.root()) {
                slot.clone_from(value);
            }
            scene
        });
        let clashes = as_ours.clashes.iter();
        merge.disputes = clashes.map(|clash| clash.in_words(alone.root(), &scenes)).collect();
        Ok(merge)
    }

    /// Makes a merge, as one undo step. Their version becomes the one that the next save may write over.
    pub fn merge(&mut self, merge: &Merge) -> Result<(), Problem> {
        let file = merge.file();
        let choice = |index: usize| merge.disputes.get(index).map_or(Side::Ours, |dispute| dispute.choice);
        let merged = self.merged(merge, &choice)?;

        // Presets that only their version links are read first, so that an edit to one is seen as an edit.
        let mut library_before = self.library_with(&merge.documents.theirs);
        library_before.load(file, merge.record)?;
        library_before.insert(merge.documents.ours.clone());

        *self.loader.library_mut() = merged.library;
        self.follow_merged_renames(file, &merged.renames);

        // The merge is a step of its own, which no drag before or after it joins.
        let change = Change {
            label: format!("Merge {}", paths::file_name(file)),
            edits: Vec::new(),
        };
        self.end_gesture();
        self.record_change(change, &library_before);
        self.saved.insert(file.to_owned(), Some(merge.documents.theirs.clone()));
        self.conflicts.remove(file);
        self.unusable.remove(file);
        self.refresh_after_reload();
        self.end_gesture();

        // The file may have been changed again while the designer chose.
        self.look_for_conflicts();
        Ok(())
    }

    fn library_with(&self, document: &Document) -> Library {
        let mut library = self.loader.library().clone();
        library.insert(document.clone());
        library
    }

    fn merged(&self, merge: &Merge, choose: &dyn Fn(usize) -> Side) -> Result<Merged, Problem> {
        let (file, record) = (merge.file(), merge.record);
        let mut libraries = merge.documents.clone().map(|document| self.library_with(&document));
        let values = Versions {
            base: &libraries.base.load(file, record)?.value,
            ours: &libraries.ours.load(file, record)?.value,
            theirs: &libraries.theirs.load(file, record)?.value,
        };

        let mut merger = ValueMerger::new(choose);
        let value = merger.merge_fields(&ParamPath::default(), record, values);
        let writer = MergeWriter {
            file,
            record,
            libraries,
            ours: values.ours,
            renames: &merger.renames,
        };
        Ok(Merged {
            library: writer.write(&value)?,
            value,
            clashes: merger.clashes,
            renames: merger.renames,
        })
    }

    /// Makes what one side has newly written about an item follow the other side's rename of it.
    fn follow_merged_renames(&mut self, file: &Path, renames: &[Renamed]) {
        for rename in renames {
            let Some(alone) = self.view_of(file) else { return };
            let old = alone.root().join(rename.path.parent().iter()).child(&rename.old_name);
            for (field, value) in alone.renamed_references(&old, rename.path.name()) {
                // A reference that cannot be changed shows as a problem.
                if let Ok(path) = alone.path_in_preset(&field) {
                    _ = self
                        .loader
                        .library_mut()
                        .set(file, alone.kind().record(), &path, &value);
                }
            }
        }
    }
}

impl Clash {
    /// `scenes` are those in which we win every clash and in which they do. `root` is the preset's path in them.
    fn in_words(&self, root: &ParamPath, scenes: &[Value; 2]) -> Dispute {
        let path = root.join(self.path.iter());
        let item = ItemKind::around(&path);
        let mut label = item_words(&item);
        if item != path {
            label = format!("{label}{SEPARATOR}{}", field_words(&scenes[0], &path));
        }

        // The dialog's heading names the preset already.
        if let Some(inside) = label.strip_prefix(&format!(
            "{}{SEPARATOR}",
            ItemKind::Character.name_in(root).unwrap_or_default()
        )) {
            label = inside.to_owned();
        }

        let Versions { base, ours, theirs } = &self.values;
        let side_words =
            |side: usize, value: &Option<Value>, other: &Option<Value>| match (value, &self.new_names[side]) {
                (None, _) => "Removed".to_owned(),
                (Some(_), Some(name)) => format!("Renamed to {name}"),
                (Some(value), None) => difference_words(&scenes[side], &path, value, other.as_ref().or(base.as_ref())),
            };
        Dispute {
            label,
            ours: side_words(0, ours, theirs),
            theirs: side_words(1, theirs, ours),
            choice: Side::Ours,
        }
    }
}

/// A value in words. One that has parts is told by those in which it differs from another, one a line.
fn difference_words(scene: &Value, path: &ParamPath, value: &Value, other: Option<&Value>) -> String {
    let parts = other.map_or(Vec::new(), |other| differing_paths(other, value, path.clone()));
    if parts.iter().all(|part| part == path) {
        return whole_value_words(scene, path, value);
    }

    let part_words = |part: &ParamPath| {
        let words = match value.get(&part[path.len()..]) {
            Some(value) => whole_value_words(scene, part, value),
            None => "Removed".to_owned(),
        };
        let item = ItemKind::around(part);
        let label = if item == *part {
            part.name().to_owned()
        } else if item.len() > path.len() {
            format!("{}{SEPARATOR}{}", item.name(), field_words(scene, part))
        } else {
            field_words(scene, part)
        };
        format!("{label}: {words}")
    };
    let mut lines: Vec<_> = parts.iter().take(MAX_VALUES_SHOWN).map(part_words).collect();
    if parts.len() > MAX_VALUES_SHOWN {
        lines.push(format!("and {} more", parts.len() - MAX_VALUES_SHOWN));
    }
    lines.join("\n")
}
