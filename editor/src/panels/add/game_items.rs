//! The new items that belong to the game's own code: buttons, values and mechanics.

use feelwright_params::{Collection, Param, Value};
use feelwright_runtime::{ButtonMapping, GameCurveKey, GameValue, Key, MechanicSettings};

use super::new_item::{NewItem, variants};
use crate::document::Project;
use crate::util::with;

/// The keys that a new button is offered, in order. They are near the left hand, and nothing built in uses them.
const SPARE_KEYS: [Key; 7] = [Key::E, Key::Q, Key::R, Key::F, Key::C, Key::X, Key::Z];

/// A button of the scene's own on a free key, and then each built-in button, for giving it other keys.
pub fn buttons(project: &Project) -> Vec<NewItem> {
    let buttons = &project.scene().buttons;
    let is_free = |key: &Key| !buttons.values().any(|button| button.keys.contains(key));
    let keys = SPARE_KEYS.into_iter().filter(is_free).take(1).collect();

    let mut items = vec![NewItem::new(
        "New button",
        "button",
        &with!(ButtonMapping { keys: keys }),
    )];
    for (name, mapping) in ButtonMapping::built_in() {
        if buttons.get(name).is_none() {
            items.push(NewItem::new(&format!("Other keys for {name}"), name, &mapping));
        }
    }
    items
}

/// A value of each kind. A new curve rises, so that there is something to see and to drag.
pub fn values() -> Vec<NewItem> {
    let mut items = Vec::new();
    for (label, mut value) in variants::<GameValue>() {
        if let GameValue::Curve(curve) = &mut value {
            let end = with!(GameCurveKey {
                at: 1.0,
                value: curve.range.1
            });
            curve.keys.push(end);
        }
        items.push(NewItem::new(&label, &label.to_lowercase(), &value));
    }
    items
}

/// A mechanic of each type that this program has. A field that names a character starts with the scene's first.
pub fn mechanics(project: &Project) -> Vec<NewItem> {
    let first_character = project.scene().characters.names().next().unwrap_or_default();

    let mut items = Vec::new();
    for (label, blank) in variants::<MechanicSettings>() {
        let mut value = blank.to_value();
        let Some(record) = MechanicSettings::kind().record_of(&value).filter(|_| blank.is_known()) else {
            continue;
        };

        record.walk(&mut value, &mut |_, field, leaf| {
            if field.names == Some(Collection::Characters) {
                *leaf = Value::Text(first_character.to_owned());
            }
        });
        if let Some(mechanic) = MechanicSettings::from_value(&value) {
            items.push(NewItem::new(&label, &label.to_lowercase(), &mechanic));
        }
    }
    items
}
