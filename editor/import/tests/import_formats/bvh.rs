//! BVH motion capture.

use glam::Vec3;

use crate::support::{assert_near, assert_refused, convert};

/// A leg and a spine, whose chain is 25 units long, so that a unit becomes 0.1 m.
pub const FIGURE: &str = "HIERARCHY
ROOT Hips
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Bip01 L Thigh
  {
    OFFSET 2 0 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 0 -10 0
    }
  }
  JOINT 脊柱 {
    OFFSET 0 3 0
    CHANNELS 0
    End Site { OFFSET 0 10 0 }
  }
}
MOTION
Frames: 2
Frame Time: .5
0 10 0 0 0 0 0 0 0
5 10 0 0 0 0 90 90 0
";

#[test]
fn bones_keep_their_names_and_are_scaled_to_a_person() {
    let walk = convert(&[("My Walk.BVH", FIGURE.as_bytes())]);

    assert_eq!(walk.clip_names(), ["My Walk"]);
    assert_near(walk.position("脊柱", 0.0), [0.0, 1.3, 0.0]);
    assert_near(walk.position("Bip01 L Thigh_End", 0.0), [0.2, 0.0, 0.0]);
    assert_near(walk.position("Hips", 0.25), [0.25, 1.0, 0.0]);
}

#[test]
fn rotations_are_applied_in_the_order_of_their_channels() {
    let z_first = convert(&[("a.bvh", FIGURE.as_bytes())]);
    let swapped = FIGURE.replace("3 Zrotation Xrotation", "3 Xrotation Zrotation");
    let x_first = convert(&[("a.bvh", swapped.as_bytes())]);

    assert_near(z_first.position("Bip01 L Thigh_End", 0.5), [0.7, 1.0, -1.0]);
    assert_near(x_first.position("Bip01 L Thigh_End", 0.5), [1.7, 1.0, 0.0]);
}

#[test]
fn the_rest_pose_stands_on_the_floor() {
    let figure = convert(&[("a.bvh", FIGURE.as_bytes())]);

    assert_near(figure.model.rig().skeleton().rest_matrices()[0][3], Vec3::Y);
}

#[test]
fn a_position_channel_replaces_the_offset() {
    let moved = FIGURE.replacen("OFFSET 0 0 0", "OFFSET 0 10 0", 1);

    assert_near(convert(&[("a.bvh", moved.as_bytes())]).position("Hips", 0.0), Vec3::Y);
}

#[test]
fn a_figure_that_stands_along_z_is_stood_up() {
    let mut text = FIGURE.replace("0 -10 0", "0 0 -10").replace("0 3 0", "0 0 3");
    text = text
        .replace(" 10 0 0", " 0 10 0")
        .replace("OFFSET 0 10 0", "OFFSET 0 0 10");

    let figure = convert(&[("a.bvh", text.as_bytes())]);

    assert_near(figure.position("脊柱_End", 0.0), [0.0, 2.3, 0.0]);
    figure.assert_warns("stands along Z");
}

#[test]
fn every_usual_encoding_and_line_ending_is_read() {
    let utf16 = format!("\u{feff}{FIGURE}");
    let variants = [
        format!("\u{feff}{}", FIGURE.replace('\n', "\r\n")).into_bytes(),
        FIGURE.replace('\n', "\r").replace("  ", "\t").into_bytes(),
        FIGURE
            .replace("JOINT", "Joint")
            .replace("Frames:", "FRAMES :")
            .into_bytes(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        utf16.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];

    for bytes in variants {
        assert_near(convert(&[("a.bvh", &bytes)]).position("脊柱", 0.5), [0.5, 1.3, 0.0]);
    }
}

#[test]
fn each_fault_is_named_with_its_line() {
    let faults = [
        ("OFFSET 2 0 0", "OFFSET 2,5 0 0", "decimal comma", 8),
        ("3 Zrotation", "3 Wrotation", "`Wrotation` is where a channel", 9),
        ("CHANNELS 0", "CHANNELS 9", "9 channels", 17),
        ("}\nMOTION", "MOTION", "`MOTION` is where `JOINT`", 20),
        ("Time: .5", "Time: 0", "more than zero", 23),
        ("90 90 0", "90 NaN 0", "finite", 25),
        ("90 90 0", "90 90", "8 numbers, and the joints have 9", 25),
        ("Frames: 2", "Frames: 3", "after 2 of its 3 frames", 26),
    ];

    for (right, wrong, words, line) in faults {
        let text = FIGURE.replace(right, wrong).replace('\n', "\r\n");
        let problem = assert_refused("bad.bvh", text.as_bytes(), words);
        assert_eq!(problem.position.map(|position| position.line), Some(line), "{problem}");
    }
}

#[test]
fn a_clip_that_would_be_too_large_is_refused_from_its_header() {
    let text = FIGURE.replace("Frames: 2", "Frames: 2000000000");

    assert_refused("long.bvh", text.as_bytes(), "more than 1 GiB");
}

#[test]
fn endless_nesting_is_refused_without_overflowing_the_stack() {
    let joints = "JOINT a { OFFSET 0 1 0 CHANNELS 0\n".repeat(100_000);
    let text = format!("HIERARCHY ROOT a {{ OFFSET 0 0 0 CHANNELS 0\n{joints}");

    assert_refused("deep.bvh", text.as_bytes(), "65,535 joints");
}
