//! The scenes that show presets which are opened alone.

use feelwright_params::{FileRef, Param, ParamPath};
use feelwright_runtime::animation::Graph;
use feelwright_runtime::particles::{Effect, Mount};
use feelwright_runtime::physics::{Body, BodyKind, Shape};
use feelwright_runtime::{Character, Heap, Loader, Pattern, Preset, PresetKind, Scene};

use crate::document::templates;
use crate::io::{paths, store};
use crate::util::with;

/// The scene, and where in it the preset is.
pub fn scene(preset: &Preset, loader: &mut Loader) -> Option<(Scene, ParamPath)> {
    // The suffix keeps a material called "ground" apart from the stage's.
    let (mut scene, name, value) = (templates::floor_scene(), &paths::file_name(&preset.file), &preset.value);
    let crate_shape = Shape::Box { size: [0.5; 3] };
    let root = match preset.kind {
        PresetKind::Solver => {
            scene.physics = Param::from_value(value)?;
            let (body, tower) = (
                with!(Body {
                    shape: crate_shape,
                    position: [0.0, 0.25, 0.0]
                }),
                Pattern::Pile {
                    width: 1,
                    depth: 1,
                    jitter: 0.0,
                },
            );
            scene.heaps.insert(
                "crate",
                with!(Heap {
                    count: 8,
                    pattern: tower,
                    spacing: [0.5; 3],
                    body: body
                }),
            );
            vec!["physics"]
        }
        PresetKind::Material => {
            scene.materials.insert(name, Param::from_value(value)?);
            let ball = with!(Body {
                shape: Shape::Sphere { radius: 0.25 },
                material: name.clone(),
                position: [1.5, 2.25, 0.0]
            });
            let (position, velocity) = ([-2.0, 0.25, 0.0], [4.0, 0.0, 0.0]);
            scene.bodies.insert("ball", ball);
            let thrown = with!(Body {
                shape: crate_shape,
                material: name.clone(),
                position: position,
                velocity: velocity
            });
            scene.bodies.insert("crate", thrown);
            vec!["materials", name]
        }
        PresetKind::Effect => {
            scene = showing(name, Param::from_value(value)?);
            vec!["effects", name]
        }
        PresetKind::Emitter => {
            let emitters = [(name, Param::from_value(value)?)].into_iter().collect();
            scene = showing(
                name,
                with!(Effect {
                    position: [0.0, 0.3, 0.0],
                    emitters: emitters
                }),
            );
            vec!["effects", name, "emitters", name]
        }
        PresetKind::Character => {
            scene.characters.insert(name, Param::from_value(value)?);
            vec!["characters", name]
        }
        PresetKind::Graph => {
            let graph = Graph::from_value(value)?;
            let given = Some(graph.preview_model.0.clone()).filter(|file| !file.as_os_str().is_empty());
            let model = given.unwrap_or_else(|| store::MANNEQUIN.into());
            let scale = loader.model(&model).map_or(1.0, |model| templates::scale(&model));
            scene.characters.insert(
                name,
                with!(Character {
                    model: FileRef(model),
                    scale: scale,
                    graph: graph
                }),
            );
            vec!["characters", name, "graph"]
        }
        _ => return Some((Scene::from_value(value)?, ParamPath::default())),
    };
    Some((scene, ParamPath::new(root)))
}

/// An effect on a bare stage. One that emits as it moves is swung round on a turning body.
pub fn showing(name: &str, mut effect: Effect) -> Scene {
    let mut scene = templates::floor_scene();
    if effect.emitters.values().any(|it| it.per_metre > 0.0) && effect.mount == Mount::World {
        let arm = with!(Body {
            kind: BodyKind::Kinematic,
            shape: Shape::Box {
                size: [1.8, 0.015, 0.015]
            },
            position: [0.0, 1.2, 0.0],
            angular_velocity: [0.0, 110.0, -220.0]
        });
        scene.bodies.insert("arm", arm);
        (effect.mount, effect.position) = (Mount::Body { body: "arm".to_owned() }, [0.9, 0.0, 0.0]);
    }
    scene.effects.insert(name, effect);
    scene
}
