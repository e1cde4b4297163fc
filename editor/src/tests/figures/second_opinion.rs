//! Reading figures off the screen, and plain runs of the runtime to compare them with.
//!
//! Nothing here uses the editor's playback or analysis.

use feelwright_params::Memory;
use feelwright_runtime::{Settings, World};
use glam::Vec3;

use crate::tests::designer::Designer;

/// A scene that is given as text, with the mannequin beside it.
pub fn settings_of(scene: &str) -> Settings {
    let mut files = Memory::default();
    files.insert("scene.ron", scene.as_bytes());
    files.insert("mannequin.glb", feelwright_assets::MANNEQUIN);
    Settings::load_from(files, "scene.ron").unwrap()
}

/// Plays a scene under its first take, if it has one. Returns what is measured at each tick from 0 to `last_tick`.
pub fn at_each_tick<T>(settings: &Settings, last_tick: u64, mut measure: impl FnMut(&World) -> T) -> Vec<T> {
    let mut world = World::new(settings);
    let mut measured = vec![measure(&world)];
    for _ in 0..last_tick {
        if let Some((_, take)) = settings.scene().takes.at(0) {
            take.cue(&mut world).unwrap();
        }
        world.step();
        measured.push(measure(&world));
    }
    measured
}

pub fn position_of(world: &World, body: &str) -> Vec3 {
    world.body(body).unwrap().status.pose.position.into()
}

pub fn velocity_of(world: &World, body: &str) -> Vec3 {
    world.body(body).unwrap().status.velocity.into()
}

pub fn greatest(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().reduce(f32::max).unwrap()
}

/// The top of the first bounce in a list of heights.
pub fn first_apex(heights: &[f32]) -> f32 {
    let bottom = heights.windows(2).position(|pair| pair[1] > pair[0]).unwrap();
    greatest(heights[bottom..].iter().copied())
}

/// Asserts that a plotted series has a point for each tick from 0, and that those are the expected ones.
#[track_caller]
pub fn assert_series(rows: &[Vec<String>], name: &str, tick_rate: f32, expected: &[f32], tolerance: f32) {
    let points = series(rows, name);
    assert!(points.len() >= expected.len(), "{name} has {} points", points.len());
    for (tick, ([seconds, shown], expected)) in points.iter().zip(expected).enumerate() {
        assert_eq!((seconds * tick_rate).round(), tick as f32, "the time of {name}");
        assert!(
            (shown - expected).abs() <= tolerance,
            "{name} is {shown} at tick {tick}, and not {expected}"
        );
    }
}

/// The points of one series in an exported plot.
pub fn series(rows: &[Vec<String>], name: &str) -> Vec<[f32; 2]> {
    let own_rows = rows.iter().filter(|row| row[0] == name);
    own_rows
        .map(|row| [row[1].parse().unwrap(), row[2].parse().unwrap()])
        .collect()
}

impl Designer {
    /// The number that follows some words on the screen.
    #[track_caller]
    pub fn number_after(&self, words: &str) -> f32 {
        self.assert_sees(words);
        let texts = self.texts();
        let (_, rest) = texts.iter().find_map(|text| text.split_once(words)).unwrap();
        let number = rest.trim_start().split([' ', '°', '%']).next().unwrap();
        number
            .parse()
            .unwrap_or_else(|_| panic!("`{words}` is followed by `{rest}`"))
    }

    /// The numbers in the last readout row with a label.
    #[track_caller]
    pub fn readout<const N: usize>(&self, label: &str) -> [f32; N] {
        let texts = self.labels();
        let Some(row) = texts.iter().rposition(|text| text == label) else {
            panic!("there is no `{label}` among {texts:#?}");
        };

        // A row's unit comes between its label and its values.
        let mut numbers = texts[row + 1..].iter().take(N + 1).filter_map(|text| text.parse().ok());
        std::array::from_fn(|_| {
            numbers
                .next()
                .unwrap_or_else(|| panic!("too few numbers in {:?}", &texts[row..]))
        })
    }
}
