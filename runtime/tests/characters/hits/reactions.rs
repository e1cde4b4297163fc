//! What the actions of a rule do to the attacker and the victim.

use feelwright_runtime::animation::{Input, PoseScratch};
use feelwright_runtime::{Button, Command};
use glam::Vec3;

use super::{ATTACKER, Bout, Ring, VICTIM};
use crate::common::{assert_above, assert_below, assert_near, body_position, max};

const BALL: &str = r#""ball": (shape: Sphere(radius: 0.1), position: (9.0, 50.0, 0.0)),"#;

fn pose(bout: &Bout, character: &str) -> Vec<[[f32; 3]; 4]> {
    bout.character(character)
        .joints(1.0, &mut PoseScratch::default())
        .to_vec()
}

#[test]
fn the_contact_the_sparks_the_flinch_and_the_freeze_start_on_one_tick() {
    let ring = Ring::default()
        .scene(r#"effects: {"sparks": (from: "presets/effects/sparks.ron", waits: true)},"#)
        .on_hit(r#"Play(effect: "sparks"), Fire(parameter: "hurt"), Freeze(duration: 0.2)"#);
    for mut bout in ring.bouts() {
        bout.land_a_punch();
        assert_eq!(bout.state(VICTIM), "Flinch");
        assert_above(
            bout.world.effects().next().unwrap().tally.alive,
            100,
            "the count of sparks",
        );

        // Both hold the pose of that tick for the whole freeze.
        let held = [pose(&bout, ATTACKER), pose(&bout, VICTIM)];
        bout.wait(0.2);
        assert_eq!([pose(&bout, ATTACKER), pose(&bout, VICTIM)], held);
        assert!(bout.character(VICTIM).is_frozen());
        assert_ne!(pose(bout.tick(), ATTACKER), held[0]);
        assert_eq!(bout.wait(1.0).victims(), [VICTIM]);
    }
}

#[test]
fn a_freeze_holds_only_those_that_it_names() {
    for (who, expected) in [
        ("Victim", [false, true]),
        ("Attacker", [true, false]),
        ("Both", [true, true]),
    ] {
        for mut bout in Ring::default()
            .body(BALL)
            .on_hit(&format!("Freeze(who: {who})"))
            .bouts()
        {
            let height = body_position(&bout.land_a_punch().world, "ball")[1];
            bout.tick();

            assert_eq!(
                [ATTACKER, VICTIM].map(|name| bout.character(name).is_frozen()),
                expected
            );
            assert_below(body_position(&bout.world, "ball")[1], height, "the ball's height");
        }
    }
}

#[test]
fn a_frozen_jumper_hangs_in_the_air_and_then_reaches_its_height() {
    for mut bout in Ring::default().on_hit("Freeze(who: Victim, duration: 0.5)").bouts() {
        bout.wait(0.1).punch().wait(0.2).press(VICTIM, Button::Jump).wait(0.2);
        let height = bout.position(VICTIM).y;
        assert_above(height, 0.2, "the height of the freeze");
        assert_eq!(bout.wait(0.3).position(VICTIM).y, height);

        let apex = max((0..bout.tick_rate).map(|_| bout.tick().position(VICTIM).y));
        assert_near(apex, bout.character(VICTIM).authored.controller.jump_height, 0.03);
    }
}

#[test]
fn a_tap_early_in_a_long_stop_is_acted_on_after_it() {
    for stop in ["Freeze(duration: 0.5)", "HitStop(duration: 0.5)"] {
        let ring = Ring::default()
            .on_hit(stop)
            .set("attacker.graph.clips.Attack.windows.cancel.start=0.3");
        for (button, expected) in [(Button::Attack, "Combo/Second"), (Button::Dodge, "Roll")] {
            for mut bout in ring.clone().bouts() {
                let let_go = Command::SetButton {
                    character: ATTACKER.into(),
                    button,
                    down: false,
                };
                bout.land_a_punch().tick().press(ATTACKER, button).tick();
                bout.world.command(&let_go).unwrap();

                assert_eq!(bout.wait(0.3).state(ATTACKER), "Combo/First", "in {stop}");
                assert_eq!(bout.wait(0.3).state(ATTACKER), expected, "after {stop}");
            }
        }
    }
}

#[test]
fn a_jump_that_is_pressed_in_a_freeze_comes_after_it() {
    for mut bout in Ring::default().on_hit("Freeze(duration: 0.5)").bouts() {
        bout.land_a_punch().tick().press(VICTIM, Button::Jump).wait(0.4);
        assert!(bout.character(VICTIM).grounded);
        assert_above(bout.wait(0.3).position(VICTIM).y, 0.3, "the height");
    }
}

#[test]
fn a_knock_back_covers_its_distance_in_its_time_after_the_freeze() {
    let ring = Ring::default().on_hit("KnockBack(distance: 1.5, duration: 0.3), Freeze(duration: 0.1)");
    for has_controller in [true, false] {
        for mut bout in ring
            .clone()
            .set(&format!("victim.controller.enabled={has_controller}"))
            .bouts()
        {
            assert_eq!(bout.land_a_punch().wait(0.1).position(VICTIM).z, 1.0);
            assert_near(bout.wait(0.3).position(VICTIM).z, 2.5, 0.005);
            assert_near(bout.wait(1.0).position(VICTIM).z, 2.5, 0.005);
        }
    }
}

#[test]
fn a_knock_back_reaches_its_height_and_still_covers_its_distance() {
    for mut bout in Ring::default()
        .on_hit("KnockBack(distance: 1.5, duration: 0.3, height: 0.8)")
        .bouts()
    {
        bout.land_a_punch();
        let apex = max((0..2 * bout.tick_rate).map(|_| bout.tick().position(VICTIM).y));

        assert_near(apex, 0.8, 0.03);
        assert_near(bout.position(VICTIM).z, 2.5, 0.01);
    }
}

#[test]
fn a_wall_stops_a_knock_back_and_an_attacker_recoils_from_its_victim() {
    let wall = r#""wall": (kind: Static, shape: Box(size: (9.0, 9.0, 0.1)), position: (0.0, 0.0, 2.05)),"#;
    for mut bout in Ring::default()
        .body(wall)
        .on_hit("KnockBack(who: Both, distance: 5.0)")
        .bouts()
    {
        bout.land_a_punch().wait(1.0);

        assert_near(bout.position(VICTIM).z, 1.7, 0.02);
        assert_near(bout.position(ATTACKER).z, -5.0, 0.01);
    }
}

#[test]
fn a_strike_topples_its_victim_away_from_the_blow_once_the_freeze_ends() {
    for mut bout in Ring::default()
        .on_hit("Strike(speed: 6.0), Freeze(duration: 0.2)")
        .bouts()
    {
        assert!(!bout.land_a_punch().wait(0.1).character(VICTIM).limp);
        assert!(bout.wait(0.1).character(VICTIM).limp);
        assert_above(bout.wait(1.5).position(VICTIM).z, 1.6, "where the victim lies");
        assert!(!bout.character(ATTACKER).limp);
    }
}

#[test]
fn a_strike_that_does_not_topple_rocks_an_active_ragdoll() {
    let heads = [
        "Strike(speed: 0.0, topples: false)",
        "Strike(speed: 6.0, topples: false)",
    ]
    .map(|strike| {
        let ring = Ring::default().on_hit(strike).set("victim.ragdoll.active.enabled=true");
        let mut bout = ring.bouts().nth(1).unwrap();
        bout.land_a_punch().wait(0.05);
        assert!(!bout.character(VICTIM).limp);

        let head = bout.character(VICTIM).model.rig().skeleton().find("head").unwrap();
        Vec3::from(pose(&bout, VICTIM)[head.index()][3])
    });
    assert_above(heads[0].distance(heads[1]), 0.01, "the head's displacement");
}

#[test]
fn a_rule_sets_a_float_and_a_bool_of_either_side() {
    let actions = r#"SetParameter(who: Attacker, parameter: "anger", value: 3.0), SetParameter(parameter: "bruised")"#;
    for mut bout in Ring::default().on_hit(actions).bouts() {
        bout.land_a_punch();
        let values = |name| ["anger", "bruised"].map(|parameter| bout.character(name).animator.get(parameter).unwrap());

        assert_eq!(values(ATTACKER), [Input::Float(3.0), Input::Bool(false)]);
        assert_eq!(values(VICTIM), [Input::Float(0.0), Input::Bool(true)]);
    }
}

#[test]
fn slow_time_scales_bodies_animation_and_lifts_alike() {
    let platform = r#""platform": (kind: Kinematic, shape: Box(size: (1.0, 1.0, 1.0)), position: (-9.0, 0.0, 0.0)),"#;
    let ring = Ring::default()
        .body(BALL)
        .body(platform)
        .scene(r#"lifts: {"lift": (body: "platform", travel: (0.0, 5.0, 0.0), duration: 3.0)},"#);

    let slowed_bouts = ring.clone().on_hit("SlowTime(scale: 0.25, duration: 0.4)").bouts();
    for (mut slowed, mut plain) in slowed_bouts.zip(ring.bouts()) {
        assert_eq!(slowed.land_a_punch().wait(0.4).world.time_scale(), 0.25);
        plain.land_a_punch().wait(0.1);
        assert_eq!(slowed.wait(0.1).world.time_scale(), 1.0);
        plain.wait(0.1);

        for body in ["ball", "platform"] {
            assert_near(
                body_position(&slowed.world, body)[1],
                body_position(&plain.world, body)[1],
                0.01,
            );
        }
        let joints = pose(&slowed, ATTACKER).into_iter().zip(pose(&plain, ATTACKER));
        let difference = max(joints.map(|(one, other)| Vec3::from(one[3]).distance(other[3].into())));
        assert_below(difference, 1e-3, "the difference between the poses");
    }
}

#[test]
fn a_flash_and_a_squash_die_away_through_a_freeze_and_change_no_hash() {
    let looks = "Flash(color: (1.0, 0.0, 0.0, 0.8), duration: 0.2), Squash(amount: 0.3, duration: 0.2)";
    let plain_bouts = Ring::default().on_hit("Freeze(duration: 0.3)").bouts();
    let flashy_bouts = Ring::default()
        .on_hit(&format!("Freeze(duration: 0.3), {looks}"))
        .bouts();

    for (mut bout, mut plain) in flashy_bouts.zip(plain_bouts) {
        let lengths = |bout: &Bout| {
            bout.character(VICTIM)
                .placement(1.0)
                .map(|axis| Vec3::from(axis).length())
        };
        bout.land_a_punch();
        let [width, height, depth, _] = lengths(&bout);
        assert_near(height, 0.7, 1e-4);
        assert_near(width * height * depth, 1.0, 1e-4);
        assert_eq!(bout.character(VICTIM).flash(1.0), [1.0, 0.0, 0.0, 0.8]);
        assert_eq!(bout.character(ATTACKER).flash(1.0)[3], 0.0);

        assert_near(bout.wait(0.1).character(VICTIM).flash(1.0)[3], 0.4, 1e-3);
        assert_eq!(bout.world.hash(), plain.land_a_punch().wait(0.1).world.hash());
        assert_near(lengths(bout.wait(0.1))[1], 1.0, 1e-4);
    }
}

#[test]
fn a_swords_arc_waits_with_its_frozen_character() {
    let fields = r#"
        effects: {"arc": (waits: true, mount: Bone(character: "attacker", bone: "hand_r"),
            emitters: {"arc": (form: Blade, blade: (base_bone: "forearm_r", tip_bone: "hand_r"),
                duration: Some(0.2), lifetime: (2.0, 2.0), cap: 1000)})},
        rules: {
            "swing": (when: Window(window: "active"), then: [Play(effect: "arc")]),
            "hit": (when: Hit(), then: [Freeze(duration: 0.5)]),
        },"#;
    for mut bout in Ring::default().scene(fields).bouts() {
        let sections = |bout: &Bout| bout.world.effects().next().unwrap().tally.alive;
        let at_the_hit = sections(bout.land_a_punch());
        assert_eq!(sections(bout.wait(0.5)), at_the_hit);
        assert_above(sections(bout.wait(0.3)), at_the_hit + 20, "the sections of the arc");
    }
}
