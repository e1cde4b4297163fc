//! Stepping the camera, cutting it, and carrying out its commands.

use std::sync::Arc;

use feelwright_physics as physics;

use super::CameraState;
use super::collision::Obstacles;
use super::rig::Rig;
use super::shake::{CameraShake, ShakeRequest};
use super::subject::{self, Subject};
use crate::build::Settings;
use crate::replay::commands::{FollowCharacter, OrbitCamera};
use crate::world::bodies::BodyRegistry;
use crate::world::characters::Characters;
use crate::world::command_error::{CommandError, field_in_range};

/// The camera, with the parts of the world that it looks at.
pub(in crate::world) struct CameraSystem<'a> {
    pub camera: &'a mut CameraState,
    pub plain_shake: &'a mut CameraShake,
    pub settings: &'a Settings,
    pub characters: &'a Characters,
    pub bodies: &'a BodyRegistry,
    pub physics: &'a physics::World,
}

impl<'a> CameraSystem<'a> {
    /// Starts a tick. Shakes go on through a hit-stop, and the rest of the camera stands still.
    pub fn begin_tick(&mut self) {
        let seconds = self.settings.tick_seconds();
        self.plain_shake.advance(seconds);
        self.camera.shakes.advance(seconds);
        if let Some(rig) = &mut self.camera.rig {
            rig.hold();
        }
    }

    /// Follows the character to where this tick has left it. With nobody to follow, the camera stays where it is.
    pub fn step(&mut self) {
        let Some(subject) = self.subject(1.0) else { return };

        // After a teleport, the camera starts from where the character began the tick.
        if !self.can_follow(&subject) {
            self.cut(&self.subject(0.0).unwrap_or(subject));
        }

        let obstacles = self.obstacles();
        let settings = self.settings;
        if let Some(rig) = &mut self.camera.rig {
            let has_cut = rig.step(&settings.scene().camera, &subject, obstacles, settings.tick_seconds());
            self.camera.cuts = self.camera.cuts.wrapping_add(has_cut.into());
        }
    }

    /// Cuts between two ticks, if the character to follow has changed or has been teleported.
    pub fn catch_up(&mut self) {
        if let Some(subject) = self.subject(1.0)
            && !self.can_follow(&subject)
        {
            self.cut(&subject);
        }
    }

    /// Brings the camera in line with edited settings. Their numbers apply from the next tick on.
    pub fn apply_settings(&mut self) {
        // A character that a command chose may have been renamed.
        let CameraState {
            chosen_character, rig, ..
        } = self.camera;
        if let Some(name) = chosen_character
            && self.characters.named(name).is_none()
            && let Some(entry) = rig.as_ref().and_then(|rig| self.characters.get(rig.character()))
        {
            *name = Arc::clone(&entry.name);
        }
        self.catch_up();
    }

    pub fn orbit(&mut self, command: &OrbitCamera) -> Result<(), CommandError> {
        field_in_range::<OrbitCamera>("yaw", &[command.yaw])?;
        field_in_range::<OrbitCamera>("pitch", &[command.pitch])?;

        // The character may have been spawned since the last tick.
        self.catch_up();
        if let Some(rig) = &mut self.camera.rig {
            rig.turn(&self.settings.scene().camera, command.yaw, command.pitch);
        }
        Ok(())
    }

    pub fn follow(&mut self, command: &FollowCharacter) -> Result<(), CommandError> {
        let name = command.character.as_str();
        if name.is_empty() {
            self.camera.chosen_character = None;
        } else {
            self.characters.find(name)?;
            self.camera.chosen_character = Some(name.into());
        }
        self.catch_up();
        Ok(())
    }

    pub fn shake(&mut self, request: &ShakeRequest) {
        if request.direction.is_none() {
            self.plain_shake
                .start(request.size, request.frequency, request.duration);
        }
        self.camera.shakes.start(request);
    }

    /// The character to follow, at a `blend` from 0 at the previous tick to 1 at this one.
    fn subject(&self, blend: f32) -> Option<Subject> {
        let chosen = self.camera.chosen_character.as_deref();
        let entry = subject::choose(self.characters, chosen, &self.settings.scene().camera)?;
        let subject = Subject::read(entry, self.physics, blend, self.settings.tick_seconds());
        subject.velocity.is_finite().then_some(subject)
    }

    fn can_follow(&self, subject: &Subject) -> bool {
        self.camera.rig.as_ref().is_some_and(|rig| rig.can_follow(subject))
    }

    fn cut(&mut self, subject: &Subject) {
        let settings = &self.settings.scene().camera;
        self.camera.rig = Some(Rig::settled(
            settings,
            subject,
            self.obstacles(),
            self.camera.rig.as_ref(),
        ));
        self.camera.cuts = self.camera.cuts.wrapping_add(1);
    }

    fn obstacles(&self) -> Obstacles<'a> {
        Obstacles {
            physics: self.physics,
            bodies: self.bodies,
        }
    }
}
