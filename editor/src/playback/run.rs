//! A replayer, and what has been measured at the ticks that it has been through.

use std::collections::BTreeMap;

use feelwright_runtime::World;
use feelwright_runtime::link_protocol::KEPT_SECONDS;

use super::playback_frame::{RunView, SolverPasses};
use super::replayer::Replayer;
use super::tick_record::{PhaseTimes, time_phases};
use super::{EventLog, Instrumentation, TickRecord};

/// How many ticks on either side of the cursor are plotted.
const PLOTTED_TICKS: u64 = 300;

/// Records are kept this far from the cursor, so that scrubbing nearby need not simulate them again.
const KEPT_TICKS: u64 = 4 * PLOTTED_TICKS;

/// While playing, the solver's passes are measured once in this many ticks, so that their plot can be read.
const CONVERGENCE_INTERVAL: u64 = 15;

pub struct Run {
    replayer: Replayer,
    event_log: EventLog,
    /// A linked game runs without end. So a second log is begun now and then, which later takes the first one's place.
    /// This holds it, with its first tick.
    next_log: Option<(u64, EventLog)>,
    records: BTreeMap<u64, TickRecord>,
    convergence: Option<Convergence>,
}

struct Convergence {
    /// The tick at which the passes were measured.
    tick: u64,
    passes: SolverPasses,
}

impl Run {
    pub fn new(replayer: Replayer) -> Self {
        Self {
            event_log: EventLog::starting_at(replayer.world()),
            next_log: None,
            replayer,
            records: BTreeMap::new(),
            convergence: None,
        }
    }

    /// The run of a linked game, from its world at some tick. Only its last seconds are kept.
    pub fn of_game(world: World) -> Self {
        let mut run = Self::new(Replayer::from_world(world));
        run.next_log = Some((run.tick(), run.event_log.clone()));
        run
    }

    pub fn is_of_game(&self) -> bool {
        self.next_log.is_some()
    }

    pub fn replayer(&self) -> &Replayer {
        &self.replayer
    }

    /// After changing the run through this, call [`Self::forget_from`] for the ticks that may differ.
    pub fn replayer_mut(&mut self) -> &mut Replayer {
        &mut self.replayer
    }

    pub fn event_log(&self) -> &EventLog {
        &self.event_log
    }

    pub fn world(&self) -> &World {
        self.replayer.world()
    }

    pub fn tick(&self) -> u64 {
        self.world().tick()
    }

    pub fn tick_rate(&self) -> u32 {
        self.world().settings().scene().tick_rate
    }

    /// Forgets what was measured at a tick and after it.
    pub fn forget_from(&mut self, tick: u64) {
        self.records.split_off(&tick);
        self.event_log.forget_from(tick);
    }

    pub fn forget_records(&mut self) {
        self.records.clear();
    }

    pub fn forget_convergence(&mut self) {
        self.convergence = None;
    }

    /// Jumps to where stepping should begin in order to reach a tick with every plotted record filled in.
    pub fn approach(&mut self, target: u64, instrumentation: &Instrumentation) {
        let mut start = target;
        if instrumentation.history {
            // A tick's record is made by the step that leads to it.
            let mut plotted = target.saturating_sub(PLOTTED_TICKS)..=target;
            if let Some(first_missing) = plotted.find(|tick| !self.records.contains_key(tick)) {
                start = first_missing.saturating_sub(1);
            }
        }
        self.replayer.approach(start);
    }

    /// Makes the record of tick 0, which no step leads to, if the run is there.
    pub fn record_start(&mut self, instrumentation: &Instrumentation) {
        if self.tick() == 0 {
            self.record(instrumentation, PhaseTimes::default());
        }
    }

    /// Simulates one tick, and returns its record.
    pub fn step(&mut self, instrumentation: &Instrumentation) -> &TickRecord {
        let times = time_phases(|phase_ended| self.replayer.step(phase_ended));
        self.forget_old_ticks();
        self.record(instrumentation, times)
    }

    /// In the run of a game, swaps the log for the next once that covers all the seconds that are kept.
    fn forget_old_ticks(&mut self) {
        let kept_ticks = KEPT_SECONDS * u64::from(self.tick_rate());
        let Some((first_tick, log)) = &mut self.next_log else {
            return;
        };
        let world = self.replayer.world();
        log.record(world);
        if world.tick() < *first_tick + kept_ticks {
            return;
        }

        self.event_log = std::mem::replace(log, EventLog::starting_at(world));
        let first_kept = std::mem::replace(first_tick, world.tick());
        self.replayer.forget_before(first_kept);
    }

    fn record(&mut self, instrumentation: &Instrumentation, times: PhaseTimes) -> &TickRecord {
        let world = self.replayer.world();
        self.event_log.record(world);
        let record = TickRecord::new(world, instrumentation.body.as_deref(), times);
        self.records.entry(record.tick).insert_entry(record).into_mut()
    }

    /// Fills in a view of the run as it is now, reusing the view's memory.
    pub fn capture(&mut self, view: &mut RunView, blend: f32, instrumentation: &Instrumentation) {
        let world = self.replayer.world();
        let tick = world.tick();

        // The frame. A hit-stop holds the picture still, so nothing is interpolated then.
        view.frame.capture(world);
        if instrumentation.physics_debug {
            view.frame.capture_workings(world);
        }
        view.blend = if world.is_stopped() { 1.0 } else { blend };

        // The records around the cursor.
        self.records.retain(|recorded, _| recorded.abs_diff(tick) <= KEPT_TICKS);
        view.records.clear();
        if instrumentation.history {
            let plotted = self
                .records
                .range(tick.saturating_sub(PLOTTED_TICKS)..=tick + PLOTTED_TICKS);
            view.records.extend(plotted.map(|(_, record)| record.clone()));
        }

        // What keeps the followed body awake.
        let asked_about = instrumentation.body.as_ref().filter(|_| instrumentation.awake_island);
        view.awake_island = asked_about.and_then(|name| {
            let body = world.body(name)?.handle;
            let island = world.physics().awake_island(body, world.settings().tick_seconds())?;
            Some((body, island))
        });

        // The solver's passes, measured again once they are too old.
        if self
            .convergence
            .as_ref()
            .is_some_and(|measured| measured.tick.abs_diff(tick) >= CONVERGENCE_INTERVAL)
        {
            self.convergence = None;
        }
        if instrumentation.convergence && self.convergence.is_none() {
            self.convergence = Some(Convergence {
                tick,
                passes: SolverPasses::measure(world),
            });
        }
        view.passes = self
            .convergence
            .as_ref()
            .map(|measured| measured.passes.clone())
            .unwrap_or_default();
    }
}
