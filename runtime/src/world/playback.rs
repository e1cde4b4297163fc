//! Matching a take to a scene, and playing it on a world.

use super::World;
use super::command_error::CommandError;
use crate::build::Settings;
use crate::replay::Take;

impl Take {
    /// An empty take, for a run under these settings.
    pub fn new(settings: &Settings) -> Self {
        Self {
            tick_rate: settings.scene().tick_rate,
            release: env!("CARGO_PKG_VERSION").to_owned(),
            fingerprint: settings.scene().fingerprint(),
            ..Self::default()
        }
    }

    /// The reasons why the take may not play as it was recorded, under these settings. Each is the end of a sentence
    /// whose subject is the take.
    pub fn caveats(&self, settings: &Settings) -> Vec<String> {
        let at_start = self.settings_at_start(settings);
        let current = Self::new(at_start.as_ref().unwrap_or(settings));
        let mut caveats = Vec::new();

        // A take that was written by hand may have no release and no fingerprint.
        if !self.release.is_empty() && self.release != current.release {
            caveats.push(format!(
                "was recorded with release {}, and this is {}",
                self.release, current.release
            ));
        }
        if self.tick_rate != current.tick_rate {
            caveats.push(format!(
                "was recorded at {} Hz, and is played at {} Hz",
                self.tick_rate, current.tick_rate
            ));
        }
        if !self.fingerprint.is_empty() && self.fingerprint != current.fingerprint {
            caveats.push("was recorded with other presets".to_owned());
        }
        caveats
    }

    /// Carries out the take's commands for a world's present tick. Call it before each step.
    ///
    /// A command whose target has since gone does nothing. The rest are still carried out, and the first error is
    /// returned. If the take holds hot reloads, a world at tick 0 first starts again under
    /// [`Self::settings_at_start`]. Pins are not waited for: cue the take that [`Self::follow_pins`] gives.
    #[doc(alias = "play", alias = "apply_commands")]
    pub fn cue(&self, world: &mut World) -> Result<(), CommandError> {
        if world.tick() == 0
            && let Some(settings) = self.settings_at_start(&world.source.authored)
        {
            *world = if world.take().is_some() {
                World::recording(&settings)
            } else {
                World::new(&settings)
            };
        }

        let mut first_error = None;
        for command in self.commands_at(world.tick()) {
            if let Err(error) = world.command(command) {
                first_error.get_or_insert(error);
            }
        }
        first_error.map_or(Ok(()), Err)
    }
}
