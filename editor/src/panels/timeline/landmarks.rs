//! Finding the next or the previous press, event, difference from the ghost, or bookmark.

use super::editing::{Picked, PickedHold};
use crate::document::take::{Control, holds_of};
use crate::ui::{Landmark, PanelContext, Way};

/// The nearest landmark on one side of a tick, with what to pick there. Presses and states are those of some characters.
pub fn find(
    context: &PanelContext,
    characters: &[String],
    landmark: Landmark,
    way: Way,
    from: u64,
) -> Option<(u64, Option<Picked>)> {
    let all = all(context, characters, landmark).into_iter();
    match way {
        Way::Next => all.filter(|(tick, _)| *tick > from).min_by_key(|(tick, _)| *tick),
        Way::Previous => all.filter(|(tick, _)| *tick < from).max_by_key(|(tick, _)| *tick),
    }
}

fn all(context: &PanelContext, characters: &[String], landmark: Landmark) -> Vec<(u64, Option<Picked>)> {
    let take = context.simulation.played_take();
    let mut found = Vec::new();
    match landmark {
        Landmark::Press => {
            for character in characters {
                let controls = holds_of(take, character).into_iter();
                for (control, holds) in controls.filter(|(control, _)| *control != Control::Stick) {
                    for (index, hold) in holds.iter().enumerate() {
                        let picked = PickedHold {
                            character: character.clone(),
                            control: control.clone(),
                            index,
                        };
                        found.push((hold.start.into(), Some(Picked::Hold(picked))));
                    }
                }
            }
        }
        Landmark::Event => {
            let log = context.event_log();
            let entries = log
                .state_entries
                .iter()
                .filter(|entry| characters.contains(&entry.character));
            found.extend(entries.map(|entry| (entry.tick, None)));
            found.extend(log.events.iter().chain(log.rules.iter()).map(|line| (line.tick, None)));

            // Without characters, contacts are most of what happens.
            let contacts = log.contacts.iter().filter(|_| characters.is_empty());
            found.extend(contacts.map(|line| (line.tick, None)));
        }
        Landmark::Difference => {
            if let Some((run, ghost)) = context.analyses.latest().zip(context.analyses.ghost()) {
                found.extend(run.differences(ghost).into_iter().map(|tick| (tick, None)));
            }
        }
        Landmark::Bookmark => {
            for (index, bookmark) in take.bookmarks.iter().enumerate() {
                found.push((bookmark.tick.into(), Some(Picked::Bookmark(index))));
            }
        }
    }
    found
}
