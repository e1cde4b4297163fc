//! How high, how far, how fast and how long a character's moves are in a run.

use std::collections::BTreeMap;

use feelwright_runtime::moves::{MoveKind, MovementMode};
use feelwright_runtime::{CharacterView, Event, World};
use glam::{Vec3, Vec3Swizzles};

use super::character::Start;
use super::{Metric, MoveMetric, Reading};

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
    readings: BTreeMap<MoveMetric, Reading>,
}

impl MoveMeter {
    /// Gives up on the moves that are under way, for a character that has been placed or thrown.
    pub fn interrupt(&mut self) {
        self.rise = None;
        self.dash = None;
        self.ended_dash = None;
        self.climb = None;
        self.pound = None;
    }

    /// Takes in the tick that began at `start`.
    pub fn observe(&mut self, world: &World, character: &CharacterView, start: Start) {
        self.measure_ended_dash(world, character, start);
        for event in world.events() {
            if let Event::Move(made) = event
                && made.character == character.name
            {
                self.observe_event(world, character, made.kind, start);
            }
        }
        self.observe_rise(character, start);
        self.observe_climb(world, character);
        self.observe_speed(character, start);
    }

    fn observe_event(&mut self, world: &World, character: &CharacterView, kind: MoveKind, start: Start) {
        let position = Vec3::from(character.position);
        match kind {
            MoveKind::AirJump => self.rise = Some((MoveMetric::AirJumpHeight, start)),
            MoveKind::WallJump => self.rise = Some((MoveMetric::WallJumpHeight, start)),
            MoveKind::Bounce => self.rise = Some((MoveMetric::BounceHeight, start)),
            MoveKind::LedgeGrab => {
                self.climb = Some(Start {
                    tick: world.tick(),
                    position,
                })
            }
            MoveKind::Mantle => {
                _ = self.climb.get_or_insert(Start {
                    tick: world.tick(),
                    position,
                })
            }

            // A rise that one of these cuts short says nothing of its height.
            MoveKind::Dash => {
                self.rise = None;
                self.dash = Some(start);
            }
            MoveKind::Pound => {
                self.rise = None;
                self.pound = Some(start);
            }

            MoveKind::DashEnd => self.ended_dash = self.dash.take(),
            MoveKind::PoundLand => {
                if let Some(pound) = self.pound.take() {
                    self.keep_first(
                        MoveMetric::PoundTime,
                        character,
                        seconds_since(world, pound),
                        pound,
                        [pound.position, position],
                    );
                }
            }
            // The stances are measured by their speeds, and the rest are not measured.
            _ => {}
        }
    }

    /// A dash that ends inside a tick runs on for the rest of it. The tick after shows how fast, so that can be taken off.
    fn measure_ended_dash(&mut self, world: &World, character: &CharacterView, tick_start: Start) {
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
        self.keep_first(
            MoveMetric::DashDistance,
            character,
            distance,
            dash,
            [dash.position, end],
        );
    }

    /// A rise has its height in the first tick that gains no more.
    fn observe_rise(&mut self, character: &CharacterView, tick_start: Start) {
        let apex = tick_start.position;
        if let Some((metric, start)) = self.rise.take_if(|_| character.position[1] <= apex.y) {
            self.keep_first(
                metric,
                character,
                apex.y - start.position.y,
                start,
                [apex.with_y(start.position.y), apex],
            );
        } else if character.grounded {
            self.rise = None;
        }
    }

    /// A climb lasts from catching a ledge until standing on it.
    fn observe_climb(&mut self, world: &World, character: &CharacterView) {
        let is_on_ledge = matches!(character.mode(), MovementMode::Hang | MovementMode::Mantle);
        if let Some(start) = self.climb.take_if(|_| !is_on_ledge)
            && character.grounded
        {
            self.keep_first(
                MoveMetric::ClimbTime,
                character,
                seconds_since(world, start),
                start,
                [start.position, character.position.into()],
            );
        }
    }

    /// Keeps the greatest steady speed of the slide or of the stance. One that is still changing is left from before.
    fn observe_speed(&mut self, character: &CharacterView, start: Start) {
        let velocity = Vec3::from(character.velocity);
        let last_velocity = std::mem::replace(&mut self.last_velocity, velocity);
        let metric = match character.mode() {
            MovementMode::WallSlide => MoveMetric::WallSlideSpeed,
            MovementMode::Ground if character.is_crouched() => MoveMetric::CrouchSpeed,
            MovementMode::Ground if character.is_sprinting() => MoveMetric::SprintSpeed,
            MovementMode::Ground if character.is_strafing() => MoveMetric::StrafeSpeed,
            _ => return,
        };

        let speed_of = |velocity: Vec3| {
            if metric == MoveMetric::WallSlideSpeed {
                -velocity.y
            } else {
                velocity.xz().length()
            }
        };
        let speed = speed_of(velocity);
        let is_steady = (speed - speed_of(last_velocity)).abs() < STEADY_SPEED_CHANGE;
        let fastest = self.readings.get(&metric).map_or(0.0, |reading| reading.value);
        if is_steady && speed > fastest + STEADY_SPEED_CHANGE {
            self.readings.remove(&metric);
            self.keep_first(metric, character, speed, start, [character.position.into(); 2]);
        }
    }

    fn keep_first(&mut self, metric: MoveMetric, character: &CharacterView, value: f32, start: Start, ends: [Vec3; 2]) {
        let reading = || Reading::new(Metric::Move(metric), character.name, value, start.tick, ends);
        self.readings.entry(metric).or_insert_with(reading);
    }

    pub fn readings(&self) -> impl Iterator<Item = &Reading> {
        self.readings.values()
    }
}

fn seconds_since(world: &World, start: Start) -> f32 {
    (world.tick() - start.tick) as f32 * world.settings().tick_seconds()
}
