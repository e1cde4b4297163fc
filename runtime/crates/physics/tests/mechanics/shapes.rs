//! Each kind of shape: how it comes to rest, what it weighs, and when it cannot be built.

use std::f32::consts::TAU;

use feelwright_physics::{Blueprint, Body, Material, TriangleMesh};

use crate::support::*;

/// A hull that approximates an upright cylinder, 1 m across and 0.5 m high.
fn prism(sides: u8, position: [f32; 3]) -> Body {
    let mut points = Vec::new();
    for y in [-0.25, 0.25] {
        for side in 0..sides {
            let (sin, cos) = (f32::from(side) / f32::from(sides) * TAU).sin_cos();
            points.push([sin * 0.5, y, cos * 0.5]);
        }
    }
    hull(points, position)
}

/// A compound of four legs and a top. It stands with its origin 0.6 m up.
fn table(position: [f32; 3]) -> Body {
    let mut parts = Vec::new();
    for x in [-0.5, 0.5] {
        for z in [-0.5, 0.5] {
            parts.push(capsule(0.05, 0.5, [x, -0.3, z]));
        }
    }
    parts.push(cuboid([1.2, 0.1, 1.2], [0.0; 3]));
    compound(&parts, position)
}

/// The shapes of ground, each of which takes its own path through the narrow phase.
#[derive(Clone, Copy, Debug)]
enum Ground {
    Box,
    Hull,
    Mesh,
}

fn add_ground(sim: &mut Simulation, ground: Ground) {
    // A little rolling resistance lets the capsule stop.
    let felt = with_rolling_resistance(0.05);
    match ground {
        Ground::Box => sim.add_with_material(floor(), &felt),
        Ground::Hull => sim.add_with_material(hull_cuboid([200.0, 1.0, 200.0], [0.0, -0.5, 0.0]).fixed(), &felt),
        Ground::Mesh => sim.add_terrain(0.5, |_, _| 0.0, &felt),
    };
}

#[test]
fn each_shape_tumbles_to_rest_and_sleeps_on_a_box_a_hull_and_a_mesh() {
    let start = [0.1, 1.5, 0.2];
    let tetrahedron = hull(vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.3, 0.4, 0.3]], start);
    let cases = [
        (
            "hull cube",
            hull_cuboid([1.0; 3], start).with_rotation([20.0, 10.0, 30.0]),
            0.5,
        ),
        ("cube", cube(start).with_rotation([20.0, 10.0, 30.0]), 0.5),
        ("capsule", capsule(0.3, 1.0, start).with_rotation([0.0, 0.0, 40.0]), 0.3),
        ("prism", prism(32, start).with_rotation([12.0, 0.0, 5.0]), 0.25),
        ("tetrahedron", tetrahedron.with_rotation([5.0, 0.0, 5.0]), 0.0),
        ("table", table(start).with_rotation([6.0, 30.0, 4.0]), 0.6),
    ];

    for ground in [Ground::Box, Ground::Hull, Ground::Mesh] {
        for (name, body, rest_height) in &cases {
            let mut sim = Simulation::with_sleep();
            add_ground(&mut sim, ground);
            let body = sim.add(body.clone());

            sim.run(6.0);

            let height = sim.position(body)[1];
            assert!(
                sim.body(body).asleep,
                "the {name} on {ground:?} is awake: {:?}",
                sim.body(body)
            );
            assert!(
                (height - rest_height).abs() < 0.003,
                "the {name} on {ground:?} rests at {height} m"
            );
        }
    }
}

#[test]
fn hulls_stack_and_a_capsule_lies_on_two_others() {
    // Each hull is turned 17° from the one below, so that their faces meet in an octagon.
    let mut sim = Simulation::new();
    sim.add(floor());
    let mut hulls = Vec::new();
    for level in (0..10_u8).map(f32::from) {
        let body = hull_cuboid([1.0; 3], [0.0, 0.5 + level, 0.0]).with_rotation([0.0, 17.0 * level, 0.0]);
        hulls.push(sim.add(body));
    }

    let log = |position| capsule(0.25, 2.0, position).with_rotation([90.0, 0.0, 0.0]);
    sim.add(log([4.75, 0.25, 0.0]).fixed());
    sim.add(log([5.25, 0.25, 0.0]).fixed());
    let top_log = sim.add(log([5.0, 0.7, 0.4]));

    sim.run(10.0);

    assert_vector_near(sim.position(hulls[9]), [0.0, 9.5, 0.0], 0.015);
    // The three logs' centres make an equilateral triangle, which is 0.433 m high.
    assert_vector_near(sim.position(top_log), [5.0, 0.683, 0.4], 0.003);
}

#[test]
fn a_compound_has_the_mass_of_its_parts_and_spins_about_their_centre() {
    // Two cubes make the same solid as one long box. Their centre of mass is 1.5 m from the compound's origin.
    let two_cubes = compound(&[cube([1.0, 0.0, 0.0]), cube([2.0, 0.0, 0.0])], [0.0; 3]);
    let mass = Blueprint::new(&two_cubes, &Material::default()).unwrap().mass();
    assert_near(mass, 2000.0, 0.01);

    let mut sim = Simulation::without_gravity();
    let two_cubes = sim.add(two_cubes);
    let long_box = sim.add(cuboid([2.0, 1.0, 1.0], [1.5, 0.0, 9.0]));
    for body in [two_cubes, long_box] {
        sim.world.apply_torque(body, [0.0, 0.0, 50_000.0]);
    }
    sim.run(2.0);

    // Both spin alike, and the compound's origin circles its centre of mass.
    let origin = sim.position(two_cubes);
    assert_near(
        sim.body(two_cubes).angular_velocity[2],
        sim.body(long_box).angular_velocity[2],
        1e-4,
    );
    assert!(origin[0] > 1.0, "the origin has moved only to {origin:?}");
    assert_near(distance(origin, [1.5, 0.0, 0.0]), 1.5, 1e-4);
}

#[track_caller]
fn assert_mentions(message: &str, expected: &str) {
    assert!(message.contains(expected), "{message:?} does not mention {expected:?}");
}

#[test]
fn shapes_that_cannot_be_built_say_why() {
    let origin = [0.0; 3];
    let coplanar_points = vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 1.0], [1.0; 3]];
    for (body, expected) in [
        (hull(vec![[0.0; 3]; 3], origin), "from 4"),
        (hull(coplanar_points, origin), "one plane"),
        (hull(vec![[1.0; 3]; 9], origin), "one plane"),
        (prism(200, origin), "256 corners"),
        (compound(&[], origin), "at least one part"),
        (ball(0.0, origin), "above zero"),
        (cube([f32::NAN; 3]), "position"),
    ] {
        let error = Blueprint::new(&body, &Material::default()).unwrap_err();
        assert_mentions(&error.message, expected);
    }
}

#[test]
fn a_mesh_cannot_be_dynamic() {
    let mesh = TriangleMesh::new([[[0.0; 3], [1.0; 3], [1.0, 0.0, 0.0]]]).unwrap();

    let error = Blueprint::of_mesh(&Body::default(), &Material::default(), &mesh).unwrap_err();

    assert_mentions(&error.message, "cannot be dynamic");
}

#[test]
fn a_mesh_needs_a_triangle_that_has_an_area() {
    let degenerate_triangle = [[0.0; 3]; 3];

    let error = TriangleMesh::new([degenerate_triangle]).unwrap_err();

    assert_mentions(&error, "no triangles");
}

#[test]
fn a_scaled_mesh_collides_as_one_that_was_built_at_that_scale() {
    // A roof of two slopes, away from its own origin.
    let roof = [
        [[1.0, 1.0, -2.0], [1.0, 1.0, 2.0], [3.0, 1.2, 0.0]],
        [[5.0, 1.0, -2.0], [5.0, 1.0, 2.0], [3.0, 1.2, 0.0]],
    ];
    let outcome = |mesh: TriangleMesh, scale: f32| {
        let mut sim = Simulation::new();
        let blueprint = Blueprint::of_mesh(&Body::default().fixed(), &Material::default(), &mesh).unwrap();
        sim.world.add(&blueprint);
        let body = sim.add(cuboid([0.2; 3], [1.5 * scale, 1.05 * scale + 0.15, 0.0]));
        sim.run(0.5);
        (sim.position(body), blueprint.solids().collect::<Vec<_>>())
    };

    for scale in [0.5, 8.0] {
        let built = TriangleMesh::new(roof.map(|corners| corners.map(|corner| corner.map(|it| it * scale))));
        let shared = TriangleMesh::new(roof).unwrap().scaled(scale);

        let (position, solids) = outcome(shared.unwrap(), scale);

        assert_near(position[1], 1.05 * scale + 0.1, 0.01);
        assert_eq!((position, solids), outcome(built.unwrap(), scale));
    }
}
