//! Making a take of the last seconds of a game's run.
//!
//! The run is first simulated again from a keyframe, which must repeat the game's hashes. A take cannot hold a keyframe,
//! since it must play under other values and in later releases. So it starts by loading a save game, which leaves out
//! such things as coyote time and contacts. A few starts are tried, and the one that follows the game best is used.

use std::collections::BTreeMap;

use feelwright_runtime::commands::{FollowCharacter, Load, OrbitCamera};
use feelwright_runtime::link_protocol::{JournalEntry, Keyframe, Ticks};
use feelwright_runtime::physics::BodyKind;
use feelwright_runtime::{Command, Settings, Take, TimedCommand, World};
use glam::Vec3;

use super::history::{GameHistory, HistoryItem};
use crate::playback::RunInputs;

/// The length of a take that is pulled from a game.
pub const PULLED_SECONDS: u64 = 20;

/// How many starts are tried. Each is half a second earlier than the one before.
const STARTS: u64 = 5;

/// Something strays once it is so many metres from where it was in the game.
const STRAY_DISTANCE: f32 = 0.01;

/// The most characters and bodies whose paths are compared.
const MAX_PATHS: usize = 256;

pub struct PulledTake {
    pub take: Take,
    /// Sentences that say how faithful the take is.
    pub report: String,
}

/// Characters come first, since they are what is being tuned.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
enum Mover {
    Character,
    Body,
}

/// A tick of the game at which a take can start.
struct Start {
    tick: u64,
    /// The commands that bring a new world to where the game's was.
    commands: Vec<Command>,
}

/// The game's run, as it is simulated again.
struct Rerun {
    world: World,
    start_ticks: Vec<u64>,
    starts: Vec<Start>,
    commands: Vec<(u64, Command)>,
    /// Where each character and dynamic body was on arriving at each tick.
    paths: BTreeMap<Mover, BTreeMap<String, BTreeMap<u64, Vec3>>>,
    /// The last tick whose hash was the game's, before any that was not.
    matched_tick: u64,
    divergence: Option<u64>,
}

/// A take from one start, and how well it follows the game.
struct Trial {
    take: Take,
    start_tick: u64,
    /// The first tick of the take at which each kind of thing strays, and the name of that thing.
    strays: BTreeMap<Mover, (u64, String)>,
    final_hash: u64,
}

pub fn pull_take(history: &GameHistory, settings: &Settings) -> Result<PulledTake, String> {
    let rerun = Rerun::run(history, settings)?;
    let end = history.end();

    // A run that is short enough is taken whole, and is then repeated bit for bit.
    if rerun.start_ticks.first() == Some(&0) {
        let beginning = Start {
            tick: 0,
            commands: Vec::new(),
        };
        let whole = rerun.try_start(&beginning, end, settings);
        if whole.final_hash == rerun.world.hash() {
            let report = format!("{} The take repeats that run bit for bit.", rerun.hash_report());
            return Ok(PulledTake::new(whole.take, report));
        }
    }

    // Otherwise try the latest start first, and stop at one that follows the game to the end.
    let mut best: Option<Trial> = None;
    for start in rerun.starts.iter().rev() {
        let trial = rerun.try_start(start, end, settings);
        let is_faithful = trial.strays.is_empty();
        if best.as_ref().is_none_or(|best| trial.score() > best.score()) {
            best = Some(trial);
        }
        if is_faithful {
            break;
        }
    }
    let best = best.ok_or("the game has not run yet")?;
    let report = format!("{} {}", rerun.hash_report(), best.report());
    Ok(PulledTake::new(best.take, report))
}

impl PulledTake {
    fn new(take: Take, mut report: String) -> Self {
        let is_edit =
            |timed: &TimedCommand| matches!(&timed.command, Command::Reload(reload) if !reload.values.is_empty());
        if take.commands.iter().any(is_edit) {
            report +=
                " It repeats the edits that you made as it was played. A value that you change again holds throughout.";
        }
        Self { take, report }
    }
}

impl Rerun {
    fn run(history: &GameHistory, settings: &Settings) -> Result<Self, String> {
        let keyframes = || {
            history.items().enumerate().filter_map(|(index, item)| match item {
                HistoryItem::Keyframe(keyframe) => Some((index, keyframe)),
                HistoryItem::Ticks(_) => None,
            })
        };
        let oldest = keyframes().next().filter(|(_, oldest)| oldest.tick < history.end());
        let (oldest_index, oldest) = oldest.ok_or("the game has not run yet")?;

        // Choose the starts, and the last keyframe before all of them.
        let rate = u64::from(oldest.tick_rate);
        let latest_start = history.end().saturating_sub(PULLED_SECONDS * rate).max(oldest.tick);
        let start_ticks: Vec<u64> = (0..STARTS)
            .filter_map(|count| latest_start.checked_sub(count * rate.div_ceil(2)))
            .filter(|tick| *tick >= oldest.tick)
            .collect();
        let earliest_start = start_ticks.last().copied().unwrap_or(latest_start);
        let before_starts = keyframes().filter(|(_, keyframe)| keyframe.tick < earliest_start);
        let (index, keyframe) = before_starts.last().unwrap_or((oldest_index, oldest));

        let mut rerun = Self {
            world: keyframe.world(settings)?,
            start_ticks,
            starts: Vec::new(),
            commands: Vec::new(),
            paths: BTreeMap::new(),
            matched_tick: keyframe.tick,
            divergence: None,
        };
        rerun.observe();
        for item in history.items().skip(index + 1) {
            match item {
                HistoryItem::Ticks(ticks) => rerun.replay(ticks),
                HistoryItem::Keyframe(keyframe) => rerun.pass_keyframe(keyframe, settings)?,
            }
        }
        Ok(rerun)
    }

    fn replay(&mut self, ticks: &Ticks) {
        for (tick, entry) in &ticks.entries {
            self.step_to(*tick);
            if let Some(command) = entry.to_command(&self.world) {
                self.commands.push((*tick, command));
            }
            let is_alike = entry.replay(&mut self.world);
            if !is_alike || matches!(entry, JournalEntry::Hash(_)) {
                self.note_comparison(is_alike);
            }
        }
        self.step_to(ticks.end);
    }

    /// Compares the world with a later keyframe, and goes on from that if they differ.
    fn pass_keyframe(&mut self, keyframe: &Keyframe, settings: &Settings) -> Result<(), String> {
        let is_alike = self.world.hash() == keyframe.hash;
        self.note_comparison(is_alike);
        if !is_alike {
            self.world = keyframe.world(settings)?;
        }
        Ok(())
    }

    fn note_comparison(&mut self, is_alike: bool) {
        if self.divergence.is_some() {
            return;
        }
        if is_alike {
            self.matched_tick = self.world.tick();
        } else {
            self.divergence = Some(self.world.tick());
        }
    }

    fn step_to(&mut self, tick: u64) {
        while self.world.tick() < tick {
            self.world.step();
            self.observe();
        }
    }

    /// Notes what is needed of a tick that the world has just arrived at.
    fn observe(&mut self) {
        let tick = self.world.tick();
        if self.start_ticks.contains(&tick) {
            self.starts.push(Start::of(&self.world));
        }
        if self.starts.is_empty() {
            return;
        }

        for (mover, name, position) in positions(&self.world).take(MAX_PATHS) {
            let paths = self.paths.entry(mover).or_default();
            paths.entry(name.to_owned()).or_default().insert(tick, position);
        }
    }

    /// Makes the take from a start, and plays it beside the game's paths.
    fn try_start(&self, start: &Start, end: u64, settings: &Settings) -> Trial {
        let mut take = Take::new(settings);
        take.fingerprint.clear();
        take.end = (end - start.tick) as u32;

        // Tick 0 shows the scene before the load, so the part to watch and measure begins after it.
        take.start = u32::from(!start.commands.is_empty()).min(take.end);
        let at_start = start.commands.iter().map(|command| (start.tick, command));
        let later = self.commands.iter().map(|(tick, command)| (*tick, command));
        take.commands = at_start
            .chain(later.filter(|(tick, _)| (start.tick..end).contains(tick)))
            .map(|(tick, command)| TimedCommand::new((tick - start.tick) as u32, command.clone()))
            .collect();

        let mut strays = BTreeMap::new();
        let mut final_hash = 0;
        RunInputs::new(settings, &take).play(|world| {
            let tick = world.tick();
            for (mover, name, position) in positions(world).filter(|_| tick > 0) {
                let path = self.paths.get(&mover).and_then(|paths| paths.get(name));
                let in_game = path.and_then(|path| path.get(&(start.tick + tick)));
                if in_game.is_some_and(|in_game| in_game.distance(position) > STRAY_DISTANCE) {
                    strays.entry(mover).or_insert_with(|| (tick, name.to_owned()));
                }
            }
            if tick == u64::from(take.end) {
                final_hash = world.hash();
            }
            true
        });

        Trial {
            take,
            start_tick: start.tick,
            strays,
            final_hash,
        }
    }

    fn hash_report(&self) -> String {
        let matched = self.matched_tick;
        let opening = "Simulated again from the game's commands,";
        match self.divergence {
            None => format!("{opening} the run has the game's hashes."),
            Some(tick) if tick <= matched + 1 => {
                format!("{opening} the run leaves the game's hashes at its tick {tick}.")
            }
            Some(tick) => format!("{opening} the run leaves the game's hashes between its ticks {matched} and {tick}."),
        }
    }
}

impl Start {
    fn of(world: &World) -> Self {
        let mut commands = vec![Load::new(world.save()).into()];

        // A save game leaves the camera out, so it is put on its character again and turned as the player had it.
        if let Some(camera) = world.camera(1.0)
            && let Some(followed) = world.character_of(camera.character)
            && let Ok((mut loaded, _)) = World::from_save(world.settings(), &world.save())
        {
            let follow = Command::from(FollowCharacter::new(followed.name));
            _ = loaded.command(&follow);
            commands.push(follow);
            let turn = loaded.camera(1.0).map_or(0.0, |fresh| camera.yaw - fresh.yaw);
            if turn != 0.0 {
                commands.push(OrbitCamera::new(turn, 0.0).into());
            }
        }

        Self {
            tick: world.tick(),
            commands,
        }
    }
}

impl Trial {
    /// The game's ticks up to which the characters, and then the bodies, follow it.
    fn score(&self) -> [u64; 2] {
        let first_stray = |mover| self.strays.get(&mover).map(|(tick, _)| self.start_tick + tick);
        [Mover::Character, Mover::Body].map(|mover| first_stray(mover).unwrap_or(u64::MAX))
    }

    fn report(&self) -> String {
        let opening = format!("The take starts from a save at the game's tick {}", self.start_tick);
        let stray = |mover| self.strays.get(&mover);
        match (stray(Mover::Character), stray(Mover::Body)) {
            (None, None) => format!("{opening}, and stays within 1 cm of the game."),
            (Some((tick, name)), _) | (None, Some((tick, name))) => {
                format!("{opening}. In it, {name} strays over 1 cm from the game's path at tick {tick}.")
            }
        }
    }
}

/// The characters of a world and then its dynamic bodies, each with its name and its position.
fn positions(world: &World) -> impl Iterator<Item = (Mover, &str, Vec3)> {
    let characters = world
        .characters()
        .map(|character| (Mover::Character, character.name, character.position.into()));
    let bodies = world
        .bodies()
        .filter(|body| body.blueprint.body().kind == BodyKind::Dynamic)
        .map(|body| (Mover::Body, body.name, body.status.pose.position.into()));
    characters.chain(bodies)
}
