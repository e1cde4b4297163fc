//! Keeping a world's rigid bodies in step with its settings and its commands.

use feelwright_math::{Quat, Vec3};
use feelwright_params::{Declared, Param, unknown_name};
use feelwright_physics::{Body, BodyHandle, Joint, JointHandle, Placement};

use crate::roster::Member;
use crate::staging::{self, Prop};
use crate::{Command, CommandError, Origin, Settings, World};

impl World {
    /// `old` is `None` for a world that is still empty.
    pub(crate) fn stage(&mut self, old: Option<&Settings>, new: &Settings) {
        let ignored = |settings: &Settings, this: &mut Self, ignored| {
            settings
                .0
                .props
                .iter()
                .for_each(|(name, prop)| this.ignore(name, prop.blueprint.body(), ignored));
        };
        old.into_iter().for_each(|old| ignored(old, self, false));
        self.physics.set_solver(&new.scene().physics);
        let (roster, props) = (std::mem::take(&mut self.state.roster), &new.0.props);
        // One that a command added stays, unless the scene now has a body of its name.
        let stays = |name: &str, member: &Member| (member.prop.origin == Origin::Spawned) == props.get(name).is_none();
        for (_, gone) in roster.members().iter().filter(|(name, member)| !stays(name, member)) {
            self.physics.remove(gone.handle);
        }
        for (name, prop) in props.iter() {
            // One that a command removed stays away, unless it has been edited.
            let unedited = old
                .and_then(|old| old.0.props.get(name))
                .is_some_and(|old| old.blueprint == prop.blueprint);
            let kept = roster.members().get(name).filter(|member| stays(name, member));
            if kept.is_some() || !unedited {
                self.enrol(name, prop.clone(), kept.map(|member| member.handle));
            }
        }
        for (name, member) in roster
            .members()
            .iter()
            .filter(|(name, _)| props.get(name).is_none())
            .filter(|(name, it)| stays(name, it))
        {
            let prop = staging::prop(new.scene(), member.prop.blueprint.body(), Origin::Spawned, None);
            self.enrol(name, prop.unwrap_or_else(|_| member.prop.clone()), Some(member.handle));
        }
        ignored(new, self, true);
        self.stage_joints(old, new);
    }

    fn enrol(&mut self, name: &str, prop: Prop, kept: Option<BodyHandle>) -> BodyHandle {
        let kept = kept.filter(|handle| self.physics.replace(*handle, &prop.blueprint));
        let handle = kept.unwrap_or_else(|| self.physics.add(&prop.blueprint));
        self.state.roster.push(name, Member { handle, prop });
        handle
    }

    fn ignore(&mut self, name: &str, body: &Body, ignored: bool) {
        for other in &body.ignores {
            if let (Ok(one), Ok(other)) = (self.handle(name), self.handle(other)) {
                self.physics.set_ignored([one, other], ignored);
            }
        }
    }

    /// A joint carries on unless it, or where its bodies start, has been edited.
    fn stage_joints(&mut self, old: Option<&Settings>, new: &Settings) {
        let mut handles = std::mem::take(&mut self.state.joints);
        for (name, joint) in new.scene().joints.iter() {
            let start = |settings: &Settings, name| {
                settings
                    .0
                    .props
                    .get(name)
                    .map(|it| (it.blueprint.body().position, it.blueprint.body().rotation))
            };
            let same = |old: &&Settings| {
                old.scene().joints.get(name) == Some(joint)
                    && joint.bodies.iter().all(|it| start(old, it) == start(new, it))
            };
            let kept = old
                .filter(same)
                .and_then(|old| handles.get_mut(old.scene().joints.position(name)?)?.take());
            let handle = kept
                .filter(|kept| self.physics.joint(*kept).is_some())
                .or_else(|| self.join(joint));
            self.state.joints.push(handle);
        }
        handles
            .into_iter()
            .flatten()
            .for_each(|gone| _ = self.physics.remove_joint(gone));
    }

    fn join(&mut self, joint: &Joint) -> Option<JointHandle> {
        let (second, first) = joint.bodies.split_last()?;
        let first = first.first().map(|name| self.handle(name)).transpose().ok()?;
        self.physics
            .add_joint(joint, first, self.handle(second).ok()?, Placement::AsAuthored)
            .ok()
    }

    fn handle(&self, body: &str) -> Result<BodyHandle, String> {
        let members = self.state.roster.members();
        members
            .get(body)
            .map(|member| member.handle)
            .ok_or_else(|| unknown_name("body", body, members.names()))
    }

    /// Carries out [`Command::Spawn`], and returns the new body's handle.
    pub fn spawn(&mut self, name: &str, body: &Body) -> Result<BodyHandle, CommandError> {
        self.command(&Command::Spawn {
            name: name.to_owned(),
            body: Box::new(body.clone()),
        })?;
        self.handle(name).map_err(CommandError)
    }

    /// Carries out [`Command::Remove`] on the body that a handle names.
    pub fn despawn(&mut self, body: BodyHandle) -> Result<(), CommandError> {
        let name = self
            .state
            .roster
            .name(body)
            .ok_or_else(|| CommandError("that body has already been removed".to_owned()))?;
        self.command(&Command::Remove { body: name.to_owned() })
    }

    pub(crate) fn command_bodies(&mut self, command: &Command) -> Result<(), String> {
        let finite = |vector: &[f32; 3]| {
            Some(*vector)
                .filter(|it| Vec3::from(*it).is_finite())
                .ok_or(format!("{vector:?} is not finite"))
        };
        let place = |point: &Option<[f32; 3]>| point.as_ref().map(finite).transpose();
        match command {
            Command::SetVelocity { body, velocity } => {
                _ = self.physics.set_velocity(self.handle(body)?, finite(velocity)?)
            }
            Command::SetAngularVelocity { body, angular_velocity } => {
                self.physics
                    .set_angular_velocity(self.handle(body)?, finite(angular_velocity)?.map(f32::to_radians));
            }
            Command::Impulse { body, impulse, point } => {
                _ = self
                    .physics
                    .apply_impulse(self.handle(body)?, finite(impulse)?, place(point)?)
            }
            Command::Force { body, force, point } => {
                _ = self
                    .physics
                    .apply_force(self.handle(body)?, finite(force)?, place(point)?)
            }
            Command::Torque { body, torque } => _ = self.physics.apply_torque(self.handle(body)?, finite(torque)?),
            Command::Spawn { name, .. } if self.handle(name).is_ok() => {
                return Err(format!("the name `{name}` is taken"));
            }
            Command::Spawn { name, body } => {
                body.ignores.iter().try_for_each(|other| self.handle(other).map(drop))?;
                let illegal = Body::record().validate(body.to_value()).pop();
                let prop = illegal.map_or_else(
                    || staging::prop(self.settings().scene(), body, Origin::Spawned, None),
                    Err,
                );
                self.enrol(name, prop.map_err(|finding| finding.message)?, None);
                self.ignore(name, body, true);
            }
            Command::Remove { body } => {
                let handle = self.handle(body)?;
                self.physics.remove(handle);
                self.state.roster.remove(body);
                self.departed.push((self.state.moved_ticks, handle, body.clone()));
            }
            Command::Grab { body, offset } => {
                let (handle, offset) = (self.handle(body)?, finite(offset)?);
                let point = self
                    .physics
                    .body(handle)
                    .map(|it| Vec3::from(it.pose.position) + Quat::from(it.pose.rotation).rotate(offset.into()));
                let hand = point.and_then(|point| self.physics.grab(handle, point.into()));
                let hand = hand.ok_or_else(|| format!("`{body}` is not dynamic, so it cannot be grabbed"))?;
                self.state
                    .hand
                    .replace(hand)
                    .into_iter()
                    .for_each(|old| _ = self.physics.remove_joint(old));
            }
            Command::Drag { to } => {
                _ = self
                    .physics
                    .drag(self.state.hand.ok_or("nothing is being held")?, finite(to)?)
            }
            Command::Release => self
                .state
                .hand
                .take()
                .into_iter()
                .for_each(|hand| _ = self.physics.remove_joint(hand)),
            _ => {}
        }
        Ok(())
    }
}
