//! The commands that start and stop effects, and that steer one playing.

use std::sync::Arc;

use feelwright_math::{Quat, Vec3};
use feelwright_particles::{Effect, Instance, Mount};

use super::playing::{Anchor, Playing, PlayingHandle, PlayingSlot, rotation_from_up};
use super::system::EffectSystem;
use crate::character::RigidTransform;
use crate::replay::commands::{MovePlaying, StartEffect};
use crate::scene::EffectIndex;
use crate::world::command_error::{CommandError, field_in_range};

/// The top of the declared range of a command's strength.
const MAX_STRENGTH: f32 = 1000.0;

impl EffectSystem<'_> {
    /// Starts the effect that a command names, with its own rotation.
    pub fn play_by_name(&mut self, name: &str, position: Option<[f32; 3]>, strength: f32) -> Result<(), CommandError> {
        let index = self.find(name)?;
        let position = position.map(Vec3::from);
        if !(0.0..=MAX_STRENGTH).contains(&strength) || position.is_some_and(|position| !position.is_finite()) {
            let message = format!("`{name}` needs a finite position, and a strength from 0 to {MAX_STRENGTH}");
            return Err(CommandError::invalid_value(message));
        }

        let rotation = Quat::from_degrees(self.settings.scene().effect(index).rotation);
        let requested = position.map(|position| RigidTransform { position, rotation });
        self.play(index, requested, None, strength);
        Ok(())
    }

    /// Ends the emission of the effect that a command names.
    pub fn stop_by_name(&mut self, name: &str) -> Result<(), CommandError> {
        let index = self.find(name)?;
        self.effects.get_mut(index).stop();
        Ok(())
    }

    pub fn start(&mut self, command: &StartEffect) -> Result<(), CommandError> {
        let index = self.find(&command.effect)?;
        let effect = self.settings.scene().effect(index);

        // A position takes the playing off its effect's mount.
        let own_rotation = Quat::from_degrees(effect.rotation);
        let (mut transform, anchor) = if let Some(position) = command.position {
            let transform = RigidTransform {
                position: position.into(),
                rotation: own_rotation,
            };
            (transform, Anchor::Free)
        } else {
            let has_gone = || CommandError::not_found(format!("the mount of `{}` is not in the world", command.effect));
            (
                self.mounts.effect_transform(effect).ok_or_else(has_gone)?,
                Anchor::Authored,
            )
        };
        if let Some(direction) = command.direction {
            transform.rotation = aimed(effect, direction)?;
        }

        let slot = self.restart_oldest(index, transform, anchor, command.strength);
        let (instance, _) = self.at_slot(slot);
        instance.set_tint(command.tint.0);
        instance.set_scale(command.scale);
        if !command.name.is_empty() {
            self.give_name(slot, &command.name);
        }
        Ok(())
    }

    pub fn move_playing(
        &mut self,
        handle: PlayingHandle,
        position: [f32; 3],
        direction: Option<[f32; 3]>,
    ) -> Result<(), CommandError> {
        field_in_range::<MovePlaying>("position", &position)?;
        field_in_range::<MovePlaying>("direction", direction.as_slice().as_flattened())?;
        let (instance, playing) = self.resolve(handle)?;
        let rotation = match direction {
            Some(direction) => aimed(instance.effect(), direction)?.into(),
            None => instance.rotation(),
        };

        instance.move_to(position, rotation);
        playing.anchor = Anchor::Free;
        Ok(())
    }

    /// Puts a playing on a mount at once, with no particles spread along the way there.
    pub fn attach_playing(
        &mut self,
        handle: PlayingHandle,
        mount: &Mount,
        offset: [f32; 3],
    ) -> Result<(), CommandError> {
        let (instance, _) = self.resolve(handle)?;
        let offset = RigidTransform::from_degrees(offset, instance.effect().rotation);
        let anchor = self.mounts.anchor(mount, offset)?;
        let transform = self.mounts.anchor_transform(&anchor).unwrap_or(offset);

        let (instance, playing) = self.resolve(handle)?;
        instance.jump_to(transform.position.into(), transform.rotation.into());
        playing.anchor = anchor;
        Ok(())
    }

    pub fn stop_playing(&mut self, handle: PlayingHandle) -> Result<(), CommandError> {
        let (instance, _) = self.resolve(handle)?;
        instance.stop();
        Ok(())
    }

    /// Names a playing. An earlier one of that name plays on, but can no longer be found.
    fn give_name(&mut self, slot: PlayingSlot, name: &str) {
        let named = &mut self.effects.named;
        let slots = Arc::make_mut(&mut named.slots);
        if let Some(earlier) = slots.named(name).map(|entry| entry.handle) {
            slots.remove(earlier);
        }

        let handle = PlayingHandle(named.handle_count);
        named.handle_count += 1;
        slots.push(name.into(), handle, slot);

        let (_, playing) = self.at_slot(slot);
        playing.handle = Some(handle);
    }

    fn resolve(&mut self, handle: PlayingHandle) -> Result<(&mut Instance, &mut Playing), CommandError> {
        let entry = self.effects.named.slots.get(handle);
        let entry = entry.ok_or_else(|| CommandError::not_found("a later playing has taken that one's place"))?;
        Ok(self.at_slot(entry.item))
    }

    fn at_slot(&mut self, slot: PlayingSlot) -> (&mut Instance, &mut Playing) {
        self.effects.get_mut(slot.effect).get_mut(slot.instance)
    }

    fn find(&self, name: &str) -> Result<EffectIndex, CommandError> {
        let scene = self.settings.scene();
        scene
            .effect_index(name)
            .ok_or_else(|| CommandError::unknown_name("effect", name, scene.effects.names()))
    }
}

/// An effect's own rotation, with its +Y turned to a direction in the world.
fn aimed(effect: &Effect, direction: [f32; 3]) -> Result<Quat, CommandError> {
    let unit = Vec3::from(direction).normalized();
    let unit = unit.ok_or_else(|| CommandError::invalid_value(format!("{direction:?} is not a direction")))?;
    Ok(rotation_from_up(unit) * Quat::from_degrees(effect.rotation))
}
