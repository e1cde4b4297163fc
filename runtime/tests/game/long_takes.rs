//! A long take is packed in its file, and loses nothing.

use feelwright_math::Rng;
use feelwright_runtime::commands::{HostMove, MovePlaying, OrbitCamera, Raise};
use feelwright_runtime::params::Memory;
use feelwright_runtime::{Command, HostMotion, Loader, Settings, Take, TimedCommand};

use crate::fixture::through_file;

const TICKS_IN_AN_HOUR: u32 = 60 * 60 * 60;

fn steer(character: &str, stick: [f32; 2]) -> Command {
    let character = character.to_owned();
    Command::Move { character, stick }
}

/// A take in which ten characters get a new stick in every tick, with a hash for every tenth tick.
fn steered(ticks: u32, mut stick: impl FnMut(u32, usize) -> [f32; 2]) -> Take {
    let names: Vec<_> = (0..10).map(|number| format!("grunt {number}")).collect();
    let mut take = Take::default();
    take.end = ticks;
    take.hashes = (0..=ticks / 10).map(|hash| format!("{hash:016x}")).collect();
    for tick in 0..ticks {
        for (index, name) in names.iter().enumerate() {
            take.commands
                .push(TimedCommand::new(tick, steer(name, stick(tick, index))));
        }
    }
    take
}

fn read(text: &str) -> Result<Take, String> {
    let mut files = Memory::default();
    files.insert("take.ron", text.as_bytes().to_vec());
    Loader::new(files).load("take.ron").map_err(|error| error.to_string())
}

/// A long take's text, in which every stick is the same.
fn packed_text() -> String {
    steered(6000, |_, _| [0.5, 0.0]).text().unwrap()
}

#[test]
fn an_hour_of_ten_random_sticks_is_under_twenty_megabytes() {
    // Noise is the worst case: no stick says anything about the next.
    let mut rng = Rng::new(1);
    let take = steered(TICKS_IN_AN_HOUR, |_, _| {
        let (sin, cos) = rng.between(-3.2, 3.2).sin_cos();
        let length = rng.between(0.0, 1.0);
        [length * cos, length * sin]
    });

    let text = take.text().unwrap();
    assert!(text.len() < 20_000_000, "{} bytes", text.len());
    assert!(read(&text).unwrap() == take);
}

#[test]
fn turns_of_the_camera_are_packed() {
    let turn_at = |tick: u32| TimedCommand::new(tick, OrbitCamera::new((tick % 7) as f32, -0.25).into());
    let mut take = Take::default();
    take.commands = (0..60_000).map(turn_at).collect();

    let text = take.text().unwrap();
    assert_eq!(text.matches("OrbitCamera").count(), 1);
    assert!(read(&text).unwrap() == take);
}

#[test]
fn packing_keeps_every_bit_and_the_order_within_each_tick() {
    let mut rng = Rng::new(2);
    let mut take = Take::default();
    let mut tick = 0;
    for _ in 0..60_000 {
        tick += rng.between(0.0, 1.2) as u32;
        let point = [rng.between(-9.0, 9.0), -0.0, (tick as f32 * 0.01).sin()];
        let flag = point[0] > 0.0;
        let command = match rng.between(0.0, 8.0) as u32 {
            0 => steer(if flag { "hero" } else { "grunt" }, [point[1], point[2]]),
            1 => Command::SetFloat {
                character: "hero".to_owned(),
                parameter: if flag { "speed" } else { "lean" }.to_owned(),
                value: point[0],
            },
            2 => Command::SetViewer {
                position: flag.then_some(point),
            },
            3 => Command::Drag { to: point },
            4 => HostMove::new("hero", HostMotion::new(point, 7.0, [1.0, 2.0, point[0]], flag)).into(),
            5 => {
                let mut moved = MovePlaying::new("torch", point);
                moved.direction = flag.then_some([1.0, point[0], 3.0]);
                moved.into()
            }
            6 => steer(&format!("passer-by {tick}"), [1.0, 0.0]),
            _ => Raise::new(tick.to_string()).into(),
        };
        take.commands.push(TimedCommand::new(tick, command));
    }

    assert!(take.text().unwrap().contains("tracks:"));
    // The debug text tells the two zeros apart, which `==` does not.
    assert!(format!("{:?}", through_file(&take)) == format!("{take:?}"));
}

#[test]
fn a_short_take_stays_readable() {
    let text = steered(600, |_, _| [0.5, 0.0]).text().unwrap();
    assert_eq!(text.matches("stick: (0.5, 0.0)").count(), 6000);
}

#[test]
fn a_command_that_is_added_by_hand_joins_the_packed_ones() {
    let text = packed_text().replacen("tracks:", "commands: [(tick: 7, command: Release)], tracks:", 1);
    let take = read(&text).unwrap();
    assert_eq!(take.commands.len(), 60_001);
    assert_eq!(take.commands[80], TimedCommand::new(7, Command::Release));
}

#[test]
fn damaged_tracks_are_reported() {
    let text = packed_text();
    let middle_of_data = text.find("data: \"").unwrap() + 30;
    let mut flipped = text.clone();
    let other_digit = if text[middle_of_data..].starts_with('A') {
        "B"
    } else {
        "A"
    };
    flipped.replace_range(middle_of_data..=middle_of_data, other_digit);

    for (damaged, cause) in [
        (flipped, "does not unpack to 6000 commands"),
        (text.replacen("data: \"", "data: \"?", 1), "not Z85"),
        (text.replacen("count: 6000", "count: 5", 1), "does not unpack to 5"),
        (
            text.replacen("count: 6000", "count: 6001", 1),
            "does not unpack to 6001",
        ),
        (steered(6000, |_, _| [f32::NAN, 0.0]).text().unwrap(), "`stick` is NaN"),
    ] {
        let error = read(&damaged).unwrap_err();
        assert!(error.contains("track 1 is damaged"), "{error}");
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn tracks_that_would_fill_the_memory_are_refused() {
    let error = read(&packed_text().replace("count: 6000", "count: 900000000")).unwrap_err();
    assert!(error.contains("at most 900 MiB"), "{error}");

    // Each command has its own copy of a name.
    let error = read(&packed_text().replace("grunt", &"g".repeat(100_000))).unwrap_err();
    assert!(error.contains("at most 900 MiB"), "{error}");

    // A scene cannot get round the limit by holding one take many times.
    let slots: String = (0..1000)
        .map(|name| format!("\"{name}\": (from: \"take.ron\"),"))
        .collect();
    let mut files = Memory::default();
    files.insert("take.ron", packed_text().into_bytes());
    files.insert("scene.ron", format!("Scene(takes: {{{slots}}})").into_bytes());
    let mut loader = Loader::new(files);
    let preset = loader.open("scene.ron").unwrap();
    let problems = loader.trace(&preset, Vec::new());
    assert!(problems[0].message.contains("at most 16000000 values"), "{problems:?}");
}

#[test]
fn a_scene_holds_a_long_take_whole() {
    let mut files = Memory::default();
    files.insert("take.ron", packed_text().into_bytes());
    files.insert("scene.ron", br#"Scene(takes: {"long": (from: "take.ron")})"#.to_vec());
    let settings = Settings::load_from(files, "scene.ron").unwrap();
    assert!(settings.scene().takes.get("long") == Some(&steered(6000, |_, _| [0.5, 0.0])));
}
