//! What is said after the handshake. A change to any of these types needs a new [`VERSION`](super::VERSION).

use std::sync::Arc;

use feelwright_math::{DecodeError, Decoder, Encoder, Persist, layout};
use feelwright_params::Param;

use crate::build::{PlayedValues, Settings};
use crate::replay::{Command, JournalEntry, ValueChange};
use crate::world::bytes::{decode_value, encode_value};
use crate::world::{Snapshot, World};

/// What a game tells the editor.
#[derive(Debug, Persist)]
pub enum ToEditor {
    /// What follows does not go on from what came before. A keyframe is next.
    Restart,
    /// The world as it is after all that has been sent.
    Keyframe(Keyframe),
    /// What the world did next.
    Ticks(Arc<Ticks>),
    /// Why one of the editor's commands did nothing.
    Refusal(String),
}

/// What the editor tells a game.
#[derive(Debug, Persist)]
pub enum ToGame {
    /// Changes values. It is ignored if the game has begun another edition since.
    Edit {
        /// The edition that the changes start from, together with those that were sent before them.
        edition: u32,
        /// The new values.
        changes: Vec<ValueChange>,
    },
    /// Sets the factor on the game's time. At 0 it is paused.
    Speed(f32),
    /// Steps one tick.
    Step,
    /// Carries out a command.
    Command(Command),
}

/// All that it takes to simulate a game's world from one tick on, given its files.
#[derive(Debug, Persist)]
pub struct Keyframe {
    /// The world's tick.
    pub tick: u64,
    /// The world's hash.
    pub hash: u64,
    /// The game's ticks in a second.
    pub tick_rate: u32,
    /// The name of the scene's file, without its folder. It is empty for a scene that was put together in code.
    pub scene_name: String,
    /// The authored values, as changes to an empty scene.
    pub values: Vec<ValueChange>,
    /// The bytes of a snapshot.
    pub snapshot: Vec<u8>,
    /// Set if the editor is to make its next edit from these values.
    pub edition: Option<Edition>,
}

/// A game's values, each time that they have become other than the editor expects.
#[derive(Clone, Debug, Persist)]
pub struct Edition {
    /// What the editor's edits must name.
    pub number: u32,
    /// Why the game has not taken the editor's last edit, if that is the cause.
    pub refusal: Option<String>,
}

/// A stretch of a game's journal.
#[derive(Debug)]
pub struct Ticks {
    /// The tick that the world has reached.
    pub end: u64,
    /// The entries with their ticks, in order.
    pub entries: Vec<(u64, JournalEntry)>,
}

impl Keyframe {
    /// The keyframe for a snapshot.
    pub fn new(snapshot: &Snapshot, edition: Option<Edition>) -> Self {
        let authored = snapshot.authored();
        Self {
            tick: snapshot.tick(),
            hash: snapshot.hash(),
            tick_rate: authored.scene().tick_rate,
            scene_name: authored.assets().scene_name().to_owned(),
            values: PlayedValues::of(authored.scene()).to_changes(),
            snapshot: snapshot.to_bytes(),
            edition,
        }
    }

    /// The game's world, built with the files that some other settings have loaded.
    pub fn world(&self, files: &Settings) -> Result<World, String> {
        let authored = PlayedValues::from_changes(&self.values, files)?.build(files)?;
        let snapshot = Snapshot::from_bytes(&self.snapshot, &authored).map_err(|error| error.to_string())?;
        let mut world = World::new(&authored);
        world.restore(&snapshot);
        Ok(world)
    }
}

/// A command is written with the names of its fields, so one of another release is noticed.
impl Persist for Command {
    const LAYOUT: u64 = layout("Command", &[]);

    fn encode(&self, encoder: &mut Encoder) {
        encode_value(&self.to_value(), encoder);
    }

    fn decode(decoder: &mut Decoder) -> Result<Self, DecodeError> {
        Self::from_value(&decode_value(&Self::kind(), decoder)?).ok_or(DecodeError::Malformed)
    }
}

impl Persist for Ticks {
    const LAYOUT: u64 = layout("Ticks", &[JournalEntry::LAYOUT]);

    fn encode(&self, encoder: &mut Encoder) {
        self.end.encode(encoder);
        self.entries.len().encode(encoder);
        for (tick, entry) in &self.entries {
            tick.encode(encoder);
            entry.encode(encoder);
        }
    }

    fn decode(decoder: &mut Decoder) -> Result<Self, DecodeError> {
        let end = decoder.read()?;
        let mut entries: Vec<(u64, JournalEntry)> = Vec::new();
        for _ in 0..decoder.length()? {
            entries.push((decoder.read()?, decoder.read()?));
        }

        let ticks = entries.iter().map(|(tick, _)| *tick);
        if !ticks.chain([end]).is_sorted() {
            return Err(DecodeError::Malformed);
        }
        Ok(Self { end, entries })
    }
}
