//! The starter graph's states for jumping, falling and landing.

use feelwright_params::Span;
use feelwright_runtime::animation::{ClipSettings, Graph, Parameter, Transition};

use super::clip_motion::{ClipMotion, round_to_milliseconds};
use super::clip_names::{self, best_match};
use super::graph::{SPEED, TRIGGER_BUFFER, state_playing};
use super::wiring::{Playback, above, add_transition, below, connect, fade, fired, off, on};
use crate::util::with;

// The names of the parameters, which the controller is bound to.
pub const JUMP: &str = "jump";
pub const LAND: &str = "land";
pub const GROUNDED: &str = "grounded";
pub const RISE: &str = "rise";

const JUMP_STATE: &str = "Jump";
const FALL_STATE: &str = "Fall";
pub const LAND_STATE: &str = "Land";

/// The vertical speed from which being off the ground shows, in metres a second. A bump in the ground stays under it.
const AIRBORNE_SPEED: f32 = 2.0;

/// Above this speed, in metres a second, a landing's clip would slide its feet, and is skipped.
const RUN_ON_SPEED: f32 = 1.0;

/// The length of the cut that holds one pose of a clip, in seconds.
const HELD_POSE_LENGTH: f32 = 0.001;

/// The clips for the three parts of a jump. A model may have any of them.
struct AirClips<'a> {
    take_off: Option<&'a str>,
    airborne: Option<&'a str>,
    landing: Option<&'a str>,
}

impl<'a> AirClips<'a> {
    fn find(clips: &[&'a str]) -> Self {
        let landing = best_match(clips, &["land"]);
        let others = clip_names::without(clips, &["land", "death", "die", "dead"]);

        // The time in the air is a fall, or else the loop of a jump that comes in parts.
        let loop_words = ["loop", "idle", "mid"];
        let loops = clip_names::with(&others, &loop_words);
        let airborne = best_match(&others, &["fall"]).or_else(|| best_match(&loops, &["jump", "air"]));

        // The start of a jump that comes in parts suits a controller better than a whole jump does.
        let jumps = clip_names::without(&others, &loop_words);
        let starts = clip_names::with(&jumps, &["start", "begin", "takeoff", "up"]);
        let take_off = best_match(&starts, &["jump"]).or_else(|| best_match(&jumps, &["jump"]));

        Self {
            take_off: take_off.filter(|clip| Some(*clip) != airborne),
            airborne,
            landing,
        }
    }
}

/// Adds a fall to a graph that has its start state, and a jump and a landing if there are clips for them.
///
/// With no clip of a fall, the model holds the top of its jump, or else of `fastest_gait`.
pub fn add(graph: &mut Graph, clips: &[&str], fastest_gait: &str, motion_of: impl Fn(&str) -> ClipMotion) {
    // A model with no gaits starts in a state that is named after a clip, which may be one of these.
    if [JUMP_STATE, FALL_STATE, LAND_STATE].contains(&graph.start.as_str()) {
        return;
    }
    let found = AirClips::find(clips);

    if let Some(clip) = found.take_off {
        add_jump(graph, clip, motion_of(clip));
    }

    let fall_clip = match found.airborne {
        Some(clip) => clip.to_owned(),
        None => {
            let source = found.take_off.unwrap_or(fastest_gait);
            add_held_pose(graph, source, motion_of(source))
        }
    };
    add_fall(graph, &fall_clip);
    add_landing(graph, found.landing);
}

/// Adds a cut of a clip that holds its highest pose, and returns the cut's name.
fn add_held_pose(graph: &mut Graph, source: &str, motion: ClipMotion) -> String {
    let Some(cut) = held_pose(source, motion) else {
        return source.to_owned();
    };
    let name = format!("Held {source}");
    graph.clips.insert(&name, cut);
    name
}

/// A cut of a clip that holds its highest pose. A clip with no length is one pose already, and cannot be cut.
pub fn held_pose(source: &str, motion: ClipMotion) -> Option<ClipSettings> {
    let cut = with!(ClipSettings {
        source: source.to_owned(),
        trim: Some(Span(motion.apex, round_to_milliseconds(motion.apex + HELD_POSE_LENGTH))),
        looped: false,
    });
    (motion.apex < motion.duration).then_some(cut)
}

fn add_jump(graph: &mut Graph, clip: &str, motion: ClipMotion) {
    let state = state_playing(clip, Playback::Once, [360.0, -150.0]);
    graph.states.insert(JUMP_STATE, state);
    for trigger in [JUMP, LAND] {
        let parameter = Parameter::Trigger { buffer: TRIGGER_BUFFER };
        graph.parameters.insert(trigger, parameter);
    }

    // The controller leaves the ground at the press, so the clip starts from the bottom of its crouch.
    if motion.crouch > 0.0 {
        let trimmed = with!(ClipSettings {
            trim: Some(Span(motion.crouch, round_to_milliseconds(motion.duration))),
        });
        graph.clips.insert(clip, trimmed);
    }

    // A jump can also come late in a fall, or straight after a landing.
    add_transition(&mut graph.transitions, None, JUMP_STATE, fade(0.1, [fired(JUMP)]));
    graph.any_position = [640.0, -150.0];

    // The clip seldom lasts as long as the controller's rise. The jump ends with whichever ends first.
    let clip_end = with!(Transition { exit_time: Some(0.85) });
    connect(graph, JUMP_STATE, FALL_STATE, clip_end);
    connect(graph, JUMP_STATE, FALL_STATE, fade(0.2, [below(RISE, 0.0)]));
}

fn add_fall(graph: &mut Graph, clip: &str) {
    let start = graph.start.clone();
    let state = state_playing(clip, Playback::Looped, [360.0, 0.0]);
    graph.states.insert(FALL_STATE, state);

    // A binding sends only changes from zero, so `grounded` starts off, for a character that starts in the air.
    graph.parameters.insert(GROUNDED, Parameter::Bool { value: false });
    let rise = Parameter::Float {
        value: 0.0,
        min: -10.0,
        max: 10.0,
    };
    graph.parameters.insert(RISE, rise);

    // The character drops off a ledge, or is thrown upwards.
    for is_airborne in [below(RISE, -AIRBORNE_SPEED), above(RISE, AIRBORNE_SPEED)] {
        connect(graph, &start, FALL_STATE, fade(0.15, [off(GROUNDED), is_airborne]));
    }
}

fn add_landing(graph: &mut Graph, clip: Option<&str>) {
    let start = graph.start.clone();

    // A jump on to higher ground can end before it has begun to fall.
    if graph.states.get(JUMP_STATE).is_some() {
        connect(graph, JUMP_STATE, &start, fade(0.12, [fired(LAND), on(GROUNDED)]));
    }

    let Some(clip) = clip else {
        connect(graph, FALL_STATE, &start, fade(0.12, [on(GROUNDED)]));
        return;
    };
    let state = state_playing(clip, Playback::Once, [360.0, 150.0]);
    graph.states.insert(LAND_STATE, state);

    // Of two transitions that are ready, the earlier fires, so running on comes before the landing.
    if graph.parameters.get(SPEED).is_some() {
        let is_running = above(SPEED, RUN_ON_SPEED);
        connect(
            graph,
            FALL_STATE,
            &start,
            fade(0.12, [on(GROUNDED), is_running.clone()]),
        );
        connect(graph, LAND_STATE, &start, fade(0.12, [is_running]));
    }
    connect(graph, FALL_STATE, LAND_STATE, fade(0.05, [on(GROUNDED)]));
    connect(graph, LAND_STATE, &start, with!(Transition { exit_time: Some(0.65) }));
}
