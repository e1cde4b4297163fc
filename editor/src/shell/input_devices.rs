//! The keyboard and gamepads, as a character's stick and buttons.
//!
//! Keys go by their position, and are named as on a US keyboard. So WASD is ZQSD on a French one.

use std::collections::BTreeSet;

use eframe::egui::{Event, InputState, Key};
use feelwright_params::Named;
use feelwright_runtime::{ButtonMapping, PadButton};
use gilrs::{Axis, EventType, Gilrs};
use glam::Vec2;

/// How far over the stick is with Shift held, which makes the character walk.
const WALK_DEFLECTION: f32 = 0.35;

/// The positions of the keys that are down. egui itself keeps only their letters.
#[derive(Default)]
pub struct HeldKeys(BTreeSet<Key>);

impl HeldKeys {
    /// Call this once in every frame.
    pub fn update(&mut self, input: &InputState) {
        for event in &input.events {
            if let Event::Key {
                key,
                physical_key,
                pressed,
                modifiers,
                ..
            } = event
            {
                // macOS reports no release for a key that was pressed with Command.
                let position = physical_key.unwrap_or(*key);
                if *pressed && !modifiers.command {
                    self.0.insert(position);
                } else {
                    self.0.remove(&position);
                }
            } else if *event == Event::WindowFocused(false) {
                self.0.clear();
            }
        }
    }
}

/// What a player did in one frame.
#[derive(Default)]
pub struct PlayerInput {
    /// The stick that moves the character. X is to the right, and Y is away from the camera.
    pub stick: Vec2,
    /// The stick that turns the camera.
    pub look: Vec2,
    /// Each press (`true`) and release, in order, with the name of its button.
    pub buttons: Vec<(String, bool)>,
    /// Whether Escape or the gamepad's Start was pressed.
    pub wants_to_stop: bool,
}

impl PlayerInput {
    pub fn from_keyboard(input: &InputState, held_keys: &HeldKeys, mappings: &Named<ButtonMapping>) -> Self {
        // WASD and the arrows are the stick, unless they are part of a shortcut, or the scene has made them buttons.
        let held = |keys: [Key; 2]| {
            let is_free = |key: &Key| !mappings.values().any(|mapping| has_key(mapping, *key));
            let is_down = keys.iter().any(|key| held_keys.0.contains(key) && is_free(key));
            f32::from(is_down && !input.modifiers.command)
        };
        let direction = Vec2::new(
            held([Key::D, Key::ArrowRight]) - held([Key::A, Key::ArrowLeft]),
            held([Key::W, Key::ArrowUp]) - held([Key::S, Key::ArrowDown]),
        );
        let deflection = if input.modifiers.shift { WALK_DEFLECTION } else { 1.0 };

        // Buttons come from events, so that a press and its release in one frame both count.
        let mut buttons = Vec::new();
        for event in &input.events {
            match event {
                Event::Key {
                    key,
                    physical_key,
                    pressed,
                    repeat: false,
                    ..
                } => {
                    let position = physical_key.unwrap_or(*key);
                    let mapped = mappings.iter().filter(|(_, mapping)| has_key(mapping, position));
                    buttons.extend(mapped.map(|(name, _)| (name.to_owned(), *pressed)));
                }
                // A window without the focus is never told of the releases.
                Event::WindowFocused(false) => buttons.extend(all_released(mappings)),
                _ => {}
            }
        }

        Self {
            stick: direction.normalize_or_zero() * deflection,
            look: Vec2::ZERO,
            buttons,
            wants_to_stop: input.key_pressed(Key::Escape),
        }
    }

    /// Adds what was done on every gamepad since they were last read.
    pub fn add_gamepads(&mut self, gamepads: &mut Gilrs, mappings: &Named<ButtonMapping>) {
        while let Some(gilrs::Event { event, .. }) = gamepads.next_event() {
            match event {
                EventType::ButtonPressed(button, _) => self.add_pad_button(button, true, mappings),
                EventType::ButtonReleased(button, _) => self.add_pad_button(button, false, mappings),
                EventType::Disconnected => self.buttons.extend(all_released(mappings)),
                _ => {}
            }
        }

        for (_, pad) in gamepads.gamepads() {
            self.stick += Vec2::new(pad.value(Axis::LeftStickX), pad.value(Axis::LeftStickY));
            self.look += Vec2::new(pad.value(Axis::RightStickX), pad.value(Axis::RightStickY));
        }
    }

    fn add_pad_button(&mut self, pad_button: gilrs::Button, down: bool, mappings: &Named<ButtonMapping>) {
        if let Some(position) = pad_position(pad_button) {
            let mapped = mappings.iter().filter(|(_, mapping)| mapping.pad.contains(&position));
            self.buttons.extend(mapped.map(|(name, _)| (name.to_owned(), down)));
        }
        if down && pad_button == gilrs::Button::Start {
            self.wants_to_stop = true;
        }
    }

    /// The stick along the world's X and Z, for a camera with this yaw in degrees.
    pub fn stick_in_world(&self, yaw: f32) -> [f32; 2] {
        in_world(self.stick, yaw)
    }
}

/// A stick's position along the world's X and Z, for a camera with this yaw in degrees.
pub fn in_world(stick: Vec2, yaw: f32) -> [f32; 2] {
    let turned = Vec2::from_angle(yaw.to_radians()).rotate(stick.clamp_length_max(1.0));

    // Round to hundredths, so that a trembling thumb does not fill a take. Adding zero turns -0 into 0.
    [turned.x, -turned.y].map(|axis| (axis * 100.0).round() / 100.0 + 0.0)
}

/// A release of every button.
pub fn all_released(mappings: &Named<ButtonMapping>) -> impl Iterator<Item = (String, bool)> {
    mappings.names().map(|name| (name.to_owned(), false))
}

/// A scene's keys have the names that egui knows them by.
pub fn has_key(mapping: &ButtonMapping, key: Key) -> bool {
    let mut keys = mapping.keys.iter();
    keys.any(|mapped| Key::from_name(&format!("{mapped:?}")) == Some(key))
}

fn pad_position(button: gilrs::Button) -> Option<PadButton> {
    Some(match button {
        gilrs::Button::South => PadButton::South,
        gilrs::Button::East => PadButton::East,
        gilrs::Button::West => PadButton::West,
        gilrs::Button::North => PadButton::North,
        gilrs::Button::LeftTrigger => PadButton::LeftBumper,
        gilrs::Button::RightTrigger => PadButton::RightBumper,
        gilrs::Button::LeftTrigger2 => PadButton::LeftTrigger,
        gilrs::Button::RightTrigger2 => PadButton::RightTrigger,
        gilrs::Button::LeftThumb => PadButton::LeftStick,
        gilrs::Button::RightThumb => PadButton::RightStick,
        gilrs::Button::DPadUp => PadButton::Up,
        gilrs::Button::DPadDown => PadButton::Down,
        gilrs::Button::DPadLeft => PadButton::Left,
        gilrs::Button::DPadRight => PadButton::Right,
        // A scene cannot map the others.
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use feelwright_params::{Kind, Param};
    use feelwright_runtime::Scene;

    use super::*;

    #[test]
    fn egui_knows_every_key_that_a_scene_can_map() {
        let Kind::Choice(keys) = feelwright_runtime::Key::kind() else {
            panic!("a key is an enum");
        };

        for key in keys() {
            assert!(Key::from_name(key.name).is_some(), "{}", key.name);
        }
    }

    #[test]
    fn a_scenes_own_button_takes_its_pad_button_from_a_built_in_one() {
        let mut grapple = ButtonMapping::default();
        grapple.pad.push(PadButton::North);
        let mut scene = Scene::default();
        scene.buttons.insert("Grapple", grapple);
        let mut input = PlayerInput::default();

        input.add_pad_button(gilrs::Button::North, true, &scene.all_buttons());

        assert_eq!(input.buttons, [("Grapple".to_owned(), true)]);
    }

    #[test]
    fn a_gamepad_has_the_same_buttons_as_the_keyboard() {
        let mut input = PlayerInput::default();

        for button in [gilrs::Button::South, gilrs::Button::Mode, gilrs::Button::Start] {
            input.add_pad_button(button, true, &Scene::default().all_buttons());
        }

        assert_eq!(input.buttons, [("Jump".to_owned(), true)]);
        assert!(input.wants_to_stop, "Start should end the play");
    }

    #[test]
    fn the_stick_follows_the_camera() {
        let input = PlayerInput {
            stick: Vec2::new(0.0, 2.0),
            ..PlayerInput::default()
        };

        assert_eq!(input.stick_in_world(0.0), [0.0, -1.0]);
        assert_eq!(input.stick_in_world(90.0), [-1.0, 0.0]);
    }
}
