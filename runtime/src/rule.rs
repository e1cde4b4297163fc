//! What a scene does when something happens in it.

use feelwright_params::Param;

/// Something to do whenever something happens.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Rule {
    /// What sets it off.
    pub when: Occasion,
    /// What is done then, in order.
    pub then: Vec<Deed>,
}

/// What sets a rule off. Each has a place, a direction, and a strength from 0 to 1.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum Occasion {
    /// A body begins to touch another.
    Contact {
        /// The body. With none, any.
        #[param(names = Bodies)]
        body: String,
        /// Its layer, which also finds the bodies that a game adds. With none, any.
        #[param(names = Layers)]
        layer: String,
        /// What it touches. With none, anything.
        #[param(names = Bodies)]
        other: String,
        /// Softer contacts are ignored.
        #[param(unit = "N·s", range = 0.0..=1e9, slider = 0.0..=100.0)]
        least_impulse: f32,
        /// The impulse at which it has its full strength. With none, it always has.
        #[param(unit = "N·s", range = 1e-6..=1e9, slider = 0.0..=200.0)]
        full_impulse: Option<f32>,
    },
    /// A body enters a sensor.
    Sensor {
        /// The sensor. With none, any.
        #[param(names = Bodies)]
        sensor: String,
        /// The body. With none, any.
        #[param(names = Bodies)]
        body: String,
    },
    /// A character's clip passes an event. Its strength is the clip's weight.
    Clip {
        /// Whose.
        #[param(names = Characters)]
        character: String,
        /// The event's name.
        #[param(names = Events)]
        event: String,
        /// It happens at the lowest of these bones, such as two feet. With none, at the character's origin.
        #[param(names = Bones)]
        bones: Vec<String>,
    },
}

/// One thing that a rule does.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum Deed {
    /// Starts an effect where it happened, or on its mount if it has one. A weaker occasion gives fewer particles.
    Play {
        /// Which.
        #[param(names = Effects)]
        effect: String,
        /// Keep the effect's own rotation. Otherwise it points away from the surface that was hit.
        upright: bool,
    },
    /// Takes the body that it happened to out of the world.
    RemoveBody,
}
