//! How high, how far, how fast and how long a character's moves are in a run.

use feelwright_runtime::moves::{MoveKind, MovementMode};
use feelwright_runtime::{CharacterView, Event, World};
use glam::{Vec3, Vec3Swizzles};

use super::character::Start;
use super::occurrence::{Interruption, OccurrenceLog};
use super::{Metric, MetricId, MoveMetric, Occurrence};

/// A speed is steady if it changes by less than this in a tick, in metres a second.
const STEADY_SPEED_CHANGE: f32 = 2e-3;

/// Measures the moves of one character.
#[derive(Default)]
pub(super) struct MoveMeter {
    /// An air jump, a wall jump or a bounce that has not reached its apex, and which of those it is.
    rise: Option<(MoveMetric, Start)>,
    dash: Option<Start>,
    /// A dash that ended in the tick before.
    ended_dash: Option<Start>,
    climb: Option<Start>,
    pound: Option<Start>,
    last_velocity: Vec3,
    stretch: Option<Stretch>,
}

/// An unbroken stay in a stance, or a slide down a wall.
struct Stretch {
    metric: MoveMetric,
    tick: u64,
    /// Its greatest steady speed so far.
    fastest: Option<Occurrence>,
}

impl MoveMeter {
    /// Gives up on the moves that are under way.
    pub fn interrupt(&mut self, name: &str, interruption: Interruption, log: &mut OccurrenceLog) {
        self.cut_rise(name, interruption, log);
        for (metric, under_way) in [
            (MoveMetric::DashDistance, &mut self.dash),
            (MoveMetric::DashDistance, &mut self.ended_dash),
            (MoveMetric::ClimbTime, &mut self.climb),
            (MoveMetric::PoundTime, &mut self.pound),
        ] {
            if let Some(start) = under_way.take() {
                skip(metric, name, start, interruption, log);
            }
        }
    }

    /// Takes in the tick that began at `start`.
    pub fn observe(&mut self, world: &World, character: &CharacterView, start: Start, log: &mut OccurrenceLog) {
        self.measure_ended_dash(world, character, start, log);
        for event in world.events() {
            if let Event::Move(made) = event
                && made.character == character.name
            {
                self.observe_event(world, character, made.kind, start, log);
            }
        }
        self.observe_rise(character, start, log);
        self.observe_climb(world, character, log);
        self.observe_speed(character, start, log);
    }

    fn observe_event(
        &mut self,
        world: &World,
        character: &CharacterView,
        kind: MoveKind,
        start: Start,
        log: &mut OccurrenceLog,
    ) {
        let name = character.name;
        let now = Start {
            tick: world.tick(),
            position: character.position.into(),
        };

        // A rise that another move cuts short says nothing of its height.
        let mut replace_rise = |cause: &'static str, metric: Option<MoveMetric>| {
            self.cut_rise(name, Interruption::By(cause, start.tick), log);
            self.rise = metric.map(|metric| (metric, start));
        };

        match kind {
            MoveKind::AirJump => replace_rise("an air jump", Some(MoveMetric::AirJumpHeight)),
            MoveKind::WallJump => replace_rise("a wall jump", Some(MoveMetric::WallJumpHeight)),
            MoveKind::Bounce => replace_rise("a bounce pad", Some(MoveMetric::BounceHeight)),
            MoveKind::LedgeGrab => self.climb = Some(now),
            MoveKind::Mantle => _ = self.climb.get_or_insert(now),
            MoveKind::Dash => {
                replace_rise("a dash", None);
                self.dash = Some(start);
            }
            MoveKind::Pound => {
                replace_rise("a ground pound", None);
                self.pound = Some(start);
            }

            MoveKind::DashEnd => self.ended_dash = self.dash.take(),
            MoveKind::PoundLand => {
                if let Some(pound) = self.pound.take() {
                    let ends = [pound.position, now.position];
                    let occurrence = Occurrence::measured(seconds_since(world, pound), pound.tick, ends);
                    log.add(id_of(MoveMetric::PoundTime, name), occurrence);
                }
            }
            // The stances are measured by their speeds, and the rest are not measured.
            _ => {}
        }
    }

    fn cut_rise(&mut self, name: &str, interruption: Interruption, log: &mut OccurrenceLog) {
        if let Some((metric, start)) = self.rise.take() {
            skip(metric, name, start, interruption, log);
        }
    }

    /// A dash that ends inside a tick runs on for the rest of it. The tick after shows how fast, so that can be taken off.
    fn measure_ended_dash(
        &mut self,
        world: &World,
        character: &CharacterView,
        tick_start: Start,
        log: &mut OccurrenceLog,
    ) {
        let Some(dash) = self.ended_dash.take() else { return };
        let seconds = (tick_start.tick - dash.tick) as f32 * world.settings().tick_seconds();
        let overrun = (seconds - character.authored.controller.dash.duration).max(0.0);

        let mut end = tick_start.position;
        if character.mode() != MovementMode::Dash && overrun < world.settings().tick_seconds() {
            end -= Vec3::from(character.velocity).with_y(0.0) * overrun;
        }

        // On the ground, a dash's distance is as seen from above.
        let way = end - dash.position;
        let distance = if character.grounded {
            way.xz().length()
        } else {
            way.length()
        };
        let occurrence = Occurrence::measured(distance, dash.tick, [dash.position, end]);
        log.add(id_of(MoveMetric::DashDistance, character.name), occurrence);
    }

    /// A rise has its height in the first tick that gains no more.
    fn observe_rise(&mut self, character: &CharacterView, tick_start: Start, log: &mut OccurrenceLog) {
        let apex = tick_start.position;
        if let Some((metric, start)) = self.rise.take_if(|_| character.position[1] <= apex.y) {
            let ends = [apex.with_y(start.position.y), apex];
            let occurrence = Occurrence::measured(apex.y - start.position.y, start.tick, ends);
            log.add(id_of(metric, character.name), occurrence);
        } else if character.grounded {
            self.cut_rise(character.name, Interruption::By("a landing", tick_start.tick), log);
        }
    }

    /// A climb lasts from catching a ledge until standing on it.
    fn observe_climb(&mut self, world: &World, character: &CharacterView, log: &mut OccurrenceLog) {
        let is_on_ledge = matches!(character.mode(), MovementMode::Hang | MovementMode::Mantle);
        let Some(start) = self.climb.take_if(|_| !is_on_ledge) else {
            return;
        };
        if character.grounded {
            let ends = [start.position, character.position.into()];
            let occurrence = Occurrence::measured(seconds_since(world, start), start.tick, ends);
            log.add(id_of(MoveMetric::ClimbTime, character.name), occurrence);
        } else {
            let interruption = Interruption::By("letting go", world.tick() - 1);
            skip(MoveMetric::ClimbTime, character.name, start, interruption, log);
        }
    }

    /// Keeps the greatest steady speed of the slide or of the stance. One that is still changing is left from before.
    fn observe_speed(&mut self, character: &CharacterView, start: Start, log: &mut OccurrenceLog) {
        let velocity = Vec3::from(character.velocity);
        let last_velocity = std::mem::replace(&mut self.last_velocity, velocity);
        let metric = match character.mode() {
            MovementMode::WallSlide => MoveMetric::WallSlideSpeed,
            MovementMode::Ground if character.is_crouched() => MoveMetric::CrouchSpeed,
            MovementMode::Ground if character.is_sprinting() => MoveMetric::SprintSpeed,
            MovementMode::Ground if character.is_strafing() => MoveMetric::StrafeSpeed,
            _ => return self.end_stretch(character.name, log),
        };
        if self.stretch.as_ref().is_some_and(|stretch| stretch.metric != metric) {
            self.end_stretch(character.name, log);
        }
        let stretch = self.stretch.get_or_insert(Stretch {
            metric,
            tick: start.tick,
            fastest: None,
        });

        let speed_of = |velocity: Vec3| {
            if metric == MoveMetric::WallSlideSpeed {
                -velocity.y
            } else {
                velocity.xz().length()
            }
        };
        let speed = speed_of(velocity);
        let is_steady = (speed - speed_of(last_velocity)).abs() < STEADY_SPEED_CHANGE;
        let fastest = stretch.fastest.as_ref().and_then(Occurrence::value).unwrap_or(0.0);
        if is_steady && speed > fastest + STEADY_SPEED_CHANGE {
            stretch.fastest = Some(Occurrence::measured(speed, start.tick, [character.position.into(); 2]));
        }
    }

    /// Logs the speed of the slide or the stance that has just ended.
    pub fn end_stretch(&mut self, name: &str, log: &mut OccurrenceLog) {
        let Some(Stretch { metric, tick, fastest }) = self.stretch.take() else {
            return;
        };
        match fastest {
            Some(fastest) => log.add(id_of(metric, name), fastest),
            None => {
                let reason = format!("its {} at tick {tick} never reaches a steady speed", metric.noun());
                log.skip(id_of(metric, name), tick, reason);
            }
        }
    }
}

fn id_of(metric: MoveMetric, character: &str) -> MetricId {
    MetricId::new(Metric::Move(metric), character)
}

fn skip(metric: MoveMetric, character: &str, start: Start, interruption: Interruption, log: &mut OccurrenceLog) {
    let reason = interruption.reason(metric.noun(), start.tick);
    log.skip(id_of(metric, character), start.tick, reason);
}

fn seconds_since(world: &World, start: Start) -> f32 {
    (world.tick() - start.tick) as f32 * world.settings().tick_seconds()
}
