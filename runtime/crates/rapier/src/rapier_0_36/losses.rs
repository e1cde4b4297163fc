//! Lists the parts of a scene that Rapier cannot express.

use feelwright_runtime::params::{Finding, ParamPath, Span};
use feelwright_runtime::physics::{BallMotor, HingeMotor, JointKind, LinearMotor, Shape, Solver};
use feelwright_runtime::{Scene, Settings};

use super::layers::MAX_LAYERS;

/// Lists each of a scene's values that [`add_scene`](super::add_scene) leaves out or changes, with what happens in its
/// place.
pub fn losses(settings: &Settings) -> Vec<Finding> {
    let scene = settings.scene();
    let mut report = Report::default();
    report.check_solver(scene);
    report.check_materials(scene);
    report.check_layers(scene);
    report.check_bodies(scene);
    report.check_joints(scene);
    report.check_gameplay(scene);
    report.findings
}

/// The losses found so far, in the order in which they are listed.
#[derive(Default)]
struct Report {
    findings: Vec<Finding>,
}

impl Report {
    fn add(&mut self, path: &[&str], message: &str) {
        self.findings.push(Finding::new(ParamPath::new(path), message));
    }

    fn check_solver(&mut self, scene: &Scene) {
        // The bounce threshold matters only if something can bounce.
        if scene.materials.values().any(|material| material.restitution > 0.0) {
            self.add(
                &["physics", "bounce_threshold"],
                "Rapier has no such setting, so slow impacts bounce differently",
            );
        }

        let solver = &scene.physics;
        if solver.shuffle.is_some() {
            self.add(&["physics", "shuffle"], "Rapier solves in its own order");
        }
        if !solver.contact_cache {
            self.add(
                &["physics", "contact_cache"],
                "Rapier always keeps its contacts; its warm start is off instead",
            );
        }
        if solver.joint_stiffness != Solver::default().joint_stiffness {
            self.add(
                &["physics", "joint_stiffness"],
                "Rapier's joints keep their own stiffness",
            );
        }
    }

    fn check_materials(&mut self, scene: &Scene) {
        for (name, material) in scene.materials.iter() {
            if material.static_friction != material.kinetic_friction {
                self.add(
                    &["materials", name, "static_friction"],
                    "Rapier has one friction, which is the kinetic one here",
                );
            }
            if material.rolling_resistance > 0.0 {
                self.add(
                    &["materials", name, "rolling_resistance"],
                    "Rapier has none, so balls roll on",
                );
            }
        }
        for name in scene.material_pairs.names() {
            self.add(
                &["material_pairs", name],
                "Rapier has no values for a pair, so the two materials combine by the rules",
            );
        }
    }

    fn check_layers(&mut self, scene: &Scene) {
        for name in scene.layers.names().skip(MAX_LAYERS) {
            self.add(&["layers", name], "Rapier has 32 groups, so this shares the last one");
        }
    }

    fn check_bodies(&mut self, scene: &Scene) {
        for (name, body) in scene.bodies.iter() {
            if matches!(body.shape, Shape::Mesh { .. }) {
                self.add(
                    &["bodies", name, "shape"],
                    "bodies may catch on the inner edges of the mesh",
                );
            }
        }
    }

    fn check_joints(&mut self, scene: &Scene) {
        for (name, joint) in scene.joints.iter() {
            if joint.max_force.is_some() {
                self.add(&["joints", name, "max_force"], "Rapier's joints never give way");
            }
            if let Some(message) = joint_kind_loss(&joint.kind) {
                self.add(&["joints", name, "kind"], message);
            }
        }
    }

    /// Reports what the runtime does on top of physics: moving platforms, characters and rules.
    fn check_gameplay(&mut self, scene: &Scene) {
        for name in scene.lifts.names() {
            self.add(&["lifts", name], "its body is there, and the game must move it");
        }
        for name in scene.characters.names() {
            self.add(&["characters", name], "controllers and ragdolls are not built");
        }
        for name in scene.rules.names() {
            self.add(&["rules", name], "Rapier's events start no rules");
        }
    }
}

/// How a kind of joint behaves differently in Rapier, if it does.
fn joint_kind_loss(kind: &JointKind) -> Option<&'static str> {
    match kind {
        JointKind::Ball {
            motor: BallMotor::Off, ..
        } => None,
        JointKind::Ball {
            swing_limit: Some(_), ..
        } => Some("with a swing limit, Rapier's motor drives only the twist"),
        JointKind::Ball { .. } => {
            Some("Rapier drives and caps each axis by itself, which differs for a turn about several")
        }

        JointKind::Hinge {
            motor: HingeMotor::Off, ..
        } => None,
        JointKind::Hinge { .. } => {
            Some("Rapier's motor is softer and slower, the smaller the body and the longer its lever")
        }

        JointKind::Distance {
            limit: None,
            motor: LinearMotor::Off,
            ..
        } => Some("Rapier has no rod, so it is a very stiff spring"),
        JointKind::Distance { limit, .. } | JointKind::Spring { limit, .. } => match *limit {
            Some(Span(shortest, _)) if shortest > 0.0 => {
                Some("Rapier keeps to the longest length, and not to the shortest")
            }
            Some(_) | None => None,
        },

        JointKind::Fixed { .. } | JointKind::Slider { .. } => None,
        // Nothing is known about a kind that this crate does not convert.
        _ => None,
    }
}
