//! What a game can read from a world.

use feelwright_particles::{Instance, Sprite};
use feelwright_physics::{self as physics, BodyHandle, JointStatus};

use super::World;
use super::body_view::BodyView;
use super::camera::CameraView;
use super::effects::{EffectView, PlayingHandle};
use super::event::Event;
use super::mechanics::MechanicView;
use super::state::WorldState;
use crate::build::{Overrides, Settings};
use crate::character::{CharacterHandle, CharacterView};
use crate::replay::Take;

impl World {
    /// How many ticks have passed, counting those that a hit-stop held still.
    pub fn tick(&self) -> u64 {
        self.state.ticks.total()
    }

    /// Whether a hit-stop held the world still in the last tick. If it did, draw the world at a blend of 1.
    pub fn is_stopped(&self) -> bool {
        self.state.hit_stop.is_holding()
    }

    /// The settings that the world runs under. While a command overrides a parameter for the whole scene, they have
    /// that value, and no takes or targets.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// What happened in the last tick, apart from additions and removals, footfalls and changes of state.
    pub fn events(&self) -> &[Event] {
        self.events.as_slice()
    }

    /// The characters and bodies that were added or removed in the last tick or just before it, in order. A game that
    /// has an entity for each keeps them in step by these.
    pub fn lifecycle_events(&self) -> &[Event] {
        self.events.lifecycle()
    }

    /// The footfalls and the changes of state of the last tick, in order.
    pub fn graph_events(&self) -> &[Event] {
        self.events.graph()
    }

    /// The share of its usual speed at which the world ran in the last tick. A rule can slow it.
    pub fn time_scale(&self) -> f32 {
        self.state.slow_time.scale()
    }

    /// The hash of all that carries over a tick, and of no settings. It is the same on every platform.
    pub fn hash(&self) -> u64 {
        self.state.hash_with(self.physics.state())
    }

    /// What has been recorded so far, if the world was made by [`World::recording`].
    pub fn take(&self) -> Option<&Take> {
        self.recorder.take()
    }

    /// The physics world, for queries. Changes go through [`World::command`].
    pub fn physics(&self) -> &physics::World {
        &self.physics
    }

    /// The body of that name.
    pub fn body(&self, name: &str) -> Option<BodyView<'_>> {
        let entry = self.state.bodies.entries().named(name)?;
        Some(entry.view(self.physics.body(entry.handle)?))
    }

    /// Every body, apart from the capsules and limbs of characters.
    pub fn bodies(&self) -> impl Iterator<Item = BodyView<'_>> {
        let entries = self.state.bodies.entries().iter();
        entries.filter_map(|entry| Some(entry.view(self.physics.body(entry.handle)?)))
    }

    /// The name of a body that an event mentions. A capsule or a limb has its character's name.
    pub fn body_name(&self, body: BodyHandle) -> Option<&str> {
        Some(self.state.body_names(&self.removed_bodies, body)?.own)
    }

    /// The joint of that name, unless one of its bodies has been removed.
    pub fn joint(&self, name: &str) -> Option<JointStatus> {
        self.physics
            .joint(self.state.joints.handle(self.settings.scene(), name)?)
    }

    /// The character of that name.
    pub fn character(&self, name: &str) -> Option<CharacterView<'_>> {
        self.state.characters.view(name, self.state.viewer)
    }

    /// The character that a handle refers to.
    pub fn character_of(&self, handle: CharacterHandle) -> Option<CharacterView<'_>> {
        Some(self.state.characters.get(handle)?.view(self.state.viewer))
    }

    /// The character whose capsule or limb a body is, as for the body that a query hit.
    pub fn owner_of(&self, body: BodyHandle) -> Option<CharacterView<'_>> {
        Some(self.state.characters.owner_of(body)?.view(self.state.viewer))
    }

    /// Every character: the scene's own in its order, and then the copies in the order in which they were spawned.
    pub fn characters(&self) -> impl Iterator<Item = CharacterView<'_>> {
        self.state.characters.views(self.state.viewer)
    }

    /// The game's camera, at a `blend` from 0 at the previous tick to 1 at this one. It is `None` until there has been a
    /// character to follow.
    pub fn camera(&self, blend: f32) -> Option<CameraView> {
        self.state
            .camera
            .view(&self.state.shake, blend, self.settings.tick_seconds())
    }

    /// The game's own mechanic of that name, if this program has its type.
    pub fn mechanic(&self, name: &str) -> Option<MechanicView<'_>> {
        self.mechanics().find(|mechanic| mechanic.name == name)
    }

    /// Every one of the game's own mechanics whose type this program has, in the scene's order.
    pub fn mechanics(&self) -> impl Iterator<Item = MechanicView<'_>> {
        self.state.mechanics.views()
    }

    /// The name of a playing, for the commands that take one.
    pub fn playing_name(&self, handle: PlayingHandle) -> Option<&str> {
        self.state.effects.playing_name(handle)
    }

    /// Every effect, in the scene's order.
    pub fn effects(&self) -> impl Iterator<Item = EffectView<'_>> {
        self.state.effects.views(self.settings.scene())
    }

    /// Every particle that there is to draw.
    pub fn sprites(&self) -> impl Iterator<Item = Sprite> {
        self.state
            .effects
            .instances()
            .flat_map(|(_, instance)| Instance::sprites(instance))
    }

    /// The overrides that hold for the whole scene, for a frame to copy.
    pub(crate) fn scene_overrides(&self) -> &Overrides {
        &self.source.overrides
    }

    /// The parts of the state, for a frame to copy.
    pub(crate) fn state(&self) -> &WorldState {
        &self.state
    }
}
