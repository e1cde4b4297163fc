//! What a tick reports to a game.

use feelwright_animation::{ClipValue, Foot};
use feelwright_math::Persist;
use feelwright_physics::{BodyHandle, ContactEvent};

use super::sound_event::{RumbleEvent, SoundEvent};
use crate::character::{CharacterHandle, MoveKind};

/// Something that happened during a tick. Additions and removals are in
/// [`World::lifecycle_events`](crate::World::lifecycle_events), footfalls and changes of state in
/// [`World::graph_events`](crate::World::graph_events), and the rest in [`World::events`](crate::World::events).
#[derive(Clone, Debug, PartialEq, Persist)]
#[non_exhaustive]
pub enum Event {
    /// Two bodies began to touch.
    ContactBegin(ContactEvent),
    /// Two bodies stopped touching.
    ContactEnd(ContactEvent),
    /// A body entered a sensor. The sensor is the first of the two bodies.
    SensorEnter(ContactEvent),
    /// A body left a sensor. The sensor is the first of the two bodies.
    SensorExit(ContactEvent),
    /// A body's motion stopped being finite. It takes no further part until it is edited.
    SetAside(BodyHandle),
    /// A character's clip passed one of its events.
    Clip(AnimationEvent),
    /// A character jumped.
    Jump(CharacterEvent),
    /// A character landed.
    Land(CharacterEvent),
    /// A character was knocked limp, by a body or by a rule.
    Knocked(CharacterEvent),
    /// So many bodies overlap that some pairs of them did not collide. Every tick for which that holds reports it.
    TooManyPairs,
    /// A kinematic body caught a character that had nowhere to go. It is reported once, until the character is free.
    Crushed(CharacterEvent),
    /// A command launched a character.
    Launched(CharacterEvent),
    /// A command or a hot reload added a character.
    CharacterAdded(CharacterChange),
    /// A command or a hot reload removed a character.
    CharacterRemoved(CharacterChange),
    /// A command or a hot reload added a body.
    BodyAdded(BodyChange),
    /// A command, a rule or a hot reload removed a body.
    BodyRemoved(BodyChange),
    /// The game raised an event of its own.
    Raised(RaisedEvent),
    /// A character started or ended one of its moves, reached a checkpoint or respawned.
    Move(MoveEvent),
    /// A hitbox hit a character or a body.
    Hit(HitEvent),
    /// A window of a character's clip opened. The event's name is the window's.
    WindowOpened(AnimationEvent),
    /// A window of a character's clip closed, at its end or because its state was left.
    WindowClosed(AnimationEvent),
    /// A character's clip passed one of its foot markers.
    Footfall(FootfallEvent),
    /// A layer of a character's graph took a transition.
    StateChanged(StateEvent),
    /// A rule asks the game to play a sound.
    Sound(SoundEvent),
    /// A rule asks the game to vibrate a gamepad.
    Rumble(RumbleEvent),
}

/// A moment in one of a character's moves.
#[derive(Clone, Debug, PartialEq, Persist)]
#[non_exhaustive]
pub struct MoveEvent {
    /// The name of the character.
    pub character: String,
    /// What the character did.
    pub kind: MoveKind,
    /// How fast the character moved in that tick, or for a ground pound's landing, how fast it met the ground. It is
    /// in metres a second.
    pub speed: f32,
}

/// A character that was added or removed.
#[derive(Clone, Debug, PartialEq, Persist)]
#[non_exhaustive]
pub struct CharacterChange {
    /// The character's name.
    pub name: String,
    /// The name of the scene's character that it is a copy of.
    pub like: String,
    /// The character's handle.
    pub handle: CharacterHandle,
}

/// A body that was added or removed.
#[derive(Clone, Debug, PartialEq, Persist)]
#[non_exhaustive]
pub struct BodyChange {
    /// The body's name.
    pub name: String,
    /// The body's handle.
    pub handle: BodyHandle,
}

/// An event of the game's own.
#[derive(Clone, Debug, PartialEq, Persist)]
#[non_exhaustive]
pub struct RaisedEvent {
    /// The name of the event.
    pub name: String,
    /// The name of the character whose event it is. It is empty if the event is no character's.
    pub character: String,
    /// The name of the scene's character that that one is a copy of.
    pub like: String,
    /// Where in the world the event happened.
    pub position: [f32; 3],
    /// How strongly rules act on the event, from 0 to 1.
    pub strength: f32,
}

/// An event that a character's clip has passed.
#[derive(Clone, Debug, PartialEq, Persist)]
#[non_exhaustive]
pub struct AnimationEvent {
    /// The name of the event.
    pub name: String,
    /// The name of the character that plays the clip.
    pub character: String,
    /// The name of the clip.
    pub clip: String,
    /// The clip's share of its layer. For a window it is 1.
    pub weight: f32,
    /// The numbers that the designer has given the event or the window.
    pub values: Vec<ClipValue>,
}

/// Something that a character did, or that was done to it.
#[derive(Clone, Debug, PartialEq, Persist)]
#[non_exhaustive]
pub struct CharacterEvent {
    /// The name of the character.
    pub character: String,
    /// How fast the character left the ground, met it, was thrown or was closed in on, in metres a second.
    pub speed: f32,
}

/// A hitbox's first touch of a victim in a swing.
#[derive(Clone, Debug, PartialEq, Persist)]
#[non_exhaustive]
pub struct HitEvent {
    /// The name of the character that attacks.
    #[doc(alias = "attacker")]
    pub character: String,
    /// The name of the character or of the body that was hit.
    pub victim: String,
    /// The body that was hit, or `None` if a character was.
    pub body: Option<BodyHandle>,
    /// The name of the hitbox.
    pub hitbox: String,
    /// The name of the clip whose window was open.
    pub clip: String,
    /// The name of the hurtbox or of the limb that was hit. It is empty for a controller's capsule, and for a body.
    pub limb: String,
    /// The point on the victim's surface, in the world.
    pub point: [f32; 3],
    /// A unit vector out of the victim's surface.
    pub normal: [f32; 3],
    /// The way that the hitbox was moving at the point, as a unit vector.
    pub direction: [f32; 3],
    /// The numbers that the designer has given the window, such as its damage.
    pub values: Vec<ClipValue>,
}

/// A foot that lands.
#[derive(Clone, Debug, PartialEq, Persist)]
#[non_exhaustive]
pub struct FootfallEvent {
    /// The name of the character.
    pub character: String,
    /// Which foot it is.
    pub foot: Foot,
}

/// A change from one state to another, or back into the same one.
#[derive(Clone, Debug, PartialEq, Persist)]
#[non_exhaustive]
pub struct StateEvent {
    /// The name of the character.
    pub character: String,
    /// The name of the layer. It is empty for the base layer.
    pub layer: String,
    /// The name of the state that was left, after those of the states around it: `Air/Jump`.
    pub from: String,
    /// The name of the state that was entered, in the same form.
    pub to: String,
}
