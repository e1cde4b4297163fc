//! Watching a run tick by tick, to measure the metrics of everything in it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use feelwright_runtime::physics::{BodyHandle, BodyKind};
use feelwright_runtime::{CharacterHandle, Origin, Take, World};

use super::body::BodyMeter;
use super::camera::CameraMeter;
use super::character::CharacterMeter;
use super::{Metric, MetricId, RateFix, Reading};
use crate::document::ItemKind;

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
                Some(meter) => meter.observe(world, &body),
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
                meter.observe(world, &character, take);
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

    /// All that there has been to measure, if the run ends at this tick.
    pub fn readings(&self, end_tick: u64) -> Vec<Reading> {
        // Of the characters that have had one name, the first to give a reading of a metric counts.
        let mut readings: Vec<_> = self.characters.values().flat_map(CharacterMeter::readings).collect();
        let mut seen = BTreeSet::new();
        readings.retain(|reading| seen.insert(reading.metric_id.clone()));

        readings.extend(self.camera.readings());
        readings.extend(self.reported.values().cloned());
        readings.extend(self.bodies.iter().flat_map(|meter| meter.readings(end_tick)));
        readings.extend(self.particle_peaks.iter().cloned());
        readings
    }

    /// The changes of play rate that would stop feet from sliding.
    pub fn rate_fixes(&self) -> Vec<RateFix> {
        self.characters.values().flat_map(CharacterMeter::rate_fixes).collect()
    }
}
