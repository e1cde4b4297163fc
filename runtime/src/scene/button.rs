//! The buttons that a scene names, and what presses them.

use feelwright_params::{Named, Param};

use super::Scene;

/// One of a player's buttons. Bindings and mechanics give it its meaning. An entry named Jump, Attack, Dodge, Aim or
/// Special gives that built-in button other keys.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct ButtonMapping {
    /// The keys that press the button.
    pub keys: Vec<Key>,
    /// The gamepad's buttons that press the button.
    pub pad: Vec<PadButton>,
}

/// A key, by its position on a US keyboard.
#[derive(Clone, Copy, Debug, Eq, Hash, Param, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant is the key's own label")]
pub enum Key {
    A,
    B,
    C,
    D,
    E,
    F,
    G,
    H,
    I,
    J,
    K,
    L,
    M,
    N,
    O,
    P,
    Q,
    R,
    S,
    T,
    U,
    V,
    W,
    X,
    Y,
    Z,
    Digit0,
    Digit1,
    Digit2,
    Digit3,
    Digit4,
    Digit5,
    Digit6,
    Digit7,
    Digit8,
    Digit9,
    Space,
    Enter,
    Tab,
    Backspace,
    ArrowUp,
    ArrowDown,
    ArrowLeft,
    ArrowRight,
    Comma,
    Period,
    Slash,
    Semicolon,
    ShiftLeft,
    ShiftRight,
}

/// A gamepad's button, by its position.
#[derive(Clone, Copy, Debug, Eq, Hash, Param, PartialEq)]
#[non_exhaustive]
pub enum PadButton {
    /// The bottom face button: A on an Xbox pad.
    South,
    /// The right face button: B on an Xbox pad.
    East,
    /// The left face button: X on an Xbox pad.
    West,
    /// The top face button: Y on an Xbox pad.
    North,
    /// The left shoulder button.
    LeftBumper,
    /// The right shoulder button.
    RightBumper,
    /// The left trigger.
    LeftTrigger,
    /// The right trigger.
    RightTrigger,
    /// A click of the left stick.
    LeftStick,
    /// A click of the right stick.
    RightStick,
    /// Up on the directional pad.
    Up,
    /// Down on the directional pad.
    Down,
    /// Left on the directional pad.
    Left,
    /// Right on the directional pad.
    Right,
}

impl ButtonMapping {
    /// The built-in buttons by their names, with the keys that they have unless the scene gives them others.
    #[doc(hidden)]
    pub fn built_in() -> [(&'static str, Self); 5] {
        let mapping = |key, pad| Self {
            keys: vec![key],
            pad: vec![pad],
        };
        [
            ("Jump", mapping(Key::Space, PadButton::South)),
            ("Attack", mapping(Key::J, PadButton::West)),
            ("Dodge", mapping(Key::K, PadButton::East)),
            ("Aim", mapping(Key::L, PadButton::LeftTrigger)),
            ("Special", mapping(Key::I, PadButton::North)),
        ]
    }
}

impl Scene {
    /// Every button that a player has. A key that the scene uses no longer presses a built-in button.
    #[doc(hidden)]
    pub fn all_buttons(&self) -> Named<ButtonMapping> {
        let own = &self.buttons;
        let mut buttons = Named::default();
        for (name, mut mapping) in ButtonMapping::built_in() {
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
}
