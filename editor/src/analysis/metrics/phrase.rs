//! Reading a target from a phrase that the designer types, such as "crate 2 at rest within 6 m".

use feelwright_runtime::{Goal, Scene, Target};

use super::MetricId;

/// How well a metric fits a phrase. More is better, and the fields are compared in order.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
struct Fit {
    /// How many words of the metric's label the phrase has.
    matched_words: usize,
    names_subject: bool,
    is_default_subject: bool,
}

/// Reads a phrase that ends in a number and its unit. One that names no subject is about one of `default_subjects`.
pub fn parse_target_phrase(phrase: &str, scene: &Scene, default_subjects: &[&str]) -> Result<Target, String> {
    // The last number is the value, since a subject's name may have one too. What follows it is the unit.
    let mut words = lower_case_words(phrase);
    let value_index = words.iter().rposition(|word| leading_number(word).is_some());
    let value_index = value_index.ok_or("a target needs a number, as in \"rebound 1.2 m\"")?;
    let quantity = words.split_off(value_index).concat();
    let unit = &quantity[quantity.trim_end_matches(char::is_alphabetic).len()..];

    // `max_by_key` takes the last of equals, so going backwards makes the first metric win a tie.
    let candidates = MetricId::all(scene).into_iter().rev().filter(|id| has_unit(id, unit));
    let fitting = candidates.filter_map(|id| Some((fit(&id, &words, default_subjects)?, id)));
    let (_, id) = fitting
        .max_by_key(|(fit, _)| *fit)
        .ok_or("no metric of this scene fits those words and that unit")?;

    let value = leading_number(&quantity).ok_or("the number must come last, with its unit")?;
    let mut target = id.target(scene, value);
    target.goal = goal_in(&words);
    Ok(target)
}

fn lower_case_words(text: &str) -> Vec<String> {
    text.to_lowercase().split_whitespace().map(str::to_owned).collect()
}

/// The number in a word such as "1.2" or "1.2m".
fn leading_number(word: &str) -> Option<f32> {
    let number: f32 = word.trim_end_matches(char::is_alphabetic).parse().ok()?;
    number.is_finite().then_some(number)
}

fn goal_in(words: &[String]) -> Goal {
    let has_any = |keywords: &[&str]| words.iter().any(|word| keywords.contains(&word.as_str()));
    if has_any(&["within", "most", "under", "below"]) {
        Goal::AtMost
    } else if has_any(&["least", "over", "above"]) {
        Goal::AtLeast
    } else {
        Goal::Exactly
    }
}

/// Whether a typed unit, in the singular or the plural, allows a metric. No unit allows any.
fn has_unit(id: &MetricId, unit: &str) -> bool {
    let own_unit = id.metric.unit();
    let is_own_unit = !own_unit.is_empty() && unit.trim_end_matches('s') == own_unit.trim_end_matches('s');
    unit.is_empty() || is_own_unit || unit == "particles"
}

/// `None` if the phrase has no word of the metric's label.
fn fit(id: &MetricId, words: &[String], default_subjects: &[&str]) -> Option<Fit> {
    // A typed word of three letters or more matches a label's word that starts with it, so "jumps" finds "jump".
    let is_typed = |label_word: &&String| {
        words
            .iter()
            .any(|word| word.len() > 2 && label_word.starts_with(word.trim_end_matches('s')))
    };
    let matched_words = lower_case_words(&id.label()).iter().filter(is_typed).count();
    if matched_words == 0 {
        return None;
    }

    Some(Fit {
        matched_words,
        names_subject: lower_case_words(&id.subject).iter().all(|word| words.contains(word)),
        is_default_subject: default_subjects.contains(&id.subject.as_str()),
    })
}
