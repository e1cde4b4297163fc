use feelwright_runtime::params::FileRef;
use feelwright_runtime::{Character, Command, Event, Loader, Scene, World};
use glam::Vec3;
use serde_json::json;

use super::{Game, HERO, apart, files, most, near, yard};

/// The mannequin, made 18 units tall and put under a node that scales it by 0.1.
fn giant() -> Vec<u8> {
    let glb = feelwright_assets::MANNEQUIN;
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    let (mut file, mut binary): (serde_json::Value, _) = (
        serde_json::from_slice(&glb[20..20 + length]).unwrap(),
        glb[20 + length..].to_vec(),
    );
    let number = |it: &serde_json::Value| it.as_u64().unwrap_or(0) as usize;
    let mut enlarge = |accessor: &serde_json::Value, width: usize, parts: std::ops::Range<usize>| {
        let accessor = &file["accessors"][number(accessor)];
        let view = &file["bufferViews"][number(&accessor["bufferView"])];
        let (start, stride) = (
            8 + number(&view["byteOffset"]) + number(&accessor["byteOffset"]),
            number(&view["byteStride"]).max(4 * width),
        );
        for at in (0..number(&accessor["count"]))
            .flat_map(|item| parts.clone().map(move |part| start + item * stride + 4 * part))
        {
            let enlarged = f32::from_le_bytes(binary[at..at + 4].try_into().unwrap()) * 10.0;
            binary[at..at + 4].copy_from_slice(&enlarged.to_le_bytes());
        }
    };
    enlarge(&file["skins"][0]["inverseBindMatrices"], 16, 12..15);
    file["meshes"][0]["primitives"]
        .as_array()
        .unwrap()
        .iter()
        .for_each(|it| enlarge(&it["attributes"]["POSITION"], 3, 0..3));
    let moves = file["nodes"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .filter_map(|it| it.get_mut("translation")?.as_array_mut());
    moves.flatten().for_each(|it| *it = json!(it.as_f64().unwrap() * 10.0));
    let (roots, count) = (
        file["scenes"][0]["nodes"].take(),
        file["nodes"].as_array().unwrap().len(),
    );
    file["nodes"]
        .as_array_mut()
        .unwrap()
        .push(json!({"name": "Armature", "scale": [0.1, 0.1, 0.1], "children": roots}));
    (file["scenes"][0]["nodes"], file["animations"]) = (json!([count]), json!([]));
    let mut text = serde_json::to_vec(&file).unwrap();
    text.resize(text.len().next_multiple_of(4), b' ');
    let [whole, own] = [20 + text.len() + binary.len(), text.len()].map(|it| (it as u32).to_le_bytes());
    [&glb[..8], &whole, &own, b"JSON", &text, &binary].concat()
}

#[test]
fn a_rig_under_a_scaled_parent_keeps_its_size_and_its_pose() {
    let (mut files, mut character, mut scene) = (files(), Character::default(), Scene::default());
    files.insert("giant.glb", giant());
    let mut loader = Loader::new(files);
    (character.model, scene.physics.gravity) = (FileRef("giant.glb".into()), [0.0; 3]);
    character.ragdoll.limbs = character.fit_limbs(&loader.model("giant.glb").unwrap());
    assert!(character.ragdoll.limbs.len() >= 11);
    scene.characters.insert(HERO, character);
    let mut game = Game(World::new(&loader.build(&scene).unwrap()));
    let before = game.joints();
    near(apart(&before, &game.limp(true).wait(1).joints()), 0.0, 1e-3);
    let (hero, mut poser) = (game.hero(), Default::default());
    let [low, high] = hero.model.bounds(hero.joints(1.0, &mut poser), |_| true).unwrap();
    near(high[1] - low[1], 1.8, 0.03);
}

/// Without the root, which only marks the ground.
fn flesh(game: &Game) -> Vec<Vec3> {
    game.joints().split_off(1)
}

fn middle(joints: &[Vec3]) -> Vec3 {
    joints.iter().sum::<Vec3>() / joints.len() as f32
}

#[test]
fn going_limp_in_mid_run_keeps_the_motion_even_past_a_limit() {
    let tight = ["shin_l", "shin_r"].map(|it| format!("~ragdoll.limbs.{it}.joint.limit=(0, 1)"));
    for phase in [40, 47, 55, 63] {
        let mut game = Game::new(
            "",
            &[
                &tight[0],
                &tight[1],
                "~ragdoll.limbs.thigh_l.joint.swing=1",
                "~ragdoll.recover_after=None",
            ],
        );
        let [earlier, before] = [flesh(game.stick(0.0, 1.0).wait(phase)), flesh(game.wait(1))];
        assert!(apart(&before, &flesh(game.limp(true))) < 1e-3);
        let poses = game.watch(300, flesh);
        let carried_on: Vec<_> = before
            .iter()
            .zip(&earlier)
            .map(|(now, was)| 2.0 * *now - *was)
            .collect();
        assert!(
            apart(&poses[0], &carried_on) < 0.04,
            "{}",
            apart(&poses[0], &carried_on)
        );
        near((middle(&poses[0]) - middle(&before)).z * 60.0, 4.0, 0.5);
        assert!(most(poses.windows(2).map(|it| apart(&it[0], &it[1]) * 60.0)) < 14.0);
        near(
            most(
                poses
                    .iter()
                    .flat_map(|pose| pose.iter().map(|it| it.distance(middle(pose)))),
            ),
            1.0,
            0.3,
        );
        near(most(poses.iter().flatten().map(|it| -it.y)).max(0.0), 0.0, 0.08);
        assert!(
            apart(&poses[280], &poses[299]) < 0.01 && middle(&poses[299]).y < 0.3,
            "it comes to rest"
        );
    }
}

#[test]
fn it_blends_back_to_its_animation_where_it_fell() {
    let mut game = Game::new("", &["~ragdoll.recover_after=Some(3)"]);
    let poses = game
        .stick(1.0, 0.0)
        .wait(40)
        .limp(true)
        .stick(0.0, 0.0)
        .wait(170)
        .watch(70, flesh);
    near(most(poses.windows(2).map(|it| apart(&it[0], &it[1]))), 0.0, 0.2);
    assert!(
        middle(&poses[0]).y < 0.3
            && middle(&poses[69]).y > 0.8
            && game.hero().grounded
            && !game.hero().has_ragdoll_pose()
    );
    near(game.at().x, middle(&poses[0]).x, 0.4);
}

#[test]
fn muscles_follow_the_animation_as_far_as_their_strength_goes() {
    let error = |set: &[&str]| {
        let [mut active, mut plain] =
            [&[&["~ragdoll.active.enabled=true"], set].concat()[..], &[]].map(|it| Game::new("", it));
        let [active, plain] = [&mut active, &mut plain].map(|it| it.stick(0.0, 0.3).wait(30).watch(90, Game::joints));
        most(active.iter().zip(&plain).map(|(one, other)| apart(one, other)))
    };
    let [strong, soft, weak] = [
        &[][..],
        &["~ragdoll.active.stiffness=2"],
        &["~ragdoll.active.max_torque=1"],
    ]
    .map(error);
    assert!(
        strong < 0.12 && soft > 2.0 * strong && weak > 0.5,
        "{strong} {soft} {weak}"
    );
}

#[test]
fn a_mask_leaves_the_rest_of_the_body_on_its_animation() {
    let set = [
        "~ragdoll.active.enabled=true",
        "~ragdoll.active.max_torque=1",
        r#"~ragdoll.active.mask="Upper body""#,
    ];
    let [part, plain] = [&set[..], &[]].map(|it| Game::new("", it).wait(120).joints());
    let (legs, rest): (Vec<_>, Vec<_>) = plain.iter().zip(&part).partition(|(plain, _)| plain.y < 0.6);
    assert!(
        legs.len() >= 4 && legs.iter().all(|(one, other)| one == other),
        "{legs:?}"
    );
    let sag = most(rest.iter().map(|(one, other)| one.distance(**other)));
    assert!(sag > 0.2, "{sag}");
}

#[test]
fn a_hard_blow_knocks_it_over_and_a_soft_one_does_not() {
    let is_knocked = |speed: f32| {
        let mut game = Game::new(
            r#""ball": (shape: Sphere(radius: 0.2), mass: Some(30.0), position: (-0.8, 1.3, 0.0))"#,
            &["~ragdoll.knocked_by=Some(150)"],
        );
        game.give(Command::SetVelocity {
            body: "ball".into(),
            velocity: [speed, 0.0, 0.0],
        });
        game.watch(60, |it| it.0.events().iter().any(|it| matches!(it, Event::Knocked(_))))
            .contains(&true)
            && game.at().x > 0.5
    };
    assert_eq!([2.0, 10.0].map(is_knocked), [false, true]);
}

#[test]
fn a_sleeping_box_falls_when_its_floor_is_edited_away() {
    let body = r#""box": (shape: Box(size: (1.0, 1.0, 1.0)), position: (3.0, 0.5, 0.0))"#;
    let (mut game, status) = (Game::new(body, &[]), |game: &Game| game.0.body("box").unwrap().status);
    assert!(status(game.wait(120)).asleep);
    game.0.apply(&yard(body, &["bodies.floor.position=(0, -1.5, 0)"]));
    let fall = game.watch(60, status);
    assert!(!fall[0].asleep);
    near(
        fall.iter().filter(|it| it.pose.position[1] > -0.499).count() as f32 / 60.0,
        0.45,
        0.017,
    );
}
