//! Save games: a world's plain state, by name. `save.rs` writes one, and `load.rs` makes a world of one.

mod load;
mod save;

use feelwright_params::Finding;

use self::load::Loading;
use super::World;
use super::command_error::{CommandError, in_range};
use crate::build::Settings;
use crate::replay::SaveGame;
use crate::replay::commands::Load;

impl World {
    /// A world that goes on from a saved game, at the saved tick, and all in the save that does not fit these settings.
    /// The rest is loaded all the same. It is an error only if a number in the save is out of its range.
    pub fn from_save(settings: &Settings, save: &SaveGame) -> Result<(Self, Vec<Finding>), CommandError> {
        Ok(Loading::run(settings, in_range(save)?))
    }

    /// Starts this world again from a saved game, as [`Command::Load`](crate::Command::Load) does, and returns all in
    /// the save that does not fit the settings. [`Self::tick`] goes on counting, and a take that is being recorded
    /// holds the load. Handles from before it must be looked up again.
    pub fn load(&mut self, save: &SaveGame) -> Result<Vec<Finding>, CommandError> {
        let misfits = self.replace_with_save(save)?;
        self.recorder
            .record_command(self.state.ticks.total(), || Load::new(save.clone()).into());
        Ok(misfits)
    }

    pub(super) fn replace_with_save(&mut self, save: &SaveGame) -> Result<Vec<Finding>, CommandError> {
        let (mut loaded, misfits) = Self::from_save(&self.source.authored, save)?;
        loaded.state.ticks.set_total(self.state.ticks.total());
        loaded.state.camera.count_cut_from(&self.state.camera);
        loaded.recorder = std::mem::take(&mut self.recorder);
        *self = loaded;
        Ok(misfits)
    }
}
