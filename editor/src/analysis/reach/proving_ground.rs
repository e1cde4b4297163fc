//! A world in which one character is tried out: a long platform that ends at the origin, and a block beyond it.
//!
//! The character runs along +X. Positions are given as X and Y.

use feelwright_runtime::commands::{PlaceBody, PlaceCharacter};
use feelwright_runtime::physics::{Body, BodyKind, Mask, Shape};
use feelwright_runtime::{
    Button, CharacterHandle, CharacterView, Command, Controller, Scene, Settings, Snapshot, World,
};
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::util::with;

/// The length and the height of the platform and of the block, in metres.
pub(super) const BLOCK_SIZE: f32 = 400.0;

/// The facing that looks along +X.
const ALONG_X: f32 = 90.0;

const BLOCK: &str = "block";
const RUNNER: &str = "runner";

/// The buttons that the moves are given here, so that no press starts two of them.
pub(super) const DASH_BUTTON: Button = Button::Dodge;
pub(super) const SPRINT_BUTTON: Button = Button::Aim;

pub(super) struct ProvingGround {
    world: World,
    runner: CharacterHandle,
    /// The world before anything has happened in it.
    untouched: Snapshot,
}

impl ProvingGround {
    /// A ground for one of a scene's characters, with its own graph and tick rate. `None` if it has no controller.
    ///
    /// Wall jumps can climb one wall without end, so they are on only if `has_walls` says so.
    pub fn new(settings: &Settings, name: &str, has_walls: bool) -> Option<Self> {
        let source = settings.scene();
        let mut character = source
            .characters
            .get(name)
            .filter(|character| character.controller.enabled)?
            .clone();
        character.position = [0.0; 3];
        character.waits = false;
        character.ragdoll.active.enabled = false;
        isolate_moves(&mut character.controller, has_walls);

        let mut scene = with!(Scene {
            tick_rate: source.tick_rate,
            order: source.order,
            materials: source.materials.clone(),
            layers: source.layers.clone(),
            buttons: source.buttons.clone(),
        });
        scene.characters.insert(RUNNER, character);
        scene.bodies.insert("platform", block_at(Vec2::new(-BLOCK_SIZE, 0.0)));
        scene
            .bodies
            .insert(BLOCK, block_at(Vec2::new(-BLOCK_SIZE, -BLOCK_SIZE)));

        let world = World::new(&settings.loader().build(&scene).ok()?);
        Some(Self {
            runner: world.character(RUNNER)?.handle,
            untouched: world.snapshot(),
            world,
        })
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn controller(&self) -> &Controller {
        &self.runner().authored.controller
    }

    pub fn runner(&self) -> CharacterView<'_> {
        self.world.character(RUNNER).expect("nothing removes the runner")
    }

    pub fn position(&self) -> Vec2 {
        Vec3::from(self.runner().position).xy()
    }

    /// How many ticks some seconds are.
    pub fn ticks(&self, seconds: f32) -> u32 {
        (seconds / self.world.settings().tick_seconds()).round() as u32
    }

    /// Starts again, with the character at rest at a place and the block out of the way.
    pub fn start_at(&mut self, position: Vec2) {
        self.world.restore(&self.untouched);
        self.command(PlaceCharacter::new(RUNNER, position.extend(0.0).into(), ALONG_X).into());
    }

    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.world.restore(snapshot);
    }

    /// Moves the block so that its near top edge is at a place.
    pub fn place_block(&mut self, edge: Vec2) {
        self.command(PlaceBody::new(BLOCK, block_centre(edge)).into());
    }

    /// Holds the stick, with X ahead and Y up as a side view has them.
    pub fn steer(&mut self, stick: Vec2) {
        _ = self.world.steer(self.runner, [stick.x, -stick.y]);
    }

    /// Presses a button anew, and holds it.
    pub fn press(&mut self, button: Button) {
        for down in [false, true] {
            self.command(Command::SetButton {
                character: RUNNER.to_owned(),
                button,
                down,
            });
        }
    }

    pub fn step(&mut self) {
        self.world.step();
    }

    /// A command fails only for a place that is out of range. The trial then falls short, which is its result.
    fn command(&mut self, command: Command) {
        _ = self.world.command(&command);
    }
}

/// Gives each move that is tried a button of its own and no buffer, and turns off those that add no reach.
fn isolate_moves(controller: &mut Controller, has_walls: bool) {
    controller.mask = Mask::All;
    controller.jump_buffer = 0.0;
    controller.dash.buffer = 0.0;
    controller.dash.button = format!("{DASH_BUTTON:?}");
    controller.sprint.button = format!("{SPRINT_BUTTON:?}");
    controller.wall.enabled &= has_walls;
    controller.crouch.enabled = false;
    controller.pound.enabled = false;
    controller.strafe.enabled = false;
}

fn block_at(edge: Vec2) -> Body {
    with!(Body {
        kind: BodyKind::Static,
        shape: Shape::Box { size: [BLOCK_SIZE; 3] },
        position: block_centre(edge),
    })
}

/// The centre of a block whose top edge on the -X side is at a place.
fn block_centre(edge: Vec2) -> [f32; 3] {
    [edge.x + BLOCK_SIZE / 2.0, edge.y - BLOCK_SIZE / 2.0, 0.0]
}
