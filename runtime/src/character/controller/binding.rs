//! The links from a controller to its character's graph, as they are authored. `character/signals.rs` runs them.

use feelwright_params::Param;

/// Sets a graph parameter whenever a signal changes. A bool is on while the signal is above zero, and a trigger
/// fires as the signal rises above zero.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Binding {
    /// The graph parameter to set.
    #[param(names = Parameters)]
    pub parameter: String,
    /// The signal that the parameter follows.
    pub signal: Signal,
    /// The scene's button that the Button signal follows.
    #[param(names = Buttons)]
    pub button: String,
}

impl Binding {
    /// The name of the button that the binding follows, if it follows one.
    #[doc(hidden)]
    pub fn button_name(&self) -> Option<&str> {
        let built_in = [
            (Signal::JumpButton, "Jump"),
            (Signal::AttackButton, "Attack"),
            (Signal::DodgeButton, "Dodge"),
            (Signal::AimButton, "Aim"),
            (Signal::SpecialButton, "Special"),
            (Signal::Button, &self.button),
        ];
        let (_, name) = built_in.into_iter().find(|(signal, _)| *signal == self.signal)?;
        Some(name)
    }
}

/// Something that a player or the controller is doing, as a number.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum Signal {
    /// How fast the character really moves over the ground or platform that it stands on, or last stood on, in metres
    /// a second.
    Speed,
    /// How fast the character moves straight ahead, in metres a second.
    Ahead,
    /// How fast the character moves to its left, in metres a second.
    Left,
    /// How fast the character is rising from the ground or platform that it last stood on, in metres a second.
    /// It is negative in a fall.
    Rise,
    /// How far over the stick is, from 0 to 1.
    Stick,
    /// This signal is 1 while the character is on the ground.
    Grounded,
    /// This signal is 1 in the tick in which the character jumps.
    Jumped,
    /// The speed at which the character lands, in the tick in which it does.
    Landed,
    /// This signal is 1 while the ragdoll is limp.
    Limp,
    /// This signal is 1 while the jump button is down.
    JumpButton,
    /// This signal is 1 while the attack button is down.
    AttackButton,
    /// This signal is 1 while the dodge button is down.
    DodgeButton,
    /// This signal is 1 while the aim button is down.
    AimButton,
    /// This signal is 1 while the special button is down.
    SpecialButton,
    /// This signal is 1 while the scene's button that the binding names is down.
    Button,
    /// This signal is 1 in the tick in which the character jumps in the air. Jumped is 1 then too.
    AirJumped,
    /// This signal is 1 in the tick in which the character jumps off a wall. Jumped is 1 then too.
    WallJumped,
    /// This signal is 1 while the character slides down a wall.
    WallSliding,
    /// This signal is 1 while the character dashes.
    Dashing,
    /// This signal is 1 while the character sprints.
    Sprinting,
    /// This signal is 1 while the character crouches.
    Crouching,
    /// This signal is 1 while the character strafes.
    Strafing,
    /// This signal is 1 while the character hangs from a ledge.
    Hanging,
    /// This signal is 1 while the character climbs onto a ledge.
    Mantling,
    /// This signal is 1 during a ground pound's wind-up and its dive.
    Pounding,
    /// This signal is 1 during a ground pound's dive.
    Diving,
    /// This signal is 1 in the tick in which a ground pound lands.
    PoundLanded,
    /// This signal is 1 in the tick in which a bounce pad throws the character.
    Bounced,
    /// This signal is 1 in the tick in which the character drops through a one-way platform.
    Dropped,
    /// This signal is 1 for a tick when the character reaches a new checkpoint.
    CheckpointReached,
    /// This signal is 1 for a tick when the character has respawned.
    Respawned,
}
