//! A starter animation graph, made from whichever of the usual clips a model has.

use feelwright_runtime::animation::{Condition, Graph, Node, NodeKind, Parameter, Sample, State, Transition};

use super::clip_names::{self, best_match};
use crate::util::with;

// The names of the graph's parameters, which the controller is bound to.
pub const SPEED: &str = "speed";
pub const JUMP: &str = "jump";
pub const LAND: &str = "land";
pub const ATTACK: &str = "attack";

const LOCOMOTION_STATE: &str = "Locomotion";
const BLEND_NODE: &str = "By speed";

/// The usual speeds of a person's walk and run, in metres a second.
const WALK_SPEED: f32 = 1.4;
const RUN_SPEED: f32 = 4.0;

/// How long a trigger waits for a transition to use it, in seconds.
const TRIGGER_BUFFER: f32 = 0.1;

/// On the canvas, a node stands this far to the left of what it feeds.
const COLUMN_WIDTH: f32 = 250.0;

/// A state that a trigger starts, and that plays its clip once.
struct OneShot {
    state: &'static str,
    trigger: &'static str,
    keywords: &'static [&'static str],
}

const JUMP_ACTION: OneShot = OneShot {
    state: "Jump",
    trigger: JUMP,
    keywords: &["jump"],
};
const ACTIONS: [OneShot; 3] = [
    JUMP_ACTION,
    OneShot {
        state: "Attack",
        trigger: ATTACK,
        keywords: &["attack", "punch"],
    },
    OneShot {
        state: "Hit",
        trigger: "hit",
        keywords: &["hit", "hurt"],
    },
];

/// Where on the canvas the first, second and third of those states go.
const ACTION_POSITIONS: [[f32; 2]; 3] = [[300.0, 0.0], [-300.0, 0.0], [0.0, 130.0]];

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

/// A graph with a start state, and a state for each action that one of the clips seems to show.
pub fn from_clips(clips: &[&str]) -> Graph {
    let mut graph = Graph::default();
    let Some(start) = add_start_state(&mut graph, clips) else {
        return graph;
    };
    graph.start = start.to_owned();

    let found = ACTIONS
        .iter()
        .filter_map(|action| Some((action, best_match(clips, action.keywords)?)));
    let distinct = found.filter(|(action, clip)| action.state != start && *clip != start);
    for ((action, clip), position) in distinct.zip(ACTION_POSITIONS) {
        add_action(&mut graph, action, clip, position);
    }
    graph
}

/// Adds a blend of the gaits if there are several, and otherwise one clip. Returns the state's name.
fn add_start_state<'a>(graph: &mut Graph, clips: &[&'a str]) -> Option<&'a str> {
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
    let gaits: Vec<_> = usual_gaits.into_iter().filter_map(find_gait).collect();

    if let [slowest, .., fastest] = &gaits[..] {
        let value = WALK_SPEED.clamp(slowest.speed, fastest.speed);
        graph.parameters.insert(
            SPEED,
            Parameter::Float {
                value,
                min: 0.0,
                max: fastest.speed,
            },
        );
        graph.states.insert(LOCOMOTION_STATE, locomotion_state(&gaits));
        return Some(LOCOMOTION_STATE);
    }

    let clip = match gaits.first() {
        Some(gait) => gait.clip,
        None => clips.first()?,
    };
    graph.states.insert(clip, clip_state(clip, [0.0; 2]));
    Some(clip)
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
fn add_action(graph: &mut Graph, action: &OneShot, clip: &str, position: [f32; 2]) {
    let mut state = clip_state(clip, position);
    if let Some(node) = state.nodes.get_mut(clip)
        && let NodeKind::Clip { looped, .. } = &mut node.kind
    {
        *looped = false;
    }
    graph.states.insert(action.state, state);
    graph
        .parameters
        .insert(action.trigger, Parameter::Trigger { buffer: TRIGGER_BUFFER });

    // It is entered quickly, so that it answers the press, and is left shortly before its clip ends.
    let start = graph.start.clone();
    let name = action.state;
    let conditions = vec![Condition::Fired {
        parameter: action.trigger.to_owned(),
    }];
    let enter = with!(Transition {
        source: start.clone(),
        target: name.into(),
        duration: 0.1,
        conditions: conditions
    });
    let leave = with!(Transition {
        source: name.into(),
        target: start.clone(),
        exit_time: Some(0.85)
    });
    graph.transitions.insert(format!("{start} to {name}"), enter);
    graph.transitions.insert(format!("{name} to {start}"), leave);
}

/// Makes landing end the jump's state, since a jump's clip seldom lasts as long as the controller's jump.
pub fn end_jump_on_landing(graph: &mut Graph) {
    if graph.parameters.get(JUMP).is_none() {
        return;
    }
    let conditions = vec![Condition::Fired { parameter: LAND.into() }];
    let landing = with!(Transition {
        source: JUMP_ACTION.state.into(),
        target: graph.start.clone(),
        conditions: conditions
    });
    graph
        .parameters
        .insert(LAND, Parameter::Trigger { buffer: TRIGGER_BUFFER });
    graph.transitions.insert("Land", landing);
}

#[cfg(test)]
mod tests {
    use super::*;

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
        assert_eq!(graph.parameters.names().collect::<Vec<_>>(), ["speed", "jump"]);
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
