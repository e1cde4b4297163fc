//! Pairs of materials, what keeps an island awake, and the cheapest solver setting that holds.

use eframe::egui::Key;
use feelwright_runtime::World;

use super::assertions::{assert_below, assert_near};
use super::designer::Designer;
use super::figures::second_opinion::series;

const FLOOR: &str =
    r#""floor": (kind: Static, shape: Box(size: (90, 1, 90)), material: "mud", position: (0, -0.5, 0))"#;
const BALL: &str = r#""ball": (shape: Sphere(radius: 0.25), material: "metal", position: (0, 2.25, 0))"#;
const CRATE: &str = r#""crate": (position: (0, 0.5, 0))"#;

const CELL: &str = "The restitution of metal on mud";
const OWN_RESTITUTION: &str = "material_pairs.metal on mud.restitution";

/// A scene with metal, mud and ice, a floor of mud, and some further bodies and fields.
fn yard(bodies: &str, more: &str) -> String {
    format!(
        r#"Scene(version: 1,
        materials: {{"metal": (restitution: 0.8), "mud": (), "ice": (static_friction: 0, kinetic_friction: 0)}},
        bodies: {{{FLOOR}, {bodies}}}, {more})"#
    )
}

fn pair_count(designer: &Designer) -> usize {
    designer.project().scene().material_pairs.len()
}

#[test]
fn a_cell_gives_a_pair_its_own_value_which_the_plots_use_until_it_is_reset() {
    let (mut designer, _folder) = Designer::on_text(&yard(BALL, ""));
    designer.click("Pairs").enter(CELL, "0.3");

    // The mirrored cell is the same pair.
    designer.enter("The restitution of mud on metal", "0.5");
    assert_eq!(pair_count(&designer), 1);
    assert_eq!(designer.value::<Option<f32>>(OWN_RESTITUTION), Some(0.5));

    designer.click("metal on mud: 0.50 0.60 0.50 0.00");
    designer.assert_sees("it rebounds 0.50 m");
    for [restitution, percent] in series(&designer.csv("Rebound by the pair's restitution"), "Measured") {
        assert_near(percent, 100.0 * restitution.powi(2), 0.5);
    }

    designer
        .click("Pairs")
        .click("Reset the restitution of metal on mud to the rule's 0.8");
    assert_eq!(pair_count(&designer), 0);
    designer.undo().undo().undo().assert_unedited();
}

#[test]
fn the_slope_test_uses_a_pairs_own_friction() {
    let (mut designer, _folder) = Designer::on_text(&yard(BALL, ""));
    designer.click("Pairs").choose("Value to show", "Static friction");
    designer.enter("The static friction of metal on mud", "1");

    designer.click("metal on mud: 0.80 1.00 0.50 0.00");

    assert_near(designer.number_after("It starts to slide at"), 45.0, 0.5);
}

#[test]
fn the_table_changes_the_rule_which_leaves_own_values_alone() {
    let (mut designer, _folder) = Designer::on_text(&yard(BALL, ""));

    designer.click("Pairs").enter(CELL, "0.1");
    designer.choose("Combining rule", "Average");

    designer.assert_sees("metal on ice: 0.40");
    designer.assert_sees("metal on mud: 0.10");
}

#[test]
fn a_pair_follows_a_rename_and_goes_with_its_material() {
    let pair = r#"material_pairs: {"skid": (first: "metal", second: "ice", restitution: Some(0))}"#;
    let (mut designer, _folder) = Designer::on_text(&yard(BALL, pair));

    designer.select("ice").enter("Name", "slush").assert_no_problems();
    assert_eq!(designer.value::<String>("material_pairs.skid.second"), "slush");

    designer.select("slush").key(Key::Delete).assert_no_problems();
    assert_eq!(pair_count(&designer), 0);
}

#[test]
fn a_new_pair_under_a_variant_leaves_the_base_to_the_rule() {
    let (mut designer, _folder) = Designer::on_text(&yard(BALL, r#"variants: {"soggy": ()}"#));
    designer.click("Compare").click("Use soggy");

    designer.click("Pairs").enter(CELL, "0");
    assert_eq!(designer.value::<Option<f32>>(OWN_RESTITUTION), Some(0.0));

    designer.click("Compare").click("Use the base");
    assert_eq!(designer.value::<Option<f32>>(OWN_RESTITUTION), None);
}

#[test]
fn an_island_names_its_moving_body_and_links_to_it() {
    let table = r#""table": (shape: Box(size: (8, 1, 2)), position: (0, 0.5, 0))"#;
    let puck = r#""puck": (shape: Box(size: (0.2, 0.2, 0.2)), material: "ice", position: (0, 1.1, 0), velocity: (0.08, 0, 0))"#;
    let (mut designer, _folder) = Designer::on_text(&yard(&format!("{table}, {puck}"), ""));

    designer.scrub(0.2).select("table").frames(3);
    designer.assert_sees("Awake because puck moves at 0.080 m/s, above the sleep speed of 0.05 m/s.");

    designer.click("Select puck").frames(3);
    designer.assert_sees("puck at tick");
    designer.assert_does_not_see("Select puck");
}

#[test]
fn an_island_names_each_other_cause() {
    let motor = r#"joints: {"axle": (bodies: ["crate"], kind: Hinge(axis: (0, 1, 0), motor: Speed(speed: 0.1)))}"#;
    let pusher = r#""pusher": (kind: Kinematic, position: (-1, 0.51, 0), velocity: (0.01, 0, 0))"#;
    for (other_body, more, sentence, link) in [
        (
            "",
            "physics: (sleep: (enabled: false))",
            "sleep is switched off",
            "Select the physics settings",
        ),
        ("", motor, "the motor of axle is running", "Select axle"),
        (pusher, "", "pusher is moving, and touches the island", "Select pusher"),
    ] {
        let (mut designer, _folder) = Designer::on_text(&yard(&format!("{CRATE}, {other_body}"), more));

        designer.scrub(0.2).select("crate").frames(3);

        designer.assert_sees(sentence);
        designer.click(link).frames(3).assert_does_not_see("crate at tick");
    }
}

#[test]
fn a_resting_island_counts_down_to_sleep() {
    let (mut designer, _folder) = Designer::on_text(&yard(CRATE, "physics: (sleep: (delay: 3))"));

    designer.scrub(0.2).select("crate").frames(3);
    let seconds_rested = designer.tick() as f32 / 60.0;
    assert_near(designer.number_after("asleep in"), 3.0 - seconds_rested, 0.04);

    designer.scrub(0.5).frames(3).assert_does_not_see("asleep in");
}

#[test]
fn convergence_offers_a_setting_that_really_holds_or_says_that_none_does() {
    let stack: String = (0..6)
        .map(|level| format!(r#""crate {level}": (position: (0, {level}.5, 0)),"#))
        .collect();
    let (mut designer, _folder) = Designer::on_text(&yard(&stack, "physics: (substeps: 13, iterations: 3)"));
    designer.click("Convergence").enter("Most sink that holds", "5");
    let promised_sink = designer.number_after("It sinks");

    designer.click("Use it").assert_sees(", as now");
    assert_below(designer.value::<u32>("physics.substeps"), 13);
    let mut world = World::new(designer.project().settings());
    for _ in 0..300 {
        world.step();
    }
    let sink = 1e3 * (5.5 - world.body("crate 5").unwrap().status.pose.position[1]);
    assert_near(promised_sink, sink, 0.2);
    assert_below(sink, 5.0);

    designer.enter("Most sink that holds", "0.01");
    designer.assert_sees("No setting holds within 0.01 mm");
    designer.assert_does_not_see("Use it");
}
