//! Controllers, ragdolls and takes.

mod controller;
mod ragdolls;
mod takes;

use feelwright_runtime::animation::Poser;
use feelwright_runtime::params::Memory;
use feelwright_runtime::{Button, CharacterView, Command, Loader, Settings, World};
use glam::{Affine3A, Vec3};

const HERO: &str = "mannequin";

fn files() -> Memory {
    let mut files = Memory::default();
    files.insert("assets/mannequin.glb", feelwright_assets::MANNEQUIN);
    feelwright_presets::FILES
        .iter()
        .for_each(|(path, text)| files.insert(path, text.as_bytes()));
    files
}

/// In an assignment, a leading `~` stands for the hero's path.
fn load(files: Memory, file: &str, assignments: &[&str]) -> Settings {
    let mut loader = Loader::new(files);
    let mut preset = loader.open(file).unwrap();
    assignments
        .iter()
        .for_each(|it| _ = preset.assign(&it.replace('~', "characters.mannequin.")).unwrap());
    loader.settings(&preset).unwrap()
}

/// The sample player on a floor, among some bodies.
fn yard(bodies: &str, assignments: &[&str]) -> Settings {
    let floor = r#""floor": (kind: Static, shape: Box(size: (200.0, 1.0, 200.0)), position: (0.0, -0.5, 0.0))"#;
    let hero = r#""mannequin": (from: "presets/characters/player.ron")"#;
    let mut files = files();
    files.insert(
        "yard.ron",
        format!("Scene(version: 1, bodies: {{{floor}, {bodies}}}, characters: {{{hero}}})").into_bytes(),
    );
    load(files, "yard.ron", assignments)
}

fn block(name: &str, size: [f32; 3], position: [f32; 3], rotation: [f32; 3]) -> String {
    let [size, position, rotation] = [size, position, rotation].map(<(f32, f32, f32)>::from);
    format!("{name:?}: (kind: Static, shape: Box(size: {size:?}), position: {position:?}, rotation: {rotation:?}),")
}

struct Game(World);

impl Game {
    fn new(bodies: &str, assignments: &[&str]) -> Self {
        Self(World::new(&yard(bodies, assignments)))
    }

    fn hero(&self) -> CharacterView<'_> {
        self.0.character(HERO).unwrap()
    }

    fn at(&self) -> Vec3 {
        self.hero().position.into()
    }

    fn give(&mut self, command: Command) -> &mut Self {
        self.0.command(&command).unwrap();
        self
    }

    fn stick(&mut self, x: f32, z: f32) -> &mut Self {
        self.give(Command::Move {
            character: HERO.into(),
            stick: [x, z],
        })
    }

    fn button(&mut self, button: Button, down: bool) -> &mut Self {
        self.give(Command::SetButton {
            character: HERO.into(),
            button,
            down,
        })
    }

    fn limp(&mut self, limp: bool) -> &mut Self {
        self.give(Command::SetLimp {
            character: HERO.into(),
            limp,
        })
    }

    fn wait(&mut self, ticks: u32) -> &mut Self {
        (0..ticks).for_each(|_| self.0.step());
        self
    }

    /// Something about each of the coming ticks.
    fn watch<T>(&mut self, ticks: u32, look: impl Fn(&Self) -> T) -> Vec<T> {
        (0..ticks).map(|_| look(self.wait(1))).collect()
    }

    /// In the world.
    fn joints(&self) -> Vec<Vec3> {
        let (hero, mut poser) = (self.hero(), Poser::default());
        let (placement, joints) = (
            Affine3A::from_cols_array_2d(&hero.placement(1.0)),
            hero.joints(1.0, &mut poser),
        );
        hero.model
            .skin_joints()
            .iter()
            .map(|it| placement.transform_point3(joints[it.index()][3].into()))
            .collect()
    }
}

fn most(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().fold(f32::MIN, f32::max)
}

/// The furthest that any joint has moved.
fn apart(one: &[Vec3], other: &[Vec3]) -> f32 {
    most(one.iter().zip(other).map(|(one, other)| one.distance(*other)))
}

#[track_caller]
fn near(value: f32, wanted: f32, tolerance: f32) {
    assert!(
        (value - wanted).abs() <= tolerance,
        "{value} is not {wanted} ± {tolerance}"
    );
}
