//! Takes: recording commands, and replaying them to the same hashes.

use feelwright_math::Rng;
use feelwright_runtime::physics::Body;
use feelwright_runtime::{Button, Command, Event, Loader, Settings, Take, World};

use crate::common::{assert_mentions, sample_files, try_load};
use crate::game::{Game, arena};

fn playground(overrides: &[&str]) -> Settings {
    try_load(sample_files(), feelwright_presets::PLAYGROUND, overrides).unwrap()
}

/// The take that comes with the playground.
fn tour(playground: &Settings) -> &Take {
    playground.scene().takes.get("tour").unwrap()
}

/// Gives the world the take's commands for this tick, and steps it.
fn play_tick(world: &mut World, take: &Take) {
    take.cue(world).unwrap();
    world.step();
}

#[test]
fn the_sample_take_plays_as_it_was_recorded_and_shows_what_it_should() {
    let settings = playground(&[]);
    let take = tour(&settings);
    let caveats = take.caveats(&settings);
    let length = take.end - take.start;
    assert!(
        caveats.is_empty(),
        "record it again with `feelwright run --record`: {caveats:?}"
    );
    assert!(length >= 600, "the take is only {length} ticks long");

    let mut world = World::new(&settings);
    let mut knocked_down = Vec::new();
    for _ in 0..take.end {
        play_tick(&mut world, take);

        // A take holds the hash of every tenth tick, and of no other.
        let tick = world.tick();
        let expected_hash = if tick.is_multiple_of(10) {
            Some(world.hash())
        } else {
            None
        };
        assert_eq!(take.hash_at(tick), expected_hash, "tick {tick}");

        for event in world.events() {
            if let Event::Knocked(knock) = event {
                knocked_down.push(knock.character.clone());
            }
        }
    }

    assert_eq!(knocked_down, ["dummy"]);
    assert!(world.body("grenade").is_none(), "the grenade did not explode");
}

#[test]
fn a_take_has_the_same_hash_at_every_tick_after_random_seeks() {
    let settings = playground(&[]);
    let take = tour(&settings);

    // Play straight through, keeping the snapshot before each tick and the hash after it.
    let mut world = World::new(&settings);
    let mut snapshots = Vec::new();
    let mut hashes = Vec::new();
    for _ in 0..take.end {
        snapshots.push(world.snapshot());
        play_tick(&mut world, take);
        hashes.push(world.hash());
    }

    let mut rng = Rng::new(6);
    for seek in 0..60 {
        // Restore in turn into a fresh world, and into one whose caches come from another tick.
        if seek % 2 == 0 {
            world = World::new(&settings);
        }
        let start = (rng.unit() * snapshots.len() as f32) as usize;
        world.restore(&snapshots[start]);

        for expected in hashes[start..].iter().take(40) {
            play_tick(&mut world, take);
            assert_eq!(world.hash(), *expected, "tick {}, from tick {start}", world.tick());
        }
    }
}

#[test]
fn what_a_game_records_plays_again_from_its_text() {
    let settings = arena("", &[]);
    let mut game = Game {
        world: World::recording(&settings),
    };

    // The name needs escaping and the numbers need every digit, to test the text.
    let name = "a \"crate\"";
    let mut body = Body::default();
    body.position = [0.1, 2.0 / 3.0, 2.0];
    game.stick(0.1, 0.7).step(7);
    game.world.spawn(name, &body).unwrap();
    game.step(9);

    // Neither a command that was rewound nor one that was refused stays in the take.
    let before_going_limp = game.world.snapshot();
    game.go_limp().step(30);
    game.world.restore(&before_going_limp);
    let refused = game.world.command(&Command::Remove { body: "none".into() });
    assert!(refused.is_err(), "a body that does not exist was removed");

    game.command(Command::Impulse {
        body: name.into(),
        impulse: [1e-7, 900.0, 0.3],
        point: None,
    });
    game.press(Button::Jump).step(84);

    // Save the take as text, and load it again.
    let recorded = game.world.take().unwrap();
    let mut files = sample_files();
    files.insert("take.ron", recorded.text().unwrap().into_bytes());
    let loaded = Loader::new(files).load::<Take>("take.ron").unwrap();
    assert_eq!(&loaded, recorded);
    assert_eq!(loaded.commands.len(), 4);

    let mut replayed = World::new(&settings);
    for _ in 0..loaded.end {
        play_tick(&mut replayed, &loaded);
    }
    assert_eq!(replayed.hash(), game.world.hash());
    assert_eq!(loaded.hash_at(100), Some(game.world.hash()));
}

#[test]
fn a_take_says_what_has_changed_since_it_was_recorded() {
    let settings = playground(&["tick_rate=30"]);
    let mut take = tour(&settings).clone();
    take.release = "9.0.0".into();

    let caveats = take.caveats(&settings).join("; ");

    assert_mentions(&caveats, "9.0.0");
    assert_mentions(&caveats, "played at 30 Hz");
    assert_mentions(&caveats, "other presets");
    assert_eq!(take.at_rate(30).end, take.end / 2);
}

#[test]
fn a_change_to_the_camera_does_not_affect_a_take() {
    let settings = playground(&["camera.distance=3"]);

    let caveats = tour(&settings).caveats(&settings);

    assert!(caveats.is_empty(), "{caveats:?}");
}
