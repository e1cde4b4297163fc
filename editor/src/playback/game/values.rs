//! Keeping a game's values the same as those of the scene that is open.
//!
//! Each edit is sent as its differences from the one before. Whenever the game's values change in any other way, as
//! when it connects, restarts, reloads its files or refuses an edit, it sends them all as a new *edition*.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use feelwright_runtime::Settings;
use feelwright_runtime::link_protocol::{Keyframe, PlayedValues, ToGame, ValueChange};

use crate::document::ItemKind;
use crate::io::paths;

/// The scene that the editor has open.
#[derive(Clone, Copy)]
pub struct OpenScene<'a> {
    pub file: &'a Path,
    pub settings: &'a Settings,
}

#[derive(Default)]
pub enum Fit {
    /// The game has not said yet what it runs.
    #[default]
    Unknown,
    SameScene,
    /// Holds a sentence that says how they differ.
    OtherScene(String),
}

#[derive(Default)]
pub struct ValueSync {
    /// The keyframe that began the latest edition.
    edition: Option<Arc<Keyframe>>,
    /// The game's values once it has every edit that was sent. It is `None` until the edition's have been read.
    game_values: Option<PlayedValues>,
    fit: Fit,
    /// Whether the fit is that of the latest edition and of the open scene.
    is_fit_current: bool,
    /// The scene's file that the game has been given values from, on this connection.
    tuned_file: Option<PathBuf>,
    /// The settings that were last compared with the game's values.
    compared: Option<Settings>,
    last_sent: Vec<ValueChange>,
    refusal: Option<String>,
}

impl ValueSync {
    pub fn fit(&self) -> &Fit {
        &self.fit
    }

    /// Why the game does not have the editor's values, if it has refused them.
    pub fn refusal(&self) -> Option<&str> {
        self.refusal.as_deref()
    }

    pub fn note_keyframe(&mut self, keyframe: Arc<Keyframe>) {
        let Some(edition) = &keyframe.edition else { return };
        self.refusal.clone_from(&edition.refusal);
        self.edition = Some(keyframe);
        self.game_values = None;
        self.is_fit_current = false;
    }

    /// Has the fit found again, for another scene that has been opened.
    pub fn forget_scene(&mut self) {
        self.fit = Fit::Unknown;
        self.is_fit_current = false;
    }

    /// The edit that gives the game a scene's values, if it runs that scene and lacks any.
    pub fn next_edit(&mut self, scene: Option<OpenScene>) -> Option<ToGame> {
        let keyframe = self.edition.clone()?;
        let Some(scene) = scene else {
            self.fit = Fit::OtherScene("No scene is open.".to_owned());
            return None;
        };
        if !self.is_fit_current {
            self.is_fit_current = true;
            self.compared = None;
            self.fit = self
                .find_fit(&keyframe, scene)
                .map_or_else(Fit::OtherScene, |()| Fit::SameScene);
        }

        if !matches!(self.fit, Fit::SameScene) {
            return None;
        }
        self.tuned_file = Some(scene.file.to_owned());

        // Comparing is slow, so it waits for new settings.
        let is_known = |compared: &Settings| std::ptr::eq(compared.scene(), scene.settings.scene());
        if self.compared.as_ref().is_some_and(is_known) {
            return None;
        }
        self.compared = Some(scene.settings.clone());
        let values = PlayedValues::of(scene.settings.scene());
        let changes = self.game_values.as_ref()?.changes_to(&values);

        // What the game has just refused would be refused again.
        if self.refusal.is_some() && changes == self.last_sent {
            return None;
        }
        self.refusal = None;
        if changes.is_empty() {
            return None;
        }
        self.game_values = Some(values);
        self.last_sent.clone_from(&changes);
        let edition = keyframe.edition.as_ref()?.number;
        Some(ToGame::Edit { edition, changes })
    }

    /// Reads the game's values with a scene's files in place of its own, and says why they are not that scene's.
    fn find_fit(&mut self, keyframe: &Keyframe, scene: OpenScene) -> Result<(), String> {
        let sent = self.game_values.as_ref().map(PlayedValues::to_changes);
        let read = PlayedValues::from_changes(sent.as_ref().unwrap_or(&keyframe.values), scene.settings);
        let read = read.map_err(|cause| format!("The game's values cannot be read here ({cause})."))?;
        let game_values = self.game_values.insert(read);

        // A game may run an export, which is in another folder under the same name.
        let name = &keyframe.scene_name;
        if !name.is_empty() && !name.eq_ignore_ascii_case(&paths::file_name(scene.file)) {
            return Err(format!("The game runs {name}."));
        }

        // Many projects have a scene.ron, and a look at another of them must not change the game.
        let is_namesake = |tuned: &&PathBuf| *tuned != scene.file && tuned.file_name() == scene.file.file_name();
        if let Some(tuned) = self.tuned_file.as_ref().filter(is_namesake) {
            return Err(format!(
                "Until it is restarted, the game is tuned from {}.",
                tuned.display()
            ));
        }

        // A scene that is a few edits older still has most of the same items.
        let values = PlayedValues::of(scene.settings.scene());
        let [games, ours] = [&*game_values, &values].map(item_names);
        let is_alike = games == ours || 2 * games.intersection(&ours).count() > games.len().max(ours.len());
        if is_alike {
            Ok(())
        } else {
            Err("The game runs a scene of this name, but with other bodies, characters and effects.".to_owned())
        }
    }
}

fn item_names(values: &PlayedValues) -> BTreeSet<(&'static str, &str)> {
    let mut names = BTreeSet::new();
    for list in [ItemKind::Body, ItemKind::Character, ItemKind::Effect].map(ItemKind::key) {
        names.extend(values.names_in(list).into_iter().map(|name| (list, name)));
    }
    names
}
