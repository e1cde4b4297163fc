//! Playing a character with the keys and the gamepad that play it in the editor.

use bevy::input::mouse::AccumulatedMouseMotion;
use bevy::prelude::*;
use feelwright_runtime::animation::Parameter;
use feelwright_runtime::commands::OrbitCamera;
use feelwright_runtime::{ButtonMapping, Key, PadButton, Signal};

use crate::entities::CharacterStatus;
use crate::input::{CharacterInput, GraphParameters};
use crate::simulation::{Simulation, SimulationSystems};

/// How far over the stick is with Shift held, which makes the character walk.
const WALK_DEFLECTION: f32 = 0.35;

/// How fast the camera turns with the right stick fully over, in degrees a second.
const LOOK_SPEED: f32 = 140.0;

/// How far a drag of the mouse turns the camera, in degrees a count.
const DRAG_SPEED: f32 = 0.25;

/// Fills the [`CharacterInput`] of each [`Player`] from the keyboard and the gamepads.
#[derive(Debug, Default)]
pub struct PlayerPlugin;

/// Has a person play a character, with the scene's own button mappings.
///
/// WASD, the arrows or the left stick move it relative to the scene's camera. The right stick, or a drag with the right
/// mouse button, turns the camera if that follows this character.
#[derive(Clone, Component, Copy, Debug, PartialEq, Reflect)]
#[require(CharacterInput)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct Player {
    /// Whether the keyboard and the mouse are this player's.
    pub has_keyboard: bool,
    /// The player's gamepad. With none, every gamepad is.
    pub gamepad: Option<Entity>,
}

impl Default for Player {
    fn default() -> Self {
        Self {
            has_keyboard: true,
            gamepad: None,
        }
    }
}

impl Player {
    /// A player who has one gamepad, and no keyboard.
    pub fn on_gamepad(gamepad: Entity) -> Self {
        Self {
            has_keyboard: false,
            gamepad: Some(gamepad),
        }
    }

    pub(crate) fn has_gamepad(&self, gamepad: Entity) -> bool {
        self.gamepad.is_none_or(|own| own == gamepad)
    }
}

impl Plugin for PlayerPlugin {
    fn build(&self, app: &mut App) {
        let systems = (stand_still, read_devices)
            .run_if(resource_exists::<Simulation>)
            .in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop)
            .after(SimulationSystems::Spawn);
        app.add_systems(RunFixedMainLoop, systems);
    }
}

type NewPlayer = (With<Player>, Or<(Added<Player>, Added<CharacterStatus>)>);

/// A binding sends only changes, so a graph that is authored walking would walk on the spot until the player moved.
fn stand_still(simulation: Res<Simulation>, mut players: Query<(&CharacterStatus, &mut GraphParameters), NewPlayer>) {
    for (status, mut parameters) in &mut players {
        let Some(character) = simulation.character_of(status.handle).map(|view| view.authored) else {
            continue;
        };
        let bindings = character.controller.bindings.iter();
        for binding in bindings.filter(|binding| binding.signal == Signal::Speed && status.velocity.xz() == Vec2::ZERO)
        {
            let authored = character.graph.parameters.get(&binding.parameter);
            if matches!(authored, Some(Parameter::Float { value, .. }) if *value != 0.0) {
                parameters.set_float(&binding.parameter, 0.0);
            }
        }
    }
}

/// One player's devices.
struct Devices<'a> {
    keyboard: Option<&'a ButtonInput<KeyCode>>,
    gamepads: Vec<&'a Gamepad>,
}

fn read_devices(
    mut simulation: ResMut<Simulation>,
    mut players: Query<(&Player, &CharacterStatus, &mut CharacterInput)>,
    keyboard: Res<ButtonInput<KeyCode>>,
    mouse_buttons: Res<ButtonInput<MouseButton>>,
    mouse_motion: Res<AccumulatedMouseMotion>,
    gamepads: Query<(Entity, &Gamepad)>,
    time: Res<Time<Real>>,
) {
    for (player, status, mut input) in &mut players {
        let own_gamepads = gamepads.iter().filter(|(entity, _)| player.has_gamepad(*entity));
        let devices = Devices {
            keyboard: player.has_keyboard.then_some(&*keyboard),
            gamepads: own_gamepads.map(|(_, gamepad)| gamepad).collect(),
        };

        // A press and its release in one frame both count.
        let settings = simulation.settings().clone();
        let mappings = settings.scene().all_buttons();
        for (name, mapping) in mappings.iter() {
            if devices.was_just_pressed(mapping) {
                input.press(name);
            }
            input.set_pressed(name, devices.is_pressed(mapping));
        }

        // Turn the camera.
        let look: Vec2 = devices.gamepads.iter().map(|gamepad| gamepad.right_stick()).sum();
        let mut turn = -look * LOOK_SPEED * time.delta_secs();
        if player.has_keyboard && mouse_buttons.pressed(MouseButton::Right) {
            turn += mouse_motion.delta * Vec2::new(-DRAG_SPEED, DRAG_SPEED);
        }
        let camera = simulation.camera(1.0);
        let turn = to_hundredths(turn.clamp_length_max(360.0));
        if turn != Vec2::ZERO && camera.is_some_and(|camera| camera.character == status.handle) {
            _ = simulation.command(OrbitCamera::new(turn.x, turn.y));
        }

        // With no camera, the view is along -Z.
        let in_world = |stick: Vec2| {
            let stick = stick.clamp_length_max(1.0);
            let turned = camera.map_or([stick.x, -stick.y], |camera| camera.stick_in_world(stick.into()));
            to_hundredths(turned.into())
        };
        let is_free = |key: &KeyCode| {
            !mappings
                .values()
                .any(|mapping| keys_of(mapping).any(|mapped| mapped == *key))
        };
        input.stick = in_world(devices.stick(is_free));

        // A character that strafes is aimed along the view or, if the camera cannot be turned, along the right stick.
        let scene_camera = &settings.scene().camera;
        let view = simulation.character_of(status.handle);
        if view.is_some_and(|view| view.authored.controller.strafe.enabled) {
            if scene_camera.orbit.enabled && !scene_camera.side_view {
                input.aim = in_world(Vec2::Y);
            } else if look != Vec2::ZERO {
                input.aim = in_world(look);
            }
        }
    }
}

impl Devices<'_> {
    fn is_pressed(&self, mapping: &ButtonMapping) -> bool {
        self.keyboard
            .is_some_and(|keyboard| keyboard.any_pressed(keys_of(mapping)))
            || self
                .gamepads
                .iter()
                .any(|gamepad| gamepad.any_pressed(pad_buttons_of(mapping)))
    }

    fn was_just_pressed(&self, mapping: &ButtonMapping) -> bool {
        self.keyboard
            .is_some_and(|keyboard| keyboard.any_just_pressed(keys_of(mapping)))
            || self
                .gamepads
                .iter()
                .any(|gamepad| gamepad.any_just_pressed(pad_buttons_of(mapping)))
    }

    /// The stick to the right and away from the camera. A key counts if the scene has not made it a button.
    fn stick(&self, is_free: impl Fn(&KeyCode) -> bool) -> Vec2 {
        use KeyCode::*;
        let of_gamepads: Vec2 = self.gamepads.iter().map(|gamepad| gamepad.left_stick()).sum();
        let Some(keyboard) = self.keyboard else {
            return of_gamepads;
        };

        let held = |keys: [KeyCode; 2]| f32::from(keyboard.any_pressed(keys.into_iter().filter(&is_free)));
        let direction = Vec2::new(
            held([KeyD, ArrowRight]) - held([KeyA, ArrowLeft]),
            held([KeyW, ArrowUp]) - held([KeyS, ArrowDown]),
        );
        let walks = keyboard.any_pressed([ShiftLeft, ShiftRight]);
        of_gamepads + direction.normalize_or_zero() * if walks { WALK_DEFLECTION } else { 1.0 }
    }
}

/// Rounds, so that a trembling thumb does not fill a take. Adding zero turns -0 into 0.
fn to_hundredths(vector: Vec2) -> Vec2 {
    (vector * 100.0).round() / 100.0 + 0.0
}

fn keys_of(mapping: &ButtonMapping) -> impl Iterator<Item = KeyCode> {
    /// Pairs each of the runtime's keys with Bevy's. Those after the semicolon have the same name in both.
    macro_rules! key_code {
        ($key:expr, $($ours:ident $bevys:ident),*; $($same:ident),*) => {
            match $key {
                $(Key::$ours => Some(KeyCode::$bevys),)*
                $(Key::$same => Some(KeyCode::$same),)*
                _ => None,
            }
        };
    }

    mapping.keys.iter().filter_map(|key| {
        key_code!(key,
            A KeyA, B KeyB, C KeyC, D KeyD, E KeyE, F KeyF, G KeyG, H KeyH, I KeyI, J KeyJ, K KeyK, L KeyL, M KeyM,
            N KeyN, O KeyO, P KeyP, Q KeyQ, R KeyR, S KeyS, T KeyT, U KeyU, V KeyV, W KeyW, X KeyX, Y KeyY, Z KeyZ;
            Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9,
            Space, Enter, Tab, Backspace, ArrowUp, ArrowDown, ArrowLeft, ArrowRight,
            Comma, Period, Slash, Semicolon, ShiftLeft, ShiftRight
        )
    })
}

fn pad_buttons_of(mapping: &ButtonMapping) -> impl Iterator<Item = GamepadButton> {
    mapping.pad.iter().filter_map(|button| {
        Some(match button {
            PadButton::South => GamepadButton::South,
            PadButton::East => GamepadButton::East,
            PadButton::West => GamepadButton::West,
            PadButton::North => GamepadButton::North,
            PadButton::LeftBumper => GamepadButton::LeftTrigger,
            PadButton::RightBumper => GamepadButton::RightTrigger,
            PadButton::LeftTrigger => GamepadButton::LeftTrigger2,
            PadButton::RightTrigger => GamepadButton::RightTrigger2,
            PadButton::LeftStick => GamepadButton::LeftThumb,
            PadButton::RightStick => GamepadButton::RightThumb,
            PadButton::Up => GamepadButton::DPadUp,
            PadButton::Down => GamepadButton::DPadDown,
            PadButton::Left => GamepadButton::DPadLeft,
            PadButton::Right => GamepadButton::DPadRight,
            _ => return None,
        })
    })
}
