//! The `fighter` sample's take shows what the manual says that it does.

use feelwright_runtime::{Event, World};

use crate::common::sample;

#[test]
fn the_duel_has_a_combo_a_dodge_cancel_a_flinch_and_a_knock_down() {
    let settings = sample("fighter", &[]);
    let take = settings.scene().takes.get("duel").unwrap();
    let mut world = World::new(&settings);

    let mut blows = Vec::new();
    let mut changes = Vec::new();
    for _ in 0..take.end {
        take.cue(&mut world).unwrap();
        world.step();
        for event in world.events().iter().chain(world.graph_events()) {
            match event {
                Event::Hit(hit) => {
                    let victim = world.character(&hit.victim).unwrap();
                    assert!(victim.flash(1.0)[3] > 0.0);
                    assert_eq!(victim.animator.state(), Some("Stagger"));
                    blows.push(format!("{} {}", hit.character, hit.clip));
                }
                Event::StateChanged(change) => {
                    changes.push(format!("{}: {} to {}", change.character, change.from, change.to));
                }
                Event::Knocked(knocked) => blows.push(format!("{} falls", knocked.character)),
                _ => {}
            }
        }
    }

    assert_eq!(
        blows,
        [
            "fighter Jab",
            "rival Jab",
            "fighter Jab",
            "fighter Attack",
            "fighter Uppercut",
            "rival falls"
        ]
    );
    for expected in ["rival: Combo/Jab to Roll", "rival: Rise from back to Move"] {
        assert!(changes.iter().any(|change| change == expected), "{changes:#?}");
    }
}
