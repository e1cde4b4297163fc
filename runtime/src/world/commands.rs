//! Carrying out commands, which are the only way to change a world between ticks.

use feelwright_animation::Input;
use feelwright_physics::{Body, BodyHandle};

use super::World;
use super::command_error::{CommandError, finite, finite_if_given};
use crate::replay::Command;

impl World {
    /// Carries out a command now, before the next tick. A command that fails changes nothing and is not recorded.
    pub fn command(&mut self, command: &Command) -> Result<(), CommandError> {
        self.execute(command)?;
        self.recorder.record_command(self.state.ticks.total(), command);
        Ok(())
    }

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
        let Some(name) = self.state.bodies.name_of(body) else {
            return Err(CommandError::new("that body has already been removed"));
        };
        self.command(&Command::Remove { body: name.to_owned() })
    }

    /// Hands a command to the part that it changes. There is no wildcard arm, so a new command must be handled.
    #[deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]
    fn execute(&mut self, command: &Command) -> Result<(), CommandError> {
        let Self {
            settings,
            physics,
            state,
            removed_bodies,
            ..
        } = self;
        let bodies = &mut state.bodies;

        match command {
            // These act on a character.
            Command::SetFloat {
                character,
                parameter,
                value,
            } => {
                self.character_system()
                    .set_parameter(character, parameter, Input::Float(*value))?;
            }
            Command::SetBool {
                character,
                parameter,
                value,
            } => {
                self.character_system()
                    .set_parameter(character, parameter, Input::Bool(*value))?;
            }
            Command::Fire { character, parameter } => {
                self.character_system()
                    .set_parameter(character, parameter, Input::Trigger)?;
            }
            Command::Move { character, stick } => self.character_system().set_stick(character, *stick)?,
            Command::SetButton {
                character,
                button,
                down,
            } => {
                self.character_system().set_button(character, *button, *down)?;
            }
            Command::SetLimp { character, limp } => self.character_system().set_limp(character, *limp)?,

            // These change what is seen.
            Command::SetViewer { position } => state.viewer = finite_if_given(*position)?,
            Command::PlayEffect {
                effect,
                position,
                strength,
            } => {
                self.effect_system().play_by_name(effect, *position, *strength)?;
            }
            Command::StopEffect { effect } => self.effect_system().stop_by_name(effect)?,

            // These set a body in motion.
            Command::SetVelocity { body, velocity } => {
                physics.set_velocity(bodies.find(body)?, finite(*velocity)?);
            }
            Command::SetAngularVelocity { body, angular_velocity } => {
                physics.set_angular_velocity(bodies.find(body)?, finite(*angular_velocity)?.map(f32::to_radians));
            }
            Command::Impulse { body, impulse, point } => {
                physics.apply_impulse(bodies.find(body)?, finite(*impulse)?, finite_if_given(*point)?);
            }
            Command::Force { body, force, point } => {
                physics.apply_force(bodies.find(body)?, finite(*force)?, finite_if_given(*point)?);
            }
            Command::Torque { body, torque } => {
                physics.apply_torque(bodies.find(body)?, finite(*torque)?);
            }

            // These add and remove bodies.
            Command::Spawn { name, body } => bodies.spawn(physics, settings.scene(), name, body)?,
            Command::Remove { body } => bodies.remove(physics, removed_bodies, bodies.find(body)?),

            // These move a body by hand.
            Command::Grab { body, offset } => state.grab.grab(physics, bodies.find(body)?, body, *offset)?,
            Command::Drag { to } => state.grab.drag(physics, *to)?,
            Command::Release => state.grab.release(physics),
        }
        Ok(())
    }
}
