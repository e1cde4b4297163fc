//! Times a game's loop over a crowd of characters, and keeps what it produced so that two engines can be compared.

use std::fmt;
use std::str::FromStr;
use std::time::Instant;

pub const CHARACTERS: usize = 1000;

/// The weight of the second clip in the blend.
pub const BLEND_WEIGHT: f32 = 0.4;

/// How far each frame is from the previous tick to the current one.
pub const FRAME_BLEND: f32 = 0.4;

const TIMED_FRAMES: usize = 40;

/// A frame is timed in batches of this many characters, which are short enough that some escape every interruption.
const BATCH: usize = 100;

/// Returns the seconds that a character has played before the first frame. Steps of the golden ratio spread the
/// characters evenly through the clips.
pub fn head_start(character: usize) -> f32 {
    (character as f32 * 0.618).fract() * 2.0
}

/// When the clips are sampled, for a frame that lies between two ticks.
#[derive(Clone, Copy, Debug)]
pub enum Sampling {
    /// At both ticks, whose poses are blended. This is how Feelwright draws a character.
    AtTicks,
    /// At the frame's own time. It is less work, but the blend's weights then change only from tick to tick.
    AtFrames,
}

impl FromStr for Sampling {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name {
            "AtTicks" => Ok(Self::AtTicks),
            "AtFrames" => Ok(Self::AtFrames),
            _ => Err(format!("`{name}` is neither AtTicks nor AtFrames")),
        }
    }
}

/// An engine's characters, each of which blends the two clips in step.
pub trait Crowd {
    /// Does one character's work for a frame: a tick with its root motion, the pose between the last two ticks, the
    /// conversion to model space, and the skinning palette.
    fn play_frame(&mut self, character: usize);

    /// Appends what the last call of [`Self::play_frame`] produced.
    fn read(&self, output: &mut Output);
}

/// What a frame produces, for one character after another.
#[derive(Default)]
pub struct Output {
    /// Four columns of three numbers for each joint.
    pub palettes: Vec<f32>,
    /// The tick's translation along X, Y and Z, and its turn about Y.
    pub root_motions: Vec<f32>,
}

/// The least seconds that each batch has taken. Its characters are spread out, so it does like work in every frame.
pub struct Timing([f32; CHARACTERS / BATCH]);

impl Default for Timing {
    fn default() -> Self {
        Self([f32::MAX; _])
    }
}

impl Timing {
    pub fn keep_fastest(&mut self, other: &Self) {
        for (best, other) in self.0.iter_mut().zip(other.0) {
            *best = best.min(other);
        }
    }

    /// Returns the seconds that a frame takes for all the characters.
    pub fn frame_seconds(&self) -> f64 {
        self.0.iter().sum::<f32>().into()
    }
}

/// An engine's time and output. As text, it passes from a peer's program to the benchmark.
pub struct Run {
    pub timing: Timing,
    pub output: Output,
}

impl Run {
    pub fn measure(crowd: &mut impl Crowd) -> Self {
        let mut timing = Timing::default();
        for _ in 0..TIMED_FRAMES {
            for (batch, best) in timing.0.iter_mut().enumerate() {
                let start = Instant::now();
                for character in batch * BATCH..(batch + 1) * BATCH {
                    crowd.play_frame(character);
                }
                *best = best.min(start.elapsed().as_secs_f32());
            }
        }

        let mut output = Output::default();
        for character in 0..CHARACTERS {
            crowd.play_frame(character);
            crowd.read(&mut output);
        }
        Self { timing, output }
    }
}

impl fmt::Display for Run {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for numbers in [&self.timing.0[..], &self.output.palettes, &self.output.root_motions] {
            for number in numbers {
                write!(formatter, "{number} ")?;
            }
            writeln!(formatter)?;
        }
        Ok(())
    }
}

impl FromStr for Run {
    type Err = Box<dyn std::error::Error + Send + Sync>;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut lines = text.lines();
        let mut next_line = || lines.next().unwrap_or_default();
        let numbers = |line: &str| line.split_whitespace().map(str::parse).collect::<Result<Vec<f32>, _>>();
        Ok(Self {
            timing: Timing(numbers(next_line())?[..].try_into()?),
            output: Output {
                palettes: numbers(next_line())?,
                root_motions: numbers(next_line())?,
            },
        })
    }
}
