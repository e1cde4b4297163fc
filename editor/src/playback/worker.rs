//! The simulation's thread.

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use feelwright_runtime::{Command, Settings, Take};

use super::replayer::Replayer;
use super::run::{Run, RunView};
use super::{Breakpoints, EventLog, RunInputs};
use crate::util::Progress;

/// How long a seek runs before it looks for newer requests. A take that fits in it is shown for every edit that is
/// begun, however fast they come.
const SLICE: Duration = Duration::from_millis(150);

/// What the visible panels need measured. The rest is not worked out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Instrumentation {
    /// The body whose motion is noted.
    pub body: Option<String>,
    pub breakpoints: Breakpoints,
    pub history: bool,
    pub convergence: bool,
    pub workings: bool,
}

pub enum Request {
    /// Plays some ticks, which are then drawn at a blend.
    Play(u32, f32),
    Seek(u64),
    Command(Command),
    /// Edited settings, from now on.
    Patch(Settings),
    /// Edited settings, as if they had held from the start.
    Resimulate(Settings),
    /// Another run, at the same tick.
    Load(RunInputs),
    /// A run to keep beside it, or none.
    SetGhost(Option<RunInputs>),
    Instrumentation(Instrumentation),
    /// A publication that is no longer shown, whose memory can be used again.
    Recycle(Box<PlaybackFrame>),
}

/// What the thread publishes.
pub struct PlaybackFrame {
    run_view: RunView,
    pub ghost: Option<RunView>,
    /// The furthest tick that has been played.
    pub end: u64,
    pub event_log: EventLog,
    /// What has been done in the run.
    pub take: Arc<Take>,
    pub keyframe_bytes: usize,
    /// Why play stopped short at this tick.
    pub tripped: Option<String>,
    /// How many requests this answers, recycling aside.
    pub answered: u64,
}

impl Deref for PlaybackFrame {
    type Target = RunView;

    fn deref(&self) -> &RunView {
        &self.run_view
    }
}

impl PlaybackFrame {
    pub fn new(player: &mut Replayer) -> Box<Self> {
        let (ghost, end, event_log, keyframe_bytes, tripped, answered) = Default::default();
        Box::new(Self {
            run_view: RunView::new(player),
            take: player.take(),
            ghost,
            end,
            event_log,
            keyframe_bytes,
            tripped,
            answered,
        })
    }
}

pub struct Worker {
    run: Run,
    ghost: Option<Run>,
    target: u64,
    blend: f32,
    watch: Instrumentation,
    /// The tick from which the run is being played, as against sought.
    played_from: Option<u64>,
    tripped: Option<String>,
    spare: Option<Box<PlaybackFrame>>,
    received: u64,
    pub reached: Arc<AtomicU64>,
}

impl Worker {
    pub fn new(player: Replayer) -> Self {
        let (ghost, target, watch, played_from, tripped, spare, received, reached) = Default::default();
        Self {
            run: Run::new(player),
            blend: 1.0,
            ghost,
            target,
            watch,
            played_from,
            tripped,
            spare,
            received,
            reached,
        }
    }

    /// Runs until the editor hangs up.
    pub fn run(mut self, requests: &Receiver<Request>, progress: &Progress<Box<PlaybackFrame>>) {
        let mut answered = 0;
        loop {
            if answered == self.received {
                let Ok(request) = requests.recv() else { return };
                self.take(request);
            }
            loop {
                match requests.try_recv() {
                    Ok(request) => self.take(request),
                    Err(std::sync::mpsc::TryRecvError::Empty) => break,
                    Err(_) => return,
                }
            }
            if self.catch_up(Some(Instant::now() + SLICE)) && answered < self.received {
                answered = self.received;
                progress.publish(self.publish());
            }
        }
    }

    fn runs(&mut self) -> impl Iterator<Item = &mut Run> {
        [&mut self.run].into_iter().chain(&mut self.ghost)
    }

    fn take(&mut self, request: Request) {
        self.received += u64::from(!matches!(request, Request::Recycle(_)));
        if !matches!(request, Request::Play(..) | Request::Recycle(_)) {
            self.runs().for_each(|run| run.passes = None);
        }
        match request {
            Request::Play(ticks, blend) => {
                (self.played_from, self.tripped) = (Some(self.target), None);
                (self.target, self.blend) = (self.target + u64::from(ticks), blend);
            }
            Request::Seek(tick) => {
                (self.target, self.blend, self.played_from, self.tripped) = (tick, 1.0, None, None);
                self.approach();
            }
            Request::Command(command) => self.branch(|player| player.command(command)),
            Request::Patch(settings) => self.branch(|player| player.patch(settings)),
            Request::Resimulate(settings) => {
                self.run.forget_from(0);
                self.played_from = None;
                self.run.player.start_over(&settings);
            }
            Request::Load(inputs) => (self.run, self.played_from) = (Run::new(Replayer::of(&inputs)), None),
            Request::SetGhost(inputs) => self.ghost = inputs.map(|it| Run::new(Replayer::of(&it))),
            Request::Instrumentation(watch) => {
                let is_same_body = watch.body == self.watch.body;
                self.runs().for_each(|run| run.records.retain(|_, _| is_same_body));
                self.watch = watch;
                self.approach();
            }
            Request::Recycle(shown) => self.spare = Some(shown),
        }
    }

    /// Does something at the cursor that changes what follows.
    fn branch(&mut self, act: impl FnOnce(&mut Replayer)) {
        self.catch_up(None);
        self.run.forget_from(self.target + 1);
        act(&mut self.run.player);
    }

    /// The tick and the blend at which the ghost, whose ticks may have another length, is at the same time.
    fn ghost_target(&self) -> (u64, f32) {
        let Some(ghost) = self.ghost.as_ref().filter(|it| it.rate() != self.run.rate()) else {
            return (self.target, self.blend);
        };
        let ticks =
            (self.target as f64 - 1.0 + f64::from(self.blend)) * f64::from(ghost.rate()) / f64::from(self.run.rate());
        (ticks.ceil() as u64, (1.0 + ticks - ticks.ceil()) as f32)
    }

    fn approach(&mut self) {
        self.run.approach(self.target, &self.watch);
        let (target, _) = self.ghost_target();
        self.ghost
            .iter_mut()
            .for_each(|ghost| ghost.approach(target, &self.watch));
    }

    /// Returns whether it got to the target.
    fn catch_up(&mut self, deadline: Option<Instant>) -> bool {
        let has_time = || deadline.is_none_or(|deadline| Instant::now() < deadline);
        self.run.note_start(&self.watch);
        while self.run.tick() < self.target && has_time() {
            let body = self
                .watch
                .body
                .as_deref()
                .and_then(|name| self.run.player.world().body(name));
            let speed = body.map_or(0.0, |it| glam::Vec3::from(it.status.velocity).length());
            let record = self.run.step(&self.watch);
            self.reached.store(record.tick, Ordering::Relaxed);
            let motion = record
                .motion
                .as_ref()
                .filter(|_| self.played_from.is_some_and(|from| record.tick > from));
            if let Some((body, deed)) = self
                .watch
                .body
                .as_ref()
                .zip(motion.and_then(|it| self.watch.breakpoints.tripped(speed, it)))
            {
                (self.target, self.blend, self.tripped) = (record.tick, 1.0, Some(format!("{body} {deed}")));
                self.run.passes = None;
            }
        }
        let (target, _) = self.ghost_target();
        if let Some(ghost) = &mut self.ghost {
            if ghost.tick() > target {
                ghost.approach(target, &self.watch);
            }
            ghost.note_start(&self.watch);
            while ghost.tick() < target && has_time() {
                ghost.step(&self.watch);
            }
        }
        self.run.tick() >= self.target && self.ghost.as_ref().is_none_or(|ghost| ghost.tick() >= target)
    }

    fn publish(&mut self) -> Box<PlaybackFrame> {
        let mut shown = self
            .spare
            .take()
            .unwrap_or_else(|| PlaybackFrame::new(&mut self.run.player));
        let (
            PlaybackFrame {
                run_view,
                ghost,
                end,
                event_log,
                take,
                keyframe_bytes,
                tripped,
                answered,
            },
            (_, blend),
        ) = (&mut *shown, self.ghost_target());
        self.run.show(run_view, self.blend, &self.watch);
        *ghost = self.ghost.as_mut().map(|run| {
            let mut run_view = ghost.take().unwrap_or_else(|| RunView::new(&run.player));
            run.show(&mut run_view, blend, &self.watch);
            run_view
        });
        (*end, *event_log, *take) = (
            self.run.player.end(),
            self.run.event_log.clone(),
            self.run.player.take(),
        );
        *keyframe_bytes = self.runs().map(|run| run.player.keyframe_bytes()).sum();
        (*tripped, *answered, self.played_from) = (self.tripped.clone(), self.received, None);
        shown
    }
}
