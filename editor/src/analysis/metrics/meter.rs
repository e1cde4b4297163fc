//! Watching a run tick by tick, to measure the metrics of everything in it.

use std::collections::{BTreeMap, HashMap};

use feelwright_runtime::physics::{BodyHandle, BodyKind};
use feelwright_runtime::{CharacterHandle, Origin, Take, World};
use glam::Vec3;

use super::body::BodyMeter;
use super::camera::CameraMeter;
use super::character::CharacterMeter;
use super::flight::note_misses;
use super::lost_presses::log_lost_presses;
use super::metric::SubjectKind;
use super::occurrence::OccurrenceLog;
use super::{Measurements, Metric, MetricId, Occurrence, Reading};
use crate::document::ItemKind;
use crate::playback::{EventLog, RunInputs};

/// Unless it is asked for by name, a copy of a character is only watched while there are fewer meters than this.
const MAX_CHARACTER_METERS: usize = 64;

/// The default one watches the characters, the effects, the mechanics, the camera, and every dynamic body outside heaps.
#[derive(Default)]
pub struct Meter {
    /// The name of the only subject to watch, if there is just one.
    only: Option<String>,
    /// In the order in which the bodies were first seen.
    bodies: Vec<BodyMeter>,
    body_indices: HashMap<BodyHandle, usize>,
    /// In the order in which the characters were added. A name can have several, one after another.
    characters: BTreeMap<CharacterHandle, CharacterMeter>,
    /// Each effect's greatest count of particles so far, in the scene's order.
    particle_peaks: Vec<Reading>,
    /// The latest reading that each mechanic has reported for each of its metrics.
    reported: BTreeMap<MetricId, Reading>,
    camera: CameraMeter,
    log: OccurrenceLog,
}

impl Meter {
    /// A meter for one subject, which may also be a body of a heap.
    pub(super) fn for_subject(name: &str) -> Self {
        Self {
            only: Some(name.to_owned()),
            ..Self::default()
        }
    }

    /// Call this on arriving at each tick. Ticks before the take's in mark are not measured.
    pub fn observe(&mut self, world: &World, take: &Take) {
        if world.tick() >= take.start.into() {
            self.observe_bodies(world);
            self.observe_characters(world, take);
            self.observe_effects(world);
            self.observe_mechanics(world);
            if self.only.as_deref().is_none_or(|name| name == ItemKind::Camera.key()) {
                self.camera.observe(world);
            }
        }
    }

    fn observe_bodies(&mut self, world: &World) {
        for body in world.bodies() {
            let is_watched = match &self.only {
                Some(name) => name == body.name,
                None => !matches!(body.origin, Origin::Heap(_)),
            };
            if !is_watched || body.blueprint.body().kind != BodyKind::Dynamic {
                continue;
            }

            let index = *self.body_indices.entry(body.handle).or_insert(self.bodies.len());
            match self.bodies.get_mut(index) {
                Some(meter) => meter.observe(world, &body, &mut self.log),
                None => self.bodies.push(BodyMeter::new(world, &body)),
            }
        }
    }

    fn observe_characters(&mut self, world: &World, take: &Take) {
        let only = self.only.as_deref();
        let watched = world
            .characters()
            .filter(|character| only.is_none_or(|name| name == character.name));
        for character in watched {
            let is_wanted = only.is_some() || character.name == character.like;
            if let Some(meter) = self.characters.get_mut(&character.handle) {
                meter.observe(world, &character, take, &mut self.log);
            } else if is_wanted || self.characters.len() < MAX_CHARACTER_METERS {
                let meter = CharacterMeter::new(world, &character);
                self.characters.insert(character.handle, meter);
            }
        }
    }

    fn observe_mechanics(&mut self, world: &World) {
        for mechanic in world.mechanics() {
            for metric in Metric::reported_by(world.settings().scene(), mechanic.name) {
                let Some(value) = mechanic.reading(metric.name()).filter(|value| value.is_finite()) else {
                    continue;
                };

                // A reading is dated by the tick in which it last changed.
                let metric_id = MetricId::new(metric, mechanic.name);
                if self.reported.get(&metric_id).is_none_or(|known| known.value != value) {
                    let reading = Reading {
                        metric_id: metric_id.clone(),
                        value,
                        tick: world.tick(),
                        figures: Vec::new(),
                    };
                    self.reported.insert(metric_id, reading);
                }
            }
        }
    }

    fn observe_effects(&mut self, world: &World) {
        let only = self.only.as_deref();
        let watched = world
            .effects()
            .filter(|effect| only.is_none_or(|name| name == effect.name));
        for (index, effect) in watched.enumerate() {
            let alive = effect.tally.alive as f32;
            let reading = || {
                Reading::new(
                    Metric::PeakParticles,
                    effect.name,
                    alive,
                    world.tick(),
                    [effect.position.into(); 2],
                )
            };
            match self.particle_peaks.get_mut(index) {
                Some(peak) if alive > peak.value => *peak = reading(),
                Some(_) => {}
                None => self.particle_peaks.push(reading()),
            }
        }
    }

    /// The value of a metric's first measured occurrence, as soon as there has been one.
    pub(super) fn first_value(&self, metric_id: &MetricId) -> Option<f32> {
        self.log.of(metric_id).iter().find_map(Occurrence::value)
    }

    /// All that there has been to measure, once the run has ended. Presses are judged by the log of the same run.
    pub fn finish(mut self, inputs: &RunInputs, event_log: &EventLog) -> Measurements {
        let end_tick = inputs.take().end.into();
        let mut log = self.log;

        // The characters that have had one name share its occurrences.
        let mut subjects = Vec::new();
        let mut input_places = BTreeMap::<String, BTreeMap<u64, Vec3>>::new();
        for meter in self.characters.values_mut() {
            meter.finish(end_tick, &mut log);
            let places = input_places.entry(meter.name.clone()).or_default();
            places.append(&mut meter.input_places);
            subjects.push(MetricId::new(Metric::LostPresses, &meter.name));
        }
        for (character, places) in &input_places {
            note_misses(character, &mut log);
            log_lost_presses(inputs, event_log, character, places, &mut log);
        }
        for meter in &self.bodies {
            meter.finish(end_tick, &mut log);
            subjects.push(MetricId::new(Metric::Bounces, &meter.name));
        }

        // Each subject has a tally, even of nothing. Readings are in the order of their subjects, and then of metrics.
        let mut ranks = HashMap::new();
        let mut readings = Vec::new();
        for (rank, tally) in subjects.iter().enumerate() {
            if *ranks
                .entry((tally.metric.subject_kind(), &tally.subject))
                .or_insert(rank)
                == rank
            {
                readings.extend(plain_reading(tally, log.of(tally)));
            }
        }
        let others = log.lists.iter().filter(|(metric_id, _)| !metric_id.metric.is_tally());
        readings.extend(others.filter_map(|(metric_id, occurrences)| plain_reading(metric_id, occurrences)));
        readings.sort_by_cached_key(|Reading { metric_id, .. }| {
            let rank = ranks.get(&(metric_id.metric.subject_kind(), &metric_id.subject));
            (rank.copied(), metric_id.metric)
        });

        // The camera and the mechanics come between the characters and the bodies.
        let bodies = readings.partition_point(|reading| reading.metric_id.metric.subject_kind() != SubjectKind::Body);
        let between = self.camera.readings().into_iter().chain(self.reported.into_values());
        readings.splice(bodies..bodies, between);
        readings.extend(self.particle_peaks);

        for occurrences in log.lists.values_mut() {
            occurrences.sort_by_key(|occurrence| occurrence.tick);
        }
        Measurements {
            readings,
            rate_fixes: self.characters.values().flat_map(CharacterMeter::rate_fixes).collect(),
            log,
        }
    }
}

/// What a metric's plain path means: the first occurrence, but for a tally, a steady speed and foot slide.
fn plain_reading(metric_id: &MetricId, occurrences: &[Occurrence]) -> Option<Reading> {
    let values = || occurrences.iter().filter_map(Occurrence::value);
    let of_all = |value: f32| Reading {
        metric_id: metric_id.clone(),
        value,
        tick: occurrences.iter().map(|each| each.tick).min().unwrap_or(0),
        figures: occurrences.iter().flat_map(|each| each.figures.clone()).collect(),
    };

    let wanted = match metric_id.metric {
        metric if metric.is_tally() => return Some(of_all(occurrences.len() as f32)),
        Metric::FootSlide => return Some(of_all(values().sum::<f32>() / occurrences.len() as f32)),
        Metric::Move(metric) if metric.is_speed() => values().reduce(f32::max)?,
        _ => values().next()?,
    };
    let occurrence = occurrences.iter().find(|each| each.value() == Some(wanted))?;
    occurrence.reading(metric_id)
}
