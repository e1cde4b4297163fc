//! What typed phrases are read as.

use feelwright_runtime::animation::State;
use feelwright_runtime::physics::Body;
use feelwright_runtime::tuning::Leniency;
use feelwright_runtime::{Character, Take};

use super::*;
use crate::util::with;

/// Each target of a phrase as its metric and its goal, or the error.
fn read(phrase: &str) -> Result<Vec<String>, String> {
    let mut scene = Scene::default();
    for name in ["crate", "crate 2", "grenade"] {
        scene.bodies.insert(name, Body::default());
    }
    let mut air = State::default();
    air.states.insert("Land", State::default());
    let mut hero = Character::default();
    hero.graph.states.insert("Air", air);
    for name in ["Dodge", "DodgeBack", "Attack", "Attack 2", "Jump"] {
        hero.graph.states.insert(name, State::default());
    }
    scene.characters.insert("hero", hero);
    let mut take = Take::default();
    take.leniency.insert(
        "chasm",
        with!(Leniency {
            character: "hero".to_owned()
        }),
    );
    take.leniency.insert(
        "gap",
        with!(Leniency {
            character: "hero".to_owned()
        }),
    );
    scene.takes.insert("take", take);

    let describe = |target: &Target| {
        let id = MetricId::parse(&target.metric, &scene).unwrap();
        format!("{}: {} {}", id.subject, id.label(), id.goal(target))
    };
    Ok(parse_target_phrase(phrase, &scene, &["crate"])?
        .iter()
        .map(describe)
        .collect())
}

#[test]
fn each_number_makes_a_target() {
    let both = [
        "grenade: Distance to rest at most 6 m",
        "grenade: Time to rest at most 2.5 s",
    ];
    for phrase in [
        "grenade at rest within 6 m and 2.5 s",
        "Grenade at rest within 6m, 2.5 seconds.",
        "grenade comes to rest within 6 m in 2.5 s",
    ] {
        assert_eq!(read(phrase).unwrap(), both, "{phrase}");
    }
    assert_eq!(
        read("crate 2 rebound at least 1 m and at most 2 m").unwrap(),
        [
            "crate 2: Rebound height at least 1 m",
            "crate 2: Rebound height at most 2 m"
        ]
    );
}

#[test]
fn a_name_is_matched_whole() {
    for (phrase, target) in [
        ("dodge within 6 ticks", "hero: Ticks to Dodge at most 6 ticks"),
        ("dodge back within 6 ticks", "hero: Ticks to DodgeBack at most 6 ticks"),
        ("attack 2 ticks", "hero: Ticks to Attack 2 ticks"),
        ("attack 2 in 3 ticks", "hero: Ticks to Attack 2 3 ticks"),
        ("land in 3 ticks", "hero: Ticks to Air/Land 3 ticks"),
        ("camera off screen under 0.5 s", "camera: Time off screen at most 0.5 s"),
        (
            "camera acceleration under 40 m/s2",
            "camera: Peak acceleration at most 40 m/s²",
        ),
        ("jumps 2 m", "hero: Jump height 2 m"),
        ("wall jump 1.5 m", "hero: Wall jump height 1.5 m"),
        ("sprint at 8m/s", "hero: Sprint speed 8 m/s"),
        ("gap at least 6 m", "hero: Widest gap at least 6 m"),
        (
            "attack startup at most 8 frames",
            "hero: Startup of Attack at most 8 ticks",
        ),
        ("rebound 2", "crate: Rebound height 2 m"),
    ] {
        assert_eq!(read(phrase).unwrap(), [target], "{phrase}");
    }
}

#[test]
fn a_phrase_can_cover_every_occurrence() {
    for (phrase, target) in [
        (
            "every dodge within 6 ticks",
            "hero: Worst ticks to Dodge at most 6 ticks",
        ),
        ("worst jump at least 1 m", "hero: Worst jump height at least 1 m"),
        ("each jump under 2 m", "hero: Greatest jump height at most 2 m"),
        ("average air time 0.6 s", "hero: Mean air time 0.6 s"),
        ("highest ledge 2 m", "hero: Highest ledge 2 m"),
        ("dodge 6 times", "hero: Ticks to Dodge count 6"),
        ("no lost presses", "hero: Lost presses at most 0"),
        ("no missed jumps", "hero: Worst jump shortfall at most 0 m"),
        (
            "every jump clears at least 0.2 m",
            "hero: Worst jump clearance at least 0.2 m",
        ),
        ("grenade bounces 2 times", "grenade: Bounces 2"),
        ("bounce twice", "crate: Bounces 2"),
        ("grenade never bounces", "grenade: Bounces at most 0"),
        ("gap window at least 6 frames", "hero: Leniency of gap at least 6 ticks"),
        (
            "chasm leniency at least 6 ticks",
            "hero: Leniency of chasm at least 6 ticks",
        ),
    ] {
        assert_eq!(read(phrase).unwrap(), [target], "{phrase}");
    }
    assert_eq!(
        read("every dash 3 m").unwrap(),
        [
            "hero: Worst dash distance at least 3 m",
            "hero: Greatest dash distance at most 3 m"
        ]
    );
}

#[test]
fn words_that_play_no_part_are_reported() {
    for (phrase, complaint) in [
        ("granade at rest within 6 m", "`granade` was not understood"),
        ("rebound no more than 1 m", "`no` was not understood"),
        ("at rest within 600 ms", "`ms` was not understood"),
        ("rebound over under 1 m", "`under` was not understood"),
        ("rebound 1 m and at rest", "needs a number"),
        ("worst lost presses 2", "`worst` was not understood"),
        ("", "needs a number"),
        ("dod within 6 ticks", "no metric"),
    ] {
        let error = read(phrase).unwrap_err();
        assert!(error.contains(complaint), "{phrase}: {error}");
    }
}
