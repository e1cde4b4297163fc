//! What a game and the editor share to talk over the live link.
//!
//! The editor listens on a loopback port, and writes an [`Address`] in the user's own data folder. A game reads that,
//! connects, and the two prove themselves in a handshake. Then a [`Connection`] carries messages both ways.
//!
//! No message has a file read or written. Values are built only with the files that each side has loaded already.

mod address;
mod connection;
mod frames;
mod handshake;
mod messages;
mod replaying;

pub use self::address::{Address, home_folder};
pub use self::connection::Connection;
pub use self::handshake::{greet_editor, greet_game};
pub use self::messages::{Edition, Keyframe, Ticks, ToEditor, ToGame};
pub use crate::build::PlayedValues;
pub use crate::replay::{JournalEntry, ValueChange};

/// The version of the address file and of the messages. The handshake keeps its form in every version.
pub const VERSION: u32 = 1;

/// Each side keeps at least so many seconds of the game's run.
pub const KEPT_SECONDS: u64 = 25;

/// Each side keeps at most so many keyframes, however short a time they cover.
pub const MAX_KEYFRAMES: usize = 12;

/// The most that the editor can speed a game up by.
pub const MAX_SPEED: f32 = 4.0;
