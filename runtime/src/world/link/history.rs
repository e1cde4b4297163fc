//! The last seconds of a game's run, as snapshots and the journal between them.
//!
//! They are kept with no editor too, so that one which is opened later can still tune what was just played.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::SyncSender;

use super::client::Outgoing;
use super::protocol::{Edition, KEPT_SECONDS, MAX_KEYFRAMES, Ticks, ValueChange};
use crate::build::Settings;
use crate::replay::{Journal, MAX_JOURNAL_ENTRIES};
use crate::world::{Snapshot, World};

/// The time between two keyframes. A snapshot of a large world takes a good part of a tick, so they are rare.
const KEYFRAME_SECONDS: u64 = 10;

/// A keyframe is taken early once the journal is this long, which bounds the size of a message.
const MAX_SEGMENT_ENTRIES: usize = MAX_JOURNAL_ENTRIES / 8;

/// A keyframe, and all that followed it up to the next.
struct Segment {
    keyframe: Arc<Snapshot>,
    ticks: Arc<Ticks>,
}

/// How much the editor has of what follows the latest keyframe.
struct Sent {
    /// How many of the journal's entries it has.
    entries: usize,
    tick: u64,
}

/// The queue to the editor has no room, or nobody reads it any more.
pub(super) struct QueueFull;

#[derive(Default)]
pub(super) struct History {
    closed: VecDeque<Segment>,
    /// The keyframe that the world's journal follows on from, and the authored settings that the world had last.
    open: Option<(Arc<Snapshot>, Settings)>,
    journal_serial: u32,
    /// Counts the times that the world's values have become other than the editor expects.
    edition: u32,
    /// The latest edition, until the editor has been told of it.
    untold_edition: Option<Edition>,
    /// With `None`, the editor needs the whole history.
    sent: Option<Sent>,
}

impl Sent {
    /// What a world has done since, if it has done anything.
    fn news(&self, world: &World) -> Option<Ticks> {
        let entries = &world.journal()?.entries[self.entries..];
        let has_news = !entries.is_empty() || world.tick() > self.tick;
        has_news.then(|| Ticks {
            end: world.tick(),
            entries: entries.to_vec(),
        })
    }
}

impl History {
    pub fn edition(&self) -> u32 {
        self.edition
    }

    /// Notices what the game has done besides stepping and giving commands.
    pub fn follow(&mut self, world: &mut World) {
        // A new world has no journal, and a restored one has lost it.
        let has_journal = world
            .journal()
            .is_some_and(|journal| journal.serial == self.journal_serial);
        match &self.open {
            Some((_, known)) if has_journal && std::ptr::eq(known.scene(), world.authored().scene()) => {}
            Some(_) if has_journal => {
                self.begin_edition(None);
                self.follow_settings(world);
            }
            Some(_) | None => self.restart(world),
        }
    }

    /// Applies the editor's changes, or has the editor told why they cannot be.
    pub fn edit(&mut self, world: &mut World, changes: &[ValueChange]) {
        match world.authored().changed(changes) {
            Ok(edited) => {
                world.apply(&edited);
                self.follow_settings(world);
            }
            Err(refusal) => self.begin_edition(Some(refusal)),
        }
    }

    /// Notes the world's new settings. A replay cannot change its models or its tick rate, so those start a new history.
    fn follow_settings(&mut self, world: &mut World) {
        let authored = world.authored();
        match &mut self.open {
            Some((_, known))
                if known.scene().tick_rate == authored.scene().tick_rate
                    && known.assets().has_same_models(authored.assets()) =>
            {
                known.clone_from(authored);
            }
            Some(_) | None => self.restart(world),
        }
    }

    fn begin_edition(&mut self, refusal: Option<String>) {
        self.edition = self.edition.wrapping_add(1);
        self.untold_edition = Some(Edition {
            number: self.edition,
            refusal,
        });
    }

    /// Forgets the past, and starts again from the world as it is.
    fn restart(&mut self, world: &mut World) {
        self.journal_serial = self.journal_serial.wrapping_add(1);
        world.set_journal(Journal {
            serial: self.journal_serial,
            entries: Vec::new(),
            has_hashes: false,
        });
        self.closed.clear();
        self.open = Some((Arc::new(world.snapshot()), world.authored().clone()));
        self.start_sending();
    }

    /// Has the next call of [`Self::send`] tell an editor everything.
    pub fn start_sending(&mut self) {
        self.sent = None;
        self.begin_edition(None);
    }

    /// Keeps the history up with no editor.
    pub fn keep(&mut self, world: &mut World) {
        if let Some(journal) = world.journal_mut() {
            journal.has_hashes = false;
        }
        if self.is_keyframe_due(world) {
            self.close_segment(world);
        }
    }

    /// Keeps the history up, and queues whatever the editor has yet to get.
    pub fn send(&mut self, world: &mut World, editor: &SyncSender<Outgoing>) -> Result<(), QueueFull> {
        let queue = |message| editor.try_send(message).map_err(|_| QueueFull);

        // Bring the editor up to now. A new edition's values go with a keyframe.
        let sends_keyframe = self.is_keyframe_due(world) || self.untold_edition.is_some();
        if let Some(sent) = &self.sent {
            if let Some(news) = sent.news(world) {
                queue(Outgoing::Ticks(Arc::new(news)))?;
            }
            if sends_keyframe {
                self.close_segment(world);
            }
        } else {
            self.close_segment(world);
            queue(Outgoing::Restart)?;
            for Segment { keyframe, ticks } in &self.closed {
                queue(Outgoing::Keyframe(Arc::clone(keyframe), None))?;
                queue(Outgoing::Ticks(Arc::clone(ticks)))?;
            }
        }
        if sends_keyframe && let Some((keyframe, _)) = &self.open {
            queue(Outgoing::Keyframe(Arc::clone(keyframe), self.untold_edition.take()))?;
        }

        // The editor checks its own run against the hashes of the ticks to come.
        let tick = world.tick();
        if let Some(journal) = world.journal_mut() {
            journal.has_hashes = true;
            let entries = journal.entries.len();
            self.sent = Some(Sent { entries, tick });
        }
        Ok(())
    }

    fn is_keyframe_due(&self, world: &World) -> bool {
        let Some(((keyframe, _), journal)) = self.open.as_ref().zip(world.journal()) else {
            return false;
        };
        let interval = KEYFRAME_SECONDS * u64::from(world.settings().scene().tick_rate);
        world.tick() >= keyframe.tick() + interval || journal.entries.len() >= MAX_SEGMENT_ENTRIES
    }

    /// Takes a keyframe of now, moves the journal's entries behind the one before, and drops what is too old.
    fn close_segment(&mut self, world: &mut World) {
        let now = world.tick();
        let tick_rate = world.settings().scene().tick_rate;
        let Some(((keyframe, _), journal)) = self.open.as_mut().zip(world.journal_mut()) else {
            return;
        };
        if keyframe.tick() == now && journal.entries.is_empty() {
            return;
        }

        // The next segment is likely to be as long as this one.
        let length = journal.entries.len();
        let entries = std::mem::take(&mut journal.entries);
        self.closed.push_back(Segment {
            keyframe: Arc::clone(keyframe),
            ticks: Arc::new(Ticks { end: now, entries }),
        });

        // The memory of a segment that is dropped is far quicker to write to than new memory.
        let kept_ticks = KEPT_SECONDS * u64::from(tick_rate);
        let is_too_old = |oldest: &Segment| oldest.ticks.end + kept_ticks <= now;
        let mut dropped = None;
        while self.closed.len() >= MAX_KEYFRAMES || self.closed.front().is_some_and(is_too_old) {
            dropped = self.closed.pop_front();
        }
        let (spare_keyframe, spare_ticks) = dropped.map(|segment| (segment.keyframe, segment.ticks)).unzip();

        if let Some(Ticks { entries, .. }) = spare_ticks.and_then(Arc::into_inner) {
            journal.entries = entries;
            journal.entries.clear();
        }
        journal.entries.reserve(length);
        *keyframe = Arc::new(match spare_keyframe.and_then(Arc::into_inner) {
            Some(mut snapshot) => {
                world.snapshot_into(&mut snapshot);
                snapshot
            }
            None => world.snapshot(),
        });
    }
}
