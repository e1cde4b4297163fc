//! Loading a preset again when a file that stopped it is mended.
//!
//! Bevy watches the files of the last load that succeeded. A file that only a failed load has read is watched here.

use std::collections::HashMap;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoadFailedEvent, AssetLoader, AssetPath, LoadContext};
use bevy::prelude::*;

use super::Preset;
use super::files::beside;
use super::loader::PresetLoader;

/// The bytes of any file.
#[derive(Asset, TypePath)]
pub struct WatchedFile(Vec<u8>);

#[derive(TypePath)]
pub struct WatchedFileLoader;

impl AssetLoader for WatchedFileLoader {
    type Asset = WatchedFile;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(&self, reader: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> std::io::Result<WatchedFile> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(WatchedFile(bytes))
    }
}

/// The files of each preset whose last load failed.
type FailedPresets = HashMap<AssetPath<'static>, Vec<Handle<WatchedFile>>>;

pub fn retry_failed_presets(
    mut failed: Local<FailedPresets>,
    mut failures: MessageReader<AssetLoadFailedEvent<Preset>>,
    mut file_events: MessageReader<AssetEvent<WatchedFile>>,
    watched_files: Res<Assets<WatchedFile>>,
    loader: Res<PresetLoader>,
    assets: Res<AssetServer>,
) {
    if !assets.watching_for_changes() {
        return;
    }

    // Watch the files of each preset that has just failed. Bevy watches the preset's own.
    let mut has_news = file_events.read().count() > 0;
    for AssetLoadFailedEvent { path: preset, .. } in failures.read() {
        let files = loader.files_of(preset).map(|files| files.paths()).unwrap_or_default();
        let paths = files.iter().map(|file| beside(preset, file));
        let watchable =
            paths.filter(|path| path != preset && !path.is_unapproved() && path.path().file_name().is_some());
        failed.insert(preset.clone(), watchable.map(|path| assets.load(path)).collect());
        has_news = true;
    }
    if !has_news {
        return;
    }

    // Try a preset again once any of its files is not as that load saw it.
    let is_changed = |preset: &AssetPath<'static>, handle: &Handle<WatchedFile>| {
        let seen = loader.files_of(preset)?.get(handle.path()?.path())?;
        let WatchedFile(bytes) = watched_files.get(handle)?;
        Some(!seen.is_ok_and(|seen| *seen == **bytes))
    };
    let mended = failed.extract_if(|preset, files| files.iter().any(|file| is_changed(preset, file) == Some(true)));
    for (preset, _) in mended {
        assets.reload(preset);
    }
}
