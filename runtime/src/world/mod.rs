//! A running scene.
//!
//! Each part of a world's state is a type that keeps its fields private, and `state.rs` lists them. [`World`] only
//! puts the parts in order:
//!
//! | File | Puts in order |
//! | --- | --- |
//! | This one | Starting a world, and applying edited settings to it |
//! | `step` | A tick |
//! | `commands` | Each command |
//! | `rules` | Each action of a rule |
//! | `snapshot` | Saving and restoring |
//! | `queries` | What a game can read |
//!
//! The characters and the effects act on other parts. Each does so through a *system*, which is a short-lived struct
//! that borrows just the parts that it needs.

mod body_registry;
mod body_view;
mod camera_shake;
mod characters;
mod command_error;
mod commands;
mod effects;
mod event;
mod event_queue;
mod fixed_step;
mod grab;
mod hit_stop;
#[cfg(feature = "watch")]
mod hot_reload;
mod joint_registry;
mod moving_platforms;
mod playback;
mod queries;
mod removed_bodies;
mod rules;
mod snapshot;
mod state;
mod step;
mod tick_counter;

use feelwright_physics as physics;

pub(crate) use self::body_registry::BodyRegistry;
pub use self::body_view::BodyView;
pub(crate) use self::camera_shake::CameraShake;
use self::characters::CharacterSystem;
pub(crate) use self::characters::Characters;
pub use self::command_error::CommandError;
pub use self::effects::EffectView;
pub(crate) use self::effects::Effects;
use self::effects::{EffectSystem, MountResolver};
pub use self::event::{AnimationEvent, CharacterEvent, Event};
use self::event_queue::EventQueue;
pub use self::fixed_step::FixedStep;
#[cfg(feature = "watch")]
pub use self::hot_reload::HotReload;
pub(crate) use self::joint_registry::JointRegistry;
use self::removed_bodies::RemovedBodies;
pub use self::snapshot::Snapshot;
use self::state::WorldState;
pub use self::step::Phase;
use crate::build::Settings;
use crate::character::{CharacterScratch, StepContext};
use crate::replay::{Recorder, Take};

/// Bodies, effects and characters, stepped together. The same settings and commands always give the same bits.
#[derive(Debug)]
pub struct World {
    // A snapshot holds these.
    settings: Settings,
    physics: physics::World,
    state: WorldState,

    // These never change a result.
    events: EventQueue,
    removed_bodies: RemovedBodies,
    scratch: CharacterScratch,
    recorder: Recorder,
}

impl World {
    /// The scene at tick 0.
    pub fn new(settings: &Settings) -> Self {
        let mut world = Self {
            settings: settings.clone(),
            physics: physics::World::new(settings.scene().physics.clone()),
            state: WorldState::default(),
            events: EventQueue::default(),
            removed_bodies: RemovedBodies::default(),
            scratch: CharacterScratch::default(),
            recorder: Recorder::default(),
        };
        world.apply_settings_to_parts(None);
        world
    }

    /// The scene at tick 0, in a world that records a take of all that is done to it.
    pub fn recording(settings: &Settings) -> Self {
        let mut world = Self::new(settings);
        world.recorder = Recorder::recording(Take::new(settings));
        world.record_tick();
        world
    }

    /// Switches to edited settings without starting again. Whatever kept its name carries on.
    #[doc(alias = "apply_settings")]
    pub fn apply(&mut self, settings: &Settings) {
        let old = std::mem::replace(&mut self.settings, settings.clone());
        self.apply_settings_to_parts(Some(&old));
    }

    /// Brings each part in line with the world's settings. `old` is `None` for a world that is still empty.
    fn apply_settings_to_parts(&mut self, old: Option<&Settings>) {
        let Self {
            settings,
            physics,
            state,
            ..
        } = self;

        // The pairs that the old scene kept from colliding are cleared while their bodies still exist.
        if let Some(old) = old {
            state.bodies.set_scene_pairs_ignored(physics, old, false);
        }
        physics.set_solver(&settings.scene().physics);
        state.bodies.apply_settings(physics, old, settings);
        state.bodies.set_scene_pairs_ignored(physics, settings, true);

        // Joints need their bodies, characters need ground to stand on, and effects can be mounted on any of these.
        state.joints.apply_settings(physics, &state.bodies, old, settings);
        self.character_system().apply_settings(old);
        self.effect_system().apply_settings(old);
    }

    /// Tells the recorder that the world has reached its present tick.
    fn record_tick(&mut self) {
        self.recorder
            .record_tick(self.state.ticks.total(), || self.state.hash_with(&self.physics));
    }

    fn character_system(&mut self) -> CharacterSystem<'_> {
        CharacterSystem {
            characters: &mut self.state.characters,
            settings: &self.settings,
            context: StepContext {
                physics: &mut self.physics,
                scratch: &mut self.scratch,
                seconds: self.settings.tick_seconds(),
            },
            events: &mut self.events,
            removed_bodies: &mut self.removed_bodies,
        }
    }

    fn effect_system(&mut self) -> EffectSystem<'_> {
        EffectSystem {
            effects: &mut self.state.effects,
            settings: &self.settings,
            viewer: self.state.viewer,
            mounts: MountResolver {
                settings: &self.settings,
                physics: &self.physics,
                bodies: &self.state.bodies,
                characters: &self.state.characters,
                pose_scratch: &mut self.scratch.pose,
            },
        }
    }
}
