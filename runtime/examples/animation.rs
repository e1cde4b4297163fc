//! A game that takes only an animation graph, loads it from bytes, and draws the pose itself.
//!
//! `cargo run -p feelwright-runtime --example animation`

use feelwright_runtime::Loader;
use feelwright_runtime::animation::{Animator, Input, Matrix, Poser};
use feelwright_runtime::params::Memory;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// Each joint's matrix, half a second into moving at a speed.
fn pose(speed: f32) -> Outcome<Vec<Matrix>> {
    // Yours would come from `include_bytes!`, or from your own `Source`.
    let mut files = Memory::default();
    files.insert("assets/mannequin.glb", feelwright_assets::MANNEQUIN);
    feelwright_presets::FILES
        .iter()
        .for_each(|(path, text)| files.insert(path, text.as_bytes()));

    let mut loader = Loader::new(files);
    let model = loader.model("assets/mannequin.glb")?;
    let mut animator = Animator::new(&loader.machine("presets/graphs/locomotion.ron", &model)?);
    animator.set("speed", Input::Float(speed))?;
    (0..30).for_each(|_| animator.step(1.0 / 60.0));

    // A vertex shader takes `model.skin().palette(joints)`, with the vertices of `model.meshes()`.
    Ok(animator.joints(1.0, &mut Poser::default()).to_vec())
}

/// The joints, seen from the side.
fn draw(joints: &[Matrix]) -> String {
    let mut rows = [[' '; 40]; 20];
    for [_, y, z] in joints.iter().map(|matrix| matrix[3]) {
        rows[19 - ((y * 10.0) as usize).min(19)][((z * 20.0 + 20.0) as usize).min(39)] = 'o';
    }
    rows.map(String::from_iter).join("\n")
}

fn main() -> Outcome<()> {
    println!("{}", draw(&pose(4.0)?));
    Ok(())
}

#[test]
fn a_run_is_drawn_wider_than_standing() {
    let width = |speed| {
        draw(&pose(speed).unwrap())
            .lines()
            .filter_map(|row| row.rfind('o'))
            .max()
            .unwrap()
    };
    assert!(width(4.0) > width(0.0) + 2);
}
