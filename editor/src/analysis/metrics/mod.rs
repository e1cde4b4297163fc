//! Numbers that say how a run feels. Each is of the first such thing between a take's marks, unless it says otherwise.

mod body;
mod character;
mod feet;
mod names;

use std::collections::HashMap;

use body::BodyMeter;
use character::CharacterMeter;
use feelwright_params::ParamPath;
use feelwright_runtime::physics::{BodyHandle, BodyKind};
use feelwright_runtime::{Origin, Settings, Take, Target, World};
pub use feet::RateFix;
use glam::Vec3;
pub use names::{Metric, MetricId};

use crate::playback::RunInputs;

#[derive(Clone, Debug)]
pub struct Reading {
    pub metric_id: MetricId,
    pub value: f32,
    /// When it began.
    pub tick: u64,
    /// What to draw for it.
    pub figures: Vec<Figure>,
}

/// A value, and two points of the world that it lies between or is shown at.
#[derive(Clone, Copy, Debug)]
pub struct Figure {
    pub value: f32,
    pub ends: [Vec3; 2],
}

impl Reading {
    fn new(metric: Metric, subject: &str, value: f32, tick: u64, ends: [Vec3; 2]) -> Self {
        Self {
            metric_id: MetricId::new(metric, subject),
            value,
            tick,
            figures: vec![Figure { value, ends }],
        }
    }
}

/// Watches a run.
#[derive(Default)]
pub struct Meter {
    /// The one thing to watch, which may be a body of a heap. With none, it watches all but those.
    only: Option<String>,
    places: HashMap<BodyHandle, usize>,
    bodies: Vec<BodyMeter>,
    /// In the scene's order.
    characters: Vec<CharacterMeter>,
    effects: Vec<Reading>,
}

impl Meter {
    /// Call it on arriving at each tick.
    pub fn note(&mut self, world: &World, take: &Take) {
        if world.tick() < take.start.into() {
            return;
        }
        let is_watched = |name: &str| self.only.as_ref().is_none_or(|only| only == name);
        for body in world
            .bodies()
            .filter(|it| it.blueprint.body().kind == BodyKind::Dynamic && is_watched(it.name))
        {
            if self.only.is_some() || !matches!(body.origin, Origin::Heap(_)) {
                let place = *self.places.entry(body.handle).or_insert(self.bodies.len());
                match self.bodies.get_mut(place) {
                    Some(meter) => meter.note(world, &body),
                    None => self.bodies.push(BodyMeter::new(world, &body)),
                }
            }
        }
        for (place, character) in world.characters().filter(|it| is_watched(it.name)).enumerate() {
            match self.characters.get_mut(place) {
                Some(meter) => meter.note(world, &character, take),
                None => self.characters.push(CharacterMeter::new(&character)),
            }
        }
        for (place, effect) in world.effects().filter(|it| is_watched(it.name)).enumerate() {
            let now = || {
                Reading::new(
                    Metric::PeakParticles,
                    effect.name,
                    effect.tally.alive as f32,
                    world.tick(),
                    [effect.position.into(); 2],
                )
            };
            match self.effects.get_mut(place) {
                Some(peak) if effect.tally.alive as f32 > peak.value => *peak = now(),
                Some(_) => {}
                None => self.effects.push(now()),
            }
        }
    }

    /// What there has been to measure, if the run ends at a tick.
    pub fn readings(&self, tick: u64) -> Vec<Reading> {
        let characters = self.characters.iter().flat_map(CharacterMeter::readings);
        characters
            .chain(self.bodies.iter().flat_map(|it| it.readings(tick)))
            .chain(self.effects.iter().cloned())
            .collect()
    }

    pub fn rate_fixes(&self) -> Vec<RateFix> {
        self.characters.iter().flat_map(CharacterMeter::rate_fixes).collect()
    }
}

/// The run that a target is measured on.
pub fn inputs_for(target: &Target, settings: &Settings) -> RunInputs {
    settings.scene().takes.get(&target.take).map_or_else(
        || RunInputs::idle(settings, target.duration),
        |take| RunInputs::new(settings, take),
    )
}

/// One metric of a run, if it happens. It gives up when it is no longer `wanted`.
pub fn measure(inputs: &RunInputs, metric_id: &MetricId, wanted: &dyn Fn() -> bool) -> Option<f32> {
    let (mut meter, mut value) = (
        Meter {
            only: Some(metric_id.subject.clone()),
            ..Meter::default()
        },
        None,
    );
    let lasts = matches!(
        metric_id.metric,
        Metric::TimeToRest | Metric::DistanceToRest | Metric::FootSlide | Metric::PeakParticles
    );
    inputs.play(|world| {
        meter.note(world, &inputs.take);
        if world.tick() == u64::from(inputs.take.end) || !lasts && world.tick().is_multiple_of(16) {
            value = meter
                .readings(world.tick())
                .into_iter()
                .find(|it| it.metric_id == *metric_id)
                .map(|it| it.value);
        }
        value.is_none() && wanted()
    });
    value
}

/// What a target measures now. An error is the field that is at fault, and why it is missed.
pub fn check_target(
    target: &Target,
    settings: &Settings,
    wanted: &dyn Fn() -> bool,
) -> Result<f32, (ParamPath, String)> {
    let metric_id = MetricId::of(target, settings).map_err(|cause| (ParamPath::new(["metric"]), cause))?;
    let missed = |cause: String| {
        (
            ParamPath::default(),
            format!("`{}` should be {}, but {cause}", target.metric, metric_id.goal(target)),
        )
    };
    match measure(&inputs_for(target, settings), &metric_id, wanted) {
        Some(value) if target.is_met_by(value) => Ok(value),
        Some(value) => Err(missed(format!("is {}", metric_id.metric.written(value)))),
        None => Err(missed(metric_id.metric.absence().to_owned())),
    }
}
