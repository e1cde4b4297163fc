//! Models and clip files that are missing or cannot be read.

use std::path::{Path, PathBuf};

use feelwright_params::{FileRef, ParamPath};
use feelwright_runtime::animation::ClipFile;
use feelwright_runtime::physics::{Body, BodyKind, Shape};
use feelwright_runtime::{Character, Forward, Loader};

use super::{Mend, Survey, likeness};
use crate::document::{Edit, ItemKind, key};
use crate::io::{paths, source};

/// A model that has moved is looked for in no more folders than this.
const MAX_SEARCHED_FOLDERS: usize = 200;

/// The field of a mesh shape that names its file.
const MESH_MODEL: &str = "model";

impl Survey {
    /// Puts the mannequin in place of a character's model that cannot be read, and a box in place of such a mesh.
    pub(super) fn replace_models(&mut self, loader: &mut Loader, folder: &Path) {
        for name in self.character_names() {
            let Some(character) = self.scene.characters.get_mut(&name) else {
                continue;
            };
            let Some(cause) = why_unreadable(&character.model, loader) else {
                continue;
            };

            let file = std::mem::replace(&mut character.model, FileRef(source::MANNEQUIN.into()));
            character.scale = 1.0;
            character.forward = Forward::PlusZ;

            let path = ItemKind::Character.path(&name).child(key!(Character.model));
            let message = format!("{cause}. The mannequin stands in for it");
            self.report_file(path, message, &file.0, folder);
            self.without_model.insert(name);
        }

        let body_names: Vec<_> = self.scene.bodies.names().map(str::to_owned).collect();
        for name in body_names {
            if let Some(body) = self.scene.bodies.get_mut(&name)
                && let Shape::Mesh { model, .. } = body.shape.clone()
                && let Some(cause) = why_unreadable(&model, loader)
            {
                let message = format!("{cause}. {} stands in for it", replace_mesh(body));
                let path = ItemKind::Body.path(&name).join([key!(Body.shape), MESH_MODEL]);
                self.report_file(path, message, &model.0, folder);
            }
        }
    }

    /// Takes out each clip file that gives its character no clips.
    pub(super) fn leave_out_clip_files(&mut self, loader: &mut Loader, folder: &Path) {
        for name in self.character_names() {
            // The loader stops at the first faulty file, so it is asked again after each.
            while let Some(character) = self.scene.characters.get_mut(&name)
                && let Ok(model) = loader.model(&character.model.0)
                && let Err(finding) = loader.repertoire(&model, &character.graph, None)
                && let Some(entry) = finding.path.get(1)
                && let Some(clip_file) = character.graph.clip_files.get(entry).cloned()
            {
                let others = character.graph.clip_files.iter().filter(|(other, _)| other != entry);
                character.graph.clip_files = others.map(|(other, file)| (other, file.clone())).collect();
                self.without_clip_file.insert(name.clone());

                // A file that has clips is at fault only because the model now has one of that name.
                let graph = ItemKind::Graph.slot_in(&ItemKind::Character.path(&name));
                let item = ItemKind::ClipFile.path_in(&graph, entry);
                let file = &clip_file.file.0;
                if loader.model(file).is_ok_and(|source| !source.rig().clips().is_empty()) {
                    if self.without_model.contains(&name) {
                        continue;
                    }
                    let mend = Mend::Edit {
                        label: format!("Remove the clip file {entry}"),
                        edit: Edit::Remove(item.clone()),
                    };
                    self.report(item, finding.message, mend);
                } else {
                    let message = format!("{}. Placeholders play in place of its clips", finding.message);
                    self.report_file(item.child(key!(ClipFile.file)), message, file, folder);
                }
            }
        }
    }

    pub(super) fn report_file(&mut self, parameter: ParamPath, message: String, file: &Path, folder: &Path) {
        // Searching folders is slow, so every parameter that names one file gets the first one's answer.
        let found = self.found_files.entry(file.to_owned());
        let found = found.or_insert_with(|| find_moved_model(file, folder)).clone();
        self.report(parameter.clone(), message, Mend::for_file(parameter, found));
    }
}

pub(super) fn why_unreadable(file: &FileRef, loader: &mut Loader) -> Option<String> {
    if file.0.as_os_str().is_empty() {
        return Some("no model is chosen".to_owned());
    }
    let problem = loader.model(&file.0).err()?;
    Some(format!("`{}`: {}", paths::file_name(&problem.file), problem.message))
}

/// Gives a body a box in place of its mesh, and says what it has become.
fn replace_mesh(body: &mut Body) -> &'static str {
    if body.kind != BodyKind::Static || body.sensor {
        body.shape = Shape::Box { size: [1.0; 3] };
        return "A box";
    }

    // Without its level, all else would fall for ever. The top is just below zero, so that it hides no other floor.
    body.shape = Shape::Box {
        size: [200.0, 1.0, 200.0],
    };
    body.position = [0.0, -0.51, 0.0];
    body.rotation = [0.0; 3];
    "A flat floor"
}

/// The model that a missing file has probably become: one of the same or a similar name, beside it or in `folder`.
pub(in crate::document) fn find_moved_model(file: &Path, folder: &Path) -> Option<PathBuf> {
    if file.is_relative() || file.exists() {
        return None;
    }

    let beside = paths::files_under(file.parent()?, paths::is_model, 1);
    let in_folder = paths::files_under(folder, paths::is_model, MAX_SEARCHED_FOLDERS);
    let models: Vec<_> = beside.into_iter().chain(in_folder).flatten().collect();

    let stems: Vec<_> = models.iter().map(|model| paths::file_stem(model)).collect();
    let stem = likeness::most_alike(&paths::file_stem(file), stems.iter().map(String::as_str))?;
    models.into_iter().find(|model| paths::file_stem(model) == stem)
}
