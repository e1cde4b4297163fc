//! A hash of what can be seen of a world, which leaves out its timers, caches and random generators.

use std::hash::{DefaultHasher, Hasher};

use feelwright_runtime::Frame;
use feelwright_runtime::animation::PoseScratch;

/// Hashes the bodies, characters and particles as they are drawn, and the camera. It is only for comparing runs
/// within one process.
pub fn appearance_hash(frame: &Frame, scratch: &mut PoseScratch) -> u64 {
    let mut hasher = DefaultHasher::new();
    let mut add = |numbers: &[f32]| {
        // Adding zero turns -0 into 0.
        for number in numbers {
            hasher.write_u32((number + 0.0).to_bits());
        }
    };

    for body in frame.bodies() {
        let pose = body.status.pose;
        add(&pose.position);
        add(&pose.rotation);
        add(body.blueprint.bounds(pose).as_flattened());
        add(&body.blueprint.material().color.0);
    }

    // A transition shows in the lanes at once, even if its fade has not moved the pose yet.
    for character in frame.characters() {
        add(character.placement(1.0).as_flattened());
        add(character.joints(1.0, scratch).as_flattened().as_flattened());
        add(character.morph_weights(1.0, scratch));
        for mesh in character.model.meshes() {
            add(&[f32::from(character.is_hidden(&mesh.name))]);
        }
        for prop in character.props().filter(|prop| prop.is_visible) {
            let placement = prop.placement(character.placement(1.0), character.joints(1.0, scratch));
            add(placement.as_flattened());
        }
        for playing in character.animator.playing() {
            add(&[playing.transition.map_or(0.0, |(_, progress)| progress)]);
        }
    }

    for sprite in frame.sprites() {
        add(&sprite.position);
        add(&sprite.color);
        add(&[sprite.size, sprite.angle, sprite.frame as f32]);
    }

    add(&frame.shake(1.0));
    if let Some(camera) = frame.camera(1.0) {
        add(&camera.eye);
        add(&camera.rotation);
        add(&[camera.field_of_view]);
    }
    hasher.finish()
}
