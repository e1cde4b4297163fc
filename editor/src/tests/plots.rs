//! The physics plots, and the tables that they export.

use eframe::egui::{Key, vec2};

use super::assertions::{assert_above, assert_below, assert_near, changed_pixels};
use super::designer::Designer;
use super::figures::second_opinion::series;

/// The Y of one point of a series.
fn y_at(rows: &[Vec<String>], name: &str, index: usize) -> f32 {
    series(rows, name)[index][1]
}

#[test]
fn the_measured_rebound_follows_restitution() {
    let mut designer = Designer::new();

    designer
        .select("rubber")
        .click("Restitution")
        .assert_sees("Dropped 2 m, it rebounds 1.69 m");
    designer
        .enter("Restitution", "0.5")
        .assert_sees("Dropped 2 m, it rebounds 0.50 m");
    designer.undo().assert_sees("Dropped 2 m, it rebounds 1.69 m");
}

#[test]
fn more_iterations_give_more_passes_and_a_smaller_residual() {
    let mut designer = Designer::new();
    designer.click("Convergence").key(Key::Period).click("Edit the solver");
    let few = designer.simulation().shown().passes_as_set().to_vec();
    assert_eq!(few.len(), 8);
    designer.assert_sees("8 passes leave");

    designer.enter("Iterations", "12");
    let many = designer.simulation().shown().passes_as_set();
    assert_eq!(many.len(), 52);
    designer.assert_sees("52 passes leave");
    assert_below(many[50].residual, few[6].residual * 0.5);
}

#[test]
fn the_rebound_is_ideal_across_coefficients_and_impact_speeds_for_any_pair() {
    const PAIR: &str = "metal on ground: 0.60 0.45 0.35 0.00";
    let mut designer = Designer::on("materials");
    designer.click("Pairs").assert_sees(PAIR);
    assert_eq!(designer.csv("Material pairs").len(), 1 + 5 * 5);
    designer.click(PAIR).assert_sees("it rebounds 0.72 m");

    // The rebound is the square of the greater restitution, and the ground's is 0.3.
    let rebounds = series(&designer.csv("Rebound by the ball's restitution"), "Measured");
    assert_eq!(rebounds.len(), 21);
    for [restitution, percent] in rebounds {
        assert_near(percent, 100.0 * restitution.max(0.3).powi(2), 0.5);
    }

    // Nothing bounces below the threshold of 0.5 m/s.
    let speeds = designer.csv("Speed kept by impact speed");
    assert_eq!(speeds[0], ["Series", "Impact speed (m/s)", "Speed kept (%)"]);
    for [speed, percent] in series(&speeds, "Measured") {
        assert_near(percent, if speed > 0.5 { 60.0 } else { 0.0 }, 0.5);
    }

    designer.select("Physics").click("Restitution rule").click("Minimum");
    designer.assert_sees("it rebounds 0.18 m");
}

#[test]
fn the_slope_test_finds_the_angle_that_friction_says() {
    let mut designer = Designer::on("materials");
    designer
        .select("wood")
        .click("Friction")
        .click("Floor material")
        .click("wood");
    designer.assert_sees("It starts to slide at 31.0°");

    // A sliding box accelerates at g (sin θ - μ cos θ).
    let pushed = series(&designer.csv("Acceleration once pushed, by slope"), "Measured");
    assert_eq!(pushed.len(), 36);
    for [degrees, acceleration] in pushed {
        let (sine, cosine) = degrees.to_radians().sin_cos();
        assert_near(acceleration, 9.81 * (sine - 0.45 * cosine), 0.05);
    }
}

#[test]
fn convergence_compares_warm_and_cold_marks_the_worst_and_applies_a_point() {
    // Zoom out, so that the foot of the tower is clear of the legends.
    let mut designer = Designer::on("tower");
    designer.scrub(0.2).scroll(-300.0);
    let unmarked = designer.picture();
    let marked = designer.click("Convergence").picture();
    assert_above(changed_pixels(&unmarked, &marked), 50);
    designer.assert_sees("between ");

    let residuals = designer.csv("Residual of each pass, with every body woken");
    assert_below(
        y_at(&residuals, "With warm start", 7) * 5.0,
        y_at(&residuals, "Without", 7),
    );

    // There is a heading, a row for each of 25 trials, and one for the scene's own counts.
    let trials = designer.csv("Sink against the cost of a tick");
    let usual_sink = y_at(&trials, "4 substeps", 0);
    assert_eq!(trials.len(), 1 + 25 + 1);
    assert_above(y_at(&trials, "1 substep", 0), 3.0 * usual_sink);

    // The plot agrees with how far the top crate has really sunk.
    let sunk_millimetres = 1e3 * (19.5 - designer.position("crate 20")[1]);
    assert_near(usual_sink / sunk_millimetres, 1.0, 0.3);

    designer.click("1 substep of 20 iterations");
    assert_eq!(designer.value::<u32>("physics.substeps"), 1);
    assert_eq!(designer.value::<u32>("physics.iterations"), 20);
    designer.undo().assert_unedited();
}

#[test]
fn totals_show_energy_time_and_counts_up_to_the_cursor() {
    let mut designer = Designer::new();
    designer.scrub(0.4).click("Totals");

    // Energy is kept in free fall, and lost in the bounces.
    let energy = series(&designer.csv("Energy"), "Both");
    assert_eq!(energy.len(), 241);
    assert_near(energy[15][1], energy[0][1], 2.0);
    assert_below(energy[240][1], energy[0][1] - 300.0);

    let counts = designer.csv("Pairs and bodies");
    assert_eq!(y_at(&counts, "Awake", 0), 7.0);
    assert_eq!(y_at(&counts, "Awake", 240), 1.0);

    // A click in a plot goes to that tick.
    designer.click_at(designer.center("Export as CSV: Energy") + vec2(-100.0, 120.0));
    assert!(
        (30..230).contains(&designer.tick()),
        "it went to tick {}",
        designer.tick()
    );
}

#[test]
fn the_log_says_what_a_body_hit_and_play_pauses_on_a_contact_or_a_speed() {
    let mut designer = Designer::new();
    designer.select("floor").enter("Name", "=floor");
    designer.select("ball").click("Motion");

    // The ball stays followed while a material is selected.
    designer.click("Pause above a speed").enter("Speed limit", "3");
    designer.select("rubber").key(Key::Space).frames(40);
    designer.assert_sees("Paused: ball passed 3 m/s");
    assert_eq!(designer.tick(), 19);

    designer
        .click("Pause above a speed")
        .click("Pause on a contact")
        .key(Key::Space)
        .frames(40);
    designer.assert_sees("Paused: ball hit =floor");
    assert_eq!(designer.tick(), 38);
    assert_eq!(designer.simulation().cursor(), 38);
    assert_eq!(designer.scrub(0.3).tick(), 180, "scrubbing should hit no breakpoint");

    // The floor's name is not left as a formula.
    let log = designer.click("Log").click("Only hits").csv("Motion log");
    assert_eq!(log.len(), 4);
    assert_eq!(log[1][0], "38");
    assert_eq!(log[1][7], "'=floor");
    assert_eq!(designer.click("Go to tick 38").tick(), 38);
}

#[test]
fn the_profiler_plots_what_a_crowd_costs_against_the_budget() {
    let mut designer = Designer::on("crowd");
    designer.enter("Count", "2").click("Profiler").click("Set the budget");
    designer
        .enter("Draw calls", "1")
        .enter("Tick time", "9000")
        .enter("Draw time", "9000");
    designer.draw_viewport().frames(2);
    for _ in 0..4 {
        designer.key(Key::ArrowRight).picture();
    }

    assert_eq!(series(&designer.csv("CPU"), "Animation").len(), 4);
    let gpu = series(&designer.csv("GPU"), "Scene");
    let has_timings = gpu.iter().any(|[_, milliseconds]| *milliseconds > 0.0);
    assert!(has_timings || designer.sees("no timestamps"), "{gpu:?}");

    let draws = designer.click("Draws and uploads").csv("Draw calls: 100% over");
    for [_, count] in series(&draws, "Each picture") {
        assert!((6.0..20.0).contains(&count), "{count} draw calls");
    }
    assert_eq!(y_at(&draws, "Budget", 0), 1.0);

    // Each further figure uploads four bytes, so ten cost 0.04 kB.
    let mut kilobytes_for = |count| {
        designer
            .draw_viewport()
            .select("crowd")
            .enter("Count", count)
            .key(Key::ArrowRight)
            .key(Key::ArrowRight);
        series(&designer.csv("Uploads"), "Each picture").last().unwrap()[1]
    };
    let for_two = kilobytes_for("2");
    let for_twelve = kilobytes_for("12");
    assert_near(for_twelve - for_two, 0.04, 1e-6);
}

#[test]
fn rapier_is_measured_beside_our_engine() {
    let mut designer = Designer::new();
    designer
        .select("rubber")
        .enter("Restitution", "0.8")
        .enter("Static friction", "1")
        .enter("Kinetic friction", "0.1");

    // Point 16 is for a restitution of 0.8, which rebounds to 64%.
    let rebounds = designer
        .click("Restitution")
        .click("Rapier")
        .csv("Rebound by the ball's restitution");
    let ours = y_at(&rebounds, "Measured", 16);
    let rapiers = y_at(&rebounds, "Rapier", 16);
    assert_near(ours, 64.0, 0.5);
    assert_near(rapiers, 64.0, 6.0);
    assert_ne!(ours, rapiers);

    // Point 12 is for a slope of 24°, on which only static friction holds the box.
    let slopes = designer.click("Friction").csv("Acceleration from rest, by slope");
    assert_near(y_at(&slopes, "Measured", 12), 0.0, 0.01);
    assert_above(y_at(&slopes, "Rapier", 12), 1.0);

    designer.click("What Rapier cannot express");
    designer.assert_sees("materials.rubber.static_friction: Rapier has one friction");
}
