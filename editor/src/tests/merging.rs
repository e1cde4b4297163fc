//! Files that are changed both in the editor and by another program.

use std::fs::{read_to_string, write};
use std::path::PathBuf;

use eframe::egui::Key;
use feelwright_params::{Param, ParamPath};
use feelwright_runtime::physics::Material;
use tempfile::TempDir;

use super::assertions::assert_contains;
use super::designer::Designer;
use super::folding::assert_sound;
use crate::document::{Change, Edit, Merge, Project, Side};

const SCENE: &str = r#"Scene(
    version: 1,
    materials: {
        "wood": (density: 500.0),
        "ice": (from: "ice.ron"),
        "mud": (density: 1500.0, restitution: 0.1),
    },
    bodies: {"box": (material: "wood", position: (1.0, 2.0, 3.0))},
    rules: {"rule": (when: Hit(), then: [Freeze(duration: 0.1), SlowTime(scale: 0.5), KnockBack(distance: 1.0)])},
)"#;

/// A project on [`SCENE`], and the other program's way to its files.
struct Desk {
    project: Project,
    folder: TempDir,
}

fn path(text: &str) -> ParamPath {
    text.parse().unwrap()
}

impl Desk {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        write(folder.path().join("scene.ron"), SCENE).unwrap();
        write(folder.path().join("ice.ron"), "Material(density: 900.0)").unwrap();
        let project = Project::open(&folder.path().join("scene.ron")).unwrap();
        Self { project, folder }
    }

    fn file(&self, name: &str) -> PathBuf {
        self.project.file().with_file_name(name)
    }

    fn edit(&mut self, edit: Edit) -> &mut Self {
        self.project.apply(Change::new("Edit", edit)).unwrap();
        self.project.end_gesture();
        self
    }

    fn set(&mut self, field: &str, value: &impl Param) -> &mut Self {
        self.edit(Edit::set(path(field), value))
    }

    /// Changes the scene's file as another program would.
    fn outside(&mut self, old: &str, new: &str) -> &mut Self {
        let text = read_to_string(self.file("scene.ron")).unwrap();
        assert_contains(&text, old);
        write(self.file("scene.ron"), text.replace(old, new)).unwrap();
        self
    }

    fn plan(&mut self) -> Option<Merge> {
        self.project.look_for_conflicts();
        let file = self.project.conflict().unwrap().to_owned();
        self.project.plan_merge(&file).ok()
    }

    /// Merges with one side winning every dispute, and saves. Returns the disputes, and the scene's text.
    fn merge(&mut self, winner: Side) -> (Vec<String>, String) {
        let mut merge = self.plan().unwrap();
        let mut disputes = Vec::new();
        for dispute in &mut merge.disputes {
            dispute.choice = winner;
            disputes.push(format!("{} | {} | {}", dispute.label, dispute.ours, dispute.theirs));
        }

        self.project.merge(&merge).unwrap();
        assert_eq!(self.project.conflict(), None);
        assert_sound(&self.project);
        assert!(self.project.save().unwrap().set_aside.is_empty());
        (disputes, read_to_string(self.folder.path().join("scene.ron")).unwrap())
    }
}

#[test]
fn edits_to_different_values_are_made_in_their_text_and_can_be_undone() {
    let mut desk = Desk::new();
    desk.set("materials.wood.density", &600.0_f32);
    desk.set("bodies.box.position", &[9.0_f32, 2.0, 3.0]);
    let ours = desk.project.scene().clone();
    desk.outside("1500.0", "1.6e3 /* wetter */").outside("3.0)", "4.0)");

    let (disputes, text) = desk.merge(Side::Theirs);

    assert!(disputes.is_empty(), "{disputes:?}");
    let expected = SCENE.replace("1500.0", "1.6e3 /* wetter */").replace("500.0", "600.0");
    assert_eq!(text, expected.replace("1.0, 2.0, 3.0", "9.0, 2.0, 4.0"));
    desk.project.undo().unwrap();
    assert_eq!(*desk.project.scene(), ours);
}

#[test]
fn two_additions_and_a_deletion_against_an_edit_are_disputed() {
    for winner in [Side::Ours, Side::Theirs] {
        let mut desk = Desk::new();
        desk.set("materials.new", &Material::default())
            .set("materials.new.density", &10.0_f32);
        desk.set("materials.mine", &Material::default())
            .edit(Edit::Delete(path("materials.mud")));
        desk.outside("1500.0", "1600.0");
        desk.outside(r#""ice":"#, r#""new": (density: 20.0), "yours": (), "ice":"#);

        let (disputes, _) = desk.merge(winner);

        let expected = [
            "new | Density: 10 kg/m³ | Density: 20 kg/m³",
            "mud | Removed | Density: 1600 kg/m³",
        ];
        assert_eq!(disputes, expected);
        let density = |name| Some(desk.project.scene().materials.get(name)?.density);
        let densities = match winner {
            Side::Ours => [Some(10.0), None],
            Side::Theirs => [Some(20.0), Some(1600.0)],
        };
        assert_eq!(["new", "mud"].map(density), densities);
        assert!(density("mine").is_some() && density("yours").is_some());
    }
}

#[test]
fn a_rename_on_either_side_takes_the_other_sides_edits_and_references_along() {
    let mut desk = Desk::new();
    desk.edit(Edit::Rename(path("materials.wood"), "oak".to_owned()));
    desk.set("materials.mud.restitution", &0.3_f32);
    desk.outside("(density: 500.0)", "(density: 700.0) /* heavy */")
        .outside(r#""mud""#, r#""clay""#);
    desk.outside("bodies: {", r#"bodies: {"plank": (material: "wood"), "#);

    let (disputes, text) = desk.merge(Side::Ours);

    assert!(disputes.is_empty(), "{disputes:?}");
    assert_contains(&text, r#""oak": (density: 700.0) /* heavy */"#);
    assert_contains(&text, r#""clay": (density: 1500.0, restitution: 0.3)"#);
    assert_contains(&text, r#""plank": (material: "oak")"#);

    desk.edit(Edit::Rename(path("materials.clay"), "silt".to_owned()))
        .outside("clay", "loam");
    let (disputes, text) = desk.merge(Side::Ours);
    assert_eq!(disputes, ["clay | Renamed to silt | Renamed to loam"]);
    assert_contains(&text, "silt");
}

#[test]
fn lists_merge_unless_both_change_one_element() {
    let without_first = |desk: &mut Desk| {
        let actions = desk.project.scene().rules.get("rule").unwrap().then[1..].to_vec();
        desk.set("rules.rule.then", &actions);
    };
    let mut desk = Desk::new();
    without_first(&mut desk);
    let (disputes, text) = desk.outside("distance: 1.0", "distance: 2.0").merge(Side::Ours);
    assert!(disputes.is_empty(), "{disputes:?}");
    assert_contains(&text, "[SlowTime(scale: 0.5), KnockBack(distance: 2.0)]");

    without_first(&mut desk);
    let (disputes, text) = desk.outside("scale: 0.5", "scale: 0.25").merge(Side::Theirs);
    assert_contains(&disputes[0], "Slow time: scale 0.25");
    assert_contains(&text, "[SlowTime(scale: 0.25), KnockBack(distance: 2.0)]");
}

#[test]
fn links_to_presets_survive_a_merge() {
    // We link a preset and extract another, whose value they change.
    let mut desk = Desk::new();
    desk.edit(Edit::Link(path("materials.rink"), desk.file("ice.ron")));
    desk.edit(Edit::Extract(path("materials.wood"), desk.file("wood.ron")));
    let (disputes, text) = desk.outside("(density: 500.0)", "(density: 700.0)").merge(Side::Ours);
    assert!(disputes.is_empty(), "{disputes:?}");
    assert_contains(&text, r#""rink": (from: "ice.ron")"#);
    assert_contains(&text, r#""wood": (from: "wood.ron")"#);
    assert_contains(&read_to_string(desk.file("wood.ron")).unwrap(), "700.0");

    // They extract one, whose value we change.
    desk.set("materials.mud.restitution", &0.4_f32);
    write(desk.file("mud.ron"), "Material(density: 1500.0, restitution: 0.1)").unwrap();
    desk.outside("(density: 1500.0, restitution: 0.1)", r#"(from: "mud.ron")"#)
        .merge(Side::Ours);
    assert_contains(&read_to_string(desk.file("mud.ron")).unwrap(), "restitution: 0.4");

    // Both change the linked preset itself.
    desk.set("materials.ice.restitution", &0.7_f32);
    write(desk.file("ice.ron"), "// Colder.\nMaterial(density: 917.0)").unwrap();
    desk.merge(Side::Ours);
    let ice = read_to_string(desk.file("ice.ron")).unwrap();
    assert_eq!(ice, "// Colder.\nMaterial(density: 917.0, restitution: 0.7)");
}

#[test]
fn what_we_add_to_a_preset_stays_out_of_the_one_that_it_inherits_from() {
    let folder = tempfile::tempdir().unwrap();
    let base = r#"Graph(states: {"A": ()})"#;
    let graph = r#"Graph(from: "base.ron", states: {"B": (), "C": ()})"#;
    write(folder.path().join("base.ron"), base).unwrap();
    write(folder.path().join("graph.ron"), graph).unwrap();
    let mut project = Project::open(&folder.path().join("graph.ron")).unwrap();
    let file = project.file().to_owned();
    let fold = project.plan_fold(&[project.root().join(["states", "B"])]).unwrap();
    project.apply(fold.change).unwrap();

    write(&file, graph.replace(r#""C": ()"#, r#""C": (moves: (jump: false))"#)).unwrap();
    let merge = project.plan_merge(&file).unwrap();
    project.merge(&merge).unwrap();
    project.save().unwrap();

    let text = read_to_string(&file).unwrap();
    assert_contains(&text, "Machine");
    assert_contains(&text, "jump: false");
    assert_eq!(read_to_string(folder.path().join("base.ron")).unwrap(), base);
}

#[test]
fn a_version_with_a_mistake_is_not_merged() {
    for mistake in ["1500.0 7", "1500.0, densty: 1.0"] {
        let mut desk = Desk::new();
        desk.set("materials.wood.density", &600.0_f32)
            .outside("1500.0", mistake);

        assert!(desk.plan().is_none(), "{mistake}");
    }
}

#[test]
fn the_editor_merges_quietly_and_asks_only_about_values_that_both_changed() {
    let (mut designer, folder) = Designer::on_text(SCENE);
    let file = folder.path().join("scene.ron");
    designer.select("wood").enter("Density", "600");
    write(&file, SCENE.replace("1500.0", "1600.0")).unwrap();
    designer.wait_until(|designer| designer.sees("Merged another program's changes to scene.ron"));
    assert_eq!(designer.value::<f32>("materials.mud.density"), 1600.0);

    designer.select("mud").enter("Density", "1700");
    write(&file, SCENE.replace("1500.0", "1800.0").replace("500.0", "700.0")).unwrap();
    designer
        .shortcut(Key::S)
        .click("Their mud › Density: 1800 kg/m³")
        .click("Merge");
    designer.shortcut(Key::S).assert_unedited();
    let expected = SCENE.replace("1500.0", "1800.0").replace("500.0", "600.0");
    assert_eq!(read_to_string(&file).unwrap(), expected);

    // Of a file that does not parse, only a whole version can be kept.
    designer.enter("Density", "1900");
    write(&file, "Scene(").unwrap();
    designer.shortcut(Key::S).assert_sees("cannot be merged");
    designer.click("Keep mine").shortcut(Key::S);
    assert_contains(&read_to_string(&file).unwrap(), "1900.0");
}
