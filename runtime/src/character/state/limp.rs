//! Handing a character over to its ragdoll, and getting it up again.

use feelwright_animation::{Animator, PoseScratch};
use feelwright_math::Vec3;
use feelwright_physics as physics;

use super::CharacterState;
use crate::character::asset::CharacterRef;
use crate::character::context::StepContext;
use crate::character::controller::{ControllerState, horizontal};
use crate::character::ragdoll::{Alignment, is_face_up};
use crate::character::root_transform::RootTransform;
use crate::character::settings::Character;
use crate::character::tick_pair::TickPair;

/// The start of a state for getting up.
struct GetUpStart {
    /// The character's animator, once it has entered the state.
    animator: Animator,
    /// The root under which the state's first pose is closest to the ragdoll.
    root: RootTransform,
}

impl CharacterState {
    /// Hands the character over to its ragdoll, with the pose and the motion that it has.
    ///
    /// Returns `false`, and does nothing, if it is limp already or has no ragdoll.
    pub fn go_limp(&mut self, character: CharacterRef, context: &mut StepContext) -> bool {
        if self.ragdoll.is_limp() || !character.asset.has_ragdoll() {
            return false;
        }

        // Read the pose first: going limp cancels any blend from an earlier fall.
        let transforms = self.limb_transforms(character, character.asset.ragdoll(), &mut context.scratch.pose);
        let origin_at = |blend: f32| self.model_to_world(character.settings, blend).translation;
        let travel = origin_at(1.0) - origin_at(0.0);
        self.ragdoll.go_limp();
        self.spawn_ragdoll(character, context, &transforms);

        // The limbs have been spawned with all of their velocity.
        let share = character.settings.ragdoll.inherit_velocity;
        if share < 1.0 {
            let asset = character.asset.ragdoll();
            self.ragdoll
                .scale_inherited_velocity(context.physics, asset, share, travel, context.seconds);
        }
        true
    }

    /// Changes each limb's velocity by what `velocity_change` gives for the limb's centre in the world. The
    /// character must have gone limp. Returns the greatest change of speed.
    pub fn throw_limbs(
        &self,
        character: CharacterRef,
        physics: &mut physics::World,
        velocity_change: impl Fn(Vec3) -> Vec3,
    ) -> f32 {
        self.ragdoll.throw(physics, character.asset.ragdoll(), velocity_change)
    }

    /// Whether the character has been limp for long enough to get up by itself.
    pub fn is_due_to_get_up(&self, character: &Character) -> bool {
        self.ragdoll.is_due_to_recover(&character.ragdoll)
    }

    /// Stands a limp character on the ground under its ragdoll, to blend from that pose back to its animation, or into
    /// the state for how it lies. If there is no room to stand there or nearby, the character stays limp.
    pub fn get_up(&mut self, character: CharacterRef, context: &mut StepContext) {
        if !self.ragdoll.is_limp() {
            return;
        }
        let Some(root_limb) = self.ragdoll.carrying_limb_position() else {
            return;
        };
        let start = self.plan_get_up_state(character, &mut context.scratch.pose);

        // A state starts best from its own place. Failing that, the character stands under its root limb.
        self.fill_query_filter(character.settings, &mut context.scratch.filter);
        let aligned = start
            .as_ref()
            .and_then(|start| self.find_aligned_footing(character, context, root_limb, start.root.position));
        let under_root_limb = || {
            let ground = self.find_ground(character, context, root_limb);
            find_room(
                character,
                context,
                ground.unwrap_or(self.root.current.position),
                root_limb,
            )
        };
        let Some(position) = aligned.or_else(under_root_limb) else {
            return;
        };
        let root = start.as_ref().map_or(self.root.current, |start| start.root);
        self.root = TickPair::steady(RootTransform { position, ..root });

        // Keep the fallen pose, as seen from the new root, and swap the limbs for the capsule.
        let fallen_pose = self.joints(character, 1.0, &mut context.scratch.pose);
        self.ragdoll
            .start_getting_up(context.physics, character.asset.skeleton(), fallen_pose);
        if let Some(start) = start {
            self.animator = start.animator;
        }
        self.add_missing_bodies(character, context);
    }

    /// How the state for the way that the ragdoll lies would start, if the ragdoll names one.
    fn plan_get_up_state(&self, character: CharacterRef, scratch: &mut PoseScratch) -> Option<GetUpStart> {
        let states = &character.settings.ragdoll.get_up;
        if states.face_up.is_empty() && states.face_down.is_empty() {
            return None;
        }
        let fallen = self.ragdoll.limp_transforms();
        let state = if is_face_up(character.settings, *fallen.first()?) {
            &states.face_up
        } else {
            &states.face_down
        };

        // Enter the state in a copy, since there may turn out to be no room to stand.
        let mut animator = self.animator.clone();
        if !animator.cut_to(state) {
            return None;
        }

        // Lay the state's first pose over the ragdoll.
        let asset = character.asset.ragdoll();
        let model_to_world = self.root.current.model_to_world(character.settings);
        let joints = animator.joints(1.0, scratch);
        let limbs = asset.limbs().iter();
        let animated: Vec<_> = limbs.map(|limb| limb.transform_in(model_to_world, joints)).collect();
        let root = Alignment::new(asset, &animated, &fallen).apply(self.root.current);
        Some(GetUpStart { animator, root })
    }

    /// Where to stand at or near `wanted`, unless that is behind a wall or over a drop.
    fn find_aligned_footing(
        &self,
        character: CharacterRef,
        context: &mut StepContext,
        root_limb: Vec3,
        wanted: Vec3,
    ) -> Option<Vec3> {
        let offset = horizontal(wanted - root_limb);
        let wall = context
            .physics
            .cast_ray(root_limb.into(), offset.into(), &context.scratch.filter);
        if wall.is_some() {
            return None;
        }
        let ground = self.find_ground(character, context, root_limb + offset)?;
        find_room(character, context, ground, root_limb)
    }

    /// The ground under a point, down to half the character's height below its origin.
    fn find_ground(&self, character: CharacterRef, context: &StepContext, above: Vec3) -> Option<Vec3> {
        let reach = above.y - self.root.current.position.y + character.settings.controller.height / 2.0;
        let hit = context
            .physics
            .cast_ray(above.into(), [0.0, -reach, 0.0], &context.scratch.filter)?;
        Some(hit.point.into())
    }
}

/// The nearest place to `feet` at which the character can stand. A ragdoll can lie where the capsule does not fit.
fn find_room(character: CharacterRef, context: &mut StepContext, feet: Vec3, root_limb: Vec3) -> Option<Vec3> {
    let Some(capsule) = character.asset.capsule() else {
        return Some(feet);
    };
    ControllerState::find_room(context.physics, capsule, &context.scratch.filter, feet, root_limb)
}
