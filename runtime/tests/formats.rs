//! Every default and every variant name of format version 1 is pinned, so a stored file means the same in every
//! release.

use std::collections::BTreeSet;

use feelwright_runtime::PresetKind;
use feelwright_runtime::params::{Kind, Record};

/// The lines of `version_1/defaults.txt`, as today's declarations give them.
#[derive(Default)]
struct Listing {
    lines: BTreeSet<String>,
}

impl Listing {
    /// Lists a struct. Its label includes its first field, since two structs may be stored under the same name.
    fn add_struct(&mut self, record: &Record) {
        let label = format!("{}({})", record.name, record.fields[0].name);
        self.add_fields(&label, record);
    }

    /// Lists the default of each field, and then the types that the field can hold.
    fn add_fields(&mut self, label: &str, record: &Record) {
        for field in &record.fields {
            // A nested struct with its own defaults is listed under its own label, and need not be spelt out here.
            let has_own_defaults = matches!(field.kind, Kind::Record(_)) && field.default == field.kind.blank();
            let default = if has_own_defaults {
                "()".to_owned()
            } else {
                on_one_line(&field.kind.written(&field.default))
            };

            // Types can contain themselves, so stop at a field that is listed already.
            let path = format!("{label}.{}", field.name);
            let is_new = self.lines.insert(format!("{path} = {default}"));
            if is_new {
                self.add_contents(&path, &field.kind);
            }
        }
    }

    /// Lists the structs and the enum variants that a field can hold. Other kinds of value have no parts.
    fn add_contents(&mut self, path: &str, kind: &Kind) {
        if let Kind::Optional(inner) | Kind::List(inner) | Kind::Named(inner) = kind {
            self.add_contents(path, inner);
        } else if let Kind::Record(record) = kind {
            self.add_struct(record());
        } else if let Kind::Choice(variants) = kind {
            // An enum's name is never stored, so its first variant labels it.
            let first_variant = variants()[0].name;
            for variant in variants() {
                self.lines.insert(format!("{path} may be {}", variant.name));
                self.add_fields(&format!("{first_variant}::{}", variant.name), variant);
            }
        }
    }
}

fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The lines of `all` that `other` lacks, as text.
fn missing_from(other: &BTreeSet<String>, all: &BTreeSet<String>) -> String {
    all.difference(other).cloned().collect::<Vec<_>>().join("\n")
}

/// A new field adds a line to the fixture. To change or remove a line takes a new version and a migration.
#[test]
fn every_default_is_the_one_that_version_1_has() {
    let fixture = include_str!("version_1/defaults.txt");
    let pinned: BTreeSet<_> = fixture.lines().map(str::to_owned).collect();

    let mut current = Listing::default();
    for kind in PresetKind::ALL {
        current.add_struct(kind.record());
    }

    let lost = missing_from(&current.lines, &pinned);
    let unpinned = missing_from(&pinned, &current.lines);
    assert!(lost.is_empty(), "these no longer hold:\n{lost}");
    assert!(unpinned.is_empty(), "these are not pinned yet:\n{unpinned}");
}
