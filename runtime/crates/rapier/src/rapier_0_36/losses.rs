//! What Rapier cannot express.

use feelwright_runtime::Settings;
use feelwright_runtime::params::{Finding, ParamPath, Span};
use feelwright_runtime::physics::{BallMotor, HingeMotor, JointKind, LinearMotor, Shape, Solver};

/// Each of a scene's values that [`add_scene`](super::add_scene) leaves out or changes, and what happens in its place.
pub fn losses(settings: &Settings) -> Vec<Finding> {
    let (scene, usual, mut all) = (settings.scene(), Solver::default(), Vec::new());
    let mut note = |is_lost: bool, path: &[&str], message: &str| {
        all.extend(is_lost.then(|| Finding::new(ParamPath::new(path), message)))
    };
    let (solver, bounces) = (&scene.physics, scene.materials.values().any(|it| it.restitution > 0.0));
    note(
        bounces,
        &["physics", "bounce_threshold"],
        "Rapier has no such setting, so slow impacts bounce differently",
    );
    note(
        solver.shuffle.is_some(),
        &["physics", "shuffle"],
        "Rapier solves in its own order",
    );
    note(
        !solver.contact_cache,
        &["physics", "contact_cache"],
        "Rapier always keeps its contacts; its warm start is off instead",
    );
    note(
        solver.joint_stiffness != usual.joint_stiffness,
        &["physics", "joint_stiffness"],
        "Rapier's joints keep their own stiffness",
    );
    for (name, material) in scene.materials.iter() {
        let (grips, rolls) = (
            material.static_friction != material.kinetic_friction,
            material.rolling_resistance > 0.0,
        );
        note(
            grips,
            &["materials", name, "static_friction"],
            "Rapier has one friction, which is the kinetic one here",
        );
        note(
            rolls,
            &["materials", name, "rolling_resistance"],
            "Rapier has none, so balls roll on",
        );
    }
    for name in scene.layers.names().skip(31) {
        note(
            true,
            &["layers", name],
            "Rapier has 32 groups, so this shares the last one",
        );
    }
    for (name, body) in scene.bodies.iter() {
        note(
            matches!(body.shape, Shape::Mesh { .. }),
            &["bodies", name, "shape"],
            "bodies may catch on the inner edges of the mesh",
        );
    }
    for (name, joint) in scene.joints.iter() {
        note(
            joint.max_force.is_some(),
            &["joints", name, "max_force"],
            "Rapier's joints never give way",
        );
        let message = match joint.kind {
            JointKind::Ball {
                motor: BallMotor::Off, ..
            } => continue,
            JointKind::Ball {
                swing_limit: Some(_), ..
            } => "with a swing limit, Rapier's motor drives only the twist",
            JointKind::Ball { .. } => {
                "Rapier drives and caps each axis by itself, which differs for a turn about several"
            }
            JointKind::Hinge {
                motor: HingeMotor::Off, ..
            } => continue,
            JointKind::Hinge { .. } => {
                "Rapier's motor is softer and slower, the smaller the body and the longer its lever"
            }
            JointKind::Distance {
                limit: None,
                motor: LinearMotor::Off,
                ..
            } => "Rapier has no rod, so it is a very stiff spring",
            JointKind::Distance {
                limit: Some(Span(least, _)),
                ..
            }
            | JointKind::Spring {
                limit: Some(Span(least, _)),
                ..
            } if least > 0.0 => "Rapier keeps to the longest length, and not to the shortest",
            _ => continue,
        };
        note(true, &["joints", name, "kind"], message);
    }
    scene
        .lifts
        .names()
        .for_each(|name| note(true, &["lifts", name], "its body is there, and the game must move it"));
    scene
        .characters
        .names()
        .for_each(|name| note(true, &["characters", name], "controllers and ragdolls are not built"));
    scene
        .rules
        .names()
        .for_each(|name| note(true, &["rules", name], "Rapier's events start no rules"));
    all
}
