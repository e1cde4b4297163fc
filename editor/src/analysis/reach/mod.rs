//! How far and how high a character's moves reach, found by playing them on a proving ground.
//!
//! Nothing is worked out from formulas, so the capsule's round end, coyote time, the graph's limits and the tick rate
//! all count as they do in the game.

mod limits;
mod pilot;
mod proving_ground;

use feelwright_runtime::moves::MovementMode;
use feelwright_runtime::{Button, Settings};
use glam::Vec2;

use self::limits::{Limit, highest_ledge, run_up, widest_gap};
use self::pilot::{Plan, fly};
use self::proving_ground::{BLOCK_SIZE, DASH_BUTTON, ProvingGround};
use super::metrics::{Metric, MetricId, MoveMetric, Reading};
use crate::util::Progress;

/// How far below its take-off a move's path is followed, in metres.
const PATH_DEPTH: f32 = 2.0;

/// A character whose reach is to be measured.
#[derive(Clone)]
pub struct ReachInputs {
    pub settings: Settings,
    pub character: String,
}

impl PartialEq for ReachInputs {
    /// An edit to the rest of the scene changes no reach.
    fn eq(&self, other: &Self) -> bool {
        let [one, two] = [self, other].map(|inputs| inputs.settings.scene());
        let has_same_tick = one.tick_rate == two.tick_rate && one.order == two.order;
        self.character == other.character
            && has_same_tick
            && one.characters.get(&self.character) == two.characters.get(&self.character)
    }
}

/// The reach of one character.
pub struct Reach {
    pub character: String,
    pub paths: Vec<ReachPath>,
    /// The widest gap and the highest ledge, as far as the character has them.
    pub readings: Vec<Reading>,
}

/// The way that the feet go in one move. X is ahead and Y is up, from where the move starts.
pub struct ReachPath {
    pub label: &'static str,
    pub points: Vec<Vec2>,
    /// The place that says how far the move reaches: its distance ahead or, if it has none, its height.
    pub mark: Vec2,
}

impl Reach {
    /// Measures a character's reach. A character with no controller has none.
    pub fn run(inputs: &ReachInputs, progress: &Progress<Self>) {
        if let Some(reach) = Self::measure(inputs, &|| !progress.is_cancelled()) {
            progress.publish(reach);
        }
    }

    /// `None` if `is_wanted` gave up.
    pub fn measure(inputs: &ReachInputs, is_wanted: &dyn Fn() -> bool) -> Option<Self> {
        let ReachInputs { settings, character } = inputs;
        let mut reach = Self {
            character: character.clone(),
            paths: Vec::new(),
            readings: Vec::new(),
        };
        let Some(ground) = &mut ProvingGround::new(settings, character, false) else {
            return Some(reach);
        };

        reach.add_single_moves(ground);
        let has_walls = settings.scene().characters.get(character)?.controller.wall.enabled;
        if has_walls && let Some(ground) = &mut ProvingGround::new(settings, character, true) {
            reach.add_wall_jump(ground);
        }

        if let Some(limit) = widest_gap(ground, is_wanted) {
            reach.add_limit(MoveMetric::WidestGap, "Widest gap", Vec2::X, limit);
        }
        if let Some(limit) = highest_ledge(ground) {
            reach.add_limit(MoveMetric::HighestLedge, "Highest ledge", Vec2::Y, limit);
        }
        is_wanted().then_some(reach)
    }

    pub fn reading(&self, metric_id: &MetricId) -> Option<&Reading> {
        self.readings.iter().find(|reading| reading.metric_id == *metric_id)
    }

    /// Adds each jump at full speed, with any air move at its apex, and a dash from rest.
    fn add_single_moves(&mut self, ground: &mut ProvingGround) {
        let controller = ground.controller().clone();
        let jump = Plan {
            jump_tick: Some(0),
            ..Plan::default()
        };
        let has_air_dashes = controller.dash.enabled && controller.dash.air_charges > 0;
        let moves = [
            ("Jump", true, false, jump),
            ("Sprint jump", controller.sprint.enabled, true, jump),
            (
                "Air jumps",
                controller.air_jumps > 0,
                false,
                Plan {
                    uses_air_jumps: true,
                    ..jump
                },
            ),
            (
                "Jump and dash",
                has_air_dashes,
                false,
                Plan {
                    uses_air_dashes: true,
                    ..jump
                },
            ),
        ];
        for (label, has_move, is_sprinting, plan) in moves {
            if has_move {
                run_up(ground, is_sprinting, controller.radius);
                self.add_flight(label, fly(ground, plan, -PATH_DEPTH));
            }
        }

        if controller.dash.enabled {
            let start = Vec2::X * (1.0 - BLOCK_SIZE);
            ground.start_at(start);
            ground.press(DASH_BUTTON);
            ground.step();
            while ground.runner().mode() == MovementMode::Dash {
                ground.step();
            }
            let mark = ground.position() - start;
            self.paths.push(ReachPath {
                label: "Dash",
                points: vec![Vec2::ZERO, mark],
                mark,
            });
        }
    }

    /// Adds a jump off the platform's end face, with the stick held away from it.
    fn add_wall_jump(&mut self, ground: &mut ProvingGround) {
        ground.start_at(Vec2::new(ground.controller().radius + 0.02, -BLOCK_SIZE / 4.0));
        ground.steer(-Vec2::X);
        ground.step();

        let floor = ground.position().y - PATH_DEPTH;
        ground.press(Button::Jump);
        self.add_flight("Wall jump", fly(ground, Plan::default(), floor));
    }

    /// Adds a path, marked where it comes back down to the height at which it began.
    fn add_flight(&mut self, label: &'static str, mut points: Vec<Vec2>) {
        let start = points[0];
        for point in &mut points {
            *point -= start;
        }
        if let Some(distance) = last_crossing(&points, 0.0) {
            let mark = Vec2::X * distance;
            self.paths.push(ReachPath { label, points, mark });
        }
    }

    /// Adds a limit that is measured along an axis, from the platform's edge or from the foot of the wall.
    fn add_limit(&mut self, metric: MoveMetric, label: &'static str, axis: Vec2, limit: Limit) {
        self.readings.push(Reading {
            metric_id: MetricId::new(Metric::Move(metric), &self.character),
            value: limit.value,
            tick: 0,
            figures: Vec::new(),
        });
        self.paths.push(ReachPath {
            label,
            points: limit.path.into_iter().filter(|point| point.x >= 0.0).collect(),
            mark: axis * limit.value,
        });
    }
}

/// The widest gap or the highest ledge of one of a scene's characters.
pub(super) fn measure_one(
    settings: &Settings,
    character: &str,
    metric: MoveMetric,
    is_wanted: &dyn Fn() -> bool,
) -> Option<f32> {
    let ground = &mut ProvingGround::new(settings, character, false)?;
    let limit = if metric == MoveMetric::WidestGap {
        widest_gap(ground, is_wanted)
    } else {
        highest_ledge(ground)
    };
    limit.map(|limit| limit.value)
}

/// The X at which a path last comes down through a height.
fn last_crossing(path: &[Vec2], height: f32) -> Option<f32> {
    let [above, below] = path
        .array_windows()
        .rfind(|[above, below]| above.y >= height && below.y < height)?;
    Some(above.lerp(*below, (above.y - height) / (above.y - below.y)).x)
}
