//! The windows, the footfalls and the changes of state that a step passes.
//!
//! Only a layer's current state has windows, so an attack that is cancelled stops cutting at once, even while it fades
//! out. In a blend, they are those of the heaviest clip, and of any other with at least half of the weight.

use std::ops::Range;

use feelwright_math::{Persist, Vec3};

use super::active_state::ActiveState;
use super::{Animator, Influence, StepOutput};
use crate::baked_clip::BakedWindow;
use crate::blend_tree::{ClipPlayer, Playhead};
use crate::machine::{ClipId, CompiledGraph, LeafId};
use crate::{BakedClip, ClipValue, Foot};

/// A clip or a state with this much weight leads.
const LEADING_WEIGHT: f32 = 0.5;

/// Root motion of less than this, in the model's units, is none.
const MIN_TRAVEL: f32 = 1e-4;

/// What became of one window in the last step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WindowStep<'a> {
    /// The name of the window.
    pub name: &'a str,
    /// The name of the clip that it is in.
    pub clip: &'a str,
    /// The name of the state that plays that clip, after those of the states around it: `Attack/Jab`.
    pub state: &'a str,
    /// The window's numbers for the game.
    pub values: &'a [ClipValue],
    /// The part of the step for which the window was open, from 0 at its start to 1 at its end. It is `None` for a
    /// window that a transition closed as the step began.
    pub span: Option<[f32; 2]>,
    /// Whether the window opened in the step.
    pub has_opened: bool,
    /// Whether the window closed in the step.
    pub has_closed: bool,
    /// The share of the window's remaining time that the step played.
    #[doc(hidden)]
    pub time_share: f32,
    /// The same for its remaining root motion. It is the share of the time if the clip has none left.
    #[doc(hidden)]
    pub travel_share: f32,
}

/// A layer's change from one state to another, or back into the same one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct StateChange<'a> {
    /// The name of the layer, or `None` for the base layer.
    pub layer: Option<&'a str>,
    /// The name of the state that was left, after those of the states around it: `Air/Jump`.
    pub from: &'a str,
    /// The name of the state that was entered, in the same form.
    pub to: &'a str,
}

/// A [`WindowStep`] with indices in place of its names.
#[derive(Clone, Copy, Debug, Persist)]
pub(super) struct PassedWindow {
    state: LeafId,
    clip: ClipId,
    window: u32,
    span: Option<[f32; 2]>,
    has_opened: bool,
    has_closed: bool,
    time_share: f32,
    travel_share: f32,
}

/// A [`StateChange`] with indices in place of its names.
#[derive(Clone, Copy, Debug, Persist)]
pub(super) struct TakenTransition {
    pub layer: u32,
    pub from: LeafId,
    pub to: LeafId,
}

impl ActiveState {
    /// The clip nodes whose windows count, each with its playhead.
    fn leading_players<'a>(
        &'a self,
        compiled: &'a CompiledGraph,
    ) -> impl Iterator<Item = (&'a ClipPlayer, &'a Playhead)> {
        let players = compiled.leaf(self.leaf).tree.players();
        let heaviest = self
            .heaviest_player(compiled, |_| true)
            .map_or(0.0, |(_, playhead)| playhead.weight);
        let players = players.map(|(node, player)| (player, &self.playheads[node.index()]));
        players.filter(move |(_, playhead)| playhead.weight > 0.0 && playhead.weight >= heaviest.min(LEADING_WEIGHT))
    }

    fn heaviest_player<'a>(
        &'a self,
        compiled: &'a CompiledGraph,
        is_wanted: impl Fn(&ClipPlayer) -> bool,
    ) -> Option<(&'a ClipPlayer, &'a Playhead)> {
        let players = compiled
            .leaf(self.leaf)
            .tree
            .players()
            .filter(|(_, player)| is_wanted(player));
        let players = players.map(|(node, player)| (player, &self.playheads[node.index()]));
        players.max_by(|one, other| one.1.weight.total_cmp(&other.1.weight))
    }

    /// Each window of a name among those that count, with its node and its playhead.
    pub fn windows_named<'a>(
        &'a self,
        compiled: &'a CompiledGraph,
        name: &'a str,
    ) -> impl Iterator<Item = (&'a BakedWindow, &'a ClipPlayer, &'a Playhead)> {
        self.leading_players(compiled).flat_map(move |(player, playhead)| {
            let windows = compiled.clip(player.clip).windows().iter();
            windows
                .filter(move |window| window.name == name)
                .map(move |window| (window, player, playhead))
        })
    }

    pub fn is_in_window(&self, compiled: &CompiledGraph, name: &str) -> bool {
        let mut windows = self.windows_named(compiled, name);
        windows.any(|(window, player, playhead)| window.is_open_at(playhead.cycles, player.looped))
    }

    /// Adds the windows and the footfalls that the playheads have just passed.
    pub fn pass_markers(&self, compiled: &CompiledGraph, influence: Influence, output: &mut StepOutput) {
        let played_by = |playhead: &Playhead| *playhead.cycles_before..playhead.cycles;

        if influence.is_current {
            for (player, playhead) in self.leading_players(compiled) {
                pass_windows(
                    self.leaf,
                    compiled.clip(player.clip),
                    player,
                    &played_by(playhead),
                    output,
                );
            }
        }

        // One clip gives the footfalls, or a blend of two gaits would give two for each step.
        let has_feet = |player: &ClipPlayer| compiled.clip(player.clip).has_footfalls();
        if influence.weight >= LEADING_WEIGHT
            && let Some((player, playhead)) = self.heaviest_player(compiled, has_feet)
            && playhead.weight > 0.0
        {
            let played = played_by(playhead);
            output
                .footfalls
                .extend(compiled.clip(player.clip).footfalls_in(&played, player.looped));
        }
    }

    /// Closes the windows that are open, for a state that is being left.
    pub fn close_windows(&self, compiled: &CompiledGraph, output: &mut StepOutput) {
        for (player, playhead) in self.leading_players(compiled) {
            for (index, window) in (0..).zip(compiled.clip(player.clip).windows()) {
                if window.is_under_way_at(playhead.cycles, player.looped) {
                    output.windows.push(PassedWindow {
                        state: self.leaf,
                        clip: player.clip,
                        window: index,
                        span: None,
                        has_opened: false,
                        has_closed: true,
                        time_share: 0.0,
                        travel_share: 0.0,
                    });
                }
            }
        }
    }
}

fn pass_windows(state: LeafId, clip: &BakedClip, player: &ClipPlayer, played: &Range<f64>, output: &mut StepOutput) {
    let share_of_step = |cycles: f64| ((cycles - played.start) / (played.end - played.start)) as f32;
    let travel_in = |cycles: &Range<f64>| {
        let [x, _, z] = clip.root_motion_in(cycles, player.looped).offset;
        Vec3::from([x, 0.0, z]).length()
    };

    clip.visit_windows_in(played, player.looped, |overlap| {
        let Range { start, end } = overlap.cycles;
        let time_share = ((end - start) / (overlap.window_end - start)) as f32;
        let travel_left = travel_in(&(start..overlap.window_end));
        let travel_share = if travel_left > MIN_TRAVEL {
            travel_in(&overlap.cycles) / travel_left
        } else {
            time_share
        };

        output.windows.push(PassedWindow {
            state,
            clip: player.clip,
            window: overlap.window,
            span: Some(if played.start == played.end {
                [0.0, 1.0]
            } else {
                [start, end].map(share_of_step)
            }),
            has_opened: overlap.opens,
            has_closed: overlap.closes,
            time_share: time_share.min(1.0),
            travel_share: travel_share.min(1.0),
        });
    });
}

impl Animator {
    /// The windows that were open for any part of the last step, or that closed as it began.
    pub fn windows(&self) -> impl ExactSizeIterator<Item = WindowStep<'_>> + Clone {
        self.output.windows.iter().map(|passed| {
            let clip = self.compiled.clip(passed.clip);
            let window = &clip.windows()[passed.window as usize];
            WindowStep {
                name: &window.name,
                clip: clip.name(),
                state: &self.compiled.leaf(passed.state).name,
                values: &window.values,
                span: passed.span,
                has_opened: passed.has_opened,
                has_closed: passed.has_closed,
                time_share: passed.time_share,
                travel_share: passed.travel_share,
            }
        })
    }

    /// Whether a window of that name is open now, in any layer that shows.
    pub fn is_in_window(&self, name: &str) -> bool {
        let mut layers = self.compiled.layers.iter().zip(&self.current.layers);
        layers.any(|(layer, state)| {
            let is_open = state
                .current()
                .is_some_and(|state| state.is_in_window(&self.compiled, name));
            is_open && layer.weight(&self.current.parameters) > 0.0
        })
    }

    /// The feet that landed in the last step, by the clips' foot markers.
    pub fn footfalls(&self) -> &[Foot] {
        &self.output.footfalls
    }

    /// The transitions that the last step took.
    pub fn state_changes(&self) -> impl ExactSizeIterator<Item = StateChange<'_>> {
        self.output.transitions.iter().map(|taken| StateChange {
            layer: self.compiled.layer_names().nth(taken.layer as usize).flatten(),
            from: &self.compiled.leaf(taken.from).name,
            to: &self.compiled.leaf(taken.to).name,
        })
    }
}
