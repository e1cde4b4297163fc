//! Carrying messages both ways after the handshake, with a heartbeat, until one side has a reason to stop.

use std::io::{BufReader, Read};
use std::net::{Shutdown, TcpStream};
use std::sync::OnceLock;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use feelwright_math::{Decoder, Encoder, Persist};

use super::frames::{FrameError, read_frame, write_frame};

/// A side that has had nothing to say for this long says that it is still there.
const HEARTBEAT_INTERVAL: Duration = Duration::from_millis(250);

/// How long a side that has said goodbye waits for the other to close. Closing first could throw the reason away.
const GOODBYE_TIME: Duration = Duration::from_secs(1);

/// The first byte of a frame says what it is. A heartbeat is an empty frame.
const MESSAGE: u8 = 0;
const GOODBYE: u8 = 1;

const MAX_BYTES_TO_EDITOR: u32 = 256 << 20;
const MAX_BYTES_TO_GAME: u32 = 32 << 20;

/// The rules of one end of a connection.
pub struct Connection {
    /// What this end and the other are called, in reasons.
    own_name: &'static str,
    peer_name: &'static str,
    max_bytes_in: u32,
    max_bytes_out: u32,
    /// How long the other end may be silent.
    patience: Option<Duration>,
}

impl Connection {
    /// A game's end. An editor that has stalled is dropped, since it may have paused the game.
    pub const TO_EDITOR: Self = Self {
        own_name: "the game",
        peer_name: "the editor",
        max_bytes_in: MAX_BYTES_TO_GAME,
        max_bytes_out: MAX_BYTES_TO_EDITOR,
        patience: Some(Duration::from_secs(3)),
    };

    /// The editor's end. A game may stand still in a debugger for any time.
    pub const TO_GAME: Self = Self {
        own_name: "the editor",
        peer_name: "the game",
        max_bytes_in: MAX_BYTES_TO_EDITOR,
        max_bytes_out: MAX_BYTES_TO_GAME,
        patience: None,
    };

    /// Sends what comes from `outbox`, and delivers what comes from the stream. It returns the reason for the end, which
    /// dropping the outbox's sender brings about.
    pub fn run<Queued: Send, Out: Persist, In: Persist>(
        &self,
        stream: &TcpStream,
        outbox: Receiver<Queued>,
        to_message: impl Fn(Queued) -> Out + Send,
        deliver: impl FnMut(In),
    ) -> String {
        if let Err(error) = stream.set_nodelay(true).and(stream.set_read_timeout(self.patience)) {
            return format!("the connection could not be set up ({error})");
        }

        // Whichever thread first has a reason to stop sets it, and the writer passes it on.
        let reason = OnceLock::new();
        std::thread::scope(|scope| {
            scope.spawn(|| self.write_all(stream, outbox, to_message, &reason));
            _ = reason.set(self.read_all(stream, deliver));

            // The shutdown also frees a writer that is stuck on a full socket.
            drain(stream);
            _ = stream.shutdown(Shutdown::Both);
        });
        reason.into_inner().unwrap_or_default()
    }

    fn read_all<In: Persist>(&self, stream: &TcpStream, mut deliver: impl FnMut(In)) -> String {
        let peer = self.peer_name;
        let mut reader = BufReader::new(stream);
        loop {
            let frame = match read_frame(&mut reader, self.max_bytes_in) {
                Ok(frame) => frame,
                Err(FrameError::TooLong(length)) => {
                    return format!("{peer} sent {}", too_long(length as usize, self.max_bytes_in));
                }
                Err(FrameError::Silent) => return format!("{peer} has stopped answering"),
                Err(FrameError::Closed) => return format!("{peer} has ended"),
            };

            let message = match frame.split_first() {
                None => continue,
                Some((&GOODBYE, reason)) => return String::from_utf8_lossy(reason).into_owned(),
                Some((&MESSAGE, bytes)) => decode(bytes),
                Some(_) => None,
            };
            match message {
                Some(message) => deliver(message),
                None => return format!("{peer} sent a message that makes no sense here; use one release for both"),
            }
        }
    }

    fn write_all<Queued, Out: Persist>(
        &self,
        stream: &TcpStream,
        outbox: Receiver<Queued>,
        to_message: impl Fn(Queued) -> Out,
        reason: &OnceLock<String>,
    ) {
        let own = self.own_name;
        while reason.get().is_none() {
            let frame = match outbox.recv_timeout(HEARTBEAT_INTERVAL) {
                Ok(queued) => encode(&to_message(queued)),
                Err(RecvTimeoutError::Timeout) => Vec::new(),
                Err(RecvTimeoutError::Disconnected) => {
                    _ = reason.set(format!("{own} has closed the link"));
                    break;
                }
            };

            if frame.len() > self.max_bytes_out as usize {
                _ = reason.set(format!("{own} had {}", too_long(frame.len(), self.max_bytes_out)));
            } else if write_frame(stream, &frame).is_err() {
                // The reader finds out why.
                return;
            }
        }

        let goodbye = [[GOODBYE].as_slice(), reason.get().map_or(&[][..], String::as_bytes)].concat();
        _ = write_frame(stream, &goodbye);
        _ = stream.shutdown(Shutdown::Write);
    }
}

/// Throws away what still comes, until the other side closes or time is up.
fn drain(mut stream: &TcpStream) {
    _ = stream.set_read_timeout(Some(GOODBYE_TIME));
    let deadline = Instant::now() + GOODBYE_TIME;
    let mut waste = [0; 4096];
    while Instant::now() < deadline && stream.read(&mut waste).is_ok_and(|count| count > 0) {}
}

fn too_long(bytes: usize, limit: u32) -> String {
    format!(
        "a message of {} MiB, and the limit is {}",
        bytes.div_ceil(1 << 20),
        limit >> 20
    )
}

fn encode(message: &impl Persist) -> Vec<u8> {
    let mut encoder = Encoder::default();
    MESSAGE.encode(&mut encoder);
    message.encode(&mut encoder);
    let (bytes, _) = encoder.finish();
    bytes
}

fn decode<T: Persist>(bytes: &[u8]) -> Option<T> {
    let mut decoder = Decoder {
        bytes,
        links: &[],
        context: &(),
    };
    let message = decoder.read().ok()?;
    decoder.bytes.is_empty().then_some(message)
}
