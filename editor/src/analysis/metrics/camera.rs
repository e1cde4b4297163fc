//! The metrics of the game's camera. They cover the whole run, and leave shakes out.

use std::collections::VecDeque;

use feelwright_runtime::physics::Filter;
use feelwright_runtime::{CameraView, CharacterView, World};
use glam::{Quat, Vec3, Vec4};

use super::{Metric, Reading};
use crate::document::ItemKind;

/// Acceleration is measured between positions this many seconds apart, so that the tick rate does not change it.
const ACCELERATION_INTERVAL: f32 = 1.0 / 30.0;

/// How far above the character's middle its head is looked for, as a share of half its height.
const HEAD_SHARE: f32 = 0.8;

#[derive(Default)]
pub(super) struct CameraMeter {
    /// `None` until the camera has had a character to follow.
    totals: Option<Totals>,
    /// At each of the latest ticks since the last cut, the point that is looked at and then its distance, oldest first.
    recent: VecDeque<Vec4>,
    cuts: u32,
}

struct Totals {
    off_screen: Tally,
    hidden: Tally,
    acceleration: Tally,
}

/// A value, with when and where the character was at its first tick or at its peak.
#[derive(Clone, Copy)]
struct Tally {
    value: f64,
    tick: u64,
    point: Vec3,
}

impl CameraMeter {
    pub fn observe(&mut self, world: &World) {
        let Some(camera) = world.camera(1.0) else { return };
        let acceleration = self.acceleration(world, &camera);
        let Some(character) = world.character_of(camera.character) else {
            return;
        };
        let [middle, head] = body_points(world, &character);
        let now = |value: f32| Tally {
            value: value.into(),
            tick: world.tick(),
            point: middle,
        };

        // No time has passed at the first tick.
        let Some(totals) = &mut self.totals else {
            self.totals = Some(Totals {
                off_screen: now(0.0),
                hidden: now(0.0),
                acceleration: now(0.0),
            });
            return;
        };

        let this_tick = now(world.settings().tick_seconds());
        if !is_on_screen(&camera, world.settings().scene().camera.aspect_ratio, middle) {
            totals.off_screen.add(this_tick);
        }
        if is_hidden(world, &camera, &character, [middle, head]) {
            totals.hidden.add(this_tick);
        }
        if f64::from(acceleration) > totals.acceleration.value {
            totals.acceleration = now(acceleration);
        }
    }

    /// Notes the camera, and returns the eye's acceleration by second differences. That is 0 just after a cut.
    ///
    /// The eye is at `target + back · distance`. Changes of `back` are left out, or else one flick of the player's mouse
    /// would drown all that the camera's settings do.
    fn acceleration(&mut self, world: &World, camera: &CameraView) -> f32 {
        if camera.cuts != self.cuts {
            self.cuts = camera.cuts;
            self.recent.clear();
        }

        // A hit-stop takes no time out of the camera's path.
        if world.is_stopped() {
            return 0.0;
        }

        let tick_seconds = world.settings().tick_seconds();
        let stride = (ACCELERATION_INTERVAL / tick_seconds).round().max(1.0) as usize;
        let back = Quat::from_array(camera.guides.steady_rotation) * Vec3::Z;
        let target = Vec3::from(camera.guides.steady_eye) - back * camera.distance;
        let recent = &mut self.recent;
        recent.push_back(target.extend(camera.distance));
        if recent.len() <= 2 * stride {
            return 0.0;
        }

        let change = (recent[2 * stride] - recent[stride]) - (recent[stride] - recent[0]);
        recent.pop_front();
        (change.truncate() + back * change.w).length() / (stride as f32 * tick_seconds).powi(2)
    }

    pub fn readings(&self) -> Vec<Reading> {
        let Some(totals) = &self.totals else { return Vec::new() };
        vec![
            totals.off_screen.reading(Metric::TimeOffScreen),
            totals.hidden.reading(Metric::TimeHidden),
            totals.acceleration.reading(Metric::PeakAcceleration),
        ]
    }
}

impl Tally {
    fn add(&mut self, more: Self) {
        if self.value == 0.0 {
            *self = more;
        } else {
            self.value += more.value;
        }
    }

    fn reading(self, metric: Metric) -> Reading {
        Reading::new(
            metric,
            ItemKind::Camera.key(),
            self.value as f32,
            self.tick,
            [self.point; 2],
        )
    }
}

/// The middle of a character's capsule, and a point near its top.
fn body_points(world: &World, character: &CharacterView) -> [Vec3; 2] {
    let feet = Vec3::from(character.position);
    let capsule = character.capsule().and_then(|body| world.physics().body(body));
    let half_height = capsule.map_or(character.authored.controller.height / 2.0, |capsule| {
        capsule.pose.position[1] - feet.y
    });
    [1.0, 1.0 + HEAD_SHARE].map(|share| feet + Vec3::Y * half_height * share)
}

fn is_on_screen(camera: &CameraView, aspect_ratio: f32, point: Vec3) -> bool {
    let guides = &camera.guides;
    let in_view = Quat::from_array(guides.steady_rotation).inverse() * (point - Vec3::from(guides.steady_eye));
    let half_height = -in_view.z * (camera.field_of_view.to_radians() / 2.0).tan();
    in_view.y.abs() <= half_height && in_view.x.abs() <= half_height * aspect_ratio
}

/// Whether a solid body, other than the character's own, is between the eye and each of some points.
fn is_hidden(world: &World, camera: &CameraView, character: &CharacterView, points: [Vec3; 2]) -> bool {
    let mut filter = Filter::default();
    filter.except = character.query_filter().except;

    let eye = Vec3::from(camera.guides.steady_eye);
    let is_blocked = |point: Vec3| {
        world
            .physics()
            .cast_ray(eye.into(), (point - eye).into(), &filter)
            .is_some()
    };
    points.into_iter().all(is_blocked)
}
