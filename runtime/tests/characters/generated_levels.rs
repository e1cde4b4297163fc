//! What holds of the controller on any level: it is never inside a solid, never faster than it was asked to be, at
//! rest when it is blocked, and never stuck. Levels and inputs come from a seed, which each failure names.

use std::collections::HashSet;
use std::f32::consts::TAU;

use feelwright_math::Rng;
use feelwright_runtime::moves::{MoveKind, MovementMode};
use feelwright_runtime::physics::{BodyKind, Filter, Pose, QueryShape, Shape};
use feelwright_runtime::{Button, Event};
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use crate::common::{assert_above, assert_below};
use crate::game::{Game, HERO};
use crate::level::{Block, Level};

const SEEDS: u64 = 24;
const TICK_RATES: [u32; 4] = [30, 60, 120, 240];
const TOP_SPEED: f32 = 4.0;

/// The height of the capsule's centre above the feet.
const CENTRE: Vec3 = Vec3::new(0.0, 0.91, 0.0);

/// The seconds on the ground after which the speed of a fall or of an earlier stick is gone.
const SETTLING_TIME: f32 = 0.6;

/// The height of the crouched capsule's centre above the feet.
const CROUCHED_CENTRE: Vec3 = Vec3::new(0.0, 0.61, 0.0);

/// The speed of the default dash and of the default ground pound, which no other move comes near.
const FASTEST_MOVE: f32 = 20.0;

/// Switches on every move, with its defaults.
const EVERY_MOVE: [&str; 15] = [
    "air_jumps=1",
    "apex_hang=0.1",
    "climb_kept=1.0",
    "time_to_turn=0.15",
    "air_braking=0.3",
    "head_correction=0.2",
    "foot_correction=0.4",
    "step_smoothing=0.15",
    "dash.enabled=true",
    "wall.enabled=true",
    "sprint.enabled=true",
    "crouch.enabled=true",
    "ledge.enabled=true",
    "pound.enabled=true",
    "strafe.enabled=true",
];

/// Stairs that go up along Z, beside a wall that closes in on them.
fn stairs(rng: &mut Rng) -> Vec<Block> {
    let rise = rng.between(0.08, 0.33);
    let depth = rng.between(0.25, 0.5);
    let mut blocks = vec![Block {
        yaw: rng.between(-10.0, 0.0),
        ..Block::new([0.1, 6.0, 12.0], [0.45, 3.0, 0.0])
    }];
    for stair in 0..5_u8 {
        let stair = f32::from(stair);
        blocks.push(Block::new(
            [6.0, rise, 4.0],
            [0.0, rise * (stair + 0.5), 2.5 + depth * stair],
        ));
    }
    blocks
}

/// Ledges, walls, ramps and overhangs, round a clear space at the origin.
fn boxes(rng: &mut Rng) -> Vec<Block> {
    let mut blocks = Vec::new();
    for _ in 0..8 {
        let size = Vec3::new(rng.between(0.1, 3.0), rng.between(0.1, 2.0), rng.between(0.1, 3.0));
        let distance = size.length() / 2.0 + rng.between(0.35, 1.0);
        let position = Quat::from_rotation_y(rng.between(-1.8, 1.8)) * Vec3::Z * distance;
        blocks.push(Block {
            size,
            position: position.with_y(rng.between(-0.3, 1.5)),
            pitch: if rng.unit() < 0.5 {
                0.0
            } else {
                rng.between(-90.0, 90.0)
            },
            yaw: rng.between(0.0, 360.0),
        });
    }
    blocks
}

/// A floor with one kind of obstacle on it.
fn terrain(rng: &mut Rng) -> Vec<Block> {
    let mut blocks = match rng.below(3) {
        0 => stairs(rng),
        1 => boxes(rng),
        _ => Block::corner(rng.between(22.0, 179.0)).to_vec(),
    };
    blocks.push(Block::floor());
    blocks
}

/// A game that is checked after every tick.
struct Trial {
    game: Game,
    seed: u64,
    tick_rate: u32,
    /// The capsule, less 2 mm all round.
    core: QueryShape,
    crouched_core: QueryShape,
    /// Leaves the hero's own capsule out of queries.
    filter: Filter,
    is_crushed: bool,
}

impl Trial {
    fn new(seed: u64, level: Level) -> Self {
        Self::with_controller(seed, level, &[])
    }

    /// Each of `fields` is a `FIELD=VALUE` of the hero's controller.
    fn with_controller(seed: u64, level: Level, fields: &[&str]) -> Self {
        let tick_rate = TICK_RATES[seed as usize % TICK_RATES.len()];
        let overrides: Vec<_> = fields
            .iter()
            .map(|field| format!("characters.{HERO}.controller.{field}"))
            .collect();
        let game = level.start(tick_rate, &overrides.iter().map(String::as_str).collect::<Vec<_>>());
        let [core, crouched_core] =
            [1.2, 0.6].map(|length| QueryShape::new(&Shape::Capsule { radius: 0.298, length }).unwrap());

        let everything = Filter::default();
        let overlaps = game
            .world
            .physics()
            .overlaps(&core, Pose::at(CENTRE.into()), &everything);
        let mut filter = Filter::default();
        filter.except = overlaps
            .map(|hit| hit.body)
            .filter(|&body| game.world.body_name(body) == Some(HERO))
            .collect();

        Self {
            game,
            seed,
            tick_rate,
            core,
            crouched_core,
            filter,
            is_crushed: false,
        }
    }

    fn name(&self, what: &str) -> String {
        let position = self.game.position();
        format!(
            "{what} (seed {}, tick {}, at {position})",
            self.seed,
            self.game.world.tick()
        )
    }

    fn ticks(&self, seconds: f32) -> usize {
        (seconds * self.tick_rate as f32) as usize
    }

    /// The hero's position in the frame of the body called `deck`, or in the world if there is none.
    fn position(&self) -> Vec3 {
        let Some(deck) = self.game.world.body("deck") else {
            return self.game.position();
        };
        let pose = deck.status.pose;
        Quat::from_array(pose.rotation).inverse() * (self.game.position() - Vec3::from(pose.position))
    }

    /// Steps, and checks that the hero is in no solid but one that has crushed it, and has gone through no static one.
    fn step(&mut self) {
        let feet = self.game.position();
        let was_crouched = self.game.hero().is_crouched();
        self.game.step(1);
        let is_crouched = self.game.hero().is_crouched();
        let start = feet
            + if was_crouched || is_crouched {
                CROUCHED_CENTRE
            } else {
                CENTRE
            };
        let (core, centre) = if is_crouched {
            (&self.crouched_core, CROUCHED_CENTRE)
        } else {
            (&self.core, CENTRE)
        };
        let end = self.game.position() + centre;

        let world = &self.game.world;
        let physics = world.physics();
        let is_static = |body| physics.blueprint(body).unwrap().body().kind == BodyKind::Static;
        self.is_crushed |= world.events().iter().any(|event| matches!(event, Event::Crushed(_)));
        let is_solid = |body| !physics.blueprint(body).unwrap().body().one_way;
        let overlaps = physics.overlaps(core, Pose::at(end.into()), &self.filter);
        for overlap in overlaps.filter(|overlap| is_solid(overlap.body)) {
            let is_excused = self.is_crushed && !is_static(overlap.body);
            assert!(is_excused, "{}: {overlap:?}", self.name("inside a solid"));
        }

        let crossing = physics.cast_ray(start.into(), (end - start).into(), &self.filter);
        let crossing = crossing.filter(|hit| is_static(hit.body) && is_solid(hit.body));
        assert_eq!(crossing, None, "{}", self.name("through a solid"));
    }

    /// Holds the stick for a time, and checks the speed over the ground. Returns the path that was walked.
    fn walk(&mut self, stick: Vec2, seconds: f32) -> Vec<Vec3> {
        self.game.stick(stick.x, stick.y);
        let mut path = vec![self.position()];
        let mut grounded_ticks = 0;
        for _ in 0..self.ticks(seconds) {
            let start = self.position();
            self.step();
            path.push(self.position());

            grounded_ticks = if self.game.is_grounded() { grounded_ticks + 1 } else { 0 };
            if grounded_ticks > self.ticks(SETTLING_TIME) {
                let asked = stick.length() * TOP_SPEED / self.tick_rate as f32;
                let excess = (self.position() - start).xz().length() - asked;
                assert_below(excess, 2e-3, &self.name("the distance beyond what was asked"));
            }
        }
        path
    }

    /// Checks that a hero who got nowhere at the end of a path did not shake.
    fn check_rest(&self, path: &[Vec3]) {
        let end = &path[path.len() - self.ticks(0.3)..];
        let progress = end[0].distance(end[end.len() - 1]);
        let travel: f32 = end.array_windows().map(|[from, to]| from.distance(*to)).sum();
        if progress < 0.005 {
            assert_below(travel - progress, 4e-3, &self.name("the shake"));
        }
    }

    /// Checks that the hero can get away in some direction, by walking or by jumping for some seconds.
    fn check_not_stuck(&mut self, seconds: f32) {
        let snapshot = self.game.world.snapshot();
        let start = self.position();
        let mut furthest = 0.0_f32;
        for attempt in 0..16_u8 {
            self.game.world.restore(&snapshot);
            if attempt >= 8 {
                self.game.press(Button::Jump);
            }
            let stick = Vec2::from_angle(TAU * (0.75 + f32::from(attempt) / 8.0));
            self.game.stick(stick.x, stick.y);
            for _ in 0..self.ticks(seconds) {
                self.step();
            }
            furthest = furthest.max((self.position() - start).xz().length());
            if furthest > 0.3 {
                break;
            }
        }
        assert_above(furthest, 0.3, &self.name("the furthest escape"));
    }
}

/// Walks into the obstacles at several paces, with a jump between.
fn explore(trial: &mut Trial, rng: &mut Rng, should_rest: bool) {
    for leg in 0..3 {
        let pace = [1.0, rng.between(0.05, 0.4), 1.0][leg];
        let stick = Vec2::from_angle(TAU / 4.0 + rng.between(-0.6, 0.6)) * pace;
        if leg == 2 && should_rest {
            trial.game.press(Button::Jump);
        }
        let path = trial.walk(stick, 1.6);
        if should_rest {
            trial.check_rest(&path);
        }
    }
    trial.game.release(Button::Jump);
    trial.check_not_stuck(0.5);
}

#[test]
fn the_controller_behaves_on_still_levels() {
    for seed in 0..SEEDS {
        let mut rng = Rng::new(seed);
        let level = Level::default().with_static(&terrain(&mut rng), rng.unit() < 0.5);
        explore(&mut Trial::new(seed, level), &mut rng, true);
    }
}

#[test]
fn the_controller_behaves_on_levels_that_move_and_turn() {
    for seed in 0..SEEDS {
        let mut rng = Rng::new(seed);
        let velocity = Vec3::from(<[f32; 3]>::from(rng.direction(TAU / 2.0))) * rng.between(1.0, 10.0);
        let spin = if rng.unit() < 0.5 {
            0.0
        } else {
            rng.between(-90.0, 90.0)
        };
        let level = Level::default().with_moving("deck", &terrain(&mut rng), velocity, spin);
        let mut trial = Trial::new(seed, level);

        // A level that turns takes its walls round, away from the stick.
        explore(&mut trial, &mut rng, spin == 0.0);
        assert!(!trial.is_crushed, "{}", trial.name("crushed by a rigid level"));
    }
}

#[test]
fn moving_bodies_never_push_the_controller_into_a_still_level() {
    for seed in 0..SEEDS {
        let mut rng = Rng::new(seed);
        let mut level = Level::default().with_static(&terrain(&mut rng), rng.unit() < 0.5);
        for name in ["first", "second", "third"] {
            // Each body is aimed at the origin from a few metres away.
            let from = Vec3::from(<[f32; 3]>::from(rng.direction(TAU / 2.0)));
            let size = [(); 3].map(|()| rng.between(0.05, 3.0));
            let block = Block::new(size, (CENTRE + from * 4.0).into());
            level = level.with_moving(
                name,
                &[block],
                from * -rng.between(2.0, 10.0),
                rng.between(-180.0, 180.0),
            );
        }
        let mut trial = Trial::new(seed, level);

        trial.game.stick(rng.between(-0.2, 0.2), rng.between(0.0, 0.3));
        for _ in 0..trial.ticks(3.5) {
            trial.step();
        }
        trial.check_not_stuck(0.5);
    }
}

/// Small one-way platforms, a bounce pad and a conveyor, among the obstacles.
fn with_surfaces(mut level: Level, rng: &mut Rng) -> Level {
    let surfaces = [
        ("one_way: true", 0.8),
        ("one_way: true", 1.6),
        ("bounce_height: 2.0", 0.0),
        ("conveyor_speed: 3.0", 0.0),
    ];
    for (index, (field, height)) in surfaces.into_iter().enumerate() {
        let position = (rng.between(-2.0, 2.0), height, rng.between(1.5, 3.0));
        let yaw = rng.between(0.0, 360.0);
        level = level.with_body(&format!(
            r#""surface {index}": (kind: Static, shape: Box(size: (1.2, 0.1, 1.2)), position: {position:?},
            rotation: (0, {yaw:?}, 0), {field})"#
        ));
    }
    level
}

/// Presses buttons at random while steering into the obstacles, and then lets go of everything. Returns the moves made.
fn mash(trial: &mut Trial, rng: &mut Rng, is_level_still: bool) -> HashSet<MoveKind> {
    let buttons = [
        (Button::Jump, 0.5),
        (Button::Dodge, 0.15),
        (Button::Special, 0.1),
        (Button::Aim, 0.1),
    ];
    let mut made = HashSet::new();
    for _ in 0..40 {
        // Steer for a place among the obstacles, so that the hero does not stray from them.
        let goal = Vec2::new(rng.between(-2.0, 2.0), rng.between(0.0, 4.0));
        let deck = trial.game.world.body("deck");
        let turn = deck.map_or(Quat::IDENTITY, |deck| Quat::from_array(deck.status.pose.rotation));
        let way = (goal - trial.position().xz()).normalize_or_zero();
        let stick = turn * Vec3::new(way.x, 0.0, way.y);
        trial.game.stick(stick.x, stick.z);
        for (button, chance) in buttons {
            trial.game.release(button);
            if rng.unit() < chance {
                trial.game.press(button);
            }
        }

        for _ in 0..trial.ticks(rng.between(0.05, 0.4)) {
            trial.step();
            for event in trial.game.world.events() {
                if let Event::Move(event) = event {
                    made.insert(event.kind);
                }
            }

            let speed = Vec3::from(trial.game.hero().velocity).xz().length();
            if is_level_still {
                assert_below(speed, 1.01 * FASTEST_MOVE, &trial.name("the speed"));
            }
        }
    }

    // Left alone, every move ends, but for a hang.
    trial.game.stick(0.0, 0.0);
    for (button, _) in buttons {
        trial.game.release(button);
    }
    for _ in 0..trial.ticks(1.5) {
        trial.step();
    }
    let mode = trial.game.hero().mode();
    let is_over = matches!(mode, MovementMode::Ground | MovementMode::Air | MovementMode::Hang);
    assert!(is_over, "{}: {mode:?}", trial.name("in a move that does not end"));
    made
}

#[test]
fn every_move_behaves_on_still_and_moving_levels() {
    let mut made = HashSet::new();
    for seed in 0..2 * SEEDS {
        let mut rng = Rng::new(seed);
        let mut blocks = terrain(&mut rng);
        blocks.push(Block::new(
            [2.0, rng.between(1.5, 3.0), 2.0],
            [rng.between(-2.0, 2.0), 1.0, 3.0],
        ));

        let is_still = seed % 3 != 0;
        let level = if is_still {
            with_surfaces(Level::default().with_static(&blocks, rng.unit() < 0.5), &mut rng)
        } else {
            let velocity = Vec3::from(<[f32; 3]>::from(rng.direction(TAU / 2.0))) * rng.between(1.0, 10.0);
            Level::default().with_moving("deck", &blocks, velocity, rng.between(-20.0, 20.0))
        };
        let mut trial = Trial::with_controller(seed, level, &EVERY_MOVE);

        made.extend(mash(&mut trial, &mut rng, is_still));
        assert!(!trial.is_crushed, "{}", trial.name("crushed by a rigid level"));
        if trial.game.is_grounded() || trial.game.hero().mode() == MovementMode::Hang {
            // Wall jumps lead into pits, from which the way out is a jump, a hang and a climb.
            trial.check_not_stuck(1.5);
        }
    }

    // All but the checkpoint and the respawn, which move nothing through the level.
    assert_eq!(made.len(), 15, "the moves made were {made:?}");
}
