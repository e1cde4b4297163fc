//! Checks that dormant bodies are left out of a tick, and that leaving them out changes nothing.

use super::*;
use crate::random_edits::{RandomWorld, TICK_SECONDS};
use crate::{Blueprint, Body, BodyHandle, BodyKind, Material, Shape, Solver, World};

/// A copy of a world with nothing cached and no pair stored apart, so that its next tick looks at everything.
fn copy_without_caches(world: &World) -> World {
    let mut state = world.state().clone();
    let slots: Vec<_> = state.slots().collect();
    state.contacts.revive(&slots, &mut Vec::new());
    state.touching.revive(&slots, &mut Vec::new());

    let mut copy = World::new(Solver::default());
    copy.restore(world.solver(), &state);
    copy
}

#[test]
fn a_world_steps_as_a_copy_without_caches_does() {
    let mut dormant_contacts = 0;
    for seed in 0..12 {
        let mut random = RandomWorld::new(seed, 10 + 4 * seed as usize);
        for tick in 0..300 {
            while random.one_in(3) {
                random.edit();
            }
            let world = &mut random.world;
            let mut copy = copy_without_caches(world);
            let contacts = &world.state().contacts;
            dormant_contacts += contacts.iter_unsorted().count() - contacts.live.len();

            world.step(TICK_SECONDS);
            copy.step(TICK_SECONDS);

            assert_eq!(world.state().hash(), copy.state().hash(), "seed {seed}, tick {tick}");
            assert_eq!(world.events(), copy.events(), "seed {seed}, tick {tick}");
            assert!(world.contacts().eq(copy.contacts()), "seed {seed}, tick {tick}");
        }
    }
    assert!(
        dormant_contacts > 10_000,
        "only {dormant_contacts} contacts were dormant"
    );
}

fn add_box(world: &mut World, kind: BodyKind, size: [f32; 3], position: [f32; 3]) -> BodyHandle {
    let body = Body {
        kind,
        shape: Shape::Box { size },
        position,
        ..Body::default()
    };
    world.add(&Blueprint::new(&body, &Material::default()).unwrap())
}

/// A floor with 50 sleeping stacks of two cubes, and one platform that never stops. Returns the last stack's cubes.
fn sleeping_stacks() -> (World, [BodyHandle; 2]) {
    let mut world = World::new(Solver::default());
    add_box(&mut world, BodyKind::Static, [400.0, 1.0, 10.0], [0.0, -0.5, 0.0]);
    let platform = add_box(&mut world, BodyKind::Kinematic, [1.0; 3], [0.0, 10.0, 0.0]);
    world.set_velocity(platform, [0.0, 1.0, 0.0]);

    let stacks: Vec<_> = (0..50_u8)
        .map(|index| 2.0 * f32::from(index))
        .map(|x| [0.5, 1.5].map(|y| add_box(&mut world, BodyKind::Dynamic, [1.0; 3], [x, y, 0.0])))
        .collect();
    for _ in 0..120 {
        world.step(TICK_SECONDS);
    }
    (world, stacks[49])
}

#[test]
fn a_tick_looks_at_no_static_or_sleeping_body() {
    let (world, _) = sleeping_stacks();

    assert_eq!(world.live_set().bodies(), [Slot(1)]);
    assert_eq!(world.state().contacts.live.len(), 0);
    assert_eq!(world.state().touching.live.len(), 0);
    assert_eq!(world.totals().touching, 100);
}

#[test]
fn removing_a_sleeping_body_brings_in_only_its_island() {
    let (mut world, [bottom, top]) = sleeping_stacks();

    world.remove(bottom);
    world.step(TICK_SECONDS);

    assert_eq!(world.live_set().bodies(), [Slot(1), top.slot]);
    assert_eq!(world.events().len(), 2, "both of its contacts end");
    assert_eq!(world.totals().touching, 98);
}
