//! "Did you mean" advice for a name that does not exist.

/// The least similarity, from 0 to 1, at which a known name is suggested. It allows one slip in a name of three
/// letters, and two in a name of five.
const MIN_SIMILARITY: f64 = 0.6;

/// The most names that are listed when none is similar, so that the message stays short.
const MAX_LISTED: usize = 12;

/// Names are cut to this many characters, since comparing two takes time in proportion to both their lengths.
const MAX_NAME_LENGTH: usize = 80;

/// Says that there is no `noun` called `name`, and suggests the known name that was probably meant or lists them.
pub fn unknown_name<'a>(noun: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let name = truncated(name);

    let advice = match most_similar(&name, &known) {
        Some(meant) => format!("; did you mean `{}`?", truncated(meant)),
        None if known.is_empty() => String::new(),
        None => {
            let listed: Vec<String> = known
                .iter()
                .take(MAX_LISTED)
                .map(|name| format!("`{}`", truncated(name)))
                .collect();
            let more = if known.len() > MAX_LISTED { " and more" } else { "" };
            format!("; the choices are {}{more}", listed.join(", "))
        }
    };
    format!("there is no {noun} `{name}`{advice}")
}

/// The candidate nearest to `name` by Damerau-Levenshtein distance, ignoring case, if any is near enough. Of several
/// that are equally near, the last is chosen.
fn most_similar<'a>(name: &str, candidates: &[&'a str]) -> Option<&'a str> {
    let name = name.to_lowercase();
    let mut best = None;
    let mut best_similarity = MIN_SIMILARITY;
    for &candidate in candidates {
        let similarity = strsim::normalized_damerau_levenshtein(&name, &truncated(candidate).to_lowercase());
        if similarity >= best_similarity {
            best = Some(candidate);
            best_similarity = similarity;
        }
    }
    best
}

fn truncated(name: &str) -> String {
    name.chars().take(MAX_NAME_LENGTH).collect()
}
