//! Times clips that are retargeted, mirrored or played backwards, beside the same clip as it is.

use std::hint::black_box;

use feelwright_runtime::animation::PoseScratch;
use feelwright_runtime::{Settings, World};

use crate::Result;
use crate::samples::load_generated;
use crate::timing::{best_seconds, repeat};

const CHARACTERS: usize = 200;
const TICKS_PER_SAMPLE: usize = 10;
const REPEATS: usize = 20;

const MODEL: &str = "assets/mannequin.glb";

/// Mannequins that loop a clip, which is cut from `source` with some settings.
fn runners(count: usize, source: &str, settings: &str) -> Result<Settings> {
    let clip_files = if source.starts_with("pack/") {
        format!(r#""pack": (file: "{MODEL}", retarget: Humanoid)"#)
    } else {
        String::new()
    };
    let graph = format!(
        r#"states: {{"only": (output: "c", nodes: {{"c": (kind: Clip(clip: "cut"))}})}},
        clips: {{"cut": (source: "{source}", {settings})}}, clip_files: {{{clip_files}}}"#
    );
    let characters: String = (0..count)
        .map(|index| format!(r#""{index}": (model: "{MODEL}", graph: ({graph})),"#))
        .collect();
    Ok(load_generated(&format!("characters: {{{characters}}}"))?)
}

/// Steps a world, and poses each of its characters after every tick.
fn play(world: &mut World, scratch: &mut PoseScratch) {
    repeat(TICKS_PER_SAMPLE, || {
        world.step();
        for character in world.characters() {
            black_box(character.joints(1.0, scratch));
        }
    });
}

pub fn run() -> Result {
    let mut plain = World::new(&runners(CHARACTERS, "Run", "")?);
    let forms = [
        ("retargeted", "pack/Run", ""),
        ("mirrored", "Run", "mirror: true"),
        ("backwards", "Run", "direction: Backwards"),
        ("ping-pong", "Run", "direction: PingPong"),
    ];
    for (name, source, settings) in forms {
        let mut world = World::new(&runners(CHARACTERS, source, settings)?);
        let [mut scratch, mut plain_scratch] = [PoseScratch::default(), PoseScratch::default()];
        let [ours, base] = best_seconds(
            REPEATS,
            [&mut || play(&mut world, &mut scratch), &mut || {
                play(&mut plain, &mut plain_scratch)
            }],
        );

        let each = ours / (TICKS_PER_SAMPLE * CHARACTERS) as f64 * 1e6;
        println!(
            "  {name}: {each:.2} µs to step and pose a character, {:.2} times the plain clip",
            ours / base
        );
    }

    let mut load_with = || _ = black_box(runners(1, "pack/Run", ""));
    let mut load_without = || _ = black_box(runners(1, "Run", ""));
    let [with, without] = best_seconds(REPEATS, [&mut load_with, &mut load_without]).map(|seconds| seconds * 1e3);
    println!("  loading the mannequin: {with:.1} ms with all of its clips retargeted, {without:.1} ms without");
    Ok(())
}
