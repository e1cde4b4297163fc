//! The journal of an export that version 1 did not finish.

use feelwright_params::{Disk, Journal, Source};

#[test]
fn the_stored_journal_gives_each_file_that_has_not_been_edited_since() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    std::fs::write(folder.join(".feelwright-journal"), include_bytes!("version_1.journal")).unwrap();
    std::fs::write(folder.join("scene.ron"), "old scene").unwrap();
    std::fs::write(folder.join("take.ron"), "edited take").unwrap();

    let read = |file| String::from_utf8(Disk.read(&folder.join(file)).unwrap().to_vec()).unwrap();

    assert_eq!(Journal::covering(folder).unwrap().len(), 1);
    assert_eq!(
        ["scene.ron", "materials/wood.ron", "take.ron"].map(read),
        ["new scene", "new wood", "edited take"]
    );
}
