//! How high, how long and how far a character's plain and double jumps are, and how far it takes to stop.

use feelwright_runtime::moves::MoveKind;
use feelwright_runtime::{CharacterView, Event, World};
use glam::{Vec3, Vec3Swizzles};

use super::character::{Start, is_steered};
use super::flight::has_made;
use super::move_metric::MoveMetric;
use super::occurrence::{Interruption, OccurrenceLog};
use super::{Metric, MetricId, Occurrence, Outcome};

/// Slower than this over the ground, in metres a second, a character has stopped.
const STOPPED_SPEED: f32 = 1e-3;

/// Measures the jumps and the stops of one character.
#[derive(Default)]
pub(super) struct JumpMeter {
    jump: Option<Jump>,
    /// A jump from the ground that has gone on with air jumps, and with no other move.
    double_jump: Option<Jump>,
    /// When and where the stick was let go, while the character is slowing down.
    braking: Option<Start>,
}

/// A jump that has not landed yet.
#[derive(Clone, Copy)]
struct Jump {
    start: Start,
    /// The highest point so far.
    apex: Vec3,
}

impl JumpMeter {
    /// Takes in the tick that began at `start`.
    pub fn observe_jump(&mut self, world: &World, character: &CharacterView, start: Start, log: &mut OccurrenceLog) {
        let (name, position) = (character.name, Vec3::from(character.position));
        for jump in self.jump.iter_mut().chain(&mut self.double_jump) {
            if position.y > jump.apex.y {
                jump.apex = position;
            }
        }

        for event in world.events() {
            if matches!(event, Event::Jump(jump) if jump.character == name) {
                // A jump in the air or off a wall is no plain one.
                let kinds = [MoveKind::AirJump, MoveKind::WallJump];
                if !kinds.into_iter().any(|kind| has_made(world, character, kind)) {
                    self.cut_jump(name, Interruption::By("another jump", start.tick), log);
                    self.jump = Some(Jump { start, apex: position });
                }
            } else if let Event::Move(made) = event
                && made.character == name
                && let Some(cause) = spoiling_move(made.kind)
            {
                let double_jump = if made.kind == MoveKind::AirJump {
                    self.double_jump.take().or(self.jump)
                } else {
                    None
                };
                self.interrupt(name, Interruption::By(cause, start.tick), log);
                self.double_jump = double_jump;
            } else if matches!(event, Event::Land(landing) if landing.character == name) {
                if let Some(jump) = self.jump.take() {
                    jump.measure(world, name, position, log);
                }
                if let Some(jump) = self.double_jump.take() {
                    jump.measure_as_double(name, position, log);
                }
            }
        }
    }

    /// Braking begins when the stick is let go on the ground. Steering again, or leaving the ground, spoils it.
    pub fn observe_braking(
        &mut self,
        character: &CharacterView,
        was_steered: bool,
        start: Start,
        log: &mut OccurrenceLog,
    ) {
        if is_steered(character.stick) {
            self.cut_stop(character.name, Interruption::By("the stick", start.tick), log);
        } else if !character.grounded {
            self.cut_stop(character.name, Interruption::By("leaving the ground", start.tick), log);
        } else if self.braking.is_none() && was_steered {
            self.braking = Some(start);
        }

        let has_stopped = Vec3::from(character.velocity).xz().length() < STOPPED_SPEED;
        if let Some(start) = self.braking.take_if(|_| has_stopped) {
            let stop = Vec3::from(character.position);
            let distance = stop.xz().distance(start.position.xz());
            log.add(
                MetricId::new(Metric::StoppingDistance, character.name),
                Occurrence::measured(distance, start.tick, [start.position, stop]),
            );
        }
    }

    pub fn interrupt(&mut self, name: &str, interruption: Interruption, log: &mut OccurrenceLog) {
        self.cut_jump(name, interruption, log);
        self.cut_stop(name, interruption, log);
    }

    /// Ends a jump that will never land.
    pub fn fail(&mut self, name: &str, log: &mut OccurrenceLog) {
        self.give_up(name, log, |tick| {
            Outcome::Failed(format!("its jump at tick {tick} never lands"))
        });
    }

    fn cut_jump(&mut self, name: &str, interruption: Interruption, log: &mut OccurrenceLog) {
        self.give_up(name, log, |tick| Outcome::Skipped(interruption.reason("jump", tick)));
    }

    fn give_up(&mut self, name: &str, log: &mut OccurrenceLog, outcome_at: impl Fn(u64) -> Outcome) {
        let of_double_jump = [MoveMetric::DoubleJumpHeight, MoveMetric::DoubleJumpDistance].map(Metric::Move);
        for (jump, metrics) in [
            (self.jump.take(), &Metric::OF_JUMP[..]),
            (self.double_jump.take(), &of_double_jump[..]),
        ] {
            let Some(Jump { start, .. }) = jump else { continue };
            for metric in metrics {
                let occurrence = Occurrence::new(start.tick, outcome_at(start.tick));
                log.add(MetricId::new(*metric, name), occurrence);
            }
        }
    }

    fn cut_stop(&mut self, name: &str, interruption: Interruption, log: &mut OccurrenceLog) {
        if let Some(start) = self.braking.take() {
            let reason = interruption.reason("stop", start.tick);
            log.skip(MetricId::new(Metric::StoppingDistance, name), start.tick, reason);
        }
    }
}

impl Jump {
    fn measure(self, world: &World, name: &str, landing: Vec3, log: &mut OccurrenceLog) {
        let Self { start, apex } = self;
        let take_off = start.position;
        let height = apex.y - take_off.y;
        let seconds = (world.tick() - start.tick) as f32 * world.settings().tick_seconds();
        let distance = landing.xz().distance(take_off.xz());

        for (metric, value, ends) in [
            (Metric::JumpHeight, height, [apex.with_y(take_off.y), apex]),
            (Metric::AirTime, seconds, [apex; 2]),
            (Metric::JumpDistance, distance, [take_off, landing]),
        ] {
            log.add(
                MetricId::new(metric, name),
                Occurrence::measured(value, start.tick, ends),
            );
        }
    }

    fn measure_as_double(self, name: &str, landing: Vec3, log: &mut OccurrenceLog) {
        let Self { start, apex } = self;
        let take_off = start.position;
        let height = Occurrence::measured(apex.y - take_off.y, start.tick, [apex.with_y(take_off.y), apex]);
        log.add(MetricId::new(Metric::Move(MoveMetric::DoubleJumpHeight), name), height);

        let distance = Occurrence::measured(landing.xz().distance(take_off.xz()), start.tick, [take_off, landing]);
        log.add(
            MetricId::new(Metric::Move(MoveMetric::DoubleJumpDistance), name),
            distance,
        );
    }
}

/// What a move is called, if it makes the jump or the stop that it comes in something else than a plain one.
fn spoiling_move(kind: MoveKind) -> Option<&'static str> {
    Some(match kind {
        MoveKind::AirJump => "an air jump",
        MoveKind::WallJump => "a wall jump",
        MoveKind::WallSlide => "a wall slide",
        MoveKind::Dash | MoveKind::DashEnd => "a dash",
        MoveKind::LedgeGrab => "a ledge grab",
        MoveKind::Mantle => "a climb",
        MoveKind::Pound => "a ground pound",
        MoveKind::Bounce => "a bounce pad",
        // The stances and the rest leave a jump as it is.
        _ => return None,
    })
}
