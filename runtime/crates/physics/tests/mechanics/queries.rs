//! Ray casts, shape casts and overlap queries.

use feelwright_physics::{Filter, Hit, Mask, Material, Pose, QueryShape, Shape};

use crate::support::*;

/// Casts a ray straight down from 10 m up.
fn cast_down(sim: &Simulation, x: f32, z: f32, length: f32) -> Option<Hit> {
    sim.world
        .cast_ray([x, 10.0, z], [0.0, -length, 0.0], &Filter::default())
}

#[test]
fn a_ray_hits_each_shape_at_its_surface() {
    let mut sim = Simulation::new();
    let ground = sim.add_terrain(1.0, |x, _| 0.5 * x - 20.0, &Material::default());
    let shapes_and_tops = [
        (ball(0.5, [0.0, 0.0, 0.0]), 0.5),
        (cube([2.0, 0.0, 0.0]), 0.5),
        (capsule(0.2, 1.0, [4.0, 0.0, 0.0]), 0.7),
        (hull_cuboid([1.0, 3.0, 1.0], [6.0, 0.0, 0.0]), 1.5),
        (
            compound(&[cube([0.0; 3]), ball(0.3, [0.0, 2.0, 0.0])], [8.0, 0.0, 0.0]),
            2.3,
        ),
    ];

    for (body, top) in shapes_and_tops {
        let x = body.position[0];
        let body = sim.add(body);

        let hit = cast_down(&sim, x, 0.0, 50.0).unwrap();

        // The three errors share one tolerance.
        let point_error = distance(hit.point, [x, top, 0.0]);
        let normal_error = distance(hit.normal, [0.0, 1.0, 0.0]);
        let distance_error = (hit.distance + top - 10.0).abs();
        assert_eq!(hit.body, body);
        assert!(
            point_error + normal_error + distance_error <= 1e-3,
            "the top is at {top} m, but got {hit:?}"
        );

        // A ray that ends 1 cm short hits nothing.
        assert_eq!(cast_down(&sim, x, 0.0, 9.99 - top), None);
    }

    // A ray that passes the ball by 6 mm goes on to the sloping mesh below.
    let hit = cast_down(&sim, 0.4, 0.31, 50.0).unwrap();
    let point_error = distance(hit.point, [0.4, -19.8, 0.31]);
    let normal_error = distance(hit.normal, [-0.4472, 0.8944, 0.0]);
    assert_eq!(hit.body, ground);
    assert!(point_error + normal_error <= 2e-3, "got {hit:?}");
}

#[test]
fn a_shape_cast_stops_at_the_first_body_that_passes_its_filter() {
    let mut sim = Simulation::new();
    let cube_in_layer = |layer: &str, x| cube([x, 1.0, 0.0]).with(|body| body.layer = layer.to_owned());
    let sensor = sim.add(cube([2.0, 0.0, 0.0]).sensor());
    let near = sim.add(cube_in_layer("a", 4.0));
    let middle = sim.add(cube_in_layer("b", 6.0));
    let far = sim.add(cube_in_layer("c", 8.0));

    let shape = QueryShape::new(&Shape::Capsule {
        radius: 0.25,
        length: 1.5,
    })
    .unwrap();
    let cast = |filter: &Filter| {
        sim.world
            .sweep(&shape, Pose::at([0.0; 3]), [20.0, 0.0, 0.0], filter)
            .unwrap()
    };

    // By default, the cast passes through sensors.
    let hit = cast(&Filter::default());
    assert_eq!(hit.body, near);
    assert_near(hit.distance, 3.25, 1e-4);

    let with_sensors = default_with::<Filter>(|filter| filter.sensors = true);
    assert_eq!(cast(&with_sensors).body, sensor);

    let except_near = default_with::<Filter>(|filter| filter.except = vec![near]);
    assert_eq!(cast(&except_near).body, middle);

    let layers = vec!["c".to_owned()];
    let only_last_layer = default_with::<Filter>(|filter| filter.mask = Mask::Only { layers });
    assert_eq!(cast(&only_last_layer).body, far);
}

#[test]
fn an_overlap_lists_each_body_once_with_its_depth() {
    // The sphere dips into many of the ground's triangles, overlaps one cube and just misses the other.
    let mut sim = Simulation::new();
    let ground = sim.add_terrain(0.25, |_, _| 0.0, &Material::default());
    let overlapped = sim.add(cube([1.3, 0.9, 0.0]));
    sim.add(cube([-1.6, 0.9, 0.0]));
    let sphere = QueryShape::new(&Shape::Sphere { radius: 1.0 }).unwrap();

    let hits: Vec<_> = sim
        .world
        .overlaps(&sphere, Pose::at([0.0, 0.9, 0.0]), &Filter::default())
        .collect();

    let bodies: Vec<_> = hits.iter().map(|hit| hit.body).collect();
    let millimetres: Vec<_> = hits.iter().map(|hit| (hit.distance * 1e3).round()).collect();
    assert_eq!(bodies, [ground, overlapped]);
    assert_eq!(millimetres, [-100.0, -200.0]);
}
