//! Changes that take several edits: adding, removing, extracting and linking items.

use std::path::{Path, PathBuf};

use feelwright_params::{Declared, FileRef, Named, Param, ParamPath, Problem, Role, Value, normalize, relative};
use feelwright_runtime::animation::Graph;
use feelwright_runtime::physics::{Body, BodyKind, Shape};
use feelwright_runtime::{Character, FollowCamera, PresetKind, Sound, Take};
use glam::Vec3;

use super::naming::first_free_name;
use super::placement::{round_to_centimetres, without_noise};
use super::{Change, Edit, ItemKind, Project, key, templates};
use crate::io::paths;
use crate::util::with;

impl Project {
    /// Plans to add an item to a list, under a name that is free. Returns its path too.
    pub fn plan_add(&self, list: &ParamPath, name: &str, value: Value) -> (Change, ParamPath) {
        let item = list.child(&self.free_name(list, name));
        let mut change = Change::new(format!("Add {}", item.name()), Edit::Set(item.clone(), value));
        change.edits.extend(self.seed_edits([&item]));
        (change, item)
    }

    /// Plans to add several items to a list in one step, each under the free name that is nearest to its own.
    pub fn plan_add_all(&self, list: &ParamPath, items: Vec<(String, Value)>) -> Change {
        let mut names: Vec<String> = Vec::new();
        let mut edits = Vec::new();
        for (wanted, value) in items {
            let is_free =
                |name: &str| self.value(&list.child(name)).is_none() && names.iter().all(|taken| taken != name);
            let name = first_free_name(&wanted, is_free);
            edits.push(Edit::Set(list.child(&name), value));
            names.push(name);
        }

        let label = format!("Add {}", names.join(", "));
        Change { label, edits }
    }

    /// Plans to add a model as a character with a starter graph, at a position or else where there is room.
    pub fn plan_add_character(
        &mut self,
        file: &Path,
        clip_files: &[PathBuf],
        position: Option<Vec3>,
    ) -> Result<(Change, ParamPath), Problem> {
        let entries = templates::with_clip_files(Named::default(), file, clip_files, &mut self.loader)?;
        let mut character = templates::character_with(file, entries, &mut self.loader)?;
        character.position = round_to_centimetres(position.unwrap_or_else(|| self.free_spot())).into();
        Ok(self.plan_add(
            &ItemKind::Character.slot(),
            &paths::file_stem(file),
            character.to_value(),
        ))
    }

    /// Plans to add a sound that is named after its file.
    pub fn plan_add_sound(&self, file: &Path) -> (Change, ParamPath) {
        let sound = with!(Sound {
            file: FileRef(file.to_owned())
        });
        self.plan_add(&ItemKind::Sound.slot(), &paths::file_stem(file), sound.to_value())
    }

    /// Plans to add a static body that is made of a model's triangles.
    pub fn plan_add_level(&mut self, file: &Path) -> Result<(Change, ParamPath), Problem> {
        self.loader.model(file)?;
        let shape = Shape::Mesh {
            model: FileRef(file.to_owned()),
            scale: 1.0,
        };
        let body = with!(Body {
            kind: BodyKind::Static,
            shape: shape
        });
        Ok(self.plan_add(&ItemKind::Body.slot(), &paths::file_stem(file), body.to_value()))
    }

    /// Plans to add an item that takes its values from a preset file, which was dropped at a position or on a body.
    pub fn plan_link(
        &mut self,
        file: &Path,
        position: Option<Vec3>,
        body: Option<&str>,
    ) -> Result<(Change, ParamPath), Problem> {
        let kind = match self.loader.open(file)?.kind {
            PresetKind::Material => ItemKind::Material,
            PresetKind::Effect => ItemKind::Effect,
            PresetKind::Character => ItemKind::Character,
            PresetKind::Take => ItemKind::Take,
            PresetKind::Camera => return Ok(self.plan_link_camera(file)),
            _ => {
                let message = "only a material, an effect, a character, a camera, a take or a model can be added to a \
                               scene; open this one instead";
                return Err(Problem::in_file(file, message));
            }
        };

        // A material that the scene already links is used again.
        let mut edits = Vec::new();
        let item = match self.linked_material(file) {
            Some(material) if kind == ItemKind::Material => material,
            Some(_) | None => {
                let item = kind.path(&self.free_name(&kind.slot(), &paths::file_stem(file)));
                edits.push(Edit::Link(item.clone(), file.to_owned()));
                item
            }
        };

        // A material goes on the body that it was dropped on. An effect or a character goes to the position.
        if kind == ItemKind::Material {
            if let Some(body) = body
                && self.scene().bodies.get(body).is_some()
            {
                let material_field = ItemKind::Body.path(body).child(key!(Body.material));
                edits.push(Edit::set(material_field, &item.name().to_owned()));
            }
        } else if kind != ItemKind::Take {
            let position = round_to_centimetres(position.unwrap_or_else(|| self.free_spot()));
            edits.push(Edit::set(
                item.child(key!(Character.position)),
                &without_noise(position),
            ));
        }

        edits.extend(self.seed_edits([&item]));

        let label = format!("Add {}", item.name());
        Ok((Change { label, edits }, item))
    }

    /// Plans to put a preset in place of the scene's one camera. What belongs to the level, such as its zones, is kept.
    fn plan_link_camera(&self, file: &Path) -> (Change, ParamPath) {
        let slot = ItemKind::Camera.slot();
        let mut edits = vec![Edit::Link(slot.clone(), file.to_owned())];
        for field in &FollowCamera::record().fields {
            let path = slot.child(field.name);
            if field.role == Role::Placement
                && let Some(value) = self.value(&path).filter(|value| **value != field.default)
            {
                edits.push(Edit::Set(path, value.clone()));
            }
        }

        let label = format!("Use the camera {}", paths::file_stem(file));
        (Change { label, edits }, slot)
    }

    /// The scene's material that takes its values from a file.
    fn linked_material(&self, file: &Path) -> Option<ParamPath> {
        let mut materials = self.scene().materials.names().map(|name| ItemKind::Material.path(name));
        materials.find(|material| self.linked_preset(material).as_deref() == Some(file))
    }

    /// The edits that take out an item, with what cannot stand without it.
    ///
    /// A state takes the transitions that need it, a node its wires, a body its joints and its lift, and a material its
    /// pairs. Whatever else names the item becomes a problem.
    pub(super) fn removal_edits(&self, item: &ParamPath) -> Vec<Edit> {
        let mut edits = Vec::new();
        if matches!(ItemKind::at(item), ItemKind::State | ItemKind::Node | ItemKind::Body) {
            let references = self.renamed_references(item, "");
            edits.extend(
                references
                    .into_iter()
                    .filter_map(|(field, value)| drop_reference(field, value)),
            );

            // A joint may name a body twice.
            edits.dedup();
        }
        if ItemKind::at(item) == ItemKind::State {
            edits.extend(self.removed_end_edits(item));
        }
        if ItemKind::at(item) == ItemKind::Material {
            for (name, pair) in self.scene().material_pairs.iter() {
                if pair.first == item.name() || pair.second == item.name() {
                    edits.push(Edit::Remove(ItemKind::MaterialPair.path(name)));
                }
            }
        }
        edits.push(Edit::Remove(item.clone()));
        edits.extend(self.override_removal_edits(&edits));
        edits
    }

    /// Plans to move a slot's values to a new preset file.
    pub fn plan_extract(&self, slot: &ParamPath, file: PathBuf) -> Change {
        let label = format!("Extract {}", paths::file_name(&file));
        let mut edits = Vec::new();

        // A graph takes a note of its character's model, to be shown on when it is opened alone.
        if ItemKind::at(slot) == ItemKind::Graph
            && let Some(model) = self.value(&slot.parent().child(key!(Character.model)))
        {
            edits.push(Edit::Set(slot.child(key!(Graph.preview_model)), model.clone()));
        }

        edits.push(Edit::Extract(slot.clone(), file));
        Change { label, edits }
    }

    /// Plans to keep a take in the scene under a name. A new take gets a file of its own.
    pub fn plan_keep_take(&self, name: &str, mut take: Take) -> Change {
        let label = format!("Keep the take {name}");
        let slot = ItemKind::Take.path(name);
        if let Some(replaced) = self.scene().takes.get(name) {
            take.scene.clone_from(&replaced.scene);
            let edits = self.take_edits(name, &take);
            return Change { label, edits };
        }

        let file = self.free_take_file(name);
        take.scene = relative(&file, self.file());
        let edits = vec![Edit::set(slot.clone(), &take), Edit::Extract(slot, file)];
        Change { label, edits }
    }

    /// The edits that turn one of the scene's takes into another. Each is of one field, and so goes to the take's own file.
    pub(super) fn take_edits(&self, name: &str, take: &Take) -> Vec<Edit> {
        let fields = take.to_value().into_fields().into_iter();
        let fields = fields.map(|(key, value)| (ItemKind::Take.path(name).child(key), value));
        let changed = fields.filter(|(field, value)| self.value(field) != Some(value));
        changed.map(|(field, value)| Edit::Set(field, value)).collect()
    }

    /// A file for a new take, in a `takes` folder beside the scene or beside its `scenes` folder.
    fn free_take_file(&self, name: &str) -> PathBuf {
        let is_among_scenes = self.file().parent().is_some_and(|folder| folder.ends_with("scenes"));
        let folder = normalize(
            &self
                .file()
                .with_file_name(if is_among_scenes { "../takes" } else { "takes" }),
        );
        let plain_name = name.replace(|letter: char| !letter.is_alphanumeric() && !" -_".contains(letter), "_");
        self.free_preset_file(&folder, &plain_name)
    }

    /// A file in a folder for a new preset, with a name that is free and that every system allows.
    pub fn free_preset_file(&self, folder: &Path, name: &str) -> PathBuf {
        let file_for = |stem: &str| folder.join(format!("{stem}.ron"));
        let stem = first_free_name(&paths::portable_name(name), |stem| !self.is_file_taken(&file_for(stem)));
        file_for(&stem)
    }

    /// Whether a file exists or is waiting to be saved, under this path or one that differs from it only in case.
    pub(super) fn is_file_taken(&self, file: &Path) -> bool {
        let library = self.loader.library();
        let wanted = paths::lower_case(file);
        let is_document = library.documents().keys().any(|path| paths::lower_case(path) == wanted);
        is_document || library.source().read(file).is_ok()
    }
}

/// The edit for a field that named a removed item. `value` is the field's value with that name made empty.
fn drop_reference(field: ParamPath, mut value: Value) -> Option<Edit> {
    // A take keeps its commands, and a rule that named no body would apply to every body.
    if matches!(ItemKind::at(&ItemKind::around(&field)), ItemKind::Take | ItemKind::Rule) {
        return None;
    }

    // Transitions and ragdolls, which may name a state at any depth, are seen to in `graphs/state_ends.rs`.
    if matches!(
        ItemKind::at(&ItemKind::around(&field)),
        ItemKind::Transition | ItemKind::Ragdoll
    ) {
        return None;
    }

    let owner = field.parent();
    if matches!(ItemKind::at(&owner), ItemKind::Joint | ItemKind::Lift) {
        return Some(Edit::Remove(owner));
    }

    if let Value::List(names) = &mut value {
        names.retain(|name| *name != Value::Text(String::new()));
    }
    Some(Edit::Set(field, value))
}
