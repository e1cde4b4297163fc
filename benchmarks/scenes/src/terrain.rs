//! A bumpy valley of 200,000 triangles that slopes down along X. Its cells are a metre square, and start at the origin.

use glam::{Vec3, vec3};

/// The number of cells along X.
pub const LENGTH: u32 = 400;
/// The number of cells along Z.
pub const WIDTH: u32 = 250;

/// The height of the smooth surface that the mesh's vertices lie on. The triangles are within 3 cm of it.
pub fn height(x: f32, z: f32) -> f32 {
    let across = z - WIDTH as f32 / 2.0;
    let bumps = 0.25 * (0.45 * x).sin() * (0.6 * z).cos() + (0.07 * x + 0.05 * z).sin();
    60.0 - 0.3 * x + 0.001 * across * across + bumps
}

/// The point at some height above the surface.
pub fn above(x: f32, z: f32, clearance: f32) -> Vec3 {
    vec3(x, height(x, z) + clearance, z)
}

pub fn vertices() -> Vec<[f32; 3]> {
    let row = |x: u32| (0..=WIDTH).map(move |z| above(x as f32, z as f32, 0.0).into());
    (0..=LENGTH).flat_map(row).collect()
}

/// The indices of each triangle's vertices, anticlockwise seen from above.
pub fn triangles() -> Vec<[u32; 3]> {
    let mut triangles = Vec::new();
    for x in 0..LENGTH {
        for z in 0..WIDTH {
            let near = x * (WIDTH + 1) + z;
            let far = near + WIDTH + 1;
            triangles.extend([[near, near + 1, far], [far, near + 1, far + 1]]);
        }
    }
    triangles
}
