//! A running scene.

use feelwright_animation::{Input, Poser};
use feelwright_math::{State, hash};
use feelwright_params::unknown_name;
use feelwright_particles::{Instance, Sprite};
use feelwright_physics::{self as physics, BodyHandle, JointHandle, JointStatus, Touch};

use crate::actor::Actor;
use crate::effects::Playings;
use crate::frame::characters;
use crate::roster::{Member, Roster};
use crate::{BodyView, CharacterView, Command, EffectView, Refusal, Settings};

/// Something that happened during a tick.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// Two bodies began to touch.
    ContactBegin(Touch),
    /// Two bodies stopped touching.
    ContactEnd(Touch),
    /// A body entered a sensor, which comes first.
    SensorEnter(Touch),
    /// A body left a sensor, which comes first.
    SensorExit(Touch),
    /// A body's motion stopped being finite. It takes no further part until it is edited.
    SetAside(BodyHandle),
    /// A character's clip passed one of its events.
    Clip(Cue),
}

/// A clip's event.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cue {
    /// The event's name.
    pub name: String,
    /// The character's.
    pub character: String,
    /// The clip's.
    pub clip: String,
    /// That clip's share of its layer.
    pub weight: f32,
}

/// A part of a tick, in order.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Phase {
    Animation,
    Physics(physics::Phase),
    Particles,
}

/// All that carries over a tick, apart from the physics world's own.
#[derive(Debug, Default, State)]
pub(crate) struct State {
    pub tick: u64,
    pub roster: Roster,
    /// In the scene's order. `None` where a body is missing.
    pub joints: Vec<Option<JointHandle>>,
    pub hand: Option<JointHandle>,
    /// In the scene's order.
    pub effects: Vec<Playings>,
    /// In the scene's order.
    pub actors: Vec<Actor>,
    pub viewer: Option<[f32; 3]>,
}

/// A world at one tick, with the settings that it had then.
#[derive(Clone, Debug)]
pub struct Snapshot {
    settings: Settings,
    physics: physics::State,
    state: State,
}

impl Snapshot {
    /// The tick at which it was taken.
    pub fn tick(&self) -> u64 {
        self.state.tick
    }
}

/// Bodies, effects and characters, stepped together. The same settings and commands always give the same bits.
#[derive(Debug)]
pub struct World {
    settings: Settings,
    pub(crate) physics: physics::World,
    pub(crate) state: State,
    pub(crate) events: Vec<Event>,
    pub(crate) poser: Poser,
    /// Bodies that were removed at a tick, so that the events of their going can still name them.
    pub(crate) departed: Vec<(u64, BodyHandle, String)>,
}

impl World {
    /// The scene at tick 0.
    pub fn new(settings: &Settings) -> Self {
        let physics = physics::World::new(settings.scene().physics.clone());
        let (state, events, poser, departed) = Default::default();
        let mut world = Self { settings: settings.clone(), physics, state, events, poser, departed };
        world.stage(None, settings);
        world.recast(settings);
        world
    }

    /// Switches to edited settings without starting again. Whatever kept its name carries on.
    pub fn apply(&mut self, settings: &Settings) {
        self.stage(Some(&self.settings.clone()), settings);
        self.recast(settings);
    }

    fn recast(&mut self, settings: &Settings) {
        let (old, new) = (self.settings.scene(), settings.scene());
        let mut actors: Vec<_> = self.state.actors.drain(..).map(Some).collect();
        self.state.actors.extend(new.characters.iter().zip(&settings.0.characters).map(|((name, character), cast)| {
            let mut kept = old.characters.position(name).and_then(|place| actors.get_mut(place)?.take());
            kept.iter_mut().zip(old.characters.get(name)).for_each(|(actor, was)| actor.recast(was, character, cast));
            kept.unwrap_or_else(|| Actor::new(character, cast))
        }));
        let old = std::mem::replace(&mut self.settings, settings.clone());
        self.restage_effects(old.scene());
    }

    /// Carries out a command now, before the next tick.
    pub fn command(&mut self, command: &Command) -> Result<(), Refusal> {
        let outcome = match command {
            Command::SetFloat { character, parameter, value } => self.set(character, parameter, Input::Float(*value)),
            Command::SetBool { character, parameter, value } => self.set(character, parameter, Input::Bool(*value)),
            Command::Fire { character, parameter } => self.set(character, parameter, Input::Trigger),
            Command::SetViewer { position: Some(at) } if !at.iter().all(|it| it.is_finite()) => {
                Err(format!("{at:?} is not finite"))
            }
            Command::SetViewer { position } => {
                self.state.viewer = *position;
                Ok(())
            }
            Command::PlayEffect { effect, position, strength } => self.play_named(effect, *position, *strength),
            Command::StopEffect { effect } => self.stop_named(effect),
            _ => self.command_bodies(command),
        };
        outcome.map_err(Refusal)
    }

    fn set(&mut self, character: &str, parameter: &str, input: Input) -> Result<(), String> {
        let characters = &self.settings.scene().characters;
        let place = characters.position(character);
        let place = place.ok_or_else(|| unknown_name("character", character, characters.names()))?;
        self.state.actors[place].animator.set(parameter, input)
    }

    /// Simulates one tick.
    pub fn step(&mut self) {
        self.step_observed(&mut |_| {});
    }

    /// Steps, and calls `ended` after each phase, for a caller that times them.
    pub fn step_observed(&mut self, ended: &mut dyn FnMut(Phase)) {
        let seconds = self.settings.tick_seconds();
        self.departed.retain(|(tick, ..)| *tick == self.state.tick);
        let characters = &self.settings.scene().characters;
        self.state
            .actors
            .iter_mut()
            .zip(characters.values())
            .for_each(|(actor, character)| actor.step(character, seconds));
        ended(Phase::Animation);
        self.physics.step_observed(seconds, &mut |phase| ended(Phase::Physics(phase)));
        self.state.tick += 1;
        self.gather_events();
        self.react();
        self.step_effects(seconds);
        ended(Phase::Particles);
    }

    fn gather_events(&mut self) {
        let characters = &self.settings.scene().characters;
        self.events.clear();
        for (character, actor) in characters.names().zip(&self.state.actors) {
            let cue = |it: feelwright_animation::Event| Cue {
                name: it.name.to_owned(),
                character: character.to_owned(),
                clip: it.clip.to_owned(),
                weight: it.weight,
            };
            self.events.extend(actor.animator.events().map(cue).map(Event::Clip));
        }
        self.events.extend(self.physics.events().iter().filter_map(|event| match *event {
            physics::Event::SensorEnter(touch) => Some(Event::SensorEnter(touch)),
            physics::Event::SensorExit(touch) => Some(Event::SensorExit(touch)),
            physics::Event::SetAside(body) => Some(Event::SetAside(body)),
            physics::Event::ContactBegin(touch) => Some(Event::ContactBegin(touch)),
            physics::Event::ContactEnd(touch) => Some(Event::ContactEnd(touch)),
            _ => None,
        }));
    }

    /// How many ticks have been simulated.
    pub fn tick(&self) -> u64 {
        self.state.tick
    }

    /// The settings that it runs under.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// What happened in the last tick.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The hash of all that carries over a tick, and of no settings. It is the same on every platform.
    pub fn hash(&self) -> u64 {
        hash(&[self.physics.state().hash(), hash(&self.state)])
    }

    /// A copy to come back to.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { settings: self.settings.clone(), physics: self.physics.state().clone(), state: self.state.clone() }
    }

    /// Overwrites a snapshot with this tick, reusing its memory.
    pub fn snapshot_into(&self, Snapshot { settings, physics, state }: &mut Snapshot) {
        settings.clone_from(&self.settings);
        physics.clone_from(self.physics.state());
        state.clone_from(&self.state);
    }

    /// Goes back, or forward, to a snapshot of this world or of any other.
    pub fn restore(&mut self, Snapshot { settings, physics, state }: &Snapshot) {
        self.settings.clone_from(settings);
        self.physics.restore(&settings.scene().physics, physics);
        self.state.clone_from(state);
        self.events.clear();
        self.departed.clear();
    }

    /// The rigid bodies, to look into. Changes go through [`World::command`].
    pub fn physics(&self) -> &physics::World {
        &self.physics
    }

    /// The body of that name.
    pub fn body(&self, name: &str) -> Option<BodyView<'_>> {
        let members = self.state.roster.members();
        self.view(members.at(members.position(name)?)?)
    }

    /// The name of a body that an event mentions.
    pub fn body_name(&self, body: BodyHandle) -> Option<&str> {
        self.state.roster.name(body).or_else(|| Some(&self.departed.iter().find(|(_, it, _)| *it == body)?.2))
    }

    /// Every body.
    pub fn bodies(&self) -> impl Iterator<Item = BodyView<'_>> {
        self.state.roster.members().iter().filter_map(|member| self.view(member))
    }

    fn view<'a>(&self, (name, member): (&'a str, &'a Member)) -> Option<BodyView<'a>> {
        Some(BodyView::new(name, member, self.physics.body(member.handle)?))
    }

    /// The joint of that name, unless one of its bodies has been removed.
    pub fn joint(&self, name: &str) -> Option<JointStatus> {
        self.physics.joint(self.state.joints[self.settings.scene().joints.position(name)?]?)
    }

    /// Every character.
    pub fn characters(&self) -> impl Iterator<Item = CharacterView<'_>> {
        characters(&self.settings, &self.state.actors, self.state.viewer)
    }

    /// The character of that name.
    pub fn character(&self, name: &str) -> Option<CharacterView<'_>> {
        self.characters().nth(self.settings.scene().characters.position(name)?)
    }

    /// Every effect.
    pub fn effects(&self) -> impl Iterator<Item = EffectView<'_>> {
        self.settings.scene().effects.names().zip(&self.state.effects).map(|(name, playings)| playings.view(name))
    }

    /// Every particle that there is to draw.
    pub fn sprites(&self) -> impl Iterator<Item = Sprite> {
        self.state.effects.iter().flat_map(|it| &it.copies).flat_map(Instance::sprites)
    }
}
