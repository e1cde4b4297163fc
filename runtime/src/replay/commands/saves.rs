//! The command that loads a saved game.

use feelwright_params::Param;

use crate::replay::SaveGame;

/// Starts the world again from a saved game. The count of ticks goes on, so that a take can hold what follows.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Load {
    /// The game to load.
    pub save: Box<SaveGame>,
}

impl Load {
    /// The loading of a saved game.
    pub fn new(save: SaveGame) -> Self {
        Self { save: Box::new(save) }
    }
}
