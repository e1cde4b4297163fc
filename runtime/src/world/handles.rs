//! Commands by handle, for code that runs every tick.
//!
//! Each of these does what its [`Command`] does, and is recorded as that command. Those that steer something
//! copy no name unless the world records.

use feelwright_animation::Input;
use feelwright_physics::{Body, BodyHandle};

use super::World;
use super::command_error::CommandError;
use super::effects::PlayingHandle;
use crate::character::{Button, CharacterHandle, HostMotion};
#[cfg(feature = "link")]
use crate::replay::JournalEntry;
use crate::replay::commands::{MovePlaying, Press, SpawnCharacter, StartEffect, StopPlaying};
use crate::replay::{Command, Steering};

impl World {
    /// Carries out [`Command::Spawn`], and returns the new body's handle.
    pub fn spawn(&mut self, name: &str, body: &Body) -> Result<BodyHandle, CommandError> {
        self.command(&Command::Spawn {
            name: name.to_owned(),
            body: Box::new(body.clone()),
        })?;
        self.state.bodies.find(name)
    }

    /// Carries out [`Command::Remove`] on the body that a handle names.
    pub fn despawn(&mut self, body: BodyHandle) -> Result<(), CommandError> {
        let body = self.state.bodies.resolve(body)?.name.to_string();
        self.command(&Command::Remove { body })
    }

    /// Carries out [`Command::SpawnCharacter`], and returns the new character's handle.
    pub fn spawn_character(&mut self, spawn: SpawnCharacter) -> Result<CharacterHandle, CommandError> {
        let name = spawn.name.clone();
        self.command(&spawn.into())?;
        self.state.characters.find(&name)
    }

    /// Carries out [`Command::Move`].
    pub fn steer(&mut self, handle: CharacterHandle, stick: [f32; 2]) -> Result<(), CommandError> {
        self.character_system().set_stick(handle, stick)?;
        self.record_steering(handle, Steering::Move(stick));
        Ok(())
    }

    /// Carries out [`Command::Aim`].
    pub fn aim(&mut self, handle: CharacterHandle, direction: [f32; 2]) -> Result<(), CommandError> {
        self.character_system().set_aim(handle, direction)?;
        self.record_steering(handle, Steering::Aim(direction));
        Ok(())
    }

    /// Carries out [`Command::Press`], for one of the scene's buttons or a built-in one such as `Jump`.
    pub fn press(&mut self, handle: CharacterHandle, button: &str, down: bool) -> Result<(), CommandError> {
        self.character_system().press(handle, button, down)?;
        self.record_for_character(handle, |character| match Button::named(button) {
            Some(button) => Command::SetButton {
                character,
                button,
                down,
            },
            None => Press::new(character, button, down).into(),
        });
        Ok(())
    }

    /// Carries out [`Command::SetFloat`], [`Command::SetBool`] or [`Command::Fire`], whichever fits the input.
    pub fn set_parameter(
        &mut self,
        handle: CharacterHandle,
        parameter: &str,
        input: Input,
    ) -> Result<(), CommandError> {
        self.character_system().set_parameter(handle, parameter, input)?;
        self.record_for_character(handle, |character| {
            let parameter = parameter.to_owned();
            match input {
                Input::Float(value) => Command::SetFloat {
                    character,
                    parameter,
                    value,
                },
                Input::Bool(value) => Command::SetBool {
                    character,
                    parameter,
                    value,
                },
                // A trigger is the only other input.
                _ => Command::Fire { character, parameter },
            }
        });
        Ok(())
    }

    /// Carries out [`Command::HostMove`].
    pub fn host_move(&mut self, handle: CharacterHandle, motion: HostMotion) -> Result<(), CommandError> {
        self.character_system().host_move(handle, motion)?;
        self.record_steering(handle, Steering::HostMove(motion));
        Ok(())
    }

    /// Carries out [`Command::StartEffect`], and returns the playing's handle. A playing with no name is given one.
    pub fn start_effect(&mut self, mut start: StartEffect) -> Result<PlayingHandle, CommandError> {
        if start.name.is_empty() {
            start.name = self.state.effects.unused_name(&start.effect);
        }
        let name = start.name.clone();
        self.command(&start.into())?;
        self.state.effects.find_playing(&name)
    }

    /// Carries out [`Command::MovePlaying`].
    pub fn move_playing(
        &mut self,
        handle: PlayingHandle,
        position: [f32; 3],
        direction: Option<[f32; 3]>,
    ) -> Result<(), CommandError> {
        self.effect_system().move_playing(handle, position, direction)?;
        self.record_for_playing(handle, |playing| {
            Command::MovePlaying(MovePlaying {
                playing,
                position,
                direction,
            })
        });
        Ok(())
    }

    /// Carries out [`Command::StopPlaying`].
    pub fn stop_playing(&mut self, handle: PlayingHandle) -> Result<(), CommandError> {
        self.effect_system().stop_playing(handle)?;
        self.record_for_playing(handle, |playing| StopPlaying::new(playing).into());
        Ok(())
    }

    fn record_steering(&mut self, handle: CharacterHandle, steering: Steering) {
        let tick = self.state.ticks.total();
        #[cfg(feature = "link")]
        self.recorder
            .add_to_journal(tick, || JournalEntry::Steering(handle, steering));

        if self.recorder.take().is_some()
            && let Some(entry) = self.state.characters.get(handle)
        {
            self.recorder
                .add_to_take(tick, || steering.to_command(entry.name.to_string()));
        }
    }

    fn record_for_character(&mut self, handle: CharacterHandle, command: impl FnOnce(String) -> Command) {
        if let Some(entry) = self.state.characters.get(handle) {
            let tick = self.state.ticks.total();
            self.recorder.record_command(tick, || command(entry.name.to_string()));
        }
    }

    fn record_for_playing(&mut self, handle: PlayingHandle, command: impl FnOnce(String) -> Command) {
        if let Some(name) = self.state.effects.playing_name(handle) {
            let tick = self.state.ticks.total();
            self.recorder.record_command(tick, || command(name.to_owned()));
        }
    }
}
