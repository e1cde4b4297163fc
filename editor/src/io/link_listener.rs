//! The editor's end of the live link: a port on the loopback interface, and the file that tells games where it is.

use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, SyncSender, channel, sync_channel};

use feelwright_runtime::link_protocol::{Address, Connection, ToEditor, ToGame, greet_game};
use tempfile::NamedTempFile;

use crate::util::{Job, Poll, Progress, Waker};

/// How many messages may wait for the window. After that the game's own queue fills, and it drops the connection.
const QUEUE_LENGTH: usize = 1024;

pub enum LinkEvent {
    /// A game has been let in. Dropping the sender ends the connection.
    Connected {
        name: String,
        to_game: Sender<ToGame>,
    },
    Message(ToEditor),
    /// The connection has ended, for a reason.
    Ended(String),
    /// A program has been turned away, for a reason.
    Refused(String),
}

/// Lets one game in at a time, until it is dropped.
pub struct LinkListener {
    home: PathBuf,
    address: Address,
    events: Receiver<LinkEvent>,
    accepting: Job<()>,
}

impl LinkListener {
    /// Listens on a free port, and writes its address in the editor's home folder.
    pub fn open(home: &Path, waker: &Waker) -> io::Result<Self> {
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let address = Address::new(socket.local_addr()?.port(), new_token()?, new_token()?);

        let (sender, events) = sync_channel(QUEUE_LENGTH);
        let doorkeeper = Doorkeeper {
            address: address.clone(),
            events: sender,
            waker: waker.clone(),
        };
        let listener = Self {
            home: home.to_owned(),
            address,
            events,
            accepting: Job::spawn(waker, move |progress| doorkeeper.accept_all(&socket, progress)),
        };
        listener.announce()?;
        Ok(listener)
    }

    /// Makes this the editor that games look for, in place of any other that is open.
    pub fn announce(&self) -> io::Result<()> {
        if self.is_announced() {
            return Ok(());
        }

        // Only its owner can read a temporary file, and that stays so when it is renamed.
        std::fs::create_dir_all(&self.home)?;
        let mut file = NamedTempFile::new_in(&self.home)?;
        file.write_all(&serde_json::to_vec(&self.address)?)?;
        file.persist(Address::file(&self.home))?;
        Ok(())
    }

    fn is_announced(&self) -> bool {
        Address::read(&self.home).is_ok_and(|announced| announced.as_ref() == Some(&self.address))
    }

    /// What has happened since the last call.
    pub fn take_events(&self) -> Vec<LinkEvent> {
        self.events.try_iter().take(QUEUE_LENGTH).collect()
    }
}

impl Drop for LinkListener {
    fn drop(&mut self) {
        // A file that stays behind only leads games to a closed port.
        if self.is_announced() {
            _ = std::fs::remove_file(Address::file(&self.home));
        }

        // The thread waits for a caller, so it takes one to end it.
        self.accepting.cancel();
        _ = TcpStream::connect((Ipv4Addr::LOCALHOST, self.address.port));
    }
}

/// What the listener's threads share.
#[derive(Clone)]
struct Doorkeeper {
    address: Address,
    events: SyncSender<LinkEvent>,
    waker: Waker,
}

impl Doorkeeper {
    fn accept_all(&self, socket: &TcpListener, progress: &Progress<()>) {
        let mut conversation: Option<Job<()>> = None;
        let mut last_refusal = None;
        for mut stream in socket.incoming().flatten() {
            if progress.is_cancelled() {
                return;
            }

            conversation.take_if(|job| matches!(job.poll(), Poll::Finished));
            match greet_game(&mut stream, &self.address, conversation.is_some()) {
                Ok(name) => {
                    let doorkeeper = self.clone();
                    conversation = Some(Job::spawn(&self.waker, move |_| doorkeeper.converse(&stream, name)));
                }

                // A game tries again and again, and is reported once.
                Err(reason) if last_refusal.as_ref() == Some(&reason) => {}
                Err(reason) => self.report(LinkEvent::Refused(last_refusal.insert(reason).clone())),
            }
        }
    }

    fn converse(&self, stream: &TcpStream, name: String) {
        let (to_game, outbox) = channel();
        self.report(LinkEvent::Connected { name, to_game });

        let deliver = |message| self.report(LinkEvent::Message(message));
        let reason = Connection::TO_GAME.run(stream, outbox, |message| message, deliver);
        self.report(LinkEvent::Ended(reason));
    }

    fn report(&self, event: LinkEvent) {
        // Ticks come in every frame of the game. The window fetches those at its own pace.
        let is_urgent = !matches!(event, LinkEvent::Message(ToEditor::Ticks(_)));
        if self.events.send(event).is_ok() && is_urgent {
            self.waker.wake();
        }
    }
}

/// A secret of 128 random bits, in hexadecimal.
fn new_token() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(io::Error::other)?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
