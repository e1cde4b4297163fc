//! The simulation's thread. It steps the run and its ghosts to the tick that was asked for, and publishes a frame.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::{Duration, Instant};

use feelwright_runtime::link_protocol::{Keyframe, Ticks};
use feelwright_runtime::{Command, Settings, World};
use glam::Vec3;

use super::feedback::FeedbackCollector;
use super::game::MirrorFault;
use super::pacing::FrameStep;
use super::playback_frame::PlaybackFrame;
use super::replayer::Replayer;
use super::run::Run;
use super::{Instrumentation, RunInputs, RunView, VariantGhost};
use crate::document::MAX_VARIANT_GHOSTS;
use crate::util::Progress;

/// How long a seek runs before it looks for newer requests. A take that fits in this time is shown for every edit
/// that is begun, however fast the edits come.
const TIME_SLICE: Duration = Duration::from_millis(150);

pub enum Request {
    /// Plays on from the cursor, watching the breakpoints.
    Play(FrameStep),
    Seek(u64),
    /// Seeks to a tick by way of the one before it, and lets that last step be heard.
    StepTo(u64),
    Command(Command),
    /// Hands the character of a name to a player from the cursor on, while the rest of the run plays on.
    PlayOver(String),
    /// Switches to edited settings from the cursor on.
    Patch(Settings),
    /// Switches to edited settings as if they had held from the start.
    Resimulate(Settings),
    /// Switches to another run, at the same tick.
    Load(RunInputs),
    /// Switches to a linked game's run from a keyframe on, with the files that some settings have loaded.
    MirrorGame(Arc<Keyframe>, Settings),
    /// Adds what the game did next.
    ExtendGame(Vec<Arc<Ticks>>),
    /// Plays on to the game's latest tick, watching the breakpoints.
    PlayToEnd,
    /// Sets the run that is kept beside this one, or with `None` drops it.
    SetGhost(Option<RunInputs>),
    /// Sets the variants that are played beside this run.
    SetVariantGhosts(Vec<VariantGhost>),
    SetInstrumentation(Instrumentation),
    /// Hands back a frame that is no longer shown, so that its memory can be used again. It gets no answer.
    Recycle(Box<PlaybackFrame>),
    #[cfg(test)]
    Panic,
}

/// A moment of a run: a tick, and how far from the tick before to that one it is drawn.
#[derive(Clone, Copy)]
struct Cursor {
    tick: u64,
    blend: f32,
}

pub struct Worker {
    run: Run,
    ghost: Option<Run>,
    /// The variants that are shown as ghosts, by the numbers of their colours.
    variant_ghosts: [Option<Run>; MAX_VARIANT_GHOSTS],
    /// Where the run is to get to.
    target: Cursor,
    instrumentation: Instrumentation,
    /// Breakpoints apply to the ticks after this one. It is `None` while the run is being sought, and not played.
    playing_from: Option<u64>,
    feedback: FeedbackCollector,
    break_reason: Option<String>,
    refusal: Option<String>,
    /// Why the linked game's world could not be built. The run then stands still.
    mirror_failure: Option<String>,
    spare_frame: Option<Box<PlaybackFrame>>,
    /// How many requests that need an answer have come.
    received: u64,
    /// The tick that the run has got to, for the interface to show during a long seek.
    reached: Arc<AtomicU64>,
}

impl Cursor {
    fn at(tick: u64) -> Self {
        Self { tick, blend: 1.0 }
    }

    /// The cursor of a ghost at the time at which this is the run's. The ghost's ticks may have another length.
    fn for_ghost(self, ghost: &Run, run: &Run) -> Self {
        if ghost.tick_rate() == run.tick_rate() {
            return self;
        }

        let run_ticks = self.tick as f64 - 1.0 + f64::from(self.blend);
        let ghost_ticks = run_ticks * f64::from(ghost.tick_rate()) / f64::from(run.tick_rate());
        Self {
            tick: ghost_ticks.ceil() as u64,
            blend: (1.0 + ghost_ticks - ghost_ticks.ceil()) as f32,
        }
    }
}

impl Worker {
    pub fn new(replayer: Replayer, reached: Arc<AtomicU64>) -> Self {
        Self {
            run: Run::new(replayer),
            ghost: None,
            variant_ghosts: Default::default(),
            target: Cursor::at(0),
            instrumentation: Instrumentation::default(),
            playing_from: None,
            feedback: FeedbackCollector::default(),
            break_reason: None,
            refusal: None,
            mirror_failure: None,
            spare_frame: None,
            received: 0,
            reached,
        }
    }

    /// Answers requests until the editor closes the channel.
    pub fn serve(mut self, requests: &Receiver<Request>, progress: &Progress<Box<PlaybackFrame>>) {
        let mut answered = 0;
        loop {
            // Sleep while there is nothing to answer.
            let mut waiting = Vec::new();
            if answered == self.received {
                let Ok(request) = requests.recv() else { return };
                waiting.push(request);
            }

            // Take every request that is waiting, so that one frame answers them all.
            loop {
                match requests.try_recv() {
                    Ok(request) => waiting.push(request),
                    Err(TryRecvError::Empty) => break,
                    Err(TryRecvError::Disconnected) => return,
                }
            }
            self.handle_all(waiting);

            let has_arrived = self.catch_up(Some(Instant::now() + TIME_SLICE));
            if has_arrived && answered < self.received {
                answered = self.received;
                progress.publish(self.capture());
            }
        }
    }

    fn runs_mut(&mut self) -> impl Iterator<Item = &mut Run> {
        let variant_ghosts = self.variant_ghosts.iter_mut().flatten();
        std::iter::once(&mut self.run)
            .chain(&mut self.ghost)
            .chain(variant_ghosts)
    }

    /// Loading a run follows its pins, which is slow, so only the last load of the run and of each ghost is carried out.
    fn handle_all(&mut self, requests: Vec<Request>) {
        let last_load = requests.iter().rposition(|request| matches!(request, Request::Load(_)));
        let last_ghost = requests
            .iter()
            .rposition(|request| matches!(request, Request::SetGhost(_)));
        let last_variants = requests
            .iter()
            .rposition(|request| matches!(request, Request::SetVariantGhosts(_)));
        for (index, request) in requests.into_iter().enumerate() {
            let is_replaced = (matches!(request, Request::Load(_)) && Some(index) != last_load)
                || (matches!(request, Request::SetGhost(_)) && Some(index) != last_ghost)
                || (matches!(request, Request::SetVariantGhosts(_)) && Some(index) != last_variants);
            if is_replaced {
                self.received += 1;
            } else {
                self.handle(request);
            }
        }
    }

    fn handle(&mut self, request: Request) {
        if !matches!(request, Request::Recycle(_)) {
            self.received += 1;
        }

        // Only steady play may show passes that were measured a few ticks ago.
        if !matches!(
            request,
            Request::Play(_) | Request::ExtendGame(_) | Request::PlayToEnd | Request::Recycle(_)
        ) {
            for run in self.runs_mut() {
                run.forget_convergence();
            }
        }

        match request {
            Request::Play(step) => {
                self.playing_from = Some(self.target.tick);
                self.feedback.listen_after(self.target.tick);
                self.break_reason = None;
                self.target = Cursor {
                    tick: self.target.tick + u64::from(step.ticks),
                    blend: step.blend,
                };
            }
            Request::Seek(tick) => self.seek(tick),
            Request::StepTo(tick) => {
                self.seek(tick - 1);
                self.feedback.listen_after(tick - 1);
                self.target = Cursor::at(tick);
            }
            Request::Command(command) => {
                let result = self.branch_at_cursor().command(command);
                self.refusal = result.err().map(|error| error.to_string());
            }
            Request::PlayOver(character) => self.branch_at_cursor().play_over(&character),
            Request::Patch(settings) => self.branch_at_cursor().patch(settings),
            Request::Resimulate(settings) => {
                self.playing_from = None;
                self.feedback.stop_listening();
                self.run.forget_from(0);
                self.run.replayer_mut().start_over(&settings);
            }
            Request::Load(inputs) => {
                self.playing_from = None;
                self.feedback.stop_listening();

                // A game's tick may be hours in, and means nothing in another run.
                if self.run.is_of_game() {
                    self.target = Cursor::at(0);
                }
                self.mirror_failure = None;
                self.run = Run::new(Replayer::from_inputs(&inputs));
            }
            Request::MirrorGame(keyframe, files) => {
                let world = keyframe.world(&files);
                self.mirror_failure = world.as_ref().err().cloned();
                self.run = Run::of_game(world.unwrap_or_else(|_| World::new(&files)));
                self.seek(self.run.tick());
            }
            Request::ExtendGame(all_ticks) => {
                for ticks in all_ticks.iter().filter(|_| self.mirror_failure.is_none()) {
                    self.run.replayer_mut().extend(ticks);
                }
            }
            Request::PlayToEnd => {
                // The game makes its own sounds.
                self.playing_from = Some(self.target.tick);
                self.break_reason = None;
                self.target = Cursor::at(self.run.replayer().end());
            }
            Request::SetGhost(inputs) => self.ghost = inputs.map(|inputs| Run::new(Replayer::from_inputs(&inputs))),
            Request::SetVariantGhosts(ghosts) => {
                self.variant_ghosts = Default::default();
                for ghost in ghosts {
                    self.variant_ghosts[ghost.color] = Some(Run::new(Replayer::from_inputs(&ghost.inputs)));
                }
            }
            Request::SetInstrumentation(instrumentation) => self.set_instrumentation(instrumentation),
            Request::Recycle(frame) => self.spare_frame = Some(frame),
            #[cfg(test)]
            Request::Panic => panic!("a test asked for it"),
        }
    }

    fn seek(&mut self, mut tick: u64) {
        // A game's run cannot be simulated past what the game has done.
        let replayer = self.run.replayer();
        if self.run.is_of_game() {
            tick = tick.clamp(replayer.first_tick(), replayer.end());
        }

        self.playing_from = None;
        self.feedback.stop_listening();
        self.break_reason = None;
        self.target = Cursor::at(tick);
        self.approach_target();
    }

    fn set_instrumentation(&mut self, instrumentation: Instrumentation) {
        // The records hold the motion of the body that was followed when they were made.
        if instrumentation.body != self.instrumentation.body {
            for run in self.runs_mut() {
                run.forget_records();
            }
        }
        self.instrumentation = instrumentation;
        self.approach_target();
    }

    /// Brings the run to the cursor, and forgets what follows, for the caller to send it another way from there.
    fn branch_at_cursor(&mut self) -> &mut Replayer {
        self.catch_up(None);
        self.run.forget_from(self.target.tick + 1);
        self.run.replayer_mut()
    }

    /// Jumps every run to the keyframe from which it can step to the target.
    fn approach_target(&mut self) {
        self.run.approach(self.target.tick, &self.instrumentation);
        for ghost in self.ghost.iter_mut().chain(self.variant_ghosts.iter_mut().flatten()) {
            ghost.approach(self.target.for_ghost(ghost, &self.run).tick, &self.instrumentation);
        }
    }

    /// Steps the run and then the ghosts towards the target. Returns whether all got there before the deadline.
    fn catch_up(&mut self, deadline: Option<Instant>) -> bool {
        let has_time = || deadline.is_none_or(|deadline| Instant::now() < deadline);

        self.run.record_start(&self.instrumentation);
        while self.run.tick() < self.target.tick && has_time() {
            self.step_run();
            self.feedback.collect(self.run.world());
        }
        let mut has_arrived = self.run.tick() >= self.target.tick;

        for ghost in self.ghost.iter_mut().chain(self.variant_ghosts.iter_mut().flatten()) {
            // A breakpoint may have pulled the target back to before where the ghost is.
            let target = self.target.for_ghost(ghost, &self.run).tick;
            if ghost.tick() > target {
                ghost.approach(target, &self.instrumentation);
            }
            ghost.record_start(&self.instrumentation);
            while ghost.tick() < target && has_time() {
                ghost.step(&self.instrumentation);
            }
            has_arrived &= ghost.tick() >= target;
        }
        has_arrived
    }

    /// Steps the run by one tick. If that hits a breakpoint, the tick becomes the target.
    fn step_run(&mut self) {
        let body_name = self.instrumentation.body.as_deref();
        let body = body_name.and_then(|name| self.run.world().body(name));
        let speed_before = body.map_or(0.0, |body| Vec3::from(body.status.velocity).length());

        let record = self.run.step(&self.instrumentation);
        self.reached.store(record.tick, Ordering::Relaxed);

        let is_playing = self.playing_from.is_some_and(|from| record.tick > from);
        if is_playing
            && let Some(name) = body_name
            && let Some(motion) = &record.motion
            && let Some(cause) = self.instrumentation.breakpoints.check(speed_before, motion)
        {
            self.target = Cursor::at(record.tick);
            self.break_reason = Some(format!("{name} {cause}"));
            self.run.forget_convergence();
        }
    }

    /// The frame that answers every request so far.
    fn capture(&mut self) -> Box<PlaybackFrame> {
        let mut frame = match self.spare_frame.take() {
            Some(spare) => spare,
            None => PlaybackFrame::new(self.run.replayer_mut()),
        };

        self.run
            .capture(&mut frame.run, self.target.blend, &self.instrumentation);
        let capture_ghost = |ghost: &mut Option<Run>, view: &mut Option<RunView>, instrumentation| match ghost {
            Some(ghost) => {
                let blend = self.target.for_ghost(ghost, &self.run).blend;
                let view = view.get_or_insert_with(|| RunView::new(ghost.world()));
                ghost.capture(view, blend, instrumentation);
            }
            None => *view = None,
        };
        capture_ghost(&mut self.ghost, &mut frame.ghost, &self.instrumentation);

        // The variants' ghosts are only drawn, and never plotted.
        let no_instrumentation = Instrumentation::default();
        for (ghost, view) in self.variant_ghosts.iter_mut().zip(&mut frame.variant_ghosts) {
            capture_ghost(ghost, view, &no_instrumentation);
        }

        let divergence = self.run.replayer().divergence().map(MirrorFault::Diverged);
        frame.mirror_fault = self.mirror_failure.clone().map(MirrorFault::Unbuilt).or(divergence);
        frame.first_tick = self.run.replayer().first_tick();
        frame.end = self.run.replayer().end();
        frame.event_log = self.run.event_log().clone();
        frame.take = self.run.replayer_mut().take();
        frame.keyframe_bytes = self.runs_mut().map(|run| run.replayer().keyframe_bytes()).sum();
        frame.feedback = self.feedback.finish_frame();
        frame.break_reason.clone_from(&self.break_reason);
        frame.refusal.clone_from(&self.refusal);
        frame.answered = self.received;

        self.playing_from = None;
        frame
    }
}
