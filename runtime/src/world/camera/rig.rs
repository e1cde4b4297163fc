//! The order of the camera's stages.

use feelwright_math::{Persist, Vec3};

use super::angles::view_rotation;
use super::collision::{self, Obstacles, SpringArm};
use super::framing::Framing;
use super::orbit::Orbit;
use super::subject::Subject;
use super::tracking::{Tracking, TrackingInputs};
use super::view::CameraPose;
use super::zones::ZoneBlends;
use crate::character::{CharacterHandle, TeleportCount};
use crate::scene::FollowCamera;

/// A camera that is on a character.
#[derive(Clone, Debug, Persist)]
pub(super) struct Rig {
    character: CharacterHandle,
    /// The character's count of teleports at the last cut.
    teleports: TeleportCount,
    orbit: Orbit,
    zones: ZoneBlends,
    tracking: Tracking,
    arm: SpringArm,
    previous: CameraPose,
    current: CameraPose,
}

impl Rig {
    /// A camera at rest on a character. It keeps the angles of the rig that it replaces, unless it recentres.
    pub fn settled(camera: &FollowCamera, subject: &Subject, obstacles: Obstacles, replaced: Option<&Self>) -> Self {
        let mut orbit = replaced.map_or_else(Orbit::default, |rig| rig.orbit);
        orbit.settle(camera, subject.facing);
        let mut zones = ZoneBlends::settled(camera, subject.feet);
        let framing = blended_framing(camera, &orbit, &mut zones);
        let tracking = Tracking::settled(TrackingInputs {
            camera,
            framing: &framing,
            zones: &zones,
            subject,
        });

        let mut rig = Self {
            character: subject.handle,
            teleports: subject.teleports,
            orbit,
            zones,
            tracking,
            arm: SpringArm::default(),
            previous: CameraPose::default(),
            current: CameraPose::default(),
        };
        rig.current = rig.place_eye(camera, &framing, subject, obstacles, 0.0);
        rig.hold();
        rig
    }

    pub fn character(&self) -> CharacterHandle {
        self.character
    }

    /// Whether this is the rig's character, and has got to where it is without a teleport.
    pub fn can_follow(&self, subject: &Subject) -> bool {
        self.character == subject.handle && self.teleports == subject.teleports
    }

    /// Turns the camera as the player asks, by the angles that no zone has fixed.
    pub fn turn(&mut self, camera: &FollowCamera, yaw: f32, pitch: f32) {
        let has_fixed_yaw = self.zones.occupied(camera).any(|zone| zone.yaw.is_some());
        let has_fixed_pitch = self.zones.occupied(camera).any(|zone| zone.pitch.is_some());
        let yaw = if has_fixed_yaw { 0.0 } else { yaw };
        let pitch = if has_fixed_pitch { 0.0 } else { pitch };
        self.orbit.turn(camera, yaw, pitch);
    }

    /// Follows the character through a tick. Returns whether a zone made the camera cut.
    pub fn step(&mut self, camera: &FollowCamera, subject: &Subject, obstacles: Obstacles, seconds: f32) -> bool {
        self.orbit.step(camera, subject.facing, seconds);
        let has_cut = self.zones.step(camera, subject.feet, seconds);
        let framing = blended_framing(camera, &self.orbit, &mut self.zones);

        let inputs = TrackingInputs {
            camera,
            framing: &framing,
            zones: &self.zones,
            subject,
        };
        if has_cut {
            self.tracking = Tracking::settled(inputs);
            self.arm = SpringArm::default();
        } else {
            self.tracking.step(inputs, seconds);
        }

        let pose = self.place_eye(camera, &framing, subject, obstacles, seconds);
        self.previous = if has_cut { pose } else { self.current };
        self.current = pose;
        has_cut
    }

    /// Stays still through a tick.
    pub fn hold(&mut self) {
        self.previous = self.current;
    }

    /// The pose at a `blend` from 0 at the previous tick to 1 at this one.
    pub fn pose(&self, blend: f32) -> CameraPose {
        self.previous.lerp(&self.current, blend)
    }

    /// Backs the eye away from the focus, as far as walls allow.
    fn place_eye(
        &mut self,
        camera: &FollowCamera,
        framing: &Framing,
        subject: &Subject,
        obstacles: Obstacles,
        seconds: f32,
    ) -> CameraPose {
        let rotation = view_rotation(framing.yaw, framing.pitch);
        let target = self.tracking.focus() + rotation.rotate(Vec3::X) * framing.shoulder;
        let eye = target + rotation.rotate(Vec3::Z) * framing.distance;

        // Pulling the eye in scales the whole arrangement about the pivot.
        let pivot = collision::pivot(subject, framing.height);
        let clear_share = obstacles.clear_share(&camera.collision, subject, pivot, eye);
        let scale = self.arm.step(&camera.collision, clear_share, seconds);

        let look_height = Vec3::Y * framing.height;
        CameraPose {
            target: target.lerp(pivot, 1.0 - scale),
            distance: framing.distance * scale,
            yaw: framing.yaw,
            pitch: framing.pitch,
            field_of_view: framing.field_of_view,
            followed: self.tracking.followed() + look_height,
            dead_zone_centre: self.tracking.anchor() + look_height,
            dead_zone_size: framing.dead_zone,
            look_ahead: self.tracking.lead(),
        }
    }
}

/// The authored framing, turned by the player, under the zones.
fn blended_framing(camera: &FollowCamera, orbit: &Orbit, zones: &mut ZoneBlends) -> Framing {
    let mut framing = Framing::authored(camera);
    orbit.apply(camera, &mut framing);
    zones.apply(camera, &mut framing);
    framing
}
