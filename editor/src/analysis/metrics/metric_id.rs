//! A metric of one subject, and its path, such as `bodies.ball.rebound_height`.

use feelwright_params::{ParamPath, unknown_name};
use feelwright_runtime::commands::SpawnCharacter;
use feelwright_runtime::particles::Emitter;
use feelwright_runtime::physics::{BodyKind, Material, Shape, Solver};
use feelwright_runtime::{
    Command, Controller, FollowCamera, Goal, MechanicSettings, Scene, Settings, Take, Target, World,
};

use super::metric::SubjectKind;
use super::{Metric, Summary};
use crate::analysis::material_pair::overriding_pair;
use crate::document::{ItemKind, key, leaf_states_of};
use crate::util::text::{fixed, sentence};
use crate::util::with;

#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct MetricId {
    pub metric: Metric,
    /// The name of the body, the character, the effect or the mechanic. The camera's is the key of its slot.
    pub subject: String,
    /// The state that the ticks are counted to or that an attack is, or the name of a take's leniency.
    pub state: Option<String>,
    /// How the path covers the metric's occurrences. With none, it has the metric's plain meaning.
    pub summary: Option<Summary>,
}

impl MetricId {
    pub fn new(metric: Metric, subject: &str) -> Self {
        Self {
            metric,
            subject: subject.to_owned(),
            state: None,
            summary: None,
        }
    }

    /// A metric whose path has the name of a state or of a leniency in it.
    pub fn in_state(metric: Metric, subject: &str, state: &str) -> Self {
        Self {
            state: Some(state.to_owned()),
            ..Self::new(metric, subject)
        }
    }

    pub fn with_summary(&self, summary: Option<Summary>) -> Self {
        Self {
            summary,
            ..self.clone()
        }
    }

    /// Reads a path, without asking whether its subject exists. Only a mechanic's metrics depend on the scene.
    pub fn parse(text: &str, scene: &Scene) -> Result<Self, String> {
        let malformed = || format!("`{text}` is not a metric; write one like bodies.ball.rebound_height");
        let path: ParamPath = text.parse().map_err(|_| malformed())?;
        let (list, subject, name, rest) = match &path[..] {
            // A scene has one camera, which needs no name.
            [slot, name, rest @ ..] if slot == ItemKind::Camera.key() => (slot, slot, name, rest),
            [list, subject, name, rest @ ..] => (list, subject, name, rest),
            _ => return Err(malformed()),
        };

        // Find the metric among those of the list's kind.
        let list_of = |kind: SubjectKind| kind.item_kind().key();
        let Some(kind) = SubjectKind::ALL.into_iter().find(|kind| list_of(*kind) == list) else {
            return Err(unknown_name("list with metrics", list, SubjectKind::ALL.map(list_of)));
        };
        if kind == SubjectKind::Mechanic {
            require_running_mechanic(scene, subject)?;
        }
        let known = Metric::all().chain(Metric::reported_by(scene, subject));
        let metrics = known.filter(|metric| metric.subject_kind() == kind);
        let Some(metric) = metrics.clone().find(|metric| metric.name() == name) else {
            return Err(unknown_name("metric", name, metrics.map(Metric::name)));
        };

        // A state comes first and a suffix last, so a state may have the name of a suffix.
        let (id, suffixes) = match rest {
            _ if !metric.takes_state() => (Self::new(metric, subject), rest),
            [state, suffixes @ ..] => (Self::in_state(metric, subject, state), suffixes),
            [] => return Err(format!("`{text}` needs a state after it, as in {text}.Jump")),
        };
        match suffixes {
            [] => Ok(id),
            [suffix] if !metric.has_summaries() => Err(format!(
                "`{name}` has one value for a whole run, so `{suffix}` cannot follow it"
            )),
            [suffix] => match Summary::ALL.into_iter().find(|summary| summary.name() == suffix) {
                Some(summary) => Ok(id.with_summary(Some(summary))),
                None => Err(unknown_name("suffix", suffix, Summary::ALL.map(Summary::name))),
            },
            _ => Err(malformed()),
        }
    }

    /// A target's metric, if its subject is in the scene or is spawned by the target's take.
    pub fn of(target: &Target, settings: &Settings) -> Result<Self, String> {
        let scene = settings.scene();
        let id = Self::parse(&target.metric, scene)?;
        let copies = spawned_characters(scene, &target.take);

        match id.metric.subject_kind() {
            SubjectKind::Body => {
                // The bodies of heaps have names only in a world.
                let world = World::new(settings);
                let names = world
                    .bodies()
                    .map(|body| body.name)
                    .chain(spawned_bodies(scene, &target.take));
                require_name("body", &id.subject, names.collect())?;
            }
            SubjectKind::Character => {
                let names = scene
                    .characters
                    .names()
                    .chain(copies.iter().map(|copy| copy.name.as_str()));
                require_name("character", &id.subject, names.collect())?;
            }
            SubjectKind::Mechanic | SubjectKind::Camera => {}
            SubjectKind::Effect => require_name("effect", &id.subject, scene.effects.names().collect())?,
        }

        if let Some(name) = id.state.as_ref().filter(|_| id.metric == Metric::Leniency) {
            let takes = scene.takes.get(&target.take).into_iter();
            require_name("leniency", name, leniency_names(takes, &id.subject).collect())?;
        } else if let Some(state) = &id.state {
            let copy = copies.iter().find(|copy| copy.name == id.subject);
            let states = leaf_states(scene, copy.map_or(&id.subject, |copy| &copy.like));
            require_name("state", state, states.iter().map(String::as_str).collect())?;
        }
        Ok(id)
    }

    /// Every metric of a scene's own characters, dynamic bodies, effects and mechanics, and of its camera.
    pub(super) fn all(scene: &Scene) -> Vec<Self> {
        let mut all = Vec::new();
        for metric in Metric::all() {
            for subject in subjects(scene, metric.subject_kind()) {
                if metric.takes_state() {
                    let to_state = |state: String| Self::in_state(metric, subject, &state);
                    let names = if metric == Metric::Leniency {
                        leniency_names(scene.takes.values(), subject)
                            .map(str::to_owned)
                            .collect()
                    } else {
                        leaf_states(scene, subject)
                    };
                    all.extend(names.into_iter().map(to_state));
                } else {
                    all.push(Self::new(metric, subject));
                }
            }
        }
        for mechanic in scene.mechanics.names() {
            all.extend(Metric::reported_by(scene, mechanic).map(|metric| Self::new(metric, mechanic)));
        }
        all
    }

    /// The path of the subject in the scene.
    pub fn subject_path(&self) -> ParamPath {
        let kind = self.metric.subject_kind().item_kind();
        if kind.is_named() {
            kind.path(&self.subject)
        } else {
            kind.slot()
        }
    }

    pub fn path(&self) -> ParamPath {
        let plain = self.subject_path().child(self.metric.name()).join(&self.state);
        plain.join(self.summary.map(Summary::name))
    }

    /// What panels call the metric, without its subject: "Jump height", "Ticks to Dodge", "Worst air time".
    pub fn label(&self) -> String {
        let name = self.metric.name();
        let name = match self.summary {
            None | Some(Summary::Count) => sentence(name),
            Some(Summary::Most) => sentence(&format!("greatest_{name}")),
            Some(summary @ (Summary::Worst | Summary::Mean | Summary::Least)) => {
                sentence(&format!("{}_{name}", summary.name()))
            }
        };
        let label = match &self.state {
            Some(state) if self.metric == Metric::TicksTo => format!("{name} {state}"),
            Some(state) => format!("{name} of {state}"),
            None => name,
        };
        if self.is_count() { label + " count" } else { label }
    }

    fn is_count(&self) -> bool {
        self.summary == Some(Summary::Count)
    }

    /// The unit of the value at this path. It is the metric's, unless the path counts occurrences.
    pub fn unit(&self) -> &'static str {
        if self.is_count() { "" } else { self.metric.unit() }
    }

    /// A value at this path, with its unit.
    pub fn written(&self, value: f32) -> String {
        if self.is_count() {
            fixed(value, 0)
        } else {
            self.metric.written(value)
        }
    }

    /// What a target asks of this metric, such as "at most 6 m".
    pub fn goal(&self, target: &Target) -> String {
        let bound = match target.goal {
            Goal::AtMost => "at most ",
            Goal::AtLeast => "at least ",
            _ => "",
        };
        format!("{bound}{} {}", target.value, self.unit()).trim_end().to_owned()
    }

    /// A target of a value for this metric, set to vary the parameter that most plainly changes it.
    pub fn target(&self, scene: &Scene, value: f32) -> Target {
        let vary = self.usual_parameter(scene).unwrap_or_default();
        with!(Target {
            metric: self.path().to_string(),
            value: value,
            vary: vary.to_string()
        })
    }

    /// A target that keeps the metric from getting worse than a value, or that asks for no mishap at all.
    pub fn guard(&self, scene: &Scene, value: f32) -> Target {
        let mut target = self.target(scene, value);
        if matches!(self.metric, Metric::LostPresses | Metric::JumpShortfall) {
            target.value = 0.0;
            target.goal = Goal::AtMost;
        } else if self.summary == Some(Summary::Worst) {
            let is_less_worse = self.metric.worst_end() == Some(Summary::Least);
            target.goal = if is_less_worse { Goal::AtLeast } else { Goal::AtMost };
        }
        target
    }

    /// The items whose numbers are likely to bear on the metric, the likeliest first: a character's controller or a
    /// body's material, then the subject, and for a body the other materials and gravity.
    pub fn parameter_owners(&self, scene: &Scene) -> Vec<ParamPath> {
        let subject = self.subject_path();
        let body = scene.bodies.get(&self.subject);
        let Some(body) = body.filter(|_| ItemKind::at(&subject) == ItemKind::Body) else {
            return vec![ItemKind::Controller.slot_in(&subject), subject];
        };
        vec![
            ItemKind::Material.path(&body.material),
            subject,
            ItemKind::Material.slot(),
            ItemKind::MaterialPair.slot(),
            ItemKind::Solver.slot().child(key!(Solver.gravity)),
        ]
    }

    /// The parameter that most plainly changes the metric, if there is one.
    pub fn usual_parameter(&self, scene: &Scene) -> Option<ParamPath> {
        let body = scene.bodies.get(&self.subject);
        let of_controller = |field| {
            // A copy has no parameters of its own.
            scene.characters.get(&self.subject)?;
            Some(ItemKind::Controller.slot_in(&self.subject_path()).child(field))
        };
        let of_material = |field| {
            let material = &body?.material;
            let of_pair = overriding_pair(scene, material, field).map(|name| ItemKind::MaterialPair.path(name));
            let owner = of_pair.unwrap_or_else(|| ItemKind::Material.path(material));
            (!material.is_empty()).then(|| owner.child(field))
        };

        match self.metric {
            Metric::JumpHeight | Metric::JumpClearance => of_controller(key!(Controller.jump_height)),
            Metric::AirTime => of_controller(key!(Controller.time_to_apex)),
            Metric::JumpDistance | Metric::JumpShortfall | Metric::FootSlide => {
                of_controller(key!(Controller.top_speed))
            }
            Metric::StoppingDistance => of_controller(key!(Controller.time_to_stop)),
            Metric::Move(metric) => {
                let (field, inner) = metric.description().usual_parameter.split_first()?;
                Some(of_controller(field)?.join(inner))
            }
            Metric::LostPresses => {
                // If a button fires a trigger, the lost press may as well be that one.
                let mut bindings = scene.characters.get(&self.subject)?.controller.bindings.iter();
                let has_other_buttons = bindings.any(|binding| binding.button_name().is_some());
                of_controller(key!(Controller.jump_buffer)).filter(|_| !has_other_buttons)
            }
            Metric::Leniency => {
                let leniency = scene
                    .takes
                    .values()
                    .find_map(|take| take.leniency.get(self.state.as_ref()?))?;
                of_controller(key!(Controller.coyote_time)).filter(|_| leniency.button == "Jump")
            }
            Metric::TicksTo | Metric::Attack(_) | Metric::Reported { .. } => None,

            Metric::ReboundHeight | Metric::Bounces => of_material(key!(Material.restitution)),
            Metric::TimeToRest | Metric::DistanceToRest => {
                let rolls = matches!(body?.shape, Shape::Sphere { .. });
                of_material(if rolls {
                    key!(Material.rolling_resistance)
                } else {
                    key!(Material.kinetic_friction)
                })
            }

            Metric::TimeOffScreen => Some(self.subject_path().child(key!(FollowCamera.distance))),
            Metric::TimeHidden => Some(self.subject_path().child(key!(FollowCamera.pitch))),
            Metric::PeakAcceleration => Some(self.subject_path().child(key!(FollowCamera.lag))),

            Metric::PeakParticles => {
                let first_emitter = scene.effects.get(&self.subject)?.emitters.names().next()?;
                Some(
                    ItemKind::Emitter
                        .path_in(&self.subject_path(), first_emitter)
                        .child(key!(Emitter.rate)),
                )
            }
        }
    }
}

/// The names under which some takes measure a character's presses.
fn leniency_names<'a>(takes: impl Iterator<Item = &'a Take>, character: &str) -> impl Iterator<Item = &'a str> {
    let all = takes.flat_map(|take| take.leniency.iter());
    all.filter_map(move |(name, leniency)| (leniency.character == character).then_some(name))
}

fn require_name(noun: &str, name: &str, names: Vec<&str>) -> Result<(), String> {
    if names.contains(&name) {
        Ok(())
    } else {
        Err(unknown_name(noun, name, names))
    }
}

fn require_running_mechanic(scene: &Scene, name: &str) -> Result<(), String> {
    require_name("mechanic", name, scene.mechanics.names().collect())?;
    if scene.mechanics.get(name).is_some_and(MechanicSettings::is_known) {
        Ok(())
    } else {
        Err(format!("`{name}` runs only in the game and in the game's own editor"))
    }
}

/// The name of the mechanic that a target measures, if this program does not have that mechanic's type.
pub fn unknown_mechanic_of(target: &Target, scene: &Scene) -> Option<String> {
    let path: ParamPath = target.metric.parse().ok()?;
    let name = ItemKind::Mechanic.name_in(&path)?;
    (!scene.mechanics.get(name)?.is_known()).then(|| name.to_owned())
}

/// The commands by which one of the scene's takes spawns characters.
fn spawned_characters<'a>(scene: &'a Scene, take: &str) -> Vec<&'a SpawnCharacter> {
    let mut spawns = Vec::new();
    for timed in scene.takes.get(take).into_iter().flat_map(|take| &take.commands) {
        if let Command::SpawnCharacter(spawn) = &timed.command {
            spawns.push(spawn);
        }
    }
    spawns
}

fn subjects(scene: &Scene, kind: SubjectKind) -> Vec<&str> {
    match kind {
        SubjectKind::Body => {
            let dynamic = scene.bodies.iter().filter(|(_, body)| body.kind == BodyKind::Dynamic);
            dynamic.map(|(name, _)| name).collect()
        }
        SubjectKind::Character => scene.characters.names().collect(),
        SubjectKind::Effect => scene.effects.names().collect(),
        SubjectKind::Mechanic => scene.mechanics.names().collect(),
        SubjectKind::Camera => vec![ItemKind::Camera.key()],
    }
}

/// The names of the bodies that one of the scene's takes spawns.
fn spawned_bodies<'a>(scene: &'a Scene, take: &str) -> Vec<&'a str> {
    let mut names = Vec::new();
    for timed in scene.takes.get(take).into_iter().flat_map(|take| &take.commands) {
        if let Command::Spawn { name, .. } = &timed.command {
            names.push(name.as_str());
        }
    }
    names
}

fn leaf_states(scene: &Scene, character: &str) -> Vec<String> {
    let graph = scene.characters.get(character).map(|character| &character.graph);
    graph.map(leaf_states_of).unwrap_or_default()
}
