//! All that a run follows from: its settings and its commands.

use std::sync::Arc;

use feelwright_runtime::{Settings, Take, World};

/// Two are equal only if one is a clone of the other, which is cheap enough to ask in every frame.
#[derive(Clone)]
pub struct RunInputs {
    pub settings: Settings,
    /// The take, converted to the settings' tick rate.
    pub take: Arc<Take>,
    /// The tick rate at which the take was recorded.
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
            take: Arc::new(take.at_rate(settings.scene().tick_rate)),
            recorded_rate: take.tick_rate,
        }
    }

    /// The scene, left to itself for some seconds.
    pub fn idle(settings: &Settings, seconds: f32) -> Self {
        let mut take = Take::default();
        take.tick_rate = settings.scene().tick_rate;
        take.end = (seconds / settings.tick_seconds()).round() as u32;
        Self::new(settings, &take)
    }

    /// The reasons why the take may not play as it was recorded.
    pub fn caveats(&self) -> Vec<String> {
        // The converted take has lost its own tick rate, so ask a stand-in with the recording's header.
        let mut header = Take::default();
        header.release.clone_from(&self.take.release);
        header.fingerprint.clone_from(&self.take.fingerprint);
        header.tick_rate = self.recorded_rate;
        header.caveats(&self.settings_at_start())
    }

    /// The settings at tick 0, which differ from the latest ones if the take holds hot reloads.
    pub fn settings_at_start(&self) -> Settings {
        let rewound = self.take.settings_at_start(&self.settings);
        rewound.unwrap_or_else(|| self.settings.clone())
    }

    /// Plays the run to its end. `visit` is called at each tick, before that tick's commands, and returns false to stop.
    pub fn play(&self, mut visit: impl FnMut(&World) -> bool) {
        let mut world = World::new(&self.settings_at_start());
        while visit(&world) && world.tick() < self.take.end.into() {
            // An edit may since have removed a command's target, and then the command does nothing.
            _ = self.take.cue(&mut world);
            world.step();
        }
    }
}
