//! Authoring particle effects.

use eframe::egui::{Key, PointerButton, vec2};
use feelwright_runtime::particles::{Emitter, EmitterShape, Form};
use feelwright_runtime::{Deed, Rule};

use super::designer::{Designer, difference};
use crate::document::Project;

const EMITTER: &str = "effects.effect.emitters.emitter";

fn empty() -> Designer {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("scene.ron"), "Scene(version: 1)").unwrap();
    let mut designer = Designer::playing(Project::open(folder.path()).unwrap());
    designer.key(Key::Space).key(Key::Home);
    designer
}

#[test]
fn an_effect_is_authored_from_empty_and_the_frozen_frame_follows() {
    let mut designer = empty();
    designer
        .click("Add effect")
        .click("New effect")
        .select("emitter")
        .scrub(0.1)
        .click("Frame the scene");
    assert_eq!(designer.frame().sprites().len(), 30);
    designer.enter("Rate", "100").click("Shape").click("Ring");
    assert_eq!((designer.frame().tick(), designer.frame().sprites().len()), (60, 100));
    designer
        .drag_by("Radius of the shape", vec2(-40.0, 0.0))
        .drag_by("Move along y", vec2(0.0, -30.0));
    let [curve, gradient] = ["Size curve", "Colour curve"].map(|it| designer.rect(it));
    let before = designer.picture();
    designer
        .click_at(curve.lerp_inside([0.2, 0.5]))
        .click_at(curve.lerp_inside([0.8, 0.5]))
        .enter("Size key times", "3.5");
    assert!(difference(&before, &designer.picture()) > 500);
    designer
        .click_at(gradient.center())
        .drag_by("Colour key 2", vec2((gradient.width() - 20.0) * 0.25, -500.0));
    let first = designer.rect("Colour key 1").center();
    designer.click_with(PointerButton::Secondary, first);
    let emitter: Emitter = designer.value(EMITTER);
    assert!(
        matches!(emitter.shape, EmitterShape::Ring { radius, .. } if radius > 0.6) && emitter.offset[1] > 0.1,
        "{emitter:?}"
    );
    assert_eq!(
        emitter.size_over_life.iter().map(|it| it.value).collect::<Vec<_>>(),
        [1.0, 3.5]
    );
    assert_eq!(
        emitter
            .color_over_life
            .iter()
            .map(|it| (it.at, it.color.0[3]))
            .collect::<Vec<_>>(),
        [(0.75, 1.0), (1.0, 0.0)]
    );
    let folder = tempfile::tempdir().unwrap();
    designer.shortcut(Key::E).enter("Path", folder.path());
    let exported = feelwright_runtime::Settings::load(folder.path().join("scene.ron")).unwrap();
    assert_eq!(
        exported.scene().effects.get("effect").unwrap().emitters.get("emitter"),
        Some(&emitter)
    );
}

#[test]
fn the_gallery_starts_an_effect_that_loops_and_whose_seed_locks_and_rolls() {
    let mut designer = empty();
    designer
        .click("Particles")
        .frames(12)
        .click("Start from sparks")
        .key(Key::Space)
        .frames(200)
        .key(Key::Space);
    assert!(matches!(
        designer.value("effects.sparks.emitters.sparks.form"),
        Form::Stretched { .. }
    ));
    assert!(designer.frame().effects().next().unwrap().tally.spawned >= 3 * 121);
    let replay = |designer: &mut Designer| {
        designer
            .click("Play the effect")
            .key(Key::Period)
            .frame()
            .sprites()
            .to_vec()
    };
    assert_ne!(replay(&mut designer), replay(&mut designer));
    let locked = replay(designer.click("Lock the seed"));
    assert_eq!(locked, replay(&mut designer));
    assert_ne!(locked, replay(designer.click("Roll another seed")));
}

#[test]
fn emitters_are_muted_and_soloed_over_any_backdrop_and_counted() {
    let mut designer = Designer::on("explosion");
    let both = designer.scrub(0.025).picture();
    let smoke = designer.click("Mute fire").picture();
    assert!(difference(&both, &smoke) > 1000 && designer.sees("1 emitter muted"));
    assert_eq!(
        difference(&smoke, &designer.click("Mute fire").click("Solo smoke").picture()),
        0
    );
    let [dark, light] = ["Dark backdrop", "Light backdrop"].map(|it| designer.click(it).picture()[100][1]);
    assert!(
        dark < 20 && light > 200 && !designer.project().is_edited(),
        "{dark} {light}"
    );
    let sum = |rows: Vec<Vec<String>>| rows[1..].iter().map(|row| row[2].parse::<f32>().unwrap()).sum::<f32>();
    assert_eq!(sum(designer.click("Counts").csv("Ages")), 200.0);
    assert!(
        designer
            .csv("blast")
            .contains(&["Alive", "0.25", "200"].map(str::to_owned).into())
    );
    assert_eq!(designer.csv("Pool").last().unwrap()[2], (200.0_f64 / 5.12).to_string());
    assert_eq!(designer.csv("Draw calls").last().unwrap()[2], "1");
}

#[test]
fn a_rule_is_added_for_the_selected_body_and_follows_a_rename() {
    let mut designer = Designer::on("explosion");
    designer
        .click("Waits")
        .click("Add body")
        .click("Sphere")
        .click("Add rule")
        .click("On a contact event");
    designer.select("blast").enter("Name", "bang");
    let rule: Rule = designer.value("rules.contact");
    assert_eq!(
        rule.then,
        [Deed::Play {
            effect: "bang".to_owned(),
            upright: false
        }]
    );
    assert!(designer.scrub(0.02).frame().sprites().is_empty() && designer.scrub(0.07).frame().sprites().len() == 200);
}
