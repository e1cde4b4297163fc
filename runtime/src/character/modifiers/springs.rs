//! Spring bones.
//!
//! The tail of each bone is a particle. A spring pulls it to where the clip would point the bone, from the head `p`
//! that the bones above have left it. With `d` the animated bone, `u` the animated tail's velocity, `ω = 2π·frequency`
//! and `ζ` the damping ratio, a substep of `h` seconds is semi-implicit Euler, with the damping taken implicitly:
//!
//! ```text
//! v ← (v + h·(ω²·(p + d − x) + 2ζω·u + g)) / (1 + h·(2ζω + drag))
//! x ← x + h·v
//! ```
//!
//! Position-based dynamics then puts the particle within the bone's angle, outside the colliders and at the bone's
//! length, and takes its velocity from where it has ended up. A bone never pulls on the one above it (follow the
//! leader), so one pass is enough.
//!
//! Substeps have the same length at every usual tick rate, and the animated pose is interpolated across them. That is
//! why a chain behaves alike at 30, 60 and 120 Hz.

use std::f32::consts::TAU;

use feelwright_animation::{JointId, Matrix, Skeleton};
use feelwright_math::{Affine, Digest, Quat, Vec3, cos};

use super::bone::{Bone, arc_towards, path_to_root, position, shortest_arc, subtree};
use super::settings::SpringChain;
use super::state::ModifierStep;
use super::weight::driven_weight;
use crate::character::tick_pair::TickPair;

/// Substeps in a second. It is a multiple of 30, 60 and 120, and keeps the highest frequency well within stability.
const SUBSTEP_RATE: f32 = 240.0;

/// A tick that rounding has made this share of a substep too long gets no extra one.
const SUBSTEP_TOLERANCE: f32 = 0.01;

/// A chain that starts is first left to hang for this many seconds, so that it is not seen to drop.
const SETTLING_SECONDS: f32 = 1.0;

/// The most times in a substep that a particle is pushed out of the colliders and put back at its bone's length.
const COLLISION_PASSES: usize = 4;

/// A bone shorter than this, in metres, has no direction to swing.
const MIN_BONE_LENGTH: f32 = 1e-3;

/// The most joints that can be below a chain's first bone. Turning each moves all below it, which costs their square.
const MAX_CHAIN_JOINTS: usize = 256;

/// One bone of a chain.
#[derive(Debug, PartialEq)]
pub(super) struct SpringBone {
    bone: Bone,
    /// Where the bone ends, in its own space.
    tail: Vec3,
    /// The index in its chain of the nearest swinging bone above it.
    parent: Option<usize>,
}

impl SpringBone {
    /// The bones of a chain, parents first. `scale` is the metres in one of the model's units.
    pub fn chain(settings: &SpringChain, skeleton: &Skeleton, scale: f32) -> Result<Vec<Self>, String> {
        let name = &settings.bone;
        if name.is_empty() {
            return Err("no bone is chosen; pick the first one that swings".to_owned());
        }
        let joints: Vec<_> = subtree(skeleton, skeleton.find(name)?).collect();
        if joints.len() > MAX_CHAIN_JOINTS {
            let count = joints.len();
            return Err(format!(
                "the chain from `{name}` has {count} bones, and the most is {MAX_CHAIN_JOINTS}"
            ));
        }

        let rest = skeleton.rest_matrices();
        let mut bones: Vec<Self> = Vec::new();
        for &joint in &joints {
            let head = position(&rest, joint);
            let is_apart = |point: &Vec3| (*point - head).length() * scale >= MIN_BONE_LENGTH;
            let rest_matrix = Affine::from(rest[joint.index()]);

            // A bone ends at its first child. A last bone ends at the chain's tip, or carries on from its parent.
            let children = joints.iter().filter(|child| skeleton.parent(**child) == Some(joint));
            let mut ends = children.map(|child| position(&rest, *child)).peekable();
            let end = if ends.peek().is_some() {
                ends.find(is_apart)
            } else if let Some(tip) = settings.tip {
                Some(head + rest_matrix.to_transform().rotation.rotate(tip.into()) * (1.0 / scale))
            } else {
                let parent = skeleton.parent(joint);
                parent.map(|parent| head + (head - position(&rest, parent)))
            };
            let Some(end) = end.filter(is_apart) else { continue };

            let index_of = |above: JointId| bones.iter().position(|bone| bone.bone.joint == above);
            let parent = path_to_root(skeleton, joint).find_map(index_of);
            bones.push(Self {
                bone: Bone::new(skeleton, joint),
                tail: rest_matrix.linear.inverse() * (end - head),
                parent,
            });
        }

        if bones.is_empty() {
            return Err(format!("`{name}` has no length to swing; give the chain a tip"));
        }
        Ok(bones)
    }

    pub fn joint(&self) -> JointId {
        self.bone.joint
    }

    /// The bone's head and its tail, in model space.
    pub fn ends(&self, joints: &[Matrix]) -> [Vec3; 2] {
        let head = self.bone.position(joints);
        [head, head + self.bone.axes(joints) * self.tail]
    }

    /// Points the bone along a direction in its own space.
    fn aim(&self, joints: &mut [Matrix], direction: Vec3) {
        let axes = self.bone.axes(joints);
        self.bone
            .rotate(joints, shortest_arc(axes * self.tail, axes * direction));
    }

    pub fn apply(&self, state: &SpringState, blend: f32, joints: &mut [Matrix]) {
        self.aim(joints, state.aim.previous.lerp(state.aim.current, blend));
    }
}

/// A line in root space at the last two ticks: an animated bone from head to tail, or the axis of a collider.
#[derive(Clone, Copy, Debug, Default, Digest)]
pub(super) struct MovingSegment {
    ends: TickPair<[Vec3; 2]>,
}

impl MovingSegment {
    pub fn advance(&mut self, ends: [Vec3; 2], is_start: bool) {
        self.ends.advance(ends);
        if is_start {
            self.ends.hold();
        }
    }

    fn at(&self, share: f32) -> [Vec3; 2] {
        [0, 1].map(|end| self.ends.previous[end].lerp(self.ends.current[end], share))
    }
}

/// A spring collider in root space.
#[derive(Clone, Copy, Debug, Default, Digest)]
pub(super) struct ColliderState {
    pub axis: MovingSegment,
    pub radius: f32,
}

impl ColliderState {
    /// Where a sphere is pushed to, if it is inside the collider at a share of the way through the tick.
    fn push_out(&self, centre: Vec3, radius: f32, share: f32) -> Option<Vec3> {
        let [start, end] = self.axis.at(share);
        let axis = end - start;
        let along = (centre - start).dot(axis) / axis.length_squared().max(f32::MIN_POSITIVE);
        let nearest = start + axis * along.clamp(0.0, 1.0);

        let outwards = centre - nearest;
        let clearance = self.radius + radius;
        let is_inside = outwards.length_squared() < clearance * clearance;
        is_inside.then(|| nearest + outwards.normalized().unwrap_or(Vec3::Y) * clearance)
    }
}

/// All of one spring bone that carries over a tick. Points are in root space.
#[derive(Clone, Copy, Debug, Default, Digest)]
pub(super) struct SpringState {
    animated: MovingSegment,
    head: Vec3,
    tail: Vec3,
    /// The tail's velocity in the world.
    velocity: Vec3,
    /// The rotation from the animated bone to the simulated one.
    swing: Quat,
    /// The direction that the bone is drawn in, in its own space. In that space it also fits a ragdoll's pose.
    aim: TickPair<Vec3>,
}

impl SpringState {
    pub fn hold(&mut self) {
        self.aim.hold();
    }
}

/// One chain during a tick.
pub(super) struct SpringSolver<'a> {
    pub settings: &'a SpringChain,
    pub bones: &'a [SpringBone],
    /// One for each bone.
    pub states: &'a mut [SpringState],
    pub colliders: &'a [ColliderState],
}

/// What every particle reads in one substep.
#[derive(Clone, Copy)]
struct Substep {
    seconds: f32,
    /// How far through the tick the substep ends, from 0 to 1.
    share: f32,
    tick_seconds: f32,
    /// The velocity of root space in the world.
    root_velocity: Vec3,
    /// The cosine of the chain's greatest angle.
    min_cosine: f32,
}

impl SpringSolver<'_> {
    /// Simulates the chain for a tick, and leaves `joints` in the simulated pose.
    pub fn step(&mut self, step: &ModifierStep, joints: &mut [Matrix]) {
        // Note where the pose puts the bones in this tick.
        for (bone, state) in self.bones.iter().zip(&mut *self.states) {
            let ends = bone.ends(joints).map(|end| step.space.of_model(end));
            state.animated.advance(ends, step.is_start);
            if step.is_start {
                [state.head, state.tail] = ends;
                state.velocity = Vec3::ZERO;
            }
        }

        // Simulate.
        let seconds = if step.is_start { SETTLING_SECONDS } else { step.seconds };
        let count = (seconds * SUBSTEP_RATE - SUBSTEP_TOLERANCE).ceil().max(1.0);
        let min_cosine = cos(self.settings.max_angle.to_radians());
        for number in 1..=count as u32 {
            let substep = Substep {
                seconds: seconds / count,
                share: number as f32 / count,
                tick_seconds: seconds,
                root_velocity: step.travel * (1.0 / seconds),
                min_cosine,
            };
            for index in 0..self.states.len() {
                self.move_particle(index, substep);
            }
        }

        // Turn the particles into directions for the bones, each in the space that its parent has been turned to.
        let weight = driven_weight(step.animator, self.settings.weight, &self.settings.weight_by);
        for (bone, state) in self.bones.iter().zip(&mut *self.states) {
            let aim = bone.bone.axes(joints).inverse() * step.space.to_model(state.tail - state.head);
            bone.aim(joints, aim);
            state.aim.advance(bone.tail.lerp(aim, weight));
            if step.is_start {
                state.aim.hold();
            }
        }
    }

    fn move_particle(&mut self, index: usize, substep: Substep) {
        let settings = self.settings;
        let state = self.states[index];
        let [animated_head, animated_tail] = state.animated.at(substep.share);
        let animated_bone = animated_tail - animated_head;

        // The head rides on the bone above, which has been moved already.
        let head = self.bones[index].parent.map_or(animated_head, |parent| {
            let parent = &self.states[parent];
            let [parent_head, _] = parent.animated.at(substep.share);
            parent.head + parent.swing.rotate(animated_head - parent_head)
        });

        // Integrate the forces.
        let angular_frequency = TAU * settings.frequency;
        let damping = 2.0 * settings.damping * angular_frequency;
        let animated_travel = state.animated.ends.current[1] - state.animated.ends.previous[1];
        let animated_velocity = substep.root_velocity + animated_travel * (1.0 / substep.tick_seconds);
        let spring = (head + animated_bone - state.tail) * (angular_frequency * angular_frequency);
        let acceleration = spring + animated_velocity * damping - Vec3::Y * settings.gravity;
        let resistance = 1.0 + substep.seconds * (damping + settings.drag);
        let velocity = (state.velocity + acceleration * substep.seconds) * (1.0 / resistance);
        let free_tail = state.tail + (velocity - substep.root_velocity) * substep.seconds;

        // Meet the constraints, and keep only the velocity that they allow.
        let tail = self.constrain(head, free_tail, animated_bone, substep);
        self.states[index] = SpringState {
            head,
            tail,
            velocity: substep.root_velocity + (tail - state.tail) * (1.0 / substep.seconds),
            swing: shortest_arc(animated_bone, tail - head),
            ..state
        };
    }

    /// The nearest place to `tail` that is within the chain's angle, outside the colliders, and at the bone's length.
    fn constrain(&self, head: Vec3, tail: Vec3, animated_bone: Vec3, substep: Substep) -> Vec3 {
        let length = animated_bone.length();
        let bone_to = |tail: Vec3| (tail - head).normalized().map_or(animated_bone, |unit| unit * length);

        let mut bone = bone_to(tail);
        if bone.dot(animated_bone) < substep.min_cosine * length * length {
            bone = arc_towards(animated_bone, bone, self.settings.max_angle.to_radians()).rotate(animated_bone);
        }

        for _ in 0..COLLISION_PASSES {
            let mut has_touched = false;
            for collider in self.colliders {
                if let Some(pushed) = collider.push_out(head + bone, self.settings.radius, substep.share) {
                    bone = bone_to(pushed);
                    has_touched = true;
                }
            }
            if !has_touched {
                break;
            }
        }
        head + bone
    }
}
