//! Reading targets from a phrase that the designer types, such as "grenade at rest within 6 m and 2.5 s".
//!
//! Each number makes one target. Every word must play a part in one, so that nothing that was typed is passed over.

use std::cmp::Reverse;
use std::ops::Range;

use feelwright_runtime::{Goal, Scene, Target};

use super::{Metric, MetricId, Summary};

const UPPER_BOUND_WORDS: [&str; 5] = ["within", "most", "under", "below", "less"];
const LOWER_BOUND_WORDS: [&str; 4] = ["least", "over", "above", "more"];

/// Words that hold a phrase together, and add nothing to its meaning.
const FILLER_WORDS: [&str; 17] = [
    "a", "an", "at", "be", "by", "come", "comes", "exactly", "for", "in", "is", "must", "of", "should", "than", "the",
    "to",
];

/// Words that make a bound hold for all of a metric's occurrences.
const EVERY_WORDS: [&str; 3] = ["every", "each", "all"];

/// Words that stand for a count of at most 0, in a clause that has no number.
const NONE_WORDS: [&str; 2] = ["no", "never"];

/// The unit of a number of occurrences. No metric is written with it.
const TIMES: &str = "times";

/// The word that parts two targets. A comma does the same.
const CONJUNCTION: &str = "and";

/// The part of a phrase that describes one target.
#[derive(Default)]
struct Clause {
    /// Its words in lower case, without its quantity.
    words: Vec<String>,
    quantity: Option<Quantity>,
}

#[derive(Clone, Copy)]
struct Quantity {
    value: f32,
    /// The unit as metrics write it, if one was typed.
    unit: Option<&'static str>,
}

/// A metric that a clause may mean.
struct Candidate<'a> {
    metric_id: &'a MetricId,
    /// The clause's words that say nothing about this metric.
    unknown_words: Vec<String>,
    names_subject: bool,
    /// How many of the clause's words are in the metric's label.
    label_words: usize,
    /// The word that says which of the metric's occurrences are meant, if there is one.
    scope: Option<Scope>,
}

#[derive(Clone, Copy)]
enum Scope {
    Every,
    Of(Summary),
}

/// Reads the targets in a phrase. One that names no subject is about the first of `default_subjects` that fits.
pub fn parse_target_phrase(phrase: &str, scene: &Scene, default_subjects: &[&str]) -> Result<Vec<Target>, String> {
    let metric_ids = MetricId::all(scene);
    let mut default_subjects = default_subjects.to_vec();
    let mut earlier_words = Vec::new();
    let mut earlier_goal = Goal::Exactly;

    let mut targets = Vec::new();
    for Clause { mut words, quantity } in split_into_clauses(phrase, &metric_ids) {
        let quantity = quantity.or_else(|| none_in(&mut words));
        let quantity = quantity.ok_or("each target needs a number, as in \"rebound 1.2 m\"")?;
        let best_for = |words: &[String]| best_candidate(&metric_ids, words, quantity, &default_subjects);

        // A clause that names no metric, such as "and 2.5 s", goes on from the one before it.
        let mut goal = goal_in(&words);
        if best_for(&words).is_none() {
            goal = goal.or(Some(earlier_goal));
            words.append(&mut earlier_words);
        }

        let candidate = best_for(&words).ok_or("no metric of this scene fits those words and that unit")?;
        if !candidate.unknown_words.is_empty() {
            let unknown = candidate.unknown_words.join("`, `");
            let nearest = format!("{} of {}", candidate.metric_id.label(), candidate.metric_id.subject);
            return Err(format!(
                "`{unknown}` was not understood, so no target was added. The nearest metric: {nearest}"
            ));
        }

        let goal = goal.unwrap_or(Goal::Exactly);
        for (summary, goal) in candidate.summaries(quantity, goal) {
            let mut target = candidate.metric_id.with_summary(summary).target(scene, quantity.value);
            target.goal = goal;
            targets.push(target);
        }
        default_subjects.insert(0, &candidate.metric_id.subject);
        earlier_goal = goal;
        earlier_words = words;
        earlier_words.retain(|word| bound_called(word).is_none());
    }
    Ok(targets)
}

/// Reads "no lost presses" as "lost presses at most 0 times".
fn none_in(words: &mut [String]) -> Option<Quantity> {
    let word = words.iter_mut().find(|word| NONE_WORDS.contains(&word.as_str()))?;
    "most".clone_into(word);
    Some(Quantity {
        value: 0.0,
        unit: Some(TIMES),
    })
}

/// Splits a phrase at each conjunction, and between two quantities that have none. There is at least one clause.
fn split_into_clauses(phrase: &str, metric_ids: &[MetricId]) -> Vec<Clause> {
    let words = lower_case_words(phrase.replace(", ", &format!(" {CONJUNCTION} ")).trim_end_matches('.'));

    // A name such as "crate 2" has words that are neither a quantity nor a conjunction.
    let names = metric_ids
        .iter()
        .flat_map(|id| [Some(id.subject.as_str()), own_state_name(id)]);
    let name_spans: Vec<_> = names.flatten().filter_map(|name| find_name(&words, name)).collect();

    let mut clauses = Vec::new();
    let mut clause = Clause::default();
    let mut words_before_quantity = 0;
    let mut remaining = words.iter().enumerate().peekable();
    while let Some((index, word)) = remaining.next() {
        let mut quantity = quantity_in(word);
        if let Some(quantity) = &mut quantity
            && quantity.unit.is_none()
            && let Some((_, unit)) = remaining.next_if(|(_, next)| unit_called(next).is_some())
        {
            quantity.unit = unit_called(unit);
        }

        let has_unit = quantity.is_some_and(|quantity| quantity.unit.is_some());
        if !has_unit && name_spans.iter().any(|span| span.contains(&index)) {
            clause.words.push(word.clone());
        } else if quantity.is_some() {
            // The words between two quantities belong to the second.
            if clause.quantity.is_some() {
                let later_words = clause.words.split_off(words_before_quantity);
                clauses.push(std::mem::take(&mut clause));
                clause.words = later_words;
            }
            clause.quantity = quantity;
            words_before_quantity = clause.words.len();
        } else if word != CONJUNCTION {
            clause.words.push(word.clone());
        } else if clause.quantity.is_some() || !clause.words.is_empty() {
            clauses.push(std::mem::take(&mut clause));
        }
    }
    clauses.push(clause);
    clauses
}

fn lower_case_words(text: &str) -> Vec<String> {
    text.to_lowercase().split_whitespace().map(str::to_owned).collect()
}

/// The quantity in a word such as "1.2", "1.2m" or "twice".
fn quantity_in(word: &str) -> Option<Quantity> {
    if let Some(index) = ["once", "twice"].iter().position(|spelled| *spelled == word) {
        return Some(Quantity {
            value: (index + 1) as f32,
            unit: Some(TIMES),
        });
    }

    let (number, suffix) = word.split_at(
        word.trim_end_matches(|letter: char| letter.is_alphabetic() || letter == '/')
            .len(),
    );
    let value: f32 = number.parse().ok()?;
    let unit = unit_called(suffix);
    (value.is_finite() && (suffix.is_empty() || unit.is_some())).then_some(Quantity { value, unit })
}

/// The unit of a metric that a word stands for.
fn unit_called(word: &str) -> Option<&'static str> {
    match word {
        "m" | "metre" | "metres" | "meter" | "meters" => Some("m"),
        "cm" => Some("cm"),
        "m/s" => Some("m/s"),
        "s" | "second" | "seconds" => Some("s"),
        "m/s²" | "m/s2" | "m/s^2" => Some("m/s²"),
        "tick" | "ticks" | "frame" | "frames" => Some("ticks"),
        TIMES => Some(TIMES),
        "particle" | "particles" => Some(""),
        _ => None,
    }
}

fn goal_in(words: &[String]) -> Option<Goal> {
    words.iter().find_map(|word| bound_called(word))
}

fn bound_called(word: &str) -> Option<Goal> {
    if UPPER_BOUND_WORDS.contains(&word) {
        Some(Goal::AtMost)
    } else if LOWER_BOUND_WORDS.contains(&word) {
        Some(Goal::AtLeast)
    } else {
        None
    }
}

fn scope_called(word: &str) -> Option<Scope> {
    Some(match word {
        _ if EVERY_WORDS.contains(&word) => Scope::Every,
        "worst" => Scope::Of(Summary::Worst),
        "mean" | "average" => Scope::Of(Summary::Mean),
        "lowest" | "shortest" | "smallest" => Scope::Of(Summary::Least),
        "highest" | "longest" | "greatest" | "largest" => Scope::Of(Summary::Most),
        _ => return None,
    })
}

/// The words that mean a metric, besides those of its name.
fn synonyms(metric: Metric) -> &'static [&'static str] {
    match metric {
        Metric::Leniency => &["window"],
        Metric::JumpShortfall => &["missed", "misses", "falls"],
        // The other metrics go by their names.
        _ => &[],
    }
}

/// The name of a metric's state, without the names of the states around it.
fn own_state_name(metric_id: &MetricId) -> Option<&str> {
    metric_id.state.as_deref()?.rsplit('/').next()
}

/// The first run of words that spells the whole of a name. Case and spaces do not count, so "dodge back" is DodgeBack.
fn find_name(words: &[String], name: &str) -> Option<Range<usize>> {
    let name = lower_case_words(name).concat();
    (0..words.len()).find_map(|start| {
        let mut rest = name.as_str();
        for (index, word) in words.iter().enumerate().skip(start) {
            rest = rest.strip_prefix(word.as_str())?;
            if rest.is_empty() {
                return Some(start..index + 1);
            }
        }
        None
    })
}

/// The metric that accounts for the most words. Of several that fit equally well, it is the first.
fn best_candidate<'a>(
    metric_ids: &'a [MetricId],
    words: &[String],
    quantity: Quantity,
    default_subjects: &[&str],
) -> Option<Candidate<'a>> {
    let is_in_unit = |metric: Metric| match quantity.unit {
        None => true,
        Some(TIMES) => metric.is_tally() || metric.has_summaries(),
        Some(unit) => unit == metric.unit(),
    };
    let in_unit = metric_ids.iter().filter(|id| is_in_unit(id.metric));
    in_unit
        .filter_map(|id| Candidate::new(id, words))
        .min_by_key(|candidate| {
            let subject = &candidate.metric_id.subject;
            let default_rank = default_subjects.iter().position(|default| default == subject);
            (
                candidate.unknown_words.len(),
                !candidate.names_subject,
                Reverse(candidate.label_words),
                quantity.unit == Some(TIMES) && !candidate.metric_id.metric.is_tally(),
                default_rank.unwrap_or(usize::MAX),
            )
        })
}

impl<'a> Candidate<'a> {
    /// `None` if the words lack the metric's state or, for a metric with no state, every word of its name.
    fn new(metric_id: &'a MetricId, words: &[String]) -> Option<Self> {
        let subject_span = find_name(words, &metric_id.subject).unwrap_or_default();
        let state_span = match own_state_name(metric_id) {
            Some(state) => find_name(words, state)?,
            None => Range::default(),
        };

        // A word of three letters or more matches a word of the name that starts with it, also in the plural.
        let is_in_metric_name = |word: &str| {
            let stem = word.strip_suffix('s').unwrap_or(word);
            let mut parts = metric_id.metric.name().split('_');
            (stem.len() > 2 && parts.any(|part| part.starts_with(stem))) || synonyms(metric_id.metric).contains(&word)
        };

        let goal = goal_in(words);
        let mut label_words = 0;
        let mut scope = None;
        let mut unknown_words = Vec::new();
        for (index, word) in words.iter().enumerate() {
            // A bound that contradicts the clause's first is no part of the target.
            let is_bound = goal.is_some() && bound_called(word) == goal;
            if state_span.contains(&index) || is_in_metric_name(word) {
                label_words += 1;
            } else if subject_span.contains(&index) || is_bound || FILLER_WORDS.contains(&word.as_str()) {
                continue;
            } else if scope.is_none() && metric_id.metric.has_summaries() && scope_called(word).is_some() {
                scope = scope_called(word);
            } else {
                unknown_words.push(word.clone());
            }
        }

        (label_words > 0).then_some(Self {
            metric_id,
            unknown_words,
            names_subject: !subject_span.is_empty(),
            label_words,
            scope,
        })
    }

    /// The suffix and the goal of each target that the clause makes. "Every" with no bound makes one for each end.
    fn summaries(&self, quantity: Quantity, goal: Goal) -> Vec<(Option<Summary>, Goal)> {
        let metric = self.metric_id.metric;
        if quantity.unit == Some(TIMES) && metric.has_summaries() {
            // "No missed jumps" is about their shortfall, which is also counted for the jumps that make it.
            let is_no_miss = metric == Metric::JumpShortfall && quantity.value == 0.0;
            return vec![(Some(if is_no_miss { Summary::Worst } else { Summary::Count }), goal)];
        }

        // Where it can, "every" asks for the worst, which an occurrence that failed also breaks.
        let bound = |end: Summary, goal: Goal| {
            let is_worst = metric.worst_end() == Some(end);
            (Some(if is_worst { Summary::Worst } else { end }), goal)
        };
        let [floor, ceiling] = [bound(Summary::Least, Goal::AtLeast), bound(Summary::Most, Goal::AtMost)];
        match (self.scope, goal) {
            (None, _) => vec![(None, goal)],
            (Some(Scope::Of(summary)), _) => vec![(Some(summary), goal)],
            (Some(Scope::Every), Goal::AtLeast) => vec![floor],
            (Some(Scope::Every), Goal::AtMost) => vec![ceiling],
            (Some(Scope::Every), _) => vec![floor, ceiling],
        }
    }
}

#[cfg(test)]
mod tests;
