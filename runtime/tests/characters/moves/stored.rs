//! A run with every move in it rewinds, replays and is saved.

use feelwright_runtime::commands::{Aim, PlaceCharacter};
use feelwright_runtime::moves::{MoveKind, MovementMode};
use feelwright_runtime::{Button, SaveGame, Snapshot, World};
use glam::Vec3;

use super::{Run, Setup, block};
use crate::common::assert_below;
use crate::game::HERO;

/// A controller with every move on.
pub const EVERY_MOVE: &str = "air_jumps: 1, apex_hang: 0.1, climb_kept: 0.5, time_to_turn: 0.2, air_braking: 0.3,
    head_correction: 0.2, foot_correction: 0.4, step_smoothing: 0.15, dash: (enabled: true), wall: (enabled: true),
    sprint: (enabled: true), crouch: (enabled: true), ledge: (enabled: true), pound: (enabled: true), strafe: (enabled: true),";

/// A station for each move that needs one, 20 m apart along Z.
pub fn proving_ground() -> Setup {
    let stations = [
        block("wall", [1.0, 0.0, 15.0], [2.0, 30.0, 25.0], ""),
        block("ledge", [1.0, 0.0, 35.0], [9.0, 2.6, 45.0], ""),
        block("shelf", [-2.0, 1.9, 58.0], [2.0, 2.0, 62.0], "one_way: true"),
        block("pad", [-1.0, 0.0, 79.0], [1.0, 0.2, 81.0], "bounce_height: 2.0"),
        block(
            "flag",
            [-1.0, 0.0, 99.0],
            [1.0, 2.0, 101.0],
            "sensor: true, checkpoint: true",
        ),
    ];
    Setup::new(EVERY_MOVE)
        .with(&stations.concat())
        .scene("kill_height: -5.0,")
}

/// Makes every move on the [`proving_ground`], and calls `observe` after each tick.
pub fn play_every_move(run: &mut Run, observe: &mut dyn FnMut(&mut Run)) {
    let mut wait = |run: &mut Run, seconds: f32| {
        for _ in 0..(seconds * run.tick_rate as f32).round() as u32 {
            observe(run.tick());
        }
    };
    let go_to = |run: &mut Run, position| {
        run.stick(0.0, 0.0)
            .game
            .command(PlaceCharacter::new(HERO, position, 0.0).into());
    };

    // In the open: a dash into a sprint, a strafe, and a double jump that ends in a pound.
    wait(run, 0.1);
    wait(run.stick(1.0, 0.0).press(Button::Dodge), 0.6);
    run.game.command(Aim::new(HERO, [0.0, -1.0]).into());
    wait(run.release(Button::Dodge).press(Button::Aim), 0.4);
    wait(run.release(Button::Aim).press(Button::Jump), 0.3);
    wait(run.press(Button::Jump), 0.3);
    wait(run.press(Button::Special).release(Button::Special), 0.8);

    // At the wall, and at the ledge.
    go_to(run, [0.6, 4.0, 20.0]);
    wait(run.stick(1.0, 0.0), 0.5);
    wait(run.press(Button::Jump), 0.4);
    go_to(run, [0.6, 0.0, 40.0]);
    wait(run.stick(1.0, 0.0).press(Button::Jump), 1.6);

    // On the surfaces.
    go_to(run, [0.0, 2.0, 60.0]);
    wait(run.press(Button::Special), 0.2);
    wait(run.press(Button::Jump), 0.6);
    go_to(run.release(Button::Special), [0.0, 0.5, 80.0]);
    wait(run, 0.5);
    go_to(run, [0.0, 0.0, 100.0]);
    wait(run, 0.1);
    go_to(run, [0.0, -4.0, 0.0]);
    wait(run, 0.6);
}

#[test]
fn every_tick_of_every_move_steps_alike_from_its_bytes() {
    for mut run in proving_ground().runs() {
        let mut other = World::new(run.game.world.settings());
        play_every_move(&mut run, &mut |run| {
            let world = &mut run.game.world;
            let snapshot = world.snapshot();
            other.restore(&Snapshot::from_bytes(&snapshot.to_bytes(), world.settings()).unwrap());
            other.step();
            world.step();
            assert_eq!(other.hash(), world.hash(), "at tick {}", world.tick());
            world.restore(&snapshot);
        });
    }
}

#[test]
fn a_take_of_every_move_replays_to_its_hash() {
    for mut run in proving_ground().runs() {
        run.game.world = World::recording(run.game.world.settings());
        play_every_move(&mut run, &mut |_| {});
        let take = run.game.world.take().unwrap().clone();

        let mut replay = World::new(run.game.world.settings());
        while replay.tick() < run.game.world.tick() {
            take.cue(&mut replay).unwrap();
            replay.step();
        }
        assert_eq!(replay.hash(), run.game.world.hash());
        assert_eq!(run.count(MoveKind::Respawn), 1);
    }
}

#[test]
fn a_save_in_the_middle_of_any_move_carries_on_with_it() {
    for mut run in proving_ground().runs() {
        let mut loaded = World::new(run.game.world.settings());
        let ticks = run.tick_rate / 2;
        play_every_move(&mut run, &mut |run| {
            // A save has no wall contact, so a slide starts again a tick later.
            let world = &mut run.game.world;
            if !world.tick().is_multiple_of(u64::from(ticks / 5)) || run_is_at_wall(world) {
                return;
            }

            let save = SaveGame::parse(&world.save().text().unwrap()).unwrap();
            assert_eq!(loaded.load(&save).unwrap(), []);
            let snapshot = world.snapshot();
            let [original, copy] = [&mut *world, &mut loaded].map(|world| {
                crate::common::step(world, ticks);
                Vec3::from(world.character(HERO).unwrap().position)
            });
            world.restore(&snapshot);
            assert_below(
                original.distance(copy),
                2e-3,
                &format!("the drift from tick {}", world.tick()),
            );
        });
    }
}

fn run_is_at_wall(world: &World) -> bool {
    world.character(HERO).unwrap().mode() == MovementMode::WallSlide
}
