//! Ragdolls: going limp, getting up, following an animation with motors, and being knocked down.

use feelwright_runtime::{Command, Event};
use glam::Vec3;

use crate::common::{assert_above, assert_below, assert_near, max};
use crate::game::{Game, HERO, arena, pose_distance};
use crate::level::{Block, Level};

const TICK_RATE: f32 = 60.0;

/// The positions of the hero's joints without the root, which only marks the ground.
fn body_pose(game: &Game) -> Vec<Vec3> {
    game.joint_positions().split_off(1)
}

fn centroid(pose: &[Vec3]) -> Vec3 {
    pose.iter().sum::<Vec3>() / pose.len() as f32
}

/// How far a pose's outermost joint is from its centroid.
fn radius(pose: &[Vec3]) -> f32 {
    let centre = centroid(pose);
    max(pose.iter().map(|joint| joint.distance(centre)))
}

/// The furthest that any joint moves from one pose to the next.
fn largest_move(poses: &[Vec<Vec3>]) -> f32 {
    max(poses.array_windows().map(|[from, to]| pose_distance(from, to)))
}

#[test]
fn going_limp_in_mid_run_keeps_the_motion_even_past_a_limit() {
    // A running pose breaks these limits.
    let overrides = [
        "hero.ragdoll.limbs.shin_l.joint.limit=(0, 1)",
        "hero.ragdoll.limbs.shin_r.joint.limit=(0, 1)",
        "hero.ragdoll.limbs.thigh_l.joint.swing=1",
        "hero.ragdoll.recover_after=None",
    ];

    // Go limp at several phases of the stride.
    for ticks_of_running in [40, 47, 55, 63] {
        let mut game = Game::new("", &overrides);
        let previous = body_pose(game.stick(0.0, 1.0).step(ticks_of_running));
        let last_animated = body_pose(game.step(1));

        // The command itself moves nothing.
        game.go_limp();
        assert_below(pose_distance(&last_animated, &body_pose(&game)), 1e-3, "the pop");
        let poses = game.trace(300, body_pose);

        // In the first tick every joint keeps its velocity, and so the body keeps its running speed.
        let pairs = last_animated.iter().zip(&previous);
        let extrapolated: Vec<_> = pairs.map(|(last, previous)| 2.0 * *last - *previous).collect();
        let velocity = (centroid(&poses[0]) - centroid(&last_animated)) * TICK_RATE;
        assert_below(pose_distance(&poses[0], &extrapolated), 0.04, "the first tick's error");
        assert_near(velocity.z, 4.0, 0.5);

        // During the fall the ragdoll does not explode, come apart or pass through the floor.
        let floor_penetration = max(poses.iter().flatten().map(|joint| -joint.y)).max(0.0);
        assert_below(largest_move(&poses) * TICK_RATE, 14.0, "the fastest joint's speed");
        assert_near(max(poses.iter().map(|pose| radius(pose))), 1.0, 0.3);
        assert_near(floor_penetration, 0.0, 0.08);

        // The ragdoll comes to rest, lying down.
        assert_below(pose_distance(&poses[280], &poses[299]), 0.01, "the last movement");
        assert_below(centroid(&poses[299]).y, 0.3, "the height at rest");
    }
}

#[test]
fn a_lower_share_of_inherited_velocity_keeps_a_runners_legs_together_and_its_speed() {
    let bone = |game: &Game, name: &str| {
        let model = game.hero().model;
        let wanted = model.rig().skeleton().find(name).unwrap();
        let index = model.skin_joints().iter().position(|joint| *joint == wanted).unwrap();
        game.joint_positions()[index]
    };
    let stride = |game: &Game| bone(game, "foot_l") - bone(game, "foot_r");

    // Returns how fast the feet pass each other in the first tick, summed over several phases of the stride.
    let scissor_speed = |share: f32| {
        let mut sum = 0.0;
        for ticks_of_running in [40, 45, 50, 55] {
            let mut game = Game::new("", &[&format!("hero.ragdoll.inherit_velocity={share}")]);
            game.stick(0.0, 1.0).step(ticks_of_running);
            let stride_before = stride(&game);
            let centre_before = centroid(&body_pose(&game));

            game.go_limp().step(1);

            assert_near((centroid(&body_pose(&game)) - centre_before).z * TICK_RATE, 4.0, 0.5);
            sum += (stride(&game) - stride_before).length() * TICK_RATE;
        }
        sum
    };

    let whole = scissor_speed(1.0);
    assert_above(whole, 10.0, "the sum of the speeds");
    assert_near(scissor_speed(0.3) / whole, 0.3, 0.1);
    assert_near(scissor_speed(0.0) / whole, 0.0, 0.05);
}

#[test]
fn a_character_blends_back_to_its_animation_where_it_fell() {
    let mut game = Game::new("", &["hero.ragdoll.recover_after=Some(3)"]);
    game.stick(1.0, 0.0).step(40);
    game.go_limp().stick(0.0, 0.0).step(170);

    // Getting up starts 10 ticks from here.
    let poses = game.trace(70, body_pose);

    let lying = centroid(&poses[0]);
    let standing = centroid(&poses[69]);
    assert_near(largest_move(&poses), 0.0, 0.2);
    assert_below(lying.y, 0.3, "the height while lying");
    assert_above(standing.y, 0.8, "the height after getting up");
    assert!(game.is_grounded(), "the character is airborne");
    assert!(!game.hero().has_ragdoll_pose(), "the blend has not finished");
    assert_near(game.position().x, lying.x, 0.4);
}

#[test]
fn an_active_ragdoll_follows_the_animation_as_far_as_its_strength_goes() {
    let walk = |overrides: &[&str]| {
        let mut game = Game::new("", overrides);
        game.stick(0.0, 0.3).step(30).trace(90, Game::joint_positions)
    };
    let animated = walk(&[]);
    let tracking_error = |overrides: &[&str]| {
        let simulated = walk(overrides);
        let pairs = simulated.iter().zip(&animated);
        max(pairs.map(|(simulated, animated)| pose_distance(simulated, animated)))
    };

    let active = "hero.ragdoll.active.enabled=true";
    let strong = tracking_error(&[active]);
    let soft = tracking_error(&[active, "hero.ragdoll.active.stiffness=2"]);
    let weak = tracking_error(&[active, "hero.ragdoll.active.max_torque=1"]);

    assert_below(strong, 0.12, "the error at the default strength");
    assert_above(soft, 2.0 * strong, "the error at a low stiffness");
    assert_above(weak, 0.5, "the error at a low torque");
}

#[test]
fn a_mask_leaves_the_rest_of_the_body_on_its_animation() {
    let weak_upper_body = [
        "hero.ragdoll.active.enabled=true",
        "hero.ragdoll.active.max_torque=1",
        r#"hero.ragdoll.active.mask="Upper body""#,
    ];

    let masked = Game::new("", &weak_upper_body).step(120).joint_positions();
    let animated = Game::new("", &[]).step(120).joint_positions();

    // Joints below 0.6 m are outside the mask, and must not move at all. The others sag.
    let mut lower_joints = 0;
    let mut sag = 0.0_f32;
    for (masked, animated) in masked.into_iter().zip(animated) {
        if animated.y < 0.6 {
            assert_eq!(masked, animated);
            lower_joints += 1;
        } else {
            sag = sag.max(masked.distance(animated));
        }
    }
    assert!(lower_joints >= 4, "only {lower_joints} joints are below 0.6 m");
    assert_above(sag, 0.2, "the upper body's sag");
}

#[test]
fn a_hard_blow_knocks_a_character_over_and_a_soft_one_does_not() {
    let has_just_been_knocked = |game: &Game| {
        let events = game.world.events();
        events.iter().any(|event| matches!(event, Event::Knocked(_)))
    };

    for (speed, should_fall) in [(2.0, false), (10.0, true)] {
        let ball = r#""ball": (shape: Sphere(radius: 0.2), mass: Some(30.0), position: (-0.8, 1.3, 0.0))"#;
        let mut game = Game::new(ball, &["hero.ragdoll.knocked_by=Some(150)"]);
        game.command(Command::SetVelocity {
            body: "ball".into(),
            velocity: [speed, 0.0, 0.0],
        });

        let was_knocked = game.trace(60, has_just_been_knocked).contains(&true);

        assert_eq!(was_knocked, should_fall, "at {speed} m/s");
        if should_fall {
            assert_above(game.position().x, 0.5, "the distance thrown");
        }
    }
}

#[test]
fn a_sleeping_box_falls_when_its_floor_is_edited_away() {
    let body = r#""box": (shape: Box(size: (1.0, 1.0, 1.0)), position: (3.0, 0.5, 0.0))"#;
    let box_status = |game: &Game| game.world.body("box").unwrap().status;
    let mut game = Game::new(body, &[]);
    game.step(120);
    assert!(box_status(&game).asleep, "the box is still awake");

    // Lower the floor by 1 m.
    game.world.apply(&arena(body, &["bodies.floor.position=(0, -1.5, 0)"]));
    let fall = game.trace(60, box_status);

    // A free fall of 1 m takes 0.45 s, so the box must have started at once.
    assert!(!fall[0].asleep, "the edit did not wake the box");
    let ticks_falling = fall.iter().filter(|status| status.pose.position[1] > -0.499).count();
    assert_near(ticks_falling as f32 / TICK_RATE, 0.45, 0.017);
}

/// A game in which a roof of some width has come down over the limp hero, who has then been told to get up.
fn told_to_get_up_under_roof(width: f32) -> Game {
    let overrides = [
        "characters.mannequin.ragdoll.recover_after=None",
        r#"lifts={"lift": (body: "roof", travel: (0, -1, 0), duration: 0.1, pause: 1.5)}"#,
    ];
    let roof = Block::new([width, 0.1, 20.0], [0.0, 2.25, 0.0]);
    let level = Level::default()
        .with_static(&[Block::floor()], true)
        .with_moving("roof", &[roof], Vec3::ZERO, 0.0);
    let mut game = level.start(60, &overrides);

    game.go_limp().step(100).command(Command::SetLimp {
        character: HERO.into(),
        limp: false,
    });
    game
}

#[test]
fn a_ragdoll_under_an_overhang_gets_up_beside_it() {
    let mut game = told_to_get_up_under_roof(1.2);

    assert!(!game.hero().limp);
    assert_above(game.position().x.abs(), 0.9, "the distance from the middle of the roof");

    game.stick(0.0, 1.0).step(80);
    assert_near(game.position().y, 0.0, 1e-3);
    assert_above(game.position().z, 1.0, "the distance walked");
}

#[test]
fn a_ragdoll_with_no_room_to_stand_stays_down() {
    let mut game = told_to_get_up_under_roof(20.0);

    game.step(5);

    assert!(game.hero().limp);
}
