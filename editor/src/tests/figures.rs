//! The figures that panels show, each against a run of the same scene outside the editor.

mod bodies;
mod characters;
mod frame_data;
mod ledges;
mod materials;
mod metrics;
mod moves;
mod occurrences;
mod particles;
pub(super) mod second_opinion;

use eframe::egui::Key;
use feelwright_runtime::animation::{NodeKind, Reason};
use feelwright_runtime::physics::BodyKind;
use feelwright_runtime::{Command, Goal, Scene, Take, TimedCommand, World};

use super::assertions::{assert_above, assert_below, assert_near};
use super::designer::{DODGER, Designer};
use crate::analysis::metrics::{Meter, Metric, RateFix};
use crate::document::Project;
use crate::playback::{EventLog, RunInputs};

const FLOOR: &str = r#""floor": (kind: Static, shape: Box(size: (50.0, 1.0, 50.0)), position: (0.0, -0.5, 0.0))"#;

fn on_bouncing_ball() -> (Designer, tempfile::TempDir) {
    Designer::beside_mannequin(&format!(
        r#"Scene(version: 1, materials: {{"rubber": (restitution: 0.5)}}, bodies: {{
            {FLOOR},
            "ball": (shape: Sphere(radius: 0.2), material: "rubber", position: (0.0, 2.2, 0.0)),
        }})"#
    ))
}

/// The scene as it is in the editor, after some ticks of its first take, if it has one.
fn world_after(designer: &Designer, ticks: u64) -> World {
    let settings = designer.project().settings();
    let mut world = World::new(settings);
    for _ in 0..ticks {
        if let Some((_, take)) = settings.scene().takes.at(0) {
            take.cue(&mut world).unwrap();
        }
        world.step();
    }
    world
}

#[test]
fn a_phrase_with_two_numbers_adds_two_targets_in_one_step() {
    let (mut designer, _folder) = on_bouncing_ball();
    designer
        .click("Metrics")
        .enter("Type a target", "ball at rest within 6 m and 2.5 s");

    let targets = designer.project().scene().targets.values();
    let added: Vec<_> = targets
        .map(|target| (target.metric.as_str(), target.goal, target.value))
        .collect();
    assert_eq!(
        added,
        [
            ("bodies.ball.distance_to_rest", Goal::AtMost, 6.0),
            ("bodies.ball.time_to_rest", Goal::AtMost, 2.5)
        ]
    );

    designer
        .undo()
        .enter("Type a target", "ball at rest quickly within 6 m");
    designer.assert_sees("`quickly` was not understood");
    designer.assert_unedited();
}

#[test]
fn a_target_on_a_metric_that_only_the_ghost_has_takes_the_ghosts_value() {
    let (mut designer, _folder) = on_bouncing_ball();
    designer.scrub(0.2).click("Compare").click("Pin this run as the ghost");
    designer
        .select("ball")
        .click("Kind")
        .click("Static")
        .click("Metrics")
        .frames(3);
    designer.assert_sees("The rebound height of ball is not measured: it never falls and bounces");

    designer.click("Set a target for the rebound height of ball");

    // The ball fell 2 m, and rebounded by the square of its restitution.
    assert_near(designer.value("targets.rebound height.value"), 0.5, 0.011);
}

#[test]
fn the_ghost_goes_back_after_a_preview_that_is_not_applied() {
    let ghost_restitution = |designer: &Designer| {
        let scene = designer.simulation().ghost()?.inputs.settings.scene();
        Some(scene.materials.get("rubber").unwrap().restitution)
    };
    let (mut designer, _folder) = on_bouncing_ball();
    designer.click("Metrics").enter("Type a target", "rebound 1.28 m");

    // With no ghost before, there is none after.
    designer.click("Solve rebound height").click("Preview as the ghost");
    assert_near(ghost_restitution(&designer).unwrap(), 0.8, 0.01);
    designer.click("Compare").assert_does_not_see("Revert rubber");
    designer.click("Metrics").click("Cancel");
    assert_eq!(ghost_restitution(&designer), None);

    // An edit ends the preview, and leaves the run as it was for the ghost.
    designer.click("Solve rebound height").click("Preview as the ghost");
    designer.select("rubber").enter("Restitution", "0.6");
    assert_eq!(ghost_restitution(&designer), Some(0.5));

    designer
        .click("Preview as the ghost")
        .click("Compare")
        .click("End the preview");
    assert_eq!(ghost_restitution(&designer), Some(0.5));
}

#[test]
fn dropped_copies_are_shown_and_plotted() {
    let play = r#"(tick: 1, command: PlayEffect(effect: "puff")),"#.repeat(30);
    let (mut designer, _folder) = Designer::beside_mannequin(&format!(
        r#"Scene(version: 1,
            effects: {{"puff": (waits: true, copies: 8, emitters: {{"smoke": (rate: 0.0, bursts: [(count: 5)])}})}},
            takes: {{"take": (tick_rate: 60, end: 10, commands: [{play}])}},
        )"#
    ));
    designer.select("puff").key(Key::Period).key(Key::Period);
    assert_eq!(world_after(&designer, 2).effects().next().unwrap().dropped_copies, 22);

    let texts = designer.texts();
    assert!(texts.contains(&"22".to_owned()), "{texts:?}");
    let rows = designer.click("Particles").click("Counts").csv("puff");
    let last = rows.iter().rfind(|row| row[0] == "Dropped copies").unwrap();
    assert_eq!(last[2], "22");
}

#[test]
fn the_first_difference_is_the_first_that_can_be_seen() {
    let states = |designer: &Designer| -> Vec<String> {
        let state_at = |tick| {
            let world = world_after(designer, tick);
            world.characters().next().unwrap().animator.state().unwrap().to_owned()
        };
        (0..60).map(state_at).collect()
    };
    let (mut designer, _folder) = Designer::beside_mannequin(DODGER);
    let original = states(&designer);

    // A slightly longer buffer still runs out before the exit time.
    designer
        .click("Graph")
        .click_text("dodge")
        .enter("Buffer", "0.1")
        .click("Compare");
    assert_eq!(states(&designer), original);
    designer.assert_sees("Nothing that can be seen differs");

    designer.enter("Buffer", "0.4");
    let changed = states(&designer);
    let tick = (0..60).find(|tick| changed[*tick] != original[*tick]).unwrap();
    assert_above(tick, 35);
    designer.assert_sees(&format!("They first differ at tick {tick}"));
}

#[test]
fn a_lost_press_gives_its_reason_at_its_own_tick() {
    let (mut designer, _folder) = Designer::beside_mannequin(DODGER);
    let world = world_after(&designer, 29);
    let reason = world.characters().next().unwrap().animator.verdicts()[0].reason;
    assert!(matches!(reason, Reason::Early(_)), "{reason}");

    designer.click("Why").click("Tick 28: a press of dodge was lost");
    assert_eq!(designer.tick(), 28);
    designer.assert_sees(&format!("Again: {reason}"));
    designer.assert_does_not_see("has not been fired");

    // A click on a press in its lane goes to the press.
    designer.key(Key::T).click("dodge at tick 10").click("Why");
    designer.assert_sees("dodge is pressed here, and used by tick 11");
    designer.assert_sees("Idle to Dodge: fired");

    // In a paused live run, the reason is worked out ahead of the cursor.
    designer
        .key(Key::Period)
        .click("Graph")
        .click("Fire dodge")
        .click("Why");
    designer.assert_sees("dodge is pressed here, and lost by tick");
    designer.assert_sees("ticks until exit time");
}

/// The foot slide of a second's run in a starter scene, and the changes of play rate that are offered for it.
fn foot_slide(project: &Project, scene: &Scene) -> (f32, Vec<RateFix>) {
    let settings = project.loader().build(scene).unwrap();
    let mut take = Take::new(&settings);
    take.end = scene.tick_rate;
    let run = Command::Move {
        character: "mannequin".to_owned(),
        stick: [0.0, 1.0],
    };
    take.commands.push(TimedCommand::new(0, run));

    let mut meter = Meter::default();
    let inputs = RunInputs::new(&settings, &take);
    inputs.play(|world| {
        meter.observe(world, &take);
        true
    });
    let measurements = meter.finish(&inputs, &EventLog::default());
    let slide = measurements
        .readings
        .iter()
        .find(|reading| reading.metric_id.metric == Metric::FootSlide);
    (slide.unwrap().value, measurements.rate_fixes)
}

#[test]
fn sliding_feet_are_offered_a_play_rate_at_each_tick_rate() {
    let project = Project::starter().unwrap();
    for tick_rate in [30, 60, 120, 240] {
        // The run clip is for 4 m/s. The sprint is taken out of the blend, since it would make up the difference.
        let mut scene = project.scene().clone();
        scene.tick_rate = tick_rate;
        let mannequin = scene.characters.get_mut("mannequin").unwrap();
        mannequin.controller.top_speed = 5.0;
        let locomotion = mannequin.graph.states.get_mut("Locomotion").unwrap();
        let NodeKind::Space1d { samples, .. } = &mut locomotion.nodes.get_mut(&locomotion.output).unwrap().kind else {
            panic!("locomotion is not a blend by speed");
        };
        samples.retain(|sample| sample.node != "Sprint");

        let (sliding, fixes) = foot_slide(&project, &scene);
        let [fix] = &fixes[..] else {
            panic!("at {tick_rate} Hz, {sliding} cm of slide is offered {fixes:?}");
        };
        assert_near(fix.factor, 5.0 / 4.0, 0.08);

        let graph = &mut scene.characters.get_mut("mannequin").unwrap().graph;
        let node = graph
            .states
            .get_mut("Locomotion")
            .unwrap()
            .nodes
            .get_mut(fix.node.name())
            .unwrap();
        if let NodeKind::Clip { speed, .. } = &mut node.kind {
            *speed *= fix.factor;
        }
        let (planted, _) = foot_slide(&project, &scene);
        assert_below(planted, sliding / 2.0);
    }
}

#[test]
fn the_playgrounds_take_is_offered_a_play_rate_only_if_its_feet_slide() {
    let project = Project::sample("presets/scenes/playground.ron").unwrap();
    for tick_rate in [30, 60, 120] {
        for (top_speed, should_offer) in [(4.0, false), (5.0, true)] {
            // Only the course and its runner are needed.
            let mut scene = project.scene().clone();
            scene.rules = Default::default();
            scene.effects = Default::default();
            scene.heaps = Default::default();
            let level = scene.bodies.iter().filter(|(_, body)| body.kind != BodyKind::Dynamic);
            scene.bodies = level.map(|(name, body)| (name, body.clone())).collect();

            scene.tick_rate = tick_rate;
            scene.characters.get_mut("mannequin").unwrap().controller.top_speed = top_speed;
            let settings = project.loader().build(&scene).unwrap();
            let inputs = RunInputs::new(&settings, scene.takes.get("tour").unwrap());

            let mut meter = Meter::default();
            inputs.play(|world| {
                meter.observe(world, inputs.take());
                true
            });
            let fixes = meter.finish(&inputs, &EventLog::default()).rate_fixes;
            assert_eq!(
                !fixes.is_empty(),
                should_offer,
                "{top_speed} m/s at {tick_rate} Hz: {fixes:?}"
            );
        }
    }
}
