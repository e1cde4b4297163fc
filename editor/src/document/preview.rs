//! The scenes that show presets which are opened alone.

use feelwright_params::{FileRef, Param, ParamPath, Value};
use feelwright_runtime::animation::Graph;
use feelwright_runtime::particles::{Effect, Emitter, Mount, RenderMode};
use feelwright_runtime::physics::{Body, BodyKind, Mask, Material, Shape, Solver};
use feelwright_runtime::{Character, FollowCamera, Heap, Layer, Loader, Pattern, Preset, PresetKind, Scene};

use super::{ItemKind, templates};
use crate::io::{paths, source};
use crate::util::with;

const CRATE: Shape = Shape::Box { size: [0.5; 3] };

/// The scene that shows a preset, and where in that scene the preset is. A scene shows itself.
pub(super) fn scene_for(preset: &Preset, loader: &mut Loader) -> Option<(Scene, ParamPath)> {
    // The name keeps its `.ron`, so that a material called "ground" stays apart from the floor's.
    let name = &paths::file_name(&preset.file);
    let value = &preset.value;

    Some(match preset.kind {
        PresetKind::Solver => (solver_scene(Solver::from_value(value)?), ItemKind::Solver.slot()),
        PresetKind::Material => (
            material_scene(name, Material::from_value(value)?),
            ItemKind::Material.path(name),
        ),
        PresetKind::Effect => (
            effect_scene(name, Effect::from_value(value)?),
            ItemKind::Effect.path(name),
        ),
        PresetKind::Emitter => {
            let root = ItemKind::Emitter.path_in(&ItemKind::Effect.path(name), name);
            (emitter_scene(name, Emitter::from_value(value)?), root)
        }
        PresetKind::Character => (
            character_scene(name, Character::from_value(value)?),
            ItemKind::Character.path(name),
        ),
        PresetKind::Camera => (
            camera_scene(FollowCamera::from_value(value)?, loader),
            ItemKind::Camera.slot(),
        ),
        PresetKind::Graph => {
            let character = character_for(Graph::from_value(value)?, loader);
            (
                character_scene(name, character),
                ItemKind::Graph.slot_in(&ItemKind::Character.path(name)),
            )
        }
        _ => (Scene::from_value(value)?, ParamPath::default()),
    })
}

/// The values of the scene that [`scene_for`] gave. A scene's own are used as they were read, so that its takes keep
/// the form that they have in their files, and a long one is not packed again.
pub(super) fn scene_value(preset: &Preset, scene: &Scene) -> Value {
    if preset.kind == PresetKind::Scene {
        preset.value.clone()
    } else {
        scene.to_value()
    }
}

/// A tower of crates, which shows how well a solver holds a stack.
fn solver_scene(solver: Solver) -> Scene {
    let body = with!(Body {
        shape: CRATE,
        position: [0.0, 0.25, 0.0]
    });
    let pattern = Pattern::Pile {
        width: 1,
        depth: 1,
        jitter: 0.0,
    };
    let tower = with!(Heap {
        count: 8,
        pattern: pattern,
        spacing: [0.5; 3],
        body: body
    });

    let mut scene = templates::floor_scene();
    scene.physics = solver;
    scene.heaps.insert("crate", tower);
    scene
}

/// A dropped ball, which shows a material's restitution, and a sliding crate, which shows its friction.
fn material_scene(name: &str, material: Material) -> Scene {
    let ball = with!(Body {
        shape: Shape::Sphere { radius: 0.25 },
        material: name.to_owned(),
        position: [1.5, 2.25, 0.0]
    });
    let sliding_crate = with!(Body {
        shape: CRATE,
        material: name.to_owned(),
        position: [-2.0, 0.25, 0.0],
        velocity: [4.0, 0.0, 0.0]
    });

    let mut scene = templates::floor_scene();
    scene.materials.insert(name, material);
    scene.bodies.insert("ball", ball);
    scene.bodies.insert("crate", sliding_crate);
    scene
}

/// An effect on a bare floor.
pub fn effect_scene(name: &str, mut effect: Effect) -> Scene {
    let mut scene = templates::floor_scene();

    // An effect that emits as it moves would show nothing at rest, so it rides on the end of a turning arm.
    let emits_by_distance = effect.emitters.values().any(|emitter| emitter.per_metre > 0.0);
    let has_blade = effect
        .emitters
        .values()
        .any(|emitter| emitter.form == RenderMode::Blade);
    if (emits_by_distance || has_blade) && effect.mount == Mount::World {
        let arm = with!(Body {
            kind: BodyKind::Kinematic,
            shape: Shape::Box {
                size: [1.8, 0.015, 0.015]
            },
            position: [0.0, 1.2, 0.0],
            angular_velocity: [0.0, 110.0, -220.0]
        });
        scene.bodies.insert("arm", arm);
        effect.mount = Mount::Body { body: "arm".to_owned() };
        effect.position = [0.9, 0.0, 0.0];

        // A blade runs along the effect's Y, so that is laid along the arm.
        if has_blade {
            effect.position = [0.0; 3];
            effect.rotation = [0.0, 0.0, -90.0];
        }
    }

    // A scene would have the layers that the emitters name.
    for collision in effect.emitters.values().filter_map(|emitter| emitter.collision.scene()) {
        for layer in collision.mask.listed().iter().filter(|layer| !layer.is_empty()) {
            scene.layers.insert(layer, Layer::default());
        }
    }

    scene.effects.insert(name, effect);
    scene
}

fn emitter_scene(name: &str, emitter: Emitter) -> Scene {
    let mut effect = with!(Effect {
        position: [0.0, 0.3, 0.0]
    });
    effect.emitters = [(name, emitter)].into_iter().collect();
    effect_scene(name, effect)
}

fn character_scene(name: &str, character: Character) -> Scene {
    let mut scene = templates::floor_scene();
    scene.characters.insert(name, character);
    scene
}

/// The mannequin to play, and a wall for the camera to keep out of.
fn camera_scene(camera: FollowCamera, loader: &mut Loader) -> Scene {
    let wall = with!(Body {
        kind: BodyKind::Static,
        shape: Shape::Box { size: [6.0, 3.0, 0.5] },
        position: [0.0, 1.5, -6.0]
    });

    let mut scene = templates::floor_scene();
    scene.bodies.insert("wall", wall);

    // The mannequin takes the name that the camera asks for.
    if let Ok(mannequin) = templates::character(source::MANNEQUIN.as_ref(), loader) {
        let name = if camera.character.is_empty() {
            "mannequin"
        } else {
            &camera.character
        };
        scene.characters.insert(name, mannequin);
    }

    // A scene would have the layers that the camera names.
    if let Mask::Only { layers } | Mask::Except { layers } = &camera.collision.mask {
        for layer in layers.iter().filter(|layer| !layer.is_empty()) {
            scene.layers.insert(layer, Layer::default());
        }
    }
    scene.camera = camera;
    scene
}

/// A character that plays a graph, on the graph's preview model or else on the mannequin.
fn character_for(graph: Graph, loader: &mut Loader) -> Character {
    let preview_model = &graph.preview_model.0;
    let file = if preview_model.as_os_str().is_empty() {
        source::MANNEQUIN.into()
    } else {
        preview_model.clone()
    };
    let scale = loader
        .model(&file)
        .map_or(1.0, |model| templates::fitting_scale(&model));
    with!(Character {
        model: FileRef(file),
        scale: scale,
        graph: graph
    })
}
