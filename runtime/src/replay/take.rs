//! A run, stored as the commands that were given in it.

use std::borrow::Cow;
use std::path::Path;

use feelwright_params::{Document, Finding, Named, Param, ParamPath, Problem};

use super::command::Command;
use super::leniency::Leniency;
use super::pin::Pin;
use super::tracks::{self, Packed, Track};

/// A recording of the commands of a run, from tick 0. It holds no state, so it plays again under other values and in
/// later releases.
#[derive(Clone, Debug, Param, PartialEq)]
#[param(preset, pack = Self::pack, unpack = Self::unpack)]
#[doc(alias = "Replay", alias = "Recording")]
#[non_exhaustive]
pub struct Take {
    /// The scene that the take opens on, as a path from the take's own file. With none, it opens on the scene that
    /// is open.
    #[param(layout)]
    pub scene: String,
    /// The rate that the take's ticks are counted at. Under another rate, commands move to the nearest ticks.
    #[param(default = 60, unit = "Hz", range = 1.0..=2000.0, layout)]
    pub tick_rate: u32,
    /// The tick at which the stretch to watch and measure begins.
    #[param(range = 0.0..=1e8)]
    pub start: u32,
    /// The tick at which the stretch to watch and measure ends.
    #[param(range = 0.0..=1e8)]
    pub end: u32,
    /// The release of Feelwright that recorded the take.
    #[param(layout)]
    pub release: String,
    /// A hash of the values that the take was recorded under, which shows whether they have changed since.
    #[param(layout)]
    pub fingerprint: String,
    /// The ticks that wait for a place or an event, in order.
    #[param(layout)]
    pub pins: Vec<Pin>,
    /// The presses whose timing is measured.
    pub leniency: Named<Leniency>,
    /// Moments that the designer has named, to go back to.
    #[param(layout)]
    pub bookmarks: Vec<Bookmark>,
    /// The recorded commands, in the order of their ticks.
    #[param(layout)]
    pub commands: Vec<TimedCommand>,
    /// In a long take's file, the commands that were given in tick after tick, compressed. Loading moves them to
    /// `commands`.
    #[param(layout, packed = tracks::check_stored)]
    pub(crate) tracks: Vec<Track>,
    /// The number of ticks from one recorded hash to the next.
    #[param(default = 10, range = 1.0..=1e8, layout)]
    pub hash_every: u32,
    /// Hashes of the world's state at regular ticks from tick 0, each taken before that tick's commands.
    #[param(layout)]
    pub hashes: Vec<String>,
}

/// A command, and the tick at which it was given.
#[derive(Clone, Debug, Param, PartialEq)]
#[param(stored_as = "Stamped")]
#[non_exhaustive]
pub struct TimedCommand {
    /// When the command is carried out, as the number of ticks that have been simulated by then.
    #[param(range = 0.0..=1e8)]
    pub tick: u32,
    /// The command that was given.
    pub command: Command,
}

impl TimedCommand {
    /// A command at a tick.
    pub fn new(tick: u32, command: Command) -> Self {
        Self { tick, command }
    }
}

/// A named moment of a take.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Bookmark {
    /// The tick that is marked.
    #[param(range = 0.0..=1e8)]
    pub tick: u32,
    /// What the timeline shows there.
    pub name: String,
}

impl Take {
    /// The take as the text of a `.ron` file. It is an error if the take is too long to be opened again.
    pub fn text(&self) -> Result<String, Problem> {
        let file = Path::new("take.ron");
        let stored = self.pack();
        tracks::unpacked_bytes(&stored.tracks).map_err(|message| Problem::in_file(file, message))?;
        let document = Document::create(file, &*stored)?;
        Ok(document.text().to_owned())
    }

    /// The same take at another tick rate. Its hashes do not hold there, so they are dropped.
    pub fn at_rate(&self, tick_rate: u32) -> Self {
        if tick_rate == self.tick_rate {
            return self.clone();
        }

        let convert = |tick: u32| (f64::from(tick) * f64::from(tick_rate) / f64::from(self.tick_rate)).round() as u32;
        let mut converted = self.with_ticks(convert);
        converted.tick_rate = tick_rate;
        for pin in &mut converted.pins {
            pin.delay = convert(pin.delay);
        }
        converted
    }

    /// A copy with everything moved to another tick, and with no hashes. `new_tick` must keep ticks in their order.
    pub(crate) fn with_ticks(&self, new_tick: impl Fn(u32) -> u32) -> Self {
        let mut take = self.clone();
        take.hashes.clear();
        take.start = new_tick(self.start);
        take.end = new_tick(self.end);

        for timed in &mut take.commands {
            timed.tick = new_tick(timed.tick);
        }
        for pin in &mut take.pins {
            pin.tick = new_tick(pin.tick);
        }
        for bookmark in &mut take.bookmarks {
            bookmark.tick = new_tick(bookmark.tick);
        }
        for (name, leniency) in self.leniency.iter() {
            let tick = new_tick(leniency.tick);
            take.leniency.insert(
                name,
                Leniency {
                    tick,
                    ..leniency.clone()
                },
            );
        }
        take
    }

    /// Takes over the pins, the leniency and the bookmarks that another take of the same run has before a tick.
    #[doc(hidden)]
    pub fn copy_notes(&mut self, other: &Self, before: u32) {
        self.pins
            .extend(other.pins.iter().filter(|pin| pin.tick < before).cloned());
        let bookmarks = other.bookmarks.iter().filter(|bookmark| bookmark.tick <= before);
        self.bookmarks.extend(bookmarks.cloned());
        for (name, leniency) in other.leniency.iter().filter(|(_, leniency)| leniency.tick < before) {
            self.leniency.insert(name, leniency.clone());
        }
    }

    /// The hash that the world had on arriving at a tick, if one was recorded then.
    pub fn hash_at(&self, tick: u64) -> Option<u64> {
        if !self.has_hash_at(tick) {
            return None;
        }
        let index = tick.checked_div(self.hash_every.into())?;
        u64::from_str_radix(self.hashes.get(index as usize)?, 16).ok()
    }

    /// Whether a tick is one of those at which hashes are recorded.
    pub(super) fn has_hash_at(&self, tick: u64) -> bool {
        tick.is_multiple_of(self.hash_every.into())
    }

    /// The commands that were given at a tick, in order.
    pub(crate) fn commands_at(&self, tick: u64) -> impl Iterator<Item = &Command> {
        let first = self.commands.partition_point(|timed| u64::from(timed.tick) < tick);
        let at_tick = self.commands[first..]
            .iter()
            .take_while(move |timed| u64::from(timed.tick) == tick);
        at_tick.map(|timed| &timed.command)
    }

    /// For a long take, a copy without the commands that would be packed, which is quick to turn into a value.
    pub(crate) fn abridged(&self) -> Option<Self> {
        let loose = self
            .commands
            .iter()
            .filter(|timed| !tracks::is_packable(&timed.command));
        tracks::is_long(&self.commands).then(|| self.with_commands(loose.cloned().collect()))
    }

    /// The take as it is stored. Only that form has tracks.
    fn pack(&self) -> Cow<'_, Self> {
        let packed = self.tracks.is_empty().then(|| tracks::pack(&self.commands));
        match packed.flatten() {
            Some(Packed { tracks, loose }) => Cow::Owned(Self {
                tracks,
                ..self.with_commands(loose)
            }),
            None => Cow::Borrowed(self),
        }
    }

    fn unpack(mut self) -> Option<Self> {
        if !self.tracks.is_empty() {
            let tracks = std::mem::take(&mut self.tracks);
            let loose = std::mem::take(&mut self.commands);
            self.commands = tracks::unpack(Packed { tracks, loose }).ok()?;
        }
        Some(self)
    }

    /// A copy with other commands.
    fn with_commands(&self, commands: Vec<TimedCommand>) -> Self {
        Self {
            scene: self.scene.clone(),
            release: self.release.clone(),
            fingerprint: self.fingerprint.clone(),
            pins: self.pins.clone(),
            leniency: self.leniency.clone(),
            bookmarks: self.bookmarks.clone(),
            commands,
            tracks: Vec::new(),
            hashes: self.hashes.clone(),
            ..*self
        }
    }

    /// Checks that the take's ticks are in order.
    pub(crate) fn check(&self) -> Result<(), Finding> {
        check_order("commands", &self.commands, |timed| timed.tick)?;
        check_order("pins", &self.pins, |pin| pin.tick)?;
        if self.start > self.end {
            let message = format!("it starts at {}, after its end at {}", self.start, self.end);
            return Err(Finding::new(ParamPath::new(["start"]), message));
        }
        Ok(())
    }
}

fn check_order<T>(field: &str, items: &[T], tick_of: impl Fn(&T) -> u32) -> Result<(), Finding> {
    let mut pairs = items.windows(2).map(|pair| [tick_of(&pair[0]), tick_of(&pair[1])]);
    let Some([earlier, later]) = pairs.find(|[earlier, later]| earlier > later) else {
        return Ok(());
    };
    let message = format!("tick {later} comes after tick {earlier}; they must be in order");
    Err(Finding::new(ParamPath::new([field]), message))
}
