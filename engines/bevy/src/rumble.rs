//! The rumbles of rules, sent to Bevy's gamepads.

use std::time::Duration;

use bevy::input::gamepad::{GamepadRumbleIntensity, GamepadRumbleRequest};
use bevy::prelude::*;
use feelwright_runtime::Event;

use crate::entities::SceneEntities;
use crate::player::Player;
use crate::simulation::{Simulation, SimulationSystems};

/// Sends each rumble that a rule asks for to the gamepad of the [`Player`] whose event it was. Any other goes to every
/// gamepad.
#[derive(Debug, Default)]
pub struct RumblePlugin;

impl Plugin for RumblePlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(FixedUpdate, send_rumbles.in_set(SimulationSystems::Report));
    }
}

fn send_rumbles(
    mut requests: MessageWriter<GamepadRumbleRequest>,
    simulation: Res<Simulation>,
    entities: Res<SceneEntities>,
    players: Query<&Player>,
    gamepads: Query<Entity, With<Gamepad>>,
) {
    for event in simulation.events() {
        let Event::Rumble(rumble) = event else { continue };
        let character = entities.character(&rumble.character);
        let player = character.and_then(|entity| players.get(entity).ok());

        for gamepad in &gamepads {
            if player.is_none_or(|player| player.has_gamepad(gamepad)) {
                requests.write(GamepadRumbleRequest::Add {
                    duration: Duration::from_secs_f32(rumble.duration),
                    intensity: GamepadRumbleIntensity {
                        strong_motor: rumble.strong_motor,
                        weak_motor: rumble.weak_motor,
                    },
                    gamepad,
                });
            }
        }
    }
}
