//! What a hitbox hits, and what its event says.

use feelwright_runtime::Button;
use glam::Vec3;

use super::{ATTACKER, Ring, VICTIM};
use crate::common::{assert_above, assert_below, assert_near};

const CRATE: &str = r#""crate": (shape: Box(size: (0.8, 1.8, 0.4)), position: (0.0, 0.9, 0.9)),"#;

/// A ring in which the victim is far away.
fn empty_ring() -> Ring {
    Ring::default().set("victim.position=(20.0, 0.0, 0.0)")
}

#[test]
fn a_punch_hits_once_on_the_surface_of_the_capsule() {
    for mut bout in Ring::default().bouts() {
        bout.punch().wait(1.0);

        let [hit] = bout.hits()[..] else {
            panic!("the hits are {:?}", bout.hits())
        };
        let names = [&hit.character, &hit.victim, &hit.hitbox, &hit.clip, &hit.limb];
        assert_eq!(names, [ATTACKER, VICTIM, "fist", "Attack", ""]);

        let from_axis = (Vec3::from(hit.point) - Vec3::Z).with_y(0.0);
        assert_near(
            from_axis.length(),
            bout.character(VICTIM).authored.controller.radius,
            0.01,
        );
        assert_below(hit.normal[2], -0.7, "the normal along the punch");
        assert_above(hit.direction[2], 0.7, "the direction along the punch");
    }
}

#[test]
fn a_punch_misses_what_is_behind_beside_or_out_of_reach() {
    for position in ["(0.0, 0.0, -0.7)", "(0.9, 0.0, 0.0)", "(0.0, 0.0, 1.5)"] {
        for mut bout in Ring::default().set(&format!("victim.position={position}")).bouts() {
            assert_eq!(bout.punch().wait(1.0).victims(), [""; 0], "at {position}");
        }
    }
}

#[test]
fn two_hitboxes_in_one_window_hit_each_of_two_victims_once() {
    let ring = Ring::default()
        .boxer("bystander", "position: (-0.7, 0.0, 0.7)")
        .set(r#"attacker.hitboxes={"fist": (bone: "hand_r", radius: 0.5, window: "active"), "elbow": (bone: "forearm_r", radius: 0.6, window: "active")}"#);
    for mut bout in ring.bouts() {
        let mut victims = bout.punch().wait(1.0).victims();
        victims.sort_unstable();
        assert_eq!(victims, ["bystander", VICTIM]);
    }
}

#[test]
fn boxers_that_punch_together_both_land_and_both_flinch() {
    for mut bout in Ring::default().on_hit(r#"Fire(parameter: "hurt")"#).bouts() {
        bout.press(VICTIM, Button::Attack).land_a_punch();

        assert_eq!(bout.victims(), [VICTIM, ATTACKER]);
        assert_eq!([bout.state(ATTACKER), bout.state(VICTIM)], ["Flinch"; 2]);
    }
}

#[test]
fn a_blade_that_turns_80_degrees_in_one_tick_hits_a_thin_pole_anywhere_on_its_arc() {
    // At this speed the chest's whole turn is inside one tick at 30 Hz. A straight sweep would pass 2.3 m from the centre.
    let fast_blade = Ring::default()
        .set(r#"attacker.hitboxes.fist=(bone: "chest", radius: 0.01, end: (0.0, 0.0, 3.0), window: "active")"#)
        .set("attacker.graph.clips.Attack.windows.active=(start: 0.22, end: 0.38)")
        .set(r#"attacker.graph.states.Combo.states.First.nodes.c.kind=Clip(clip: "Attack", speed: 6.0)"#)
        .set(r#"victim.hurtboxes={"pole": (radius: 0.01, start: (0.0, -2.0, 0.0), end: (0.0, 4.0, 0.0))}"#);

    for degrees in (-35..=30).step_by(5) {
        let (sine, cosine) = (degrees as f32).to_radians().sin_cos();
        for (distance, expected) in [(2.8, 1), (3.25, 0)] {
            let position = format!("victim.position=({}, 0.0, {})", distance * sine, distance * cosine);
            for mut bout in fast_blade.clone().set(&position).bouts() {
                assert_eq!(
                    bout.punch().wait(0.2).hits().len(),
                    expected,
                    "{distance} m away at {degrees}°"
                );
            }
        }
    }
}

#[test]
fn a_hit_names_the_limb_or_the_hurtbox_that_it_meets_first() {
    let close = Ring::default().set("victim.position=(0.0, 0.0, 0.85)");
    let boxes = r#"victim.hurtboxes={"shin": (bone: "shin_l"), "heart": (bone: "chest", radius: 0.1), "ribs": (bone: "chest", radius: 0.3)}"#;

    for mut bout in close.clone().set(boxes).bouts() {
        assert_eq!(bout.land_a_punch().hits()[0].limb, "ribs");
    }
    for mut bout in close.set("victim.hurt_limbs=true").bouts() {
        let limb = &bout.land_a_punch().hits()[0].limb;
        assert!(["chest", "head"].contains(&limb.as_str()), "it hit the {limb}");
    }
}

#[test]
fn a_character_that_lies_on_the_ground_is_not_hit_where_it_stood() {
    let ring = Ring::default()
        .on_hit("Strike(speed: 1.0)")
        .set("victim.ragdoll.recover_after=None");
    for mut bout in ring.bouts() {
        bout.land_a_punch().wait(3.0).punch().wait(1.0);
        assert_eq!(bout.victims(), [VICTIM]);
    }
}

#[test]
fn a_hitbox_spares_the_layers_that_are_not_in_its_mask() {
    let ring = Ring::default()
        .scene(r#"layers: {"friends": ()},"#)
        .set(r#"victim.controller.layer="friends""#)
        .set(r#"attacker.hitboxes.fist.mask=Except(layers: ["friends"])"#);
    for mut bout in ring.bouts() {
        assert_eq!(bout.punch().wait(1.0).victims(), [""; 0]);
    }
}

#[test]
fn a_dynamic_body_is_hit_once_on_its_face_and_a_strike_moves_it() {
    for mut bout in empty_ring().body(CRATE).on_hit("Strike(speed: 2.0)").bouts() {
        bout.land_a_punch();
        assert_near(bout.hits()[0].point[2], 0.7, 0.02);
        assert_eq!(bout.hits()[0].body, Some(bout.world.body("crate").unwrap().handle));
        assert_above(
            bout.world.body("crate").unwrap().status.velocity[2],
            1.5,
            "the crate's speed",
        );
        assert_eq!(bout.wait(1.0).victims(), ["crate"]);
    }
}

#[test]
fn a_wall_is_hit_only_by_a_hitbox_that_asks_for_all_bodies() {
    let wall = CRATE.replace("shape:", "kind: Static, shape:");
    for (body, bodies, expected) in [(&*wall, "Dynamic", 0), (&wall, "All", 1), (CRATE, "Ignore", 0)] {
        let ring = empty_ring()
            .body(body)
            .set(&format!("attacker.hitboxes.fist.bodies={bodies}"));
        for mut bout in ring.bouts() {
            assert_eq!(bout.punch().wait(1.0).hits().len(), expected, "with {bodies}");
        }
    }
}

#[test]
fn a_warp_turns_to_its_target_and_arrives_at_its_distance() {
    let warping = Ring::default()
        .set("attacker.graph.clips.Attack.windows.cancel=(start: 0.05, end: 0.3)")
        .set(r#"attacker.warps={"lunge": (window: "cancel", distance: 0.95, range: 3.0, angle: 50.0)}"#);

    for mut bout in warping.clone().set("victim.position=(1.5, 0.0, 2.0)").bouts() {
        bout.punch().wait(0.3);
        assert_near(bout.position(ATTACKER).distance(bout.position(VICTIM)), 0.95, 0.01);
        assert_near(bout.character(ATTACKER).facing, 1.5_f32.atan2(2.0).to_degrees(), 0.5);
        assert_eq!(bout.wait(0.5).victims(), [VICTIM]);
    }

    // Out of its range or its angle, the clip plays in place.
    for position in ["(0.0, 0.0, 3.2)", "(2.0, 0.0, 1.0)"] {
        for mut bout in warping.clone().set(&format!("victim.position={position}")).bouts() {
            assert_below(
                bout.punch().wait(1.0).position(ATTACKER).length(),
                0.02,
                "the way travelled",
            );
        }
    }
}

#[test]
fn a_warp_stretches_the_root_motion_that_a_clip_has() {
    let ring = Ring::default()
        .set("victim.position=(0.0, 0.0, 5.0)")
        .set("attacker.graph.clips.Roll=(looped: false, root_motion: (x: true, z: true), windows: {\"evade\": (start: 0.0, end: 9.0)})")
        .set(r#"attacker.warps={"roll": (window: "evade", distance: 1.0, range: 6.0)}"#);
    for mut bout in ring.bouts() {
        assert_near(
            bout.press(ATTACKER, Button::Dodge).wait(2.0).position(ATTACKER).z,
            4.0,
            0.01,
        );
    }
}
