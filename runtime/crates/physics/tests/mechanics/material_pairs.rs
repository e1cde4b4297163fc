//! Pairs of materials that have values of their own.

use feelwright_physics::{Body, Material, MaterialPair, PairTable};

use crate::support::*;

fn made_of(material: &str, body: Body) -> Body {
    body.with(|body| body.material = material.to_owned())
}

/// A table whose only pair is metal and mud.
fn metal_and_mud(change: impl FnOnce(&mut MaterialPair)) -> PairTable {
    let mut pair = MaterialPair::new("metal", "mud");
    change(&mut pair);
    PairTable::new([&pair])
}

/// How high a ball rises after a drop of 2 m, if the ball's material has a restitution and the floor's has none.
fn rebound(ball_name: &str, restitution: f32, floor_name: &str, pairs: &PairTable) -> f32 {
    let mut sim = Simulation::new();
    sim.world.set_material_pairs(pairs);
    sim.add(made_of(floor_name, floor()));
    let body = sim.add_with_material(made_of(ball_name, ball(0.25, [0.0, 2.25, 0.0])), &bouncy(restitution));

    // The ball lands after 0.64 s.
    sim.run(0.7);
    let heights = sim.record(0.8, |sim| sim.position(body)[1] - 0.25);
    heights.into_iter().fold(0.0, f32::max)
}

#[test]
fn a_pair_stops_a_bounce_in_either_order_and_on_no_other_floor() {
    let pairs = metal_and_mud(|pair| pair.restitution = Some(0.0));

    assert_near(rebound("metal", 0.8, "mud", &pairs), 0.0, 0.002);
    assert_near(rebound("mud", 0.8, "metal", &pairs), 0.0, 0.002);
    assert_near(rebound("metal", 0.8, "stone", &pairs), 2.0 * 0.8 * 0.8, 0.01);
    assert_near(rebound("metal", 0.8, "metal", &pairs), 2.0 * 0.8 * 0.8, 0.01);
}

#[test]
fn a_pair_bounces_although_neither_material_does() {
    let pairs = metal_and_mud(|pair| pair.restitution = Some(0.5));

    assert_near(rebound("metal", 0.0, "mud", &pairs), 2.0 * 0.5 * 0.5, 0.01);
}

#[test]
fn what_a_pair_leaves_unset_follows_the_rule() {
    let pairs = metal_and_mud(|pair| pair.kinetic_friction = Some(0.1));

    assert_near(rebound("metal", 0.8, "mud", &pairs), 2.0 * 0.8 * 0.8, 0.01);
}

#[test]
fn a_pairs_kinetic_friction_slows_only_its_own_bodies() {
    let mut sim = Simulation::new();
    let pairs = metal_and_mud(|pair| pair.kinetic_friction = Some(0.1));
    sim.world.set_material_pairs(&pairs);
    sim.add(made_of("mud", floor()));
    let sliding = |z| cube([0.0, 0.5, z]).with_velocity([6.0, 0.0, 0.0]);
    let metal = sim.add(made_of("metal", sliding(0.0)));
    let wood = sim.add(made_of("wood", sliding(3.0)));

    sim.run(1.0);

    assert_near(sim.velocity(metal)[0], 6.0 - 0.1 * GRAVITY, 0.03);
    assert_near(sim.velocity(wood)[0], 6.0 - 0.5 * GRAVITY, 0.1);
}

#[test]
fn a_pairs_rolling_resistance_acts_as_a_materials_does() {
    let distance_rolled = |material: &Material, pairs: &PairTable| {
        let mut sim = Simulation::new();
        sim.world.set_material_pairs(pairs);
        sim.add(made_of("mud", floor()));
        let rolling = ball(0.5, [0.0, 0.5, 0.0]).with_velocity([3.0, 0.0, 0.0]);
        let body = sim.add_with_material(made_of("metal", rolling), material);
        sim.run(3.0);
        sim.position(body)[0]
    };
    let pairs = metal_and_mud(|pair| pair.rolling_resistance = Some(0.2));

    let by_pair = distance_rolled(&Material::default(), &pairs);
    let by_material = distance_rolled(&with_rolling_resistance(0.2), &PairTable::default());

    assert_eq!(by_pair, by_material);
}

#[test]
fn a_new_pair_lets_a_sleeping_body_slide() {
    // Gravity leans by a tangent of 0.3, which the default static friction of 0.6 holds.
    let mut sim = Simulation::with_solver(|solver| {
        solver.gravity = [3.0, -10.0, 0.0];
        solver.sleep.enabled = true;
    });
    sim.add(made_of("mud", floor()));
    let body = sim.add(made_of("metal", cube([0.0, 0.5, 0.0])));
    sim.run(2.0);
    assert!(sim.body(body).asleep);

    sim.world.set_material_pairs(&metal_and_mud(|pair| {
        pair.static_friction = Some(0.2);
        pair.kinetic_friction = Some(0.1);
    }));
    sim.run(1.0);

    assert_near(sim.velocity(body)[0], 3.0 - 0.1 * 10.0, 0.05);
}

/// The hash of a toppling pile of metal and mud, which is large enough to be shared between threads.
fn hash_of_pile(threads: usize, pairs: &PairTable) -> u64 {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| {
        let mut sim = Simulation::new();
        sim.world.set_material_pairs(pairs);
        sim.add(made_of("mud", floor()));
        for index in 0..512 {
            let [column, level, row] = [index % 8, index / 8 % 8, index / 64].map(|cell| cell as f32);
            let body = cube([1.02 * column + 0.2 * level, 0.6 + 1.05 * level, 1.02 * row]);
            sim.add(made_of(["metal", "mud", "wood"][index % 3], body));
        }
        sim.run(0.7);
        sim.world.state().hash()
    })
}

#[test]
fn pairs_give_one_result_at_any_thread_count() {
    let pairs = metal_and_mud(|pair| {
        pair.restitution = Some(0.4);
        pair.kinetic_friction = Some(0.05);
    });

    let on_one_thread = hash_of_pile(1, &pairs);

    assert_eq!(hash_of_pile(3, &pairs), on_one_thread);
    assert_ne!(hash_of_pile(1, &PairTable::default()), on_one_thread);
}

#[test]
fn a_pair_that_no_body_is_made_of_changes_no_bit() {
    let mut unused = MaterialPair::new("metal", "glass");
    unused.restitution = Some(0.9);

    assert_eq!(
        hash_of_pile(1, &PairTable::new([&unused])),
        hash_of_pile(1, &PairTable::default())
    );
}
