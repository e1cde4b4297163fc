//! Parses the `MOTION` section of a BVH file: one line of numbers for each frame.

use super::Error;
use super::hierarchy::Joint;
use super::lines::Lines;
use crate::context::Context;

/// What the runtime keeps for one key of one channel: a time and four numbers.
const LOADED_KEY_BYTES: usize = 20;

/// The share of the work that reading the frames covers.
const FRAMES_STAGE: [f32; 2] = [0.0, 0.8];
const FRAMES_BETWEEN_REPORTS: usize = 256;

pub struct Motion {
    /// In seconds.
    frame_time: f32,
    /// How many numbers a frame has.
    column_count: usize,
    numbers: Vec<f32>,
}

impl Motion {
    /// The numbers of each frame.
    pub fn frames(&self) -> impl ExactSizeIterator<Item = &[f32]> {
        // A skeleton with no channels has no numbers, and so no frames.
        self.numbers.chunks(self.column_count.max(1))
    }

    /// The time of each frame, in seconds.
    pub fn times(&self) -> Vec<f32> {
        let frames = 0..self.frames().len();
        frames.map(|frame| frame as f32 * self.frame_time).collect()
    }
}

/// Reads from just after the word `MOTION` to the end of the file.
pub fn parse(context: &mut Context, lines: &mut Lines, joints: &[Joint]) -> Result<Motion, Error> {
    lines.expect("Frames")?;
    lines.expect(":")?;
    let declared_frames = lines.count()?;

    // The header says how large the clip is, so one that is too large is refused before any frame is read.
    let channel_count = |joint: &Joint| usize::from(joint.is_translated()) + usize::from(joint.is_rotated());
    let frame_bytes = joints.iter().map(channel_count).sum::<usize>() * LOADED_KEY_BYTES;
    context.reserve(declared_frames, frame_bytes)?;

    for keyword in ["Frame", "Time", ":"] {
        lines.expect(keyword)?;
    }
    let frame_time = lines.number()?;
    if frame_time <= 0.0 && declared_frames > 1 {
        return Err(lines.error("the frame time must be more than zero"));
    }

    let column_count: usize = joints.iter().map(Joint::channel_count).sum();
    if column_count == 0 && declared_frames > 0 {
        return Err(lines.error("it has frames, but no joint has a channel"));
    }

    let mut numbers = Vec::new();
    for frame in 0..declared_frames {
        if frame.is_multiple_of(FRAMES_BETWEEN_REPORTS) {
            context.report_step(FRAMES_STAGE, frame, declared_frames)?;
        }
        let Some(line) = lines.next_line() else {
            return Err(lines.error(format!(
                "the file is cut short after {frame} of its {declared_frames} frames"
            )));
        };

        let mut words = line.split_ascii_whitespace();
        let start = numbers.len();
        for word in words.by_ref().take(column_count) {
            numbers.push(lines.parse_number(word)?);
        }
        let count = numbers.len() - start + words.count();
        if count != column_count {
            return Err(lines.error(format!(
                "this frame has {count} numbers, and the joints have {column_count} channels"
            )));
        }
    }

    if lines.next_line().is_some() {
        context.warn(format!("what follows its {declared_frames} frames is skipped"));
    }
    Ok(Motion {
        frame_time,
        column_count,
        numbers,
    })
}
