//! The physics plots, and the tables that they export.

use eframe::egui::Key;

use super::designer::{Designer, difference};

/// The points of one series in an exported plot.
fn series(rows: &[Vec<String>], name: &str) -> Vec<[f32; 2]> {
    rows.iter()
        .filter(|row| row[0] == name)
        .map(|row| [1, 2].map(|column| row[column].parse().unwrap()))
        .collect()
}

#[test]
fn the_measured_rebound_follows_restitution() {
    let mut designer = Designer::new();
    designer.select("rubber").click("Restitution");
    assert!(designer.sees("Dropped 2 m, it rebounds 1.69 m"));
    assert!(
        designer
            .enter("Restitution", "0.5")
            .sees("Dropped 2 m, it rebounds 0.50 m")
    );
    assert!(designer.shortcut(Key::Z).sees("Dropped 2 m, it rebounds 1.69 m"));
}

#[test]
fn more_iterations_give_more_passes_and_a_smaller_residual() {
    let mut designer = Designer::new();
    designer.click("Convergence").key(Key::Period).click("Edit the solver");
    let passes = designer.simulation().shown().passes_as_set().to_vec();
    assert!(passes.len() == 8 && designer.sees("8 passes leave"));
    designer.enter("Iterations", "12");
    let more = designer.simulation().shown().passes_as_set();
    assert!(more.len() == 52 && designer.sees("52 passes leave"));
    assert!(
        more[50].residual < passes[6].residual * 0.5,
        "{more:?} against {passes:?}"
    );
}

#[test]
fn the_rebound_is_ideal_across_coefficients_and_impact_speeds_for_any_pair() {
    let mut designer = Designer::on("materials");
    assert!(designer.click("Pairs").sees("metal on ground: 0.60 0.45 0.35 0.00"));
    assert_eq!(designer.csv("Material pairs").len(), 1 + 5 * 5);
    assert!(
        designer
            .click("metal on ground: 0.60 0.45 0.35 0.00")
            .sees("it rebounds 0.72 m")
    );
    let rebounds = series(&designer.csv("Rebound by the ball's restitution"), "Measured");
    assert!(
        rebounds.len() == 21
            && rebounds
                .iter()
                .all(|[own, percent]| (percent - 100.0 * own.max(0.3).powi(2)).abs() < 0.5)
    );
    let speeds = designer.csv("Speed kept by impact speed");
    assert_eq!(speeds[0], ["Series", "Impact speed (m/s)", "Speed kept (%)"]);
    assert!(
        series(&speeds, "Measured")
            .iter()
            .all(|[speed, kept]| (kept - if *speed > 0.5 { 60.0 } else { 0.0 }).abs() < 0.5)
    );
    designer.select("Physics").click("Restitution rule").click("Minimum");
    assert!(designer.sees("it rebounds 0.18 m"));
}

#[test]
fn the_slope_test_finds_the_angle_that_friction_says() {
    let mut designer = Designer::on("materials");
    designer
        .select("wood")
        .click("Friction")
        .click("Floor material")
        .click("wood");
    assert!(designer.sees("It starts to slide at 31.0°"), "{:?}", designer.texts());
    let pushed = series(&designer.csv("Acceleration once pushed, by slope"), "Measured");
    let ideal = |degrees: f32| 9.81 * (degrees.to_radians().sin() - 0.45 * degrees.to_radians().cos());
    assert!(
        pushed.len() == 36
            && pushed
                .iter()
                .all(|[degrees, measured]| (measured - ideal(*degrees)).abs() < 0.05),
        "{pushed:?}"
    );
}

#[test]
fn convergence_compares_warm_and_cold_marks_the_worst_and_applies_a_point() {
    let mut designer = Designer::on("tower");
    // Zoomed out, so that the foot of the tower is clear of the legends.
    designer.scrub(0.2).scroll(-300.0);
    let unmarked = designer.picture();
    assert!(difference(&unmarked, &designer.click("Convergence").picture()) > 50);
    assert!(designer.sees("between "));
    let residuals = designer.csv("Residual of each pass, with every body woken");
    let [warm, cold] = ["With warm start", "Without"].map(|name| series(&residuals, name)[7][1]);
    assert!(warm * 5.0 < cold, "{warm} {cold}");
    let trials = designer.csv("Sink against the cost of a tick");
    let [few, usual] = ["1 substep", "4 substeps"].map(|name| series(&trials, name)[0][1]);
    assert!(trials.len() == 1 + 25 + 1 && few > 3.0 * usual, "{trials:?}");
    let sunk = 1e3 * (19.5 - designer.position("crate 20")[1]);
    assert!(
        (usual / sunk - 1.0).abs() < 0.3,
        "the plot says {usual} mm, and the top crate has sunk {sunk} mm"
    );
    designer.click("1 substep of 20 iterations");
    assert_eq!(
        [
            designer.value::<u32>("physics.substeps"),
            designer.value("physics.iterations")
        ],
        [1, 20]
    );
    assert!(!designer.shortcut(Key::Z).project().is_edited());
}

#[test]
fn totals_show_energy_time_and_counts_up_to_the_cursor() {
    let mut designer = Designer::new();
    designer.scrub(0.4).click("Totals");
    let energy = series(&designer.csv("Energy"), "Both");
    assert!(
        energy.len() == 241 && (energy[15][1] - energy[0][1]).abs() < 2.0 && energy[240][1] < energy[0][1] - 300.0,
        "{energy:?}"
    );
    let awake = series(&designer.csv("Pairs and bodies"), "Awake");
    assert_eq!([awake[0][1], awake[240][1]], [7.0, 1.0]);

    designer.click_at(designer.rect("Export as CSV: Energy").center() + [-100.0, 120.0].into());
    assert!((30..230).contains(&designer.frame().tick()));
}

#[test]
fn the_log_says_what_a_body_hit_and_play_pauses_on_a_contact_or_a_speed() {
    let mut designer = Designer::new();
    designer
        .select("floor")
        .enter("Name", "=floor")
        .select("ball")
        .click("Motion")
        .click("Pause above a speed")
        .enter("Speed limit", "3");
    designer.select("rubber").key(Key::Space).frames(40);
    assert!(designer.sees("Paused: ball passed 3 m/s") && designer.frame().tick() == 19);
    designer
        .click("Pause above a speed")
        .click("Pause on a contact")
        .key(Key::Space)
        .frames(40);
    assert!(
        designer.sees("Paused: ball hit =floor")
            && designer.frame().tick() == 38
            && designer.simulation().cursor() == 38
    );
    assert_eq!(designer.scrub(0.3).frame().tick(), 180, "scrubbing trips nothing");
    let log = designer.click("Log").click("Only hits").csv("Motion log");
    assert_eq!(
        (log.len(), log[1][0].as_str(), log[1][7].as_str()),
        (4, "38", "'=floor")
    );
    assert_eq!(designer.click("Go to tick 38").frame().tick(), 38);
}

#[test]
fn the_profiler_plots_what_a_crowd_costs_against_the_budget() {
    let mut designer = Designer::on("crowd");
    designer
        .enter("Count", "2")
        .click("Profiler")
        .click("Set the budget")
        .enter("Draw calls", "1")
        .enter("Tick time", "9000")
        .enter("Draw time", "9000");
    designer.watch(true).frames(2);
    for _ in 0..4 {
        designer.key(Key::ArrowRight).picture();
    }
    assert_eq!(series(&designer.csv("CPU"), "Animation").len(), 4);
    let gpu = series(&designer.csv("GPU"), "Scene");
    assert!(designer.sees("no timestamps") || gpu.iter().any(|[_, spent]| *spent > 0.0));
    let draws = designer.click("Draws and uploads").csv("Draw calls: 100% over");
    assert!(
        series(&draws, "Each picture")
            .iter()
            .all(|[_, count]| (6.0..20.0).contains(count))
    );
    assert_eq!(series(&draws, "Budget")[0][1], 1.0);
    let [few, more] = ["2", "12"].map(|count| {
        designer
            .watch(true)
            .select("crowd")
            .enter("Count", count)
            .key(Key::ArrowRight)
            .key(Key::ArrowRight);
        series(&designer.csv("Uploads"), "Each picture").last().unwrap()[1]
    });
    assert!(
        (more - few - 0.04).abs() < 1e-6,
        "ten more figures cost {} kB",
        more - few
    );
}

#[test]
fn rapier_is_measured_beside_our_engine() {
    let mut designer = Designer::new();
    designer
        .select("rubber")
        .enter("Restitution", "0.8")
        .enter("Static friction", "1")
        .enter("Kinetic friction", "0.1");
    let heights = designer
        .click("Restitution")
        .click("Rapier")
        .csv("Rebound by the ball's restitution");
    let [ours, theirs] = ["Measured", "Rapier"].map(|name| series(&heights, name)[16][1]);
    assert!(
        (ours - 64.0).abs() < 0.5 && (theirs - 64.0).abs() < 6.0 && ours != theirs,
        "{ours} and {theirs}"
    );
    // On a slope of 24°, only static friction holds it.
    let slopes = designer.click("Friction").csv("Acceleration from rest, by slope");
    let [ours, theirs] = ["Measured", "Rapier"].map(|name| series(&slopes, name)[12][1]);
    assert!(ours.abs() < 0.01 && theirs > 1.0, "{ours} and {theirs}");
    assert!(
        designer
            .click("What Rapier cannot express")
            .sees("materials.rubber.static_friction: Rapier has one friction")
    );
}
