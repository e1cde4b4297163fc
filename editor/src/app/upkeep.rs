//! What goes on beside the designer's work: reloading files, and keeping preferences and unsaved edits safe.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, channel};
use std::thread::JoinHandle;

use eframe::egui::{self, Event, ImeEvent};
use feelwright_runtime::Watcher;

use super::dialog::Dialog;
use super::dock::Dock;
use super::recovery::{Orphan, Recovery};
use super::{App, Preferences};
use crate::project::Reread;
use crate::theme::{self, SystemFonts};

pub struct Upkeep {
    watcher: Option<Watcher>,
    watched: Vec<PathBuf>,
    touched: Receiver<Vec<PathBuf>>,
    rereading: Option<JoinHandle<Reread>>,
    pub recovery: Option<Recovery>,
    /// Where preferences are kept, and what is there.
    stored: Option<(PathBuf, Preferences)>,
    fonts: SystemFonts,
    /// Of the project, when it was last seen to.
    revision: u64,
}

impl Upkeep {
    /// Returns what it must do without, too.
    pub fn new(context: &egui::Context, home: Option<PathBuf>) -> (Self, Preferences, String) {
        let ((sender, touched), waker) = (channel(), context.clone());
        let watcher = Watcher::new(move |files| {
            _ = sender.send(files);
            waker.request_repaint();
            None
        });
        let read = home.as_deref().map(Preferences::read).transpose();
        let lacks = [
            watcher
                .as_ref()
                .err()
                .map(|error| format!("Changed files will not be reloaded: {error}")),
            read.as_ref().err().map(ToString::to_string),
        ];
        let (recovery, stored) = (home.as_deref().map(Recovery::new), home.zip(read.ok().flatten()));
        let preferences = stored.as_ref().map(|(_, it)| it.clone()).unwrap_or_default();
        let upkeep = Self {
            watcher: watcher.ok(),
            watched: Vec::new(),
            touched,
            rereading: None,
            recovery,
            stored,
            fonts: SystemFonts::default(),
            revision: 0,
        };
        (
            upkeep,
            preferences,
            lacks.into_iter().flatten().collect::<Vec<_>>().join(". "),
        )
    }

    /// What is being read for one project means nothing to the next.
    pub fn forget_files(&mut self) {
        (self.rereading, self.watched) = (None, Vec::new());
        self.watcher.iter().for_each(|it| it.watch(Vec::new()));
    }
}

impl App {
    pub(super) fn keep_up(&mut self) {
        self.reload();
        if self.upkeep.revision != self.project.revision() {
            self.upkeep.revision = self.project.revision();
            let Upkeep {
                watcher,
                watched,
                recovery,
                fonts,
                ..
            } = &mut self.upkeep;
            let files = self.project.watched();
            if *watched != files {
                watcher.iter().for_each(|it| it.watch(files.clone()));
                files
                    .iter()
                    .for_each(|it| fonts.provide_for(&self.context, &it.to_string_lossy()));
                *watched = files;
            }
            self.project
                .texts()
                .for_each(|text| fonts.provide_for(&self.context, text));
            self.project
                .scene()
                .characters
                .names()
                .flat_map(|it| self.project.clips(it))
                .for_each(|it| fonts.provide_for(&self.context, it));
            let mut unsaved = self.project.unsaved().filter(|_| !self.may_close);
            unsaved.iter_mut().for_each(|it| {
                it.take = self
                    .simulation
                    .take()
                    .filter(|_| self.simulation.take_name().is_none())
                    .cloned()
            });
            recovery
                .iter()
                .zip([unsaved])
                .for_each(|(recovery, unsaved)| recovery.keep(unsaved));
        }
        for event in self.context.input(|input| input.events.clone()) {
            if let Event::Text(text)
            | Event::Paste(text)
            | Event::Ime(ImeEvent::Commit(text) | ImeEvent::Preedit { text, .. }) = event
            {
                self.upkeep.fonts.provide_for(&self.context, &text);
            }
        }
        if let Some(problem) = self
            .upkeep
            .recovery
            .as_ref()
            .and_then(|it| it.failures.try_iter().last())
        {
            self.status = format!("Unsaved work would not survive a crash: {problem}");
        }
        if let Some(file) = self.project.conflict().filter(|_| self.dialog.is_none()) {
            self.dialog = Some(Dialog::Conflict(file.to_owned()));
            self.context.request_repaint();
        }
        if !self.context.input(|input| input.pointer.any_down()) {
            self.store_preferences();
        }
    }

    fn reload(&mut self) {
        // Not in the middle of a gesture, which it would split.
        let is_ready =
            |it: &mut JoinHandle<_>| it.is_finished() && !self.context.input(|input| input.pointer.any_down());
        if let Some(Ok(reread)) = self.upkeep.rereading.take_if(is_ready).map(JoinHandle::join) {
            let names = self.project.absorb(reread);
            if !names.is_empty() {
                self.status = format!("Reloaded {}", names.join(", "));
                self.follow_project();
                self.simulation.reload(self.project.settings());
            }
            self.context.request_repaint();
        }
        if self.upkeep.rereading.is_some() {
            return self.context.request_repaint_after_secs(0.02);
        }
        let touched: std::collections::BTreeSet<_> = self.upkeep.touched.try_iter().flatten().collect();
        if !touched.is_empty() {
            let loader = self.project.loader();
            self.upkeep.rereading = Some(std::thread::spawn(move || {
                Reread::new(loader, touched.into_iter().collect())
            }));
            self.context.request_repaint();
        }
    }

    /// What was read before a save would look like another program's change after it.
    pub(super) fn reread_afresh(&mut self) {
        if let Some(Ok(reread)) = self.upkeep.rereading.take().map(JoinHandle::join) {
            self.project.absorb(reread);
        }
    }

    fn store_preferences(&mut self) {
        match Dock::of(&self.tiles).filter(|it| *it != self.arrangement.dock()) {
            Some(dock) => _ = self.preferences.layouts.insert(self.arrangement, dock),
            None => _ = self.preferences.layouts.remove(&self.arrangement),
        }
        if let Some((home, stored)) = self.upkeep.stored.as_mut().filter(|(_, it)| *it != self.preferences) {
            stored.clone_from(&self.preferences);
            stored
                .write(home)
                .err()
                .into_iter()
                .for_each(|problem| self.status = problem.to_string());
        }
    }

    pub(super) fn wear_preferences(&mut self) {
        theme::wear(&self.context, self.preferences.theme);
        self.preferences.scale = (self.preferences.scale.clamp(0.6, 3.0) * 10.0).round() / 10.0;
        self.context.set_zoom_factor(self.preferences.scale);
    }

    pub(super) fn recover(&mut self, orphan: Orphan) {
        match orphan.rescue.project() {
            Ok(project) => {
                (self.project, self.status) = (project, "Recovered unsaved work".to_owned());
                self.arrive();
                self.keep_up();
                orphan.discard();
            }
            Err(problem) => self.fail("That work cannot be recovered now, and is kept for later", &problem),
        }
    }
}
