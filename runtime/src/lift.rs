//! Platforms that go there and back.

use feelwright_math::Vec3;
use feelwright_params::Param;

use crate::World;

/// Moves a kinematic body there and back for ever, at a steady speed.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Lift {
    /// The body.
    #[param(names = Bodies)]
    pub body: String,
    /// From where it starts to where it turns back.
    #[param(default = [0.0, 2.0, 0.0], unit = "m", range = -1e4..=1e4)]
    pub travel: [f32; 3],
    /// Each way.
    #[param(default = 2.0, unit = "s", range = 0.01..=3600.0, slider = 0.1..=10.0)]
    pub duration: f32,
    /// Before each journey.
    #[param(default = 1.0, unit = "s", range = 0.0..=3600.0, slider = 0.0..=5.0)]
    pub pause: f32,
}

impl Lift {
    fn offset(&self, seconds: f64) -> Vec3 {
        let leg = f64::from(self.duration + self.pause);
        let along = ((seconds % leg) as f32 - self.pause).max(0.0) / self.duration;
        Vec3::from(self.travel)
            * if seconds % (2.0 * leg) < leg {
                along
            } else {
                1.0 - along
            }
    }
}

impl World {
    /// Gives each lift the velocity that takes it to where it is due after the coming step.
    pub(crate) fn drive_lifts(&mut self) {
        let (settings, ticks) = (self.settings().clone(), self.state.moved_ticks + 1);
        let rate = settings.scene().tick_rate;
        for lift in settings.scene().lifts.values() {
            let Some(body) = self.body(&lift.body) else { continue };
            let due = Vec3::from(body.blueprint.body().position) + lift.offset(ticks as f64 / f64::from(rate));
            let (handle, way) = (body.handle, due - body.status.pose.position.into());
            self.physics.set_velocity(
                handle,
                if way.length() > 1e-5 {
                    way * rate as f32
                } else {
                    Vec3::ZERO
                }
                .into(),
            );
        }
    }
}
