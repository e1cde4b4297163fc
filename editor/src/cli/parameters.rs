//! `feelwright parameters`: the reference page, written from the declarations.

use std::io::{self, Write};

use feelwright_params::{Declared, Field, Kind, Record};
use feelwright_runtime::Scene;

/// A field's default range, which only keeps numbers sane.
const UNBOUNDED: f32 = 1e9;

pub fn list(out: &mut dyn Write) -> io::Result<()> {
    writeln!(
        out,
        "# Parameters\n\nWritten by `feelwright parameters`. A field that a file leaves out has its default."
    )?;
    section(out, "Scene", &Kind::Record(Scene::record), &mut Vec::new())
}

/// What a kind is made of, once lists and options are unwrapped.
fn records(kind: &Kind) -> &'static [Record] {
    match kind {
        Kind::Optional(inner) | Kind::List(inner) | Kind::Named(inner) => records(inner),
        Kind::Record(record) => std::slice::from_ref(record()),
        Kind::Choice(variants) => variants(),
        _ => &[],
    }
}

fn is_choice(kind: &Kind) -> bool {
    match kind {
        Kind::Optional(inner) | Kind::List(inner) | Kind::Named(inner) => is_choice(inner),
        _ => matches!(kind, Kind::Choice(_)),
    }
}

/// A record is called by its name, and a choice by the field that takes it.
fn title(owner: &Record, field: &Field) -> Option<String> {
    let first = records(&field.kind).first()?;
    Some(if is_choice(&field.kind) {
        format!("{} {}", owner.name, field.name.replace('_', " "))
    } else {
        first.name.to_owned()
    })
}

/// Writes a kind's table, then those of the kinds inside it that are not yet `done`.
fn section(out: &mut dyn Write, heading: &str, kind: &Kind, done: &mut Vec<String>) -> io::Result<()> {
    done.push(heading.to_owned());
    writeln!(out, "\n## {heading}\n")?;
    if let [record] = records(kind) {
        writeln!(
            out,
            "{}{}\n",
            record.doc,
            if record.preset {
                " It can be a preset of its own."
            } else {
                ""
            }
        )?;
    }
    writeln!(out, "| Name | Default | Range | Meaning |\n| --- | --- | --- | --- |")?;
    for record in records(kind) {
        if is_choice(kind) {
            writeln!(out, "| **`{}`** | | | {} |", record.name, record.doc)?;
        }
        record.fields.iter().try_for_each(|field| row(out, record, field))?;
    }
    for (record, field) in records(kind)
        .iter()
        .flat_map(|record| record.fields.iter().map(move |field| (record, field)))
    {
        if let Some(heading) = title(record, field).filter(|heading| !done.contains(heading)) {
            section(out, &heading, &field.kind, done)?;
        }
    }
    Ok(())
}

fn row(out: &mut dyn Write, owner: &Record, field: &Field) -> io::Result<()> {
    let default = field
        .kind
        .written(&field.default)
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ");
    let range = match title(owner, field) {
        Some(title) => format!("[{title}](#{})", title.to_lowercase().replace(' ', "-")),
        None if *field.range.start() <= -UNBOUNDED => field.unit.to_owned(),
        None => format!("{} to {} {}", field.range.start(), field.range.end(), field.unit)
            .trim_end()
            .to_owned(),
    };
    writeln!(out, "| `{}` | `{default}` | {range} | {} |", field.name, field.doc)
}
