//! Writes `assets/mannequin.glb`.
//!
//! Model space is in metres with Y up; the figure faces +Z and its left is +X. Authored angles
//! are in degrees. All maths is scalar `f64` and all trigonometry goes through glam's `libm`
//! backend, so every platform writes the same bytes.

mod aim;
mod attack;
mod body;
mod clips;
mod foot;
mod gait;
mod glb;
mod hit;
mod idle;
mod jump;
mod livery;
mod math;
mod mesh;
mod paint;
mod pose;
mod posture;
mod roll;
mod shape;
mod simplify;
mod skeleton;
mod skin;
mod stride;
mod surface_nets;
#[cfg(test)]
mod tests;
mod timeline;
mod weights;

use std::path::Path;

use body::Body;
use clips::Motion;
use paint::Figure;

/// Metres. Fine enough to resolve the fingers.
const CELL: f64 = 0.005;
/// The count before colour borders are cut in.
const TRIANGLES: usize = 23_000;

fn figure() -> Figure {
    let body = Body::new();
    let field = |point| body.distance(point);
    let mut mesh = surface_nets::extract(&field, body::BOUNDS, CELL);
    simplify::simplify(&mut mesh, &field, TRIANGLES);
    let weights = weights::bind(&mesh, &body);
    paint::paint(mesh, weights)
}

fn main() -> std::io::Result<()> {
    let figure = figure();
    let bytes = glb::encode(&figure, &Motion::ALL.map(|motion| motion.bake(&figure)));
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
