//! A whole run, played through in the background to measure it.

use std::time::{Duration, Instant};

use feelwright_params::ParamPath;
use feelwright_runtime::physics::BodyKind;
use feelwright_runtime::{Origin, Take, World};

use super::metrics::{Meter, MetricId, RateFix, Reading};
use crate::playback::{EventLog, RunInputs, Simulation};
use crate::util::{CachedJob, Progress, Waker};

/// One that takes less is finished even if it is out of date, so that a slider that is held still shows results.
const PATIENCE: Duration = Duration::from_millis(300);
const MOST_TRAILS: usize = 64;

pub struct TakeAnalysis {
    pub inputs: RunInputs,
    /// On arriving at each tick.
    pub hashes: Vec<u64>,
    pub event_log: EventLog,
    /// Why its take may not play as it was recorded.
    pub caveats: Vec<String>,
    /// Of characters and of bodies outside heaps: a point for each tick between the marks.
    pub trails: Vec<(ParamPath, Vec<[f32; 3]>)>,
    pub readings: Vec<Reading>,
    pub rate_fixes: Vec<RateFix>,
}

impl TakeAnalysis {
    fn run(inputs: &RunInputs, progress: &Progress<Self>) {
        let (hashes, event_log, trails, readings, rate_fixes) = Default::default();
        let caveats = inputs.caveats();
        let mut analysis = Self {
            inputs: inputs.clone(),
            caveats,
            hashes,
            event_log,
            trails,
            readings,
            rate_fixes,
        };
        let (mut meter, began) = (Meter::default(), Instant::now());
        inputs.play(|world| {
            analysis.note(world);
            meter.note(world, &inputs.take);
            !progress.is_cancelled() || began.elapsed() < PATIENCE
        });
        if analysis.hashes.len() > inputs.take.end as usize {
            progress.publish(Self {
                readings: meter.readings(inputs.take.end.into()),
                rate_fixes: meter.rate_fixes(),
                ..analysis
            });
        }
    }

    fn note(&mut self, world: &World) {
        self.hashes.push(world.hash());
        self.event_log.record(world);
        let characters = world.characters().map(|it| (["characters", it.name], it.position));
        let bodies = world
            .bodies()
            .filter(|it| it.blueprint.body().kind == BodyKind::Dynamic && !matches!(it.origin, Origin::Heap(_)));
        let all = characters.chain(bodies.map(|it| (["bodies", it.name], it.status.pose.position)));
        for (path, position) in all
            .take(MOST_TRAILS)
            .filter(|_| world.tick() >= self.inputs.take.start.into())
        {
            match self.trails.iter_mut().find(|(own, _)| own[..] == path) {
                Some((_, trail)) => trail.push(position),
                None => self.trails.push((ParamPath::new(path), vec![position])),
            }
        }
    }

    pub fn trail(&self, path: &ParamPath) -> Option<&[[f32; 3]]> {
        self.trails
            .iter()
            .find(|(own, _)| own == path)
            .map(|(_, trail)| &trail[..])
    }

    pub fn reading(&self, metric_id: &MetricId) -> Option<&Reading> {
        self.readings.iter().find(|it| it.metric_id == *metric_id)
    }

    /// The first tick at which its state is not another's.
    pub fn first_difference(&self, other: &Self) -> Option<u64> {
        (0..)
            .zip(self.hashes.iter().zip(&other.hashes))
            .find(|(_, (one, other))| one != other)
            .map(|(tick, _)| tick)
    }

    /// The first tick at which its state is not the one that its take recorded.
    pub fn first_departure(&self) -> Option<u64> {
        (0..)
            .zip(&self.hashes)
            .find(|(tick, hash)| self.inputs.take.hash_at(*tick).is_some_and(|it| it != **hash))
            .map(|(tick, _)| tick)
    }

    /// Its take as if it had been recorded under its settings, between two ticks.
    pub fn recording(&self, [start, end]: [u32; 2]) -> Take {
        let mut take = Take::new(&self.inputs.settings);
        take.commands = self
            .inputs
            .take
            .commands
            .iter()
            .filter(|it| it.tick < end)
            .cloned()
            .collect();
        let hashes = self
            .hashes
            .iter()
            .take(end as usize + 1)
            .step_by(take.hash_every as usize);
        (take.start, take.end, take.hashes) = (start, end, hashes.map(|hash| format!("{hash:016x}")).collect());
        take
    }
}

/// Those of the present run and of the ghost.
#[derive(Default)]
pub struct TakeAnalyses {
    jobs: [CachedJob<RunInputs, TakeAnalysis>; 2],
}

impl TakeAnalyses {
    /// Starts any that is out of date. None is kept while none is `wanted`.
    pub fn update(&mut self, waker: &Waker, simulation: &Simulation, wanted: bool) {
        let scripts = [
            Some(simulation.inputs()),
            simulation.ghost().map(|it| it.inputs.clone()),
        ];
        for (job, inputs) in self.jobs.iter_mut().zip(scripts) {
            match inputs.filter(|_| wanted) {
                Some(inputs) => _ = job.get(waker, &inputs, TakeAnalysis::run),
                None => *job = CachedJob::default(),
            }
        }
    }

    /// It may be of an edit or two ago.
    pub fn now(&self) -> Option<&TakeAnalysis> {
        self.jobs[0].result()
    }

    pub fn ghost(&self) -> Option<&TakeAnalysis> {
        self.jobs[1].result()
    }

    /// Only if it has every edit in it.
    pub fn current(&self, simulation: &Simulation) -> Option<&TakeAnalysis> {
        self.now().filter(|it| it.inputs == simulation.inputs())
    }

    #[cfg(test)]
    pub fn settle(&mut self) {
        self.jobs.iter_mut().for_each(CachedJob::settle);
    }
}
