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

#[test]
fn an_assignment_can_change_one_number_of_a_vector() {
    let mut room = Files::with_room(ROOM).room().to_value();

    assign(Room::record(), &mut room, "paints.red.position.y=-0.1", room_file()).unwrap();

    let position = room.get(&path("paints.red.position"));
    assert_eq!(position, Some(&Value::Vector(vec![1.0, -0.1, 3.0])));
}

#[test]
fn a_mistake_in_a_vector_gets_advice_for_a_vector() {
    let mut room = Files::with_room(ROOM).room().to_value();

    for (assignment, message) in [
        ("paints.red.position=0,3,0", "write `(0,3,0)`"),
        ("paints.red.position=100, 200, 300", "write `(100,200,300)`"),
        ("paints.red.position=0,3", "takes 3 numbers"),
        ("paints.red.position.w=1", "there is no component `w`"),
        ("paints.red.position.x=1,5", "write `1.5`"),
        ("paints.red.position.x=up", "takes a finite number"),
        ("paints.red.position.x=1e20", "must be from"),
    ] {
        let error = assign(Room::record(), &mut room, assignment, room_file()).unwrap_err();

        assert_contains(&error, message);
    }
}
