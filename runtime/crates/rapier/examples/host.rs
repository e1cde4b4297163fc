//! A game with its own physics: Rapier's controller moves the character, and Feelwright animates it and runs its rules.
//!
//! `cargo run -p feelwright-rapier --example host`

use std::error::Error;

use feelwright_rapier::rapier_0_36::add_scene;
use feelwright_rapier::rapier_0_36::rapier3d::control::KinematicCharacterController;
use feelwright_rapier::rapier_0_36::rapier3d::prelude::{Capsule, PhysicsWorld, Pose, Vector};
use feelwright_runtime::params::Memory;
use feelwright_runtime::{CharacterHandle, Event, HostMotion, Settings, World};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The character has no controller of ours, and still has its bindings.
const SCENE: &str = r#"Scene(
    version: 1,
    bodies: {"floor": (kind: Static, shape: Box(size: (60.0, 1.0, 60.0)), position: (0.0, -0.5, 0.0))},
    characters: {"hero": (from: "presets/characters/player.ron", controller: (enabled: false))},
    effects: {"dust": (from: "presets/effects/dust.ron", waits: true)},
    rules: {"landing": (when: Land(character: "hero"), then: [Play(effect: "dust")])},
)"#;

const RUN_SPEED: f32 = 4.0;
const JUMP_SPEED: f32 = 6.0;
const GRAVITY: f32 = 18.0;

/// The game's own character.
struct Hero {
    handle: CharacterHandle,
    controller: KinematicCharacterController,
    capsule: Capsule,
    /// The centre of the capsule.
    centre: Vector,
    rise: f32,
    is_grounded: bool,
}

impl Hero {
    fn new(handle: CharacterHandle) -> Self {
        Self {
            handle,
            controller: KinematicCharacterController::default(),
            capsule: Capsule::new_y(0.6, 0.3),
            centre: Vector::new(0.0, 0.92, 0.0),
            rise: 0.0,
            is_grounded: true,
        }
    }

    /// Moves through Rapier's world for one tick, and says where that has led.
    fn advance(&mut self, rapier: &PhysicsWorld, world: &World, speed: f32, wants_jump: bool) -> Result<HostMotion> {
        let seconds = world.settings().tick_seconds();
        let jumps = wants_jump && self.is_grounded;
        self.rise = if jumps {
            JUMP_SPEED
        } else {
            self.rise - GRAVITY * seconds
        };

        // A clip's root motion, such as a roll's, takes the place of running.
        let character = world.character_of(self.handle).ok_or("the hero has gone")?;
        let root_motion = Vector::from(character.root_motion());
        let run = Vector::X * speed * seconds;
        let level = if root_motion == Vector::ZERO { run } else { root_motion };

        let wanted = level + Vector::Y * self.rise * seconds;
        let pose = Pose::from_translation(self.centre);
        let moved = self
            .controller
            .move_shape(seconds, &rapier.query_pipeline(), &self.capsule, &pose, wanted, |_| {});
        self.centre += moved.translation;
        self.is_grounded = moved.grounded && self.rise <= 0.0;
        if self.is_grounded {
            self.rise = 0.0;
        }

        let feet = self.centre - Vector::Y * (self.capsule.half_height() + self.capsule.radius);
        let velocity = moved.translation / seconds;
        let mut motion = HostMotion::new(feet.into(), 90.0, velocity.into(), self.is_grounded);
        motion.jumped = jumps;
        Ok(motion)
    }
}

fn main() -> Result<()> {
    let (world, log) = play(&settings()?)?;
    println!("{}", log.join("\n"));
    println!(
        "{} commands recorded",
        world.take().map_or(0, |take| take.commands.len())
    );
    Ok(())
}

fn settings() -> Result<Settings> {
    let mut files = Memory::default();
    files.insert("scene.ron", SCENE.as_bytes());
    files.insert("assets/mannequin.glb", feelwright_assets::MANNEQUIN);
    for (path, text) in feelwright_presets::FILES {
        files.insert(path, text.as_bytes());
    }
    Ok(Settings::load_from(files, "scene.ron")?)
}

/// Runs, jumps, stops and rolls. Returns the world, and a line for each thing that the character did.
fn play(settings: &Settings) -> Result<(World, Vec<String>)> {
    let mut rapier = PhysicsWorld::new();
    add_scene(&mut rapier, settings);
    let mut world = World::recording(settings);
    let mut hero = Hero::new(world.character("hero").ok_or("the scene has no hero")?.handle);

    let mut log = Vec::new();
    let mut last_state = String::new();
    for tick in 0..300 {
        // The game's physics goes first, and then Feelwright is told the result.
        rapier.step();
        let speed = if tick < 150 { RUN_SPEED } else { 0.0 };
        let motion = hero.advance(&rapier, &world, speed, tick == 60)?;
        world.host_move(hero.handle, motion)?;
        world.press(hero.handle, "Dodge", tick == 180)?;
        world.step();

        let character = world.character_of(hero.handle).ok_or("the hero has gone")?;
        let state = character.animator.state().unwrap_or_default();
        if state != last_state {
            log.push(format!("tick {tick}: {state} at x = {:.2}", character.position[0]));
            state.clone_into(&mut last_state);
        }
        if world.events().iter().any(|event| matches!(event, Event::Land(_))) {
            log.push(format!(
                "tick {tick}: lands in {} particles of dust",
                world.sprites().count()
            ));
        }
    }
    Ok((world, log))
}

#[test]
fn the_character_jumps_lands_in_dust_and_rolls_and_its_take_replays_without_rapier() {
    let settings = settings().unwrap();

    let (played, log) = play(&settings).unwrap();

    let log = log.join("\n");
    for part in ["Jump", "lands in", "Roll"] {
        assert!(log.contains(part), "`{part}` is not in:\n{log}");
    }
    assert!(!log.contains("in 0 particles"), "{log}");
    let end = played.character("hero").unwrap().position[0];
    assert!(end > RUN_SPEED * 2.5 + 1.0, "the roll took it only to {end}");

    let take = played.take().unwrap();
    let mut replayed = World::new(&settings);
    while replayed.tick() < take.end.into() {
        take.cue(&mut replayed).unwrap();
        replayed.step();
    }
    assert_eq!(replayed.hash(), played.hash());
}
