//! The live link, against a stand-in for the editor.

use std::net::{Ipv4Addr, TcpListener};
use std::sync::mpsc::{Receiver, Sender, channel};

use bevy::prelude::*;
use feelwright_bevy::prelude::*;
use feelwright_bevy::runtime::link_protocol::{Address, Connection, ToEditor, ToGame, ValueChange, greet_game};
use tempfile::TempDir;

use crate::game::{FLOOR, Game, RUNNER, assert_near};

struct Editor {
    to_game: Sender<ToGame>,
    from_game: Receiver<ToEditor>,
    _home: TempDir,
}

/// A game that is linked, and the edition that its edits must name.
fn linked() -> (Game, Editor, u32) {
    let home = tempfile::tempdir().unwrap();
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = listener.local_addr().unwrap().port();
    let json = format!(r#"{{"version": 1, "port": {port}, "game_token": "a", "editor_token": "b"}}"#);
    std::fs::write(Address::file(home.path()), json).unwrap();

    let (to_game, outbox) = channel();
    let (sender, from_game) = channel();
    std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        greet_game(&mut stream, &Address::new(port, "a".into(), "b".into()), false).unwrap();
        Connection::TO_GAME.run(&stream, outbox, |message| message, |heard| _ = sender.send(heard))
    });

    let mut game = Game::headless(false, LiveLinkPlugin::in_home(home.path().to_owned()));
    game.play(&format!(r#"bodies: {{{FLOOR}}}, characters: {{"hero": ({RUNNER})}}"#));
    let editor = Editor {
        to_game,
        from_game,
        _home: home,
    };

    let mut edition = None;
    game.wait_until(|_| {
        for message in editor.from_game.try_iter() {
            if let ToEditor::Keyframe(keyframe) = message {
                edition = keyframe.edition;
            }
        }
        edition.is_some()
    });
    (game, editor, edition.unwrap().number)
}

fn speed(game: &Game) -> f32 {
    game.world().resource::<Time<Virtual>>().relative_speed()
}

#[test]
fn an_edit_changes_the_running_game_and_moves_its_entities() {
    let (mut game, editor, edition) = linked();
    let floor = game.entities().body("floor").unwrap();

    let changes = vec![ValueChange {
        path: ["bodies", "floor", "position"].map(str::to_owned).into(),
        text: "(0.0, -3.0, 0.0)".to_owned(),
    }];
    editor.to_game.send(ToGame::Edit { edition, changes }).unwrap();

    game.wait_until(|game| game.position(floor).y == -3.0);
    assert_eq!(game.simulation().tick(), 0);
}

#[test]
fn the_editor_pauses_steps_and_slows_bevys_clock_and_leaves_it_as_it_was() {
    let (mut game, editor, _) = linked();
    game.world_mut().resource_mut::<Time<Virtual>>().set_relative_speed(2.0);

    editor.to_game.send(ToGame::Speed(0.0)).unwrap();
    game.wait_until(|game| speed(game) == 0.0).ticks(10);
    assert_eq!((game.simulation().tick(), game.simulation().blend()), (0, 1.0));

    editor.to_game.send(ToGame::Step).unwrap();
    game.wait_until(|game| game.simulation().tick() > 0).ticks(10);
    assert_eq!(game.simulation().tick(), 1);

    editor.to_game.send(ToGame::Speed(0.25)).unwrap();
    game.wait_until(|game| speed(game) == 0.5).ticks(20);
    assert_near(game.simulation().tick() as f32, 11.0, 1.0);

    drop(editor);
    game.wait_until(|game| speed(game) == 2.0);
}
