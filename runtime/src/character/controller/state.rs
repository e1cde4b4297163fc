//! A controller in a running world, and the order of the stages in its tick.

use feelwright_math::{Digest, Vec3};
use feelwright_physics::{self as physics, BodyHandle, BodyKind, Filter, Hit, Pose};

use super::capsule::{Capsule, SKIN};
use super::carry::carry;
use super::collide_and_slide::{Slide, Support, collide_and_slide};
use super::crush::Crush;
use super::ground::{Ground, GroundSnap, snap_to_ground};
use super::jump::JumpState;
use super::motion::{Motion, horizontal};
use super::push::push_body;
use super::room::find_room;
use super::run::run;
use super::settings::{Controller, Drive};
use super::shape_cast::CapsuleCaster;
use super::step_up::step_up;
use super::turn::turn_towards;
use crate::character::input::InputState;
use crate::character::locomotion::Locomotion;
use crate::character::root_transform::RootTransform;
use crate::character::saved::SavedMovement;

/// Distances below this, in metres, are taken for rounding error and not for movement.
const NEGLIGIBLE_DISTANCE: f32 = 1e-5;

/// All that a controller needs for one tick.
pub(in crate::character) struct ControllerStep<'a> {
    pub physics: &'a mut physics::World,
    /// Finds what the character collides with, apart from its own bodies.
    pub filter: &'a mut Filter,
    pub settings: &'a Controller,
    pub capsule: &'a Capsule,
    pub input: InputState,
    /// The displacement that the animation asks for in this tick, in the world.
    pub root_motion: Vec3,
    /// The length of the tick.
    pub seconds: f32,
}

impl ControllerStep<'_> {
    pub(super) fn caster(&self) -> CapsuleCaster<'_> {
        CapsuleCaster {
            physics: self.physics,
            capsule: self.capsule,
            filter: self.filter,
        }
    }

    /// Leaves out of this tick's queries the bodies that overlap the capsule at a position, and that pass a test.
    pub(super) fn ignore_overlaps(&mut self, position: Vec3, test: impl Fn(&CapsuleCaster, &Hit) -> bool) {
        loop {
            let caster = self.caster();
            let Some(overlap) = caster.overlaps(position).find(|overlap| test(&caster, overlap)) else {
                return;
            };
            self.filter.except.push(overlap.body);
        }
    }
}

/// Where a move through the world ended.
struct MoveOutcome {
    position: Vec3,
    /// The first surface that was too steep to walk on.
    wall: Option<Hit>,
}

/// All of a controller that carries over a tick.
#[derive(Clone, Copy, Debug, Digest)]
pub(crate) struct ControllerState {
    /// The capsule's kinematic body.
    body: BodyHandle,
    motion: Motion,
    jump: JumpState,
    landing_speed: Option<f32>,
    crush: Option<Crush>,
    is_newly_crushed: bool,
}

impl ControllerState {
    /// Adds the capsule to the physics world, at rest. It starts grounded if there is ground just under it.
    pub(in crate::character) fn spawn(
        physics: &mut physics::World,
        capsule: &Capsule,
        filter: &Filter,
        position: Vec3,
    ) -> Self {
        let caster = CapsuleCaster {
            physics,
            capsule,
            filter,
        };
        let ground = snap_to_ground(&caster, position, SKIN).map(|snap| Ground::at(&snap.contact));

        let body = physics.add(capsule.blueprint());
        physics.set_pose(body, Pose::at((position + capsule.centre_offset).into()));
        Self::at_rest(body, ground)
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
        let caster = CapsuleCaster {
            physics,
            capsule,
            filter,
        };
        find_room(&caster, position, eye)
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
            ..self.locomotion().into()
        }
    }

    /// Takes up a saved movement, in a controller that has just looked for its ground. If that has gone, it falls.
    pub(in crate::character) fn load(&mut self, saved: &SavedMovement) {
        self.motion = Motion {
            velocity: saved.intended_velocity.into(),
            achieved_velocity: saved.velocity.into(),
            platform_velocity: saved.ground_velocity.into(),
            ground: self.motion.ground.filter(|_| saved.grounded),
        };
        self.jump = JumpState::resumed(saved.rising, saved.jumped);
        self.landing_speed = saved.landing_speed;
    }

    /// The speed of the body that caught the character, if it was crushed in the last tick and not in the one before.
    pub fn crushing_speed(&self) -> Option<f32> {
        self.crush.filter(|_| self.is_newly_crushed).map(|crush| crush.speed)
    }

    /// The body that the character stands on.
    pub fn ground_body(&self) -> Option<BodyHandle> {
        self.motion.ground.map(|ground| ground.body)
    }

    /// Sets the character's velocity in the world. Upward speed takes it off the ground, on an arc that no button cuts
    /// short. Without any, a grounded character slides along.
    pub(in crate::character) fn launch(&mut self, velocity: Vec3) {
        if velocity.y <= 0.0 && self.motion.ground.is_some() {
            self.motion.velocity = horizontal(velocity - self.motion.platform_velocity);
            return;
        }

        self.motion.velocity = velocity;
        self.motion.platform_velocity = Vec3::ZERO;
        self.motion.ground = None;
        self.jump.cancel();
    }

    /// The velocity that a launch has given the character since its last move, on top of the one that it had.
    pub(in crate::character) fn velocity_gained(&self) -> Vec3 {
        self.motion.velocity - self.motion.achieved_velocity
    }

    /// Swaps the capsule for another, as for a crouch. The feet stay where they are, and the character keeps moving.
    pub(in crate::character) fn reshape(&self, physics: &mut physics::World, capsule: &Capsule, feet: Vec3) {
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
        *self = Self::at_rest(self.body, None);
        self.send_body_to(physics, feet + capsule.centre_offset, seconds);
    }

    /// Gives the capsule's body only the velocity at which it is carried. Characters that move before this one then
    /// see it where its own move will start.
    pub fn coast(&self, physics: &mut physics::World, feet: Vec3, seconds: f32) {
        let displacement = self.motion.platform(physics).displacement(feet, 0.0, seconds);
        physics.set_velocity(self.body, (displacement * (1.0 / seconds)).into());
    }

    /// Moves `root` through one tick. The capsule's body gets to the same place in the coming physics step.
    pub(in crate::character) fn step(&mut self, mut step: ControllerStep, root: &mut RootTransform) {
        let settings = step.settings;
        let seconds = step.seconds;
        let capsule = step.capsule;
        let stick = capsule.constrain(step.input.stick());

        // Be carried and pushed to the end of the tick. From here on, queries see the world as it will be then.
        let carried = carry(&mut step, &mut self.motion, self.crush, root.position);
        let start = carried.position;
        root.facing += carried.yaw_degrees;
        self.is_newly_crushed = self.crush.is_none() && carried.crush.is_some();
        self.crush = carried.crush;
        self.landing_speed = None;
        if let Some(contact) = carried.landing {
            self.land(&step.caster(), &contact);
        }

        // A character that is crushed from below can neither jump nor fall.
        let is_held_up = self.crush.is_some_and(|crush| crush.is_underfoot);
        if is_held_up {
            self.jump = JumpState::default();
            step.input = InputState::default();
        }

        // Add up where the character wants to go. Root motion takes the place of the stick.
        let follows_stick = match settings.drive {
            Drive::Stick => horizontal(step.root_motion) == Vec3::ZERO,
            Drive::RootMotion => false,
        };
        let run_stick = if follows_stick { stick } else { Vec3::ZERO };
        let run_displacement = run(&mut self.motion, settings, run_stick, seconds);
        let jump_displacement = self.jump.step(&mut self.motion, settings, step.input, seconds);
        let displacement = capsule.constrain(run_displacement + jump_displacement + step.root_motion);

        // A dynamic body that pins the capsule would stop every cast, even one that leads away from it.
        step.ignore_overlaps(start, |caster, overlap| {
            let normal = Vec3::from(overlap.normal);
            let is_left_behind = displacement.dot(normal) >= 0.0 && !capsule.is_walkable(normal);
            is_left_behind && caster.kind_of(overlap) == BodyKind::Dynamic
        });

        // Go as far as the world allows.
        let caster = step.caster();
        let moved = if is_held_up {
            self.move_level(&caster, start, displacement)
        } else {
            self.move_through_world(&step, start, displacement)
        };
        self.motion.achieved_velocity = (moved.position - start) * (1.0 / seconds);

        // Push what is in the way.
        if let Some(wall) = moved.wall {
            let velocity = displacement * (1.0 / seconds) + self.motion.platform_velocity;
            push_body(step.physics, &wall, velocity, settings.push_force * seconds);
        }

        // Commit the move.
        root.position += capsule.constrain(moved.position - root.position);
        root.facing = turn_towards(root.facing, stick, settings.turn_rate * seconds);
        self.send_body_to(step.physics, root.position + capsule.centre_offset, seconds);
    }

    /// Slides along a displacement, climbs a step in the way, and snaps to the ground. It updates the velocity and
    /// the ground contact to match.
    fn move_through_world(&mut self, step: &ControllerStep, start: Vec3, displacement: Vec3) -> MoveOutcome {
        let caster = &step.caster();

        // A displacement that points upwards leaves the ground.
        let ground = self.motion.ground.filter(|_| displacement.y <= 0.0);
        let (slide, snap) = match ground {
            Some(ground) => self.walk(step, ground.height, start, displacement),
            None => self.fly(caster, start, displacement),
        };
        let outcome = MoveOutcome {
            position: snap.map_or(slide.position, |snap| snap.position),
            wall: slide.wall,
        };

        // A walking character has no vertical velocity of its own.
        if ground.is_some() {
            self.motion.velocity = horizontal(slide.velocity);
            self.motion.ground = snap.map(|snap| Ground::at(&snap.contact));
        } else if let Some(snap) = snap {
            self.motion.velocity = Vec3 {
                y: self.motion.velocity.y,
                ..slide.velocity
            };
            self.land(caster, &snap.contact);
        } else {
            self.motion.velocity = slide.velocity;
            self.motion.ground = None;
        }

        // Wedged between two steep slopes, it has nothing to stand on, but must be able to jump out.
        let is_wedged = snap.is_none() && displacement.y < 0.0 && slide.position.y >= start.y - NEGLIGIBLE_DISTANCE;
        if is_wedged {
            self.motion.velocity.y = 0.0;
            self.jump.allow_escape(step.settings);
        }
        outcome
    }

    /// Slides along the ground and follows it down, or goes over a step if that gets further than sliding along it.
    fn walk(
        &self,
        step: &ControllerStep,
        ground_height: f32,
        start: Vec3,
        displacement: Vec3,
    ) -> (Slide, Option<GroundSnap>) {
        let caster = &step.caster();
        let settings = step.settings;
        let velocity = self.motion.velocity;
        let along_ground = horizontal(displacement);
        let slide = collide_and_slide(
            caster,
            start,
            along_ground,
            velocity,
            Support::Steered(step.input.stick()),
        );

        // What blocked the way may be the face of a step.
        if slide.wall.is_some()
            && let Some(stepped) = step_up(
                caster,
                start,
                along_ground,
                velocity,
                ground_height,
                settings.step_height,
            )
            && horizontal(stepped.snap.position - slide.position).dot(displacement) > 0.0
        {
            return (stepped.slide, Some(stepped.snap));
        }

        let snap = snap_to_ground(caster, slide.position, settings.ground_snap.max(SKIN));
        (slide, snap)
    }

    /// Slides through the air. On coming down, it looks for the ground within twice the skin that the cast left.
    fn fly(&self, caster: &CapsuleCaster, start: Vec3, displacement: Vec3) -> (Slide, Option<GroundSnap>) {
        let slide = collide_and_slide(caster, start, displacement, self.motion.velocity, Support::Airborne);
        let snap = if slide.has_landed {
            snap_to_ground(caster, slide.position, 2.0 * SKIN)
        } else {
            None
        };
        (slide, snap)
    }

    /// Slides along the horizontal part of a displacement, and keeps the ground contact as it is.
    fn move_level(&mut self, caster: &CapsuleCaster, start: Vec3, displacement: Vec3) -> MoveOutcome {
        let velocity = horizontal(self.motion.velocity);
        let slide = collide_and_slide(caster, start, horizontal(displacement), velocity, Support::Grounded);
        self.motion.velocity = slide.velocity;
        MoveOutcome {
            position: slide.position,
            wall: slide.wall,
        }
    }

    fn land(&mut self, caster: &CapsuleCaster, contact: &Hit) {
        let speed = self.motion.land(Ground::at(contact), caster.surface_velocity(contact));
        self.landing_speed = Some(speed);
    }

    /// Gives the capsule's body the velocity that takes its centre to `target` in the coming physics step.
    fn send_body_to(&self, physics: &mut physics::World, target: Vec3, seconds: f32) {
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
