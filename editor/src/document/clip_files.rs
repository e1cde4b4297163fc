//! Sorting files that arrive together into characters and their clip files, and giving a character more clip files.

use std::path::{Path, PathBuf};

use feelwright_params::{Named, ParamPath, Problem, Value};
use feelwright_runtime::animation::{ClipFile, Retarget};
use feelwright_runtime::model::Model;
use feelwright_runtime::{Character, Controller};

use super::{Change, Edit, ItemKind, Project, key, templates};
use crate::util::text::counted;

/// A model whose clips are no longer than this in all, in seconds, only holds a pose. Mixamo's T-pose has two frames.
const LONGEST_POSE: f32 = 0.1;

/// Files that belong together.
pub struct FileGroup {
    pub owner: ClipOwner,
    pub clip_files: Vec<PathBuf>,
}

/// The character that a group's clips are for.
pub enum ClipOwner {
    /// One of the scene's, by its name.
    Existing(String),
    /// A new one, with this model.
    New(PathBuf),
}

impl Project {
    /// Decides which of some files are new characters, and whose clips the others are.
    ///
    /// `selected` is the character that gets clips which come without a model.
    pub fn group_files(&mut self, files: &[PathBuf], selected: Option<&str>) -> Result<Vec<FileGroup>, Problem> {
        let mut models = Vec::new();
        for file in files {
            models.push((file, self.loader.model(file)?));
        }

        // Of several files with meshes, the character is the one with the least animation.
        models.sort_by(|(_, one), (_, other)| {
            let by_meshes = one.meshes().is_empty().cmp(&other.meshes().is_empty());
            by_meshes.then(total_duration(one).total_cmp(&total_duration(other)))
        });

        let mut groups = Vec::new();
        let mut owner_model = None;
        if let Some(name) = selected
            && let Some(model) = self.model(name)
        {
            owner_model = Some(model.clone());
            groups.push(FileGroup {
                owner: ClipOwner::Existing(name.to_owned()),
                clip_files: Vec::new(),
            });
        }

        for (file, model) in models {
            match groups.last_mut().zip(owner_model.as_ref()) {
                Some((group, owner)) if is_clip_file_for(&model, owner) => group.clip_files.push(file.clone()),
                Some(_) | None => {
                    owner_model = Some(model);
                    groups.push(FileGroup {
                        owner: ClipOwner::New(file.clone()),
                        clip_files: Vec::new(),
                    });
                }
            }
        }

        groups.retain(|group| matches!(group.owner, ClipOwner::New(_)) || !group.clip_files.is_empty());
        Ok(groups)
    }

    /// Plans to give a character more clip files. Returns the path of its graph too.
    ///
    /// A graph that is still the starter graph is guessed again, from all the clips. One that was edited is kept.
    pub fn plan_add_clip_files(&mut self, name: &str, files: &[PathBuf]) -> Result<(Change, ParamPath), Problem> {
        let Some(character) = self.scene().characters.get(name).cloned() else {
            return Err(Problem::in_file(self.file(), format!("there is no character `{name}`")));
        };
        let model_file = &character.model.0;
        let old_entries = &character.graph.clip_files;
        let entries = templates::with_clip_files(old_entries.clone(), model_file, files, &mut self.loader)?;
        let new_entries = || entries.iter().skip(old_entries.len());

        let path = ItemKind::Character.path(name);
        let graph_path = ItemKind::Graph.slot_in(&path);
        let mut edits = Vec::new();
        let starter = templates::character_with(model_file, old_entries.clone(), &mut self.loader);
        if starter.is_ok_and(|starter| starter.graph == character.graph) {
            let starter = templates::character_with(model_file, entries.clone(), &mut self.loader)?;
            edits.push(Edit::set(graph_path.clone(), &starter.graph));

            // Bindings that the designer has made are kept, if their parameters are still there.
            let mut bindings = character.controller.bindings.clone();
            bindings.retain(|binding| starter.graph.parameters.get(&binding.parameter).is_some());
            for usual in starter.controller.bindings {
                if bindings.iter().all(|binding| binding.parameter != usual.parameter) {
                    bindings.push(usual);
                }
            }
            let controller = path.child(key!(Character.controller));
            edits.push(Edit::set(controller.child(key!(Controller.bindings)), &bindings));
        } else {
            for (entry, clip_file) in new_entries() {
                edits.push(Edit::set(ItemKind::ClipFile.path_in(&graph_path, entry), clip_file));
            }
        }

        let label = format!("Add {}", counted(new_entries().count(), "clip file"));
        Ok((Change { label, edits }, graph_path))
    }

    /// Plans to make a parameter name a file. A clip file's first file also decides how its clips are retargeted.
    pub fn plan_choose_file(&mut self, parameter: &ParamPath, file: &Path) -> Change {
        let label = format!("Change {}", parameter.name());
        let mut change = Change::new(label, Edit::Set(parameter.clone(), Value::File(file.to_owned())));

        let entry = parameter.parent();
        let is_empty = self.value(parameter) == Some(&Value::File(PathBuf::new()));
        let character = ItemKind::Character.name_in(parameter);
        if ItemKind::at(&entry) == ItemKind::ClipFile
            && is_empty
            && let Some(target) = character.and_then(|name| self.model(name)).cloned()
            && let Ok(source) = self.loader.model(file)
        {
            let method = Retarget::suited_to(source.rig().skeleton(), target.rig().skeleton());
            change
                .edits
                .push(Edit::set(entry.child(key!(ClipFile.retarget)), &method));
        }
        change
    }
}

fn total_duration(model: &Model) -> f32 {
    model.rig().clips().values().map(|clip| clip.duration()).sum()
}

/// Whether a file is better taken for clips of a model than for a character of its own.
fn is_clip_file_for(file: &Model, owner: &Model) -> bool {
    if file.meshes().is_empty() {
        return !file.rig().clips().is_empty();
    }

    // Packs of clips come on a dummy, and Mixamo's on a copy of the character. Such a file has the skeleton of a model
    // that has no set of clips of its own.
    if std::ptr::eq(file, owner) || owner.rig().clips().len() > 1 || total_duration(file) <= LONGEST_POSE {
        return false;
    }
    let matched = file.rig().clips_for(owner.rig().skeleton(), &Named::default());
    matched.is_ok_and(|(clips, unmatched)| clips.values().any(|clip| clip.joints().count() > unmatched.len()))
}
