//! Which commands can be packed, and which of their fields are a track's numbers.

use std::mem::{Discriminant, discriminant};

use crate::character::HostMotion;
use crate::replay::Command;
use crate::replay::commands::{Aim, HostMove, MovePlaying, OrbitCamera, SetPoseTarget};

/// All of a command apart from its numbers. The commands of one track have the same key.
#[derive(Eq, Hash, PartialEq)]
pub(super) struct TrackKey<'a> {
    variant: Discriminant<Command>,
    names: [&'a str; 2],
    flags: [bool; 2],
}

/// A command's key and its numbers, if it is of a kind that a game gives in every tick.
///
/// The patterns name every field, so that a new one cannot be lost. Files hold the numbers in this order.
pub(super) fn split(command: &Command) -> Option<(TrackKey<'_>, [&[f32]; 3])> {
    let one = std::slice::from_ref;
    let (names, flags, numbers): ([&str; 2], _, [&[f32]; 3]) = match command {
        Command::Move { character, stick } => ([character, ""], [false; 2], [stick, &[], &[]]),
        Command::Aim(Aim { character, direction }) => ([character, ""], [false; 2], [direction, &[], &[]]),
        Command::SetFloat {
            character,
            parameter,
            value,
        } => ([character, parameter], [false; 2], [one(value), &[], &[]]),
        Command::SetViewer { position: Some(point) } | Command::Drag { to: point } => {
            ([""; 2], [false; 2], [point, &[], &[]])
        }
        Command::HostMove(HostMove { character, motion }) => {
            let HostMotion {
                position,
                facing,
                velocity,
                grounded,
                jumped,
            } = motion;
            ([character, ""], [*grounded, *jumped], [position, one(facing), velocity])
        }
        Command::MovePlaying(MovePlaying {
            playing,
            position,
            direction,
        }) => (
            [playing, ""],
            [direction.is_some(), false],
            [position, direction.as_slice().as_flattened(), &[]],
        ),
        Command::OrbitCamera(OrbitCamera { yaw, pitch }) => ([""; 2], [false; 2], [one(yaw), one(pitch), &[]]),
        Command::SetPoseTarget(SetPoseTarget {
            character,
            modifier,
            position: Some(point),
        }) => ([character, modifier], [false; 2], [point, &[], &[]]),
        // Any other command stays as text.
        _ => return None,
    };

    let variant = discriminant(command);
    Some((TrackKey { variant, names, flags }, numbers))
}

/// A copy of a track's command with other numbers. `number` gives each by its position in the order of [`split`].
pub(super) fn with_numbers(command: &Command, number: impl Fn(usize) -> f32) -> Command {
    let mut command = command.clone();
    let one = std::slice::from_mut;
    let fields: [&mut [f32]; 3] = match &mut command {
        Command::Move { stick, .. } => [stick, &mut [], &mut []],
        Command::Aim(aim) => [&mut aim.direction, &mut [], &mut []],
        Command::SetFloat { value, .. } => [one(value), &mut [], &mut []],
        Command::SetViewer { position: Some(point) } | Command::Drag { to: point } => [point, &mut [], &mut []],
        Command::HostMove(HostMove { motion, .. }) => {
            [&mut motion.position, one(&mut motion.facing), &mut motion.velocity]
        }
        Command::MovePlaying(moved) => [
            &mut moved.position,
            moved.direction.as_mut_slice().as_flattened_mut(),
            &mut [],
        ],
        Command::OrbitCamera(orbit) => [one(&mut orbit.yaw), one(&mut orbit.pitch), &mut []],
        Command::SetPoseTarget(SetPoseTarget {
            position: Some(point), ..
        }) => [point, &mut [], &mut []],
        _ => [&mut [], &mut [], &mut []],
    };

    for (position, field) in fields.into_iter().flatten().enumerate() {
        *field = number(position);
    }
    command
}

impl TrackKey<'_> {
    /// The memory that each command of the track takes for its names.
    pub fn name_bytes(&self) -> usize {
        self.names.iter().map(|name| name.len()).sum()
    }
}
