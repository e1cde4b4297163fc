//! `scene.ron`, with its bodies, character and effect, its two takes and its save game.

use feelwright_runtime::animation::Input;
use feelwright_runtime::commands::{HostMove, MovePlaying};
use feelwright_runtime::{Command, Frame, HostMotion, Loader, SaveGame, Settings, Take, TimedCommand, World};

use crate::common::{assert_mentions, assert_near, body_position, max};
use crate::version_1_files;

/// Plays the scene's take, and returns the frame of each tick.
fn play_take() -> Vec<Frame> {
    let settings = Settings::load_from(version_1_files(), "scene.ron").unwrap();
    let take = settings.scene().takes.get("all").unwrap();
    let mut world = World::new(&settings);

    let mut frames = Vec::new();
    for _ in 0..=take.end {
        frames.push(Frame::new(&world));
        take.cue(&mut world).unwrap();
        world.step();
    }
    frames
}

fn height(frame: &Frame, body: &str) -> f32 {
    frame.body(body).unwrap().status.pose.position[1]
}

fn peak_height(frames: &[Frame], body: &str) -> f32 {
    max(frames.iter().map(|frame| height(frame, body)))
}

#[test]
fn the_stored_bodies_do_what_they_did() {
    let frames = play_take();

    // The ball falls 5 m, and rebounds to the square of its restitution times that.
    let ball_radius = 0.25;
    assert_near(height(&frames[30], "ball"), 4.0, 1e-3);
    assert_near(peak_height(&frames[62..], "ball") - ball_radius, 5.0 * 0.4 * 0.4, 0.02);

    // The joint holds, the heap stands and the lift makes its whole journey.
    assert_near(height(&frames[180], "bob"), 3.0, 0.01);
    assert_near(height(&frames[180], "tower 3"), 2.5, 0.01);
    assert_near(peak_height(&frames, "lift"), 2.5, 0.01);

    // The take grabs the crate, raises it and lets it go.
    assert_near(height(&frames[100], "crate"), 3.0, 0.1);
    assert_near(height(&frames[180], "crate"), 0.5, 0.02);

    // The take spawns the probe, pushes it and removes it.
    let probe = frames[100].body("probe").unwrap().status;
    assert_near(probe.velocity[0], 3.0, 1e-3);
    assert_near(probe.angular_velocity[0], 1.0, 1e-2);
    assert_near(probe.angular_velocity[1], 90_f32.to_radians(), 1e-2);
    assert!(frames[101].body("probe").is_none(), "the probe was not removed");

    assert_eq!(frames[1].viewer(), Some([0.0, 2.0, 5.0]));
}

#[test]
fn the_stored_character_does_what_it_did() {
    let frames = play_take();
    let hero_at = |tick: usize| frames[tick].character("hero").unwrap();

    assert_near(hero_at(29).velocity[0], 3.0, 1e-2);
    let jump_height = max((0..100).map(|tick| hero_at(tick).position[1]));
    assert_near(jump_height, 1.5, 0.02);

    let states = [99, 102, 142].map(|tick| hero_at(tick).animator.state().unwrap());
    assert_eq!(states, ["Move", "Attack", "Hurt"]);
    assert_eq!([160, 161].map(|tick| hero_at(tick).limp), [false, true]);
}

#[test]
fn the_stored_effect_and_crowd_do_what_they_did() {
    let frames = play_take();

    let burst = frames[60].streams().find(|emitter| emitter.name == "burst").unwrap();
    assert_eq!(burst.sprites.len(), 12);
    assert_near(burst.sprites[0].position[1], 3.0, 1e-3);

    // The other emitter adds 15 particles. Later, the attack triggers a rule that plays the burst again.
    assert_eq!(frames[60].sprites().len(), 12 + 15);
    assert_eq!(frames[110].sprites().len(), 12 + 15);
    let after_replay = frames[120].sprites().len();
    assert!(after_replay >= 12 + 15 + 12, "there are only {after_replay} particles");

    let crowds = frames[0].settings().crowds();
    let figures: usize = crowds.map(|(_name, crowd)| crowd.extras.len()).sum();
    assert_eq!(figures, 9);
}

/// The commands of `packed_take.ron`: every kind that is packed, among enough others to make the take long.
fn packed_commands() -> Vec<TimedCommand> {
    let hero = || "hero".to_owned();
    let mut commands = Vec::new();
    for tick in 0..50_000 {
        let mut add = |command: Command| commands.push(TimedCommand::new(tick, command));
        if tick < 40 {
            // These suit no differences, first differences and second differences.
            let point = [
                [-2.5, 0.125][(tick * tick / 7 % 2) as usize],
                100.0 - tick as f32,
                4096.0 + (tick * tick) as f32,
            ];
            add(Command::Drag { to: point });
            add(Command::SetViewer { position: Some(point) });
            add(HostMove::new(hero(), HostMotion::new(point, 9.0, [1.0, 2.0, 3.0], tick < 20)).into());
            let mut moved = MovePlaying::new("torch", point);
            moved.direction = (tick < 20).then_some([4.0, 5.0, 6.0]);
            add(moved.into());
            add(Command::SetFloat {
                character: hero(),
                parameter: "speed".to_owned(),
                value: point[1],
            });
        }
        if tick == 3 {
            add(Command::Release);
        }
        add(Command::Move {
            character: hero(),
            stick: [1.0, -0.5],
        });
    }
    commands
}

#[test]
fn the_stored_tracks_unpack_to_what_was_packed() {
    let take: Take = Loader::new(version_1_files()).load("packed_take.ron").unwrap();
    assert!(take.commands == packed_commands());
}

#[test]
fn the_stored_save_game_loads_whole() {
    let settings = Settings::load_from(version_1_files(), "scene.ron").unwrap();
    let save: SaveGame = Loader::new(version_1_files()).load("savegame.ron").unwrap();
    let (mut world, misfits) = World::from_save(&settings, &save).unwrap();
    assert_eq!(misfits, []);
    assert_eq!(world.tick(), 40);
    assert_eq!(world.settings().scene().physics.gravity, [0.0, -5.0, 0.0]);

    // The bodies.
    assert!(world.body("tower 3").is_none(), "the removed body is back");
    let probe = world.body("probe").unwrap();
    assert_eq!(probe.blueprint.mass(), 3.0);
    assert_near(probe.status.velocity[1], -5.0 * 40.0 / 60.0, 0.05);

    // The characters.
    let names: Vec<_> = world.characters().map(|character| character.name).collect();
    assert_eq!(names, ["runner", "fallen"]);
    assert!(world.character("fallen").unwrap().limp);
    let runner = world.character("runner").unwrap();
    assert_eq!(runner.like, "hero");
    assert_eq!(runner.authored.controller.top_speed, 2.0);
    assert_near(runner.velocity[0], 2.0, 1e-3);
    assert_eq!(runner.animator.state(), Some("Attack"));
    assert_eq!(runner.animator.get("speed"), Some(Input::Float(3.0)));
    assert!(runner.is_held("Aim"));

    // The attack began 10 ticks before the save, and strikes after 15. The crate goes along in the runner's hand.
    let mut events = Vec::new();
    for _ in 0..7 {
        world.step();
        events.extend_from_slice(world.events());
    }
    assert_mentions(format!("{events:?}"), "\"strike\"");
    assert_mentions(format!("{events:?}"), "\"saved\"");
    assert_near(
        body_position(&world, "crate")[0],
        world.character("runner").unwrap().position[0],
        1.0,
    );
}
