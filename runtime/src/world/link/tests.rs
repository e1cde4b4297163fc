//! A game's link against a stand-in for the editor, on real sockets.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use feelwright_params::{Memory, retry_while_held};
use tempfile::TempDir;

use super::protocol::{
    Address, Connection, Edition, JournalEntry, Keyframe, PlayedValues, ToEditor, ToGame, ValueChange, greet_game,
};
use super::{Link, LinkPace};
use crate::build::Settings;
use crate::replay::Command;
use crate::world::{FixedStep, World};

const SCENE: &str = r#"Scene(
    version: 1,
    bodies: {
        "floor": (kind: Static, shape: Box(size: (20.0, 1.0, 20.0)), position: (0.0, -0.5, 0.0)),
        "crate": (position: (0.0, 2.0, 0.0)),
    },
)"#;

fn load(scene: &str) -> Settings {
    let mut files = Memory::default();
    files.insert("level/scene.ron", scene.as_bytes());
    Settings::load_from(files, "level/scene.ron").unwrap()
}

fn change(path: &str, text: &str) -> Vec<ValueChange> {
    vec![ValueChange {
        path: path.split('.').map(str::to_owned).collect(),
        text: text.to_owned(),
    }]
}

/// A game, and the folder in which it looks for an editor.
struct Game {
    world: World,
    link: Link,
    home: TempDir,
}

impl Game {
    fn new() -> Self {
        let home = tempfile::tempdir().unwrap();
        Self {
            world: World::new(&load(SCENE)),
            link: Link::in_home(Some(home.path().to_owned())),
            home,
        }
    }

    /// Plays frames of one tick each, and kicks the crate now and then.
    fn play(&mut self, ticks: u64) {
        for _ in 0..ticks {
            self.link.update(&mut self.world);
            if self.world.tick() % 90 == 7 {
                let kick = Command::SetVelocity {
                    body: "crate".into(),
                    velocity: [0.1, 5.0, 0.0],
                };
                self.world.command(&kick).unwrap();
            }
            self.world.step();
        }
        self.link.update(&mut self.world);
    }

    /// Lets frames with no ticks pass until something holds.
    #[track_caller]
    fn wait_until(&mut self, mut holds: impl FnMut(&mut Self, LinkPace) -> bool) {
        for _ in 0..6000 {
            let pace = self.link.update(&mut self.world);
            if holds(self, pace) {
                return;
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        panic!("it never happened; the last notice is {:?}", self.link.take_notice());
    }

    #[track_caller]
    fn wait_for_notice(&mut self, part: &str) {
        self.wait_until(|game, _| game.link.take_notice().is_some_and(|notice| notice.contains(part)));
    }

    /// Writes an editor's address, and returns the stream on which the game calls.
    fn call(&self) -> (TcpStream, Address) {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let address = Address::new(
            listener.local_addr().unwrap().port(),
            "game's".into(),
            "editor's".into(),
        );
        let draft = self.home.path().join("draft");
        std::fs::write(&draft, serde_json::to_vec(&address).unwrap()).unwrap();
        retry_while_held(|| std::fs::rename(&draft, Address::file(self.home.path()))).unwrap();
        (listener.accept().unwrap().0, address)
    }

    /// A stream to the game, past the handshake.
    fn greeted(&mut self) -> TcpStream {
        let (mut stream, address) = self.call();
        greet_game(&mut stream, &address, false).unwrap();
        self.wait_until(|game, _| game.link.is_connected());
        stream
    }

    fn connect(&mut self) -> Editor {
        let stream = self.greeted();
        let (to_game, outbox) = channel();
        let (sender, from_game) = channel();
        std::thread::spawn(move || {
            Connection::TO_GAME.run(&stream, outbox, |message| message, |heard| _ = sender.send(heard))
        });
        Editor { to_game, from_game }
    }
}

struct Editor {
    to_game: Sender<ToGame>,
    from_game: Receiver<ToEditor>,
}

impl Editor {
    fn next(&self) -> ToEditor {
        self.from_game.recv_timeout(Duration::from_secs(30)).unwrap()
    }

    /// Skips to the next keyframe that begins an edition.
    fn next_edition(&self) -> (Keyframe, Edition) {
        loop {
            if let ToEditor::Keyframe(mut keyframe) = self.next()
                && let Some(edition) = keyframe.edition.take()
            {
                return (keyframe, edition);
            }
        }
    }

    fn edit(&self, edition: &Edition, changes: Vec<ValueChange>) {
        let edition = edition.number;
        self.to_game.send(ToGame::Edit { edition, changes }).unwrap();
    }

    /// Replays what the game sends on a world, up to a tick. Returns how many hashes were compared.
    fn replay(&self, world: &mut World, end: u64) -> usize {
        let mut hashes = 0;
        while world.tick() < end {
            let ToEditor::Ticks(ticks) = self.next() else { continue };
            for (tick, entry) in &ticks.entries {
                step_to(world, *tick);
                assert!(entry.replay(world), "{entry:?} at tick {tick} went another way");
                hashes += usize::from(matches!(entry, JournalEntry::Hash(_)));
            }
            step_to(world, ticks.end);
        }
        hashes
    }
}

fn step_to(world: &mut World, tick: u64) {
    while world.tick() < tick {
        world.step();
    }
}

fn gravity(world: &World) -> f32 {
    world.settings().scene().physics.gravity[1]
}

/// Sends bytes after the handshake, and returns all that the game sends until it closes.
fn answer_to(bytes: &[u8]) -> String {
    let mut game = Game::new();
    let mut stream = game.greeted();
    stream.write_all(bytes).unwrap();

    let mut answer = Vec::new();
    stream.read_to_end(&mut answer).unwrap();
    game.wait_until(|game, _| !game.link.is_connected());
    String::from_utf8_lossy(&answer).into_owned()
}

#[test]
fn a_linked_world_has_the_hash_of_one_that_is_not() {
    let mut linked = Game::new();
    let _editor = linked.connect();
    let mut alone = World::recording(&load(SCENE));
    linked.world = World::recording(&load(SCENE));

    linked.play(200);
    let take = linked.world.take().unwrap().clone();
    while alone.tick() < 200 {
        take.cue(&mut alone).unwrap();
        alone.step();
    }

    assert_eq!(take.commands.len(), 3);
    assert_eq!(alone.hash(), linked.world.hash());
}

#[test]
fn an_editor_that_comes_late_gets_the_last_seconds_and_reaches_the_games_hash() {
    let mut game = Game::new();
    game.play(60 * 100);
    let editor = game.connect();

    assert!(matches!(editor.next(), ToEditor::Restart));
    let ToEditor::Keyframe(oldest) = editor.next() else {
        panic!("no keyframe came");
    };
    let mut world = oldest.world(&load(SCENE)).unwrap();
    editor.replay(&mut world, game.world.tick());

    assert_eq!(oldest.tick, 60 * 70);
    assert_eq!(oldest.scene_name, "scene.ron");
    assert_eq!(world.hash(), game.world.hash());
}

#[test]
fn an_edit_reaches_the_game_and_the_editors_replay_matches_at_every_tick() {
    let mut game = Game::new();
    game.play(30);
    let editor = game.connect();
    let (keyframe, edition) = editor.next_edition();

    game.play(20);
    editor.edit(&edition, change("physics.gravity", "(0.0, -3.0, 0.0)"));
    game.wait_until(|game, _| gravity(&game.world) == -3.0);
    game.play(100);

    let mut world = keyframe.world(&load(SCENE)).unwrap();
    assert_eq!(editor.replay(&mut world, 150), 120);
    assert_eq!(gravity(&world), -3.0);
}

#[test]
fn an_edit_cannot_have_a_file_read() {
    let mut game = Game::new();
    let model = game.home.path().join("secret.glb");
    std::fs::write(&model, feelwright_assets::MANNEQUIN).unwrap();
    let editor = game.connect();
    let (_, edition) = editor.next_edition();

    let characters = format!(r#"{{"spy": (model: {:?})}}"#, model.to_string_lossy());
    editor.edit(&edition, change("characters", &characters));
    game.wait_until(|game, _| game.link.history.edition() != edition.number);

    let refusal = editor.next_edition().1.refusal.unwrap();
    assert!(
        refusal.contains("only use the files that its scene was loaded with"),
        "{refusal}"
    );
    assert_eq!(game.world.characters().count(), 0);
}

#[test]
fn an_edit_that_was_made_for_another_world_is_ignored() {
    let mut game = Game::new();
    let editor = game.connect();
    let (_, edition) = editor.next_edition();

    game.world = World::new(&load("Scene(version: 1)"));
    editor.edit(&edition, change("physics.gravity", "(0.0, -3.0, 0.0)"));
    editor.to_game.send(ToGame::Speed(0.5)).unwrap();
    game.wait_until(|_, pace| pace.speed == 0.5);

    assert_eq!(gravity(&game.world), -9.81);
    assert_ne!(editor.next_edition().1.number, edition.number);
}

#[test]
fn the_editor_pauses_steps_and_slows_a_clock() {
    let mut game = Game::new();
    let editor = game.connect();
    let mut clock = FixedStep::new(game.world.settings());
    let Game { mut world, link, .. } = game;
    clock.link = Some(std::sync::Arc::new(link.into()));
    let mut wait_for_ticks = |ticks: u32| {
        let has_come = (0..6000).any(|_| {
            std::thread::sleep(Duration::from_millis(5));
            clock.advance_linked(&mut world, 4.0 / 60.0) == ticks
        });
        assert!(has_come, "no frame had {ticks} ticks");
    };

    wait_for_ticks(4);
    editor.to_game.send(ToGame::Speed(0.0)).unwrap();
    wait_for_ticks(0);
    editor.to_game.send(ToGame::Step).unwrap();
    wait_for_ticks(1);
    editor.to_game.send(ToGame::Speed(0.5)).unwrap();
    wait_for_ticks(2);
    drop(editor);
    wait_for_ticks(4);
}

#[test]
fn a_stalled_editor_that_has_paused_the_game_is_dropped_and_the_next_is_found() {
    let mut game = Game::new();
    let mut stalled = game.greeted();
    let pause = [6, 0, 0, 0, 0, 1, 0, 0, 0, 0];
    stalled.write_all(&pause).unwrap();
    game.wait_until(|_, pace| pace.speed == 0.0);

    game.wait_for_notice("has stopped answering");

    assert_eq!(game.link.update(&mut game.world).speed, 1.0);
    assert_eq!(game.connect().next_edition().0.tick, 0);
}

#[test]
fn an_editor_that_reads_nothing_does_not_hold_the_game_up() {
    let mut game = Game::new();
    let mut deaf = game.greeted();

    // Heartbeats keep the connection open, while the socket and then the queue fill.
    let mut ticks = 0;
    while game.link.is_connected() {
        deaf.write_all(&[0; 4]).unwrap();
        game.play(1000);
        ticks += 1000;
    }

    assert_eq!(game.world.tick(), ticks);
    assert_eq!(
        game.link.take_notice().unwrap(),
        "The editor is not connected: the editor has fallen behind"
    );
}

#[test]
fn a_message_that_makes_no_sense_ends_the_connection_with_a_reason() {
    let answer = answer_to(&[3, 0, 0, 0, 0, 200, 1]);

    assert!(
        answer.contains("the editor sent a message that makes no sense"),
        "{answer}"
    );
}

#[test]
fn a_message_over_the_limit_ends_the_connection_before_it_is_read() {
    let answer = answer_to(&(33_u32 << 20).to_le_bytes());

    assert!(answer.contains("a message of 33 MiB, and the limit is 32"), "{answer}");
}

#[test]
fn a_program_without_the_editors_token_is_not_obeyed() {
    let mut game = Game::new();
    let (mut stream, mut address) = game.call();
    address.editor_token = "a guess".into();

    greet_game(&mut stream, &address, false).unwrap();

    game.wait_for_notice("does not have the editor's token");
    assert!(!game.link.is_connected());
}

#[test]
fn every_sample_is_rebuilt_from_the_values_that_are_sent() {
    let mut files = Memory::default();
    files.insert("assets/mannequin.glb", feelwright_assets::MANNEQUIN);
    for (file, text) in feelwright_presets::FILES {
        files.insert(file, text.as_bytes());
    }

    let scenes = feelwright_presets::FILES
        .iter()
        .filter(|(file, _)| file.contains("/scenes/"));
    for (file, _) in scenes {
        let settings = Settings::load_from(files.clone(), file).unwrap();
        let values = PlayedValues::of(settings.scene());

        let received = PlayedValues::from_changes(&values.to_changes(), &settings).unwrap();

        assert_eq!(received.changes_to(&values), [], "{file}");
    }
}

#[test]
fn the_address_and_the_greetings_of_version_1_are_understood() {
    let mut game = Game::new();
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = listener.local_addr().unwrap().port();
    let address = format!(r#"{{"version": 1, "port": {port}, "game_token": "ask", "editor_token": "answer"}}"#);
    let draft = game.home.path().join("draft");
    std::fs::write(&draft, address).unwrap();
    std::fs::rename(draft, game.home.path().join("link.json")).unwrap();

    // Each greeting is JSON, after its length.
    let (mut stream, _) = listener.accept().unwrap();
    let mut length = [0; 4];
    stream.read_exact(&mut length).unwrap();
    let mut hello = vec![0; u32::from_le_bytes(length) as usize];
    stream.read_exact(&mut hello).unwrap();
    let hello: serde_json::Value = serde_json::from_slice(&hello).unwrap();
    assert_eq!(hello["token"], "ask");
    assert!(hello["version"].is_u64() && hello["name"].is_string(), "{hello}");

    let welcome = br#"{"Welcome": {"token": "answer"}}"#;
    stream.write_all(&(welcome.len() as u32).to_le_bytes()).unwrap();
    stream.write_all(welcome).unwrap();
    game.wait_until(|game, _| game.link.is_connected());
}
