//! The settings of the force fields that steer an emitter's particles.

use feelwright_params::Param;

/// A point that pulls particles towards it, or pushes them away.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Attractor {
    /// The attractor's position, measured from the effect's position. It moves and turns with the effect.
    #[param(default = [0.0, 1.0, 0.0], unit = "m", range = -1e4..=1e4)]
    pub position: [f32; 3],
    /// The acceleration towards the attractor. Below 0 it pushes particles away.
    #[param(default = 10.0, unit = "m/s²", range = -1e4..=1e4, slider = -50.0..=50.0)]
    pub strength: f32,
    /// The pull weakens steadily, down to nothing at this distance. With none, it is the same everywhere.
    #[param(unit = "m", range = 0.001..=1e4, slider = 0.1..=10.0)]
    pub reach: Option<f32>,
    /// Particles die when they come this close to the attractor. At 0 they fly through it.
    #[param(unit = "m", range = 0.0..=1e4, slider = 0.0..=1.0)]
    pub kill_radius: f32,
}

/// A line that particles are whirled around.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Vortex {
    /// A point on the vortex's axis, measured from the effect's position. It moves and turns with the effect.
    #[param(unit = "m", range = -1e4..=1e4)]
    pub position: [f32; 3],
    /// The direction of the axis, along the effect's axes.
    #[param(default = [0.0, 1.0, 0.0], range = -1e3..=1e3)]
    pub axis: [f32; 3],
    /// The acceleration around the axis, anticlockwise as seen from its tip. Add drag, or particles speed up for ever.
    #[param(default = 5.0, unit = "m/s²", range = -1e4..=1e4, slider = -30.0..=30.0)]
    pub strength: f32,
    /// The acceleration towards the axis. Raise it for a tighter whirl.
    #[param(default = 5.0, unit = "m/s²", range = -1e4..=1e4, slider = -30.0..=30.0)]
    pub pull: f32,
    /// The vortex weakens steadily, down to nothing at this distance from its axis. With none, it is the same
    /// everywhere.
    #[param(unit = "m", range = 0.001..=1e4, slider = 0.1..=10.0)]
    pub reach: Option<f32>,
}
