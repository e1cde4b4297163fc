//! Finding names that are not taken yet, and the names that transitions get from their ends.

use feelwright_runtime::animation::Transition;

/// "crate 2", "crate 3" and so on, without end.
pub(super) fn numbered_names(stem: &str) -> impl Iterator<Item = String> {
    (2..).map(move |number| format!("{stem} {number}"))
}

/// The wanted name if it is free, and otherwise the first of its numbered forms that is.
pub fn first_free_name(wanted: &str, is_free: impl Fn(&str) -> bool) -> String {
    let mut names = std::iter::once(wanted.to_owned()).chain(numbered_names(wanted));
    names.find(|name| is_free(name)).unwrap_or_default()
}

/// What a transition is called until the designer names it, such as "Idle to Dodge".
pub fn transition_name(transition: &Transition) -> String {
    let source = if transition.from_any { "Any" } else { &transition.source };
    format!("{source} to {}", transition.target)
}

/// Whether a name is a transition's [`transition_name`], or one of its numbered forms.
pub(super) fn is_named_after_ends(name: &str, transition: &Transition) -> bool {
    let is_number = |suffix: &str| {
        suffix
            .strip_prefix(' ')
            .is_some_and(|number| number.parse::<u32>().is_ok())
    };
    name.strip_prefix(&transition_name(transition))
        .is_some_and(|suffix| suffix.is_empty() || is_number(suffix))
}
