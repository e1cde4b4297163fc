//! Sprinting, crouching and strafing.

use feelwright_runtime::Button;
use feelwright_runtime::commands::Aim;
use feelwright_runtime::moves::{ButtonMove, MoveKind, MoveRefusal};

use super::{Setup, block};
use crate::common::{assert_above, assert_below, assert_mentions, assert_near};
use crate::game::HERO;

const CROUCH: &str = "crouch: (enabled: true, height: 1.0, speed: 2.0)";

fn tunnel() -> String {
    block("roof", [1.0, 1.05, -5.0], [4.0, 3.0, 5.0], "")
}

#[test]
fn a_sprint_has_its_speed_and_lasts_through_a_jump() {
    for mut run in Setup::new("sprint: (enabled: true, speed: 9.0)").runs() {
        run.press(Button::Dodge).tick();
        assert_eq!(run.refusal(ButtonMove::Sprint), Some(MoveRefusal::StickAtRest));

        assert_near(run.stick(1.0, 0.0).wait(1.0).velocity().x, 9.0, 1e-3);
        assert_near(run.press(Button::Jump).wait(0.5).velocity().x, 9.0, 1e-3);
        assert_near(run.release(Button::Dodge).wait(1.5).velocity().x, 4.0, 1e-3);
        assert_eq!(run.count(MoveKind::Sprint), 1);
    }
}

#[test]
fn a_crouch_fits_a_tunnel_and_stands_only_beyond_it() {
    for mut run in Setup::new(CROUCH).with(&tunnel()).runs() {
        assert_below(
            run.stick(1.0, 0.0).wait(1.0).position().x,
            0.7,
            "how far it gets standing",
        );
        assert_near(run.press(Button::Special).wait(0.5).velocity().x, 2.0, 1e-3);

        assert!(run.release(Button::Special).wait(0.5).hero().is_crouched());
        run.until(|run| !run.hero().is_crouched());
        assert_above(run.position().x, 4.29, "where it stands up");
        assert_near(run.wait(0.5).velocity().x, 4.0, 1e-3);
        assert_eq!(run.count(MoveKind::Crouch), 1);
        assert_eq!(run.count(MoveKind::Stand), 1);
    }
}

#[test]
fn a_crouch_lowers_the_body_that_others_hit() {
    for mut run in Setup::new(CROUCH).runs() {
        run.press(Button::Special).wait(0.1);
        let head = run
            .game
            .world
            .physics()
            .cast_ray([0.0, 5.0, 0.0], [0.0, -5.0, 0.0], &Default::default());
        assert_near(head.unwrap().point[1], 1.01, 2e-3);
    }
}

#[test]
fn a_strafing_character_faces_its_aim_or_keeps_its_facing() {
    for mut run in Setup::new("strafe: (enabled: true, speed: 2.5)").runs() {
        run.press(Button::Aim).stick(1.0, 0.0).wait(1.0);
        assert_eq!(run.hero().facing, 0.0);
        assert_near(run.velocity().x, 2.5, 1e-3);

        run.game.command(Aim::new(HERO, [-3.0, 3.0]).into());
        assert_near(run.wait(0.5).hero().facing, -45.0, 0.01);
        assert_near(run.release(Button::Aim).wait(0.5).hero().facing, 90.0, 0.01);
        assert_eq!(run.count(MoveKind::Strafe), 1);
    }
}

#[test]
fn a_strafing_character_faces_its_target() {
    let post = block("post", [-0.1, 0.0, 4.9], [0.1, 2.0, 5.1], "");
    for mut run in Setup::new(r#"strafe: (enabled: true, always: true, target: "post")"#)
        .with(&post)
        .runs()
    {
        run.stick(1.0, 0.0).wait(1.0).stick(0.0, 0.0).wait(0.5);
        let towards_post = (-run.position().x).atan2(5.0).to_degrees();
        assert_near(run.hero().facing, towards_post, 0.01);
    }
}

#[test]
fn settings_that_cannot_work_are_refused_by_name() {
    for (controller, words) in [
        ("height: 1.0, crouch: (enabled: true)", "lower the crouch's height"),
        (
            r#"dash: (enabled: true, button: "Dsah")"#,
            "for the dash, there is no button `Dsah`",
        ),
        (r#"strafe: (enabled: true, target: "flor")"#, "`floor`"),
    ] {
        assert_mentions(Setup::new(controller).settings(60).unwrap_err(), words);
    }
}

#[test]
fn a_character_that_is_put_in_a_tunnel_arrives_crouched() {
    for mut run in Setup::new(CROUCH).at([2.0, 0.0, 0.0]).with(&tunnel()).runs() {
        assert!(run.hero().is_crouched());
        assert_above(run.stick(1.0, 0.0).wait(2.0).position().x, 5.0, "how far it gets");
    }
}
