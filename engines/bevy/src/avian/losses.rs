//! Lists the parts of a scene that Avian cannot express.

use feelwright_runtime::params::{Finding, ParamPath};
use feelwright_runtime::physics::{BallMotor, HingeMotor, JointKind, LinearMotor, Shape, Solver};
use feelwright_runtime::{RuleTrigger, Scene, Settings};

use super::bodies::MAX_LAYERS;

/// Lists each of a scene's values that [`AvianScenePlugin`](super::AvianScenePlugin) leaves out or changes, with what
/// happens in its place.
pub fn losses(settings: &Settings) -> Vec<Finding> {
    let scene = settings.scene();
    let mut findings = Vec::new();
    let mut add = |is_lost: bool, path: &[&str], message: &str| {
        if is_lost {
            findings.push(Finding::new(ParamPath::new(path), message));
        }
    };

    solver_losses(&scene.physics, &mut add);
    body_losses(scene, &mut add);
    for (name, joint) in scene.joints.iter() {
        add(
            joint.max_force.is_some(),
            &["joints", name, "max_force"],
            "Avian's joints never give way",
        );
        for message in joint_losses(&joint.kind) {
            add(true, &["joints", name, "kind"], message);
        }
    }

    // What the runtime does on top of physics.
    for (name, character) in scene.characters.iter() {
        let message = "its controller and its ragdoll meet no dynamic body of Avian's; make it `HostDriven`";
        add(character.controller.enabled, &["characters", name], message);
    }
    for (name, rule) in scene.rules.iter() {
        let is_physical = matches!(rule.when, RuleTrigger::Contact { .. } | RuleTrigger::Sensor { .. });
        add(is_physical, &["rules", name], "Avian's bodies start no rules");
    }
    findings
}

/// Adds a loss at a path, if the first argument is true.
type AddLoss<'a> = &'a mut dyn FnMut(bool, &[&str], &str);

fn solver_losses(solver: &Solver, add: AddLoss) {
    let default = Solver::default();
    let losses = [
        (
            solver.iterations != default.iterations,
            "iterations",
            "Avian makes one pass in each substep",
        ),
        (solver.shuffle.is_some(), "shuffle", "Avian solves in its own order"),
        (
            !solver.contact_cache,
            "contact_cache",
            "Avian always keeps its contacts; its warm start is off instead",
        ),
        (
            solver.contact_stiffness != default.contact_stiffness,
            "contact_stiffness",
            "Avian's contacts keep their own stiffness",
        ),
        (
            solver.joint_stiffness != default.joint_stiffness,
            "joint_stiffness",
            "Avian's joints are rigid",
        ),
    ];
    for (is_lost, field, message) in losses {
        add(is_lost, &["physics", field], message);
    }
}

fn body_losses(scene: &Scene, add: AddLoss) {
    for (name, material) in scene.materials.iter() {
        let has_two = material.static_friction != material.kinetic_friction;
        add(
            has_two,
            &["materials", name, "static_friction"],
            "Avian's solver uses only the kinetic friction",
        );
        let resists = material.rolling_resistance > 0.0;
        add(
            resists,
            &["materials", name, "rolling_resistance"],
            "Avian has none, so balls roll on",
        );
    }
    for name in scene.material_pairs.names() {
        let message = "Avian has no values for a pair, so the two materials combine by the rules";
        add(true, &["material_pairs", name], message);
    }
    for name in scene.layers.names().skip(MAX_LAYERS) {
        add(
            true,
            &["layers", name],
            "Avian has 32 layers, so this shares the last one",
        );
    }

    for (name, body) in scene.bodies.iter() {
        let is_mesh = matches!(body.shape, Shape::Mesh { .. });
        add(
            is_mesh,
            &["bodies", name, "shape"],
            "bodies may catch on the inner edges of the mesh",
        );
        let surfaces = [
            (body.one_way, "one_way"),
            (body.bounce_height > 0.0, "bounce_height"),
            (body.conveyor_speed != 0.0, "conveyor_speed"),
        ];
        for (is_used, field) in surfaces {
            add(
                is_used,
                &["bodies", name, field],
                "only Feelwright's own controller heeds it",
            );
        }
    }
}

/// How a kind of joint behaves differently in Avian.
fn joint_losses(kind: &JointKind) -> Vec<&'static str> {
    let losses = match kind {
        JointKind::Ball { motor, .. } => vec![(*motor != BallMotor::Off, "Avian's ball joint has no motor")],
        JointKind::Hinge { motor, .. } => vec![(
            *motor != HingeMotor::Off,
            "Avian's motor is softer and slower, the smaller the body and the longer its lever",
        )],
        JointKind::Distance { motor, .. } => vec![(*motor != LinearMotor::Off, "Avian's distance joint has no motor")],
        JointKind::Spring { damping, limit, .. } => vec![
            (
                *damping > 0.0,
                "Avian's spring has no damping of its own, so it bounces for longer",
            ),
            (limit.is_some(), "Avian's spring has no shortest or longest length"),
        ],
        _ => Vec::new(),
    };
    let lost = losses.into_iter().filter(|(is_lost, _)| *is_lost);
    lost.map(|(_, message)| message).collect()
}
