//! The player's turning of the camera, and recentring.
//!
//! Every angle here is in degrees, and is added to the authored one. So an edit of that shows at once.

use feelwright_math::Persist;

use super::angles::wrap;
use super::framing::Framing;
use super::spring::Spring;
use crate::scene::FollowCamera;

#[derive(Clone, Copy, Debug, Default, Persist)]
pub(super) struct Orbit {
    /// The angles that the player has asked for.
    wanted_yaw: f32,
    wanted_pitch: f32,
    /// The angles that the camera has eased to.
    yaw: Spring,
    pitch: Spring,
    /// The seconds that are left before recentring starts.
    recentring_wait: f32,
}

impl Orbit {
    /// Asks for a turn by two angles.
    pub fn turn(&mut self, camera: &FollowCamera, yaw: f32, pitch: f32) {
        if !camera.orbit.enabled || camera.side_view || (yaw == 0.0 && pitch == 0.0) {
            return;
        }
        self.wanted_yaw += yaw;
        self.wanted_pitch = limit_pitch(camera, self.wanted_pitch + pitch);
        self.recentring_wait = camera.recentring.delay;
    }

    /// Ends any easing. A camera that recentres goes straight behind the character.
    pub fn settle(&mut self, camera: &FollowCamera, facing: f32) {
        if camera.recentring.enabled {
            self.wanted_yaw = wrap(yaw_behind(camera, facing));
            self.wanted_pitch = 0.0;
            self.recentring_wait = 0.0;
        }
        self.yaw = Spring::at_rest(self.wanted_yaw);
        self.pitch = Spring::at_rest(self.wanted_pitch);
    }

    /// Eases the angles for some seconds, behind a character with that facing.
    pub fn step(&mut self, camera: &FollowCamera, facing: f32, seconds: f32) {
        let recentring = &camera.recentring;

        // An edit may have changed what the player is allowed.
        self.wanted_pitch = limit_pitch(camera, self.wanted_pitch);
        if !camera.orbit.enabled && !recentring.enabled {
            self.wanted_yaw = 0.0;
            self.wanted_pitch = 0.0;
        }

        // The wait can end within the tick. The player has the time before that, and recentring the rest.
        let swing = wrap(yaw_behind(camera, facing) - self.yaw.value);
        let may_recentre = recentring.enabled && swing.abs() <= recentring.max_angle;
        let player_seconds = if may_recentre {
            self.recentring_wait.min(seconds)
        } else {
            seconds
        };
        self.recentring_wait = (self.recentring_wait - seconds).max(0.0);
        let behind = self.yaw.value + swing;

        if player_seconds > 0.0 {
            self.yaw.step(self.wanted_yaw, camera.orbit.ease_time, player_seconds);
            self.pitch
                .step(self.wanted_pitch, camera.orbit.ease_time, player_seconds);
        }
        if player_seconds < seconds {
            self.yaw.step(behind, recentring.ease_time, seconds - player_seconds);
            self.pitch.step(0.0, recentring.ease_time, seconds - player_seconds);
            self.wanted_yaw = self.yaw.value;
            self.wanted_pitch = self.pitch.value;
        }

        // Drop whole turns, so that they cost no precision.
        let whole_turns = 360.0 * (self.yaw.value / 360.0).trunc();
        self.yaw.value -= whole_turns;
        self.wanted_yaw -= whole_turns;
    }

    /// Adds the angles to the authored framing.
    pub fn apply(&self, camera: &FollowCamera, framing: &mut Framing) {
        if !camera.side_view {
            framing.yaw += self.yaw.value;
            framing.pitch = (framing.pitch + self.pitch.value).clamp(-90.0, 90.0);
        }
    }
}

/// The yaw to add for the camera to look the way that a character faces. A facing of 0 is +Z, and a yaw of 0 is -Z.
fn yaw_behind(camera: &FollowCamera, facing: f32) -> f32 {
    facing + 180.0 - camera.yaw
}

/// Keeps an added pitch within the player's limits. The authored pitch is always allowed.
fn limit_pitch(camera: &FollowCamera, added: f32) -> f32 {
    let lowest = (camera.orbit.min_pitch - camera.pitch).min(0.0);
    let highest = (camera.orbit.max_pitch - camera.pitch).max(0.0);
    added.clamp(lowest, highest)
}
