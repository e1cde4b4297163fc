//! Materials, the solver and their plots.

use eframe::egui::{Key, vec2};
use feelwright_runtime::physics::Shape;

use super::designer::Designer;

#[test]
fn the_measured_rebound_follows_restitution() {
    let mut designer = Designer::new();
    designer.select("rubber").click("Restitution");
    assert!(designer.sees("Dropped 2 m, it rebounds 1.69 m"));
    assert!(designer.enter("Restitution", "0.5").sees("Dropped 2 m, it rebounds 0.50 m"));
    assert!(designer.shortcut(Key::Z).sees("Dropped 2 m, it rebounds 1.69 m"));
}

#[test]
fn more_iterations_give_more_passes_and_a_smaller_residual() {
    let mut designer = Designer::new();
    designer.click("Convergence").key(Key::Period).click("Edit the solver");
    let passes = designer.simulation.shown().passes.clone();
    assert!(passes.len() == 8 && designer.sees("8 passes leave"));
    designer.enter("Iterations", "12");
    let more = &designer.simulation.shown().passes;
    assert!(more.len() == 52 && designer.sees("52 passes leave"));
    assert!(more[50].residual < passes[6].residual * 0.5, "{more:?} against {passes:?}");
}

#[test]
fn a_drag_is_one_step_to_undo() {
    let mut designer = Designer::new();
    designer.select("wood").drag_by("Static friction", vec2(40.0, 0.0)).drag_by("Static friction", vec2(20.0, 0.0));
    let friction = |designer: &Designer| designer.value::<f32>("materials.wood.static_friction");
    let [last, between, first] =
        [friction(&designer), friction(designer.shortcut(Key::Z)), friction(designer.shortcut(Key::Z))];
    assert!(first < between && between < last && !designer.project.is_edited());
}

#[test]
fn bodies_are_added_changed_and_deleted_and_a_rename_is_followed() {
    let mut designer = Designer::new();
    designer.click("Add body").click("Box").click("Shape").click("Sphere").enter("Radius", "0.3");
    assert_eq!(designer.value::<Shape>("bodies.box.shape"), Shape::Sphere { radius: 0.3 });
    designer.click("Material").click("rubber").select("rubber").enter("Name", "gum \"1.5\"");
    assert_eq!(designer.value::<String>("bodies.box.material"), "gum \"1.5\"");
    assert!(designer.enter("Name", "wood").sees("the name `wood` is taken"));
    designer.click("Close").select("box").shortcut(Key::D);
    assert!(designer.frame().body("box 2").is_some() && designer.key(Key::Delete).frame().body("box 2").is_none());
    assert!(designer.problems().is_empty());
}
