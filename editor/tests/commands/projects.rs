//! Starting a project: `new`, `import` and `inspect`.

use serde_json::json;

use crate::{assert_contains, call, json_lines, refuse, samples, succeed};

#[test]
fn any_model_that_can_be_inspected_starts_a_project() {
    // One triangle, from (1, 0, 0) to (0, 1, 0) to (0, 0, 1).
    let one = "%00%00%80%3F";
    let zeros = "%00".repeat(12);
    let mut model = json!({
        "asset": {"version": "2.0"},
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "count": 3, "type": "VEC3", "componentType": 5126}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": format!("data:,{one}{zeros}{one}{zeros}{one}")}],
    });
    let odd_nodes = [
        json!([]),
        json!([{"mesh": 0, "name": ""}]),
        json!([{"mesh": 0, "name": "n".repeat(10_000)}]),
        json!([{"mesh": 0, "scale": [0, 0, 0]}]),
        json!([{"mesh": 0, "scale": [1e6, 1, 1]}]),
        json!([{"mesh": 0, "scale": [1e30, 1e30, 1e30]}]),
    ];

    for nodes in odd_nodes {
        let folder = tempfile::tempdir().unwrap();
        model["nodes"] = nodes;
        std::fs::write(folder.path().join("odd.gltf"), model.to_string()).unwrap();

        succeed(folder.path(), "inspect odd.gltf");
        succeed(folder.path(), "new project --model odd.gltf");
        succeed(folder.path(), "run project/scene.ron --steps 2");
    }
}

/// A BVH file that turns the mannequin's head, in a clip of so many seconds.
fn nod(seconds: u32) -> String {
    format!(
        "HIERARCHY\nROOT head {{ OFFSET 0 0 0 CHANNELS 1 Xrotation End Site {{ OFFSET 0 1 0 }} }}\n\
         MOTION\nFrames: 2\nFrame Time: {seconds}\n0\n30\n"
    )
}

#[test]
fn import_replaces_only_its_own_output() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    std::fs::write(folder.join("点头.BVH"), nod(1)).unwrap();
    std::fs::write(folder.join("a.glb"), "theirs").unwrap();

    assert_contains(&call(folder, "import 点头.BVH --out a.glb").stderr, "a.glb.bak");
    std::fs::write(folder.join("点头.BVH"), nod(2)).unwrap();
    assert_eq!(call(folder, "import 点头.BVH --out a.glb").stderr, "");

    assert_contains(&succeed(folder, "inspect a.glb"), "点头, 2.00 s");
    assert_contains(&succeed(folder, "inspect 点头.BVH"), "点头, 2.00 s");
    assert_eq!(std::fs::read(folder.join("a.glb.bak")).unwrap(), b"theirs");
    refuse(folder, "import a.glb --out ./a.glb", "is the file being converted");
    refuse(folder, "import a.glb --out scene.ron", "must end in .glb");
    refuse(folder, "import gone.fbx --out b.glb", "gone.fbx: cannot be read");
}

#[test]
fn a_new_project_takes_clip_files_and_its_export_has_their_latest_versions() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    std::fs::write(folder.join("Nod.bvh"), nod(1)).unwrap();
    std::fs::write(folder.join("bad.bvh"), "HIERARCHY\nBOOT").unwrap();
    refuse(
        folder,
        "new project --clips Nod.bvh --clips bad.bvh",
        "bad.bvh:2:1: `BOOT`",
    );
    assert!(!folder.join("project").exists());
    succeed(folder, "new project --clips Nod.bvh");

    std::fs::write(folder.join("Nod.bvh"), nod(2)).unwrap();
    assert_contains(&call(folder, "check project").stderr, "Nod.glb is out of date");
    succeed(folder, "export project/scene.ron --out game");

    std::fs::remove_file(folder.join("Nod.bvh")).unwrap();
    for each in ["project", "game"] {
        assert_contains(
            &succeed(folder, &format!("inspect {each}/models/Nod.glb")),
            "Nod, 2.00 s",
        );
        succeed(folder, &format!("run {each}/scene.ron --steps 2"));
    }
}

#[test]
fn a_new_project_checks_and_its_export_runs_to_the_same_hash_elsewhere() {
    let folder = samples();
    let elsewhere = tempfile::tempdir().unwrap();

    for (project, options) in [("plain", ""), ("own", " --model assets/mannequin.glb")] {
        let run = format!("run {project}/scene.ron --steps 90 --json");
        succeed(folder.path(), &format!("new {project}{options}"));
        succeed(folder.path(), &format!("check {project}"));
        let original = succeed(folder.path(), &run);
        assert_eq!(
            json_lines(&original)[90]["characters"]["mannequin"]["state"],
            "Locomotion"
        );

        // Move the export away, and delete the project that it came from.
        succeed(folder.path(), &format!("export {project}/scene.ron --out out"));
        std::fs::rename(folder.path().join("out"), elsewhere.path().join(project)).unwrap();
        std::fs::remove_dir_all(folder.path().join(project)).unwrap();
        assert_eq!(succeed(elsewhere.path(), &run), original);
    }
}

#[test]
fn new_never_replaces_a_scene() {
    let folder = tempfile::tempdir().unwrap();
    let scene = folder.path().join("scene.ron");
    std::fs::write(&scene, "mine").unwrap();

    refuse(folder.path(), "new .", "already exists");

    assert_eq!(std::fs::read_to_string(&scene).unwrap(), "mine");
}

#[test]
fn inspect_lists_and_poses_a_model() {
    let folder = samples();
    let inspect = |options: &str| {
        let output = succeed(folder.path(), &format!("inspect assets/mannequin.glb --json{options}"));
        json_lines(&output).remove(0)
    };

    let contents = inspect("");
    assert_eq!(contents["clips"][1]["name"], "Walk");
    assert_eq!(contents["warnings"], json!([]));

    let pose = inspect(" --clip 1 --time 0");
    let height = pose["skinned_bounds"][1][1].as_f64().unwrap();
    assert!((1.6..1.9).contains(&height), "it is {height} m tall");
    assert_ne!(pose["nodes"], inspect(" --clip 1 --time 0.3")["nodes"]);

    refuse(
        folder.path(),
        "inspect assets/mannequin.glb --clip 999",
        "there is no clip 999",
    );
}
