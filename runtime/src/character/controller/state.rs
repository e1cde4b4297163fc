//! A controller in a running world, and the order of the stages in its tick.

use feelwright_math::{Digest, Vec3};
use feelwright_physics::{self as physics, BodyHandle, Filter, Hit, Pose};

use super::capsule::{Capsule, SKIN};
use super::collide_and_slide::{Slide, Support, collide_and_slide};
use super::ground::snap_to_ground;
use super::jump::JumpState;
use super::motion::{Motion, horizontal};
use super::platform::predict_platform_motion;
use super::push::push_body;
use super::run::run;
use super::settings::{Controller, Drive};
use super::shape_cast::CapsuleCaster;
use super::step_up::step_up;
use super::turn::turn_towards;
use crate::character::input::InputState;
use crate::character::root_transform::RootTransform;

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
    fn caster(&self) -> CapsuleCaster<'_> {
        CapsuleCaster {
            physics: self.physics,
            capsule: self.capsule,
            filter: self.filter,
        }
    }

    /// Drops the part of a vector that would take a planar character out of its plane.
    fn constrain(&self, vector: Vec3) -> Vec3 {
        if self.settings.planar {
            Vec3 { z: 0.0, ..vector }
        } else {
            vector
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
        let ground = snap_to_ground(&caster, position, SKIN).map(|snap| snap.ground);

        let body = physics.add(capsule.blueprint());
        physics.set_pose(body, Pose::at((position + capsule.centre_offset).into()));

        Self {
            body,
            motion: Motion {
                ground,
                ..Motion::default()
            },
            jump: JumpState::default(),
            landing_speed: None,
        }
    }

    pub fn body(&self) -> BodyHandle {
        self.body
    }

    /// How the character really moved in the last tick, relative to what it stands on.
    pub fn achieved_velocity(&self) -> Vec3 {
        self.motion.achieved_velocity
    }

    pub fn is_grounded(&self) -> bool {
        self.motion.ground.is_some()
    }

    /// Whether the character took off in the last tick.
    pub fn has_jumped(&self) -> bool {
        self.jump.has_jumped()
    }

    /// The downward speed at which the character landed, if it did so in the last tick.
    pub fn landing_speed(&self) -> Option<f32> {
        self.landing_speed
    }

    /// Moves `root` through one tick. The capsule's body gets to the same place in the coming physics step.
    pub(in crate::character) fn step(&mut self, mut step: ControllerStep, root: &mut RootTransform) {
        let settings = step.settings;
        let seconds = step.seconds;
        let stick = step.constrain(step.input.stick());

        // Add up where the character wants to go. Root motion takes the place of the stick.
        let follows_stick = match settings.drive {
            Drive::Stick => horizontal(step.root_motion) == Vec3::ZERO,
            Drive::RootMotion => false,
        };
        let run_stick = if follows_stick { stick } else { Vec3::ZERO };
        let run_displacement = run(&mut self.motion, settings, run_stick, seconds);
        let jump_displacement = self.jump.step(&mut self.motion, settings, step.input, seconds);
        let displacement = step.constrain(run_displacement + jump_displacement + step.root_motion);

        // Go as far as the world allows.
        let caster = step.caster();
        let start = caster.depenetrate(root.position);
        let moved = self.move_through_world(&caster, settings, start, displacement);
        self.motion.achieved_velocity = (moved.position - start) * (1.0 / seconds);

        // Be carried by what is underfoot, and push what is in the way.
        let end = self.ride_platform(&mut step, moved.position, &mut root.facing);
        if let Some(wall) = moved.wall {
            push_body(
                step.physics,
                &wall,
                displacement * (1.0 / seconds),
                settings.push_force * seconds,
            );
        }

        // Commit the move. Depenetration and sliding can leave the plane, so constrain it once more.
        root.position += step.constrain(end - root.position);
        root.facing = turn_towards(root.facing, stick, settings.turn_rate * seconds);
        self.send_body_to(step.physics, root.position + step.capsule.centre_offset, seconds);
    }

    /// Slides along a displacement, climbs a step in the way, and snaps to the ground. It updates the velocity and
    /// the ground contact to match.
    fn move_through_world(
        &mut self,
        caster: &CapsuleCaster,
        settings: &Controller,
        start: Vec3,
        displacement: Vec3,
    ) -> MoveOutcome {
        // A displacement that points upwards leaves the ground.
        let was_grounded = self.motion.ground.is_some() && displacement.y <= 0.0;
        let slide = match self.motion.ground {
            Some(ground) if was_grounded => self.walk(caster, settings, ground.height, start, displacement),
            Some(_) | None => collide_and_slide(caster, start, displacement, self.motion.velocity, Support::Airborne),
        };

        // A walking character follows the ground down. A falling one only closes the gap to what it has hit,
        // and looks for that within twice the skin that the cast left.
        let snap = if was_grounded {
            snap_to_ground(caster, slide.position, settings.ground_snap.max(SKIN))
        } else if slide.has_landed {
            snap_to_ground(caster, slide.position, 2.0 * SKIN)
        } else {
            None
        };
        let has_landed = snap.is_some() && !was_grounded;
        self.landing_speed = has_landed.then_some(-self.motion.velocity.y);
        self.motion.ground = snap.map(|snap| snap.ground);

        // On the ground, a character has no vertical velocity of its own.
        if let Some(snap) = snap {
            self.motion.velocity = horizontal(slide.velocity);
            return MoveOutcome {
                position: snap.position,
                wall: slide.wall,
            };
        }

        // A character that walks off a platform takes the platform's velocity along.
        self.motion.velocity = if was_grounded {
            horizontal(slide.velocity) + self.motion.platform_velocity
        } else {
            slide.velocity
        };

        // Wedged between two steep slopes, it has nothing to stand on, but must be able to jump out.
        let is_wedged = displacement.y < 0.0 && slide.position.y >= start.y - NEGLIGIBLE_DISTANCE;
        if is_wedged {
            self.motion.velocity.y = 0.0;
            self.jump.allow_escape(settings);
        }

        MoveOutcome {
            position: slide.position,
            wall: slide.wall,
        }
    }

    /// Slides along the ground, or over a step if that gets further than sliding along its face.
    fn walk(
        &self,
        caster: &CapsuleCaster,
        settings: &Controller,
        ground_height: f32,
        start: Vec3,
        displacement: Vec3,
    ) -> Slide {
        let velocity = self.motion.velocity;
        let along_ground = horizontal(displacement);
        let slide = collide_and_slide(caster, start, along_ground, velocity, Support::Grounded);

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
            && horizontal(stepped.position - slide.position).dot(displacement) > 0.0
        {
            return stepped;
        }
        slide
    }

    /// Moves and turns the character with the body that it stands on. Returns its new position.
    fn ride_platform(&mut self, step: &mut ControllerStep, position: Vec3, facing: &mut f64) -> Vec3 {
        self.motion.platform_velocity = Vec3::ZERO;
        let Some(ground) = &mut self.motion.ground else {
            return position;
        };
        let Some(platform) = predict_platform_motion(step.physics, ground.body, position, step.seconds) else {
            return position;
        };

        *facing += platform.yaw_degrees;
        self.motion.platform_velocity = platform.displacement * (1.0 / step.seconds);
        if platform.displacement == Vec3::ZERO {
            return position;
        }

        // The platform has not moved yet, so the cast must pass through it. Walls and ceilings still block.
        step.filter.except.push(ground.body);
        ground.height += platform.displacement.y;
        collide_and_slide(
            &step.caster(),
            position,
            platform.displacement,
            Vec3::ZERO,
            Support::Airborne,
        )
        .position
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
