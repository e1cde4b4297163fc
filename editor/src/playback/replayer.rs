//! A world that remembers how it got to where it is, and so can go to any tick.
//!
//! It keeps a snapshot every so many ticks, as a keyframe, and a log of what was done to the world. Seeking restores
//! the nearest earlier keyframe and replays the log from there.

use std::collections::BTreeMap;
use std::sync::Arc;

use feelwright_runtime::link_protocol::{JournalEntry, Ticks};
use feelwright_runtime::{Command, CommandError, Phase, Settings, Snapshot, Take, TimedCommand, World};

use super::RunInputs;
use crate::document::follow_renames;
use crate::document::take::is_players;

/// When the keyframes take more bytes than this, every other one is dropped.
const KEYFRAME_BUDGET: usize = 128 << 20;

/// The ticks between keyframes until the budget is first reached.
const FIRST_KEYFRAME_INTERVAL: u64 = 16;

/// A run with no marks is measured for at least this many seconds.
const MIN_MEASURED_SECONDS: u32 = 20;

/// It is also measured for this many seconds after its last command.
const MEASURED_SECONDS_AFTER_COMMANDS: u32 = 5;

/// While a game's take has more commands than this, it is listed again only once a second, since that is slow.
const MAX_EAGER_COMMANDS: usize = 20_000;

/// Something that was done to the world.
enum LogEntry {
    Command(Command),
    /// An edit that was made while playing.
    Patch(Settings),
    /// What a linked game did, or the hash that it had.
    Game(JournalEntry),
}

/// The world on arriving at a tick, before that tick's log entries.
struct Keyframe {
    snapshot: Snapshot,
    bytes: usize,
}

pub struct Replayer {
    world: World,
    /// The settings at tick 0.
    initial_settings: Settings,
    /// What was done on arriving at each tick.
    log: BTreeMap<u64, Vec<LogEntry>>,
    /// The log's commands as a take, until the log changes.
    cached_take: Option<Arc<Take>>,
    /// They are `keyframe_interval` apart, and the first is no later than `first_tick`.
    keyframes: Vec<Keyframe>,
    keyframe_interval: u64,
    keyframe_budget: usize,
    /// The earliest tick that can be gone to. Only a linked game's is not 0.
    first_tick: u64,
    /// The furthest tick that has been played.
    end: u64,
    /// The first tick at which the world did not do as a linked game's did.
    divergence: Option<u64>,
    /// Whether a character is being played over the run, so that a command leaves what is ahead in place.
    is_played_over: bool,
}

impl LogEntry {
    /// Does it to a world. `divergence` gets the world's tick if that is the first not to go as in a linked game.
    fn apply(&self, world: &mut World, divergence: &mut Option<u64>) {
        match self {
            // An edit may since have removed a command's target, and then the command does nothing.
            Self::Command(command) => _ = world.command(command),
            Self::Patch(settings) => world.apply(settings),
            Self::Game(entry) => {
                if !entry.replay(world) {
                    divergence.get_or_insert(world.tick());
                }
            }
        }
    }
}

impl Keyframe {
    fn new(world: &World) -> Self {
        let snapshot = world.snapshot();
        Self {
            bytes: snapshot.bytes(),
            snapshot,
        }
    }
}

impl Replayer {
    pub fn new(settings: &Settings, commands: &[TimedCommand]) -> Self {
        let mut log = BTreeMap::<_, Vec<_>>::new();
        for timed in commands {
            log.entry(timed.tick.into())
                .or_default()
                .push(LogEntry::Command(timed.command.clone()));
        }

        // A run that holds hot reloads starts from the values that it had before them.
        let mut reloads = Take::default();
        let is_reload = |timed: &&TimedCommand| matches!(timed.command, Command::Reload(_));
        reloads.commands = commands.iter().filter(is_reload).cloned().collect();
        let world = World::new(reloads.settings_at_start(settings).as_ref().unwrap_or(settings));

        let mut replayer = Self {
            initial_settings: settings.clone(),
            log,
            ..Self::from_world(world)
        };
        replayer.apply_log();
        replayer
    }

    /// Starts from a world at any tick, with nothing in the log.
    pub fn from_world(world: World) -> Self {
        Self {
            keyframes: vec![Keyframe::new(&world)],
            initial_settings: world.settings().clone(),
            log: BTreeMap::new(),
            cached_take: None,
            keyframe_interval: FIRST_KEYFRAME_INTERVAL,
            keyframe_budget: KEYFRAME_BUDGET,
            first_tick: world.tick(),
            end: world.tick(),
            divergence: None,
            is_played_over: false,
            world,
        }
    }

    pub fn from_inputs(inputs: &RunInputs) -> Self {
        let mut replayer = Self::new(&inputs.settings, &inputs.take().commands);
        replayer.end = inputs.take().end.into();
        replayer
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn first_tick(&self) -> u64 {
        self.first_tick
    }

    pub fn divergence(&self) -> Option<u64> {
        self.divergence
    }

    /// The furthest tick that has been played.
    pub fn end(&self) -> u64 {
        self.end
    }

    pub fn keyframe_bytes(&self) -> usize {
        self.keyframes.iter().map(|keyframe| keyframe.bytes).sum()
    }

    /// The run's commands as a take. It is the same `Arc` for as long as the log stays the same.
    pub fn take(&mut self) -> Arc<Take> {
        if let Some(take) = &self.cached_take {
            return take.clone();
        }

        let tick_rate = self.initial_settings.scene().tick_rate;
        let (commands, _) = self.renamed_commands();
        let after_commands = commands
            .last()
            .map_or(0, |last| last.tick + MEASURED_SECONDS_AFTER_COMMANDS * tick_rate);
        let mut take = Take::default();
        take.commands = commands;
        take.tick_rate = tick_rate;
        take.end = after_commands.max(MIN_MEASURED_SECONDS * tick_rate);

        let take = Arc::new(take);
        self.cached_take = Some(take.clone());
        take
    }

    /// The log's commands, with the names that items have in its latest settings. Returns those settings too.
    fn renamed_commands(&self) -> (Vec<TimedCommand>, &Settings) {
        let mut commands = Vec::new();
        let mut settings = &self.initial_settings;
        for (&tick, entries) in self.log.range(self.first_tick..) {
            for entry in entries {
                match entry {
                    LogEntry::Command(command) | LogEntry::Game(JournalEntry::Command(command)) => {
                        commands.push(TimedCommand::new(tick as u32, command.clone()));
                    }
                    // A game's commands only fill lanes, and a character that is not in the world has none.
                    LogEntry::Game(steering @ JournalEntry::Steering(..)) => {
                        let command = steering.to_command(&self.world);
                        commands.extend(command.map(|command| TimedCommand::new(tick as u32, command)));
                    }
                    LogEntry::Game(JournalEntry::Hash(_) | JournalEntry::Values(_)) => {}
                    LogEntry::Patch(patched) => {
                        follow_renames(&mut commands, settings.scene(), patched.scene());
                        settings = patched;
                    }
                }
            }
        }
        (commands, settings)
    }

    /// Simulates one tick, and calls `phase_ended` after each of its phases.
    pub fn step(&mut self, phase_ended: &mut dyn FnMut(Phase)) {
        self.world.step_observed(phase_ended);
        self.end = self.end.max(self.world.tick());

        let last_keyframe_tick = self.keyframes.last().map_or(0, |last| last.snapshot.tick());
        if self.world.tick() == last_keyframe_tick + self.keyframe_interval {
            self.add_keyframe();
        }
        self.apply_log();
    }

    fn add_keyframe(&mut self) {
        self.keyframes.push(Keyframe::new(&self.world));
        while self.keyframe_bytes() > self.keyframe_budget && self.keyframes.len() > 1 {
            self.keyframe_interval *= 2;
            let first = self.keyframes[0].snapshot.tick();
            self.keyframes
                .retain(|keyframe| (keyframe.snapshot.tick() - first).is_multiple_of(self.keyframe_interval));
        }
    }

    /// Does what the log has for the world's tick.
    fn apply_log(&mut self) {
        for entry in self.log.get(&self.world.tick()).into_iter().flatten() {
            entry.apply(&mut self.world, &mut self.divergence);
        }
    }

    /// The index of the last keyframe that is no later than a tick, or else of the first.
    fn keyframe_before(&self, tick: u64) -> usize {
        let count = self
            .keyframes
            .partition_point(|keyframe| keyframe.snapshot.tick() <= tick);
        count.saturating_sub(1)
    }

    /// Adds what a linked game did next.
    pub fn extend(&mut self, ticks: &Ticks) {
        for (tick, entry) in &ticks.entries {
            // The world may be at the tick already, which the game had not finished with.
            let entry = LogEntry::Game(entry.clone());
            if *tick == self.world.tick() {
                entry.apply(&mut self.world, &mut self.divergence);
            }
            self.log.entry(*tick).or_default().push(entry);
        }

        let rate = u64::from(self.initial_settings.scene().tick_rate);
        let has_commands = ticks
            .entries
            .iter()
            .any(|(_, entry)| matches!(entry, JournalEntry::Command(_) | JournalEntry::Steering(..)));
        let is_next_second = ticks.end / rate > self.end / rate;
        self.cached_take
            .take_if(|take| is_next_second || (has_commands && take.commands.len() <= MAX_EAGER_COMMANDS));
        self.end = ticks.end;
    }

    /// Frees what is only needed to go to ticks before one.
    pub fn forget_before(&mut self, tick: u64) {
        self.first_tick = tick;
        self.cached_take = None;
        self.keyframes.drain(..self.keyframe_before(tick));
        self.log = self.log.split_off(&self.keyframes[0].snapshot.tick());
    }

    /// Jumps as near to a tick as it can without passing it. Stepping does the rest.
    pub fn approach(&mut self, tick: u64) {
        let snapshot = &self.keyframes[self.keyframe_before(tick)].snapshot;
        let is_already_nearer = (snapshot.tick()..=tick).contains(&self.world.tick());
        if !is_already_nearer {
            self.world.restore(snapshot);
            self.apply_log();
        }
    }

    /// Carries out a command now. The run goes a new way from here, so what was ahead is forgotten.
    pub fn command(&mut self, command: Command) -> Result<(), CommandError> {
        self.world.command(&command)?;
        if !self.is_played_over {
            self.end = self.world.tick();
            self.log.split_off(&(self.end + 1));
        }
        self.append(LogEntry::Command(command));
        Ok(())
    }

    /// Forgets a character's input from here on, for a player to give it anew. All other commands still come.
    pub fn play_over(&mut self, character: &str) {
        let tick = self.world.tick();
        for (_, entries) in self.log.range_mut(tick + 1..) {
            entries.retain(|entry| !matches!(entry, LogEntry::Command(command) if is_players(command, character)));
        }
        self.is_played_over = true;
        self.cached_take = None;
        self.keyframes.truncate(self.keyframe_before(tick) + 1);
    }

    /// Switches to edited settings from this tick on. Commands that are ahead stay, and earlier edits ahead go.
    pub fn patch(&mut self, settings: Settings) {
        self.world.apply(&settings);
        for (_, entries) in self.log.range_mut(self.world.tick() + 1..) {
            entries.retain(|entry| matches!(entry, LogEntry::Command(_)));
        }
        self.append(LogEntry::Patch(settings));
    }

    /// Logs what has just been done, which outdates the keyframes after this tick.
    fn append(&mut self, entry: LogEntry) {
        let tick = self.world.tick();
        self.cached_take = None;
        self.keyframes.truncate(self.keyframe_before(tick) + 1);
        self.log.entry(tick).or_default().push(entry);
    }

    /// Goes back to tick 0 with edited settings, keeping the commands, so that the same run plays under them.
    pub fn start_over(&mut self, settings: &Settings) {
        let (mut commands, latest_settings) = self.renamed_commands();
        follow_renames(&mut commands, latest_settings.scene(), settings.scene());
        *self = Self {
            end: self.end,
            is_played_over: self.is_played_over,
            ..Self::new(settings, &commands)
        };
    }
}

#[cfg(test)]
mod tests {
    use feelwright_params::Memory;
    use feelwright_runtime::Loader;
    use feelwright_runtime::physics::Body;

    use super::*;
    use crate::document::templates;
    use crate::util::with;

    /// A crate above a floor.
    fn settings(gravity: f32) -> Settings {
        let mut scene = templates::floor_scene();
        scene.physics.gravity[1] = gravity;
        scene.bodies.insert(
            "crate",
            with!(Body {
                position: [0.0, 2.0, 0.0]
            }),
        );
        Loader::new(Memory::default()).build(&scene).unwrap()
    }

    /// Goes to a tick, and returns the hash there.
    fn seek(replayer: &mut Replayer, tick: u64) -> u64 {
        replayer.approach(tick);
        while replayer.world().tick() < tick {
            replayer.step(&mut |_| {});
        }
        replayer.world().hash()
    }

    fn kick() -> Command {
        Command::SetVelocity {
            body: "crate".into(),
            velocity: [1.0, 5.0, 0.0],
        }
    }

    #[test]
    fn every_tick_is_found_again_through_commands_patches_and_thinned_keyframes() {
        let mut replayer = Replayer::new(&settings(-10.0), &[]);
        replayer.keyframe_budget = 40 * replayer.keyframe_bytes();

        // Some of the commands and patches fall on keyframes, and some between them.
        let mut hashes = Vec::new();
        for tick in 0..5000 {
            match tick {
                0 | 32 | 4000 => replayer.command(kick()).unwrap(),
                45 | 64 => replayer.patch(settings(-(tick as f32))),
                _ => {}
            }
            hashes.push(replayer.world().hash());
            replayer.step(&mut |_| {});
        }

        let bytes = replayer.keyframe_bytes();
        assert!(bytes <= replayer.keyframe_budget, "the keyframes take {bytes} bytes");
        assert!(
            replayer.keyframe_interval > FIRST_KEYFRAME_INTERVAL,
            "the keyframes were never thinned"
        );
        for tick in [4999, 0, 64, 63, 32, 4001, 31, 46, 4000, 2500] {
            assert_eq!(seek(&mut replayer, tick), hashes[tick as usize], "tick {tick}");
        }
    }

    #[test]
    fn starting_over_plays_the_same_commands_under_new_settings() {
        let mut edited = Replayer::new(&settings(-10.0), &[]);
        let mut fresh = Replayer::new(&settings(-3.0), &[]);
        for replayer in [&mut edited, &mut fresh] {
            seek(replayer, 20);
            replayer.command(kick()).unwrap();
        }

        edited.patch(settings(-50.0));
        edited.start_over(&settings(-3.0));

        assert_eq!(seek(&mut edited, 90), seek(&mut fresh, 90));
    }
}
