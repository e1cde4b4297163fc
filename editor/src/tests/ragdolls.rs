//! Editing a ragdoll as a whole: mirroring, its total mass, fitting, and its states for getting up.

use eframe::egui::{Key, vec2};
use feelwright_params::Span;
use feelwright_runtime::{Limb, LimbJoint, Ragdoll};

use super::assertions::assert_near;
use super::designer::Designer;
use crate::document::Project;

/// On a new project, with the ragdoll selected.
fn on_ragdoll() -> Designer {
    let mut designer = Designer::paused(Project::starter().unwrap());
    designer.select("Ragdoll");
    designer
}

fn ragdoll(designer: &Designer) -> Ragdoll {
    designer.value("characters.mannequin.ragdoll")
}

fn limb(designer: &Designer, bone: &str) -> Limb {
    ragdoll(designer).limbs.get(bone).unwrap().clone()
}

#[test]
fn a_drag_on_a_left_limb_is_mirrored_in_the_same_undo_step() {
    let mut designer = on_ragdoll();
    let fitted = ragdoll(&designer);

    designer
        .click("Limb thigh_l")
        .drag_by("End of the limb", vec2(14.0, 14.0));

    let [x, y, z] = limb(&designer, "thigh_l").end;
    let mut expected = fitted.limbs.get("thigh_r").unwrap().clone();
    assert_ne!(expected.end, [-x, y, z]);
    expected.end = [-x, y, z];
    assert_eq!(limb(&designer, "thigh_r"), expected);
    assert_eq!(ragdoll(designer.undo()), fitted);
}

#[test]
fn a_mirrored_hinge_bends_the_way_that_the_fitted_one_did() {
    let hinge = |designer: &Designer| match limb(designer, "forearm_r").joint {
        LimbJoint::Hinge { axis, limit } => (glam::Vec3::from(axis), limit),
        other => panic!("{other:?} is no hinge"),
    };
    let mut designer = on_ragdoll();
    let (fitted_axis, _) = hinge(&designer);

    designer.click("Limb forearm_l").enter("Limit to", "90");

    let (axis, limit) = hinge(&designer);
    assert_eq!(limit, Span(-5.0, 90.0));
    assert_near(axis.dot(fitted_axis), 1.0, 0.01);
}

#[test]
fn the_switch_turns_mirroring_off() {
    let mut designer = on_ragdoll();
    designer.click("Limb thigh_r").enter("Mass", "12");
    assert_eq!(limb(&designer, "thigh_l").mass, 12.0);

    designer.click("Mirror edits").enter("Mass", "9");

    assert_eq!(limb(&designer, "thigh_r").mass, 9.0);
    assert_eq!(limb(&designer, "thigh_l").mass, 12.0);
}

#[test]
fn a_typed_total_mass_scales_every_limb_in_one_undo_step() {
    let total = |ragdoll: &Ragdoll| ragdoll.limbs.values().map(|limb| limb.mass).sum::<f32>();
    let mut designer = on_ragdoll();
    let before = ragdoll(&designer);

    let after = ragdoll(designer.enter("Total mass", "123"));

    assert_near(total(&after), 123.0, 0.01);
    for (old, new) in before.limbs.values().zip(after.limbs.values()) {
        assert_near(new.mass / old.mass, 123.0 / total(&before), 1e-3);
    }
    assert_eq!(ragdoll(designer.undo()), before);
}

#[test]
fn fitting_lowers_the_inherited_velocity_unless_it_has_been_tuned() {
    let mut designer = on_ragdoll();
    assert_eq!(ragdoll(&designer).inherit_velocity, 0.3);

    for (typed, expected) in [("1", 0.3), ("0.6", 0.6)] {
        designer
            .enter("Inherit velocity", typed)
            .click("Fit limbs to the model");

        assert_eq!(ragdoll(&designer).inherit_velocity, expected);
    }
}

#[test]
fn a_state_for_getting_up_is_picked_and_follows_a_rename_and_a_deletion() {
    let mut designer = on_ragdoll();

    designer.click("Face up").click("Hit");
    assert_eq!(ragdoll(&designer).get_up.face_up, "Hit");

    designer.enter("Search the scene", "Hit").click("Outline Hit");
    designer
        .key(Key::F2)
        .shortcut(Key::A)
        .type_text("Hit hard")
        .key(Key::Enter);
    assert_eq!(ragdoll(&designer).get_up.face_up, "Hit hard");

    designer.key(Key::Delete);
    assert_eq!(ragdoll(&designer).get_up.face_up, "");
    designer.assert_no_problems();
}
