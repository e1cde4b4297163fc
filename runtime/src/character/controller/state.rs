//! A controller in a running world, and what can be done to it between ticks.

use feelwright_math::{Digest, Vec3};
use feelwright_physics::{self as physics, Body, BodyHandle, Filter, Hit, Pose};

use super::capsule::{Capsule, SKIN};
use super::crush::Crush;
use super::ground::{Ground, snap_to_ground};
use super::jump::JumpState;
use super::motion::{Motion, horizontal};
use super::moves::{Attempts, MoveState, Stance};
use super::room::find_room;
use super::shape_cast::{CapsuleCaster, is_firm};
use crate::character::locomotion::Locomotion;
use crate::character::saved::SavedMovement;
use crate::character::sparse::Sparse;

/// Distances below this, in metres, are taken for rounding error and not for movement.
pub(super) const NEGLIGIBLE_DISTANCE: f32 = 1e-5;

/// All of a controller that carries over a tick.
#[derive(Clone, Copy, Debug, Digest)]
pub(crate) struct ControllerState {
    /// The capsule's kinematic body.
    body: BodyHandle,
    pub(super) motion: Motion,
    pub(super) jump: JumpState,
    pub(super) landing_speed: Option<f32>,
    pub(super) crush: Option<Crush>,
    pub(super) is_newly_crushed: bool,
    pub(super) moves: Sparse<MoveState>,
    pub(super) attempts: Attempts,
}

impl ControllerState {
    /// Adds the capsule to the physics world, at rest. It starts grounded if there is ground just under it.
    pub(in crate::character) fn spawn(
        physics: &mut physics::World,
        standing: &Capsule,
        filter: &Filter,
        position: Vec3,
    ) -> Self {
        let stance = Stance::on_arrival(physics, filter, standing, position);
        let capsule = standing.in_stance(stance.is_crouched);
        let caster = CapsuleCaster::new(physics, capsule, filter);
        let ground = snap_to_ground(&caster, position, SKIN).map(|snap| Ground::at(&snap.contact));

        let body = physics.add(capsule.blueprint());
        physics.set_pose(body, Pose::at((position + capsule.centre_offset).into()));
        let mut controller = Self::at_rest(body, ground);
        controller.moves.stance = stance;
        controller
    }

    fn at_rest(body: BodyHandle, ground: Option<Ground>) -> Self {
        Self {
            body,
            motion: Motion {
                ground,
                ..Motion::default()
            },
            jump: JumpState::default(),
            landing_speed: None,
            crush: None,
            is_newly_crushed: false,
            moves: Sparse::default(),
            attempts: Attempts::default(),
        }
    }

    /// The nearest position to `position` at which a capsule fits, and which is in sight of the point `eye` above it.
    pub(in crate::character) fn find_room(
        physics: &physics::World,
        capsule: &Capsule,
        filter: &Filter,
        position: Vec3,
        eye: Vec3,
    ) -> Option<Vec3> {
        let caster = CapsuleCaster::new(physics, capsule, filter);
        find_room(&caster, position, eye)
    }

    /// The first point within `depth` under `point` that is not on a dynamic body or on a character.
    pub(in crate::character) fn firm_ground_below(
        physics: &physics::World,
        filter: &Filter,
        point: Vec3,
        depth: f32,
    ) -> Option<Vec3> {
        let stops = |body: &Body, hit: &Hit| is_firm(body) && hit.distance > 0.0;
        let hit = physics.cast_ray_where(point.into(), [0.0, -depth, 0.0], filter, stops)?;
        Some(hit.point.into())
    }

    pub fn body(&self) -> BodyHandle {
        self.body
    }

    /// How the character really moved in the last tick.
    pub(in crate::character) fn locomotion(&self) -> Locomotion {
        Locomotion {
            velocity: self.motion.achieved_velocity,
            is_grounded: self.motion.ground.is_some(),
            has_jumped: self.jump.has_jumped(),
            landing_speed: self.landing_speed,
        }
    }

    pub(in crate::character) fn save(&self) -> SavedMovement {
        SavedMovement {
            intended_velocity: self.motion.velocity.into(),
            ground_velocity: self.motion.platform_velocity.into(),
            rising: self.jump.is_rising(),
            moves: self.moves.save(),
            ..self.locomotion().into()
        }
    }

    /// Takes up a saved movement, in a controller that is new. If its ground has gone, it falls.
    pub(in crate::character) fn load(
        &mut self,
        physics: &mut physics::World,
        standing: &Capsule,
        feet: Vec3,
        saved: &SavedMovement,
    ) {
        // A character with no room to stand stays down, whatever was saved.
        let must_crouch = self.moves.stance.is_crouched;
        self.moves = Sparse(MoveState::load(&saved.moves));
        if self.moves.stance.is_crouched && !must_crouch {
            self.reshape(physics, standing, feet);
        }
        self.moves.stance.is_crouched |= must_crouch;

        self.motion = Motion {
            velocity: saved.intended_velocity.into(),
            achieved_velocity: saved.velocity.into(),
            platform_velocity: saved.ground_velocity.into(),
            ground: self.motion.ground.filter(|_| saved.grounded),
        };
        self.jump = JumpState::resumed(saved.rising, saved.jumped);
        self.landing_speed = saved.landing_speed;
    }

    /// How far the drawn character is from the capsule's feet, while step smoothing has it trail.
    pub(in crate::character) fn drawn_offset(&self, blend: f32) -> Option<Vec3> {
        self.moves.glide.offset(blend)
    }

    /// The speed of the body that caught the character, if it was crushed in the last tick and not in the one before.
    pub fn crushing_speed(&self) -> Option<f32> {
        self.crush.filter(|_| self.is_newly_crushed).map(|crush| crush.speed)
    }

    pub(in crate::character) fn is_in_coyote_time(&self) -> bool {
        self.motion.ground.is_none() && self.jump.has_footing()
    }

    /// The body that the character stands on.
    pub fn ground_body(&self) -> Option<BodyHandle> {
        self.motion.ground.map(|ground| ground.body)
    }

    /// Sets the character's velocity in the world. Upward speed takes it off the ground, on an arc that no button cuts
    /// short. Without any, a grounded character slides along.
    pub(in crate::character) fn launch(&mut self, velocity: Vec3) {
        self.moves.interrupt();
        if velocity.y <= 0.0 && self.motion.ground.is_some() {
            self.motion.velocity = horizontal(velocity - self.motion.platform_velocity);
            return;
        }

        self.motion.velocity = velocity;
        self.motion.platform_velocity = Vec3::ZERO;
        self.motion.ground = None;
        self.jump.cancel();
    }

    /// Ends the character's run and its move, for a knock-back. Any upward speed takes it off the ground.
    pub(in crate::character) fn recoil(&mut self, upward_speed: f32) {
        self.moves.interrupt();
        self.motion.velocity = Vec3::Y * self.motion.velocity.y;
        if upward_speed > 0.0 {
            self.motion.velocity.y = upward_speed;
            self.motion.ground = None;
            self.jump.cancel();
        }
    }

    /// The velocity that a launch has given the character since its last move, on top of the one that it had.
    pub(in crate::character) fn velocity_gained(&self) -> Vec3 {
        self.motion.velocity - self.motion.achieved_velocity
    }

    /// Gives the body the shape that a standing capsule has in the character's stance. The feet stay where they are,
    /// and the character keeps moving.
    pub(in crate::character) fn reshape(&self, physics: &mut physics::World, standing: &Capsule, feet: Vec3) {
        let capsule = standing.in_stance(self.moves.stance.is_crouched);
        physics.replace(self.body, capsule.blueprint());
        physics.set_pose(self.body, Pose::at((feet + capsule.centre_offset).into()));
    }

    /// Sends the capsule after a character that something else has moved to `feet`.
    pub(in crate::character) fn follow(
        &mut self,
        physics: &mut physics::World,
        capsule: &Capsule,
        feet: Vec3,
        seconds: f32,
    ) {
        let was_crouched = self.moves.stance.is_crouched;
        *self = Self::at_rest(self.body, None);
        if was_crouched {
            self.reshape(physics, capsule, feet);
        }
        self.send_body_to(physics, feet + capsule.centre_offset, seconds);
    }

    /// Gives the capsule's body only the velocity at which it is carried. Characters that move before this one then
    /// see it where its own move will start.
    pub fn coast(&self, physics: &mut physics::World, feet: Vec3, seconds: f32) {
        let platform = self.motion.platform(physics, self.moves.mode.held_body());
        let displacement = platform.displacement(feet, 0.0, seconds);
        physics.set_velocity(self.body, (displacement * (1.0 / seconds)).into());
    }

    /// Gives the capsule's body the velocity that takes its centre to `target` in the coming physics step.
    pub(super) fn send_body_to(&self, physics: &mut physics::World, target: Vec3, seconds: f32) {
        let offset = physics
            .body(self.body)
            .map_or(Vec3::ZERO, |body| target - body.pose.position.into());
        let velocity = if offset.length() > NEGLIGIBLE_DISTANCE {
            offset * (1.0 / seconds)
        } else {
            Vec3::ZERO
        };
        physics.set_velocity(self.body, velocity.into());
    }
}
