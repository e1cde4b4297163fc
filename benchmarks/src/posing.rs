//! Times each pose modifier, beside the same characters without it.

use std::hint::black_box;

use feelwright_runtime::animation::PoseScratch;
use feelwright_runtime::{Frame, World};

use crate::Result;
use crate::samples::load_generated;
use crate::timing::{best_seconds, repeat};

const CHARACTER_COUNT: usize = 200;

/// The number of ticks before timing starts, in which the characters reach their top speed.
const WARM_UP_TICKS: usize = 60;
const TICKS_PER_SAMPLE: usize = 10;
const REPEATS: usize = 20;

/// The blend that poses are drawn at. Between two ticks, both are evaluated.
const BLEND: f32 = 0.5;

/// Each modifier's name, and its fields in a character. The mannequin has no tail, so its arms swing.
const MODIFIERS: [(&str, &str); 4] = [
    ("Foot IK", "foot_ik: (enabled: true)"),
    (
        "Look-at",
        r#"look_at: {"look": (target: Point(position: (0, 5, 900)))}"#,
    ),
    (
        "Two-bone IK",
        r#"two_bone_ik: {"arm": (bone: "hand_l", target: Bone(bone: "chest", offset: (0, 0, 0.3)))}"#,
    ),
    (
        "Six spring bones and a collider",
        r#"spring_bones: {"left": (bone: "upper_arm_l"), "right": (bone: "upper_arm_r")},
        spring_colliders: {"trunk": (bone: "spine", end: (0, 0.3, 0))}"#,
    ),
];

/// Characters that have further fields, and run side by side over a floor.
fn runners(fields: &str) -> Result<World> {
    let floor = r#""floor": (kind: Static, shape: Box(size: (400, 1, 400)), position: (0, -0.5, 0))"#;
    let mut characters = String::new();
    for index in 0..CHARACTER_COUNT {
        let [x, z] = [index % 20 * 2, index / 20 * 2];
        characters +=
            &format!(r#""c{index}": (from: "presets/characters/player.ron", position: ({x}, 0, {z}), {fields}),"#);
    }

    let settings = load_generated(&format!("bodies: {{{floor}}}, characters: {{{characters}}}"))?;
    let mut world = World::new(&settings);
    let handles: Vec<_> = world.characters().map(|character| character.handle).collect();
    for handle in handles {
        world.steer(handle, [0.0, 1.0])?;
    }
    repeat(WARM_UP_TICKS, || world.step());
    Ok(world)
}

fn pose_all(frame: &Frame, scratch: &mut PoseScratch) {
    for character in frame.characters() {
        black_box(character.joints(BLEND, scratch));
    }
}

/// The microseconds for one character, from the seconds of one sample.
fn micros_each(seconds: f64) -> f64 {
    seconds / (TICKS_PER_SAMPLE * CHARACTER_COUNT) as f64 * 1e6
}

pub fn run() -> Result {
    for (name, fields) in MODIFIERS {
        time_modifier(name, fields)?;
    }
    time_edit()
}

fn time_modifier(name: &str, fields: &str) -> Result {
    let mut with = runners(fields)?;
    let mut without = runners("")?;
    let frames = [Frame::new(&with), Frame::new(&without)];
    let mut scratch_with = PoseScratch::default();
    let mut scratch_without = PoseScratch::default();

    let seconds = best_seconds(
        REPEATS,
        [
            &mut || repeat(TICKS_PER_SAMPLE, || with.step()),
            &mut || repeat(TICKS_PER_SAMPLE, || without.step()),
            &mut || repeat(TICKS_PER_SAMPLE, || pose_all(&frames[0], &mut scratch_with)),
            &mut || repeat(TICKS_PER_SAMPLE, || pose_all(&frames[1], &mut scratch_without)),
        ],
    );
    let [tick, plain_tick, pose, plain_pose] = seconds.map(micros_each);
    println!(
        "  {name}, for each character: {tick:.2} µs a tick, from {plain_tick:.2}; {pose:.2} µs a drawn pose, from \
         {plain_pose:.2}"
    );
    Ok(())
}

/// Times a game's turn of one bone in every character.
fn time_edit() -> Result {
    let world = runners("")?;
    let plain_frame = Frame::new(&world);
    let mut frame = Frame::new(&world);
    let mut scratch = PoseScratch::default();
    let mut plain_scratch = PoseScratch::default();

    let first = world.characters().next().ok_or("there is no character")?;
    let chest = first.model.rig().skeleton().find("chest")?;
    let mut edit_and_pose = || {
        for character in world.characters() {
            if let Some(mut pose) = frame.edit_pose(character.handle, BLEND, &mut scratch) {
                pose.rotate(chest, [0.0, 0.1, 0.0, 1.0]);
            }
        }
        pose_all(&frame, &mut scratch);
    };

    let seconds = best_seconds(
        REPEATS,
        [&mut || repeat(TICKS_PER_SAMPLE, &mut edit_and_pose), &mut || {
            repeat(TICKS_PER_SAMPLE, || pose_all(&plain_frame, &mut plain_scratch))
        }],
    );
    let [edited, plain] = seconds.map(micros_each);
    println!("  A game's edit, for each character: {edited:.2} µs a drawn pose, from {plain:.2}");
    Ok(())
}
