//! Smooth and straight curves over a particle's life.

use feelwright_particles::Emitter;

use crate::fixture::{assert_near, effect};

/// The keys are out of order, which a file may have them.
const KEYS: &str =
    "[(at: 0.2, value: 3), (at: 0, value: 0), (at: 0.5, value: 4), (at: 0.6, value: 0), (at: 1, value: 0)]";

fn emitter(fields: &str) -> Emitter {
    effect(fields).emitters.get("one").unwrap().clone()
}

#[test]
fn a_curve_is_straight_unless_it_is_made_smooth() {
    let fields = "size_over_life: [(at: 0, value: 0), (at: 1, value: 1)]";
    let straight = emitter(fields);
    let smooth = emitter(&format!("{fields}, smooth: (size: true, color: true)"));

    assert_eq!(straight.size_at(0.25), 0.25);
    assert_eq!(straight.color_at(0.25)[3], 0.75);

    // Two keys give 3 t² - 2 t³.
    assert_near(smooth.size_at(0.25), 0.15625, 1e-6);
    assert_near(smooth.color_at(0.25)[3], 1.0 - 0.15625, 1e-6);
}

#[test]
fn a_smooth_curve_passes_through_its_keys_with_no_corner() {
    let emitter = emitter(&format!("speed_over_life: {KEYS}, smooth: (speed: true)"));

    for (at, value) in [(0.2, 3.0), (0.5, 4.0), (0.6, 0.0)] {
        assert_near(emitter.speed_at(at), value, 1e-6);

        // The slopes of the straight segments differ by 11 or more at each of these keys.
        let slope_before = (value - emitter.speed_at(at - 1e-4)) / 1e-4;
        let slope_after = (emitter.speed_at(at + 1e-4) - value) / 1e-4;
        assert_near(slope_before, slope_after, 0.3);
    }
}

#[test]
fn a_smooth_curve_never_overshoots() {
    let emitter = emitter(&format!("size_over_life: {KEYS}, smooth: (size: true)"));

    for step in 0..=1000_u16 {
        let size = emitter.size_at(f32::from(step) / 1000.0);
        assert!((0.0..=4.0).contains(&size), "{size} at step {step}");
    }
}
