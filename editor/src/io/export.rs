//! A preset and all that it refers to, laid out to stand alone in one folder.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Component, Path, PathBuf};

use feelwright_params::{Disk, Memory, Problem};
use feelwright_runtime::{Loader, Preset, Problems};

/// Writes a preset's bundle into a folder, replacing an earlier export. Returns the files, the preset's first.
/// It writes nothing if it is no longer `wanted` once they are gathered.
pub fn export(
    loader: &mut Loader,
    preset: &Preset,
    folder: &Path,
    wanted: &dyn Fn() -> bool,
) -> Result<Vec<PathBuf>, Problems> {
    let (files, layout) = gather(loader, preset)?;
    let sources: HashSet<_> = layout
        .places
        .keys()
        .filter(|it| it.is_absolute())
        .flat_map(|it| Disk::locate(it).canonicalize())
        .collect();
    let real_folder = std::fs::canonicalize(folder);
    for (path, _) in files.iter() {
        let target = folder.join(path);
        let nearest = target.ancestors().find_map(|it| std::fs::canonicalize(it).ok());
        if nearest.as_ref().is_some_and(|it| sources.contains(it)) {
            return Err(Problem::in_file(&target, "is one of the files being exported; choose another folder").into());
        }
        if real_folder
            .as_ref()
            .is_ok_and(|real| nearest.is_some_and(|it| !it.starts_with(real)))
        {
            return Err(Problem::in_file(&target, "is behind a link that leads out of the export folder").into());
        }
    }
    if !wanted() {
        return Ok(Vec::new());
    }
    files
        .iter()
        .try_for_each(|(path, bytes)| super::save::write_atomically(&folder.join(path), bytes))?;
    let mut written: Vec<_> = files.iter().map(|(path, _)| path).collect();
    written.sort_by_key(|path| *path != layout.places[&preset.file]);
    Ok(written.into_iter().map(|path| folder.join(path)).collect())
}

/// The files, by their paths inside the folder. A preset with problems is refused.
pub fn bundle(loader: &mut Loader, preset: &Preset) -> Result<Memory, Problems> {
    Ok(gather(loader, preset)?.0)
}

fn gather(loader: &mut Loader, preset: &Preset) -> Result<(Memory, Layout), Problems> {
    let problems = loader.check(preset);
    if !problems.is_empty() {
        return Err(Problems(problems));
    }
    let mentioned = RefCell::new(BTreeSet::new());
    for (file, record) in &preset.files {
        loader.library_mut().document(file)?.moved(record, file, &|target| {
            mentioned.borrow_mut().insert(target.to_owned());
            target.to_owned()
        })?;
    }
    // A model names its buffers and images itself, so they move as a group.
    let mut groups: Vec<Vec<PathBuf>> = preset.files.keys().map(|file| vec![file.clone()]).collect();
    for asset in mentioned
        .into_inner()
        .into_iter()
        .filter(|file| !preset.files.contains_key(file))
    {
        // An image that is missing is only a warning, in the game as here.
        if !super::paths::is_model(&asset) && loader.library().source().read(&asset).is_err() {
            continue;
        }
        let sidecars = if super::paths::is_model(&asset) {
            loader.model(&asset)?.sidecars().to_vec()
        } else {
            Vec::new()
        };
        groups.push([vec![asset], sidecars].concat());
    }
    let home = preset.file.parent().unwrap_or(&preset.file);
    groups.sort_by_key(|group| !group.iter().all(|file| inside(file, home).is_some()));
    let mut layout = Layout::default();
    let placed: Vec<_> = groups
        .iter()
        .flat_map(|group| group.iter().zip(layout.place(group, home)))
        .collect();
    let mut files = Memory::default();
    for (file, place) in placed {
        if let Some(record) = preset.files.get(file) {
            let moved = |target: &Path| layout.places.get(target).map_or(target, PathBuf::as_path).to_owned();
            files.insert(
                &place,
                loader
                    .library_mut()
                    .document(file)?
                    .moved(record, &place, &moved)?
                    .bytes(),
            );
        } else {
            let bytes = loader.library().source().read(file);
            files.insert(
                &place,
                bytes.map_err(|error| Problem::in_file(file, format!("cannot be read: {error}")))?,
            );
        }
    }
    Ok((files, layout))
}

fn inside<'a>(file: &'a Path, folder: &Path) -> Option<&'a Path> {
    let rest = file.strip_prefix(folder).ok();
    rest.filter(|rest| rest.components().all(|part| matches!(part, Component::Normal(_))))
}

/// Where each file goes.
#[derive(Default)]
struct Layout {
    places: BTreeMap<PathBuf, PathBuf>,
    /// In lower case, since Windows and macOS do not tell cases apart.
    taken: HashSet<String>,
}

impl Layout {
    /// What is under the preset's own folder keeps its place. The rest is brought in under a folder for its kind.
    fn place(&mut self, group: &[PathBuf], home: &Path) -> Vec<PathBuf> {
        let under = |from: &Path, to: &Path| -> Option<Vec<_>> {
            group.iter().map(|file| Some(to.join(inside(file, from)?))).collect()
        };
        let key = |place: &PathBuf| place.to_string_lossy().to_lowercase();
        let places = under(home, Path::new("")).or_else(|| {
            let first = &group[0];
            let shared = first
                .ancestors()
                .skip(1)
                .find(|folder| under(folder, folder).is_some())?;
            let kind = Path::new(match () {
                () if super::paths::is_preset(first) => "presets",
                () if super::paths::is_model(first) => "models",
                () => "textures",
            });
            let plain = if group.len() == 1 {
                kind.to_owned()
            } else {
                kind.join(super::paths::file_stem(first))
            };
            let numbered = (2..).map(|number| kind.join(format!("{} {number}", super::paths::file_stem(first))));
            let mut choices = std::iter::once(plain)
                .chain(numbered)
                .filter_map(|folder| under(shared, &folder));
            choices.find(|places| !places.iter().any(|place| self.taken.contains(&key(place))))
        });
        let places = places.unwrap_or_default();
        self.taken.extend(places.iter().map(key));
        self.places.extend(group.iter().cloned().zip(places.iter().cloned()));
        places
    }
}
