//! Props on bones.

use std::sync::Arc;

use feelwright_runtime::World;
use feelwright_runtime::animation::PoseScratch;
use feelwright_runtime::commands::SetVisible;
use glam::{Affine3A, Vec3};

use super::{doll_scene, hidden, playing, problem_with};
use crate::common::{assert_mentions, step, world_after};
use crate::fixture::{assert_replays, order, set};

fn with_torch(fields: &str) -> String {
    format!(r#"props: {{"torch": (model: "other.gltf", bone: "hand", {fields})}}"#)
}

#[track_caller]
fn assert_prop_point(world: &World, in_prop: Vec3, expected: [f32; 3]) {
    let doll = world.character("doll").unwrap();
    let prop = doll.props().next().unwrap();
    let placement = prop.placement(doll.placement(1.0), doll.joints(1.0, &mut PoseScratch::default()));
    let point = Affine3A::from_cols_array_2d(&placement).transform_point3(in_prop);
    assert!(point.abs_diff_eq(expected.into(), 1e-4), "{point} is not {expected:?}");
}

#[test]
fn a_prop_is_placed_in_metres_along_its_bone_whatever_the_scales() {
    let torch = with_torch("offset: (0.5, 0, 0), rotation: (90, 0, 0), scale: 3");
    let world = World::new(&doll_scene(&format!("position: (10, 0, 0), scale: 2, {torch}")));

    // The hand is at (12, 2, 0), and its X is the world's -Z. The prop's Y is turned to the hand's Z, the world's X.
    assert_prop_point(&world, Vec3::ZERO, [12.0, 2.0, -0.5]);
    assert_prop_point(&world, Vec3::Y, [15.0, 2.0, -0.5]);
}

#[test]
fn a_prop_follows_its_bone_through_a_clip() {
    let fields = format!(
        r#"graph: (states: {{"only": {}}}), {}"#,
        playing("Wave"),
        with_torch("")
    );

    let world = world_after(30, &doll_scene(&fields));

    assert_prop_point(&world, Vec3::ZERO, [1.0, 1.5, 0.0]);
}

#[test]
fn a_prop_is_shown_and_moved_by_commands_and_the_take_replays() {
    let settings = doll_scene(&with_torch("hidden: true"));
    let mut world = World::recording(&settings);
    let is_visible = |world: &World| world.character("doll").unwrap().props().next().unwrap().is_visible;
    assert_eq!(hidden(&world), ["torch"]);
    assert!(!is_visible(&world));

    step(&mut world, 2);
    order(&mut world, SetVisible::new("doll", "torch", true));
    set(&mut world, "characters.doll.props.torch.offset", "(0, 1, 0)");
    step(&mut world, 20);

    assert!(is_visible(&world));
    assert_prop_point(&world, Vec3::ZERO, [1.0, 2.0, 0.0]);
    assert_replays(&world, &settings);
}

#[test]
fn a_running_world_takes_a_new_version_of_a_prop() {
    let model_of = |world: &World| Arc::clone(world.character("doll").unwrap().props().next().unwrap().model);
    let mut world = World::new(&doll_scene(&with_torch("")));
    assert_eq!(model_of(&world).mesh_names(), ["Face", "Teeth", "Sword", "Shield"]);

    let mut edited = super::doll();
    edited["nodes"][4]["name"] = "Flame".into();
    let files = super::files_of(&super::doll(), &edited);
    world.apply(&super::try_doll_scene(files, &with_torch(""), "").unwrap());

    assert_eq!(model_of(&world).mesh_names(), ["Face", "Teeth", "Flame", "Shield"]);
}

#[test]
fn a_faulty_prop_is_refused_with_the_cause() {
    let cases = [
        (r#""torch": (bone: "hand")"#, "no model is chosen"),
        (r#""torch": (model: "gone.glb")"#, "gone.glb"),
        (r#""torch": (model: "other.gltf", bone: "hnad")"#, "`hnad`"),
        (r#""Sword": (model: "other.gltf")"#, "a mesh called `Sword` too"),
    ];
    for (prop, cause) in cases {
        assert_mentions(problem_with(&format!("props: {{{prop}}}")), cause);
    }
}
