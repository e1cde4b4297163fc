//! The arc that a blade sweeps through, as a row of cross-sections. Each is a particle at the blade's tip.
//!
//! The bones are posed again for each section, at its own moment between two ticks. The arc is therefore as round at
//! 30 Hz as at 240 Hz.

use feelwright_math::Vec3;

use crate::Emitter;
use crate::extras::Extra;
use crate::pool::{Particle, RenderAttributes};
use crate::queries::BoneQuery;
use crate::step::StepContext;
use crate::transform::RigidTransform;

/// A swing of three turns a second moves 4.5° between two sections at this rate.
const SECTIONS_PER_SECOND: f64 = 240.0;

/// A step that is longer than a whole number of sections by only this share of one does not get another.
const SECTION_TOLERANCE: f64 = 1e-3;

/// The number of sections for some seconds of a step. It is fewer than usual if a whole arc would not fit in the cap.
pub(crate) fn section_count(emitter: &Emitter, seconds: f64, step: &StepContext) -> u32 {
    let wanted = (seconds * SECTIONS_PER_SECOND - SECTION_TOLERANCE).ceil() as u32;
    let steps_alive = (emitter.lifetime.1 / step.seconds) as u32;
    wanted.min(emitter.cap / steps_alive.saturating_add(2)).max(1)
}

/// The section that the blade left `age` seconds before the end of the step.
pub(crate) fn section(emitter: &Emitter, step: &StepContext, bones: &mut dyn BoneQuery, age: f32) -> (Particle, Extra) {
    let blade = &emitter.blade;
    let blend = (1.0 - age / step.seconds).clamp(0.0, 1.0);
    let mut transform_of = |bone: &str| match bones.bone(bone, blend) {
        Some(pose) => RigidTransform::from(pose),
        None => step.transform_before_end(age),
    };

    // Finding a bone means posing its character, so one bone is found only once.
    let base_bone = transform_of(&blade.base_bone);
    let tip_bone = if blade.tip_bone == blade.base_bone {
        base_bone
    } else {
        transform_of(&blade.tip_bone)
    };
    let base = base_bone.transform_point(Vec3::from(blade.base_offset) * step.size_scale);
    let tip = tip_bone.transform_point(Vec3::from(blade.tip_offset) * step.size_scale);

    // Every section has the longest lifetime, so that the arc has no holes.
    let particle = Particle {
        position: tip,
        velocity: Vec3::ZERO,
        age,
        lifetime: emitter.lifetime.1,
        attributes: RenderAttributes {
            size: (base - tip).length(),
            angle: 0.0,
            spin: 0.0,
        },
    };
    let extra = Extra {
        tip_to_base: base - tip,
        ..Extra::default()
    };
    (particle, extra)
}
