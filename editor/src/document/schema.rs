//! Keys of the preset schema, checked by the compiler. Paths to whole items are built by [`super::ItemKind`].

/// The key of a field in a preset, such as `key!(Body.position)` or `key!(NodeKind::Clip.speed)`.
///
/// It is a `&'static str` constant, and it compiles only if the type or the variant has that field.
macro_rules! key {
    ($($record:ident)::+ . $field:ident) => {{
        let _ = |record| matches!(record, &$($record)::+ { $field: _, .. });
        stringify!($field)
    }};
}
pub(crate) use key;
