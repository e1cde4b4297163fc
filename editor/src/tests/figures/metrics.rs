//! The Metrics tab, and what solving reports.

use feelwright_runtime::World;
use feelwright_runtime::animation::PoseScratch;
use glam::{Affine3A, Vec3, Vec3Swizzles};
use tempfile::TempDir;

use super::FLOOR;
use super::second_opinion::{at_each_tick, first_apex, greatest, position_of, settings_of};
use crate::tests::assertions::{assert_above, assert_near};
use crate::tests::designer::{DODGER, Designer};

/// A length or a time is shown to two decimals.
const ROUNDING: f32 = 0.0051;

fn shown(designer: &Designer, phrase: &str) -> f32 {
    designer.number_after(&format!("The {phrase} is"))
}

fn on_metrics_of(scene: &str) -> (Designer, TempDir) {
    let (mut designer, folder) = Designer::beside_mannequin(scene);
    designer.click("Metrics").frames(3);
    (designer, folder)
}

/// A hero who plays one clip, and runs from tick 0 to the end of a take with these other commands.
fn runner(tick_rate: u32, top_speed: f32, commands: &str) -> String {
    format!(
        r#"Scene(version: 1, tick_rate: {tick_rate}, bodies: {{{FLOOR}}},
            characters: {{"hero": (
                model: "mannequin.glb",
                controller: (enabled: true, top_speed: {top_speed}, time_to_top: 0.0, time_to_stop: 0.3, jump_height: 1.3),
                graph: (states: {{"Run": (output: "clip", nodes: {{"clip": (kind: Clip(clip: "Run"))}})}}),
            )}},
            takes: {{"take": (tick_rate: {tick_rate}, end: 250, commands: [
                (tick: 0, command: Move(character: "hero", stick: (0.0, 1.0))), {commands}
            ])}},
        )"#
    )
}

fn hero_position(world: &World) -> Vec3 {
    world.character("hero").unwrap().position.into()
}

#[test]
fn a_jump_and_a_stop_are_those_of_the_characters_path() {
    let scene = runner(
        90,
        5.0,
        r#"(tick: 30, command: SetButton(character: "hero", button: Jump, down: true)),
           (tick: 150, command: Move(character: "hero", stick: (0.0, 0.0)))"#,
    );
    let (designer, _folder) = on_metrics_of(&scene);
    let path = at_each_tick(&settings_of(&scene), 250, hero_position);

    // The jump goes from the last tick on the floor to the first one that is on it again.
    let is_aloft = |point: &Vec3| point.y > path[29].y + 1e-3;
    let take_off = path.iter().position(is_aloft).unwrap() - 1;
    let landing = path.iter().rposition(is_aloft).unwrap() + 1;
    let height = greatest(path.iter().map(|point| point.y)) - path[take_off].y;
    let seconds = (landing - take_off) as f32 / 90.0;
    let distance = path[landing].z - path[take_off].z;
    assert_near(shown(&designer, "jump height of hero"), height, ROUNDING);
    assert_near(shown(&designer, "air time of hero"), seconds, ROUNDING);
    assert_near(shown(&designer, "jump distance of hero"), distance, ROUNDING);

    let stopping_distance = path[250].z - path[150].z;
    assert_near(
        shown(&designer, "stopping distance of hero"),
        stopping_distance,
        ROUNDING,
    );
}

#[test]
fn the_ticks_to_a_state_are_counted_from_the_input() {
    // The second press waits in its buffer until the exit time.
    let scene = DODGER.replace("buffer: 0.05", "buffer: 0.4");
    let (designer, _folder) = on_metrics_of(&scene);
    let is_dodging = at_each_tick(&settings_of(&scene), 60, |world| {
        world.character("hero").unwrap().animator.state() == Some("Dodge")
    });

    let entered = is_dodging.iter().position(|is_dodging| *is_dodging).unwrap();
    let left = is_dodging.iter().rposition(|is_dodging| *is_dodging).unwrap() + 1;
    assert_eq!(shown(&designer, "ticks to dodge of hero"), (entered - 10) as f32);
    assert_eq!(shown(&designer, "ticks to idle of hero"), (left - 28) as f32);
}

#[test]
fn foot_slide_is_how_far_a_sole_moves_while_it_is_on_the_floor() {
    let scene = runner(120, 5.5, "");
    let (designer, _folder) = on_metrics_of(&scene);

    // Follow the left foot's heel and toe in the world, by their heights above those of the rest pose.
    let mut scratch = PoseScratch::default();
    let soles = at_each_tick(&settings_of(&scene), 250, |world| {
        let hero = world.character("hero").unwrap();
        let skeleton = hero.model.rig().skeleton();
        let placement = Affine3A::from_cols_array_2d(&hero.placement(1.0));
        let joints = hero.joints(1.0, &mut scratch);
        ["foot_l", "toe_l"].map(|name| {
            let joint = skeleton.find(name).unwrap().index();
            let rest_height = skeleton.rest_matrices()[joint][3][1];
            placement.transform_point3(joints[joint][3].into()) - Vec3::Y * (rest_height + hero.position[1])
        })
    });

    // In each tick, the lower of the two slides if it is within 1.5 cm of the floor.
    let slide_in = |ticks: &[[Vec3; 2]]| {
        let lower = usize::from(ticks[1][1].y < ticks[1][0].y);
        let [from, to] = [ticks[0][lower], ticks[1][lower]];
        (from.y.max(to.y) < 0.015).then_some(to.z - from.z)
    };
    let slides: Vec<_> = soles.windows(2).map(slide_in).collect();
    let plants: Vec<_> = slides.split(Option::is_none).filter(|plant| plant.len() > 3).collect();
    let centimetres = 100.0 * plants.concat().into_iter().flatten().sum::<f32>() / plants.len() as f32;

    assert_above(centimetres, 10.0);
    assert_near(shown(&designer, "foot slide of hero"), centimetres, 0.15 * centimetres);
}

fn thrown_ball(restitution: f32) -> String {
    format!(
        r#"Scene(version: 1, tick_rate: 120,
            materials: {{"rubber": (restitution: {restitution}, rolling_resistance: 0.2)}},
            bodies: {{
                {FLOOR},
                "ball": (shape: Sphere(radius: 0.2), material: "rubber", position: (1.0, 2.2, 0.0), velocity: (1.2, 0.0, -0.7)),
            }},
        )"#
    )
}

fn rebound_of(path: &[Vec3]) -> f32 {
    let heights: Vec<_> = path.iter().map(|point| point.y).collect();
    first_apex(&heights) - 0.2
}

#[test]
fn a_rebound_and_a_rest_are_those_of_the_bodys_path() {
    let (designer, _folder) = on_metrics_of(&thrown_ball(0.6));
    let path = at_each_tick(&settings_of(&thrown_ball(0.6)), 900, |world| position_of(world, "ball"));

    let last_move = path
        .windows(2)
        .rposition(|ends| ends[0].distance(ends[1]) > 0.02 / 120.0);
    let seconds = (last_move.unwrap() + 1) as f32 / 120.0;
    let distance = path[900].xz().distance(path[0].xz());
    assert_near(
        shown(&designer, "rebound height of ball"),
        rebound_of(&path),
        ROUNDING + 1e-3,
    );
    assert_near(shown(&designer, "distance to rest of ball"), distance, ROUNDING);

    // A ball stops rolling at 0.02 m/s, and stops spinning a few ticks later.
    assert_near(shown(&designer, "time to rest of ball"), seconds, 0.03);
}

#[test]
fn a_solved_value_gives_what_the_solver_says() {
    let (mut designer, _folder) = Designer::beside_mannequin(&thrown_ball(0.6));
    designer.click("Metrics").enter("Type a target", "rebound 1.1 m");
    designer.click("Solve rebound height").frames(2);

    let restitution = designer.number_after("rubber › Restitution =");
    let path = at_each_tick(&settings_of(&thrown_ball(restitution)), 240, |world| {
        position_of(world, "ball")
    });
    assert_near(
        designer.number_after(&format!("{restitution} gives")),
        rebound_of(&path),
        ROUNDING + 1e-3,
    );
    assert_near(rebound_of(&path), 1.1, 0.011);
}
