//! Foot IK on slopes, stairs and platforms.

use feelwright_runtime::commands::{HostMove, PlaceCharacter};
use feelwright_runtime::{HostMotion, Settings, World};
use glam::Vec3;

use crate::common::{assert_above, assert_below, assert_near, step, world_after};
use crate::fixture::{assert_replays, order, set};
use crate::stage::{FLOOR, bone, bone_of, on_floor, sole_gap, steer, try_stage};

const FOOT_IK: &str = "foot_ik: (enabled: true),";

/// A slope that rises to the hero's left, through the origin.
fn slope(degrees: f32, hero: &str) -> Settings {
    let (sine, cosine) = degrees.to_radians().sin_cos();
    let [x, y] = [0.5 * sine, -0.5 * cosine];
    let ground = format!(
        r#""slope": (kind: Static, shape: Box(size: (40, 1, 40)), position: ({x}, {y}, 0), rotation: (0, 0, {degrees}))"#
    );
    try_stage(&ground, &format!("position: (0, 0.1, 0), {hero}"), "").unwrap()
}

/// A floor, with a step of 20 cm under the hero's left foot.
fn kerb(hero: &str) -> Settings {
    let kerb = r#""kerb": (kind: Static, shape: Box(size: (2, 0.2, 4)), position: (1, 0.1, 0))"#;
    try_stage(
        &format!("{FLOOR} {kerb}"),
        &format!("position: (0, 0.2, 0), {hero}"),
        "",
    )
    .unwrap()
}

#[track_caller]
fn assert_on_ground(world: &World) {
    assert_near(sole_gap(world, "hero", "l"), 0.0, 0.004);
    assert_near(sole_gap(world, "hero", "r"), 0.0, 0.004);
}

/// The furthest that the left toe gets from its spot, while it bears the weight in any plant of a run.
fn worst_slide(settings: &Settings) -> f32 {
    let mut world = World::new(settings);
    steer(&mut world, [0.0, 1.0]);
    step(&mut world, 60);

    let mut landing = None;
    let mut worst = 0.0_f32;
    for _ in 0..120 {
        world.step();
        let toe = bone(&world, "toe_l");
        let [is_planted, _] = world.character("hero").unwrap().planted_feet().unwrap();
        let is_down = is_planted && sole_gap(&world, "hero", "l") < 0.012 && bone(&world, "foot_l").y > 0.11;
        landing = is_down.then(|| landing.unwrap_or(toe));
        worst = worst.max(landing.map_or(0.0, |landing| (toe - landing).with_y(0.0).length()));
    }
    worst
}

#[test]
fn feet_lie_on_a_slope() {
    let level = world_after(90, &slope(0.0, FOOT_IK));
    let sloped = world_after(90, &slope(25.0, FOOT_IK));
    assert_on_ground(&sloped);

    for foot in ["foot_l", "foot_r"] {
        let tilt = bone_of(&sloped, "hero", foot).1 * bone_of(&level, "hero", foot).1.inverse();
        assert_near((tilt * Vec3::Y).x, -25_f32.to_radians().sin(), 0.01);
    }
}

#[test]
fn a_foot_tilts_no_further_than_its_limit() {
    let level = world_after(90, &slope(0.0, FOOT_IK));
    let sloped = world_after(90, &slope(30.0, "foot_ik: (enabled: true, max_tilt: 10)"));
    let turn = |world| bone_of(world, "hero", "foot_l").1;
    assert_near(turn(&sloped).angle_between(turn(&level)).to_degrees(), 10.0, 0.5);
}

#[test]
fn the_pelvis_drops_to_let_a_foot_down_a_step() {
    let plain = world_after(60, &kerb(""));
    let placed = world_after(60, &kerb(FOOT_IK));
    assert_above(sole_gap(&plain, "hero", "r"), 0.19, "the gap without foot IK");
    assert_on_ground(&placed);
    assert_near(bone(&plain, "hips").y - bone(&placed, "hips").y, 0.2, 0.03);

    for (upper, lower) in [("thigh_l", "shin_l"), ("shin_l", "foot_l"), ("hips", "thigh_r")] {
        let length = |world| bone(world, upper).distance(bone(world, lower));
        assert_near(length(&placed), length(&plain), 1e-4);
    }
    assert_above(bone(&placed, "shin_l").z, 0.15, "how far the bent knee is ahead");
}

#[test]
fn the_feet_are_placed_before_the_first_tick_and_straight_after_a_teleport() {
    let mut world = World::new(&kerb(FOOT_IK));
    assert_on_ground(&world);
    order(&mut world, PlaceCharacter::new("hero", [-20.0, 0.0, 0.0], 90.0));
    assert_on_ground(&world);
}

#[test]
fn the_weight_scales_the_correction() {
    let full_gap = sole_gap(&world_after(60, &kerb("")), "hero", "r");
    let half = world_after(60, &kerb("foot_ik: (enabled: true, weight: 0.5)"));
    assert_near(sole_gap(&half, "hero", "r"), full_gap / 2.0, 0.005);
}

#[test]
fn a_planted_foot_is_locked_when_the_clip_is_too_slow() {
    let runner = |lock| {
        on_floor(&format!(
            "controller: (top_speed: 5), foot_ik: (enabled: true, lock: {lock})"
        ))
    };
    assert_above(worst_slide(&runner(false)), 0.05, "the slide without the lock");
    assert_below(worst_slide(&runner(true)), 0.005, "the slide with the lock");
}

#[test]
fn feet_step_back_under_a_character_that_has_stopped() {
    let stopped = |hero| {
        let mut world = World::new(&on_floor(hero));
        steer(&mut world, [1.0, 0.0]);
        step(&mut world, 50);
        steer(&mut world, [0.0, 0.0]);
        step(&mut world, 120);
        world
    };
    let [plain, placed] = ["", FOOT_IK].map(stopped);
    assert_eq!(placed.character("hero").unwrap().planted_feet(), Some([true; 2]));
    for foot in ["foot_l", "foot_r"] {
        assert_below(bone(&placed, foot).distance(bone(&plain, foot)), 0.065, foot);
    }
}

#[test]
fn planted_feet_stand_on_the_treads_up_and_down_a_flight_at_any_tick_rate() {
    // Six stairs of 15 cm go up to a landing, and six come down from it.
    let mut bodies = FLOOR.to_owned();
    for stair in 0..6 {
        let size = format!("(4, {}, {})", 0.3 * (stair + 1) as f32, 6.0 - 0.8 * stair as f32);
        bodies += &format!(r#""stair {stair}": (kind: Static, shape: Box(size: {size}), position: (0, 0, 4)),"#);
    }

    for tick_rate in [30, 60, 120] {
        let settings = try_stage(&bodies, FOOT_IK, &format!("tick_rate: {tick_rate}")).unwrap();
        let mut world = World::new(&settings);
        steer(&mut world, [0.0, 0.35]);

        let mut gaps = Vec::new();
        for _ in 0..7 * tick_rate {
            world.step();
            let planted = world.character("hero").unwrap().planted_feet().unwrap();
            let sides = ["l", "r"]
                .into_iter()
                .zip(planted)
                .filter(|(_, is_planted)| *is_planted);
            gaps.extend(sides.map(|(side, _)| sole_gap(&world, "hero", side)));
        }
        assert_above(bone(&world, "hips").z, 7.5, "how far the hero has walked");
        assert_above(gaps.len(), 6 * tick_rate, "the number of planted feet");

        // A foot counts as planted from 3 cm up.
        let strays: Vec<_> = gaps.iter().filter(|gap| !(-0.01..0.035).contains(*gap)).collect();
        println!("{tick_rate} Hz: {} of {}: {strays:?}", strays.len(), gaps.len());
        assert_below(
            strays.len(),
            gaps.len() / 25,
            "the number of planted feet that are off their tread",
        );
    }
}

#[test]
fn feet_ride_a_platform_that_moves_and_turns() {
    let platform = r#""deck": (kind: Kinematic, shape: Box(size: (8, 1, 8)), position: (1, -0.5, 0),
        velocity: (2, 1.5, 0), angular_velocity: (0, 40, 0))"#;
    let mut world = world_after(30, &try_stage(platform, FOOT_IK, "").unwrap());
    let on_deck = |world: &World| {
        let deck = world.body("deck").unwrap().status.pose;
        glam::Quat::from_array(deck.rotation).inverse() * (bone(world, "toe_l") - Vec3::from(deck.position))
    };

    let start = on_deck(&world);
    for _ in 0..120 {
        world.step();
        assert_on_ground(&world);
        assert_below(on_deck(&world).distance(start), 0.004, "the foot's move over the deck");
    }
}

#[test]
fn feet_ride_a_conveyor() {
    let belt = r#""belt": (kind: Static, shape: Box(size: (40, 1, 8)), position: (0, -0.5, 0), conveyor_speed: 0.4)"#;
    let [plain, placed] = ["", FOOT_IK].map(|hero| world_after(120, &try_stage(belt, hero, "").unwrap()));
    assert_near(bone(&placed, "foot_l").x, bone(&plain, "foot_l").x, 0.02);
}

#[test]
fn the_correction_goes_in_the_air() {
    let in_the_air = |hero| {
        let mut world = world_after(30, &kerb(hero));
        let handle = world.character("hero").unwrap().handle;
        world.press(handle, "Jump", true).unwrap();
        step(&mut world, 24);
        world
    };
    let [plain, placed] = ["", FOOT_IK].map(in_the_air);
    assert_eq!(placed.character("hero").unwrap().planted_feet(), Some([false; 2]));
    for name in ["hips", "foot_l", "foot_r"] {
        assert_below(bone(&placed, name).distance(bone(&plain, name)), 0.003, name);
    }
}

#[test]
fn a_character_that_the_game_moves_has_its_feet_placed_across_a_teleport() {
    let mut world = World::new(&kerb(FOOT_IK));
    for position in [[0.0, 0.2, 0.0], [-50.0, 0.0, 0.0], [0.0, 0.2, 0.0]] {
        order(
            &mut world,
            HostMove::new("hero", HostMotion::new(position, 0.0, [0.0; 3], true)),
        );
        world.step();
        assert_on_ground(&world);
    }
}

#[test]
fn foot_ik_replays_and_leaves_nothing_in_the_hash_once_it_is_off() {
    let settings = kerb("");
    let mut world = World::recording(&settings);
    let mut plain = World::new(&settings);
    set(&mut world, "characters.hero.foot_ik.enabled", "true");
    for each in [&mut world, &mut plain] {
        steer(each, [0.4, 1.0]);
        step(each, 90);
    }
    assert_ne!(world.hash(), plain.hash());

    set(&mut world, "characters.hero.foot_ik.enabled", "false");
    set(&mut plain, "characters.hero.foot_ik.enabled", "false");
    assert_eq!(world.hash(), plain.hash());
    assert_replays(&world, &settings);
}
