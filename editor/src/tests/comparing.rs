//! The table of takes and targets, and saving a comparison.

use feelwright_runtime::{Settings, World};

use super::assertions::{assert_above, assert_contains, assert_near};
use super::designer::Designer;

/// A take pushes a puck off at 4 m/s. It slides v² / 2μg: 1.63 m, or 8.15 m on ice.
const PUCK: &str = r#"Scene(
    version: 1,
    materials: {"m": (kinetic_friction: 0.5, static_friction: 0.5)},
    bodies: {
        "floor": (kind: Static, shape: Box(size: (40, 1, 40)), material: "m", position: (0, -0.5, 0)),
        "puck": (shape: Box(size: (1, 0.2, 1)), material: "m", position: (0, 0.1, 0)),
    },
    takes: {
        "push": (end: 300, commands: [(tick: 6, command: SetVelocity(body: "puck", velocity: (4, 0, 0)))]),
        "stale": (end: 24, commands: [(tick: 3, command: SetVelocity(body: "gone", velocity: (4, 0, 0)))]),
    },
    targets: {"short": (metric: "bodies.puck.distance_to_rest", goal: AtMost, value: 2, take: "push")},
    variants: {"icy": (values: {"materials.m.kinetic_friction": "0.1"})},
)"#;

/// How far the puck goes in a plain world.
fn slide(settings: &Settings, tick_rate: u32) -> f32 {
    let mut scene = settings.scene().clone();
    scene.tick_rate = tick_rate;
    let settings = settings.loader().build(&scene).unwrap();
    let take = scene.takes.get("push").unwrap().at_rate(tick_rate);

    let mut world = World::new(&settings);
    for _ in 0..take.end {
        take.cue(&mut world).unwrap();
        world.step();
    }
    let puck = world.bodies().find(|body| body.name == "puck").unwrap();
    puck.status.pose.position[0]
}

/// The number in a cell's label, which must begin as given.
#[track_caller]
fn cell_value(designer: &Designer, start: &str) -> f32 {
    designer.assert_sees(start);
    let label = designer.text_starting(start);
    label[start.len()..].trim_end_matches(" m").parse().unwrap()
}

#[test]
fn the_table_measures_each_target_under_each_variant_and_rate() {
    let (mut designer, _folder) = Designer::on_text(PUCK);
    designer.click("Table").click("Test at 30 Hz").frames(3);

    let base = designer.project().settings().clone();
    let icy = base.variant("icy").unwrap();
    for rate in [30, 60] {
        let passing = cell_value(&designer, &format!("short, Base at {rate} Hz: passes. "));
        assert_near(passing, slide(&base, rate), 0.006);
        let failing = cell_value(&designer, &format!("short, icy at {rate} Hz: fails. "));
        assert_near(failing, slide(&icy, rate), 0.006);
    }
    assert_contains(
        &designer.text_starting("stale, Base at 60 Hz"),
        "At tick 3, a command does nothing",
    );
    designer.assert_sees("2 failures, where it need not pass");

    designer.click("icy must pass").frames(3);
    assert!(designer.value::<bool>("variants.icy.must_pass"));
    designer.assert_sees("2 failures to mend");
}

#[test]
fn a_tick_rate_can_be_typed_unless_it_is_none() {
    let (mut designer, _folder) = Designer::on_text(PUCK);

    designer.click("Table").enter("Another tick rate", "0").frames(2);
    designer.assert_sees("is not a whole number from 1 to 2000");
    designer.assert_unedited();

    designer.enter("Another tick rate", "50 Hz").frames(3);
    assert_eq!(designer.value::<Vec<u32>>("tuning.tick_rates"), [50]);
    designer.assert_sees("short, icy at 50 Hz");
}

#[test]
fn a_cell_plays_its_run_without_editing_the_scene() {
    let (mut designer, _folder) =
        Designer::on_text(&PUCK.replace("version: 1,", "version: 1, tuning: (tick_rates: [30]),"));
    designer.click("Table").frames(3);
    let expected = slide(&designer.project().settings().variant("icy").unwrap(), 30);

    let cell = designer.text_starting("short, icy at 30 Hz");
    designer.click(&cell).scrub(0.98).frames(3);

    assert_eq!(designer.frame().settings().scene().tick_rate, 30);
    assert_near(designer.position("puck")[0], expected, 1e-3);
    designer.assert_sees(&format!("{:.2} s", designer.tick() as f32 / 30.0));
    designer.assert_sees("Playing push under icy at 30 Hz");
    designer.assert_unedited();

    designer.click("Back to the base at 60 Hz").frames(3);
    assert_eq!(designer.frame().settings().scene().tick_rate, 60);
    assert_eq!(designer.project().active_variant(), None);
    designer.assert_does_not_see("Playing push");
}

#[test]
fn the_comparison_is_saved_as_a_picture_and_as_a_gif_of_the_loop() {
    let (mut designer, folder) = Designer::on_text(&PUCK.replace("end: 300", "end: 24"));
    let save = |designer: &mut Designer, format: &str, name: &str| {
        designer
            .click("File")
            .click(&format!("Save the comparison as a {format}…"));
        designer.enter("Path", folder.path().join(name)).frames(3);
    };
    let pixels = |name: &str| image::open(folder.path().join(name)).unwrap().into_rgba8();

    save(&mut designer, "picture", "start");
    designer.scrub(0.9);
    save(&mut designer, "picture", "later.png");
    let [start, later] = ["start.png", "later.png"].map(pixels);
    assert_above(
        start
            .pixels()
            .zip(later.pixels())
            .filter(|(one, other)| one != other)
            .count(),
        100,
    );

    // 24 ticks last 0.4 s.
    save(&mut designer, "GIF", "loop");
    let file = std::fs::File::open(folder.path().join("loop.gif")).unwrap();
    let frames = gif::DecodeOptions::new().read_info(file).unwrap().into_iter();
    assert_eq!(frames.map(|frame| frame.unwrap().delay).sum::<u16>(), 40);

    std::fs::write(folder.path().join("notes.gif"), "Not a picture").unwrap();
    save(&mut designer, "GIF", "notes.gif");
    designer.assert_sees("is not a picture");
}
