//! What `export` writes, and what it leaves alone.

use serde_json::json;

use crate::{BALL_AND_PUCK, EMPTY_SCENE, assert_contains, call, folder_with, listing, read, refuse, succeed, write};

#[test]
fn an_export_sets_aside_only_what_no_export_wrote() {
    const EXPORT: &str = "export s.ron --out out";
    let folder = folder_with(EMPTY_SCENE);
    let folder = folder.path();
    write(folder, "out/s.ron", "another project");

    assert_contains(&call(folder, EXPORT).stderr, "s.ron.bak");
    assert_eq!(read(folder, "out/s.ron.bak"), "another project");

    write(folder, "s.ron", BALL_AND_PUCK);
    assert_eq!(call(folder, EXPORT).stderr, "");
    assert_eq!(read(folder, "out/s.ron"), BALL_AND_PUCK);

    write(folder, "out/s.ron", "tuned since");
    assert_contains(&call(folder, EXPORT).stderr, "s.ron.2.bak");
    assert_eq!(read(folder, "out/s.ron.2.bak"), "tuned since");
}

#[test]
fn an_export_knows_its_files_by_a_list_of_version_1_and_not_by_a_later_one() {
    for (version, is_known) in [(1, true), (999, false)] {
        let folder = folder_with(EMPTY_SCENE);
        let folder = folder.path();
        let list = json!({"version": version, "files": {"s.ron": "db5dd15bc962dc586133dd9be860bf65"}});
        write(folder, "out/feelwright-export.json", list.to_string());
        write(folder, "out/s.ron", "an earlier export");

        call(folder, "export s.ron --out out");

        assert_eq!(read(folder, "out/s.ron"), EMPTY_SCENE);
        assert_eq!(folder.join("out/s.ron.bak").exists(), !is_known);
        assert_contains(&read(folder, "out/feelwright-export.json"), r#""version": 1,"#);
    }
}

#[test]
fn an_export_sets_aside_a_file_that_only_has_the_name_of_its_list() {
    let folder = folder_with(EMPTY_SCENE);
    let folder = folder.path();
    write(folder, "out/feelwright-export.json", "{}");

    succeed(folder, "export s.ron --out out");

    assert_eq!(read(folder, "out/feelwright-export.json.bak"), "{}");
}

#[test]
fn an_export_that_meets_a_read_only_file_changes_nothing() {
    const SCENE: &str = r#"Scene(version: 1, materials: {"m": (from: "z.ron")})"#;
    let folder = folder_with(SCENE);
    let folder = folder.path();
    write(folder, "z.ron", "Material(version: 1)");
    succeed(folder, "export s.ron --out out");
    let listing_before = listing(&folder.join("out"));

    let material = folder.join("out/z.ron");
    let mut permissions = material.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(material, permissions).unwrap();
    write(folder, "s.ron", format!("{SCENE} // edited"));
    write(folder, "z.ron", "Material(version: 1) // edited");
    refuse(folder, "export s.ron --out out", "read-only");

    assert_eq!(read(folder, "out/s.ron"), SCENE);
    assert_eq!(listing(&folder.join("out")), listing_before);
}

#[test]
fn export_and_new_copy_every_image_that_a_model_names_and_report_a_missing_one() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let model = json!({
        "asset": {"version": "2.0"},
        "nodes": [{"name": "root"}],
        "images": [{"uri": "maps/bumpy%20skin.png"}, {"uri": "gone.png"}],
    });
    write(folder, "art/m.gltf", model.to_string());
    write(folder, "art/maps/bumpy skin.png", "bumps");

    for (line, made) in [
        ("new project --model art/m.gltf", "project"),
        ("export project/scene.ron --out out", "out"),
    ] {
        let outcome = call(folder, line);
        assert_eq!(outcome.status, 0, "{}", outcome.stderr);
        assert_contains(&outcome.stderr, "gone.png");
        assert_eq!(read(&folder.join(made), "models/m/maps/bumpy skin.png"), "bumps");
    }
}

#[test]
fn a_missing_sprite_is_reported_and_keeps_a_relative_path() {
    let folder = folder_with(r#"Emitter(version: 1, picture: Image(file: "gone.png"))"#);

    let outcome = call(folder.path(), "export s.ron --out out");

    assert_contains(&outcome.stderr, "gone.png");
    assert_contains(&read(folder.path(), "out/s.ron"), r#"file: "gone.png""#);
}

/// Other systems cannot hold the two sources.
#[cfg(target_os = "linux")]
#[test]
fn presets_that_differ_only_in_case_are_exported_apart() {
    let folder = folder_with(r#"Scene(version: 1, materials: {"a": (from: "Ice.ron"), "b": (from: "ice.ron")})"#);
    write(folder.path(), "Ice.ron", "Material(version: 1, restitution: 0.1)");
    write(folder.path(), "ice.ron", "Material(version: 1, restitution: 0.9)");

    succeed(folder.path(), "export s.ron --out out");

    assert_contains(&read(folder.path(), "out/Ice.ron"), "0.1");
    assert_contains(&read(folder.path(), "out/presets/ice.ron"), "0.9");
}

#[test]
fn an_export_can_go_to_a_path_of_over_260_characters_with_chinese_in_it() {
    let folder = folder_with(BALL_AND_PUCK);
    let out = ["我的游戏_a_long_name"; 18].join("/");

    succeed(folder.path(), &format!("export s.ron --out {out}"));

    assert_eq!(read(folder.path(), &format!("{out}/s.ron")), BALL_AND_PUCK);
}

#[cfg(windows)]
#[test]
fn an_export_waits_for_a_scanner_to_let_go_of_a_file() {
    use std::os::windows::fs::OpenOptionsExt;
    use std::time::Duration;
    const FILE_SHARE_READ: u32 = 1;

    let folder = folder_with(EMPTY_SCENE);
    let folder = folder.path();
    succeed(folder, "export s.ron --out out");
    write(folder, "s.ron", BALL_AND_PUCK);
    let mut options = std::fs::File::options();
    let scanner = options.read(true).share_mode(FILE_SHARE_READ);
    let scanner = scanner.open(folder.join("out/s.ron")).unwrap();

    std::thread::scope(|scope| {
        // The journal is put in place just before the files are.
        let export = scope.spawn(|| succeed(folder, "export s.ron --out out"));
        let journal = feelwright_params::Journal::path_in(&folder.join("out"));
        while !journal.exists() && !export.is_finished() {
            std::thread::sleep(Duration::from_millis(5));
        }
        std::thread::sleep(Duration::from_millis(100));
        drop(scanner);
    });

    assert_eq!(read(folder, "out/s.ron"), BALL_AND_PUCK);
}
