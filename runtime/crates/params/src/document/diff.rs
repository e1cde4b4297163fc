//! Turns the difference between two values into a patch that touches as little of the text as it can.

use super::patch::{Layout, Patch};
use super::syntax::{Group, Node};
use super::write::format_number;
use crate::{Kind, Record, Value};

impl Patch<'_> {
    /// Makes `node`, whose value is `old`, have the value `new`.
    pub fn update(&mut self, node: &Node, kind: &Kind, old: &Value, new: &Value) {
        if old == new {
            return;
        }

        // Where the text has the same shape as the values, descend into it, so that what is unchanged is left alone.
        match (node.group(), kind, old, new) {
            (Some(group), _, Value::Vector(old), Value::Vector(new))
                if group.items.len() == new.len() && !group.has_keys() =>
            {
                self.update_vector(group, old, new);
            }
            (_, Kind::Optional(content_kind), Value::Optional(Some(old)), Value::Optional(Some(new))) => {
                self.update(node.without_some(), content_kind, old, new);
            }
            (Some(group), Kind::List(element_kind), Value::List(old), Value::List(new))
                if group.items.len() == old.len() =>
            {
                self.update_list(group, element_kind, old, new);
            }
            _ => {
                // The same struct or variant is updated field by field. Anything else is written anew.
                if let Some(group) = node.group()
                    && let Some(record) = unchanged_record(node, kind, new)
                {
                    self.update_fields(group, record, old, new);
                } else {
                    let indent = self.document().indent_at(node.span.start);
                    self.replace(&node.span, self.format(kind, new, indent));
                }
            }
        }
    }

    fn update_vector(&mut self, group: &Group, old: &[f32], new: &[f32]) {
        for ((item, old), new) in group.items.iter().zip(old).zip(new) {
            if old != new {
                self.replace(&item.value.span, format_number(*new));
            }
        }
    }

    /// Updates the fields that are written, and appends those that are not written but have changed.
    fn update_fields(&mut self, group: &Group, record: &Record, old: &Value, new: &Value) {
        let mut added = Vec::new();
        for field in &record.fields {
            let (Some(old), Some(new)) = (old.child(field.name), new.child(field.name)) else {
                continue;
            };
            // A field that returns to its default stays written, since a preset may give it another value.
            if let Some(index) = group.index_of(field.name) {
                self.update(&group.items[index].value, &field.kind, old, new);
            } else if old != new {
                let text = self.format(&field.kind, new, &self.item_indent(group));
                added.push(format!("{}: {text}", field.name));
            }
        }
        self.append(group, &added, Layout::Inline);
    }

    /// Updates a list that has one item written for each element of `old`.
    fn update_list(&mut self, group: &Group, element_kind: &Kind, old: &[Value], new: &[Value]) {
        // When just one element has gone, remove its item, so that the others keep their comments.
        let common_prefix = old.iter().zip(new).take_while(|(old, new)| old == new).count();
        if new.len() + 1 == old.len() && old[common_prefix + 1..] == new[common_prefix..] {
            self.remove(group, common_prefix);
            return;
        }

        // After any other shortening, nothing says which items survive.
        if new.len() < old.len() {
            self.rewrite_list(group, element_kind, new);
            return;
        }

        // Otherwise match the elements by index, and append the rest.
        for ((item, old), new) in group.items.iter().zip(old).zip(new) {
            self.update(&item.value, element_kind, old, new);
        }
        let indent = self.item_indent(group);
        let added: Vec<String> = new[old.len()..]
            .iter()
            .map(|element| self.format(element_kind, element, &indent))
            .collect();
        self.append(group, &added, Layout::Inline);
    }

    /// Replaces everything between a list's brackets.
    fn rewrite_list(&mut self, group: &Group, element_kind: &Kind, elements: &[Value]) {
        let list_kind = Kind::List(Box::new(element_kind.clone()));
        let indent = self.document().indent_at(group.interior.start);
        let list = self.format(&list_kind, &Value::List(elements.to_vec()), indent);

        let without_brackets = &list[1..list.len() - 1];
        self.replace(&group.interior, without_brackets.to_owned());
    }
}

/// The record of `new`, if `node` is already written as that same struct or variant.
fn unchanged_record(node: &Node, kind: &Kind, new: &Value) -> Option<&'static Record> {
    let written = node.record(kind)?;
    kind.record_of(new).filter(|record| record.name == written.name)
}
