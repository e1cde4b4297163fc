//! Camera shake: sine waves under an envelope that dies away.
//!
//! At time `t` into a shake of size `A`, duration `T` and frequency `f`:
//!
//! ```text
//! wave(ratio) = A · (1 − t/T)² · sin(ratio · 2πft)
//! ```
//!
//! A plain shake moves the camera up by `wave(1)`, and right by a slower wave. A directed one moves it by `wave(1)` along
//! its direction. A rotation has a wave for each axis. One shake of each of the three kinds plays at a time.

use std::f32::consts::TAU;

use feelwright_math::{Digest, Persist, Quat, Vec3, sin, vec3};

use crate::replay::commands::Shake;
use crate::scene::DirectedShake;
use crate::world::command_error::{CommandError, in_range};

/// The sideways frequency as a share of the vertical one. At 1 the camera would move along a line. Chosen by trial.
const SIDEWAYS_FREQUENCY_RATIO: f32 = 0.77;

/// The frequency of the roll, as a share of the vertical one. Chosen by trial.
const ROLL_FREQUENCY_RATIO: f32 = 0.89;

/// Stands in for a duration of 0, in seconds, to keep the envelope finite.
const MIN_DURATION: f32 = 1e-6;

/// A shake to start. The fields have the units of the [`Shake`] command's.
pub(in crate::world) struct ShakeRequest {
    pub size: f32,
    pub frequency: f32,
    pub duration: f32,
    /// A unit vector in the world, or `None` for a plain shake.
    pub direction: Option<Vec3>,
    pub rotation: Vec3,
}

impl ShakeRequest {
    pub fn of_command(shake: &Shake) -> Result<Self, CommandError> {
        in_range(shake)?;
        let unit = |direction: [f32; 3]| {
            let unit = Vec3::from(direction).normalized();
            unit.ok_or_else(|| CommandError::invalid_value("a shake's `direction` has no length"))
        };
        Ok(Self {
            size: shake.size,
            frequency: shake.frequency,
            duration: shake.duration,
            direction: shake.direction.map(unit).transpose()?,
            rotation: shake.rotation.into(),
        })
    }

    /// A rule's shake, for an event that has a unit direction and a strength.
    pub fn of_rule(shake: &DirectedShake, event_direction: Vec3, strength: f32) -> Self {
        let own_direction = shake.direction.and_then(|direction| Vec3::from(direction).normalized());
        Self {
            size: shake.size * strength,
            frequency: shake.frequency,
            duration: shake.duration,
            direction: Some(own_direction.unwrap_or(event_direction)),
            rotation: Vec3::from(shake.rotation) * strength,
        }
    }
}

/// The latest shake of one kind, which may be over. Takes hold hashes that cover the plain shake's four fields.
#[derive(Clone, Copy, Debug, Default, Digest)]
pub(crate) struct CameraShake {
    size: f32,
    frequency: f32,
    duration: f32,
    elapsed: f32,
}

impl CameraShake {
    /// Starts a shake, unless what is left of the present one is larger. Returns whether it did.
    pub(in crate::world) fn start(&mut self, size: f32, frequency: f32, duration: f32) -> bool {
        let is_larger = size >= self.amplitude(self.elapsed);
        if is_larger {
            *self = Self {
                size,
                frequency,
                duration,
                elapsed: 0.0,
            };
        }
        is_larger
    }

    pub(super) fn advance(&mut self, seconds: f32) {
        self.elapsed = (self.elapsed + seconds).min(self.duration);
    }

    /// How far a plain shake moves the camera to its right and up, in metres.
    pub(super) fn offset(&self, seconds_early: f32) -> [f32; 2] {
        [SIDEWAYS_FREQUENCY_RATIO, 1.0].map(|ratio| self.wave(ratio, seconds_early))
    }

    /// The wave at a share of the shake's frequency, some seconds before the end of the latest tick.
    fn wave(&self, frequency_ratio: f32, seconds_early: f32) -> f32 {
        let time = (self.elapsed - seconds_early).max(0.0);
        let phase = time * self.frequency * TAU;
        sin(phase * frequency_ratio) * self.amplitude(time)
    }

    /// The envelope at a time since the start. It is 0 throughout the tick in which the shake ends, and after it.
    fn amplitude(&self, time: f32) -> f32 {
        let remaining = 1.0 - time / self.duration.max(MIN_DURATION);
        if self.elapsed < self.duration {
            self.size * remaining * remaining
        } else {
            0.0
        }
    }
}

/// The shake along a direction, and the shake of the camera's rotation.
#[derive(Clone, Copy, Debug, Default, Persist)]
pub(super) struct DirectedShakes {
    movement: CameraShake,
    /// A unit vector in the world.
    direction: Vec3,
    /// Its size is in degrees.
    turning: CameraShake,
    /// How the turning is shared out between pitch, yaw and roll, as a unit vector.
    axes: Vec3,
}

impl DirectedShakes {
    pub fn start(&mut self, request: &ShakeRequest) {
        if let Some(direction) = request.direction
            && self.movement.start(request.size, request.frequency, request.duration)
        {
            self.direction = direction;
        }
        if let Some(axes) = request.rotation.normalized()
            && self
                .turning
                .start(request.rotation.length(), request.frequency, request.duration)
        {
            self.axes = axes;
        }
    }

    pub fn advance(&mut self, seconds: f32) {
        self.movement.advance(seconds);
        self.turning.advance(seconds);
    }

    /// How far the camera is moved in the world, some seconds before the end of the latest tick.
    pub fn offset(&self, seconds_early: f32) -> Vec3 {
        self.direction * self.movement.wave(1.0, seconds_early)
    }

    /// How the camera is turned in view space, some seconds before the end of the latest tick.
    pub fn rotation(&self, seconds_early: f32) -> Quat {
        let ratios = vec3(1.0, SIDEWAYS_FREQUENCY_RATIO, ROLL_FREQUENCY_RATIO);
        let waves = ratios.map(|ratio| self.turning.wave(ratio, seconds_early));
        Quat::from_degrees(waves.scale(self.axes).into())
    }
}
