//! The triggers and the actions of rules that make a hit felt.

use feelwright_params::{Color, Param};

/// A hitbox hits a character or a body. The rule acts at the point of the hit.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct HitTrigger {
    /// The character that attacks. With none, any will do.
    #[param(names = Characters)]
    pub character: String,
    /// The hitbox that must hit. With none, any will do.
    #[param(names = Hitboxes)]
    pub hitbox: String,
    /// The clip that the attacker must be playing, which tells the blows of a combo apart. With none, any will do.
    #[param(names = Clips)]
    pub clip: String,
    /// The character or the body that must be hit. With none, any will do.
    #[param(names = Bodies)]
    pub victim: String,
    /// The hurtbox or the limb that must be hit. With none, any will do.
    pub limb: String,
}

/// A window of a character's clip opens or closes.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct WindowTrigger {
    /// The character that plays the clip. With none, any will do.
    #[param(names = Characters)]
    pub character: String,
    /// The name of the window.
    #[param(names = Windows)]
    pub window: String,
    /// Whether to wait for the window to open or to close.
    pub on: Edge,
    /// The rule acts at this bone. With none, it acts at the character's origin.
    #[param(names = Bones)]
    pub bone: String,
}

/// A character's graph enters or leaves a state.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct StateTrigger {
    /// The character whose graph it is. With none, any will do.
    #[param(names = Characters)]
    pub character: String,
    /// The state, in any layer. One that has states inside it is entered and left as a whole.
    #[param(names = AllStates)]
    pub state: String,
    /// Whether to wait for the state to be entered or to be left.
    pub on: Edge,
    /// The rule acts at this bone. With none, it acts at the character's origin.
    #[param(names = Bones)]
    pub bone: String,
}

/// A character's clip passes one of its foot markers.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct FootfallTrigger {
    /// The character that steps. With none, any will do.
    #[param(names = Characters)]
    pub character: String,
    /// The rule acts at this bone for a left foot. With none, it acts at the character's origin.
    #[param(names = Bones)]
    pub left_bone: String,
    /// The rule acts at this bone for a right foot. With none, it acts at the character's origin.
    #[param(names = Bones)]
    pub right_bone: String,
}

/// The start or the end of a window or of a state.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum Edge {
    /// The window opens, or the state is entered.
    Start,
    /// The window closes, or the state is left.
    End,
}

/// Whom an action is for. After any event but a hit, each of these means the event's own character.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum Party {
    /// The character that was hit.
    Victim,
    /// The character that hit it.
    Attacker,
    /// The attacker and the victim.
    Both,
}

/// Fires a trigger of a character's graph. A transition that waits for it is taken in the same tick.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct FireTrigger {
    /// The character whose trigger is fired. One whose graph has no such trigger is left alone.
    pub who: Party,
    /// The trigger to fire.
    #[param(names = Parameters)]
    pub parameter: String,
    /// How much of the new state is played at once. Raise it until a flinch shows during a freeze.
    #[param(default = 0.05, unit = "s", range = 0.0..=10.0, slider = 0.0..=0.3)]
    pub lead: f32,
}

/// Sets a float or a bool of a character's graph.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct SetParameter {
    /// The character whose parameter is set. One whose graph has no such parameter is left alone.
    pub who: Party,
    /// The parameter to set.
    #[param(names = Parameters)]
    pub parameter: String,
    /// The parameter's new value. A bool is off at 0, and on at anything else.
    #[param(default = 1.0)]
    pub value: f32,
}

/// Drives a character back by a set distance, on its feet. It starts when any freeze ends, and walls stop it.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct KnockBack {
    /// The character that is driven back, away from the other one or else against its own facing.
    pub who: Party,
    /// How far the character goes, at full strength.
    #[param(default = 0.6, unit = "m", range = 0.0..=1000.0, slider = 0.0..=4.0)]
    pub distance: f32,
    /// How long that takes. The character starts fast, and slows to a stop.
    #[param(default = 0.2, unit = "s", range = 0.001..=100.0, slider = 0.05..=1.0)]
    pub duration: f32,
    /// How high a character with a controller is thrown, at full strength.
    #[param(unit = "m", range = 0.0..=1000.0, slider = 0.0..=3.0)]
    pub height: f32,
    /// Drives the victim the way that the hitbox moved, in place of straight away from the attacker.
    pub along_blow: bool,
}

/// Strikes a ragdoll, or a dynamic body, at the point of the hit. A ragdoll is struck when any freeze ends.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Strike {
    /// The character that is struck. The victim may be a body too.
    pub who: Party,
    /// The speed that the blow gives at its point, at full strength, whatever is struck weighs.
    #[param(default = 5.0, unit = "m/s", range = 0.0..=1000.0, slider = 0.0..=15.0)]
    pub speed: f32,
    /// Limbs get less of the speed the further they are from the point, and none beyond this distance.
    #[param(default = 2.0, unit = "m", range = 0.001..=1e4, slider = 0.2..=4.0)]
    pub radius: f32,
    /// Makes the character go limp. With this off, only an active ragdoll gives under the blow.
    #[param(default = true)]
    pub topples: bool,
}

/// Holds some characters still for a moment, while bodies and particles go on. Their presses wait for it to end.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Freeze {
    /// The characters that are held still.
    #[param(default = Party::Both)]
    pub who: Party,
    /// How long they are held, at full strength. Of two freezes, the longer one wins.
    #[param(default = 0.08, unit = "s", range = 0.0..=10.0, slider = 0.0..=0.3)]
    pub duration: f32,
}

/// Slows the whole world for a while. The camera and the count of ticks go on as usual.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct SlowTime {
    /// The share of its usual speed at which the world runs.
    #[param(default = 0.3, unit = "×", range = 0.05..=1.0, slider = 0.05..=1.0)]
    pub scale: f32,
    /// How long the world is slowed, in real time and at full strength.
    #[param(default = 0.4, unit = "s", range = 0.0..=100.0, slider = 0.0..=2.0)]
    pub duration: f32,
}

/// Covers a character in a colour, which fades.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Flash {
    /// The character that flashes.
    pub who: Party,
    /// The colour of the flash. Its alpha is how much of the character it covers at first, at full strength.
    #[param(default = Color([1.0, 1.0, 1.0, 0.8]), range = 0.0..=1.0)]
    pub color: Color,
    /// How long the flash takes to fade.
    #[param(default = 0.15, unit = "s", range = 0.001..=100.0, slider = 0.02..=0.6)]
    pub duration: f32,
}

/// Squashes the drawn character, which then springs back through a stretch. Its shapes for hits do not change.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Squash {
    /// The character that is squashed.
    pub who: Party,
    /// The share of its height that the character loses at first, at full strength. Below 0 it is stretched first.
    #[param(default = 0.2, range = -0.9..=0.9, slider = -0.5..=0.5)]
    pub amount: f32,
    /// How long the character takes to settle.
    #[param(default = 0.3, unit = "s", range = 0.001..=100.0, slider = 0.05..=1.0)]
    pub duration: f32,
}
