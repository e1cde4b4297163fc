//! Guessing what a clip is from its name. A keyword matches any word that starts with it, so "walk" finds "Walking".

pub const IDLE: &[&str] = &["idle", "stand", "survey"];

/// Clips that play once, unless their names also say that they loop. "get" finds "GetUp" and "Getting Up".
const ONE_SHOTS: &[&str] = &[
    "jump", "land", "attack", "punch", "hit", "hurt", "roll", "death", "die", "dodge", "mantle", "jab", "uppercut",
    "get",
];

/// Words that make a clip a special case of what is sought, as in "Walk_Back" or "Run_Jump".
const QUALIFIERS: &[&str] = &[
    "back", "left", "right", "strafe", "crouch", "turn", "start", "stop", "land", "end", "up", "swim", "sit", "lie",
    "air", "block", "idle", "walk", "run", "jump", "attack", "hit",
];

/// How plainly a clip is about a keyword. Less is plainer, and the fields are compared in order.
#[derive(Eq, Ord, PartialEq, PartialOrd)]
struct Rank {
    qualifiers: usize,
    keyword_index: usize,
    word_count: usize,
}

pub fn is_idle(clip: &str) -> bool {
    mentions(clip, IDLE)
}

pub fn is_looped(clip: &str) -> bool {
    mentions(clip, &["idle", "loop"]) || !mentions(clip, ONE_SHOTS)
}

/// The clip that is most plainly about one of some keywords. Earlier keywords are preferred.
pub fn best_match<'a>(clips: &[&'a str], keywords: &[&str]) -> Option<&'a str> {
    let ranked = clips.iter().filter_map(|clip| Some((*clip, rank(clip, keywords)?)));
    let (clip, _) = ranked.min_by(|(_, a), (_, b)| a.cmp(b))?;
    Some(clip)
}

/// The clips that mention any of some keywords.
pub fn with<'a>(clips: &[&'a str], keywords: &[&str]) -> Vec<&'a str> {
    clips.iter().copied().filter(|clip| mentions(clip, keywords)).collect()
}

/// The clips that mention none of some keywords.
pub fn without<'a>(clips: &[&'a str], keywords: &[&str]) -> Vec<&'a str> {
    clips.iter().copied().filter(|clip| !mentions(clip, keywords)).collect()
}

fn rank(clip: &str, keywords: &[&str]) -> Option<Rank> {
    let words = words(clip);
    let keyword_index = keywords
        .iter()
        .position(|keyword| words.iter().any(|word| word.starts_with(keyword)))?;
    let is_qualifier = |word: &&String| !word.starts_with(keywords[keyword_index]) && matches_any(word, QUALIFIERS);
    Some(Rank {
        qualifiers: words.iter().filter(is_qualifier).count(),
        keyword_index,
        word_count: words.len(),
    })
}

fn mentions(clip: &str, keywords: &[&str]) -> bool {
    words(clip).iter().any(|word| matches_any(word, keywords))
}

fn matches_any(word: &str, keywords: &[&str]) -> bool {
    keywords.iter().any(|keyword| word.starts_with(keyword))
}

/// The words of a name such as `Armature|FastRun_02`, in lower case.
fn words(name: &str) -> Vec<String> {
    // A clip from another file is called `entry/clip`, and the entry's name is about the whole file.
    let name = name.split_once('/').map_or(name, |(_, clip)| clip);

    // A word ends at anything that is not a letter, and before a capital that follows a small letter.
    let mut spaced = String::new();
    let mut follows_lower_case = false;
    for letter in name.chars() {
        if !letter.is_alphabetic() || (follows_lower_case && letter.is_uppercase()) {
            spaced.push(' ');
        }
        if letter.is_alphabetic() {
            spaced.extend(letter.to_lowercase());
        }
        follows_lower_case = letter.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}
