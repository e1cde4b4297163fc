//! `PATH=VALUE`, as given to `--set`.

use feelwright_params::{Declared, Param, Value, assign};

use crate::fixture::{Files, ROOM, Room, assert_contains, path, room_file};

#[test]
fn an_assignment_changes_the_value_at_its_path() {
    let mut room = Files::with_room(ROOM).room().to_value();

    let changed = assign(Room::record(), &mut room, "paints.red.gloss=.25", room_file());

    assert_eq!(changed, Ok(path("paints.red.gloss")));
    assert_eq!(room.get(&path("paints.red.gloss")), Some(&Value::Number(0.25)));
}

#[test]
fn assignments_are_checked_like_files() {
    let mut room = Files::with_room(ROOM).room().to_value();

    for (assignment, message) in [
        ("paints.rad.gloss=1", "did you mean `red`?"),
        ("paints.red.gloss=2", "must be from 0 to 1"),
        ("paints.red.gloss", "PATH=VALUE"),
    ] {
        let error = assign(Room::record(), &mut room, assignment, room_file()).unwrap_err();

        assert_contains(&error, message);
    }
}
