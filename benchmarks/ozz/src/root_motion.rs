//! Root motion as ozz has it: taken out of a clip beforehand, and kept in a pair of tracks.

use clips::{Clip, JOINT_OFFSET};
use glam::{Quat, Vec3};
use ozz_animation_rs::track::TrackValue;
use ozz_animation_rs::{Track, TrackSamplingJobRef};

use crate::{Result, archive};

pub struct MotionTracks {
    positions: Track<Vec3>,
    rotations: Track<Quat>,
}

/// Where a clip has taken the character, or how that changed.
#[derive(Clone, Copy)]
pub struct Motion {
    pub translation: Vec3,
    pub rotation: Quat,
}

impl Motion {
    /// Returns the movement to a later place, along this one's axes.
    pub fn delta_to(self, later: Self) -> Self {
        let inverse = self.rotation.conjugate();
        Self {
            translation: inverse * (later.translation - self.translation),
            rotation: inverse * later.rotation,
        }
    }

    /// Returns the total of this movement and another that starts where it ends.
    pub fn then(self, next: Self) -> Self {
        Self {
            translation: self.translation + self.rotation * next.translation,
            rotation: self.rotation * next.rotation,
        }
    }
}

impl MotionTracks {
    /// Moves the root's turn, and its travel over the ground, out of a clip and into tracks.
    pub fn extract(clip: &mut Clip) -> Result<Self> {
        let [home_x, _, home_z] = JOINT_OFFSET;

        // The character is wherever puts the root at its rest position, over the ground.
        let mut positions = clip.root_positions.clone();
        let rotations = archive::track(&clip.rotations[0], clip.seconds)?;
        for key in &mut positions {
            let turn: Quat = sample(&rotations, key.seconds / clip.seconds);
            let [x, _, z] = key.value;
            key.value = (Vec3::new(x, 0.0, z) - turn * Vec3::new(home_x, 0.0, home_z)).into();
        }

        // Only the root's height stays in the clip.
        for key in &mut clip.root_positions {
            key.value = [home_x, key.value[1], home_z];
        }
        let root_keys = &mut clip.rotations[0];
        root_keys.drain(1..root_keys.len() - 1);
        for key in root_keys {
            key.value = Quat::IDENTITY.into();
        }

        Ok(Self {
            positions: archive::track(&positions, clip.seconds)?,
            rotations,
        })
    }

    pub fn at(&self, ratio: f32) -> Motion {
        Motion {
            translation: sample(&self.positions, ratio),
            rotation: sample(&self.rotations, ratio),
        }
    }
}

fn sample<V: TrackValue>(track: &Track<V>, ratio: f32) -> V {
    let mut job = TrackSamplingJobRef::default();
    job.set_track(track);
    job.set_ratio(ratio);
    job.run().expect("the job has a track");
    job.result()
}
