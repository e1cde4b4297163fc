//! Two made-up looping clips, in which every joint turns, and the root also travels.

use std::f32::consts::TAU;
use std::str::FromStr;

use scenes::Lcg;

use crate::{JOINT_OFFSET, JOINTS};

/// In a reduced clip, a key is at most this many frames after the one before.
const MAX_FRAMES_BETWEEN_KEYS: f32 = 3.0;

/// Where the keys of a clip's channels are.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum KeyTimes {
    /// Every channel has a key on every frame, as an exporter bakes it.
    Baked,
    /// Each channel has keys on its own half of the frames, as keyframe reduction leaves it.
    Reduced,
}

impl FromStr for KeyTimes {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name {
            "Baked" => Ok(Self::Baked),
            "Reduced" => Ok(Self::Reduced),
            _ => Err(format!("`{name}` is neither Baked nor Reduced")),
        }
    }
}

/// A keyframe. The first of a channel is at the start of the clip, and the last is at its end.
#[derive(Clone, Copy)]
pub struct Key<T> {
    pub seconds: f32,
    pub value: T,
}

pub struct Clip {
    pub seconds: f32,
    /// The keys of each joint's quaternion. The root, which is joint 0, turns only about Y.
    pub rotations: Vec<Vec<Key<[f32; 4]>>>,
    pub root_positions: Vec<Key<[f32; 3]>>,
}

impl Clip {
    /// Returns a clip of 2 s at 30 frames a second, and one of 1.5 s at 24.
    pub fn pair(key_times: KeyTimes) -> [Self; 2] {
        [Self::new(0, 2.0, 60, key_times), Self::new(1, 1.5, 36, key_times)]
    }

    fn new(index: usize, seconds: f32, frames: u32, key_times: KeyTimes) -> Self {
        let mut timeline = Timeline {
            seconds,
            frames,
            key_times,
            random: Lcg::new(index as u32),
        };

        // The root sways about Y. Every other joint swings to and fro twice about an axis of its own.
        let mut rotations = vec![timeline.keys(|cycle| rotation([0.0, 1.0, 0.0], (cycle * TAU).sin() * 0.3))];
        for joint in 1..JOINTS {
            let seed = (joint * 7 + index * 3) as f32;
            let axis = [seed.sin(), seed.cos(), 0.5];
            rotations.push(timeline.keys(|cycle| rotation(axis, (cycle * 2.0 * TAU + seed).sin() * 0.7)));
        }

        // The root travels along Z, and weaves and bobs as it goes.
        let distance = 3.0 + index as f32 * 2.0;
        let root_positions = timeline.keys(|cycle| {
            let [x, y, z] = JOINT_OFFSET;
            let weave = (cycle * TAU).sin() * 0.1;
            let bob = (cycle * 4.0 * TAU).sin() * 0.03;
            [x + weave, y + bob, z + cycle * distance]
        });

        Self {
            seconds,
            rotations,
            root_positions,
        }
    }
}

/// Chooses the frames on which each channel of a clip has keys.
struct Timeline {
    seconds: f32,
    frames: u32,
    key_times: KeyTimes,
    random: Lcg,
}

impl Timeline {
    /// Returns the keys of one more channel, given its value at each share of the clip.
    fn keys<T>(&mut self, value_at: impl Fn(f32) -> T) -> Vec<Key<T>> {
        let mut frames = Vec::new();
        let mut frame = 0;
        while frame < self.frames {
            frames.push(frame);
            frame += match self.key_times {
                KeyTimes::Baked => 1,
                KeyTimes::Reduced => 1 + (self.random.next_unit() * MAX_FRAMES_BETWEEN_KEYS) as u32,
            };
        }
        frames.push(self.frames);

        let key_at = |frame: u32| {
            let cycle = frame as f32 / self.frames as f32;
            Key {
                seconds: cycle * self.seconds,
                value: value_at(cycle),
            }
        };
        frames.into_iter().map(key_at).collect()
    }
}

/// Returns the quaternion of a turn about an axis of any length.
fn rotation([x, y, z]: [f32; 3], radians: f32) -> [f32; 4] {
    let (sine, cosine) = (radians / 2.0).sin_cos();
    let scale = sine / (x * x + y * y + z * z).sqrt();
    [x * scale, y * scale, z * scale, cosine]
}
