//! The commands that act on one character.

use feelwright_animation::Input;
use feelwright_math::{Vec3, vec3};
use feelwright_physics::BodyHandle;

use super::member::Member;
use super::system::CharacterSystem;
use crate::character::{Attachment, Button, CharacterHandle, HostMotion, RootTransform, SavedActivity};
use crate::world::command_error::{CommandError, field_in_range};
use crate::world::event::{CharacterEvent, Event};

impl CharacterSystem<'_> {
    pub fn set_parameter(
        &mut self,
        handle: CharacterHandle,
        parameter: &str,
        input: Input,
    ) -> Result<(), CommandError> {
        let Member { asset, state, .. } = self.member(handle)?;
        state.set_parameter(parameter, input).map_err(|message| {
            if asset.settings().graph.parameters.get(parameter).is_some() {
                CommandError::invalid_value(message)
            } else {
                CommandError::not_found(message)
            }
        })
    }

    /// Sets a character's stick along the world's X and Z. A stick that is longer than 1 is shortened.
    pub fn set_stick(&mut self, handle: CharacterHandle, [x, z]: [f32; 2]) -> Result<(), CommandError> {
        let Member { asset, state, .. } = self.member(handle)?;
        let stick = vec3(x, 0.0, z);
        let length = stick.length();
        if !length.is_finite() {
            return Err(CommandError::not_finite(&[x, z]));
        }

        state.set_stick(asset.settings(), stick * (1.0 / length.max(1.0)));
        Ok(())
    }

    /// Sets a character's aim along the world's X and Z. Only its direction counts.
    pub fn set_aim(&mut self, handle: CharacterHandle, [x, z]: [f32; 2]) -> Result<(), CommandError> {
        let aim = vec3(x, 0.0, z);
        if !aim.length().is_finite() {
            return Err(CommandError::not_finite(&[x, z]));
        }
        self.member(handle)?
            .state
            .set_aim(aim.normalized().unwrap_or(Vec3::ZERO));
        Ok(())
    }

    pub fn set_button(&mut self, handle: CharacterHandle, button: Button, down: bool) -> Result<(), CommandError> {
        self.member(handle)?.state.set_button(button, down);
        Ok(())
    }

    /// Presses a built-in button or one of the scene's own, or lets it go.
    pub fn press(&mut self, handle: CharacterHandle, button: &str, down: bool) -> Result<(), CommandError> {
        let buttons = &self.settings.scene().buttons;
        if Button::named(button).is_none() && buttons.get(button).is_none() {
            return Err(CommandError::unknown_name("button", button, buttons.names()));
        }
        self.member(handle)?.state.set_named_button(button, down);
        Ok(())
    }

    /// Makes a character go limp, or get up. It is no error if the character is that way already.
    pub fn set_limp(&mut self, handle: CharacterHandle, limp: bool) -> Result<(), CommandError> {
        let entry = self.characters.resolve(handle)?;
        if !entry.item.asset.has_ragdoll() {
            return Err(CommandError::not_applicable(format!("`{}` has no ragdoll", entry.name)));
        }

        let was_launched = self.pending_events.has_launch_of(&entry.name);
        self.change(handle, |Member { asset, state, .. }, context| {
            if limp && was_launched {
                state.go_limp_after_launch(asset.with_settings(), context);
            } else if limp {
                state.go_limp(asset.with_settings(), context);
            } else {
                state.get_up(asset.with_settings(), context);
            }
        });
        Ok(())
    }

    pub fn set_visible(&mut self, handle: CharacterHandle, mesh: &str, is_visible: bool) -> Result<(), CommandError> {
        let Member { asset, state, .. } = self.member(handle)?;
        state
            .set_visible(asset.with_settings(), mesh, is_visible)
            .map_err(CommandError::not_found)
    }

    pub fn place(&mut self, handle: CharacterHandle, root: RootTransform) {
        self.change(handle, |Member { asset, state, .. }, context| {
            state.place(asset.with_settings(), root, context);
        });
        self.start_modifiers_of(handle);
    }

    pub fn launch(&mut self, handle: CharacterHandle, velocity: [f32; 3]) -> Result<(), CommandError> {
        let entry = self.characters.resolve_mut(handle)?;
        let Member { asset, state, .. } = &mut entry.item;
        if let Err(reason) = state.launch(asset.with_settings(), velocity.into(), &mut self.context) {
            let message = format!("`{}` {reason}, so it cannot be launched", entry.name);
            return Err(CommandError::not_applicable(message));
        }

        self.pending_events.push(Event::Launched(CharacterEvent {
            character: entry.name.to_string(),
            speed: Vec3::from(velocity).length(),
        }));
        Ok(())
    }

    pub fn host_move(&mut self, handle: CharacterHandle, motion: HostMotion) -> Result<(), CommandError> {
        field_in_range::<HostMotion>("position", &motion.position)?;
        field_in_range::<HostMotion>("facing", &[motion.facing])?;
        field_in_range::<HostMotion>("velocity", &motion.velocity)?;

        let Member { asset, state, .. } = self.member(handle)?;
        state.report_host_motion(asset.settings(), motion);
        Ok(())
    }

    pub fn host_release(&mut self, handle: CharacterHandle) {
        self.change(handle, |Member { asset, state, .. }, context| {
            state.release_from_host(asset.with_settings(), context);
        });
    }

    pub fn attach(&mut self, handle: CharacterHandle, attachment: Attachment) {
        self.change(handle, |Member { asset, state, .. }, context| {
            state.attach(asset.with_settings(), attachment, context);
        });
    }

    pub fn detach(&mut self, handle: CharacterHandle, body: BodyHandle) {
        self.change(handle, |member, context| member.state.detach(context.physics, body));
    }

    /// Has a new character take up a saved state. Returns a message for each part that does not fit it.
    pub fn load(&mut self, handle: CharacterHandle, saved: &SavedActivity) -> Vec<String> {
        let buttons = &self.settings.scene().buttons;
        let misfits = self.change(handle, |Member { asset, state, .. }, context| {
            state.load(
                asset.with_settings(),
                saved,
                |name| buttons.get(name).is_some(),
                context,
            )
        });
        self.start_modifiers_of(handle);
        misfits.unwrap_or_default()
    }

    fn member(&mut self, handle: CharacterHandle) -> Result<&mut Member, CommandError> {
        Ok(&mut self.characters.resolve_mut(handle)?.item)
    }
}
