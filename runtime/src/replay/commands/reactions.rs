//! The commands with which a game makes its own blows felt.

use feelwright_params::Param;

/// Holds the whole world still for a moment, from the next tick on. Of two hit-stops, the longer one wins.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct HitStop {
    /// How long the world is held still.
    #[param(default = 0.08, unit = "s", range = 0.0..=10.0)]
    pub duration: f32,
}

impl HitStop {
    /// A hit-stop of some seconds.
    pub fn new(duration: f32) -> Self {
        Self { duration }
    }
}

/// Shakes the camera, unless a larger shake is under way.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Shake {
    /// How far the camera moves at the start of the shake.
    #[param(default = 0.08, unit = "m", range = 0.0..=100.0)]
    pub size: f32,
    /// How long the shake takes to die away.
    #[param(default = 0.35, unit = "s", range = 0.0..=100.0)]
    pub duration: f32,
    /// How fast the camera shakes.
    #[param(default = 14.0, unit = "Hz", range = 0.0..=1000.0)]
    pub frequency: f32,
    /// The direction in the world in which the camera moves first. With none, it moves all over the picture.
    #[param(range = -1e6..=1e6)]
    pub direction: Option<[f32; 3]>,
    /// How far the camera pitches, yaws and rolls at the start of the shake.
    #[param(unit = "°", range = -90.0..=90.0)]
    pub rotation: [f32; 3],
}

impl Shake {
    /// A shake of some metres that dies away over some seconds.
    pub fn new(size: f32, duration: f32) -> Self {
        Self {
            size,
            duration,
            ..Self::default()
        }
    }
}

/// Raises an event of the game's own. The next tick reports it, and runs the rules that wait for it.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Raise {
    /// The name of the event.
    pub event: String,
    /// The character whose event it is, if it is any character's.
    #[param(names = Characters)]
    pub character: String,
    /// Where the event happens. With none, it happens at the character's feet, or else at the world's origin.
    #[param(unit = "m", range = -1e6..=1e6)]
    pub position: Option<[f32; 3]>,
    /// How strongly rules act on the event.
    #[param(default = 1.0, range = 0.0..=1.0)]
    pub strength: f32,
}

impl Raise {
    /// An event at full strength, at the world's origin.
    pub fn new(event: impl Into<String>) -> Self {
        Self {
            event: event.into(),
            ..Self::default()
        }
    }
}
