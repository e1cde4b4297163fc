//! A game that runs in another process, and is connected over the live link.
//!
//! The game sends keyframes and commands. The editor keeps the last of them, and simulates the same run to show it.
//!
//! | File | Holds |
//! | --- | --- |
//! | This one | The connection, and what the editor says of it |
//! | `history` | The last seconds of the game's run |
//! | `values` | Keeping the game's values the same as the editor's |
//! | `pull` | Making a take of the last seconds |

mod history;
mod pull;
mod values;

use std::path::Path;
use std::sync::mpsc::Sender;

use feelwright_runtime::Settings;
use feelwright_runtime::link_protocol::{ToEditor, ToGame};

pub use self::history::{GameHistory, HistoryItem};
pub use self::pull::{PULLED_SECONDS, PulledTake};
pub use self::values::OpenScene;
use self::values::{Fit, ValueSync};
use crate::io::link_listener::{LinkEvent, LinkListener};
use crate::util::{Job, Poll, Waker};

/// The default one listens for no game.
#[derive(Default)]
pub struct GameLink {
    listener: Option<LinkListener>,
    /// The game that is connected, or that was last.
    game: Option<LinkedGame>,
    pulling: Option<Job<Result<PulledTake, String>>>,
    /// A line for the status bar, until it is taken.
    notice: Option<String>,
}

pub struct LinkedGame {
    /// The name of the game's program.
    pub name: String,
    /// The queue to the game, or else why the connection has ended.
    connection: Result<Sender<ToGame>, String>,
    pub(super) history: GameHistory,
    values: ValueSync,
    sent_speed: f32,
    /// What has gone wrong in simulating the game's run, since it last started again.
    pub(super) fault: Option<MirrorFault>,
}

/// Why the editor's run is not the game's.
#[derive(Clone, Debug, PartialEq)]
pub enum MirrorFault {
    /// The game's world cannot be built here, for a reason.
    Unbuilt(String),
    /// The first tick at which the hashes differ.
    Diverged(u64),
}

impl GameLink {
    pub fn listen(&mut self, home: &Path, waker: &Waker) {
        match LinkListener::open(home, waker) {
            Ok(listener) => self.listener = Some(listener),
            Err(error) => self.notice = Some(format!("Games cannot connect: {error}")),
        }
    }

    /// Has the next game connect to this editor, and not to another that is open.
    pub fn announce(&mut self) {
        if let Some(Err(error)) = self.listener.as_ref().map(LinkListener::announce) {
            self.notice = Some(format!("Games cannot connect: {error}"));
        }
    }

    pub fn game(&self) -> Option<&LinkedGame> {
        self.game.as_ref()
    }

    pub(super) fn game_mut(&mut self) -> Option<&mut LinkedGame> {
        self.game.as_mut()
    }

    pub fn take_notice(&mut self) -> Option<String> {
        self.notice.take()
    }

    /// Takes in all that the game has sent.
    pub fn receive(&mut self) {
        for event in self.listener.iter().flat_map(LinkListener::take_events) {
            match (event, &mut self.game) {
                (LinkEvent::Connected { name, to_game }, game) => {
                    self.notice = Some(format!("{name} has connected"));
                    let history = game.take().map(|last| last.history).unwrap_or_default();
                    *game = Some(LinkedGame::new(name, to_game, history));
                }
                (LinkEvent::Refused(reason), _) => self.notice = Some(format!("A game was turned away: {reason}")),
                (LinkEvent::Ended(reason), Some(game)) => {
                    self.notice = Some(format!("The link to {} is closed, because {reason}", game.name));
                    game.connection = Err(reason);
                }
                (LinkEvent::Message(ToEditor::Refusal(reason)), _) => {
                    self.notice = Some(format!("The game did nothing: {reason}"));
                }
                (LinkEvent::Message(ToEditor::Restart), Some(game)) => {
                    game.history.clear();
                    game.fault = None;
                }
                (LinkEvent::Message(ToEditor::Keyframe(keyframe)), Some(game)) => {
                    let keyframe = game.history.push_keyframe(keyframe);
                    game.values.note_keyframe(keyframe);
                }
                (LinkEvent::Message(ToEditor::Ticks(ticks)), Some(game)) => game.history.push_ticks(ticks),
                (LinkEvent::Ended(_) | LinkEvent::Message(_), None) => {}
            }
        }
    }

    /// Sends the game whatever of the open scene's values it lacks. Returns whether the game has just been found to run
    /// that scene.
    pub fn send_values(&mut self, scene: Option<OpenScene>) -> bool {
        let Some(game) = &mut self.game else { return false };
        let ran_open_scene = game.runs_open_scene();
        if let Some(edit) = game.values.next_edit(scene) {
            game.send(edit);
        }
        game.runs_open_scene() && !ran_open_scene
    }

    /// Starts making a take of the game's last seconds, to play under some settings.
    pub fn start_pull(&mut self, settings: &Settings, waker: &Waker) {
        let Some(game) = &self.game else { return };
        let history = game.history.clone();
        let settings = settings.clone();
        self.pulling = Some(Job::spawn(waker, move |progress| {
            progress.publish(pull::pull_take(&history, &settings));
        }));
    }

    pub fn is_pulling(&self) -> bool {
        self.pulling.is_some()
    }

    /// Forgets what was found or begun for the scene that was open.
    pub fn forget_scene(&mut self) {
        self.pulling = None;
        if let Some(game) = &mut self.game {
            game.values.forget_scene();
        }
    }

    /// The take that was asked for, or why there can be none, once that is known.
    pub fn take_pulled(&mut self) -> Option<Result<PulledTake, String>> {
        let pulled = match self.pulling.as_ref()?.poll() {
            Poll::Pending => return None,
            Poll::Ready(pulled) => Some(pulled),
            Poll::Finished => None,
        };
        self.pulling = None;
        pulled
    }
}

impl LinkedGame {
    /// The history is that of the game before, whose items must not be numbered again.
    fn new(name: String, to_game: Sender<ToGame>, mut history: GameHistory) -> Self {
        history.clear();
        Self {
            name,
            connection: Ok(to_game),
            history,
            values: ValueSync::default(),
            sent_speed: 1.0,
            fault: None,
        }
    }

    pub fn is_connected(&self) -> bool {
        self.connection.is_ok()
    }

    /// Whether the game's scene is the open one, so that it can be shown and tuned.
    pub fn runs_open_scene(&self) -> bool {
        matches!(self.values.fit(), Fit::SameScene)
    }

    pub(super) fn send(&self, message: ToGame) {
        // A connection that has just ended is reported by the next event.
        if let Ok(to_game) = &self.connection {
            _ = to_game.send(message);
        }
    }

    pub(super) fn set_speed(&mut self, speed: f32) {
        if speed != self.sent_speed {
            self.sent_speed = speed;
            self.send(ToGame::Speed(speed));
        }
    }

    /// What is wrong, each as a sentence that says what to do.
    pub fn problems(&self) -> Vec<String> {
        if let Fit::OtherScene(cause) = self.values.fit() {
            return vec![format!("{cause} Open the game's scene to watch it and to tune it.")];
        }

        let mut problems = Vec::new();
        if let Some(refusal) = self.values.refusal() {
            problems.push(format!(
                "The game has not taken the latest values: {refusal}. If they need a new file, save, so that the game reloads."
            ));
        }
        problems.extend(self.fault.as_ref().map(|fault| match fault {
            MirrorFault::Unbuilt(cause) => format!(
                "The game's run cannot be shown: {cause}. The game and the editor need the same release, models and mechanics."
            ),
            MirrorFault::Diverged(tick) => format!(
                "The editor's hashes left the game's at tick {tick}. Look for a mechanic that reads something outside the world."
            ),
        }));
        problems
    }

    /// How the link stands, as a sentence.
    pub fn summary(&self) -> String {
        let name = &self.name;
        match &self.connection {
            Ok(_) if self.runs_open_scene() => {
                let pace = if self.sent_speed == 0.0 { "paused" } else { "running" };
                format!("{name} is {pace}. Each edit reaches it at once, with no save.")
            }
            Ok(_) => format!("{name} is running."),
            Err(reason) => {
                format!("The link to {name} is closed, because {reason}. Its last seconds can still be tuned.")
            }
        }
    }
}
