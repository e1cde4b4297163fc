//! Generates the mannequin and writes it to `assets/mannequin.glb`.
//!
//! Each module uses only those above it in this table.
//!
//! | Module           | Job                                                                  |
//! |------------------|----------------------------------------------------------------------|
//! | `math`, `spline` | Rotations in degrees, easing and interpolation                       |
//! | `skeleton`       | The joints and their bind pose                                       |
//! | `posing`         | Poses, two-bone IK and keyframed postures                            |
//! | `mesh`           | Turns any signed distance field into a triangle mesh                 |
//! | `figure`         | Sculpts the body, and gives its mesh skin weights and vertex colours |
//! | `clips`          | Authors the animations, and bakes them to keys                       |
//! | `glb`            | Encodes the figure and the clips as binary glTF                      |
//!
//! Model space is in metres with Y up; the figure faces +Z and its left is +X. Authored angles are in degrees. The
//! dimensions, blend widths and angles that shape the figure and its clips are art, chosen by trial.
//!
//! All arithmetic is scalar and all trigonometry goes through glam's `libm` backend, so every platform writes the same
//! bytes. A test compares those bytes with the committed file.

mod clips;
mod figure;
mod glb;
mod math;
mod mesh;
mod posing;
mod skeleton;
mod spline;
#[cfg(test)]
mod tests;

use std::path::Path;

use clips::ClipId;
use figure::Figure;

fn main() -> std::io::Result<()> {
    let figure = Figure::generate();
    let clips = ClipId::ALL.map(|id| id.bake(&figure));
    let bytes = glb::encode(&figure, &clips);

    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("mannequin.glb");
    std::fs::write(&path, &bytes)?;
    println!(
        "{}: {} triangles, {} bytes",
        path.display(),
        figure.triangles.len(),
        bytes.len()
    );
    Ok(())
}
