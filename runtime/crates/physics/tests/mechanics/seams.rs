use feelwright_physics::*;

use crate::rig::*;

/// Each lies on the ground at height zero.
fn sliders() -> [Body; 5] {
    let at = |y| [-15.1, y, 0.03];
    [
        cube(at(0.5)),
        ball(0.3, at(0.3)),
        capsule(0.3, 1.0, at(0.3)).turned([0.0, 0.0, 90.0]),
        hull_block([0.6; 3], at(0.3)).turned([0.0, 30.0, 0.0]),
        capsule(0.2, 0.6, at(0.2)).turned([90.0, 0.0, 0.0]),
    ]
}

/// Slides each shape over some ground at speeds from a crawl up. Nothing may slow it, lift it or turn it aside.
fn glide(ground: impl Fn(&mut Rig, &Material)) {
    let ice = rough(0.0, 0.0);
    for (shape, body) in sliders().into_iter().enumerate() {
        for speed in [0.3, 3.0, 25.0] {
            let mut rig = Rig::new();
            ground(&mut rig, &ice);
            let velocity = [speed, 0.0, speed * 0.07];
            let body = rig.add_of(body.clone().moving(velocity), &ice);
            let worst = most(rig.watch((25.0 / speed).min(6.0), |rig| distance(rig.velocity(body), velocity)));
            assert!(worst < 0.02, "shape {shape} at {speed} m/s is off by {worst} m/s");
        }
    }
}

fn tiles() -> Vec<Body> {
    (-18..18_i8)
        .flat_map(|x| (-1..4_i8).map(move |z| cube([x.into(), -0.5, f32::from(z) - 0.5])))
        .collect()
}

#[test]
fn nothing_snags_between_abutting_boxes() {
    glide(|rig, ice| tiles().into_iter().for_each(|tile| _ = rig.add_of(tile.fixed(), ice)));
}

#[test]
fn nothing_snags_between_the_parts_of_a_compound() {
    glide(|rig, ice| _ = rig.add_of(compound(&tiles(), [0.0; 3]).fixed(), ice));
}

#[test]
fn nothing_snags_on_the_inner_edges_of_a_mesh() {
    for cell in [0.25, 2.0] {
        glide(|rig, ice| _ = rig.add_terrain(cell, |_, _| 0.0, ice));
    }
}

#[test]
fn a_box_slides_over_a_row_of_loose_crates() {
    let (mut rig, ice) = (Rig::new(), rough(0.0, 0.0));
    rig.add(floor());
    (0..12_u8).for_each(|x| _ = rig.add(cube([x.into(), 0.5, 0.0])));
    let body = rig.add_of(block([0.5; 3], [0.0, 1.25, 0.0]).moving([4.0, 0.0, 0.0]), &ice);
    rig.run(2.5);
    assert_near(distance(rig.velocity(body), [4.0, 0.0, 0.0]), 0.0, 0.05);
}

#[test]
fn a_ball_that_lands_beside_a_seam_bounces_straight_up() {
    for (offset, mesh) in [0.0, 0.004, 0.03, 0.1]
        .into_iter()
        .flat_map(|offset| [(offset, false), (offset, true)])
    {
        let mut rig = Rig::new();
        match mesh {
            true => _ = rig.add_terrain(0.5, |_, _| 0.0, &bouncy(0.0)),
            false => tiles().into_iter().for_each(|tile| _ = rig.add(tile.fixed())),
        }
        let start = [0.5 + offset, 2.3, offset];
        let body = rig.add_of(ball(0.3, start), &bouncy(0.8));
        assert_near(peaks(&rig.watch(1.5, |rig| rig.position(body)[1] - 0.3))[0], 1.28, 0.02);
        assert_near(rig.position(body)[0], start[0], 0.002);
    }
}

#[test]
fn a_real_step_and_a_meshs_wall_still_stop_a_box() {
    for mesh in [false, true] {
        let (mut rig, ice) = (Rig::new(), rough(0.0, 0.0));
        match mesh {
            true => _ = rig.add_terrain(0.125, |x, _| if x > 2.01 { 30.0 } else { 0.0 }, &ice),
            false => [floor(), block([4.0, 0.06, 4.0], [4.0, 0.0, 0.0]).fixed()]
                .into_iter()
                .for_each(|it| _ = rig.add_of(it, &ice)),
        }
        let body = rig.add_of(block([1.0, 0.2, 1.0], [0.0, 0.1, 0.0]).moving([1.0, 0.0, 0.0]), &ice);
        rig.run(3.0);
        assert!(rig.position(body)[0] < 1.51, "{mesh} {:?}", rig.body(body));
    }
}

#[test]
fn a_ball_rolls_over_hills_of_triangles_without_sinking_or_gaining_energy() {
    let (mut rig, hills) = (Rig::new(), |x: f32, z: f32| {
        0.3 * (x * 0.8).cos() + 0.05 * z * z - 0.1 * x
    });
    rig.add_terrain(0.25, hills, &Material::default());
    let body = rig.add(ball(0.4, [-15.5, hills(-15.5, 0.5) + 0.41, 0.5]).moving([2.0, 0.0, 0.0]));
    let start = rig.energy();
    for (energy, [x, y, z]) in rig.watch(6.0, |rig| (rig.energy(), rig.position(body))) {
        assert!(
            energy <= start * 1.000_001 && y - hills(x, z) > 0.39,
            "{energy} of {start} at {x} {y} {z}"
        );
    }
    assert!(rig.position(body)[0] > 0.0);
}
