//! Playing the looped take under several variants at once, beside the run.

use feelwright_runtime::Settings;

use super::Simulation;
use crate::document::played_values;
use crate::playback::RunInputs;
use crate::playback::worker::Request;

/// A variant that is to be shown as a ghost.
pub struct GhostedVariant {
    pub name: String,
    /// The number of its colour.
    pub color: usize,
    pub settings: Settings,
}

/// The looped take under a variant.
#[derive(Clone)]
pub struct VariantGhost {
    pub name: String,
    /// The number of its colour.
    pub color: usize,
    pub inputs: RunInputs,
}

#[derive(Default)]
pub(super) struct VariantGhosts {
    wanted: Vec<GhostedVariant>,
    playing: Vec<VariantGhost>,
    /// The run whose take they play. With `None`, they are made anew at the next chance.
    made_beside: Option<RunInputs>,
}

impl GhostedVariant {
    fn plays_as(&self, other: &Self) -> bool {
        self.name == other.name
            && self.color == other.color
            && played_values(self.settings.scene()) == played_values(other.settings.scene())
    }
}

impl Simulation {
    /// Notes which variant the latest settings are those of, and sets the variants that play beside any take.
    pub fn set_variants(&mut self, active: Option<&str>, ghosted: Vec<GhostedVariant>) {
        self.variant = active.map(str::to_owned);

        // Moving a node on a canvas gives new settings too, but is no reason to simulate again.
        let ghosts = &mut self.variant_ghosts;
        let is_unchanged = ghosted.len() == ghosts.wanted.len()
            && ghosted.iter().zip(&ghosts.wanted).all(|(new, old)| new.plays_as(old));
        if !is_unchanged {
            ghosts.made_beside = None;
        }
        ghosts.wanted = ghosted;
        self.update_variant_ghosts();
    }

    /// The variants that play beside the run. There are none in a live run.
    pub fn variant_ghosts(&self) -> &[VariantGhost] {
        &self.variant_ghosts.playing
    }

    /// Has the variants play the take as it is now, if that or they have changed.
    pub(super) fn update_variant_ghosts(&mut self) {
        let run = self.take().map(|_| self.inputs());
        if run.is_some() && run == self.variant_ghosts.made_beside {
            return;
        }

        // Each variant follows the take's pins for itself.
        let mut playing = Vec::new();
        if let Some(take) = self.take() {
            playing.extend(self.variant_ghosts.wanted.iter().map(|variant| VariantGhost {
                name: variant.name.clone(),
                color: variant.color,
                inputs: RunInputs::new(&variant.settings, take),
            }));
        }
        if !playing.is_empty() || !self.variant_ghosts.playing.is_empty() {
            self.worker.send(Request::SetVariantGhosts(playing.clone()));
        }
        self.variant_ghosts.playing = playing;
        self.variant_ghosts.made_beside = run;
    }
}
