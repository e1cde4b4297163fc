//! The Clips and Why tabs, the take's lanes, and the inspector's readouts of a character.

use eframe::egui::Key;
use feelwright_runtime::World;
use feelwright_runtime::animation::PoseScratch;
use glam::Vec3;

use super::second_opinion::{at_each_tick, greatest, settings_of};
use super::{FLOOR, world_after};
use crate::tests::assertions::{assert_above, assert_below, assert_near};
use crate::tests::designer::{DODGER, Designer};

const SCALE: f32 = 1.5;

/// A large hero who plays a clip on the spot, with some other fields.
fn giant(clip: &str, fields: &str) -> String {
    format!(
        r#"Scene(version: 1, tick_rate: 120, characters: {{"hero": (
            model: "mannequin.glb", scale: {SCALE}, {fields}
            graph: (states: {{"Only": (output: "clip", nodes: {{"clip": (kind: Clip(clip: "{clip}"))}})}}),
        )}})"#
    )
}

/// Where each joint is, in metres from the hero's origin.
fn joint_positions(world: &World) -> Vec<Vec3> {
    let mut scratch = PoseScratch::default();
    let joints = world.character("hero").unwrap().joints(1.0, &mut scratch);
    joints.iter().map(|joint| Vec3::from(joint[3]) * SCALE).collect()
}

#[test]
fn a_clips_length_and_planting_speed_are_those_of_playing_it() {
    for clip in ["Walk", "Run"] {
        let scene = giant(clip, "");
        let (mut designer, _folder) = Designer::beside_mannequin(&scene);
        designer.click("Clips").click(&format!("Clip {clip}"));

        let toes = at_each_tick(&settings_of(&scene), 180, |world| {
            let skeleton = world.character("hero").unwrap().model.rig().skeleton();
            joint_positions(world)[skeleton.find("toe_l").unwrap().index()]
        });

        // The toe comes back to where it began once in each loop.
        let gap_after = |ticks: &usize| greatest((1..20).map(|tick| toes[tick].distance(toes[tick + ticks])));
        let period = (20..160).find(|ticks| gap_after(ticks) < 0.005).unwrap();
        assert_near(designer.number_after("0.00 s of"), period as f32 / 120.0, 0.01);

        // While it is down, it goes backwards as fast as the ground would.
        let floor = -greatest(toes.iter().map(|toe| -toe.y));
        let planted = toes.windows(2).filter(|ends| ends[0].y.max(ends[1].y) < floor + 0.004);
        let mut speeds: Vec<_> = planted.map(|ends| (ends[0].z - ends[1].z) * 120.0).collect();
        speeds.sort_by(f32::total_cmp);
        let speed = speeds[speeds.len() / 2];
        assert_near(designer.number_after("Its feet plant at"), speed, 0.02 * speed);
    }
}

#[test]
fn the_worst_error_of_compression_bounds_what_playing_shows() {
    let compressed = giant("Run", "compression: Some(8.0),");
    let (mut designer, _folder) = Designer::beside_mannequin(&compressed);
    designer.select("hero");

    let [exact, lossy] =
        [giant("Run", ""), compressed].map(|scene| at_each_tick(&settings_of(&scene), 90, joint_positions).concat());
    let millimetres = 1e3 * greatest(exact.iter().zip(lossy).map(|(exact, lossy)| exact.distance(lossy)));

    // The figure also covers the skin around each joint, so it is somewhat greater.
    let [shown] = designer.readout("Worst error");
    assert_above(shown + 1e-3, millimetres);
    assert_below(shown, 2.0 * millimetres);

    let world = world_after(&designer, 0);
    let model = world.character("hero").unwrap().model;
    assert_eq!(designer.readout("Joints"), [model.skin_joints().len() as f32]);
    assert_eq!(designer.readout("Clips"), [model.rig().clips().len() as f32]);
}

#[test]
fn the_log_the_lane_and_the_countdown_give_the_ticks_at_which_states_change() {
    let scene = DODGER.replace("buffer: 0.05", "buffer: 0.4");
    let is_dodging = at_each_tick(&settings_of(&scene), 60, |world| {
        world.character("hero").unwrap().animator.state() == Some("Dodge")
    });
    let entered = is_dodging.iter().position(|is_dodging| *is_dodging).unwrap();
    let left = is_dodging.iter().rposition(|is_dodging| *is_dodging).unwrap() + 1;

    let (mut designer, _folder) = Designer::beside_mannequin(&scene);
    designer.click("Compare").frames(3);
    designer.assert_sees(&format!("Dodge from tick {entered}"));
    designer.assert_sees(&format!("Idle from tick {left}"));

    designer.click("Why");
    designer.assert_sees(&format!("Tick {entered}: Idle to Dodge entered Dodge"));
    designer.click(&format!("Tick {left}: Again entered Idle"));
    designer.key(Key::Comma).key(Key::Comma).key(Key::Comma);
    assert_eq!(designer.number_after("Again:"), 3.0);
    designer.assert_sees(&format!("{:.2} s", (left - 3) as f32 / 60.0));
}

#[test]
fn a_controllers_velocity_and_landing_speed_are_those_of_its_path() {
    let (mut designer, _folder) = Designer::beside_mannequin(&format!(
        r#"Scene(version: 1, bodies: {{{FLOOR}}},
            characters: {{"hero": (model: "mannequin.glb", position: (0.0, 3.0, 0.0), controller: (enabled: true))}},
            takes: {{"take": (end: 60, commands: [(tick: 0, command: Move(character: "hero", stick: (0.6, 0.8)))])}},
        )"#
    ));
    let path = at_each_tick(designer.project().settings(), 60, |world| {
        Vec3::from(world.character("hero").unwrap().position)
    });

    designer.scrub(0.3).select("hero");
    let tick = designer.tick() as usize;
    assert_near(path[tick].distance(designer.readout("Now at").into()), 0.0, 1e-3);

    let velocity = (path[tick] - path[tick - 1]) * 60.0;
    designer.select("Controller");
    assert_near(velocity.distance(designer.readout("Moving at").into()), 0.0, 0.01);

    // A fall from rest at a steady acceleration ends at √(2 a h). The tick in which it lands may add a tick's worth.
    let acceleration = (2.0 * path[10].y - path[9].y - path[11].y) * 3600.0;
    designer.click("Compare").frames(3);
    assert_near(
        designer.number_after("hero lands at"),
        (6.0 * acceleration).sqrt(),
        acceleration / 60.0,
    );
}
