//! A small schema, and the two files that the tests read and edit.

use std::path::Path;

use feelwright_params::{Color, Declared, FileRef, Library, Memory, Named, Param, ParamPath, Problem, Span};

/// A preset with numbers, a file and a placement field.
#[derive(Param, Clone, Debug, PartialEq)]
#[param(preset)]
pub struct Paint {
    /// How shiny the paint is.
    #[param(default = 0.5, range = 0.0..=1.0)]
    pub gloss: f32,
    /// The number of coats.
    #[param(default = 1, range = 1.0..=9.0)]
    pub coats: u32,
    /// An image of the grain.
    pub texture: FileRef,
    /// Where the paint goes.
    #[param(placement)]
    pub position: [f32; 3],
}

/// An enum with and without fields.
#[derive(Param, Clone, Debug, PartialEq)]
pub enum Outline {
    Round {
        /// The radius of the floor.
        #[param(default = 1.0)]
        radius: f32,
    },
    Plain,
}

/// A preset with every other kind of field, and with slots for paints.
#[derive(Param, Clone, Debug, PartialEq)]
#[param(preset)]
pub struct Room {
    /// The paints on the walls, by name.
    pub paints: Named<Paint>,
    /// The paint on the ceiling.
    pub ceiling: Paint,
    /// The shape of the floor.
    pub outline: Outline,
    /// The heights that each shelf spans.
    pub shelves: Vec<Span>,
    /// The colour of the lamp.
    #[param(default = Color([1.0; 4]))]
    pub light: Color,
    /// The sign on the door.
    pub label: Option<String>,
    /// Whether the door is locked.
    pub locked: bool,
}

/// The text of `room.ron`, with comments in every position that an edit must respect.
pub const ROOM: &str = r#"// The hall.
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

/// The text of `paints/blue.ron`, from which the room inherits.
pub const BLUE: &str = "Paint(version: 1, gloss: 0.1, coats: 2, texture: \"../wood.png\")\n";

/// A library of `room.ron` and `paints/blue.ron`. Every path that its methods take starts from the room.
pub struct Files {
    pub library: Library,
}

impl Files {
    pub fn with_room(room: impl AsRef<[u8]>) -> Self {
        let mut files = Memory::default();
        files.insert(room_file(), room.as_ref());
        files.insert("paints/blue.ron", BLUE.as_bytes());
        Self {
            library: Library::new(files),
        }
    }

    /// The messages from loading the room, whether or not it parses.
    pub fn problems(&mut self) -> Vec<String> {
        let problems = match self.library.load(room_file(), Room::record()) {
            Ok(loaded) => loaded.problems,
            Err(problem) => vec![problem],
        };
        problems.iter().map(ToString::to_string).collect()
    }

    /// Loads the room, which must have no problems.
    #[track_caller]
    pub fn room(&mut self) -> Room {
        let loaded = self.library.load(room_file(), Room::record()).unwrap();
        assert_eq!(loaded.problems, []);
        Room::from_value(&loaded.value).unwrap()
    }

    pub fn text(&mut self, file: &str) -> String {
        self.library.document(file.as_ref()).unwrap().text().to_owned()
    }

    #[track_caller]
    pub fn set(&mut self, parameter: &str, value: impl Param) {
        self.library
            .set(room_file(), Room::record(), &path(parameter), &value.to_value())
            .unwrap();
    }

    pub fn rename(&mut self, entry: &str, name: &str) -> Result<(), Problem> {
        self.library.rename(room_file(), Room::record(), &path(entry), name)
    }

    pub fn remove(&mut self, entry: &str) -> Result<(), Problem> {
        self.library.remove(room_file(), Room::record(), &path(entry))
    }

    pub fn extract(&mut self, slot: &str, target: &str) -> Result<(), Problem> {
        self.library
            .extract(room_file(), Room::record(), &path(slot), target.as_ref())
    }
}

pub fn room_file() -> &'static Path {
    Path::new("room.ron")
}

pub fn path(text: &str) -> ParamPath {
    text.parse().unwrap()
}

#[track_caller]
pub fn assert_contains(text: &str, expected: &str) {
    assert!(text.contains(expected), "`{expected}` is not in:\n{text}");
}
