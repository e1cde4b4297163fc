//! A game's own changes to the pose in a frame.

use feelwright_runtime::animation::PoseScratch;
use feelwright_runtime::commands::RemoveCharacter;
use feelwright_runtime::{Frame, World};
use glam::{Quat, Vec3};

use crate::common::{assert_below, world_after};
use crate::fixture::order;
use crate::stage::{bone, on_floor};

fn drawn(frame: &Frame, name: &str) -> Vec3 {
    let hero = frame.characters().next().unwrap();
    hero.bone(name, 1.0, &mut PoseScratch::default())
        .unwrap()
        .position
        .into()
}

/// Turns the left forearm by a right angle, doubles it, and lifts the head.
fn edit(frame: &mut Frame, world: &World) {
    let handle = world.character("hero").unwrap().handle;
    let mut pose = frame.edit_pose(handle, 1.0, &mut PoseScratch::default()).unwrap();
    let [forearm, head] = ["forearm_l", "head"].map(|name| pose.skeleton().find(name).unwrap());
    pose.rotate(forearm, Quat::from_rotation_x(90_f32.to_radians()).to_array());
    pose.scale(forearm, 2.0);
    pose.translate(head, [0.0, 0.5, 0.0]);
}

#[test]
fn an_edit_moves_a_joint_with_all_below_it_and_does_not_build_up() {
    let world = world_after(10, &on_floor("foot_ik: (enabled: true)"));
    let mut frame = Frame::new(&world);
    edit(&mut frame, &world);
    edit(&mut frame, &world);

    let elbow = bone(&world, "forearm_l");
    let hand = elbow + Quat::from_rotation_x(90_f32.to_radians()) * (bone(&world, "hand_l") - elbow) * 2.0;
    assert_below(drawn(&frame, "hand_l").distance(hand), 1e-5, "the hand's miss");
    let head = bone(&world, "head") + Vec3::Y * 0.5;
    assert_below(drawn(&frame, "head").distance(head), 1e-5, "the head's miss");
    assert_eq!(drawn(&frame, "foot_r"), bone(&world, "foot_r"));
}

#[test]
fn an_edit_is_drawn_until_the_next_capture() {
    let world = world_after(10, &on_floor(""));
    let mut frame = Frame::new(&world);
    let joints = |frame: &Frame| {
        let hero = frame.character("hero").unwrap();
        hero.joints(1.0, &mut PoseScratch::default()).to_vec()
    };
    let unedited = joints(&frame);

    edit(&mut frame, &world);
    assert!(frame.character("hero").unwrap().has_modified_pose());
    assert_ne!(joints(&frame), unedited);

    frame.capture(&world);
    assert!(!frame.character("hero").unwrap().has_modified_pose());
    assert_eq!(joints(&frame), unedited);
}

#[test]
fn a_character_that_has_gone_has_no_pose_to_edit() {
    let mut world = World::new(&on_floor(""));
    let handle = world.character("hero").unwrap().handle;
    order(&mut world, RemoveCharacter::new("hero"));
    let mut frame = Frame::new(&world);
    assert!(frame.edit_pose(handle, 1.0, &mut PoseScratch::default()).is_none());
}
