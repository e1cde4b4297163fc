//! Ghost collisions: a body must not catch on the internal edges of a mesh, or on the seams between level shapes.

use feelwright_physics::{Body, Material};

use crate::support::*;

/// The two kinds of ground that have internal edges.
#[derive(Clone, Copy, Debug)]
enum Ground {
    Boxes,
    Mesh,
}

/// A body of each shape, each lying on ground that is at y = 0.
fn sliding_bodies() -> [Body; 5] {
    let at_height = |y| [-15.1, y, 0.03];
    [
        cube(at_height(0.5)),
        ball(0.3, at_height(0.3)),
        capsule(0.3, 1.0, at_height(0.3)).with_rotation([0.0, 0.0, 90.0]),
        hull_cuboid([0.6; 3], at_height(0.3)).with_rotation([0.0, 30.0, 0.0]),
        capsule(0.2, 0.6, at_height(0.2)).with_rotation([90.0, 0.0, 0.0]),
    ]
}

/// Slides each shape over frictionless ground at several speeds. Nothing may slow it, lift it or turn it aside.
fn assert_nothing_snags(add_ground: impl Fn(&mut Simulation, &Material)) {
    for (index, body) in sliding_bodies().into_iter().enumerate() {
        for speed in [0.3_f32, 3.0, 25.0] {
            // The path is slightly askew, so that it crosses edges in both directions.
            let velocity = [speed, 0.0, speed * 0.07];
            let mut sim = Simulation::new();
            add_ground(&mut sim, &frictionless());
            let body = sim.add_with_material(body.clone().with_velocity(velocity), &frictionless());

            // Stop after 25 m, before the ground ends.
            let seconds = (25.0 / speed).min(6.0);
            let worst_error = maximum(sim.record(seconds, |sim| distance(sim.velocity(body), velocity)));

            assert!(
                worst_error < 0.02,
                "shape {index} at {speed} m/s is off by {worst_error} m/s"
            );
        }
    }
}

/// A strip of abutting cubes whose tops are at y = 0.
fn tiles() -> Vec<Body> {
    let mut tiles = Vec::new();
    for x in -18..18_i8 {
        for z in -1..4_i8 {
            tiles.push(cube([f32::from(x), -0.5, f32::from(z) - 0.5]));
        }
    }
    tiles
}

/// Adds each of [`tiles`] as a static body of its own.
fn add_tiles(sim: &mut Simulation, material: &Material) {
    for tile in tiles() {
        sim.add_with_material(tile.fixed(), material);
    }
}

#[test]
fn nothing_snags_between_abutting_boxes() {
    assert_nothing_snags(add_tiles);
}

#[test]
fn nothing_snags_between_the_parts_of_a_compound() {
    assert_nothing_snags(|sim, material| {
        sim.add_with_material(compound(&tiles(), [0.0; 3]).fixed(), material);
    });
}

#[test]
fn nothing_snags_on_the_internal_edges_of_a_mesh() {
    for cell_size in [0.25, 2.0] {
        assert_nothing_snags(|sim, material| {
            sim.add_terrain(cell_size, |_, _| 0.0, material);
        });
    }
}

#[test]
fn a_box_slides_over_a_row_of_loose_crates() {
    let mut sim = Simulation::new();
    sim.add(floor());
    for x in 0..12_u8 {
        sim.add(cube([f32::from(x), 0.5, 0.0]));
    }
    let velocity = [4.0, 0.0, 0.0];
    let body = sim.add_with_material(
        cuboid([0.5; 3], [0.0, 1.25, 0.0]).with_velocity(velocity),
        &frictionless(),
    );

    sim.run(2.5);

    assert_vector_near(sim.velocity(body), velocity, 0.05);
}

#[test]
fn a_ball_that_lands_beside_a_seam_bounces_straight_up() {
    for offset in [0.0, 0.004, 0.03, 0.1] {
        for ground in [Ground::Boxes, Ground::Mesh] {
            // Both kinds of ground have seams along x = 0.5 and z = 0.
            let mut sim = Simulation::new();
            match ground {
                Ground::Boxes => add_tiles(&mut sim, &Material::default()),
                Ground::Mesh => {
                    sim.add_terrain(0.5, |_, _| 0.0, &bouncy(0.0));
                }
            }
            let start = [0.5 + offset, 2.3, offset];
            let body = sim.add_with_material(ball(0.3, start), &bouncy(0.8));

            let heights = sim.record_bounce_heights(1.5, body, 0.3);

            // The ball rises to 0.8² of 2 m.
            assert_near(heights[0], 1.28, 0.02);
            assert_near(sim.position(body)[0], start[0], 0.002);
        }
    }
}

#[test]
fn a_real_step_and_a_wall_in_a_mesh_still_stop_a_box() {
    for ground in [Ground::Boxes, Ground::Mesh] {
        // The obstacle begins at x = 2: a step 3 cm high, or a cliff.
        let ice = frictionless();
        let mut sim = Simulation::new();
        match ground {
            Ground::Boxes => {
                sim.add_with_material(floor(), &ice);
                sim.add_with_material(cuboid([4.0, 0.06, 4.0], [4.0, 0.0, 0.0]).fixed(), &ice);
            }
            Ground::Mesh => {
                sim.add_terrain(0.125, |x, _| if x > 2.01 { 30.0 } else { 0.0 }, &ice);
            }
        }
        let body = cuboid([1.0, 0.2, 1.0], [0.0, 0.1, 0.0]).with_velocity([1.0, 0.0, 0.0]);
        let body = sim.add_with_material(body, &ice);

        sim.run(3.0);

        assert!(
            sim.position(body)[0] < 1.51,
            "on {ground:?}, it ends as {:?}",
            sim.body(body)
        );
    }
}

#[test]
fn a_ball_rolls_over_hills_of_triangles_without_sinking_or_gaining_energy() {
    // The hills lie in a valley that falls towards +X.
    let hills = |x: f32, z: f32| 0.3 * (x * 0.8).cos() + 0.05 * z * z - 0.1 * x;
    let mut sim = Simulation::new();
    sim.add_terrain(0.25, hills, &Material::default());
    let body = sim.add(ball(0.4, [-15.5, hills(-15.5, 0.5) + 0.41, 0.5]).with_velocity([2.0, 0.0, 0.0]));
    let start_energy = sim.energy();

    for _ in 0..360 {
        sim.step();

        let energy = sim.energy();
        let [x, y, z] = sim.position(body);
        let height = y - hills(x, z);
        assert!(
            energy <= start_energy * 1.000_001,
            "at x = {x}, it has {energy} J, up from {start_energy} J"
        );
        assert!(
            height > 0.39,
            "at x = {x}, its centre is only {height} m above the ground"
        );
    }

    let x = sim.position(body)[0];
    assert!(x > 0.0, "it rolled only to x = {x}");
}
