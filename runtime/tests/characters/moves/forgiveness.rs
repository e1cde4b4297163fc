//! Apex hang, corner correction, turning, air braking, jumping uphill and step smoothing.

use feelwright_runtime::Button;
use feelwright_runtime::moves::MovementMode;
use glam::Vec3Swizzles;

use super::{Run, Setup, block, ramp};
use crate::common::{assert_below, assert_near, max};

#[test]
fn apex_hang_keeps_the_typed_height_and_time_and_lingers_at_the_top() {
    let time_near_top = |run: &Run| run.path.iter().filter(|point| point.y > 1.4).count() as f32 * run.tick_seconds();
    for mut run in Setup::new("jump_height: 1.5, time_to_apex: 0.4, apex_hang: 0.2, apex_gravity: 0.25").runs() {
        assert_near(run.press(Button::Jump).wait(0.4).position().y, 1.5, 1e-3);
        assert_below(run.apex_within(1.0), 1.5, "the height after the apex");

        // Gravity is 10.7 m/s² in the hang and 16.1 in the fall. With no hang, the top 0.1 m would take 0.187 s.
        assert_near(time_near_top(&run), 0.137 + 0.112, run.tick_seconds());
    }
}

#[test]
fn a_head_that_clips_an_edge_is_moved_past_it() {
    // The ceiling's edge is 0.2 m into the capsule's way.
    let ceiling = block("ceiling", [0.1, 2.2, -5.0], [5.0, 2.4, 5.0], "");
    for mut run in Setup::new("head_correction: 0.25").with(&ceiling).runs() {
        assert_near(run.press(Button::Jump).apex_within(0.5), 1.1, 0.005);
        assert_near(run.position().x, -0.21, 0.005);
    }
    for mut run in Setup::new("head_correction: 0.15").with(&ceiling).runs() {
        assert_below(
            run.press(Button::Jump).apex_within(0.5),
            0.8,
            "a jump that needs more correction",
        );
    }
}

#[test]
fn feet_that_clip_a_ledge_are_lifted_onto_it() {
    let ledge = block("ledge", [-5.0, 0.0, 2.0], [5.0, 10.5, 9.0], "");
    for (correction, height) in [(0.55, 10.5), (0.45, 0.0)] {
        let controller = format!("foot_correction: {correction}, dash: (enabled: true)");
        for mut run in Setup::new(&controller).at([0.0, 10.0, 0.0]).with(&ledge).runs() {
            assert_near(run.press(Button::Dodge).wait(2.0).position().y, height, 0.005);
        }
    }
}

#[test]
fn a_skid_lasts_the_time_to_turn() {
    for mut run in Setup::new("top_speed: 6.0, time_to_top: 0.2, time_to_turn: 0.45").runs() {
        let start = run.stick(1.0, 0.0).wait(1.0).position().x;
        run.stick(-1.0, 0.0).wait(1.0);

        // It skids on for 0.45 s, speeds up for 0.2 s, and runs back for the rest.
        let expected = 3.0 * 0.45 - 3.0 * 0.2 - 6.0 * 0.35;
        assert_near(run.position().x - start, expected, 2e-3);
    }
}

#[test]
fn a_slow_turn_drifts_and_is_never_faster_than_top_speed() {
    for mut run in Setup::new("top_speed: 6.0, time_to_top: 0.05, time_to_turn: 0.5").runs() {
        let start = run.stick(1.0, 0.0).wait(1.0).position().x;
        run.stick(0.0, 1.0);
        for _ in 0..run.tick_rate {
            assert_below(run.tick().velocity().xz().length(), 6.01, "the speed");
        }
        assert_near(run.position().x - start, 3.0 * 0.5, 2e-3);
    }
}

#[test]
fn air_braking_is_apart_from_air_control() {
    for mut run in Setup::new("air_control: 1.0, air_braking: 0.25")
        .at([0.0, 100.0, 0.0])
        .runs()
    {
        let start = run.stick(1.0, 0.0).wait(0.3).position().x;
        assert_near(run.velocity().x, 4.0, 1e-3);

        // A quarter of the braking makes a stop of 0.2 s take 0.8 s.
        assert_near(run.stick(0.0, 0.0).wait(1.0).position().x - start, 2.0 * 0.8, 2e-3);
    }
}

#[test]
fn a_jump_uphill_clears_the_slope_with_its_climb_kept() {
    let slope = 40_f32.to_radians().tan();
    for (share, clearance) in [(1.0, 1.1), (0.5, 0.267), (0.0, 0.0)] {
        let controller = format!("top_speed: 7.0, climb_kept: {share:?}");
        for mut run in Setup::new(&controller).at([-3.0, 0.0, 0.0]).with(&ramp(40.0)).runs() {
            let start = run.stick(1.0, 0.0).wait(1.5).position();
            let first = run.path.len();
            run.press(Button::Jump).wait(0.6);
            let above_slope = run.path[first..]
                .iter()
                .map(|point| point.y - start.y - (point.x - start.x) * slope);
            assert_near(max(above_slope), clearance, 0.01);
        }
    }
}

/// The height at which the hero is drawn.
fn drawn_height(run: &Run) -> f32 {
    let [.., origin] = run.hero().placement(1.0);
    origin[1]
}

#[test]
fn the_drawn_character_glides_over_a_step_and_the_capsule_does_not() {
    let step = block("step", [1.0, 0.0, -5.0], [30.0, 0.3, 5.0], "");
    let plain = Setup::new("").with(&step).runs();
    let smooth = Setup::new("step_smoothing: 0.3").with(&step).runs();

    for (mut plain, mut smooth) in plain.zip(smooth) {
        let [plain_climb, smooth_climb] = [&mut plain, &mut smooth].map(|run| {
            run.stick(1.0, 0.0);
            let mut fastest = 0.0_f32;
            for _ in 0..2 * run.tick_rate {
                let before = drawn_height(run);
                fastest = fastest.max((drawn_height(run.tick()) - before) / run.tick_seconds());
            }
            fastest
        });
        assert_below(smooth_climb, 0.5 * plain_climb, "the drawn climb");
        assert_eq!(smooth.path, plain.path);
        assert_eq!(drawn_height(&smooth), smooth.position().y);
    }
}

#[test]
fn step_smoothing_leaves_slopes_and_jumps_alone() {
    for mut run in Setup::new("step_smoothing: 0.3")
        .at([-1.0, 0.0, 0.0])
        .with(&ramp(30.0))
        .runs()
    {
        run.stick(1.0, 0.0).wait(2.0);
        assert_near(drawn_height(&run), run.position().y, 2e-3);
        run.press(Button::Jump).wait(0.2);
        assert_eq!(run.hero().mode(), MovementMode::Air);
        assert_near(drawn_height(&run), run.position().y, 2e-3);
    }
}
