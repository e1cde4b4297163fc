//! One-way platforms, bounce pads, conveyors, ice and mud, checkpoints and the kill height.

use feelwright_runtime::Button;
use feelwright_runtime::commands::SpawnCharacter;
use feelwright_runtime::moves::{MoveKind, MovementMode};

use super::{Setup, block};
use crate::common::{assert_above, assert_below, assert_mentions, assert_near};
use crate::game::HERO;

/// A thin one-way platform round the origin.
fn shelf(name: &str, top: f32, fields: &str) -> String {
    block(
        name,
        [-2.0, top - 0.1, -2.0],
        [2.0, top, 2.0],
        &format!("one_way: true, {fields}"),
    )
}

/// The hero on a floor of its own, with some fields.
fn on_floor(controller: &str, fields: &str) -> Setup {
    Setup::new(controller)
        .without_floor()
        .with(&block("floor", [-90.0, -1.0, -90.0], [90.0, 0.0, 90.0], fields))
}

#[test]
fn a_jump_goes_up_through_a_one_way_platform_and_lands_on_it() {
    for (top, rest) in [(1.05, 1.05), (1.15, 0.0)] {
        for mut run in Setup::new("").with(&shelf("shelf", top, "")).runs() {
            assert_near(run.press(Button::Jump).apex_within(1.5), 1.1, 0.005);
            assert_near(run.position().y, rest, 1e-3);
        }
    }
}

#[test]
fn a_one_way_platform_is_walked_through_and_stops_the_fastest_fall() {
    for mut run in Setup::new("")
        .at([-4.0, 0.0, 0.0])
        .with(&shelf("shelf", 1.0, ""))
        .runs()
    {
        assert_near(run.stick(1.0, 0.0).wait(2.0).position().x, -4.0 + 7.5, 2e-3);
    }
    for mut run in Setup::new("")
        .at([0.0, 90.0, 0.0])
        .with(&shelf("shelf", 3.0, ""))
        .runs()
    {
        assert_near(run.wait(4.0).position().y, 3.0, 1e-3);
    }
}

#[test]
fn crouch_or_down_with_jump_drops_through_one_platform() {
    let shelves = shelf("upper", 4.0, "") + &shelf("lower", 3.0, "");
    for mut run in Setup::new("planar: true, crouch: (enabled: true)")
        .at([0.0, 4.0, 0.0])
        .with(&shelves)
        .runs()
    {
        assert_near(
            run.press(Button::Special).press(Button::Jump).wait(1.0).position().y,
            3.0,
            1e-3,
        );
        assert_near(
            run.release(Button::Special)
                .stick(0.0, 1.0)
                .press(Button::Jump)
                .wait(1.0)
                .position()
                .y,
            0.0,
            1e-3,
        );
        assert_eq!(run.count(MoveKind::Drop), 2);
        assert_eq!(run.jumps(), 0);
    }
}

#[test]
fn a_rising_one_way_platform_picks_the_character_up() {
    let lift = shelf("lift", -1.0, "kind: Kinematic, velocity: (0.0, 6.0, 0.0)");
    for start in [0.0, 2.0] {
        for mut run in Setup::new("").at([0.0, start, 0.0]).with(&lift).runs() {
            assert_near(run.wait(1.0).position().y, 5.0, 0.015);
        }
    }
}

#[test]
fn a_bounce_pad_gives_its_height_whatever_the_buttons_do() {
    for mut run in on_floor("air_jumps: 1, apex_hang: 0.1", "bounce_height: 3.5")
        .at([0.0, 1.0, 0.0])
        .runs()
    {
        run.until_mode(MovementMode::Ground);
        assert_near(
            run.press(Button::Jump).release(Button::Jump).apex_within(1.0),
            3.5,
            0.005,
        );
        assert_eq!(run.count(MoveKind::Bounce), 1);
        assert_eq!(run.jumps(), 0);
    }
}

#[test]
fn a_conveyor_carries_along_its_own_x_also_through_a_jump() {
    for mut run in on_floor("", "conveyor_speed: 2.5, rotation: (0.0, -90.0, 0.0)").runs() {
        assert_near(run.wait(1.0).position().z, 2.5, 2e-3);
        assert_below(run.velocity().length(), 1e-3, "the speed over the belt");
        assert_near(run.press(Button::Jump).wait(1.0).position().z, 5.0, 2e-3);
        assert_near(run.stick(0.0, -1.0).wait(1.0).position().z, 7.5 - 3.5, 2e-3);
    }
}

#[test]
fn a_conveyor_holds_a_character_against_a_wall_without_crushing_it() {
    let wall = block("wall", [1.0, 0.0, -5.0], [1.05, 3.0, 5.0], "");
    for mut run in on_floor("", "conveyor_speed: 12.0").with(&wall).runs() {
        assert_near(run.wait(1.0).position().x, 0.695, 0.006);
        assert!(run.events.is_empty(), "{:?}", run.events);
    }
}

#[test]
fn a_material_changes_the_stop_and_the_top_speed() {
    let materials = r#"materials: {"ice": (grip: 0.2), "mud": (speed: 0.4)},"#;
    for mut run in on_floor("", r#"material: "ice""#).scene(materials).runs() {
        let start = run.stick(1.0, 0.0).wait(2.0).position().x;
        assert_near(run.stick(0.0, 0.0).wait(2.0).position().x - start, 0.4 / 0.2, 2e-3);
    }
    for mut run in on_floor("", r#"material: "mud""#).scene(materials).runs() {
        assert_near(run.stick(1.0, 0.0).wait(1.0).velocity().x, 1.6, 1e-3);
    }
}

/// A short floor over nothing, with a checkpoint at `x = 3`.
fn cliff() -> Setup {
    let floor = block("floor", [-2.0, -1.0, -2.0], [5.0, 0.0, 2.0], "");
    let flag = block(
        "flag",
        [2.5, 0.0, 0.0],
        [3.5, 3.0, 1.0],
        "sensor: true, checkpoint: true",
    );
    Setup::new("")
        .without_floor()
        .with(&floor)
        .with(&flag)
        .scene("kill_height: -6.0,")
}

#[test]
fn a_fall_ends_at_the_start_until_a_checkpoint_is_reached() {
    for mut run in cliff().runs() {
        run.stick(-1.0, 0.0).until(|run| run.count(MoveKind::Respawn) == 1);
        assert_eq!(run.position(), [0.0; 3].into());

        run.stick(1.0, 0.0).until(|run| run.count(MoveKind::Respawn) == 3);
        assert_below(
            run.position().distance([3.0, 0.0, 0.5].into()),
            1e-3,
            "the distance from the checkpoint",
        );
        assert_eq!(run.hero().placement(0.0), run.hero().placement(1.0));
        assert_eq!(run.hero().mode(), MovementMode::Ground);
        assert_eq!(run.count(MoveKind::Checkpoint), 1);
        for point in &run.path {
            assert_above(point.y, -6.0, "the height");
        }
    }
}

#[test]
fn a_copy_respawns_where_it_was_spawned() {
    for mut run in cliff().runs() {
        run.game
            .command(SpawnCharacter::new("copy", HERO, [20.0, 1.0, 0.0], 0.0).into());
        run.until(|run| run.count(MoveKind::Respawn) == 1);
        assert_eq!(run.game.world.character("copy").unwrap().position, [20.0, 1.0, 0.0]);
    }
}

#[test]
fn surfaces_that_cannot_work_are_refused_by_name() {
    let body = |fields| Setup::new("").with(&block("it", [3.0; 3], [4.0; 3], fields));
    for (setup, words) in [
        (body("kind: Dynamic, one_way: true"), "cannot be dynamic"),
        (body("checkpoint: true"), "must be a sensor"),
        (Setup::new("").scene("kill_height: 1.0"), "starts below the kill height"),
    ] {
        assert_mentions(setup.settings(60).unwrap_err(), words);
    }
}

#[test]
fn a_run_down_a_sloping_one_way_platform_can_drop_through_it() {
    let slope = block(
        "slope",
        [-9.0, 9.9, -2.0],
        [9.0, 10.0, 2.0],
        "one_way: true, rotation: (0.0, 0.0, -30.0)",
    );
    for mut run in Setup::new("crouch: (enabled: true, speed: 4.0)")
        .at([0.0, 10.2, 0.0])
        .with(&slope)
        .runs()
    {
        run.stick(1.0, 0.0)
            .wait(0.5)
            .press(Button::Special)
            .press(Button::Jump)
            .tick();
        run.until_mode(MovementMode::Ground);
        assert_near(run.position().y, 0.0, 1e-3);
    }
}
