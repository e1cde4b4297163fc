//! Which keys and pad buttons press a character's buttons: the five built-in ones, and the scene's own.

use feelwright_params::Named;
use feelwright_runtime::{ButtonMapping, Key, PadButton, Scene};

use crate::util::with;

/// The built-in buttons by their names, with the keys that they have unless the scene gives them others.
pub fn built_in_buttons() -> [(&'static str, ButtonMapping); 5] {
    let mapping = |key, pad| {
        with!(ButtonMapping {
            keys: vec![key],
            pad: vec![pad]
        })
    };
    [
        ("Jump", mapping(Key::Space, PadButton::South)),
        ("Attack", mapping(Key::J, PadButton::West)),
        ("Dodge", mapping(Key::K, PadButton::East)),
        ("Aim", mapping(Key::L, PadButton::LeftTrigger)),
        ("Special", mapping(Key::I, PadButton::North)),
    ]
}

/// Every button that a player has in a scene. A key that the scene uses no longer presses a built-in button.
pub fn all_buttons(scene: &Scene) -> Named<ButtonMapping> {
    let own = &scene.buttons;
    let mut buttons = Named::default();
    for (name, mut mapping) in built_in_buttons() {
        mapping
            .keys
            .retain(|key| !own.values().any(|button| button.keys.contains(key)));
        mapping
            .pad
            .retain(|pad| !own.values().any(|button| button.pad.contains(pad)));
        buttons.insert(name, mapping);
    }
    for (name, mapping) in own.iter() {
        buttons.insert(name, mapping.clone());
    }
    buttons
}

/// Says which keys do what while a character is played.
pub fn play_help(scene: &Scene) -> String {
    let mut parts = Vec::new();
    for (name, mapping) in all_buttons(scene).iter() {
        let keys: Vec<_> = mapping.keys.iter().map(|key| format!("{key:?}")).collect();
        if !keys.is_empty() {
            parts.push(format!("{}: {name}", keys.join(" or ")));
        }
    }
    format!("WASD moves, Shift walks, Esc ends. {}.", parts.join(", "))
}
