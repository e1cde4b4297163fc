//! Threads and vector instructions must not change a step's result, and a steady step must not allocate.

mod common;

use common::{sample, scene, step, world_after};
use feelwright_math::wide::hold_to_baseline;
use feelwright_runtime::animation::{Matrix, PoseScratch};
use feelwright_runtime::commands::RemoveCharacter;
use feelwright_runtime::{Command, Frame, Settings, World};

fn on_threads<R: Send>(count: usize, work: impl FnOnce() -> R + Send) -> R {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap();
    pool.install(work)
}

/// The RON of some hanging chains, as entries for a scene's `bodies` and `joints`.
#[derive(Default)]
struct Chains {
    bodies: String,
    joints: String,
}

/// Chains of ten links each, with both hinges and ball joints.
fn chains(link_count: u16) -> Chains {
    let mut chains = Chains::default();
    for link in 0..link_count {
        let anchor_x = f32::from(link % 10) * 0.5;
        let centre_x = anchor_x + 0.25;
        let z = link / 10;
        chains.bodies += &format!(r#""l{link}": (shape: Sphere(radius: 0.2), position: ({centre_x}, 30, {z})),"#);

        // The first link of each chain is joined to the world.
        let kind = if link.is_multiple_of(3) { "Hinge" } else { "Ball" };
        let joined = if link.is_multiple_of(10) {
            format!(r#""l{link}""#)
        } else {
            format!(r#""l{}", "l{link}""#, link - 1)
        };
        chains.joints += &format!(r#""j{link}": (bodies: [{joined}], kind: {kind}(anchor: ({anchor_x}, 30, {z}))),"#);
    }
    chains
}

/// A scene with enough of everything that every phase of a tick shares its work between threads.
fn busy_scene() -> Settings {
    let preset = r#"from: "presets/characters/mannequin.ron", graph: (from: "presets/graphs/locomotion.ron")"#;
    let mut characters = String::new();
    for index in 0..260 {
        characters += &format!(r#""c{index}": ({preset}, position: ({index}, 0, 50)),"#);
    }

    let Chains { bodies, joints } = chains(900);
    let emitter =
        "cap: 70000, bursts: [(count: 70000)], lifetime: (0.3, 3), turbulence: 2, drag: 1, bounce: Plane(height: 0.2)";
    scene(&format!(
        r#"bodies: {{"floor": (kind: Static, shape: Box(size: (99, 1, 99)), position: (0, -0.5, 0)), {bodies}}},
        joints: {{{joints}}},
        heaps: {{
            "pile": (
                count: 1300,
                pattern: Pile(width: 18, depth: 18, jitter: 0.1),
                spacing: (1, 1, 1),
                shapes: [Box(), Sphere(), Capsule(length: 0.4), Hull()],
                body: (position: (0, 0.5, 0)),
            ),
        }},
        particle_budget: 100000,
        effects: {{"a": (emitters: {{"a": ({emitter})}}), "b": (emitters: {{"b": ({emitter})}})}},
        characters: {{{characters}}}"#
    ))
}

/// What a run ends with. A drawn pose is computed on request and is not hashed, so it is compared separately.
#[derive(Debug, PartialEq)]
struct Outcome {
    hash: u64,
    drawn_pose: Vec<Matrix>,
}

fn run(settings: &Settings) -> Outcome {
    let world = world_after(25, settings);
    let character = world.characters().last().unwrap();
    Outcome {
        hash: world.hash(),
        drawn_pose: character.joints(0.3, &mut PoseScratch::default()).to_vec(),
    }
}

#[test]
fn no_thread_count_or_instruction_set_changes_a_bit() {
    let settings = busy_scene();
    let expected = on_threads(1, || run(&settings));

    for threads in [2, 5] {
        assert_eq!(on_threads(threads, || run(&settings)), expected, "on {threads} threads");
    }

    hold_to_baseline(true);
    let on_baseline = on_threads(2, || run(&settings));
    hold_to_baseline(false);
    assert_eq!(on_baseline, expected, "on the baseline instruction set");
}

/// A yard in which 120 characters have room to walk alone, and also meet each other, crates and moving platforms.
fn busy_yard() -> Settings {
    let mut characters = String::new();
    for index in 0..120_u16 {
        let [x, z] = [index % 12, index / 12].map(|cell| 2.0 * f32::from(cell));
        let top_speed = if index.is_multiple_of(9) { 15 } else { 4 };
        let controller = format!(r#"(enabled: true, top_speed: {top_speed}, crouch: (enabled: true, button: "Aim"))"#);
        characters += &format!(
            r#""c{index}": (from: "presets/characters/player.ron", position: ({x}, 0.3, {z}), controller: {controller}),"#
        );
    }
    scene(&format!(
        r#"bodies: {{
            "floor": (kind: Static, shape: Box(size: (99, 1, 99)), position: (0, -0.5, 0)),
            "belt": (kind: Static, shape: Box(size: (20, 0.1, 3)), position: (10, 0, 14), conveyor_speed: 3),
            "raft": (kind: Kinematic, shape: Box(size: (5, 0.2, 5)), position: (4, 0.1, 4), velocity: (2, 0, 0)),
            "arm": (kind: Kinematic, shape: Box(size: (7, 1, 0.3)), position: (17, 0.6, 9), angular_velocity: (0, 200, 0)),
        }},
        heaps: {{
            "crates": (
                count: 24,
                pattern: Pile(width: 6, depth: 4),
                spacing: (4, 1, 4),
                shapes: [Box(size: (0.5, 0.5, 0.5))],
                body: (position: (11, 1, 9), mass: 3),
            ),
        }},
        characters: {{{characters}}}"#
    ))
}

#[test]
fn characters_that_move_on_several_threads_still_move_in_turn() {
    let settings = busy_yard();
    let play = || {
        let mut world = World::new(&settings);
        let mut hashes = Vec::new();
        for tick in 0..180_u16 {
            let handles: Vec<_> = world.characters().map(|character| character.handle).collect();
            for (index, handle) in (0_u16..).zip(handles) {
                let (sine, cosine) = (2.4 * f32::from(index) + 0.03 * f32::from(tick)).sin_cos();
                world.steer(handle, [cosine, sine]).unwrap();
                world.press(handle, "Jump", (tick + index) % 70 < 5).unwrap();
                world.press(handle, "Aim", (tick + 3 * index) % 90 < 10).unwrap();
            }

            // A removal leaves a gap in the list of characters.
            if tick.is_multiple_of(20) {
                let removal = RemoveCharacter::new(format!("c{}", tick / 2));
                world.command(&removal.into()).unwrap();
            }
            world.step();
            hashes.push(world.hash());
        }
        hashes
    };

    assert_eq!(on_threads(3, play), on_threads(1, play));
}

#[test]
fn several_threads_can_read_one_world() {
    let world = world_after(10, &sample("playground", &[]));

    let hash_elsewhere = std::thread::scope(|scope| scope.spawn(|| world.hash()).join().unwrap());

    assert_eq!(hash_elsewhere, world.hash());
}

/// Counts the allocations made by 50 ticks and their frame captures, once every buffer has grown to fit them.
fn count_steady_allocations(world: &mut World) -> u64 {
    step(world, 40);
    let start = world.snapshot();
    let mut frame = Frame::new(world);
    let mut replay = || {
        world.restore(&start);
        let allocations = allocation_counter::measure(|| {
            for _ in 0..50 {
                world.step();
                frame.capture(world);
            }
        });
        allocations.count_total
    };

    // The first two replays let the buffers grow.
    replay();
    replay();
    replay()
}

#[test]
fn a_steady_step_allocates_nothing() {
    for name in ["playground", "chains", "stress", "swarm"] {
        let mut world = World::new(&sample(name, &[]));
        if name == "playground" {
            let walk = Command::Move {
                character: "mannequin".into(),
                stick: [0.0, 0.4],
            };
            world.command(&walk).unwrap();
        }

        // The counter sees only its own thread, so all of the work must stay on that one.
        let allocations = on_threads(1, || count_steady_allocations(&mut world));

        assert_eq!(allocations, 0, "in {name}");
    }
}
