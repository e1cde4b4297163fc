//! The widest gap and the highest ledge that all of a character's moves together can reach.
//!
//! First the timing is searched for the flight that goes furthest, or highest. Then the block is put in that flight's
//! way, and moved in from too far until the character ends up standing on it.

use feelwright_runtime::Snapshot;
use feelwright_runtime::moves::JumpArc;
use glam::Vec2;

use super::pilot::{Plan, fly, was_given_up};
use super::proving_ground::{BLOCK_SIZE, ProvingGround, SPRINT_BUTTON};

/// The block is first moved in from too far by this many metres, and then by `STRIDE_GROWTH` times more each time.
const FIRST_STRIDE: f32 = 0.1;
const STRIDE_GROWTH: f32 = 1.2;

/// How often the last stride is halved. That finds a place in 0.5 m to a millimetre.
const BISECTIONS: usize = 9;

/// How many values of a plan's timing are tried in each pass, at most.
const CANDIDATES: u32 = 10;

/// A jump is tried from this many seconds before the character would leave the platform.
const EARLIEST_JUMP: f32 = 0.15;

/// A run-up lasts this many seconds longer than it takes to reach full speed.
const RUN_UP_MARGIN: f32 = 0.5;

/// The longest run-up, in seconds.
const MAX_RUN_UP: f32 = 30.0;

/// The feet count as on top of the block within this distance, in metres.
const TOP_TOLERANCE: f32 = 0.005;

/// The wall of a ledge is put this many metres in front of the capsule.
const WALL_GAP: f32 = 0.02;

/// A limit, with the path that reaches it.
pub(super) struct Limit {
    pub value: f32,
    pub path: Vec<Vec2>,
}

/// Runs from rest until the character is at full speed, and `distance` short of the platform's edge.
pub(super) fn run_up(ground: &mut ProvingGround, is_sprinting: bool, distance: f32) {
    let controller = ground.controller();
    let speed = if is_sprinting {
        controller.sprint.speed
    } else {
        controller.top_speed
    };
    let seconds = controller.time_to_top * (speed / controller.top_speed).max(1.0) + RUN_UP_MARGIN;
    ground.start_at(Vec2::new(-(distance + speed * seconds).min(BLOCK_SIZE - 1.0), 0.0));

    ground.steer(Vec2::X);
    if is_sprinting {
        ground.press(SPRINT_BUTTON);
    }
    for _ in 0..ground.ticks(MAX_RUN_UP) {
        if ground.position().x >= -distance {
            break;
        }
        ground.step();
    }
}

/// The widest gap between two level platforms. `None` if the character cannot run or does not come down, or if
/// `is_wanted` gave up.
pub(super) fn widest_gap(ground: &mut ProvingGround, is_wanted: &dyn Fn() -> bool) -> Option<Limit> {
    let controller = ground.controller().clone();
    let is_sprinting = controller.sprint.enabled && controller.sprint.speed > controller.top_speed;
    let speed = if is_sprinting {
        controller.sprint.speed
    } else {
        controller.top_speed
    };
    let dash_distance = if controller.dash.enabled {
        controller.dash.distance
    } else {
        0.0
    };
    run_up(ground, is_sprinting, 2.0 * EARLIEST_JUMP * speed + dash_distance);

    // The far edge can still be caught from this far below it.
    let hands = if controller.ledge.enabled {
        controller.ledge.hand_height
    } else {
        0.0
    };
    let catch_depth = hands.max(controller.radius).max(controller.foot_correction);
    let mut search = GapSearch {
        start: ground.world().snapshot(),
        ground,
        catch_depth,
    };

    // Try a plain run-up, and ones that dash from half a dash before the edge and from the edge itself.
    let plain = search.path(Plan::default());
    let tick_at = |x: f32| plain.iter().rposition(|point| point.x <= x).map(|tick| tick as u32);
    if plain.iter().all(|point| point.x <= 0.0) {
        return None;
    }
    let mut openings = vec![None];
    if controller.dash.enabled {
        openings.extend([tick_at(-dash_distance / 2.0), tick_at(0.0)]);
    }
    let mut plans = Vec::new();
    for dash_tick in openings {
        plans.push(search.best_plan(dash_tick));
        if !is_wanted() {
            return None;
        }
    }
    let (plan, range) = plans.into_iter().max_by(|one, other| one.1.total_cmp(&other.1))?;

    if range.is_infinite() {
        return None;
    }

    let GapSearch { ground, start, .. } = search;
    greatest_success(range + controller.radius + 1.0, |gap| {
        ground.restore(&start);
        ground.place_block(Vec2::X * gap);
        let path = fly(ground, plan, -catch_depth - 1.0);
        ends_on_block(&path, Vec2::X * gap).then_some(path)
    })
}

/// The highest ledge, from standing against its wall or from a run-up. `None` if the character does not come down.
pub(super) fn highest_ledge(ground: &mut ProvingGround) -> Option<Limit> {
    let controller = ground.controller().clone();
    let plan = Plan {
        jump_tick: Some(0),
        uses_air_jumps: true,
        uses_air_dashes: controller.planar && controller.dash.vertical,
        dash_angle: 90.0,
        ..Plan::default()
    };
    let ledge = &controller.ledge;
    let above_feet = [
        ledge.hand_height,
        ledge.mantle_height,
        controller.foot_correction,
        controller.step_height,
        controller.radius,
    ];
    let most_above_feet = above_feet.into_iter().fold(0.0, f32::max);

    let mut limits = Vec::new();
    for has_run_up in [false, true] {
        if has_run_up {
            run_up(ground, false, BLOCK_SIZE / 4.0);
        } else {
            ground.start_at(Vec2::X * (-BLOCK_SIZE / 2.0));
        }
        let start = ground.world().snapshot();
        let feet = ground.position();

        // A flight with nothing in its way shows how high the feet get. A run-up is timed to meet the wall there.
        let unaided = fly(ground, plan, -1.0);
        if was_given_up(ground, &unaided) {
            return None;
        }
        let apex = unaided.into_iter().max_by(|one, other| one.y.total_cmp(&other.y))?;
        let face = controller.radius + WALL_GAP + if has_run_up { apex.x } else { feet.x };

        limits.extend(greatest_success(apex.y + most_above_feet + FIRST_STRIDE, |height| {
            let edge = Vec2::new(face, height);
            ground.restore(&start);
            ground.place_block(edge);
            let path = fly(ground, plan, -1.0);
            let foot_of_wall = Vec2::X * (face - controller.radius - WALL_GAP);
            ends_on_block(&path, edge).then(|| path.iter().map(|point| *point - foot_of_wall).collect())
        }));
    }
    limits
        .into_iter()
        .max_by(|one, other| one.value.total_cmp(&other.value))
}

/// Whether a path's end stands on a block whose near top edge is at a place.
fn ends_on_block(path: &[Vec2], edge: Vec2) -> bool {
    path.last()
        .is_some_and(|end| end.x >= edge.x && end.y >= edge.y - TOP_TOLERANCE)
}

/// The greatest value under `most` for which an attempt succeeds and gives a path.
///
/// A flight that is timed for a far block can fail on a nearer one, so the search comes down from above.
fn greatest_success(most: f32, mut attempt: impl FnMut(f32) -> Option<Vec<Vec2>>) -> Option<Limit> {
    let mut failure = most;
    let mut stride = FIRST_STRIDE;
    let mut best = loop {
        let value = (failure - stride).max(0.0);
        match attempt(value) {
            Some(path) => break Limit { value, path },
            None if value <= 0.0 => return None,
            None => failure = value,
        }
        stride *= STRIDE_GROWTH;
    };

    for _ in 0..BISECTIONS {
        let value = failure.midpoint(best.value);
        match attempt(value) {
            Some(path) => best = Limit { value, path },
            None => failure = value,
        }
    }
    Some(best)
}

/// A search for the plan that flies furthest from the platform's edge, with nothing to land on.
struct GapSearch<'a> {
    ground: &'a mut ProvingGround,
    /// The character near the end of its run-up.
    start: Snapshot,
    catch_depth: f32,
}

impl GapSearch<'_> {
    fn path(&mut self, plan: Plan) -> Vec<Vec2> {
        self.ground.restore(&self.start);
        fly(self.ground, plan, -self.catch_depth)
    }

    /// How far past the edge a plan's flight last is at the depth from which a ledge can be caught. It is
    /// infinite for a flight that does not come down.
    fn range(&mut self, plan: Plan) -> f32 {
        let depth = -self.catch_depth;
        let path = self.path(plan);
        let is_still_up = path.last().is_some_and(|end| end.x > 0.0 && end.y >= depth);
        if is_still_up && was_given_up(self.ground, &path) {
            return f32::INFINITY;
        }
        super::last_crossing(&path, depth).unwrap_or(0.0)
    }

    /// Improves one part of the plan at a time. Returns the best plan that opens with a given dash, and its range.
    fn best_plan(&mut self, dash_tick: Option<u32>) -> (Plan, f32) {
        let controller = self.ground.controller().clone();
        let unjumped = Plan {
            dash_tick,
            ..Plan::default()
        };

        // The jump can come from just before the edge until the capsule has rolled off it and coyote time is over.
        let path = self.path(unjumped);
        let tick_where =
            |holds: &dyn Fn(Vec2) -> bool| path.iter().position(|point| holds(*point)).unwrap_or(path.len()) as u32;
        let first = tick_where(&|point| point.x > 0.0).saturating_sub(self.ground.ticks(EARLIEST_JUMP));
        let last =
            tick_where(&|point| point.y < -controller.radius / 2.0) + self.ground.ticks(controller.coyote_time) + 2;
        let stride = last.saturating_sub(first).div_ceil(CANDIDATES).max(1);

        let mut plan = Plan {
            jump_tick: Some(first),
            uses_air_jumps: true,
            uses_air_dashes: true,
            ..unjumped
        };
        let jump_ticks = (first..=last).step_by(stride as usize);
        plan = self.best_of(
            plan,
            jump_ticks.map(|tick| Plan {
                jump_tick: Some(tick),
                ..plan
            }),
        );

        // Air moves are worth making at any speed up to about that of a jump's landing.
        if controller.air_jumps > 0 || (controller.dash.enabled && controller.dash.air_charges > 0) {
            let arc = JumpArc::of(&controller);
            let fastest = (2.0 * arc.fall_gravity * (controller.jump_height + self.catch_depth)).sqrt();
            let speeds = (1..=CANDIDATES).map(|step| fastest * step as f32 / CANDIDATES as f32);
            plan = self.best_of(plan, speeds.map(|fall_speed| Plan { fall_speed, ..plan }));
        }
        if controller.planar && controller.dash.enabled && controller.dash.vertical {
            plan = self.best_of(
                plan,
                [Plan {
                    dash_angle: 45.0,
                    ..plan
                }]
                .into_iter(),
            );
        }

        let best_tick = plan.jump_tick.unwrap_or(first);
        let neighbours = best_tick.saturating_sub(stride)..=best_tick + stride;
        plan = self.best_of(
            plan,
            neighbours.map(|tick| Plan {
                jump_tick: Some(tick),
                ..plan
            }),
        );
        (plan, self.range(plan))
    }

    fn best_of(&mut self, present: Plan, others: impl Iterator<Item = Plan>) -> Plan {
        let mut best = present;
        let mut best_range = self.range(present);
        for plan in others.filter(|plan| *plan != present) {
            let range = self.range(plan);
            if range > best_range {
                best = plan;
                best_range = range;
            }
        }
        best
    }
}
