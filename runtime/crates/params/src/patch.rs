//! The smallest changes to a document's text that give it new values.

use crate::document::Splice;
use crate::syntax::{Form, Group, Item, Node};
use crate::write::{self, INDENT};
use crate::{Document, Kind, Problem, Value};

pub(crate) struct Patch<'a> {
    document: &'a Document,
    splices: Vec<Splice>,
}

impl<'a> Patch<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self {
            document,
            splices: Vec::new(),
        }
    }

    pub fn apply(self) -> Result<Document, Problem> {
        self.document.spliced(self.splices)
    }

    fn line_start(&self, offset: usize) -> usize {
        self.document.text()[..offset]
            .rfind('\n')
            .map_or(0, |newline| newline + 1)
    }

    /// The blank start of the line that holds `offset`.
    pub fn indent_at(&self, offset: usize) -> &'a str {
        let line = &self.document.text()[self.line_start(offset)..offset];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    fn starts_line(&self, offset: usize) -> bool {
        self.line_start(offset) + self.indent_at(offset).len() == offset
    }

    /// The indentation of a new item in a group.
    pub fn indent_in(&self, group: &Group) -> String {
        match group.items.last() {
            Some(last) => self.indent_at(last.start()).to_owned(),
            None => format!("{}{INDENT}", self.indent_at(group.inside.start)),
        }
    }

    pub fn replace(&mut self, span: &std::ops::Range<usize>, text: String) {
        self.splices.push((span.clone(), text));
    }

    fn insert(&mut self, offset: usize, text: String) {
        self.splices.push((offset..offset, text));
    }

    /// Adds items at the end of a group, laid out as its others are.
    pub fn append(&mut self, group: &Group, items: &[String], own_lines: bool) {
        if items.is_empty() {
            return;
        }
        let text = self.document.text();
        // After any comment that follows the last item.
        let end = group.inside.start + text[group.inside.clone()].trim_end().len();
        let indent = self.indent_in(group);
        let on_lines = || {
            items
                .iter()
                .map(|item| format!("\n{indent}{item},"))
                .collect::<String>()
        };
        let closes_on_own_line = text[end..group.inside.end].contains('\n');
        match group.items.last() {
            Some(last) if closes_on_own_line && self.starts_line(last.start()) => {
                if last.comma.is_none() {
                    self.insert(last.end(), ",".to_owned());
                }
                self.insert(end, on_lines());
            }
            Some(last) => self.insert(last.value.span.end, format!(", {}", items.join(", "))),
            None if closes_on_own_line => self.insert(end, on_lines()),
            None if own_lines => self.insert(end, write::lines(items, self.indent_at(group.inside.start))),
            None => self.insert(end, items.join(", ")),
        }
    }

    /// Takes one item out of a group, with its line if it has that to itself. Comments stay.
    pub fn remove(&mut self, group: &Group, place: usize) {
        let (text, item) = (self.document.text(), &group.items[place]);
        let after = &text[item.end()..];
        let spaces = after.len() - after.trim_start_matches([' ', '\t']).len();
        let newline = ["\n", "\r\n"]
            .into_iter()
            .find(|newline| after[spaces..].starts_with(newline));
        let previous = place.checked_sub(1).and_then(|before| group.items[before].comma);
        let span = match (newline, previous) {
            (Some(newline), _) if self.starts_line(item.start()) => {
                self.line_start(item.start())..item.end() + spaces + newline.len()
            }
            (_, Some(comma)) if item.comma.is_none() && text[comma + 1..item.start()].trim().is_empty() => {
                comma..item.end()
            }
            _ => item.start()..item.end() + spaces,
        };
        self.replace(&span, String::new());
    }

    pub fn written(&self, kind: &Kind, value: &Value, indent: &str) -> String {
        write::value(self.document.path(), kind, value, indent)
    }

    /// Makes `node`, which reads as `old`, read as `new`, touching only what differs.
    pub fn change(&mut self, node: &Node, kind: &Kind, old: &Value, new: &Value) {
        if old == new {
            return;
        }
        match (&node.form, kind, old, new) {
            (Form::Group(group), _, Value::Vector(old), Value::Vector(new)) if group.items.len() == new.len() => {
                for (item, (old, new)) in group.items.iter().zip(old.iter().zip(new)) {
                    if old != new {
                        self.replace(&item.value.span, write::number(*new));
                    }
                }
            }
            (_, Kind::Optional(inner), Value::Optional(Some(old)), Value::Optional(Some(new))) => {
                self.change(node.inside_some(), inner, old, new);
            }
            (Form::Group(group), Kind::List(inner), Value::List(old), Value::List(new))
                if group.items.len() == old.len() =>
            {
                self.change_list(group, inner, old, new);
            }
            (Form::Group(group), ..)
                if kind
                    .record_at(node)
                    .is_some_and(|at| kind.record_of(new).is_some_and(|of| of.name == at.name)) =>
            {
                self.change_fields(node, group, kind, old, new);
            }
            _ => self.replace(&node.span, self.written(kind, new, self.indent_at(node.span.start))),
        }
    }

    fn change_fields(&mut self, node: &Node, group: &Group, kind: &Kind, old: &Value, new: &Value) {
        let mut added = Vec::new();
        for field in kind.record_of(new).into_iter().flat_map(|record| &record.fields) {
            let (Some(old), Some(new)) = (old.child(field.name), new.child(field.name)) else {
                continue;
            };
            match node.child(field.name) {
                Some(child) => self.change(child, &field.kind, old, new),
                None if old == new => {}
                None => added.push(format!(
                    "{}: {}",
                    field.name,
                    self.written(&field.kind, new, &self.indent_in(group))
                )),
            }
        }
        self.append(group, &added, false);
    }

    fn change_list(&mut self, group: &Group, inner: &Kind, old: &[Value], new: &[Value]) {
        let same = old.iter().zip(new).take_while(|(old, new)| old == new).count();
        if new.len() + 1 == old.len() && old[same + 1..] == new[same..] {
            return self.remove(group, same);
        }
        if new.len() < old.len() {
            return self.replace(&group.inside, self.list_inside(group, inner, new));
        }
        for (Item { value: node, .. }, (old, new)) in group.items.iter().zip(old.iter().zip(new)) {
            self.change(node, inner, old, new);
        }
        let added: Vec<_> = new[old.len()..]
            .iter()
            .map(|item| self.written(inner, item, &self.indent_in(group)))
            .collect();
        self.append(group, &added, false);
    }

    fn list_inside(&self, group: &Group, inner: &Kind, items: &[Value]) -> String {
        let list = Kind::List(Box::new(inner.clone()));
        let text = self.written(&list, &Value::List(items.to_vec()), self.indent_at(group.inside.start));
        text[1..text.len() - 1].to_owned()
    }
}
