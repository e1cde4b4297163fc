//! The files in `version_1` are what an editor keeps in its home folder. They never change, and must still open whole.

use serde_json::Value;

use super::designer::Designer;
use crate::document::Project;
use crate::document::recovery::OrphanedWork;
use crate::ui::Preferences;

#[test]
fn every_stored_preference_is_kept() {
    let stored = include_str!("version_1/preferences.json");
    let home = tempfile::tempdir().unwrap();
    std::fs::write(home.path().join("preferences.json"), stored).unwrap();

    let preferences = serde_json::to_value(Preferences::read(home.path()).unwrap()).unwrap();

    let stored: Value = serde_json::from_str(stored).unwrap();
    for (key, value) in stored.as_object().unwrap() {
        assert_eq!(preferences[key], *value, "{key}");
    }
}

#[test]
fn the_stored_unsaved_work_is_recovered_with_its_take() {
    let home = tempfile::tempdir().unwrap();
    let folder = home.path().join("recovery");
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(folder.join("1.json"), include_str!("version_1/recovery.json")).unwrap();

    let project = OrphanedWork::find(home.path()).unwrap().contents().project().unwrap();
    assert_eq!(project.pending_take.unwrap().end, 77);

    let mut designer = Designer::with_home(Project::starter().unwrap(), Some(home.path()));
    designer.click("Recover").assert_no_problems();
    assert_eq!(designer.value::<f32>("materials.wood.density"), 640.0);
    assert_eq!(designer.undo().value::<String>("bodies.crate.material"), "");
}
