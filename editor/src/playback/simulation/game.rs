//! Showing a linked game in place of the editor's own run. The transport then pauses, steps and slows that game.

use feelwright_runtime::link_protocol::{KEPT_SECONDS, ToGame};

use super::Simulation;
use crate::playback::game::{GameLink, HistoryItem, LinkedGame, MirrorFault};
use crate::playback::worker::Request;

/// How far the simulation's thread has been told of the game's run.
pub(super) struct ShownGame {
    /// The serial number of the next item of the game's history. With `None`, the thread starts from a keyframe.
    next_item: Option<u64>,
    /// Whether the cursor keeps to the game's latest tick. A seek ends that, until the game is played or stepped on.
    follows_game: bool,
}

impl Simulation {
    pub fn link(&self) -> &GameLink {
        &self.link
    }

    pub fn link_mut(&mut self) -> &mut GameLink {
        &mut self.link
    }

    /// The game, while it is the run that is shown.
    pub fn shown_game(&self) -> Option<&LinkedGame> {
        self.shown_game.as_ref().and(self.link.game())
    }

    /// Whether the cursor has been moved back from the shown game's latest tick.
    pub fn is_behind_game(&self) -> bool {
        let has_left = |shown: &ShownGame| !shown.follows_game;
        self.shown_game.as_ref().is_some_and(has_left) && self.cursor < self.shown().end
    }

    /// Shows the linked game from now on, in place of the run and its ghost.
    pub fn show_game(&mut self) {
        self.looped_take = None;
        self.drop_ghost();
        self.is_playing = true;
        self.shown_game = Some(ShownGame {
            next_item: None,
            follows_game: true,
        });
    }

    /// The first tick that can be gone to. Of a game, only the last seconds are kept.
    pub fn first_tick(&self) -> u64 {
        if self.shown_game.is_none() {
            return 0;
        }
        let kept_ticks = KEPT_SECONDS * u64::from(self.settings.scene().tick_rate);
        self.shown().first_tick.max(self.shown().end.saturating_sub(kept_ticks))
    }

    /// Tells the game how fast to run. It is left alone while it is not shown.
    pub fn send_pace(&mut self) {
        let speed = match (&self.shown_game, self.is_playing) {
            (Some(_), true) => self.pacer.pace().speed,
            (Some(_), false) => 0.0,
            (None, _) => 1.0,
        };
        if let Some(game) = self.link.game_mut() {
            game.set_speed(speed);
        }
    }

    /// Hands the simulation's thread what the game has done since the last frame that it answered.
    pub(super) fn follow_game(&mut self) {
        if !self.link.game().is_some_and(LinkedGame::runs_open_scene) {
            // A game that has just connected has yet to say what it runs.
            if self.link.game().is_none_or(|game| !game.problems().is_empty()) {
                self.start_live_run(&self.settings.clone());
            }
            return;
        }
        if self.is_busy() {
            return;
        }
        let Some((shown, game)) = self.shown_game.as_mut().zip(self.link.game_mut()) else {
            return;
        };

        // A divergence stays in the report after the run has been put right by a keyframe.
        let frame = self.worker.shown();
        let fault = frame.mirror_fault.as_ref().filter(|_| shown.next_item.is_some());
        if shown.follows_game && shown.next_item.is_some() {
            self.cursor = frame.frame.tick();
        }

        // Start again from the latest keyframe after a break in the history, a fault, or falling a keyframe behind.
        let news = shown.next_item.and_then(|serial| game.history.since(serial));
        let keyframes = news.map(|news| news.filter(|item| matches!(item, HistoryItem::Keyframe(_))).count());
        if keyframes.is_some() && !matches!(game.fault, Some(MirrorFault::Diverged(_))) {
            game.fault = fault.cloned();
        }
        let starts_again = keyframes.is_none_or(|count| count > usize::from(fault.is_none()));
        if starts_again {
            shown.next_item = game.history.last_keyframe();
            shown.follows_game = true;
        }

        let Some(mut news) = shown.next_item.and_then(|serial| game.history.since(serial)) else {
            return;
        };
        if starts_again && let Some(HistoryItem::Keyframe(keyframe)) = news.next() {
            self.worker
                .send(Request::MirrorGame(keyframe.clone(), self.settings.clone()));
        }
        let ticks: Vec<_> = news
            .filter_map(|item| match item {
                HistoryItem::Ticks(ticks) => Some(ticks.clone()),
                HistoryItem::Keyframe(_) => None,
            })
            .collect();
        let has_news = !ticks.is_empty();
        if has_news {
            self.worker.send(Request::ExtendGame(ticks));
        }
        if shown.follows_game && (has_news || self.cursor < self.worker.shown().end) {
            self.worker.send(Request::PlayToEnd);
        }
        shown.next_item = Some(game.history.next_serial());
    }

    /// Has the cursor keep to the game's latest tick, or leave it. Returns false if no game is shown.
    pub(super) fn set_follows_game(&mut self, follows_game: bool) -> bool {
        let Some(shown) = &mut self.shown_game else {
            return false;
        };
        shown.follows_game = follows_game;
        true
    }

    /// Steps the game itself, if it is shown and the cursor is at its latest tick. Returns whether it did.
    pub(super) fn step_game(&mut self) -> bool {
        let is_at_end = |shown: &ShownGame| shown.follows_game || self.cursor >= self.shown().end;
        if !self.shown_game.as_ref().is_some_and(is_at_end) {
            return false;
        }
        self.set_follows_game(true);
        self.send_pace();
        if let Some(game) = self.link.game() {
            game.send(ToGame::Step);
        }
        true
    }

    /// Tries again to build a game's world that could not be, since the editor may have the files for it now.
    pub(super) fn retry_game(&mut self) {
        let is_unbuilt = matches!(self.shown().mirror_fault, Some(MirrorFault::Unbuilt(_)));
        if let Some(shown) = self.shown_game.as_mut().filter(|_| is_unbuilt) {
            shown.next_item = None;
        }
    }
}
