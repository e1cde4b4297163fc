//! Keeping the work in the background in step with the project: reloads, autosave, preferences and fonts.

use eframe::egui::{Event, ImeEvent};

use super::App;
use crate::shell::dialog::Dialog;
use crate::shell::failure::Failure;

impl App {
    /// Reloads changed files, and keeps unsaved edits and preferences safe.
    pub(super) fn update_background_work(&mut self) {
        // A reload in the middle of a drag would split its undo step, so it waits for the pointer.
        if !self.is_pointer_down()
            && let Some(reloaded) = self.file_watch.take_reloaded()
        {
            let names = self.state.apply_reload(reloaded);
            if !names.is_empty() {
                self.status = format!("Reloaded {}", names.join(", "));
            }
            self.ctx.request_repaint();

            // Reading a converted model tells which sources to watch.
            self.file_watch.watch(self.state.project().watched());
        }
        self.file_watch.read_changed_files(self.state.project());
        self.reimport_stale_model();

        self.follow_revision();
        self.provide_fonts_for_typing();
        if let Some(problem) = self.autosave.take_failure() {
            self.status = format!("Unsaved work would not survive a crash: {problem}");
        }

        self.report_panic();

        // Merge or ask about a file that was changed on both sides, once no other dialog is in the way.
        if self.dialog.is_none() && self.state.project().conflict().is_some() {
            self.dialog = self.merge_conflicts();
            self.ctx.request_repaint();
        }

        // Dragging a splitter changes the preferences in every frame, so they wait for the pointer too.
        if !self.is_pointer_down() {
            self.layout.store_in(self.preferences.get_mut());
            if let Err(problem) = self.preferences.save_if_changed() {
                self.status = problem.to_string();
            }
        }
    }

    /// Tells of a panic on a background thread, once no dialog or task is in the way.
    fn report_panic(&mut self) {
        if self.dialog.is_some() || self.task.is_some() {
            return;
        }
        let Some(message) = self.waker.take_panic() else { return };

        // A fault may come back with every edit, and must not keep the designer from mending or saving the scene.
        self.status = format!("Background work stopped on a fault: {message}");
        if self.shown_panics.insert(message.clone()) {
            let cause = format!(
                "This is a fault in Feelwright: {message}. Your edits and your take are kept. A plot is measured \
                 again, and the run starts again from tick 0."
            );
            self.dialog = Some(Dialog::Failure(Failure::new("Background work has stopped", cause)));
            self.ctx.request_repaint();
        }
    }

    /// If the project has changed, tells the file watcher, the autosave and the fonts.
    fn follow_revision(&mut self) {
        let project = self.state.project();
        if self.seen_revision == project.revision() {
            return;
        }
        self.seen_revision = project.revision();

        self.file_watch.watch(project.watched());
        if self.window.is_quitting() {
            self.autosave.clear();
        } else {
            self.autosave.update(project, self.state.simulation());
        }

        // Any path, preset or clip name may be in a script that the embedded fonts lack.
        let recent_files = &self.preferences.get().recent;
        for file in self.file_watch.watched().iter().chain(recent_files) {
            self.fonts.provide_for(&self.ctx, &self.waker, &file.to_string_lossy());
        }
        let clip_names = project.scene().characters.names().flat_map(|name| project.clips(name));
        for text in project.texts().chain(clip_names) {
            self.fonts.provide_for(&self.ctx, &self.waker, text);
        }
    }

    fn provide_fonts_for_typing(&mut self) {
        for event in self.ctx.input(|input| input.events.clone()) {
            if let Event::Text(text)
            | Event::Paste(text)
            | Event::Ime(ImeEvent::Commit(text) | ImeEvent::Preedit { text, .. }) = event
            {
                self.fonts.provide_for(&self.ctx, &self.waker, &text);
            }
        }
    }
}
