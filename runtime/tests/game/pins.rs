//! Takes whose presses wait for a place or an event.

use feelwright_runtime::tuning::{Anchor, Bookmark, Pin, Place};
use feelwright_runtime::{Button, Command, Event, Settings, Take, TimedCommand, World};

use crate::common::{assert_near, sample_files, try_scene_among};
use crate::fixture::through_file;

/// A hero at the origin, and a floor that ends at x = 8. Another begins at x = 9.
fn gap(overrides: &[&str]) -> Settings {
    let fields = r#"
        bodies: {
            "near": (kind: Static, shape: Box(size: (12, 1, 4)), position: (2, -0.5, 0)),
            "far": (kind: Static, shape: Box(size: (60, 1, 4)), position: (39, -0.5, 0)),
        },
        characters: {"hero": (from: "presets/characters/player.ron", controller: (top_speed: 5, coyote_time: 0.1))},"#;
    try_scene_among(sample_files(), fields, overrides).unwrap()
}

/// A run along +X until tick 300, with a jump at each of some ticks.
fn run_with_jumps(ticks: &[u32]) -> Take {
    let character = || "hero".to_owned();
    let steer = |tick, x| {
        TimedCommand::new(
            tick,
            Command::Move {
                character: character(),
                stick: [x, 0.0],
            },
        )
    };
    let jump = |tick, down| {
        TimedCommand::new(
            tick,
            Command::SetButton {
                character: character(),
                button: Button::Jump,
                down,
            },
        )
    };

    let mut take = Take::default();
    take.end = 330;
    take.commands.push(steer(0, 1.0));
    for &tick in ticks {
        take.commands.extend([jump(tick, true), jump(tick + 30, false)]);
    }
    take.commands.push(steer(300, 0.0));
    take
}

fn pinned(mut take: Take, pins: &[(u32, Anchor)]) -> Take {
    take.pins = pins
        .iter()
        .map(|(tick, anchor)| Pin::new(*tick, "hero", anchor.clone()))
        .collect();
    let ticks: Vec<_> = pins.iter().map(|(tick, _)| *tick).collect();
    assert_eq!(take.fit_pins(&gap(&[]), &ticks), [0; 0], "these pins do not fit");
    through_file(&take)
}

fn place() -> Anchor {
    Anchor::Place(Place::default())
}

/// The tick and the X of each jump and of each landing in a run.
#[derive(Default)]
struct Moments {
    jumps: Vec<(u64, f32)>,
    landings: Vec<(u64, f32)>,
}

fn play(take: &Take, settings: &Settings) -> Moments {
    let take = take.follow_pins(settings).take;
    let mut world = World::new(settings);
    let mut moments = Moments::default();
    while world.tick() < take.end.into() {
        let before = (world.tick(), world.character("hero").unwrap().position[0]);
        take.cue(&mut world).unwrap();
        world.step();
        for event in world.events() {
            match event {
                Event::Jump(_) => moments.jumps.push(before),
                Event::Land(_) => moments.landings.push((world.tick(), before.1)),
                _ => {}
            }
        }
    }
    moments
}

#[test]
fn a_fitted_pin_changes_nothing_under_the_values_that_it_was_made_with() {
    for anchor in [place(), Anchor::Landing, Anchor::Jump, Anchor::Apex] {
        let take = pinned(run_with_jumps(&[95, 170]), &[(170, anchor)]);
        let followed = take.follow_pins(&gap(&[]));
        assert_eq!(followed.take, take);
        assert_eq!(followed.missed_pins, [0; 0]);
    }
}

#[test]
fn a_jump_that_is_pinned_to_the_ledge_comes_there_at_any_speed_and_tick_rate() {
    let take = pinned(run_with_jumps(&[98]), &[(98, place())]);
    let (_, recorded_x) = play(&take, &gap(&[])).jumps[0];

    for speed in [2.5, 7.5, 12.0] {
        for tick_rate in [30, 60, 120] {
            let speed_override = format!("characters.hero.controller.top_speed={speed}");
            let moments = play(&take, &gap(&[&speed_override, &format!("tick_rate={tick_rate}")]));
            assert_near(moments.jumps[0].1, recorded_x, speed / tick_rate as f32);
            assert_eq!(moments.landings.len(), 1, "at {speed} m/s and {tick_rate} Hz");
        }
    }
}

#[test]
fn a_jump_in_coyote_time_is_still_made_at_half_the_speed() {
    let settings = gap(&[]);
    let take = run_with_jumps(&[]);
    let mut world = World::new(&settings);
    while !world.character("hero").unwrap().is_in_coyote_time() {
        take.cue(&mut world).unwrap();
        world.step();
    }

    let late = world.tick() as u32 + 3;
    let take = pinned(run_with_jumps(&[late]), &[(late, place())]);
    assert_eq!(take.pins[0].delay, 4);
    assert_eq!(
        play(&take, &gap(&["characters.hero.controller.top_speed=2.5"]))
            .jumps
            .len(),
        1
    );
}

#[test]
fn a_pin_follows_the_body_that_it_was_made_on() {
    let take = pinned(run_with_jumps(&[90]), &[(90, place())]);
    let (_, recorded_x) = play(&take, &gap(&[])).jumps[0];
    let (_, moved_x) = play(&take, &gap(&["bodies.near.position.x=3"])).jumps[0];
    assert_near(moved_x, recorded_x + 1.0, 0.09);
}

#[test]
fn a_press_keeps_its_delay_after_a_landing_and_what_follows_moves_with_it() {
    let (landing, _) = play(&run_with_jumps(&[95]), &gap(&[])).landings[0];
    let second = landing as u32 + 3;
    let mut take = pinned(run_with_jumps(&[95, second]), &[(second, Anchor::Landing)]);
    let mut bookmark = Bookmark::default();
    bookmark.tick = second + 10;
    take.bookmarks.push(bookmark);

    let floaty = gap(&["characters.hero.controller.time_to_apex=0.6"]);
    let moments = play(&take, &floaty);
    assert_ne!(moments.landings[0].0, landing);
    assert_eq!(moments.jumps[1].0, moments.landings[0].0 + 3);

    let shift = moments.jumps[1].0 as u32 - second;
    let followed = take.follow_pins(&floaty).take;
    assert_eq!(followed.end, take.end + shift);
    assert_eq!(followed.bookmarks[0].tick, second + 10 + shift);
    assert_eq!(followed.follow_pins(&floaty).take, followed);
}

#[test]
fn a_pin_whose_anchor_never_comes_is_reported_and_keeps_its_tick() {
    let mut take = run_with_jumps(&[95]);
    take.pins.push(Pin::new(95, "hero", Anchor::Hit));
    assert_eq!(take.clone().fit_pins(&gap(&[]), &[]), [95]);

    let followed = take.follow_pins(&gap(&[]));
    assert_eq!(followed.missed_pins, [95]);
    assert_eq!(followed.take, take);
}

#[test]
fn pins_out_of_order_are_refused() {
    let fields = r#"takes: {"run": (end: 60, pins: [(tick: 20), (tick: 10)])}"#;
    let problems = try_scene_among(sample_files(), fields, &[]).unwrap_err();
    crate::common::assert_mentions(problems, "tick 10 comes after tick 20");
}
