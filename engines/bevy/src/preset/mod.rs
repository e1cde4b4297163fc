//! Presets as assets.

mod files;
mod loader;
mod retry;

use bevy::prelude::*;
use feelwright_runtime::Settings;
use feelwright_runtime::params::{Declared, Value};

use self::loader::PresetLoader;
use self::retry::{WatchedFile, WatchedFileLoader};

/// A preset of any kind, with all that it refers to. A scene is ready to run.
///
/// Load one by its type, as in `assets.load::<Preset>("scene.ron")`. A failed load names each problem's file, line and
/// column. With Bevy's `file_watcher`, saving any of its files loads it again, and only that file is parsed again.
#[derive(Asset, Clone, Debug, TypePath)]
pub struct Preset {
    /// The name of the preset's type.
    type_name: &'static str,
    values: Value,
    settings: Option<Settings>,
    /// The glTF files that a scene draws.
    #[dependency]
    models: Vec<UntypedHandle>,
}

impl Preset {
    /// The settings to run, if the preset is a scene.
    pub fn settings(&self) -> Option<&Settings> {
        self.settings.as_ref()
    }

    /// The preset's values as their own type, such as a `Take` or a `Material`, or `None` if they are of another.
    pub fn get<T: Declared>(&self) -> Option<T> {
        (self.type_name == T::record().name).then(|| T::from_value(&self.values))?
    }

    pub(crate) fn type_name(&self) -> &'static str {
        self.type_name
    }
}

pub fn plugin(app: &mut App) {
    let loader = PresetLoader::default();
    app.init_asset::<Preset>()
        .init_asset::<WatchedFile>()
        .insert_resource(loader.clone())
        .register_asset_loader(loader)
        .register_asset_loader(WatchedFileLoader)
        .add_systems(PreUpdate, retry::retry_failed_presets);
}

/// Has scenes depend on the glTF files that they draw. Without it, Bevy need not be able to load those.
#[cfg(feature = "render")]
pub fn load_models_with_scenes(app: &mut App) {
    app.world().resource::<PresetLoader>().load_models();
}
