//! Variants: making them, flipping between them, editing them, and showing them as ghosts.

use eframe::egui::Key;
use feelwright_params::{Param, ParamPath};
use feelwright_runtime::physics::{Body, Shape};
use feelwright_runtime::{Loader, Settings, World};
use tempfile::TempDir;

use super::assertions::{assert_above, assert_contains, assert_near};
use super::designer::{DODGER, Designer};
use crate::document::{Change, Edit, Project};

const RESTITUTION: &str = "materials.rubber.restitution";
const JUMP_HEIGHT: &str = "characters.mannequin.controller.jump_height";

const LIVELY_AND_DEAD: &str = r#"
    "lively": (note: "Like a toy", values: {"materials.rubber.restitution": "0.9"}),
    "dead": (values: {"bodies.ball.material": "\"clay\"", "bodies.ball.position.x": "1.5"}),"#;

/// On a ball that falls 2 m, in a scene with these variants.
fn on_ball(variants: &str) -> (Designer, TempDir) {
    Designer::on_text(&format!(
        r#"Scene(
    version: 1,
    materials: {{"rubber": (restitution: 0.5), "clay": (restitution: 0.0)}},
    bodies: {{
        "floor": (kind: Static, shape: Box(size: (20.0, 1.0, 20.0)), material: "rubber", position: (0.0, -0.5, 0.0)),
        "ball": (shape: Sphere(radius: 0.5), material: "rubber", position: (0.0, 2.5, 0.0)),
    }},
    variants: {{{variants}}},
)"#
    ))
}

fn path(text: &str) -> ParamPath {
    text.parse().unwrap()
}

fn base_value<T: Param>(project: &Project, text: &str) -> T {
    T::from_value(project.base_value(&path(text)).unwrap()).unwrap()
}

/// A variant's values, each as `PATH=VALUE`.
fn values_of(project: &Project, variant: &str) -> Vec<String> {
    let values = &project.scene().variants.get(variant).unwrap().values;
    values.iter().map(|(path, text)| format!("{path}={text}")).collect()
}

/// The scene in a folder, as a game would load it.
fn load(folder: &TempDir) -> Settings {
    let mut loader = Loader::new(feelwright_params::Disk);
    let preset = loader.open(folder.path().join("scene.ron")).unwrap();
    loader.settings(&preset).unwrap()
}

/// Where the ball is after some ticks of a plain world.
fn ball_position(settings: &Settings, ticks: u64) -> [f32; 3] {
    let mut world = World::new(settings);
    for _ in 0..ticks {
        world.step();
    }
    world.body("ball").unwrap().status.pose.position
}

#[test]
fn changes_are_kept_as_a_variant_in_one_undo_step() {
    let (mut designer, _folder) = on_ball("");
    designer.scrub(0.2).click("Compare").click("Pin this run as the ghost");
    designer.select("rubber").enter("Restitution", "0.8");
    designer
        .click("Compare")
        .click("Keep these changes as a variant")
        .pick("bouncy");

    assert_eq!(values_of(designer.project(), "bouncy"), [format!("{RESTITUTION}=0.8")]);
    assert_eq!(designer.value::<f32>(RESTITUTION), 0.5);

    designer.undo();
    assert!(designer.project().scene().variants.is_empty());
    assert_eq!(designer.value::<f32>(RESTITUTION), 0.8);
}

#[test]
fn keeping_changes_leaves_a_rename_in_the_base() {
    let (mut designer, _folder) = on_ball("");
    designer.scrub(0.2).click("Compare").click("Pin this run as the ghost");
    designer.select("rubber").enter("Name", "latex");
    designer.select("ball").enter("Position y", "4");
    designer
        .click("Compare")
        .click("Keep these changes as a variant")
        .pick("high");

    assert_eq!(
        values_of(designer.project(), "high"),
        ["bodies.ball.position=(0.0, 4.0, 0.0)"]
    );
    designer.assert_no_problems();
}

#[test]
fn a_ghost_that_was_pinned_from_a_variant_is_not_offered_as_the_base() {
    let (mut designer, _folder) = on_ball(LIVELY_AND_DEAD);
    designer
        .click("Compare")
        .click("Use lively")
        .click("Pin this run as the ghost");
    designer.click("Use the base");

    designer.assert_sees("0.9 → 0.5");
    designer.assert_does_not_see("Keep these changes");
}

#[test]
fn an_edit_goes_into_the_active_variant_and_is_saved_there() {
    let (mut designer, folder) = on_ball(LIVELY_AND_DEAD);
    designer.select("rubber").key(Key::V);
    designer.assert_sees("Use the base's restitution");
    designer.assert_does_not_see("Use the base's density");

    designer.enter("Density", "300").shortcut(Key::S);
    let density = |settings: &Settings| settings.scene().materials.get("rubber").unwrap().density;
    let saved = load(&folder);
    assert_eq!(density(&saved.variant("lively").unwrap()), 300.0);
    assert_ne!(density(&saved), 300.0);
    assert_eq!(saved.scene().materials.get("rubber").unwrap().restitution, 0.5);

    // The mark takes a value out, and so does giving it the base's value. Each can be undone.
    designer.click("Use the base's density").enter("Restitution", "0.5");
    assert_eq!(values_of(designer.project(), "lively"), [""; 0]);
    designer.undo().undo();
    assert_eq!(values_of(designer.project(), "lively").len(), 2);
}

#[test]
fn flipping_runs_each_variant_and_then_the_base() {
    let (mut designer, folder) = on_ball(LIVELY_AND_DEAD);
    let base = load(&folder);
    designer.scrub(0.2);

    for variant in [Some("lively"), Some("dead"), None] {
        designer.key(Key::V);
        let settings = variant.map_or(base.clone(), |name| base.variant(name).unwrap());
        assert_eq!(designer.project().active_variant(), variant);
        assert_eq!(designer.position("ball"), ball_position(&settings, designer.tick()));
    }
    designer.assert_unedited();
}

#[test]
fn what_a_variant_cannot_hold_goes_to_the_base_without_the_variants_values() {
    let (mut designer, _folder) = on_ball(LIVELY_AND_DEAD);
    designer.key(Key::V).select("rubber").shortcut(Key::D);

    assert_eq!(
        base_value::<f32>(designer.project(), "materials.rubber 2.restitution"),
        0.5
    );
    assert_eq!(values_of(designer.project(), "lively").len(), 1);
}

#[test]
fn setting_a_whole_item_changes_only_the_parts_that_differ() {
    let (_, folder) = on_ball(LIVELY_AND_DEAD);
    let mut project = Project::open(folder.path()).unwrap();
    project.use_variant(Some("dead")).unwrap();
    let mut ball = project.scene().bodies.get("ball").unwrap().clone();
    ball.shape = Shape::Box { size: [1.0; 3] };
    let set_ball = |ball: &Body| Edit::set(path("bodies.ball"), ball);
    project.apply(Change::new("Shape", set_ball(&ball))).unwrap();

    // The size exists only under the variant, so it is written with the shape.
    let resize = Edit::set(path("bodies.ball.shape.size"), &[2.0_f32; 3]);
    project.apply(Change::new("Size", resize)).unwrap();
    assert_eq!(
        values_of(&project, "dead")[2..],
        ["bodies.ball.shape=Box(size: (2.0, 2.0, 2.0))"]
    );
    assert_eq!(
        base_value::<Shape>(&project, "bodies.ball.shape"),
        Shape::Sphere { radius: 0.5 }
    );

    // With an addition beside it, the edit goes to the base, but leaves the variant's values behind.
    let mut ball = project.scene().bodies.get("ball").unwrap().clone();
    ball.velocity = [1.0, 0.0, 0.0];
    let mut change = Change::new("Add", Edit::set(path("bodies.other"), &Body::default()));
    change.edits.push(set_ball(&ball));
    project.apply(change).unwrap();
    let base_ball: Body = base_value(&project, "bodies.ball");
    assert_eq!(base_ball.velocity, ball.velocity);
    assert_eq!(base_ball.material, "rubber");
    assert_eq!(base_ball.position, [0.0, 2.5, 0.0]);
}

#[test]
fn a_variant_follows_the_renaming_and_the_deleting_of_items() {
    let (mut designer, _folder) = on_ball(LIVELY_AND_DEAD);
    designer.key(Key::V).key(Key::V);
    designer.select("ball").enter("Name", "big.ball");
    designer.select("clay").enter("Name", "mud");

    let expected = [
        r#"bodies."big.ball".material="mud""#,
        r#"bodies."big.ball".position.x=1.5"#,
    ];
    assert_eq!(values_of(designer.project(), "dead"), expected);
    assert_eq!(designer.position("big.ball")[0], 1.5);
    designer.assert_no_problems();

    designer.select("big.ball").key(Key::Delete);
    assert_eq!(values_of(designer.project(), "dead"), [""; 0]);
    designer.undo();
    assert_eq!(values_of(designer.project(), "dead"), expected);
}

#[test]
fn a_variant_is_renamed_noted_duplicated_applied_and_deleted() {
    let (mut designer, _folder) = on_ball(LIVELY_AND_DEAD);
    designer
        .click("Compare")
        .click("Use lively")
        .click("Show the ghost of lively");
    designer
        .enter("Variant's name", "toy")
        .enter("Variant's note", "Too much");
    assert_eq!(designer.project().active_variant(), Some("toy"));
    designer.assert_sees("Hide the ghost of toy");

    designer.click("Duplicate toy");
    assert_eq!(designer.project().active_variant(), Some("toy 2"));
    assert_eq!(designer.value::<String>("variants.toy 2.note"), "Too much");

    designer.click("Apply toy 2 to the base").click("Delete toy 2");
    assert_eq!(designer.project().active_variant(), None);
    assert_eq!(designer.value::<f32>(RESTITUTION), 0.9);

    // A variant is an item of the outliner too.
    designer.select("dead").click("Use this variant");
    assert_eq!(designer.project().active_variant(), Some("dead"));
    designer.click("Active variant").click("Base");
    assert_eq!(designer.project().active_variant(), None);
}

#[test]
fn a_value_that_does_not_fit_is_a_problem_and_the_base_still_runs() {
    let (mut designer, folder) =
        on_ball(r#""old": (values: {"bodies.bal.position.x": "1.0", "materials.rubber.restitution": "0.9"})"#);
    assert_contains(&designer.problems()[0], "did you mean `ball`");

    designer.scrub(0.2).click("Compare").click("Use old");
    designer.assert_sees("The variant old has a problem, so the base is playing");
    assert_eq!(
        designer.position("ball"),
        ball_position(&load(&folder), designer.tick())
    );

    designer.click("Take out bodies.bal.position.x");
    designer.assert_no_problems();
    assert_ne!(
        designer.position("ball"),
        ball_position(&load(&folder), designer.tick())
    );
}

#[test]
fn variants_play_as_ghosts_in_their_own_colours() {
    let (mut designer, folder) = on_ball(
        r#""left": (values: {"bodies.ball.position.x": "-1.5", "materials.rubber.restitution": "0.9"}),
           "right": (values: {"bodies.ball.position.x": "1.5"})"#,
    );
    designer.scrub(0.17).click("Compare").click("Pin this run as the ghost");
    let count_pixels = |designer: &mut Designer, has_color: fn([i32; 3]) -> bool| {
        let pixels = designer.picture().into_iter();
        pixels
            .filter(|[red, green, blue, _]| has_color([*red, *green, *blue].map(i32::from)))
            .count()
    };
    let is_green = |[red, green, _]: [i32; 3]| green > red + 25;
    let is_pink = |[red, green, blue]: [i32; 3]| red > green + 12 && blue > green + 5;
    let green_before = count_pixels(&mut designer, is_green);
    let pink_before = count_pixels(&mut designer, is_pink);

    designer
        .click("Show the ghost of left")
        .click("Show the ghost of right");
    assert_above(count_pixels(&mut designer, is_green), green_before + 300);
    assert_above(count_pixels(&mut designer, is_pink), pink_before + 300);

    // The ghosts follow an edit of the base, and each has a trail.
    designer.select("ball").enter("Position y", "2").shortcut(Key::S);
    for (color, name) in ["left", "right"].into_iter().enumerate() {
        let expected = ball_position(&load(&folder).variant(name).unwrap(), designer.tick());
        let ghost = designer.simulation().shown().variant_ghosts[color].as_ref().unwrap();
        let ball = ghost.frame.bodies().find(|body| body.name == "ball").unwrap();
        assert_eq!(ball.status.pose.position, expected);

        let (_, analysis) = designer.analyses().variant_ghosts().nth(color).unwrap();
        assert_eq!(
            analysis.trail(&path("bodies.ball")).unwrap()[designer.tick() as usize],
            expected
        );
    }
}

#[test]
fn a_fifth_ghost_is_refused_with_the_limit() {
    let (mut designer, _folder) = on_ball(r#""a": (), "b": (), "c": (), "d": (), "e": ()"#);
    designer.click("Compare");
    for name in ["a", "b", "c", "d", "e"] {
        designer.click(&format!("Show the ghost of {name}"));
    }
    designer.assert_sees("At most 4 variants can be ghosts at once");
    assert_eq!(designer.simulation().variant_ghosts().len(), 4);
}

/// On the playground, with a variant that jumps 2 m, and with the base active.
fn with_high_jump() -> Designer {
    let mut designer = Designer::on("playground");
    designer
        .click("Compare")
        .click("New empty variant")
        .enter("Jump height", "2");
    designer.click("Use the base");
    designer
}

#[test]
fn metrics_measure_the_active_variant() {
    let mut designer = with_high_jump();
    designer.key(Key::V);
    let readings = &designer.analyses().latest().unwrap().measurements.readings;
    let is_jump_height = |path: ParamPath| path.name() == "jump_height";
    let reading = readings.iter().find(|reading| is_jump_height(reading.metric_id.path()));
    assert_near(reading.unwrap().value, 2.0, 0.02);
    assert_eq!(base_value::<f32>(designer.project(), JUMP_HEIGHT), 1.1);
}

#[test]
fn a_key_flips_while_the_character_is_played() {
    let mut designer = with_high_jump();
    let height = |designer: &Designer| designer.frame().characters().next().unwrap().position[1];
    let jump = |designer: &mut Designer| {
        designer.key_down(Key::Space);
        let peak = (0..80).map(|_| height(designer.frames(1))).fold(0.0, f32::max);
        designer.key_up(Key::Space);
        peak
    };

    designer.key(Key::P).frames(10);
    assert_near(jump(&mut designer), 1.1, 0.03);
    designer.key(Key::V);
    assert_near(jump(&mut designer), 2.0, 0.03);
    designer.assert_sees("Playing mannequin");

    // The take that this leaves plays under the active variant from its start.
    designer.key(Key::Escape).frames(3).key(Key::Home);
    let peak = (0..80).map(|_| height(designer.frames(1))).fold(0.0, f32::max);
    assert_near(peak, 2.0, 0.03);
}

#[test]
fn a_scenes_own_button_keeps_its_key_during_play() {
    let additions = r#"version: 1, buttons: {"kick": (keys: [V])}, variants: {"other": ()},"#;
    let playable = DODGER.replace("controller: (", "controller: (enabled: true, ");
    let (mut designer, _folder) = Designer::beside_mannequin(&playable.replacen("version: 1,", additions, 1));
    designer.key(Key::P).key(Key::V);
    designer.assert_no_problems();
    designer.assert_sees("Playing hero");
    assert_eq!(designer.project().active_variant(), None);
    designer.key(Key::F4);
    assert_eq!(designer.project().active_variant(), Some("other"));
}

#[test]
fn a_change_is_listed_under_its_owner_in_the_inspectors_words() {
    let (mut designer, _folder) = Designer::beside_mannequin(DODGER);
    designer.select("Controller").enter("Jump height", "2");
    designer.click("Compare");
    let transition = path("characters.hero.graph.transitions.Again");
    let mut project = Project::open(designer.project().folder()).unwrap();
    let before = project.scene().clone();
    let edit = Edit::set(transition.child("exit_time"), &None::<f32>);
    project.apply(Change::new("Exit time", edit)).unwrap();

    let differences = crate::document::differences(&before, project.scene());
    assert_eq!(crate::document::wording::item_words(&transition), "hero › Again");
    assert_eq!(differences[0].label, "Exit time");
    assert_eq!(differences[0].summary, "0.5 cycles → Off");

    designer.assert_sees("Select hero › Controller");
    designer.assert_sees(" → 2 m");
    designer.click("Revert hero › Controller › Jump height");
    designer.assert_does_not_see(" → 2 m");
}
