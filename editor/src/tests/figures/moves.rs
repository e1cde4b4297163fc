//! The metrics of a controller's moves, its reach, the values that the inspector derives, and Why's reasons.

use eframe::egui::Key;
use feelwright_runtime::{Button, Command, World};
use tempfile::TempDir;

use super::FLOOR;
use super::second_opinion::{at_each_tick, greatest, settings_of};
use crate::tests::assertions::{assert_above, assert_near};
use crate::tests::designer::Designer;

/// A length, a speed or a time is shown to two decimals.
const ROUNDING: f32 = 0.0051;

/// A scene at 30 Hz with a hero at the origin, and a take of 300 ticks.
fn scene(controller: &str, bodies: &str, commands: &[String]) -> String {
    format!(
        r#"Scene(version: 1, tick_rate: 30, bodies: {{{bodies}}},
            characters: {{"hero": (model: "mannequin.glb", controller: (enabled: true, {controller}))}},
            takes: {{"take": (tick_rate: 30, end: 300, commands: [{}])}},
        )"#,
        commands.concat()
    )
}

fn steer(tick: u32, x: f32) -> String {
    format!(r#"(tick: {tick}, command: Move(character: "hero", stick: ({x:?}, 0.0))),"#)
}

fn let_go(tick: u32, button: &str) -> String {
    format!(r#"(tick: {tick}, command: SetButton(character: "hero", button: {button}, down: false)),"#)
}

fn press(tick: u32, button: &str) -> String {
    let_go(tick, button) + &let_go(tick, button).replace("false", "true")
}

fn place(tick: u32, x: f32, y: f32) -> String {
    format!(r#"(tick: {tick}, command: PlaceCharacter(character: "hero", position: ({x:?}, {y:?}, 0.0))),"#)
}

/// A static box from one X to another, with its top at a height.
fn block(name: &str, [from, to]: [f32; 2], top: f32, fields: &str) -> String {
    let size = (to - from, 40.0, 10.0);
    let position = (from.midpoint(to), top - 20.0, 0.0);
    format!("{name:?}: (kind: Static, shape: Box(size: {size:?}), position: {position:?}, {fields}),")
}

fn on_tab(tab: &str, scene: &str) -> (Designer, TempDir) {
    let (mut designer, folder) = Designer::beside_mannequin(scene);
    designer.click(tab).frames(4);
    (designer, folder)
}

fn shown(designer: &Designer, metric: &str) -> f32 {
    designer.number_after(&format!("The {metric} of hero is"))
}

#[test]
fn the_metrics_of_moves_in_the_open_are_those_of_the_path() {
    let controller = "air_jumps: 1, air_jump_height: 0.7, dash: (enabled: true, button: \"Attack\", distance: 3.3),
        pound: (enabled: true), sprint: (enabled: true, speed: 6.5), crouch: (enabled: true, speed: 1.2),
        strafe: (enabled: true, speed: 2.4), step_smoothing: 0.2";
    let commands = [
        press(0, "Attack"),
        press(20, "Jump"),
        press(28, "Jump"),
        press(40, "Special"),
        steer(70, 1.0),
        let_go(100, "Special"),
        press(100, "Dodge"),
        let_go(140, "Dodge"),
        press(140, "Aim"),
    ];
    let scene = scene(controller, FLOOR, &commands);
    let (designer, _folder) = on_tab("Metrics", &scene);
    let path = at_each_tick(&settings_of(&scene), 300, |world| {
        world.character("hero").unwrap().position
    });

    let speed_at = |tick: usize| (path[tick + 1][0] - path[tick][0]) * 30.0;
    let apex = greatest(path.iter().map(|point| point[1]));
    let landing = path.iter().rposition(|point| point[1] > 1e-3).unwrap() + 1;
    assert_near(shown(&designer, "dash distance"), path[6][2], ROUNDING);
    assert_near(shown(&designer, "air jump height"), apex - path[28][1], ROUNDING);
    assert_near(shown(&designer, "pound time"), (landing - 40) as f32 / 30.0, ROUNDING);
    assert_near(shown(&designer, "crouch speed"), speed_at(95), ROUNDING);
    assert_near(shown(&designer, "sprint speed"), speed_at(135), ROUNDING);
    assert_near(shown(&designer, "strafe speed"), speed_at(200), ROUNDING);

    // The only jump from the ground was no plain one.
    designer
        .assert_sees("The jump height of hero is not measured: its jump at tick 20 is cut by an air jump at tick 28");
}

#[test]
fn a_double_jump_is_measured_from_its_take_off() {
    let commands = [steer(0, 1.0), press(20, "Jump"), press(33, "Jump")];
    let scene = scene("air_jumps: 1, air_jump_height: 0.7, top_speed: 2.0", FLOOR, &commands);
    let (designer, _folder) = on_tab("Metrics", &scene);
    let path = at_each_tick(&settings_of(&scene), 90, |world| {
        world.character("hero").unwrap().position
    });

    let apex = greatest(path.iter().map(|point| point[1]));
    let landing = path.iter().rposition(|point| point[1] > 1e-3).unwrap() + 1;
    assert_above(apex, 1.3);
    assert_near(shown(&designer, "double jump height"), apex - path[20][1], ROUNDING);
    let distance = path[landing][0] - path[20][0];
    assert_near(shown(&designer, "double jump distance"), distance, ROUNDING);
}

#[test]
fn the_metrics_of_moves_at_walls_and_pads_are_those_of_the_path() {
    let bodies = block("wall", [1.0, 9.0], 9.0, "") + &block("pad", [-30.0, -20.0], 0.0, "bounce_height: 2.2");
    let commands = [
        place(0, 0.6, 5.0),
        steer(0, 1.0),
        press(30, "Jump"),
        place(60, 0.6, 7.3),
        place(150, -25.0, 1.0),
        steer(150, 0.0),
    ];
    let scene = scene(
        "wall: (enabled: true, slide_speed: 1.7, jump_height: 0.9), ledge: (enabled: true)",
        &bodies,
        &commands,
    );
    let (designer, _folder) = on_tab("Metrics", &scene);
    let heights = at_each_tick(&settings_of(&scene), 300, |world| {
        world.character("hero").unwrap().position[1]
    });

    let tick_at = |height: f32| heights.iter().position(|each| (each - height).abs() < 1e-3).unwrap();
    assert_near(
        shown(&designer, "wall slide speed"),
        (heights[25] - heights[26]) * 30.0,
        ROUNDING,
    );
    assert_near(
        shown(&designer, "wall jump height"),
        greatest(heights[30..60].iter().copied()) - heights[30],
        ROUNDING,
    );
    assert_near(
        shown(&designer, "climb time"),
        (tick_at(9.0) - tick_at(9.0 - 1.9)) as f32 / 30.0,
        ROUNDING,
    );
    assert_near(
        shown(&designer, "bounce height"),
        greatest(heights[155..].iter().copied()),
        ROUNDING,
    );
}

/// Whether any timing of two presses of the jump button gets the hero onto a block. It runs at it from the origin.
fn can_get_onto(controller: &str, near_end: f32, far_edge: f32, top: f32) -> bool {
    let bodies = block("near", [-9.0, near_end], 0.0, "") + &block("far", [far_edge, 60.0], top, "");
    let settings = settings_of(&scene(controller, &bodies, &[]));
    let mut timings = (14..34).flat_map(|first| (first + 1..first + 32).map(move |second| [first, second]));

    timings.any(|presses| {
        let mut world = World::new(&settings);
        let hero = world.character("hero").unwrap().handle;
        world.steer(hero, [1.0, 0.0]).unwrap();
        for tick in 0..130 {
            for down in [false, true].into_iter().filter(|_| presses.contains(&tick)) {
                let character = "hero".to_owned();
                world
                    .command(&Command::SetButton {
                        character,
                        button: Button::Jump,
                        down,
                    })
                    .unwrap();
            }
            world.step();
        }
        let [x, y, _] = world.character("hero").unwrap().position;
        x > far_edge && y > top - 0.01
    })
}

#[test]
fn the_widest_gap_and_the_highest_ledge_are_what_trying_every_timing_finds() {
    for controller in [
        "jump_buffer: 0.0",
        "jump_buffer: 0.0, air_jumps: 1, ledge: (enabled: true)",
    ] {
        let (designer, _folder) = on_tab("Metrics", &scene(controller, FLOOR, &[]));

        // Where the ticks fall on the edge changes a gap by up to the 13 cm that are run in one.
        let gap = shown(&designer, "widest gap");
        assert!(
            can_get_onto(controller, 2.5, 2.5 + gap - 0.14, 0.0),
            "{controller}: {gap} m is too wide"
        );
        assert!(
            !can_get_onto(controller, 2.5, 2.5 + gap + 0.14, 0.0),
            "{controller}: {gap} m is too narrow"
        );

        let ledge = shown(&designer, "highest ledge");
        assert!(
            can_get_onto(controller, 2.0, 2.0, ledge - 0.03),
            "{controller}: {ledge} m is too high"
        );
        assert!(
            !can_get_onto(controller, 2.0, 2.0, ledge + 0.05),
            "{controller}: {ledge} m is too low"
        );
    }
}

#[test]
fn settings_that_call_for_another_way_to_play_lose_no_reach() {
    let reach = |controller: &str, metric| shown(&on_tab("Metrics", &scene(controller, FLOOR, &[])).0, metric);
    assert_above(reach("dash: (enabled: true, exit_speed: 0.0)", "widest gap"), 6.5);
    assert_above(reach("air_control: 0.0", "highest ledge"), 1.2);
    assert_near(
        reach("ledge: (enabled: true, hang_time: 100.0)", "highest ledge"),
        3.0,
        0.011,
    );
}

#[test]
fn a_dash_that_ends_inside_a_tick_is_measured_without_the_run_after_it() {
    let scene = scene(
        "dash: (enabled: true, duration: 0.15)",
        FLOOR,
        &[steer(0, 1.0), press(0, "Dodge")],
    );
    assert_eq!(shown(&on_tab("Metrics", &scene).0, "dash distance"), 4.0);
}

#[test]
fn a_character_that_all_but_flies_is_given_no_limits() {
    let (designer, _folder) = on_tab("Metrics", &scene("air_jumps: 1000", FLOOR, &[]));
    designer.assert_sees("Reach of hero");
    designer.assert_does_not_see("The widest gap");
    designer.assert_does_not_see("The highest ledge");
}

#[test]
fn the_reach_overlay_follows_an_edit() {
    let controller = "planar: true, dash: (enabled: true, distance: 3.0, vertical: true), wall: (enabled: true)";
    let (mut designer, _folder) = on_tab("Metrics", &scene(controller, FLOOR, &[]));
    let marks = |designer: &Designer| {
        let paths = &designer.analyses().reach().unwrap().paths;
        paths
            .iter()
            .map(|path| (path.label, path.mark.max_element()))
            .collect::<std::collections::HashMap<_, _>>()
    };

    // A jump is in the air for 0.38 s up and 0.38 / √1.5 s down, at 4 m/s. Dashing up adds all of the dash.
    designer.toggle_overlay("Reach of the character's moves").frames(2);
    let before = marks(&designer);
    assert_near(before["Jump"], 4.0 * 0.690, 0.01);
    assert_near(before["Dash"], 3.0, 1e-3);
    assert_above(before["Wall jump"], 2.0);
    assert_above(before["Highest ledge"], 1.1 + 3.0);
    assert_above(before["Widest gap"], before["Jump and dash"]);

    designer.select("Controller").enter("Top speed", "6").frames(4);
    assert_near(marks(&designer)["Jump"], 6.0 * 0.690, 0.01);
}

#[test]
fn the_derived_gravity_and_launch_speed_are_those_of_a_jump() {
    let scene = scene(
        "jump_height: 1.6, time_to_apex: 0.5, apex_hang: 0.2",
        FLOOR,
        &[press(0, "Jump")],
    );
    let (mut designer, _folder) = Designer::beside_mannequin(&scene);
    designer.select("Controller").frames(2);
    let derived = |label: &str| -> f32 {
        let labels = designer.labels();
        let rest = &labels[labels.iter().position(|text| text == label).unwrap()..];
        rest.iter()
            .find_map(|text| text.strip_prefix("= "))
            .unwrap()
            .parse()
            .unwrap()
    };

    let heights = at_each_tick(&settings_of(&scene), 2, |world| {
        world.character("hero").unwrap().position[1]
    });
    let gravity = (2.0 * heights[1] - heights[2]) * 900.0;
    assert_near(derived("Gravity"), gravity, 2.0 * ROUNDING);
    assert_near(derived("Launch speed"), heights[1] * 30.0 + gravity / 60.0, ROUNDING);
}

#[test]
fn why_gives_the_reason_for_a_press_that_did_nothing() {
    let commands = [
        press(0, "Dodge"),
        press(11, "Dodge"),
        press(20, "Jump"),
        press(25, "Jump"),
        press(39, "Jump"),
    ];
    let scene = scene(
        "dash: (enabled: true, duration: 0.2, cooldown: 0.3, buffer: 0.0)",
        FLOOR,
        &commands,
    );
    let (mut designer, _folder) = Designer::beside_mannequin(&scene);
    designer.select("hero").click("Why").frames(4);

    designer.assert_sees("Tick 25: Jump did nothing: in the air, with no coyote time left");
    designer.assert_does_not_see("Tick 39");
    designer
        .click("Tick 11: Dodge did nothing: cooling down for 4 more ticks")
        .frames(3);
    designer.assert_sees("Dash: cooling down for 4 more ticks; the press does nothing");
}

#[test]
fn a_strafing_player_faces_along_the_view() {
    let (mut designer, _folder) = Designer::beside_mannequin(&scene("strafe: (enabled: true)", FLOOR, &[]));
    designer
        .select("hero")
        .key(Key::P)
        .frames(3)
        .key_down(Key::L)
        .key_down(Key::D)
        .frames(60);

    let hero = designer.frame().characters().next().unwrap();
    let view = designer.frame().camera(1.0).unwrap();
    assert_near((hero.facing - view.yaw).rem_euclid(360.0), 180.0, 1.0);
    assert_above(glam::Vec3::from(hero.velocity).length(), 3.9);
}
