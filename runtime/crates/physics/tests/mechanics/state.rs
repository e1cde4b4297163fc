use feelwright_physics::{Solver, World};

use crate::rig::*;

pub fn heap(rig: &mut Rig, side: usize) {
    rig.add(floor());
    for place in 0..side * side * side {
        let [x, y, z] = [place % side, place / side % side, place / side / side].map(|it| it as f32);
        let position = [1.02 * x + 0.11 * y, 0.8 + 1.3 * y, 1.02 * z + 0.07 * y];
        let body = if place % 2 == 0 { cube(position).turned([0.0, 0.0, 3.0 * y]) } else { ball(0.5, position) };
        rig.add_of(body, &bouncy(0.3));
    }
}

#[test]
fn a_fresh_world_restored_at_every_tick_gives_the_same_bits() {
    let mut rig = Rig::tuned(|it| it.sleep.enabled = true);
    heap(&mut rig, 3);
    let mut state = rig.world.state().clone();
    for _ in 0..300 {
        let mut fresh = World::new(Solver::default());
        fresh.restore(&Solver::default(), &state);
        fresh.step(1.0 / 60.0);
        state.clone_from(fresh.state());
        rig.step();
        assert_eq!(state.hash(), rig.world.state().hash());
    }
}

#[test]
fn threads_do_not_change_the_result() {
    let hashes = [1, 3].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut rig = Rig::new();
            heap(&mut rig, 7);
            rig.run(1.5);
            rig.world.state().hash()
        })
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn a_removed_bodys_handle_never_names_its_successor() {
    let mut rig = Rig::new();
    let first = rig.add(cube([0.0; 3]));
    assert!(rig.world.remove(first));
    let second = rig.add(cube([1.0; 3]));
    assert!(rig.world.body(first).is_none() && !rig.world.remove(first));
    assert_eq!(rig.position(second), [1.0; 3]);
}
