//! A whole run, played through in the background to measure it.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use feelwright_params::ParamPath;
use feelwright_runtime::animation::PoseScratch;
use feelwright_runtime::physics::BodyKind;
use feelwright_runtime::{Frame, Origin, Take, World};

use super::appearance::appearance_hash;
use super::leniency::{PressTimings, time_presses};
use super::metrics::{Measurements, Meter, MetricId, Reading};
use super::reach::{Reach, ReachInputs};
use crate::document::{ItemKind, MAX_VARIANT_GHOSTS};
use crate::playback::{EventLog, RunInputs, Simulation};
use crate::util::{CachedJob, Progress, Waker};

/// An analysis that takes less than this is finished even if it is out of date, so that a held slider still shows results.
const ALWAYS_FINISH_WITHIN: Duration = Duration::from_millis(300);
const MAX_TRAILS: usize = 64;

pub struct TakeAnalysis {
    pub inputs: RunInputs,
    /// The world's hash on arriving at each tick.
    pub hashes: Vec<u64>,
    /// The hash of what can be seen at each tick.
    appearances: Vec<u64>,
    pub event_log: EventLog,
    /// The reasons why the take may not play as it was recorded.
    pub caveats: Vec<String>,
    /// The paths of characters, and of dynamic bodies outside heaps.
    pub trails: Vec<Trail>,
    /// Where the camera's eye is at each tick between the marks, without any shake.
    pub camera_trail: Vec<[f32; 3]>,
    pub measurements: Measurements,
}

/// Where an item was at each tick between the marks.
pub struct Trail {
    pub item: ParamPath,
    pub points: Vec<[f32; 3]>,
}

impl TakeAnalysis {
    pub(super) fn run(inputs: &RunInputs, progress: &Progress<Self>) {
        let mut analysis = Self {
            inputs: inputs.clone(),
            hashes: Vec::new(),
            appearances: Vec::new(),
            event_log: EventLog::default(),
            caveats: inputs.caveats(),
            trails: Vec::new(),
            camera_trail: Vec::new(),
            measurements: Measurements::default(),
        };

        let mut meter = Meter::default();
        let mut reused_frame = None;
        let mut scratch = PoseScratch::default();
        let started = Instant::now();
        inputs.play(|world| {
            let frame = reused_frame.get_or_insert_with(|| Frame::new(world));
            frame.capture(world);
            analysis.appearances.push(appearance_hash(frame, &mut scratch));
            analysis.observe(world);
            meter.observe(world, inputs.take());
            !progress.is_cancelled() || started.elapsed() < ALWAYS_FINISH_WITHIN
        });

        let has_reached_end = analysis.hashes.len() > inputs.take().end as usize;
        if has_reached_end {
            analysis.measurements = meter.finish(inputs, &analysis.event_log);
            progress.publish(analysis);
        }
    }

    fn observe(&mut self, world: &World) {
        self.hashes.push(world.hash());
        self.event_log.record(world);
        if world.tick() < self.inputs.take().start.into() {
            return;
        }

        self.camera_trail
            .extend(world.camera(1.0).map(|camera| camera.guides.steady_eye));

        let characters = world
            .characters()
            .map(|character| (ItemKind::Character, character.name, character.position));
        let bodies = world
            .bodies()
            .filter(|body| body.blueprint.body().kind == BodyKind::Dynamic && !matches!(body.origin, Origin::Heap(_)))
            .map(|body| (ItemKind::Body, body.name, body.status.pose.position));
        for (kind, name, position) in characters.chain(bodies).take(MAX_TRAILS) {
            match self
                .trails
                .iter_mut()
                .find(|trail| trail.item[..] == [kind.key(), name])
            {
                Some(trail) => trail.points.push(position),
                None => self.trails.push(Trail {
                    item: kind.path(name),
                    points: vec![position],
                }),
            }
        }
    }

    pub fn trail(&self, item: &ParamPath) -> Option<&[[f32; 3]]> {
        let trail = self.trails.iter().find(|trail| trail.item == *item)?;
        Some(&trail.points)
    }

    pub fn reading(&self, metric_id: &MetricId) -> Option<&Reading> {
        self.measurements.reading(metric_id)
    }

    /// The first of this run's ticks at which it looks different from another run at the same time.
    pub fn first_difference(&self, other: &Self) -> Option<u64> {
        let own_rate = u64::from(self.inputs.take().tick_rate);
        let other_rate = u64::from(other.inputs.take().tick_rate);

        for (tick, own) in (0..).zip(&self.appearances) {
            // At two tick rates, only the ticks that fall at the same time can be compared.
            let scaled_tick: u64 = tick * other_rate;
            if scaled_tick.is_multiple_of(own_rate)
                && own != other.appearances.get((scaled_tick / own_rate) as usize)?
            {
                return Some(tick);
            }
        }
        None
    }

    /// This run's ticks at which it first looks different from another, or at which only one of them has some event or
    /// enters some state.
    pub fn differences(&self, other: &Self) -> BTreeSet<u64> {
        let own_rate = f64::from(self.inputs.take().tick_rate);
        let [own, others] = [self, other].map(|analysis| {
            let scale = own_rate / f64::from(analysis.inputs.take().tick_rate);
            let log = &analysis.event_log;
            let events = log.events.iter().map(|line| (line.tick, "", &*line.text));
            let entries = log.state_entries.iter();
            let entries = entries.map(|entry| (entry.tick, entry.character.as_str(), entry.state.as_str()));
            let at_own_rate = |(tick, owner, text)| ((tick as f64 * scale).round() as u64, owner, text);
            events.chain(entries).map(at_own_rate).collect::<BTreeSet<_>>()
        });
        let unmatched = own.symmetric_difference(&others).map(|(tick, _, _)| *tick);
        unmatched.chain(self.first_difference(other)).collect()
    }

    /// The first tick at which the state differs from what the take recorded.
    pub fn first_divergence(&self) -> Option<u64> {
        let differs = |tick: &u64| {
            self.inputs
                .take()
                .hash_at(*tick)
                .is_some_and(|recorded| recorded != self.hashes[*tick as usize])
        };
        (0..self.hashes.len() as u64).find(differs)
    }

    /// The take as if it had been recorded under these settings, with these in and out marks.
    pub fn recording(&self, [start, end]: [u32; 2]) -> Take {
        let mut take = Take::new(&self.inputs.settings_at_start());
        take.start = start;
        take.end = end;
        take.copy_notes(self.inputs.take(), end);
        take.commands = self
            .inputs
            .take()
            .commands
            .iter()
            .filter(|timed| timed.tick < end)
            .cloned()
            .collect();

        let hashes = self
            .hashes
            .iter()
            .take(end as usize + 1)
            .step_by(take.hash_every as usize);
        take.hashes = hashes.map(|hash| format!("{hash:016x}")).collect();
        take
    }
}

/// The analyses of the present run and of its ghost.
#[derive(Default)]
pub struct TakeAnalyses {
    run: CachedJob<RunInputs, TakeAnalysis>,
    ghost: CachedJob<RunInputs, TakeAnalysis>,
    /// The variants that are shown as ghosts, by the numbers of their colours.
    variant_ghosts: [CachedJob<RunInputs, TakeAnalysis>; MAX_VARIANT_GHOSTS],
    reach: CachedJob<ReachInputs, Reach>,
    ghost_reach: CachedJob<ReachInputs, Reach>,
    timings: CachedJob<RunInputs, PressTimings>,
    ghost_timings: CachedJob<RunInputs, PressTimings>,
}

impl TakeAnalyses {
    /// Starts any analysis that is out of date. None is kept while none `is_needed`.
    pub fn update(&mut self, waker: &Waker, simulation: &Simulation, is_needed: bool) {
        for (color, job) in self.variant_ghosts.iter_mut().enumerate() {
            let ghost = simulation.variant_ghosts().iter().find(|ghost| ghost.color == color);
            match ghost.filter(|_| is_needed) {
                Some(ghost) => _ = job.get(waker, &ghost.inputs, TakeAnalysis::run),
                None => *job = CachedJob::default(),
            }
        }

        if !is_needed {
            self.run = CachedJob::default();
            self.ghost = CachedJob::default();
            self.timings = CachedJob::default();
            self.ghost_timings = CachedJob::default();
            return;
        }

        self.run.get(waker, &simulation.inputs(), TakeAnalysis::run);
        if let Some(ghost) = simulation.ghost() {
            self.ghost.get(waker, &ghost.inputs, TakeAnalysis::run);
        } else {
            self.ghost = CachedJob::default();
        }

        let has_leniency = !simulation.played_take().leniency.is_empty();
        let ghost_inputs = simulation.ghost().map(|ghost| ghost.inputs.clone());
        let jobs = [
            (&mut self.timings, Some(simulation.inputs())),
            (&mut self.ghost_timings, ghost_inputs),
        ];
        for (job, inputs) in jobs {
            match inputs.filter(|_| has_leniency) {
                Some(inputs) => _ = job.get(waker, &inputs, time_presses),
                None => *job = CachedJob::default(),
            }
        }
    }

    /// Starts measuring a character's reach, in the run and in the ghost, if that is out of date.
    pub fn update_reach(&mut self, waker: &Waker, simulation: &Simulation, character: Option<&str>) {
        let ghost_settings = simulation.ghost().map(|ghost| ghost.inputs.settings.clone());
        let jobs = [
            (&mut self.reach, Some(simulation.inputs().settings)),
            (&mut self.ghost_reach, ghost_settings),
        ];
        for (job, settings) in jobs {
            if let Some((settings, character)) = settings.zip(character) {
                let character = character.to_owned();
                job.get(waker, &ReachInputs { settings, character }, Reach::run);
            } else {
                *job = CachedJob::default();
            }
        }
    }

    /// The latest reach that has been measured, which may be an edit or two behind.
    pub fn reach(&self) -> Option<&Reach> {
        self.reach.result()
    }

    pub fn ghost_reach(&self) -> Option<&Reach> {
        self.ghost_reach.result()
    }

    /// The latest timing of the presses that have a leniency, which may be an edit or two behind.
    pub fn timings(&self) -> Option<&PressTimings> {
        self.timings.result()
    }

    pub fn ghost_timings(&self) -> Option<&PressTimings> {
        self.ghost_timings.result()
    }

    /// The latest analysis of the run, which may be an edit or two behind.
    pub fn latest(&self) -> Option<&TakeAnalysis> {
        self.run.result()
    }

    /// The latest analysis of the ghost.
    pub fn ghost(&self) -> Option<&TakeAnalysis> {
        self.ghost.result()
    }

    /// The latest analysis of each variant that is shown as a ghost, with the number of its colour.
    pub fn variant_ghosts(&self) -> impl Iterator<Item = (usize, &TakeAnalysis)> {
        let jobs = self.variant_ghosts.iter().enumerate();
        jobs.filter_map(|(color, job)| Some((color, job.result()?)))
    }

    /// The analysis of the run, if it has every edit in it.
    pub fn current(&self, simulation: &Simulation) -> Option<&TakeAnalysis> {
        self.latest().filter(|analysis| analysis.inputs == simulation.inputs())
    }

    #[cfg(test)]
    pub fn settle(&mut self) {
        self.run.settle();
        self.ghost.settle();
        for job in &mut self.variant_ghosts {
            job.settle();
        }
        self.reach.settle();
        self.ghost_reach.settle();
        self.timings.settle();
        self.ghost_timings.settle();
    }
}
