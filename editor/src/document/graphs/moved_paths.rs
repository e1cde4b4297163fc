//! Making whatever holds the path or the full name of a state follow when the state moves to another machine.

use feelwright_params::{Param, ParamPath};
use feelwright_runtime::tuning::{Anchor, Outcome, Tuning, Variant};
use feelwright_runtime::{Scene, Take, Target};

use super::homes::in_character;
use super::routes::{layer_around, name_inside};
use crate::document::renaming::{METRICS_OF_STATES, visit_paths};
use crate::document::{Edit, ItemKind, Project, key};

/// Items that move, each with its old path and its new one.
#[derive(Default)]
pub(super) struct MovedPaths(pub Vec<(ParamPath, ParamPath)>);

impl MovedPaths {
    /// The new form of a path, if it leads to or through an item that moves.
    pub fn moved(&self, path: &ParamPath) -> Option<ParamPath> {
        let mut moves = self.0.iter();
        moves.find_map(|(old, new)| Some(new.join(path.strip_prefix(&old[..])?)))
    }

    /// A path as it is after the moves.
    pub fn after(&self, path: &ParamPath) -> ParamPath {
        self.moved(path).unwrap_or_else(|| path.clone())
    }

    /// The same moves in the graph of each of some characters.
    pub fn for_characters(&self, characters: &[&str]) -> Self {
        let mut moves = Vec::new();
        for name in characters {
            moves.extend(
                self.0
                    .iter()
                    .map(|(old, new)| (in_character(name, old), in_character(name, new))),
            );
        }
        Self(moves)
    }

    fn moved_text(&self, text: &str) -> Option<String> {
        Some(self.moved(&text.parse().ok()?)?.to_string())
    }

    /// The new form of the full name of a character's state, such as `Air/Jump`, if that state or one around it moves.
    fn moved_state(&self, character: &str, state: &str) -> Option<String> {
        self.0.iter().find_map(|(old, new)| {
            if ItemKind::at(old) != ItemKind::State || ItemKind::Character.name_in(old) != Some(character) {
                return None;
            }
            let layer = layer_around(old);
            let rest = state.strip_prefix(&name_inside(&layer, old))?;
            (rest.is_empty() || rest.starts_with('/')).then(|| name_inside(&layer, new) + rest)
        })
    }

    fn moved_metric(&self, text: &str) -> Option<String> {
        let path: ParamPath = text.parse().ok()?;
        let character = ItemKind::Character.name_in(&path)?;
        let [metric, state, suffix @ ..] = &path[2..] else {
            return None;
        };
        if !METRICS_OF_STATES.contains(&metric.as_str()) {
            return None;
        }
        let state = self.moved_state(character, state)?;
        Some(ParamPath::new(&path[..3]).child(&state).join(suffix).to_string())
    }

    fn follow_in_take(&self, take: &mut Take) {
        let follow_state = |character: &str, state: &mut String| {
            if let Some(moved) = self.moved_state(character, state) {
                *state = moved;
            }
        };

        visit_paths(&mut take.commands, |text| {
            if let Some(moved) = self.moved_text(text) {
                *text = moved;
            }
        });
        for pin in &mut take.pins {
            if let Anchor::State(entry) = &mut pin.anchor {
                follow_state(&pin.character, &mut entry.state);
            }
        }
        for (name, leniency) in take.leniency.clone().iter() {
            let mut leniency = leniency.clone();
            if let Outcome::Enters(entry) = &mut leniency.outcome {
                follow_state(&leniency.character, &mut entry.state);
            }
            take.leniency.insert(name, leniency);
        }
    }
}

impl Project {
    /// The edits that make targets, variants, solving and takes follow some moves.
    pub(super) fn moved_path_edits(&self, moves: &MovedPaths) -> Vec<Edit> {
        let scene = &self.open.scene;
        let mut edits = Vec::new();

        for (name, target) in scene.targets.iter() {
            let metric = (key!(Target.metric), moves.moved_metric(&target.metric));
            let varied = (key!(Target.vary), moves.moved_text(&target.vary));
            for (field, text) in [metric, varied] {
                edits.extend(text.map(|text| Edit::set(ItemKind::Target.path(name).child(field), &text)));
            }
        }

        // A variant's values and the parameters that solving varies are listed under their paths.
        let variants = scene.variants.names();
        let of_variants = variants.map(|name| ItemKind::Variant.path(name).child(key!(Variant.values)));
        for list in of_variants.chain([ParamPath::new([key!(Scene.tuning), key!(Tuning.vary)])]) {
            for text in self.value(&list).into_iter().flat_map(|entries| entries.names()) {
                edits.extend(
                    moves
                        .moved_text(text)
                        .map(|moved| Edit::Rename(list.child(text), moved)),
                );
            }
        }

        for (name, take) in scene.takes.iter() {
            let mut followed = take.clone();
            moves.follow_in_take(&mut followed);
            if followed == *take {
                continue;
            }
            for (key, value) in followed.to_value().into_fields() {
                let field = ItemKind::Take.path(name).child(key);
                if self.value(&field) != Some(&value) {
                    edits.push(Edit::Set(field, value));
                }
            }
        }
        edits
    }
}
