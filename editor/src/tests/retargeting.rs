//! Humanoid roles on their figure, and a retargeted clip beside its source.

use feelwright_params::Named;
use tempfile::TempDir;

use super::assertions::{assert_above, changed_pixels};
use super::designer::Designer;

fn with_a_clip_file() -> (Designer, TempDir) {
    Designer::beside_mannequin(
        r#"Scene(version: 1, characters: {"hero": (model: "mannequin.glb", graph: (
            states: {"only": (output: "c", nodes: {"c": (kind: Clip(clip: "Idle"))})},
            clip_files: {"pack": (file: "mannequin.glb", retarget: Humanoid)},
        ))})"#,
    )
}

#[test]
fn a_role_is_corrected_on_the_figure_and_guessed_again() {
    let (mut designer, _folder) = with_a_clip_file();
    let roles = |designer: &Designer| designer.value::<Named<String>>("characters.hero.graph.clip_files.pack.roles");
    designer
        .select("hero")
        .click("Edit graph")
        .scroll_to("pack")
        .click("pack");

    designer
        .click("Left foot of the file")
        .click("Bone in the file")
        .pick("toe_l");
    assert_eq!(roles(&designer).get("left foot").map(String::as_str), Some("toe_l"));
    designer.assert_no_problems();

    designer.click("Guess for the file");
    assert!(roles(&designer).is_empty());
}

#[test]
fn a_retargeted_clip_shows_its_source_and_its_error() {
    let (mut designer, _folder) = with_a_clip_file();
    designer.select("hero").click("Clips").enter("Search clips", "Jab");
    let own = designer.click("Clip Jab").picture();

    assert_above(changed_pixels(&own, &designer.click("Clip pack/Jab").picture()), 300);
    designer.assert_sees("Limb error 0.0°");
    designer.assert_sees("Foot slide 0.0 cm a plant");
}
