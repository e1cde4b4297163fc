//! A world's plain state, by name. Files hold these types, so their fields and defaults never change.

use std::path::Path;

use feelwright_params::{Document, Named, Param, Problem};
use feelwright_physics::Body;

use super::commands::Raise;
use crate::character::{SavedActivity, SavedMotion};

/// A saved game: what is in a world, where it is and what it is doing. It holds nothing of the solver's, so it opens in
/// later releases and in a scene that has been edited.
#[derive(Clone, Debug, Param, PartialEq)]
#[param(preset)]
#[doc(alias = "Save")]
pub struct SaveGame {
    /// The release of Feelwright that wrote the save.
    pub(crate) release: String,
    /// The rate that the save's ticks are counted at. Under another rate, they are converted.
    #[param(default = 60, unit = "Hz", range = 1.0..=2000.0)]
    pub(crate) tick_rate: u32,
    /// How many ticks had passed.
    #[param(range = 0.0..=u32::MAX as f32)]
    pub(crate) tick: u32,
    /// How many of those ticks a hit-stop had held. Moving platforms do not count them.
    #[param(range = 0.0..=u32::MAX as f32)]
    pub(crate) held_ticks: u32,
    /// How much of a hit-stop was still to come.
    #[param(unit = "s", range = 0.0..=1e3)]
    pub(crate) hit_stop: f32,
    /// Where the game was seen from, for level of detail.
    #[param(unit = "m", range = f32::MIN..=f32::MAX)]
    pub(crate) viewer: Option<[f32; 3]>,
    /// The overrides that held for the whole scene.
    pub(crate) overrides: Vec<SavedOverride>,
    /// The scene's bodies that had been removed.
    #[param(names = Bodies)]
    pub(crate) removed_bodies: Vec<String>,
    /// The bodies that had been added, moved or overridden. Any other starts as the scene has it.
    pub(crate) bodies: Vec<SavedBody>,
    /// The scene's characters that had been removed.
    #[param(names = Characters)]
    pub(crate) removed_characters: Vec<String>,
    /// The characters that were in the world.
    pub(crate) characters: Vec<SavedCharacter>,
    /// The state of each of the game's own mechanics.
    pub(crate) mechanics: Named<SavedMechanic>,
    /// The game's own events that had been raised, and that no tick had reported.
    pub(crate) raised: Vec<Raise>,
}

/// One overridden parameter.
#[derive(Clone, Debug, Param, PartialEq)]
pub(crate) struct SavedOverride {
    /// The parameter's path, from the body, the character or the scene that the override is for.
    pub path: String,
    /// The value, as it would be written in a file.
    pub value: String,
}

/// One body of a saved game.
#[derive(Clone, Debug, Param, PartialEq)]
pub(crate) struct SavedBody {
    /// The body's name.
    #[param(names = Bodies)]
    pub name: String,
    /// What the body was made from, if a command added it.
    pub spawned: Option<Box<Body>>,
    /// The body's own overrides.
    pub overrides: Vec<SavedOverride>,
    /// Where the body is, and how it is moving.
    pub motion: SavedMotion,
}

/// One character of a saved game.
#[derive(Clone, Debug, Param, PartialEq)]
pub(crate) struct SavedCharacter {
    /// The character's name.
    #[param(names = Characters)]
    pub name: String,
    /// The scene's character that this one is a copy of, if a command added it.
    #[param(names = Characters)]
    pub like: String,
    /// The character's own overrides.
    pub overrides: Vec<SavedOverride>,
    /// What the character is doing.
    pub activity: SavedActivity,
    /// The bodies that the character holds.
    pub attachments: Vec<SavedAttachment>,
}

/// One body that a saved character holds.
#[derive(Clone, Debug, Param, PartialEq)]
pub(crate) struct SavedAttachment {
    /// The body that is held.
    #[param(names = Bodies)]
    pub body: String,
    /// The bone that the body follows. With none, it follows the character's origin.
    pub bone: String,
    /// Where the body is, along the bone's own axes.
    #[param(unit = "m", range = -1e3..=1e3)]
    pub offset: [f32; 3],
    /// How the body is turned from the bone, as a quaternion: x, y, z, w.
    #[param(default = [0.0, 0.0, 0.0, 1.0], range = -2.0..=2.0)]
    pub rotation: [f32; 4],
}

/// The state of one of a game's own mechanics.
#[derive(Clone, Debug, Param, PartialEq)]
pub(crate) struct SavedMechanic {
    /// The name of the mechanic's type.
    pub kind: String,
    /// The mechanic's state, as it would be written in a file.
    pub state: String,
}

impl SaveGame {
    /// The save as the text of a `.ron` file. [`Self::parse`] reads it.
    pub fn text(&self) -> Result<String, Problem> {
        let document = Document::create(Path::new("save.ron"), self)?;
        Ok(document.text().to_owned())
    }

    /// The scene's character that a saved one is a copy of, if a command added it.
    #[doc(hidden)]
    pub fn template_of(&self, character: &str) -> Option<&str> {
        let saved = self.characters.iter().find(|saved| saved.name == character)?;
        (!saved.like.is_empty()).then_some(&saved.like)
    }

    /// The tick at which the game was saved.
    pub fn tick(&self) -> u64 {
        self.tick.into()
    }
}
