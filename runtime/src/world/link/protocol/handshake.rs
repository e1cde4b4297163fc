//! The first frame in each direction. These are JSON, so that any version can tell another why it is refused.

use std::net::TcpStream;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::frames::{FrameError, read_frame, write_frame};
use super::{Address, VERSION};

/// The most that is read from a program that has not proved itself.
const MAX_GREETING_BYTES: u32 = 2048;

/// How long each side waits for the other's greeting.
const GREETING_TIMEOUT: Duration = Duration::from_secs(2);

/// A game's name is cut to so many characters.
const MAX_NAME_LENGTH: usize = 40;

#[derive(Deserialize, Serialize)]
struct Hello {
    version: u32,
    token: String,
    name: String,
}

#[derive(Deserialize, Serialize)]
enum Answer {
    Welcome { token: String },
    Refused { reason: String },
}

/// The game's half. An error is the reason why there is no link.
pub fn greet_editor(stream: &mut TcpStream, address: &Address, name: &str) -> Result<(), String> {
    let hello = Hello {
        version: VERSION,
        token: address.game_token.clone(),
        name: name.chars().take(MAX_NAME_LENGTH).collect(),
    };
    write_greeting(stream, &hello)?;

    match read_greeting(stream)? {
        Answer::Welcome { token } if token == address.editor_token => Ok(()),
        Answer::Welcome { .. } => Err("the program at the editor's port does not have the editor's token".to_owned()),
        Answer::Refused { reason } => Err(reason),
    }
}

/// The editor's half. It returns the game's name, or the reason that the game was given for being refused.
pub fn greet_game(stream: &mut TcpStream, address: &Address, has_game: bool) -> Result<String, String> {
    let verdict = read_greeting(stream).and_then(|hello: Hello| {
        if hello.token != address.game_token {
            Err("the game does not have this editor's token".to_owned())
        } else if hello.version != VERSION {
            Err(format!(
                "the game speaks version {} of the link and the editor version {VERSION}; update the older one",
                hello.version
            ))
        } else if has_game {
            Err("the editor is linked to another game".to_owned())
        } else {
            Ok(hello.name.chars().take(MAX_NAME_LENGTH).collect())
        }
    });

    let answer = match &verdict {
        Ok(_) => Answer::Welcome {
            token: address.editor_token.clone(),
        },
        Err(reason) => Answer::Refused { reason: reason.clone() },
    };
    write_greeting(stream, &answer)?;
    verdict
}

fn write_greeting(stream: &mut TcpStream, greeting: &impl Serialize) -> Result<(), String> {
    let bytes = serde_json::to_vec(greeting).expect("a greeting is plain data");
    write_frame(stream, &bytes).map_err(|error| format!("the greeting could not be sent ({error})"))
}

fn read_greeting<T: DeserializeOwned>(stream: &mut TcpStream) -> Result<T, String> {
    stream
        .set_read_timeout(Some(GREETING_TIMEOUT))
        .map_err(|error| error.to_string())?;

    let bytes = read_frame(stream, MAX_GREETING_BYTES).map_err(|error| match error {
        FrameError::TooLong(_) => "the greeting is too long to be Feelwright's",
        FrameError::Silent => "no greeting came in time",
        FrameError::Closed => "the connection was closed before the greeting",
    })?;
    serde_json::from_slice(&bytes).map_err(|_| "the greeting is not Feelwright's".to_owned())
}
