//! A game that is linked to the editor over real sockets.

use std::net::{Ipv4Addr, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::channel;
use std::time::Duration;

use eframe::egui::{Key, Modifiers};
use feelwright_runtime::commands::{Press, SpawnCharacter};
use feelwright_runtime::link_protocol::{
    Address, Connection, Edition, JournalEntry, Keyframe, Ticks, ToEditor, ToGame, greet_editor,
};
use feelwright_runtime::{Command, Link, LinkPace, Settings, World};
use tempfile::TempDir;

use super::assertions::{assert_contains, assert_near};
use super::designer::Designer;
use crate::analysis::metrics::{Metric, MetricId};
use crate::document::Project;
use crate::ui::Action;

const SCENE: &str = r#"Scene(
    version: 1,
    bodies: {
        "floor": (kind: Static, shape: Box(size: (200.0, 1.0, 200.0)), position: (0.0, -0.5, 0.0)),
        "crate": (position: (5.0, 2.0, 5.0)),
    },
    characters: {"hero": (model: "mannequin.glb", controller: (enabled: true, jump_height: 1.0))},
)"#;

const JUMP_HEIGHT: &str = "characters.hero.controller.jump_height";
const TUNE: &str = "Tune the last 20 seconds";

/// A project, and a home folder beside it.
pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("scene.ron"), SCENE).unwrap();
        std::fs::write(folder.path().join("mannequin.glb"), feelwright_assets::MANNEQUIN).unwrap();
        Self(folder)
    }

    pub fn folder(&self) -> &Path {
        self.0.path()
    }

    fn home(&self) -> PathBuf {
        self.folder().join("home")
    }

    fn address(&self) -> Address {
        Address::read(&self.home()).unwrap().unwrap()
    }
}

pub fn open_editor(folder: &Path) -> Designer {
    let project = Project::open(&folder.join("scene.ron")).unwrap();
    Designer::with_home(project, Some(&folder.join("home")))
}

pub fn set_jump_height(designer: &mut Designer, metres: &str) {
    designer.select("Controller").enter("Jump height", metres);
}

/// A game in which the hero runs to and fro, and jumps every two seconds.
pub struct Game {
    pub world: World,
    pub link: Link,
}

impl Game {
    pub fn new(folder: &Path) -> Self {
        Self {
            world: World::new(&Settings::load(folder.join("scene.ron")).unwrap()),
            link: Link::in_home(Some(folder.join("home"))),
        }
    }

    pub fn step(&mut self) {
        let tick = self.world.tick();
        let hero = self.world.character("hero").unwrap().handle;
        if tick.is_multiple_of(240) {
            let way = if tick.is_multiple_of(480) { 1.0 } else { -1.0 };
            self.world.steer(hero, [way, 0.0]).unwrap();
        }
        if tick % 120 == 10 || tick % 120 == 50 {
            self.world.press(hero, "Jump", tick % 120 == 10).unwrap();
        }
        self.world.step();
    }

    /// Plays some ticks, a second of them in each frame.
    fn play(&mut self, ticks: u64) {
        for count in 0..ticks {
            if count.is_multiple_of(60) {
                self.update();
            }
            self.step();
        }
        self.update();
    }

    pub fn update(&mut self) -> LinkPace {
        self.link.update(&mut self.world)
    }

    pub fn jump_height(&self) -> f32 {
        self.world.character("hero").unwrap().authored.controller.jump_height
    }

    /// Lets frames with no ticks pass in the game alone, until something holds.
    #[track_caller]
    fn wait_until(&mut self, holds: impl Fn(&Self, LinkPace) -> bool) {
        let has_come = (0..6000).any(|_| {
            std::thread::sleep(Duration::from_millis(5));
            let pace = self.update();
            holds(self, pace)
        });
        assert!(has_come, "it never happened in the game");
    }

    /// Lets frames pass on both sides, until the editor shows the game's present tick.
    #[track_caller]
    fn wait_for(&mut self, designer: &mut Designer) {
        self.wait_until(|game, _| game.link.is_connected());
        let tick = self.world.tick();
        designer.wait_until(|designer| designer.simulation().shown_game().is_some() && designer.tick() == tick);
        designer.frames(2);
    }
}

fn linked() -> (Designer, Game, Desk) {
    let desk = Desk::new();
    let mut designer = open_editor(desk.folder());
    let mut game = Game::new(desk.folder());
    game.wait_for(&mut designer);
    (designer, game, desk)
}

fn tune(designer: &mut Designer) {
    designer.click(TUNE);
    designer.wait_until(|designer| designer.simulation().take().is_some());
    designer.frames(3);
}

/// A stream to the editor, on which nothing has been said yet.
fn call(desk: &Desk) -> TcpStream {
    TcpStream::connect((Ipv4Addr::LOCALHOST, desk.address().port)).unwrap()
}

#[test]
fn the_editor_shows_the_games_run_with_its_lanes_and_its_reasons() {
    let (mut designer, mut game, _desk) = linked();
    game.play(30);
    for down in [false, true] {
        game.world.command(&Press::new("hero", "Jump", down).into()).unwrap();
        game.step();
    }
    game.play(60);
    game.wait_for(&mut designer);

    let in_game = game.world.character("hero").unwrap().position;
    assert_eq!(designer.frame().character("hero").unwrap().position, in_game);
    designer.assert_sees("has the game's hash at every tick");
    let log = &designer.simulation().shown().event_log;
    assert_eq!(log.events.iter().filter(|line| &*line.text == "hero jumps").count(), 1);

    // The second press came in the air.
    designer.click("Animation workspace").click("Why");
    designer.assert_sees("Jump did nothing: ");
}

#[test]
fn an_edit_reaches_the_game_with_no_save_and_no_further_frame_of_the_editor() {
    let (mut designer, mut game, desk) = linked();

    set_jump_height(&mut designer, "2.5");
    game.wait_until(|game, _| game.jump_height() == 2.5);
    game.play(40);
    game.wait_for(&mut designer);

    assert_eq!(std::fs::read_to_string(desk.folder().join("scene.ron")).unwrap(), SCENE);
    assert!(designer.frame().character("hero").unwrap().position[1] > 1.5);
    designer.assert_sees("has the game's hash at every tick");

    designer.undo();
    game.wait_until(|game, _| game.jump_height() == 1.0);
}

#[test]
fn a_game_that_restarts_or_reloads_gets_the_unsaved_edits_again() {
    let (mut designer, mut game, desk) = linked();
    set_jump_height(&mut designer, "2.5");
    game.wait_until(|game, _| game.jump_height() == 2.5);
    let saved = Settings::load(desk.folder().join("scene.ron")).unwrap();

    let changes: [fn(&mut World, &Settings); 2] = [World::apply, |world, saved| *world = World::new(saved)];
    for change in changes {
        change(&mut game.world, &saved);
        assert_eq!(game.jump_height(), 1.0);

        let has_edit = (0..3000).any(|_| {
            game.update();
            designer.frames(1);
            std::thread::sleep(Duration::from_millis(5));
            game.jump_height() == 2.5
        });
        assert!(has_edit, "the game kept the saved value");
    }
}

#[test]
fn the_transport_pauses_steps_and_slows_the_game() {
    let (mut designer, mut game, _desk) = linked();
    game.play(100);
    game.wait_for(&mut designer);

    designer.click("Pause");
    game.wait_until(|_, pace| pace.speed == 0.0);
    designer.frames(2).assert_sees("is paused");
    designer.click("Step forward");
    game.wait_until(|_, pace| pace.steps == 1);
    game.play(1);
    game.wait_for(&mut designer);

    // Looking back leaves the game where it is.
    designer.click("Step back").click("Step back").click("Step forward");
    assert_eq!(designer.tick(), 100);
    assert_eq!(game.update().steps, 0);
    designer.assert_sees("This is an earlier tick");

    designer.key(Key::M).click("Play");
    game.wait_until(|_, pace| pace.speed == 0.2);
    designer.choose("Take to play", "Live run");
    game.wait_until(|_, pace| pace.speed == 1.0);
}

#[test]
fn only_the_last_seconds_of_a_long_game_are_kept() {
    let (mut designer, mut game, _desk) = linked();

    for _ in 0..16 {
        game.play(300);
        game.wait_for(&mut designer);
    }
    designer.key(Key::Home);

    assert_eq!(designer.tick(), 4800 - 25 * 60);
    let shown = designer.simulation().shown();
    assert_eq!(shown.take.commands[0].tick, 3010);
    assert_eq!(shown.event_log.events[0].tick, 3011);
    designer.assert_sees("has the game's hash at every tick");
}

#[test]
fn the_last_seconds_of_a_game_that_ran_before_the_editor_become_a_take_to_tune() {
    let desk = Desk::new();
    let mut game = Game::new(desk.folder());
    game.play(60 * 60 * 5 + 100);
    let mut designer = open_editor(desk.folder());
    game.wait_for(&mut designer);

    tune(&mut designer);

    designer.assert_sees("the run has the game's hashes");
    designer.assert_sees("starts from a save at the game's tick 16900, and stays within 1 cm");
    let jump_height = |designer: &Designer| {
        let metric_id = MetricId::new(Metric::JumpHeight, "hero");
        designer.analyses().latest().unwrap().reading(&metric_id).unwrap().value
    };
    assert_near(jump_height(&designer), 1.0, 0.02);

    // It has a ghost, the game follows the edit, and it can be kept.
    designer.enter("Jump height", "1.6").frames(2);
    assert_near(jump_height(&designer), 1.6, 0.02);
    assert!(designer.simulation().ghost().is_some(), "the edit pinned no ghost");
    game.wait_until(|game, _| game.jump_height() == 1.6);
    designer.click("Keep…").click("Keep as take").shortcut(Key::S);
    let saved = Settings::load(desk.folder().join("scene.ron")).unwrap();
    assert_eq!(saved.scene().takes.get("take").unwrap().end, 1200);
}

#[test]
fn a_short_game_is_taken_whole_with_the_edit_that_was_made_in_it_even_after_it_has_ended() {
    let (mut designer, mut game, _desk) = linked();
    game.play(100);
    set_jump_height(&mut designer, "2");
    game.wait_until(|game, _| game.jump_height() == 2.0);
    game.play(100);
    game.wait_for(&mut designer);
    let hash = game.world.hash();
    drop(game);
    designer.wait_until(|designer| designer.sees("Its last seconds can still be tuned"));

    tune(&mut designer);

    designer.assert_sees("repeats that run bit for bit. It repeats the edits");
    assert_eq!(designer.analyses().latest().unwrap().hashes[200], hash);
    assert_eq!(designer.value::<f32>(JUMP_HEIGHT), 2.0);
}

#[test]
fn a_copy_that_was_spawned_long_ago_has_lanes_in_the_game_and_in_its_take() {
    let desk = Desk::new();
    let mut game = Game::new(desk.folder());
    let copy = SpawnCharacter::new("rival", "hero", [0.0, 0.0, -9.0], 0.0);
    game.world.spawn_character(copy).unwrap();
    game.play(60 * 60);
    let mut designer = open_editor(desk.folder());
    game.wait_for(&mut designer);
    designer.assert_sees("rival");

    tune(&mut designer);

    designer.assert_sees("rival");
}

#[test]
fn a_command_that_is_given_in_the_editor_goes_to_the_game() {
    let (mut designer, mut game, _desk) = linked();

    let removal = Command::Remove { body: "crate".into() };
    designer.harness.state_mut().request(Action::WorldCommand(removal));

    game.wait_until(|game, _| game.world.body("crate").is_none());
}

#[test]
fn a_game_with_another_scene_is_left_alone() {
    let (mut designer, mut game, desk) = linked();
    let level = desk.folder().join("level 2.ron");
    std::fs::write(&level, SCENE).unwrap();
    game.world = World::new(&Settings::load(level).unwrap());
    game.update();
    designer.wait_until(|designer| designer.simulation().shown_game().is_none());

    set_jump_height(&mut designer, "2.5");
    designer.key_with(Modifiers::SHIFT, Key::T).click("Game link");
    game.play(60);

    designer.assert_sees("The game runs level 2.ron. Open the game's scene");
    assert!(designer.simulation().take().is_none(), "a take was made");
    assert_eq!(game.jump_height(), 1.0);
}

#[test]
fn another_project_with_a_scene_of_the_same_name_leaves_the_game_alone() {
    let (mut designer, mut game, _desk) = linked();
    let other = Desk::new();
    designer.drop_file(&other.folder().join("scene.ron"));
    designer.wait_until(|designer| {
        designer
            .simulation()
            .link()
            .game()
            .is_some_and(|game| !game.problems().is_empty())
    });

    set_jump_height(&mut designer, "2.5");
    designer.click("Game link");
    game.play(60);

    designer.assert_sees("Until it is restarted, the game is tuned from");
    assert_eq!(game.jump_height(), 1.0);
}

#[test]
fn the_editor_says_at_which_tick_its_hashes_leave_the_games() {
    let desk = Desk::new();
    let mut designer = open_editor(desk.folder());
    let mut stream = call(&desk);
    greet_editor(&mut stream, &desk.address(), "forgetful").unwrap();

    // This game does not tell of a kick that it gives at tick 36.
    let mut world = World::new(&Settings::load(desk.folder().join("scene.ron")).unwrap());
    let edition = Edition {
        number: 1,
        refusal: None,
    };
    let keyframe = Keyframe::new(&world.snapshot(), Some(edition));
    let mut entries = Vec::new();
    for tick in 0..60 {
        if tick == 36 {
            let body = "crate".to_owned();
            let velocity = [1.0, 0.0, 0.0];
            world.command(&Command::SetVelocity { body, velocity }).unwrap();
        }
        world.step();
        entries.push((world.tick(), JournalEntry::Hash(world.hash())));
    }
    let (to_editor, outbox) = channel();
    to_editor.send(ToEditor::Keyframe(keyframe)).unwrap();
    to_editor
        .send(ToEditor::Ticks(Arc::new(Ticks { end: 60, entries })))
        .unwrap();
    std::thread::spawn(move || Connection::TO_EDITOR.run(&stream, outbox, |message| message, |_: ToGame| {}));

    designer.wait_until(|designer| designer.sees("The editor's hashes left the game's at tick 37"));
    tune(&mut designer);
    designer.assert_sees("leaves the game's hashes at its tick 37");
}

#[test]
fn a_program_without_the_token_is_turned_away_and_a_second_game_waits() {
    let (mut designer, _game, desk) = linked();
    let mut guessed = desk.address();
    guessed.game_token = "0".repeat(32);

    let without_token = greet_editor(&mut call(&desk), &guessed, "stranger");
    designer.wait_until(|designer| designer.sees("A game was turned away"));
    let second = greet_editor(&mut call(&desk), &desk.address(), "second");

    assert_contains(&without_token.unwrap_err(), "does not have this editor's token");
    assert_contains(&second.unwrap_err(), "linked to another game");
}

#[test]
fn a_game_of_another_version_is_told_to_update() {
    use std::io::{Read, Write};
    let desk = Desk::new();
    let _designer = open_editor(desk.folder());
    let token = desk.address().game_token;
    let hello = format!(r#"{{"version": 99, "token": "{token}", "name": "later"}}"#);

    let mut stream = call(&desk);
    stream.write_all(&(hello.len() as u32).to_le_bytes()).unwrap();
    stream.write_all(hello.as_bytes()).unwrap();
    let mut answer = Vec::new();
    stream.read_to_end(&mut answer).unwrap();

    assert_contains(
        &String::from_utf8_lossy(&answer),
        "the game speaks version 99 of the link",
    );
}

#[test]
fn the_address_is_its_owners_secret_and_goes_with_the_editor() {
    let desk = Desk::new();
    let designer = open_editor(desk.folder());
    let first = desk.address();
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let permissions = std::fs::metadata(Address::file(&desk.home())).unwrap().permissions();
        assert_eq!(permissions.mode() & 0o077, 0);
    }

    drop(designer);
    assert_eq!(Address::read(&desk.home()), Ok(None));

    let _next = open_editor(desk.folder());
    assert_ne!(desk.address().game_token, first.game_token);
}
