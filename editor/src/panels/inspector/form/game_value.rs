//! The range and the unit of a game's own number, which the scene declares and no Rust type does.

use std::ops::RangeInclusive;

use feelwright_params::Span;
use feelwright_runtime::{GameNumber, GameValue};

use super::FormField;
use crate::document::{ItemKind, Project, key};

pub struct Scale<'a> {
    pub range: RangeInclusive<f32>,
    pub unit: &'a str,
}

/// The scale of a field, if it is a game's number or the value of a key on a game's curve.
pub(super) fn scale_of<'a>(project: &'a Project, field: &FormField) -> Option<Scale<'a>> {
    if field.declaration.name != key!(GameNumber.value) {
        return None;
    }

    let (Span(low, high), unit) = match project.scene().values.get(ItemKind::Value.name_in(&field.path)?)? {
        GameValue::Number(number) => (number.range, &number.unit),
        GameValue::Curve(curve) => (curve.range, &curve.unit),
        // A switch has no number.
        _ => return None,
    };
    Some(Scale {
        range: low..=high,
        unit,
    })
}
