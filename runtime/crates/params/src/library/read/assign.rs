//! Assignments of the form `PATH=VALUE`, as given to `--set`.

use std::path::Path;

use super::Reader;
use crate::{Document, Kind, Library, Memory, ParamPath, Record, Value, unknown_name};

/// Carries out `PATH=VALUE` on `value`, a loaded `record`, and returns the path that was changed.
///
/// `VALUE` is written and checked as it would be in a file, and any file that it names is relative to `file`. After an
/// error, `value` is unchanged.
pub fn assign(record: &'static Record, value: &mut Value, assignment: &str, file: &Path) -> Result<ParamPath, String> {
    // Split the assignment, and find the declaration that the value must satisfy.
    let (path, after_path) = ParamPath::parse_prefix(assignment)?;
    let Some(text) = after_path.strip_prefix('=') else {
        return Err("write it as PATH=VALUE, like physics.substeps=8".to_owned());
    };
    check_path_exists(value, &path)?;
    let (field, kind) = record.describe(value, &path).ok_or("the path leads to no parameter")?;

    // Parse the text as the only field of a small document. The line break ends any comment in it.
    let document = Document::from_text(file, format!("(value: {text}\n)")).map_err(|problem| problem.message)?;
    let ([item], Some(target)) = (document.root().items(), value.get_mut(&path)) else {
        return Err("give one value after `=`".to_owned());
    };

    // A map is replaced, since reading over the old one could only add entries. A record keeps its other fields.
    let mut assigned = if matches!(kind, Kind::Named(_)) {
        kind.blank()
    } else {
        target.clone()
    };

    // The library is empty, so an assignment cannot inherit from a preset.
    let mut library = Library::new(Memory::default());
    let mut reader = Reader::new(&mut library);
    reader.path = path.to_vec();
    reader.read(&document, field, kind, &item.value, &mut assigned);
    if let Some(problem) = reader.problems.into_iter().next() {
        return Err(problem.message);
    }

    *target = assigned;
    Ok(path)
}

/// Fails at the first name in `path` that does not exist, with a suggestion for it.
fn check_path_exists(root: &Value, path: &[String]) -> Result<(), String> {
    let mut parent = root;
    for name in path {
        let Some(child) = parent.child(name) else {
            let noun = if parent.is_map() { "entry" } else { "field" };
            return Err(unknown_name(noun, name, parent.names()));
        };
        parent = child;
    }
    Ok(())
}
