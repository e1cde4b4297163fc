//! A ragdoll in a running world: its bodies, and the pose that they give.

use feelwright_animation::{Matrix, Skeleton};
use feelwright_math::{Affine, Digest, State, Vec3};
use feelwright_params::Named;
use feelwright_physics::{self as physics, BodyHandle, Filter, JointHandle};

use super::asset::{LimbAsset, LimbIndex, RagdollAsset};
use super::get_up::GetUpBlend;
use super::joint::{JointDrive, JointEnd, add_limb_joint};
use super::settings::Ragdoll;
use crate::character::rigid_transform::RigidTransform;
use crate::character::saved::SavedMotion;
use crate::character::tick_pair::TickPair;

/// A limb that is in the physics world.
#[derive(Clone, Copy, Debug, Digest)]
struct LimbState {
    body: BodyHandle,
    /// The joint with its parent limb. A kinematic limb and the root limb have none.
    joint: Option<JointHandle>,
    /// Whether the simulation moves it. Otherwise it is kinematic, and follows the animation.
    is_dynamic: bool,
    transform: TickPair<RigidTransform>,
}

impl LimbState {
    fn joint_end(&self) -> JointEnd {
        JointEnd {
            body: self.body,
            transform: self.transform.current,
        }
    }
}

/// All of a ragdoll that carries over a tick.
#[derive(Debug, Default, State)]
pub(in crate::character) struct RagdollState {
    /// One entry for each limb of the asset, or none at all while the ragdoll is not spawned. An entry is `None` for
    /// a limb that an active ragdoll does not need.
    limbs: Vec<Option<LimbState>>,
    /// How long the ragdoll has been limp, if it is.
    limp_seconds: Option<f32>,
    get_up: GetUpBlend,
}

impl RagdollState {
    pub fn is_spawned(&self) -> bool {
        !self.limbs.is_empty()
    }

    pub fn is_limp(&self) -> bool {
        self.limp_seconds.is_some()
    }

    pub fn limp_seconds(&self) -> Option<f32> {
        self.limp_seconds
    }

    /// Sets how long a limp ragdoll has been so.
    pub fn set_limp_seconds(&mut self, seconds: f32) {
        self.limp_seconds = Some(seconds);
    }

    pub fn is_getting_up(&self) -> bool {
        self.get_up.is_in_progress()
    }

    /// Whether [`Self::overlay_pose`] has anything to do.
    pub fn affects_pose(&self) -> bool {
        self.is_spawned() || self.get_up.is_visible()
    }

    /// Whether the root limb is dynamic, so that the simulation decides where the character goes.
    pub fn carries_character(&self) -> bool {
        self.carrying_limb().is_some()
    }

    /// Where the root limb is, if it carries the character.
    pub fn carrying_limb_position(&self) -> Option<Vec3> {
        self.carrying_limb().map(|limb| limb.transform.current.position)
    }

    /// Where each limb of a limp ragdoll is.
    pub fn limp_transforms(&self) -> Vec<RigidTransform> {
        self.spawned_limbs().map(|limb| limb.transform.current).collect()
    }

    /// How far the ragdoll carried the character's origin in the last tick, if it carries the character.
    ///
    /// The origin goes along under the root limb, and up and down with the lowest limb.
    pub fn carried_displacement(&self) -> Option<Vec3> {
        let root = self.carrying_limb()?.transform;
        let mut lowest = TickPair::steady(f32::MAX);
        for limb in self.spawned_limbs() {
            lowest.previous = lowest.previous.min(limb.transform.previous.position.y);
            lowest.current = lowest.current.min(limb.transform.current.position.y);
        }

        let previous = Vec3 {
            y: lowest.previous,
            ..root.previous.position
        };
        let current = Vec3 {
            y: lowest.current,
            ..root.current.position
        };
        Some(current - previous)
    }

    pub fn is_due_to_recover(&self, settings: &Ragdoll) -> bool {
        self.limp_seconds
            .zip(settings.recover_after)
            .is_some_and(|(elapsed, delay)| elapsed >= delay)
    }

    pub fn bodies(&self) -> impl Iterator<Item = BodyHandle> {
        self.spawned_limbs().map(|limb| limb.body)
    }

    pub fn joints(&self) -> impl Iterator<Item = JointHandle> {
        self.spawned_limbs().filter_map(|limb| limb.joint)
    }

    /// Marks the ragdoll as limp. Its limbs must then be spawned again, to make them all dynamic.
    pub fn go_limp(&mut self) {
        self.limp_seconds = Some(0.0);
        self.get_up.cancel();
    }

    /// Removes the limbs, and starts to blend from a pose in the model's space, which is overwritten.
    pub fn start_getting_up(&mut self, physics: &mut physics::World, skeleton: &Skeleton, fallen_pose: &mut [Matrix]) {
        self.limp_seconds = None;
        self.get_up.start(skeleton, fallen_pose);
        self.despawn(physics);
    }

    pub fn advance_timers(&mut self, settings: &Ragdoll, seconds: f32) {
        self.get_up.advance(settings.blend_back, seconds);
        if let Some(limp_seconds) = &mut self.limp_seconds {
            *limp_seconds += seconds;
        }
    }

    /// Puts the limbs in the physics world, in place of any that are there. Each starts at its current transform,
    /// with the velocity that brought it there from its previous one.
    pub fn spawn(
        &mut self,
        physics: &mut physics::World,
        asset: &RagdollAsset,
        settings: &Ragdoll,
        transforms: &[TickPair<RigidTransform>],
        seconds: f32,
    ) {
        self.despawn(physics);
        let drive = if self.is_limp() {
            JointDrive::Friction
        } else {
            JointDrive::Servo
        };

        for (index, (limb, &transform)) in asset.limbs().iter().zip(transforms).enumerate() {
            // A limb that only follows the animation needs a body only if a dynamic limb hangs from it.
            let is_dynamic = self.simulates(limb);
            if !is_dynamic && !self.has_simulated_child(asset, LimbIndex(index)) {
                self.limbs.push(None);
                continue;
            }

            // Start the body in motion, so that the character keeps its momentum.
            let body = physics.add(if is_dynamic {
                &limb.shapes.dynamic
            } else {
                &limb.shapes.kinematic
            });
            physics.set_pose(body, transform.current.into());
            set_velocity_between(physics, body, limb, transform.previous, transform.current, seconds);

            // Connect it to the limbs before it, which include its parent.
            let mut state = LimbState {
                body,
                joint: None,
                is_dynamic,
                transform,
            };
            self.ignore_earlier_limbs(physics, limb, &state);
            if is_dynamic && let Some(parent) = limb.parent.and_then(|parent| self.limb(parent)) {
                state.joint = add_limb_joint(
                    physics,
                    &limb.settings,
                    settings,
                    drive,
                    parent.joint_end(),
                    state.joint_end(),
                );
            }
            self.limbs.push(Some(state));
        }
    }

    /// Slows the limbs of a ragdoll that has just gone limp to a share of their motion relative to the character,
    /// which moved by `travel` in the last tick.
    pub fn scale_inherited_velocity(
        &self,
        physics: &mut physics::World,
        asset: &RagdollAsset,
        share: f32,
        travel: Vec3,
        seconds: f32,
    ) {
        for (limb, state) in asset.limbs().iter().zip(self.spawned_limbs()) {
            // With a share of 0, the limb comes from where it would have been if the character had only carried it.
            let TickPair { previous, current } = state.transform;
            let carried = RigidTransform {
                position: current.position - travel,
                ..current
            };
            set_velocity_between(
                physics,
                state.body,
                limb,
                carried.lerp(previous, share),
                current,
                seconds,
            );
        }
    }

    /// Takes the limbs out of the physics world, and their joints with them.
    pub fn despawn(&mut self, physics: &mut physics::World) {
        for limb in self.limbs.drain(..).flatten() {
            physics.remove(limb.body);
        }
    }

    /// Sets the motors and the kinematic limbs to reach an animated pose in the coming physics step.
    pub fn follow_animation(
        &self,
        physics: &mut physics::World,
        asset: &RagdollAsset,
        model_to_world: Affine,
        joints: &[Matrix],
        seconds: f32,
    ) {
        let animated = |limb: &LimbAsset| limb.transform_in(model_to_world, joints);

        for (limb, state) in asset.limbs().iter().zip(&self.limbs) {
            let Some(state) = state else { continue };

            // A dynamic root limb has no joint to drive, so it is left to the simulation.
            if let Some((joint, parent)) = state.joint.zip(limb.parent) {
                let relative_rotation = animated(asset.limb(parent)).rotation.inverse() * animated(limb).rotation;
                physics.aim(joint, relative_rotation.into());
            } else if !state.is_dynamic {
                set_velocity_between(
                    physics,
                    state.body,
                    limb,
                    state.transform.current,
                    animated(limb),
                    seconds,
                );
            }
        }
    }

    /// The motion of each dynamic limb, by the name of its bone.
    pub fn save(&self, physics: &physics::World, asset: &RagdollAsset) -> Named<SavedMotion> {
        let mut saved = Named::default();
        for (limb, state) in asset.limbs().iter().zip(&self.limbs) {
            if let Some(status) = state
                .filter(|state| state.is_dynamic)
                .and_then(|state| physics.body(state.body))
            {
                saved.insert(&limb.name, SavedMotion::of(&status));
            }
        }
        saved
    }

    /// Sets the limbs going as they were saved.
    pub fn load(&self, physics: &mut physics::World, asset: &RagdollAsset, saved: &Named<SavedMotion>) {
        for (limb, state) in asset.limbs().iter().zip(&self.limbs) {
            if let Some((state, motion)) = state.as_ref().zip(saved.get(&limb.name)) {
                motion.apply(physics, state.body);
            }
        }
    }

    /// Records where the last physics step has left the limbs.
    pub fn read_bodies(&mut self, physics: &physics::World) {
        for limb in self.limbs.iter_mut().flatten() {
            let transform = physics
                .body(limb.body)
                .map_or(limb.transform.current, |body| body.pose.into());
            limb.transform.advance(transform);
        }
    }

    /// Changes the velocity of each limb of a limp ragdoll by what `velocity_change` gives for the limb's centre.
    /// Returns the greatest change of speed.
    pub fn throw(
        &self,
        physics: &mut physics::World,
        asset: &RagdollAsset,
        velocity_change: impl Fn(Vec3) -> Vec3,
    ) -> f32 {
        let mut greatest_change = 0.0_f32;
        for (limb, state) in asset.limbs().iter().zip(self.spawned_limbs()) {
            let change = velocity_change(limb.centre(state.transform.current));
            physics.apply_impulse(state.body, (change * limb.settings.mass).into(), None);
            greatest_change = greatest_change.max(change.length());
        }
        greatest_change
    }

    /// Lays the ragdoll over an animated pose, whose joint matrices are in the model's space. `blend` runs from 0 at
    /// the previous tick to 1 at the current one.
    pub fn overlay_pose(
        &self,
        asset: &RagdollAsset,
        skeleton: &Skeleton,
        model_to_world: Affine,
        blend: f32,
        joints: &mut [Matrix],
    ) {
        self.get_up.overlay_pose(skeleton, blend, joints);
        if !self.is_spawned() {
            return;
        }

        // Children go first, so that each still finds its limb's joint as it was animated.
        let world_to_model = model_to_world.inverse();
        for (joint, &nearest_limb) in asset.limb_of_joint().iter().enumerate().rev() {
            let Some((limb, state)) = self.dynamic_limb_at_or_above(asset, nearest_limb) else {
                continue;
            };
            let transform = state.transform.previous.lerp(state.transform.current, blend);
            let simulated = world_to_model * limb.joint_matrix(transform);

            // A joint with no dynamic limb of its own keeps its animated offset from the limb that it rides on.
            let limb_joint = limb.joint.index();
            let matrix = if joint == limb_joint {
                simulated
            } else {
                let offset = Affine::from(joints[limb_joint]).inverse() * Affine::from(joints[joint]);
                simulated * offset
            };
            joints[joint] = matrix.into();
        }
    }

    fn limb(&self, index: LimbIndex) -> Option<&LimbState> {
        self.limbs[index.0].as_ref()
    }

    fn spawned_limbs(&self) -> impl Iterator<Item = &LimbState> {
        self.limbs.iter().flatten()
    }

    fn carrying_limb(&self) -> Option<&LimbState> {
        self.limbs.first()?.as_ref().filter(|root| root.is_dynamic)
    }

    fn simulates(&self, limb: &LimbAsset) -> bool {
        self.is_limp() || limb.is_motorised
    }

    fn has_simulated_child(&self, asset: &RagdollAsset, parent: LimbIndex) -> bool {
        asset
            .limbs()
            .iter()
            .any(|limb| limb.parent == Some(parent) && self.simulates(limb))
    }

    fn dynamic_limb_at_or_above<'a>(
        &self,
        asset: &'a RagdollAsset,
        mut next: Option<LimbIndex>,
    ) -> Option<(&'a LimbAsset, &LimbState)> {
        loop {
            let index = next?;
            let limb = asset.limb(index);
            match self.limb(index) {
                Some(state) if state.is_dynamic => return Some((limb, state)),
                Some(_) | None => next = limb.parent,
            }
        }
    }

    /// Turns off collisions between a new limb and some of those spawned before it.
    ///
    /// In a limp ragdoll those are the limbs that it starts inside, which would be forced apart. In an active one
    /// they are all the limbs, since the motors would fight any contact.
    fn ignore_earlier_limbs(&self, physics: &mut physics::World, limb: &LimbAsset, state: &LimbState) {
        let overlapping: Vec<BodyHandle> = physics
            .overlaps(&limb.shapes.query, state.transform.current.into(), &Filter::default())
            .map(|hit| hit.body)
            .collect();

        for earlier in self.bodies() {
            if !self.is_limp() || overlapping.contains(&earlier) {
                physics.set_ignored([earlier, state.body], true);
            }
        }
    }
}

/// Gives a limb's body the velocities that go from one transform to another in a tick, by finite differences:
/// `v = (c₁ − c₀) / dt` for its centre `c`, and `ω = log(q₁·q₀⁻¹) / dt` for its rotation `q`.
fn set_velocity_between(
    physics: &mut physics::World,
    body: BodyHandle,
    limb: &LimbAsset,
    from: RigidTransform,
    to: RigidTransform,
    seconds: f32,
) {
    let displacement = limb.centre(to) - limb.centre(from);
    physics.set_velocity(body, (displacement * (1.0 / seconds)).into());

    let rotation_vector = (to.rotation * from.rotation.inverse()).logarithm();
    physics.set_angular_velocity(body, (rotation_vector * (1.0 / seconds)).into());
}
