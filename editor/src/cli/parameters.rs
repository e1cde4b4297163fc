//! `feelwright parameters`: the reference page, written from the declarations.

use std::io::{self, Write};

use feelwright_params::{Declared, Field, Kind, Record};
use feelwright_runtime::Scene;

/// The end of a field's default range, which only keeps numbers sane and is not worth listing.
const UNBOUNDED: f32 = 1e9;

pub fn list(out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "# Parameters\n")?;
    writeln!(
        out,
        "Written by `feelwright parameters`. A field that a file leaves out has its default."
    )?;
    write_section(out, "Scene", &Kind::Record(Scene::record), &mut Vec::new())
}

/// What a list, a map or an option holds. Any other kind is its own element.
fn element_kind(kind: &Kind) -> &Kind {
    if let Kind::Optional(inner) | Kind::List(inner) | Kind::Named(inner) = kind {
        element_kind(inner)
    } else {
        kind
    }
}

/// The one record of a struct, or one for each variant of an enum. A plain value has none.
fn records(kind: &Kind) -> &'static [Record] {
    match element_kind(kind) {
        Kind::Record(record) => std::slice::from_ref(record()),
        Kind::Choice(variants) => variants(),
        _ => &[],
    }
}

fn is_choice(kind: &Kind) -> bool {
    matches!(element_kind(kind), Kind::Choice(_))
}

/// The heading of the section that describes a field's type, if it has one.
fn section_heading(owner: &Record, field: &Field) -> Option<String> {
    let record = records(&field.kind).first()?;

    // An enum has no name in files, so it is called after the field that takes it.
    if is_choice(&field.kind) {
        Some(format!("{} {}", owner.name, field.name.replace('_', " ")))
    } else {
        Some(record.name.to_owned())
    }
}

/// Writes a type's table, then those of the types inside it whose headings are not yet `written`.
fn write_section(out: &mut dyn Write, heading: &str, kind: &Kind, written: &mut Vec<String>) -> io::Result<()> {
    written.push(heading.to_owned());
    writeln!(out, "\n## {heading}\n")?;
    if let [record] = records(kind) {
        let preset_note = if record.preset {
            " It can be a preset of its own."
        } else {
            ""
        };
        writeln!(out, "{}{preset_note}\n", record.doc)?;
    }

    // One row for each field. An enum's variants each head their own fields.
    writeln!(out, "| Name | Default | Range | Meaning |\n| --- | --- | --- | --- |")?;
    for record in records(kind) {
        if is_choice(kind) {
            writeln!(out, "| **`{}`** | | | {} |", record.name, record.doc)?;
        }
        for field in &record.fields {
            write_row(out, record, field)?;
        }
    }

    // The sections of the fields' own types follow, depth first.
    for record in records(kind) {
        for field in &record.fields {
            if let Some(heading) = section_heading(record, field)
                && !written.contains(&heading)
            {
                write_section(out, &heading, &field.kind, written)?;
            }
        }
    }
    Ok(())
}

fn write_row(out: &mut dyn Write, owner: &Record, field: &Field) -> io::Result<()> {
    // A default that takes several lines in a file must fit in one cell here.
    let default = field.kind.written(&field.default);
    let default = default.split_whitespace().collect::<Vec<_>>().join(" ");

    let range = match section_heading(owner, field) {
        Some(heading) => format!("[{heading}](#{})", heading.to_lowercase().replace(' ', "-")),
        None if *field.range.start() <= -UNBOUNDED => field.unit.to_owned(),
        None => format!("{} to {} {}", field.range.start(), field.range.end(), field.unit),
    };
    writeln!(
        out,
        "| `{}` | `{default}` | {} | {} |",
        field.name,
        range.trim_end(),
        field.doc
    )
}
