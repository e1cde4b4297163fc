//! The order of the stages in a controller's tick.

use std::cell::Cell;

use feelwright_animation::MoveLimits;
use feelwright_math::Vec3;
use feelwright_physics::{self as physics, BodyHandle, BodyKind, Filter, Hit};

use super::capsule::Capsule;
use super::carry::carry;
use super::jump::JumpState;
use super::moves::{Mode, MoveButtons};
use super::push::push_impulse;
use super::region::QueriedRegion;
use super::settings::Controller;
use super::shape_cast::CapsuleCaster;
use super::state::ControllerState;
use crate::character::input::{Button, InputState};
use crate::character::root_transform::RootTransform;

/// All that a controller needs for one tick.
pub(in crate::character) struct ControllerStep<'a> {
    pub physics: &'a physics::World,
    /// Finds what the character collides with, apart from its own bodies.
    pub filter: &'a mut Filter,
    pub settings: &'a Controller,
    /// The standing capsule, until the tick has settled the character's stance.
    pub capsule: &'a Capsule,
    pub input: InputState,
    pub buttons: MoveButtons,
    /// The direction that a strafing character faces. With zero, it keeps its facing.
    pub aim: Vec3,
    /// What the graph's states allow.
    pub limits: MoveLimits,
    /// The displacement that the animation asks for in this tick, in the world.
    pub root_motion: Vec3,
    /// The length of the tick.
    pub seconds: f32,
    /// Whether the character is dropping through one-way platforms. The tick works that out, so pass `false`.
    pub is_dropping: bool,
    /// Where the queries are noted, if the tick is being worked out early.
    pub region: Option<&'a Cell<QueriedRegion>>,
}

/// What a controller's tick has yet to do to the physics world.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub(in crate::character) struct BodyChanges {
    /// Where the feet were when the character crouched or stood up, if it did.
    reshaped_at: Option<Vec3>,
    /// A dynamic body in the way, and the impulse on it.
    push: Option<(BodyHandle, Vec3)>,
    /// Where the capsule's centre is to be after the coming physics step.
    target: Vec3,
}

impl ControllerStep<'_> {
    pub(super) fn caster(&self) -> CapsuleCaster<'_> {
        CapsuleCaster {
            is_dropping: self.is_dropping,
            region: self.region,
            ..CapsuleCaster::new(self.physics, self.capsule, self.filter)
        }
    }

    /// The stick, as far as the character is free to move along it.
    pub(super) fn stick(&self) -> Vec3 {
        self.capsule.constrain(self.input.stick())
    }

    /// How far a planar character's stick is pushed up. A side view looks along -Z, so that is the way of the stick.
    pub(super) fn stick_up(&self) -> f32 {
        if self.settings.planar {
            -self.input.stick().z
        } else {
            0.0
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

impl ControllerState {
    /// Lets a tick pass in which the character is frozen. It keeps its speed for later, and is only carried.
    pub(in crate::character) fn stand_by(&mut self, mut step: ControllerStep, root: &mut RootTransform) -> BodyChanges {
        step.capsule = step.capsule.in_stance(self.moves.stance.is_crouched);
        step.is_dropping = self.moves.drop.is_under_way();
        let capsule = step.capsule;

        // A landing or a crush that this finds is found again by the first tick after the freeze.
        let carried = carry(
            &mut step,
            &mut self.motion,
            self.moves.mode.held_body(),
            self.crush,
            root.position,
        );
        root.position += capsule.constrain(carried.position - root.position);
        root.facing += carried.yaw_degrees;
        self.moves.mode.turn_with_ledge(carried.yaw_degrees);
        self.moves.glide.advance(step.settings, Vec3::ZERO, 0.0);
        BodyChanges {
            reshaped_at: None,
            push: None,
            target: root.position + capsule.centre_offset,
        }
    }

    /// Moves `root` through one tick. With the changes that it returns, the capsule's body gets to the same place in
    /// the coming physics step.
    pub(in crate::character) fn step(&mut self, mut step: ControllerStep, root: &mut RootTransform) -> BodyChanges {
        let settings = step.settings;
        let seconds = step.seconds;
        let stick = step.stick();

        // The stance comes first, since it chooses the capsule.
        self.begin_moves(&step);
        let was_crouched = self.moves.stance.is_crouched;
        self.change_stance(&mut step, root.position);
        let reshaped_at = (self.moves.stance.is_crouched != was_crouched).then_some(root.position);
        step.is_dropping = self.moves.drop.is_under_way();
        let capsule = step.capsule;

        // Be carried and pushed to the end of the tick. From here on, queries see the world as it will be then.
        let held_body = self.moves.mode.held_body();
        let carried = carry(&mut step, &mut self.motion, held_body, self.crush, root.position);
        let start = carried.position;
        root.facing += carried.yaw_degrees;
        self.moves.mode.turn_with_ledge(carried.yaw_degrees);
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
            self.moves.mode = Mode::Free;
            step.input = InputState::default();
        }

        // Start the moves that are due. A jump's first tick is still run with the grip of the ground that it leaves.
        let gait = self.gait(&step);
        let is_grounded = self.motion.ground.is_some();
        self.jump
            .begin_tick(settings, is_grounded, step.input.was_pressed(Button::Jump), seconds);
        if !is_held_up {
            self.start_moves(&step, start, root.forward());
        }
        step.is_dropping = self.moves.drop.is_under_way();
        let displacement = capsule.constrain(self.advance_mode(&step, gait, stick));

        // A dynamic body that pins the capsule would stop every cast, even one that leads away from it.
        step.ignore_overlaps(start, |caster, overlap| {
            let normal = Vec3::from(overlap.normal);
            let is_left_behind = displacement.dot(normal) >= 0.0 && !capsule.is_walkable(normal);
            is_left_behind && caster.kind_of(overlap) == BodyKind::Dynamic
        });

        // Go as far as the world allows, and see what the moves make of where that is.
        let mut travel = if is_held_up {
            self.travel_level(&step.caster(), start, displacement)
        } else {
            self.travel(&step, start, displacement)
        };
        self.motion.achieved_velocity = (travel.position - start - travel.correction) * (1.0 / seconds);
        self.finish_moves(&step, &mut travel, root.forward());

        // Push what is in the way.
        let push = travel.wall.and_then(|wall| {
            let velocity = displacement * (1.0 / seconds) + self.motion.platform_velocity;
            let impulse = push_impulse(step.physics, &wall, velocity, settings.push_force * seconds)?;
            Some((wall.body, impulse))
        });

        // Commit the move.
        root.position += capsule.constrain(travel.position - root.position);
        root.facing = self.turn(&step, root.facing, stick);
        let sudden_move = travel.correction + Vec3::Y * travel.stepped_height;
        self.moves.glide.advance(settings, sudden_move, seconds);
        BodyChanges {
            reshaped_at,
            push,
            target: root.position + capsule.centre_offset,
        }
    }

    /// Makes the changes that this controller's tick returned.
    pub(in crate::character) fn change_bodies(
        &self,
        physics: &mut physics::World,
        changes: BodyChanges,
        standing: &Capsule,
        seconds: f32,
    ) {
        if let Some(feet) = changes.reshaped_at {
            self.reshape(physics, standing, feet);
        }
        if let Some((body, impulse)) = changes.push {
            physics.apply_impulse(body, impulse.into(), None);
        }
        self.send_body_to(physics, changes.target, seconds);
    }
}
