//! First jobs, done with the controls that a new user finds.

use eframe::egui::{Key, Modifiers};

use super::assertions::assert_above;
use super::designer::Designer;
use crate::document::Project;

#[test]
fn a_lost_dodge_leads_to_the_transition_that_holds_it_up() {
    let mut designer = Designer::on("brawler");
    designer.frames(4);
    let mut labels = designer.texts().into_iter();
    let press = labels.find(|label| label.ends_with("which did nothing")).unwrap();
    designer.click(&press).click("Go to Light 1 to Light 2");
    assert_eq!(designer.selection().name(), "Light 1 to Light 2");

    // Sprint shares the button, and is refused at each press. That does not make a press that worked a lost one.
    designer.click("Interruptible").click("Why").scrub(0.9).frames(4);
    designer.assert_sees("entered Dodge roll");
    designer.assert_does_not_see("did nothing");
    designer.assert_does_not_see("was lost");
}

#[test]
fn undoing_a_fold_from_inside_it_shows_the_states_that_are_back() {
    let mut designer = Designer::on("brawler");
    designer
        .click("Graph")
        .click("Fit the graph")
        .frames(3)
        .click("State Slam dive");
    designer.holding(Modifiers::COMMAND, |designer| designer.click("State Slam start"));
    designer
        .shortcut(Key::G)
        .frames(3)
        .double_click("State Machine")
        .frames(3);
    designer.assert_does_not_see("State Wall jump");

    designer.undo().frames(3).assert_sees("State Wall jump");
}

#[test]
fn a_grenade_is_solved_to_bounce_twice_and_rest_nearby() {
    let mut designer = Designer::playing(Project::starter().unwrap());
    designer.click("Add body").click("Sphere").frames(3);
    let place = designer.on_screen(designer.position("sphere"));
    assert!(
        designer.rect("Scene view").contains(place),
        "the new body is out of view"
    );
    designer
        .enter("Radius", "6 cm")
        .enter("Velocity x", "3")
        .enter("Velocity y", "3");

    // The targets are set before the body has a material, and then vary the one that it gets.
    designer.click("Metrics");
    designer
        .enter("Type a target", "bounces exactly twice")
        .enter("Type a target", "at rest within 6 m");
    designer.select("sphere").click("New material").frames(3);
    assert_eq!(designer.value::<String>("bodies.sphere.material"), "sphere");

    designer.click("Suggest parameters for bounces").frames(3);
    designer.assert_sees("takes it from 0");
    designer.click("Solve together").frames(3).click("Apply").frames(3);
    designer.assert_sees("Met: bounces is 2");
    designer.assert_sees("Met: distance to rest is");
    assert_above(designer.value::<f32>("materials.sphere.restitution"), 0.1);
}
