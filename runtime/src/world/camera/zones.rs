//! Blending to the settings of the zones that the character is in, and back.

use std::sync::Arc;

use feelwright_math::{Persist, Vec3};

use super::angles::wrap;
use super::framing::Framing;
use crate::scene::{CameraBounds, CameraZone, FollowCamera};

/// Feet that are this far outside a zone, in metres, count as in it. So a zone can stand exactly on a floor.
const EDGE_TOLERANCE: f32 = 0.02;

/// The zones that have any weight, in the order of the settings.
#[derive(Clone, Debug, Default, Persist)]
pub(super) struct ZoneBlends(Vec<ZoneBlend>);

#[derive(Clone, Debug, Persist)]
struct ZoneBlend {
    /// The zone's name. An edit may have taken the zone away.
    name: Arc<str>,
    is_inside: bool,
    /// The share of the blend time that has passed, from 0 outside to 1 inside.
    progress: f32,
    /// The turn from the yaw under the zone to the zone's own, in degrees. It is kept so that a blend does not switch to
    /// the other way round.
    turn: f32,
}

impl ZoneBlend {
    /// The progress, eased at both ends by smoothstep.
    fn weight(&self) -> f32 {
        self.progress * self.progress * (3.0 - 2.0 * self.progress)
    }
}

impl ZoneBlends {
    /// The blends of a character that has just been put somewhere: full for each zone that it is in.
    pub fn settled(camera: &FollowCamera, feet: Vec3) -> Self {
        let mut blends = Self::default();
        blends.step(camera, feet, f32::INFINITY);
        blends
    }

    /// Advances each blend by some seconds. Returns whether a zone with no blend time was entered or left.
    pub fn step(&mut self, camera: &FollowCamera, feet: Vec3, seconds: f32) -> bool {
        for (name, zone) in camera.zones.iter() {
            if contains(zone, feet) && !self.0.iter().any(|blend| *blend.name == *name) {
                self.0.push(ZoneBlend {
                    name: name.into(),
                    is_inside: false,
                    progress: 0.0,
                    turn: 0.0,
                });
            }
        }

        let mut has_cut = false;
        for blend in &mut self.0 {
            let Some(zone) = camera.zones.get(&blend.name) else {
                blend.progress = 0.0;
                continue;
            };
            let is_inside = contains(zone, feet);
            has_cut |= is_inside != blend.is_inside && zone.blend_time == 0.0;
            blend.is_inside = is_inside;

            let share = if seconds < zone.blend_time {
                seconds / zone.blend_time
            } else {
                1.0
            };
            let change = if is_inside { share } else { -share };
            blend.progress = (blend.progress + change).clamp(0.0, 1.0);
        }

        self.0.retain(|blend| blend.progress > 0.0);
        self.0.sort_unstable_by_key(|blend| camera.zones.position(&blend.name));
        has_cut
    }

    /// Lays each zone's settings over a framing.
    pub fn apply(&mut self, camera: &FollowCamera, framing: &mut Framing) {
        for blend in &mut self.0 {
            let Some(zone) = camera.zones.get(&blend.name) else {
                continue;
            };
            framing.blend_in(camera, zone, blend.weight());

            // A blend starts the shorter way round, and keeps to that way as the yaw under it changes.
            if let Some(yaw) = zone.yaw {
                blend.turn += wrap(yaw - framing.yaw - blend.turn);
                if blend.progress == 1.0 {
                    blend.turn = wrap(blend.turn);
                }
                framing.yaw += blend.turn * blend.weight();
            }
        }
    }

    /// The zones that the character is in.
    pub fn occupied<'a>(&self, camera: &'a FollowCamera) -> impl Iterator<Item = &'a CameraZone> {
        let inside = self.0.iter().filter(|blend| blend.is_inside);
        inside.filter_map(|blend| camera.zones.get(&blend.name))
    }

    /// The nearest point that the bounds allow. During a blend it lies between those that the two bounds allow.
    pub fn confine(&self, camera: &FollowCamera, point: Vec3) -> Vec3 {
        let mut confined = if_enabled(&camera.bounds).map_or(point, |bounds| clamp(point, bounds));
        for blend in &self.0 {
            if let Some(bounds) = bounds_of(camera, blend) {
                confined = confined.lerp(clamp(point, bounds), blend.weight());
            }
        }
        confined
    }

    /// The bounds of the last zone that has any, or else the camera's own.
    pub fn topmost_bounds<'a>(&self, camera: &'a FollowCamera) -> Option<&'a CameraBounds> {
        let of_zone = self.0.iter().rev().find_map(|blend| bounds_of(camera, blend));
        of_zone.or(if_enabled(&camera.bounds))
    }
}

fn bounds_of<'a>(camera: &'a FollowCamera, blend: &ZoneBlend) -> Option<&'a CameraBounds> {
    if_enabled(&camera.zones.get(&blend.name)?.bounds)
}

fn if_enabled(bounds: &CameraBounds) -> Option<&CameraBounds> {
    bounds.enabled.then_some(bounds)
}

fn contains(zone: &CameraZone, point: Vec3) -> bool {
    let outside = (point - zone.position.into()).abs() - Vec3::from(zone.size) * 0.5;
    outside.x.max(outside.y).max(outside.z) <= EDGE_TOLERANCE
}

fn clamp(point: Vec3, bounds: &CameraBounds) -> Vec3 {
    point.max(bounds.min.into()).min(bounds.max.into())
}
