//! Times writing and opening an hour's take of ten characters, each with a new stick in every tick.

use feelwright_runtime::params::Memory;
use feelwright_runtime::{Command, Loader, Take, TimedCommand};

use crate::Result;
use crate::timing::elapsed_seconds;

const CHARACTER_COUNT: u32 = 10;
const TICKS_IN_AN_HOUR: u32 = 60 * 60 * 60;

/// Few enough ticks that their commands are written as plain text.
const TICKS_OF_BASELINE: u32 = 3600;

pub fn run() -> Result {
    let circling = |tick: u32, character: u32| tick as f32 * 0.01 + character as f32;
    let erratic = |tick: u32, character: u32| {
        let scrambled = (tick * CHARACTER_COUNT + character).wrapping_mul(0x9e37_79b9);
        (scrambled ^ scrambled >> 15).wrapping_mul(0x85eb_ca6b) as f32 / 1e6
    };

    measure("A minute, as plain text", TICKS_OF_BASELINE, circling)?;
    measure("An hour of smooth turns", TICKS_IN_AN_HOUR, circling)?;
    measure("An hour of random sticks", TICKS_IN_AN_HOUR, erratic)
}

/// `angle` gives the direction of a character's stick at a tick, in radians.
fn measure(label: &str, ticks: u32, angle: impl Fn(u32, u32) -> f32) -> Result {
    let mut take = Take::default();
    take.end = ticks;
    take.hashes = (0..=ticks / take.hash_every)
        .map(|index| format!("{index:016x}"))
        .collect();
    for tick in 0..ticks {
        for character in 0..CHARACTER_COUNT {
            let command = Command::Move {
                stick: angle(tick, character).sin_cos().into(),
                character: format!("c{character}"),
            };
            take.commands.push(TimedCommand::new(tick, command));
        }
    }

    let mut text = Ok(String::new());
    let writing = elapsed_seconds(|| text = take.text());
    let text = text?;
    let megabytes = text.len() as f64 / 1e6;

    let mut files = Memory::default();
    files.insert("take.ron", text.into_bytes());
    let mut read = Ok(Take::default());
    let opening = elapsed_seconds(|| read = Loader::new(files).load("take.ron"));
    if read?.commands != take.commands {
        return Err("the take did not read back as it was written".into());
    }

    println!("  {label}: {megabytes:.1} MB, written in {writing:.2} s and opened in {opening:.2} s");
    Ok(())
}
