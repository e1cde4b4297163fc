//! Editing a take, pinning its presses, and measuring their leniency.

use eframe::egui::{Key, Modifiers, PointerButton, pos2, vec2};
use feelwright_runtime::tuning::{Anchor, Outcome};
use feelwright_runtime::{Take, World};

use super::assertions::{assert_below, assert_contains, assert_near};
use super::designer::Designer;
use crate::document::Project;
use crate::document::take::{Control, holds_of};

const JUMP: &str = "Jump from tick 100";

fn take(designer: &Designer) -> &Take {
    designer.project().scene().takes.at(0).unwrap().1
}

fn spans(take: &Take, character: &str, control: &Control) -> Vec<[u32; 2]> {
    let holds = holds_of(take, character).remove(control).unwrap_or_default();
    holds.iter().map(|hold| [hold.start, hold.end.unwrap()]).collect()
}

fn jumps(designer: &Designer) -> Vec<[u32; 2]> {
    spans(take(designer), "hero", &Control::Button("Jump".to_owned()))
}

/// How far some ticks are along the timeline, while it shows 4 s.
fn points(designer: &Designer, ticks: f32) -> f32 {
    designer.rect("Timeline").shrink(6.0).width() * ticks / 240.0
}

/// The tick at which the analysed run first jumps, and where along X.
fn take_off(designer: &Designer) -> (u64, f32) {
    let analysis = designer.analyses().latest().unwrap();
    let jump = analysis
        .event_log
        .events
        .iter()
        .find(|line| line.text.ends_with("jumps"));
    let tick = jump.unwrap().tick - 1;
    (tick, analysis.trails[0].points[tick as usize][0])
}

#[test]
fn a_press_is_simulated_again_while_it_is_dragged_and_the_drag_is_one_undo_step() {
    let (mut designer, _folder) = Designer::on_gap_jump();
    let from = designer.center(JUMP);
    let to = from - vec2(points(&designer, 20.0), 0.0);
    designer.move_pointer(from).press(PointerButton::Primary, from);
    designer.move_pointer(from.lerp(to, 0.5)).move_pointer(to).frames(3);
    assert_eq!(take_off(&designer).0, 80);
    designer.assert_unedited();

    designer.release(PointerButton::Primary, to).frames(3);
    assert_eq!(jumps(&designer), [[80, 104], [128, 132]]);
    assert_eq!(take_off(designer.undo()).0, 100);
    designer.assert_unedited();

    // Escape takes a drag back.
    designer.move_pointer(from).press(PointerButton::Primary, from);
    designer
        .move_pointer(from.lerp(to, 0.5))
        .move_pointer(to)
        .key(Key::Escape);
    assert_eq!(take_off(designer.release(PointerButton::Primary, to).frames(3)).0, 100);
    designer.assert_unedited();
}

#[test]
fn presses_and_stick_moves_are_lengthened_added_and_deleted() {
    let (mut designer, _folder) = Designer::on_gap_jump();
    let end = designer.rect(JUMP).right_center() - vec2(4.0, 0.0);
    designer.drag(end, end - vec2(points(&designer, 14.0), 0.0));
    assert_eq!(jumps(&designer), [[100, 110], [128, 132]]);

    let lane = designer.rect("Lane Jump of hero");
    designer.double_click_at(pos2(lane.left() + 6.0 + points(&designer, 30.0), lane.center().y));
    designer.click("Jump from tick 128, which did nothing").key(Key::Delete);
    assert_eq!(jumps(&designer), [[30, 45], [100, 110]]);
    assert_eq!(take_off(&designer).0, 30);

    designer
        .scrub(0.25)
        .click("Add input for hero at the cursor")
        .click("Push the stick -X");
    designer
        .enter("Length of the input", "10")
        .choose("Direction of the stick", "+Z");
    assert_eq!(
        spans(take(&designer), "hero", &Control::Stick),
        [[0, 60], [60, 70], [70, 200]]
    );
    assert_eq!(
        designer.scrub(65.0 / 240.0).frame().character("hero").unwrap().stick,
        [0.0, 1.0]
    );
}

#[test]
fn the_first_edit_keeps_a_take_that_was_only_played() {
    let mut designer = Designer::playing(Project::starter().unwrap());
    designer
        .key(Key::P)
        .frames(20)
        .key_down(Key::Space)
        .frames(20)
        .key_up(Key::Space);
    designer.frames(40).key(Key::Escape).frames(3).key(Key::Space);
    designer
        .click(&designer.text_starting("Jump from tick"))
        .key(Key::Delete);
    assert_eq!(
        designer.project().steps().0,
        ["Keep the take take", "Delete a press of Jump"]
    );
    designer.assert_does_not_see("mannequin jumps");

    designer.undo().undo().assert_sees("mannequin jumps");
    designer.redo().redo().assert_does_not_see("mannequin jumps");
}

#[test]
fn playing_over_a_take_replaces_only_that_stretch_of_its_players_input() {
    let (mut designer, _folder) = Designer::on_gap_jump();
    designer.scrub(0.1).key_with(Modifiers::SHIFT, Key::P);
    designer.key_down(Key::Space).frames(10).key(Key::Escape).frames(3);

    let [played, rest @ ..] = &jumps(&designer)[..] else {
        panic!("the take has no jumps")
    };
    assert!((24..32).contains(&played[0]), "it jumps at {played:?}");
    assert_eq!(rest, [[100, 124], [128, 132]]);
    let pushes = spans(take(&designer), "hero", &Control::Stick);
    assert_eq!([pushes[0][1], pushes[1][1]], [24, 200]);
    assert_eq!(jumps(designer.undo()), [[100, 124], [128, 132]]);
}

#[test]
fn playing_over_one_fighter_leaves_the_other_its_input() {
    let mut designer = Designer::on("fighter");
    let before = take(&designer).clone();
    designer
        .key_with(Modifiers::SHIFT, Key::P)
        .frames(200)
        .key(Key::Escape)
        .frames(3);

    let scene = designer.project().scene();
    let is_same = |name: &&str| {
        let own = |take: &Take| {
            Vec::from_iter(
                take.commands
                    .iter()
                    .filter(|timed| timed.command.character() == Some(name))
                    .cloned(),
            )
        };
        own(&before) == own(take(&designer))
    };
    assert_eq!(
        scene.characters.names().filter(is_same).count(),
        scene.characters.len() - 1
    );
}

#[test]
fn a_run_that_misses_its_jump_is_offered_pins_and_then_jumps_at_the_ledge() {
    let (mut designer, folder) = Designer::on_gap_jump();
    let (_, ledge) = take_off(&designer);
    designer.enter("Top speed", "7.5").frames(3);
    designer.assert_sees("Jump at tick 100 no longer does anything");

    designer.click("Pin the input to its places").frames(3);
    designer.assert_does_not_see("no longer");
    assert_below(take_off(&designer).0, 75);
    assert_near(take_off(&designer).1, ledge, 7.5 / 60.0);
    designer.assert_sees("hero lands at");

    // At half the speed it still jumps there, and is too slow to make it. More pins would not help.
    designer.enter("Top speed", "2.5").frames(3);
    assert_near(take_off(&designer).1, ledge, 2.5 / 60.0);
    designer.assert_sees("no longer lands where it did, on far");
    designer.assert_does_not_see("Pin the input");

    // The saved take plays to the same hashes in a game, also after a rename.
    designer
        .select("near")
        .enter("Name", "cliff")
        .shortcut(Key::S)
        .frames(3);
    let settings = Project::open(folder.path()).unwrap().settings().clone();
    let followed = settings.scene().takes.get("leap").unwrap().follow_pins(&settings);
    let mut world = World::new(&settings);
    for hash in &designer.analyses().latest().unwrap().hashes {
        assert_eq!(world.hash(), *hash, "at tick {}", world.tick());
        followed.take.cue(&mut world).unwrap();
        world.step();
    }
    assert_near(take_off(&designer).1, ledge, 2.5 / 60.0);
}

#[test]
fn a_press_is_pinned_to_an_event_and_its_pin_moves_with_it() {
    let (mut designer, _folder) = Designer::on_gap_jump();
    designer.click(JUMP).choose("Pin to", "After landing");
    designer.assert_sees("No pin was made: hero does not do that before tick 100");

    let landing = designer.analyses().latest().unwrap().event_log.landings[0].tick as u32;
    designer
        .click("Jump from tick 128, which did nothing")
        .enter("Start of the input", (landing + 3).to_string());
    designer.choose("Pin to", "After landing");
    assert_eq!(
        (&take(&designer).pins[0].anchor, take(&designer).pins[0].delay),
        (&Anchor::Landing, 3)
    );

    let offset = vec2(points(&designer, 5.0), 0.0);
    designer
        .drag_by(&format!("Jump from tick {}", landing + 3), offset)
        .frames(3);
    assert_eq!(take(&designer).pins[0].delay, 8);

    designer.enter("Time to apex", "0.5").frames(3);
    let later_landing = designer.analyses().latest().unwrap().event_log.landings[0].tick;
    designer.assert_sees(&format!("Jump from tick {}", later_landing + 8));
}

#[test]
fn leniency_is_the_ticks_at_which_the_whole_take_would_have_worked() {
    let (mut designer, _folder) = Designer::on_gap_jump();
    designer.click(JUMP).choose("Outcome of the press", "Lands on far");
    assert!(matches!(
        take(&designer).leniency.get("jump").unwrap().outcome,
        Outcome::LandsOn(_)
    ));
    let ghost_window = window_by_brute_force(&designer);

    designer.enter("Coyote time", "0.1").frames(3);
    let window = window_by_brute_force(&designer);
    assert_eq!(window.len(), ghost_window.len() + 6);
    let timing = designer.analyses().timings().unwrap()["jump"].as_ref().unwrap();
    assert_eq!(Vec::from_iter(timing.window.clone().unwrap()), window);
    designer.assert_sees(&format!("Works for {} ticks", window.len()));
    designer.assert_sees(&format!("Ghost: {}", ghost_window.len()));
}

/// The ticks at which the jump gets the hero across, each found by a run from tick 0.
fn window_by_brute_force(designer: &Designer) -> Vec<u32> {
    let gets_across = |tick: &u32| {
        let mut moved = take(designer).clone();
        moved.commands[1].tick = *tick;
        moved.commands[2].tick = (*tick + 24).min(128);
        let mut world = World::new(designer.project().settings());
        while world.tick() < 240 {
            moved.cue(&mut world).unwrap();
            world.step();
        }
        world.character("hero").unwrap().grounded
    };
    (60..127).filter(gets_across).collect()
}

#[test]
fn a_press_that_enters_a_state_has_a_leniency_too() {
    // The second dodge is taken from tick 40, and waits for 3 ticks in its buffer.
    let (mut designer, _folder) = Designer::beside_mannequin(super::designer::DODGER);
    designer
        .click("Dodge from tick 28, which did nothing")
        .choose("Outcome of the press", "Enters Idle");
    let timing = designer.analyses().timings().unwrap()["dodge"].as_ref().unwrap();
    let first = *timing.window.as_ref().unwrap().start();
    designer.assert_sees(&format!("The press is {} ticks too early", first - 28));

    designer
        .enter("Start of the input", (first - 1).to_string())
        .assert_sees("did nothing");
    designer
        .enter("Start of the input", first.to_string())
        .assert_does_not_see("did nothing");
}

#[test]
fn a_window_is_solved_for_at_three_rates_together_with_another_target() {
    let (mut designer, _folder) = Designer::on_gap_jump();
    designer.click(JUMP).choose("Outcome of the press", "Lands on far");
    designer
        .click("Set a target for this window")
        .enter("Value of leniency of jump", "14");
    designer
        .enter("Type a target", "jump height 1.3 m")
        .click("Test at 30 Hz")
        .click("Test at 120 Hz");
    designer.assert_sees("Missed: ");

    designer.click("Solve together").assert_sees("It leans on coyote time");
    designer.click("Apply").frames(3).assert_does_not_see("Missed: ");
    assert_near(designer.value("characters.hero.controller.jump_height"), 1.3, 0.02);

    designer
        .click("Suggest parameters for jump height")
        .assert_sees("Vary characters.hero.controller.jump_height");
}

#[test]
fn an_edit_of_a_take_is_saved_in_the_takes_own_file() {
    let mut designer = Designer::on("playground");
    designer
        .click("Jump from tick 162")
        .choose("Pin to", "At this place")
        .enter("Length of the input", "9");
    let folder = tempfile::tempdir().unwrap();
    designer.shortcut(Key::S).enter("Path", folder.path());

    let read = |file: &str| std::fs::read_to_string(folder.path().join(file)).unwrap();
    assert_contains(&read("presets/takes/playground.ron"), "anchor: Place(");
    assert_contains(&read("presets/takes/playground.ron"), "tick: 171");
    assert!(
        !read("presets/scenes/playground.ron").contains("tick: 1"),
        "the scene holds commands"
    );
}

#[test]
fn a_take_is_not_edited_at_a_tick_rate_that_is_only_being_looked_at() {
    let (mut designer, _folder) = Designer::on_gap_jump();
    let cell = designer.click("Table").click("Test at 30 Hz").frames(3).texts();
    let cell = cell
        .iter()
        .find(|text| text.contains("leap") && text.contains("30 Hz"))
        .unwrap();
    designer
        .click(cell)
        .frames(3)
        .key(Key::Space)
        .click("Jump from tick 50")
        .key(Key::Delete);

    designer.assert_sees("The run is at another tick rate");
    assert_eq!(jumps(&designer), [[100, 124], [128, 132]]);
}

#[test]
fn a_click_back_along_the_ruler_ends_a_play_over_where_it_had_got_to() {
    let (mut designer, _folder) = Designer::on_gap_jump();
    designer
        .scrub(0.7)
        .key_with(Modifiers::SHIFT, Key::P)
        .frames(10)
        .scrub(0.1)
        .frames(5);
    assert_eq!(jumps(&designer), [[100, 124], [128, 132]]);
    assert_eq!(
        take(&designer)
            .commands
            .iter()
            .filter(|timed| timed.tick == 100)
            .count(),
        1
    );
}

#[test]
fn a_pinned_course_keeps_its_moves_at_other_speeds() {
    for (course, speeds) in [("precise_2d", ["5", "7.5", "10"]), ("floaty_3d", ["4.5", "6.5", "8"])] {
        let mut designer = Designer::on(course);
        let moves = |designer: &Designer| {
            let events = designer.analyses().latest().unwrap().event_log.events.iter();

            // Each of these is a press's own doing. Where a bounce or a jump then lands depends on the speed.
            let is_key_move = |text: &&str| {
                ["jumps in the air", "dashes", "crouches", "ground pound"]
                    .iter()
                    .any(|verb| text.contains(verb))
            };
            Vec::from_iter(events.map(|line| &*line.text).filter(is_key_move).map(str::to_owned))
        };
        let recorded = moves(&designer);
        assert_eq!(recorded.len(), 7, "{recorded:?}");

        designer
            .enter("Top speed", "12")
            .frames(3)
            .click("Pin the input to its places")
            .frames(3);
        for speed in speeds {
            assert_eq!(
                moves(designer.enter("Top speed", speed).frames(3)),
                recorded,
                "{course} at {speed} m/s"
            );
        }
    }
}
