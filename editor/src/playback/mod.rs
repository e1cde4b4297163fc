//! The editor's side of the simulation, which runs on a thread of its own.
//!
//! Each displayed frame asks for the ticks that it is owed and shows the answer to the one before. So the picture is
//! always one frame behind and never waits, and a slow simulation loses time while the interface keeps its pace.

mod event_log;
mod looped_take;
mod pacing;
mod replayer;
mod run;
mod run_inputs;
mod tick_record;
mod worker;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Sender, channel};

pub use event_log::{EventLog, Note};
use feelwright_runtime::{Command, Settings};
use looped_take::{Ghost, LoopedTake};
pub use pacing::{Pace, Pacer};
use replayer::Replayer;
pub use run::RunView;
pub use run_inputs::RunInputs;
pub use tick_record::{Breakpoints, Motion, PHASES, Record};
pub use worker::{Instrumentation, PlaybackFrame};
use worker::{Request, Worker};

use crate::util::{Job, Poll, Waker};

pub struct Simulation {
    requests: Sender<Request>,
    worker: Job<Box<PlaybackFrame>>,
    sent: u64,
    /// How many requests had been sent with the last that brought new settings.
    settings_sent: u64,
    /// The same, for the last that moved the cursor.
    moved_at: u64,
    /// The same, for the last that replaced the run.
    loaded_at: u64,
    shown: Box<PlaybackFrame>,
    settings: Settings,
    watch: Instrumentation,
    pub pacer: Pacer,
    /// The tick that the thread has got to, and for how many seconds it has been busy.
    reached: Arc<AtomicU64>,
    waited: f32,
    playing: bool,
    /// The tick that was last asked for.
    cursor: u64,
    /// The take that is being played again, unless the run is live.
    looped_take: Option<LoopedTake>,
    ghost: Option<Ghost>,
}

impl Simulation {
    /// Starts playing. The window is woken when there is something new to show.
    pub fn new(settings: &Settings, waker: &Waker) -> Self {
        let (requests, inbox) = channel();
        let mut player = Replayer::new(settings, &[]);
        let shown = PlaybackFrame::new(&mut player);
        let worker = Worker::new(player);
        let reached = worker.reached.clone();
        let worker = Job::spawn(waker, move |progress| worker.run(&inbox, progress));
        let (settings, pacer, watch) = (settings.clone(), Pacer::new(settings), Instrumentation::default());
        Self {
            requests,
            worker,
            sent: 0,
            settings_sent: 0,
            moved_at: 0,
            loaded_at: 0,
            shown,
            settings,
            watch,
            pacer,
            reached,
            waited: 0.0,
            playing: true,
            cursor: 0,
            looped_take: None,
            ghost: None,
        }
    }

    fn send(&mut self, request: Request) {
        let brings_settings = matches!(request, Request::Patch(_) | Request::Resimulate(_) | Request::Load(_));
        let moves = matches!(request, Request::Play(..) | Request::Seek(_));
        let loads = matches!(request, Request::Load(_));
        self.sent += u64::from(self.requests.send(request).is_ok());
        if loads {
            self.loaded_at = self.sent;
        }
        if moves {
            self.moved_at = self.sent;
        }
        if brings_settings {
            self.settings_sent = self.sent;
        }
    }

    fn show(&mut self, shown: Box<PlaybackFrame>) {
        if shown.tripped.is_some() && self.playing && shown.answered >= self.moved_at {
            (self.playing, self.cursor) = (false, shown.frame.tick());
        }
        _ = self
            .requests
            .send(Request::Recycle(std::mem::replace(&mut self.shown, shown)));
    }

    /// Takes what has been published and, while playing, asks for the ticks that these seconds are worth.
    pub fn update(&mut self, seconds: f32) {
        while let Poll::Ready(shown) = self.worker.poll() {
            self.show(shown);
        }
        self.waited = if self.is_busy() { self.waited + seconds } else { 0.0 };
        self.pacer.wait(if self.playing { seconds } else { 0.0 });
        if self.playing
            && !self.is_busy()
            && let Some((ticks, blend)) = self.pacer.frame(&self.settings)
        {
            if let Some(marks) = self
                .marks()
                .filter(|it| self.is_looping() && self.cursor + u64::from(ticks) > *it.end())
            {
                return self.jump(*marks.start());
            }
            self.cursor += u64::from(ticks);
            self.send(Request::Play(ticks, blend));
        }
    }

    /// Waits until every request has been answered.
    #[cfg(test)]
    pub fn settle(&mut self) {
        while self.is_busy() {
            let shown = self.worker.wait().unwrap();
            self.show(shown);
        }
    }

    pub fn shown(&self) -> &PlaybackFrame {
        &self.shown
    }

    /// Whether what is shown lags behind what was asked for.
    pub fn is_busy(&self) -> bool {
        self.shown.answered < self.sent
    }

    /// The tick that it has got to, when it has been on its way to the cursor for long enough to notice.
    pub fn progress(&self) -> Option<u64> {
        Some(self.reached.load(Ordering::Relaxed)).filter(|tick| self.waited > 0.4 && tick + 8 < self.cursor)
    }

    /// Whether what is shown has every edit in it.
    pub fn shows_latest_settings(&self) -> bool {
        self.shown.answered >= self.settings_sent
    }

    /// As against one from before it last started afresh.
    fn shows_this_run(&self) -> bool {
        self.shown.answered >= self.loaded_at
    }

    pub fn is_playing(&self) -> bool {
        self.playing
    }

    /// What made it pause by itself.
    pub fn paused_because(&self) -> Option<&str> {
        self.shown.tripped.as_deref().filter(|_| !self.playing)
    }

    pub fn cursor(&self) -> u64 {
        self.cursor
    }

    pub fn set_playing(&mut self, playing: bool) {
        if playing {
            self.playing = true;
            self.pacer.resume(&self.settings);
            // It also forgets why it last stopped.
            self.send(Request::Play(0, 1.0));
        } else {
            self.seek(self.cursor);
        }
    }

    /// Pauses at a tick.
    pub fn seek(&mut self, tick: u64) {
        self.playing = false;
        self.jump(tick);
    }

    /// Goes to a tick, playing or paused as before.
    fn jump(&mut self, tick: u64) {
        self.cursor = tick;
        self.send(Request::Seek(tick));
    }

    /// The run goes its own way from here, and leaves any take.
    pub fn command(&mut self, command: Command) {
        self.looped_take = None;
        self.send(Request::Command(command));
    }

    /// Begins a live run from tick 0, playing or paused as before.
    pub fn start_live_run(&mut self, settings: &Settings) {
        (self.settings, self.pacer.dropped, self.looped_take) = (settings.clone(), 0.0, None);
        self.send(Request::Load(RunInputs::idle(settings, 0.0)));
        self.jump(0);
    }

    /// Goes back to a take's in mark, or else starts afresh.
    pub fn restart(&mut self, settings: &Settings) {
        match self.marks() {
            Some(marks) => self.jump(*marks.start()),
            None => self.start_live_run(settings),
        }
    }

    /// Live play is patched. A take or a paused run is simulated again up to the same tick.
    pub fn edit(&mut self, settings: &Settings) {
        let has_other_take = self.follow_kept_take(settings.scene());
        // Moving a node about in the editor is no reason to disturb the run.
        if has_other_take || settings.scene().simulated_values() != self.settings.scene().simulated_values() {
            self.reload(settings);
        }
    }

    /// The same, even if no value differs, for a model or an image that has changed.
    pub fn reload(&mut self, settings: &Settings) {
        if self.looped_take.is_some() {
            self.retune(settings);
        } else if settings.scene().tick_rate != self.settings.scene().tick_rate {
            // Ticks of another length would put the timeline and the recorded commands at other times.
            self.start_live_run(settings);
        } else {
            self.settings = settings.clone();
            self.send(if self.playing {
                Request::Patch(settings.clone())
            } else {
                Request::Resimulate(settings.clone())
            });
        }
        self.compare_with_ghost();
    }

    pub fn watch(&mut self, watch: Instrumentation) {
        if self.watch != watch {
            self.watch = watch.clone();
            self.send(Request::Instrumentation(watch));
        }
    }
}
