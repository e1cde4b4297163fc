//! Visits every leaf of a value together with its declaration, as validation does.

use crate::{Field, Finding, Kind, ParamPath, Record, Value};

impl Record {
    /// Calls `visit` with the path, the declaration and the value of every number, vector, flag, text and file in
    /// `value`, which is a value of this record. A leaf inside a list or an option has its container's path.
    pub fn walk(&self, value: &mut Value, visit: &mut dyn FnMut(&[String], &Field, &mut Value)) {
        let mut walker = Walker {
            visit,
            path: Vec::new(),
            unnamed_depth: 0,
        };
        walker.walk_fields(self, value);
    }

    /// Reports each parameter in `value` that has a number outside its legal range.
    pub fn validate(&self, mut value: Value) -> Vec<Finding> {
        let mut findings = Vec::new();
        self.walk(&mut value, &mut |path, field, leaf| {
            if let Some(message) = first_range_error(field, leaf) {
                findings.push(Finding::new(ParamPath::new(path), message));
            }
        });
        findings
    }
}

fn first_range_error(field: &Field, leaf: &Value) -> Option<String> {
    match leaf {
        Value::Integer(integer) => field.range_error(*integer as f32),
        Value::Number(number) => field.range_error(*number),
        Value::Vector(numbers) => numbers.iter().find_map(|number| field.range_error(*number)),
        Value::Bool(_)
        | Value::Text(_)
        | Value::File(_)
        | Value::Optional(_)
        | Value::List(_)
        | Value::Named(_)
        | Value::Record(_)
        | Value::Variant(..) => None,
    }
}

type Visitor<'a> = dyn FnMut(&[String], &Field, &mut Value) + 'a;

/// A depth-first traversal that keeps track of its path.
struct Walker<'a> {
    visit: &'a mut Visitor<'a>,
    path: Vec<String>,
    /// How many lists and options enclose the current value. No path leads into them, so inside one it stops growing.
    unnamed_depth: usize,
}

impl Walker<'_> {
    fn walk_fields(&mut self, record: &Record, value: &mut Value) {
        for field in &record.fields {
            if let Some(child) = value.child_mut(field.name) {
                self.walk_named(field.name, field, &field.kind, child);
            }
        }
    }

    /// Walks a field of a record or an entry of a map.
    fn walk_named(&mut self, name: &str, field: &Field, kind: &Kind, value: &mut Value) {
        if self.unnamed_depth > 0 {
            self.walk_value(field, kind, value);
        } else {
            self.path.push(name.to_owned());
            self.walk_value(field, kind, value);
            self.path.pop();
        }
    }

    /// Walks an element of a list or the content of an option.
    fn walk_unnamed(&mut self, field: &Field, kind: &Kind, value: &mut Value) {
        self.unnamed_depth += 1;
        self.walk_value(field, kind, value);
        self.unnamed_depth -= 1;
    }

    /// `field` is the nearest declaration above `value`. Inside a container, `kind` is not the field's own kind.
    fn walk_value(&mut self, field: &Field, kind: &Kind, value: &mut Value) {
        match (kind, &mut *value) {
            (Kind::Optional(content_kind), Value::Optional(content)) => {
                if let Some(content) = content {
                    self.walk_unnamed(field, content_kind, content);
                }
            }
            (Kind::List(element_kind), Value::List(elements)) => {
                for element in elements {
                    self.walk_unnamed(field, element_kind, element);
                }
            }
            (Kind::Named(entry_kind), Value::Named(entries)) => {
                for (name, entry) in entries {
                    self.walk_named(name, field, entry_kind, entry);
                }
            }
            // What is not a container either has fields or is a leaf.
            _ => match kind.record_of(value) {
                Some(record) => self.walk_fields(record, value),
                None => (self.visit)(&self.path, field, value),
            },
        }
    }
}
