//! A test scene with one playable character, the hero, and a way to script its input.

use feelwright_runtime::animation::PoseScratch;
use feelwright_runtime::{Button, CharacterView, Command, Settings, World};
use glam::{Affine3A, Vec3};

use crate::common::{max, sample_files, step, try_scene_among};

pub const HERO: &str = "mannequin";

/// A scene with the sample player at the origin, on a wide floor, among some more bodies given as RON.
///
/// Each override is a `PATH=VALUE`. A leading `hero.` in a path stands for the path of the hero.
pub fn arena(bodies: &str, overrides: &[&str]) -> Settings {
    let floor = r#""floor": (kind: Static, shape: Box(size: (200.0, 1.0, 200.0)), position: (0.0, -0.5, 0.0))"#;
    let fields =
        format!(r#"bodies: {{{floor}, {bodies}}}, characters: {{"{HERO}": (from: "presets/characters/player.ron")}}"#);

    let expand = |assignment: &&str| match assignment.strip_prefix("hero.") {
        Some(rest) => format!("characters.{HERO}.{rest}"),
        None => (*assignment).to_owned(),
    };
    let overrides: Vec<_> = overrides.iter().map(expand).collect();
    let overrides: Vec<_> = overrides.iter().map(String::as_str).collect();
    try_scene_among(sample_files(), &fields, &overrides).unwrap()
}

/// The RON of a static box, as an entry for [`arena`]. The rotation is in degrees.
pub fn static_box(name: &str, size: [f32; 3], position: [f32; 3], rotation: [f32; 3]) -> String {
    // RON writes a vector as Rust prints a tuple.
    let [size, position, rotation] = [size, position, rotation].map(<(f32, f32, f32)>::from);
    format!("{name:?}: (kind: Static, shape: Box(size: {size:?}), position: {position:?}, rotation: {rotation:?}),")
}

/// A world with the hero in it. The methods that act return the game, so that a script reads in order.
pub struct Game {
    pub world: World,
}

impl Game {
    /// Starts a game in an [`arena`].
    pub fn new(bodies: &str, overrides: &[&str]) -> Self {
        Self {
            world: World::new(&arena(bodies, overrides)),
        }
    }

    pub fn hero(&self) -> CharacterView<'_> {
        self.world.character(HERO).unwrap()
    }

    /// The position of the hero's feet.
    pub fn position(&self) -> Vec3 {
        self.hero().position.into()
    }

    pub fn is_grounded(&self) -> bool {
        self.hero().grounded
    }

    /// The world position of each joint of the hero's skin, as it is drawn.
    pub fn joint_positions(&self) -> Vec<Vec3> {
        let hero = self.hero();
        let mut scratch = PoseScratch::default();
        let joints = hero.joints(1.0, &mut scratch);
        let model_to_world = Affine3A::from_cols_array_2d(&hero.placement(1.0));

        let mut positions = Vec::new();
        for joint in hero.model.skin_joints() {
            let [.., translation] = joints[joint.index()];
            positions.push(model_to_world.transform_point3(translation.into()));
        }
        positions
    }

    pub fn command(&mut self, command: Command) -> &mut Self {
        self.world.command(&command).unwrap();
        self
    }

    /// Holds the stick in a direction in world space.
    pub fn stick(&mut self, x: f32, z: f32) -> &mut Self {
        self.command(Command::Move {
            character: HERO.into(),
            stick: [x, z],
        })
    }

    /// Presses a button, and holds it down.
    pub fn press(&mut self, button: Button) -> &mut Self {
        self.command(Command::SetButton {
            character: HERO.into(),
            button,
            down: true,
        })
    }

    pub fn release(&mut self, button: Button) -> &mut Self {
        self.command(Command::SetButton {
            character: HERO.into(),
            button,
            down: false,
        })
    }

    /// Hands the hero over to its ragdoll.
    pub fn go_limp(&mut self) -> &mut Self {
        self.command(Command::SetLimp {
            character: HERO.into(),
            limp: true,
        })
    }

    pub fn step(&mut self, ticks: u32) -> &mut Self {
        step(&mut self.world, ticks);
        self
    }

    /// Steps for some ticks, and returns what `observe` saw after each.
    pub fn trace<T>(&mut self, ticks: u32, observe: impl Fn(&Self) -> T) -> Vec<T> {
        let mut observations = Vec::new();
        for _ in 0..ticks {
            self.world.step();
            observations.push(observe(self));
        }
        observations
    }

    /// Steps for some ticks, and counts those after which the hero is off the ground.
    pub fn count_airborne_ticks(&mut self, ticks: u32) -> u32 {
        let airborne = self.trace(ticks, |game| u32::from(!game.is_grounded()));
        airborne.into_iter().sum()
    }
}

/// The largest distance between a joint in one pose and the same joint in another.
pub fn pose_distance(first: &[Vec3], second: &[Vec3]) -> f32 {
    max(first.iter().zip(second).map(|(from, to)| from.distance(*to)))
}
