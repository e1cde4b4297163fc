//! Carrying out commands, which are the only way to change a world between ticks.

use feelwright_animation::Input;

use super::World;
use super::camera::ShakeRequest;
use super::command_error::{CommandError, finite, finite_if_given, in_range};
use super::event::{Event, RaisedEvent};
use crate::character::RootTransform;
use crate::replay::Command;
use crate::replay::commands::Raise;

impl World {
    /// Carries out a command now, before the next tick. A command that fails changes nothing and is not recorded.
    pub fn command(&mut self, command: &Command) -> Result<(), CommandError> {
        // This is the most frequent one, and by handle it is the cheapest to record.
        if let Command::Move { character, stick } = command {
            return self.steer(self.state.characters.find(character)?, *stick);
        }

        self.execute(command)?;
        self.recorder
            .record_command(self.state.ticks.total(), || command.clone());
        Ok(())
    }

    /// Hands a command to the part that it changes. There is no wildcard arm, so a new command must be handled.
    #[deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]
    pub(super) fn execute(&mut self, command: &Command) -> Result<(), CommandError> {
        let Self { physics, state, .. } = self;
        let bodies = &state.bodies;
        let characters = &state.characters;

        match command {
            // These are a character's input.
            Command::SetFloat {
                character,
                parameter,
                value,
            } => {
                let handle = characters.find(character)?;
                self.character_system()
                    .set_parameter(handle, parameter, Input::Float(*value))?;
            }
            Command::SetBool {
                character,
                parameter,
                value,
            } => {
                let handle = characters.find(character)?;
                self.character_system()
                    .set_parameter(handle, parameter, Input::Bool(*value))?;
            }
            Command::Fire { character, parameter } => {
                let handle = characters.find(character)?;
                self.character_system()
                    .set_parameter(handle, parameter, Input::Trigger)?;
            }
            Command::Move { character, stick } => {
                let handle = characters.find(character)?;
                self.character_system().set_stick(handle, *stick)?;
            }
            Command::SetButton {
                character,
                button,
                down,
            } => {
                let handle = characters.find(character)?;
                self.character_system().set_button(handle, *button, *down)?;
            }
            Command::Press(press) => {
                let handle = characters.find(&press.character)?;
                self.character_system().press(handle, &press.button, press.down)?;
            }
            Command::Aim(aim) => {
                let handle = characters.find(&aim.character)?;
                self.character_system().set_aim(handle, aim.direction)?;
            }
            Command::SetPoseTarget(target) => {
                let handle = characters.find(&in_range(target)?.character)?;
                self.character_system()
                    .set_pose_target(handle, &target.modifier, target.position)?;
            }

            // These add, remove and move characters.
            Command::SpawnCharacter(spawn) => self.character_system().spawn(in_range(spawn)?)?,
            Command::RemoveCharacter(remove) => {
                let handle = characters.find(&remove.character)?;
                self.remove_character(handle)?;
            }
            Command::PlaceCharacter(place) => {
                let handle = characters.find(&in_range(place)?.character)?;
                self.character_system()
                    .place(handle, RootTransform::new(place.position, place.facing));
                self.camera_system().catch_up();
            }
            Command::Launch(launch) => {
                let handle = characters.find(&in_range(launch)?.character)?;
                self.character_system().launch(handle, launch.velocity)?;
            }
            Command::SetLimp { character, limp } => {
                let handle = characters.find(character)?;
                self.character_system().set_limp(handle, *limp)?;
            }
            Command::HostMove(report) => {
                let handle = characters.find(&report.character)?;
                self.character_system().host_move(handle, report.motion)?;
            }
            Command::HostRelease(release) => {
                let handle = characters.find(&release.character)?;
                self.character_system().host_release(handle);
            }

            // These change what is seen.
            Command::SetVisible(set) => {
                let handle = characters.find(&set.character)?;
                self.character_system().set_visible(handle, &set.mesh, set.visible)?;
            }
            Command::SetViewer { position } => state.viewer = finite_if_given(*position)?,
            Command::OrbitCamera(orbit) => self.camera_system().orbit(orbit)?,
            Command::FollowCharacter(follow) => self.camera_system().follow(follow)?,
            Command::PlayEffect {
                effect,
                position,
                strength,
            } => {
                self.effect_system().play_by_name(effect, *position, *strength)?;
            }
            Command::StopEffect { effect } => self.effect_system().stop_by_name(effect)?,
            Command::StartEffect(start) => self.effect_system().start(in_range(start)?)?,
            Command::MovePlaying(moved) => {
                let handle = state.effects.find_playing(&moved.playing)?;
                self.effect_system()
                    .move_playing(handle, moved.position, moved.direction)?;
            }
            Command::AttachPlaying(attach) => {
                let handle = state.effects.find_playing(&in_range(attach)?.playing)?;
                self.effect_system()
                    .attach_playing(handle, &attach.mount, attach.offset)?;
            }
            Command::StopPlaying(stop) => {
                let handle = state.effects.find_playing(&stop.playing)?;
                self.effect_system().stop_playing(handle)?;
            }

            // These make a blow felt.
            Command::HitStop(stop) => state
                .hit_stop
                .start(in_range(stop)?.duration, self.settings.tick_seconds()),
            Command::Shake(shake) => self.camera_system().shake(&ShakeRequest::of_command(shake)?),
            Command::Raise(raise) => self.raise(in_range(raise)?)?,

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

            // These add, remove and place bodies.
            Command::Spawn { name, body } => self.body_system().spawn(name, body)?,
            Command::Remove { body } => {
                let body = bodies.find(body)?;
                self.body_system().remove(body);
            }
            Command::PlaceBody(place) => self.body_system().place(in_range(place)?)?,
            Command::AttachBody(attach) => self.attach_body(in_range(attach)?)?,
            Command::DetachBody(detach) => {
                let body = bodies.find(&detach.body)?;
                self.detach_body(body);
            }

            // These move a body by hand.
            Command::Grab { body, offset } => state.grab.grab(physics, bodies.find(body)?, body, *offset)?,
            Command::Drag { to } => state.grab.drag(physics, *to)?,
            Command::Release => state.grab.release(physics),

            // These change parameters.
            Command::Set(set) => self.set_override(&set.path, &set.value)?,
            Command::Restore(restore) => self.restore_override(&restore.path)?,
            Command::Reload(reload) => {
                let reloaded = self.source.authored.reloaded(reload);
                self.set_authored(reloaded.map_err(CommandError::invalid_value)?);
            }

            // This replaces all of the state. `World::load` also says what in the save did not fit.
            Command::Load(load) => _ = self.replace_with_save(&load.save)?,
        }

        if matches!(
            command,
            Command::SpawnCharacter(_) | Command::PlaceCharacter(_) | Command::PlaceBody(_) | Command::AttachBody(_)
        ) {
            self.state.effects.note_teleport();
        }
        Ok(())
    }

    /// Keeps an event of the game's for the next simulated tick to report.
    pub(super) fn raise(&mut self, raise: &Raise) -> Result<(), CommandError> {
        if raise.event.is_empty() {
            return Err(CommandError::invalid_value("an event needs a name"));
        }

        let characters = &self.state.characters;
        let source = if raise.character.is_empty() {
            None
        } else {
            characters.get(characters.find(&raise.character)?)
        };
        let feet = source.map(|source| source.item.state.root().position.into());

        self.state.pending_events.push(Event::Raised(RaisedEvent {
            name: raise.event.clone(),
            character: raise.character.clone(),
            like: source.map(|source| source.item.like.to_string()).unwrap_or_default(),
            position: raise.position.or(feet).unwrap_or_default(),
            strength: raise.strength,
        }));
        Ok(())
    }
}
