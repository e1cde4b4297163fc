//! New hitboxes, hurtboxes, warps and windows, and the rule that a new hit starts with.

use feelwright_runtime::RuleAction;
use feelwright_runtime::animation::ClipWindow;
use feelwright_runtime::hits::{Flash, Freeze, Hitbox, Hurtbox, KnockBack, Warp};

use super::NewItem;
use crate::document::Project;
use crate::util::with;

/// A hitbox on each bone, live in the first of the character's windows.
pub fn hitboxes(project: &Project, character: &str) -> Vec<NewItem> {
    let Some(&window) = windows_of(project, character).first() else {
        return Vec::new();
    };
    let on = |bone: &str| {
        let hitbox = with!(Hitbox {
            bone: bone.to_owned(),
            window: window.to_owned()
        });
        NewItem::new(&format!("On {bone}"), bone, &hitbox)
    };
    bones_of(project, character).into_iter().map(on).collect()
}

pub fn hurtboxes(project: &Project, character: &str) -> Vec<NewItem> {
    let on = |bone: &str| NewItem::new(&format!("On {bone}"), bone, &with!(Hurtbox { bone: bone.to_owned() }));
    bones_of(project, character).into_iter().map(on).collect()
}

/// A warp for each of the character's windows.
pub fn warps(project: &Project, character: &str) -> Vec<NewItem> {
    let during = |window: &str| {
        NewItem::new(
            &format!("During {window}"),
            window,
            &with!(Warp {
                window: window.to_owned()
            }),
        )
    };
    windows_of(project, character).into_iter().map(during).collect()
}

pub fn window() -> NewItem {
    NewItem::new("A window", "window", &ClipWindow::default())
}

/// The actions that make any hit felt, and that need nothing else in the scene.
pub fn first_reactions() -> Vec<RuleAction> {
    vec![
        RuleAction::Freeze(Freeze::default()),
        RuleAction::Flash(Flash::default()),
        RuleAction::KnockBack(KnockBack::default()),
    ]
}

/// Every node of the model, since a weapon is often one that moves no skin.
pub(super) fn bones_of<'a>(project: &'a Project, character: &str) -> Vec<&'a str> {
    let Some(model) = project.model(character) else {
        return Vec::new();
    };
    let skeleton = model.rig().skeleton();
    skeleton.joints().map(|joint| skeleton.name(joint)).collect()
}

fn windows_of<'a>(project: &'a Project, character: &str) -> Vec<&'a str> {
    let character = project.scene().characters.get(character);
    let mut names: Vec<_> = character
        .into_iter()
        .flat_map(|character| character.graph.window_names())
        .collect();
    names.sort_unstable();
    names.dedup();
    names
}
