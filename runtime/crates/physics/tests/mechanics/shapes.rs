use feelwright_physics::*;

use crate::rig::*;

fn drum(sides: u8) -> Shape {
    let ring = |y| {
        (0..sides)
            .map(move |side| (f32::from(side) / f32::from(sides) * std::f32::consts::TAU).sin_cos())
            .map(move |(x, z)| [x * 0.5, y, z * 0.5])
    };
    Shape::Hull {
        points: ring(-0.25).chain(ring(0.25)).collect(),
    }
}

#[test]
fn each_shape_tumbles_to_rest_and_sleeps_on_a_box_a_hull_and_a_mesh() {
    let at = [0.1, 1.5, 0.2];
    let legs = [[-0.5, -0.5], [-0.5, 0.5], [0.5, -0.5], [0.5, 0.5]].map(|[x, z]| capsule(0.05, 0.5, [x, -0.3, z]));
    let table = compound(&[&legs[..], &[block([1.2, 0.1, 1.2], [0.0; 3])]].concat(), at);
    let cases = [
        (hull_block([1.0; 3], at).turned([20.0, 10.0, 30.0]), 0.5),
        (cube(at).turned([20.0, 10.0, 30.0]), 0.5),
        (capsule(0.3, 1.0, at).turned([0.0, 0.0, 40.0]), 0.3),
        (shaped(drum(32), at).turned([12.0, 0.0, 5.0]), 0.25),
        (
            shaped(
                Shape::Hull {
                    points: vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.3, 0.4, 0.3]],
                },
                at,
            )
            .turned([5.0, 0.0, 5.0]),
            0.0,
        ),
        (table.turned([6.0, 30.0, 4.0]), 0.6),
    ];
    for (ground, (case, (body, height))) in
        (0..3).flat_map(|ground| cases.iter().enumerate().map(move |case| (ground, case)))
    {
        let mut rig = Rig::tuned(|it| it.sleep.enabled = true);
        let felt = with(|it: &mut Material| it.rolling_resistance = 0.05);
        match ground {
            0 => rig.add_of(floor(), &felt),
            1 => rig.add_of(hull_block([200.0, 1.0, 200.0], [0.0, -0.5, 0.0]).fixed(), &felt),
            _ => rig.add_terrain(0.5, |_, _| 0.0, &felt),
        };
        let body = rig.add(body.clone());
        rig.run(6.0);
        assert!(
            rig.body(body).asleep && (rig.position(body)[1] - height).abs() < 0.003,
            "{ground} {case} {:?}",
            rig.body(body)
        );
    }
}

#[test]
fn hulls_stack_and_a_capsule_lies_on_two_others() {
    let mut rig = Rig::new();
    rig.add(floor());
    let hulls: Vec<_> = (0..10_u8)
        .map(|level| {
            rig.add(hull_block([1.0; 3], [0.0, 0.5 + f32::from(level), 0.0]).turned([
                0.0,
                17.0 * f32::from(level),
                0.0,
            ]))
        })
        .collect();
    let log = |at| capsule(0.25, 2.0, at).turned([90.0, 0.0, 0.0]);
    [4.75, 5.25]
        .into_iter()
        .for_each(|x| _ = rig.add(log([x, 0.25, 0.0]).fixed()));
    let top = rig.add(log([5.0, 0.7, 0.4]));
    rig.run(10.0);
    assert_near(distance(rig.position(hulls[9]), [0.0, 9.5, 0.0]), 0.0, 0.015);
    assert_near(distance(rig.position(top), [5.0, 0.683, 0.4]), 0.0, 0.003);
}

#[test]
fn a_compound_has_the_mass_of_its_parts_and_spins_about_their_centre() {
    let mut rig = Rig::weightless();
    let halves = compound(&[cube([1.0, 0.0, 0.0]), cube([2.0, 0.0, 0.0])], [0.0; 3]);
    assert_near(
        Blueprint::new(&halves, &Material::default()).unwrap().mass(),
        2000.0,
        0.01,
    );
    let [parts, whole] = [halves, block([2.0, 1.0, 1.0], [1.5, 0.0, 9.0])].map(|body| rig.add(body));
    for body in [parts, whole] {
        rig.world.apply_torque(body, [0.0, 0.0, 50_000.0]);
    }
    rig.run(2.0);
    assert_near(
        rig.body(parts).angular_velocity[2],
        rig.body(whole).angular_velocity[2],
        1e-4,
    );
    assert!(rig.position(parts)[0] > 1.0);
    assert_near(distance(rig.position(parts), [1.5, 0.0, 0.0]), 1.5, 1e-4);
}

#[test]
fn shapes_that_cannot_be_built_say_why() {
    let refusal = |body: Body| Blueprint::new(&body, &Material::default()).unwrap_err().message;
    let hull = |points: Vec<[f32; 3]>| refusal(shaped(Shape::Hull { points }, [0.0; 3]));
    assert!(hull(vec![[0.0; 3]; 3]).contains("from 4"));
    assert!(hull(vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 1.0], [1.0; 3]]).contains("one plane"));
    assert!(hull(vec![[1.0; 3]; 9]).contains("one plane"));
    assert!(refusal(shaped(drum(200), [0.0; 3])).contains("256 corners"));
    assert!(refusal(compound(&[], [0.0; 3])).contains("at least one part"));
    assert!(refusal(ball(0.0, [0.0; 3])).contains("above zero") && refusal(cube([f32::NAN; 3])).contains("position"));
    let mesh = TriangleMesh::new([[[0.0; 3], [1.0; 3], [1.0, 0.0, 0.0]]]).unwrap();
    assert!(
        Blueprint::of_mesh(&Body::default(), &Material::default(), &mesh)
            .unwrap_err()
            .message
            .contains("cannot be dynamic")
    );
    assert!(TriangleMesh::new([[[0.0; 3]; 3]]).unwrap_err().contains("no triangles"));
}
