//! A running scene.
//!
//! Each part of a world's state is a type that keeps its fields private, and `state.rs` lists them. [`World`] only
//! puts the parts in order:
//!
//! | File | Puts in order |
//! | --- | --- |
//! | This one | Starting a world, and applying edited settings to it |
//! | `step` | A tick |
//! | `commands`, `handles` | Each command, by name or by handle |
//! | `overrides` | Changing parameters by command |
//! | `attachments` | Putting bodies on bones |
//! | `hits` | Sweeping hitboxes against characters and bodies |
//! | `rules` | Each action of a rule |
//! | `snapshot` | Copying and restoring all of the state |
//! | `bytes` | Writing a snapshot as bytes, and reading it back |
//! | `saves` | Making a save game, and loading one |
//! | `playback`, `pins` | Playing a take, and finding when its pins come |
//! | `link` | The live link to the editor, behind the feature of that name |
//! | `queries` | What a game can read |
//!
//! The bodies, the characters, the effects and the camera need other parts. Each reaches them through a *system*, which
//! is a short-lived struct that borrows just the parts that it needs.

mod attachments;
mod bodies;
mod body_view;
mod bytes;
mod camera;
mod characters;
mod command_error;
mod commands;
mod effects;
mod event;
mod event_queue;
mod fixed_step;
mod grab;
mod handles;
mod hit_stop;
mod hits;
#[cfg(feature = "watch")]
mod hot_reload;
mod joint_registry;
#[cfg(feature = "link")]
pub(crate) mod link;
mod mechanics;
mod moving_platforms;
mod overrides;
mod pending_events;
mod pins;
mod playback;
mod queries;
mod registry;
mod removed_bodies;
mod rules;
mod saves;
mod slow_time;
mod snapshot;
mod sound_event;
mod state;
mod step;
mod tick_counter;

use feelwright_physics as physics;

pub(crate) use self::bodies::BodyRegistry;
use self::bodies::BodySystem;
pub use self::body_view::BodyView;
pub use self::bytes::{SaveError, SaveErrorKind};
use self::camera::CameraSystem;
pub use self::camera::{CameraGuides, CameraView};
pub(crate) use self::camera::{CameraShake, CameraState};
pub(crate) use self::characters::Characters;
use self::characters::{CharacterSystem, EarlyMoves};
pub use self::command_error::{CommandError, CommandErrorKind};
pub(crate) use self::effects::Effects;
use self::effects::{EffectSystem, MountResolver};
pub use self::effects::{EffectView, PlayingHandle};
pub use self::event::{
    AnimationEvent, BodyChange, CharacterChange, CharacterEvent, Event, FootfallEvent, HitEvent, MoveEvent,
    RaisedEvent, StateEvent,
};
use self::event_queue::EventQueue;
pub use self::fixed_step::FixedStep;
use self::hits::HitScratch;
#[cfg(feature = "watch")]
pub use self::hot_reload::HotReload;
pub(crate) use self::joint_registry::JointRegistry;
pub(crate) use self::mechanics::Mechanics;
pub use self::mechanics::{DebugLine, Mechanic, MechanicContext, MechanicView, register_mechanic};
use self::overrides::SettingsSource;
pub use self::pins::FollowedTake;
use self::removed_bodies::RemovedBodies;
use self::rules::RuleScratch;
pub use self::snapshot::Snapshot;
pub use self::sound_event::{RumbleEvent, SoundEvent};
use self::state::WorldState;
pub use self::step::Phase;
use crate::build::Settings;
use crate::character::{CharacterScratch, StepContext};
use crate::replay::{Recorder, Take};

/// Bodies, effects and characters, stepped together. The same settings and commands always give the same bits.
#[derive(Debug)]
pub struct World {
    // A snapshot holds these.
    source: SettingsSource,
    /// The authored settings under the scene's overrides.
    settings: Settings,
    physics: physics::World,
    state: WorldState,

    // These never change a result.
    events: EventQueue,
    removed_bodies: RemovedBodies,
    scratch: CharacterScratch,
    early_moves: EarlyMoves,
    rule_scratch: RuleScratch,
    hit_scratch: HitScratch,
    recorder: Recorder,
}

impl World {
    /// The scene at tick 0.
    pub fn new(settings: &Settings) -> Self {
        let mut world = Self {
            source: SettingsSource::new(settings),
            settings: settings.clone(),
            physics: physics::World::new(settings.scene().physics.clone()),
            state: WorldState::default(),
            events: EventQueue::default(),
            removed_bodies: RemovedBodies::default(),
            scratch: CharacterScratch::default(),
            early_moves: EarlyMoves::default(),
            rule_scratch: RuleScratch::default(),
            hit_scratch: HitScratch::default(),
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

    /// Switches to edited settings without starting again. Whatever kept its name carries on, and so does all that
    /// commands have added, removed or overridden. A world that records notes the edited values in its take.
    #[doc(alias = "apply_settings")]
    pub fn apply(&mut self, settings: &Settings) {
        if settings.is(&self.source.authored) {
            return;
        }

        #[cfg(feature = "link")]
        self.journal_edit(settings);
        let authored = &self.source.authored;

        // An edit of the camera alone leaves the simulation as it is, so there is nothing to record.
        if let Some(shared) = settings.as_camera_edit_of(authored) {
            self.source.authored = shared;
            self.switch_to(self.source.build(&self.settings));
        } else {
            let tick = self.state.ticks.total();
            self.recorder.add_to_take(tick, || authored.reload_to(settings).into());
            self.set_authored(settings.clone());
        }
    }

    fn set_authored(&mut self, authored: Settings) {
        self.source.authored = authored;
        self.switch_to(self.source.build(&self.source.authored));
    }

    /// Runs on under other settings.
    fn switch_to(&mut self, settings: Settings) {
        let old = std::mem::replace(&mut self.settings, settings);
        let held_bodies = self.held_bodies();
        self.apply_settings_to_parts(Some(&old));

        // A character that the edit took away drops what it held.
        for (body, holder) in held_bodies {
            if self.state.characters.get(holder).is_none() {
                self.detach_body(body);
            }
        }
    }

    /// Brings each part in line with the world's settings. `old` is `None` for a world that is still empty.
    fn apply_settings_to_parts(&mut self, old: Option<&Settings>) {
        self.physics.set_solver(&self.settings.scene().physics);
        self.physics.set_material_pairs(self.settings.material_pairs());
        self.body_system().apply_settings(old);

        // Joints need their bodies, characters need ground to stand on, and effects can be mounted on any of these.
        let state = &mut self.state;
        state
            .joints
            .apply_settings(&mut self.physics, &state.bodies, old, &self.settings);
        self.character_system().apply_settings(old);
        self.effect_system().apply_settings(old);
        self.state.mechanics.apply_settings(self.settings.scene());
        self.camera_system().apply_settings();
    }

    /// Tells the recorder that the world has reached its present tick.
    fn record_tick(&mut self) {
        self.recorder
            .record_tick(self.state.ticks.total(), || self.state.hash_with(self.physics.state()));
    }

    /// The time that a tick simulates, which slow motion shortens.
    fn step_seconds(&self) -> f32 {
        self.settings.tick_seconds() * self.state.slow_time.scale()
    }

    fn body_system(&mut self) -> BodySystem<'_> {
        BodySystem {
            bodies: &mut self.state.bodies,
            settings: &self.settings,
            physics: &mut self.physics,
            pending_events: &mut self.state.pending_events,
            removed_bodies: &mut self.removed_bodies,
        }
    }

    fn character_system(&mut self) -> CharacterSystem<'_> {
        let seconds = self.step_seconds();
        CharacterSystem {
            early_moves: &mut self.early_moves,
            characters: &mut self.state.characters,
            bodies: &self.state.bodies,
            settings: &self.settings,
            context: StepContext {
                physics: &mut self.physics,
                scratch: &mut self.scratch,
                seconds,
            },
            events: &mut self.events,
            pending_events: &mut self.state.pending_events,
            removed_bodies: &mut self.removed_bodies,
        }
    }

    fn camera_system(&mut self) -> CameraSystem<'_> {
        CameraSystem {
            camera: &mut self.state.camera,
            plain_shake: &mut self.state.shake,
            settings: &self.settings,
            characters: &self.state.characters,
            bodies: &self.state.bodies,
            physics: &self.physics,
        }
    }

    fn effect_system(&mut self) -> EffectSystem<'_> {
        EffectSystem {
            seconds: self.step_seconds(),
            effects: &mut self.state.effects,
            settings: &self.settings,
            viewer: self.state.viewer,
            mounts: MountResolver {
                physics: &self.physics,
                bodies: &self.state.bodies,
                characters: &self.state.characters,
                pose_scratch: &mut self.scratch.pose,
            },
        }
    }
}
