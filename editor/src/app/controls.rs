//! The keyboard and gamepads, as a character's stick and buttons.

use eframe::egui::{Event, InputState, Key};
use feelwright_runtime::Button;
use gilrs::{Axis, EventType, Gilrs};
use glam::Vec2;

pub const HELP: &str = "WASD moves, Shift walks, Space jumps. J attacks, K dodges, L aims, I is special. Esc ends.";

const BUTTONS: [(Button, Key, gilrs::Button); 5] = [
    (Button::Jump, Key::Space, gilrs::Button::South),
    (Button::Attack, Key::J, gilrs::Button::West),
    (Button::Dodge, Key::K, gilrs::Button::East),
    (Button::Aim, Key::L, gilrs::Button::LeftTrigger2),
    (Button::Special, Key::I, gilrs::Button::North),
];
/// How far over the stick is with Shift held.
const WALK: f32 = 0.35;

/// What a player did in a frame.
#[derive(Default)]
pub struct Controls {
    /// To the right and away from the eye.
    pub stick: Vec2,
    /// The stick that turns the camera.
    pub look: Vec2,
    /// Each press and release, in order.
    pub buttons: Vec<(Button, bool)>,
    pub is_done: bool,
}

impl Controls {
    pub fn of_keyboard(input: &InputState) -> Self {
        let held =
            |keys: [Key; 2]| f32::from(keys.into_iter().any(|key| input.key_down(key)) && !input.modifiers.command);
        let stick = Vec2::new(
            held([Key::D, Key::ArrowRight]) - held([Key::A, Key::ArrowLeft]),
            held([Key::W, Key::ArrowUp]) - held([Key::S, Key::ArrowDown]),
        );
        let mut buttons = Vec::new();
        for event in &input.events {
            match event {
                Event::Key {
                    key,
                    pressed,
                    repeat: false,
                    ..
                } => buttons.extend(BUTTONS.iter().filter(|it| it.1 == *key).map(|it| (it.0, *pressed))),
                Event::WindowFocused(false) => buttons.extend(released()),
                _ => {}
            }
        }
        let stick = stick.normalize_or_zero() * if input.modifiers.shift { WALK } else { 1.0 };
        Self {
            stick,
            look: Vec2::ZERO,
            buttons,
            is_done: input.key_pressed(Key::Escape),
        }
    }

    pub fn add_gamepads(&mut self, gamepads: &mut Gilrs) {
        while let Some(gilrs::Event { event, .. }) = gamepads.next_event() {
            match event {
                EventType::ButtonPressed(button, _) => self.press(button, true),
                EventType::ButtonReleased(button, _) => self.press(button, false),
                EventType::Disconnected => self.buttons.extend(released()),
                _ => {}
            }
        }
        for (_, pad) in gamepads.gamepads() {
            self.stick += Vec2::new(pad.value(Axis::LeftStickX), pad.value(Axis::LeftStickY));
            self.look += Vec2::new(pad.value(Axis::RightStickX), pad.value(Axis::RightStickY));
        }
    }

    fn press(&mut self, button: gilrs::Button, down: bool) {
        self.buttons
            .extend(BUTTONS.iter().filter(|it| it.2 == button).map(|it| (it.0, down)));
        self.is_done |= down && button == gilrs::Button::Start;
    }

    /// The world's X and Z, for a camera turned by some degrees. It is rounded, so that a trembling thumb does not fill
    /// a take.
    pub fn stick_in_world(&self, yaw: f32) -> [f32; 2] {
        let turned = Vec2::from_angle(yaw.to_radians()).rotate(self.stick.clamp_length_max(1.0));
        [turned.x, -turned.y].map(|it| (it * 100.0).round() / 100.0 + 0.0)
    }
}

pub fn released() -> impl Iterator<Item = (Button, bool)> {
    BUTTONS.into_iter().map(|it| (it.0, false))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gamepad_has_the_same_buttons_and_its_stick_follows_the_camera() {
        let mut controls = Controls {
            stick: Vec2::new(0.0, 2.0),
            ..Controls::default()
        };
        [gilrs::Button::South, gilrs::Button::Mode, gilrs::Button::Start]
            .into_iter()
            .for_each(|it| controls.press(it, true));
        assert!(controls.is_done && controls.buttons == [(Button::Jump, true)]);
        assert_eq!(
            [0.0, 90.0].map(|yaw| controls.stick_in_world(yaw)),
            [[0.0, -1.0], [-1.0, 0.0]]
        );
    }
}
