//! What has been stored under version 1 means the same in every release.

use std::collections::BTreeSet;

use feelwright_runtime::PresetKind;
use feelwright_runtime::params::{Kind, Record};

fn list_record(owner: &str, record: &Record, lines: &mut BTreeSet<String>) {
    for field in &record.fields {
        let is_record = matches!(field.kind, Kind::Record(_)) && field.default == field.kind.blank();
        let written = if is_record {
            "()".to_owned()
        } else {
            field.kind.written(&field.default)
        };
        let name = format!("{owner}.{}", field.name);
        if lines.insert(format!(
            "{name} = {}",
            written.split_whitespace().collect::<Vec<_>>().join(" ")
        )) {
            list_kind(&name, &field.kind, lines);
        }
    }
}

fn list_kind(field: &str, kind: &Kind, lines: &mut BTreeSet<String>) {
    match kind {
        Kind::Optional(inner) | Kind::List(inner) | Kind::Named(inner) => list_kind(field, inner, lines),
        Kind::Record(record) => list_record(
            &format!("{}({})", record().name, record().fields[0].name),
            record(),
            lines,
        ),
        Kind::Choice(variants) => {
            for variant in variants() {
                lines.insert(format!("{field} may be {}", variant.name));
                list_record(&format!("{}::{}", variants()[0].name, variant.name), variant, lines);
            }
        }
        _ => {}
    }
}

/// A line may be added to the fixture with a new field. To change or remove one takes a new version and a migration.
#[test]
fn every_default_is_the_one_that_version_1_has() {
    let (mut lines, pinned) = (
        BTreeSet::new(),
        include_str!("version_1/defaults.txt")
            .lines()
            .map(str::to_owned)
            .collect(),
    );
    PresetKind::ALL
        .iter()
        .map(|it| it.record())
        .for_each(|it| list_record(&format!("{}({})", it.name, it.fields[0].name), it, &mut lines));
    let [lost, new] = [BTreeSet::difference(&pinned, &lines), lines.difference(&pinned)]
        .map(|it| it.cloned().collect::<Vec<_>>().join("\n"));
    assert!(lost.is_empty(), "these no longer hold:\n{lost}");
    assert!(new.is_empty(), "these are not pinned yet:\n{new}");
}
