//! Air jumps, wall slides, wall jumps and ground pounds.

use feelwright_runtime::Button;
use feelwright_runtime::moves::{ButtonMove, MoveKind, MoveRefusal, MovementMode};

use super::{Setup, block, ramp};
use crate::common::{assert_above, assert_below, assert_near};

const WALL: &str =
    "wall: (enabled: true, slide_speed: 1.5, jump_height: 0.9, jump_speed: 5.0, steering_lock: 0.2, grace: 0.1)";

/// The hero high in the air, beside a wall whose face is at `x = 1`.
fn beside_wall(controller: &str, wall_fields: &str) -> Setup {
    let wall = block("wall", [1.0, 0.0, -9.0], [2.0, 80.0, 9.0], wall_fields);
    Setup::new(controller).at([0.6, 30.0, 0.0]).with(&wall)
}

#[test]
fn an_air_jump_gains_its_height_from_where_it_is_pressed() {
    for hang in ["0.0", "0.15"] {
        for pressed_after in [0.1, 0.4, 0.5] {
            for mut run in Setup::new(&format!("air_jumps: 1, air_jump_height: 0.7, apex_hang: {hang}")).runs() {
                let start = run.press(Button::Jump).wait(pressed_after).position().y;
                assert_near(run.press(Button::Jump).apex_within(1.0) - start, 0.7, 0.005);
                assert_eq!(run.jumps(), 2);
                assert_eq!(run.count(MoveKind::AirJump), 1);
            }
        }
    }
}

#[test]
fn air_jumps_run_out_and_come_back_on_landing() {
    for mut run in Setup::new("air_jumps: 2, jump_buffer: 0.0").runs() {
        for _ in 0..3 {
            run.press(Button::Jump).wait(0.2);
        }
        run.press(Button::Jump).tick();
        assert_eq!(run.refusal(ButtonMove::Jump), Some(MoveRefusal::NoneLeft));
        assert_eq!(run.jumps(), 3);

        run.until_mode(MovementMode::Ground);
        run.press(Button::Jump).wait(0.2).press(Button::Jump).tick();
        assert_eq!(run.count(MoveKind::AirJump), 3);
    }
}

#[test]
fn a_jump_in_coyote_time_spends_no_air_jump() {
    let ledge = block("ledge", [-5.0, 0.0, -5.0], [1.0, 5.0, 5.0], "");
    for mut run in Setup::new("air_jumps: 1").at([0.0, 5.0, 0.0]).with(&ledge).runs() {
        run.stick(1.0, 0.0).until_mode(MovementMode::Air);
        run.press(Button::Jump).tick();
        assert_eq!(run.jumps(), 1);
        assert_eq!(run.count(MoveKind::AirJump), 0);
    }
}

#[test]
fn a_wall_slide_has_its_speed_and_ends_when_the_stick_is_let_go() {
    for mut run in beside_wall(WALL, "").runs() {
        let top = run.stick(1.0, 0.0).wait(1.0).position().y;
        assert_near(top - run.wait(1.0).position().y, 1.5, 0.002);
        assert_eq!(run.count(MoveKind::WallSlide), 1);
        assert_near(run.hero().facing, 90.0, 0.01);

        run.stick(0.0, 0.0).wait(0.3);
        assert_eq!(run.hero().mode(), MovementMode::Air);
        assert_below(run.velocity().y, -5.0, "the fall");
    }
}

#[test]
fn a_slide_is_measured_along_a_wall_that_rises() {
    for mut run in beside_wall(WALL, "kind: Kinematic, velocity: (0.0, 4.0, 0.0)").runs() {
        let start = run.stick(1.0, 0.0).wait(1.0).position().y;
        assert_near(run.wait(1.0).position().y - start, 4.0 - 1.5, 0.005);
    }
}

#[test]
fn a_wall_jump_gains_its_height_and_ignores_the_stick_for_its_lock() {
    for mut run in beside_wall(WALL, "").runs() {
        let start = run.stick(1.0, 0.0).wait(1.0).position();
        assert_near(
            run.press(Button::Jump).wait(0.1).hero().facing.rem_euclid(360.0),
            270.0,
            0.01,
        );
        assert_near(run.wait(0.1).position().x - start.x, -5.0 * 0.2, 0.002);
        assert_near(run.apex_within(0.3) - start.y, 0.9, 0.005);
        assert_above(run.velocity().x, -4.0, "the speed once the stick counts again");
        assert_eq!(run.jumps(), 1);
        assert_eq!(run.count(MoveKind::WallJump), 1);
    }
}

#[test]
fn a_wall_can_be_jumped_off_for_its_grace_time_and_only_once() {
    for (late, jumps) in [(0.1, 1), (0.2, 0)] {
        for mut run in beside_wall(&format!("{WALL}, jump_buffer: 0.0"), "").runs() {
            run.stick(1.0, 0.0).wait(1.0).stick(-1.0, 0.0).wait(late);
            run.press(Button::Jump)
                .tick()
                .stick(1.0, 0.0)
                .press(Button::Jump)
                .tick();
            assert_eq!(run.jumps(), jumps);
        }
    }
}

#[test]
fn a_crate_is_no_wall() {
    let pillar = block("crate", [1.0, 0.0, -2.0], [5.0, 6.0, 2.0], "kind: Dynamic");
    for mut run in Setup::new(WALL).at([0.6, 3.0, 0.0]).with(&pillar).runs() {
        run.stick(1.0, 0.0).wait(1.0);
        assert_eq!(run.count(MoveKind::WallSlide), 0);
        assert_near(run.position().x, 0.69, 0.02);
    }
}

#[test]
fn a_ground_pound_waits_dives_and_recovers_as_typed() {
    let controller = "pound: (enabled: true, windup: 0.25, speed: 15.0, recovery: 0.3)";
    for mut run in Setup::new(controller).at([0.0, 20.0, 0.0]).runs() {
        let start = run.stick(1.0, 0.0).wait(0.3).position();
        assert_eq!(run.press(Button::Special).wait(0.2).position(), start);
        assert_near(start.y - run.wait(0.8).position().y, 15.0 * 0.75, 0.002);

        run.until(|run| run.count(MoveKind::PoundLand) == 1);
        assert_near(run.position().x, start.x, 1e-4);
        run.press(Button::Jump).tick();
        assert_eq!(
            run.refusal(ButtonMove::Jump),
            Some(MoveRefusal::Busy(MovementMode::Pound))
        );
        let rest = run.until_mode(MovementMode::Ground);
        assert_near(rest + run.tick_seconds(), 0.3, 1e-3);
    }
}

#[test]
fn a_pound_pressed_on_the_ground_does_not_wait_for_a_jump() {
    for mut run in Setup::new("pound: (enabled: true, buffer: 0.3)").runs() {
        run.press(Button::Special).tick();
        assert_eq!(run.refusal(ButtonMove::Pound), Some(MoveRefusal::OnGround));
        run.press(Button::Jump).wait(0.5);
        assert_eq!(run.count(MoveKind::Pound), 0);
    }
}

#[test]
fn a_wall_that_leans_back_is_slid_down_and_jumped_off() {
    for degrees in [89.0_f32, 80.0, 72.0] {
        let x = 30.0 / degrees.to_radians().tan() - 0.4;
        for mut run in Setup::new(WALL).at([x, 30.0, 0.0]).with(&ramp(degrees)).runs() {
            let top = run.stick(1.0, 0.0).wait(1.0).position().y;
            assert_below(top - run.wait(1.0).position().y, 1.501, "the slide in a second");
            assert_eq!(run.count(MoveKind::WallSlide), 1, "at {degrees}°");
            assert_eq!(
                run.press(Button::Jump).tick().count(MoveKind::WallJump),
                1,
                "at {degrees}°"
            );
        }
    }
}
