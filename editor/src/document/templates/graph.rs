//! A starter animation graph, made from whichever of the usual clips a model has.

use feelwright_runtime::animation::{Graph, Node, NodeKind, Parameter, Sample, State, Transition};
use feelwright_runtime::model::Model;

use super::air_states::{self, LAND_STATE};
use super::clip_names::{self, best_match};
use super::clip_timing::LeapTiming;
use super::wiring::{Playback, connect, fade, fired};
use crate::util::with;

// The names of the graph's parameters, which the controller is bound to.
pub const SPEED: &str = "speed";
pub const ATTACK: &str = "attack";

const LOCOMOTION_STATE: &str = "Locomotion";
const BLEND_NODE: &str = "By speed";

/// The usual speeds of a person's walk and run, in metres a second.
const WALK_SPEED: f32 = 1.4;
const RUN_SPEED: f32 = 4.0;

/// How long a trigger waits for a transition to use it, in seconds.
pub const TRIGGER_BUFFER: f32 = 0.1;

/// On the canvas, a node stands this far to the left of what it feeds.
const COLUMN_WIDTH: f32 = 250.0;

/// A state that a trigger starts, and that plays its clip once.
struct OneShot {
    state: &'static str,
    trigger: &'static str,
    keywords: &'static [&'static str],
    /// Where the state goes on the canvas.
    position: [f32; 2],
}

const ACTIONS: [OneShot; 2] = [
    OneShot {
        state: "Attack",
        trigger: ATTACK,
        keywords: &["attack", "punch"],
        position: [0.0, 130.0],
    },
    OneShot {
        state: "Hit",
        trigger: "hit",
        keywords: &["hit", "hurt"],
        position: [-300.0, 130.0],
    },
];

/// A clip of the locomotion blend, and the speed at which it plays alone.
struct Gait<'a> {
    clip: &'a str,
    speed: f32,
}

/// A node that plays a clip, looped unless its name says otherwise.
pub fn clip_node(clip: &str, position: [f32; 2]) -> Node {
    // An idle has no footfalls to keep in step, and would drag a walk towards its own slow period.
    let looped = clip_names::is_looped(clip);
    let sync = looped && !clip_names::is_idle(clip);
    let kind = NodeKind::Clip {
        clip: clip.to_owned(),
        looped,
        speed: 1.0,
        sync,
    };
    with!(Node {
        position: position,
        kind: kind
    })
}

/// A state that plays one clip.
pub fn clip_state(clip: &str, position: [f32; 2]) -> State {
    let mut state = with!(State {
        position: position,
        output: clip.to_owned()
    });
    state.nodes.insert(clip, clip_node(clip, [-COLUMN_WIDTH, 0.0]));
    state
}

/// A state that plays one clip in a given way, whatever its name says.
pub fn state_playing(clip: &str, playback: Playback, position: [f32; 2]) -> State {
    let mut state = clip_state(clip, position);
    if let Some(node) = state.nodes.get_mut(clip)
        && let NodeKind::Clip { looped, .. } = &mut node.kind
    {
        *looped = playback == Playback::Looped;
    }
    state
}

/// A graph with a start state, a fall, and a state for each action that one of the model's clips seems to show.
pub fn for_model(model: &Model) -> Graph {
    let clips = model.rig().clips();
    let timing_of = |name: &str| {
        let timing = clips.get(name).map(|clip| LeapTiming::measure(model, clip));
        timing.unwrap_or_default()
    };
    from_clips(&clips.names().collect::<Vec<_>>(), timing_of)
}

fn from_clips(clips: &[&str], timing_of: impl Fn(&str) -> LeapTiming) -> Graph {
    let mut graph = Graph::default();
    let gaits = find_gaits(clips);
    let Some(fastest_gait) = gaits.last().map(|gait| gait.clip).or(clips.first().copied()) else {
        return graph;
    };
    let start = add_start_state(&mut graph, &gaits, fastest_gait);
    graph.start = start.to_owned();

    air_states::add(&mut graph, clips, fastest_gait, timing_of);
    for action in &ACTIONS {
        if let Some(clip) = best_match(clips, action.keywords)
            && action.state != start
            && clip != start
        {
            add_action(&mut graph, action, clip);
        }
    }
    graph
}

/// The clips for standing, walking and running that a model has, from the slowest.
fn find_gaits<'a>(clips: &[&'a str]) -> Vec<Gait<'a>> {
    let usual_gaits = [
        (clip_names::IDLE, 0.0),
        (&["walk"], WALK_SPEED),
        (&["run", "jog", "sprint"], RUN_SPEED),
    ];
    let find_gait = |(keywords, speed)| {
        Some(Gait {
            clip: best_match(clips, keywords)?,
            speed,
        })
    };
    usual_gaits.into_iter().filter_map(find_gait).collect()
}

/// Adds a blend of the gaits if there are several, and otherwise `only_clip`. Returns the state's name.
fn add_start_state<'a>(graph: &mut Graph, gaits: &[Gait], only_clip: &'a str) -> &'a str {
    if let [slowest, .., fastest] = gaits {
        let value = WALK_SPEED.clamp(slowest.speed, fastest.speed);
        graph.parameters.insert(
            SPEED,
            Parameter::Float {
                value,
                min: 0.0,
                max: fastest.speed,
            },
        );
        graph.states.insert(LOCOMOTION_STATE, locomotion_state(gaits));
        return LOCOMOTION_STATE;
    }

    graph.states.insert(only_clip, clip_state(only_clip, [0.0; 2]));
    only_clip
}

/// A one-dimensional blend space of the gaits, by speed.
fn locomotion_state(gaits: &[Gait]) -> State {
    let mut state = with!(State {
        output: BLEND_NODE.to_owned()
    });
    let mut samples = Vec::new();
    for (row, gait) in (-1_i8..).zip(gaits) {
        state.nodes.insert(
            gait.clip,
            clip_node(gait.clip, [-2.0 * COLUMN_WIDTH, f32::from(row) * 80.0]),
        );
        samples.push(with!(Sample {
            node: gait.clip.to_owned(),
            at: gait.speed
        }));
    }

    let kind = NodeKind::Space1d {
        parameter: SPEED.to_owned(),
        samples,
    };
    state.nodes.insert(
        BLEND_NODE,
        with!(Node {
            position: [-COLUMN_WIDTH, -40.0],
            kind: kind
        }),
    );
    state
}

/// Adds an action's state and trigger, and the transitions from the start state and back.
fn add_action(graph: &mut Graph, action: &OneShot, clip: &str) {
    let state = state_playing(clip, Playback::Once, action.position);
    graph.states.insert(action.state, state);
    graph
        .parameters
        .insert(action.trigger, Parameter::Trigger { buffer: TRIGGER_BUFFER });

    // It is entered quickly, so that it answers the press, and is left shortly before its clip ends.
    let start = graph.start.clone();
    let enter = fade(0.1, [fired(action.trigger)]);
    connect(graph, &start, action.state, enter.clone());
    connect(graph, action.state, &start, with!(Transition { exit_time: Some(0.85) }));

    // A landing is only for show, and must not swallow a press.
    if action.trigger == ATTACK && start != LAND_STATE && graph.states.get(LAND_STATE).is_some() {
        connect(graph, LAND_STATE, action.state, enter);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The graph for some clips, each of which crouches at 0.2 s and peaks at 0.5 s.
    fn from_clips(clips: &[&str]) -> Graph {
        let timing = LeapTiming {
            crouch: 0.2,
            apex: 0.5,
            duration: 1.0,
        };
        super::from_clips(clips, |_| timing)
    }

    fn clips_of<'a>(graph: &'a Graph, state: &str) -> Vec<&'a str> {
        let nodes = graph.states.get(state).unwrap().nodes.names();
        nodes.filter(|node| *node != BLEND_NODE).collect()
    }

    #[test]
    fn the_plainest_clips_are_chosen() {
        let clips = [
            "Sword_Idle",
            "Jump_Idle",
            "Idle",
            "Walking_Backwards",
            "Walking_A",
            "Rig|FastRun",
            "RunJump",
            "Jump_Full",
        ];

        let graph = from_clips(&clips);

        assert_eq!(clips_of(&graph, "Locomotion"), ["Idle", "Walking_A", "Rig|FastRun"]);
        assert_eq!(clips_of(&graph, "Jump"), ["Jump_Full"]);
        assert_eq!(clips_of(&graph, "Fall"), ["Jump_Idle"]);
        let parameters: Vec<_> = graph.parameters.names().collect();
        assert_eq!(parameters, ["speed", "jump", "land", "grounded", "rise"]);
    }

    #[test]
    fn a_jump_in_three_parts_is_preferred_to_a_whole_one() {
        for [start, airborne, land] in [
            ["Jump_Start", "Jump_Idle", "Jump_Land"],
            ["Jump_Start", "Jump_Loop", "Jump_Land"],
            ["Jumping Up", "Falling Idle", "Falling To Landing"],
        ] {
            let graph = from_clips(&["Idle", "Jump_Full", "Falling Death", land, airborne, start]);

            let played = ["Jump", "Fall", "Land"].map(|state| clips_of(&graph, state)[0]);
            assert_eq!(played, [start, airborne, land]);
        }
    }

    #[test]
    fn with_no_clip_of_a_fall_the_top_of_the_jump_or_of_the_fastest_gait_is_held() {
        for (clips, source) in [(["Idle", "Run", "Jump"], "Jump"), (["Idle", "Run", "Walk"], "Run")] {
            let graph = from_clips(&clips);

            let cut = graph.clips.get(clips_of(&graph, "Fall")[0]).unwrap();
            assert_eq!(cut.source, source);
            assert_eq!(cut.trim, Some(feelwright_params::Span(0.5, 0.501)));
        }
    }

    #[test]
    fn names_that_say_nothing_play_the_first_clip() {
        assert_eq!(
            clips_of(&from_clips(&["Take 001", "Take 002"]), "Take 001"),
            ["Take 001"]
        );
    }

    #[test]
    fn a_model_with_no_clips_gets_an_empty_graph() {
        assert_eq!(from_clips(&[]), Graph::default());
    }
}
