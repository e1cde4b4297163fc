//! Edits to a library. Each goes to the file that holds the parameter, and leaves the rest of its text alone.

use std::path::Path;

use crate::encoding::Encoding;
use crate::library::Place;
use crate::patch::Patch;
use crate::syntax::Node;
use crate::write::{self, INDENT, quoted};
use crate::{Document, FORMAT_VERSION, Kind, Library, ParamPath, Problem, Record, Role, Value, relative};

fn missing(file: &Path, path: &ParamPath) -> Problem {
    Problem::in_file(file, format!("there is nothing at `{path}`"))
}

impl Library {
    /// Gives a parameter a value, or adds an entry to a named collection.
    pub fn set(&mut self, file: &Path, record: &'static Record, path: &ParamPath, new: &Value) -> Result<(), Problem> {
        let Place { document, record, path } = self.place(file, record, path)?;
        let values = self.load(document.path(), record)?.value;
        let (_, kind) = record.describe(&values, &path).ok_or_else(|| missing(file, &path))?;
        let (node, depth) = document.root().descend(&path);
        let mut patch = Patch::new(&document);
        match (values.get(&path), node.group()) {
            (Some(old), _) if old == new => return Ok(()),
            (Some(old), _) if depth == path.len() => patch.change(node, kind, old, new),
            (_, group) => {
                let indent =
                    group.map_or_else(|| patch.indent_at(node.span.start).to_owned(), |it| patch.indent_in(it));
                let item = nested_item(&patch, &values, &path, depth, (kind, new), &indent);
                match (group, node.name()) {
                    (Some(group), _) => {
                        patch.append(
                            group,
                            &[item],
                            matches!(values.get(&path[..depth]), Some(Value::Named(_))),
                        );
                    }
                    (None, Some(variant)) => patch.replace(&node.span, format!("{variant}({item})")),
                    (None, None) => return Err(document.problem(node.span.start, "mend this value in the file first")),
                }
            }
        }
        self.insert(patch.apply()?);
        Ok(())
    }

    /// Adds an entry to a named collection that takes all its values from a preset.
    pub fn link(
        &mut self,
        file: &Path,
        record: &'static Record,
        path: &ParamPath,
        preset: &Path,
    ) -> Result<(), Problem> {
        let (_, kind) = record
            .describe(&self.load(file, record)?.value, path)
            .ok_or_else(|| missing(file, path))?;
        self.set(file, record, path, &kind.blank())?;
        let Place { document, path, .. } = self.place(file, record, path)?;
        let (node, mut patch) = (
            document.root().get(&path).ok_or_else(|| missing(file, &path))?,
            Patch::new(&document),
        );
        patch.replace(
            &node.span,
            format!("(from: {})", quoted(&relative(document.path(), preset))),
        );
        self.insert(patch.apply()?);
        Ok(())
    }

    /// Takes an entry out of a named collection, in every file that mentions it.
    pub fn remove(&mut self, file: &Path, record: &'static Record, path: &ParamPath) -> Result<(), Problem> {
        self.each_mention(file, record, path, |patch, parent, place| {
            parent.group().into_iter().for_each(|group| patch.remove(group, place));
        })
    }

    /// Gives an entry of a named collection another name. What refers to it by name is the caller's to change.
    pub fn rename(
        &mut self,
        file: &Path,
        record: &'static Record,
        path: &ParamPath,
        name: &str,
    ) -> Result<(), Problem> {
        if self.load(file, record)?.value.get(&path.parent().child(name)).is_some() {
            return Err(Problem::in_file(file, format!("the name `{name}` is taken")));
        }
        self.each_mention(file, record, path, |patch, parent, place| {
            parent.items()[place]
                .key
                .iter()
                .for_each(|key| patch.replace(&key.span, quoted(name)));
        })
    }

    /// `change` must stop the entry being found there, which uncovers its next mention.
    fn each_mention(
        &mut self,
        file: &Path,
        record: &'static Record,
        path: &ParamPath,
        change: impl Fn(&mut Patch, &Node, usize),
    ) -> Result<(), Problem> {
        let mut outcome = Err(missing(file, path));
        loop {
            let Place { document, path, .. } = self.place(file, record, path)?;
            let Some(parent) = document.root().get(&path.parent()) else {
                return outcome;
            };
            let Some(place) = parent.items().iter().position(|item| item.name() == Some(path.name())) else {
                return outcome;
            };
            let mut patch = Patch::new(&document);
            change(&mut patch, parent, place);
            self.insert(patch.apply()?);
            outcome = Ok(());
        }
    }

    /// Moves the text of a slot, comments and all, to a new preset at `target`, and makes the slot take that.
    pub fn extract(
        &mut self,
        file: &Path,
        top: &'static Record,
        path: &ParamPath,
        target: &Path,
    ) -> Result<(), Problem> {
        let Place { document, record, path } = self.place(file, top, path)?;
        let values = self.load(document.path(), record)?.value;
        let preset = match record.describe(&values, &path) {
            Some((_, Kind::Record(preset))) if preset().preset => preset(),
            _ => {
                return Err(Problem::in_file(
                    file,
                    format!("`{path}` cannot be a preset of its own"),
                ));
            }
        };
        if self.load(file, top)?.files.contains_key(target) {
            return Err(Problem::in_file(
                target,
                "this preset is in use here; choose another name",
            ));
        }
        let mut slot = vec![format!("from: {}", quoted(&relative(document.path(), target)))];
        let mut patch = Patch::new(&document);
        let (node, depth) = document.root().descend(&path);
        let mut moved = Document::from_text(document.path(), Encoding::Utf8, standalone(&document, &path, preset))?;
        for field in preset.fields.iter().filter(|field| field.role == Role::Placement) {
            let Some(group) = moved.root().group() else { break };
            let Some(place) = group.items.iter().position(|item| item.name() == Some(field.name)) else {
                continue;
            };
            slot.push(format!("{}: {}", field.name, moved.slice(&group.items[place].value)));
            let mut removal = Patch::new(&moved);
            removal.remove(group, place);
            moved = removal.apply()?;
        }
        let slot = format!("({})", slot.join(", "));
        match node.group() {
            _ if depth == path.len() => patch.replace(&node.span, slot),
            Some(group) if depth + 1 == path.len() => patch.append(group, &[format!("{}: {slot}", path.name())], false),
            _ => return Err(missing(file, &path)),
        }
        let (moved, changed) = (moved.moved(preset, target, &Path::to_owned)?, patch.apply()?);
        self.insert(moved);
        self.insert(changed);
        Ok(())
    }
}

/// `name: value` for the name of `path` at `depth`, with the brackets that lead down from it to the new value.
fn nested_item(
    patch: &Patch,
    all: &Value,
    path: &[String],
    depth: usize,
    new: (&Kind, &Value),
    indent: &str,
) -> String {
    let in_named = matches!(all.get(&path[..depth]), Some(Value::Named(_)));
    let key = if in_named {
        quoted(&path[depth])
    } else {
        path[depth].clone()
    };
    let below = |indent: &str| nested_item(patch, all, path, depth + 1, new, indent);
    let value = match all.get(&path[..=depth]) {
        _ if depth + 1 == path.len() => patch.written(new.0, new.1, indent),
        Some(Value::Named(_)) => format!("{{{}}}", write::lines(&[below(&format!("{indent}{INDENT}"))], indent)),
        Some(Value::Variant(name, _)) => format!("{name}({})", below(indent)),
        _ => format!("({})", below(indent)),
    };
    format!("{key}: {value}")
}

/// The text of a slot as a file of its own.
fn standalone(document: &Document, path: &ParamPath, preset: &Record) -> String {
    let version = format!("version: {FORMAT_VERSION}");
    let Some(group) = document.root().get(path).and_then(Node::group) else {
        return format!("{}({})\n", preset.name, write::lines(&[version], ""));
    };
    let inside = document.text()[group.inside.clone()].replace("\r\n", "\n");
    if inside.contains('\n') {
        let indent = format!("\n{}", Patch::new(document).indent_at(group.inside.start));
        return format!(
            "{}(\n{INDENT}{version},{})\n",
            preset.name,
            inside.replace(&indent, "\n")
        );
    }
    // One line becomes a line a field. Cutting at the commas keeps each comment with a field.
    let mut items = vec![version];
    let mut start = group.inside.start;
    for end in group
        .items
        .iter()
        .filter_map(|item| item.comma)
        .chain([group.inside.end])
    {
        items.push(document.text()[start..end].trim().to_owned());
        start = end + 1;
    }
    let has_own_field = group.items.last().is_some_and(|last| last.comma.is_none());
    let comment = if has_own_field {
        String::new()
    } else {
        items.pop().unwrap_or_default()
    };
    format!("{}({}{comment})\n", preset.name, write::lines(&items, ""))
}
