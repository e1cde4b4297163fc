//! Adding, removing, moving and pushing bodies between steps.

use feelwright_math::Vec3;

use super::World;
use crate::body::BodyState;
use crate::{Blueprint, Body, BodyHandle, BodyStatus, Material, Pose};

impl World {
    /// Adds a body at the pose that its blueprint starts it with.
    pub fn add(&mut self, blueprint: &Blueprint) -> BodyHandle {
        let body = self.state.add_body(blueprint);
        self.note_body(body.slot);
        body
    }

    /// Removes a body, with its joints. The next tick wakes whatever rested on it. Returns whether the body was there.
    pub fn remove(&mut self, body: BodyHandle) -> bool {
        let was_there = self.state.remove_body(body);
        if was_there {
            self.note_body(body.slot);
        }
        was_there
    }

    /// Gives a body a new blueprint, and the next tick wakes whatever that affects. The body keeps its pose and its
    /// velocities, unless the new blueprint starts it differently or it had been set aside. Returns whether the body
    /// was there.
    pub fn replace(&mut self, body: BodyHandle, blueprint: &Blueprint) -> bool {
        let Some(old) = self.state.body_mut(body) else {
            return false;
        };
        if old.is_enabled() && old.blueprint == blueprint.0 {
            return true;
        }

        let mut new = BodyState::new(blueprint, body.generation);
        if old.is_enabled() && start_alike(&old.blueprint.authored, blueprint.body()) {
            // The new shape may have another centre of mass, so it is the origin that stays where it is.
            let status = old.status();
            new.set_poses(status.pose, status.previous);
            new.in_free_fall = old.in_free_fall;
            new.set_velocities(old.velocity, old.angular_velocity);
        }
        *old = new;
        self.state.note_edit();
        self.note_body(body.slot);
        true
    }

    /// What a body is doing, or `None` if it has been removed.
    pub fn body(&self, body: BodyHandle) -> Option<BodyStatus> {
        self.state.body(body).map(BodyState::status)
    }

    /// The blueprint of a body, or `None` if it has been removed.
    pub fn blueprint(&self, body: BodyHandle) -> Option<Blueprint> {
        self.state.body(body).map(|body| Blueprint(body.blueprint.clone()))
    }

    /// A body's settings and its material, or `None` if it has been removed.
    #[doc(hidden)]
    pub fn authored(&self, body: BodyHandle) -> Option<(&Body, &Material)> {
        let blueprint = &self.state.body(body)?.blueprint;
        Some((&blueprint.authored, &blueprint.material))
    }

    /// Teleports a body, which keeps its velocities. Returns whether the body was there. Given a pose that is not
    /// finite, the body stays where it is, and the next tick sets it aside.
    #[doc(alias = "teleport")]
    pub fn set_pose(&mut self, body: BodyHandle, pose: Pose) -> bool {
        self.state.note_edit();
        self.modify(body, |body| {
            if !pose.is_finite() {
                body.force = Vec3::splat(f32::NAN);
                body.is_edited = true;
                return;
            }

            // Setting the previous pose too keeps the jump from being interpolated, or taken for motion.
            body.set_poses(pose, pose);
            body.is_edited = true;
            body.wake();
        })
    }

    /// Sets the velocity of a body's centre of mass, in metres a second. Returns whether the body was there.
    pub fn set_velocity(&mut self, body: BodyHandle, velocity: [f32; 3]) -> bool {
        self.modify(body, |body| body.set_velocities(velocity.into(), body.angular_velocity))
    }

    /// Sets how a body spins about the world's axes, in radians a second. Returns whether the body was there.
    pub fn set_angular_velocity(&mut self, body: BodyHandle, spin: [f32; 3]) -> bool {
        self.modify(body, |body| body.set_velocities(body.velocity, spin.into()))
    }

    /// Applies an impulse to a dynamic body, in newton seconds, at a point in the world or else at its centre of mass.
    /// Returns whether the body was there.
    pub fn apply_impulse(&mut self, body: BodyHandle, impulse: [f32; 3], point: Option<[f32; 3]>) -> bool {
        let impulse = Vec3::from(impulse);
        self.modify(body, |body| {
            let velocity = body.velocity + body.blueprint.inverse_mass.scale(impulse);
            let angular_velocity = body.angular_velocity + body.inverse_inertia() * moment(body, impulse, point);
            body.set_velocities(velocity, angular_velocity);
        })
    }

    /// Applies a force to a dynamic body throughout the next tick, in newtons, at a point in the world or else at its
    /// centre of mass. Returns whether the body was there.
    pub fn apply_force(&mut self, body: BodyHandle, force: [f32; 3], point: Option<[f32; 3]>) -> bool {
        let force = Vec3::from(force);
        self.modify(body, |body| {
            let torque = moment(body, force, point);
            add_load(body, force, torque);
        })
    }

    /// Applies a torque to a dynamic body throughout the next tick, in newton metres about the world's axes. Returns
    /// whether the body was there.
    pub fn apply_torque(&mut self, body: BodyHandle, torque: [f32; 3]) -> bool {
        self.modify(body, |body| add_load(body, Vec3::ZERO, torque.into()))
    }

    /// Makes two bodies pass through each other, or collide again. Returns whether both were there.
    pub fn set_ignored(&mut self, [a, b]: [BodyHandle; 2], ignored: bool) -> bool {
        if self.state.body(a).is_none() || self.state.body(b).is_none() {
            return false;
        }

        let has_changed = self.state.ignored.set([a, b], ignored);
        if has_changed {
            self.pipeline.note_ignored_pair([a.slot, b.slot]);
            self.modify(a, BodyState::wake);
            self.modify(b, BodyState::wake);
        }
        true
    }

    /// Changes a body, and returns whether it was there.
    fn modify(&mut self, handle: BodyHandle, change: impl FnOnce(&mut BodyState)) -> bool {
        let Some(body) = self.state.body_mut(handle) else {
            return false;
        };
        change(body);
        self.note_body(handle.slot);
        true
    }
}

/// Whether two authored bodies start with the same kind, pose and velocities.
fn start_alike(a: &Body, b: &Body) -> bool {
    a.kind == b.kind
        && a.position == b.position
        && a.rotation == b.rotation
        && a.velocity == b.velocity
        && a.angular_velocity == b.angular_velocity
}

/// The moment about a body's centre of mass of a force or an impulse, which acts there if it has no point.
fn moment(body: &BodyState, push: Vec3, point: Option<[f32; 3]>) -> Vec3 {
    match point {
        Some(point) => (Vec3::from(point) - body.position).cross(push),
        None => Vec3::ZERO,
    }
}

/// Adds to the force and the torque of the next tick, if the body is dynamic.
fn add_load(body: &mut BodyState, force: Vec3, torque: Vec3) {
    if body.is_dynamic() {
        body.force += force;
        body.torque += torque;
        body.wake();
    }
}
