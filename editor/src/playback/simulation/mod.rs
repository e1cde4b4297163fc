//! The transport: playing, pausing and seeking the run, and bringing edits into it.

mod game;
mod takes;
mod variant_ghosts;

use feelwright_runtime::link_protocol::ToGame;
use feelwright_runtime::{Command, Event, Settings};
use game::ShownGame;
use takes::{Ghost, LoopedTake};
use variant_ghosts::VariantGhosts;
pub use variant_ghosts::{GhostedVariant, VariantGhost};

use super::game::GameLink;
use super::pacing::{FrameStep, Pacer};
use super::playback_frame::PlaybackFrame;
use super::worker::Request;
use super::worker_link::WorkerLink;
use super::{Instrumentation, RunInputs};
use crate::document::{Project, has_renamed_state, played_values};
use crate::util::Waker;

/// A seek shows its progress once it has taken this many seconds, if it is still more than so many ticks away.
const PROGRESS_AFTER_SECONDS: f32 = 0.4;
const PROGRESS_MIN_TICKS: u64 = 8;

/// The run that the editor shows. It is live, or a take that is played again, or a linked game's.
pub struct Simulation {
    worker: WorkerLink,
    /// The latest settings that the run has been given.
    settings: Settings,
    instrumentation: Instrumentation,
    pacer: Pacer,
    is_playing: bool,
    /// The tick that was last asked for.
    cursor: u64,
    /// For how long the shown frame has lagged behind the requests.
    busy_seconds: f32,
    /// `None` while the run is live.
    looped_take: Option<LoopedTake>,
    ghost: Option<Ghost>,
    /// The settings under which the thread was last restarted after a panic.
    restarted_with: Option<Settings>,
    /// The pinned ghost, while a preview has taken its place.
    displaced_ghost: Option<Ghost>,
    /// The variant that the latest settings are those of.
    variant: Option<String>,
    variant_ghosts: VariantGhosts,
    link: GameLink,
    /// `None` unless the run is the linked game's.
    shown_game: Option<ShownGame>,
}

impl Simulation {
    /// Starts playing a live run.
    pub fn new(settings: &Settings, waker: &Waker) -> Self {
        Self {
            worker: WorkerLink::new(settings, waker),
            settings: settings.clone(),
            instrumentation: Instrumentation::default(),
            pacer: Pacer::new(settings),
            is_playing: true,
            cursor: 0,
            busy_seconds: 0.0,
            looped_take: None,
            ghost: None,
            restarted_with: None,
            displaced_ghost: None,
            variant: None,
            variant_ghosts: VariantGhosts::default(),
            link: GameLink::default(),
            shown_game: None,
        }
    }

    /// Shows what has been published and, while playing, asks for the ticks that these real seconds are worth.
    pub fn update(&mut self, seconds: f32) {
        while self.worker.show_next() {
            self.pause_at_breakpoint();
        }
        if self.worker.has_panicked() {
            self.restart_worker();
        }
        self.update_variant_ghosts();
        self.busy_seconds = if self.is_busy() {
            self.busy_seconds + seconds
        } else {
            0.0
        };
        if self.shown_game.is_some() {
            return self.follow_game();
        }
        if !self.is_playing {
            return;
        }

        // Time goes on adding up while the thread is busy, but only one request to play is ever under way.
        self.pacer.add_real_time(seconds);
        if self.is_busy() {
            return;
        }
        let Some(step) = self.pacer.next_frame(&self.settings) else {
            return;
        };

        let next_cursor = self.cursor + u64::from(step.ticks);
        match self.marks() {
            Some(marks) if self.is_looping() && next_cursor > *marks.end() => self.jump(*marks.start()),
            Some(_) | None => {
                self.cursor = next_cursor;
                self.worker.send(Request::Play(step));
            }
        }
    }

    /// Replaces a thread that has panicked. The run keeps its commands and its ghost, and is paused at tick 0.
    fn restart_worker(&mut self) {
        // A thread that could not even show tick 0 would fail again, so the next waits for an edit.
        self.is_playing = false;
        let is_current = |settings: &Settings| std::ptr::eq(settings.scene(), self.settings.scene());
        if !self.worker.has_answered() && self.restarted_with.as_ref().is_some_and(is_current) {
            return;
        }
        self.restarted_with = Some(self.settings.clone());

        // A game's commands make no sense from tick 0.
        let was_game = self.shown_game.take().is_some();
        let idle = was_game.then(|| RunInputs::idle(&self.settings, 0.0));
        self.worker.restart(idle.unwrap_or_else(|| self.inputs()));
        let ghost_inputs = self.ghost.as_ref().map(|ghost| ghost.inputs.clone());
        self.worker.send(Request::SetGhost(ghost_inputs));
        let variant_ghosts = self.variant_ghosts().to_vec();
        self.worker.send(Request::SetVariantGhosts(variant_ghosts));
        self.worker
            .send(Request::SetInstrumentation(self.instrumentation.clone()));
        self.jump(0);
    }

    /// Makes the simulation's thread panic.
    #[cfg(test)]
    pub fn cause_panic(&mut self) {
        self.worker.cause_panic();
    }

    /// Pauses if the shown frame hit a breakpoint, unless the cursor has been moved on since.
    fn pause_at_breakpoint(&mut self) {
        if self.is_playing && self.shown().break_reason.is_some() && self.worker.shows_last_move() {
            self.is_playing = false;
            self.set_follows_game(false);
            self.cursor = self.shown().frame.tick();
        }
    }

    /// Waits until every request has been answered.
    #[cfg(test)]
    pub fn settle(&mut self) {
        while self.is_busy() {
            self.worker.wait_for_next();
            self.pause_at_breakpoint();
        }
    }

    /// The latest frame from the simulation's thread.
    pub fn shown(&self) -> &PlaybackFrame {
        self.worker.shown()
    }

    /// Takes the sounds and the rumbles of the ticks that have been played or stepped through since the last call.
    pub fn take_feedback(&mut self) -> Vec<Event> {
        self.worker.take_feedback()
    }

    /// Whether what is shown lags behind what was asked for.
    pub fn is_busy(&self) -> bool {
        !self.worker.shows_every_request()
    }

    /// Whether what is shown has every edit in it.
    pub fn shows_latest_settings(&self) -> bool {
        self.worker.shows_last_settings()
    }

    /// The tick that a seek has got to, if it is slow enough to notice.
    pub fn progress(&self) -> Option<u64> {
        let reached = self.worker.reached_tick();
        let is_slow = self.busy_seconds > PROGRESS_AFTER_SECONDS && reached + PROGRESS_MIN_TICKS < self.cursor;
        is_slow.then_some(reached)
    }

    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    /// What a breakpoint paused the run for, if one did.
    pub fn break_reason(&self) -> Option<&str> {
        if self.is_playing {
            None
        } else {
            self.shown().break_reason.as_deref()
        }
    }

    /// The tick that was last asked for. The shown frame may not be there yet.
    pub fn cursor(&self) -> u64 {
        self.cursor
    }

    /// The latest settings that the run has been given.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Whether the run is at a project's own tick rate, and not at one that a variant or a cell of the table has. A take
    /// that was stored from another rate would have every command rounded.
    pub fn is_at_rate_of(&self, project: &Project) -> bool {
        self.settings.scene().tick_rate == project.base_settings().scene().tick_rate
    }

    pub fn pacer(&self) -> &Pacer {
        &self.pacer
    }

    pub fn pacer_mut(&mut self) -> &mut Pacer {
        &mut self.pacer
    }

    pub fn set_playing(&mut self, is_playing: bool) {
        if self.set_follows_game(true) {
            self.is_playing = is_playing;
            return;
        }
        if !is_playing {
            self.seek(self.cursor);
            return;
        }
        self.is_playing = true;
        self.pacer.resume(&self.settings);

        // Playing no ticks makes the thread forget the breakpoint that it last stopped at.
        self.worker.send(Request::Play(FrameStep { ticks: 0, blend: 1.0 }));
    }

    /// Pauses at a tick.
    pub fn seek(&mut self, mut tick: u64) {
        if self.set_follows_game(false) {
            tick = tick.clamp(self.first_tick(), self.shown().end);
        }
        self.is_playing = false;
        self.jump(tick);
    }

    /// Pauses one tick further on. Unlike a seek, that tick is heard.
    pub fn step_forward(&mut self) {
        self.is_playing = false;
        if self.step_game() {
            return;
        }
        self.cursor += 1;
        self.worker.send(Request::StepTo(self.cursor));
    }

    /// Goes to a tick, playing or paused as before.
    fn jump(&mut self, tick: u64) {
        self.cursor = tick;
        self.worker.send(Request::Seek(tick));
    }

    /// Sends a command to the world at the cursor. The run is live from here on, and leaves any take. A game that is
    /// shown gets the command at its own tick.
    pub fn command(&mut self, command: Command) {
        if let Some(game) = self.shown_game() {
            return game.send(ToGame::Command(command));
        }
        self.looped_take = None;
        self.worker.send(Request::Command(command));
    }

    /// Begins a live run from tick 0, playing or paused as before.
    pub fn start_live_run(&mut self, settings: &Settings) {
        self.settings = settings.clone();
        self.looped_take = None;
        self.shown_game = None;
        self.pacer.start_run();
        self.worker.send(Request::Load(RunInputs::idle(settings, 0.0)));
        self.jump(0);
    }

    /// Goes back to a take's in mark or as far back as a game can be seen, or else begins a live run.
    pub fn restart(&mut self, settings: &Settings) {
        match self.marks() {
            Some(marks) => self.jump(*marks.start()),
            None if self.shown_game.is_some() => self.seek(self.first_tick()),
            None => self.start_live_run(settings),
        }
    }

    /// Brings edited settings into the run, if the edit bears on it. Moving a node on a canvas does not.
    pub fn apply_edit(&mut self, settings: &Settings) {
        let take_has_changed = self.follow_kept_take(settings.scene());
        if take_has_changed || played_values(settings.scene()) != played_values(self.settings.scene()) {
            self.apply_settings(settings);
        }
        if take_has_changed {
            self.give_ghost_the_take();
        }
    }

    /// Brings settings into the run even if no value differs, as when a model or an image has changed.
    ///
    /// Live play is patched. A take, a paused run or a renaming is simulated again up to the same tick.
    pub fn apply_settings(&mut self, settings: &Settings) {
        self.end_ghost_preview();
        if self.shown_game.is_some() {
            // The edit goes to the game, and comes back in its journal.
            self.settings = settings.clone();
            self.retry_game();
        } else if self.looped_take.is_some() {
            self.resimulate_take(settings);
        } else if settings.scene().tick_rate != self.settings.scene().tick_rate {
            // Ticks of another length would put the timeline and the recorded commands at other times.
            self.start_live_run(settings);
        } else {
            // A patch carries items over by name, so it would start a renamed one afresh.
            let can_patch = self.is_playing && !has_renamed_state(self.settings.scene(), settings.scene());
            self.settings = settings.clone();
            let request = if can_patch { Request::Patch } else { Request::Resimulate };
            self.worker.send(request(settings.clone()));
        }
        self.update_ghost_differences();
    }

    pub fn set_instrumentation(&mut self, instrumentation: Instrumentation) {
        if self.instrumentation != instrumentation {
            self.instrumentation = instrumentation.clone();
            self.worker.send(Request::SetInstrumentation(instrumentation));
        }
    }
}
