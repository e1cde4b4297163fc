//! `game.ron`, with its moves, hits, camera, sound, values and variant, and its take.

use feelwright_runtime::{Event, Frame, Settings, Take, World};
use glam::Vec3;

use crate::common::{assert_above, assert_below, assert_mentions, assert_near, max};
use crate::version_1_files;

/// The frame of each tick of the take, and all of its events.
struct Run {
    frames: Vec<Frame>,
    events: Vec<Event>,
}

fn settings() -> Settings {
    Settings::load_from(version_1_files(), "game.ron").unwrap()
}

fn take(settings: &Settings) -> &Take {
    settings.scene().takes.get("all").unwrap()
}

fn play(settings: &Settings) -> Run {
    let followed = take(settings).follow_pins(settings);
    assert_eq!(followed.missed_pins, [0; 0]);

    let mut world = World::new(settings);
    let mut frames = Vec::new();
    let mut events = Vec::new();
    for _ in 0..=followed.take.end {
        frames.push(Frame::new(&world));
        followed.take.cue(&mut world).unwrap();
        world.step();
        events.extend_from_slice(world.events());
    }
    Run { frames, events }
}

impl Run {
    fn character_at(&self, tick: usize, name: &str) -> Vec3 {
        self.frames[tick].character(name).unwrap().position.into()
    }

    fn body_at(&self, tick: usize, name: &str) -> Vec3 {
        self.frames[tick].body(name).unwrap().status.pose.position.into()
    }

    fn jump_height(&self) -> f32 {
        max((0..200).map(|tick| self.character_at(tick, "runner").y))
    }
}

#[test]
fn the_stored_moves_and_pair_of_materials_do_what_they_did() {
    let run = play(&settings());

    // The runner dashes 3 m, jumps twice, and later falls below the kill height and starts again.
    assert_near(run.character_at(30, "runner").z, -7.0, 0.01);
    assert_near(run.jump_height(), 2.22, 0.05);
    assert_near(run.character_at(210, "runner").z, 40.0, 0.01);
    assert_near(run.character_at(260, "runner").z, -10.0, 0.01);

    // The ball falls 4 m, and rebounds by the pair's restitution and not its own.
    let rebound = max((60..120).map(|tick| run.body_at(tick, "ball").y - 0.25));
    assert_near(rebound, 4.0 * 0.5 * 0.5, 0.02);
}

#[test]
fn the_stored_punch_lands_once_and_is_felt() {
    let run = play(&settings());

    let mut reports = Vec::new();
    for event in &run.events {
        match event {
            Event::Hit(hit) => reports.push(format!("{} {} {}", hit.victim, hit.limb, hit.values[0].value)),
            Event::Sound(sound) => reports.push(format!("{} {} {}", sound.sound, sound.pitch, sound.volume)),
            Event::Rumble(rumble) => reports.push(format!("rumble {}", rumble.duration)),
            _ => {}
        }
    }
    reports.sort();
    assert_eq!(reports, ["rumble 0.25", "thud 1.5 0.5", "victim trunk 12"]);

    let victim_at = |tick: usize| run.frames[tick].character("victim").unwrap();
    assert!((0..30).any(|tick| victim_at(tick).is_frozen() && victim_at(tick).flash(1.0)[3] > 0.0));
    assert_eq!(victim_at(30).animator.state(), Some("Flinch"));
    assert_near(run.character_at(60, "victim").z, 1.5, 0.01);
}

#[test]
fn the_stored_camera_does_what_it_did() {
    let run = play(&settings());
    let camera_at = |tick: usize| run.frames[tick].camera(1.0).unwrap();

    assert_near(camera_at(0).field_of_view, 50.0, 1e-3);
    assert_near(camera_at(0).distance, 7.0, 1e-3);
    assert_near(camera_at(30).yaw - camera_at(0).yaw, 20.0, 0.1);
    assert_near(camera_at(239).distance, 3.0, 0.01);
    assert_eq!(
        camera_at(260).character,
        run.frames[260].character("victim").unwrap().handle
    );

    let shake_at = |tick: usize| Vec3::from(camera_at(tick).eye).distance(camera_at(269).eye.into());
    assert_above(max((270..280).map(shake_at)), 0.05, "the shake");
}

#[test]
fn the_stored_commands_do_what_they_did() {
    let run = play(&settings());
    let copy_at = |tick: usize| run.frames[tick].character("copy").unwrap();

    // The copy is spawned, posed, launched, moved by the game and removed.
    assert_eq!(copy_at(1).like, "extra");
    assert_eq!([10, 11].map(|tick| copy_at(tick).is_hidden("doll")), [false, true]);
    assert_eq!(copy_at(50).pose_target("reach", 1.0), Some([-19.8, 1.4, 0.3]));
    assert_above(copy_at(91).velocity[1], 4.0, "the launch");
    assert_near(copy_at(101).position[0], -21.0, 1e-3);
    assert_eq!([110, 111].map(|tick| copy_at(tick).is_host_driven()), [true, false]);
    assert!(run.frames[121].character("copy").is_none(), "the copy was not removed");

    // The crate is placed, carried and dropped.
    assert_near(run.body_at(25, "crate").x, -12.0, 0.01);
    assert_near(run.body_at(50, "crate").y, 0.9, 0.1);
    assert_below(run.body_at(89, "crate").y, 0.3, "the dropped crate");

    // The effect is moved, put on the crate, and stopped after its burst and half a second of its stream.
    let effect_at = |tick: usize| run.frames[tick].effects().next().unwrap().position;
    assert_eq!([effect_at(5)[1], effect_at(15)[1]], [1.0, 2.0]);
    assert_near(effect_at(25)[0], -12.0, 0.01);
    assert_eq!(run.frames[60].sprites().len(), 12 + 15);

    // The value is overridden, restored and reloaded.
    let damage_at = |tick: usize| run.frames[tick].settings().scene().number("damage").unwrap();
    assert_eq!([5, 15, 25, 35].map(damage_at), [12.0, 30.0, 12.0, 15.0]);

    // The world is stopped for six ticks, and then an empty save puts the victim back.
    assert_eq!(run.frames[270..].iter().filter(|frame| frame.is_stopped()).count(), 6);
    assert_near(run.character_at(295, "victim").z, 1.0, 0.01);
}

#[test]
fn the_stored_variant_raises_the_first_jump_from_its_base() {
    let settings = settings();
    let floaty = settings.variant("floaty").unwrap();

    let gain = play(&floaty).jump_height() - play(&settings).jump_height();
    assert_near(gain, 3.0 - 1.5, 0.1);
}

#[test]
fn what_only_the_editor_or_the_game_reads_is_all_there() {
    let settings = settings();
    let scene = settings.scene();

    assert_eq!(scene.switch("friendly_fire"), Some(true));
    assert_eq!(scene.curve("wave_size").unwrap().at(5.0), 12.0);
    assert_mentions(
        format!("{:?}", scene.buttons.get("Punch")),
        "keys: [E], pad: [RightTrigger]",
    );
    assert_eq!(scene.tuning.tick_rates, [30, 120]);
    assert_eq!(take(&settings).pins[0].delay, 3);
    assert_eq!(take(&settings).bookmarks[0].name, "Double jump");
    assert_eq!(take(&settings).leniency.get("jump").unwrap().tick, 40);
}
