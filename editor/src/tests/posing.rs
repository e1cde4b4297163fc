//! Adding pose modifiers in the interface, and placing them by their handles.

use eframe::egui::vec2;
use feelwright_runtime::Command;
use feelwright_runtime::animation::PoseScratch;
use feelwright_runtime::posing::{FootIk, LookAt, PoseTarget, SpringChain, SpringCollider, TwoBoneIk};
use glam::Vec3;

use super::assertions::{assert_above, assert_below, assert_near};
use super::designer::Designer;
use crate::document::{Change, Edit, Project};

fn with_new(noun: &str, choice: &str) -> Designer {
    let mut designer = Designer::new();
    let button = format!("Add {noun}");
    designer
        .select("mannequin")
        .scroll_to(&button)
        .click(&button)
        .pick(choice);
    designer
}

fn point_of(target: PoseTarget) -> Vec3 {
    let PoseTarget::Point(point) = target else {
        panic!("{target:?} is not a point");
    };
    point.position.into()
}

/// A scene of two mannequins, the first of which has further fields.
fn pair(fields: &str, more: &str) -> String {
    format!(
        r#"Scene(version: 1,
            bodies: {{"floor": (kind: Static, shape: Box(size: (9, 1, 9)), position: (0, -0.5, 0))}},
            characters: {{
                "hero": (model: "mannequin.glb", {fields}),
                "friend": (model: "mannequin.glb", position: (1, 0, 1)),
            }}, {more})"#
    )
}

#[test]
fn a_hand_follows_the_handle_of_its_new_ik() {
    let mut designer = with_new("two-bone IK", "With hand_l");
    let target = |designer: &Designer| {
        let ik: TwoBoneIk = designer.value("characters.mannequin.two_bone_ik.hand_l reach");
        point_of(ik.target)
    };
    let first = target(&designer);

    designer.drag_by("Target of the two-bone IK", vec2(0.0, -30.0));
    assert_above(target(&designer).y, first.y + 0.05);
    designer.frames(10).assert_no_problems();

    let mannequin = designer.frame().character("mannequin").unwrap();
    let hand = mannequin.bone("hand_l", 1.0, &mut PoseScratch::default()).unwrap();
    assert_near(target(&designer).distance(hand.position.into()), 0.0, 0.002);
}

#[test]
fn a_new_look_at_has_a_target_to_drag() {
    let mut designer = with_new("look-at", "With head");
    let target = |designer: &Designer| {
        let look: LookAt = designer.value("characters.mannequin.look_at.head look");
        point_of(look.target)
    };
    let first = target(&designer);
    let pointer = designer.center("Target of the look-at") + vec2(60.0, 0.0);
    designer.drag_by("Target of the look-at", vec2(60.0, 0.0));
    assert_below(designer.center("Target of the look-at").distance(pointer), 3.0);
    assert_above(target(&designer).distance(first), 0.1);
    designer.assert_no_problems();
}

#[test]
fn a_spring_chain_and_its_collider_are_shaped_by_their_handles() {
    let mut designer = with_new("spring chain", "From forearm_r");
    designer.drag_by("Tip of the spring chain", vec2(0.0, 40.0));
    let chain: SpringChain = designer.value("characters.mannequin.spring_bones.forearm_r");
    assert!(chain.tip.is_some());

    designer
        .select("mannequin")
        .scroll_to("Add spring collider")
        .click("Add spring collider")
        .pick("On chest");
    designer.drag_by("Radius of the spring collider", vec2(40.0, 0.0));
    let collider: SpringCollider = designer.value("characters.mannequin.spring_colliders.chest");
    assert_ne!(collider.radius, SpringCollider::default().radius);
    designer.assert_no_problems();
}

#[test]
fn the_reach_of_foot_ik_and_a_pole_have_handles() {
    let fields = r#"foot_ik: (enabled: true), two_bone_ik: {"arm": (bone: "hand_l", pole: Some((0.5, 1, -0.5)))}"#;
    let (mut designer, _folder) = Designer::beside_mannequin(&pair(fields, ""));
    designer.select("hero").drag_by("Reach of foot IK", vec2(0.0, -20.0));
    assert_above(designer.value::<FootIk>("characters.hero.foot_ik").reach, 0.55);

    designer.scroll_to("arm").click("arm");
    designer.drag_by("Pole of the two-bone IK", vec2(0.0, -20.0));
    let ik: TwoBoneIk = designer.value("characters.hero.two_bone_ik.arm");
    assert_above(ik.pole.unwrap()[1], 1.05);
}

#[test]
fn renames_reach_targets_and_takes() {
    let fields = r#"look_at: {
        "glance": (target: Bone(character: "friend", bone: "head")),
        "stare": (target: Body(body: "floor")),
    }"#;
    let take = r#"takes: {"t": (end: 5, commands: [
        (tick: 1, command: SetPoseTarget(character: "hero", modifier: "glance", position: Some((0, 1, 1)))),
    ])}"#;
    let (_, folder) = Designer::beside_mannequin(&pair(fields, take));
    let mut project = Project::open(folder.path()).unwrap();

    for (path, name) in [
        ("characters.friend", "ally"),
        ("bodies.floor", "ground"),
        ("characters.hero.look_at.glance", "peek"),
    ] {
        let rename = Change::new("Rename", Edit::Rename(path.parse().unwrap(), name.to_owned()));
        project.apply(project.with_consequences(rename)).unwrap();
        let problems: Vec<_> = project.problems().collect();
        assert!(problems.is_empty(), "after renaming {path}: {problems:?}");
    }

    let command = &project.scene().takes.get("t").unwrap().commands[0].command;
    let Command::SetPoseTarget(target) = command else {
        panic!("{command:?} sets no target");
    };
    assert_eq!(target.modifier, "peek");
}

#[test]
fn switching_foot_ik_on_brings_the_playgrounds_foot_slide_under_2_cm() {
    let slide_with = |enabled: bool| {
        let mut project = Project::sample("presets/scenes/playground.ron").unwrap();
        let edit = Edit::set("characters.mannequin.foot_ik.enabled".parse().unwrap(), &enabled);
        project.apply(Change::new("Foot IK", edit)).unwrap();
        let mut designer = Designer::paused(project);
        designer.click("Metrics").frames(3);
        designer.number_after("The foot slide of mannequin is")
    };
    assert_above(slide_with(false), 10.0);
    assert_below(slide_with(true), 2.0);
}
