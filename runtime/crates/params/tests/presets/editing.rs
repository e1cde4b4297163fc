//! Edits change the right file, and no more of its text than they must.

use feelwright_params::{Declared, Param, ParamPath, Span};

use crate::fixture::{BLUE, Files, Paint, ROOM, Room, assert_contains, path, room_file};

#[test]
fn one_changed_value_changes_only_its_digits() {
    let mut files = Files::with_room(ROOM);

    files.set("paints.red.gloss", 0.3f32);
    files.set("paints.red.position", [1.0, 2.5, 3.0]);

    let expected = ROOM.replace("0.8", "0.3").replace("1, 2, 3", "1, 2.5, 3");
    assert_eq!(files.text("room.ron"), expected);
}

#[test]
fn an_edit_goes_to_the_file_that_holds_the_value() {
    let mut files = Files::with_room(ROOM);

    // The gloss is inherited, the coats are overridden, and the position is placement.
    files.set("paints.blue.gloss", 0.2f32);
    files.set("paints.blue.coats", 4u32);
    files.set("paints.blue.position", [0.0, 1.0, 0.0]);

    let expected_room = ROOM.replace("coats: 3", "coats: 4, position: (0.0, 1.0, 0.0)");
    assert_eq!(files.text("paints/blue.ron"), BLUE.replace("0.1", "0.2"));
    assert_eq!(files.text("room.ron"), expected_room);
}

#[test]
fn what_was_left_out_is_added_in_the_files_own_layout() {
    let mut files = Files::with_room(ROOM.replace('\n', "\r\n"));
    let green = Paint {
        gloss: 1.0,
        ..Paint::default()
    };

    files.set("outline.radius", 2.0f32);
    files.set("ceiling.coats", 2u32);
    files.set("paints.green", green);

    let new_fields = "    outline: Round(radius: 2.0),\n    ceiling: (coats: 2),\n";
    let new_entry = "        \"green\": (gloss: 1.0),\n";
    let expected = ROOM
        .replace("    ],\n", &format!("    ],\n{new_fields}"))
        .replace("coats: 3),\n", &format!("coats: 3),\n{new_entry}"));
    assert_eq!(files.text("room.ron"), expected.replace('\n', "\r\n"));
}

#[test]
fn values_that_are_set_together_give_the_text_that_they_give_one_by_one() {
    // Among them are two files, the same value twice, two additions to one struct, and a field of a new entry.
    let values = [
        ("paints.red.gloss", 0.3f32.to_value()),
        ("paints.red.position", [4.0, 2.0, 3.0].to_value()),
        ("paints.blue.coats", 4u32.to_value()),
        ("paints.blue.gloss", 0.2f32.to_value()),
        ("paints.blue.position", [0.0, 1.0, 0.0].to_value()),
        ("paints.red.coats", 2u32.to_value()),
        ("paints.red.gloss", 0.8f32.to_value()),
        ("paints.red.gloss", 0.4f32.to_value()),
        ("ceiling.coats", 2u32.to_value()),
        ("ceiling.gloss", 0.9f32.to_value()),
        ("paints.green", Paint::default().to_value()),
        ("paints.green.coats", 5u32.to_value()),
    ];
    let values: Vec<_> = values.iter().map(|(text, value)| (path(text), value)).collect();

    for first in 0..values.len() - 1 {
        let mut together = Files::with_room(ROOM);
        let outcome = together.library.set_each(room_file(), Room::record(), &values[first..]);
        outcome.unwrap();

        let mut one_by_one = Files::with_room(ROOM);
        for (path, value) in &values[first..] {
            one_by_one
                .library
                .set(room_file(), Room::record(), path, value)
                .unwrap();
        }

        assert_eq!(together.room().paints.get("green").unwrap().coats, 5);
        for file in ["room.ron", "paints/blue.ron"] {
            assert_eq!(together.text(file), one_by_one.text(file));
        }
    }
}

#[test]
fn lists_grow_and_shrink_around_their_comments() {
    let mut files = Files::with_room(ROOM);

    files.set("shelves", vec![Span(0.0, 1.0), Span(1.0, 2.0), Span(2.0, 3.0)]);
    let grown = ROOM.replace("// high\n", "// high\n        (2.0, 3.0),\n");
    assert_eq!(files.text("room.ron"), grown);

    files.set("shelves", vec![Span(0.0, 1.0), Span(1.0, 2.0)]);
    assert_eq!(files.text("room.ron"), ROOM);

    files.set("shelves", Vec::<Span>::new());
    assert_eq!(files.room().shelves, []);
}

#[test]
fn an_entry_cannot_take_the_name_of_another() {
    let mut files = Files::with_room(ROOM);

    let problem = files.rename("paints.red", "blue").unwrap_err();

    assert_eq!(problem.message, "the name `blue` is taken");
}

#[test]
fn entries_are_renamed_and_removed() {
    let mut files = Files::with_room(ROOM);

    files.rename("paints.red", "say \"1.5\"").unwrap();
    files.remove("paints.blue").unwrap();

    let room = files.room();
    let names: Vec<&str> = room.paints.names().collect();
    assert_eq!(names, ["say \"1.5\""]);
}

#[test]
fn a_path_with_quotes_and_dots_in_a_name_reads_back() {
    let original = ParamPath::new(["paints", "say \"1.5\""]);

    assert_eq!(path(&original.to_string()), original);
}

#[test]
fn extracting_keeps_values_comments_and_placement() {
    let mut files = Files::with_room(ROOM);
    let before = files.room();

    // The first slot has its own values, the second inherits, and the third is not written.
    files.extract("paints.red", "out/red.ron").unwrap();
    files.extract("paints.blue", "out/blue.ron").unwrap();
    files.extract("ceiling", "top.ron").unwrap();

    let red_preset = "Paint(\n    version: 1,\n    gloss: 0.8 /* was 0.6 */,\n)\n";
    let red_slot = r#""red": (from: "out/red.ron", position: (1, 2, 3)), // by the door"#;
    assert_eq!(files.room(), before);
    assert_eq!(files.text("out/red.ron"), red_preset);
    assert_contains(&files.text("out/blue.ron"), r#"from: "../paints/blue.ron""#);
    assert_contains(&files.text("room.ron"), red_slot);
}

#[test]
fn setting_an_entry_that_is_written_but_did_not_load_is_an_error() {
    // The map has the wrong brackets.
    let text = r#"Room(paints: ("red": (gloss: 0.8)))"#;
    let mut files = Files::with_room(text);
    let paint = Paint::default().to_value();

    let outcome = files
        .library
        .set(room_file(), Room::record(), &path("paints.red"), &paint);

    assert_contains(&outcome.unwrap_err().message, "could not be read");
    assert_eq!(files.text("room.ron"), text);
}
