//! The mistakes in an effect that no single field's range can express.

use feelwright_math::Vec3;
use feelwright_params::{Finding, ParamPath, unknown_name};

use crate::{Bounce, Effect, Emitter, RenderMode, Space, SubEmitter};

/// The most attractors, and the most vortices, that an emitter can have. Each is worked out for every particle.
const MAX_FORCE_FIELDS: usize = 16;

impl Effect {
    /// Finds the mistakes that no single field's range can express.
    pub fn check(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (name, emitter) in self.emitters.iter() {
            let path = |field| ParamPath::new(["emitters", name, field]);

            for (field, sub_emitters) in [("on_death", &emitter.on_death[..]), ("collision", emitter.on_hit())] {
                for sub_emitter in sub_emitters {
                    if findings.len() >= Finding::MAX_REPORTED {
                        return findings;
                    }
                    if let Err(message) = self.check_sub_emitter(sub_emitter) {
                        findings.push(Finding::new(path(field), message));
                    }
                }
            }

            check_emitter(emitter, |field, message| {
                findings.push(Finding::new(path(field), message))
            });
        }
        findings
    }

    /// A sub-emitter must name an emitter of this effect that can spawn at a point.
    fn check_sub_emitter(&self, sub_emitter: &SubEmitter) -> Result<(), String> {
        let name = sub_emitter.emitter.as_str();
        match self.emitters.get(name) {
            Some(emitter) if emitter.form == RenderMode::Blade => {
                Err(format!("`{name}` is a blade, which cannot be a sub-emitter"))
            }
            Some(_) => Ok(()),
            None if name.is_empty() => Err("no emitter is chosen; pick one of this effect's".to_owned()),
            None => Err(unknown_name("emitter", name, self.emitters.names())),
        }
    }
}

/// Calls `report` with the field and the message of each mistake that lies within one emitter.
fn check_emitter(emitter: &Emitter, mut report: impl FnMut(&'static str, &str)) {
    // Each direction must point some way.
    let has_no_length = |direction: [f32; 3]| Vec3::from(direction).normalized().is_none();
    if matches!(emitter.bounce, Bounce::Plane { normal, .. } if has_no_length(normal)) {
        report("bounce", "the plane's normal has no length; (0, 1, 0) is a floor");
    }
    if matches!(emitter.form, RenderMode::Flat(flat) if has_no_length(flat.facing)) {
        report(
            "form",
            "the sprite's `facing` has no length; (0, 1, 0) lies on the ground",
        );
    }
    if emitter.vortices.iter().any(|vortex| has_no_length(vortex.axis)) {
        report("vortices", "a vortex's axis has no length; (0, 1, 0) is upright");
    }

    for (field, count) in [
        ("attractors", emitter.attractors.len()),
        ("vortices", emitter.vortices.len()),
    ] {
        if count > MAX_FORCE_FIELDS {
            report(
                field,
                &format!("an emitter can have at most {MAX_FORCE_FIELDS} {field}"),
            );
        }
    }

    // A blade needs two distinct ends, and leaves its arc behind in the world.
    let is_local = emitter.space == Space::Local;
    if emitter.form == RenderMode::Blade {
        let blade = &emitter.blade;
        if blade.base_bone == blade.tip_bone && blade.base_offset == blade.tip_offset {
            report(
                "blade",
                "the blade has no length; choose two bones, or give the tip an offset",
            );
        }
        if is_local {
            report(
                "space",
                "a blade's arc stays behind in the world; set the space to `World`",
            );
        }
    } else if is_local && emitter.collision.scene().is_some() {
        report(
            "space",
            "particles that move with their effect cannot collide with the scene; set the space to `World`",
        );
    }
}
