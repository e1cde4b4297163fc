//! Finding names that are not taken yet.

/// "crate 2", "crate 3" and so on, without end.
pub(super) fn numbered_names(stem: &str) -> impl Iterator<Item = String> {
    (2..).map(move |number| format!("{stem} {number}"))
}

/// The wanted name if it is free, and otherwise the first of its numbered forms that is.
pub(super) fn first_free_name(wanted: &str, is_free: impl Fn(&str) -> bool) -> String {
    let mut names = std::iter::once(wanted.to_owned()).chain(numbered_names(wanted));
    names.find(|name| is_free(name)).unwrap_or_default()
}
