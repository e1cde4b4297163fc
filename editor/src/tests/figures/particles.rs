//! The counts of particles, wherever they are shown, and the profiler's counts of what is drawn.

use eframe::egui::Key;
use feelwright_render::{View, wgpu_30};
use feelwright_runtime::{Frame, World};
use tempfile::TempDir;

use super::second_opinion::{assert_series, at_each_tick, greatest, series};
use super::world_after;
use crate::tests::assertions::{assert_above, assert_near};
use crate::tests::designer::Designer;

const TICK_RATE: f32 = 40.0;
const CAP: f32 = 150.0;

/// An emitter that overflows its pool, and one in another effect that the scene's budget cuts short.
///
/// Only the jet's particles are wider than a metre.
fn on_two_effects() -> (Designer, TempDir) {
    let (mut designer, folder) = Designer::on_text(&format!(
        r#"Scene(version: 1, tick_rate: {TICK_RATE}, particle_budget: 400, effects: {{
            "mist": (emitters: {{"a": (rate: 0.0, cap: 500, lifetime: (0.2, 0.3), bursts: [(time: 0.9, count: 450)])}}),
            "jet": (emitters: {{"b": (rate: 400.0, cap: {CAP}, lifetime: (0.45, 0.75), size: (2.0, 2.0))}}),
        }})"#
    ));
    designer.scrub(0.1);
    (designer, folder)
}

fn jet_count(world: &World) -> f32 {
    world.sprites().filter(|sprite| sprite.size > 1.0).count() as f32
}

#[test]
fn an_effects_counts_are_those_of_its_sprites() {
    let (mut designer, _folder) = on_two_effects();
    designer.select("jet").click("Particles").click("Counts");
    let settings = designer.project().settings().clone();
    let tick = designer.tick();

    // A sprite that is younger than a tick was spawned in it. The rest of what the rate asks for was dropped.
    let alive = at_each_tick(&settings, tick, jet_count);
    let mut births = 0.0;
    let spawned = at_each_tick(&settings, tick, |world| {
        let jet = world.sprites().filter(|sprite| sprite.size > 1.0);
        births += jet.filter(|sprite| sprite.age < 0.999 / TICK_RATE).count() as f32;
        births
    });
    let dropped: Vec<_> = (0_u8..)
        .zip(&spawned)
        .map(|(tick, spawned)| 10.0 * f32::from(tick) - spawned)
        .collect();
    let in_use: Vec<_> = alive.iter().map(|alive| 100.0 * alive / CAP).collect();
    assert_above(dropped[tick as usize], 50.0);

    let counts = designer.csv("jet");
    assert_series(&counts, "Alive", TICK_RATE, &alive, 0.0);
    assert_series(&counts, "Spawned", TICK_RATE, &spawned, 0.0);
    assert_series(&counts, "Dropped", TICK_RATE, &dropped, 0.0);
    assert_series(&designer.csv("Pool"), "In use", TICK_RATE, &in_use, 1e-3);

    // Each bar of the histogram is centred on its ages.
    let bars = series(&designer.csv("Ages"), "Alive");
    let world = world_after(&designer, tick);
    let jet = world.sprites().filter(|sprite| sprite.size > 1.0);
    let ages: Vec<_> = jet.map(|sprite| sprite.age).collect();
    let half_width = bars[0][0];
    let mut bars_so_far = 0.0;
    for [age, count] in bars {
        bars_so_far += count;
        let younger = |margin: f32| ages.iter().filter(|own| **own < age + half_width + margin).count() as f32;
        let range = younger(-1e-5)..=younger(1e-5);
        assert!(
            range.contains(&bars_so_far),
            "{bars_so_far} are up to {age} s, and not {range:?}"
        );
    }
    assert_eq!(bars_so_far, alive[tick as usize]);

    designer.click("Metrics").frames(3);
    assert_eq!(designer.readout("Alive"), [alive[tick as usize]]);
    assert_eq!(designer.readout("Spawned"), [spawned[tick as usize]]);
    assert_eq!(designer.readout("Dropped particles"), [dropped[tick as usize]]);
}

#[test]
fn a_burst_beyond_the_scenes_budget_shows_its_real_peak_and_what_was_dropped() {
    let (mut designer, _folder) = on_two_effects();
    designer.select("mist").click("Metrics").frames(3);

    let mist_count = |world: &World| world.sprites().count() as f32 - jet_count(world);
    let peak = greatest(at_each_tick(designer.project().settings(), 80, mist_count));
    assert_near(peak, 400.0 - CAP, 15.0);
    assert_eq!(designer.number_after("The peak particles of mist is"), peak);
    assert_eq!(designer.readout("Dropped particles"), [450.0 - peak]);
}

#[test]
fn draw_calls_and_uploads_are_those_of_a_renderer_of_its_own() {
    let (mut designer, _folder) = on_two_effects();

    // A selected effect would add the lines of its cross.
    designer.select("Physics");
    designer.click("Profiler").click("Draws and uploads").draw_viewport();
    designer.key(Key::ArrowRight).key(Key::ArrowRight);

    // The bloom takes more passes in a larger picture.
    let size = designer.rect("Scene view").size();
    let mut view = View::default();
    view.camera = designer.camera();
    let frame = Frame::new(&world_after(&designer, designer.tick()));
    let work = wgpu_30::headless()
        .unwrap()
        .picture(&frame, &view, [size.x as u32, size.y as u32])
        .unwrap()
        .work;

    let last = |rows: Vec<Vec<String>>, name| series(&rows, name).last().unwrap()[1];
    assert_eq!(last(designer.csv("Draw calls"), "Each picture"), work.draws as f32);
    assert_near(
        last(designer.csv("Uploads"), "Each picture") * 1e3,
        work.upload_bytes as f32,
        0.5,
    );
    let particle_draws = designer.click("Particles").click("Counts").csv("Draw calls");
    assert_eq!(last(particle_draws, "All effects"), work.particle_draws as f32);
}
