//! One running emitter: how many particles it spawns in a step, and at which moments.
//!
//! Throughout, `budget_left` is the number of particles that the world still has room for. Each spawn lowers it.

use feelwright_math::{Digest, Rng, State, hash};
use feelwright_params::Named;

use crate::extras::{Extra, Extras, OptionalExtras};
use crate::motion::Motion;
use crate::pool::{Particle, Pool};
use crate::queries::BoneQuery;
use crate::spawn::{Birth, Spawner};
use crate::step::{StepContext, StepForces};
use crate::transform::RigidTransform;
use crate::{Emitter, EmitterStats, RenderMode, SubEmitter, TrailPath, blade};

/// Step lengths are `f32`, so steps that should add up to an authored time miss it slightly. Times within this many
/// seconds count as equal, which keeps a burst on the same side of a tick boundary. It is far shorter than any tick.
const TIME_TOLERANCE: f64 = 1e-5;

/// For the same reason, a rate that is within this fraction of a whole particle spawns that particle.
const RATE_TOLERANCE: f64 = 1e-5;

/// A scaled burst is rounded up only if it is more than this above a whole number. Without it, 10 particles scaled by
/// 0.3 would be 4, since 0.3 as an `f32` is slightly too large.
const BURST_TOLERANCE: f64 = 1e-3;

/// The fraction of a particle that each kind of continuous emission carries over to the next step.
#[derive(Clone, Copy, Debug, Default, Digest)]
struct Remainders {
    by_time: f64,
    by_distance: f64,
}

/// A step's times in seconds, counted from the end of the emitter's delay.
#[derive(Clone, Copy)]
struct EmissionWindow {
    start: f64,
    end: f64,
    /// When continuous emission stops: the end of the step, or of the emitter's duration if that comes first.
    stop: f64,
}

impl EmissionWindow {
    fn new(emitter: &Emitter, step: &StepContext) -> Self {
        let delay = f64::from(emitter.delay);
        let start = step.start_time - delay;
        let end = step.start_time + f64::from(step.seconds) - delay;
        let stop = emitter.duration.map_or(end, |duration| end.min(duration.into()));
        Self { start, end, stop }
    }

    /// Whether a burst at `time` belongs to this step.
    fn contains(self, time: f64) -> bool {
        (self.start - TIME_TOLERANCE..self.end - TIME_TOLERANCE).contains(&time)
    }

    /// For how many seconds of the step continuous emission runs.
    fn active_seconds(self) -> f64 {
        (self.stop - self.start.max(0.0)).max(0.0)
    }
}

/// All that one emitter of an instance carries from step to step.
#[derive(Debug, State)]
pub(crate) struct EmitterState {
    pool: Pool,
    /// The particles that died in this step and have yet to trigger sub-emitters, at their places of death in world
    /// space. It is empty between steps.
    dead: Vec<Particle>,
    rng: Rng,
    remainders: Remainders,
    spawned: u64,
    dropped: u64,
    extras: OptionalExtras,
}

impl EmitterState {
    pub fn new() -> Self {
        Self {
            pool: Pool::default(),
            dead: Vec::new(),
            rng: Rng::new(0),
            remainders: Remainders::default(),
            spawned: 0,
            dropped: 0,
            extras: OptionalExtras::default(),
        }
    }

    /// Removes every particle and reseeds the generator. The counts of spawned and dropped particles carry on.
    pub fn restart(&mut self, emitter_name: &str, seed: u64) {
        self.clear();
        self.remainders = Remainders::default();

        // Seeding by name, not by index, means that adding or reordering emitters leaves the others as they were.
        self.rng = Rng::new(hash(emitter_name) ^ hash(&seed));
    }

    /// Removes every particle.
    pub fn clear(&mut self) {
        self.pool.clear();
        if let Some(extras) = &mut self.extras.0 {
            extras.clear();
        }
    }

    /// Reserves all the memory that stepping can need, and drops any particles beyond the emitter's cap.
    pub fn fit_to_cap(&mut self, emitter: &Emitter) {
        let cap = emitter.cap as usize;
        self.pool.set_capacity(cap);
        if has_sub_emitters(emitter) {
            self.dead.reserve_exact(cap);
        }
        self.extras.fit(emitter, &self.pool);
    }

    /// The live particles, in simulation space.
    pub fn particles(&self) -> impl ExactSizeIterator<Item = Particle> {
        self.pool.iter()
    }

    pub fn pool(&self) -> &Pool {
        &self.pool
    }

    /// The extra of each live particle, or none if the emitter needs none.
    pub fn extras(&self) -> &[Extra] {
        self.extras.0.as_ref().map_or(&[], Extras::particles)
    }

    /// The path of each live particle in simulation space, or none if the emitter has no trails.
    pub fn trails(&self) -> &[TrailPath] {
        self.extras.0.as_ref().map_or(&[], Extras::trails)
    }

    /// Leaves a gap between a blade's last section and its next.
    pub fn break_arc(&mut self) {
        if let Some(extras) = &mut self.extras.0 {
            extras.continues_arc = false;
        }
    }

    pub fn has_particles(&self) -> bool {
        self.pool.len() > 0
    }

    pub fn stats(&self, emitter: &Emitter) -> EmitterStats {
        EmitterStats {
            alive: self.pool.len() as u64,
            spawned: self.spawned,
            dropped: self.dropped,
            capacity: emitter.cap.into(),
        }
    }

    /// Maps the live particles into another simulation space.
    pub fn transform_particles(&mut self, transform: RigidTransform) {
        self.pool.transform(transform);
        if let Some(extras) = &mut self.extras.0 {
            extras.transform(transform);
        }
    }

    /// Advances the live particles by one step, and returns how many died.
    pub fn advance(&mut self, emitter: &Emitter, step: &StepContext) -> usize {
        // A clone has no spare capacity, so a restored snapshot has to reserve it again.
        self.fit_to_cap(emitter);

        let alive_before = self.pool.len();
        let dead = has_sub_emitters(emitter).then_some(&mut self.dead);
        match &mut self.extras.0 {
            None => self.pool.advance(&StepForces::new(emitter, step), dead),
            Some(extras) => extras.advance(emitter, &mut self.pool, &Motion::new(emitter, step), dead),
        }

        // The dead have overshot to the end of the step, so wind each one back to where it died.
        let simulation_to_world = step.simulation_to_world(emitter);
        for particle in &mut self.dead {
            let death_position = particle.position - particle.velocity * particle.seconds_since_death();
            particle.position = simulation_to_world.transform_point(death_position);
            particle.velocity = simulation_to_world.transform_vector(particle.velocity);
        }

        alive_before - self.pool.len()
    }

    /// Spawns the step's particles: from bursts, then from the rate over time, then from the rate over distance.
    pub fn emit(&mut self, emitter: &Emitter, step: &StepContext, budget_left: &mut i64) {
        let window = EmissionWindow::new(emitter, step);
        for burst in &emitter.bursts {
            let time = f64::from(burst.time);
            if window.contains(time) {
                let count = scaled_burst_count(burst.count, step.emission_scale);
                // The burst happens at its exact time, so its particles have aged by the end of the step.
                let birth = Birth::from_effect(step, window.end - time);
                self.spawn(emitter, step, count, budget_left, |_| birth);
            }
        }

        let Remainders { by_time, by_distance } = self.remainders;
        self.remainders.by_time = self.emit_at_rate(emitter, step, emitter.rate, by_time, budget_left);

        // The effect moves at a constant speed within a step, so a rate per metre is also a rate per second.
        let distance_rate = emitter.per_metre * step.effect_velocity().length();
        self.remainders.by_distance = self.emit_at_rate(emitter, step, distance_rate, by_distance, budget_left);
    }

    /// Spawns the step's sections of a blade's arc, evenly spaced in time, with the last one as emission stops.
    pub fn emit_blade(
        &mut self,
        emitter: &Emitter,
        step: &StepContext,
        bones: &mut dyn BoneQuery,
        budget_left: &mut i64,
    ) {
        let window = EmissionWindow::new(emitter, step);
        let seconds = window.active_seconds();
        if seconds <= TIME_TOLERANCE || step.emission_scale == 0.0 {
            return self.break_arc();
        }

        let requested = blade::section_count(emitter, seconds, step);
        let count = self.admit(emitter, requested.into(), *budget_left);
        let Some(extras) = &mut self.extras.0 else { return };
        for remaining in (0..count).rev() {
            let age = window.end - window.stop + seconds * remaining as f64 / count as f64;
            let (particle, mut extra) = blade::section(emitter, step, bones, age as f32);
            extra.starts_arc = !extras.continues_arc;
            extras.continues_arc = true;

            extras.push(emitter, particle.position, &particle, extra);
            self.pool.push(particle);
            *budget_left -= 1;
        }

        // With no room for any section, the arc would cut straight across the part that is missing.
        if count == 0 {
            self.break_arc();
        }
    }

    /// Spawns `per_second` particles a second, evenly spaced in time. Takes the fraction of a particle left over from
    /// the last step, and returns the fraction left over from this one.
    fn emit_at_rate(
        &mut self,
        emitter: &Emitter,
        step: &StepContext,
        per_second: f32,
        remainder: f64,
        budget_left: &mut i64,
    ) -> f64 {
        let window = EmissionWindow::new(emitter, step);
        let rate = f64::from(per_second) * f64::from(step.emission_scale);
        let accumulated = remainder + window.active_seconds() * rate;
        let count = (accumulated + RATE_TOLERANCE).floor();

        // Particle `index` is born at the moment when the accumulator reaches `index + 1`.
        self.spawn(emitter, step, count as u64, budget_left, |index| {
            let seconds_before_stop = (accumulated - 1.0 - index as f64) / rate;
            Birth::from_effect(step, window.end - window.stop + seconds_before_stop)
        });

        accumulated - count
    }

    /// Returns how many of `requested` particles the cap and the budget allow, and counts the rest as dropped.
    fn admit(&mut self, emitter: &Emitter, requested: u64, budget_left: i64) -> u64 {
        let room_in_pool = u64::from(emitter.cap).saturating_sub(self.pool.len() as u64);
        let room_in_budget = budget_left.max(0) as u64;
        let count = requested.min(room_in_pool).min(room_in_budget);
        self.spawned += count;
        self.dropped = self.dropped.saturating_add(requested - count);
        count
    }

    /// Spawns as many of `requested` particles as the cap and the budget allow.
    /// `birth_of` gives the birth of each requested particle by its index.
    fn spawn(
        &mut self,
        emitter: &Emitter,
        step: &StepContext,
        requested: u64,
        budget_left: &mut i64,
        birth_of: impl Fn(u64) -> Birth,
    ) {
        let count = self.admit(emitter, requested, *budget_left);
        if count == 0 {
            return;
        }

        // When only some fit, take them from all through the step, so that a full pool does not emit in pulses.
        let stride = requested as f64 / count as f64;
        let spawner = Spawner::new(emitter, step);
        let births = (0..count).map(|index| birth_of((index as f64 * stride) as u64));

        // A particle that is already past its lifetime is kept only if the next step must trigger its sub-emitters.
        let is_kept = |particle: &Particle| !particle.has_expired() || has_sub_emitters(emitter);

        let Some(extras) = &mut self.extras.0 else {
            for birth in births {
                let particle = spawner.create(birth, &mut self.rng);
                if is_kept(&particle) {
                    self.pool.push(particle);
                    *budget_left -= 1;
                }
            }
            return;
        };

        let motion = Motion::new(emitter, step);
        for birth in births {
            let launched = spawner.launch(birth, &mut self.rng);
            let mut particle = spawner.catch_up(launched, birth);
            let mut extra = Extra {
                orientation: spawner.orientation(birth),
                ..Extra::default()
            };
            motion.finish_birth(&launched, &mut particle, &mut extra);
            if is_kept(&particle) {
                extras.push(emitter, launched.position, &particle, extra);
                self.pool.push(particle);
                *budget_left -= 1;
            }
        }
    }
}

/// Triggers the sub-emitters of the emitter at index `parent`, for each of its particles that died or hit the
/// scene in this step. `states` holds one state for each of `emitters`.
pub(crate) fn trigger_sub_emitters(
    states: &mut [EmitterState],
    emitters: &Named<Emitter>,
    parent: usize,
    step: &StepContext,
    budget_left: &mut i64,
) {
    let Some((_, parent_emitter)) = emitters.at(parent) else {
        return;
    };

    // An emitter can be its own sub-emitter, so take the list out of its state while the states are changed.
    let mut dead = std::mem::take(&mut states[parent].dead);
    for sub_emitter in &parent_emitter.on_death {
        let births = dead.iter().map(|particle| Birth::from_dead_parent(step, particle));
        spawn_children(states, emitters, sub_emitter, births, step, budget_left);
    }

    // Hand the list back, so that its memory is reused.
    dead.clear();
    states[parent].dead = dead;

    // Do the same for the hits.
    let Some(extras) = &mut states[parent].extras.0 else {
        return;
    };
    let mut impacts = std::mem::take(&mut extras.impacts);
    for sub_emitter in parent_emitter.on_hit() {
        let births = impacts.iter().map(|impact| Birth::from_impact(step, impact));
        spawn_children(states, emitters, sub_emitter, births, step, budget_left);
    }
    impacts.clear();
    if let Some(extras) = &mut states[parent].extras.0 {
        extras.impacts = impacts;
    }
}

/// Spawns a sub-emitter's particles at each of some births.
fn spawn_children(
    states: &mut [EmitterState],
    emitters: &Named<Emitter>,
    sub_emitter: &SubEmitter,
    births: impl Iterator<Item = Birth>,
    step: &StepContext,
    budget_left: &mut i64,
) {
    // An unknown name spawns nothing. `Effect::check` reports it.
    if let Some(child) = emitters.position(&sub_emitter.emitter)
        && let Some((_, child_emitter)) = emitters.at(child)
    {
        for birth in births {
            states[child].spawn(child_emitter, step, sub_emitter.count.into(), budget_left, |_| birth);
        }
    }
}

/// Whether an emitter has a rate still running or a burst still to come, `effect_time` seconds into its effect.
pub(crate) fn has_more_to_emit(emitter: &Emitter, effect_time: f64) -> bool {
    // The tolerance leans early for a burst, as `EmissionWindow::contains` does, and late for the end of the duration.
    let early = effect_time - f64::from(emitter.delay) - TIME_TOLERANCE;
    let late = early + 2.0 * TIME_TOLERANCE;

    let has_rate = emitter.rate + emitter.per_metre > 0.0 || emitter.form == RenderMode::Blade;
    let within_duration = emitter.duration.is_none_or(|duration| late < f64::from(duration));
    if has_rate && within_duration {
        return true;
    }

    let mut bursts = emitter.bursts.iter();
    bursts.any(|burst| burst.count > 0 && f64::from(burst.time) >= early)
}

fn has_sub_emitters(emitter: &Emitter) -> bool {
    !emitter.on_death.is_empty()
}

/// Scales a burst and rounds up, so that a small burst still shows at a low level of detail.
fn scaled_burst_count(count: u32, scale: f32) -> u64 {
    (f64::from(count) * f64::from(scale) - BURST_TOLERANCE).ceil() as u64
}
