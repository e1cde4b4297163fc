//! Waiting for a file that another program holds.
//!
//! On Windows, a search indexer or a virus scanner opens a file just after it has been written. Until it lets go, the
//! file cannot be replaced or removed, and sometimes not read.

use std::io;
use std::time::Duration;

/// The waits between tries, in milliseconds. They come to about a second and a half.
const WAITS: [u64; 8] = [5, 10, 20, 50, 100, 200, 400, 800];

/// Windows' codes for a file that is held: access denied, a sharing violation, and a lock violation.
const HELD_CODES: [i32; 3] = [5, 32, 33];

/// Does something to a file, and on Windows tries again for a moment while another program holds it.
pub fn retry_while_held<T>(mut operation: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let is_held =
        |error: &io::Error| cfg!(windows) && error.raw_os_error().is_some_and(|code| HELD_CODES.contains(&code));
    for wait in WAITS {
        match operation() {
            Err(error) if is_held(&error) => std::thread::sleep(Duration::from_millis(wait)),
            outcome => return outcome,
        }
    }
    operation()
}
