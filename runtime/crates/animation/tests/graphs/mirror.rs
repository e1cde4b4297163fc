//! Mirrored clips.

use feelwright_animation::{Animator, BodyPart, Foot, PoseScratch};
use feelwright_math::{Vec3, vec3};

use crate::figures::{Build, PLAIN, UNREAL};
use crate::support::*;

#[test]
fn a_mirrored_clip_is_the_reflection_with_its_root_motion_and_its_feet() {
    let builds = [
        (0.0, None, vec3(-1.0, 1.0, 1.0)),
        (180.0, Some(1), vec3(-1.0, 1.0, 1.0)),
        (90.0, Some(2), vec3(1.0, 1.0, -1.0)),
    ];
    for (facing, axes, flip) in builds {
        let rig = Build {
            naming: UNREAL,
            facing,
            axes,
            droop: 30.0,
            ..PLAIN
        }
        .dancer();
        let [mut plain, mut mirrored] = [false, true].map(|mirror| {
            let feet = "feet: [(foot: Left, time: 0.1), (foot: Right, time: 0.6)]";
            let clips = format!(r#"clips: {{"dance": (mirror: {mirror}, root_motion: (x: true, z: true), {feet})}}"#);
            let state = state_with_clip_node(r#"clip: "dance", sync: false"#);
            Animator::new(&compile_on(&rig, &format!(r#"states: {{"only": {state}}}, {clips}"#)).unwrap())
        });

        let mut feet = Vec::new();
        for _ in 0..50 {
            plain.step(TICK);
            mirrored.step(TICK);
            feet.extend(
                plain
                    .footfalls()
                    .iter()
                    .copied()
                    .zip(mirrored.footfalls().iter().copied()),
            );
            assert_all_near(
                mirrored.travel().offset,
                Vec3::from(plain.travel().offset).scale(flip).into(),
            );

            let at = |animator: &Animator, part| {
                animator.joints(1.0, &mut PoseScratch::default())[rig.humanoid().joint(part).unwrap().index()][3]
            };
            for part in BodyPart::ALL {
                assert_all_near(
                    at(&mirrored, *part),
                    Vec3::from(at(&plain, part.opposite())).scale(flip).into(),
                );
            }
        }
        assert_eq!(feet, [(Foot::Left, Foot::Right), (Foot::Right, Foot::Left)]);
    }
}
