//! Feelwright's mannequin, a skinned and animated glTF figure.

/// The mannequin as a binary glTF file: one mesh, one skin and three looping clips.
///
/// The figure is 1.8 m tall and bound in an A-pose, in metres with Y up. It faces +Z with its
/// left at +X and its soles at y = 0. Its tones are vertex colours on a white material.
///
/// | Clip   | Duration | Ground speed |
/// |--------|----------|--------------|
/// | `Idle` | 3.2 s    | 0 m/s        |
/// | `Walk` | 1.05 s   | 1.4 m/s      |
/// | `Run`  | 0.7 s    | 4.0 m/s      |
///
/// The clips play in place: the feet plant when the figure is carried along +Z at the ground
/// speed. `Walk` and `Run` strike the left heel at phase 0 and the right at phase 0.5, so they
/// blend in phase.
///
/// Regenerate the file with `cargo run -p feelwright-assets --example mannequin`.
pub static MANNEQUIN: &[u8] = include_bytes!("../mannequin.glb");
