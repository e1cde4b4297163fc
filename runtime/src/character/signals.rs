//! Feeding a character's graph with what its player and its controller are doing.

use feelwright_animation::{Animator, Input, Parameter};
use feelwright_math::{State, Vec3};

use super::controller::moves::{MoveKind, MoveSet, MoveStatus, MovementMode};
use super::controller::{Binding, Signal, horizontal};
use super::input::{Button, InputState};
use super::locomotion::Locomotion;
use super::named_buttons::NamedButtons;
use super::root_transform::RootTransform;
use super::saved::SavedSignal;
use super::settings::Character;

/// The parts of a character that signals are read from.
pub(super) struct SignalSources<'a> {
    pub input: InputState,
    pub named_buttons: &'a NamedButtons,
    pub locomotion: Locomotion,
    pub root: RootTransform,
    pub is_limp: bool,
    pub moves: MoveStatus,
    /// Any checkpoint and respawn since the graph last stepped.
    pub respawn_news: MoveSet,
}

impl SignalSources<'_> {
    /// Whether a binding follows a button that has gone down since the graph last stepped.
    fn is_pressed_anew(&self, binding: &Binding) -> bool {
        binding.button_name().is_some_and(|name| match Button::named(name) {
            Some(button) => self.input.was_pressed(button),
            None => self.named_buttons.was_pressed(name),
        })
    }

    fn read(&self, binding: &Binding) -> f32 {
        let velocity = self.locomotion.velocity;
        let button = |button| f32::from(self.input.is_held(button) || self.input.was_pressed(button));
        let named_button = |name| f32::from(self.named_buttons.is_held(name) || self.named_buttons.was_pressed(name));
        let moves = self.moves;
        let made = |kind| f32::from(moves.made.contains(kind));

        match binding.signal {
            Signal::Speed => horizontal(velocity).length(),
            Signal::Ahead => velocity.dot(self.root.forward()),
            Signal::Left => velocity.dot(Vec3::Y.cross(self.root.forward())),
            Signal::Rise => velocity.y,
            Signal::Stick => self.input.stick().length(),
            Signal::Grounded => self.locomotion.is_grounded.into(),
            Signal::Jumped => self.locomotion.has_jumped.into(),
            Signal::Landed => self.locomotion.landing_speed.unwrap_or(0.0),
            Signal::Limp => self.is_limp.into(),
            Signal::JumpButton => button(Button::Jump),
            Signal::AttackButton => button(Button::Attack),
            Signal::DodgeButton => button(Button::Dodge),
            Signal::AimButton => button(Button::Aim),
            Signal::SpecialButton => button(Button::Special),
            Signal::Button => Button::named(&binding.button).map_or_else(|| named_button(&binding.button), button),

            // These follow the moves. A dash that is shorter than a tick still counts for one.
            Signal::AirJumped => made(MoveKind::AirJump),
            Signal::WallJumped => made(MoveKind::WallJump),
            Signal::WallSliding => (moves.mode == MovementMode::WallSlide).into(),
            Signal::Dashing => (moves.mode == MovementMode::Dash || moves.made.contains(MoveKind::Dash)).into(),
            Signal::Sprinting => moves.is_sprinting.into(),
            Signal::Crouching => moves.is_crouched.into(),
            Signal::Strafing => moves.is_strafing.into(),
            Signal::Hanging => (moves.mode == MovementMode::Hang).into(),
            Signal::Mantling => (moves.mode == MovementMode::Mantle).into(),
            Signal::Pounding => (moves.mode == MovementMode::Pound && !self.locomotion.is_grounded).into(),
            Signal::Diving => moves.is_diving.into(),
            Signal::PoundLanded => made(MoveKind::PoundLand),
            Signal::Bounced => made(MoveKind::Bounce),
            Signal::Dropped => made(MoveKind::Drop),
            Signal::CheckpointReached => self.respawn_news.contains(MoveKind::Checkpoint).into(),
            Signal::Respawned => self.respawn_news.contains(MoveKind::Respawn).into(),
        }
    }
}

/// The value that each binding last sent to the graph.
///
/// A binding sends only changes. So a parameter keeps its authored value, or one set by a command, until the
/// signal moves.
#[derive(Debug, Default, State)]
pub(super) struct SentSignals {
    /// One value for each of the controller's bindings, in order.
    values: Vec<f32>,
}

impl SentSignals {
    /// Makes every float and bool binding send its value in the next tick, whether or not that has changed.
    pub fn force_resend(&mut self, character: &Character) {
        /// No signal has this value, so any signal counts as a change from it.
        const NEVER_SENT: f32 = f32::MIN;

        self.values.clear();
        for binding in &character.controller.bindings {
            let parameter = character.graph.parameters.get(&binding.parameter);
            let is_trigger = matches!(parameter, Some(Parameter::Trigger { .. }));
            self.values.push(if is_trigger { 0.0 } else { NEVER_SENT });
        }
    }

    pub fn save(&self, character: &Character) -> Vec<SavedSignal> {
        let sent = character.controller.bindings.iter().zip(&self.values);
        let saved = sent.map(|(binding, &value)| SavedSignal {
            parameter: binding.parameter.clone(),
            signal: binding.signal,
            value,
        });
        saved.filter(|saved| saved.value != 0.0).collect()
    }

    pub fn load(&mut self, character: &Character, saved: &[SavedSignal]) {
        let last_sent = |binding: &Binding| {
            let is_its_own = |each: &&SavedSignal| each.parameter == binding.parameter && each.signal == binding.signal;
            saved.iter().find(is_its_own).map_or(0.0, |each| each.value)
        };
        self.values = character.controller.bindings.iter().map(last_sent).collect();
    }

    /// Sets the graph parameter of each binding whose signal has changed.
    pub fn send_changes(&mut self, character: &Character, sources: &SignalSources, animator: &mut Animator) {
        let bindings = &character.controller.bindings;
        self.values.resize(bindings.len(), 0.0);

        for (binding, sent) in bindings.iter().zip(&mut self.values) {
            let value = sources.read(binding);
            let previous = std::mem::replace(sent, value);

            // A trigger fires only as its signal rises above zero. A button that was let go and pressed again between
            // two steps, as in a hit-stop, has risen too.
            let has_risen = value > 0.0 && (previous <= 0.0 || sources.is_pressed_anew(binding));
            if previous == value && !has_risen {
                continue;
            }

            let input = match character.graph.parameters.get(&binding.parameter) {
                Some(Parameter::Float { .. } | Parameter::Bool { .. }) if previous == value => continue,
                Some(Parameter::Float { .. }) => Input::Float(value),
                Some(Parameter::Bool { .. }) => Input::Bool(value > 0.0),
                Some(Parameter::Trigger { .. }) if has_risen => Input::Trigger,
                Some(_) | None => continue,
            };

            // The parameter's name was checked when the asset was built.
            _ = animator.set(&binding.parameter, input);
        }
    }
}
