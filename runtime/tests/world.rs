//! The sample scene, stepped, edited, snapshotted and restored.

use feelwright_runtime::animation::Poser;
use feelwright_runtime::params::Memory;
use feelwright_runtime::{Command, Event, FixedStep, Frame, Loader, Settings, World};

/// The basics, with some values overridden.
fn basics(assignments: &[&str]) -> Settings {
    sample("presets/scenes/basics.ron", assignments)
}

fn sample(file: &str, assignments: &[&str]) -> Settings {
    let mut files = Memory::default();
    files.insert("assets/mannequin.glb", feelwright_assets::MANNEQUIN);
    feelwright_presets::FILES
        .iter()
        .for_each(|(path, text)| files.insert(path, text.as_bytes()));
    let mut loader = Loader::new(files);
    let mut preset = loader.open(file).unwrap();
    assignments
        .iter()
        .for_each(|assignment| _ = preset.assign(assignment).unwrap());
    loader.settings(&preset).unwrap()
}

fn after(ticks: u32, settings: &Settings) -> World {
    let mut world = World::new(settings);
    (0..ticks).for_each(|_| world.step());
    world
}

fn speed(value: f32) -> Command {
    Command::SetFloat {
        character: "mannequin".into(),
        parameter: "speed".into(),
        value,
    }
}

#[test]
fn a_snapshot_restored_into_a_fresh_world_at_every_tick_changes_nothing() {
    let (settings, other) = (basics(&[]), basics(&["bodies={}", "characters={}"]));
    let (mut world, mut snapshot) = (World::new(&settings), World::new(&settings).snapshot());
    for tick in 0..200 {
        let mut fresh = World::new(&other);
        fresh.restore(&snapshot);
        for world in [&mut world, &mut fresh] {
            world.command(&speed(tick as f32 / 50.0)).unwrap();
            world.step();
        }
        assert_eq!(
            (fresh.hash(), fresh.events()),
            (world.hash(), world.events()),
            "tick {tick}"
        );
        fresh.snapshot_into(&mut snapshot);
    }
}

#[test]
fn the_hash_covers_each_system_and_no_settings() {
    let hash = |assignment: &[&str]| after(30, &basics(assignment)).hash();
    for change in [
        "bodies.ball.velocity=(0.001, 0, 0)",
        "effects.fire.seed=7",
        "characters.mannequin.graph.parameters.speed.value=1.5",
    ] {
        assert_ne!(hash(&[change]), hash(&[]), "{change}");
    }
    assert_eq!(hash(&["materials.rubber.color=(0, 0, 0, 1)"]), hash(&[]));
}

#[test]
fn new_settings_keep_what_survives() {
    let mut world = after(20, &basics(&[]));
    let (ball, sprites) = (world.body("ball").unwrap().status, world.sprites().count());
    world.apply(&basics(&["materials.rubber.restitution=0", "characters={}"]));
    assert_eq!(
        (world.body("ball").unwrap().status, world.sprites().count()),
        (ball, sprites)
    );
    assert_eq!(world.characters().count(), 0);
    (0..40).for_each(|_| world.step());
    assert!(
        world.body("ball").unwrap().status.pose.position[1] < 0.23,
        "it lands dead"
    );
}

#[test]
fn a_refused_command_says_why_and_changes_nothing() {
    let mut world = after(5, &basics(&[]));
    let hash = world.hash();
    let misnamed = Command::SetVelocity {
        body: "bal".into(),
        velocity: [0.0; 3],
    };
    assert!(
        world
            .command(&misnamed)
            .unwrap_err()
            .to_string()
            .contains("did you mean `ball`")
    );
    assert!(world.command(&speed(f32::NAN)).unwrap_err().to_string().contains("NaN"));
    assert_eq!(world.hash(), hash);
}

#[test]
fn the_clock_keeps_the_tick_rate_at_any_frame_rate_and_drops_a_hitch() {
    let settings = basics(&[]);
    for frame_rate in [24_u16, 60, 144, 1000] {
        let mut clock = FixedStep::new(&settings);
        assert_eq!(
            (0..frame_rate * 10)
                .map(|_| clock.advance(1.0 / f64::from(frame_rate)))
                .sum::<u32>(),
            600
        );
    }
    let mut clock = FixedStep::new(&settings);
    assert_eq!(
        [3.0, 0.0, f64::NAN, 1.25 / 60.0].map(|seconds| clock.advance(seconds)),
        [5, 0, 0, 1]
    );
    assert!((clock.blend() - 0.25).abs() < 1e-6);
}

#[test]
fn bodies_and_poses_are_interpolated_between_two_ticks() {
    let frames = [19, 20].map(|ticks| Frame::new(&after(ticks, &basics(&[]))));
    let drawn = |frame: &Frame, blend: f32| {
        let ball = frame.body("ball").unwrap().status.pose_at(blend);
        let joints = frame
            .characters()
            .next()
            .unwrap()
            .animator
            .joints(blend, &mut Poser::default())
            .to_vec();
        [&ball.position[..], &ball.rotation, joints.as_flattened().as_flattened()].concat()
    };
    let [before, start, middle, end] =
        [(0, 1.0), (1, 0.0), (1, 0.5), (1, 1.0)].map(|(frame, blend)| drawn(&frames[frame], blend));
    assert_ne!(start, end);
    for place in 0..before.len() {
        assert!((start[place] - before[place]).abs() < 1e-5);
        assert!((middle[place] - start[place].midpoint(end[place])).abs() < 5e-3);
    }
}

#[test]
fn a_roll_carries_the_character_along_its_facing_at_its_scale_and_detail_changes_nothing() {
    let settings = sample(
        "presets/scenes/fighter.ron",
        &["characters.fighter.facing=90", "characters.fighter.scale=2"],
    );
    let [near, far] = [None, Some([500.0; 3])].map(|position| {
        let (mut world, mut heard) = (World::new(&settings), Vec::new());
        world.command(&Command::SetViewer { position }).unwrap();
        for trigger in ["attack", "hit", "jump", "roll"] {
            world
                .command(&Command::Fire {
                    character: "fighter".into(),
                    parameter: trigger.into(),
                })
                .unwrap();
            for _ in 0..120 {
                let mut restored = World::new(&settings);
                restored.restore(&world.snapshot());
                [&mut world, &mut restored].into_iter().for_each(World::step);
                assert_eq!(world.hash(), restored.hash());
                heard.extend(world.events().iter().filter_map(|it| {
                    if let Event::Clip(cue) = it {
                        Some(cue.name.clone())
                    } else {
                        None
                    }
                }));
            }
        }
        (world.characters().next().unwrap().position, heard)
    });
    assert!((near.0[0] - 4.8).abs() < 0.15 && near.0[2].abs() < 1e-3, "{near:?}");
    assert_eq!(
        near.1.iter().filter(|it| *it != "footstep").collect::<Vec<_>>(),
        ["strike", "land"]
    );
    assert_eq!(near, far);
}
