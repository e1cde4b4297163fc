//! The starter graph's states for the controller's moves. Each is added only if the model has a clip for it.
//!
//! Crouching and strafing are other ways to stand and run, so they are states beside the start state. The moves that
//! take over the whole body are in a layer, which leaves the base layer small and shows it through when they end.

use feelwright_runtime::Signal;
use feelwright_runtime::animation::{
    ClipSettings, Graph, Layer, NodeKind, Parameter, Sample2d, Spread, State, Transition,
};

use super::air_states::GROUNDED;
use super::clip_motion::ClipMotion;
use super::clip_names::{self, best_match};
use super::graph::{Gait, RUN_SPEED, SPEED, TRIGGER_BUFFER, WALK_SPEED, blend_state, speed_blend, state_playing};
use super::wiring::{Playback, add_transition, connect, fade, fired, off, on};
use crate::util::with;

pub const CROUCH_STATE: &str = "Crouch";
pub const STRAFE_STATE: &str = "Strafe";

// The names of the parameters, which the controller is bound to.
const CROUCHING: &str = "crouching";
const STRAFING: &str = "strafing";
const AHEAD: &str = "ahead";
const LEFT: &str = "left";

/// The default speed of a controller's crouch, in metres a second.
const CROUCH_SPEED: f32 = 1.5;

const LAYER: &str = "Moves";
/// The layer's empty state.
const NO_MOVE: &str = "No move";

/// How long a move's clip plays.
#[derive(Clone, Copy)]
enum Lasts {
    /// For as long as its signal is on.
    WhileOn(Playback),
    /// From its signal to its own end, or to a landing.
    UntilLanding,
}

/// A move that takes over the whole body.
struct Move {
    state: &'static str,
    parameter: &'static str,
    signal: Signal,
    /// The clip's name has one of these words, of which the first is preferred.
    keywords: &'static [&'static str],
    /// If there are any of these words, the clip's name has one of them too.
    context: &'static [&'static str],
    lasts: Lasts,
}

const MOVES: [Move; 7] = [
    Move {
        state: "Dash",
        parameter: "dashing",
        signal: Signal::Dashing,
        keywords: &["dash", "dodge", "evade"],
        context: &[],
        lasts: Lasts::WhileOn(Playback::Once),
    },
    Move {
        state: "Air jump",
        parameter: "air jump",
        signal: Signal::AirJumped,
        keywords: &["jump"],
        context: &["air", "double", "flip"],
        lasts: Lasts::UntilLanding,
    },
    Move {
        state: "Wall slide",
        parameter: "sliding",
        signal: Signal::WallSliding,
        keywords: &["slid"],
        context: &["wall"],
        lasts: Lasts::WhileOn(Playback::Looped),
    },
    Move {
        state: "Wall jump",
        parameter: "wall jump",
        signal: Signal::WallJumped,
        keywords: &["jump"],
        context: &["wall"],
        lasts: Lasts::UntilLanding,
    },
    Move {
        state: "Hang",
        parameter: "hanging",
        signal: Signal::Hanging,
        keywords: &["hang"],
        context: &[],
        lasts: Lasts::WhileOn(Playback::Looped),
    },
    Move {
        state: "Mantle",
        parameter: "mantling",
        signal: Signal::Mantling,
        keywords: &["mantle"],
        context: &[],
        lasts: Lasts::WhileOn(Playback::Once),
    },
    Move {
        state: "Pound",
        parameter: "pounding",
        signal: Signal::Pounding,
        keywords: &["dive", "loop", "pound"],
        context: &["pound"],
        lasts: Lasts::WhileOn(Playback::Looped),
    },
];

/// Each parameter that these states may add, with the signal that sets it.
pub fn bindings() -> impl Iterator<Item = (&'static str, Signal)> {
    let stances = [
        (CROUCHING, Signal::Crouching),
        (STRAFING, Signal::Strafing),
        (AHEAD, Signal::Ahead),
        (LEFT, Signal::Left),
    ];
    let moves = MOVES.iter().map(|each| (each.parameter, each.signal));
    stances.into_iter().chain(moves)
}

/// Adds the states to a graph that has its start state and its fall. `gaits` are those of the start state.
pub fn add(graph: &mut Graph, clips: &[&str], gaits: &[Gait], motion_of: impl Fn(&str) -> ClipMotion) {
    if graph.parameters.get(GROUNDED).is_none() {
        return;
    }
    if let Some(state) = crouch_state(graph, clips) {
        add_stance(graph, CROUCH_STATE, CROUCHING, state, [-360.0, 150.0]);
    }
    if let Some(state) = strafe_state(clips, gaits) {
        for name in [AHEAD, LEFT] {
            let velocity = Parameter::Float {
                value: 0.0,
                min: -RUN_SPEED,
                max: RUN_SPEED,
            };
            graph.parameters.insert(name, velocity);
        }
        add_stance(graph, STRAFE_STATE, STRAFING, state, [-360.0, 0.0]);
    }
    add_layer(graph, clips, motion_of);
}

/// A blend of a still crouch and a moving one, or whichever of the two the model has.
fn crouch_state(graph: &Graph, clips: &[&str]) -> Option<State> {
    let crouches = clip_names::with(clips, &["crouch", "sneak", "duck"]);
    let moving_words = ["walk", "fwd", "forward", "sneak"];
    let moving = best_match(&crouches, &moving_words);
    let still = best_match(
        &clip_names::without(&crouches, &moving_words),
        &["idle", "crouch", "duck"],
    );

    if let Some((still, moving)) = still.zip(moving)
        && graph.parameters.get(SPEED).is_some()
    {
        let gaits = [(still, 0.0), (moving, CROUCH_SPEED)].map(|(clip, speed)| Gait { clip, speed });
        return Some(speed_blend(&gaits));
    }

    // A lone clip that does not say that it loops may be the way down into the crouch.
    let clip = still.or(moving)?;
    let loops = still.is_none() || !clip_names::with(&[clip], &["idle", "loop"]).is_empty();
    let playback = if loops { Playback::Looped } else { Playback::Once };
    Some(state_playing(clip, playback, [0.0; 2]))
}

/// A blend by velocity, if the model can move to both sides and backwards.
fn strafe_state(clips: &[&str], gaits: &[Gait]) -> Option<State> {
    let upright = clip_names::without(clips, &["crouch", "turn", "jump"]);
    let running_words = ["run", "jog"];
    let runs = clip_names::with(&upright, &running_words);
    let others = clip_names::without(&upright, &running_words);
    let walks = clip_names::with(&others, &["walk", "strafe", "backpedal"]);

    // A sample's place is its velocity to the left, and then ahead.
    let mut places: Vec<_> = gaits.iter().map(|gait| (gait.clip, [0.0, gait.speed])).collect();
    for (word, direction) in [("left", [1.0, 0.0]), ("right", [-1.0, 0.0]), ("back", [0.0, -1.0])] {
        let walk = best_match(&walks, &[word]).map(|clip| (clip, direction.map(|part| part * WALK_SPEED)));
        let run = best_match(&runs, &[word]).map(|clip| (clip, direction.map(|part| part * RUN_SPEED)));
        walk.or(run)?;
        places.extend(walk.into_iter().chain(run));
    }

    let to_sample = |&(clip, at): &(&str, [f32; 2])| {
        with!(Sample2d {
            node: clip.to_owned(),
            at: at
        })
    };
    let blend = NodeKind::Space2d {
        x: LEFT.to_owned(),
        y: AHEAD.to_owned(),
        spread: Spread::Free,
        samples: places.iter().map(to_sample).collect(),
    };
    Some(blend_state("By velocity", blend))
}

/// Adds a state that takes the start state's place on the ground, while a parameter is on.
fn add_stance(graph: &mut Graph, name: &str, parameter: &str, mut state: State, position: [f32; 2]) {
    let start = graph.start.clone();
    if start == name {
        return;
    }
    state.position = position;
    graph.states.insert(name, state);
    graph.parameters.insert(parameter, Parameter::Bool { value: false });

    // Off the ground it goes back to the start state, from which the fall begins.
    connect(graph, &start, name, fade(0.12, [on(parameter), on(GROUNDED)]));
    connect(graph, name, &start, fade(0.15, [off(parameter)]));
    connect(graph, name, &start, fade(0.15, [off(GROUNDED)]));
}

fn add_layer(graph: &mut Graph, clips: &[&str], motion_of: impl Fn(&str) -> ClipMotion) {
    // A clip that the base layer plays already is the plain jump or the like, whatever else its name says.
    let is_in_use = |clip: &&str| graph.states.values().any(|state| state.nodes.get(clip).is_some());
    let unused: Vec<_> = clips.iter().copied().filter(|clip| !is_in_use(clip)).collect();
    let unused = clip_names::without(&unused, &["land", "anticipation"]);

    let mut found = Vec::new();
    for each in &MOVES {
        let candidates = if each.context.is_empty() {
            unused.clone()
        } else {
            clip_names::with(&unused, each.context)
        };
        found.extend(best_match(&candidates, each.keywords).map(|clip| (each, clip)));
    }
    if found.is_empty() {
        return;
    }

    // The moves stand in a column, between Any state and the empty state.
    let middle = 45.0 * (found.len() - 1) as f32;
    let mut layer = with!(Layer {
        start: NO_MOVE.to_owned(),
        any_position: [-300.0, middle],
    });
    layer.states.insert(
        NO_MOVE,
        with!(State {
            position: [300.0, middle]
        }),
    );
    for (row, (each, clip)) in (0_u8..).zip(found) {
        let parameter = add_move(&mut layer, each, clip, [0.0, 90.0 * f32::from(row)]);
        graph.parameters.insert(each.parameter, parameter);

        // The controller moves the character. A layer's root motion is taken out of the pose, and moves nothing.
        if motion_of(clip).travels {
            let mut settings = ClipSettings::default();
            settings.root_motion.x = true;
            settings.root_motion.z = true;
            graph.clips.insert(clip, settings);
        }
    }
    graph.layers.insert(LAYER, layer);
}

/// Adds a move's state and its transitions, and returns the parameter that they need.
fn add_move(layer: &mut Layer, each: &Move, clip: &str, position: [f32; 2]) -> Parameter {
    let mut add = |source: Option<&str>, target: &str, transition| {
        add_transition(&mut layer.transitions, source, target, transition);
    };
    let (playback, parameter) = match each.lasts {
        Lasts::WhileOn(playback) => {
            add(None, each.state, fade(0.06, [on(each.parameter)]));
            add(Some(each.state), NO_MOVE, fade(0.15, [off(each.parameter)]));
            (playback, Parameter::Bool { value: false })
        }
        Lasts::UntilLanding => {
            add(None, each.state, fade(0.06, [fired(each.parameter)]));
            add(Some(each.state), NO_MOVE, with!(Transition { exit_time: Some(0.9) }));
            add(Some(each.state), NO_MOVE, fade(0.12, [on(GROUNDED)]));
            (Playback::Once, Parameter::Trigger { buffer: TRIGGER_BUFFER })
        }
    };
    layer.states.insert(each.state, state_playing(clip, playback, position));
    parameter
}
