//! A fight with every kind of reaction rewinds and replays.

use feelwright_runtime::{Button, Snapshot, World};

use super::{Bout, Ring, VICTIM};

fn eventful_ring() -> Ring {
    let rules = r#"rules: {
        "hit": (when: Hit(), then: [
            Fire(parameter: "hurt"), Freeze(duration: 0.1), KnockBack(distance: 0.1, height: 0.1), Flash(), Squash(),
            SlowTime(scale: 0.5, duration: 0.2),
        ]),
        "revenge": (when: Hit(character: "victim"), then: [Strike()]),
    },"#;
    Ring::default()
        .scene(rules)
        .set("victim.graph.clips.Attack.windows.cancel=(start: 0.0, end: 0.3)")
        .set(r#"victim.warps={"lunge": (window: "cancel", distance: 0.9)}"#)
}

/// Two punches and a counter that knocks the attacker down. It calls `observe` after each tick.
fn fight(bout: &mut Bout, mut observe: impl FnMut(&mut World)) {
    let mut wait = |bout: &mut Bout, seconds: f32| {
        for _ in 0..bout.ticks_in(seconds) {
            observe(&mut bout.tick().world);
        }
    };
    wait(bout.punch(), 0.8);
    wait(bout.punch(), 1.5);
    wait(bout.press(VICTIM, Button::Attack), 1.0);
    assert_eq!(bout.victims(), ["victim", "victim", "attacker"]);
}

#[test]
fn every_tick_of_a_fight_steps_alike_from_its_bytes() {
    for mut bout in eventful_ring().bouts() {
        fight(&mut bout, |world| {
            let snapshot = world.snapshot();
            let mut other = World::new(world.settings());
            other.restore(&Snapshot::from_bytes(&snapshot.to_bytes(), world.settings()).unwrap());
            other.step();
            world.step();

            assert_eq!(other.hash(), world.hash(), "at tick {}", world.tick());
            assert_eq!(other.events(), world.events(), "at tick {}", world.tick());
            let [flash, other_flash] = [&*world, &other].map(|world| world.character(VICTIM).unwrap().flash(0.5));
            assert_eq!(other_flash, flash, "at tick {}", world.tick());
            world.restore(&snapshot);
        });
    }
}

#[test]
fn a_take_of_a_fight_replays_to_its_hash() {
    for mut bout in eventful_ring().bouts() {
        fight(&mut bout, |_| {});
        let take = bout.world.take().unwrap();

        let mut replay = World::new(bout.world.settings());
        while replay.tick() < bout.world.tick() {
            take.cue(&mut replay).unwrap();
            replay.step();
        }
        assert_eq!(replay.hash(), bout.world.hash());
    }
}
