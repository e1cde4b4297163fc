//! The simulation's thread.

use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use feelwright_runtime::physics::Pass;
use feelwright_runtime::{Command, Frame, Settings};

use super::player::Player;

/// How many ticks on either side of the cursor the watched body's motion is shown for.
const MOTION_TICKS: u64 = 300;
/// While playing, the solver's passes are measured once in this many ticks, so that the plot can be read.
const CONVERGENCE_TICKS: u64 = 15;
/// How long a seek runs before it looks for newer requests.
const SLICE: Duration = Duration::from_millis(15);

/// What the visible panels need measured. The rest is not worked out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Watch {
    pub body: Option<String>,
    pub convergence: bool,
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

#[derive(Clone, Copy, Debug)]
pub struct Motion {
    pub tick: u64,
    pub position: [f32; 3],
    pub velocity: [f32; 3],
}

/// What the thread publishes.
pub struct Shown {
    pub frame: Frame,
    pub blend: f32,
    /// The furthest tick that has been played.
    pub end: u64,
    /// Of the watched body, around the cursor.
    pub motion: Vec<Motion>,
    pub passes: Vec<Pass>,
    /// How many requests this answers, recycling aside.
    pub answered: u64,
}

impl Shown {
    pub fn new(player: &Player) -> Box<Self> {
        let frame = Frame::new(player.world());
        Box::new(Self { frame, blend: 1.0, end: 0, motion: Vec::new(), passes: Vec::new(), answered: 0 })
    }
}

pub struct Worker {
    player: Player,
    target: u64,
    blend: f32,
    watch: Watch,
    motion: BTreeMap<u64, Motion>,
    /// With the tick that they were measured at.
    passes: Option<(u64, Vec<Pass>)>,
    spare: Option<Box<Shown>>,
    received: u64,
}

impl Worker {
    pub fn new(player: Player) -> Self {
        let (watch, motion) = Default::default();
        Self { player, target: 0, blend: 1.0, watch, motion, passes: None, spare: None, received: 0 }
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
            Request::Play(ticks, blend) => (self.target, self.blend) = (self.target + u64::from(ticks), blend),
            Request::Seek(tick) => {
                (self.target, self.blend) = (tick, 1.0);
                self.approach();
            }
            Request::Command(command) => self.branch(|player| player.command(command)),
            Request::Patch(settings) => self.branch(|player| player.patch(settings)),
            Request::Resimulate(settings) => {
                self.motion.clear();
                self.player.start_over(&settings);
            }
            Request::Restart(settings) => {
                self.motion.clear();
                (self.player, self.target) = (Player::new(&settings), 0);
            }
            Request::Watch(watch) => {
                self.motion.retain(|_, _| watch.body == self.watch.body);
                self.watch = watch;
                self.approach();
            }
            Request::Recycle(shown) => self.spare = Some(shown),
        }
    }

    /// Does something at the cursor that changes what follows.
    fn branch(&mut self, act: impl FnOnce(&mut Player)) {
        self.catch_up(None);
        self.motion.split_off(&self.target);
        act(&mut self.player);
    }

    /// Goes back far enough to fill in any motion that is missing before the cursor.
    fn approach(&mut self) {
        let mut before = self.target.saturating_sub(MOTION_TICKS)..self.target;
        let missing = self.watch.body.as_ref().and_then(|_| before.find(|tick| !self.motion.contains_key(tick)));
        self.player.approach(missing.unwrap_or(self.target));
    }

    /// Returns whether it got to the target.
    fn catch_up(&mut self, deadline: Option<Instant>) -> bool {
        loop {
            let (world, tick) = (self.player.world(), self.player.world().tick());
            if let Some(body) = self.watch.body.as_ref().and_then(|name| world.body(name)) {
                self.motion
                    .insert(tick, Motion { tick, position: body.status.pose.position, velocity: body.status.velocity });
            }
            if tick >= self.target || deadline.is_some_and(|deadline| Instant::now() > deadline) {
                return tick >= self.target;
            }
            self.player.step();
        }
    }

    fn publish(&mut self) -> Box<Shown> {
        let mut shown = self.spare.take().unwrap_or_else(|| Shown::new(&self.player));
        let (world, tick) = (self.player.world(), self.target);
        self.motion.retain(|at, _| at.abs_diff(tick) <= 4 * MOTION_TICKS);
        self.passes.take_if(|(measured, _)| measured.abs_diff(tick) >= CONVERGENCE_TICKS);
        if self.watch.convergence && self.passes.is_none() {
            self.passes = Some((tick, world.physics().convergence(world.settings().tick_seconds())));
        }
        let Shown { frame, blend, end, motion, passes, answered } = &mut *shown;
        frame.capture(world);
        (*blend, *end, *answered) = (self.blend, self.player.end(), self.received);
        motion.clear();
        motion.extend(self.motion.range(tick.saturating_sub(MOTION_TICKS)..=tick + MOTION_TICKS).map(|(_, it)| *it));
        passes.clear();
        passes.extend(self.passes.iter().flat_map(|(_, passes)| passes));
        shown
    }
}
