//! Reading a run from the timeline, and finding one's way along it.

use eframe::egui::{Key, Modifiers};

use super::assertions::{assert_above, assert_near};
use super::designer::{DODGER, Designer};

#[test]
fn a_character_and_the_scene_have_their_lanes() {
    let designer = Designer::on("fighter");
    let labels = designer.labels();
    for lane in [
        "Stick",
        "Attack",
        "Mode",
        "Coyote time",
        "Buffer",
        "States",
        "Clip windows",
        "Hits",
    ] {
        assert!(
            labels.iter().any(|label| label == lane),
            "{lane} is not among {labels:?}"
        );
    }
    for lane in ["Rules", "Effects", "Hit-stop", "Contacts", "Events"] {
        assert!(
            labels.iter().any(|label| label == lane),
            "{lane} is not among {labels:?}"
        );
    }

    // The first hit is in its attacker's lane or its victim's, and it runs a rule in the same tick.
    let log = &designer.analyses().latest().unwrap().event_log;
    let tick = log.hits[0].tick;
    let is_shown = |text: &String| text.to_lowercase().contains("hit") && text.ends_with(&format!(" at tick {tick}"));
    assert!(designer.texts().iter().any(is_shown), "no hit is shown at tick {tick}");
    assert!(log.rules.iter().any(|rule| rule.tick == tick), "{:?}", log.rules);
}

#[test]
fn the_coyote_lane_covers_just_the_ticks_at_which_a_press_still_jumps() {
    let (mut designer, _folder) = Designer::on_gap_jump();
    designer
        .enter("Coyote time", "0.1")
        .click("Jump from tick 100")
        .key(Key::Delete);
    let label = designer.text_starting("Coyote time from tick");
    let start: u32 = label.rsplit(' ').next().unwrap().parse().unwrap();
    let points_per_tick = designer.rect("Timeline").shrink(6.0).width() / 240.0;
    let length = (designer.rect(&label).width() / points_per_tick).round() as u32;
    assert_eq!(length, 6);

    designer.click("Jump from tick 128, which did nothing");
    designer
        .enter("Start of the input", (start + length).to_string())
        .assert_sees("did nothing");
    designer.enter("Start of the input", (start + length - 1).to_string());
    designer.assert_does_not_see("did nothing");
}

#[test]
fn a_lost_press_is_marked_and_a_click_says_why() {
    let (mut designer, _folder) = Designer::on_gap_jump();
    designer.click("Jump from tick 128, which did nothing");
    designer.assert_sees("in the air, with no coyote time left; the press does nothing");
    assert_eq!(designer.tick(), 128);

    let (mut designer, _folder) = Designer::beside_mannequin(DODGER);
    designer
        .click("Dodge from tick 28, which did nothing")
        .assert_sees("Again: ");
    designer
        .click("dodge at tick 10")
        .assert_sees("Dodge is pressed here, and used");
}

#[test]
fn the_wheel_zooms_about_the_pointer() {
    let (mut designer, _folder) = Designer::on_gap_jump();
    let before = designer.rect("Jump from tick 100");
    let after = designer.scroll_at(before.center(), 200.0).rect("Jump from tick 100");
    assert_above(after.width(), 2.0 * before.width());
    assert_near(after.center().x, before.center().x, 2.0);
    assert_eq!(after.top(), before.top());

    assert_eq!(designer.click("Show the whole run").rect("Jump from tick 100"), before);
    assert!(designer.click("Seconds").preferences().counts_ticks);
}

#[test]
fn keys_go_to_the_next_press_event_difference_and_bookmark() {
    let (mut designer, _folder) = Designer::on_gap_jump();
    assert_eq!(designer.shortcut(Key::ArrowRight).tick(), 100);
    assert_eq!(designer.shortcut(Key::ArrowRight).tick(), 128);
    assert_eq!(designer.key_with(Modifiers::SHIFT, Key::ArrowLeft).tick(), 101);

    designer
        .key(Key::B)
        .enter("Name of the bookmark", "take-off")
        .key(Key::Home);
    assert_eq!(designer.key(Key::PageDown).tick(), 101);
    assert_eq!(
        designer.project().scene().takes.get("leap").unwrap().bookmarks[0].name,
        "take-off"
    );

    // The runs part as they leave the ground, and then land at different ticks.
    let landing = |designer: &Designer| designer.analyses().latest().unwrap().event_log.landings[0].tick;
    let ghost_landing = landing(&designer);
    designer.enter("Time to apex", "0.5").key(Key::Home);
    let mut stops = Vec::new();
    for _ in 0..3 {
        stops.push(designer.key_with(Modifiers::ALT, Key::ArrowRight).tick());
    }
    assert_eq!(stops, [101, ghost_landing, landing(&designer)]);
}
