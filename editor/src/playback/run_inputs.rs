//! All that a run follows from.

use std::sync::Arc;

use feelwright_runtime::{Settings, Take, World};

/// Two are equal only if one is a clone of the other.
#[derive(Clone)]
pub struct RunInputs {
    pub settings: Settings,
    /// At the settings' tick rate.
    pub take: Arc<Take>,
    /// That of the recording.
    pub recorded_rate: u32,
}

impl PartialEq for RunInputs {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.settings.scene(), other.settings.scene()) && Arc::ptr_eq(&self.take, &other.take)
    }
}

impl RunInputs {
    pub fn new(settings: &Settings, take: &Take) -> Self {
        Self {
            settings: settings.clone(),
            recorded_rate: take.tick_rate,
            take: Arc::new(take.at_rate(settings.scene().tick_rate)),
        }
    }

    /// The scene, left to itself for some seconds.
    pub fn idle(settings: &Settings, seconds: f32) -> Self {
        let mut take = Take::default();
        (take.tick_rate, take.end) = (
            settings.scene().tick_rate,
            (seconds / settings.tick_seconds()).round() as u32,
        );
        Self::new(settings, &take)
    }

    /// Why it may not play as it was recorded.
    pub fn caveats(&self) -> Vec<String> {
        let mut recorded = Take::default();
        (recorded.release, recorded.fingerprint) = (self.take.release.clone(), self.take.fingerprint.clone());
        recorded.tick_rate = self.recorded_rate;
        recorded.caveats(&self.settings)
    }

    /// Calls `arrived` at each tick to its end, before that tick's commands, until that returns false.
    pub fn play(&self, mut arrived: impl FnMut(&World) -> bool) {
        let mut world = World::new(&self.settings);
        while arrived(&world) && world.tick() < self.take.end.into() {
            // An edit may since have removed a command's target, and then it does nothing.
            _ = self.take.cue(&mut world);
            world.step();
        }
    }
}
