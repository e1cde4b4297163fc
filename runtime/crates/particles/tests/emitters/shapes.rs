//! Where each shape spawns its particles, and how it aims them.

use crate::fixture::{assert_near, effect, length, played};

/// How one particle started.
#[derive(Debug)]
struct Launch {
    point: [f32; 3],
    direction: [f32; 3],
}

/// The launches of one burst, with no spread, from an emitter that has these further fields.
fn launches(fields: &str) -> Vec<Launch> {
    let burst = "rate: 0, bursts: [(count: 256)], spread: 0, speed: (1, 1)";
    let instance = played(&effect(&format!("{burst}, {fields}")), 60, 1);
    let launches = instance.sprites().map(|sprite| Launch {
        point: sprite.position_before(1.0),
        direction: sprite.velocity,
    });
    launches.collect()
}

/// The greatest distance of a starting point from the centre, along one axis.
fn extent(launches: &[Launch], axis: usize) -> f32 {
    let distances = launches.iter().map(|launch| launch.point[axis].abs());
    distances.fold(0.0, f32::max)
}

#[test]
fn a_sphere_is_filled_to_its_radius() {
    let launches = launches("shape: Sphere(radius: 2)");

    for launch in &launches {
        assert!(length(launch.point) <= 2.0, "{launch:?}");
    }
    let extent = extent(&launches, 0);
    assert!(extent > 1.7, "the particles reach only {extent}");
}

#[test]
fn a_box_is_filled_to_its_sides() {
    let launches = launches("shape: Box(size: (2, 4, 6))");

    for (axis, half_size) in [1.0, 2.0, 3.0].into_iter().enumerate() {
        let share = extent(&launches, axis) / half_size;
        assert!((0.9..=1.0001).contains(&share), "{share} of axis {axis} is filled");
    }
}

#[test]
fn a_cone_aims_further_out_towards_its_rim() {
    for launch in launches("shape: Cone(radius: 2, angle: 60)") {
        let tilt_degrees = length(launch.point) * 30.0;
        assert_near(launch.direction[1], tilt_degrees.to_radians().cos(), 1e-3);
        assert!(launch.direction[0] * launch.point[0] >= 0.0, "{launch:?} aims inwards");
    }
}

#[test]
fn a_ring_spawns_on_its_circle_and_aims_flat_outwards() {
    for launch in launches("shape: Ring(radius: 2)") {
        assert_near(length(launch.point), 2.0, 1e-3);
        for axis in 0..3 {
            assert_near(launch.direction[axis] * 2.0, launch.point[axis], 1e-3);
        }
    }
}

#[test]
fn the_emitters_rotation_aims_its_particles() {
    for launch in launches("rotation: (180, 0, 0)") {
        assert!(launch.direction[1] < -0.9999, "{launch:?} does not aim down");
    }
}
