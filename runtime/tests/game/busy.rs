//! A world to which a game has done a little of everything, for the tests of saving.

use feelwright_runtime::commands::{
    AttachBody, AttachPlaying, HitStop, Launch, Press, Raise, RemoveCharacter, StartEffect,
};
use feelwright_runtime::params::Param;
use feelwright_runtime::particles::Mount;
use feelwright_runtime::physics::Body;
use feelwright_runtime::{Command, HostMotion, Mechanic, MechanicContext, Settings, World, register_mechanic};

use crate::common::step;
use crate::fixture::{arena, order, set, spawn_grunt};

/// Rolls a die in every tick.
#[derive(Debug, Param, PartialEq)]
pub struct Dice {
    /// What each roll adds.
    #[param(default = 12345)]
    increment: u32,
}

/// The state of the dice.
#[derive(Debug, Param, PartialEq)]
pub struct DiceState {
    /// The generator's state, which is often past the range that a parameter has unless it declares one.
    seed: u32,
    /// The first few rolls.
    rolls: Vec<u32>,
}

impl Mechanic for Dice {
    type State = DiceState;

    fn step(&self, state: &mut DiceState, _: &mut MechanicContext) {
        state.seed = state.seed.wrapping_mul(1_103_515_245).wrapping_add(self.increment) | 1 << 31;
        if state.rolls.len() < 3 {
            state.rolls.push(state.seed % 6);
        }
    }
}

/// The arena with more in it. Each override is a `PATH=VALUE`.
pub fn busy_arena(overrides: &[&str]) -> Settings {
    register_mechanic::<Dice>();
    let more = r#"
        heaps: {"pile": (count: 4, body: (position: (10, 0.6, 10)))},
        buttons: {"Block": ()},
        mechanics: {"dice": Dice()},
        rules: {"cheer": (when: Raised(event: "won"), then: [Play(effect: "puff")])},
    "#;
    arena(more, overrides)
}

/// Plays for a while, and stops between ticks with an event pending and a hit-stop to come.
pub fn play_busily(world: &mut World) {
    let hero = world.character("hero").unwrap().handle;
    for (index, name) in ["gone", "fallen", "thrown", "hosted"].into_iter().enumerate() {
        spawn_grunt(world, name, -3.0 - 3.0 * index as f32);
    }
    let mut ball = Body::default();
    ball.position = [0.0, 30.0, -9.0];
    ball.material = "wood".to_owned();
    world.spawn("ball", &ball).unwrap();
    world.steer(hero, [1.0, 0.0]).unwrap();
    step(world, 20);

    order(world, RemoveCharacter::new("gone"));
    let pile = world.body("pile 2").unwrap().handle;
    world.despawn(pile).unwrap();
    set(world, "physics.gravity", "(0, -7, 0)");
    set(world, "characters.grunt.controller.jump_height", "2.5");
    set(world, "characters.hero.controller.top_speed", "6");
    set(world, "bodies.ball.mass", "3");
    order(world, AttachBody::new("crate", "hero", "hand_r"));
    order(world, Press::new("hero", "Block", true));
    let character = "fallen".to_owned();
    order(world, Command::SetLimp { character, limp: true });

    let mut torch = StartEffect::new("puff", [0.0; 3]);
    torch.name = "torch".to_owned();
    torch.scale = 2.0;
    order(world, torch);
    let body = "ball".to_owned();
    order(world, AttachPlaying::new("torch", Mount::Body { body }));
    let hosted = world.character("hosted").unwrap().handle;
    let motion = HostMotion::new([-12.0, 1.0, 4.0], 30.0, [1.0, 0.0, 0.0], true);
    world.host_move(hosted, motion).unwrap();
    step(world, 15);

    order(world, Launch::new("thrown", [0.0, 7.0, 2.0]));
    step(world, 5);
    order(world, Raise::new("won"));
    order(world, HitStop::new(0.05));
}

pub fn busy_world() -> World {
    let mut world = World::new(&busy_arena(&[]));
    play_busily(&mut world);
    world
}
