//! Visiting every parameter of a value beside its declaration.

use crate::{Field, Finding, Kind, ParamPath, Record, Value};

impl Field {
    /// Why a number is not legal here, if it is not.
    pub(crate) fn refuse(&self, number: f32) -> Option<String> {
        let (name, low, high, unit) = (self.name, self.range.start(), self.range.end(), self.unit);
        let message = || {
            format!("`{name}` is {number}, but must be from {low} to {high} {unit}")
                .trim_end()
                .to_owned()
        };
        (!self.range.contains(&number)).then(message)
    }
}

impl Record {
    /// Calls `visit` with every number, vector, flag, text and file in `value`, which is one of these records, and
    /// with its path and its field. What is inside a list has the list's path.
    pub fn walk(&self, value: &mut Value, visit: &mut dyn FnMut(&[String], &Field, &mut Value)) {
        walk_record(self, value, &mut Vec::new(), false, visit);
    }

    /// The numbers in `value` that are outside their legal range.
    pub fn validate(&self, mut value: Value) -> Vec<Finding> {
        let mut findings = Vec::new();
        self.walk(&mut value, &mut |path, field, value| {
            let message = match value {
                Value::Integer(count) => field.refuse(*count as f32),
                Value::Number(number) => field.refuse(*number),
                Value::Vector(numbers) => numbers.iter().find_map(|number| field.refuse(*number)),
                _ => None,
            };
            findings.extend(message.map(|message| Finding::new(ParamPath::new(path), message)));
        });
        findings
    }
}

type Visit<'a> = dyn FnMut(&[String], &Field, &mut Value) + 'a;

fn walk_record(record: &Record, value: &mut Value, path: &mut Vec<String>, listed: bool, visit: &mut Visit) {
    for field in &record.fields {
        let Some(child) = value.child_mut(field.name) else {
            continue;
        };
        let depth = path.len();
        path.extend((!listed).then(|| field.name.to_owned()));
        walk_kind(field, &field.kind, child, path, listed, visit);
        path.truncate(depth);
    }
}

fn walk_kind(field: &Field, kind: &Kind, value: &mut Value, path: &mut Vec<String>, listed: bool, visit: &mut Visit) {
    match (kind, &mut *value) {
        (Kind::Optional(inner), Value::Optional(item)) => {
            item.iter_mut()
                .for_each(|item| walk_kind(field, inner, item, path, true, visit));
        }
        (Kind::List(inner), Value::List(items)) => {
            items
                .iter_mut()
                .for_each(|item| walk_kind(field, inner, item, path, true, visit));
        }
        (Kind::Named(inner), Value::Named(entries)) => {
            for (name, entry) in entries {
                let depth = path.len();
                path.extend((!listed).then(|| name.clone()));
                walk_kind(field, inner, entry, path, listed, visit);
                path.truncate(depth);
            }
        }
        _ => match kind.record_of(value) {
            Some(record) => walk_record(record, value, path, listed, visit),
            None => visit(path, field, value),
        },
    }
}
