//! Reading a large state machine, and finding one's way in it.

use eframe::egui::epaint::{ClippedShape, TextShape};
use eframe::egui::{Event, Key, Modifiers, Shape, vec2};
use feelwright_runtime::animation::Graph;

use super::assertions::{assert_above, assert_below};
use super::designer::Designer;

/// On the brawler's graph, in a window that is large enough to read it in.
fn brawler() -> Designer {
    let mut designer = Designer::on("brawler");
    designer.harness.set_size(vec2(1920.0, 2000.0));
    designer.frames(3).click("Graph").click("Fit the graph").frames(3);
    designer
}

/// Each text that was painted in the last frame.
fn painted_texts(designer: &Designer) -> Vec<&TextShape> {
    fn text_of(clipped: &ClippedShape) -> Option<&TextShape> {
        if let Shape::Text(text) = &clipped.shape {
            Some(text)
        } else {
            None
        }
    }
    designer.harness.output().shapes.iter().filter_map(text_of).collect()
}

/// The opacity of the faintest painting of a text, if it was painted whole.
fn opacity(designer: &Designer, words: &str) -> Option<u8> {
    let texts = painted_texts(designer).into_iter();
    let paintings = texts.filter(|text| text.galley.text() == words && !text.galley.elided);
    paintings.map(|text| text.fallback_color.a()).min()
}

fn zoom_by(designer: &mut Designer, factor: f32) {
    designer.event(Event::Zoom(factor)).frames(3);
}

#[test]
fn every_name_shows_when_the_sample_is_fitted_and_a_selected_state_fades_the_rest() {
    let mut designer = brawler();
    let graph: Graph = designer.value("characters.brawler.graph");
    for name in graph.states.names() {
        assert_eq!(opacity(&designer, name), Some(255), "{name}");
    }
    designer.assert_does_not_see("Minimap");

    // Resting on a state is enough.
    let state = designer.center("State Wall slide");
    designer.move_pointer(state).frames(20);
    assert_below(opacity(&designer, "Counter").unwrap(), 128);

    designer.click("State Light 2").frames(2);
    assert_below(opacity(&designer, "Wall jump").unwrap(), 128);
    assert_eq!(opacity(&designer, "Heavy 3"), Some(255));
    assert!(opacity(&designer, " 1 in ").is_some());
    assert!(opacity(&designer, " 4 out ").is_some());
}

#[test]
fn no_text_is_painted_too_small_to_read_at_any_zoom() {
    let mut designer = Designer::on("fighter");
    designer.click("Graph").frames(3);
    for label in ["State Move", "Node Paced"] {
        let empty_spot = designer.rect(label).center_top() - vec2(0.0, 10.0);
        designer.move_pointer(empty_spot);
        zoom_by(&mut designer, 20.0);
        let first_width = designer.rect(label).width();

        for _ in 0..10 {
            zoom_by(&mut designer, 0.78);
            for text in painted_texts(&designer)
                .into_iter()
                .filter(|text| text.galley.text().contains(char::is_alphanumeric))
            {
                // A row of 10-point text is 12 points high.
                let row_height = text.galley.rect.height() / text.galley.rows.len() as f32;
                assert!(row_height > 11.5, "`{}` is {row_height} high", text.galley.text());
            }
        }
        assert_below(designer.rect(label).width(), first_width * 0.2);

        if label == "State Move" {
            designer.click("Fit the graph").double_click(label).frames(3);
        }
    }
}

#[test]
fn the_search_frames_its_matches_and_steps_through_them_and_the_minimap_pans() {
    let mut designer = brawler();
    designer.click("Find a state").frames(2).type_text("slam").frames(3);
    designer.assert_sees("3 states found");
    designer.assert_sees("State Slam land");
    designer.assert_does_not_see("State Light 3");

    let selected = |designer: &Designer| designer.selection().name().to_owned();
    designer.key(Key::Enter).frames(2).key(Key::Enter).frames(2);
    designer.assert_sees("2 of 3");
    assert_eq!(selected(&designer), "Slam dive");
    designer
        .key_with(Modifiers::SHIFT, Key::Enter)
        .frames(2)
        .click("Previous match");
    assert_eq!(selected(&designer), "Slam land");

    let map = designer.frames(2).rect("Minimap");
    designer.click_at(map.right_center() - vec2(8.0, 0.0)).frames(2);
    designer.assert_sees("State Counter");
    designer.assert_does_not_see("State Flinch");
    designer.drag(map.center(), map.left_center()).frames(2);
    designer.assert_sees("State Flinch");
    designer.assert_unedited();
}

#[test]
fn the_search_reaches_into_nested_machines_and_layers() {
    let (mut designer, _folder) = Designer::on_fighter_graph();
    designer.click("Find a state").frames(2).type_text("land").frames(3);
    designer.assert_sees("State Land");

    designer.enter("State to find", "calm").frames(3);
    assert_eq!(
        designer.selection().to_string(),
        "characters.fighter.graph.layers.Flinch.states.Calm"
    );
    designer.assert_sees("State Calm");

    designer.enter("State to find", "nothing").assert_sees("0 states found");
    designer
        .frames(2)
        .key(Key::Escape)
        .frames(2)
        .assert_does_not_see("State to find");
}

#[test]
fn follow_enters_and_leaves_a_nested_machine() {
    let (mut designer, _folder) = Designer::on_fighter_graph();
    designer.click("Follow").click("Fire jump").key(Key::Period).frames(3);
    designer.assert_sees("State Fall");
    designer.assert_does_not_see("State Roll");

    designer.click("Fire roll").key(Key::Period).frames(3);
    designer.assert_sees("State Roll");
}

#[test]
fn follow_pans_to_the_active_state() {
    // The window is too small to have both states in view.
    let mut designer = brawler();
    designer.harness.set_size(vec2(1280.0, 800.0));
    designer
        .frames(3)
        .click("Find a state")
        .frames(2)
        .type_text("ledge hang")
        .frames(3);
    designer.assert_does_not_see("State Idle");

    designer.click("Follow").frames(3).assert_sees("State Idle");
    assert_above(designer.rect("State Idle").width(), 139.0);
}

#[test]
fn the_samples_take_loses_one_dodge_to_a_fade_that_cannot_be_interrupted() {
    let mut designer = Designer::on("brawler");
    designer.click("Why").wait_until(|designer| designer.sees("was lost"));
    designer.scrub(1.0).frames(3);
    let mut lost = designer.texts();
    lost.retain(|text| text.starts_with("Tick") && text.ends_with("a press of dodge was lost"));
    lost.dedup();
    assert_eq!(lost.len(), 1, "{lost:?}");

    designer.click(&lost[0]).frames(3).assert_sees("Light 1 to Light 2");
}
