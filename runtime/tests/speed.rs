//! What makes a step fast must not change its result, and a steady step must not allocate.

use feelwright_math::wide::hold_to_baseline;
use feelwright_runtime::params::Memory;
use feelwright_runtime::{Command, Frame, Loader, Settings, World};

fn load(file: &str, own: &str) -> Settings {
    let mut files = Memory::default();
    files.insert("assets/mannequin.glb", feelwright_assets::MANNEQUIN);
    feelwright_presets::FILES
        .iter()
        .for_each(|(path, text)| files.insert(path, text.as_bytes()));
    files.insert("own.ron", format!("Scene(version: 1, {own})").into_bytes());
    let mut loader = Loader::new(files);
    let preset = loader.open(file).unwrap();
    loader.settings(&preset).unwrap()
}

fn on_threads<R: Send>(count: usize, work: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new()
        .num_threads(count)
        .build()
        .unwrap()
        .install(work)
}

/// Enough of everything for every phase to share its work.
fn busy() -> Settings {
    let character = |it: u16| {
        format!(
            r#""c{it}": (from: "presets/characters/mannequin.ron", graph: (from: "presets/graphs/locomotion.ron"), position: ({it}, 0, 50)),"#
        )
    };
    let link = |it: u16| {
        let (x, z) = (f32::from(it % 10) * 0.5, it / 10);
        let (kind, before) = (
            if it.is_multiple_of(3) { "Hinge" } else { "Ball" },
            (!it.is_multiple_of(10)).then(|| format!(r#""l{}","#, it - 1)),
        );
        let body = format!(
            r#""l{it}": (shape: Sphere(radius: 0.2), position: ({}, 30, {z})),"#,
            x + 0.25
        );
        (
            body,
            format!(
                r#""j{it}": (bodies: [{} "l{it}"], kind: {kind}(anchor: ({x}, 30, {z}))),"#,
                before.unwrap_or_default()
            ),
        )
    };
    let (characters, (links, joints)): (String, (String, String)) =
        ((0..260).map(character).collect(), (0..900).map(link).unzip());
    let emitter =
        "cap: 70000, bursts: [(count: 70000)], lifetime: (0.3, 3), turbulence: 2, drag: 1, bounce: Plane(height: 0.2)";
    let own = format!(
        r#"bodies: {{"floor": (kind: Static, shape: Box(size: (99, 1, 99)), position: (0, -0.5, 0)), {links}}}, joints: {{{joints}}},
        heaps: {{"pile": (count: 1300, pattern: Pile(width: 18, depth: 18, jitter: 0.1), spacing: (1, 1, 1),
            shapes: [Box(), Sphere(), Capsule(length: 0.4), Hull()], body: (position: (0, 0.5, 0)))}},
        particle_budget: 100000, effects: {{"a": (emitters: {{"a": ({emitter})}}), "b": (emitters: {{"b": ({emitter})}})}},
        characters: {{{characters}}}"#
    );
    load("own.ron", &own)
}

#[test]
fn no_thread_count_or_instruction_set_changes_a_bit() {
    let settings = busy();
    let outcome = || {
        let mut world = World::new(&settings);
        (0..25).for_each(|_| world.step());
        (
            world.hash(),
            world
                .characters()
                .last()
                .unwrap()
                .joints(0.3, &mut Default::default())
                .to_vec(),
        )
    };
    let [one, two, five] = [1, 2, 5].map(|count| on_threads(count, outcome));
    hold_to_baseline(true);
    let plain = on_threads(2, outcome);
    hold_to_baseline(false);
    assert_eq!([&two, &five, &plain], [&one; 3]);
}

/// Buffers grow to what a run needs, so it is played until they have.
#[test]
fn a_steady_step_allocates_nothing() {
    for scene in ["playground", "chains", "stress", "swarm"] {
        let mut world = World::new(&load(&format!("presets/scenes/{scene}.ron"), ""));
        if scene == "playground" {
            world
                .command(&Command::Move {
                    character: "mannequin".into(),
                    stick: [0.0, 0.4],
                })
                .unwrap();
        }
        let allocations = on_threads(1, || {
            (0..40).for_each(|_| world.step());
            let (start, mut frame) = (world.snapshot(), Frame::new(&world));
            let mut play = || {
                world.restore(&start);
                let steps = || (0..50).for_each(|_| frame.capture(step(&mut world)));
                allocation_counter::measure(steps).count_total
            };
            [play(), play(), play()][2]
        });
        assert_eq!(allocations, 0, "in {scene}");
    }
}

fn step(world: &mut World) -> &World {
    world.step();
    world
}
