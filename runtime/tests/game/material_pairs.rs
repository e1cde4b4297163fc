//! Pairs of materials in a scene: their errors, overrides, reloads and replays.

use feelwright_runtime::{Command, Settings, World};

use crate::common::{
    assert_above, assert_below, assert_mentions, body_position, sample_files, step, try_scene_among, world_after,
};
use crate::fixture::{assert_replays, order, set};

/// A metal ball above mud, and a metal crate that friction holds against a leaning gravity.
const YARD: &str = r#"
    physics: (gravity: (3, -10, 0)),
    materials: {"metal": (restitution: 0.8), "mud": ()},
    bodies: {
        "floor": (kind: Static, shape: Box(size: (200, 1, 200)), material: "mud", position: (0, -0.5, 0)),
        "ball": (shape: Sphere(radius: 0.25), material: "metal", position: (0, 2.25, 5)),
        "crate": (material: "metal", position: (0, 0.5, 0)),
    },"#;
const THUD: &str = r#""thud": (first: "mud", second: "metal", restitution: Some(0))"#;
const SLICK: &str = r#""slick": (first: "metal", second: "mud", static_friction: Some(0), kinetic_friction: Some(0))"#;

fn try_yard(pairs: &str, overrides: &[&str]) -> Result<Settings, String> {
    let fields = format!("{YARD} material_pairs: {{{pairs}}}");
    try_scene_among(sample_files(), &fields, overrides).map_err(|problems| problems.to_string())
}

fn yard(pairs: &str) -> Settings {
    try_yard(pairs, &[]).unwrap()
}

#[test]
fn metal_does_not_bounce_on_mud_and_a_path_reaches_the_pair() {
    let height = |settings: &Settings| body_position(&world_after(60, settings), "ball")[1];
    let raised = try_yard(THUD, &["material_pairs.thud.restitution=Some(0.6)"]).unwrap();

    assert_above(height(&yard("")), 1.3, "the ball's height by the rule");
    assert_below(height(&yard(THUD)), 0.26, "its height with the pair");
    assert_above(height(&raised), 0.8, "its height with the pair's value raised");
}

#[test]
fn bad_names_and_a_second_entry_are_refused() {
    let error = |pairs: &str| try_yard(pairs, &[]).unwrap_err();

    assert_mentions(error(r#""a": (first: "metal", second: "mudd")"#), "`mudd`");
    assert_mentions(error(r#""a": (second: "mud")"#), "no material is chosen");
    assert_mentions(error(&format!("{THUD}, {SLICK}")), "already have the pair `thud`");
}

#[test]
fn a_reload_reaches_a_sleeping_body_and_its_take_replays() {
    let mut world = World::recording(&yard(""));
    step(&mut world, 90);
    assert!(world.body("crate").unwrap().status.asleep);

    world.apply(&yard(SLICK));
    step(&mut world, 60);

    assert_above(body_position(&world, "crate")[0], 1.4, "the crate's slide");
    assert_replays(&world, &yard(""));
}

#[test]
fn an_overridden_pair_replays_from_snapshots_and_takes() {
    let settings = yard(THUD);
    let mut world = World::recording(&settings);
    step(&mut world, 50);
    set(&mut world, "material_pairs.thud.static_friction", "Some(0.1)");
    set(&mut world, "material_pairs.thud.kinetic_friction", "Some(0.1)");
    step(&mut world, 40);

    assert_above(body_position(&world, "crate")[0], 0.3, "the crate's slide");
    assert_replays(&world, &settings);
}

#[test]
fn a_snapshot_brings_its_pairs_to_another_world() {
    let mut slick = world_after(20, &yard(SLICK));
    let mut other = world_after(90, &yard(THUD));

    other.restore(&slick.snapshot());
    step(&mut slick, 60);
    step(&mut other, 60);

    assert_eq!(other.hash(), slick.hash());
}

#[test]
fn a_ragdolls_limbs_are_known_by_their_materials_name() {
    let hero = r#"characters: {"hero": (from: "presets/characters/mannequin.ron", ragdoll: (material: "metal"))}"#;
    let settings = try_scene_among(sample_files(), &format!("{YARD} {hero}"), &[]).unwrap();
    let mut world = World::new(&settings);
    order(
        &mut world,
        Command::SetLimp {
            character: "hero".into(),
            limp: true,
        },
    );
    step(&mut world, 2);
    let hero = world.character("hero").unwrap();

    let limb = hero.bodies().find(|body| Some(*body) != hero.capsule()).unwrap();

    assert_eq!(world.physics().blueprint(limb).unwrap().body().material, "metal");
}
