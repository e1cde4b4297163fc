//! Writes a tree of FBX records in either of the format's two forms.

use std::fmt::Write;

use base64::prelude::*;

const VERSION: u32 = 7400;
/// The header of a binary record is three 32-bit words and a byte. One of zeros ends a list of records.
const END_OF_LIST: [u8; 13] = [0; 13];

#[derive(Clone)]
pub enum Field {
    Int(i64),
    Real(f64),
    Text(String),
    /// An object's class and its name.
    Name(&'static str, String),
    Bytes(Vec<u8>),
    Ints(Vec<i64>),
    Reals(Vec<f64>),
}

pub struct Record {
    name: &'static str,
    fields: Vec<Field>,
    children: Vec<Record>,
}

pub fn text(text: &str) -> Field {
    Field::Text(text.to_owned())
}

pub fn leaf(name: &'static str, field: Field) -> Record {
    record(name, [field], [])
}

pub fn record(
    name: &'static str,
    fields: impl IntoIterator<Item = Field>,
    children: impl IntoIterator<Item = Record>,
) -> Record {
    Record {
        name,
        fields: fields.into_iter().collect(),
        children: children.into_iter().collect(),
    }
}

pub fn as_text(records: &[Record]) -> Vec<u8> {
    let mut out = format!("; FBX 7.4.0 project file\nFBXHeaderExtension: {{\nFBXVersion: {VERSION}\n}}\n");
    for record in records {
        write_text(record, &mut out);
    }
    out.into_bytes()
}

fn write_text(record: &Record, out: &mut String) {
    let array = |numbers: Vec<String>| format!("*{} {{\na: {}\n}}", numbers.len(), numbers.join(","));
    let fields = record.fields.iter().map(|field| match field {
        Field::Int(number) => number.to_string(),
        Field::Real(number) => format!("{number:?}"),
        Field::Text(text) => format!("\"{text}\""),
        Field::Name(class, name) => format!("\"{class}::{name}\""),
        Field::Bytes(bytes) => format!(", \"{}\"", BASE64_STANDARD.encode(bytes)),
        Field::Ints(numbers) => array(numbers.iter().map(i64::to_string).collect()),
        Field::Reals(numbers) => array(numbers.iter().map(f64::to_string).collect()),
    });
    write!(out, "{}: {}", record.name, fields.collect::<Vec<_>>().join(", ")).unwrap();

    if !record.children.is_empty() || record.fields.is_empty() {
        out.push_str(" {\n");
        for child in &record.children {
            write_text(child, out);
        }
        out.push('}');
    }
    out.push('\n');
}

pub fn as_binary(records: &[Record]) -> Vec<u8> {
    let mut out = b"Kaydara FBX Binary  \0\x1a\0".to_vec();
    out.extend(VERSION.to_le_bytes());
    for record in records {
        write_binary(record, &mut out);
    }
    out.extend(END_OF_LIST);
    out
}

fn write_binary(record: &Record, out: &mut Vec<u8>) {
    let fields: Vec<_> = record.fields.iter().flat_map(binary_field).collect();

    // The first word is where the record ends, which is filled in last.
    let start = out.len();
    for word in [0, record.fields.len(), fields.len()] {
        out.extend((word as u32).to_le_bytes());
    }
    out.push(record.name.len() as u8);
    out.extend(record.name.as_bytes());
    out.extend(fields);

    for child in &record.children {
        write_binary(child, out);
    }
    if !record.children.is_empty() {
        out.extend(END_OF_LIST);
    }
    let end = out.len() as u32;
    out[start..start + 4].copy_from_slice(&end.to_le_bytes());
}

fn binary_field(field: &Field) -> Vec<u8> {
    let word = |number: usize| (number as u32).to_le_bytes();
    let sized = |code: &[u8], bytes: &[u8]| [code, &word(bytes.len()), bytes].concat();
    let deflated = |code: &[u8], count: usize, bytes: &[u8]| {
        let packed = miniz_oxide::deflate::compress_to_vec_zlib(bytes, 6);
        [code, &word(count), &word(1), &word(packed.len()), &packed].concat()
    };
    match field {
        Field::Int(number) => [b"L", &number.to_le_bytes()[..]].concat(),
        Field::Real(number) => [b"D", &number.to_le_bytes()[..]].concat(),
        Field::Text(text) => sized(b"S", text.as_bytes()),
        Field::Name(class, name) => sized(b"S", format!("{name}\0\u{1}{class}").as_bytes()),
        Field::Bytes(bytes) => sized(b"R", bytes),
        Field::Ints(numbers) => deflated(b"l", numbers.len(), bytemuck::cast_slice(numbers)),
        Field::Reals(numbers) => deflated(b"d", numbers.len(), bytemuck::cast_slice(numbers)),
    }
}
