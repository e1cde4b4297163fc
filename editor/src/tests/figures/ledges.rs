//! How far a missed jump falls short, and by how much one that makes it clears the lip.

use feelwright_params::Memory;
use feelwright_runtime::Settings;
use glam::Vec3;
use serde_json::json;

use super::occurrences::{hero_scene, measured, measured_in, press, run_from};
use super::second_opinion::{at_each_tick, settings_of};
use crate::tests::assertions::{assert_above, assert_below, assert_near};
use crate::tests::designer::Designer;

/// A static box from one X to another, and from one height to another.
fn block(name: &str, [from, to]: [f32; 2], [bottom, top]: [f32; 2]) -> String {
    let size = (to - from, top - bottom, 10.0);
    let position = (from.midpoint(to), bottom.midpoint(top), 0.0);
    format!("{name:?}: (kind: Static, shape: Box(size: {size:?}), position: {position:?}),")
}

/// The hero runs along X off a platform that ends at 2.2 m, and jumps at tick 30, just before the edge.
fn gap_jump(bodies: &str, fields: &str) -> String {
    let bodies = block("near", [-5.0, 2.2], [-9.0, 0.0]) + bodies;
    hero_scene("", &bodies, &[run_from(0), press(30, "Jump", 60)], fields)
}

fn path_in(scene: &str) -> Vec<Vec3> {
    at_each_tick(&settings_of(scene), 300, |world| {
        world.character("hero").unwrap().position.into()
    })
}

fn gets_onto(scene: &str, [lip, top]: [f32; 2]) -> bool {
    let is_on_top = |feet: &Vec3| feet.x > lip + 1.0 && (feet.y - top).abs() < 0.02;
    path_in(scene).windows(2).any(|ends| ends.iter().all(is_on_top))
}

#[test]
fn a_ledge_that_is_nearer_by_the_shortfall_is_made() {
    let pit = block("pit", [-5.0, 60.0], [-4.0, -3.0]);
    for (case, [bottom, top], others, fields) in [
        ("a wall under the ledge", [-90.0, 0.0], "", ""),
        ("a thin platform", [-0.02, 0.0], "", ""),
        ("a higher one", [0.0, 0.6], "", ""),
        ("a lower one", [-3.0, -2.0], "", ""),
        ("a pit with a floor", [-9.0, 0.0], &pit, ""),
        ("a respawn", [-1.0, 0.0], "", "kill_height: Some(-2.5),"),
    ] {
        let with_lip_at = |lip: f32| gap_jump(&(block("far", [lip, 40.0], [bottom, top]) + others), fields);
        let shortfall = measured(&with_lip_at(7.0), "characters.hero.jump_shortfall").expect(case);
        assert_above(shortfall, 0.5);

        let [nearer, not_enough] = [7.0 - shortfall - 0.1, 7.0 - shortfall + 0.1];
        assert!(gets_onto(&with_lip_at(nearer), [nearer, top]), "{case}: {shortfall}");
        assert!(
            !gets_onto(&with_lip_at(not_enough), [not_enough, top]),
            "{case}: {shortfall}"
        );
        let made = measured(&with_lip_at(nearer), "characters.hero.jump_shortfall");
        assert_eq!(made, Ok(0.0), "{case}");
    }
}

#[test]
fn a_ledge_that_is_lower_by_the_shortfall_is_made() {
    let with_top_at = |top: f32| gap_jump(&block("far", [2.2, 40.0], [-1.0, top]), "");
    let shortfall = measured(&with_top_at(2.0), "characters.hero.jump_shortfall").unwrap();

    let [lower, not_enough] = [2.0 - shortfall - 0.1, 2.0 - shortfall + 0.1];
    assert!(gets_onto(&with_top_at(lower), [2.2, lower]), "{shortfall}");
    assert_below(path_in(&with_top_at(not_enough))[300].y, 0.1);
    assert_eq!(measured(&with_top_at(lower), "characters.hero.jump_shortfall"), Ok(0.0));
}

#[test]
fn a_ledge_of_a_mesh_is_measured_as_that_of_a_box_is() {
    // One mesh has a steep cliff up to a lip, a plateau behind that, and a roof over the whole jump.
    let measured_on_mesh = |lip: f32, path: &str| {
        let strips = [
            [lip - 1.0, -9.0, lip, 0.0],
            [lip, 0.0, 40.0, 0.0],
            [-5.0, 3.2, 40.0, 3.2],
        ];
        let corners = strips.into_iter().flat_map(|[x0, y0, x1, y1]| {
            [
                [x0, y0, -5.0],
                [x0, y0, 5.0],
                [x1, y1, 5.0],
                [x0, y0, -5.0],
                [x1, y1, 5.0],
                [x1, y1, -5.0],
            ]
        });
        let bytes: Vec<u8> = corners.flatten().flat_map(f32::to_le_bytes).collect();
        let gltf = json!({
            "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{
                "bufferView": 0, "componentType": 5126, "count": 18, "type": "VEC3",
                "min": [-5, -9, -5], "max": [40, 3.2, 5],
            }],
            "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}],
            "buffers": [{"uri": "level.bin", "byteLength": bytes.len()}],
        });

        let scene = gap_jump(r#""level": (kind: Static, shape: Mesh(model: "level.gltf")),"#, "");
        let mut files = Memory::default();
        files.insert("scene.ron", scene.as_bytes());
        files.insert("mannequin.glb", feelwright_assets::MANNEQUIN);
        files.insert("level.gltf", gltf.to_string().as_bytes());
        files.insert("level.bin", &bytes[..]);
        measured_in(&Settings::load_from(files, "scene.ron").unwrap(), path).unwrap()
    };

    for (lip, path) in [
        (7.0, "characters.hero.jump_shortfall"),
        (4.0, "characters.hero.jump_clearance"),
    ] {
        let on_box = measured(&gap_jump(&block("far", [lip, 40.0], [-9.0, 0.0]), ""), path).unwrap();
        assert_above(on_box, 0.3);
        assert_near(measured_on_mesh(lip, path), on_box, 0.005);
    }
}

#[test]
fn clearance_is_the_least_height_of_the_feet_over_a_lip() {
    let floor = block("floor", [2.2, 40.0], [-1.0, 0.0]);
    let scene = gap_jump(&(floor + &block("hurdle", [3.0, 4.1], [0.0, 0.5])), "");
    let path = path_in(&scene);
    let height_at = |x: f32| {
        let next = path.iter().position(|feet| feet.x > x).unwrap();
        let [from, to] = [path[next - 1], path[next]];
        from.y + (to.y - from.y) * (x - from.x) / (to.x - from.x)
    };

    // The far lip is the closer one.
    assert_below(height_at(4.1), height_at(3.0));
    let clearance = measured(&scene, "characters.hero.jump_clearance").unwrap();
    assert_near(clearance, height_at(4.1) - 0.5, 0.005);
}

#[test]
fn a_jump_with_no_ledge_says_so() {
    let level = gap_jump(&block("floor", [2.2, 40.0], [-1.0, 0.0]), "");
    for (scene, metric, reason) in [
        (&level, "jump_shortfall", "its jump at tick 30 heads for no ledge"),
        (&gap_jump("", ""), "jump_distance", "its jump at tick 30 never lands"),
        (
            &gap_jump("", ""),
            "jump_shortfall",
            "its jump at tick 30 never lands, and has no ledge ahead of it",
        ),
    ] {
        assert_eq!(
            measured(scene, &format!("characters.hero.{metric}")).unwrap_err(),
            reason
        );
    }
}

#[test]
fn a_missed_jump_reads_short_by_and_can_be_solved_for() {
    let scene = gap_jump(&block("far", [5.6, 40.0], [-1.0, 0.0]), "");
    let shortfall = measured(&scene, "characters.hero.jump_shortfall").unwrap();
    let (mut designer, _folder) = Designer::beside_mannequin(&scene);
    designer.click("Metrics").frames(3);
    assert_near(
        designer.number_after("The jump distance of hero is short by"),
        shortfall,
        0.0051,
    );

    designer.click("Set a target for the jump shortfall of hero").frames(2);
    designer.click("Solve jump shortfall").frames(2);
    let speed = designer.number_after("hero › Controller › Top speed =");
    let faster = scene.replace("time_to_top", &format!("top_speed: {speed:?}, time_to_top"));
    assert!(gets_onto(&faster, [5.6, 0.0]), "{speed}");
}
