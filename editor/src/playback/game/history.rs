//! The last seconds of a game's run, as it sent them.

use std::collections::VecDeque;
use std::sync::Arc;

use feelwright_runtime::link_protocol::{KEPT_SECONDS, Keyframe, MAX_KEYFRAMES, Ticks};

#[derive(Clone)]
pub enum HistoryItem {
    Keyframe(Arc<Keyframe>),
    Ticks(Arc<Ticks>),
}

/// A list that begins with a keyframe, unless it is empty. Each item has a serial number that no other ever gets.
#[derive(Clone, Default)]
pub struct GameHistory {
    items: VecDeque<HistoryItem>,
    first_serial: u64,
    /// The serial number and the tick of each keyframe.
    keyframes: VecDeque<(u64, u64)>,
    end: u64,
}

impl GameHistory {
    /// The last tick that the game has told of.
    pub fn end(&self) -> u64 {
        self.end
    }

    /// The serial number that the next item will get.
    pub fn next_serial(&self) -> u64 {
        self.first_serial + self.items.len() as u64
    }

    pub fn items(&self) -> impl Iterator<Item = &HistoryItem> {
        self.items.iter()
    }

    /// The items from a serial number on, or `None` if those do not go on from the one before it.
    pub fn since(&self, serial: u64) -> Option<impl Iterator<Item = &HistoryItem>> {
        let index = serial.checked_sub(self.first_serial)?;
        Some(self.items.range(index as usize..))
    }

    /// The serial number of the latest keyframe.
    pub fn last_keyframe(&self) -> Option<u64> {
        self.keyframes.back().map(|(serial, _)| *serial)
    }

    pub fn clear(&mut self) {
        // A number is left out, so that whoever has followed the items sees the break.
        *self = Self {
            first_serial: self.next_serial() + 1,
            ..Self::default()
        };
    }

    /// Adds a keyframe, and drops whatever it makes too old.
    pub fn push_keyframe(&mut self, keyframe: Keyframe) -> Arc<Keyframe> {
        if keyframe.tick != self.end {
            self.clear();
        }
        let keyframe = Arc::new(keyframe);
        self.end = keyframe.tick;
        self.keyframes.push_back((self.next_serial(), keyframe.tick));
        self.items.push_back(HistoryItem::Keyframe(keyframe.clone()));

        let oldest_needed = self.end.saturating_sub(KEPT_SECONDS * u64::from(keyframe.tick_rate));
        while let Some(&(serial, tick)) = self.keyframes.get(1)
            && (tick <= oldest_needed || self.keyframes.len() > MAX_KEYFRAMES)
        {
            self.keyframes.pop_front();
            self.items.drain(..(serial - self.first_serial) as usize);
            self.first_serial = serial;
        }
        keyframe
    }

    /// Adds what the world did next. Ticks that follow on from nothing are of no use.
    pub fn push_ticks(&mut self, ticks: Arc<Ticks>) {
        let first = ticks.entries.first().map_or(ticks.end, |(tick, _)| *tick);
        if !self.items.is_empty() && first >= self.end {
            self.end = ticks.end;
            self.items.push_back(HistoryItem::Ticks(ticks));
        }
    }
}
