//! A run, recorded as what was done to it.

use std::path::Path;

use feelwright_math::hash;
use feelwright_params::{Declared, Document, Finding, Param, ParamPath, Problem, Role, Value};

use crate::{Command, CommandError, Scene, Settings, World};

/// The commands of a run, from tick 0. It holds no state, so it plays again under other values and in later releases.
#[derive(Clone, Debug, Param, PartialEq)]
#[param(preset)]
#[non_exhaustive]
pub struct Take {
    /// The scene that it opens on, as a path from its own file. With none, it opens on the scene that is open.
    #[param(layout)]
    pub scene: String,
    /// What its ticks are counted at. Under another rate, they are put at the nearest times.
    #[param(default = 60, unit = "Hz", range = 1.0..=2000.0, layout)]
    pub tick_rate: u32,
    /// The tick at which the stretch to watch and measure begins.
    #[param(range = 0.0..=1e8)]
    pub start: u32,
    /// The tick at which it ends.
    #[param(range = 0.0..=1e8)]
    pub end: u32,
    /// The release that recorded it.
    #[param(layout)]
    pub release: String,
    /// Of the values that it was recorded under.
    #[param(layout)]
    pub fingerprint: String,
    /// In order.
    #[param(layout)]
    pub commands: Vec<TimedCommand>,
    /// How many ticks apart its hashes are.
    #[param(default = 10, range = 1.0..=1e8, layout)]
    pub hash_every: u32,
    /// Of the state on arriving at tick 0 and at those after it, before their commands.
    #[param(layout)]
    pub hashes: Vec<String>,
}

/// A command, and when it was given.
#[derive(Clone, Debug, Param, PartialEq)]
#[param(stored_as = "Stamped")]
#[non_exhaustive]
pub struct TimedCommand {
    /// It is carried out before the step that leaves this tick.
    #[param(range = 0.0..=1e8)]
    pub tick: u32,
    /// What was done.
    pub command: Command,
}

impl TimedCommand {
    /// A command at a tick.
    pub fn new(tick: u32, command: Command) -> Self {
        Self { tick, command }
    }
}

impl Take {
    /// One of no length, for a run under these settings.
    pub fn new(settings: &Settings) -> Self {
        let (release, fingerprint) = (env!("CARGO_PKG_VERSION").to_owned(), fingerprint(settings.scene()));
        Self {
            tick_rate: settings.scene().tick_rate,
            release,
            fingerprint,
            ..Self::default()
        }
    }

    /// Its text, for a `.ron` file.
    pub fn text(&self) -> Result<String, Problem> {
        Ok(Document::create(Path::new("take.ron"), self)?.text().to_owned())
    }

    /// The same take with ticks of another length.
    pub fn at_rate(&self, tick_rate: u32) -> Self {
        if tick_rate == self.tick_rate {
            return self.clone();
        }
        let moved = |tick: u32| (f64::from(tick) * f64::from(tick_rate) / f64::from(self.tick_rate)).round() as u32;
        let commands = self
            .commands
            .iter()
            .map(|it| TimedCommand::new(moved(it.tick), it.command.clone()))
            .collect();
        Self {
            tick_rate,
            start: moved(self.start),
            end: moved(self.end),
            commands,
            hashes: Vec::new(),
            ..self.clone()
        }
    }

    /// Why it may not play as it was recorded under these settings, as the end of a sentence.
    pub fn caveats(&self, settings: &Settings) -> Vec<String> {
        let (now, unknown) = (Self::new(settings), |it: &str| it.is_empty());
        let caveats = [
            (self.release != now.release && !unknown(&self.release)).then(|| {
                format!(
                    "was recorded with release {}, and this is {}",
                    self.release, now.release
                )
            }),
            (self.tick_rate != now.tick_rate).then(|| {
                format!(
                    "was recorded at {} Hz, and is played at {} Hz",
                    self.tick_rate, now.tick_rate
                )
            }),
            (self.fingerprint != now.fingerprint && !unknown(&self.fingerprint))
                .then(|| "was recorded with other presets".to_owned()),
        ];
        caveats.into_iter().flatten().collect()
    }

    /// The hash that it recorded on arriving at a tick, if it did.
    pub fn hash_at(&self, tick: u64) -> Option<u64> {
        let place = tick
            .checked_div(self.hash_every.into())
            .filter(|_| tick.is_multiple_of(self.hash_every.into()))?;
        u64::from_str_radix(self.hashes.get(place as usize)?, 16).ok()
    }

    /// Carries out its commands for a world's present tick. One whose target has since gone does nothing, and the
    /// first such refusal is returned.
    pub fn cue(&self, world: &mut World) -> Result<(), CommandError> {
        let tick = world.tick();
        let own = self.commands[self.commands.partition_point(|it| u64::from(it.tick) < tick)..].iter();
        let outcomes = own
            .take_while(|it| u64::from(it.tick) == tick)
            .map(|it| world.command(&it.command));
        outcomes.fold(Ok(()), Result::and)
    }

    pub(crate) fn check(&self) -> Option<Finding> {
        let at = |field, message| Finding::new(ParamPath::new([field]), message);
        let disorder = self.commands.windows(2).find(|pair| pair[0].tick > pair[1].tick);
        let disorder = disorder.map(|pair| {
            at(
                "commands",
                format!(
                    "tick {} comes after tick {}; they must be in order",
                    pair[1].tick, pair[0].tick
                ),
            )
        });
        disorder.or_else(|| {
            (self.start > self.end).then(|| {
                at(
                    "start",
                    format!("it starts at {}, after its end at {}", self.start, self.end),
                )
            })
        })
    }
}

impl Scene {
    /// Its values that bear on a run. What only arranges the editor, measures or looks on is at its default.
    #[doc(hidden)]
    pub fn simulated_values(&self) -> Value {
        let (mut value, record) = (self.to_value(), Self::record());
        for field in record
            .fields
            .iter()
            .filter(|it| ["takes", "targets", "camera", "budget"].contains(&it.name))
        {
            value
                .get_mut(&[field.name.to_owned()])
                .into_iter()
                .for_each(|it| it.clone_from(&field.default));
        }
        record.walk(&mut value, &mut |_, field, value| {
            if field.role == Role::Layout {
                value.clone_from(&field.default);
            }
        });
        value
    }
}

/// A file counts by its name, so that a project can be moved or exported.
fn fingerprint(scene: &Scene) -> String {
    let mut value = scene.simulated_values();
    Scene::record().walk(&mut value, &mut |_, _, value| {
        if let Value::File(file) = value {
            *file = file.file_name().unwrap_or_default().into();
        }
    });
    format!("{:016x}", hash(Scene::kind().written(&value).as_str()))
}

impl World {
    /// The scene at tick 0, in a world that records a take of all that is done to it.
    pub fn recording(settings: &Settings) -> Self {
        let mut world = Self::new(settings);
        world.take = Some(Take::new(settings));
        world.note_tick();
        world
    }

    /// What it has recorded so far, if it records.
    pub fn take(&self) -> Option<&Take> {
        self.take.as_ref()
    }

    pub(crate) fn note_tick(&mut self) {
        let tick = self.tick();
        let hash = self
            .take
            .as_ref()
            .filter(|take| tick.is_multiple_of(take.hash_every.into()))
            .map(|_| self.hash());
        if let Some(take) = &mut self.take {
            take.end = tick as u32;
            take.hashes.extend(hash.map(|hash| format!("{hash:016x}")));
        }
    }

    /// Forgets what was recorded after a snapshot, which had so many commands behind it.
    pub(crate) fn rewind_take(&mut self, commands: usize) {
        let tick = self.tick() as u32;
        if let Some(take) = &mut self.take {
            take.end = tick;
            take.commands.truncate(commands);
            take.hashes.truncate((tick / take.hash_every) as usize + 1);
        }
    }
}
