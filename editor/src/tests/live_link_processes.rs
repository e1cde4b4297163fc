//! The live link between two real processes, each of which is killed in turn.
//!
//! A test starts its own program again for the other side. That copy finds the project's folder in a variable, and
//! then plays the other side's part until it is killed.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use eframe::egui::Key;

use super::assertions::assert_above;
use super::designer::Designer;
use super::live_link::{Desk, Game, open_editor, set_jump_height};

const FOLDER_VARIABLE: &str = "FEELWRIGHT_TEST_OTHER_SIDE";
const FRAME: Duration = Duration::from_millis(5);

/// The other side gives up after so many frames, in case the test that started it was itself killed.
const MAX_FRAMES: u32 = 30_000;

/// Another process, which is killed when this is dropped.
struct OtherSide(Child);

impl OtherSide {
    /// Starts the test that is running again.
    fn start(folder: &Path) -> Self {
        let thread = std::thread::current();
        let child = Command::new(std::env::current_exe().unwrap())
            .args(["--exact", thread.name().unwrap()])
            .env(FOLDER_VARIABLE, folder)
            .stdout(Stdio::null())
            .spawn();
        Self(child.unwrap())
    }

    /// The project's folder, if this process is the other side.
    fn folder() -> Option<PathBuf> {
        std::env::var_os(FOLDER_VARIABLE).map(PathBuf::from)
    }
}

impl Drop for OtherSide {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

/// Plays one frame of a game at the editor's pace, and returns whether it is paused.
fn play_frame(game: &mut Game) -> bool {
    std::thread::sleep(FRAME);
    let is_paused = game.update().speed == 0.0;
    if !is_paused {
        game.step();
    }
    is_paused
}

#[track_caller]
fn play_until(game: &mut Game, holds: impl Fn(&Game, bool) -> bool) {
    let has_come = (0..MAX_FRAMES).any(|_| {
        let is_paused = play_frame(game);
        holds(game, is_paused)
    });
    assert!(has_come, "it never happened in the game");
}

fn shows_game_with_jump_height(designer: &Designer, metres: f32) -> bool {
    let is_connected = designer
        .simulation()
        .shown_game()
        .is_some_and(|game| game.is_connected());
    let hero = designer.frame().character("hero").unwrap();
    is_connected && hero.authored.controller.jump_height == metres
}

#[test]
fn the_editor_outlives_a_game_that_is_killed_and_tunes_the_next() {
    if let Some(folder) = OtherSide::folder() {
        return play_until(&mut Game::new(&folder), |_, _| false);
    }
    let desk = Desk::new();
    let mut designer = open_editor(desk.folder());

    let game = OtherSide::start(desk.folder());
    designer.wait_until(|designer| shows_game_with_jump_height(designer, 1.0));
    set_jump_height(&mut designer, "2.5");
    designer.wait_until(|designer| shows_game_with_jump_height(designer, 2.5) && designer.tick() > 150);
    drop(game);
    designer.wait_until(|designer| designer.sees("is closed, because the game has ended"));

    // The next game starts from the saved files, and gets the edit.
    let _game = OtherSide::start(desk.folder());
    designer.wait_until(|designer| shows_game_with_jump_height(designer, 2.5));
    let tick = designer.tick();
    designer.wait_until(|designer| designer.tick() > tick + 100);
    designer.assert_sees("has the game's hash at every tick");
}

#[test]
fn a_game_outlives_an_editor_that_is_killed_while_pausing_it_and_finds_the_next() {
    if let Some(folder) = OtherSide::folder() {
        let mut designer = open_editor(&folder);
        designer.wait_until(|designer| designer.simulation().shown_game().is_some());
        set_jump_height(&mut designer, &std::fs::read_to_string(folder.join("height")).unwrap());
        designer.key(Key::Space).wait_until(|_| false);
    }
    let desk = Desk::new();
    let mut game = Game::new(desk.folder());

    for metres in [2.5, 3.5] {
        // An editor that was killed with unsaved work would ask to recover it.
        _ = std::fs::remove_dir_all(desk.folder().join("home/recovery"));
        std::fs::write(desk.folder().join("height"), metres.to_string()).unwrap();
        let editor = OtherSide::start(desk.folder());
        play_until(&mut game, |game, is_paused| is_paused && game.jump_height() == metres);
        let paused_at = game.world.tick();

        drop(editor);
        play_until(&mut game, |game, _| !game.link.is_connected());

        assert_above(game.world.tick(), paused_at);
        assert_eq!(game.jump_height(), metres);
    }
}
