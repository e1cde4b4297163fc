//! Marking, playing, editing and keeping takes.

use feelwright_params::ParamPath;
use feelwright_runtime::{Command, PresetKind, Take};

use super::EditorState;
use crate::document::{Change, ItemKind};
use crate::playback::first_followed;
use crate::shell::failure::Failure;

impl EditorState {
    /// Sets the in mark at the cursor. An out mark that is not after it moves to at least a second later.
    pub fn mark_in(&mut self) {
        let cursor = self.simulation.cursor();
        let second = u64::from(self.simulation.settings().scene().tick_rate);
        let end = match self.simulation.marks() {
            Some(marks) if *marks.end() > cursor => *marks.end(),
            Some(_) | None => self.simulation.end().max(cursor + second),
        };
        self.simulation.set_marks([cursor, end]);
    }

    /// Sets the out mark at the cursor. An in mark that is not before it moves to tick 0.
    pub fn mark_out(&mut self) {
        let cursor = self.simulation.cursor();
        let start = match self.simulation.marks() {
            Some(marks) if *marks.start() < cursor => *marks.start(),
            Some(_) | None => 0,
        };
        self.simulation.set_marks([start, cursor]);
    }

    /// Loops a take, with the camera on the first character that it moves. It has a name if the scene keeps it.
    pub fn play_take(&mut self, name: Option<&str>, take: &Take) {
        let mut commands = take.commands.iter().map(|timed| &timed.command);
        let first_move = commands.find(|command| matches!(command, Command::Move { .. }));
        let played = first_move.and_then(Command::character);
        self.view_state.followed_character = played.map(str::to_owned);

        // If the game's camera is on somebody else, the free one keeps the played character in view.
        let is_on_another = first_followed(self.project.settings().scene()).is_some_and(|name| Some(name) != played);
        let chooses_character = take
            .commands
            .iter()
            .any(|timed| matches!(timed.command, Command::FollowCharacter(_)));
        self.view_state.is_game_view = played.is_some() && (chooses_character || !is_on_another);
        self.simulation.play_take(name, take);
    }

    /// Shows the linked game, through its own camera.
    pub fn show_game(&mut self) {
        self.view_state.table_tick_rate = None;
        self.simulation.apply_edit_without_ghost(self.project.settings());
        self.simulation.show_game();
        self.view_state.is_flipped = false;
        self.view_state.is_game_view = true;
    }

    /// Selects the controller of the character that the take moves, unless another part of that character is selected.
    pub fn select_played_controller(&mut self) {
        let played = self.view_state.followed_character.as_deref();
        let authored = played.filter(|name| self.project.scene().characters.get(name).is_some());
        if let Some(name) = authored.filter(|name| self.selection.character() != Some(name)) {
            let controller = ItemKind::Controller.slot_in(&ItemKind::Character.path(name));
            self.selection.select(&self.project, &controller);
        }
        self.selection.narrow_to_controller();
    }

    /// One of the takes that the scene keeps.
    pub fn kept_take(&self, name: &str) -> Option<Take> {
        self.project.settings().scene().takes.get(name).cloned()
    }

    /// Loops the take that the project was opened for, or else the scene's first. Returns the path of the controller
    /// that the take plays.
    pub(super) fn play_first_take(&mut self) -> Option<ParamPath> {
        if let Some(take) = self.project.pending_take.take() {
            self.play_take(None, &take);
        } else {
            let settings = self.project.settings().clone();
            let (name, take) = settings.scene().takes.at(0)?;
            self.play_take(Some(name), take);
        }

        let character = self.view_state.followed_character.as_ref()?;
        Some(ItemKind::Controller.slot_in(&ItemKind::Character.path(character)))
    }

    /// Puts an edited take in place of the one that is playing, as an undo step. A take that the scene does not keep is
    /// kept first, so that there is something to go back to.
    pub fn edit_take(&mut self, label: String, mut take: Take) -> Result<(), Failure> {
        self.simulation.end_take_preview();
        let Some(before) = self.simulation.take().cloned() else {
            return Ok(());
        };
        if self.project.kind() != PresetKind::Scene {
            self.simulation.play_take(None, &take);
            return Ok(());
        }

        // What was recorded of the run no longer holds for other input.
        if take.commands != before.commands {
            take.hashes.clear();
            take.fingerprint.clear();
        }

        let kept_name = self.simulation.take_name().map(|(name, _)| name.to_owned());
        let name = match kept_name {
            Some(name) => name,
            None => {
                let name = self.project.free_name(&ItemKind::Take.slot(), "take");
                self.keep_as(&name, before)?;
                name
            }
        };
        let change = self.project.plan_keep_take(&name, take);
        self.apply(Change { label, ..change })
    }

    /// Keeps what is between the marks in the scene, under a name.
    pub fn keep_take(&mut self, name: &str) -> Result<(), Failure> {
        // A take's hashes come from the analysis, so that must have caught up with the last edit.
        let Some(analysis) = self.analyses.current(&self.simulation) else {
            return Ok(());
        };
        let marks = self.simulation.marks().unwrap_or(0..=self.simulation.end());
        let take = analysis.recording([*marks.start() as u32, *marks.end() as u32]);
        self.keep_as(name, take)
    }

    fn keep_as(&mut self, name: &str, take: Take) -> Result<(), Failure> {
        self.apply(self.project.plan_keep_take(name, take))?;

        if let Some(take) = self.project.scene().takes.get(name) {
            self.simulation.adopt_kept_take(name, take);
        }
        Ok(())
    }
}
