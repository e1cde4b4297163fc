//! Making a take's pins and leniency follow a renamed item.

use feelwright_params::ParamPath;
use feelwright_runtime::Take;
use feelwright_runtime::tuning::{Anchor, Outcome};

use crate::document::ItemKind;
use crate::document::renaming::renamed_state;

/// Renames an item wherever a take's pins and leniency name it.
pub fn rename_in_notes(take: &mut Take, item: &ParamPath, new_name: &str) {
    let kind = ItemKind::at(item);
    let owner = ItemKind::Character.name_in(item);
    let rename = |text: &mut String, kinds: &[ItemKind]| {
        if kinds.contains(&kind) && text == item.name() {
            new_name.clone_into(text);
        }
    };
    let rename_state = |state: &mut String| {
        if let Some(renamed) = renamed_state(state, item, new_name) {
            *state = renamed;
        }
    };

    for pin in &mut take.pins {
        let is_owners = owner == Some(&pin.character);
        match &mut pin.anchor {
            Anchor::Place(place) => rename(&mut place.body, &[ItemKind::Body]),
            Anchor::State(entry) if is_owners => rename_state(&mut entry.state),
            Anchor::Window(opening) if is_owners => rename(&mut opening.window, &[ItemKind::Window]),
            // No other anchor names anything.
            _ => {}
        }
        rename(&mut pin.character, &[ItemKind::Character]);
    }

    for (name, leniency) in take.leniency.clone().iter() {
        let mut leniency = leniency.clone();
        let is_owners = owner == Some(&leniency.character);
        match &mut leniency.outcome {
            Outcome::LandsOn(platform) => rename(&mut platform.body, &[ItemKind::Body]),
            Outcome::Enters(entry) if is_owners => rename_state(&mut entry.state),
            Outcome::Hits(hit) => rename(&mut hit.victim, &[ItemKind::Body, ItemKind::Character]),
            // That is another character's state.
            _ => {}
        }
        if is_owners || owner.is_none() {
            rename(&mut leniency.button, &[ItemKind::Button, ItemKind::Parameter]);
        }
        rename(&mut leniency.character, &[ItemKind::Character]);
        take.leniency.insert(name, leniency);
    }
}
