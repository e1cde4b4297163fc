//! The orientation of a particle that does not face the camera.

use std::f32::consts::PI;

use feelwright_math::{Quat, Rng, Vec3};

use crate::extras::Extra;
use crate::pool::{Particle, RenderAttributes};
use crate::sprite::variation;
use crate::transform::rotation_facing;
use crate::{Emitter, FlatSprite, RenderMode};

/// How a flat sprite, a mesh or a section of a blade's arc lies in the world. Its [`Sprite`](crate::Sprite) has its
/// position.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpritePose {
    /// The rotation at the end of the tick, as a quaternion: x, y, z, w. Before it is rotated, a flat sprite faces +Y
    /// and has the top of its image towards -Z.
    pub rotation: [f32; 4],
    /// For a blade, the vector from its tip, where the sprite is, to its base.
    pub tip_to_base: [f32; 3],
    /// For a blade, whether this section is not joined to the next older one, as after a teleport.
    pub starts_arc: bool,
    /// The unit vector that the particle spins about, in world space.
    spin_axis: Vec3,
    /// The rate of that spin, in radians a second.
    spin_rate: f32,
}

impl FlatSprite {
    /// The rotation that turns a sprite from facing +Y to facing its way.
    pub(crate) fn rotation(self) -> Quat {
        rotation_facing(Vec3::from(self.facing).normalized().unwrap_or(Vec3::Y))
    }
}

impl SpritePose {
    pub(crate) fn new(emitter: &Emitter, particle: &Particle, extra: &Extra, simulation_to_world: Quat) -> Self {
        // A flat sprite spins about the way that it faces, and a mesh about a random axis of its own.
        let mut frame = simulation_to_world * extra.orientation;
        let mut axis = Vec3::Y;
        if let RenderMode::Flat(flat) = emitter.form {
            let facing = flat.rotation();
            frame = if flat.world_axes { facing } else { frame * facing };
        } else if emitter.form == RenderMode::Mesh {
            axis = Rng::new(variation(particle).to_bits().into()).direction(PI);
        }

        let RenderAttributes { angle, spin, .. } = particle.attributes;
        let turned = Quat::from_axis_angle(axis, (angle + spin * particle.age).to_radians());
        Self {
            rotation: (frame * turned).into(),
            tip_to_base: extra.tip_to_base.into(),
            starts_arc: extra.starts_arc,
            spin_axis: frame.rotate(axis),
            spin_rate: if extra.attachment.is_some() {
                0.0
            } else {
                spin.to_radians()
            },
        }
    }

    /// The rotation some seconds before the end of the tick, for drawing between ticks.
    pub fn rotation_before(&self, seconds: f32) -> [f32; 4] {
        let unwound = Quat::from_axis_angle(self.spin_axis, -self.spin_rate * seconds);
        (unwound * Quat::from(self.rotation)).into()
    }
}
