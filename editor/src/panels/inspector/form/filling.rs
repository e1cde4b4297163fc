//! Giving a new value the names that it cannot do without, so that it starts with no problem to mend.

use feelwright_params::{Field, Kind, Param, ParamPath, Value};

use super::references::{self, Holder};
use crate::document::Project;

/// Fills each blank name that a value needs with the first that fits. Returns whether there was one for each.
///
/// `path` is where the value is or will be, or else the path of the list that it is in.
pub fn fill_names(project: &Project, path: &ParamPath, kind: &Kind, value: &mut Value) -> bool {
    let Some(record) = kind.record_of(value) else {
        return true;
    };

    let mut is_complete = true;
    for field in &record.fields {
        // A name may depend on one before it, as a bone does on its character.
        let holder = Holder::of(value);
        let Some(inner) = value.get_mut(&[field.name.to_owned()]) else {
            continue;
        };

        let field_path = path.child(field.name);
        let Value::Text(name) = inner else {
            is_complete &= fill_names(project, &field_path, &field.kind, inner);
            continue;
        };

        // A name that does not fit is left from another variant, as a float is in a condition that is now `Fired`.
        let Some(options) = references::options(project, &field_path, field, &holder) else {
            continue;
        };
        if !options.contains(&name.as_str()) {
            is_complete &= !options.is_empty();
            options.first().copied().unwrap_or_default().clone_into(name);
        }
    }
    is_complete
}

/// The element that a list gains: a name that it lacks, a copy of its last element, or else one that is ready to use.
pub fn new_element(
    project: &Project,
    path: &ParamPath,
    declaration: &Field,
    holder: &Holder,
    kind: &Kind,
    elements: &[Value],
) -> Result<Value, &'static str> {
    const NOTHING_TO_NAME: &str = "There is nothing left for it to name";

    if matches!(kind, Kind::Text)
        && let Some(options) = references::options(project, path, declaration, holder)
    {
        let names = options.into_iter().filter(|name| !name.is_empty());
        let mut values = names.map(|name| name.to_owned().to_value());
        return values.find(|name| !elements.contains(name)).ok_or(NOTHING_TO_NAME);
    }
    if let Some(last) = elements.last() {
        return Ok(last.clone());
    }

    // A variant with no fields is an odd one out, such as the action that removes a body.
    let mut candidates = vec![kind.blank()];
    if let Kind::Choice(get_variants) = kind {
        let with_fields = get_variants().iter().filter(|variant| !variant.fields.is_empty());
        candidates.extend(with_fields.map(|variant| variant.variant()));
    }
    let completed = |mut value: Value| fill_names(project, path, kind, &mut value).then_some(value);
    candidates.into_iter().find_map(completed).ok_or(NOTHING_TO_NAME)
}
