//! Foot IK through the playground's take, beside the same take without it.

use feelwright_runtime::World;
use feelwright_runtime::animation::PoseScratch;
use glam::Vec3;

use crate::common::{assert_above, assert_below, max, sample};
use crate::stage::{bone_of, sole_gap};

const HERO: &str = "mannequin";
const SIDES: [&str; 2] = ["l", "r"];
const WATCHED: [&str; 5] = ["hips", "shin_l", "shin_r", "foot_l", "foot_r"];

/// The ticks in which the take runs up the stairs.
const STAIR_TICKS: std::ops::Range<usize> = 100..140;

/// No step that a foot makes by itself is as high as this, in metres.
const MAX_STEP_HEIGHT: f32 = 0.09;

/// What is measured at one tick.
struct Sample {
    tick: u64,
    /// Whether the clip has each foot on the floor, while the character stands on something.
    is_down: [bool; 2],
    /// Whether foot IK has lifted each foot for a step of its own.
    is_stepping: [bool; 2],
    gaps: [f32; 2],
    bones: [Vec3; 5],
}

fn play(overrides: &[&str]) -> Vec<Sample> {
    let settings = sample("playground", overrides);
    let take = settings.scene().takes.get("tour").unwrap();
    let mut world = World::new(&settings);
    let mut scratch = PoseScratch::default();

    let mut samples = Vec::new();
    while world.tick() < take.end.into() {
        take.cue(&mut world).unwrap();
        world.step();

        let hero = world.character(HERO).unwrap();
        let skeleton = hero.model.rig().skeleton();
        let rest = skeleton.rest_matrices();
        let animated = hero.animator.joints(1.0, &mut scratch);
        let is_low = |name: String| {
            let joint = skeleton.find(&name).unwrap().index();
            animated[joint][3][1] - rest[joint][3][1] < 0.005
        };
        let gaps = SIDES.map(|side| sole_gap(&world, HERO, side));
        let planted = hero.planted_feet().unwrap_or([true; 2]);
        samples.push(Sample {
            tick: world.tick(),
            is_down: SIDES
                .map(|side| hero.grounded && (is_low(format!("foot_{side}")) || is_low(format!("toe_{side}")))),
            is_stepping: [0, 1].map(|side| !planted[side] && (0.0..MAX_STEP_HEIGHT).contains(&gaps[side])),
            gaps,
            bones: WATCHED.map(|name| bone_of(&world, HERO, name).0),
        });
    }
    samples
}

fn with_foot_ik() -> Vec<Sample> {
    play(&["characters.mannequin.foot_ik.enabled=true"])
}

/// The tick and the gap of each foot that bears weight.
fn planted_gaps(samples: &[Sample]) -> Vec<(u64, f32)> {
    let mut gaps = Vec::new();
    for sample in samples {
        let down = (0..2).filter(|side| sample.is_down[*side] && !sample.is_stepping[*side]);
        gaps.extend(down.map(|side| (sample.tick, sample.gaps[side].abs())));
    }
    gaps
}

/// How far a bone moves in each tick.
fn moves(samples: &[Sample], bone: usize) -> Vec<Vec3> {
    let pairs = samples.windows(2);
    pairs.map(|ticks| ticks[1].bones[bone] - ticks[0].bones[bone]).collect()
}

#[test]
fn soles_are_within_2_cm_of_the_ground() {
    let plain = planted_gaps(&play(&[]));
    let plain_worst = max(plain.iter().map(|(_, gap)| *gap));
    assert_above(plain_worst, 0.1, "the worst gap without foot IK");

    let gaps = planted_gaps(&with_foot_ik());
    let worst = max(gaps.iter().map(|(_, gap)| *gap));
    println!(
        "{worst} m over {} samples, from {plain_worst} m over {}",
        gaps.len(),
        plain.len()
    );
    assert_above(gaps.len(), plain.len() * 85 / 100, "the number of planted feet");
    let off_the_ground: Vec<_> = gaps.into_iter().filter(|(_, gap)| *gap > 0.02).collect();
    assert_eq!(off_the_ground, []);
}

/// A foot that snapped to a stair would move 20 cm further in a tick than its clip moves it.
#[test]
fn no_bone_pops() {
    let plain = play(&[]);
    let placed = with_foot_ik();
    for (index, name) in WATCHED.into_iter().enumerate() {
        let pairs = std::iter::zip(moves(&placed, index), moves(&plain, index));
        let added = max(pairs.map(|(placed, plain)| placed.length() - plain.length()));
        println!("{name}: {added} m");
        assert_below(
            added,
            0.1,
            &format!("the most that is added to a tick's move of {name}"),
        );
    }
}

#[test]
fn the_hips_take_the_stairs_more_smoothly() {
    let worst_jolt = |samples: Vec<Sample>| {
        let on_stairs = &moves(&samples, 0)[STAIR_TICKS];
        max(on_stairs.windows(2).map(|ticks| (ticks[1].y - ticks[0].y).abs()))
    };
    let [plain, placed] = [play(&[]), with_foot_ik()].map(worst_jolt);
    println!("{placed} m, from {plain} m");
    assert_below(placed, plain, "the worst change in the hips' rise from tick to tick");
}
