//! What the name of a bone says about it, in the conventions of Mixamo, Unreal, Rigify, VRM, KayKit, Biped and others.

use super::Limb;
use crate::{JointId, JointRole, Skeleton};

/// A bone with one of these as a word of its name steers or dresses the body, and is no part of it.
const HELPER_WORDS: &[&str] = &[
    "ik", "fk", "mch", "org", "end", "top", "tip", "nub", "site", "aux", "roll", "pole",
];

/// The same for these, anywhere in its name.
const HELPER_TEXTS: &[&str] = &[
    "control", "ctrl", "target", "twist", "tweak", "orient", "track", "slot", "socket", "share", "correct", "armature",
    "armor", "armour",
];

/// The fingers, from the thumb outwards. The little finger has two names.
const FINGERS: [&[&str]; 5] = [&["thumb"], &["index"], &["mid"], &["ring"], &["pinky", "little"]];

/// The words for the segments of a limb.
struct Vocabulary {
    /// What joins the limb to the trunk. Some rigs give this name to the upper segment.
    root: &'static [&'static str],
    upper: &'static [&'static str],
    lower: &'static [&'static str],
    /// The whole limb. Rigs give this name to either segment, or to both.
    whole: &'static [&'static str],
    end: &'static [&'static str],
}

const ARM: Vocabulary = Vocabulary {
    root: &["shoulder", "clavicle", "collar"],
    upper: &["upperarm", "uparm", "armupper", "bicep"],
    lower: &["forearm", "lowerarm", "lowarm", "armlower", "elbow"],
    whole: &["arm"],
    end: &["hand", "wrist"],
};

const LEG: Vocabulary = Vocabulary {
    root: &["hip"],
    upper: &["thigh", "upleg", "upperleg", "legupper", "femur"],
    lower: &["shin", "calf", "lowerleg", "lowleg", "leglower", "knee", "tibia"],
    whole: &["leg"],
    end: &["foot", "ankle"],
};

#[derive(Clone, Copy, Eq, PartialEq)]
enum Segment {
    Root,
    Upper,
    Lower,
    Whole,
    End,
}

/// A side of the body. It indexes a pair of limbs.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) enum Side {
    Left,
    Right,
}

/// A bone's name, without its namespace, its case and its punctuation.
#[derive(Clone, Debug)]
pub(crate) struct BoneName {
    pub side: Option<Side>,
    /// The rest of the name, which a bone shares with its opposite.
    pub stem: String,
    is_helper: bool,
}

impl BoneName {
    pub fn of(skeleton: &Skeleton, joint: JointId) -> Self {
        let mut name = Self {
            side: None,
            stem: String::new(),
            is_helper: skeleton.role(joint) == JointRole::Mesh,
        };

        for word in words(skeleton.name(joint)) {
            name.is_helper |= HELPER_WORDS.contains(&word.as_str());
            let (side, rest) = split_side(&word);
            name.side = name.side.or(side);
            name.stem += rest;
        }
        name.is_helper |= name.has_any(HELPER_TEXTS);
        name
    }

    pub(super) fn is_hips(&self) -> bool {
        self.is_central(&["hip", "pelvis"])
    }

    pub(super) fn is_neck(&self) -> bool {
        self.is_central(&["neck"])
    }

    pub(super) fn is_head(&self) -> bool {
        self.is_central(&["head"])
    }

    /// Whether the bone takes a share of a limb's twist.
    pub fn is_twist(&self) -> bool {
        self.has_any(&["twist", "roll"])
    }

    /// Which finger the bone is a joint of, counting from the thumb at 0.
    pub fn finger(&self) -> Option<usize> {
        if self.is_helper || (self.has_any(&["metacarpal", "palm"]) && !self.has_any(FINGERS[0])) {
            return None;
        }

        // A Biped numbers its fingers.
        let by_name = FINGERS.iter().rposition(|names| self.has_any(names));
        by_name.or_else(|| {
            let digit = self
                .stem
                .split_once("finger")?
                .1
                .chars()
                .next()?
                .to_digit(FINGERS.len() as u32)?;
            Some(digit as usize)
        })
    }

    fn is_central(&self, texts: &[&str]) -> bool {
        !self.is_helper && self.side.is_none() && self.has_any(texts)
    }

    fn has_any(&self, texts: &[&str]) -> bool {
        texts.iter().any(|text| self.stem.contains(text))
    }

    fn segment(&self, side: Side, vocabulary: &Vocabulary) -> Option<Segment> {
        if self.is_helper || self.side != Some(side) {
            return None;
        }

        // The names of the segments contain that of the whole limb, so they are tried first.
        let segments = [
            (vocabulary.end, Segment::End),
            (vocabulary.upper, Segment::Upper),
            (vocabulary.lower, Segment::Lower),
            (vocabulary.whole, Segment::Whole),
            (vocabulary.root, Segment::Root),
        ];
        let found = segments.into_iter().find(|(texts, _)| self.has_any(texts));
        found.map(|(_, segment)| segment)
    }
}

/// The lower-case words of a name. A word ends at punctuation, at a capital, and between letters and digits.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.rsplit([':', '|']).next().unwrap_or_default().chars().collect();
    let mut spaced = String::new();
    for (index, letter) in letters.iter().enumerate() {
        let previous = letters[index.saturating_sub(1)];
        let is_before_lower_case = letters.get(index + 1).is_some_and(|next| next.is_lowercase());
        let starts_word = letter.is_uppercase() && (previous.is_lowercase() || is_before_lower_case);
        if starts_word || letter.is_numeric() != previous.is_numeric() {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
    }

    let words = spaced.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// The side that a word names, and what is left of the word.
fn split_side(word: &str) -> (Option<Side>, &str) {
    for (side, letter, name) in [(Side::Left, "l", "left"), (Side::Right, "r", "right")] {
        if word == letter {
            return (Some(side), "");
        }
        if let Some(rest) = word.strip_prefix(name).or_else(|| word.strip_suffix(name)) {
            return (Some(side), rest);
        }
    }
    (None, word)
}

pub(super) fn find_arms(skeleton: &Skeleton, names: &[BoneName]) -> Option<[Limb; 2]> {
    let arm = |side| find_limb(skeleton, names, side, &ARM);
    Some([arm(Side::Left)?, arm(Side::Right)?])
}

pub(super) fn find_legs(skeleton: &Skeleton, names: &[BoneName]) -> Option<[Limb; 2]> {
    let leg = |side| {
        let [_, thigh, shin, foot] = find_limb(skeleton, names, side, &LEG)?;
        let toes = foot.and_then(|foot| find_toes(skeleton, names, foot));
        Some([thigh, shin, foot, toes])
    };
    Some([leg(Side::Left)?, leg(Side::Right)?])
}

/// A limb's root, its upper and its lower segment, and its end. There is always an upper segment.
fn find_limb(skeleton: &Skeleton, names: &[BoneName], side: Side, vocabulary: &Vocabulary) -> Option<Limb> {
    let segment_of = |joint: JointId| names[joint.index()].segment(side, vocabulary);

    // The limb is the line of descent that has the most of its bones.
    let mut counts: Vec<u32> = Vec::new();
    for joint in skeleton.joints() {
        let above = skeleton.parent(joint).map_or(0, |parent| counts[parent.index()]);
        counts.push(above + u32::from(segment_of(joint).is_some_and(|segment| segment != Segment::End || above > 0)));
    }
    let tip = skeleton.joints().rev().max_by_key(|joint| counts[joint.index()])?;
    let mut chain: Vec<_> = skeleton
        .path_to_root(tip)
        .filter_map(|joint| Some((joint, segment_of(joint)?)))
        .collect();
    chain.reverse();

    // Parents come first in a skeleton, so the order of two ids is their order along the limb.
    let all = |wanted: Segment| {
        chain
            .iter()
            .filter(move |(_, segment)| *segment == wanted)
            .map(|(joint, _)| *joint)
    };
    let end = all(Segment::End).next();
    let mut upper = all(Segment::Upper).next();
    let mut lower = all(Segment::Lower).next();

    // The names that could mean either segment fill the gaps.
    if upper.is_none() {
        let is_only_lower = lower.is_none() && end.is_some() && all(Segment::Whole).count() == 1;
        let whole = all(Segment::Whole).find(|whole| lower.is_none_or(|lower| *whole < lower));
        let root = all(Segment::Root)
            .next_back()
            .filter(|_| lower.is_some() || is_only_lower);
        upper = if is_only_lower { root.or(whole) } else { whole.or(root) };
    }
    let upper = upper?;
    lower = lower.or_else(|| all(Segment::Whole).find(|whole| *whole > upper));
    let root = all(Segment::Root).find(|root| *root < upper);
    Some([root, Some(upper), lower, end])
}

/// The bone below a foot that is named for the toes, or else the foot's only child.
fn find_toes(skeleton: &Skeleton, names: &[BoneName], foot: JointId) -> Option<JointId> {
    let is_usable = |joint: &JointId| !names[joint.index()].is_helper;
    let mut below = skeleton.descendants(foot).filter(is_usable);
    below
        .find(|joint| names[joint.index()].has_any(&["toe", "ball"]))
        .or_else(|| {
            let mut children = skeleton.children(foot).filter(is_usable);
            children.next().filter(|_| children.next().is_none())
        })
}
