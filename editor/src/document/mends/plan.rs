//! Turning a mend into edits of the project.

use std::path::Path;

use feelwright_params::{Declared, Finding, ParamPath, Problem, Value};
use feelwright_runtime::Scene;
use feelwright_runtime::animation::{ClipSettings, Graph};

use super::clips::source_of;
use super::references::{self, Outcome};
use super::rig_history::bone_names;
use super::{Mend, MissingName, RigPart};
use crate::document::{Change, Edit, ItemKind, Project, key};
use crate::util::with;

/// Mending everything stops after this many mends, since the scene is built again after each.
const MAX_MENDS: usize = 2 * Finding::MAX_REPORTED;

impl Project {
    /// The mend for one of the project's problems, if it has one.
    pub fn mend_for(&self, problem: &Problem) -> Option<&Mend> {
        if problem.path.is_empty() {
            return self.file_mends.get(&problem.file);
        }

        let path = self.root().join(problem.path.iter());
        let mut breaks = self.open.breaks.iter();
        let found = breaks.find(|broken| broken.finding.message == problem.message && broken.finding.path == path)?;
        Some(&found.mend)
    }

    /// The mends that need no question asked, in the order of the problems.
    pub fn ready_mends(&self) -> impl Iterator<Item = &Mend> {
        let mends = self.problems().filter_map(|(_, problem)| self.mend_for(problem));
        mends.filter(|mend| !matches!(mend, Mend::ChooseFile(_)))
    }

    /// How many placeholders are playing.
    pub fn break_count(&self) -> usize {
        self.open.breaks.len()
    }

    /// Every name that a missing one could be relinked to.
    pub fn relink_choices(&self, missing: &MissingName) -> Vec<&str> {
        let model_rig = self.model(&missing.character).map(|model| model.rig());
        let library_rig = self.clip_library(&missing.character).map(|library| &library.rig);
        match (missing.part, library_rig.or(model_rig)) {
            (RigPart::Clip, Some(rig)) => rig.clips().names().collect(),
            (RigPart::Bone, Some(rig)) => bone_names(rig.skeleton()).collect(),
            (_, None) => Vec::new(),
        }
    }

    /// Plans a mend. One that must ask for a file has no edits.
    pub fn plan_mend(&self, mend: &Mend) -> Change {
        let edits = match mend {
            Mend::Relink(missing, new) => match missing.part {
                RigPart::Clip => self.relink_clip_edits(missing, new),
                RigPart::Bone => self.bone_edits(missing, Some(new)),
            },
            Mend::Forget(missing) => match missing.part {
                RigPart::Clip => self.forget_clip_edits(missing),
                RigPart::Bone => self.bone_edits(missing, None),
            },
            Mend::RelinkFile(parameter, file) => vec![Edit::Set(parameter.clone(), Value::File(file.clone()))],
            Mend::ChooseFile(_) => Vec::new(),
            Mend::Edit { edit, .. } => vec![edit.clone()],
        };
        let label = mend.label();
        self.for_base(Change { label, edits })
    }

    /// Applies every mend that is ready, and those that they uncover, as one undo step.
    pub fn mend_all(&mut self) -> Result<(), Problem> {
        // No mend is made twice. Two characters that share a graph but not a model can each undo the other's.
        let mut done = Vec::new();
        self.apply_each("Mend all", |project| {
            let mend = project.ready_mends().find(|mend| !done.contains(*mend))?;
            done.push(mend.clone());
            (done.len() <= MAX_MENDS).then(|| project.plan_mend(mend).edits)
        })
    }

    /// The first parameter of the open preset that names a file.
    pub(in crate::document) fn parameter_naming(&self, file: &Path) -> Option<ParamPath> {
        let mut found = None;
        Scene::record().walk(&mut self.open.value.clone(), &mut |path, _, value| {
            if matches!(value, Value::File(named) if named == file) && path.starts_with(self.root()) {
                found.get_or_insert_with(|| ParamPath::new(path));
            }
        });
        found
    }

    fn relink_clip_edits(&self, missing: &MissingName, new: &str) -> Vec<Edit> {
        let Some(graph) = self.graph_of(missing) else {
            return Vec::new();
        };
        let old = missing.name.as_str();
        let entry = ItemKind::Clip.path_in(&graph_path(missing), old);
        let has_entry = graph.clips.get(old).is_some();
        let is_played_uncut = source_of(graph, old) == old;

        // The old name can go altogether, unless that would mix up two clips' settings.
        let uses = references::by_character(&self.open.value, RigPart::Clip).remove(&missing.character);
        let is_new_in_use = graph.clips.get(new).is_some() || uses.iter().flatten().any(|usage| usage.name == new);
        let takes_new_name = is_played_uncut && source_of(graph, new) == new && !(has_entry && is_new_in_use);

        let mut edits = self.reference_edits(missing, |path| {
            let is_source = path.last().is_some_and(|field| field == key!(ClipSettings.source));
            if takes_new_name || is_source {
                Outcome::Replaced(new)
            } else {
                Outcome::Kept
            }
        });

        let source = new.to_owned();
        match (takes_new_name, has_entry) {
            (true, true) => edits.push(Edit::Rename(entry, source)),
            (true, false) => {}
            (false, true) if is_played_uncut => edits.push(Edit::set(entry.child(key!(ClipSettings.source)), &source)),
            (false, true) => {}
            (false, false) => edits.push(Edit::set(entry, &with!(ClipSettings { source: source }))),
        }
        edits
    }

    /// Removes the settings of every clip that is cut from a missing one.
    fn forget_clip_edits(&self, missing: &MissingName) -> Vec<Edit> {
        let Some(graph) = self.graph_of(missing) else {
            return Vec::new();
        };
        let entries = graph
            .clips
            .names()
            .filter(|name| source_of(graph, name) == missing.name);
        entries
            .map(|name| Edit::Remove(ItemKind::Clip.path_in(&graph_path(missing), name)))
            .collect()
    }

    /// Gives whatever names a missing bone a new one, or with `None` takes it out.
    fn bone_edits(&self, missing: &MissingName, new: Option<&str>) -> Vec<Edit> {
        let mut edits = self.reference_edits(missing, |_| new.map_or(Outcome::Dropped, Outcome::Replaced));

        let ragdoll = ItemKind::Ragdoll.slot_in(&ItemKind::Character.path(&missing.character));
        let limb = ItemKind::Limb.path_in(&ragdoll, &missing.name);
        if self.value(&limb).is_some() {
            edits.push(match new {
                Some(new) => Edit::Rename(limb, new.to_owned()),
                None => Edit::Remove(limb),
            });
        }
        edits
    }

    /// The edits of the fields that have a missing name. `decide` is given the path of each.
    fn reference_edits<'a>(&self, missing: &MissingName, decide: impl Fn(&[String]) -> Outcome<'a>) -> Vec<Edit> {
        let changed = references::rewrite(&self.open.value, missing.part, |character, path, name| {
            if character == missing.character && name == missing.name {
                decide(path)
            } else {
                Outcome::Kept
            }
        });
        changed
            .into_iter()
            .map(|(path, value)| Edit::Set(path, value))
            .collect()
    }

    fn graph_of(&self, missing: &MissingName) -> Option<&Graph> {
        Some(&self.scene().characters.get(&missing.character)?.graph)
    }
}

fn graph_path(missing: &MissingName) -> ParamPath {
    ItemKind::Graph.slot_in(&ItemKind::Character.path(&missing.character))
}
