//! The buttons that a scene names, and what presses them.

use feelwright_params::Param;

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
