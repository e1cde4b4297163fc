//! What a scene does when something happens in it.

use feelwright_params::Param;

/// Something to do whenever something happens.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Rule {
    /// What sets it off.
    pub when: RuleTrigger,
    /// What is done then, in order.
    pub then: Vec<RuleAction>,
}

/// What sets a rule off. Each has a place, a direction, and a strength from 0 to 1.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum RuleTrigger {
    /// A body begins to touch another.
    Contact {
        /// The body, or a character. With none, any.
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
    /// A character jumps.
    Jump {
        /// Who.
        #[param(names = Characters)]
        character: String,
    },
    /// A character lands.
    Land {
        /// Who.
        #[param(names = Characters)]
        character: String,
        /// The speed at which it has its full strength.
        #[param(default = 8.0, unit = "m/s", range = 0.001..=1000.0, slider = 0.1..=20.0)]
        full_speed: f32,
    },
    /// A character is knocked over, by a body or by a rule's push.
    Knocked {
        /// Who.
        #[param(names = Characters)]
        character: String,
        /// It happens at the lowest of these bones. With none, at the character's origin.
        #[param(names = Bones)]
        bones: Vec<String>,
    },
}

/// One thing that a rule does.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum RuleAction {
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
    /// Throws bodies away from it, and knocks ragdolls over. A character's own blow throws them the way that it faces.
    Push {
        /// How far it reaches. Within half of that it has its full effect.
        #[param(default = 2.0, unit = "m", range = 0.001..=1e4, slider = 0.1..=6.0)]
        radius: f32,
        /// The speed that it gives, whatever they weigh.
        #[param(default = 5.0, unit = "m/s", range = 0.0..=1000.0, slider = 0.0..=15.0)]
        speed: f32,
        /// The share of that speed which it adds upwards.
        #[param(default = 0.3, range = -10.0..=10.0, slider = 0.0..=1.0)]
        lift: f32,
    },
    /// Holds the whole world still for a moment, so that a blow feels heavy.
    HitStop {
        /// How long.
        #[param(default = 0.08, unit = "s", range = 0.0..=10.0, slider = 0.0..=0.3)]
        duration: f32,
    },
    /// Shakes the camera.
    Shake {
        /// How far, at first.
        #[param(default = 0.08, unit = "m", range = 0.0..=100.0, slider = 0.0..=0.4)]
        size: f32,
        /// How long it takes to die away.
        #[param(default = 0.35, unit = "s", range = 0.0..=100.0, slider = 0.0..=1.5)]
        duration: f32,
        /// How fast.
        #[param(default = 14.0, unit = "Hz", range = 0.0..=1000.0, slider = 1.0..=30.0)]
        frequency: f32,
    },
}
