//! Parses the `HIERARCHY` section of a BVH file: its joints, and which numbers of a frame move each.

use glam::{Quat, Vec3};

use super::Error;
use super::lines::Lines;
use crate::context::MAX_NAME_BYTES;

/// The most joints that the runtime loads.
const MAX_JOINTS: usize = 65_535;

#[derive(Clone, Copy, PartialEq)]
pub enum JointKind {
    Bone,
    /// The tip of a bone that has no children. It has no channels.
    EndSite,
}

/// What one number of a frame sets. Each holds an axis, where X is 0.
#[derive(Clone, Copy, PartialEq)]
enum ChannelKind {
    Position(usize),
    /// In degrees.
    Rotation(usize),
}

pub struct Joint {
    pub name: String,
    pub kind: JointKind,
    /// A parent comes before its children.
    pub parent: Option<usize>,
    /// Where it rests in its parent's space.
    pub offset: Vec3,
    channels: Vec<ChannelKind>,
    /// Where its first number is in a frame.
    first_column: usize,
}

impl Joint {
    pub fn channel_count(&self) -> usize {
        self.channels.len()
    }

    pub fn is_translated(&self) -> bool {
        self.channels
            .iter()
            .any(|kind| matches!(kind, ChannelKind::Position(_)))
    }

    pub fn is_rotated(&self) -> bool {
        self.channels
            .iter()
            .any(|kind| matches!(kind, ChannelKind::Rotation(_)))
    }

    /// Its position in a frame. A position channel replaces the offset, and is not added to it: files that have six
    /// channels on every joint repeat each offset in every frame.
    pub fn translation(&self, frame: &[f32]) -> Vec3 {
        let mut translation = self.offset;
        for (kind, value) in self.channels.iter().zip(&frame[self.first_column..]) {
            match *kind {
                ChannelKind::Position(axis) => translation[axis] = *value,
                ChannelKind::Rotation(_) => {}
            }
        }
        translation
    }

    /// Its rotation in a frame. The channels are intrinsic Euler angles, in the order in which the file lists them.
    pub fn rotation(&self, frame: &[f32]) -> Quat {
        let mut rotation = Quat::IDENTITY;
        for (kind, value) in self.channels.iter().zip(&frame[self.first_column..]) {
            match *kind {
                ChannelKind::Position(_) => {}
                ChannelKind::Rotation(axis) => rotation *= Quat::from_axis_angle(Vec3::AXES[axis], value.to_radians()),
            }
        }
        rotation
    }
}

/// Reads from the start of the file to just after the word `MOTION`.
pub fn parse(lines: &mut Lines) -> Result<Vec<Joint>, Error> {
    lines.expect("HIERARCHY")?;

    // The stack of joints whose braces are open is explicit, so that a deep hierarchy cannot overflow the thread's.
    let mut joints: Vec<Joint> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    let mut column_count = 0;
    loop {
        let word = lines.word();
        let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
        let parent = open.last().copied();

        let (name, kind) = match parent {
            None if is("ROOT") => (lines.name().to_owned(), JointKind::Bone),
            None if joints.is_empty() => return Err(lines.unexpected(word, "`ROOT`")),
            None if is("MOTION") => return Ok(joints),
            None => return Err(lines.unexpected(word, "`MOTION`")),
            Some(_) if is("JOINT") => (lines.name().to_owned(), JointKind::Bone),
            Some(parent) if is("End") => {
                // What follows is `Site`, or in some files a name that means nothing.
                lines.name();
                (format!("{}_End", joints[parent].name), JointKind::EndSite)
            }
            Some(_) if is("}") => {
                open.pop();
                continue;
            }
            Some(_) => return Err(lines.unexpected(word, "`JOINT`, `End Site` or `}`")),
        };

        if joints.len() == MAX_JOINTS {
            return Err(lines.error("it has more than 65,535 joints"));
        }
        if name.len() > MAX_NAME_BYTES {
            return Err(lines.error("a joint's name is longer than 4,096 bytes"));
        }

        lines.expect("{")?;
        lines.expect("OFFSET")?;
        let offset = Vec3::new(lines.number()?, lines.number()?, lines.number()?);
        let channels = match kind {
            JointKind::Bone => parse_channels(lines)?,
            JointKind::EndSite => Vec::new(),
        };

        let first_column = column_count;
        column_count += channels.len();
        open.push(joints.len());
        joints.push(Joint {
            name,
            kind,
            parent,
            offset,
            channels,
            first_column,
        });
    }
}

fn parse_channels(lines: &mut Lines) -> Result<Vec<ChannelKind>, Error> {
    lines.expect("CHANNELS")?;
    let count = lines.count()?;
    if count > 6 {
        return Err(lines.error(format!(
            "a joint has {count} channels, and can have only three positions and three rotations"
        )));
    }

    let mut channels = Vec::new();
    for _ in 0..count {
        let word = lines.word();
        channels.push(match word.to_ascii_lowercase().as_str() {
            "xposition" => ChannelKind::Position(0),
            "yposition" => ChannelKind::Position(1),
            "zposition" => ChannelKind::Position(2),
            "xrotation" => ChannelKind::Rotation(0),
            "yrotation" => ChannelKind::Rotation(1),
            "zrotation" => ChannelKind::Rotation(2),
            _ => return Err(lines.unexpected(word, "a channel such as `Xposition` or `Zrotation`")),
        });
    }
    Ok(channels)
}
