//! Hanging from ledges, and climbing them.

use feelwright_runtime::Button;
use feelwright_runtime::moves::{ButtonMove, MoveKind, MoveRefusal, MovementMode};

use super::{Setup, block};
use crate::common::{assert_above, assert_below, assert_near};

/// The hero in front of a wall whose face is at `x = 1`.
fn below_ledge(height: f32, ledge_fields: &str, body_fields: &str) -> Setup {
    let wall = block("wall", [1.0, -30.0, -9.0], [9.0, height, 9.0], body_fields);
    Setup::new(&format!("ledge: (enabled: true, {ledge_fields})"))
        .at([0.5, 0.0, 0.0])
        .with(&wall)
}

#[test]
fn the_highest_ledge_is_the_jump_and_the_hands() {
    for (height, grabs) in [(2.2, 1), (2.99, 1), (3.02, 0)] {
        for mut run in below_ledge(height, "", "").runs() {
            run.stick(1.0, 0.0).press(Button::Jump).wait(2.0);
            assert_eq!(run.count(MoveKind::LedgeGrab), grabs, "a ledge of {height} m");
            assert_near(run.position().y, height * grabs as f32, 1e-3);
        }
    }
}

#[test]
fn it_hangs_at_hand_height_and_climbs_in_the_typed_times() {
    for mut run in below_ledge(2.6, "hand_height: 1.8, hang_time: 0.3, mantle_time: 0.6", "").runs() {
        run.stick(0.8, 0.6).press(Button::Jump).until_mode(MovementMode::Hang);
        assert_near(run.position().y, 2.6 - 1.8, 1e-3);
        assert_near(run.position().x, 0.69, 1e-3);
        assert_near(run.hero().facing, 90.0, 0.01);

        assert_near(run.until_mode(MovementMode::Ground), 0.3 + 0.6, 1e-3);
        assert_near(run.position().y, 2.6, 1e-3);
        assert_near(run.position().x, 1.14, 1e-3);
    }
}

#[test]
fn a_hanging_character_waits_for_the_jump_button_or_lets_go() {
    for mut run in below_ledge(2.6, "", "").runs() {
        run.stick(1.0, 0.0).press(Button::Jump).until_mode(MovementMode::Hang);
        let hanging = run.position();
        assert_eq!(run.stick(0.0, 0.0).wait(2.0).position(), hanging);

        let snapshot = run.game.world.snapshot();
        assert_near(run.press(Button::Jump).wait(1.0).position().y, 2.6, 1e-3);
        assert_eq!(run.jumps(), 1);

        run.game.world.restore(&snapshot);
        assert_near(
            run.stick(-1.0, 0.0).tick().stick(1.0, 0.0).wait(1.0).position().y,
            0.0,
            1e-3,
        );
    }
}

#[test]
fn a_low_ledge_is_climbed_without_hanging() {
    for mut run in below_ledge(1.8, "mantle_height: 1.0", "").runs() {
        run.stick(1.0, 0.0).press(Button::Jump).wait(1.5);
        assert_eq!(run.count(MoveKind::LedgeGrab), 0);
        assert_eq!(run.count(MoveKind::Mantle), 1);
        assert_near(run.position().y, 1.8, 1e-3);
    }
}

#[test]
fn a_thin_shelf_is_a_ledge() {
    let shelf = block("shelf", [1.0, 2.65, -9.0], [9.0, 2.7, 9.0], "");
    for mut run in Setup::new("ledge: (enabled: true)")
        .at([0.5, 0.0, 0.0])
        .with(&shelf)
        .runs()
    {
        assert_near(
            run.press(Button::Jump).wait(0.1).stick(1.0, 0.0).wait(2.0).position().y,
            2.7,
            1e-3,
        );
    }
}

#[test]
fn a_ledge_with_no_room_on_top_is_not_grabbed() {
    let ceiling = block("ceiling", [1.0, 3.9, -9.0], [9.0, 5.0, 9.0], "");
    for mut run in below_ledge(2.6, "", "").with(&ceiling).runs() {
        run.stick(1.0, 0.0).press(Button::Jump).wait(2.0);
        assert_eq!(run.count(MoveKind::LedgeGrab), 0);
    }
}

#[test]
fn a_climb_is_refused_once_its_room_has_gone() {
    let lid = block(
        "lid",
        [1.0, 2.7, -12.0],
        [9.0, 5.0, -4.0],
        "kind: Kinematic, velocity: (0.0, 0.0, 3.0)",
    );
    for mut run in below_ledge(2.0, "", "").at([0.5, 0.5, 0.0]).with(&lid).runs() {
        run.stick(1.0, 0.0).until_mode(MovementMode::Hang);
        run.stick(0.0, 0.0).wait(2.0).press(Button::Jump).tick();
        assert_eq!(run.refusal(ButtonMove::Jump), Some(MoveRefusal::NoRoom));
    }
}

#[test]
fn a_moving_ledge_carries_the_hanging_character() {
    for mut run in below_ledge(1.6, "", "kind: Kinematic, velocity: (0.0, 1.5, 2.0)").runs() {
        run.stick(1.0, 0.0).press(Button::Jump).until_mode(MovementMode::Hang);
        let start = run.stick(0.0, 0.0).position();
        let carried = run.wait(1.0).position() - start;
        assert_below(carried.distance([0.0, 1.5, 2.0].into()), 2e-3, "the slip");

        run.press(Button::Jump).until_mode(MovementMode::Ground);
        assert_above(run.position().x, 1.1, "how far onto the top it is");
    }
}
