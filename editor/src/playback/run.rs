//! A player, and what has been noted about the ticks that it has been through.

use std::collections::BTreeMap;

use feelwright_runtime::Frame;
use feelwright_runtime::physics::Pass;

use super::replayer::Replayer;
use super::{EventLog, Instrumentation, Record};

/// How many ticks on either side of the cursor are plotted.
const PLOTTED_TICKS: u64 = 300;
/// While playing, the solver's passes are measured once in this many ticks, so that the plot can be read.
const CONVERGENCE_TICKS: u64 = 15;

/// A run at the cursor.
pub struct RunView {
    pub frame: Frame,
    pub blend: f32,
    /// Around the cursor.
    pub records: Vec<Record>,
    /// With a warm start, and without.
    pub passes: [Vec<Pass>; 2],
}

impl RunView {
    pub fn new(player: &Replayer) -> Self {
        Self {
            frame: Frame::new(player.world()),
            blend: 1.0,
            records: Vec::new(),
            passes: Default::default(),
        }
    }

    /// With or without a warm start, as the scene has it.
    pub fn passes_as_set(&self) -> &[Pass] {
        &self.passes[usize::from(!self.frame.settings().scene().physics.warm_start)]
    }
}

pub struct Run {
    pub player: Replayer,
    pub event_log: EventLog,
    pub records: BTreeMap<u64, Record>,
    /// With the tick that they were measured at.
    pub passes: Option<(u64, [Vec<Pass>; 2])>,
}

impl Run {
    pub fn new(player: Replayer) -> Self {
        let mut run = Self {
            player,
            event_log: EventLog::default(),
            records: BTreeMap::new(),
            passes: None,
        };
        run.event_log.note(run.player.world());
        run
    }

    pub fn tick(&self) -> u64 {
        self.player.world().tick()
    }

    pub fn rate(&self) -> u32 {
        self.player.world().settings().scene().tick_rate
    }

    pub fn forget_from(&mut self, tick: u64) {
        self.records.split_off(&tick);
        self.event_log.forget_from(tick);
    }

    /// Goes back far enough to fill in any records that are missing up to a tick.
    pub fn approach(&mut self, target: u64, watch: &Instrumentation) {
        let mut plotted = target.saturating_sub(PLOTTED_TICKS)..=target;
        let missing = plotted.find(|tick| watch.history && !self.records.contains_key(tick));
        self.player
            .approach(missing.map_or(target, |tick| tick.saturating_sub(1)));
    }

    fn record(&mut self, watch: &Instrumentation, milliseconds: [f32; super::PHASES.len()]) -> &Record {
        let record = Record::new(self.player.world(), watch.body.as_deref(), milliseconds);
        self.event_log.note(self.player.world());
        self.records.entry(record.tick).insert_entry(record).into_mut()
    }

    pub fn note_start(&mut self, watch: &Instrumentation) {
        if self.tick() == 0 {
            self.record(watch, Default::default());
        }
    }

    pub fn step(&mut self, watch: &Instrumentation) -> &Record {
        let milliseconds = Record::time(|ended| self.player.step(ended));
        self.record(watch, milliseconds)
    }

    pub fn show(
        &mut self,
        RunView {
            frame,
            blend,
            records,
            passes,
        }: &mut RunView,
        at: f32,
        watch: &Instrumentation,
    ) {
        let (world, tick) = (self.player.world(), self.tick());
        self.records.retain(|at, _| at.abs_diff(tick) <= 4 * PLOTTED_TICKS);
        self.passes
            .take_if(|(measured, _)| measured.abs_diff(tick) >= CONVERGENCE_TICKS);
        if watch.convergence && self.passes.is_none() {
            let measure = |warm_start| {
                let mut solver = world.physics().solver().clone();
                solver.warm_start = warm_start;
                world.physics().convergence(&solver, world.settings().tick_seconds())
            };
            self.passes = Some((tick, [true, false].map(measure)));
        }
        frame.capture(world);
        if watch.workings {
            frame.capture_workings(world);
        }
        *blend = if world.is_stopped() { 1.0 } else { at };
        let plotted = self
            .records
            .range(tick.saturating_sub(PLOTTED_TICKS)..=tick + PLOTTED_TICKS);
        records.clear();
        records.extend(plotted.filter(|_| watch.history).map(|(_, record)| record.clone()));
        *passes = self
            .passes
            .as_ref()
            .map(|(_, passes)| passes.clone())
            .unwrap_or_default();
    }
}
