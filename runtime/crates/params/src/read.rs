//! Syntax to values: checks kinds and ranges, fills in defaults and merges the presets that slots take.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::encoding::Encoding;
use crate::syntax::{Bracket, Form, Group, Item, Node};
use crate::{Document, Field, Kind, Library, Loaded, Memory, ParamPath, Problem, Record, Value, sibling, unknown_name};

/// Past this, more problems help nobody.
const MOST_PROBLEMS: usize = 200;
/// How many presets may stand between a slot and its values.
const MOST_CHAINED: usize = 32;
/// Slots that take presets whose slots take presets multiply, so a few small files could fill all memory.
const MOST_TAKEN: usize = 10_000_000;

pub(crate) struct Reader<'a> {
    library: &'a mut Library,
    /// The files being read, outermost first.
    chain: Vec<PathBuf>,
    /// Each preset is read once, however many slots take it.
    finished: HashMap<(PathBuf, &'static str), (Value, usize)>,
    /// How many values have been copied from those.
    taken: usize,
    path: Vec<String>,
    problems: Vec<Problem>,
    files: BTreeMap<PathBuf, &'static Record>,
}

impl<'a> Reader<'a> {
    fn new(library: &'a mut Library) -> Self {
        let (chain, finished, taken, path, problems, files) = Default::default();
        Self {
            library,
            chain,
            finished,
            taken,
            path,
            problems,
            files,
        }
    }

    pub fn load(library: &'a mut Library, document: &Document, record: &'static Record) -> Loaded {
        let mut reader = Self::new(library);
        let value = reader.file(document, record);
        Loaded {
            value,
            problems: reader.problems,
            files: reader.files,
        }
    }

    fn file(&mut self, document: &Document, record: &'static Record) -> Value {
        let key = (document.path().to_owned(), record.name);
        if let Some((value, count)) = self.finished.get(&key) {
            self.taken += count;
            return value.clone();
        }
        self.files.insert(key.0.clone(), record);
        self.chain.push(key.0.clone());
        let mut value = Value::Record(record.defaults());
        self.record(document, record, document.root(), &mut value);
        self.chain.pop();
        if !self.chain.is_empty() {
            self.taken += value.count();
            self.finished.insert(key, (value.clone(), value.count()));
        }
        value
    }

    fn report(&mut self, document: &Document, offset: usize, message: String) {
        if self.problems.len() < MOST_PROBLEMS {
            self.problems.push(Problem {
                path: ParamPath::new(&self.path),
                ..document.problem(offset, message)
            });
        }
    }

    fn mismatch(&mut self, document: &Document, node: &Node, wanted: &str) {
        let written = document.slice(node);
        let start: String = written.lines().next().unwrap_or("").chars().take(40).collect();
        let (name, more) = (
            self.path.last().map_or("the file", String::as_str),
            start.len() < written.len(),
        );
        let message = format!("`{name}` takes {wanted}, not `{start}{}`", if more { "…" } else { "" });
        self.report(document, node.span.start, message);
    }

    fn group<'n>(&mut self, document: &Document, node: &'n Node, bracket: Bracket, wanted: &str) -> Option<&'n Group> {
        let group = node.group().filter(|group| group.bracket == bracket);
        if group.is_none() {
            self.mismatch(document, node, wanted);
        }
        group
    }

    /// Reads `node` over `value`, which holds what applies so far. What cannot be read stays as it was.
    fn read(&mut self, document: &Document, field: &Field, kind: &Kind, node: &Node, value: &mut Value) {
        match (kind, &node.form) {
            (Kind::Bool, Form::Word(word)) if word == "true" || word == "false" => *value = Value::Bool(word == "true"),
            (Kind::Bool, _) => self.mismatch(document, node, "`true` or `false`"),
            (Kind::Integer, _) => self.integer(document, field, node, value),
            (Kind::Number, _) => self
                .number(document, field, node)
                .into_iter()
                .for_each(|n| *value = Value::Number(n)),
            (Kind::Vector(_) | Kind::Span | Kind::Color, _) => self.vector(document, field, kind, node, value),
            (Kind::Text, Form::Text(text)) => *value = Value::Text(text.clone()),
            (Kind::File, Form::Text(text)) if text.is_empty() => *value = kind.blank(),
            (Kind::File, Form::Text(text)) => *value = Value::File(sibling(document.path(), text)),
            (Kind::Text | Kind::File, _) => self.mismatch(document, node, "text in double quotes"),
            (Kind::Optional(_), Form::Word(word)) if word == "None" => *value = kind.blank(),
            (Kind::Optional(inner), _) => {
                *value = Value::Optional(Some(Box::new(self.fresh(document, field, inner, node.inside_some()))));
            }
            (Kind::List(inner), _) => self.list(document, field, inner, node, value),
            (Kind::Named(inner), _) => self.named(document, field, inner, node, value),
            (Kind::Record(record), _) => self.record(document, record(), node, value),
            (Kind::Choice(variants), _) => self.choice(document, variants(), node, value),
        }
    }

    fn fresh(&mut self, document: &Document, field: &Field, kind: &Kind, node: &Node) -> Value {
        let mut value = kind.blank();
        self.read(document, field, kind, node, &mut value);
        value
    }

    fn number(&mut self, document: &Document, field: &Field, node: &Node) -> Option<f32> {
        let digits = document.slice(node).replace('_', "");
        let number = digits
            .trim_end_matches("f32")
            .trim_end_matches("f64")
            .parse::<f32>()
            .ok();
        let Some(number) = number.filter(|number| number.is_finite()) else {
            self.mismatch(document, node, "a finite number, such as `0.5`");
            return None;
        };
        if let Some(message) = field.refuse(number) {
            self.report(document, node.span.start, message);
        }
        Some(number)
    }

    fn integer(&mut self, document: &Document, field: &Field, node: &Node, value: &mut Value) {
        let number = document.slice(node).replace('_', "").parse::<f64>().ok();
        match number.filter(|number| number.fract() == 0.0) {
            Some(whole) if self.number(document, field, node).is_some() => *value = Value::Integer(whole as u32),
            Some(_) => {}
            None => self.mismatch(document, node, "a whole number"),
        }
    }

    fn vector(&mut self, document: &Document, field: &Field, kind: &Kind, node: &Node, value: &mut Value) {
        let (count, wanted) = match kind {
            Kind::Vector(count) => (*count, format!("{count} numbers in round brackets")),
            Kind::Span => (2, "a lowest and a highest number, like `(1.0, 2.0)`".to_owned()),
            _ => (
                4,
                "red, green, blue and alpha from 0 to 1, like `(1.0, 0.5, 0.0, 1.0)`".to_owned(),
            ),
        };
        let Some(Group { items, name, .. }) = self.group(document, node, Bracket::Round, &wanted) else {
            return;
        };
        if items.len() != count || name.is_some() || items.iter().any(|item| item.key.is_some()) {
            let split = items.len() > count && items.windows(2).any(|pair| pair[0].end() == pair[1].start());
            let hint = if split {
                " (with decimal points, not decimal commas)"
            } else {
                ""
            };
            return self.mismatch(document, node, &format!("{wanted}{hint}"));
        }
        let numbers: Vec<_> = items
            .iter()
            .filter_map(|item| self.number(document, field, &item.value))
            .collect();
        if let (Kind::Span, [low, high]) = (kind, &numbers[..])
            && low > high
        {
            self.mismatch(document, node, "the lower number first");
        }
        if numbers.len() == count {
            *value = Value::Vector(numbers);
        }
    }

    fn list(&mut self, document: &Document, field: &Field, inner: &Kind, node: &Node, value: &mut Value) {
        let wanted = "a list in square brackets, like `[a, b]`";
        let Some(group) = self.group(document, node, Bracket::Square, wanted) else {
            return;
        };
        if group.items.iter().any(|item| item.key.is_some()) {
            return self.mismatch(document, node, wanted);
        }
        *value = Value::List(
            group
                .items
                .iter()
                .map(|item| self.fresh(document, field, inner, &item.value))
                .collect(),
        );
    }

    /// The items that have a name of their own; the others are reported.
    fn keyed<'n>(&mut self, document: &Document, group: &'n Group, form: &str) -> Vec<(&'n str, &'n Item)> {
        let mut seen = HashSet::new();
        let unique = group.items.iter().filter_map(|item| {
            let message = match item.name() {
                Some(name) if seen.insert(name) => return Some((name, item)),
                Some(name) => format!("`{name}` is given twice; rename or remove one"),
                None => format!("this value has no name; write it as `{form}`"),
            };
            self.report(document, item.start(), message);
            None
        });
        unique.collect()
    }

    fn named(&mut self, document: &Document, field: &Field, inner: &Kind, node: &Node, value: &mut Value) {
        let wanted = "named entries in curly brackets, like `{\"name\": (...)}`";
        let (Some(group), Value::Named(entries)) = (self.group(document, node, Bracket::Curly, wanted), value) else {
            return;
        };
        let inherited: HashMap<_, _> = entries.iter().map(|(name, _)| name.clone()).zip(0..).collect();
        for (name, item) in self.keyed(document, group, "\"name\": value") {
            let place = inherited.get(name).copied().unwrap_or_else(|| {
                entries.push((name.to_owned(), inner.blank()));
                entries.len() - 1
            });
            self.path.push(name.to_owned());
            if name.is_empty() {
                self.report(document, item.start(), "a name cannot be empty".to_owned());
            }
            self.read(document, field, inner, &item.value, &mut entries[place].1);
            self.path.pop();
        }
    }

    fn choice(&mut self, document: &Document, variants: &'static [Record], node: &Node, value: &mut Value) {
        let names = variants.iter().map(|variant| variant.name);
        let Some(name) = node.name() else {
            let listed: Vec<_> = names.map(|name| format!("`{name}`")).collect();
            return self.mismatch(document, node, &format!("one of {}, without quotes", listed.join(", ")));
        };
        let Some(variant) = variants.iter().find(|variant| variant.name == name) else {
            let noun = self
                .path
                .last()
                .map_or("choice".to_owned(), |field| field.replace('_', " "));
            return self.report(document, node.span.start, unknown_name(&noun, name, names));
        };
        *value = variant.variant();
        if node.group().is_some() {
            self.record(document, variant, node, value);
        }
    }

    fn record(&mut self, document: &Document, record: &'static Record, node: &Node, value: &mut Value) {
        let wanted = "fields in round brackets, like `(name: value)`";
        let Some(group) = self.group(document, node, Bracket::Round, wanted) else {
            return;
        };
        if let Some(name) = group.name.as_ref().filter(|name| !record.accepts_name(name)) {
            let message = format!("this is written as `{name}`, but `{}` belongs here", record.name);
            return self.report(document, node.span.start, message);
        }
        if let Some(from) = node.child("from").filter(|_| record.preset) {
            self.take_preset(document, record, from, value);
        }
        let is_root = std::ptr::eq(node, document.root());
        for (name, item) in self.keyed(document, group, "field: value") {
            match (record.field(name), value.child_mut(name)) {
                (Some(field), Some(child)) => {
                    self.path.push(name.to_owned());
                    self.read(document, field, &field.kind, &item.value, child);
                    self.path.pop();
                }
                _ if (name == "from" && record.preset) || (name == "version" && is_root) => {}
                _ => {
                    let noun = format!("{} field", record.name);
                    let known = record.fields.iter().map(|field| field.name);
                    let known = known
                        .chain(record.preset.then_some("from"))
                        .chain(is_root.then_some("version"));
                    self.report(document, item.start(), unknown_name(&noun, name, known));
                }
            }
        }
    }

    fn take_preset(&mut self, document: &Document, record: &'static Record, from: &Node, value: &mut Value) {
        let Some(reference) = from.text() else {
            return self.report(
                document,
                from.span.start,
                "`from` takes a preset's path in double quotes".to_owned(),
            );
        };
        let file = sibling(document.path(), reference);
        let message = if self.chain.contains(&file) {
            format!("`{reference}` leads back to this file; presets cannot take from each other in a circle")
        } else if self.taken > MOST_TAKEN {
            format!("more than {MOST_TAKEN} values are taken from presets here")
        } else if self.chain.len() > MOST_CHAINED {
            format!("more than {MOST_CHAINED} presets take from one another here")
        } else {
            match self.library.document(&file) {
                Ok(preset) => match preset.type_name().filter(|name| !record.accepts_name(name)) {
                    Some(name) => format!("`{reference}` holds `{name}`, but `{}` belongs here", record.name),
                    None => return *value = self.file(&preset, record),
                },
                Err(problem) if problem.position.is_none() => format!("`{reference}` {}", problem.message),
                Err(problem) => {
                    if self.files.insert(file, record).is_none() {
                        self.problems.push(Problem {
                            path: ParamPath::new(&self.path),
                            ..problem
                        });
                    }
                    return;
                }
            }
        };
        self.report(document, from.span.start, message);
    }
}

/// Carries out `PATH=VALUE` on `value`, a loaded `record`. The value is written as in a file, and a path in it
/// is relative to `file`. Returns the path that was changed.
pub fn assign(record: &'static Record, value: &mut Value, assignment: &str, file: &Path) -> Result<ParamPath, String> {
    let (path, rest) = ParamPath::parse_prefix(assignment)?;
    let text = rest
        .strip_prefix('=')
        .ok_or("write it as PATH=VALUE, like physics.substeps=8")?;
    let mut parent = &*value;
    for step in path.iter() {
        let noun = if matches!(parent, Value::Named(_)) {
            "entry"
        } else {
            "field"
        };
        parent = parent
            .child(step)
            .ok_or_else(|| unknown_name(noun, step, parent.names()))?;
    }
    let (field, kind) = record.describe(value, &path).ok_or("the path leads to no parameter")?;
    let document = Document::from_text(file, Encoding::Utf8, format!("(value: {text}\n)"));
    let document = document.map_err(|problem| problem.message)?;
    let ([item], Some(target)) = (document.root().items(), value.get_mut(&path)) else {
        return Err("give one value after `=`".to_owned());
    };
    let mut library = Library::new(Memory::default());
    let mut reader = Reader::new(&mut library);
    // A collection is replaced. Read over the old one, it would only gain entries.
    let mut changed = if matches!(kind, Kind::Named(_)) {
        kind.blank()
    } else {
        target.clone()
    };
    reader.path = path.to_vec();
    reader.read(&document, field, kind, &item.value, &mut changed);
    if let Some(problem) = reader.problems.into_iter().next() {
        return Err(problem.message);
    }
    *target = changed;
    Ok(path)
}
