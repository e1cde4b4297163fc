//! Assignments of the form `PATH=VALUE`, as given to `--set`.

use std::path::Path;

use super::Reader;
use crate::number_literal::{comma_advice, parse_f32};
use crate::{Document, Field, Kind, Library, Memory, ParamPath, Record, Value, unknown_name};

/// The names by which a path picks one number of a vector.
const COMPONENTS: [&str; 4] = ["x", "y", "z", "w"];

/// Carries out `PATH=VALUE` on `value`, a loaded `record`, and returns the path of the parameter that was changed.
/// `PATH` may go on to one number of a vector, as in `position.y`.
///
/// `VALUE` is written and checked as it would be in a file, and any file that it names is relative to `file`. After an
/// error, `value` is unchanged.
pub fn assign(record: &'static Record, value: &mut Value, assignment: &str, file: &Path) -> Result<ParamPath, String> {
    // Split the assignment, and find the declaration that the value must satisfy.
    let (path, after_path) = ParamPath::parse_prefix(assignment)?;
    let Some(text) = after_path.strip_prefix('=') else {
        return Err("write it as PATH=VALUE, like physics.substeps=8".to_owned());
    };

    // One number of a vector is set by assigning the whole vector, which is then checked as usual.
    if let Some(numbers) = value.get(&path.parent()).and_then(vector_numbers) {
        let vector = with_component(numbers, path.name(), text)?;
        return assign(record, value, &format!("{}={vector}", path.parent()), file);
    }

    check_path_exists(value, &path)?;
    let (field, kind) = record.describe(value, &path).ok_or("the path leads to no parameter")?;

    check_brackets(kind, path.name(), text)?;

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

/// Reads `text` over `value`, which is of `kind`, without checking any number against its range. Whatever cannot be read
/// stays as it was, and has a message in the result.
pub fn read_unchecked(kind: &Kind, text: &str, value: &mut Value) -> Vec<String> {
    let document = match Document::from_text(Path::new(""), format!("(value: {text}\n)")) {
        Ok(document) => document,
        Err(problem) => return vec![problem.message],
    };
    let [item] = document.root().items() else {
        return vec!["it is not one value".to_owned()];
    };

    let mut library = Library::new(Memory::default());
    let mut reader = Reader::new(&mut library);
    reader.checks_ranges = false;
    reader.read(&document, &Field::new("value", false), kind, &item.value, value);
    reader.problems.into_iter().map(|problem| problem.message).collect()
}

/// The numbers of a vector, or of an option that holds one.
fn vector_numbers(value: &Value) -> Option<&[f32]> {
    if let Value::Optional(Some(content)) = value {
        vector_numbers(content)
    } else if let Value::Vector(numbers) = value {
        Some(numbers)
    } else {
        None
    }
}

/// Writes a vector, with the number in `text` in place of one of its components.
fn with_component(numbers: &[f32], component: &str, text: &str) -> Result<String, String> {
    let names = COMPONENTS.into_iter().take(numbers.len());
    let Some(index) = names.clone().position(|name| name == component) else {
        return Err(unknown_name("component", component, names));
    };

    let mut numbers = numbers.to_vec();
    numbers[index] = match parse_f32(text.trim()) {
        Some(number) => number,
        None if parse_f32(&text.replace(',', "")).is_some() => return Err(comma_advice(text)),
        None => {
            return Err(format!(
                "`{component}` takes a finite number, such as `0.5`, not `{text}`"
            ));
        }
    };
    Ok(Kind::Vector(numbers.len()).written(&Value::Vector(numbers)))
}

/// Fails if a vector is given as numbers with no brackets, as in `0,3,0`. The parser, which does not know what kind of
/// value it reads, could take that for one number with commas in it.
fn check_brackets(kind: &Kind, name: &str, text: &str) -> Result<(), String> {
    let content_kind = if let Kind::Optional(content) = kind {
        content
    } else {
        kind
    };
    let Value::Vector(example) = content_kind.blank() else {
        return Ok(());
    };
    let parts: Vec<&str> = text.split(',').map(str::trim).collect();
    if parts.len() == 1 || !parts.iter().all(|part| parse_f32(part).is_some()) {
        return Ok(());
    }

    let count = example.len();
    let advice = if parts.len() == count {
        format!("; write `({})`", parts.join(","))
    } else {
        format!(", like `{}`", content_kind.written(&Value::Vector(example)))
    };
    Err(format!(
        "`{name}` takes {count} numbers in round brackets{advice}, with quotes around them in a shell"
    ))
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
