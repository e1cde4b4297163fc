//! All that a run follows from: its settings and its commands.

use std::sync::{Arc, OnceLock};

use feelwright_runtime::{Settings, Take, World};

/// Two are equal only if one is a clone of the other, which is cheap enough to ask in every frame.
#[derive(Clone)]
pub struct RunInputs {
    pub settings: Settings,
    /// The take, converted to the settings' tick rate.
    source: Arc<Take>,
    /// The same take with its pins followed. That needs a run, so it is left to the first thread that asks for it.
    followed: Arc<OnceLock<Followed>>,
    /// The tick rate at which the take was recorded.
    pub recorded_rate: u32,
}

struct Followed {
    take: Arc<Take>,
    missed_pins: Vec<u32>,
}

impl PartialEq for RunInputs {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.settings.scene(), other.settings.scene()) && Arc::ptr_eq(&self.source, &other.source)
    }
}

impl RunInputs {
    pub fn new(settings: &Settings, take: &Take) -> Self {
        Self {
            recorded_rate: take.tick_rate,
            ..Self::sharing(settings, Arc::new(take.at_rate(settings.scene().tick_rate)))
        }
    }

    /// A run of a take that is at the settings' tick rate already.
    pub(super) fn sharing(settings: &Settings, take: Arc<Take>) -> Self {
        Self {
            settings: settings.clone(),
            recorded_rate: take.tick_rate,
            source: take,
            followed: Arc::default(),
        }
    }

    /// The take as it plays: at the settings' tick rate, and with its pins followed. The first call may have to
    /// simulate the run, so the interface asks [`Self::take_if_known`].
    pub fn take(&self) -> &Arc<Take> {
        self.take_if_known().unwrap_or_else(|| &self.followed().take)
    }

    pub fn take_if_known(&self) -> Option<&Arc<Take>> {
        if self.source.pins.is_empty() {
            return Some(&self.source);
        }
        Some(&self.followed.get()?.take)
    }

    /// The take at the settings' tick rate, with its pins where they were made.
    pub(super) fn unfollowed_take(&self) -> &Arc<Take> {
        &self.source
    }

    /// The ticks of the pins whose anchors never come. It is empty until the pins have been followed.
    pub fn missed_pins(&self) -> &[u32] {
        self.followed.get().map_or(&[], |followed| &followed.missed_pins)
    }

    fn followed(&self) -> &Followed {
        self.followed.get_or_init(|| {
            let followed = self.source.follow_pins(&self.settings);
            Followed {
                take: Arc::new(followed.take),
                missed_pins: followed.missed_pins,
            }
        })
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
        header.release.clone_from(&self.source.release);
        header.fingerprint.clone_from(&self.source.fingerprint);
        header.tick_rate = self.recorded_rate;
        header.caveats(&self.settings_at_start())
    }

    /// The settings at tick 0, which differ from the latest ones if the take holds hot reloads.
    pub fn settings_at_start(&self) -> Settings {
        let rewound = self.source.settings_at_start(&self.settings);
        rewound.unwrap_or_else(|| self.settings.clone())
    }

    /// Plays the run to its end. `visit` is called at each tick, before that tick's commands, and returns false to stop.
    pub fn play(&self, mut visit: impl FnMut(&World) -> bool) {
        let mut world = World::new(&self.settings_at_start());
        let take = self.take();
        while visit(&world) && world.tick() < take.end.into() {
            // An edit may since have removed a command's target, and then the command does nothing.
            _ = take.cue(&mut world);
            world.step();
        }
    }
}
