//! Hot reload, for a running game.

use std::path::Path;
use std::sync::mpsc::{Receiver, channel};

use feelwright_params::{Disk, Problem};

use crate::{Loader, Problems, Settings, Watcher, World};

/// Loads a scene again, on a thread of its own, whenever one of its presets, models or images is saved.
#[derive(Debug)]
pub struct HotReload {
    loads: Receiver<Result<Settings, Problems>>,
    _watcher: Watcher,
}

impl HotReload {
    /// Loads a scene from the file system, and starts to watch all that it refers to.
    pub fn load(scene: impl AsRef<Path>) -> Result<(Settings, Self), Problems> {
        let (scene, mut loader, (sender, loads)) = (scene.as_ref().to_owned(), Loader::new(Disk), channel());
        let load = |loader: &mut Loader, scene: &Path| {
            loader
                .open(scene)
                .map_err(Problems::from)
                .and_then(|it| loader.settings(&it))
        };
        let (settings, files, name) = (load(&mut loader, &scene)?, loader.files(), scene.clone());
        let watcher = Watcher::new(move |touched| {
            let outcomes: Vec<_> = touched.iter().map(|file| loader.reread(file)).collect();
            if outcomes.contains(&Ok(true)) {
                _ = sender.send(load(&mut loader, &scene));
            }
            let unusable: Vec<_> = outcomes.into_iter().filter_map(Result::err).collect();
            if !unusable.is_empty() {
                _ = sender.send(Err(Problems(unusable)));
            }
            Some(loader.files())
        });
        let watcher =
            watcher.map_err(|error| Problem::in_file(&name, format!("cannot be watched for changes: {error}")))?;
        watcher.watch(files);
        Ok((
            settings,
            Self {
                loads,
                _watcher: watcher,
            },
        ))
    }

    /// Call it between ticks. It applies whatever has been loaded since, and returns whether there was anything.
    /// After an error the world carries on with the last good version of that file.
    pub fn update(&self, world: &mut World) -> Result<bool, Problems> {
        let mut has_applied = false;
        for load in self.loads.try_iter() {
            world.apply(&load?);
            has_applied = true;
        }
        Ok(has_applied)
    }
}
