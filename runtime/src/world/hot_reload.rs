//! Hot reload, for a running game.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};

use feelwright_params::{Disk, Problem};

use super::World;
use crate::build::Settings;
use crate::load::{Loader, Problems, Watcher};

/// Loads a scene again, on a thread of its own, whenever one of its presets, models, images or sounds is saved.
#[derive(Debug)]
pub struct HotReload {
    reloads: Receiver<Result<Settings, Problems>>,
    /// Dropping it ends the thread.
    _watcher: Watcher,
}

impl HotReload {
    /// Loads a scene from the file system, and starts to watch all that it refers to.
    pub fn load(scene: impl AsRef<Path>) -> Result<(Settings, Self), Problems> {
        let scene = scene.as_ref();
        let mut loader = Loader::new(Disk);
        let settings = loader.load_settings(scene)?;
        let files = loader.files();

        // The loader moves to the watcher's thread. An edit may make the scene refer to other files.
        let (sender, reloads) = channel();
        let mut reloader = Reloader {
            loader,
            scene: scene.to_owned(),
            sender,
        };
        let watcher = Watcher::new(move |touched| {
            reloader.reload(&touched);
            Some(reloader.loader.files())
        })
        .map_err(|error| Problem::in_file(scene, format!("cannot be watched for changes: {error}")))?;
        watcher.watch(files);

        Ok((
            settings,
            Self {
                reloads,
                _watcher: watcher,
            },
        ))
    }

    /// Applies whatever has been loaded since the last call, and returns whether there was anything. Call it between
    /// ticks. After an error, the world carries on with the last good version of that file.
    pub fn update(&self, world: &mut World) -> Result<bool, Problems> {
        let mut has_applied = false;
        for reload in self.reloads.try_iter() {
            world.apply(&reload?);
            has_applied = true;
        }
        Ok(has_applied)
    }
}

/// The half of a hot reload that lives on the watcher's thread.
struct Reloader {
    loader: Loader,
    scene: PathBuf,
    sender: Sender<Result<Settings, Problems>>,
}

impl Reloader {
    fn reload(&mut self, touched: &[PathBuf]) {
        let mut has_changed = false;
        let mut problems = Vec::new();
        for file in touched {
            match self.loader.reread(file) {
                Ok(is_different) => has_changed |= is_different,
                Err(problem) => problems.push(problem),
            }
        }

        // One bad file does not hold up the good ones. Sending fails only once the game has dropped its end.
        if has_changed {
            _ = self.sender.send(self.loader.load_settings(&self.scene));
        }
        if !problems.is_empty() {
            _ = self.sender.send(Err(Problems(problems)));
        }
    }
}
