//! Messages on standard error.

use std::fmt::Display;
use std::io::{self, Write};

/// Prints a line. If standard error is full or closed there is nowhere to say so, and the command carries on.
pub fn say(message: impl Display) {
    _ = writeln!(io::stderr(), "{message}");
}

pub fn warn(message: impl Display) {
    say(format_args!("warning: {message}"));
}
