//! Clips that a rig lacks, and that nodes, clip settings or crowds name.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use feelwright_params::{FileRef, Finding, Param, ParamPath, Span};
use feelwright_runtime::animation::{Clip, ClipFile, ClipSettings, Graph, Matrix, Pose, Rig};
use feelwright_runtime::{Character, Loader};

use super::likeness::{LIKELY, Pairing, Spelling, most_alike};
use super::references::{self, Reference};
use super::{Mend, MissingName, RigHistory, RigPart, Survey};
use crate::document::templates::clip_names;
use crate::document::{ItemKind, key};
use crate::io::{paths, source};
use crate::util::with;

/// What the clip that holds the rest pose is called in the scene that runs.
const REST_POSE: &str = "Rest pose (placeholder)";

/// How long the rest pose plays for a clip whose length was never known, unless its markers need more.
const UNKNOWN_DURATION: f32 = 1.0;

/// Clips whose durations differ by less than this many seconds are as long as each other.
const SAME_DURATION: f32 = 1e-3;

/// What it adds to a score that a new clip is as long as the old one. Many clips of a pack have one length.
const SAME_DURATION_SCORE: f32 = 0.3;

/// What it adds that the two also move alike, which outweighs any likeness of names.
const SAME_MOTION_SCORE: f32 = 1.0;

/// Two poses are the same if no number of their joints' matrices differs by more than this.
const SAME_POSE: f32 = 1e-3;

/// What it takes from a score that the graph plays the candidate already.
const IN_USE_PENALTY: f32 = 0.1;

impl Survey {
    /// Plays the likely clip, or else the rest pose, in place of each missing one. Then fits the markers to the clips.
    pub(super) fn replace_clips(&mut self, loader: &mut Loader, history: &RigHistory) {
        let mut references = references::by_character(&self.scene.to_value(), RigPart::Clip);

        for name in self.character_names() {
            let Some(character) = self.scene.characters.get(&name) else {
                continue;
            };
            let Ok(model) = loader.model(&character.model.0) else {
                continue;
            };
            let Ok(library) = loader.repertoire(&model, &character.graph, None) else {
                continue;
            };

            // A break that the placeholder itself has is not the designer's to mend, so real clips go first.
            let mut character = character.clone();
            let references = references.remove(&name).unwrap_or_default();
            let is_reported = !self.without_model.contains(&name);
            self.fit_markers(&name, &mut character.graph, &library.rig, history, is_reported);
            self.replace_missing_clips(&name, &mut character, references, &library.rig, history);
            self.fit_markers(&name, &mut character.graph, &library.rig, history, false);
            self.scene.characters.insert(name, character);
        }
    }

    fn replace_missing_clips(
        &mut self,
        name: &str,
        character: &mut Character,
        references: Vec<Reference>,
        rig: &Rig,
        history: &RigHistory,
    ) {
        let graph = character.graph.clone();
        let uses = clip_uses(name, &graph, references);
        let sources: BTreeSet<_> = uses.iter().map(|usage| source_of(&graph, &usage.name)).collect();
        let is_missing = |source: &&str| rig.clips().get(source).is_none();
        let missing: Vec<_> = sources.iter().copied().filter(is_missing).collect();
        let likely = likely_clips(&missing, &sources, rig, |clip| history.rig_with_clip(name, clip));

        let is_reported = !self.without_model.contains(name) && !self.without_clip_file.contains(name);
        let mut seen = BTreeSet::new();
        for usage in &uses {
            let source = source_of(&graph, &usage.name);
            if !is_missing(&source) {
                continue;
            }

            // The clip keeps its name in the graph, and is only cut from another source.
            let new = likely.get(source).copied();
            let mut settings = graph.clips.get(&usage.name).cloned().unwrap_or_default();
            new.unwrap_or(REST_POSE).clone_into(&mut settings.source);
            if new.is_none() {
                let earlier = history
                    .rig_with_clip(name, source)
                    .and_then(|rig| rig.clips().get(source));
                hold_rest_pose(character, &mut settings, earlier.map(|clip| clip.duration()));
            }
            character.graph.clips.insert(&usage.name, settings);

            if is_reported && seen.insert(source) {
                let missing = MissingName {
                    part: RigPart::Clip,
                    character: name.to_owned(),
                    name: source.to_owned(),
                };
                let is_played = uses.iter().any(|other| {
                    source_of(&graph, &other.name) == source && ItemKind::at(&other.path) != ItemKind::Clip
                });
                let stand_in = new.map_or("The rest pose".to_owned(), |new| format!("`{new}`"));
                let file = paths::file_name(file_of(character, source));
                let message = format!("`{file}` has no clip `{source}`. {stand_in} plays in its place");
                self.report(usage.path.clone(), message, clip_mend(missing, new, is_played, rig));
            }
        }
    }
}

/// The rig's clip that a clip of the graph is cut from.
pub(super) fn source_of<'a>(graph: &'a Graph, clip: &'a str) -> &'a str {
    match graph.clips.get(clip) {
        Some(settings) if !settings.source.is_empty() => &settings.source,
        Some(_) | None => clip,
    }
}

/// The file that a clip would come from. A clip file's clips are called `entry` or `entry/clip`.
fn file_of<'a>(character: &'a Character, clip: &str) -> &'a Path {
    let entry = clip.split_once('/').map_or(clip, |(entry, _)| entry);
    match character.graph.clip_files.get(entry) {
        Some(clip_file) => &clip_file.file.0,
        None => &character.model.0,
    }
}

/// Every place that asks for one of a graph's clips: what plays it, and then its own settings.
fn clip_uses(character: &str, graph: &Graph, mut references: Vec<Reference>) -> Vec<Reference> {
    let graph_path = ItemKind::Graph.slot_in(&ItemKind::Character.path(character));

    // A source names a clip of the rig, and counts as a use of the entry that it is in.
    references.retain(|reference| {
        let in_graph = reference.path.strip_prefix(&graph_path[..]).unwrap_or_default();
        reference.path.name() != key!(ClipSettings.source) && !is_in_ignored_node(graph, in_graph)
    });
    references.extend(graph.clips.names().map(|name| Reference {
        path: ItemKind::Clip.path_in(&graph_path, name),
        name: name.to_owned(),
    }));
    references
}

/// Whether a path in a graph leads to the clip of a node that is not wired to its state's output.
fn is_in_ignored_node(graph: &Graph, path: &[String]) -> bool {
    let Some(index) = path.iter().rposition(|key| key == ItemKind::Node.key()) else {
        return false;
    };
    let Some((state, node)) = graph.state(&path[..index]).zip(path.get(index + 1)) else {
        return false;
    };

    let mut reached = BTreeSet::new();
    let mut pending = vec![state.output.as_str()];
    while let Some(name) = pending.pop() {
        if reached.insert(name)
            && let Some(wired) = state.nodes.get(name)
        {
            pending.extend(wired.kind.inputs());
        }
    }
    !reached.contains(node.as_str())
}

/// Pairs missing clips with the rig's, by name and by what has changed since the last rig that had them.
fn likely_clips<'missing, 'new, 'old>(
    missing: &[&'missing str],
    in_use: &BTreeSet<&str>,
    rig: &'new Rig,
    earlier_rig: impl Fn(&str) -> Option<&'old Rig>,
) -> BTreeMap<&'missing str, &'new str> {
    let spellings: Vec<_> = rig.clips().names().map(Spelling::new).collect();

    let mut pairing = Pairing::default();
    for &name in missing.iter().take(Finding::MAX_REPORTED) {
        let spelling = Spelling::new(name);
        let earlier = earlier_rig(name);
        let earlier_clip = earlier.and_then(|earlier| earlier.clips().get(name));
        let is_only_change =
            earlier.is_some_and(|earlier| count_lacking(earlier, rig) == 1 && count_lacking(rig, earlier) == 1);

        for (index, (candidate, clip)) in rig.clips().iter().enumerate() {
            // A clip that was there beside the missing one is not that one.
            if earlier.is_some_and(|earlier| earlier.clips().get(candidate).is_some()) {
                continue;
            }

            let mut score = spelling.likeness(&spellings[index]);
            if let Some((earlier, earlier_clip)) = earlier.zip(earlier_clip)
                && (earlier_clip.duration() - clip.duration()).abs() < SAME_DURATION
            {
                score += SAME_DURATION_SCORE;
                if moves_alike(earlier, earlier_clip, rig, clip) {
                    score += SAME_MOTION_SCORE;
                }
            }
            if is_only_change {
                score += LIKELY;
            }
            if in_use.contains(candidate) {
                score -= IN_USE_PENALTY;
            }
            pairing.score(name, candidate, score);
        }
    }
    pairing.best_pairs()
}

/// Whether two clips give the same poses on their rigs, at a few times that are no simple share of a cycle.
fn moves_alike(rig: &Rig, clip: &Clip, other_rig: &Rig, other_clip: &Clip) -> bool {
    [0.17, 0.43, 0.79].into_iter().all(|share| {
        let time = share * clip.duration();
        let pose = matrices_at(rig, clip, time);
        let other_pose = matrices_at(other_rig, other_clip, time);
        let mut pairs = pose
            .iter()
            .flatten()
            .flatten()
            .zip(other_pose.iter().flatten().flatten());
        pose.len() == other_pose.len() && pairs.all(|(one, other)| (one - other).abs() < SAME_POSE)
    })
}

fn matrices_at(rig: &Rig, clip: &Clip, time: f32) -> Vec<Matrix> {
    let mut pose = Pose::rest(rig.skeleton());
    clip.sample(time, &mut pose);

    let mut matrices = Vec::new();
    pose.matrices(rig.skeleton(), &mut matrices);
    matrices
}

/// How many of a rig's clips another rig lacks.
fn count_lacking(rig: &Rig, other: &Rig) -> usize {
    let names = rig.clips().names();
    names.filter(|name| other.clips().get(name).is_none()).count()
}

/// Whether a path in the scene that runs is the rest pose's clip file, which the designer's scene does not have.
pub fn is_rest_pose_file(path: &ParamPath) -> bool {
    path.name() == REST_POSE
}

/// Makes a clip hold the rest pose for as long as it used to last, so that its events and exit times still come.
fn hold_rest_pose(character: &mut Character, settings: &mut ClipSettings, earlier_duration: Option<f32>) {
    let file = FileRef(source::REST_POSE.into());
    character
        .graph
        .clip_files
        .insert(REST_POSE, with!(ClipFile { file: file }));
    character.compression = None;

    let events = settings.events.iter().map(|event| event.time);
    let markers = events.chain(settings.feet.iter().map(|footfall| footfall.time));
    let duration = markers.fold(earlier_duration.unwrap_or(UNKNOWN_DURATION), f32::max);
    settings.trim.get_or_insert(Span(0.0, duration.max(SAME_DURATION)));
}

/// With no likely clip, settings that nothing plays are removed, and what is played goes to the nearest clip there is.
fn clip_mend(missing: MissingName, likely: Option<&str>, is_played: bool, rig: &Rig) -> Mend {
    if likely.is_none() && !is_played {
        return Mend::Forget(missing);
    }

    // Many clips have `Idle` in their names, and the shortest of those may well be lying down.
    let clips: Vec<_> = rig.clips().names().collect();
    let alike = most_alike(&missing.name, clips.iter().copied()).filter(|_| !clip_names::is_idle(&missing.name));
    let idle = clip_names::best_match(&clips, clip_names::IDLE);
    let nearest = likely.or(alike).or(idle).or(clips.first().copied());
    match nearest {
        Some(clip) => Mend::Relink(missing, clip.to_owned()),
        None => Mend::ChooseFile(
            ItemKind::Character
                .path(&missing.character)
                .child(key!(Character.model)),
        ),
    }
}
