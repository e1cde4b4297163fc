//! Checks on a camera that its declared ranges cannot make.

use feelwright_params::{Finding, ParamPath};

use super::bodies::listed_layers;
use super::validate::check_optional;
use crate::scene::{CameraBounds, FollowCamera, Scene};

/// All that is wrong with a scene's camera.
pub(super) fn check_scene_camera(scene: &Scene) -> Vec<Finding> {
    let mut findings = check_camera(&scene.camera);
    findings.extend(check_camera_names(scene));

    let camera = ParamPath::new(["camera"]);
    findings.into_iter().map(|finding| finding.under(&camera)).collect()
}

/// Checks that no lower limit of a camera is above its upper one.
pub(super) fn check_camera(camera: &FollowCamera) -> Vec<Finding> {
    let mut findings = Vec::new();
    let orbit = &camera.orbit;
    if orbit.min_pitch > orbit.max_pitch {
        let message = format!(
            "`min_pitch` is {}°, which is above the `max_pitch` of {}°",
            orbit.min_pitch, orbit.max_pitch
        );
        findings.push(Finding::new(ParamPath::new(["orbit", "min_pitch"]), message));
    }

    findings.extend(check_bounds(&camera.bounds, &["bounds"]));
    for (name, zone) in camera.zones.iter() {
        findings.extend(check_bounds(&zone.bounds, &["zones", name, "bounds"]));
    }
    findings.truncate(Finding::MAX_REPORTED);
    findings
}

/// Checks that the scene has the character and the layers that its camera names. The paths start at the camera.
pub(super) fn check_camera_names(scene: &Scene) -> Vec<Finding> {
    let camera = &scene.camera;
    let mut findings = Vec::new();
    if let Err(message) = check_optional("character", &camera.character, &scene.characters) {
        findings.push(Finding::new(ParamPath::new(["character"]), message));
    }

    let mut layers = listed_layers(&camera.collision.mask).iter();
    if let Err(message) = layers.try_for_each(|layer| check_optional("layer", layer, &scene.layers)) {
        findings.push(Finding::new(ParamPath::new(["collision", "mask"]), message));
    }
    findings
}

fn check_bounds(bounds: &CameraBounds, path: &[&str]) -> Option<Finding> {
    let CameraBounds { enabled, min, max } = bounds;
    let axis = (0..3).find(|axis| *enabled && min[*axis] > max[*axis])?;
    let message = format!(
        "along {}, the bounds' `min` of {} is above their `max` of {}",
        ["X", "Y", "Z"][axis],
        min[axis],
        max[axis]
    );
    Some(Finding::new(ParamPath::new(path), message))
}
