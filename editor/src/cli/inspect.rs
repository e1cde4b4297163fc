//! `feelwright inspect`: lists a model's joints and clips, or poses it.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::PathBuf;

use feelwright_params::Problem;
use feelwright_runtime::animation::{JointId, Pose};
use feelwright_runtime::model::Model;
use serde_json::json;

use super::{Failure, import};
use crate::util::text::counted;

#[derive(clap::Args)]
pub struct Arguments {
    /// A glTF, FBX, BVH or VRM file
    model: PathBuf,
    /// Pose it with this clip, counted from 0
    #[arg(long, value_name = "INDEX")]
    clip: Option<usize>,
    /// The time in that clip [default: 0]
    #[arg(long, value_name = "SECONDS", requires = "clip", allow_negative_numbers = true, value_parser = parse_seconds)]
    time: Option<f32>,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

/// A joint that is skinned to or animated, and the glTF node that it came from.
struct ListedJoint {
    node: usize,
    joint: JointId,
}

fn parse_seconds(text: &str) -> Result<f32, &'static str> {
    match text.parse::<f32>() {
        Ok(seconds) if seconds.is_finite() => Ok(seconds),
        Ok(_) | Err(_) => Err("it must be a finite number, such as 0.5"),
    }
}

pub fn inspect(arguments: &Arguments, out: &mut dyn Write) -> Result<(), Failure> {
    let model = import::load_model(&arguments.model)?;
    let joints = listed_joints(&model);
    match arguments.clip {
        Some(clip_index) => print_pose(&model, &joints, clip_index, arguments, out)?,
        None if arguments.json => print_contents_as_json(&model, &joints, out)?,
        None => print_contents(&model, &joints, out)?,
    }
    Ok(())
}

fn listed_joints(model: &Model) -> Vec<ListedJoint> {
    let animated = model.rig().clips().values().flat_map(|clip| clip.joints());
    let moving: BTreeSet<_> = model.skin_joints().iter().copied().chain(animated).collect();
    let all = model
        .node_joints()
        .iter()
        .enumerate()
        .map(|(node, &joint)| ListedJoint { node, joint });
    all.filter(|listed| moving.contains(&listed.joint)).collect()
}

fn print_pose(
    model: &Model,
    joints: &[ListedJoint],
    clip_index: usize,
    arguments: &Arguments,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let clips = model.rig().clips();
    let Some((_, clip)) = clips.at(clip_index) else {
        let count = counted(clips.len(), "clip");
        let message = format!("there is no clip {clip_index}; it has {count}, counted from 0");
        return Err(Problem::in_file(&arguments.model, message).into());
    };

    // Sample the clip over the rest pose. A joint's position is the last column of its model-space matrix.
    let skeleton = model.rig().skeleton();
    let mut pose = Pose::rest(skeleton);
    clip.sample(arguments.time.unwrap_or(0.0), &mut pose);
    let mut matrices = Vec::new();
    pose.matrices(skeleton, &mut matrices);
    let position = |joint: JointId| matrices[joint.index()][3];
    let bounds = model.bounds(&matrices, |mesh| mesh.skinned);

    if arguments.json {
        let entry = |listed: &ListedJoint| (listed.node.to_string(), json!(position(listed.joint)));
        let positions: serde_json::Map<_, _> = joints.iter().map(entry).collect();
        writeln!(out, "{}", json!({"nodes": positions, "skinned_bounds": bounds}))?;
        return Ok(());
    }

    for &ListedJoint { node, joint } in joints {
        writeln!(out, "{node:>4}  {:<32} {:.4?}", skeleton.name(joint), position(joint))?;
    }
    if let Some([min, max]) = bounds {
        writeln!(out, "Skinned bounds: {min:.4?} to {max:.4?}")?;
    }
    Ok(())
}

fn print_contents(model: &Model, joints: &[ListedJoint], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", counted(joints.len(), "joint"))?;
    for &ListedJoint { node, joint } in joints {
        write!(out, "{node:>4}  {}", model.rig().skeleton().name(joint))?;
        if let Some(parent) = parent_name(model, joint) {
            write!(out, ", under {parent}")?;
        }
        writeln!(out)?;
    }

    let clips = model.rig().clips();
    writeln!(out, "{}", counted(clips.len(), "clip"))?;
    for (index, (name, clip)) in clips.iter().enumerate() {
        writeln!(out, "{index:>4}  {name}, {:.2} s", clip.duration())?;
    }

    let meshes = model.mesh_names();
    writeln!(
        out,
        "{} {}",
        meshes.len(),
        if meshes.len() == 1 { "mesh" } else { "meshes" }
    )?;
    for name in meshes {
        writeln!(out, "      {name}")?;
    }

    let skeleton = model.rig().skeleton();
    writeln!(out, "{}", counted(skeleton.morph_targets().len(), "morph target"))?;
    for (index, target) in skeleton.morph_targets().iter().enumerate() {
        writeln!(out, "{index:>4}  {}, in {}", target.name, skeleton.name(target.joint))?;
    }

    writeln!(out, "{}", counted(model.warnings().len(), "warning"))?;
    for warning in model.warnings() {
        writeln!(out, "      {warning}")?;
    }
    Ok(())
}

fn print_contents_as_json(model: &Model, joints: &[ListedJoint], out: &mut dyn Write) -> io::Result<()> {
    let skeleton = model.rig().skeleton();
    let describe_joint = |&ListedJoint { node, joint }: &ListedJoint| json!({"node": node, "name": skeleton.name(joint), "parent": parent_name(model, joint)});
    let joints: Vec<_> = joints.iter().map(describe_joint).collect();

    let clips = model.rig().clips().iter();
    let clips: Vec<_> = clips
        .map(|(name, clip)| json!({"name": name, "duration": clip.duration()}))
        .collect();

    writeln!(
        out,
        "{}",
        json!({"joints": joints, "clips": clips, "warnings": model.warnings()})
    )
}

fn parent_name(model: &Model, joint: JointId) -> Option<&str> {
    let skeleton = model.rig().skeleton();
    skeleton.parent(joint).map(|parent| skeleton.name(parent))
}
