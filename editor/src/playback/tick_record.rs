//! What is measured at each tick, for plots and for breakpoints.

use std::time::Instant;

use feelwright_runtime::particles::EmitterStats;
use feelwright_runtime::physics::{self, Totals};
use feelwright_runtime::{BodyView, CharacterHandle, Event, Phase, World};
use glam::Vec3;

/// The phases that are timed, with their names.
pub const PHASES: [(Phase, &str); 6] = [
    (Phase::Physics(physics::Phase::BroadPhase), "Broad"),
    (Phase::Physics(physics::Phase::NarrowPhase), "Narrow"),
    (Phase::Physics(physics::Phase::Solver), "Solver"),
    (Phase::Physics(physics::Phase::Aftermath), "Aftermath"),
    (Phase::Animation, "Animation"),
    (Phase::Particles, "Particles"),
];

/// The milliseconds that each of [`PHASES`] took.
pub type PhaseTimes = [f32; PHASES.len()];

/// What the visible panels need measured. The rest is not worked out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Instrumentation {
    /// The body whose motion is recorded, and which the breakpoints watch.
    pub body: Option<String>,
    pub breakpoints: Breakpoints,
    /// Whether the records of the ticks around the cursor are needed.
    pub history: bool,
    /// Whether the residuals of the solver's passes are needed.
    pub convergence: bool,
    /// Whether to find what keeps the followed body awake.
    pub awake_island: bool,
    /// Whether the frame needs the contacts, islands and bounds that some overlays draw.
    pub physics_debug: bool,
}

#[derive(Clone, Debug)]
pub struct TickRecord {
    pub tick: u64,
    pub totals: Totals,
    /// The times of the step that led to this tick.
    pub milliseconds: PhaseTimes,
    /// Each character's position.
    pub roots: Vec<(CharacterHandle, [f32; 3])>,
    /// Each effect's counts, in the scene's order.
    pub particles: Vec<EmitterStats>,
    /// How many copies each effect has dropped so far, in the same order.
    pub dropped_copies: Vec<u64>,
    /// The motion of the followed body.
    pub motion: Option<BodyMotion>,
}

#[derive(Clone, Debug)]
pub struct BodyMotion {
    pub position: [f32; 3],
    pub velocity: [f32; 3],
    /// The name of each body that it began to touch or to overlap in that step, with the impulse.
    pub hits: Vec<(String, f32)>,
}

/// What the followed body can do to make play pause by itself.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Breakpoints {
    /// Whether to pause when it begins a contact.
    pub contact: bool,
    /// A speed to pause on passing, in metres a second.
    pub speed: Option<f32>,
}

/// Times the phases of a step. `step` must call the function that it is given after each phase.
pub(super) fn time_phases(step: impl FnOnce(&mut dyn FnMut(Phase))) -> PhaseTimes {
    let mut milliseconds = PhaseTimes::default();
    let mut phase_start = Instant::now();
    step(&mut |phase| {
        let now = Instant::now();
        if let Some(index) = PHASES.iter().position(|(timed, _)| *timed == phase) {
            milliseconds[index] += (now - phase_start).as_secs_f32() * 1e3;
        }
        phase_start = now;
    });
    milliseconds
}

impl TickRecord {
    pub(super) fn new(world: &World, followed_body: Option<&str>, milliseconds: PhaseTimes) -> Self {
        let body = followed_body.and_then(|name| world.body(name));
        Self {
            tick: world.tick(),
            totals: world.physics().totals(),
            milliseconds,
            roots: world
                .characters()
                .map(|character| (character.handle, character.position))
                .collect(),
            particles: world.effects().map(|effect| effect.tally).collect(),
            dropped_copies: world.effects().map(|effect| effect.dropped_copies).collect(),
            motion: body.map(|body| BodyMotion::new(world, &body)),
        }
    }
}

impl BodyMotion {
    fn new(world: &World, body: &BodyView) -> Self {
        let hit_in = |event: &Event| {
            let (Event::ContactBegin(contact) | Event::SensorEnter(contact)) = event else {
                return None;
            };
            let own_side = contact.bodies.iter().position(|handle| *handle == body.handle)?;
            let other_name = world.body_name(contact.bodies[1 - own_side])?;
            Some((other_name.to_owned(), contact.impulse))
        };

        Self {
            position: body.status.pose.position,
            velocity: body.status.velocity,
            hits: world.events().iter().filter_map(hit_in).collect(),
        }
    }

    pub fn speed(&self) -> f32 {
        Vec3::from(self.velocity).length()
    }
}

impl Breakpoints {
    /// What a body did in the last step to hit a breakpoint, if anything.
    pub(super) fn check(self, speed_before: f32, motion: &BodyMotion) -> Option<String> {
        if self.contact
            && let Some((other, _)) = motion.hits.first()
        {
            return Some(format!("hit {other}"));
        }

        let limit = self.speed?;
        let has_passed = speed_before <= limit && motion.speed() > limit;
        has_passed.then(|| format!("passed {limit} m/s"))
    }
}
