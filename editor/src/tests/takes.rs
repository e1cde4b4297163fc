//! Playing once, and tuning the take.

use eframe::egui::{Event, Key, PointerButton, vec2};
use feelwright_runtime::physics::Body;
use feelwright_runtime::{Command, Limb, LimbJoint, Settings, World};

use super::designer::{Designer, difference};
use crate::document::Project;
use crate::util::with;

const CONTROLLER: &str = "characters.mannequin.controller";

impl Designer {
    fn reading(&self, metric: &str) -> f32 {
        let readings = &self.analyses().latest().unwrap().readings;
        readings
            .iter()
            .find(|it| it.metric_id.path().to_string() == metric)
            .unwrap_or_else(|| panic!("{readings:?}"))
            .value
    }

    fn hero(&self) -> [f32; 3] {
        self.frame().characters().next().unwrap().position
    }
}

/// On a starter project, after a run to the right with a jump in it.
fn played() -> Designer {
    let mut designer = Designer::playing(Project::starter().unwrap());
    designer
        .key(Key::P)
        .hold(Key::D, true)
        .frames(20)
        .hold(Key::Space, true)
        .frames(30)
        .hold(Key::Space, false);
    designer
        .frames(90)
        .hold(Key::D, false)
        .frames(30)
        .key(Key::Escape)
        .frames(3);
    designer
}

#[test]
fn a_held_slider_plays_the_take_again_beside_its_ghost() {
    let mut designer = Designer::on("playground");
    assert!(designer.sees("It plays exactly as it was recorded") && designer.sees("Jump from tick 162"));
    assert!(designer.sees("mannequin lands at") && designer.sees("grenade") && designer.sees("Roll from tick"));
    let (before, from) = (
        designer.scrub(0.237).frames(60).picture(),
        designer.rect("Jump height").center(),
    );
    let low = designer.hero()[1];
    designer
        .event(Event::PointerMoved(from))
        .button(from, PointerButton::Primary, true);
    designer
        .event(Event::PointerMoved(from + vec2(15.0, 0.0)))
        .event(Event::PointerMoved(from + vec2(40.0, 0.0)))
        .frames(3);
    let height = designer.value::<f32>(&format!("{CONTROLLER}.jump_height"));
    assert!(
        height > 1.5 && (designer.hero()[1] - 1.0 - height).abs() < 0.05,
        "{height} {:?}",
        designer.hero()
    );
    assert!(designer.sees("They first differ at tick 163") && designer.sees(&format!("1.1 → {height}")));
    designer
        .button(from + vec2(40.0, 0.0), PointerButton::Primary, false)
        .frames(90);
    assert_eq!(
        designer
            .simulation()
            .shown()
            .ghost
            .as_ref()
            .unwrap()
            .frame
            .characters()
            .next()
            .unwrap()
            .position[1],
        low
    );
    let [tuned, flipped] = [designer.picture(), designer.key(Key::G).frames(90).picture()];
    assert!(difference(&flipped, &before) * 3 < difference(&tuned, &before));
    assert!(
        designer
            .click("Metrics")
            .sees("The ghost's jump height of mannequin is 1.10 m")
            && designer.sees("Missed: ")
    );
    designer
        .click("Take")
        .click(&format!("Revert {CONTROLLER}.jump_height"));
    assert!(designer.sees("They are the same at every tick") && designer.hero()[1] == low);
}

#[test]
fn what_is_played_loops_and_is_kept_in_a_file_that_follows_renames() {
    let (mut designer, folder) = (played(), tempfile::tempdir().unwrap());
    let marks = designer.simulation().marks().unwrap();
    assert!(designer.simulation().is_looping() && (170..200).contains(marks.end()) && designer.sees("Jump from tick"));
    assert!(designer.frames(*marks.end() as usize + 20).simulation().cursor() < 60);
    assert!((designer.reading("characters.mannequin.stopping_distance") - 0.4).abs() < 0.01);
    designer
        .click("Keep…")
        .pick("leap")
        .select("mannequin")
        .enter("Name", "hero");
    designer.shortcut(Key::S).enter("Path", folder.path());
    let text = std::fs::read_to_string(folder.path().join("takes/leap.ron")).unwrap();
    assert!(
        text.contains("button: Jump") && text.contains("\"hero\"") && !text.contains("mannequin"),
        "{text}"
    );
    let reopened = Designer::playing(Project::open(&folder.path().join("takes/leap.ron")).unwrap());
    assert!(
        reopened.sees("It plays exactly as it was recorded"),
        "{:?}",
        reopened.texts().iter().filter(|it| it.len() > 30).collect::<Vec<_>>()
    );
    assert!((reopened.reading("characters.hero.jump_height") - 1.1).abs() < 0.01);
    assert_eq!(reopened.reading("characters.hero.ticks_to.Jump"), 2.0);
}

#[test]
fn one_click_corrects_the_play_rate_of_feet_that_slide() {
    let (mut designer, slide) = (played(), "characters.mannequin.foot_slide");
    let planted = designer.reading(slide);
    designer
        .select("Controller")
        .enter("Top speed", "6")
        .click("Metrics")
        .frames(3);
    let sliding = designer.reading(slide);
    let fix = designer
        .texts()
        .into_iter()
        .find(|it| it.starts_with("Play Run at"))
        .unwrap();
    let mended = designer.reveal(&fix).click(&fix).frames(3).reading(slide);
    let speed = designer.value::<f32>("characters.mannequin.graph.states.Locomotion.nodes.Run.kind.speed");
    assert!(
        (speed - 1.5).abs() < 0.08 && sliding > 3.0 * planted && mended < sliding / 2.5,
        "{speed} {planted} {sliding} {mended}"
    );
}

#[test]
fn starting_and_stopping_do_not_ask_for_another_play_rate() {
    let designer = Designer::on("playground");
    let fixes = &designer.analyses().latest().unwrap().rate_fixes;
    assert!(
        designer.reading("characters.mannequin.foot_slide") > 0.0 && fixes.is_empty(),
        "{fixes:?}"
    );
}

#[test]
fn a_typed_target_is_solved_previewed_and_applied_or_is_said_to_be_out_of_reach() {
    let mut designer = Designer::new();
    designer
        .select("ball")
        .click("Metrics")
        .enter("Type a target", "rebound 1.2 m")
        .frames(3);
    assert!(
        designer.sees("Missed: `bodies.ball.rebound_height` should be 1.2 m, but is 1.59 m"),
        "{:?}",
        designer.texts()
    );
    designer.click("Solve rebound height").click("Preview as the ghost");
    assert!(!designer.simulation().ghost().unwrap().differences.is_empty());
    assert!(designer.click("Apply").frames(3).sees("Met: rebound height is 1.20 m"));
    assert!((designer.value::<f32>("materials.rubber.restitution") - (1.2_f32 / 1.88).sqrt()).abs() < 2e-3);
    designer
        .enter("Value of rebound height", "5")
        .click("Solve rebound height");
    assert!(designer.sees("5 m cannot be reached. The nearest: materials.rubber.restitution = 1 gives 1.88 m"));
    assert!(!designer.click("Cancel").sees("cannot be reached"));
    designer
        .enter("Type a target", "crate 6 at rest within 6 m")
        .select("crate 6")
        .enter("Name", "top");
    let target = designer.project().scene().targets.get("distance to rest").unwrap();
    assert_eq!(
        (&*target.metric, target.goal),
        ("bodies.top.distance_to_rest", feelwright_runtime::Goal::AtMost)
    );
    assert!(
        designer
            .enter("Type a target", "wobble 3")
            .sees("No metric of this scene fits")
    );
}

#[test]
fn every_plot_has_the_ghosts_curve_too() {
    let mut designer = Designer::new();
    designer
        .select("ball")
        .scrub(0.3)
        .click("Take")
        .click("Pin this run as the ghost")
        .select("rubber")
        .enter("Restitution", "0.5");
    for (pane, plot) in [
        ("Motion", "Position of ball"),
        ("Totals", "Energy"),
        ("Restitution", "Height over time"),
    ] {
        let rows = designer.click(pane).frames(3).csv(plot);
        assert!(
            [true, false]
                .map(|ghost| rows.iter().filter(|it| it[0].ends_with("(ghost)") == ghost).count())
                .iter()
                .all(|it| *it > 100),
            "{plot}"
        );
    }
}

#[test]
fn a_games_take_opens_for_stepping_and_says_that_its_presets_were_others() {
    let (mut designer, folder) = (Designer::new(), tempfile::tempdir().unwrap());
    let mut scene = designer.project().scene().clone();
    scene.physics.gravity[1] = -5.0;
    let settings: Settings = designer.project().loader().build(&scene).unwrap();
    let mut game = World::recording(&settings);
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
    (0..120).for_each(|_| game.step());
    std::fs::write(folder.path().join("bug.ron"), game.take().unwrap().text().unwrap()).unwrap();
    designer
        .drop_file(&folder.path().join("bug.ron"))
        .key(Key::Space)
        .key(Key::Home)
        .key(Key::ArrowRight);
    assert!((designer.position("barrel")[0] - 0.1).abs() < 1e-5 && designer.sees("Spawn barrel at tick 0"));
    assert!(designer.sees("This take was recorded with other presets. It has left its recording by tick 10."));
}

#[test]
fn a_ragdoll_is_shaped_in_the_viewport_and_tried() {
    let (mut designer, limb) = (
        Designer::playing(Project::starter().unwrap()),
        "characters.mannequin.ragdoll.limbs.thigh_l",
    );
    let before: Limb = designer
        .key(Key::Space)
        .select("Ragdoll")
        .click("Limb thigh_l")
        .value(limb);
    for handle in ["Radius of the limb", "End of the limb", "Swing of the limb"] {
        designer.drag_by(handle, vec2(14.0, 14.0));
    }
    let after: Limb = designer.enter("Mass of the limb", "12").value(limb);
    let swing = |limb: &Limb| {
        if let LimbJoint::Ball { swing, .. } = limb.joint {
            swing
        } else {
            0.0
        }
    };
    assert!(
        after.radius != before.radius
            && after.end != before.end
            && swing(&after) != swing(&before)
            && after.mass == 12.0,
        "{after:?}"
    );
    assert_eq!(
        designer
            .select("Ragdoll")
            .click("Fit limbs to the model")
            .value::<Limb>(limb),
        before
    );
    assert!(
        designer
            .click("Go limp")
            .frames(30)
            .frame()
            .characters()
            .all(|it| it.limp)
    );
    assert!(designer.click("Get up").frame().characters().all(|it| !it.limp));
}
