//! Changes that take several edits, or some thought.

use std::path::{Path, PathBuf};

use feelwright_params::{ParamPath, Problem, Value, normalize, relative};
use feelwright_runtime::Take;
use feelwright_runtime::physics::BodyKind;
use glam::{Vec3, Vec3Swizzles};

use super::{Change, Edit, ItemKind, Project};
use crate::document::templates;
use crate::io::paths;

impl Project {
    /// Adds an entry under a name that is free. Returns its path too.
    pub fn plan_add(&self, list: &ParamPath, name: &str, value: Value) -> (Change, ParamPath) {
        let path = list.child(&self.free_name(list, name));
        (
            Change::new(format!("Add {}", path.name()), Edit::Set(path.clone(), value)),
            path,
        )
    }

    /// A state takes its transitions with it, a node its wires, and a body its joints and its lift. Whatever else names the entry
    /// becomes a problem.
    pub(super) fn plan_remove(&self, entry: &ParamPath) -> Vec<Edit> {
        let item_kind = ItemKind::at(entry);
        let references = if matches!(item_kind, ItemKind::State | ItemKind::Node | ItemKind::Body) {
            self.references(entry, "")
        } else {
            Vec::new()
        };
        let mut edits: Vec<Edit> = Vec::new();
        for reference in references {
            let edit = match reference {
                // A take keeps its commands, and a rule with no body would be about any.
                Edit::Set(path, _)
                    if matches!(ItemKind::at(&ItemKind::around(&path)), ItemKind::Take | ItemKind::Rule) =>
                {
                    continue;
                }
                Edit::Set(path, _)
                    if matches!(
                        ItemKind::at(&path.parent()),
                        ItemKind::Transition | ItemKind::Joint | ItemKind::Lift
                    ) =>
                {
                    Edit::Remove(path.parent())
                }
                Edit::Set(path, Value::List(mut names)) => {
                    names.retain(|name| *name != Value::Text(String::new()));
                    Edit::Set(path, Value::List(names))
                }
                other => other,
            };
            if edits.last() != Some(&edit) {
                edits.push(edit);
            }
        }
        edits.push(Edit::Remove(entry.clone()));
        edits
    }

    /// A graph takes a note of its character's model, to be shown on when it is opened alone.
    pub fn plan_extract(&self, slot: &ParamPath, file: PathBuf) -> Change {
        let model = self
            .value(&slot.parent().child("model"))
            .filter(|_| ItemKind::at(slot) == ItemKind::Graph);
        let preview = model.map(|model| Edit::Set(slot.child("preview_model"), model.clone()));
        let label = format!("Extract {}", paths::file_name(&file));
        Change {
            label,
            edits: preview.into_iter().chain([Edit::Extract(slot.clone(), file)]).collect(),
        }
    }

    /// Keeps a take under a name. A new one gets a file of its own, in a `takes` folder.
    pub fn plan_keep_take(&self, name: &str, mut take: Take) -> Change {
        let (slot, label) = (ParamPath::new(["takes", name]), format!("Keep the take {name}"));
        if let Some(old) = self.scene().takes.get(name) {
            take.scene.clone_from(&old.scene);
            return Change::new(label, Edit::set(slot, &take));
        }
        let is_among_scenes = self.file().parent().is_some_and(|it| it.ends_with("scenes"));
        let folder = normalize(
            &self
                .file()
                .with_file_name(if is_among_scenes { "../takes" } else { "takes" }),
        );
        let stem = name.replace(|letter: char| !letter.is_alphanumeric() && !" -_".contains(letter), "_");
        let stems = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem} {number}")));
        let is_free = |file: &PathBuf| {
            !self.open.preset.files.contains_key(file) && self.loader.library().source().read(file).is_err()
        };
        let file = stems
            .map(|stem| folder.join(format!("{stem}.ron")))
            .find(is_free)
            .unwrap_or_default();
        take.scene = relative(&file, self.file());
        Change {
            label,
            edits: vec![Edit::set(slot.clone(), &take), Edit::Extract(slot, file)],
        }
    }

    /// Adds a model to the scene, with a starter graph, where there is room for it.
    pub fn plan_add_character(&mut self, file: &Path, at: Option<Vec3>) -> Result<(Change, ParamPath), Problem> {
        let mut character = templates::character(file, &*self.loader.model(file)?);
        character.position = ((at.unwrap_or_else(|| self.free_spot()) * 100.0).round() / 100.0).into();
        let value = feelwright_params::Param::to_value(&character);
        Ok(self.plan_add(&ParamPath::new(["characters"]), &paths::file_stem(file), value))
    }

    /// The nearest place on the ground, in front of the origin, with nothing standing on it.
    pub fn free_spot(&self) -> Vec3 {
        const ROOM: f32 = 1.5;
        let scene = self.scene();
        let bodies = scene
            .bodies
            .values()
            .filter(|body| body.kind != BodyKind::Static)
            .map(|body| body.position);
        let others = scene
            .characters
            .values()
            .map(|it| it.position)
            .chain(scene.effects.values().map(|it| it.position));
        let taken: Vec<_> = bodies.chain(others).map(|position| Vec3::from(position).xz()).collect();
        let columns = || (0..9_i8).map(|step| f32::from(if step % 2 == 0 { -step / 2 } else { step / 2 + 1 }));
        let row = |row: u8| columns().map(move |column| Vec3::new(column, 0.0, row.into()) * ROOM);
        let is_free = |spot: &Vec3| taken.iter().all(|it| it.distance(spot.xz()) > ROOM * 1.05);
        (0..20).flat_map(row).find(is_free).unwrap_or_default()
    }
}
