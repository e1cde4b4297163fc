//! Checks on what a game adds to a scene: its own values and its own mechanics.

use feelwright_params::{Collection, Finding, Named, Param, ParamPath, Span, Value, unknown_name};

use super::bodies::BodyAsset;
use super::validate::{check_button, check_optional};
use super::{finding_at, under_item};
use crate::scene::{GameValue, MechanicSettings, MechanicType, Scene};

/// All that is wrong with a scene's values and mechanics.
pub(super) fn check_game(scene: &Scene, bodies: &Named<BodyAsset>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (name, value) in scene.values.iter() {
        if let Err(finding) = check_value(value) {
            findings.push(under_item("values", name, finding));
        }
    }
    for (name, mechanic) in scene.mechanics.iter() {
        for finding in check_references(scene, bodies, mechanic) {
            findings.push(under_item("mechanics", name, finding));
        }
    }
    findings.truncate(Finding::MAX_REPORTED);
    findings
}

/// Warns of each mechanic whose type this program does not have.
pub(super) fn mechanic_warnings(scene: &Scene) -> Vec<Finding> {
    let known = MechanicType::all();
    let mut warnings = Vec::new();
    for (name, mechanic) in scene.mechanics.iter().filter(|(_, mechanic)| !mechanic.is_known()) {
        let type_name = mechanic.type_name();
        let cause = if known.is_empty() {
            format!("only the game and its own editor have `{type_name}`")
        } else {
            unknown_name("mechanic", type_name, known.iter().map(|each| each.record.name))
        };
        let message = format!("`{name}` does not run here, and is kept as written: {cause}");
        warnings.push(Finding::new(ParamPath::new(["mechanics", name]), message));
    }
    warnings
}

fn check_value(value: &GameValue) -> Result<(), Finding> {
    match value {
        GameValue::Number(number) => check_range("value", number.value, number.range, &number.unit),
        GameValue::Switch(_) => Ok(()),
        GameValue::Curve(curve) if curve.keys.is_empty() => Err(finding_at("keys", "a curve needs a key; add one")),
        GameValue::Curve(curve) => {
            for key in &curve.keys {
                check_range("keys", key.value, curve.range, &curve.unit)?;
            }
            Ok(())
        }
    }
}

fn check_range(field: &str, value: f32, Span(low, high): Span, unit: &str) -> Result<(), Finding> {
    if (low..=high).contains(&value) {
        return Ok(());
    }
    let range = format!("from {low} to {high} {unit}");
    Err(finding_at(
        field,
        format!("the value is {value}, but its range is {}", range.trim_end()),
    ))
}

/// Checks each of a mechanic's fields that is declared to name something in the scene. An empty name is allowed.
fn check_references(scene: &Scene, bodies: &Named<BodyAsset>, mechanic: &MechanicSettings) -> Vec<Finding> {
    let Some(known) = mechanic.mechanic_type() else {
        return Vec::new();
    };

    let mut findings = Vec::new();
    known.record.walk(&mut mechanic.to_value(), &mut |path, field, value| {
        let Value::Text(name) = value else { return };
        let checked = match field.names {
            _ if name.is_empty() => Ok(()),
            Some(Collection::Bodies) => check_optional("body", name, bodies),
            Some(Collection::Buttons) => check_button(scene, name),
            Some(Collection::Characters) => check_optional("character", name, &scene.characters),
            Some(Collection::Effects) => check_optional("effect", name, &scene.effects),
            Some(Collection::Layers) => check_optional("layer", name, &scene.layers),
            Some(Collection::Materials) => check_optional("material", name, &scene.materials),
            // The other collections belong to a character or an effect, and nothing says which.
            Some(_) | None => Ok(()),
        };
        if let Err(message) = checked {
            findings.push(Finding::new(ParamPath::new(path), message));
        }
    });
    findings
}
