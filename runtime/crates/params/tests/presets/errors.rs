//! What is said about a mistake, and where it is placed.

use feelwright_params::{Declared, Document, Finding, Library, Memory, Param};

use crate::fixture::{Files, ROOM, Room, assert_contains, path, room_file};

#[test]
fn mistakes_are_named_with_their_place() {
    let deeply_nested = "[".repeat(100_000);
    // Each case is some text of the room, the mistake to put in its place, and part of the one message that results.
    let cases = [
        ("0.8", "0,8", "room.ron:6:24: `0,8` has a decimal comma; write `0.8`"),
        ("1, 2, 3", "1,5, 2, 3", "decimal commas"),
        ("1, 2, 3", "1，2, 3", "full-width comma"),
        (
            "gloss",
            "glos",
            "room.ron:6:17: there is no Paint field `glos`; did you mean `gloss`?",
        ),
        ("0.8", "1.5", "`gloss` is 1.5, but must be from 0 to 1"),
        ("0.8", "NaN", "`gloss` takes a finite number"),
        ("coats: 3", "coats: 2.5", "`coats` takes a whole number"),
        ("coats: 3", "coats: -1", "`coats` is -1"),
        ("(1.0, 2.0)", "(2.0, 1.0)", "the lower number first"),
        ("\"blue\"", "\"red\"", "room.ron:7:9: `red` is given twice"),
        (
            "blue.ron",
            "blu.ron",
            "room.ron:7:24: `paints/blu.ron` cannot be read: there is no such file",
        ),
        ("paints/blue.ron", "room.ron", "in a circle"),
        ("version: 1", "version: 2, wind: 3", "version 2, from a later release"),
        ("version: 1", "outline: plain", "did you mean `Plain`?"),
        (
            "    version",
            "<<<<<<< HEAD\n    version",
            "room.ron:3:1: this is a merge conflict",
        ),
        ("    ],\n)\n", "", "cut short: expected `]` to close the `[` on line 9"),
        ("0.8", &deeply_nested, "nested more than"),
        (ROOM, " // nothing", "the file is empty"),
    ];

    for (original, mistake, message) in cases {
        let problems = Files::with_room(ROOM.replace(original, mistake)).problems();

        assert_eq!(problems.len(), 1, "{problems:?} should say only {message}");
        assert_contains(&problems[0], message);
    }
}

#[test]
fn advice_about_commas_in_a_number_can_be_followed() {
    let cases = [
        ("radius", "1,100.0", "1100.0"),
        ("radius", "-12,345,678.5", "-12345678.5"),
        ("radius", "1,100", "1100"),
        ("radius", "0,125", "0.125"),
        ("radius", "1.100,5", "1100.5"),
        ("position", "0,3,0", "(0, 3, 0)"),
        ("position", "1.5,-2,100", "(1.5, -2, 100)"),
    ];

    for (field, mistake, advice) in cases {
        let parent = if field == "radius" {
            "outline: Round"
        } else {
            "ceiling: "
        };
        let room = |value| Files::with_room(format!("Room({parent}({field}: {value},),locked:true)"));

        assert_contains(&room(mistake).problems()[0], &format!("write `{advice}`"));
        assert_eq!(room(advice).problems(), [""; 0]);
    }
}

#[test]
fn several_mistakes_are_reported_at_once() {
    let text = ROOM.replace("0.8", "8").replace("coats", "cots");

    let problems = Files::with_room(text).problems();

    assert_eq!(problems.len(), 2, "{problems:?}");
}

#[test]
fn a_finding_is_traced_into_the_preset_that_holds_it() {
    let mut files = Files::with_room(ROOM);
    let finding = Finding::new(path("paints.blue.gloss"), "dull");

    let problem = files.library.trace(room_file(), Room::record(), finding);

    assert_eq!(problem.to_string().replace('\\', "/"), "paints/blue.ron:1:26: dull");
}

#[test]
fn inheritance_that_multiplies_is_refused_by_the_count_of_values() {
    /// A preset that can hold itself.
    #[derive(Debug, Param)]
    #[param(preset)]
    struct Nest {
        /// The nests inside this one.
        inner: Vec<Nest>,
    }

    // Each file inherits eight times from the next, which would make 8¹⁹ copies of the last.
    let mut files = Memory::default();
    for level in 0..19 {
        let slots = format!(r#"(from: "{}.ron"),"#, level + 1).repeat(8);
        let text = format!("Nest(version: 1, inner: [{slots}])");
        files.insert(format!("{level}.ron"), text.into_bytes());
    }
    files.insert("19.ron", "Nest(version: 1, inner: [])".as_bytes());

    let loaded = Library::new(files).load("0.ron".as_ref(), Nest::record()).unwrap();

    let problems = loaded.problems;
    let names_the_limit = problems.iter().any(|problem| problem.message.contains("10000000"));
    assert!(names_the_limit, "{problems:?}");
}

#[test]
fn inherited_text_counts_by_its_length_even_inside_an_option() {
    let label = Some("a".repeat(64_000)).to_value();

    assert_eq!(label.tree_size(), 1002);
}

#[test]
fn a_preset_over_the_size_limit_is_refused() {
    let problem = Document::parse("a.ron".as_ref(), &vec![b' '; (64 << 20) + 1])
        .map(drop)
        .unwrap_err();

    assert_contains(&problem.message, "larger than 64 MiB");
}

#[test]
fn brackets_nest_up_to_the_limit() {
    let parse_nested = |depth: usize| {
        let text = format!("(a: {}{})", "[".repeat(depth - 1), "]".repeat(depth - 1));
        Document::parse("a.ron".as_ref(), text.as_bytes()).map(drop)
    };

    parse_nested(64).unwrap();
    assert_contains(&parse_nested(65).unwrap_err().message, "more than 64 deep");
}

#[test]
fn the_parser_stops_at_the_count_of_values() {
    let text = format!("(a: [{}])", "0,".repeat(16_000_000));

    let problem = Document::parse("a.ron".as_ref(), text.as_bytes())
        .map(drop)
        .unwrap_err();

    assert_contains(&problem.message, "at most 16000000 values");
}

#[test]
fn a_name_that_is_too_long_is_refused() {
    let problems = Files::with_room(ROOM.replace("red", &"a".repeat(4097))).problems();

    assert_eq!(problems.len(), 1, "{problems:?}");
    assert_contains(&problems[0], "at most 4096 bytes");
}

#[test]
fn defaults_that_multiply_are_refused_by_the_count_of_values() {
    /// An entry that is far larger than its text.
    #[derive(Debug, Param)]
    struct Page {
        /// A thousand values' worth of text.
        #[param(default = " ".repeat(64_000))]
        text: String,
    }

    /// A preset with any number of pages.
    #[derive(Debug, Param)]
    struct Book {
        /// The pages.
        pages: Vec<Page>,
    }

    let mut files = Memory::default();
    files.insert(
        "a.ron",
        format!("Book(pages: [{}])", "(),".repeat(100_000)).into_bytes(),
    );

    let problems = Library::new(files)
        .load("a.ron".as_ref(), Book::record())
        .unwrap()
        .problems;

    assert_eq!(problems.len(), 1, "{problems:?}");
    assert_contains(&problems[0].message, "at most 16000000 values");
}

#[test]
fn every_truncation_is_reported() {
    // Losing only the final line break is harmless.
    for (length, _) in ROOM.trim_end().char_indices() {
        let truncated = &ROOM[..length];

        let problems = Files::with_room(truncated).problems();

        assert!(!problems.is_empty(), "this loaded without a problem:\n{truncated}");
    }
}

#[test]
fn no_swapped_character_panics() {
    for (offset, character) in ROOM.char_indices() {
        let before = &ROOM[..offset];
        let after = &ROOM[offset + character.len_utf8()..];
        for replacement in ["\"", "(", ")", ",", ":", "r", "/*", "é"] {
            Files::with_room(format!("{before}{replacement}{after}")).problems();
        }
    }
}
