//! A scene with a hero and a template for enemies, and the checks that every feature must pass.

use feelwright_runtime::commands::{Set, SpawnCharacter};
use feelwright_runtime::params::{Memory, Param};
use feelwright_runtime::{
    CharacterHandle, Command, CommandErrorKind, Event, Loader, SaveGame, Settings, Snapshot, Take, World,
};

use crate::common::{sample_files, try_scene_among};

/// A floor, a crate, a hero at the origin, a `grunt` that waits, and an effect of one still particle that waits.
/// `more` has further fields of the scene, and each override is a `PATH=VALUE`.
pub fn arena(more: &str, overrides: &[&str]) -> Settings {
    let fields = format!(
        r#"
        materials: {{"wood": ()}},
        bodies: {{
            "floor": (kind: Static, shape: Box(size: (200, 1, 200)), position: (0, -0.5, 0)),
            "crate": (shape: Box(size: (0.4, 0.4, 0.4)), material: "wood", position: (-20, 0.2, 0)),
        }},
        characters: {{
            "hero": (from: "presets/characters/player.ron"),
            "grunt": (from: "presets/characters/player.ron", waits: true),
        }},
        effects: {{
            "puff": (waits: true, copies: 2, emitters: {{
                "dot": (rate: 60, lifetime: (0.5, 0.5), speed: (0, 0), size: (1, 1), gravity: (0, 0, 0)),
            }}),
        }},
        {more}"#
    );
    try_scene_among(sample_files(), &fields, overrides).unwrap()
}

/// Carries out a command that must succeed.
#[track_caller]
pub fn order(world: &mut World, command: impl Into<Command>) {
    world.command(&command.into()).unwrap();
}

#[track_caller]
pub fn set(world: &mut World, path: &str, value: &str) {
    order(world, Set::new(path, value));
}

/// Gives a command that must be refused, and checks that it changed nothing. Returns why it was refused.
#[track_caller]
pub fn refusal(world: &mut World, command: impl Into<Command>) -> (CommandErrorKind, String) {
    let before = world.hash();
    let error = world.command(&command.into()).unwrap_err();
    assert_eq!(world.hash(), before, "`{error}` changed the world");
    (error.kind(), error.to_string())
}

/// Spawns a grunt along the X axis.
pub fn spawn_grunt(world: &mut World, name: &str, x: f32) -> CharacterHandle {
    let spawn = SpawnCharacter::new(name, "grunt", [x, 0.0, 0.0], 0.0);
    world.spawn_character(spawn).unwrap()
}

pub fn names(world: &World) -> Vec<&str> {
    world.characters().map(|character| character.name).collect()
}

pub fn position(world: &World, character: &str) -> [f32; 3] {
    world.character(character).unwrap().position
}

/// Steps for some ticks, and returns all their events.
pub fn events_over(world: &mut World, ticks: u32) -> Vec<Event> {
    let mut events = Vec::new();
    for _ in 0..ticks {
        world.step();
        events.extend_from_slice(world.lifecycle_events());
        events.extend_from_slice(world.events());
    }
    events
}

/// Steps for some ticks, and returns the greatest height that a character's feet reach.
pub fn apex(world: &mut World, character: &str, ticks: u32) -> f32 {
    let mut highest = f32::MIN;
    for _ in 0..ticks {
        world.step();
        highest = highest.max(position(world, character)[1]);
    }
    highest
}

/// Has a character jump with the button held, and returns the height of the jump.
pub fn jump_height(world: &mut World, character: &str) -> f32 {
    let handle = world.character(character).unwrap().handle;
    world.press(handle, "Jump", true).unwrap();
    let height = apex(world, character, 70);
    world.press(handle, "Jump", false).unwrap();
    height
}

/// A take as it is after being written to a file and read again.
pub fn through_file(take: &Take) -> Take {
    let mut files = Memory::default();
    files.insert("take.ron", take.text().unwrap().into_bytes());
    let read: Take = Loader::new(files).load("take.ron").unwrap();
    assert_eq!(read.to_value(), take.to_value());
    read
}

/// Checks that a recording world's run is repeated from its take's file under some settings, and again from a
/// snapshot of every tick, restored into another world. Unless a reload has changed the settings, every seventh
/// snapshot goes by way of bytes, and the world is then also saved and loaded.
#[track_caller]
pub fn assert_replays(recorded: &World, settings: &Settings) {
    let take = through_file(recorded.take().unwrap());
    let mut world = World::new(settings);
    let mut rewound = World::new(settings);
    let has_reloads = take
        .commands
        .iter()
        .any(|timed| matches!(timed.command, Command::Reload(_)));

    while world.tick() < take.end.into() {
        take.cue(&mut world).unwrap();
        let mut snapshot = world.snapshot();
        if !has_reloads && world.tick().is_multiple_of(7) {
            snapshot = Snapshot::from_bytes(&snapshot.to_bytes(), settings).unwrap();
            let save = SaveGame::parse(&world.save().text().unwrap()).unwrap();
            let (_, misfits) = World::from_save(settings, &save).unwrap();
            assert_eq!(misfits, [], "in the save of tick {}", world.tick());
        }
        rewound.restore(&snapshot);
        world.step();
        rewound.step();

        let tick = world.tick();
        assert_eq!(rewound.hash(), world.hash(), "after a rewind to tick {tick}");
        assert_eq!(rewound.camera(0.5), world.camera(0.5), "after a rewind to tick {tick}");
        assert_eq!(rewound.events(), world.events(), "after a rewind to tick {tick}");
        assert_eq!(
            rewound.lifecycle_events(),
            world.lifecycle_events(),
            "after a rewind to tick {tick}"
        );
        if let Some(hash) = take.hash_at(tick) {
            assert_eq!(world.hash(), hash, "at tick {tick}");
        }
    }
    take.cue(&mut world).unwrap();
    assert_eq!(world.hash(), recorded.hash(), "at the end");
}
