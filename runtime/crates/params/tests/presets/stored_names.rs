//! A struct with `#[param(stored_as = "...")]` is written under its stored name, and loads under either name.

use feelwright_params::{Declared, Document, Library, Loaded, Memory, Param};

/// A preset whose Rust name differs from its name in files.
#[derive(Param, Debug, PartialEq)]
#[param(preset, stored_as = "Lantern")]
struct Lamp {
    /// Brightness of the lamp.
    power: f32,
    /// Slots for other lamps.
    spares: Vec<Lamp>,
}

/// Loads `text` as a lamp, beside one preset under each of the two names.
fn load(text: &str) -> Loaded {
    let mut files = Memory::default();
    files.insert("lamp.ron", text.as_bytes());
    files.insert("Lantern.ron", "Lantern(power: 3)".as_bytes());
    files.insert("Lamp.ron", "Lamp(power: 3)".as_bytes());
    Library::new(files).load("lamp.ron".as_ref(), Lamp::record()).unwrap()
}

#[test]
fn the_stored_name_is_the_one_written() {
    let document = Document::create("lamp.ron".as_ref(), &Lamp::default()).unwrap();

    assert_eq!(Lamp::record().name, "Lantern");
    assert_eq!(document.type_name(), Some("Lantern"));
}

#[test]
fn either_name_loads_as_a_file_as_a_field_and_as_a_preset() {
    for name in ["Lantern", "Lamp"] {
        let text = format!(r#"{name}(power: 1, spares: [{name}(power: 2), (from: "{name}.ron")])"#);

        let loaded = load(&text);

        assert_eq!(loaded.problems, [], "{name}");
        let lamp = Lamp::from_value(&loaded.value).unwrap();
        assert_eq!(lamp.power, 1.0, "{name}");
        assert_eq!(lamp.spares[0].power, 2.0, "{name}");
        assert_eq!(lamp.spares[1].power, 3.0, "{name}");
    }
}

#[test]
fn any_other_name_is_refused_in_favour_of_the_stored_one() {
    let problems = load("Torch(power: 1)").problems;

    assert_eq!(problems.len(), 1, "{problems:?}");
    assert_eq!(
        problems[0].message,
        "this is written as `Torch`, but `Lantern` belongs here"
    );
}
