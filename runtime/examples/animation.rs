//! A game that takes only an animation graph, loads it from bytes, and draws the pose itself.
//!
//! `cargo run -p feelwright-runtime --example animation`

use std::error::Error;

use feelwright_runtime::Loader;
use feelwright_runtime::animation::{Animator, Input, Matrix, PoseScratch};
use feelwright_runtime::params::Memory;

// The picture is a grid of characters that covers 2 m by 2 m. A character is about twice as tall as it is wide.
const ROWS: usize = 20;
const COLUMNS: usize = 40;
const ROWS_PER_METRE: f32 = 10.0;
const COLUMNS_PER_METRE: f32 = 20.0;

fn main() -> Result<(), Box<dyn Error>> {
    let joints = pose_at_speed(4.0)?;
    println!("{}", draw(&joints));
    Ok(())
}

/// Plays the mannequin's locomotion graph for half a second, and returns each joint's model-space matrix.
fn pose_at_speed(speed: f32) -> Result<Vec<Matrix>, Box<dyn Error>> {
    // A game's files would come from `include_bytes!`, or from its own `Source`.
    let mut files = Memory::default();
    files.insert("assets/mannequin.glb", feelwright_assets::MANNEQUIN);
    for (path, text) in feelwright_presets::FILES {
        files.insert(path, text.as_bytes());
    }

    // Bind the graph to the model. Many animators can share the result.
    let mut loader = Loader::new(files);
    let model = loader.model("assets/mannequin.glb")?;
    let machine = loader.machine("presets/graphs/locomotion.ron", &model)?;

    let mut animator = Animator::new(&machine);
    animator.set("speed", Input::Float(speed))?;
    for _ in 0..30 {
        animator.step(1.0 / 60.0);
    }

    // A blend of 1 is the pose at the latest tick. To skin it, a vertex shader takes `model.skin().palette(joints)`
    // with the vertices of `model.meshes()`.
    let mut scratch = PoseScratch::default();
    Ok(animator.joints(1.0, &mut scratch).to_vec())
}

/// Draws the joints as text, seen from the side.
fn draw(joints: &[Matrix]) -> String {
    let mut picture = [[' '; COLUMNS]; ROWS];
    for matrix in joints {
        // The last column of a matrix is its translation.
        let [_, y, z] = matrix[3];
        let rows_up = ((y * ROWS_PER_METRE) as usize).min(ROWS - 1);
        let column = ((z * COLUMNS_PER_METRE + COLUMNS as f32 / 2.0) as usize).min(COLUMNS - 1);
        picture[ROWS - 1 - rows_up][column] = 'o';
    }
    picture.map(String::from_iter).join("\n")
}

#[test]
fn a_run_is_drawn_wider_than_standing() {
    let rightmost_column = |speed| {
        let picture = draw(&pose_at_speed(speed).unwrap());
        picture.lines().filter_map(|row| row.rfind('o')).max().unwrap()
    };

    let running = rightmost_column(4.0);
    let standing = rightmost_column(0.0);

    assert!(running > standing + 2, "column {running} against {standing}");
}
