//! A character in a running world: its animation, its controller and its ragdoll, in step.

use feelwright_animation::{Animator, Input, Matrix, Parameter, Poser};
use feelwright_math::{Affine, Digest, Quat, State, Transform, Vec3};
use feelwright_physics::{self as physics, BodyHandle, Filter};

use super::anatomy::Socket;
use super::cast::Cast;
use super::doll::{Doll, localise};
use super::mover::{Mover, Pad};
use super::sweep::level;
use crate::{Binding, Button, Character, Signal};

/// Where a character stands.
#[derive(Clone, Copy, Debug, Digest)]
pub(crate) struct Stand {
    pub position: Vec3,
    /// Degrees about the vertical.
    pub facing: f64,
}

impl Stand {
    fn authored(character: &Character) -> Self {
        Self {
            position: character.position.into(),
            facing: character.facing.into(),
        }
    }

    /// From the model's axes to the world's.
    fn turn(self, character: &Character) -> Quat {
        Quat::from_degrees([0.0, (self.facing % 360.0) as f32 + character.forward.correction(), 0.0])
    }

    /// The unit vector that it looks along.
    pub fn ahead(self) -> Vec3 {
        Quat::from_degrees([0.0, (self.facing % 360.0) as f32, 0.0]).rotate(Vec3::Z)
    }
}

/// A character's settings, and what was made of them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Role<'a> {
    pub character: &'a Character,
    pub cast: &'a Cast,
}

/// Buffers that every character's step uses.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub poser: Poser,
    filter: Filter,
}

/// What a character acts on.
pub(crate) struct Stage<'a> {
    pub physics: &'a mut physics::World,
    pub scratch: &'a mut Scratch,
    /// Of a tick.
    pub seconds: f32,
}

#[derive(Debug, State)]
pub(crate) struct Actor {
    pub animator: Animator,
    /// A tick ago, and now.
    pub stands: [Stand; 2],
    pub pad: Pad,
    /// While it has a controller and is on its feet.
    pub mover: Option<Mover>,
    pub doll: Doll,
    /// Of each binding, as last passed on.
    signals: Vec<f32>,
}

impl Actor {
    pub fn new(role: Role, stage: &mut Stage) -> Self {
        let (pad, mover, doll, signals) = Default::default();
        let (animator, stands) = (Animator::new(&role.cast.machine), [Stand::authored(role.character); 2]);
        let mut actor = Self {
            animator,
            stands,
            pad,
            mover,
            doll,
            signals,
        };
        actor.embody(role, stage);
        actor
    }

    /// It stays where it has got to, unless it has been placed anew.
    pub fn recast(&mut self, was: Role, is: Role, stage: &mut Stage) {
        let (old, new) = (was.character, is.character);
        let has_moved = (old.position, old.facing) != (new.position, new.facing);
        let is_same_figure = std::sync::Arc::ptr_eq(&was.cast.model, &is.cast.model) && old.scale == new.scale;
        let limbs = |role: Role| {
            role.cast
                .anatomy
                .bones
                .iter()
                .map(|it| (it.blueprints.clone(), it.is_muscled))
                .collect::<Vec<_>>()
        };
        let keeps_limbs = is_same_figure && old.ragdoll == new.ragdoll && limbs(was) == limbs(is) && !has_moved;
        let sockets = (!keeps_limbs && !has_moved && is_same_figure && !self.doll.limbs.is_empty())
            .then(|| self.sockets(was, is, &mut stage.scratch.poser));
        self.animator.apply(&is.cast.machine);
        if has_moved {
            self.stands = [Stand::authored(new); 2];
        }
        if has_moved
            || was.cast.capsule.as_ref().map(|it| &it.blueprint) != is.cast.capsule.as_ref().map(|it| &it.blueprint)
        {
            self.mover
                .take()
                .into_iter()
                .for_each(|mover| _ = stage.physics.remove(mover.body));
        }
        match sockets.filter(|it| !it.is_empty() && (self.doll.limp.is_some() || new.ragdoll.active.enabled)) {
            Some(sockets) => self.raise(is, stage, &sockets),
            None if keeps_limbs => {}
            None => std::mem::take(&mut self.doll).clear(stage.physics),
        }
        self.embody(is, stage);
    }

    /// Takes its bodies out of the world.
    pub fn leave(mut self, physics: &mut physics::World) {
        self.mover.into_iter().for_each(|mover| _ = physics.remove(mover.body));
        self.doll.clear(physics);
    }

    pub fn bodies(&self) -> impl Iterator<Item = BodyHandle> {
        self.mover.iter().map(|mover| mover.body).chain(self.doll.bodies())
    }

    /// Gives it the capsule and the active ragdoll that it should have.
    fn embody(&mut self, role: Role, stage: &mut Stage) {
        let is_muscled = role.character.ragdoll.active.enabled && !role.cast.anatomy.bones.is_empty();
        if is_muscled && self.doll.limbs.is_empty() && self.doll.down == [0.0; 2] {
            let sockets = self.sockets(role, role, &mut stage.scratch.poser);
            self.raise(role, stage, &sockets);
        }
        if let Some(capsule) = role
            .cast
            .capsule
            .as_ref()
            .filter(|_| self.mover.is_none() && self.doll.loose_root().is_none())
        {
            self.mover = Some(Mover::new(
                stage.physics,
                capsule,
                self.filter(role, stage.scratch),
                self.stands[1].position,
            ));
            self.keep_apart(stage.physics);
        }
    }

    fn raise(&mut self, role: Role, stage: &mut Stage, sockets: &[[Socket; 2]]) {
        self.doll.raise(
            stage.physics,
            (&role.cast.anatomy, &role.character.ragdoll),
            sockets,
            stage.seconds,
        );
        self.mover
            .take_if(|_| self.doll.loose_root().is_some())
            .into_iter()
            .for_each(|it| _ = stage.physics.remove(it.body));
        self.keep_apart(stage.physics);
    }

    fn keep_apart(&self, physics: &mut physics::World) {
        for mover in self.mover.iter() {
            self.doll
                .bodies()
                .for_each(|limb| _ = physics.set_ignored([mover.body, limb], true));
        }
    }

    fn filter<'s>(&self, role: Role, scratch: &'s mut Scratch) -> &'s mut Filter {
        let filter = &mut scratch.filter;
        if filter.mask != role.character.controller.mask {
            filter.mask = role.character.controller.mask.clone();
        }
        filter.except.clear();
        filter.except.extend(self.bodies());
        filter
    }

    /// From the model's space to the world's.
    pub fn placement(&self, character: &Character, blend: f32) -> Affine {
        let [from, to] = self.stands;
        let (position, facing) = (
            from.position.lerp(to.position, blend),
            from.facing + (to.facing - from.facing) * f64::from(blend),
        );
        let rotation = Stand { position, facing }.turn(character);
        Transform {
            translation: position,
            rotation,
            scale: Vec3::splat(character.scale),
        }
        .into()
    }

    /// Each joint's matrix in the model's space, with its ragdoll.
    pub fn joints<'p>(&self, role: Role, blend: f32, poser: &'p mut Poser) -> &'p mut [Matrix] {
        let joints = self.animator.joints(blend, poser);
        if self.has_doll() {
            self.doll.pose(
                (&role.cast.anatomy, role.cast.model.rig().skeleton()),
                self.placement(role.character, blend),
                blend,
                joints,
            );
        }
        joints
    }

    pub fn has_doll(&self) -> bool {
        !self.doll.limbs.is_empty() || self.doll.down != [0.0; 2]
    }

    /// Where the limbs of one role were a tick ago and are now, as another poses it.
    fn sockets(&self, posed: Role, of: Role, poser: &mut Poser) -> Vec<[Socket; 2]> {
        let [before, now] = [0.0, 1.0].map(|blend| {
            let (placement, joints) = (self.placement(posed.character, blend), self.joints(posed, blend, poser));
            of.cast
                .anatomy
                .bones
                .iter()
                .map(|bone| bone.socket(placement * Affine::from(joints[bone.joint])))
                .collect::<Vec<_>>()
        });
        before.into_iter().zip(now).map(Into::into).collect()
    }

    /// Hands it over to its ragdoll, with the pose and the motion that it has. Returns whether it was on its feet.
    pub fn go_limp(&mut self, role: Role, stage: &mut Stage) -> bool {
        if self.doll.limp.is_some() || role.cast.anatomy.bones.is_empty() {
            return false;
        }
        let sockets = self.sockets(role, role, &mut stage.scratch.poser);
        (self.doll.limp, self.doll.down) = (Some(0.0), [0.0; 2]);
        self.raise(role, stage, &sockets);
        true
    }

    /// Stands it on the ground under its ragdoll, to blend from that pose to its animation.
    pub fn get_up(&mut self, role: Role, stage: &mut Stage) {
        let Some(root) = self
            .doll
            .loose_root()
            .filter(|_| self.doll.limp.is_some())
            .map(|it| it.sockets[1].position)
        else {
            return;
        };
        let reach = root.y - self.stands[1].position.y + role.character.controller.height / 2.0;
        let ground = stage
            .physics
            .cast_ray(root.into(), [0.0, -reach, 0.0], self.filter(role, stage.scratch));
        self.stands = [Stand {
            position: ground.map_or(self.stands[1].position, |it| it.point.into()),
            ..self.stands[1]
        }; 2];
        let joints = self.joints(role, 1.0, &mut stage.scratch.poser);
        localise(role.cast.model.rig().skeleton(), joints);
        self.doll.fallen = joints.iter().map(|it| Affine::from(*it).to_transform()).collect();
        (self.doll.limp, self.doll.down) = (None, [1.0; 2]);
        self.doll.clear(stage.physics);
        self.embody(role, stage);
    }

    /// Until its stick is first touched, its graph keeps the values that it was authored with.
    pub fn steer(&mut self, character: &Character, stick: Vec3) {
        if !self.pad.is_played {
            let is_steady = |it: &Binding| {
                !matches!(
                    character.graph.parameters.get(&it.parameter),
                    Some(Parameter::Trigger { .. })
                )
            };
            self.signals = character
                .controller
                .bindings
                .iter()
                .map(|it| if is_steady(it) { f32::MIN } else { 0.0 })
                .collect();
        }
        (self.pad.stick, self.pad.is_played) = (stick, true);
    }

    fn signal(&self, signal: Signal) -> f32 {
        let (mover, ahead) = (self.mover.as_ref(), self.stands[1].ahead());
        let velocity = mover.map_or(Vec3::ZERO, |it| it.achieved);
        let button = |button| f32::from(self.pad.holds(button) || self.pad.has_pressed(button));
        match signal {
            Signal::Speed => level(velocity).length(),
            Signal::Ahead => velocity.dot(ahead),
            Signal::Left => velocity.dot(Vec3::Y.cross(ahead)),
            Signal::Rise => velocity.y,
            Signal::Stick => self.pad.stick.length(),
            Signal::Grounded => mover.is_some_and(|it| it.footing.is_some()).into(),
            Signal::Jumped => mover.is_some_and(|it| it.has_jumped).into(),
            Signal::Landed => mover.and_then(|it| it.landed_at).unwrap_or(0.0),
            Signal::Limp => self.doll.limp.is_some().into(),
            Signal::JumpButton => button(Button::Jump),
            Signal::AttackButton => button(Button::Attack),
            Signal::DodgeButton => button(Button::Dodge),
            Signal::AimButton => button(Button::Aim),
            Signal::SpecialButton => button(Button::Special),
        }
    }

    /// Passes on the signals that have changed, and steps the graph. While it is limp, its clips stand still.
    pub fn animate(&mut self, character: &Character, seconds: f32) {
        self.signals.resize(character.controller.bindings.len(), 0.0);
        for (place, binding) in character.controller.bindings.iter().enumerate() {
            let now = self.signal(binding.signal);
            let input = match (
                std::mem::replace(&mut self.signals[place], now),
                character.graph.parameters.get(&binding.parameter),
            ) {
                (before, _) if before == now => continue,
                (_, Some(Parameter::Float { .. })) => Input::Float(now),
                (_, Some(Parameter::Bool { .. })) => Input::Bool(now > 0.0),
                (before, _) if before <= 0.0 && now > 0.0 => Input::Trigger,
                _ => continue,
            };
            _ = self.animator.set(&binding.parameter, input);
        }
        self.animator.step(if self.doll.limp.is_some() { 0.0 } else { seconds });
    }

    /// Moves it, and sets its bodies going for the coming step.
    pub fn drive(&mut self, role: Role, stage: &mut Stage) {
        let (Role { character, cast }, travel, mut stand) = (role, self.animator.travel(), self.stands[1]);
        let root = stand.turn(character).rotate(travel.offset.into()) * character.scale;
        stand.facing += f64::from(travel.yaw).to_degrees();
        let (filter, pad) = (
            self.filter(role, stage.scratch),
            if self.doll.down[1] > 0.0 {
                Pad::default()
            } else {
                self.pad
            },
        );
        match self.mover.as_mut().zip(cast.capsule.as_ref()) {
            Some((mover, capsule)) => mover.step(
                (stage.physics, filter),
                (&character.controller, capsule),
                (pad, root),
                &mut stand,
                stage.seconds,
            ),
            None => stand.position += root,
        }
        self.stands = [self.stands[1], stand];
        if self.doll.limp.is_none() && !self.doll.limbs.is_empty() {
            let (placement, joints) = (
                self.placement(character, 1.0),
                self.animator.joints(1.0, &mut stage.scratch.poser),
            );
            self.doll.follow(
                stage.physics,
                &cast.anatomy,
                |bone| bone.socket(placement * Affine::from(joints[bone.joint])),
                stage.seconds,
            );
        }
    }

    /// Ends its tick, after the physics. Returns whether it is due to get up.
    pub fn settle(&mut self, role: Role, stage: &mut Stage) -> bool {
        let ragdoll = &role.character.ragdoll;
        self.pad.pressed = 0;
        self.doll.read(stage.physics);
        if let Some(root) = self.doll.loose_root() {
            // It goes along under its topmost limb, and up and down with its lowest.
            let [before, now] = [0, 1].map(|tick| {
                let lowest = self
                    .doll
                    .limbs
                    .iter()
                    .flatten()
                    .map(|it| it.sockets[tick].position.y)
                    .fold(f32::MAX, f32::min);
                Vec3 {
                    y: lowest,
                    ..root.sockets[tick].position
                }
            });
            self.stands[1].position = self.stands[0].position + (now - before);
        }
        self.doll.down = [
            self.doll.down[1],
            (self.doll.down[1] - stage.seconds / ragdoll.blend_back.max(1e-6)).max(0.0),
        ];
        self.doll.limp.iter_mut().for_each(|seconds| *seconds += stage.seconds);
        self.embody(role, stage);
        self.doll
            .limp
            .zip(ragdoll.recover_after)
            .is_some_and(|(limp, most)| limp >= most)
    }
}
