//! What a designer starts from: a scene around a model, and a graph guessed from the names of its clips.

use std::path::Path;

use feelwright_params::{Color, Document, FileRef, Memory, Problem};
use feelwright_runtime::animation::{Condition, Graph, Node, NodeKind, Parameter, Sample, State, Transition};
use feelwright_runtime::model::Model;
use feelwright_runtime::physics::{Body, BodyKind, Material, Shape};
use feelwright_runtime::{Binding, Character, Controller, Scene, Signal};

use crate::io::paths;
use crate::io::store::Store;
use crate::util::with;

/// The scene of a starter project.
pub const SCENE: &str = "scene.ron";

/// A project with one character, which refers to the model where it is.
pub fn project(model: &Path) -> Result<Memory, Problem> {
    let mut scene = floor_scene();
    scene.characters.insert(
        paths::file_stem(model),
        character(model, &Model::load(&Store::new(Memory::default()), model)?),
    );
    let mut files = Memory::default();
    files.insert(SCENE, Document::create(SCENE.as_ref(), &scene)?.bytes());
    Ok(files)
}

/// A scene with only a floor.
pub fn floor_scene() -> Scene {
    let mut scene = Scene::default();
    scene.materials.insert(
        "ground",
        with!(Material {
            color: Color([0.27, 0.29, 0.33, 1.0])
        }),
    );
    let shape = Shape::Box {
        size: [200.0, 1.0, 200.0],
    };
    let floor = with!(Body {
        kind: BodyKind::Static,
        shape: shape,
        material: "ground".into(),
        position: [0.0, -0.5, 0.0]
    });
    scene.bodies.insert("floor", floor);
    scene
}

pub fn character(file: &Path, model: &Model) -> Character {
    let clips: Vec<_> = model.rig().clips().names().collect();
    let mut character = with!(Character {
        model: FileRef(file.to_owned()),
        scale: scale(model),
        graph: graph(&clips)
    });
    end_jump_on_landing(&mut character.graph);
    character.controller = controller(&character, model);
    character.ragdoll.limbs = character.fit_limbs(model);
    character
}

/// The clip of a jump seldom lasts as long as the controller's.
fn end_jump_on_landing(graph: &mut Graph) {
    if graph.parameters.get("jump").is_some() {
        graph.parameters.insert("land", Parameter::Trigger { buffer: 0.1 });
        let conditions = vec![Condition::Fired {
            parameter: "land".into(),
        }];
        graph.transitions.insert(
            "Land",
            with!(Transition {
                source: "Jump".into(),
                target: graph.start.clone(),
                conditions: conditions
            }),
        );
    }
}

/// A capsule of the model's height, bound to whichever of the usual parameters its graph has.
fn controller(character: &Character, model: &Model) -> Controller {
    let signals = [
        ("speed", Signal::Speed),
        ("jump", Signal::Jumped),
        ("land", Signal::Landed),
        ("attack", Signal::AttackButton),
    ];
    let signals = signals
        .into_iter()
        .filter(|(name, _)| character.graph.parameters.get(name).is_some());
    let bindings = signals
        .map(|(name, signal)| {
            with!(Binding {
                parameter: name.to_owned(),
                signal: signal
            })
        })
        .collect();
    let height = model
        .rest_bounds()
        .map_or(1.8, |[_, high]| high[1] * character.scale)
        .clamp(0.2, 20.0);
    let [radius, height] = [height / 6.0, height].map(|it| (it * 100.0).round() / 100.0);
    with!(Controller {
        enabled: true,
        radius: radius,
        height: height,
        bindings: bindings
    })
}

/// A power of ten that brings a model made in other units near a person's size.
pub fn scale(model: &Model) -> f32 {
    match model.rest_bounds().map(|[low, high]| high[1] - low[1]) {
        Some(height) if height > 0.0 && !(0.1..10.0).contains(&height) => {
            10_f32.powi((1.5 / height).log10().round().clamp(-6.0, 6.0) as i32)
        }
        _ => 1.0,
    }
}

/// Clip nodes stand this far to the left of what they feed.
const COLUMN: f32 = 250.0;

const IDLE: &[&str] = &["idle", "stand", "survey"];

/// An idle has no footfalls to keep in step, and would drag a walk towards its own slow period.
pub fn clip_node(clip: &str, position: [f32; 2]) -> Node {
    let has = |keys: &[&str]| {
        words(clip)
            .iter()
            .any(|word| keys.iter().any(|key| word.starts_with(key)))
    };
    let looped =
        has(&["idle", "loop"]) || !has(&["jump", "land", "attack", "punch", "hit", "hurt", "roll", "death", "die"]);
    let sync = looped && !has(IDLE);
    with!(Node {
        position: position,
        kind: NodeKind::Clip {
            clip: clip.to_owned(),
            looped,
            speed: 1.0,
            sync
        }
    })
}

/// A state that plays one clip.
pub fn clip_state(clip: &str, position: [f32; 2]) -> State {
    let nodes = [(clip, clip_node(clip, [-COLUMN, 0.0]))].into_iter().collect();
    with!(State {
        position: position,
        output: clip.to_owned(),
        nodes: nodes
    })
}

fn graph(clips: &[&str]) -> Graph {
    let mut graph = Graph::default();
    let gaits = [(IDLE, 0.0), (&["walk"], 1.4), (&["run", "jog", "sprint"], 4.0)];
    let gaits: Vec<_> = gaits
        .into_iter()
        .filter_map(|(keys, speed)| Some((best(clips, keys)?, speed)))
        .collect();
    let home = match (&gaits[..], clips.first()) {
        ([(_, slowest), .., (_, fastest)], _) => {
            let value = 1.4_f32.clamp(*slowest, *fastest);
            graph.parameters.insert(
                "speed",
                Parameter::Float {
                    value,
                    min: 0.0,
                    max: *fastest,
                },
            );
            graph.states.insert("Locomotion", locomotion(&gaits));
            "Locomotion"
        }
        ([(only, _)], _) | ([], Some(only)) => {
            graph.states.insert(*only, clip_state(only, [0.0; 2]));
            only
        }
        ([], None) => return graph,
    };
    graph.start = home.to_owned();
    let actions = [
        ("Jump", &["jump"][..]),
        ("Attack", &["attack", "punch"]),
        ("Hit", &["hit", "hurt"]),
    ];
    let actions = actions
        .into_iter()
        .filter_map(|(name, keys)| Some((name, best(clips, keys)?)));
    let places = [[300.0, 0.0], [-300.0, 0.0], [0.0, 130.0]];
    for ((name, clip), position) in actions
        .filter(|(name, clip)| *name != home && *clip != home)
        .zip(places)
    {
        let (mut state, trigger) = (clip_state(clip, position), name.to_lowercase());
        if let Some(NodeKind::Clip { looped, .. }) = state.nodes.get_mut(clip).map(|node| &mut node.kind) {
            *looped = false;
        }
        graph.states.insert(name, state);
        graph.parameters.insert(&trigger, Parameter::Trigger { buffer: 0.1 });
        let conditions = vec![Condition::Fired { parameter: trigger }];
        let there = with!(Transition {
            source: home.into(),
            target: name.into(),
            duration: 0.1,
            conditions: conditions
        });
        graph.transitions.insert(format!("{home} to {name}"), there);
        let back = with!(Transition {
            source: name.into(),
            target: home.into(),
            exit_time: Some(0.85)
        });
        graph.transitions.insert(format!("{name} to {home}"), back);
    }
    graph
}

fn locomotion(gaits: &[(&str, f32)]) -> State {
    let mut state = with!(State {
        output: "By speed".to_owned()
    });
    for (row, (clip, _)) in (-1_i8..).zip(gaits) {
        state
            .nodes
            .insert(*clip, clip_node(clip, [-2.0 * COLUMN, f32::from(row) * 80.0]));
    }
    let samples = gaits
        .iter()
        .map(|(clip, speed)| {
            with!(Sample {
                node: (*clip).to_owned(),
                at: *speed
            })
        })
        .collect();
    let kind = NodeKind::Space1d {
        parameter: "speed".to_owned(),
        samples,
    };
    state.nodes.insert(
        &state.output,
        with!(Node {
            position: [-COLUMN, -40.0],
            kind: kind
        }),
    );
    state
}

/// The clip that is most plainly about one of some words, earlier words first.
fn best<'a>(clips: &[&'a str], keys: &[&str]) -> Option<&'a str> {
    const VARIANTS: &[&str] = &[
        "back", "left", "right", "strafe", "crouch", "turn", "start", "stop", "land", "end", "up", "swim", "sit",
        "lie", "air", "block", "idle", "walk", "run", "jump", "attack", "hit",
    ];
    let score = |clip: &str| {
        let words = words(clip);
        let key = keys
            .iter()
            .position(|key| words.iter().any(|word| word.starts_with(key)))?;
        let odd = |word: &&String| !word.starts_with(keys[key]) && VARIANTS.iter().any(|it| word.starts_with(it));
        Some((words.iter().filter(odd).count(), key, words.len()))
    };
    clips
        .iter()
        .filter_map(|clip| Some((score(clip)?, *clip)))
        .min_by_key(|(score, _)| *score)
        .map(|(_, clip)| clip)
}

/// The words of a name such as `Armature|FastRun_02`, in lower case.
fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut after_lower) = (String::new(), false);
    for letter in name.chars() {
        spaced.extend((after_lower && letter.is_uppercase()).then_some(' '));
        spaced.extend(if letter.is_alphabetic() { letter } else { ' ' }.to_lowercase());
        after_lower = letter.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clips_of(graph: &Graph, state: &str) -> Vec<String> {
        graph
            .states
            .get(state)
            .unwrap()
            .nodes
            .names()
            .filter(|it| *it != "By speed")
            .map(str::to_owned)
            .collect()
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
        let graph = graph(&clips);
        assert_eq!(clips_of(&graph, "Locomotion"), ["Idle", "Walking_A", "Rig|FastRun"]);
        assert_eq!(clips_of(&graph, "Jump"), ["Jump_Full"]);
        assert_eq!(graph.parameters.names().collect::<Vec<_>>(), ["speed", "jump"]);
    }

    #[test]
    fn names_that_say_nothing_play_the_first_clip() {
        assert_eq!(clips_of(&graph(&["Take 001", "Take 002"]), "Take 001"), ["Take 001"]);
        assert_eq!(graph(&[]), Graph::default());
    }
}
