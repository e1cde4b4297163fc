//! The start view and the guide.

use std::collections::BTreeSet;

use eframe::egui::Key;

use super::designer::Designer;
use crate::document::Project;
use crate::io::paths;
use crate::shell::samples::SAMPLES;
use crate::ui::Preferences;

#[test]
fn every_sample_scene_is_offered_with_a_picture() {
    let files = feelwright_presets::FILES.iter().map(|(file, _)| *file);
    let scenes: BTreeSet<_> = files.filter(|file| file.starts_with("presets/scenes/")).collect();
    assert_eq!(BTreeSet::from_iter(SAMPLES.iter().map(|sample| sample.file)), scenes);

    for sample in SAMPLES {
        let picture = image::load_from_memory(sample.picture).unwrap();
        assert_eq!([picture.width(), picture.height()], [320, 180], "{}", sample.file);
    }
}

#[test]
fn the_start_view_opens_a_sample_a_recent_project_and_a_model() {
    let (mut designer, folder) = Designer::saved();
    let saved = designer.project().file().to_owned();
    let model = folder.path().join("Hero.glb");
    std::fs::write(&model, feelwright_assets::MANNEQUIN).unwrap();

    designer
        .click("File")
        .click("Start view")
        .click("Open the sample Fighter");
    assert!(designer.project().file().ends_with("fighter.ron"));
    designer.assert_does_not_see("Recent projects");

    // Cancelling the choice of a model comes back to the start view.
    designer
        .click("File")
        .click("Start view")
        .click("Bring in my character…")
        .click("Cancel");
    designer.click(&designer.text_starting(&paths::file_name(folder.path())));
    assert_eq!(designer.frames(3).project().file(), saved);

    designer
        .click("File")
        .click("Start view")
        .click("Bring in my character…")
        .enter("Path", &model)
        .frames(3);
    assert_eq!(Vec::from_iter(designer.project().scene().characters.names()), ["Hero"]);
    designer.assert_no_problems();
}

#[test]
fn the_guide_moves_on_as_each_step_is_done_and_stays_dismissed() {
    let home = tempfile::tempdir().unwrap();
    let mut designer = Designer::with_home(Project::starter().unwrap(), Some(home.path()));
    designer.click("View").click("Guide").click("Play now");
    designer
        .key_down(Key::Space)
        .frames(60)
        .key_up(Key::Space)
        .key(Key::Escape)
        .frames(3);
    designer.assert_sees("Drag a number on the right");

    designer.enter("Jump height", "2").assert_sees("The pale ghost");
    designer
        .click("Flip")
        .click("Export it…")
        .enter("Path", home.path().join("export"))
        .frames(3);
    designer.assert_sees("That is the whole loop");
    assert!(Preferences::read(home.path()).unwrap().has_finished_guide);

    // What was played is no part of the project until it is kept.
    designer
        .click("File")
        .click("Save")
        .enter("Path", home.path().join("project"))
        .assert_sees("without the take that is looping");

    designer
        .click("Dismiss the guide")
        .assert_does_not_see("That is the whole loop");
    let stored = Preferences::read(home.path()).unwrap();
    assert!(!stored.shows_guide, "the guide would come back");
}
