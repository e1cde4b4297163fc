//! `feelwright inspect`.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::PathBuf;

use feelwright_params::{Disk, Problem};
use feelwright_runtime::animation::{JointId, Pose};
use feelwright_runtime::model::Model;
use serde_json::json;

use super::Failure;
use crate::util::text::counted;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .glb or .gltf file
    model: PathBuf,
    /// Pose it with this clip, counted from 0
    #[arg(long, value_name = "INDEX")]
    clip: Option<usize>,
    /// The time in that clip [default: 0]
    #[arg(long, value_name = "SECONDS", requires = "clip", allow_negative_numbers = true, value_parser = seconds)]
    time: Option<f32>,
    /// Print one line of JSON
    #[arg(long)]
    json: bool,
}

fn seconds(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|time: &f32| time.is_finite())
        .ok_or("it must be a finite number, such as 0.5")
}

pub fn inspect(arguments: &Arguments, out: &mut dyn Write) -> Result<(), Failure> {
    let model = Model::load(&Disk, &arguments.model)?;
    let (skeleton, clips) = (model.rig().skeleton(), model.rig().clips());
    let animated = clips.values().flat_map(|clip| clip.joints());
    let moving: BTreeSet<_> = model.skin_joints().iter().copied().chain(animated).collect();
    let nodes: Vec<_> = model
        .node_joints()
        .iter()
        .copied()
        .enumerate()
        .filter(|(_, it)| moving.contains(it))
        .collect();
    let Some(place) = arguments.clip else {
        return Ok(list(&model, &nodes, arguments.json, out)?);
    };
    let missing = || {
        format!(
            "there is no clip {place}; it has {}, counted from 0",
            counted(clips.len(), "clip")
        )
    };
    let (_, clip) = clips
        .at(place)
        .ok_or_else(|| Problem::in_file(&arguments.model, missing()))?;
    let (mut pose, mut joints) = (Pose::rest(skeleton), Vec::new());
    clip.sample(arguments.time.unwrap_or(0.0), &mut pose);
    pose.matrices(skeleton, &mut joints);
    let bounds = model.bounds(&joints, |mesh| mesh.skinned);
    if arguments.json {
        let positions = nodes
            .iter()
            .map(|(node, joint)| (node.to_string(), json!(joints[joint.index()][3])));
        let positions: serde_json::Map<_, _> = positions.collect();
        return Ok(writeln!(
            out,
            "{}",
            json!({"nodes": positions, "skinned_bounds": bounds})
        )?);
    }
    for (node, joint) in nodes {
        writeln!(
            out,
            "{node:>4}  {:<32} {:.4?}",
            skeleton.name(joint),
            joints[joint.index()][3]
        )?;
    }
    if let Some([low, high]) = bounds {
        writeln!(out, "Skinned bounds: {low:.4?} to {high:.4?}")?;
    }
    Ok(())
}

fn list(model: &Model, nodes: &[(usize, JointId)], as_json: bool, out: &mut dyn Write) -> io::Result<()> {
    let (skeleton, clips) = (model.rig().skeleton(), model.rig().clips());
    let parent = |joint| skeleton.parent(joint).map(|parent| skeleton.name(parent));
    if as_json {
        let joints = nodes
            .iter()
            .map(|(node, it)| json!({"node": node, "name": skeleton.name(*it), "parent": parent(*it)}));
        let clips = clips
            .iter()
            .map(|(name, clip)| json!({"name": name, "duration": clip.duration()}));
        let (joints, clips): (Vec<_>, Vec<_>) = (joints.collect(), clips.collect());
        return writeln!(
            out,
            "{}",
            json!({"joints": joints, "clips": clips, "warnings": model.warnings()})
        );
    }
    writeln!(out, "{}", counted(nodes.len(), "joint"))?;
    for (node, joint) in nodes {
        let under = parent(*joint)
            .map(|parent| format!(", under {parent}"))
            .unwrap_or_default();
        writeln!(out, "{node:>4}  {}{under}", skeleton.name(*joint))?;
    }
    writeln!(out, "{}", counted(clips.len(), "clip"))?;
    for (place, (name, clip)) in clips.iter().enumerate() {
        writeln!(out, "{place:>4}  {name}, {:.2} s", clip.duration())?;
    }
    writeln!(out, "{}", counted(model.warnings().len(), "warning"))?;
    model
        .warnings()
        .iter()
        .try_for_each(|warning| writeln!(out, "      {warning}"))
}
