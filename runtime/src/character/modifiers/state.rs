//! The state of all of a character's pose modifiers, and the order in which they run.

use feelwright_animation::{Animator, Matrix};
use feelwright_math::{State, Vec3};

use super::feet::{FeetState, GroundProbe};
use super::goal::{GoalSettings, GoalState};
use super::root_space::RootSpace;
use super::springs::{ColliderState, SpringSolver, SpringState};
use crate::character::asset::CharacterRef;
use crate::character::sparse::Sparse;
use crate::character::sparse_list::SparseList;

/// A character that seems to go faster than this, in metres a second, has been teleported by the game's own physics.
const TELEPORT_SPEED: f32 = 100.0;

/// What every modifier reads during one step.
pub(in crate::character) struct ModifierStep<'a> {
    pub character: CharacterRef<'a>,
    pub animator: &'a Animator,
    pub space: RootSpace,
    /// How far root space has moved in the world since the last step. It is zero at a start.
    pub travel: Vec3,
    pub seconds: f32,
    /// Whether there is no last step to go on from. Each modifier then takes up its result at once.
    pub is_start: bool,
    pub is_limp: bool,
}

/// All of the modifiers that carries over a tick. It adds nothing to the hash for a character that has none.
#[derive(Debug, Default, State)]
pub(in crate::character) struct ModifierState {
    /// Where root space was in the world at the last step. It is `None` until the modifiers have started.
    origin: Sparse<Option<Vec3>>,
    /// One entry while foot IK runs. A list keeps its bytes out of the characters that have none.
    feet: SparseList<FeetState>,
    goals: SparseList<GoalState>,
    /// The bones of every chain, one chain after another.
    springs: SparseList<SpringState>,
    colliders: SparseList<ColliderState>,
}

impl ModifierState {
    /// Whether there is a result to apply.
    pub fn has_started(&self) -> bool {
        self.origin.is_some()
    }

    /// Forgets the motion so far, so that the next step is a start. The game's targets are kept.
    pub fn restart(&mut self) {
        *self.origin = None;
    }

    /// How far root space has come since the last step, or `None` if the next step must be a start.
    pub fn travel_to(&self, origin: Vec3, seconds: f32) -> Option<Vec3> {
        let travel = origin - (*self.origin)?;
        (travel.length() <= TELEPORT_SPEED * seconds).then_some(travel)
    }

    /// Switches to edited settings. Each goal carries on under its name.
    pub fn apply_settings(&mut self, old: CharacterRef, new: CharacterRef) {
        let old_goals = std::mem::take(&mut *self.goals);
        let old_goal = |name| old_goals.get(old.settings.goal_index(name)?).copied();
        let names = new.settings.pose_targets().map(|(name, _)| name);
        self.goals.extend(names.map(|name| old_goal(name).unwrap_or_default()));

        let modifiers = new.asset.modifiers();
        if modifiers.is_empty() || !old.asset.modifiers().has_same_joints(modifiers) {
            self.restart();
            self.feet.clear();
            self.springs.clear();
            self.colliders.clear();
        }
    }

    /// Sets the game's point for a goal, or with `None` goes back to the authored target.
    pub fn command_target(&mut self, goal: usize, point: Option<Vec3>) {
        if self.goals.len() <= goal {
            self.goals.resize(goal + 1, GoalState::default());
        }
        self.goals[goal].commanded = point;
    }

    pub fn commanded_target(&self, goal: usize) -> Option<Vec3> {
        self.goals.get(goal)?.commanded
    }

    /// Where a goal's smoothed target is in root space, or `None` if the goal does not show.
    pub fn target(&self, goal: usize, blend: f32) -> Option<Vec3> {
        let (position, _) = self.goals.get(goal)?.at(blend)?;
        Some(position)
    }

    pub fn planted_feet(&self) -> Option<[bool; 2]> {
        Some(self.feet.first()?.planted())
    }

    /// Lets a tick pass in which the pose stands still, though the character may be carried to `origin`.
    pub fn hold(&mut self, origin: Vec3) {
        *self.origin = Some(origin);
        for feet in self.feet.iter_mut() {
            feet.hold();
        }
        for goal in self.goals.iter_mut() {
            goal.hold();
        }
        for spring in self.springs.iter_mut() {
            spring.hold();
        }
    }

    /// Steps foot IK and the goals, and applies them to the graph's pose at this tick. `targets` has, for each goal,
    /// where its authored target is in the world, unless that is on the character itself.
    pub fn step_ik(
        &mut self,
        step: &ModifierStep,
        ground: &GroundProbe,
        targets: &[Option<Vec3>],
        joints: &mut [Matrix],
    ) {
        let settings = step.character.settings;
        let asset = step.character.asset.modifiers();
        *self.origin = Some(step.space.origin);

        if let Some(feet) = &asset.feet {
            self.feet.resize(1, FeetState::default());
            self.feet[0].step(feet, step, ground, joints);
            self.feet[0].apply(feet, step.space, 1.0, joints);
        }

        self.goals.resize(asset.own_targets.len(), GoalState::default());
        let looks = settings.look_at.values().map(GoalSettings::from);
        let goals = looks.chain(settings.two_bone_ik.values().map(GoalSettings::from));
        for (index, goal) in goals.enumerate() {
            let in_world = self.goals[index].commanded.or(targets[index]);
            let own = || Some(asset.own_targets[index].as_ref()?.position(step.space, joints));
            let target = in_world.map(|point| point - step.space.origin).or_else(own);
            self.goals[index].step(goal, target, step);
            self.apply_goal(index, step.character, step.space, 1.0, joints);
        }
    }

    /// Steps the spring bones, which hang from the pose in `joints`.
    pub fn step_springs(&mut self, step: &ModifierStep, joints: &mut [Matrix]) {
        let asset = step.character.asset.modifiers();
        if asset.springs.is_empty() {
            return;
        }

        self.colliders.resize(asset.colliders.len(), ColliderState::default());
        for (capsule, state) in asset.colliders.iter().zip(self.colliders.iter_mut()) {
            let placed = capsule.placed(step.space.model_to_root(), joints);
            state.axis.advance(placed.ends, step.is_start);
            state.radius = placed.radius;
        }

        let bone_count = asset.springs.iter().map(Vec::len).sum();
        self.springs.resize(bone_count, SpringState::default());
        let mut later_states = self.springs.as_mut_slice();
        for (settings, bones) in step.character.settings.spring_bones.values().zip(&asset.springs) {
            let (states, rest) = later_states.split_at_mut(bones.len());
            later_states = rest;
            let mut solver = SpringSolver {
                settings,
                bones,
                states,
                colliders: &self.colliders,
            };
            solver.step(step, joints);
        }
    }

    /// Applies every modifier to the graph's pose. `blend` runs from 0 at the previous tick to 1 at the current one.
    pub fn apply(&self, character: CharacterRef, space: RootSpace, blend: f32, joints: &mut [Matrix]) {
        let asset = character.asset.modifiers();
        if let Some((feet, state)) = asset.feet.as_ref().zip(self.feet.first()) {
            state.apply(feet, space, blend, joints);
        }
        for index in 0..self.goals.len() {
            self.apply_goal(index, character, space, blend, joints);
        }
        for (bone, state) in asset.springs.iter().flatten().zip(self.springs.iter()) {
            bone.apply(state, blend, joints);
        }
    }

    fn apply_goal(&self, index: usize, character: CharacterRef, space: RootSpace, blend: f32, joints: &mut [Matrix]) {
        let Some((target, weight)) = self.goals[index].at(blend) else {
            return;
        };
        let target = space.to_model(target);
        let settings = character.settings;
        let asset = character.asset.modifiers();

        if let Some((_, look)) = settings.look_at.at(index) {
            asset.looks[index].apply(look, target, weight, joints);
            return;
        }
        let limb = index - asset.looks.len();
        if let Some((_, ik)) = settings.two_bone_ik.at(limb) {
            asset.limbs[limb].apply(settings, ik, target, weight, joints);
        }
    }
}
