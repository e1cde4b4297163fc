//! Two-bone IK and look-at, and the targets that they follow.

use feelwright_runtime::animation::PoseScratch;
use feelwright_runtime::commands::{RemoveCharacter, SetPoseTarget, SpawnCharacter};
use feelwright_runtime::{Command, CommandErrorKind, SaveGame, World};
use glam::Vec3;

use crate::common::{assert_above, assert_below, assert_mentions, assert_near, step, world_after};
use crate::fixture::{assert_replays, order, refusal, set};
use crate::stage::{FLOOR, bone, bone_of, on_floor, steer, try_stage};

/// A point that the hero's left hand can reach.
const NEAR: Vec3 = Vec3::new(0.25, 1.3, 0.35);
const AT_NEAR: &str = "target: Point(position: (0.25, 1.3, 0.35))";

fn arm(fields: &str) -> String {
    format!(r#"two_bone_ik: {{"arm": (bone: "hand_l", {fields})}},"#)
}

fn look(fields: &str) -> String {
    format!(r#"look_at: {{"look": ({fields})}},"#)
}

fn posed(hero: &str) -> World {
    world_after(10, &on_floor(hero))
}

/// The way that the hero's face points. The mannequin's bones have the model's axes in the rest pose.
fn gaze(world: &World) -> Vec3 {
    bone_of(world, "hero", "head").1 * Vec3::Z
}

fn degrees_off(world: &World, target: Vec3) -> f32 {
    gaze(world).angle_between(target - bone(world, "head")).to_degrees()
}

#[test]
fn a_hand_reaches_a_point_and_the_bones_keep_their_lengths() {
    let plain = posed("");
    let reaching = posed(&arm(AT_NEAR));
    assert_below(bone(&reaching, "hand_l").distance(NEAR), 1e-4, "the hand's miss");
    for (upper, lower) in [("upper_arm_l", "forearm_l"), ("forearm_l", "hand_l")] {
        let length = |world| bone(world, upper).distance(bone(world, lower));
        assert_near(length(&reaching), length(&plain), 1e-4);
    }
    assert_eq!(bone(&reaching, "hand_r"), bone(&plain, "hand_r"));
}

#[test]
fn an_arm_points_straight_at_a_target_that_is_out_of_reach() {
    let world = posed(&arm("target: Point(position: (5, 3, 5))"));
    let shoulder = bone(&world, "upper_arm_l");
    let line = (Vec3::new(5.0, 3.0, 5.0) - shoulder).normalize();
    assert_near((bone(&world, "hand_l") - shoulder).dot(line), 0.55, 1e-3);
}

#[test]
fn the_elbow_turns_to_the_pole() {
    let elbow = |pole: &str| bone(&posed(&arm(&format!("{AT_NEAR}, pole: Some({pole})"))), "forearm_l");
    assert_above(elbow("(0.2, 3, 0)").y, 1.5, "the height of a raised elbow");
    assert_below(elbow("(0.2, -3, 0)").y, 1.25, "the height of a lowered elbow");
}

#[test]
fn the_hand_can_keep_its_animated_rotation() {
    let turn = |hero: &str| bone_of(&posed(hero), "hero", "hand_l").1;
    let kept = turn(&arm(&format!("{AT_NEAR}, keep_rotation: true")));
    assert_below(kept.angle_between(turn("")), 0.002, "the turn of a kept hand");
    assert_above(
        turn(&arm(AT_NEAR)).angle_between(turn("")),
        0.5,
        "the turn of a free hand",
    );
}

#[test]
fn a_parameter_drives_the_weight() {
    let parameter = r#"graph: (parameters: {"grip": Float(value: 0, min: 0, max: 1)}),"#;
    let mut world = posed(&format!(
        r#"{parameter} {}"#,
        arm(&format!(r#"{AT_NEAR}, weight_by: "grip""#))
    ));
    let mut plain = posed("");
    assert_eq!(bone(&world, "hand_l"), bone(&plain, "hand_l"));

    let command = Command::SetFloat {
        character: "hero".into(),
        parameter: "grip".into(),
        value: 0.5,
    };
    order(&mut world, command);
    step(&mut world, 20);
    step(&mut plain, 20);
    let halfway = bone(&plain, "hand_l").midpoint(NEAR);
    assert_below(bone(&world, "hand_l").distance(halfway), 1e-3, "the hand's miss");
}

#[test]
fn a_hand_stays_on_a_moving_body_between_ticks() {
    let lever = r#""lever": (kind: Kinematic, sensor: true, position: (0.2, 1.2, 0.3), velocity: (0, 0.5, 0))"#;
    let hero = arm(r#"target: Body(body: "lever", offset: (0.1, 0, 0))"#);
    let world = world_after(20, &try_stage(&format!("{FLOOR} {lever}"), &hero, "").unwrap());

    for blend in [0.0, 0.4, 1.0] {
        let hero = world.character("hero").unwrap();
        let hand = hero.bone("hand_l", blend, &mut PoseScratch::default()).unwrap();
        let grip = Vec3::from(world.body("lever").unwrap().status.pose_at(blend).position) + Vec3::X * 0.1;
        assert_below(grip.distance(hand.position.into()), 1e-3, "the hand's miss");
    }
}

#[test]
fn a_hand_follows_the_characters_own_bone_while_it_runs() {
    let mut world = posed(&arm(r#"target: Bone(bone: "chest", offset: (0, 0, 0.25))"#));
    steer(&mut world, [1.0, 0.0]);
    for _ in 0..60 {
        world.step();
        let (chest, turn) = bone_of(&world, "hero", "chest");
        let grip = chest + turn * Vec3::Z * 0.25;
        assert_below(bone(&world, "hand_l").distance(grip), 1e-3, "the hand's miss");
    }
}

#[test]
fn the_head_faces_a_point_and_stays_level() {
    let world = posed(&look("target: Point(position: (3, 3, 3))"));
    assert_below(degrees_off(&world, Vec3::splat(3.0)), 0.1, "the gaze's miss");
    let ear_to_ear = bone_of(&world, "hero", "head").1 * Vec3::X;
    assert_below(ear_to_ear.y.abs(), 0.1, "the roll of the head");
}

#[test]
fn the_turn_is_shared_and_limited() {
    let plain = posed("");
    let world = posed(&look(
        "target: Point(position: (50, 1.6, 0)), max_angle: 60, bone_count: 3",
    ));
    assert_near(gaze(&world).angle_between(gaze(&plain)).to_degrees(), 60.0, 0.5);

    let turn_of = |name| {
        let [before, after] = [&plain, &world].map(|each| bone_of(each, "hero", name).1);
        before.angle_between(after).to_degrees()
    };
    assert_near(turn_of("neck"), 40.0, 1.0);
    assert_near(turn_of("chest"), 20.0, 1.0);
    assert_near(turn_of("spine"), 0.0, 0.1);
}

#[test]
fn the_head_does_not_flip_when_its_target_passes_behind() {
    let mut world = posed(&look("smoothing: 0"));
    for degrees in 0..360 {
        let before = gaze(&world);
        let (sine, cosine) = (degrees as f32).to_radians().sin_cos();
        order(
            &mut world,
            SetPoseTarget::new("hero", "look", Some([5.0 * sine, 1.6, 5.0 * cosine])),
        );
        world.step();
        assert_below(
            gaze(&world).angle_between(before).to_degrees(),
            4.0,
            "the turn in a tick",
        );
    }
}

#[test]
fn a_look_follows_another_character_and_fades_once_that_has_gone() {
    let mut world = posed(&look(r#"target: Bone(character: "other", bone: "head")"#));
    order(&mut world, SpawnCharacter::new("other", "other", [2.0, 0.0, 3.0], 0.0));
    step(&mut world, 60);
    let (face, _) = bone_of(&world, "other", "head");
    assert_below(degrees_off(&world, face), 0.5, "the gaze's miss");

    order(&mut world, RemoveCharacter::new("other"));
    world.step();
    assert_below(degrees_off(&world, face), 3.0, "the miss a tick later");
    step(&mut world, 29);
    assert_eq!(gaze(&world), gaze(&world_after(100, &on_floor(""))));
}

#[test]
fn the_games_point_overrules_the_authored_target_and_replays() {
    let settings = on_floor(&(arm(AT_NEAR) + &look("")));
    let mut world = World::recording(&settings);
    let point = [0.4, 1.1, 0.2];
    for tick in 0..300 {
        order(
            &mut world,
            SetPoseTarget::new("hero", "look", Some([tick as f32 * 0.01, 2.0, 3.0])),
        );
        world.step();
    }
    order(&mut world, SetPoseTarget::new("hero", "arm", Some(point)));
    set(&mut world, "characters.hero.look_at.look.weight", "0.5");
    world.step();
    assert_below(bone(&world, "hand_l").distance(point.into()), 1e-4, "the hand's miss");

    let save = SaveGame::parse(&world.save().text().unwrap()).unwrap();
    let (loaded, _) = World::from_save(&settings, &save).unwrap();
    assert_below(
        bone(&loaded, "hand_l").distance(point.into()),
        1e-4,
        "the miss once loaded",
    );

    order(&mut world, SetPoseTarget::new("hero", "arm", None));
    world.step();
    assert_below(
        bone(&world, "hand_l").distance(NEAR),
        1e-4,
        "the miss of the authored target",
    );
    assert_replays(&world, &settings);
}

#[test]
fn a_bad_target_is_refused() {
    let mut world = posed(&arm(""));
    let (kind, message) = refusal(&mut world, SetPoseTarget::new("hero", "arn", Some([0.0; 3])));
    assert_eq!(kind, CommandErrorKind::NotFound);
    assert_mentions(message, "`arm`");

    let (kind, _) = refusal(&mut world, SetPoseTarget::new("hero", "arm", Some([f32::NAN; 3])));
    assert_eq!(kind, CommandErrorKind::InvalidValue);
}

#[test]
fn a_target_on_the_limbs_own_root_gives_a_finite_pose() {
    let world = posed(&(arm(r#"target: Bone(bone: "upper_arm_l")"#) + &look(r#"target: Bone(bone: "head")"#)));
    assert!(bone(&world, "hand_l").is_finite());
    assert!(gaze(&world).is_finite());
}
