//! The dash.

use feelwright_runtime::Button;
use feelwright_runtime::commands::Set;
use feelwright_runtime::moves::{ButtonMove, MoveKind, MoveRefusal, MovementMode};

use super::{Setup, block, ramp};
use crate::common::{assert_above, assert_below, assert_near};

fn dasher(fields: &str) -> Setup {
    Setup::new(&format!("dash: (enabled: true, {fields})"))
}

#[test]
fn a_dash_covers_its_distance_with_any_ease_and_duration() {
    for ease in ["Linear", "Out", "SharpOut", "In", "InOut"] {
        for duration in [0.01, 0.17, 0.4] {
            for mut run in dasher(&format!("distance: 3.3, duration: {duration}, ease: {ease}")).runs() {
                assert_near(run.press(Button::Dodge).wait(1.0).position().z, 3.3, 1e-3);
                assert_eq!(run.count(MoveKind::Dash), 1);
                assert_eq!(run.count(MoveKind::DashEnd), 1);
            }
        }
    }
}

#[test]
fn an_ease_changes_how_far_a_dash_is_at_half_time() {
    for (ease, share) in [
        ("Linear", 0.5),
        ("Out", 0.75),
        ("SharpOut", 0.875),
        ("In", 0.25),
        ("InOut", 0.5),
    ] {
        for mut run in dasher(&format!("distance: 4.0, duration: 0.4, ease: {ease}")).runs() {
            assert_near(run.press(Button::Dodge).wait(0.2).position().z, 4.0 * share, 1e-3);
        }
    }
}

#[test]
fn a_dash_that_ends_inside_a_tick_goes_on_at_its_exit_speed() {
    let controller = "time_to_stop: 0.4, dash: (enabled: true, distance: 3.0, duration: 0.15, exit_speed: 6.0)";
    for mut run in Setup::new(controller).runs() {
        run.stick(-1.0, 0.0)
            .press(Button::Dodge)
            .tick()
            .stick(0.0, 0.0)
            .wait(2.0);

        // Braking is at 4 m/s in 0.4 s, so 6 m/s takes 1.8 m to lose.
        assert_near(run.position().x, -(3.0 + 1.8), 2e-3);
    }
}

#[test]
fn a_press_waits_out_the_cooldown_only_within_its_buffer() {
    for mut run in dasher("duration: 0.2, cooldown: 0.5, buffer: 0.1").runs() {
        run.press(Button::Dodge).wait(0.4).press(Button::Dodge).tick();
        let ticks_left = run.tick_rate * 3 / 10;
        assert_eq!(
            run.refusal(ButtonMove::Dash),
            Some(MoveRefusal::CoolingDown(ticks_left))
        );

        run.until(|run| run.game.world.tick() == u64::from(run.tick_rate * 6 / 10));
        run.press(Button::Dodge).wait(0.1);
        assert_eq!(run.count(MoveKind::Dash), 1);
        assert_eq!(run.tick().count(MoveKind::Dash), 2);
    }
}

#[test]
fn air_dashes_fly_level_and_run_out() {
    for mut run in dasher("cooldown: 0.0, air_charges: 2").at([0.0, 30.0, 0.0]).runs() {
        let height = run.wait(0.5).position().y;
        run.press(Button::Dodge).wait(0.2).press(Button::Dodge).wait(0.2);
        assert_near(run.position().y, height, 1e-3);
        assert_near(run.position().z, 8.0, 1e-3);
        assert_eq!(
            run.press(Button::Dodge).tick().refusal(ButtonMove::Dash),
            Some(MoveRefusal::NoneLeft)
        );

        run.until_mode(MovementMode::Ground);
        run.press(Button::Jump).wait(0.2).press(Button::Dodge).tick();
        assert_eq!(run.count(MoveKind::Dash), 3);
    }
}

#[test]
fn a_dash_falls_by_its_share_of_gravity() {
    let controller =
        "jump_height: 1.0, time_to_apex: 0.5, fall_gravity: 1.0, dash: (enabled: true, duration: 0.4, gravity: 0.5)";
    for mut run in Setup::new(controller).at([0.0, 30.0, 0.0]).runs() {
        // Gravity is 8 m/s², and half of that for 0.4 s gives 0.32 m.
        assert_near(run.press(Button::Dodge).wait(0.4).position().y, 30.0 - 0.32, 1e-3);
    }
}

#[test]
fn a_dash_goes_straight_off_an_edge_and_across_a_gap() {
    let near = block("near", [-5.0, 0.0, -5.0], [5.0, 5.0, 0.9], "");
    let far = block("far", [-5.0, 0.0, 3.2], [5.0, 5.0, 9.0], "");
    for mut run in dasher("distance: 4.0, duration: 0.4")
        .at([0.0, 5.0, 0.0])
        .with(&near)
        .with(&far)
        .runs()
    {
        run.press(Button::Dodge).wait(1.0);
        assert_near(run.position().z, 4.0, 0.02);
        for point in &run.path {
            assert_near(point.y, 5.0, 0.015);
        }
    }
}

#[test]
fn a_thin_wall_stops_a_dash() {
    let wall = block("wall", [-5.0, 0.0, 1.5], [5.0, 4.0, 1.51], "");
    for mut run in dasher("distance: 50.0, duration: 0.1").with(&wall).runs() {
        assert_near(run.press(Button::Dodge).wait(0.5).position().z, 1.19, 2e-3);
    }
}

#[test]
fn a_planar_dash_goes_along_the_nearest_diagonal() {
    let controller = "planar: true, dash: (enabled: true, distance: 3.0, duration: 0.2, vertical: true, cooldown: 0.0)";
    for mut run in Setup::new(controller).runs() {
        let end = run.stick(-0.6, -0.8).press(Button::Dodge).wait(0.2).position();
        assert_below(end.distance([-2.1213, 2.1213, 0.0].into()), 2e-3, "the miss");

        // Going up has spent the one air charge.
        assert_eq!(
            run.press(Button::Dodge).tick().refusal(ButtonMove::Dash),
            Some(MoveRefusal::NoneLeft)
        );
    }
}

#[test]
fn a_jump_cuts_a_dash_short_only_if_that_is_allowed() {
    for mut run in dasher("duration: 0.4").runs() {
        run.press(Button::Dodge).wait(0.1).press(Button::Jump).tick();
        assert_eq!(
            run.refusal(ButtonMove::Jump),
            Some(MoveRefusal::Busy(MovementMode::Dash))
        );
    }
    for mut run in Setup::new("air_braking: 0.0, dash: (enabled: true, duration: 0.4, jump_speed: 9.0)").runs() {
        run.press(Button::Dodge).wait(0.1).stick(0.0, 1.0).press(Button::Jump);
        assert_near(run.apex_within(0.5), 1.1, 0.005);
        assert_above(run.velocity().z, 8.0, "the speed of the jump");
        assert_eq!(run.count(MoveKind::DashEnd), 1);
    }
}

#[test]
fn a_dash_keeps_to_a_slope_that_it_goes_down() {
    let height = 30.0 * 40_f32.to_radians().tan() + 0.1;
    for mut run in dasher("ease: Out").at([30.0, height, 0.0]).with(&ramp(40.0)).runs() {
        run.until_mode(MovementMode::Ground);
        let start = run.position().x;
        run.stick(-1.0, 0.0).press(Button::Dodge);
        while run.count(MoveKind::DashEnd) == 0 {
            assert!(run.tick().hero().grounded, "it flew off at {}", run.position());
        }
        assert_near(run.position().x, start - 4.0, 2e-3);
    }
}

#[test]
fn a_dash_into_a_steep_slope_gives_no_footing() {
    for duration in [0.2, 0.2005, 0.1995] {
        for mut run in dasher(&format!("duration: {duration}"))
            .at([-1.0, 0.0, 0.0])
            .with(&ramp(60.0))
            .runs()
        {
            run.press(Button::Jump)
                .wait(0.3)
                .stick(1.0, 0.0)
                .press(Button::Dodge)
                .wait(0.2);
            run.press(Button::Jump).wait(0.2);
            assert_eq!(run.jumps(), 1);
        }
    }
}

#[test]
fn a_new_duration_in_the_middle_of_a_dash_keeps_its_distance() {
    for mut run in dasher("").runs() {
        run.press(Button::Dodge).wait(0.1);
        run.game
            .command(Set::new("characters.mannequin.controller.dash.duration", "0.5").into());
        assert_near(run.wait(1.0).position().z, 4.0, 1e-3);
    }
}
