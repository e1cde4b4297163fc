//! What a game or a renderer can see of the camera.

use feelwright_math::{Persist, Quat, Vec3, lerp, vec3};

use super::CameraState;
use super::angles::{level_rotation, view_rotation, wrap};
use super::shake::CameraShake;
use crate::character::CharacterHandle;

/// The game's camera at a moment between two ticks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CameraView {
    /// Where the camera is in the world, in metres, with any shake.
    pub eye: [f32; 3],
    /// The rotation from view space to the world, with any shake, as a quaternion: x, y, z, w. In view space the camera
    /// looks along -Z, with Y up.
    pub rotation: [f32; 4],
    /// The vertical field of view, in degrees.
    pub field_of_view: f32,
    /// How far ahead of the eye the point is that the camera looks at, in metres.
    pub distance: f32,
    /// Which way the camera looks without any shake, in degrees from -180 to 180. At 0 it looks along -Z.
    pub yaw: f32,
    /// The character that the camera follows, or last followed.
    pub character: CharacterHandle,
    /// How often the camera has cut. When this changes, reset whatever blends frames, such as motion blur.
    pub cuts: u32,
    /// What the editor draws and measures.
    #[doc(hidden)]
    pub guides: CameraGuides,
}

/// The camera's inner workings, in the world's axes and in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(hidden)]
#[non_exhaustive]
pub struct CameraGuides {
    /// The eye without any shake.
    pub steady_eye: [f32; 3],
    /// The rotation without any shake.
    pub steady_rotation: [f32; 4],
    /// The point on the character that is kept in the dead zone.
    pub followed: [f32; 3],
    pub dead_zone_centre: [f32; 3],
    /// The dead zone's size along its own axes, which turn with the camera's yaw.
    pub dead_zone_size: [f32; 3],
    /// The offset from the dead zone's centre to where the camera aims.
    pub look_ahead: [f32; 3],
}

impl CameraView {
    /// Turns a stick that is pushed right and away from the camera into one along the world's X and Z, as
    /// [`Command::Move`](crate::Command::Move) takes it.
    pub fn stick_in_world(&self, [right, forward]: [f32; 2]) -> [f32; 2] {
        let stick = level_rotation(self.yaw).rotate(vec3(right, 0.0, -forward));
        [stick.x, stick.z]
    }
}

/// The camera at one tick, without any shake. Between two ticks its angles are interpolated, so an orbit stays round.
#[derive(Clone, Copy, Debug, Default, Persist)]
pub(super) struct CameraPose {
    /// The point that the camera looks at.
    pub target: Vec3,
    pub distance: f32,
    pub yaw: f32,
    pub pitch: f32,
    pub field_of_view: f32,

    // These are only for the guides.
    pub followed: Vec3,
    pub dead_zone_centre: Vec3,
    pub dead_zone_size: Vec3,
    pub look_ahead: Vec3,
}

impl CameraPose {
    /// Interpolates from `self` at 0 to `other` at 1.
    pub fn lerp(&self, other: &Self, amount: f32) -> Self {
        Self {
            target: self.target.lerp(other.target, amount),
            distance: lerp(self.distance, other.distance, amount),
            yaw: wrap(self.yaw + wrap(other.yaw - self.yaw) * amount),
            pitch: lerp(self.pitch, other.pitch, amount),
            field_of_view: lerp(self.field_of_view, other.field_of_view, amount),
            followed: self.followed.lerp(other.followed, amount),
            dead_zone_centre: self.dead_zone_centre.lerp(other.dead_zone_centre, amount),
            dead_zone_size: self.dead_zone_size.lerp(other.dead_zone_size, amount),
            look_ahead: self.look_ahead.lerp(other.look_ahead, amount),
        }
    }

    fn rotation(&self) -> Quat {
        view_rotation(self.yaw, self.pitch)
    }
}

impl CameraState {
    /// The view at a `blend` from 0 at the previous tick to 1 at this one, or `None` if there has been nobody to follow.
    pub fn view(&self, plain_shake: &CameraShake, blend: f32, tick_seconds: f32) -> Option<CameraView> {
        let rig = self.rig.as_ref()?;
        let pose = rig.pose(blend);
        let rotation = pose.rotation();
        let eye = pose.target + rotation.rotate(Vec3::Z) * pose.distance;

        let seconds_early = (1.0 - blend) * tick_seconds;
        let [right, up] = plain_shake.offset(seconds_early);
        let shake_offset = rotation.rotate(vec3(right, up, 0.0)) + self.shakes.offset(seconds_early);

        Some(CameraView {
            eye: (eye + shake_offset).into(),
            rotation: (rotation * self.shakes.rotation(seconds_early)).into(),
            field_of_view: pose.field_of_view,
            distance: pose.distance,
            yaw: pose.yaw,
            character: rig.character(),
            cuts: self.cuts,
            guides: CameraGuides {
                steady_eye: eye.into(),
                steady_rotation: rotation.into(),
                followed: pose.followed.into(),
                dead_zone_centre: pose.dead_zone_centre.into(),
                dead_zone_size: pose.dead_zone_size.into(),
                look_ahead: pose.look_ahead.into(),
            },
        })
    }

    /// How far every shake together moves the camera to its right and up, in metres.
    pub fn shake_offset(&self, plain_shake: &CameraShake, blend: f32, tick_seconds: f32) -> [f32; 2] {
        let seconds_early = (1.0 - blend) * tick_seconds;
        let rotation = self
            .rig
            .as_ref()
            .map_or(Quat::IDENTITY, |rig| rig.pose(blend).rotation());
        let directed = rotation.inverse().rotate(self.shakes.offset(seconds_early));
        let [right, up] = plain_shake.offset(seconds_early);
        [right + directed.x, up + directed.y]
    }
}
