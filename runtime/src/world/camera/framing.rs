//! The settings that zones can change, as plain numbers that can be blended.

use feelwright_math::{Vec3, lerp, vec3};

use crate::scene::{CameraZone, FollowCamera};

/// A side view looks from just above level, in degrees, so that the tops of platforms show.
const SIDE_VIEW_PITCH: f32 = 3.0;
/// A side view has a long lens, in degrees, so that a planar scene looks nearly flat.
const SIDE_VIEW_FIELD_OF_VIEW: f32 = 14.0;
/// A side view backs off until it shows what the default lens would at that distance: tan(18°) / tan(7°).
const SIDE_VIEW_DISTANCE_SCALE: f32 = 2.646_258_6;

/// How the camera frames its character. The fields have the units of [`FollowCamera`]'s.
#[derive(Clone, Copy)]
pub(super) struct Framing {
    pub distance: f32,
    pub height: f32,
    pub shoulder: f32,
    pub yaw: f32,
    pub pitch: f32,
    pub field_of_view: f32,
    /// The lag along each of the camera's level axes.
    pub lag: Vec3,
    pub dead_zone: Vec3,
    pub look_ahead_time: f32,
}

impl Framing {
    /// The camera's own framing, before the player or any zone changes it.
    pub fn authored(camera: &FollowCamera) -> Self {
        let lag = vec3(
            camera.lag,
            camera.vertical_lag.unwrap_or(camera.lag),
            camera.depth_lag.unwrap_or(camera.lag),
        );
        let mut framing = Self {
            distance: camera.distance * distance_scale(camera),
            height: camera.height,
            shoulder: camera.shoulder,
            yaw: camera.yaw,
            pitch: camera.pitch,
            field_of_view: camera.field_of_view,
            lag,
            dead_zone: camera.dead_zone.into(),
            look_ahead_time: camera.look_ahead.time,
        };
        if camera.side_view {
            framing.yaw = 0.0;
            framing.pitch = SIDE_VIEW_PITCH;
            framing.field_of_view = SIDE_VIEW_FIELD_OF_VIEW;
        }
        framing
    }

    /// Moves each value that a zone has towards the zone's, by a weight from 0 to 1. The yaw is left to the caller,
    /// which knows the way round that it is turning.
    pub fn blend_in(&mut self, camera: &FollowCamera, zone: &CameraZone, weight: f32) {
        let blend = |own: &mut f32, zones: Option<f32>| *own = lerp(*own, zones.unwrap_or(*own), weight);
        let distance = zone.distance.map(|distance| distance * distance_scale(camera));
        blend(&mut self.distance, distance);
        blend(&mut self.height, zone.height);
        blend(&mut self.shoulder, zone.shoulder);
        blend(&mut self.pitch, zone.pitch);
        blend(&mut self.field_of_view, zone.field_of_view);
        blend(&mut self.look_ahead_time, zone.look_ahead_time);

        if let Some(lag) = zone.lag {
            self.lag = self.lag.lerp(Vec3::splat(lag), weight);
        }
        if let Some(dead_zone) = zone.dead_zone {
            self.dead_zone = self.dead_zone.lerp(dead_zone.into(), weight);
        }
    }
}

fn distance_scale(camera: &FollowCamera) -> f32 {
    if camera.side_view {
        SIDE_VIEW_DISTANCE_SCALE
    } else {
        1.0
    }
}
