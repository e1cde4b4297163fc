//! Placing bodies, and attaching them to bones.

use feelwright_runtime::CommandErrorKind::{NotApplicable, NotFound};
use feelwright_runtime::World;
use feelwright_runtime::animation::PoseScratch;
use feelwright_runtime::commands::{AttachBody, DetachBody, PlaceBody, PlaceCharacter, RemoveCharacter};
use feelwright_runtime::physics::BodyKind;
use glam::Vec3;

use crate::common::{assert_above, assert_below, assert_mentions, assert_near, body_position, step};
use crate::fixture::{arena, assert_replays, order, position, refusal};

fn distance_from_hand(world: &World) -> f32 {
    let hero = world.character("hero").unwrap();
    let hand = hero.bone("hand_r", 1.0, &mut PoseScratch::default()).unwrap();
    Vec3::from(hand.position).distance(body_position(world, "crate").into())
}

fn crate_kind(world: &World) -> BodyKind {
    world.body("crate").unwrap().blueprint.body().kind
}

#[test]
fn a_placed_body_starts_at_rest_unless_it_keeps_its_velocity() {
    let settings = arena("", &["bodies.crate.position.y=50"]);
    let mut world = World::recording(&settings);
    step(&mut world, 30);
    let falling = world.body("crate").unwrap().status.velocity;

    let mut through_portal = PlaceBody::new("crate", [9.0, 30.0, 0.0]);
    through_portal.keeps_velocity = true;
    order(&mut world, through_portal);
    assert_eq!(world.body("crate").unwrap().status.velocity, falling);

    order(&mut world, PlaceBody::new("crate", [9.0, 20.0, 0.0]));
    let status = world.body("crate").unwrap().status;
    assert_eq!(status.velocity, [0.0; 3]);
    assert_eq!(status.pose_at(0.0).position, [9.0, 20.0, 0.0]);
    step(&mut world, 5);
    assert_replays(&world, &settings);
}

#[test]
fn an_attached_body_follows_its_bone_without_hindering_the_character_and_is_thrown_when_let_go() {
    let settings = arena("", &[]);
    let mut world = World::recording(&settings);
    let mut empty_handed = World::new(&settings);
    order(&mut world, AttachBody::new("crate", "hero", "hand_r"));

    for world in [&mut world, &mut empty_handed] {
        let hero = world.character("hero").unwrap().handle;
        world.steer(hero, [0.0, 1.0]).unwrap();
    }
    for _ in 0..60 {
        world.step();
        empty_handed.step();
        assert_below(distance_from_hand(&world), 1e-3, "the distance from the hand");
    }
    assert_eq!(position(&world, "hero"), position(&empty_handed, "hero"));

    let carried = world.body("crate").unwrap().status.velocity;
    order(&mut world, DetachBody::new("crate"));
    assert_eq!(crate_kind(&world), BodyKind::Dynamic);
    assert_eq!(world.body("crate").unwrap().status.velocity, carried);
    assert_above(Vec3::from(carried).length(), 1.0, "the speed of the throw");
    step(&mut world, 20);
    assert_replays(&world, &settings);
}

#[test]
fn an_attached_body_stays_in_hand_through_a_respawn_and_a_reload_and_drops_at_a_removal() {
    let mut world = World::new(&arena("", &[]));
    order(&mut world, AttachBody::new("crate", "hero", "hand_r"));

    order(&mut world, PlaceCharacter::new("hero", [30.0, 0.0, 0.0], 0.0));
    assert_below(distance_from_hand(&world), 1e-4, "the distance after a respawn");

    world.apply(&arena("", &["materials.wood.density=50"]));
    step(&mut world, 10);
    assert_below(distance_from_hand(&world), 1e-3, "the distance after a reload");

    order(&mut world, RemoveCharacter::new("hero"));
    step(&mut world, 120);
    assert_eq!(crate_kind(&world), BodyKind::Dynamic);
    assert_near(body_position(&world, "crate")[1], 0.2, 0.02);
}

#[test]
fn a_misspelt_bone_and_the_placing_of_a_held_body_are_refused() {
    let mut world = World::new(&arena("", &[]));

    let (kind, message) = refusal(&mut world, AttachBody::new("crate", "hero", "hand_rr"));
    assert_eq!(kind, NotFound);
    assert_mentions(message, "`hand_r`");

    order(&mut world, AttachBody::new("crate", "hero", "hand_r"));
    let (kind, _) = refusal(&mut world, PlaceBody::new("crate", [0.0; 3]));
    assert_eq!(kind, NotApplicable);
}
