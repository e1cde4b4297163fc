//! Authoring particle effects.

use eframe::egui::{Key, vec2};
use feelwright_runtime::particles::{Emitter, EmitterShape, RenderMode, Sprite};
use feelwright_runtime::{Rule, RuleAction, Settings};

use super::assertions::{assert_above, assert_below, changed_pixels};
use super::designer::Designer;
use crate::document::Project;

fn on_empty_scene() -> Designer {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("scene.ron"), "Scene(version: 1)").unwrap();
    Designer::paused(Project::open(folder.path()).unwrap())
}

#[test]
fn an_effect_is_authored_from_empty_and_the_frozen_frame_follows() {
    let mut designer = on_empty_scene();
    designer
        .click("Add effect")
        .click("New effect")
        .select("emitter")
        .scrub(0.1)
        .choose("Choose the view", "Frame the scene");
    assert_eq!(designer.frame().sprites().len(), 30);

    // An edit while paused shows the same tick under the new values.
    designer.enter("Rate", "100").click("Shape").click("Ring");
    assert_eq!(designer.tick(), 60);
    assert_eq!(designer.frame().sprites().len(), 100);

    // Shape it in the viewport, and add keys to its size curve.
    designer
        .drag_by("Radius of the shape", vec2(-40.0, 0.0))
        .drag_by("Move along y", vec2(0.0, -30.0));
    let curve = designer.rect("Size curve");
    let gradient = designer.rect("Colour curve");
    let before = designer.picture();
    designer
        .click_at(curve.lerp_inside([0.2, 0.5]))
        .click_at(curve.lerp_inside([0.8, 0.5]));
    designer.enter("Size key times", "3.5");
    assert_above(changed_pixels(&before, &designer.picture()), 500);

    // Add a colour key, move it, and remove the first.
    designer
        .click_at(gradient.center())
        .drag_by("Colour key 2", vec2((gradient.width() - 20.0) * 0.25, -500.0));
    designer.right_click("Colour key 1");

    let emitter: Emitter = designer.value("effects.effect.emitters.emitter");
    let sizes: Vec<_> = emitter.size_over_life.iter().map(|key| key.value).collect();
    let opacities: Vec<_> = emitter
        .color_over_life
        .iter()
        .map(|key| (key.at, key.color.0[3]))
        .collect();
    assert!(
        matches!(emitter.shape, EmitterShape::Ring { radius, .. } if radius > 0.6),
        "{:?}",
        emitter.shape
    );
    assert_above(emitter.offset[1], 0.1);
    assert_eq!(sizes, [1.0, 3.5]);
    assert_eq!(opacities, [(0.75, 1.0), (1.0, 0.0)]);

    // A game gets the same emitter.
    let folder = tempfile::tempdir().unwrap();
    designer.shortcut(Key::E).enter("Path", folder.path());
    let exported = Settings::load(folder.path().join("scene.ron")).unwrap();
    assert_eq!(
        exported.scene().effects.get("effect").unwrap().emitters.get("emitter"),
        Some(&emitter)
    );
}

/// Plays the selected effect again, and returns its particles a tick later.
fn replay(designer: &mut Designer) -> Vec<Sprite> {
    designer.click("Play the effect").key(Key::Period);
    designer.frame().sprites().to_vec()
}

#[test]
fn the_gallery_starts_an_effect_that_loops_and_whose_seed_locks_and_rolls() {
    let mut designer = on_empty_scene();
    designer.click("Particles").frames(12);
    designer.scroll_to("Start from sparks").click("Start from sparks");
    designer.key(Key::Space).frames(200).key(Key::Space);

    // Each burst has 121 particles.
    let mode: RenderMode = designer.value("effects.sparks.emitters.sparks.form");
    assert!(matches!(mode, RenderMode::Stretched { .. }), "{mode:?}");
    let spawned = designer.frame().effects().next().unwrap().tally.spawned;
    assert!(spawned >= 3 * 121, "only {spawned} were spawned");

    assert_ne!(replay(&mut designer), replay(&mut designer));
    let locked = replay(designer.click("Lock the seed"));
    assert_eq!(replay(&mut designer), locked);
    assert_ne!(replay(designer.click("Roll another seed")), locked);
}

#[test]
fn emitters_are_muted_and_soloed_over_any_backdrop_and_counted() {
    // With two emitters, muting one is soloing the other.
    let mut designer = Designer::on("explosion");
    let both = designer.scrub(0.025).picture();
    let muted = designer.click("Mute fire").picture();
    assert_above(changed_pixels(&both, &muted), 1000);
    designer.assert_sees("1 emitter muted");
    let soloed = designer.click("Mute fire").click("Solo smoke").picture();
    assert_eq!(changed_pixels(&muted, &soloed), 0);

    let mut green_behind = |backdrop| designer.click(backdrop).picture()[100][1];
    assert_below(green_behind("Dark backdrop"), 20);
    assert_above(green_behind("Light backdrop"), 200);
    designer.assert_unedited();

    // Every plot agrees with the burst of 200, in a pool of 512.
    let ages = designer.click("Counts").csv("Ages");
    assert_eq!(
        ages[1..].iter().map(|row| row[2].parse::<f32>().unwrap()).sum::<f32>(),
        200.0
    );
    let counts = designer.csv("blast");
    assert!(counts.iter().any(|row| *row == ["Alive", "0.25", "200"]), "{counts:?}");
    assert_eq!(designer.csv("Pool").last().unwrap()[2], (200.0_f64 / 5.12).to_string());
    assert_eq!(designer.csv("Draw calls").last().unwrap()[2], "1");
}

#[test]
fn a_rule_is_added_for_the_selected_body_and_follows_a_rename() {
    let mut designer = Designer::on("explosion");
    designer.click("Waits").click("Add body").click("Sphere");
    designer.click("Add rule").click("On a contact event");
    designer.select("blast").enter("Name", "bang");

    let rule: Rule = designer.value("rules.contact");
    assert_eq!(
        rule.then,
        [RuleAction::Play {
            effect: "bang".to_owned(),
            upright: false
        }]
    );

    // The effect waits until the sphere has landed.
    assert_eq!(designer.scrub(0.02).frame().sprites().len(), 0);
    assert_eq!(designer.scrub(0.07).frame().sprites().len(), 200);
}

#[test]
fn a_curve_takes_a_preset_and_is_made_smooth_or_straight() {
    let (mut designer, _folder) = Designer::on_text(r#"Scene(version: 1, effects: {"e": (emitters: {"a": ()})})"#);
    designer.select("e").click("Particles").click("Show the speed curve");

    designer.click("Speed presets").click("Fall");
    let emitter: Emitter = designer.value("effects.e.emitters.a");
    assert_eq!(emitter.speed_at(0.25), 0.84375);
    assert_eq!(emitter.size_over_life, []);

    designer.click("Smooth the speed curve");
    assert_eq!(designer.value::<Emitter>("effects.e.emitters.a").speed_at(0.25), 0.75);

    designer.undo().undo().assert_unedited();
}

#[test]
fn a_colour_is_typed_as_hex_and_other_text_is_refused() {
    let (mut designer, _folder) = Designer::on_text(r#"Scene(version: 1, effects: {"e": (emitters: {"a": ()})})"#);
    designer.select("e").click("Particles");

    designer.enter("Colour key colour hex", "#ff8000");
    designer.enter("Colour key colour hex", "orange").frames(2);

    designer.assert_sees("`orange` is not a hex colour");
    let emitter: Emitter = designer.value("effects.e.emitters.a");
    assert_eq!(emitter.color_at(0.0), [1.0, 0.502, 0.0, 1.0]);
}

#[test]
fn a_flipbook_shows_its_sheet() {
    let folder = tempfile::tempdir().unwrap();
    image::RgbaImage::new(64, 32)
        .save(folder.path().join("sheet.png"))
        .unwrap();
    let emitter = r#"picture: Image(file: "sheet.png", columns: 4, rows: 2)"#;
    let scene = format!(r#"Scene(version: 1, effects: {{"e": (emitters: {{"a": ({emitter})}})}})"#);
    std::fs::write(folder.path().join("scene.ron"), scene).unwrap();
    let mut designer = Designer::paused(Project::open(folder.path()).unwrap());

    designer.select("e").click("Particles").click("Emitter a");

    designer.assert_sees("Sheet of 8 frames");
}

#[test]
fn collision_follows_a_rename_of_its_layer_and_of_its_sub_emitter() {
    let collision = r#"Scene(mask: Only(layers: ["props"]), on_hit: [(emitter: "marks")])"#;
    let effect = format!(r#"emitters: {{"sparks": (collision: {collision}), "marks": (rate: 0)}}"#);
    let scene = format!(r#"Scene(version: 1, layers: {{"props": ()}}, effects: {{"e": ({effect})}})"#);
    let (mut designer, _folder) = Designer::on_text(&scene);

    designer.select("props").enter("Name", "level");
    designer.select("e").click("Particles").click("Emitter marks");
    designer.enter("Name", "scorch");

    let emitter: Emitter = designer.value("effects.e.emitters.sparks");
    let collision = emitter.collision.scene().unwrap();
    assert_eq!(collision.mask.listed(), ["level"]);
    assert_eq!(collision.on_hit[0].emitter, "scorch");
    designer.assert_no_problems();
}
