//! Messages on standard error.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, Write};

use feelwright_runtime::{Take, World};

/// Prints a line. If standard error is full or closed there is nowhere to say so, and the command carries on.
pub fn say(message: impl Display) {
    _ = writeln!(io::stderr(), "{message}");
}

pub fn warn(message: impl Display) {
    say(format_args!("warning: {message}"));
}

/// Warns of the commands of a take that a world refuses.
#[derive(Default)]
pub struct Refusals {
    reported: BTreeSet<String>,
}

impl Refusals {
    /// Gives a world the take's commands for its next tick. A command may be refused in every tick, so each cause is given once.
    pub fn cue(&mut self, take: &Take, world: &mut World) {
        if let Err(error) = take.cue(world)
            && self.reported.insert(error.to_string())
        {
            warn(format_args!(
                "at tick {}, a command of the take does nothing: {error}",
                world.tick()
            ));
        }
    }
}
