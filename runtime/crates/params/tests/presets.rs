//! Reading, editing and writing presets, on a small schema of the tests' own.

use std::path::Path;

use feelwright_params::{
    Color, Declared, Document, FileRef, Finding, Library, Memory, Named, Param, ParamPath, Span, Value, assign,
};

/// A finish.
#[derive(Param, Clone, Debug, PartialEq)]
#[param(preset)]
struct Paint {
    /// Shine.
    #[param(default = 0.5, range = 0.0..=1.0)]
    gloss: f32,
    /// Layers.
    #[param(default = 1, range = 1.0..=9.0)]
    coats: u32,
    /// Grain.
    texture: FileRef,
    /// Where it goes.
    #[param(placement)]
    position: [f32; 3],
}

#[derive(Param, Clone, Debug, PartialEq)]
enum Outline {
    Round {
        /// Size.
        #[param(default = 1.0)]
        radius: f32,
    },
    Plain,
}

/// A place.
#[derive(Param, Clone, Debug, PartialEq)]
#[param(preset)]
struct Room {
    /// Finishes.
    paints: Named<Paint>,
    /// Overhead.
    ceiling: Paint,
    /// Shape.
    outline: Outline,
    /// Heights.
    shelves: Vec<Span>,
    /// Lamp.
    #[param(default = Color([1.0; 4]))]
    light: Color,
    /// Sign.
    label: Option<String>,
    /// Lock.
    locked: bool,
}

const ROOM: &str = r#"// The hall.
Room(
    version: 1,
    paints: {
        // Hard-wearing.
        "red": (gloss: 0.8 /* was 0.6 */, position: (1, 2, 3)), // by the door
        "blue": (from: "paints/blue.ron", coats: 3),
    },
    shelves: [
        (0.0, 1.0), // low
        (1.0, 2.0), // high
    ],
)
"#;
const BLUE: &str = "Paint(version: 1, gloss: 0.1, coats: 2, texture: \"../wood.png\")\n";

struct Files(Library);

impl Files {
    fn of(room: impl AsRef<[u8]>) -> Self {
        let mut files = Memory::default();
        files.insert("room.ron", room.as_ref());
        files.insert("paints/blue.ron", BLUE.as_bytes());
        Self(Library::new(files))
    }

    fn problems(&mut self) -> Vec<String> {
        let problems = self
            .0
            .load(room(), Room::record())
            .map_or_else(|problem| vec![problem], |it| it.problems);
        problems.iter().map(ToString::to_string).collect()
    }

    fn room(&mut self) -> Room {
        assert_eq!(self.problems(), [""; 0]);
        Room::from_value(&self.0.load(room(), Room::record()).unwrap().value).unwrap()
    }

    fn set(&mut self, at: &str, value: impl Param) {
        self.0
            .set(room(), Room::record(), &path(at), &value.to_value())
            .unwrap();
    }

    fn text(&mut self, file: &str) -> String {
        self.0.document(file.as_ref()).unwrap().text().to_owned()
    }
}

fn room() -> &'static Path {
    Path::new("room.ron")
}

fn path(text: &str) -> ParamPath {
    text.parse().unwrap()
}

#[test]
fn taking_a_preset_without_end_is_refused_by_the_count_of_values() {
    /// A preset that can hold itself.
    #[derive(Debug, Param)]
    #[param(preset)]
    struct Nest {
        /// Others.
        inner: Vec<Nest>,
    }
    let mut files = Memory::default();
    for level in 0..20 {
        let inner = if level < 19 {
            format!(r#"(from: "{}.ron"),"#, level + 1).repeat(8)
        } else {
            String::new()
        };
        files.insert(
            format!("{level}.ron"),
            format!("Nest(version: 1, inner: [{inner}])").into_bytes(),
        );
    }
    let problems = Library::new(files)
        .load("0.ron".as_ref(), Nest::record())
        .unwrap()
        .problems;
    assert!(
        problems.iter().any(|it| it.message.contains("10000000")),
        "{problems:?}"
    );
}

#[test]
fn defaults_presets_and_overrides_merge() {
    let room = Files::of(ROOM).room();
    let blue = Paint {
        gloss: 0.1,
        coats: 3,
        texture: FileRef("wood.png".into()),
        ..Paint::default()
    };
    assert_eq!(room.paints.get("blue"), Some(&blue));
    assert_eq!(room.paints.get("red").unwrap().coats, 1);
    assert_eq!(room.outline, Outline::Round { radius: 1.0 });
}

#[test]
fn one_changed_value_changes_only_its_digits() {
    let mut files = Files::of(ROOM);
    files.set("paints.red.gloss", 0.3f32);
    files.set("paints.red.position", [1.0, 2.5, 3.0]);
    assert_eq!(
        files.text("room.ron"),
        ROOM.replace("0.8", "0.3").replace("1, 2, 3", "1, 2.5, 3")
    );
}

#[test]
fn an_edit_goes_to_the_file_that_holds_the_value() {
    let mut files = Files::of(ROOM);
    files.set("paints.blue.gloss", 0.2f32);
    files.set("paints.blue.coats", 4u32);
    files.set("paints.blue.position", [0.0, 1.0, 0.0]);
    assert_eq!(files.text("paints/blue.ron"), BLUE.replace("0.1", "0.2"));
    assert_eq!(
        files.text("room.ron"),
        ROOM.replace("coats: 3", "coats: 4, position: (0.0, 1.0, 0.0)")
    );
}

#[test]
fn what_was_left_out_is_added_in_the_files_own_layout() {
    let mut files = Files::of(ROOM.replace('\n', "\r\n"));
    files.set("outline.radius", 2.0f32);
    files.set("ceiling.coats", 2u32);
    files.set(
        "paints.green",
        Paint {
            gloss: 1.0,
            ..Paint::default()
        },
    );
    let right = ROOM
        .replace(
            "    ],\n",
            "    ],\n    outline: Round(radius: 2.0),\n    ceiling: (coats: 2),\n",
        )
        .replace("coats: 3),\n", "coats: 3),\n        \"green\": (gloss: 1.0),\n");
    assert_eq!(files.text("room.ron"), right.replace('\n', "\r\n"));
}

#[test]
fn lists_grow_and_shrink_around_their_comments() {
    let mut files = Files::of(ROOM);
    files.set("shelves", vec![Span(0.0, 1.0), Span(1.0, 2.0), Span(2.0, 3.0)]);
    assert_eq!(
        files.text("room.ron"),
        ROOM.replace("// high\n", "// high\n        (2.0, 3.0),\n")
    );
    files.set("shelves", vec![Span(0.0, 1.0), Span(1.0, 2.0)]);
    assert_eq!(files.text("room.ron"), ROOM);
    files.set("shelves", Vec::<Span>::new());
    assert_eq!(files.room().shelves, []);
}

#[test]
fn entries_are_renamed_and_removed() {
    let mut files = Files::of(ROOM);
    assert!(
        files
            .0
            .rename(room(), Room::record(), &path("paints.red"), "blue")
            .is_err()
    );
    files
        .0
        .rename(room(), Room::record(), &path("paints.red"), "say \"1.5\"")
        .unwrap();
    files.0.remove(room(), Room::record(), &path("paints.blue")).unwrap();
    assert_eq!(files.room().paints.names().collect::<Vec<_>>(), ["say \"1.5\""]);
    let odd = ParamPath::new(["paints", "say \"1.5\""]);
    assert_eq!(path(&odd.to_string()), odd);
}

#[test]
fn extracting_keeps_values_comments_and_placement() {
    let mut files = Files::of(ROOM);
    let before = files.room();
    for (slot, target) in [
        ("paints.red", "out/red.ron"),
        ("paints.blue", "out/blue.ron"),
        ("ceiling", "top.ron"),
    ] {
        files
            .0
            .extract(room(), Room::record(), &path(slot), target.as_ref())
            .unwrap();
    }
    assert_eq!(files.room(), before);
    assert_eq!(
        files.text("out/red.ron"),
        "Paint(\n    version: 1,\n    gloss: 0.8 /* was 0.6 */,\n)\n"
    );
    assert!(files.text("out/blue.ron").contains(r#"from: "../paints/blue.ron""#));
    assert!(
        files
            .text("room.ron")
            .contains(r#""red": (from: "out/red.ron", position: (1, 2, 3)), // by the door"#)
    );
}

#[test]
fn every_kind_of_value_is_written_as_ron_and_reads_back() {
    let mut room = Files::of(ROOM).room();
    room.label = Some("a \"sign\"\\\n橡胶\u{7}".to_owned());
    (room.locked, room.outline, room.light) = (true, Outline::Plain, Color([0.1, 1e-7, 1.0 / 3.0, 1.0]));
    let written = Document::create(self::room(), &room).unwrap();
    assert!(ron::from_str::<ron::Value>(written.text()).is_ok());
    let again = Files::of(written.bytes()).room();
    assert_eq!(again, room);
    assert_eq!(Document::create(self::room(), &again).unwrap().bytes(), written.bytes());
}

#[test]
fn encodings_read_alike_and_are_kept() {
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{ROOM}")
            .encode_utf16()
            .flat_map(unit)
            .collect::<Vec<_>>()
    };
    for bytes in [
        format!("\u{feff}{ROOM}").into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        assert_eq!(Files::of(&bytes).room(), Files::of(ROOM).room());
        assert_eq!(Document::parse(room(), &bytes).unwrap().bytes(), bytes);
    }
}

#[test]
fn mistakes_are_named_with_their_place() {
    let deep = "[".repeat(100_000);
    for (old, new, message) in [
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
        ("0.8", &deep, "nested more than"),
        (ROOM, " // nothing", "the file is empty"),
    ] {
        let problems = Files::of(ROOM.replace(old, new)).problems();
        assert!(
            problems.len() == 1 && problems[0].contains(message),
            "{problems:?} should say {message}"
        );
    }
}

#[test]
fn several_mistakes_are_reported_at_once() {
    assert_eq!(
        Files::of(ROOM.replace("0.8", "8").replace("coats", "cots"))
            .problems()
            .len(),
        2
    );
}

#[test]
fn a_finding_is_traced_into_the_preset_that_holds_it() {
    let problem = Files::of(ROOM)
        .0
        .trace(room(), Room::record(), Finding::new(path("paints.blue.gloss"), "dull"));
    assert_eq!(problem.to_string().replace('\\', "/"), "paints/blue.ron:1:26: dull");
}

#[test]
fn assignments_are_checked_like_files() {
    let mut value = Files::of(ROOM).room().to_value();
    let mut set = |text| {
        assign(Room::record(), &mut value, text, room())
            .err()
            .unwrap_or_default()
    };
    assert!(set("paints.rad.gloss=1").contains("did you mean `red`?"));
    assert!(set("paints.red.gloss=2").contains("must be from 0 to 1"));
    assert!(set("paints.red.gloss").contains("PATH=VALUE"));
    assert_eq!(set("paints.red.gloss=.25"), "");
    assert_eq!(value.get(&path("paints.red.gloss")), Some(&Value::Number(0.25)));
}

#[test]
fn no_truncation_or_swapped_character_panics() {
    for (offset, letter) in ROOM.char_indices() {
        assert!(offset + 2 > ROOM.len() || !Files::of(&ROOM[..offset]).problems().is_empty());
        for swapped in ["\"", "(", ")", ",", ":", "r", "/*", "é"] {
            Files::of(format!(
                "{}{swapped}{}",
                &ROOM[..offset],
                &ROOM[offset + letter.len_utf8()..]
            ))
            .problems();
        }
    }
}
