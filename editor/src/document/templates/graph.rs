//! A starter animation graph, made from whichever of the usual clips a model has.

use feelwright_runtime::animation::{Graph, Node, NodeKind, Parameter, Rig, Sample, State, Transition};

use super::air_states::{self, LAND_STATE};
use super::clip_motion::ClipMotion;
use super::clip_names::{self, best_match};
use super::move_states::{self, CROUCH_STATE, STRAFE_STATE};
use super::wiring::{Playback, connect, fade, fired};
use crate::util::with;

// The names of the graph's parameters, which the controller is bound to.
pub const SPEED: &str = "speed";
pub const ATTACK: &str = "attack";

const LOCOMOTION_STATE: &str = "Locomotion";
const BLEND_NODE: &str = "By speed";
/// The cut of a walk that stands in for an idle.
const STANDING_CLIP: &str = "Standing";

/// The usual speeds of a person's walk, run and sprint, in metres a second.
pub const WALK_SPEED: f32 = 1.4;
pub const RUN_SPEED: f32 = 4.0;
const SPRINT_SPEED: f32 = 7.0;

/// How long a trigger waits for a transition to use it, in seconds.
pub const TRIGGER_BUFFER: f32 = 0.1;

/// A clip travels along an axis if its heading has more than this share on it.
const LEAST_HEADING_SHARE: f32 = 0.2;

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
        position: [0.0, 150.0],
    },
    OneShot {
        state: "Hit",
        trigger: "hit",
        keywords: &["hit", "hurt"],
        position: [0.0, -150.0],
    },
];

/// A clip of a blend by speed, and the speed at which it plays alone.
pub struct Gait<'a> {
    pub clip: &'a str,
    pub speed: f32,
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

/// A graph with a start state, a fall, and a state for each action that one of a rig's clips seems to show.
pub fn for_rig(rig: &Rig) -> Graph {
    let clips = rig.clips();
    let motion_of = |name: &str| {
        let motion = clips.get(name).map(|clip| ClipMotion::measure(rig.skeleton(), clip));
        motion.unwrap_or_default()
    };
    let names: Vec<_> = clips.names().collect();
    let mut graph = from_clips(&names, motion_of);

    // A person who only has a motion capture to play must stay in the capsule, wherever the actor wandered.
    let only_clip = graph.start.clone();
    if find_gaits(&names).is_empty() && rig.humanoid().has_legs() && motion_of(&only_clip).roams {
        let mut settings = graph.clips.get(&only_clip).cloned().unwrap_or_default();
        settings.root_motion.x = true;
        settings.root_motion.z = true;
        settings.root_motion.in_place = true;
        graph.clips.insert(only_clip, settings);
    }
    graph
}

/// Whether a starter graph holds a pose of its walk, for want of an idle.
pub fn lacks_idle(graph: &Graph) -> bool {
    let standing = graph.clips.get(STANDING_CLIP);
    standing.is_some_and(|clip| !clip.source.is_empty())
}

fn from_clips(clips: &[&str], motion_of: impl Fn(&str) -> ClipMotion) -> Graph {
    let mut graph = Graph::default();
    let mut gaits = find_gaits(clips);

    // With no idle, the character would walk on the spot. It holds the top of its stride instead, with its feet together.
    if let [slowest, ..] = gaits.as_slice()
        && slowest.speed > 0.0
        && let Some(cut) = air_states::held_pose(slowest.clip, motion_of(slowest.clip))
    {
        graph.clips.insert(STANDING_CLIP, cut);
        let standing = Gait {
            clip: STANDING_CLIP,
            speed: 0.0,
        };
        gaits.insert(0, standing);
    }

    let first_moving = || {
        clips
            .iter()
            .find(|clip| !motion_of(clip).is_still)
            .or(clips.first())
            .copied()
    };
    let Some(fastest_gait) = gaits.last().map(|gait| gait.clip).or_else(first_moving) else {
        return graph;
    };
    let start = add_start_state(&mut graph, &gaits, fastest_gait);
    graph.start = start.to_owned();

    air_states::add(&mut graph, clips, fastest_gait, &motion_of);
    move_states::add(&mut graph, clips, &gaits, &motion_of);
    if !gaits.is_empty() {
        play_in_place(&mut graph, &motion_of);
    }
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

/// Takes the travel out of the clips that the base layer plays. The controller moves the character, and a clip that
/// travelled too would run ahead of the capsule and jump back. Mixamo's do, unless they are downloaded "In Place".
fn play_in_place(graph: &mut Graph, motion_of: impl Fn(&str) -> ClipMotion) {
    for node in graph.states.values().flat_map(|state| state.nodes.values()) {
        let NodeKind::Clip { clip, .. } = &node.kind else {
            continue;
        };
        let mut settings = graph.clips.get(clip).cloned().unwrap_or_default();
        let motion = motion_of(if settings.source.is_empty() {
            clip
        } else {
            &settings.source
        });

        // The sway across the direction of travel stays in the pose.
        if motion.travels {
            settings.root_motion.x = motion.heading.x.abs() > LEAST_HEADING_SHARE;
            settings.root_motion.z = motion.heading.y.abs() > LEAST_HEADING_SHARE;
            settings.root_motion.in_place = true;
            graph.clips.insert(clip, settings);
        }
    }
}

/// The clips for standing, walking, running and sprinting that a model has, from the slowest.
fn find_gaits<'a>(clips: &[&'a str]) -> Vec<Gait<'a>> {
    // "Jump_Idle" and "Standard Walk" are no idles, even if there is no other.
    let still_clips = clip_names::without(clips, &["jump", "fall", "walk", "run"]);
    let usual_gaits = [
        (&still_clips[..], clip_names::IDLE, 0.0),
        (clips, &["walk"], WALK_SPEED),
        (clips, &["run", "jog", "sprint"], RUN_SPEED),
        (clips, &["sprint"], SPRINT_SPEED),
    ];
    let find_gait = |(candidates, keywords, speed)| {
        Some(Gait {
            clip: best_match(candidates, keywords)?,
            speed,
        })
    };

    // A model with no other run has its sprint at the speed of a run.
    let mut gaits: Vec<_> = usual_gaits.into_iter().filter_map(find_gait).collect();
    gaits.dedup_by_key(|gait| gait.clip);
    gaits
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
        graph.states.insert(LOCOMOTION_STATE, speed_blend(gaits));
        return LOCOMOTION_STATE;
    }

    graph.states.insert(only_clip, clip_state(only_clip, [0.0; 2]));
    only_clip
}

/// A one-dimensional blend space of the gaits, by speed.
pub fn speed_blend(gaits: &[Gait]) -> State {
    let to_sample = |gait: &Gait| {
        with!(Sample {
            node: gait.clip.to_owned(),
            at: gait.speed
        })
    };
    let blend = NodeKind::Space1d {
        parameter: SPEED.to_owned(),
        samples: gaits.iter().map(to_sample).collect(),
    };
    blend_state(BLEND_NODE, blend)
}

/// A state that plays a blend, whose inputs are named after the clips that they play.
pub fn blend_state(name: &str, blend: NodeKind) -> State {
    let mut state = with!(State {
        output: name.to_owned()
    });
    for (row, clip) in (-1_i8..).zip(blend.inputs()) {
        let position = [-2.0 * COLUMN_WIDTH, f32::from(row) * 80.0];
        state.nodes.insert(clip, clip_node(clip, position));
    }

    let node = with!(Node {
        position: [-COLUMN_WIDTH, -40.0],
        kind: blend
    });
    state.nodes.insert(name, node);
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

    // A landing, a crouch or a strafe must not swallow a press.
    for source in [LAND_STATE, CROUCH_STATE, STRAFE_STATE] {
        if action.trigger == ATTACK && source != start && graph.states.get(source).is_some() {
            connect(graph, source, action.state, enter.clone());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The graph for some clips, each of which crouches at 0.2 s and peaks at 0.5 s.
    fn from_clips(clips: &[&str]) -> Graph {
        let motion = ClipMotion {
            crouch: 0.2,
            apex: 0.5,
            duration: 1.0,
            travels: true,
            heading: glam::Vec2::Y,
            ..ClipMotion::default()
        };
        super::from_clips(clips, |_| motion)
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
    fn the_name_of_a_clips_file_says_nothing_about_the_clip() {
        let graph = from_clips(&["Standard jumps/Walk", "Standard jumps/Idle", "Standard jumps/Wave"]);

        assert_eq!(
            clips_of(&graph, "Locomotion"),
            ["Standard jumps/Idle", "Standard jumps/Walk"]
        );
        assert!(graph.states.get("Jump").is_none());
    }

    #[test]
    fn with_no_idle_a_pose_of_the_walk_is_held() {
        let graph = from_clips(&["Jump_Idle", "Walking_A", "Running_A"]);

        assert_eq!(clips_of(&graph, "Locomotion"), ["Standing", "Walking_A", "Running_A"]);
        assert_eq!(graph.clips.get("Standing").unwrap().source, "Walking_A");
    }

    #[test]
    fn a_gait_that_travels_is_played_in_place_and_keeps_its_sway() {
        let graph = from_clips(&["Idle", "Walking"]);

        let root_motion = &graph.clips.get("Walking").unwrap().root_motion;
        assert_eq!(
            [root_motion.x, root_motion.z, root_motion.in_place],
            [false, true, true]
        );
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
    fn crouches_and_dodges_are_found_under_their_usual_names() {
        let graph = from_clips(&[
            "Idle_Loop",
            "Jog_Fwd_Loop",
            "Crouch_Fwd_Loop",
            "Crouch_Idle_Loop",
            "Dodge_Backward",
            "Dodge_Forward",
        ]);

        assert_eq!(clips_of(&graph, "Crouch"), ["Crouch_Idle_Loop", "Crouch_Fwd_Loop"]);
        let moves = &graph.layers.get("Moves").unwrap().states;
        assert_eq!(moves.names().collect::<Vec<_>>(), ["No move", "Dash"]);
        assert_eq!(moves.get("Dash").unwrap().output, "Dodge_Forward");
        assert!(
            graph.clips.get("Dodge_Forward").unwrap().root_motion.z,
            "the dodge would leave its capsule"
        );
    }

    #[test]
    fn blows_and_get_ups_play_once() {
        for clip in ["Jab", "Uppercut", "GetUpFront", "Getting Up"] {
            assert!(!clip_names::is_looped(clip), "{clip} is looped");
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
    fn a_clip_that_moves_is_preferred_to_an_empty_take() {
        let motion_of = |clip: &str| ClipMotion {
            is_still: clip == "Take 001",
            ..ClipMotion::default()
        };
        assert_eq!(super::from_clips(&["Take 001", "01_01"], motion_of).start, "01_01");
    }

    #[test]
    fn a_lone_walk_can_stand_still() {
        assert_eq!(clips_of(&from_clips(&["walk"]), "Locomotion"), ["Standing", "walk"]);
    }

    #[test]
    fn a_model_with_no_clips_gets_an_empty_graph() {
        assert_eq!(from_clips(&[]), Graph::default());
    }
}
