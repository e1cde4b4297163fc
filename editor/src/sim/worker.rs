//! The simulation's thread.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use feelwright_runtime::physics::Pass;
use feelwright_runtime::{Command, Frame, Settings};

use super::player::Player;
use super::record::{Entry, Record, Tripwires};

/// How many ticks on either side of the cursor are plotted.
const PLOTTED_TICKS: u64 = 300;
/// While playing, the solver's passes are measured once in this many ticks, so that the plot can be read.
const CONVERGENCE_TICKS: u64 = 15;
/// How long a seek runs before it looks for newer requests.
const SLICE: Duration = Duration::from_millis(15);

/// What the visible panels need measured. The rest is not worked out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Watch {
    /// The body whose motion is noted.
    pub body: Option<String>,
    pub tripwires: Tripwires,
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
    /// A new run.
    Restart(Settings),
    Watch(Watch),
    /// A publication that is no longer shown, whose memory can be used again.
    Recycle(Box<Shown>),
}

/// What the thread publishes.
pub struct Shown {
    pub frame: Frame,
    pub blend: f32,
    /// The furthest tick that has been played.
    pub end: u64,
    /// Around the cursor.
    pub records: Vec<Record>,
    /// Of the whole run, in order.
    pub entries: Arc<Vec<Entry>>,
    /// With a warm start, and without.
    pub passes: [Vec<Pass>; 2],
    /// Why play stopped short at this tick.
    pub tripped: Option<String>,
    /// How many requests this answers, recycling aside.
    pub answered: u64,
}

impl Shown {
    pub fn new(player: &Player) -> Box<Self> {
        let frame = Frame::new(player.world());
        Box::new(Self {
            frame,
            blend: 1.0,
            end: 0,
            records: Vec::new(),
            entries: Arc::default(),
            passes: Default::default(),
            tripped: None,
            answered: 0,
        })
    }

    /// With or without a warm start, as the scene has it.
    pub fn passes_as_set(&self) -> &[Pass] {
        &self.passes[usize::from(!self.frame.settings().scene().physics.warm_start)]
    }
}

pub struct Worker {
    player: Player,
    target: u64,
    blend: f32,
    watch: Watch,
    records: BTreeMap<u64, Record>,
    entries: Arc<Vec<Entry>>,
    /// How many ticks from 0 have had their entries noted.
    noted: u64,
    /// The tick from which the run is being played, as against sought.
    played_from: Option<u64>,
    tripped: Option<String>,
    /// With the tick that they were measured at.
    passes: Option<(u64, [Vec<Pass>; 2])>,
    spare: Option<Box<Shown>>,
    received: u64,
}

impl Worker {
    pub fn new(player: Player) -> Self {
        let (watch, records, entries, noted, played_from, tripped) = Default::default();
        Self {
            player,
            target: 0,
            blend: 1.0,
            watch,
            records,
            entries,
            noted,
            played_from,
            tripped,
            passes: None,
            spare: None,
            received: 0,
        }
    }

    /// Runs until the editor hangs up.
    pub fn run(mut self, requests: &Receiver<Request>, replies: &Sender<Box<Shown>>, wake: &dyn Fn()) {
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
                if replies.send(self.publish()).is_err() {
                    return;
                }
                wake();
            }
        }
    }

    fn take(&mut self, request: Request) {
        self.received += u64::from(!matches!(request, Request::Recycle(_)));
        if !matches!(request, Request::Play(..) | Request::Recycle(_)) {
            self.passes = None;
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
                self.forget_from(0);
                self.played_from = None;
                self.player.start_over(&settings);
            }
            Request::Restart(settings) => {
                self.forget_from(0);
                (self.player, self.target, self.played_from, self.tripped) = (Player::new(&settings), 0, None, None);
            }
            Request::Watch(watch) => {
                self.records.retain(|_, _| watch.body == self.watch.body);
                self.watch = watch;
                self.approach();
            }
            Request::Recycle(shown) => self.spare = Some(shown),
        }
    }

    /// Does something at the cursor that changes what follows.
    fn branch(&mut self, act: impl FnOnce(&mut Player)) {
        self.catch_up(None);
        self.forget_from(self.target + 1);
        act(&mut self.player);
    }

    fn forget_from(&mut self, tick: u64) {
        self.records.split_off(&tick);
        self.noted = self.noted.min(tick);
        if self.entries.last().is_some_and(|last| last.tick >= tick) {
            Arc::make_mut(&mut self.entries).retain(|entry| entry.tick < tick);
        }
    }

    fn note_entries(&mut self) {
        if self.noted == self.player.world().tick() {
            self.noted += 1;
            Entry::all(self.player.world(), &self.entries)
                .into_iter()
                .for_each(|entry| Arc::make_mut(&mut self.entries).push(entry));
        }
    }

    /// Goes back far enough to fill in any records that are missing up to the cursor.
    fn approach(&mut self) {
        let mut plotted = self.target.saturating_sub(PLOTTED_TICKS)..=self.target;
        let missing = plotted.find(|tick| self.watch.history && !self.records.contains_key(tick));
        self.player.approach(missing.map_or(self.target, |tick| tick.saturating_sub(1)));
    }

    /// Returns whether it got to the target.
    fn catch_up(&mut self, deadline: Option<Instant>) -> bool {
        let body = self.watch.body.clone();
        let body = body.as_deref();
        self.note_entries();
        if self.player.world().tick() == 0 {
            self.records.insert(0, Record::new(self.player.world(), body, Default::default()));
        }
        while self.player.world().tick() < self.target && deadline.is_none_or(|deadline| Instant::now() < deadline) {
            let speed = body
                .and_then(|name| self.player.world().body(name))
                .map_or(0.0, |it| glam::Vec3::from(it.status.velocity).length());
            let milliseconds = Record::time(|ended| self.player.step(ended));
            let record = Record::new(self.player.world(), body, milliseconds);
            let motion = record.motion.as_ref().filter(|_| self.played_from.is_some_and(|from| record.tick > from));
            if let Some((body, deed)) = body.zip(motion.and_then(|motion| self.watch.tripwires.tripped(speed, motion)))
            {
                (self.target, self.blend, self.tripped) = (record.tick, 1.0, Some(format!("{body} {deed}")));
            }
            self.records.insert(record.tick, record);
            self.note_entries();
        }
        self.player.world().tick() >= self.target
    }

    fn publish(&mut self) -> Box<Shown> {
        let mut shown = self.spare.take().unwrap_or_else(|| Shown::new(&self.player));
        let (world, tick) = (self.player.world(), self.target);
        self.records.retain(|at, _| at.abs_diff(tick) <= 4 * PLOTTED_TICKS);
        self.passes.take_if(|(measured, _)| measured.abs_diff(tick) >= CONVERGENCE_TICKS || self.tripped.is_some());
        if self.watch.convergence && self.passes.is_none() {
            let measure = |warm_start| {
                let mut solver = world.physics().solver().clone();
                solver.warm_start = warm_start;
                world.physics().convergence(&solver, world.settings().tick_seconds())
            };
            self.passes = Some((tick, [true, false].map(measure)));
        }
        let Shown { frame, blend, end, records, entries, passes, tripped, answered } = &mut *shown;
        entries.clone_from(&self.entries);
        frame.capture(world);
        if self.watch.workings {
            frame.capture_workings(world);
        }
        (*blend, *end, *answered) = (self.blend, self.player.end(), self.received);
        tripped.clone_from(&self.tripped);
        let plotted = self.records.range(tick.saturating_sub(PLOTTED_TICKS)..=tick + PLOTTED_TICKS);
        records.clear();
        records.extend(plotted.filter(|_| self.watch.history).map(|(_, record)| record.clone()));
        *passes = self.passes.as_ref().map(|(_, passes)| passes.clone()).unwrap_or_default();
        self.played_from = None;
        shown
    }
}
