//! What the simulation's thread publishes for the interface to show.

use std::ops::Deref;
use std::sync::Arc;

use feelwright_runtime::physics::{AwakeIsland, BodyHandle, Pass};
use feelwright_runtime::{Event, Frame, Take, World};

use super::game::MirrorFault;
use super::replayer::Replayer;
use super::{EventLog, TickRecord};
use crate::document::MAX_VARIANT_GHOSTS;

/// The run and its ghosts at the cursor. It dereferences to the view of the run.
pub struct PlaybackFrame {
    pub(super) run: RunView,
    pub ghost: Option<RunView>,
    /// The variants that are shown as ghosts, by the numbers of their colours.
    pub variant_ghosts: [Option<RunView>; MAX_VARIANT_GHOSTS],
    /// The earliest tick that can be gone to. Only a linked game's is not 0.
    pub(super) first_tick: u64,
    /// The furthest tick that has been played.
    pub end: u64,
    pub event_log: EventLog,
    /// The commands that the run has had.
    pub take: Arc<Take>,
    pub keyframe_bytes: usize,
    /// The sounds and the rumbles of the ticks that were played or stepped through since the frame before.
    pub(super) feedback: Vec<Event>,
    /// What a breakpoint stopped play for at this tick, if one did.
    pub(super) break_reason: Option<String>,
    /// Why the run is not the linked game's, if it is meant to be.
    pub(super) mirror_fault: Option<MirrorFault>,
    /// Why the latest command did nothing, if it was refused.
    pub refusal: Option<String>,
    /// How many requests have been answered, not counting those that only hand memory back.
    pub answered: u64,
}

/// One run at the cursor.
pub struct RunView {
    pub frame: Frame,
    /// How far from the tick before to this one the frame is to be drawn.
    pub blend: f32,
    /// The records of the ticks around the cursor, if a panel has asked for history.
    pub records: Vec<TickRecord>,
    /// The solver's passes, if a panel has asked for convergence.
    pub passes: SolverPasses,
    /// The followed body and its island, if that is awake and a panel has asked for it.
    pub awake_island: Option<(BodyHandle, AwakeIsland)>,
}

/// The residual after each of the solver's passes, from stepping a copy of the world in two ways.
#[derive(Clone, Default)]
pub struct SolverPasses {
    pub warm_started: Vec<Pass>,
    pub cold_started: Vec<Pass>,
}

impl PlaybackFrame {
    /// It is boxed because it is large, and goes back and forth between the threads.
    pub(super) fn new(replayer: &mut Replayer) -> Box<Self> {
        Box::new(Self {
            run: RunView::new(replayer.world()),
            ghost: None,
            variant_ghosts: Default::default(),
            first_tick: 0,
            end: 0,
            event_log: EventLog::default(),
            take: replayer.take(),
            keyframe_bytes: 0,
            feedback: Vec::new(),
            break_reason: None,
            mirror_fault: None,
            refusal: None,
            answered: 0,
        })
    }
}

impl Deref for PlaybackFrame {
    type Target = RunView;

    fn deref(&self) -> &RunView {
        &self.run
    }
}

impl RunView {
    pub(super) fn new(world: &World) -> Self {
        Self {
            frame: Frame::new(world),
            blend: 1.0,
            records: Vec::new(),
            passes: SolverPasses::default(),
            awake_island: None,
        }
    }

    /// The passes with a warm start or without one, whichever the scene has.
    pub fn passes_as_set(&self) -> &[Pass] {
        if self.frame.settings().scene().physics.warm_start {
            &self.passes.warm_started
        } else {
            &self.passes.cold_started
        }
    }
}

impl SolverPasses {
    pub(super) fn measure(world: &World) -> Self {
        let measure = |warm_start| {
            let mut solver = world.physics().solver().clone();
            solver.warm_start = warm_start;
            world.physics().convergence(&solver, world.settings().tick_seconds())
        };
        Self {
            warm_started: measure(true),
            cold_started: measure(false),
        }
    }

    /// The passes of both ways.
    pub fn all(&self) -> impl Iterator<Item = &Pass> {
        self.warm_started.iter().chain(&self.cold_started)
    }
}
