//! What is noted at each tick, for plots and for pausing.

use std::time::Instant;

use feelwright_runtime::particles::Tally;
use feelwright_runtime::physics::{self, Totals};
use feelwright_runtime::{Event, Phase, World};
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

#[derive(Clone, Debug)]
pub struct Record {
    pub tick: u64,
    pub totals: Totals,
    /// Of each of [`PHASES`], in the step that led here.
    pub milliseconds: [f32; PHASES.len()],
    /// Where each character is.
    pub roots: Vec<[f32; 3]>,
    /// Of each effect.
    pub particles: Vec<Tally>,
    /// Of the followed body.
    pub motion: Option<Motion>,
}

#[derive(Clone, Debug)]
pub struct Motion {
    pub position: [f32; 3],
    pub velocity: [f32; 3],
    /// What it began to touch or to overlap in that step, and the impulse.
    pub hits: Vec<(String, f32)>,
}

/// When play stops by itself.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Breakpoints {
    pub contact: bool,
    /// In metres a second.
    pub speed: Option<f32>,
}

impl Record {
    /// Times a step, which must call what it is given after each phase.
    pub fn time(step: impl FnOnce(&mut dyn FnMut(Phase))) -> [f32; PHASES.len()] {
        let (mut milliseconds, mut last) = ([0.0; PHASES.len()], Instant::now());
        step(&mut |phase| {
            let spent = std::mem::replace(&mut last, Instant::now()).elapsed().as_secs_f32() * 1e3;
            PHASES
                .iter()
                .position(|(it, _)| *it == phase)
                .into_iter()
                .for_each(|place| milliseconds[place] += spent);
        });
        milliseconds
    }

    pub fn new(world: &World, body: Option<&str>, milliseconds: [f32; PHASES.len()]) -> Self {
        let motion = body.and_then(|name| world.body(name)).map(|body| {
            let hits = world.events().iter().filter_map(|event| {
                let (Event::ContactBegin(touch) | Event::SensorEnter(touch)) = event else {
                    return None;
                };
                let other = touch.bodies[1 - touch.bodies.iter().position(|it| *it == body.handle)?];
                Some((world.body_name(other)?.to_owned(), touch.impulse))
            });
            Motion {
                position: body.status.pose.position,
                velocity: body.status.velocity,
                hits: hits.collect(),
            }
        });
        Self {
            tick: world.tick(),
            totals: world.physics().totals(),
            milliseconds,
            motion,
            particles: world.effects().map(|it| it.tally).collect(),
            roots: world.characters().map(|it| it.position).collect(),
        }
    }
}

impl Motion {
    pub fn speed(&self) -> f32 {
        Vec3::from(self.velocity).length()
    }
}

impl Breakpoints {
    /// What a body did to stop play, given its speed a tick ago.
    pub fn tripped(self, speed_before: f32, now: &Motion) -> Option<String> {
        let hit = now
            .hits
            .first()
            .filter(|_| self.contact)
            .map(|(other, _)| format!("hit {other}"));
        let limit = self
            .speed
            .filter(|limit| speed_before <= *limit && now.speed() > *limit);
        hit.or(limit.map(|limit| format!("passed {limit} m/s")))
    }
}
