//! Programs and files that use the names of earlier releases keep working.

use feelwright_params::{Declared, Library, Memory, Param};
use feelwright_particles::{Emitter, EmitterStats, Form, Offspring, RenderMode, SubEmitter, Tally};

#[test]
fn each_former_name_is_the_same_type_as_the_current_one() {
    assert_eq!(Offspring::default(), SubEmitter::default());
    assert_eq!(Form::Ribbon, RenderMode::Ribbon);
    assert_eq!(Tally::default(), EmitterStats::default());
}

#[test]
fn a_sub_emitter_keeps_its_stored_name() {
    assert_eq!(SubEmitter::record().name, "Offspring");
}

#[test]
fn a_sub_emitter_loads_under_both_record_names() {
    let text = "Emitter(on_death: [Offspring(count: 2), SubEmitter(count: 3)])";
    let mut files = Memory::default();
    files.insert("sparks.ron", text.as_bytes());

    let mut library = Library::new(files);
    let loaded = library.load("sparks.ron".as_ref(), Emitter::record()).unwrap();

    assert_eq!(loaded.problems, []);
    let emitter = Emitter::from_value(&loaded.value).unwrap();
    let counts: Vec<u32> = emitter.on_death.iter().map(|sub_emitter| sub_emitter.count).collect();
    assert_eq!(counts, [2, 3]);
}
