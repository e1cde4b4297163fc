//! The sample scenes, stepped, edited, snapshotted and restored.

mod common;

use common::{assert_below, assert_mentions, body_position, sample, step, world_after};
use feelwright_runtime::animation::PoseScratch;
use feelwright_runtime::{Command, Event, FixedStep, Frame, Settings, World};

/// The `basics` sample, which has a ball, a fire and the mannequin, with some values overridden.
fn basics(overrides: &[&str]) -> Settings {
    sample("basics", overrides)
}

fn set_speed(value: f32) -> Command {
    Command::SetFloat {
        character: "mannequin".into(),
        parameter: "speed".into(),
        value,
    }
}

#[test]
fn a_snapshot_restored_into_a_fresh_world_at_every_tick_changes_nothing() {
    let settings = basics(&[]);
    let other_settings = basics(&["bodies={}", "characters={}"]);
    let mut uninterrupted = World::new(&settings);
    let mut snapshot = World::new(&settings).snapshot();

    for tick in 0..200 {
        // A world from another scene has no cache or scratch data that could hide a gap in the snapshot.
        let mut restored = World::new(&other_settings);
        restored.restore(&snapshot);

        for world in [&mut uninterrupted, &mut restored] {
            world.command(&set_speed(tick as f32 / 50.0)).unwrap();
            world.step();
        }

        assert_eq!(restored.hash(), uninterrupted.hash(), "tick {tick}");
        assert_eq!(restored.events(), uninterrupted.events(), "tick {tick}");
        restored.snapshot_into(&mut snapshot);
    }
}

#[test]
fn the_hash_covers_each_system_and_no_settings() {
    let hash_with = |overrides: &[&str]| world_after(30, &basics(overrides)).hash();
    let unchanged = hash_with(&[]);

    for change in [
        "bodies.ball.velocity=(0.001, 0, 0)",
        "effects.fire.seed=7",
        "characters.mannequin.graph.parameters.speed.value=1.5",
    ] {
        assert_ne!(hash_with(&[change]), unchanged, "{change}");
    }
    assert_eq!(hash_with(&["materials.rubber.color=(0, 0, 0, 1)"]), unchanged);
}

#[test]
fn new_settings_keep_what_survives() {
    let mut world = world_after(20, &basics(&[]));
    let ball_before = world.body("ball").unwrap().status;
    let particles_before = world.sprites().count();

    world.apply(&basics(&["materials.rubber.restitution=0", "characters={}"]));

    assert_eq!(world.body("ball").unwrap().status, ball_before);
    assert_eq!(world.sprites().count(), particles_before);
    assert_eq!(world.characters().count(), 0);

    // The ball lands under the new restitution, and does not bounce.
    step(&mut world, 40);
    assert_below(body_position(&world, "ball")[1], 0.23, "the ball's height");
}

#[test]
fn a_refused_command_says_why_and_changes_nothing() {
    let mut world = world_after(5, &basics(&[]));
    let hash_before = world.hash();
    let misspelt = Command::SetVelocity {
        body: "bal".into(),
        velocity: [0.0; 3],
    };

    assert_mentions(world.command(&misspelt).unwrap_err(), "did you mean `ball`");
    assert_mentions(world.command(&set_speed(f32::NAN)).unwrap_err(), "NaN");

    assert_eq!(world.hash(), hash_before);
}

#[test]
fn the_clock_keeps_the_tick_rate_at_any_frame_rate() {
    let settings = basics(&[]);
    for frame_rate in [24_u16, 60, 144, 1000] {
        let mut clock = FixedStep::new(&settings);

        let mut ticks = 0;
        for _ in 0..frame_rate * 10 {
            ticks += clock.advance(1.0 / f64::from(frame_rate));
        }

        assert_eq!(ticks, 600, "in ten seconds at {frame_rate} frames a second");
    }
}

#[test]
fn the_clock_drops_a_hitch_and_keeps_a_part_of_a_tick() {
    let mut clock = FixedStep::new(&basics(&[]));

    assert_eq!(clock.advance(3.0), 5);
    assert_eq!(clock.advance(0.0), 0);
    assert_eq!(clock.advance(f64::NAN), 0);
    assert_eq!(clock.advance(1.25 / 60.0), 1);
    assert_below((clock.blend() - 0.25).abs(), 1e-6, "the blend's error");
}

/// Every number of the ball's pose and of the character's joint matrices, as they are drawn at a blend factor.
fn drawn_numbers(frame: &Frame, blend: f32) -> Vec<f32> {
    let ball = frame.body("ball").unwrap().status.pose_at(blend);
    let character = frame.characters().next().unwrap();
    let mut scratch = PoseScratch::default();
    let joints = character.animator.joints(blend, &mut scratch);
    [&ball.position[..], &ball.rotation, joints.as_flattened().as_flattened()].concat()
}

#[test]
fn bodies_and_poses_are_interpolated_between_two_ticks() {
    let [earlier, later] = [19, 20].map(|ticks| Frame::new(&world_after(ticks, &basics(&[]))));

    let earlier_end = drawn_numbers(&earlier, 1.0);
    let [start, middle, end] = [0.0, 0.5, 1.0].map(|blend| drawn_numbers(&later, blend));

    assert_ne!(start, end);
    for index in 0..earlier_end.len() {
        let gap = (start[index] - earlier_end[index]).abs();
        let deviation = (middle[index] - start[index].midpoint(end[index])).abs();
        assert_below(gap, 1e-5, "the jump between two ticks");
        assert_below(deviation, 5e-3, "the distance from the midpoint");
    }
}

/// Where the fighter ends up, and the animation events that it sent on the way.
#[derive(Debug, PartialEq)]
struct FightOutcome {
    position: [f32; 3],
    event_names: Vec<String>,
}

/// Fires each of the fighter's triggers in turn, and checks at every tick that a restored copy keeps in step.
fn fire_every_trigger(settings: &Settings, viewer: Option<[f32; 3]>) -> FightOutcome {
    let mut world = World::new(settings);
    world.command(&Command::SetViewer { position: viewer }).unwrap();

    let mut event_names = Vec::new();
    for trigger in ["attack", "hit", "jump", "roll"] {
        let fire = Command::Fire {
            character: "fighter".into(),
            parameter: trigger.into(),
        };
        world.command(&fire).unwrap();

        for _ in 0..120 {
            let mut restored = World::new(settings);
            restored.restore(&world.snapshot());
            world.step();
            restored.step();
            assert_eq!(restored.hash(), world.hash(), "tick {}", world.tick());

            for event in world.events() {
                if let Event::Clip(event) = event {
                    event_names.push(event.name.clone());
                }
            }
        }
    }

    let position = world.characters().next().unwrap().position;
    FightOutcome { position, event_names }
}

#[test]
fn a_roll_carries_the_character_along_its_facing_at_its_scale_and_lod_changes_nothing() {
    let settings = sample(
        "fighter",
        &["characters.fighter.facing=90", "characters.fighter.scale=2"],
    );

    let full_detail = fire_every_trigger(&settings, None);
    let far_away = fire_every_trigger(&settings, Some([500.0; 3]));

    // The roll covers 2.4 m at a scale of 1, and a facing of 90° is along X.
    let [x, _, z] = full_detail.position;
    assert_below((x - 4.8).abs(), 0.15, "the error in the roll's length");
    assert_below(z.abs(), 1e-3, "the sideways drift");

    let other_events = full_detail.event_names.iter().filter(|name| *name != "footstep");
    assert_eq!(other_events.collect::<Vec<_>>(), ["strike", "land"]);
    assert_eq!(far_away, full_detail);
}
