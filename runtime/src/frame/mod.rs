//! A copy of what there is to draw, which can be handed to another thread while the world steps on.

mod edited_pose;
mod particles;
mod physics_debug;

use feelwright_params::ParamPath;
use feelwright_particles::{PoolCopies, PoolCopy, Sprite};
use feelwright_physics::{BodyHandle, BodyStatus, JointHandle, JointStatus};

pub use self::edited_pose::EditedPose;
use self::edited_pose::EditedPoses;
pub use self::particles::EmitterView;
use self::particles::ParticleCapture;
pub use self::physics_debug::PhysicsDebug;
use crate::build::{Overrides, Settings};
use crate::character::{CharacterHandle, CharacterView};
use crate::world::{
    BodyRegistry, BodyView, CameraShake, CameraState, CameraView, Characters, EffectView, JointRegistry, MechanicView,
    Mechanics, World,
};

/// A copy of what a world looks like at a tick and at the one before, to draw on another thread.
#[derive(Clone, Debug)]
pub struct Frame {
    settings: Settings,
    scene_overrides: Overrides,
    tick: u64,
    is_stopped: bool,
    shake: CameraShake,
    camera: CameraState,
    viewer: Option<[f32; 3]>,
    body_registry: BodyRegistry,
    /// One for each slot of the body registry, in order.
    bodies: Vec<Option<BodyStatus>>,
    joint_registry: JointRegistry,
    joints: Vec<JointStatus>,
    /// The joints of all ragdolls, sorted.
    ragdoll_joints: Vec<JointHandle>,
    characters: Characters,
    edited_poses: EditedPoses,
    mechanics: Mechanics,
    particles: ParticleCapture,
    physics_debug: PhysicsDebug,
}

impl Frame {
    /// Captures the world as it is now.
    pub fn new(world: &World) -> Self {
        let mut frame = Self {
            settings: world.settings().clone(),
            scene_overrides: Overrides::default(),
            tick: 0,
            is_stopped: false,
            shake: CameraShake::default(),
            camera: CameraState::default(),
            viewer: None,
            body_registry: BodyRegistry::default(),
            bodies: Vec::new(),
            joint_registry: JointRegistry::default(),
            joints: Vec::new(),
            ragdoll_joints: Vec::new(),
            characters: Characters::default(),
            edited_poses: EditedPoses::default(),
            mechanics: Mechanics::default(),
            particles: ParticleCapture::default(),
            physics_debug: PhysicsDebug::default(),
        };
        frame.capture(world);
        frame
    }

    /// Overwrites the frame with the world as it is now, reusing its memory.
    pub fn capture(&mut self, world: &World) {
        // Destructuring makes the compiler point here when a field is added.
        let Self {
            settings,
            scene_overrides,
            tick,
            is_stopped,
            shake,
            camera,
            viewer,
            body_registry,
            bodies,
            joint_registry,
            joints,
            ragdoll_joints,
            characters,
            edited_poses,
            mechanics,
            particles,
            physics_debug,
        } = self;
        let state = world.state();

        settings.clone_from(world.settings());
        scene_overrides.clone_from(world.scene_overrides());
        *tick = world.tick();
        *is_stopped = world.is_stopped();
        *shake = state.shake;
        camera.clone_from(&state.camera);
        *viewer = state.viewer;

        body_registry.mirror(&state.bodies);
        bodies.clear();
        let slots = body_registry.entries().slots().iter();
        bodies.extend(slots.map(|slot| world.physics().body(slot.as_ref()?.handle)));

        // A ragdoll's joints belong to its character, and are not drawn as the scene's.
        ragdoll_joints.clear();
        ragdoll_joints.extend(state.characters.ragdoll_joints());
        ragdoll_joints.sort_unstable();
        let is_in_ragdoll = |joint: &JointStatus| ragdoll_joints.binary_search(&joint.handle).is_ok();
        joint_registry.clone_from(&state.joints);
        joints.clear();
        joints.extend(world.physics().joints().filter(|joint| !is_in_ragdoll(joint)));

        // Characters are copied whole, so that they can be posed at any blend.
        characters.clone_from(&state.characters);
        edited_poses.clear();
        mechanics.clone_from(&state.mechanics);
        particles.capture(&state.effects, world.settings().scene());
        physics_debug.clear();
    }

    /// Fills in the frame's [`PhysicsDebug`], which a capture leaves empty because it takes time to gather.
    #[doc(alias = "capture_physics_debug")]
    pub fn capture_workings(&mut self, world: &World) {
        self.physics_debug.capture(world);
    }

    /// The contacts, bounds and islands, which are empty unless [`Frame::capture_workings`] has filled them in.
    #[doc(alias = "physics_debug")]
    pub fn workings(&self) -> &PhysicsDebug {
        &self.physics_debug
    }

    /// The tick that the frame shows.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// Whether a hit-stop held the world still in this tick. If it did, draw the frame at a blend of 1.
    pub fn is_stopped(&self) -> bool {
        self.is_stopped
    }

    /// The game's camera, at a `blend` from 0 at the previous tick to 1 at this one. It is `None` until there has been a
    /// character to follow.
    pub fn camera(&self, blend: f32) -> Option<CameraView> {
        self.camera.view(&self.shake, blend, self.settings.tick_seconds())
    }

    /// How far shakes move the camera to its right and up, in metres, for a game that has a camera of its own.
    /// [`Self::camera`] has this in it already.
    pub fn shake(&self, blend: f32) -> [f32; 2] {
        self.camera
            .shake_offset(&self.shake, blend, self.settings.tick_seconds())
    }

    /// Where the game last said that it is seen from.
    pub fn viewer(&self) -> Option<[f32; 3]> {
        self.viewer
    }

    /// The settings that the world had.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The path and the value of each override that is in force, for the editor to show.
    #[doc(hidden)]
    pub fn overrides(&self) -> Vec<(ParamPath, &str)> {
        let of_characters = self
            .characters
            .iter()
            .map(|entry| (["characters", &*entry.name], &entry.item.overrides));
        let of_bodies = self
            .body_registry
            .entries()
            .iter()
            .map(|entry| (["bodies", &*entry.name], &entry.item.overrides));

        let of_scene = self.scene_overrides.as_slice().iter();
        let mut all: Vec<_> = of_scene.map(|each| (each.path.clone(), each.value.as_str())).collect();
        for (owner, overrides) in of_characters.chain(of_bodies) {
            for each in overrides.as_slice() {
                all.push((ParamPath::new(owner).join(each.path.iter()), &each.value));
            }
        }
        all
    }

    /// The body of that name.
    pub fn body(&self, name: &str) -> Option<BodyView<'_>> {
        let entries = self.body_registry.entries();
        let slot = entries.slot_of_name(name)?;
        Some(entries.slots()[slot].as_ref()?.view(self.bodies[slot]?))
    }

    /// Every body, apart from the capsules and limbs of characters.
    pub fn bodies(&self) -> impl Iterator<Item = BodyView<'_>> {
        let slots = self.body_registry.entries().slots().iter().zip(&self.bodies);
        slots.filter_map(|(entry, status)| Some(entry.as_ref()?.view((*status)?)))
    }

    /// The body that a handle refers to.
    pub fn body_of(&self, handle: BodyHandle) -> Option<BodyView<'_>> {
        self.body(self.body_registry.name_of(handle)?)
    }

    /// The joint of that name.
    pub fn joint(&self, name: &str) -> Option<&JointStatus> {
        let handle = self.joint_registry.handle(self.settings.scene(), name)?;
        self.joints.iter().find(|joint| joint.handle == handle)
    }

    /// The scene's joints and that of any grab. The joints of ragdolls are left out.
    pub fn joints(&self) -> &[JointStatus] {
        &self.joints
    }

    /// Every character: the scene's own in its order, and then the copies in the order in which they were spawned.
    pub fn characters(&self) -> impl Iterator<Item = CharacterView<'_>> {
        let characters = self.characters.views(self.viewer);
        characters.map(|character| self.edited_poses.lay_over(character))
    }

    /// The character of that name.
    pub fn character(&self, name: &str) -> Option<CharacterView<'_>> {
        Some(self.edited_poses.lay_over(self.characters.view(name, self.viewer)?))
    }

    /// The character that a handle refers to.
    pub fn character_of(&self, handle: CharacterHandle) -> Option<CharacterView<'_>> {
        let character = self.characters.get(handle)?.view(self.viewer);
        Some(self.edited_poses.lay_over(character))
    }

    /// Every one of the game's own mechanics whose type this program has, in the scene's order.
    pub fn mechanics(&self) -> impl Iterator<Item = MechanicView<'_>> {
        self.mechanics.views()
    }

    /// Every effect, in the scene's order.
    pub fn effects(&self) -> impl Iterator<Item = EffectView<'_>> {
        self.particles.effects(self.settings.scene())
    }

    /// The particles to draw, grouped by emitter.
    #[doc(alias = "emitters")]
    pub fn streams(&self) -> impl Iterator<Item = EmitterView<'_>> {
        self.particles.emitters(&self.settings)
    }

    /// As [`Self::streams`], but makes no sprites. An emitter that was captured as a pool comes with that instead.
    #[doc(hidden)]
    pub fn streams_or_pools(&self) -> impl Iterator<Item = (EmitterView<'_>, Option<&PoolCopy>)> {
        self.particles.emitters_or_pools(&self.settings)
    }

    /// The particles of the pools in [`Self::streams_or_pools`].
    #[doc(hidden)]
    pub fn particle_pools(&self) -> &PoolCopies {
        self.particles.pools()
    }

    /// The particles of all emitters, in one slice.
    pub fn sprites(&self) -> &[Sprite] {
        self.particles.sprites()
    }
}
