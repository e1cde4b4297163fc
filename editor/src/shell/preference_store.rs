//! Keeping the preferences in effect, and on disk.

use std::path::{Path, PathBuf};

use eframe::egui::Context;
use feelwright_params::Problem;

use crate::ui::{Preferences, theme};

/// The current preferences, and what their file holds. The default one has no file.
#[derive(Default)]
pub struct PreferenceStore {
    current: Preferences,
    file: Option<StoredPreferences>,
}

struct StoredPreferences {
    home: PathBuf,
    contents: Preferences,
}

impl PreferenceStore {
    pub fn open(home: &Path) -> Result<Self, Problem> {
        let contents = Preferences::read(home)?;
        Ok(Self {
            current: contents.clone(),
            file: Some(StoredPreferences {
                home: home.to_owned(),
                contents,
            }),
        })
    }

    pub fn get(&self) -> &Preferences {
        &self.current
    }

    /// After changing the theme or the scale, call [`Self::apply_appearance`].
    pub fn get_mut(&mut self) -> &mut Preferences {
        &mut self.current
    }

    /// Puts the theme and the interface's scale into effect. The scale is kept to tenths between 0.6 and 3.
    pub fn apply_appearance(&mut self, ctx: &Context) {
        theme::apply(ctx, self.current.theme);
        self.current.scale = (self.current.scale.clamp(0.6, 3.0) * 10.0).round() / 10.0;
        ctx.set_zoom_factor(self.current.scale);
    }

    /// Writes the preferences, if they differ from what was last written. A failed write is not tried again.
    pub fn save_if_changed(&mut self) -> Result<(), Problem> {
        match &mut self.file {
            Some(file) if file.contents != self.current => {
                file.contents.clone_from(&self.current);
                file.contents.write(&file.home)
            }
            Some(_) | None => Ok(()),
        }
    }
}
