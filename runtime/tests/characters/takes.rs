use feelwright_math::Rng;
use feelwright_runtime::physics::Body;
use feelwright_runtime::{Button, Command, Event, Loader, Settings, Take, World};

use super::{Game, files, load, yard};

fn playground(assignments: &[&str]) -> (Settings, Take) {
    let settings = load(files(), feelwright_presets::PLAYGROUND, assignments);
    (settings.clone(), settings.scene().takes.get("tour").unwrap().clone())
}

fn advance(world: &mut World, take: &Take) -> u64 {
    take.cue(world).unwrap();
    world.step();
    world.hash()
}

#[test]
fn the_sample_take_plays_as_it_was_recorded_and_shows_what_it_should() {
    let (settings, take) = playground(&[]);
    assert!(
        take.caveats(&settings).is_empty() && take.end - take.start >= 600,
        "record it again with `feelwright run --record`"
    );
    let (mut world, mut knocked) = (World::new(&settings), Vec::new());
    for _ in 0..take.end {
        let hash = advance(&mut world, &take);
        assert_eq!(
            take.hash_at(world.tick()),
            world.tick().is_multiple_of(10).then_some(hash),
            "tick {}",
            world.tick()
        );
        knocked.extend(world.events().iter().filter_map(|it| {
            if let Event::Knocked(it) = it {
                Some(it.character.clone())
            } else {
                None
            }
        }));
    }
    assert!(knocked == ["dummy"] && world.body("grenade").is_none());
}

#[test]
fn a_take_has_the_same_hash_at_every_tick_after_random_seeks() {
    let (settings, take) = playground(&[]);
    let (mut world, mut rng) = (World::new(&settings), Rng::new(6));
    let run: Vec<_> = (0..take.end)
        .map(|_| (world.snapshot(), advance(&mut world, &take)))
        .collect();
    for seek in 0..60 {
        let from = (rng.unit() * run.len() as f32) as usize;
        if seek % 2 == 0 {
            world = World::new(&settings);
        }
        world.restore(&run[from].0);
        run[from..]
            .iter()
            .take(40)
            .for_each(|(at, hash)| assert_eq!(advance(&mut world, &take), *hash, "tick {}", at.tick()));
    }
}

#[test]
fn what_a_game_records_plays_again_from_its_text() {
    let settings = yard("", &[]);
    let (mut game, mut body) = (Game(World::recording(&settings)), Body::default());
    body.position = [0.1, 2.0 / 3.0, 2.0];
    game.stick(0.1, 0.7).wait(7).0.spawn("a \"crate\"", &body).unwrap();
    let earlier = game.wait(9).0.snapshot();
    game.limp(true).wait(30).0.restore(&earlier);
    assert!(game.0.command(&Command::Remove { body: "none".into() }).is_err());
    game.give(Command::Impulse {
        body: "a \"crate\"".into(),
        impulse: [1e-7, 900.0, 0.3],
        point: None,
    })
    .button(Button::Jump, true)
    .wait(84);
    let mut files = files();
    files.insert("take.ron", game.0.take().unwrap().text().unwrap().into_bytes());
    let (take, mut world) = (
        Loader::new(files).load::<Take>("take.ron").unwrap(),
        World::new(&settings),
    );
    assert_eq!((&take, take.commands.len()), (game.0.take().unwrap(), 4));
    assert_eq!(
        [
            (0..take.end).map(|_| advance(&mut world, &take)).last(),
            take.hash_at(100)
        ],
        [Some(game.0.hash()); 2]
    );
}

#[test]
fn a_take_says_what_has_changed_under_it() {
    let (settings, mut take) = playground(&["tick_rate=30"]);
    take.release = "9.0.0".into();
    let caveats = take.caveats(&settings).join("; ");
    assert!(
        ["9.0.0", "played at 30 Hz", "other presets"]
            .iter()
            .all(|it| caveats.contains(it)),
        "{caveats}"
    );
    assert_eq!(take.at_rate(30).end, take.end / 2);
    let (settings, take) = playground(&["camera.distance=3"]);
    assert!(take.caveats(&settings).is_empty());
}
