//! Writing parameter values as bytes. Unlike their text, this keeps any number, even one that is out of its range.

use feelwright_math::{DecodeError, Decoder, Encoder, Persist};
use feelwright_params::{Kind, Record, Value};

/// Writes a value. Fields and variants are written with their names, since a game's own types can change.
pub(in crate::world) fn encode_value(value: &Value, encoder: &mut Encoder) {
    match value {
        Value::Bool(flag) => flag.encode(encoder),
        Value::Integer(integer) => integer.encode(encoder),
        Value::Number(number) => number.encode(encoder),
        Value::Vector(numbers) => numbers.encode(encoder),
        Value::Text(text) => text.encode(encoder),
        Value::File(path) => encoder.text(&path.to_string_lossy().replace('\\', "/")),
        Value::Optional(content) => {
            content.is_some().encode(encoder);
            if let Some(content) = content {
                encode_value(content, encoder);
            }
        }
        Value::List(elements) => {
            elements.len().encode(encoder);
            for element in elements {
                encode_value(element, encoder);
            }
        }
        Value::Named(entries) => encode_children(entries, encoder),
        Value::Record(fields) => encode_children(fields, encoder),
        Value::Variant(name, fields) => {
            encoder.text(name);
            encode_children(fields, encoder);
        }
        _ => unreachable!("the parameter crate is of the same release, and has no other kind of value"),
    }
}

fn encode_children(children: &[(impl AsRef<str>, Value)], encoder: &mut Encoder) {
    children.len().encode(encoder);
    for (name, child) in children {
        encoder.text(name.as_ref());
        encode_value(child, encoder);
    }
}

/// Reads a value of some kind.
pub(in crate::world) fn decode_value(kind: &Kind, decoder: &mut Decoder) -> Result<Value, DecodeError> {
    Ok(match kind {
        Kind::Bool => Value::Bool(decoder.read()?),
        Kind::Integer => Value::Integer(decoder.read()?),
        Kind::Number => Value::Number(decoder.read()?),
        Kind::Vector(_) | Kind::Span | Kind::Color => {
            let numbers: Vec<f32> = decoder.read()?;
            if !matches!(kind.blank(), Value::Vector(blank) if blank.len() == numbers.len()) {
                return Err(DecodeError::Malformed);
            }
            Value::Vector(numbers)
        }
        Kind::Text => Value::Text(decoder.read()?),
        Kind::File => Value::File(decoder.read::<String>()?.into()),
        Kind::Optional(content_kind) => {
            let is_some: bool = decoder.read()?;
            let content = is_some.then(|| decode_value(content_kind, decoder)).transpose()?;
            Value::Optional(content.map(Box::new))
        }
        Kind::List(element_kind) => {
            let elements = (0..decoder.length()?).map(|_| decode_value(element_kind, decoder));
            Value::List(elements.collect::<Result<_, _>>()?)
        }
        Kind::Named(entry_kind) => {
            let mut entries = Vec::new();
            for _ in 0..decoder.length()? {
                entries.push((decoder.read()?, decode_value(entry_kind, decoder)?));
            }
            Value::Named(entries)
        }
        Kind::Record(record) => Value::Record(decode_fields(record(), decoder)?),
        Kind::Choice(variants) => {
            let name: String = decoder.read()?;
            let variant = variants().iter().find(|variant| variant.name == name);
            let variant = variant.ok_or_else(|| DecodeError::OtherLayout(format!("it has a variant `{name}`")))?;
            Value::Variant(variant.name, decode_fields(variant, decoder)?)
        }
        _ => return Err(DecodeError::Malformed),
    })
}

fn decode_fields(record: &Record, decoder: &mut Decoder) -> Result<Vec<(&'static str, Value)>, DecodeError> {
    let has_changed = || DecodeError::OtherLayout(format!("its `{}` has other fields", record.name));
    if decoder.length()? != record.fields.len() {
        return Err(has_changed());
    }

    let mut fields = Vec::new();
    for field in &record.fields {
        if decoder.read::<String>()? != field.name {
            return Err(has_changed());
        }
        fields.push((field.name, decode_value(&field.kind, decoder)?));
    }
    Ok(fields)
}
