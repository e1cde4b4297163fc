//! The game's thread that looks for an editor, and talks to it.

use std::net::{Ipv4Addr, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;

use super::protocol::{Address, Connection, Edition, Keyframe, Ticks, ToEditor, ToGame, greet_editor};
use crate::world::Snapshot;

/// How long the thread waits between two looks for an editor.
const RETRY_INTERVAL: Duration = Duration::from_millis(500);

/// How many messages may wait in each direction. A frame sends one, so this is several seconds' worth.
const QUEUE_LENGTH: usize = 512;

/// What the thread tells the game.
pub(super) enum Incoming {
    /// An editor has been found. This is the queue to it.
    Connected(SyncSender<Outgoing>),
    Message(ToGame),
    /// The connection has ended, or was refused, for a reason.
    Ended(String),
}

/// What the game has for the editor. Turning it into bytes is slow, and is left to the thread.
pub(super) enum Outgoing {
    Restart,
    Keyframe(Arc<Snapshot>, Option<Edition>),
    Ticks(Arc<Ticks>),
    Refusal(String),
}

pub(super) struct Client {
    /// Only the game's thread reads this. The mutex lets a game keep its link where a `Sync` type is needed.
    inbox: Mutex<Receiver<Incoming>>,
    /// Whether the inbox may hold anything, which is quicker to read than the inbox. The thread ends when this has
    /// been dropped.
    has_mail: Arc<AtomicBool>,
}

/// The thread's end of the inbox.
#[derive(Clone)]
struct Game {
    inbox: SyncSender<Incoming>,
    has_mail: Weak<AtomicBool>,
}

impl Game {
    fn tell(&self, incoming: Incoming) {
        _ = self.inbox.send(incoming);
        if let Some(has_mail) = self.has_mail.upgrade() {
            has_mail.store(true, Ordering::Release);
        }
    }

    fn is_there(&self) -> bool {
        self.has_mail.strong_count() > 0
    }
}

impl Client {
    pub fn start(home: Option<PathBuf>) -> Self {
        let (sender, inbox) = sync_channel(QUEUE_LENGTH);
        let has_mail = Arc::new(AtomicBool::new(false));
        let game = Game {
            inbox: sender,
            has_mail: Arc::downgrade(&has_mail),
        };

        let thread_game = game.clone();
        let started = home.ok_or("this user has no data folder".to_owned()).and_then(|home| {
            let thread = std::thread::Builder::new().name("feelwright link".into());
            let spawned = thread.spawn(move || search(&home, &thread_game));
            spawned.map_err(|error| format!("no thread could be started ({error})"))
        });
        if let Err(reason) = started {
            game.tell(Incoming::Ended(reason));
        }

        Self {
            inbox: Mutex::new(inbox),
            has_mail,
        }
    }

    /// What has come so far. There is a limit, so that an editor which never stops sending cannot hold a frame up.
    pub fn take_incoming(&mut self) -> Vec<Incoming> {
        if !self.has_mail.load(Ordering::Relaxed) || !self.has_mail.swap(false, Ordering::Acquire) {
            return Vec::new();
        }

        // The queue holds no more than the limit, so whatever is left has come since, and sets the flag again.
        let inbox = self.inbox.get_mut().unwrap_or_else(PoisonError::into_inner);
        inbox.try_iter().take(QUEUE_LENGTH).collect()
    }
}

/// Connects to one editor after another, until the link is dropped.
fn search(home: &Path, game: &Game) {
    let mut last_refusal = None;
    while game.is_there() {
        let ending = match connect(home) {
            Ok(Some(stream)) => {
                last_refusal = None;
                Some(converse(stream, game))
            }
            Ok(None) => None,

            // The same refusal comes at every try, and is told once.
            Err(refusal) if last_refusal.as_ref() == Some(&refusal) => None,
            Err(refusal) => Some(last_refusal.insert(refusal).clone()),
        };
        if let Some(reason) = ending {
            game.tell(Incoming::Ended(reason));
        }
        std::thread::sleep(RETRY_INTERVAL);
    }
}

/// A stream to an editor that has proved itself. It is `None` if no editor is open.
fn connect(home: &Path) -> Result<Option<TcpStream>, String> {
    let Some(address) = Address::read(home)? else {
        return Ok(None);
    };

    // An editor that was killed has left its address behind.
    let Ok(mut stream) = TcpStream::connect_timeout(&(Ipv4Addr::LOCALHOST, address.port).into(), RETRY_INTERVAL) else {
        return Ok(None);
    };
    greet_editor(&mut stream, &address, &program_name())?;
    Ok(Some(stream))
}

/// Passes messages both ways until the connection ends, and returns the reason.
fn converse(stream: TcpStream, game: &Game) -> String {
    let (editor, outbox) = sync_channel(QUEUE_LENGTH);
    game.tell(Incoming::Connected(editor));

    let to_message = |outgoing| match outgoing {
        Outgoing::Restart => ToEditor::Restart,
        Outgoing::Keyframe(snapshot, edition) => ToEditor::Keyframe(Keyframe::new(&snapshot, edition)),
        Outgoing::Ticks(ticks) => ToEditor::Ticks(ticks),
        Outgoing::Refusal(refusal) => ToEditor::Refusal(refusal),
    };
    let deliver = |message| game.tell(Incoming::Message(message));
    Connection::TO_EDITOR.run(&stream, outbox, to_message, deliver)
}

/// What the editor calls this game.
fn program_name() -> String {
    let program = std::env::current_exe().unwrap_or_default();
    let name = program.file_stem().unwrap_or("game".as_ref());
    name.to_string_lossy().into_owned()
}
