//! A variant that holds a struct is stored like one that has the struct's fields.

use feelwright_params::{Declared, Library, Memory, Param};

/// The settings of a dimmer.
#[derive(Param, Debug, PartialEq)]
struct Dimmer {
    /// The share of full brightness.
    #[param(default = 0.5, range = 0.0..=1.0)]
    level: f32,
    /// The time that a change takes.
    #[param(default = 2.0)]
    fade: f32,
}

/// How a lamp is switched.
#[derive(Param, Debug, PartialEq)]
enum Switch {
    Toggle,
    Dimmed(Dimmer),
}

/// A lamp.
#[derive(Param, Debug, PartialEq)]
struct Lamp {
    /// How the lamp is switched.
    switch: Switch,
}

#[test]
fn a_variant_reads_and_writes_the_fields_of_its_struct() {
    let mut files = Memory::default();
    files.insert("lamp.ron", "Lamp(switch: Dimmed(level: 0.25))".as_bytes());

    let loaded = Library::new(files).load("lamp.ron".as_ref(), Lamp::record()).unwrap();

    assert_eq!(loaded.problems, []);
    let switch = Lamp::from_value(&loaded.value).unwrap().switch;
    assert_eq!(switch, Switch::Dimmed(Dimmer { level: 0.25, fade: 2.0 }));
    let written = Switch::kind().written(&switch.to_value());
    assert_eq!(written, "Dimmed(level: 0.25, fade: 2.0)");
}

#[test]
fn the_fields_of_a_variants_struct_keep_their_ranges() {
    let switch = Switch::Dimmed(Dimmer { level: 3.0, fade: 0.0 });

    let findings = Lamp::record().validate(Lamp { switch }.to_value());

    assert_eq!(findings.len(), 1, "{findings:?}");
    assert_eq!(findings[0].path.to_string(), "switch.level");
}
