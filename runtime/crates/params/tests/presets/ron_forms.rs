//! Whatever the `ron` crate reads or writes is read, to the same values.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use feelwright_math::Rng;
use feelwright_params::{Color, Declared, Document, FileRef, Library, Memory, Named, Param, Span};
use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::{Deserialize, Serialize};

use crate::fixture::{Files, Room, assert_contains, room_file};

/// A preset with every kind of field.
#[derive(Debug, Param, PartialEq)]
struct Sample {
    /// A flag.
    flag: bool,
    /// A whole number.
    count: u32,
    /// A number.
    number: f32,
    /// Some text.
    text: String,
    /// A file.
    file: FileRef,
    /// A colour.
    #[param(default = Color([1.0; 4]))]
    color: Color,
    /// A span that the game holds as a pair.
    pair: Span,
    /// A span that the game holds as a range.
    range: Span,
    /// A span that the game holds as an inclusive range.
    inclusive: Option<Span>,
    /// A vector that may be absent.
    point: Option<[f32; 3]>,
    /// A struct that may be absent.
    inner: Option<Inner>,
    /// A list of variants.
    choices: Vec<Choice>,
    /// A map of structs.
    named: Named<Inner>,
}

/// A nested struct.
#[derive(Clone, Debug, Deserialize, Param, PartialEq, Serialize)]
struct Inner {
    /// A number.
    size: f32,
}

/// An enum with and without fields.
#[derive(Clone, Debug, Deserialize, Param, PartialEq, Serialize)]
enum Choice {
    Plain,
    Sized {
        /// A number.
        size: f32,
    },
}

/// The types in which a game might hold a sample, to write it with `serde`.
mod game {
    use super::*;

    #[derive(Serialize)]
    pub struct Sample {
        pub flag: bool,
        pub count: u32,
        pub number: f32,
        pub text: String,
        pub file: FileRef,
        pub color: Color,
        pub pair: Span,
        pub range: Range<f32>,
        pub inclusive: Option<RangeInclusive<f32>>,
        pub point: Option<[f32; 3]>,
        pub inner: Option<Inner>,
        pub choices: Vec<Choice>,
        pub named: BTreeMap<String, Inner>,
    }

    #[derive(Serialize)]
    pub struct FileRef(pub String);

    #[derive(Serialize)]
    pub struct Color(pub [f32; 4]);

    #[derive(Serialize)]
    pub struct Span(pub f32, pub f32);
}

fn flag(rng: &mut Rng) -> bool {
    rng.below(2) == 0
}

fn number(rng: &mut Rng) -> f32 {
    match rng.below(3) {
        0 => rng.between(-100.0, 100.0).round(),
        1 => rng.between(-1.0, 1.0) * 1e-20,
        _ => rng.between(-1e8, 1e8),
    }
}

fn span(rng: &mut Rng) -> Span {
    let [one, other] = [number(rng), number(rng)];
    Span(one.min(other), one.max(other))
}

fn text(rng: &mut Rng) -> String {
    let alphabet: Vec<char> = "ar#\"'\\/*,:)] \n\t\u{7}é語🙂\u{200e}".chars().collect();
    (0..=rng.below(8))
        .map(|_| alphabet[rng.below(alphabet.len())])
        .collect()
}

fn generate_sample(rng: &mut Rng) -> Sample {
    let names: BTreeMap<_, _> = (0..rng.below(3))
        .map(|_| (text(rng), Inner { size: number(rng) }))
        .collect();
    Sample {
        flag: flag(rng),
        count: rng.below(1_000_000_000) as u32,
        number: number(rng),
        text: text(rng),
        file: FileRef("a.png".into()),
        color: Color([(); 4].map(|()| rng.unit())),
        pair: span(rng),
        range: span(rng),
        inclusive: flag(rng).then(|| span(rng)),
        point: flag(rng).then(|| [(); 3].map(|()| number(rng))),
        inner: flag(rng).then(|| Inner { size: number(rng) }),
        choices: [Choice::Plain, Choice::Sized { size: number(rng) }][..rng.below(3)].to_vec(),
        named: names.into_iter().collect(),
    }
}

fn in_game_types(sample: &Sample) -> game::Sample {
    let named = sample
        .named
        .iter()
        .map(|(name, inner)| (name.to_owned(), inner.clone()));
    game::Sample {
        flag: sample.flag,
        count: sample.count,
        number: sample.number,
        text: sample.text.clone(),
        file: game::FileRef(sample.file.0.display().to_string()),
        color: game::Color(sample.color.0),
        pair: game::Span(sample.pair.0, sample.pair.1),
        range: sample.range.0..sample.range.1,
        inclusive: sample.inclusive.map(|Span(start, end)| start..=end),
        point: sample.point,
        inner: sample.inner.clone(),
        choices: sample.choices.clone(),
        named: named.collect(),
    }
}

fn generate_style(rng: &mut Rng) -> PrettyConfig {
    PrettyConfig::new()
        .extensions(Extensions::from_bits_truncate(rng.below(16)))
        .struct_names(flag(rng))
        .number_suffixes(flag(rng))
        .compact_ranges(flag(rng))
        .compact_arrays(flag(rng))
        .compact_structs(flag(rng))
        .compact_maps(flag(rng))
        .enumerate_arrays(flag(rng))
        .separate_tuple_members(flag(rng))
        .escape_strings(flag(rng))
        .separator(if flag(rng) { " " } else { "" })
}

fn library_of(text: &str) -> Library {
    let mut files = Memory::default();
    files.insert("a.ron", text.as_bytes());
    Library::new(files)
}

#[track_caller]
fn load<T: Declared>(library: &mut Library) -> T {
    let loaded = library.load("a.ron".as_ref(), T::record()).unwrap();
    let document = library.document("a.ron".as_ref()).unwrap();
    assert_eq!(loaded.problems, [], "in {}", document.text());
    T::from_value(&loaded.value).unwrap()
}

#[test]
fn what_ron_writes_in_any_style_is_read_and_can_be_edited() {
    let mut rng = Rng::new(1);
    for _ in 0..300 {
        let sample = generate_sample(&mut rng);
        let text = ron::ser::to_string_pretty(&in_game_types(&sample), generate_style(&mut rng)).unwrap();
        let mut library = library_of(&text);
        assert_eq!(load::<Sample>(&mut library), sample, "in {text}");

        // A map is edited entry by entry, so it is left as it is.
        let edited = Sample {
            named: sample.named,
            ..generate_sample(&mut rng)
        };
        let value = edited.to_value();
        for name in value.names() {
            let field = value.child(name).unwrap();
            library
                .set("a.ron".as_ref(), Sample::record(), &name.parse().unwrap(), field)
                .unwrap();
        }
        assert_eq!(load::<Sample>(&mut library), edited, "from {text}");
    }
}

#[test]
fn what_ron_reads_is_read_to_the_same_value() {
    /// A preset that both read.
    #[derive(Debug, Deserialize, Param, PartialEq)]
    struct Both {
        /// A whole number.
        count: u32,
        /// A variant.
        choice: Choice,
    }

    let headers = [
        "",
        "# ! [ enable ( implicit_some /* ] */ ) ]",
        "#![type = \"[a]\"] #![schema = r\"]\"]",
    ];
    let spaces = ["", " ", "\u{200e}", "\u{200f}\u{85}", "/* /* , */ */", "// )\n"];
    let choices = [
        "Plain",
        "r#Plain",
        "r#Sized(r#size: 1_0.5e-1_f32)",
        "Sized (size: +.5)",
        "Sized(size: 1.)",
    ];

    let mut rng = Rng::new(2);
    for _ in 0..300 {
        let count = rng.below(256);
        let counts = [
            format!("+{count}_"),
            format!("{count}u32"),
            format!("{count:#x}"),
            format!("{count:#X}f32"),
            format!("{count:#o}u32"),
            format!("{count:#b}"),
        ];
        let header = headers[rng.below(headers.len())];
        let space = spaces[rng.below(spaces.len())];
        let count = &counts[rng.below(counts.len())];
        let choice = choices[rng.below(choices.len())];
        let text = format!("{space}{header}Both{space}(r#count{space}:{space}{count}{space},choice:{choice}){space}");

        let expected: Both = ron::from_str(&text).expect(&text);

        assert_eq!(load::<Both>(&mut library_of(&text)), expected, "in {text}");
    }
}

#[test]
fn a_byte_literal_and_a_version_with_a_suffix_are_numbers() {
    for literal in [r"b'a'", r"b'\''", r"b'\\'", r"b'\x41'", "b')'"] {
        let expected: u8 = ron::from_str(literal).unwrap();

        let inner: Inner = load(&mut library_of(&format!("(version: 1u32, size: {literal})")));

        assert_eq!(inner.size, f32::from(expected), "{literal}");
    }
}

#[test]
fn a_range_needs_both_of_its_ends_in_order() {
    for (range, message) in [
        ("1.0..", "a finite number"),
        ("..=1", "a finite number"),
        ("2..1", "lower number first"),
    ] {
        let problems = Files::with_room(format!("Room(shelves: [{range}])")).problems();

        assert_contains(&problems[0], message);
    }
}

#[test]
fn a_reference_in_a_newtype_follows_its_document() {
    let room = Document::parse(room_file(), br#"Room(ceiling: (texture: FileRef("wood.png")))"#).unwrap();

    let moved = room
        .moved(Room::record(), "rooms/a.ron".as_ref(), &ToOwned::to_owned)
        .unwrap();

    assert_contains(moved.text(), r#"FileRef("../wood.png")"#);
}
