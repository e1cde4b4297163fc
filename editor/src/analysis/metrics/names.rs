//! The metrics, and how they are named and typed.

use feelwright_params::{ParamPath, unknown_name};
use feelwright_runtime::animation::State;
use feelwright_runtime::physics::{BodyKind, Shape};
use feelwright_runtime::{Command, Goal, Scene, Settings, Target, World};

use crate::util::text::{fixed, sentence};
use crate::util::with;

#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Metric {
    JumpHeight,
    AirTime,
    JumpDistance,
    StoppingDistance,
    TicksTo,
    FootSlide,
    ReboundHeight,
    TimeToRest,
    DistanceToRest,
    PeakParticles,
}

impl Metric {
    /// Each with the scene's list that it is about, its name and its unit.
    const ALL: [(Self, &str, &str, &str); 10] = [
        (Self::JumpHeight, "characters", "jump_height", "m"),
        (Self::AirTime, "characters", "air_time", "s"),
        (Self::JumpDistance, "characters", "jump_distance", "m"),
        (Self::StoppingDistance, "characters", "stopping_distance", "m"),
        (Self::TicksTo, "characters", crate::document::TICKS_TO_METRIC, "ticks"),
        (Self::FootSlide, "characters", "foot_slide", "cm"),
        (Self::ReboundHeight, "bodies", "rebound_height", "m"),
        (Self::TimeToRest, "bodies", "time_to_rest", "s"),
        (Self::DistanceToRest, "bodies", "distance_to_rest", "m"),
        (Self::PeakParticles, "effects", "peak_particles", ""),
    ];

    pub fn unit(self) -> &'static str {
        Self::ALL[self as usize].3
    }

    pub fn written(self, value: f32) -> String {
        let decimals = match self.unit() {
            "m" | "s" => 2,
            "cm" => 1,
            _ => 0,
        };
        format!(
            "{} {}",
            fixed(value, decimals),
            if value == 1.0 && self == Self::TicksTo {
                "tick"
            } else {
                self.unit()
            }
        )
        .trim_end()
        .to_owned()
    }

    /// Why it would have no value.
    pub fn absence(self) -> &'static str {
        match self {
            Self::JumpHeight | Self::AirTime | Self::JumpDistance => "it never jumps and lands",
            Self::StoppingDistance => "it never runs and stops",
            Self::TicksTo => "no input leads to that state",
            Self::FootSlide => "it never plants a foot on the move",
            Self::ReboundHeight => "it never falls and bounces",
            Self::TimeToRest | Self::DistanceToRest => "it is not at rest by the end",
            Self::PeakParticles => "the run is empty",
        }
    }
}

/// A metric of one thing.
#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct MetricId {
    pub metric: Metric,
    pub subject: String,
    /// The state that ticks are counted to.
    pub state: Option<String>,
}

impl MetricId {
    pub fn new(metric: Metric, subject: &str) -> Self {
        Self {
            metric,
            subject: subject.to_owned(),
            state: None,
        }
    }

    pub fn path(&self) -> ParamPath {
        let (_, list, name, _) = Metric::ALL[self.metric as usize];
        ParamPath::new([list, &self.subject, name]).join(&self.state)
    }

    pub fn label(&self) -> String {
        let name = sentence(Metric::ALL[self.metric as usize].2);
        self.state.iter().fold(name, |name, state| format!("{name} {state}"))
    }

    pub fn goal(&self, target: &Target) -> String {
        let side = match target.goal {
            Goal::AtMost => "at most ",
            Goal::AtLeast => "at least ",
            _ => "",
        };
        format!("{side}{} {}", target.value, self.metric.unit())
            .trim_end()
            .to_owned()
    }

    /// Reads a path, without asking whether its subject exists.
    pub fn parse(text: &str) -> Result<Self, String> {
        let form = || format!("`{text}` is not a metric; write one like bodies.ball.rebound_height");
        let path: ParamPath = text.parse().map_err(|_| form())?;
        let [list, subject, name, rest @ ..] = &path[..] else {
            return Err(form());
        };
        let own = || Metric::ALL.iter().filter(|it| it.1 == list);
        own()
            .next()
            .ok_or_else(|| unknown_name("list with metrics", list, ["bodies", "characters", "effects"]))?;
        let (metric, ..) = *own()
            .find(|it| it.2 == name)
            .ok_or_else(|| unknown_name("metric", name, own().map(|it| it.2)))?;
        match (metric, rest) {
            (Metric::TicksTo, []) => Err(format!("`{text}` needs a state after it, as in {text}.Jump")),
            (Metric::TicksTo, [_]) | (_, []) => Ok(Self {
                state: rest.first().cloned(),
                ..Self::new(metric, subject)
            }),
            _ => Err(form()),
        }
    }

    /// A target's, if its subject is in the scene or is spawned by its take.
    pub fn of(target: &Target, settings: &Settings) -> Result<Self, String> {
        let (metric_id, scene, world) = (Self::parse(&target.metric)?, settings.scene(), World::new(settings));
        let commands = scene.takes.get(&target.take).into_iter().flat_map(|it| &it.commands);
        let spawned = commands.filter_map(|it| {
            if let Command::Spawn { name, .. } = &it.command {
                Some(name.as_str())
            } else {
                None
            }
        });
        let known = |noun, name: &str, names: Vec<&str>| {
            if names.contains(&name) {
                Ok(())
            } else {
                Err(unknown_name(noun, name, names))
            }
        };
        match metric_id.path()[0].as_str() {
            "bodies" => known(
                "body",
                &metric_id.subject,
                world.bodies().map(|it| it.name).chain(spawned).collect(),
            )?,
            "effects" => known("effect", &metric_id.subject, scene.effects.names().collect())?,
            _ => known("character", &metric_id.subject, scene.characters.names().collect())?,
        }
        metric_id
            .state
            .iter()
            .try_for_each(|state| known("state", state, states(scene, &metric_id.subject)))?;
        Ok(metric_id)
    }

    fn all(scene: &Scene) -> Vec<Self> {
        let mut all = Vec::new();
        for (metric, list, ..) in Metric::ALL {
            let subjects: Vec<_> = match list {
                "bodies" => scene
                    .bodies
                    .iter()
                    .filter(|(_, it)| it.kind == BodyKind::Dynamic)
                    .map(|(name, _)| name)
                    .collect(),
                "effects" => scene.effects.names().collect(),
                _ => scene.characters.names().collect(),
            };
            for metric_id in subjects.into_iter().map(|subject| Self::new(metric, subject)) {
                match metric {
                    Metric::TicksTo => all.extend(states(scene, &metric_id.subject).into_iter().map(|it| Self {
                        state: Some(it.to_owned()),
                        ..metric_id.clone()
                    })),
                    _ => all.push(metric_id),
                }
            }
        }
        all
    }

    /// A target of a value for it, with the parameter that most plainly changes it.
    pub fn target(&self, scene: &Scene, value: f32) -> Target {
        let (subject, body) = (self.subject.as_str(), scene.bodies.get(&self.subject));
        let control = |field| Some(ParamPath::new(["characters", subject, "controller", field]));
        let material = |field| {
            body.filter(|it| !it.material.is_empty())
                .map(|it| ParamPath::new(["materials", &it.material, field]))
        };
        let vary = match self.metric {
            Metric::JumpHeight => control("jump_height"),
            Metric::AirTime => control("time_to_apex"),
            Metric::JumpDistance | Metric::FootSlide => control("top_speed"),
            Metric::StoppingDistance => control("time_to_stop"),
            Metric::ReboundHeight => material("restitution"),
            Metric::TimeToRest | Metric::DistanceToRest => {
                material(if body.is_some_and(|it| matches!(it.shape, Shape::Sphere { .. })) {
                    "rolling_resistance"
                } else {
                    "kinetic_friction"
                })
            }
            Metric::PeakParticles => scene
                .effects
                .get(subject)
                .and_then(|it| it.emitters.names().next())
                .map(|it| ParamPath::new(["effects", subject, "emitters", it, "rate"])),
            Metric::TicksTo => None,
        };
        with!(Target {
            metric: self.path().to_string(),
            value: value,
            vary: vary.unwrap_or_default().to_string()
        })
    }

    /// Reads a phrase such as "rebound 1.2 m" or "crate 2 at rest within 6 m". One that names nothing is about `usual`.
    pub fn read_target(phrase: &str, scene: &Scene, usual: &[&str]) -> Result<Target, String> {
        let words = |text: &str| {
            text.to_lowercase()
                .split_whitespace()
                .map(str::to_owned)
                .collect::<Vec<_>>()
        };
        let number = |word: &str| {
            word.trim_end_matches(char::is_alphabetic)
                .parse::<f32>()
                .ok()
                .filter(|it| it.is_finite())
        };
        let mut said = words(phrase);
        let tail = said
            .split_off(
                said.iter()
                    .rposition(|it| number(it).is_some())
                    .ok_or("a target needs a number, as in \"rebound 1.2 m\"")?,
            )
            .concat();
        let unit = &tail[tail.trim_end_matches(char::is_alphabetic).len()..];
        let has = |any: &[&str]| said.iter().any(|it| any.contains(&it.as_str()));
        let goal = match () {
            () if has(&["within", "most", "under", "below"]) => Goal::AtMost,
            () if has(&["least", "over", "above"]) => Goal::AtLeast,
            () => Goal::Exactly,
        };
        let score = |metric_id: &Self| {
            let hits = words(&metric_id.label())
                .iter()
                .filter(|own| {
                    said.iter()
                        .any(|it| it.len() > 2 && own.starts_with(it.trim_end_matches('s')))
                })
                .count();
            let is_named = words(&metric_id.subject).iter().all(|own| said.contains(own));
            let fits = unit.is_empty()
                || unit.trim_end_matches('s') == metric_id.metric.unit().trim_end_matches('s')
                    && !metric_id.metric.unit().is_empty()
                || unit == "particles";
            (hits > 0 && fits).then(|| (hits, is_named, usual.contains(&metric_id.subject.as_str())))
        };
        let scored = Self::all(scene)
            .into_iter()
            .rev()
            .filter_map(|it| Some((score(&it)?, it)));
        let (_, metric_id) = scored
            .max_by_key(|(score, _)| *score)
            .ok_or("no metric of this scene fits those words and that unit")?;
        let mut target = metric_id.target(scene, number(&tail).ok_or("the number must come last, with its unit")?);
        target.goal = goal;
        Ok(target)
    }
}

/// Those that play something, in any layer.
fn states<'a>(scene: &'a Scene, character: &str) -> Vec<&'a str> {
    let graph = scene.characters.get(character).map(|it| &it.graph);
    let mut waiting: Vec<(&str, &State)> = graph
        .iter()
        .flat_map(|it| {
            it.states
                .iter()
                .chain(it.layers.values().flat_map(|it| it.states.iter()))
        })
        .collect();
    let mut names = Vec::new();
    while let Some((name, state)) = waiting.pop() {
        names.extend(state.states.is_empty().then_some(name));
        waiting.extend(state.states.iter());
    }
    names
}
