//! The commands that add, remove and move characters.

use feelwright_params::Param;

use crate::character::HostMotion;

/// Adds a copy of one of the scene's characters.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct SpawnCharacter {
    /// A name for the copy, which no other character in the world has.
    #[param(names = Characters)]
    pub name: String,
    /// The scene's character to copy. The copy follows edits to it, and rules that name it cover the copy.
    #[param(names = Characters)]
    pub like: String,
    /// Where the copy's feet start.
    #[param(unit = "m", range = -1e6..=1e6)]
    pub position: [f32; 3],
    /// Turns the copy about the vertical. At 0 it faces +Z.
    #[param(unit = "°", range = -1e5..=1e5)]
    pub facing: f32,
}

impl SpawnCharacter {
    /// A copy of `like`, at a place.
    pub fn new(name: impl Into<String>, like: impl Into<String>, position: [f32; 3], facing: f32) -> Self {
        Self {
            name: name.into(),
            like: like.into(),
            position,
            facing,
        }
    }
}

/// Takes a character out of the world. Its name is free at once.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct RemoveCharacter {
    /// The character to remove.
    #[param(names = Characters)]
    pub character: String,
}

impl RemoveCharacter {
    /// The removal of a character.
    pub fn new(character: impl Into<String>) -> Self {
        Self {
            character: character.into(),
        }
    }
}

/// Puts a character somewhere, at rest and on its feet, without sweeping or interpolating the way.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct PlaceCharacter {
    /// The character to place.
    #[param(names = Characters)]
    pub character: String,
    /// Where the character's feet go.
    #[param(unit = "m", range = -1e6..=1e6)]
    pub position: [f32; 3],
    /// Turns the character about the vertical. At 0 it faces +Z.
    #[param(unit = "°", range = -1e5..=1e5)]
    pub facing: f32,
}

impl PlaceCharacter {
    /// A move of a character to a place.
    pub fn new(character: impl Into<String>, position: [f32; 3], facing: f32) -> Self {
        Self {
            character: character.into(),
            position,
            facing,
        }
    }
}

/// Throws a character, on its feet. It rises under its jump's gravity, whatever the buttons do.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Launch {
    /// The character to throw.
    #[param(names = Characters)]
    pub character: String,
    /// The character's new velocity in the world. A limp character's limbs gain this velocity.
    #[param(unit = "m/s", range = -1e3..=1e3)]
    pub velocity: [f32; 3],
}

impl Launch {
    /// A throw of a character.
    pub fn new(character: impl Into<String>, velocity: [f32; 3]) -> Self {
        Self {
            character: character.into(),
            velocity,
        }
    }
}

/// Presses one of the scene's own buttons for a character, or lets it go.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Press {
    /// The character whose button it is.
    #[param(names = Characters)]
    pub character: String,
    /// The button to press or let go. The name of a built-in button, such as Jump, works too.
    #[param(names = Buttons)]
    pub button: String,
    /// On presses the button, and off lets it go.
    pub down: bool,
}

impl Press {
    /// A press or a release of a button.
    pub fn new(character: impl Into<String>, button: impl Into<String>, down: bool) -> Self {
        Self {
            character: character.into(),
            button: button.into(),
            down,
        }
    }
}

/// Sets the direction that a character faces while it strafes with no target.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Aim {
    /// The character that aims.
    #[param(names = Characters)]
    pub character: String,
    /// The direction along the world's X and Z. With zero, a strafing character keeps its facing.
    pub direction: [f32; 2],
}

impl Aim {
    /// An aim along a direction.
    pub fn new(character: impl Into<String>, direction: [f32; 2]) -> Self {
        Self {
            character: character.into(),
            direction,
        }
    }
}

/// Says where the game's own physics puts a character in the coming tick. Its controller then stands aside.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct HostMove {
    /// The character that the game moves.
    #[param(names = Characters)]
    pub character: String,
    /// Where the character is, and how it is moving.
    pub motion: HostMotion,
}

impl HostMove {
    /// A report of a character's motion.
    pub fn new(character: impl Into<String>, motion: HostMotion) -> Self {
        Self {
            character: character.into(),
            motion,
        }
    }
}

/// Hands a character back from the game's own physics to its controller.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct HostRelease {
    /// The character to hand back.
    #[param(names = Characters)]
    pub character: String,
}

impl HostRelease {
    /// The return of a character to its controller.
    pub fn new(character: impl Into<String>) -> Self {
        Self {
            character: character.into(),
        }
    }
}
