//! Exporting: a preset and all that it refers to, laid out to stand alone in one folder.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

use feelwright_params::{Disk, Memory, Problem};
use feelwright_runtime::{Loader, Preset, Problems};

use super::manifest::Manifest;
use super::paths::{self, lower_case};
use super::save::{SetAside, Transaction};

/// The files of an export, in memory.
pub struct Bundle {
    /// By their paths inside the export's folder.
    pub files: Memory,
    /// A warning for each file that is named and cannot be read. Such a file is left out.
    pub missing: Vec<Problem>,
    layout: Layout,
}

/// An export that has been gathered and compared with its folder, and has not been written yet.
pub struct Export {
    pub(super) transaction: Transaction,
    files: Vec<PathBuf>,
    missing: Vec<Problem>,
}

/// What an export has done.
pub struct ExportReport {
    /// The files of the export, the preset's first.
    pub files: Vec<PathBuf>,
    pub missing: Vec<Problem>,
    pub set_aside: Vec<SetAside>,
}

impl Export {
    /// Prepares to write a preset's bundle into a folder, in place of an earlier export.
    pub fn new(loader: &mut Loader, preset: &Preset, folder: &Path) -> Result<Self, Problems> {
        let Bundle { files, missing, layout } = bundle(loader, preset)?;
        check_destinations(&files, &layout, folder)?;

        // Only what an export wrote, and nobody has changed since, may be replaced without being set aside.
        let mut transaction = Transaction::in_folder(folder)?;
        let mut manifest = Manifest::read(folder);
        for (path, bytes) in files.iter() {
            let is_written = transaction.add(&folder.join(path), bytes, |old| manifest.lists(path, old))?;
            if is_written {
                manifest.insert(path, bytes);
            }
        }
        manifest.add_to(&mut transaction, folder)?;

        let preset_path = &layout.destinations[&preset.file];
        let mut listed: Vec<_> = files.iter().map(|(path, _)| path).collect();
        listed.sort_by_key(|path| path != preset_path);
        Ok(Self {
            transaction,
            files: listed.into_iter().map(|path| folder.join(path)).collect(),
            missing,
        })
    }

    /// The files that it would replace and that no export wrote.
    pub fn foreign_files(&self) -> Vec<PathBuf> {
        let set_aside = self.transaction.to_set_aside();
        set_aside.iter().map(|set_aside| set_aside.file.clone()).collect()
    }

    /// Writes every file, or on failure none.
    pub fn write(self) -> Result<ExportReport, Problem> {
        Ok(ExportReport {
            set_aside: self.transaction.commit()?,
            files: self.files,
            missing: self.missing,
        })
    }
}

/// Refuses an export that would write over its own sources, or follow a link out of its folder.
fn check_destinations(files: &Memory, layout: &Layout, folder: &Path) -> Result<(), Problem> {
    // Links make two paths one file, so every comparison is between canonical paths.
    let sources_on_disk = layout.destinations.keys().filter(|source| source.is_absolute());
    let sources: HashSet<_> = sources_on_disk
        .flat_map(|source| Disk::locate(source).canonicalize())
        .collect();

    for (path, _) in files.iter() {
        let target = folder.join(path);
        if target
            .canonicalize()
            .is_ok_and(|real_target| sources.contains(&real_target))
        {
            return Err(Problem::in_file(
                &target,
                "is one of the files being exported; choose another folder",
            ));
        }
        if paths::leads_out_of(folder, &target) {
            return Err(Problem::in_file(
                &target,
                "is behind a link that leads out of the export folder",
            ));
        }
    }
    Ok(())
}

/// Reads every file of an export, and decides where each goes. A preset with problems is refused.
pub fn bundle(loader: &mut Loader, preset: &Preset) -> Result<Bundle, Problems> {
    let problems = loader.check(preset);
    if !problems.is_empty() {
        return Err(Problems(problems));
    }

    // Files under the preset's own folder keep their paths, so they are placed before any other can take one.
    let home = preset.file.parent().unwrap_or(&preset.file);
    let mut missing = Vec::new();
    let mut groups = file_groups(loader, preset, &mut missing)?;
    groups.sort_by_key(|group| {
        let is_at_home = group.iter().all(|file| path_inside(file, home).is_some());
        (group[0] != preset.file, !is_at_home)
    });

    let mut layout = Layout::default();
    let mut moves = Vec::new();
    for group in &groups {
        let destinations = layout.place(group, home);
        moves.extend(group.iter().zip(destinations));
    }

    // Presets are rewritten so that their references lead to the new places. Other files are copied as they are.
    let mut files = Memory::default();
    for (source, destination) in moves {
        if let Some(record) = preset.files.get(source) {
            let document = loader.library_mut().document(source)?;
            let moved = document.moved(record, &destination, &|target| layout.destination_of(target))?;
            files.insert(&destination, moved.bytes());
            continue;
        }

        // A missing image or sound is only a warning, in the game as here. It keeps its place, to be supplied later.
        match loader.library().source().read(source) {
            Ok(bytes) => files.insert(&destination, bytes),
            Err(error) => missing.push(Problem::in_file(
                source,
                format!("is left out, since it cannot be read: {error}"),
            )),
        }
    }
    Ok(Bundle { files, missing, layout })
}

/// The files of an export, in groups that must keep their paths relative to each other.
///
/// A warning is added to `missing` for each name in a model that leads to no file.
fn file_groups(loader: &mut Loader, preset: &Preset, missing: &mut Vec<Problem>) -> Result<Vec<Vec<PathBuf>>, Problem> {
    let mut groups: Vec<_> = preset.files.keys().map(|file| vec![file.clone()]).collect();

    for asset in referenced_files(loader, preset)? {
        if preset.files.contains_key(&asset) {
            continue;
        }

        // A model names its buffers and images itself, so they move with it.
        let mut group = vec![asset.clone()];
        if paths::is_model(&asset) {
            for named_file in loader.model(&asset)?.named_files() {
                match named_file {
                    Ok(file) => group.push(file.clone()),
                    Err(cause) => missing.push(Problem::in_file(&asset, format!("an image is left out: {cause}"))),
                }
            }
        }
        groups.push(group);
    }
    Ok(groups)
}

/// Every file that the preset, or a preset that it uses, names.
fn referenced_files(loader: &mut Loader, preset: &Preset) -> Result<BTreeSet<PathBuf>, Problem> {
    // Moving a document to where it already is visits each of its references, and changes none.
    let referenced = RefCell::new(BTreeSet::new());
    let note_reference = |target: &Path| {
        referenced.borrow_mut().insert(target.to_owned());
        target.to_owned()
    };
    for (file, record) in &preset.files {
        loader
            .library_mut()
            .document(file)?
            .moved(record, file, &note_reference)?;
    }
    Ok(referenced.into_inner())
}

/// A file's path relative to a folder, if it is inside that folder.
fn path_inside<'a>(file: &'a Path, folder: &Path) -> Option<&'a Path> {
    let relative = file.strip_prefix(folder).ok()?;
    let stays_inside = relative.components().all(|part| matches!(part, Component::Normal(_)));
    stays_inside.then_some(relative)
}

/// The paths that a group's files have once the folder `from` becomes `to`, if they are all inside `from`.
fn rebased(group: &[PathBuf], from: &Path, to: &Path) -> Option<Vec<PathBuf>> {
    group
        .iter()
        .map(|file| Some(to.join(path_inside(file, from)?)))
        .collect()
}

/// Where in the export folder each file goes.
#[derive(Default)]
struct Layout {
    /// By each file's source.
    destinations: BTreeMap<PathBuf, PathBuf>,
    /// The source of each destination. The keys are in lower case, since Windows and macOS do not tell cases apart.
    taken: HashMap<String, PathBuf>,
}

impl Layout {
    /// Gives each file of a group its destination. What is under `home`, the preset's own folder, keeps its path,
    /// unless that differs only in case from another file's.
    fn place(&mut self, group: &[PathBuf], home: &Path) -> Vec<PathBuf> {
        let kept_paths = rebased(group, home, Path::new("")).filter(|kept| self.has_room(group, kept));
        let destinations = kept_paths.or_else(|| self.bring_in(group)).unwrap_or_default();

        for (source, destination) in group.iter().zip(&destinations) {
            self.taken.insert(lower_case(destination), source.clone());
            self.destinations.insert(source.clone(), destination.clone());
        }
        destinations
    }

    /// Whether no other file has taken any of a group's destinations.
    fn has_room(&self, group: &[PathBuf], destinations: &[PathBuf]) -> bool {
        group.iter().zip(destinations).all(|(source, destination)| {
            let holder = self.taken.get(&lower_case(destination));
            holder.is_none_or(|holder| holder == source)
        })
    }

    /// Free destinations, under a folder for their kind, for files from outside the preset's folder.
    fn bring_in(&self, group: &[PathBuf]) -> Option<Vec<PathBuf>> {
        let main_file = &group[0];
        let holds_group = |folder: &&Path| group.iter().all(|file| path_inside(file, folder).is_some());
        let common_folder = main_file.ancestors().skip(1).find(holds_group)?;
        let kind_folder = Path::new(if paths::is_preset(main_file) {
            "presets"
        } else if paths::is_model(main_file) {
            "models"
        } else if paths::is_sound(main_file) {
            "sounds"
        } else {
            "textures"
        });

        // Several files get a subfolder of their own. On a clash of names, the subfolder is numbered.
        let stem = paths::portable_name(&paths::file_stem(main_file));
        let first_choice = if group.len() == 1 {
            kind_folder.to_owned()
        } else {
            kind_folder.join(&stem)
        };
        let numbered = (2..).map(|number| kind_folder.join(format!("{stem} {number}")));
        std::iter::once(first_choice)
            .chain(numbered)
            .filter_map(|folder| rebased(group, common_folder, &folder))
            .find(|destinations| self.has_room(group, destinations))
    }

    /// Where a reference leads in the export.
    fn destination_of(&self, source: &Path) -> PathBuf {
        self.destinations
            .get(source)
            .map_or(source, PathBuf::as_path)
            .to_owned()
    }
}
