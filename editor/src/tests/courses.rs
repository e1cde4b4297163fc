//! The sample courses: each take makes every move, plays every clip, crosses every surface and reaches the goal.

use feelwright_runtime::moves::MoveKind;
use feelwright_runtime::{Event, Settings, Take, World};
use glam::{Vec3, Vec3Swizzles};

use super::assertions::{assert_above, assert_near};
use crate::io::source;

const COURSES: [&str; 2] = ["precise_2d", "floaty_3d"];
const HERO: &str = "hero";

/// What the hero is doing after one tick.
struct Moment {
    feet: Vec3,
    /// The speed over the ground that it stands on.
    speed: f32,
    stick: f32,
    state: String,
    moves: Vec<MoveKind>,
    /// The static body that it stands on, if that is a level box.
    ground: Option<String>,
}

/// A course, played through.
struct Run {
    settings: Settings,
    world: World,
    moments: Vec<Moment>,
}

impl Run {
    fn of(course: &str) -> Self {
        let settings = Settings::load_from(source::samples(), format!("presets/scenes/{course}.ron")).unwrap();
        let take = take_of(&settings);
        let mut world = World::new(&settings);
        let mut moments = Vec::new();
        for _ in 0..take.end {
            play_tick(&mut world, take);
            moments.push(observe(&world, &settings));
        }
        Self {
            settings,
            world,
            moments,
        }
    }

    fn moments_on(&self, body: &str) -> Vec<&Moment> {
        let is_on_it = |moment: &&Moment| moment.ground.as_deref() == Some(body);
        self.moments.iter().filter(is_on_it).collect()
    }
}

fn take_of(settings: &Settings) -> &Take {
    settings.scene().takes.get("every move").unwrap()
}

fn play_tick(world: &mut World, take: &Take) {
    take.cue(world).unwrap();
    world.step();
}

fn holds(world: &World, body: &str, point: Vec3) -> bool {
    let body = world.body(body).unwrap();
    let [min, max] = body.blueprint.bounds(body.status.pose).map(Vec3::from);
    point.cmpge(min).all() && point.cmple(max).all()
}

fn observe(world: &World, settings: &Settings) -> Moment {
    let hero = world.character(HERO).unwrap();
    let feet = Vec3::from(hero.position);
    let is_underfoot = |body: &&str| hero.grounded && holds(world, body, feet - Vec3::Y * 0.05);

    let mut moves = Vec::new();
    for event in world.events() {
        if let Event::Move(event) = event {
            moves.push(event.kind);
        }
    }
    Moment {
        feet,
        speed: Vec3::from(hero.velocity).xz().length(),
        stick: glam::Vec2::from(hero.stick).length(),
        state: hero.animator.state().unwrap().to_owned(),
        moves,
        ground: settings.scene().bodies.names().find(is_underfoot).map(str::to_owned),
    }
}

#[test]
fn each_take_makes_every_move() {
    use MoveKind::*;
    for course in COURSES {
        let run = Run::of(course);

        let made: Vec<_> = run.moments.iter().flat_map(|moment| &moment.moves).collect();
        for kind in [
            AirJump, Dash, WallSlide, WallJump, Sprint, Crouch, Stand, LedgeGrab, Mantle, Pound, PoundLand, Strafe,
            Bounce, Drop, Checkpoint, Respawn,
        ] {
            assert!(made.contains(&&kind), "{course} has no {kind:?}");
        }
    }
}

#[test]
fn each_take_plays_every_state_of_the_graph() {
    for course in COURSES {
        let run = Run::of(course);
        let graph = &run.settings.scene().characters.get(HERO).unwrap().graph;

        // A state that is a machine is played through its inner states.
        let mut expected = Vec::new();
        for (name, state) in graph.states.iter() {
            if state.states.is_empty() {
                expected.push(name.to_owned());
            }
            expected.extend(state.states.names().map(|inner| format!("{name}/{inner}")));
        }

        for state in expected {
            let is_played = run.moments.iter().any(|moment| moment.state == state);
            assert!(is_played, "{course} never plays {state}");
        }
    }
}

#[test]
fn each_take_feels_every_surface() {
    for course in COURSES {
        let run = Run::of(course);
        let top_speed = run.settings.scene().characters.get(HERO).unwrap().controller.top_speed;

        // Mud holds it to a share of its speed, with the stick all the way over.
        let leaving_mud = *run.moments_on("mud").last().unwrap();
        assert_near(leaving_mud.stick, 1.0, 0.01);
        assert_near(leaving_mud.speed, 0.4 * top_speed, 0.3);

        // Ice lets it slide, and the conveyor carries it, with the stick let go.
        for (surface, least_drift) in [("ice", 1.0), ("conveyor", 0.8)] {
            let mut drifting = run.moments_on(surface);
            drifting.retain(|moment| moment.stick == 0.0);
            let drift: f32 = drifting
                .array_windows()
                .map(|[from, to]| from.feet.distance(to.feet))
                .sum();
            assert_above(drift, least_drift);
        }

        for body in ["landing", "one-way platform"] {
            assert!(!run.moments_on(body).is_empty(), "{course} never stands on the {body}");
        }
    }
}

#[test]
fn each_take_respawns_once_at_its_checkpoint_and_ends_past_the_goal() {
    for course in COURSES {
        let run = Run::of(course);

        let is_respawn = |moment: &&Moment| moment.moves.contains(&MoveKind::Respawn);
        let respawns: Vec<_> = run.moments.iter().filter(is_respawn).collect();
        assert_eq!(respawns.len(), 1, "{course}");
        let is_in = |body: &str, moment: &Moment| holds(&run.world, body, moment.feet + Vec3::Y);
        assert!(
            is_in("checkpoint 1", respawns[0]),
            "{course} respawns at {}",
            respawns[0].feet
        );

        assert!(
            run.moments.iter().any(|moment| is_in("goal", moment)),
            "{course} misses the goal"
        );
        assert_eq!(
            run.moments.last().unwrap().ground.as_deref(),
            Some("finish"),
            "{course}"
        );
    }
}

#[test]
fn each_take_has_its_recorded_hashes_also_after_a_rewind() {
    for course in COURSES {
        let settings = Run::of(course).settings;
        let take = take_of(&settings);
        assert_eq!(take.caveats(&settings), [""; 0], "{course}");
        assert_above(take.hashes.len(), 100);

        // Every stretch between two hashes is played in a new world, from the last one's snapshot.
        let mut world = World::new(&settings);
        for recorded in &take.hashes {
            assert_eq!(
                format!("{:016x}", world.hash()),
                *recorded,
                "{course}, tick {}",
                world.tick()
            );
            let snapshot = world.snapshot();
            world = World::new(&settings);
            world.restore(&snapshot);
            for _ in 0..take.hash_every {
                play_tick(&mut world, take);
            }
        }
    }
}
