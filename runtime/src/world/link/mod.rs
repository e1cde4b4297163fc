//! The live link, by which the editor watches and tunes a running game.
//!
//! The game sends a snapshot now and then, and every command in between. The editor simulates the same run from those,
//! and sends back edited values and a pace. All sockets are on other threads, so the game never waits for the editor.
//!
//! | File | Holds |
//! | --- | --- |
//! | This one | What a game calls in each frame |
//! | `history` | The last seconds of the run, and what of them the editor has yet to get |
//! | `journaling` | What the link notes of a world, and reads of it |
//! | `client` | The thread that looks for an editor, and talks to it |
//! | `protocol` | What the game and the editor share: the address file, the handshake and the messages |

mod client;
mod history;
mod journaling;
#[doc(hidden)]
pub mod protocol;
#[cfg(test)]
mod tests;

use std::fmt;
use std::path::PathBuf;
use std::sync::PoisonError;
use std::sync::mpsc::SyncSender;

use self::client::{Client, Incoming, Outgoing};
use self::history::{History, QueueFull};
use self::protocol::{MAX_SPEED, ToGame, ValueChange};
use crate::world::{FixedStep, World};

/// A game's end of the live link. It finds an editor that the same user has open, whichever of the two started first.
///
/// A game that uses [`FixedStep`] needs only [`FixedStep::advance_linked`]. One with a clock of its own keeps a `Link`,
/// and calls [`Self::update`] in each frame.
pub struct Link {
    client: Client,
    history: History,
    /// The queue to the editor, while there is one.
    editor: Option<SyncSender<Outgoing>>,
    speed: f32,
    /// The single steps that the editor has asked for, and that no frame has been given yet.
    steps: u32,
    notice: Option<String>,
}

/// How the editor wants a frame to be played. With no editor, it is at full speed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LinkPace {
    /// The factor on the frame's time. It is 0 while the game is paused.
    pub speed: f32,
    /// How many ticks to step besides those that the time adds up to.
    pub steps: u32,
}

impl Link {
    /// Starts looking for an editor, on a thread that ends when the link is dropped.
    pub fn new() -> Self {
        Self::in_home(protocol::home_folder())
    }

    /// A link to the editor that keeps its own files in a folder.
    #[doc(hidden)]
    pub fn in_home(home: Option<PathBuf>) -> Self {
        Self {
            client: Client::start(home),
            history: History::default(),
            editor: None,
            speed: 1.0,
            steps: 0,
            notice: None,
        }
    }

    /// Applies the editor's changes to a world, and tells the editor what the world has done since the last call. Call
    /// it once a frame before the ticks, also while the game is paused. It never waits.
    pub fn update(&mut self, world: &mut World) -> LinkPace {
        // The game's own changes are noticed first, since they outdate any edit that is on its way.
        self.history.follow(world);

        // A slider sends many edits in a slow frame, and they are built as one.
        let mut edits = Vec::new();
        for incoming in self.client.take_incoming() {
            self.receive(incoming, world, &mut edits);
        }
        if !edits.is_empty() {
            self.history.edit(world, &edits);
        }

        // An editor that does not keep up is dropped. It gets the whole history when it connects again.
        let was_sent = self.editor.as_ref().map(|editor| self.history.send(world, editor));
        match was_sent {
            Some(Ok(())) => {}
            Some(Err(QueueFull)) => self.disconnect("the editor has fallen behind"),
            None => self.history.keep(world),
        }

        let steps = self.steps.min(FixedStep::MOST_CATCH_UP);
        self.steps -= steps;
        LinkPace {
            speed: self.speed,
            steps,
        }
    }

    /// Whether an editor was connected at the last update.
    pub fn is_connected(&self) -> bool {
        self.editor.is_some()
    }

    /// A sentence for the game's log, if a connection has been made, refused or ended since the last call.
    pub fn take_notice(&mut self) -> Option<String> {
        self.notice.take()
    }

    /// An editor that has gone must not leave the game paused.
    fn disconnect(&mut self, reason: &str) {
        self.editor = None;
        self.speed = 1.0;
        self.steps = 0;
        self.notice = Some(format!("The editor is not connected: {reason}"));
    }

    fn receive(&mut self, incoming: Incoming, world: &mut World, edits: &mut Vec<ValueChange>) {
        match incoming {
            Incoming::Connected(editor) => {
                self.editor = Some(editor);
                self.history.start_sending();
                self.notice = Some("The editor is connected".to_owned());
            }
            Incoming::Ended(reason) => self.disconnect(&reason),

            // An editor that has been dropped may still be talking.
            Incoming::Message(_) if self.editor.is_none() => {}

            Incoming::Message(ToGame::Edit { edition, changes }) => {
                if edition == self.history.edition() {
                    edits.extend(changes);
                }
            }
            Incoming::Message(ToGame::Speed(speed)) => {
                // Unlike `clamp`, this leaves no NaN.
                self.speed = if speed >= 0.0 { speed.min(MAX_SPEED) } else { 1.0 };
            }
            Incoming::Message(ToGame::Step) => self.steps = self.steps.saturating_add(1),
            Incoming::Message(ToGame::Command(command)) => {
                let refusal = world.command(&command).err().map(|error| error.to_string());
                if let Some((refusal, editor)) = refusal.zip(self.editor.as_ref()) {
                    // An editor whose queue is full has stalled, and has no use for this.
                    _ = editor.try_send(Outgoing::Refusal(refusal));
                }
            }
        }
    }
}

impl Default for Link {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Link {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut link = formatter.debug_struct("Link");
        link.field("is_connected", &self.is_connected()).finish_non_exhaustive()
    }
}

impl FixedStep {
    /// [`Self::advance`], with the live link on. The editor can then watch the world, change its values, and pause, step
    /// and slow this clock. Clones of the clock share its link.
    pub fn advance_linked(&mut self, world: &mut World, seconds: f64) -> u32 {
        let link = self.link.get_or_insert_default();
        let pace = link.lock().unwrap_or_else(PoisonError::into_inner).update(world);
        self.apply(world.settings());

        if pace.speed == 0.0 {
            self.hold();
            return pace.steps;
        }
        self.advance(seconds * f64::from(pace.speed)) + pace.steps
    }
}
