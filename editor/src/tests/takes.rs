//! Playing once, and tuning the take.

use eframe::egui::{Key, PointerButton, vec2};
use feelwright_runtime::commands::Set;
use feelwright_runtime::physics::Body;
use feelwright_runtime::{Command, Frame, Goal, Limb, LimbJoint, Take, TimedCommand, World};

use super::assertions::{assert_above, assert_below, assert_contains, assert_near, changed_pixels};
use super::designer::Designer;
use crate::document::Project;
use crate::ui::Action;
use crate::util::with;

const JUMP_HEIGHT: &str = "characters.mannequin.controller.jump_height";
const FOOT_SLIDE: &str = "characters.mannequin.foot_slide";

/// The value of the metric at a path.
#[track_caller]
fn metric(designer: &Designer, path: &str) -> f32 {
    let readings = &designer.analyses().latest().unwrap().measurements.readings;
    match readings
        .iter()
        .find(|reading| reading.metric_id.path().to_string() == path)
    {
        Some(reading) => reading.value,
        None => panic!("`{path}` is not among {readings:?}"),
    }
}

fn hero_height(frame: &Frame) -> f32 {
    frame.characters().next().unwrap().position[1]
}

/// On a starter project, after a run to the right with a jump in it.
fn after_playing() -> Designer {
    let mut designer = Designer::playing(Project::starter().unwrap());
    designer.key(Key::P).key_down(Key::D).frames(20);
    designer.key_down(Key::Space).frames(30).key_up(Key::Space).frames(90);
    designer.key_up(Key::D).frames(30).key(Key::Escape).frames(3);
    designer
}

#[test]
fn a_held_slider_plays_the_take_again_beside_its_ghost() {
    let mut designer = Designer::on("playground");
    for text in [
        "It plays exactly as it was recorded",
        "Jump from tick 162",
        "mannequin lands at",
        "grenade",
        "Roll from tick",
    ] {
        designer.assert_sees(text);
    }

    // Go to the top of a jump from a ledge 1 m high.
    let original_picture = designer.scrub(0.237).frames(60).picture();
    let original_height = hero_height(designer.frame());

    // The run follows the slider before it is let go.
    let slider = designer.center("Jump height");
    let dragged_to = slider + vec2(40.0, 0.0);
    designer.move_pointer(slider).press(PointerButton::Primary, slider);
    designer
        .move_pointer(slider + vec2(15.0, 0.0))
        .move_pointer(dragged_to)
        .frames(3);
    let jump_height: f32 = designer.value(JUMP_HEIGHT);
    assert_above(jump_height, 1.5);
    assert_near(hero_height(designer.frame()), 1.0 + jump_height, 0.05);
    designer.assert_sees("They first differ at tick 163");
    designer.assert_sees(&format!("1.1 → {jump_height}"));

    // The ghost is the run as it was, and flipping to it shows that picture again.
    designer.release(PointerButton::Primary, dragged_to).frames(90);
    let ghost = designer.simulation().shown().ghost.as_ref().unwrap();
    assert_eq!(hero_height(&ghost.frame), original_height);
    let tuned = designer.picture();
    let flipped = designer.key(Key::G).frames(90).picture();
    assert_below(
        changed_pixels(&flipped, &original_picture) * 3,
        changed_pixels(&tuned, &original_picture),
    );

    designer.click("Metrics");
    designer.assert_sees("The ghost's jump height of mannequin is 1.10 m");
    designer.assert_sees("Missed: ");

    designer
        .click("Compare")
        .click("Revert mannequin › Controller › Jump height");
    designer.assert_sees("They are the same at every tick");
    assert_eq!(hero_height(designer.frame()), original_height);
}

#[test]
fn what_is_played_loops_and_is_kept_in_a_file_that_follows_renames() {
    let mut designer = after_playing();
    let out_mark = *designer.simulation().marks().unwrap().end();
    assert!((170..200).contains(&out_mark), "the out mark is at {out_mark}");
    assert!(designer.simulation().is_looping(), "the take does not loop");
    designer.assert_sees("Jump from tick");

    designer.frames(out_mark as usize + 20);
    assert_below(designer.simulation().cursor(), 60);
    assert_near(metric(&designer, "characters.mannequin.stopping_distance"), 0.4, 0.01);

    // Keep it, rename its character, and save.
    let folder = tempfile::tempdir().unwrap();
    designer
        .click("Keep…")
        .pick("leap")
        .select("mannequin")
        .enter("Name", "hero");
    designer.shortcut(Key::S).enter("Path", folder.path());
    let take_file = folder.path().join("takes/leap.ron");
    let text = std::fs::read_to_string(&take_file).unwrap();
    assert_contains(&text, "button: Jump");
    assert_contains(&text, "\"hero\"");
    assert!(!text.contains("mannequin"), "{text}");

    let reopened = Designer::playing(Project::open(&take_file).unwrap());
    reopened.assert_sees("It plays exactly as it was recorded");
    assert_near(metric(&reopened, "characters.hero.jump_height"), 1.1, 0.01);
    assert_eq!(metric(&reopened, "characters.hero.ticks_to.Jump"), 2.0);
}

/// A take that is long enough to be packed, in which one command names its character in a path.
fn long_take(character: &str) -> Take {
    let mut take = Take::default();
    take.end = 60;
    let boost = Set::new(format!("characters.{character}.controller.top_speed"), "9.0");
    take.commands.push(TimedCommand::new(0, boost.into()));
    for tick in 0..50_000 {
        let character = character.to_owned();
        let stick = [(tick as f32 * 0.01).sin(), 0.0];
        take.commands
            .push(TimedCommand::new(tick, Command::Move { character, stick }));
    }
    take
}

#[test]
fn a_packed_take_follows_a_rename_with_every_command_once() {
    let mut packed = long_take("mannequin");
    for has_path in [true, false] {
        let mut expected = long_take("hero");
        if !has_path {
            packed.commands.remove(0);
            expected.commands.remove(0);
        }
        let take_text = packed.text().unwrap();
        let (mut designer, folder) = Designer::beside_mannequin(&format!(
            r#"Scene(characters: {{"mannequin": (model: "mannequin.glb")}}, takes: {{"long": {}}})"#,
            take_text.replacen("version: 1,", "", 1)
        ));

        designer.select("mannequin").enter("Name", "hero").shortcut(Key::S);

        let reopened = Project::open(folder.path()).unwrap();
        assert!(reopened.scene().takes.get("long") == Some(&expected));
        assert_below(reopened.texts().map(str::len).sum(), 500_000);
    }
}

#[test]
fn one_click_corrects_the_play_rate_of_feet_that_slide() {
    // The fastest clip, the sprint, is for 7 m/s.
    let mut designer = after_playing();
    let planted = metric(&designer, FOOT_SLIDE);
    designer
        .select("Controller")
        .enter("Top speed", "10.5")
        .click("Metrics")
        .frames(3);
    let sliding = metric(&designer, FOOT_SLIDE);
    assert_above(sliding, 3.0 * planted);

    let fix = designer.text_starting("Play Sprint at");
    designer.scroll_to(&fix).click(&fix).frames(3);

    let play_rate = designer.value("characters.mannequin.graph.states.Locomotion.nodes.Sprint.kind.speed");
    assert_near(play_rate, 1.5, 0.08);
    assert_below(metric(&designer, FOOT_SLIDE), sliding / 2.5);
}

#[test]
fn starting_and_stopping_do_not_ask_for_another_play_rate() {
    let designer = Designer::on("playground");

    assert_above(metric(&designer, FOOT_SLIDE), 0.0);
    let fixes = &designer.analyses().latest().unwrap().measurements.rate_fixes;
    assert!(fixes.is_empty(), "{fixes:?}");
}

#[test]
fn a_typed_target_is_solved_previewed_and_applied_or_is_said_to_be_out_of_reach() {
    let mut designer = Designer::new();
    designer
        .select("ball")
        .click("Metrics")
        .enter("Type a target", "rebound 1.2 m")
        .frames(3);
    designer.assert_sees("Missed: `bodies.ball.rebound_height` should be 1.2 m, but is 1.59 m");

    // The ball falls 1.88 m, and rebounds by the square of its restitution.
    designer.click("Solve rebound height").click("Preview as the ghost");
    assert_above(designer.simulation().ghost().unwrap().differences.len(), 0);
    designer
        .click("Apply")
        .frames(3)
        .assert_sees("Met: rebound height is 1.20 m");
    assert_near(
        designer.value("materials.rubber.restitution"),
        (1.2_f32 / 1.88).sqrt(),
        2e-3,
    );

    designer
        .enter("Value of rebound height", "5")
        .click("Solve rebound height");
    designer.assert_sees("5 m cannot be reached. The nearest: rubber › Restitution = 1 gives 1.88 m");
    designer.click("Cancel").assert_does_not_see("cannot be reached");

    // A phrase may name its subject and a bound, and the target follows a rename.
    designer
        .enter("Type a target", "crate 6 at rest within 6 m")
        .select("crate 6")
        .enter("Name", "top");
    let target = designer.project().scene().targets.get("distance to rest").unwrap();
    assert_eq!(target.metric, "bodies.top.distance_to_rest");
    assert_eq!(target.goal, Goal::AtMost);

    designer
        .enter("Type a target", "wobble 3")
        .assert_sees("No metric of this scene fits");
}

#[test]
fn every_plot_has_the_ghosts_curve_too() {
    let mut designer = Designer::new();
    designer
        .select("ball")
        .scrub(0.3)
        .click("Compare")
        .click("Pin this run as the ghost");
    designer.select("rubber").enter("Restitution", "0.5");

    for (pane, plot) in [
        ("Motion", "Position of ball"),
        ("Totals", "Energy"),
        ("Restitution", "Height over time"),
    ] {
        let rows = designer.click(pane).frames(3).csv(plot);
        let ghost_rows = rows.iter().filter(|row| row[0].ends_with("(ghost)")).count();
        let own_rows = rows.len() - ghost_rows;
        assert!(ghost_rows > 100, "{plot} has {ghost_rows} rows for the ghost");
        assert!(own_rows > 100, "{plot} has {own_rows} rows for the run");
    }
}

#[test]
fn a_games_take_opens_for_stepping_and_says_that_its_presets_were_others() {
    // A game with weaker gravity records a barrel being thrown.
    let mut designer = Designer::new();
    let mut scene = designer.project().scene().clone();
    scene.physics.gravity[1] = -5.0;
    let mut game = World::recording(&designer.project().loader().build(&scene).unwrap());
    game.spawn(
        "barrel",
        &with!(Body {
            position: [0.0, 9.0, 3.0]
        }),
    )
    .unwrap();
    game.command(&Command::SetVelocity {
        body: "barrel".into(),
        velocity: [6.0, 0.0, 0.0],
    })
    .unwrap();
    for _ in 0..120 {
        game.step();
    }
    let folder = tempfile::tempdir().unwrap();
    let take_file = folder.path().join("bug.ron");
    std::fs::write(&take_file, game.take().unwrap().text().unwrap()).unwrap();

    designer
        .drop_file(&take_file)
        .key(Key::Space)
        .key(Key::Home)
        .key(Key::ArrowRight);

    assert_near(designer.position("barrel")[0], 0.1, 1e-5);
    designer.assert_sees("Spawn barrel at tick 0");
    designer.assert_sees("This take was recorded with other presets. It has left its recording by tick 10.");
}

fn swing_limit(limb: &Limb) -> f32 {
    match limb.joint {
        LimbJoint::Ball { swing, .. } => swing,
        _ => panic!("{limb:?} has no ball joint"),
    }
}

#[test]
fn a_ragdoll_is_shaped_in_the_viewport_and_tried() {
    let thigh = |designer: &Designer| designer.value::<Limb>("characters.mannequin.ragdoll.limbs.thigh_l");
    let is_limp = |designer: &Designer| designer.frame().characters().next().unwrap().limp;
    let mut designer = Designer::playing(Project::starter().unwrap());
    designer.key(Key::Space).select("Ragdoll").click("Limb thigh_l");
    let fitted = thigh(&designer);

    for handle in ["Radius of the limb", "End of the limb", "Swing of the limb"] {
        designer.drag_by(handle, vec2(14.0, 14.0));
    }
    designer.enter("Mass of the limb", "12");
    let edited = thigh(&designer);
    assert_ne!(edited.radius, fitted.radius);
    assert_ne!(edited.end, fitted.end);
    assert_ne!(swing_limit(&edited), swing_limit(&fitted));
    assert_eq!(edited.mass, 12.0);

    designer.select("Ragdoll").click("Fit limbs to the model");
    assert_eq!(thigh(&designer), fitted);

    assert!(is_limp(designer.click("Go limp").frames(30)), "it is still standing");
    assert!(!is_limp(designer.click("Get up")), "it is still limp");
}

#[test]
fn a_command_says_that_it_has_left_the_take() {
    let mut designer = Designer::on("playground");
    designer.scrub(0.2);

    designer
        .harness
        .state_mut()
        .request(Action::WorldCommand(Command::Release));

    designer.frames(2).assert_sees("That left the take");
    assert!(designer.simulation().take().is_none());
}
