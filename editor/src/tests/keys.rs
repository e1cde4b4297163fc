//! Keys act on what is in view.

use eframe::egui::{Event, Key, Modifiers, PointerButton, vec2};

use super::assertions::{assert_above, assert_below};
use super::designer::{DODGER, Designer};
use crate::document::Project;

#[test]
fn the_transport_keys_move_a_clip_that_is_in_view_and_not_the_run() {
    let (mut designer, _folder) = Designer::beside_mannequin(DODGER);
    designer.click("Clips").click("Clip Run");

    designer.key(Key::ArrowRight).key(Key::ArrowRight).key(Key::ArrowRight);
    designer.assert_sees("0.05 s of");
    designer.key(Key::ArrowLeft).assert_sees("0.03 s of");
    designer.key(Key::Home).assert_sees("0.00 s of");
    designer.key(Key::Space).assert_sees("Pause the clip");
    assert_eq!(designer.tick(), 0);

    assert_eq!(designer.click("Why").key(Key::ArrowRight).tick(), 1);
}

#[test]
fn framing_fits_the_graph_under_the_pointer_and_backspace_deletes() {
    let (mut designer, _folder) = Designer::beside_mannequin(DODGER);
    designer.click("Graph").click("State Rest").frames(10);
    let fitted = designer.center("State Idle");
    let camera = designer.camera();

    let empty_spot = fitted + vec2(0.0, 60.0);
    designer.drag_with(PointerButton::Middle, empty_spot, empty_spot + vec2(80.0, 0.0));
    assert_above(designer.center("State Idle").distance(fitted), 40.0);
    designer.key(Key::F).frames(10);
    assert_below(designer.center("State Idle").distance(fitted), 2.0);
    assert_eq!(designer.camera(), camera);

    designer.key(Key::Backspace).assert_does_not_see("State Rest");
}

#[test]
fn a_character_is_steered_by_the_position_of_a_key() {
    let mut designer = Designer::playing(Project::starter().unwrap());
    designer.key(Key::P);

    // A French keyboard has Z where a US one has W, and the other way round.
    let mut is_steered_by = |key, position| {
        let event = |pressed| Event::Key {
            key,
            physical_key: Some(position),
            pressed,
            repeat: false,
            modifiers: Modifiers::NONE,
        };
        let stick = designer
            .event(event(true))
            .frames(3)
            .frame()
            .characters()
            .next()
            .unwrap()
            .stick;
        designer.event(event(false)).frames(3);
        stick != [0.0; 2]
    };
    assert!(is_steered_by(Key::Z, Key::W), "the key in W's place does nothing");
    assert!(!is_steered_by(Key::W, Key::Z), "the letter W steers from another place");
}
