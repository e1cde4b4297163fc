//! Reads the values that contain others: options, lists, maps, enums and records.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::Reader;
use crate::document::syntax::{Bracket, Group, Item, Node, Syntax};
use crate::{Document, Field, Kind, Record, Value, unknown_name};

/// The longest name of a map's entry. A name is copied into the path of everything inside that entry.
const MAX_NAME_BYTES: usize = 4096;

/// An item of a record or a map, whose key no earlier item has.
struct KeyedItem<'node> {
    name: &'node str,
    item: &'node Item,
}

impl Reader<'_> {
    pub(super) fn read_optional(
        &mut self,
        document: &Document,
        field: &Field,
        content_kind: &Kind,
        node: &Node,
    ) -> Value {
        if node.identifier() == Some("None") {
            return Value::Optional(None);
        }

        // A bare value stands for `Some` of that value.
        let mut content = Cow::Borrowed(node.without_some());

        // Under RON's `unwrap_variant_newtypes`, a tuple or a struct shares the brackets of its `Some`.
        if content.name() == Some("Some")
            && let Syntax::Group(group) = &mut content.to_mut().syntax
        {
            group.name = None;
        }

        let content = self.read_over_blank(document, field, content_kind, &content);
        Value::Optional(Some(Box::new(content)))
    }

    pub(super) fn read_list(
        &mut self,
        document: &Document,
        field: &Field,
        element_kind: &Kind,
        node: &Node,
    ) -> Option<Vec<Value>> {
        let expected = "a list in square brackets, like `[a, b]`";
        let group = self.expect_group(document, node, Bracket::Square, expected)?;
        if group.has_keys() {
            self.report_mismatch(document, node, expected);
            return None;
        }

        let mut elements = Vec::with_capacity(group.items.len());
        for item in &group.items {
            if !self.has_room(document, item.start()) {
                return None;
            }
            elements.push(self.read_over_blank(document, field, element_kind, &item.value));
        }
        Some(elements)
    }

    /// Reads a value that has no default and inherits nothing from around it.
    fn read_over_blank(&mut self, document: &Document, field: &Field, kind: &Kind, node: &Node) -> Value {
        let mut value = self.blank(kind);
        self.read(document, field, kind, node, &mut value);
        value
    }

    /// Reads one of an enum's variants, to take the place of `old`. The fields that it leaves out have their defaults,
    /// and are never inherited.
    pub(super) fn read_variant(
        &mut self,
        document: &Document,
        variants: &'static [Record],
        node: &Node,
        old: &Value,
    ) -> Option<Value> {
        let variant_names = variants.iter().map(|variant| variant.name);
        let Some(name) = node.name() else {
            let listed: Vec<String> = variant_names.map(|name| format!("`{name}`")).collect();
            let expected = format!("one of {}, without quotes", listed.join(", "));
            self.report_mismatch(document, node, &expected);
            return None;
        };
        let mut declared = variants.iter().filter(|variant| !variant.is_catch_all());
        let Some(variant) = declared.find(|variant| variant.name == name) else {
            if let Some(catch_all) = variants.iter().find(|variant| variant.is_catch_all()) {
                let text = Value::Text(document.text_of(node).to_owned());
                return Some(Value::Variant(catch_all.name, vec![(catch_all.fields[0].name, text)]));
            }

            // An enum has no name in files, so the message calls it after its field.
            let noun = self.path.last().map_or("choice", String::as_str).replace('_', " ");
            self.report(document, node.span.start, unknown_name(&noun, name, variant_names));
            return None;
        };

        // Brackets are optional, even for a variant that has fields.
        let mut value = variant.variant();
        self.value_count = (self.value_count + value.tree_size()).saturating_sub(old.tree_size());
        if node.group().is_some() {
            self.merge_record(document, variant, node, &mut value);
        }
        Some(value)
    }

    /// Reads a map over `value`. An entry with an inherited name is read over that entry, and any other is appended.
    pub(super) fn merge_map(
        &mut self,
        document: &Document,
        field: &Field,
        entry_kind: &Kind,
        node: &Node,
        value: &mut Value,
    ) {
        let expected = "named entries in curly brackets, like `{\"name\": (...)}`";
        let Some(group) = self.expect_group(document, node, Bracket::Curly, expected) else {
            return;
        };
        let Value::Named(entries) = value else {
            return;
        };

        // A map can have many thousands of entries, so look names up in a table.
        let inherited_indices: HashMap<String, usize> = entries
            .iter()
            .enumerate()
            .map(|(index, (name, _))| (name.clone(), index))
            .collect();

        for KeyedItem { name, item } in self.keyed_items(document, group, "\"name\": value") {
            if name.len() > MAX_NAME_BYTES {
                let message = format!("a name can be at most {MAX_NAME_BYTES} bytes long; shorten this one");
                self.report(document, item.start(), message);
                continue;
            }
            if !self.has_room(document, item.start()) {
                return;
            }

            let index = match inherited_indices.get(name) {
                Some(&index) => index,
                None => {
                    entries.push((name.to_owned(), self.blank(entry_kind)));
                    entries.len() - 1
                }
            };
            let (_, entry) = &mut entries[index];

            self.path.push(name.to_owned());
            if name.is_empty() {
                self.report(document, item.start(), "a name cannot be empty");
            }
            self.read(document, field, entry_kind, &item.value, entry);
            self.path.pop();
        }
    }

    /// Reads the fields of a struct or a variant over `value`.
    pub(super) fn merge_record(
        &mut self,
        document: &Document,
        record: &'static Record,
        node: &Node,
        value: &mut Value,
    ) {
        let expected = "fields in round brackets, like `(name: value)`";
        let Some(group) = self.expect_group(document, node, Bracket::Round, expected) else {
            return;
        };

        // The record's name may be left out, but one that is given must be right.
        if let Some(name) = group.name.as_deref()
            && !record.accepts_name(name)
        {
            let message = format!("this is written as `{name}`, but `{}` belongs here", record.name);
            self.report(document, node.span.start, message);
            return;
        }

        // The preset goes first, wherever `from` is written, so that every other field overrides it.
        if record.preset
            && let Some(from) = node.child("from")
            && let Some(inherited) = self.read_inherited(document, record, from)
        {
            *value = inherited;
        }

        // Every other key must be a field, or one of the keys that the format reserves.
        let is_root = std::ptr::eq(node, document.root());
        let reserved = reserved_keys(record, is_root);
        for KeyedItem { name, item } in self.keyed_items(document, group, "field: value") {
            if let Some(field) = record.field(name)
                && let Some(child) = value.child_mut(name)
            {
                self.path.push(name.to_owned());
                self.read(document, field, &field.kind, &item.value, child);
                self.check_packed(document, field, item.start(), child);
                self.path.pop();
            } else if !reserved.contains(&name) {
                let field_names = record.fields.iter().map(|field| field.name);
                let known = field_names.chain(reserved.iter().copied());
                let message = unknown_name(&format!("{} field", record.name), name, known);
                self.report(document, item.start(), message);
            }
        }
    }

    /// The items of a group that can be read by name. One that has no key, or repeats a key, is reported and left out.
    /// `example` shows how an item is written here.
    fn keyed_items<'node>(&mut self, document: &Document, group: &'node Group, example: &str) -> Vec<KeyedItem<'node>> {
        let mut seen = HashSet::new();
        let mut keyed_items = Vec::new();
        for item in &group.items {
            let Some(name) = item.name() else {
                let message = format!("this value has no name; write it as `{example}`");
                self.report(document, item.start(), message);
                continue;
            };

            let is_new = seen.insert(name);
            if is_new {
                keyed_items.push(KeyedItem { name, item });
            } else {
                let message = format!("`{name}` is given twice; rename or remove one");
                self.report(document, item.start(), message);
            }
        }
        keyed_items
    }
}

/// The keys that a record may have besides its fields: `from` if it can be a preset, and `version` at a file's root.
fn reserved_keys(record: &Record, is_root: bool) -> &'static [&'static str] {
    match (record.preset, is_root) {
        (true, true) => &["from", "version"],
        (true, false) => &["from"],
        (false, true) => &["version"],
        (false, false) => &[],
    }
}
