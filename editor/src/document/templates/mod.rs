//! What a designer starts from: a scene around a model, with a character that can be played at once.

mod air_states;
mod clip_files;
mod clip_motion;
pub(super) mod clip_names;
mod graph;
mod move_states;
#[cfg(test)]
mod tests;
mod wiring;

use std::path::{Path, PathBuf};

pub use clip_files::with_clip_files;
use feelwright_params::{Color, Document, FileRef, Memory, Named, Problem};
use feelwright_runtime::animation::{ClipFile, Graph};
use feelwright_runtime::model::Model;
use feelwright_runtime::physics::{Body, BodyKind, Material, Shape};
use feelwright_runtime::{Binding, Character, Controller, Forward, Loader, Scene, Signal};
pub use graph::{clip_node, clip_state, lacks_idle};

use crate::io::paths;
use crate::io::source::EditorSource;
use crate::util::with;

/// The file name of a starter project's scene.
pub const SCENE: &str = "scene.ron";

/// The files of a project with one character, which refers to the model where it is.
pub fn project(model_file: &Path) -> Result<Memory, Problem> {
    project_with(Memory::default(), model_file, &[])
}

/// Adds to some files a scene with one character, which also takes clips from `clip_files`.
pub fn project_with(mut files: Memory, model_file: &Path, clip_files: &[PathBuf]) -> Result<Memory, Problem> {
    let mut loader = Loader::new(EditorSource::new(files.clone()));
    let entries = with_clip_files(Named::default(), model_file, clip_files, &mut loader)?;
    let character = character_with(model_file, entries, &mut loader)?;

    let mut scene = floor_scene();
    scene.characters.insert(paths::file_stem(model_file), character);
    files.insert(SCENE, Document::create(SCENE.as_ref(), &scene)?.bytes());
    Ok(files)
}

/// A scene with only a floor, whose top is at a height of zero.
pub fn floor_scene() -> Scene {
    let ground = with!(Material {
        color: Color([0.27, 0.29, 0.33, 1.0])
    });
    let floor = with!(Body {
        kind: BodyKind::Static,
        shape: Shape::Box {
            size: [200.0, 1.0, 200.0]
        },
        material: "ground".into(),
        position: [0.0, -0.5, 0.0]
    });

    let mut scene = Scene::default();
    scene.materials.insert("ground", ground);
    scene.bodies.insert("floor", floor);
    scene
}

/// A character for a model, with a graph guessed from its clips' names, a controller and a ragdoll. A guess that does
/// not suit the model is left out, so that any model that can be read gives a character that can be played.
pub fn character(file: &Path, loader: &mut Loader) -> Result<Character, Problem> {
    character_with(file, Named::default(), loader)
}

/// The same, with a graph that is guessed from the model's clips and those of other files together.
pub fn character_with(file: &Path, clip_files: Named<ClipFile>, loader: &mut Loader) -> Result<Character, Problem> {
    let model = loader.model(file)?;
    let mut character = with!(Character {
        model: FileRef(file.to_owned()),
        scale: fitting_scale(&model),
        forward: forward_of(&model)
    });

    let bare_graph = with!(Graph { clip_files: clip_files });
    let library = loader.repertoire(&model, &bare_graph, None).map_err(|finding| {
        let entry = finding.path.get(1).and_then(|name| bare_graph.clip_files.get(name));
        Problem::in_file(entry.map_or(file, |entry| &entry.file.0), finding.message)
    })?;

    character.graph = graph::for_rig(&library.rig);
    character.graph.clip_files = bare_graph.clip_files.clone();
    if !is_valid(&character, loader) {
        character.graph = bare_graph;
    }

    character.controller = controller(&character, &model);
    if !is_valid(&character, loader) {
        character.controller = Controller::default();
    }

    character.ragdoll.limbs = character.fit_limbs(&model);
    character.ragdoll.inherit_velocity = feelwright_runtime::Ragdoll::FITTED_INHERIT_VELOCITY;
    if !is_valid(&character, loader) {
        character.ragdoll.limbs = Named::default();
    }
    Ok(character)
}

/// The axis that a model's skeleton faces along. One that is no humanoid is taken to follow glTF's convention.
fn forward_of(model: &Model) -> Forward {
    match model.rig().humanoid().forward(model.rig().skeleton()) {
        Some([x, ..]) if x > 0.0 => Forward::PlusX,
        Some([x, ..]) if x < 0.0 => Forward::MinusX,
        Some([.., z]) if z < 0.0 => Forward::MinusZ,
        Some(_) | None => Forward::PlusZ,
    }
}

/// Whether a character would have no problems once it is written in a file.
fn is_valid(character: &Character, loader: &Loader) -> bool {
    let Ok(document) = Document::create(SCENE.as_ref(), character) else {
        return false;
    };
    let mut loader = loader.clone();
    loader.library_mut().insert(document);
    loader.open(SCENE).is_ok_and(|preset| loader.check(&preset).is_empty())
}

/// A capsule of the model's height, bound to whichever of the usual parameters the character's graph has.
fn controller(character: &Character, model: &Model) -> Controller {
    let usual_bindings = [
        (graph::SPEED, Signal::Speed),
        (air_states::JUMP, Signal::Jumped),
        (air_states::LAND, Signal::Landed),
        (air_states::GROUNDED, Signal::Grounded),
        (air_states::RISE, Signal::Rise),
        (graph::ATTACK, Signal::AttackButton),
    ];
    let mut bindings = Vec::new();
    for (parameter, signal) in usual_bindings.into_iter().chain(move_states::bindings()) {
        if character.graph.parameters.get(parameter).is_some() {
            bindings.push(with!(Binding {
                parameter: parameter.to_owned(),
                signal: signal
            }));
        }
    }

    // A sixth of the height makes a capsule of 0.3 m radius for a person of 1.8 m.
    let height = model
        .rest_bounds()
        .map_or(1.8, |[_, max]| max[1] * character.scale)
        .clamp(0.2, 20.0);
    let to_centimetres = |metres: f32| (metres * 100.0).round() / 100.0;
    with!(Controller {
        enabled: true,
        radius: to_centimetres(height / 6.0),
        height: to_centimetres(height),
        bindings: bindings
    })
}

/// A power of ten that brings a model made in other units near a person's size. Between 0.1 and 10 m, it is 1.
pub(super) fn fitting_scale(model: &Model) -> f32 {
    let Some([min, max]) = model.rest_bounds() else {
        return 1.0;
    };
    let height = max[1] - min[1];
    if height > 0.0 && !(0.1..10.0).contains(&height) {
        let exponent = (1.5 / height).log10().round().clamp(-6.0, 6.0);
        10_f32.powi(exponent as i32).clamp(1e-6, 1e6)
    } else {
        1.0
    }
}
