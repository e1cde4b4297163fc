//! Not losing work: to another program, to a crash, or to a save that fails.

use std::path::Path;
use std::time::Duration;

use eframe::egui::Key;

use super::designer::Designer;
use super::files::saved;
use crate::document::Project;
use crate::io::{paths, store};

const DENSITY: &str = "materials.wood.density";

impl Designer {
    /// Lets real time pass, for what other threads do.
    #[track_caller]
    fn until(&mut self, has_happened: impl Fn(&Self) -> bool) -> &mut Self {
        let happens = (0..3000).any(|_| {
            std::thread::sleep(Duration::from_millis(10));
            has_happened(self.frames(1))
        });
        assert!(happens, "{:?}", self.problems());
        self
    }
}

fn replace(file: &Path, old: &str, new: &str) {
    let text = std::fs::read_to_string(file).unwrap();
    assert!(text.contains(old), "{text}");
    std::fs::write(file, text.replace(old, new)).unwrap();
}

#[test]
fn presets_and_models_are_reloaded_and_a_broken_one_stays_as_it_was() {
    let (mut designer, folder) = saved();
    let (wood, model) = (
        folder.path().join("presets/materials/wood.ron"),
        folder.path().join(store::MANNEQUIN),
    );
    let mass = |it: &Designer| it.frame().body("crate 1").unwrap().blueprint.mass().round();
    replace(&wood, "500.0", "1000.0");
    assert!(!designer.until(|it| mass(it) == 216.0).project().is_edited());
    for [good, bad] in [["1000.0,", "1000.0 7"], ["density", "densty"]] {
        replace(&wood, good, bad);
        assert!(
            designer
                .until(|it| it.sees("Problems (1)"))
                .click("Problems (1)")
                .sees("wood.ron:3:")
                && mass(&designer) == 216.0
        );
        replace(&wood, bad, good);
        designer.until(|it| it.problems().is_empty());
    }
    let drawn = |it: &Designer| std::sync::Arc::as_ptr(it.frame().characters().next().unwrap().model);
    let before = drawn(&designer);
    std::fs::write(&model, &feelwright_assets::MANNEQUIN[..999]).unwrap();
    assert_eq!(drawn(designer.until(|it| it.sees("last good version"))), before);
    std::fs::write(&model, feelwright_assets::MANNEQUIN).unwrap();
    designer.until(|it| drawn(it) != before && it.problems().is_empty());
}

#[test]
fn a_file_that_is_changed_on_both_sides_asks_which_to_keep() {
    let (mut designer, folder) = saved();
    let (wood, asks) = (folder.path().join("presets/materials/wood.ron"), |it: &Designer| {
        it.sees("wood.ron has been changed here and by")
    });
    designer.select("wood").enter("Density", "600");
    replace(&wood, "500.0", "700.0");
    assert_eq!(
        designer.until(asks).click("Take the other").value::<f32>(DENSITY),
        700.0
    );
    assert_eq!(designer.shortcut(Key::Z).value::<f32>(DENSITY), 600.0);
    replace(&wood, "700.0", "800.0");
    assert!(asks(designer.shortcut(Key::S)) && std::fs::read_to_string(&wood).unwrap().contains("800.0"));
    designer.click("Keep mine").shortcut(Key::S);
    assert!(std::fs::read_to_string(&wood).unwrap().contains("600.0") && !designer.project().is_edited());
}

#[test]
fn unsaved_work_outlives_a_crash_and_a_lost_device_but_not_a_discard() {
    let (home, (_, folder)) = (tempfile::tempdir().unwrap(), saved());
    let scene = folder.path().join("presets/scenes/basics.ron");
    for project in [Project::open(&scene), Project::sample("presets/scenes/basics.ron")] {
        let start = || Designer::at_home(Project::starter().unwrap(), Some(home.path()));
        let mut first = Designer::at_home(project.unwrap(), Some(home.path()));
        first
            .select("wood")
            .enter("Density", "640")
            .select("rubber")
            .click("Extract to a preset…")
            .click("Extract");
        let edited = first.project().scene().clone();
        first.until(|_| {
            paths::files_under(home.path(), |it| it.parent().unwrap().ends_with("recovery"), 2)
                .unwrap()
                .len()
                > 1
        });
        assert!(!start().sees("Recover unsaved work?"), "it is still running");
        first.device_loss().set("removed".to_owned()).unwrap();
        first.frames(2);
        drop(first);
        assert!(start().click("Later").project().scene().materials.get("wood").is_none());
        let mut second = start();
        assert!(*second.click("Recover").project().scene() == edited && second.project().is_edited());
        assert_eq!(second.shortcut(Key::Z).value::<f32>(DENSITY), 500.0);
        second.shortcut(Key::Y).shortcut(Key::Q).click("Discard");
        drop(second);
        assert!(!start().sees("Recover unsaved work?"));
    }
}

#[test]
fn a_save_that_fails_says_so_and_keeps_the_file_and_the_edit() {
    let (mut designer, folder) = saved();
    let wood = folder.path().join("presets/materials/wood.ron");
    let (before, mut permissions) = (std::fs::read(&wood).unwrap(), wood.metadata().unwrap().permissions());
    permissions.set_readonly(true);
    std::fs::set_permissions(&wood, permissions).unwrap();
    assert!(
        designer
            .select("wood")
            .enter("Density", "600")
            .shortcut(Key::S)
            .sees("read-only")
    );
    assert!(designer.project().is_edited() && std::fs::read(&wood).unwrap() == before);
}

#[test]
fn a_path_in_the_wrong_case_loads_and_saves_to_the_real_file() {
    let (_, folder) = saved();
    let scene = folder.path().join("presets/scenes/basics.ron");
    replace(&scene, "../materials/wood.ron", r"..\\Materials\\WOOD.ron");
    let mut designer = Designer::playing(Project::open(&scene).unwrap());
    let before = paths::presets_under(folder.path()).unwrap();
    assert!(
        designer
            .select("wood")
            .enter("Density", "600")
            .shortcut(Key::S)
            .problems()
            .is_empty()
    );
    assert_eq!(paths::presets_under(folder.path()).unwrap(), before);
    assert!(
        std::fs::read_to_string(folder.path().join("presets/materials/wood.ron"))
            .unwrap()
            .contains("600.0")
    );
}
