//! The commands that act on a character, which they find by its name.

use feelwright_animation::Input;
use feelwright_math::vec3;

use super::system::CharacterSystem;
use crate::character::Button;
use crate::scene::CharacterIndex;
use crate::world::command_error::CommandError;

impl CharacterSystem<'_> {
    pub fn set_parameter(&mut self, name: &str, parameter: &str, input: Input) -> Result<(), CommandError> {
        let index = self.find(name)?;
        self.characters
            .get_mut(index)
            .set_parameter(parameter, input)
            .map_err(CommandError::new)
    }

    /// Sets a character's stick along the world's X and Z. A stick that is longer than 1 is shortened.
    pub fn set_stick(&mut self, name: &str, [x, z]: [f32; 2]) -> Result<(), CommandError> {
        let index = self.find(name)?;
        let stick = vec3(x, 0.0, z);
        let length = stick.length();
        if !length.is_finite() {
            return Err(CommandError::not_finite(&[x, z]));
        }

        let clamped = stick * (1.0 / length.max(1.0));
        self.characters
            .get_mut(index)
            .set_stick(self.settings.character(index).settings, clamped);
        Ok(())
    }

    pub fn set_button(&mut self, name: &str, button: Button, down: bool) -> Result<(), CommandError> {
        let index = self.find(name)?;
        self.characters.get_mut(index).set_button(button, down);
        Ok(())
    }

    /// Makes a character go limp, or get up. It is no error if the character is that way already.
    pub fn set_limp(&mut self, name: &str, limp: bool) -> Result<(), CommandError> {
        let index = self.find(name)?;
        self.remember_bodies(index);

        let character = self.settings.character(index);
        if !character.asset.has_ragdoll() {
            return Err(CommandError::new(format!("`{name}` has no ragdoll")));
        }

        let state = self.characters.get_mut(index);
        if limp {
            state.go_limp(character, &mut self.context);
        } else {
            state.get_up(character, &mut self.context);
        }
        Ok(())
    }

    fn find(&self, name: &str) -> Result<CharacterIndex, CommandError> {
        let scene = self.settings.scene();
        scene
            .character_index(name)
            .ok_or_else(|| CommandError::unknown_name("character", name, &scene.characters))
    }
}
