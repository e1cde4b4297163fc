//! A running scene.

use feelwright_math::{State, hash, size};
use feelwright_particles::{Instance, Sprite};
use feelwright_physics::{self as physics, BodyHandle, JointHandle, JointStatus};

use crate::camera::Shake;
use crate::character::{Actor, Scratch};
use crate::effects::Playings;
use crate::event::SpareNames;
use crate::roster::{Member, Roster};
use crate::{
    BodyView, CharacterView, Command, CommandError, EffectView, Event, Settings, Take, TickOrder, TimedCommand,
};

/// A part of a tick.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Phase {
    /// Graphs, controllers and ragdolls. It comes up twice: before the physics and after it.
    Animation,
    /// A part of the rigid bodies' step.
    Physics(physics::Phase),
    /// Events, rules and effects.
    Particles,
}

/// All that carries over a tick, apart from the physics world's own.
#[derive(Debug, Default, State)]
pub(crate) struct State {
    pub tick: u64,
    /// Those that were not held by a hit-stop.
    pub moved_ticks: u64,
    /// The ticks that a hit-stop will still hold, and whether it held the last.
    pub stop: u32,
    pub is_stopped: bool,
    pub shake: Shake,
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
    /// How many commands had been recorded.
    commands: usize,
}

impl Snapshot {
    /// Roughly the memory that it takes: the bytes of its numbers, without padding or what it shares.
    pub fn bytes(&self) -> usize {
        size(&self.physics) + size(&self.state)
    }

    /// The tick at which it was taken.
    pub fn tick(&self) -> u64 {
        self.state.tick
    }
}

/// Bodies, effects and characters, stepped together. The same settings and commands always give the same bits.
#[derive(Debug)]
pub struct World {
    pub(crate) settings: Settings,
    pub(crate) physics: physics::World,
    pub(crate) state: State,
    pub(crate) events: Vec<Event>,
    pub(crate) spare_names: SpareNames,
    pub(crate) scratch: Scratch,
    pub(crate) take: Option<Take>,
    /// Bodies that were removed after so many moving ticks, so that the events of their going can still name them.
    pub(crate) departed: Vec<(u64, BodyHandle, String)>,
}

impl World {
    /// The scene at tick 0.
    pub fn new(settings: &Settings) -> Self {
        let physics = physics::World::new(settings.scene().physics.clone());
        let (state, events, spare_names, scratch, take, departed) = Default::default();
        let mut world = Self {
            settings: settings.clone(),
            physics,
            state,
            events,
            spare_names,
            scratch,
            take,
            departed,
        };
        world.stage(None, settings);
        world.recast(settings);
        world.restage_effects(settings.scene());
        world
    }

    /// Switches to edited settings without starting again. Whatever kept its name carries on.
    pub fn apply(&mut self, settings: &Settings) {
        let old = self.settings.clone();
        self.stage(Some(&old), settings);
        self.settings.clone_from(settings);
        self.recast(&old);
        self.restage_effects(old.scene());
    }

    /// Carries out a command now, before the next tick.
    pub fn command(&mut self, command: &Command) -> Result<(), CommandError> {
        let outcome = match (command, command.character()) {
            (_, Some(character)) => self.command_character(character, command),
            (Command::SetViewer { position: Some(at) }, _) if !at.iter().all(|it| it.is_finite()) => {
                Err(format!("{at:?} is not finite"))
            }
            (Command::SetViewer { position }, _) => {
                self.state.viewer = *position;
                Ok(())
            }
            (
                Command::PlayEffect {
                    effect,
                    position,
                    strength,
                },
                _,
            ) => self.play_named(effect, *position, *strength),
            (Command::StopEffect { effect }, _) => self.stop_named(effect),
            _ => self.command_bodies(command),
        };
        outcome.map_err(CommandError)?;
        self.take.iter_mut().for_each(|take| {
            take.commands
                .push(TimedCommand::new(self.state.tick as u32, command.clone()))
        });
        Ok(())
    }

    /// Simulates one tick.
    pub fn step(&mut self) {
        self.step_observed(&mut |_| {});
    }

    /// Steps, and calls `ended` after each phase, for a caller that times them.
    pub fn step_observed(&mut self, ended: &mut dyn FnMut(Phase)) {
        profiling::scope!("Feelwright tick");
        let (seconds, state) = (self.settings.tick_seconds(), &mut self.state);
        (state.is_stopped, state.stop) = (state.stop > 0, state.stop.saturating_sub(1));
        state.shake.elapsed = (state.shake.elapsed + seconds).min(state.shake.duration);
        self.spare_names.empty(&mut self.events);
        match state.is_stopped {
            true => state.tick += 1,
            false => self.simulate(seconds, ended),
        }
        self.note_tick();
    }

    fn simulate(&mut self, seconds: f32, ended: &mut dyn FnMut(Phase)) {
        let order = self.settings.scene().order;
        self.departed.retain(|(tick, ..)| *tick == self.state.moved_ticks);
        if order == TickOrder::AnimationFirst {
            self.animate();
        }
        self.drive_lifts();
        self.direct_all(Actor::drive);
        ended(Phase::Animation);
        self.physics
            .step_observed(seconds, &mut |phase| ended(Phase::Physics(phase)));
        if order == TickOrder::PhysicsFirst {
            self.animate();
        }
        (self.state.tick, self.state.moved_ticks) = (self.state.tick + 1, self.state.moved_ticks + 1);
        self.settle_characters();
        ended(Phase::Animation);
        self.gather_events();
        self.take_blows();
        self.react();
        self.step_effects(seconds);
        ended(Phase::Particles);
    }

    fn gather_events(&mut self) {
        self.gather_character_events();
        self.events
            .extend(self.physics.events().iter().filter_map(|event| match *event {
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

    /// Whether a hit-stop held it still in the last tick. Draw it at a blend of 1, then.
    pub fn is_stopped(&self) -> bool {
        self.state.is_stopped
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
        let (settings, commands) = (
            self.settings.clone(),
            self.take.as_ref().map_or(0, |it| it.commands.len()),
        );
        Snapshot {
            settings,
            physics: self.physics.state().clone(),
            state: self.state.clone(),
            commands,
        }
    }

    /// Overwrites a snapshot with this tick, reusing its memory.
    pub fn snapshot_into(
        &self,
        Snapshot {
            settings,
            physics,
            state,
            commands,
        }: &mut Snapshot,
    ) {
        *commands = self.take.as_ref().map_or(0, |it| it.commands.len());
        settings.clone_from(&self.settings);
        physics.clone_from(self.physics.state());
        state.clone_from(&self.state);
    }

    /// Goes back, or forward, to a snapshot of this world or of any other. One that records can only go back in its own run.
    pub fn restore(
        &mut self,
        Snapshot {
            settings,
            physics,
            state,
            commands,
        }: &Snapshot,
    ) {
        self.settings.clone_from(settings);
        self.physics.restore(&settings.scene().physics, physics);
        self.state.clone_from(state);
        self.events.clear();
        self.departed.clear();
        self.rewind_take(*commands);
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

    /// The name of a body that an event mentions. A capsule or a limb has its character's.
    pub fn body_name(&self, body: BodyHandle) -> Option<&str> {
        let of_character = || Some(self.settings.scene().characters.at(self.owner(body)?)?.0);
        let departed = || Some(self.departed.iter().find(|(_, it, _)| *it == body)?.2.as_str());
        self.state.roster.name(body).or_else(of_character).or_else(departed)
    }

    /// Every body.
    pub fn bodies(&self) -> impl Iterator<Item = BodyView<'_>> {
        self.state
            .roster
            .members()
            .iter()
            .filter_map(|member| self.view(member))
    }

    fn view<'a>(&self, (name, member): (&'a str, &'a Member)) -> Option<BodyView<'a>> {
        Some(BodyView::new(name, member, self.physics.body(member.handle)?))
    }

    /// The joint of that name, unless one of its bodies has been removed.
    pub fn joint(&self, name: &str) -> Option<JointStatus> {
        self.physics
            .joint(self.state.joints[self.settings.scene().joints.position(name)?]?)
    }

    /// Every character.
    pub fn characters(&self) -> impl Iterator<Item = CharacterView<'_>> {
        CharacterView::all(&self.settings, &self.state.actors, self.state.viewer)
    }

    /// The character of that name.
    pub fn character(&self, name: &str) -> Option<CharacterView<'_>> {
        self.characters().nth(self.settings.scene().characters.position(name)?)
    }

    /// Every effect.
    pub fn effects(&self) -> impl Iterator<Item = EffectView<'_>> {
        self.settings
            .scene()
            .effects
            .names()
            .zip(&self.state.effects)
            .map(|(name, playings)| playings.view(name))
    }

    /// Every particle that there is to draw.
    pub fn sprites(&self) -> impl Iterator<Item = Sprite> {
        self.state
            .effects
            .iter()
            .flat_map(|it| &it.copies)
            .flat_map(Instance::sprites)
    }
}
