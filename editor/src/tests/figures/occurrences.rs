//! Metrics over every occurrence, lost presses, bounces, and the reasons why a metric has no value.

use feelwright_runtime::{Settings, Target};

use super::FLOOR;
use super::second_opinion::{at_each_tick, greatest, position_of, settings_of};
use crate::analysis::metrics::{MetricId, check_target, inputs_for, measure, measure_at_rate};
use crate::document::{Change, Edit, Project};
use crate::tests::assertions::{assert_above, assert_near};
use crate::tests::designer::{DODGER, Designer};
use crate::util::with;

/// A scene with a hero at the origin, and a take of 300 ticks.
pub fn hero_scene(controller: &str, bodies: &str, commands: &[String], fields: &str) -> String {
    format!(
        r#"Scene(version: 1, {fields} bodies: {{{bodies}}},
            characters: {{"hero": (model: "mannequin.glb", controller: (enabled: true, time_to_top: 0.0, {controller}))}},
            takes: {{"take": (tick_rate: 60, end: 300, commands: [{}])}},
        )"#,
        commands.concat()
    )
}

pub fn run_from(tick: u32) -> String {
    format!(r#"(tick: {tick}, command: Move(character: "hero", stick: (1.0, 0.0))),"#)
}

pub fn press(tick: u32, button: &str, held_ticks: u32) -> String {
    let set = |tick, down| {
        format!(r#"(tick: {tick}, command: SetButton(character: "hero", button: {button}, down: {down})),"#)
    };
    set(tick, true) + &set(tick + held_ticks, false)
}

/// A target on the scene's first take, if it has one.
fn target_on(settings: &Settings, path: &str) -> Target {
    let take = settings.scene().takes.names().next().unwrap_or_default();
    with!(Target {
        metric: path.to_owned(),
        take: take.to_owned()
    })
}

pub fn measured(scene: &str, path: &str) -> Result<f32, String> {
    measured_in(&settings_of(scene), path)
}

pub fn measured_in(settings: &Settings, path: &str) -> Result<f32, String> {
    let target = target_on(settings, path);
    measure(
        &inputs_for(&target, settings),
        &MetricId::of(&target, settings)?,
        &|| true,
    )
}

/// A full jump, a hop, and one in between.
fn three_jumps() -> String {
    let jumps = [press(10, "Jump", 40), press(100, "Jump", 2), press(200, "Jump", 10)];
    hero_scene("", FLOOR, &jumps, "")
}

fn heights_of_three_jumps() -> [f32; 3] {
    let heights = at_each_tick(&settings_of(&three_jumps()), 300, |world| {
        world.character("hero").unwrap().position[1]
    });
    [10, 100, 200].map(|tick| greatest(heights[tick..tick + 80].iter().copied()) - heights[tick])
}

#[test]
fn suffixes_cover_every_jump() {
    let [full, hop, middle] = heights_of_three_jumps();
    assert_above(middle, hop + 0.1);
    for (suffix, expected) in [
        ("", full),
        (".worst", hop),
        (".least", hop),
        (".most", full),
        (".mean", (full + hop + middle) / 3.0),
        (".count", 3.0),
    ] {
        let value = measured(&three_jumps(), &format!("characters.hero.jump_height{suffix}"));
        assert_near(value.unwrap(), expected, 1e-4);
    }

    for (path, complaint) in [
        ("characters.hero.jump_height.wurst", "worst"),
        ("characters.hero.lost_presses.worst", "one value for a whole run"),
    ] {
        let error = measured(&three_jumps(), path).unwrap_err();
        assert!(error.contains(complaint), "{error}");
    }
}

#[test]
fn the_tab_lists_each_jump_and_goes_to_it() {
    let [full, hop, middle] = heights_of_three_jumps();
    let (mut designer, _folder) = Designer::beside_mannequin(&three_jumps());
    designer.click("Metrics").frames(3);
    assert_near(designer.number_after("The worst jump height of hero is"), hop, 0.0051);
    let mean = designer.number_after("The mean jump height of hero is");
    assert_near(mean, (full + hop + middle) / 3.0, 0.0051);

    designer.click("List each jump height of hero");
    designer.click("Go to the jump height of hero at tick 200").frames(2);
    assert_eq!(designer.tick(), 200);
    designer.assert_sees(&format!("{middle:.2} m"));

    designer.click(&format!("The worst jump height of hero is {hop:.2} m"));
    let path: String = designer.value("targets.worst jump height.metric");
    assert_eq!(path, "characters.hero.jump_height.worst");
}

#[test]
fn a_lost_press_fails_the_worst_response_and_is_named() {
    // Both presses are of the button, and the one at tick 28 comes while the first dodge plays.
    let fired = r#"(tick: 10, command: Fire(character: "hero", parameter: "dodge")),"#;
    let pressed = DODGER.replace(fired, &press(10, "Dodge", 2));
    assert_eq!(measured(&pressed, "characters.hero.ticks_to.Dodge"), Ok(1.0));
    let worst = measured(&pressed, "characters.hero.ticks_to.Dodge.worst").unwrap_err();
    assert!(worst.contains("at tick 28 is lost"), "{worst}");

    let target = target_on(&settings_of(DODGER), "characters.hero.lost_presses");
    let missed = check_target(&target, &settings_of(DODGER), &|| true).err().unwrap();
    assert!(missed.contains("but is 1, at tick 28"), "{missed}");
    assert!(missed.contains("until exit time"), "{missed}");

    let buffered = DODGER.replace("buffer: 0.05", "buffer: 0.4");
    assert_eq!(measured(&buffered, "characters.hero.lost_presses"), Ok(0.0));
}

#[test]
fn a_jump_press_is_lost_only_if_no_jump_comes_of_it() {
    // The second press is at the apex, and the third waits in its buffer for the landing.
    let presses = [press(10, "Jump", 20), press(32, "Jump", 2), press(48, "Jump", 20)];
    let scene = hero_scene("", FLOOR, &presses, "");
    assert_eq!(measured(&scene, "characters.hero.jump_height.count"), Ok(2.0));
    assert_eq!(measured(&scene, "characters.hero.lost_presses"), Ok(1.0));

    let marked_later = scene.replace("end: 300", "start: 40, end: 300");
    assert_eq!(measured(&marked_later, "characters.hero.lost_presses"), Ok(0.0));
}

#[test]
fn a_count_of_responses_is_the_same_at_another_tick_rate() {
    let settings = settings_of(DODGER);
    let target = target_on(&settings, "characters.hero.ticks_to.Dodge.count");
    let metric_id = MetricId::of(&target, &settings).unwrap();
    assert_eq!(measure_at_rate(&target, &metric_id, &settings, 120, &|| true), Ok(1.0));
}

fn dropped_ball(tick_rate: u32, restitution: f32) -> String {
    format!(
        r#"Scene(version: 1, tick_rate: {tick_rate}, materials: {{"rubber": (restitution: {restitution})}},
            bodies: {{{FLOOR}, "ball": (shape: Sphere(radius: 0.2), material: "rubber", position: (0.0, 2.2, 0.0))}})"#
    )
}

#[test]
fn bounces_are_the_rebounds_of_two_centimetres_at_each_tick_rate() {
    for restitution in [0.35_f32, 0.5, 0.6, 0.7] {
        // Each rebound is lower than the one before by the square of the restitution.
        let heights = (1..).map(|bounce| 2.0 * restitution.powi(2 * bounce));
        let expected = heights.take_while(|height| *height >= 0.02).count() as f32;
        for tick_rate in [30, 60, 120] {
            let scene = dropped_ball(tick_rate, restitution);
            let case = format!("{restitution} at {tick_rate} Hz");
            assert_eq!(measured(&scene, "bodies.ball.bounces"), Ok(expected), "{case}");
            assert_eq!(
                measured(&scene, "bodies.ball.rebound_height.count"),
                Ok(expected),
                "{case}"
            );
        }
    }
}

#[test]
fn a_metric_with_no_value_says_what_happened_in_this_run() {
    let commands = [press(20, "Jump", 5), press(30, "Dodge", 2)];
    let dashed = hero_scene("dash: (enabled: true)", FLOOR, &commands, "");
    assert_eq!(
        measured(&dashed, "characters.hero.air_time").unwrap_err(),
        "its jump at tick 20 is cut by a dash at tick 30"
    );

    let rolling = dropped_ball(60, 0.5).replace("0.0))})", "0.0), velocity: (0.9, 0.0, 0.0))})");
    let rolling = rolling.replace("restitution: 0.5", "rolling_resistance: 0.0");
    let end = (Target::default().duration * 60.0) as usize;
    let path = at_each_tick(&settings_of(&rolling), end as u64, |world| position_of(world, "ball"));
    let speed = path[end].distance(path[end - 1]) * 60.0;
    assert_eq!(
        measured(&rolling, "bodies.ball.time_to_rest").unwrap_err(),
        format!("it still moves at {speed:.2} m/s at the end")
    );
}

#[test]
fn a_rename_carries_a_suffix_and_does_not_take_one_for_a_state() {
    let paths = [
        "ticks_to.worst",
        "ticks_to.worst.worst",
        "startup.worst.mean",
        "jump_height.worst",
    ];
    let targets = paths.map(|path| format!(r#"{path:?}: (metric: "characters.hero.{path}"),"#));
    let scene = DODGER.replace("\"Rest\"", "\"worst\"");
    let scene = scene.replacen(
        "version: 1,",
        &format!("version: 1, targets: {{{}}},", targets.concat()),
        1,
    );
    let (_designer, folder) = Designer::beside_mannequin(&scene);
    let mut project = Project::open(&folder.path().join("scene.ron")).unwrap();

    for (path, name) in [
        ("characters.hero.graph.states.worst", "Nap"),
        ("characters.hero", "ada"),
    ] {
        let rename = Edit::Rename(path.parse().unwrap(), name.to_owned());
        project.apply(Change::new("Rename", rename)).unwrap();
    }
    let renamed: Vec<_> = project.scene().targets.values().map(|target| &target.metric).collect();
    let expected = [
        "ticks_to.Nap",
        "ticks_to.Nap.worst",
        "startup.Nap.mean",
        "jump_height.worst",
    ];
    assert_eq!(
        renamed,
        expected.map(|path| format!("characters.ada.{path}")).each_ref()
    );
}

#[test]
fn the_tab_lists_a_leniency_as_a_target_measures_it() {
    let leniency = r#"leniency: {"hop": (tick: 100, character: "hero", range: 0.1, outcome: LandsOn(body: "floor"))},"#;
    let scene = three_jumps().replace("end: 300,", &format!("end: 300, {leniency}"));
    let (mut designer, _folder) = Designer::beside_mannequin(&scene);
    designer.click("Metrics").frames(4);

    // On level ground the press works at its own tick, and at the six that are tried on either side.
    assert_eq!(designer.number_after("The leniency of hop of hero is"), 13.0);
    assert_eq!(measured(&scene, "characters.hero.leniency.hop"), Ok(13.0));
}
