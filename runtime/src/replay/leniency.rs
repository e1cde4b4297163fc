//! A press of a take whose timing is measured. The editor does the measuring.

use feelwright_params::Param;

use super::pin::StateEntry;

/// A press, and what it should lead to. Its leniency is the number of ticks in a row at which the press would work.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Leniency {
    /// The tick of the press.
    #[param(range = 0.0..=1e8)]
    pub tick: u32,
    /// The character whose press it is.
    #[param(names = Characters)]
    pub character: String,
    /// The button that is pressed, or the trigger that is fired.
    #[param(default = "Jump".to_owned(), names = Buttons)]
    pub button: String,
    /// What counts as working.
    pub outcome: Outcome,
    /// How much earlier and how much later the press is tried.
    #[param(default = 0.75, unit = "s", range = 0.0..=3.0)]
    pub range: f32,
    /// How long after the press the outcome may come.
    #[param(default = 2.5, unit = "s", range = 0.0..=10.0)]
    pub within: f32,
}

/// What a press should lead to.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum Outcome {
    /// The character comes down on a platform.
    LandsOn(Platform),
    /// The character's graph enters a state.
    Enters(StateEntry),
    /// The character hits something.
    Hits(Victim),
}

/// A body to land on, or a part of one.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Platform {
    /// The body to land on. With none, any body counts.
    #[param(names = Bodies)]
    pub body: String,
    /// For a level that is one mesh, a point of the platform in the world. The landing must be near that point and at
    /// its height.
    #[param(unit = "m")]
    pub near: Option<[f32; 3]>,
    /// How far from that point the landing may be.
    #[param(default = 2.0, unit = "m", range = 0.0..=1e4)]
    pub radius: f32,
}

/// What is to be hit.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Victim {
    /// The name of the character or of the body. With none, any hit counts.
    pub victim: String,
}
