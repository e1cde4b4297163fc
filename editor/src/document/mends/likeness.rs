//! Guessing which of a model's names has taken the place of one that is missing.

use std::collections::{BTreeMap, BTreeSet};

/// The least score at which a candidate is offered. Equal names score 1, and other evidence adds to that.
pub(super) const LIKELY: f32 = 0.6;

/// Names are cut to this many characters, since comparing two takes time in proportion to both their lengths.
const MAX_NAME_LENGTH: usize = 80;

/// Words that exporters and rigging tools add.
const NOISE: &[&str] = &["armature", "bip", "def", "mixamorig"];

/// What common rigs and clip packs call the same thing.
const SYNONYMS: &[&[&str]] = &[
    &["hips", "hip", "pelvis"],
    &["chest", "upperchest", "spine2", "spine3"],
    &["shoulder", "clavicle"],
    &["upperarm", "arm"],
    &["forearm", "lowerarm"],
    &["thigh", "upperleg", "upleg"],
    &["shin", "lowerleg", "calf", "leg"],
    &["toe", "toes", "toebase", "ball"],
    &["run", "running", "sprint", "jog"],
    &["idle", "stand"],
];

#[derive(Clone, Copy, Eq, PartialEq)]
enum Side {
    Left,
    Right,
}

/// A name, taken apart for comparing.
pub(in crate::document) struct Spelling {
    side: Option<Side>,
    /// The other words, in lower case.
    words: Vec<String>,
    joined: String,
}

impl Spelling {
    pub fn new(name: &str) -> Self {
        let without_namespace = name.rsplit([':', '|']).next().unwrap_or_default();

        let mut side = None;
        let mut words = Vec::new();
        for word in split_words(without_namespace) {
            match word.as_str() {
                "l" | "left" => side = Some(Side::Left),
                "r" | "right" => side = Some(Side::Right),
                _ if NOISE.contains(&word.as_str()) => {}
                _ => words.push(word),
            }
        }

        let joined = words.concat();
        Self { side, words, joined }
    }

    /// From 0 for names that have nothing in common, to 1 for names that are only written differently.
    pub fn likeness(&self, other: &Self) -> f32 {
        if self.side != other.side || self.joined.is_empty() || other.joined.is_empty() {
            return 0.0;
        }
        if self.joined == other.joined {
            return 1.0;
        }
        let has_both = |group: &&[&str]| group.contains(&&*self.joined) && group.contains(&&*other.joined);
        if SYNONYMS.iter().any(has_both) {
            return 0.95;
        }

        // `Run` is likely to be `Running_A`, and the more so the less has been added.
        let similarity = strsim::normalized_damerau_levenshtein(&self.joined, &other.joined) as f32;
        if self.is_part_of(other) || other.is_part_of(self) {
            similarity.max(LIKELY + 0.3 * similarity)
        } else {
            similarity
        }
    }

    /// Whether one name is of the left side and the other of the right, and they are otherwise the same.
    pub fn is_opposite_of(&self, other: &Self) -> bool {
        let sides = self.side.zip(other.side);
        sides.is_some_and(|(one, other)| one != other) && self.joined == other.joined
    }

    fn is_part_of(&self, other: &Self) -> bool {
        let is_in_other = |word: &String| other.words.iter().any(|longer| longer.starts_with(word));
        self.words.iter().all(is_in_other)
    }
}

/// The words and the numbers of a name such as `FastRun_02`, in lower case and without leading zeros.
fn split_words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for letter in name.chars().take(MAX_NAME_LENGTH) {
        let is_capital = previous.is_lowercase() && letter.is_uppercase();
        if is_capital || previous.is_numeric() != letter.is_numeric() {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
        previous = letter;
    }

    let words = spaced.split(|letter: char| !letter.is_alphanumeric());
    let words = words.map(|word| word.trim_start_matches('0'));
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// The candidate whose name is most like this one, if any is likely.
pub(super) fn most_alike<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let spelling = Spelling::new(name);
    let mut pairing = Pairing::default();
    for candidate in candidates {
        pairing.score(name, candidate, spelling.likeness(&Spelling::new(candidate)));
    }
    pairing.best_pairs().remove(name)
}

/// Scores for pairs of a missing name and a candidate to take its place.
#[derive(Default)]
pub(super) struct Pairing<'missing, 'candidate>(Vec<ScoredPair<'missing, 'candidate>>);

struct ScoredPair<'missing, 'candidate> {
    missing: &'missing str,
    candidate: &'candidate str,
    score: f32,
}

impl<'missing, 'candidate> Pairing<'missing, 'candidate> {
    pub fn score(&mut self, missing: &'missing str, candidate: &'candidate str, score: f32) {
        if score >= LIKELY {
            self.0.push(ScoredPair {
                missing,
                candidate,
                score,
            });
        }
    }

    /// A greedy matching: the best pair is taken first, and no candidate stands for two names.
    pub fn best_pairs(mut self) -> BTreeMap<&'missing str, &'candidate str> {
        self.0.sort_by(|one, other| other.score.total_cmp(&one.score));

        let mut pairs = BTreeMap::new();
        let mut taken = BTreeSet::new();
        for pair in self.0 {
            if !pairs.contains_key(pair.missing) && taken.insert(pair.candidate) {
                pairs.insert(pair.missing, pair.candidate);
            }
        }
        pairs
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_found_in_the_conventions_of_other_tools() {
        let names = [
            "mixamorig:LeftArm",
            "mixamorig:LeftForeArm",
            "mixamorig:RightForeArm",
            "DEF-pelvis",
            "Running_Strafe",
            "Running_A",
            "Walk",
        ];
        let cases = [
            ("upper_arm_l", Some("mixamorig:LeftArm")),
            ("lowerarm.r", Some("mixamorig:RightForeArm")),
            ("hips", Some("DEF-pelvis")),
            ("Run", Some("Running_A")),
            ("Wlak", Some("Walk")),
            ("tail", None),
            ("", None),
        ];
        for (missing, expected) in cases {
            assert_eq!(most_alike(missing, names.into_iter()), expected, "for {missing}");
        }
    }
}
