//! Moving a character's root through a tick, by root motion and by its controller.

use std::cell::Cell;

use feelwright_math::Vec3;
use feelwright_physics::{self as physics, Filter};

use super::CharacterState;
use crate::character::asset::CharacterRef;
use crate::character::context::StepContext;
use crate::character::controller::moves::{ButtonState, MoveButtons};
use crate::character::controller::{BodyChanges, ControllerState, ControllerStep, QueriedRegion, horizontal};
use crate::character::input::InputState;
use crate::character::root_transform::RootTransform;

/// A controller's tick that has been worked out, and has changed nothing yet.
#[derive(Clone, Copy, Debug)]
struct ControlledMove {
    controller: ControllerState,
    root: RootTransform,
    changes: BodyChanges,
}

/// A move that was worked out before the earlier characters had moved, and met only static bodies.
#[derive(Debug)]
pub(crate) struct EarlyMove {
    worked_out: ControlledMove,
    region: QueriedRegion,
}

/// What a move is worked out in.
pub(crate) struct MoveContext<'a> {
    pub physics: &'a physics::World,
    /// A buffer for the character's query filter.
    pub filter: &'a mut Filter,
    /// Where the thing is that the character faces while it strafes.
    pub strafe_target: Option<Vec3>,
    pub seconds: f32,
}

impl CharacterState {
    /// Works out this tick's move without changing anything, so that many characters can do so at once. Returns `None`
    /// if no controller moves the character, or if other characters' moves could change this one.
    pub fn move_early(&self, character: CharacterRef, mut context: MoveContext) -> Option<EarlyMove> {
        if self.host.is_driving() {
            return None;
        }
        let region = Cell::new(QueriedRegion::at(self.root.current.position));
        let worked_out = self.work_out_move(character, &mut context, Some(&region))?;
        let region = region.get();

        // The move may have left bodies out of the filter, for being in its way.
        self.fill_query_filter(character.settings, context.filter);
        let is_static = region.is_static(context.physics, context.filter, context.seconds);
        is_static.then_some(EarlyMove { worked_out, region })
    }

    /// Moves the root by root motion and, if there is a controller, by the player's input.
    pub(super) fn move_root(
        &mut self,
        character: CharacterRef,
        strafe_target: Option<Vec3>,
        early_move: Option<&EarlyMove>,
        context: &mut StepContext,
    ) {
        let move_context = &mut MoveContext {
            physics: context.physics,
            filter: &mut context.scratch.filter,
            strafe_target,
            seconds: context.seconds,
        };
        let controlled = match early_move {
            Some(early) if self.still_holds(early, character, move_context) => Some(early.worked_out),
            Some(_) | None => self.work_out_move(character, move_context, None),
        };

        // A controller collides. Without one, root motion goes through anything.
        if let Some((controlled, capsule)) = controlled.zip(character.asset.capsule()) {
            let controller = self.controller.insert(controlled.controller);
            controller.change_bodies(context.physics, controlled.changes, capsule, context.seconds);
            self.root.advance(controlled.root);
        } else {
            let (root_motion, turn) = self.root_motion(character.settings);
            let mut root = self.root.current;
            root.facing += turn;
            root.position += root_motion;
            self.root.advance(root);
        }
    }

    /// Whether an early move is what would be worked out now, because nothing that can move is in its way.
    fn still_holds(&self, early_move: &EarlyMove, character: CharacterRef, context: &mut MoveContext) -> bool {
        self.fill_query_filter(character.settings, context.filter);
        let region = &early_move.region;
        region.is_static(context.physics, context.filter, context.seconds)
            && region.has_same_substeps(context.physics, context.filter)
    }

    /// Runs a copy of the controller through the tick, if there is one.
    fn work_out_move(
        &self,
        character: CharacterRef,
        context: &mut MoveContext,
        region: Option<&Cell<QueriedRegion>>,
    ) -> Option<ControlledMove> {
        let capsule = character.asset.capsule()?;
        let mut controller = self.controller?;
        let settings = character.settings;
        let mut root = self.root.current;
        let (root_motion, turn) = self.root_motion(settings);
        root.facing += turn;

        // The player has no control while the character is getting up.
        let has_control = !self.ragdoll.is_getting_up();
        let input = if has_control { self.input } else { InputState::default() };
        let buttons = if has_control {
            MoveButtons::read(&settings.controller, |name| ButtonState {
                is_held: self.is_held(name),
                was_pressed: self.was_pressed(name),
            })
        } else {
            MoveButtons::default()
        };
        let aim = context
            .strafe_target
            .map_or(*self.aim, |target| horizontal(target - root.position));

        self.fill_query_filter(settings, context.filter);
        let step = ControllerStep {
            physics: context.physics,
            filter: context.filter,
            settings: &settings.controller,
            capsule,
            input,
            buttons,
            aim,
            limits: self.animator.move_limits(),
            root_motion,
            seconds: context.seconds,
            is_dropping: false,
            region,
        };
        let changes = if self.reactions.is_frozen() {
            controller.stand_by(step, &mut root)
        } else {
            controller.step(step, &mut root)
        };
        Some(ControlledMove {
            controller,
            root,
            changes,
        })
    }
}
