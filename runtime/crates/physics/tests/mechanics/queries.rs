use feelwright_physics::*;

use crate::rig::*;

#[test]
fn a_ray_meets_each_shape_at_its_surface() {
    let mut rig = Rig::new();
    let ground = rig.add_terrain(1.0, |x, _| 0.5 * x - 20.0, &Material::default());
    let at = |x| [x, 0.0, 0.0];
    let shapes = [
        (ball(0.5, at(0.0)), 0.5),
        (cube(at(2.0)), 0.5),
        (capsule(0.2, 1.0, at(4.0)), 0.7),
        (hull_block([1.0, 3.0, 1.0], at(6.0)), 1.5),
        (compound(&[cube([0.0; 3]), ball(0.3, [0.0, 2.0, 0.0])], at(8.0)), 2.3),
    ];
    for (body, top) in shapes {
        let (x, body) = (body.position[0], rig.add(body));
        let hit = rig
            .world
            .cast_ray([x, 10.0, 0.0], [0.0, -50.0, 0.0], &Filter::default())
            .unwrap();
        assert_eq!(hit.body, body);
        assert_near(
            distance(hit.point, [x, top, 0.0])
                + distance(hit.normal, [0.0, 1.0, 0.0])
                + (hit.distance + top - 10.0).abs(),
            0.0,
            1e-3,
        );
        assert_eq!(
            rig.world
                .cast_ray([x, 10.0, 0.0], [0.0, top - 9.99, 0.0], &Filter::default()),
            None
        );
    }
    let hit = rig
        .world
        .cast_ray([0.4, 10.0, 0.31], [0.0, -50.0, 0.0], &Filter::default())
        .unwrap();
    assert_eq!(hit.body, ground, "it passes the ball by 6 mm");
    assert_near(
        distance(hit.point, [0.4, -19.8, 0.31]) + distance(hit.normal, [-0.4472, 0.8944, 0.0]),
        0.0,
        2e-3,
    );
}

#[test]
fn a_sweep_stops_at_the_first_body_that_its_filter_sees() {
    let mut rig = Rig::new();
    let zone = rig.add(cube([2.0, 0.0, 0.0]).tweak(|it| it.sensor = true));
    let [near, middle, far] = [("a", 4.0), ("b", 6.0), ("c", 8.0)]
        .map(|(layer, x)| rig.add(cube([x, 1.0, 0.0]).tweak(|it| it.layer = layer.into())));
    let probe = Probe::new(&Shape::Capsule {
        radius: 0.25,
        length: 1.5,
    })
    .unwrap();
    let sweep = |change: &dyn Fn(&mut Filter)| {
        rig.world
            .sweep(&probe, Pose::at([0.0; 3]), [20.0, 0.0, 0.0], &with(change))
            .unwrap()
    };
    assert_near(sweep(&|_| {}).distance, 3.25, 1e-4);
    assert_eq!([sweep(&|_| {}).body, sweep(&|it| it.sensors = true).body], [near, zone]);
    assert_eq!(
        [
            sweep(&|it| it.except = vec![near]).body,
            sweep(&|it| it.mask = Mask::Only {
                layers: vec!["c".into()]
            })
            .body
        ],
        [middle, far]
    );
}

#[test]
fn an_overlap_lists_each_body_once_with_its_depth() {
    let mut rig = Rig::new();
    let ground = rig.add_terrain(0.25, |_, _| 0.0, &Material::default());
    let [inside, _] = [1.3, -1.6].map(|x| rig.add(cube([x, 0.9, 0.0])));
    let (probe, filter) = (Probe::new(&Shape::Sphere { radius: 1.0 }).unwrap(), Filter::default());
    let hits: Vec<_> = rig
        .world
        .overlaps(&probe, Pose::at([0.0, 0.9, 0.0]), &filter)
        .map(|it| (it.body, (it.distance * 1e3).round()))
        .collect();
    assert_eq!(hits, [(ground, -100.0), (inside, -200.0)]);
}
