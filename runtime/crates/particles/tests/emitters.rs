//! What emitters do, measured from their sprites.

use feelwright_math::hash;
use feelwright_params::{Declared, Library, Memory, Param};
use feelwright_particles::*;

fn effect(emitter: &str) -> Effect {
    let mut files = Memory::default();
    files.insert(
        "effect.ron",
        format!(r#"Effect(emitters: {{"one": ({emitter})}})"#).into_bytes(),
    );
    let loaded = Library::new(files)
        .load("effect.ron".as_ref(), Effect::record())
        .unwrap();
    assert_eq!(loaded.problems, []);
    Effect::from_value(&loaded.value).unwrap()
}

fn played(effect: &Effect, tick_rate: u32, ticks: u32) -> Instance {
    let mut instance = Instance::new(effect);
    (0..ticks).for_each(|_| instance.step(1.0 / tick_rate as f32));
    instance
}

#[test]
fn count_and_reach_do_not_depend_on_the_tick_rate() {
    let effect = effect("rate: 7, spread: 0, speed: (5, 5), lifetime: (20, 20), drag: 2, gravity: (0, -1, 0)");
    for tick_rate in [30, 60, 144] {
        let instance = played(&effect, tick_rate, tick_rate * 10);
        assert_eq!(instance.tally().spawned, 70);
        for sprite in instance.sprites() {
            let exact = 2.75 * (1.0 - (-2.0 * sprite.age).exp()) - 0.5 * sprite.age;
            assert!(
                (sprite.position[1] - exact).abs() < 1e-3,
                "{sprite:?} at {tick_rate} Hz is not at {exact}"
            );
        }
    }
}

#[test]
fn births_are_spread_through_the_tick() {
    let instance = played(&effect("rate: 600, spread: 0, speed: (60, 60)"), 60, 6);
    let mut heights: Vec<_> = instance.sprites().map(|sprite| sprite.position[1]).collect();
    heights.sort_by(f32::total_cmp);
    assert_eq!(heights.len(), 60);
    assert!(
        heights.windows(2).all(|pair| (pair[1] - pair[0] - 0.1).abs() < 1e-3),
        "{heights:?}"
    );
}

#[test]
fn a_burst_over_the_cap_is_counted_then_drains_then_sleeps() {
    let effect = effect("rate: 0, bursts: [(time: 0.1, count: 300)]");
    let after = |ticks| played(&effect, 60, ticks);
    assert_eq!((after(6).activity(), after(6).tally().alive), (Activity::Emitting, 0));
    assert_eq!(
        (after(7).activity(), after(7).tally().alive, after(7).tally().dropped),
        (Activity::Draining, 256, 44)
    );
    assert_eq!(after(100).activity(), Activity::Dormant);
    assert_eq!(hash(&after(100)), hash(&after(200)));
}

#[test]
fn a_rate_runs_from_its_delay_for_its_duration() {
    let effect = effect("rate: 100, delay: 0.25, duration: 0.5");
    assert_eq!(
        [15, 30, 45, 60].map(|ticks| played(&effect, 60, ticks).tally().spawned),
        [0, 25, 50, 50]
    );
    assert_eq!(played(&effect, 60, 45).activity(), Activity::Draining);
}

#[test]
fn the_seed_alone_decides_the_particles() {
    let mut effect = effect("shape: Sphere(radius: 1), turbulence: 3");
    let first = hash(&played(&effect, 60, 90));
    assert_eq!(first, hash(&played(&effect, 60, 90)));
    effect.seed = 1;
    assert_ne!(first, hash(&played(&effect, 60, 90)));
}

#[test]
fn an_edit_reaches_the_next_particle_and_leaves_the_living() {
    let mut instance = played(&effect("rate: 60, spread: 0, speed: (1, 1)"), 60, 10);
    instance.apply(&effect("rate: 60, spread: 0, speed: (4, 4)"));
    instance.step(1.0 / 60.0);
    let speeds: Vec<_> = instance.sprites().map(|sprite| sprite.velocity[1]).collect();
    assert_eq!(speeds, [[1.0; 10].as_slice(), &[4.0]].concat());
}

#[test]
fn an_edit_replays_an_effect_that_is_over() {
    let mut instance = played(&effect("rate: 0, bursts: [(count: 5)]"), 60, 200);
    instance.apply(&effect("rate: 0, bursts: [(count: 9)]"));
    instance.step(1.0 / 60.0);
    assert_eq!(instance.tally().alive, 9);
}

#[test]
fn colour_and_size_follow_their_keys_in_any_order() {
    let effect = effect(
        "rate: 0, bursts: [(count: 1)], lifetime: (1, 1), size: (2, 2), size_over_life: [(at: 1, value: 3), (at: 0)],
         color_over_life: [(at: 0.25, color: (1, 0, 0, 1)), (at: 0.75, color: (0, 0, 1, 0))]",
    );
    let sprite = played(&effect, 64, 32).sprites().next().unwrap();
    assert_eq!(
        (sprite.size, sprite.color, sprite.remaining),
        (4.0, [0.5, 0.0, 0.5, 0.5], 0.5)
    );
}

const UNTURNED: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

/// Carried along X at a speed.
fn carried(effect: &Effect, speed: f32, ticks: u16) -> Instance {
    let mut instance = Instance::new(effect);
    for tick in 1..=ticks {
        instance.move_to([speed * f32::from(tick) / 60.0, 0.0, 0.0], UNTURNED);
        instance.step(1.0 / 60.0);
    }
    instance
}

fn length(vector: [f32; 3]) -> f32 {
    feelwright_math::Vec3::from(vector).length()
}

#[test]
fn a_moving_emitter_leaves_an_even_line_by_time_or_by_distance() {
    for emission in ["rate: 600", "rate: 0, per_metre: 10"] {
        let effect = effect(&format!("{emission}, speed: (0, 0), lifetime: (5, 5), cap: 1000"));
        let mut places: Vec<_> = carried(&effect, 60.0, 60).sprites().map(|it| it.position[0]).collect();
        places.sort_by(f32::total_cmp);
        assert!(places.len().abs_diff(600) <= 1, "{}", places.len());
        assert!(
            places.windows(2).all(|pair| (pair[1] - pair[0] - 0.1).abs() < 1e-3),
            "{places:?}"
        );
    }
    let mut still = carried(&effect("rate: 0, per_metre: 10"), 0.0, 60);
    still.jump_to([100.0, 0.0, 0.0], UNTURNED);
    still.step(1.0 / 60.0);
    assert_eq!(still.tally().spawned, 0);
}

#[test]
fn particles_inherit_velocity_or_ride_along() {
    let left = carried(&effect("speed: (0, 0), inherit: 0.5"), 4.0, 30);
    assert!(left.sprites().all(|it| (it.velocity[0] - 2.0).abs() < 1e-3) && left.tally().alive == 15);
    let mut riding = carried(&effect("speed: (0, 0), space: Local, offset: (0, 1, 0)"), 4.0, 30);
    assert!(
        riding
            .sprites()
            .all(|it| (it.position[0] - 2.0).abs() < 1e-5 && (it.velocity[0] - 4.0).abs() < 1e-3)
    );
    riding.jump_to([0.0; 3], [0.0, 0.0, 0.5_f32.sqrt(), 0.5_f32.sqrt()]);
    assert!(
        riding
            .sprites()
            .all(|it| (it.position[0] + 1.0).abs() < 1e-5 && it.position[1].abs() < 1e-5)
    );
}

#[test]
fn each_shape_holds_its_particles_and_aims_them() {
    let born = |shape: &str| -> Vec<_> {
        let effect = effect(&format!(
            "rate: 0, bursts: [(count: 256)], spread: 0, speed: (1, 1), {shape}"
        ));
        played(&effect, 60, 1)
            .sprites()
            .map(|it| (it.position_before(1.0), it.velocity))
            .collect()
    };
    let reach = |all: &[([f32; 3], [f32; 3])], axis: usize| all.iter().map(|it| it.0[axis].abs()).fold(0.0, f32::max);
    let (ball, block) = (born("shape: Sphere(radius: 2)"), born("shape: Box(size: (2, 4, 6))"));
    assert!(ball.iter().all(|it| length(it.0) <= 2.0) && reach(&ball, 0) > 1.7);
    assert!((0..3).all(|axis| (0.9..=1.0001).contains(&(reach(&block, axis) / (axis + 1) as f32))));
    for (place, way) in born("shape: Cone(radius: 2, angle: 60)") {
        assert!((way[1] - (length(place) * 30.0).to_radians().cos()).abs() < 1e-3 && way[0] * place[0] >= 0.0);
    }
    for (place, way) in born("shape: Ring(radius: 2)") {
        assert!((0..3).all(|axis| (way[axis] * 2.0 - place[axis]).abs() < 1e-3) && (length(place) - 2.0).abs() < 1e-3);
    }
    assert!(born("rotation: (180, 0, 0)").iter().all(|it| it.1[1] < -0.9999));
}

#[test]
fn a_plane_turns_particles_back_or_kills_them_where_they_touch() {
    let thrown = "rate: 0, bursts: [(count: 1)], spread: 0, offset: (0, 2, 0), rotation: (0, 0, -135), speed: (2.828427, 2.828427), lifetime: (9, 9)";
    let bounced = played(
        &effect(&format!(
            "{thrown}, bounce: Plane(height: 0.95, restitution: 0.5, friction: 0.2)"
        )),
        60,
        60,
    );
    let Sprite { position, velocity, .. } = bounced.sprites().next().unwrap();
    assert!(
        (velocity[0] - 1.4).abs() < 1e-4 && (velocity[1] - 1.0).abs() < 1e-4,
        "{velocity:?}"
    );
    assert!((position[1] - 1.425).abs() < 1e-3, "{position:?}");
    let splash = r#"on_death: [(emitter: "two", count: 3)]), "two": (rate: 0, speed: (0, 0)"#;
    let killed = played(
        &effect(&format!("{thrown}, bounce: Plane(height: 0.95, kills: true), {splash}")),
        60,
        60,
    );
    assert_eq!(killed.tally().alive, 3);
    assert!(
        killed
            .sprites()
            .all(|it| (it.position[0] - 1.05).abs() < 1e-3 && (it.position[1] - 0.95).abs() < 1e-3)
    );
}

#[test]
fn offspring_are_born_where_and_when_their_parent_dies_at_any_tick_rate() {
    let effect = effect(
        r#"rate: 0, bursts: [(count: 2)], spread: 0, speed: (10, 10), lifetime: (0.51, 0.51), on_death: [(emitter: "two", count: 4)]),
           "two": (rate: 0, speed: (0, 0), inherit: 0.1"#,
    );
    for rate in [30, 60, 144] {
        let instance = played(&effect, rate, rate);
        assert_eq!((instance.tally().alive, instance.activity()), (8, Activity::Draining));
        assert!(
            instance
                .sprites()
                .all(|it| (it.position[1] - 5.59).abs() < 1e-3 && (it.age - 0.49).abs() < 1e-4)
        );
    }
    let mut broken = effect.clone();
    broken.emitters.get_mut("one").unwrap().on_death[0].emitter = "tow".to_owned();
    assert!(effect.check().is_empty() && broken.check()[0].message.contains("tow"));
}

#[test]
fn particles_spin_and_turn_the_pages_of_a_flipbook() {
    let one = "rate: 0, bursts: [(count: 1)], lifetime: (1, 1), angle: (10, 10), spin: (90, 90)";
    for (rate, frame) in [("None", 4), ("Some(20)", 2)] {
        let effect = effect(&format!(
            "{one}, picture: Image(columns: 4, rows: 2, frame_rate: {rate})"
        ));
        let sprite = played(&effect, 64, 32).sprites().next().unwrap();
        assert_eq!((sprite.angle, sprite.frame), (55.0, frame));
    }
}

#[test]
fn far_effects_thin_out_and_then_hide() {
    let effect = effect("rate: 200, bursts: [(count: 40)]");
    let seen = |distance: f32| {
        let mut instance = Instance::new(&effect);
        instance.set_viewer(Some([distance, 0.0, 0.0]));
        (0..60).for_each(|_| instance.step(1.0 / 60.0));
        (instance.tally().spawned, instance.sprites().count() > 0)
    };
    assert_eq!([49.0, 51.0, 151.0].map(seen), [(240, true), (12, true), (12, false)]);
}

#[test]
fn effects_share_a_budget_and_count_what_it_drops() {
    let mut both = [(); 2].map(|()| Instance::new(&effect("rate: 0, bursts: [(count: 100)]")));
    let mut room = 130;
    both.iter_mut().for_each(|it| it.step_within(1.0 / 60.0, &mut room));
    assert_eq!(
        (both.each_ref().map(|it| (it.tally().alive, it.tally().dropped)), room),
        ([(100, 0), (30, 70)], 0)
    );
    both.iter_mut().for_each(|it| it.step_within(2.0, &mut room));
    assert_eq!(room, 130);
}

#[test]
fn each_playing_varies_unless_the_seed_is_locked() {
    let mut effect = effect("rate: 0, bursts: [(count: 10)]");
    effect.waits = true;
    for locked in [false, true] {
        effect.seed_locked = locked;
        let mut instance = Instance::new(&effect);
        assert_eq!(instance.activity(), Activity::Dormant);
        let [first, second, weak] = [(0, 1.0), (1, 1.0), (1, 0.3)].map(|(variation, strength)| {
            instance.restart(variation, strength);
            instance.step(0.1);
            instance.sprites().collect::<Vec<_>>()
        });
        assert_eq!((first == second, first.len(), weak.len()), (locked, 10, 3));
    }
}

#[test]
fn stepping_and_restarting_never_allocate() {
    let effect = effect(
        r#"rate: 500, per_metre: 5, bursts: [(time: 1, count: 900)], turbulence: 2, bounce: Plane(), gravity: (0, -9, 0),
           on_death: [(emitter: "two", count: 2)]), "two": (rate: 0, space: Local"#,
    );
    let mut instance = Instance::new(&effect);
    let counted = allocation_counter::measure(|| {
        for tick in 0..400_u16 {
            instance.move_to([f32::from(tick) * 0.1, 1.0, 0.0], UNTURNED);
            instance.step(1.0 / 60.0);
            (tick == 200).then(|| instance.restart(1, 1.0));
        }
    });
    assert!(instance.tally().dropped > 0 && instance.tally().alive > 256);
    assert_eq!(counted.count_total, 0);
    assert!(allocation_counter::measure(|| drop(instance.clone())).count_total > 0);
}
