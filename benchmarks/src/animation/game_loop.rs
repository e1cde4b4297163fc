//! Times all that a game pays to animate a character for one frame, beside ozz-animation-rs on the same clips.

use std::hint::black_box;
use std::sync::Arc;

use clips::{CHARACTERS, Crowd, FRAME_BLEND, Key, KeyTimes, Output, Run, Sampling, Timing, bind_position, head_start};
use feelwright_runtime::animation::{
    Animator, Channel, Clip, DrawnPose, Interpolation, JointId, Level, Machine, Matrix, PoseScratch, Property, Rig,
    RootMotionDelta, Skeleton, Skin,
};
use glam::{Affine3A, Vec3};
use scenes::STEP_SECONDS;

use super::peer::Peer;
use super::{blend_graph, nanoseconds_per_joint, skeleton};
use crate::Result;

const REPEATS: usize = 5;

/// The most that any number of the two palettes may differ. The peer stores keys in 15 bits and interpolates them by
/// nlerp, which is up to 0.0015 rad from slerp between the reduced keys. That adds up along each chain of joints.
const PALETTE_TOLERANCE: f32 = 5e-3;

/// The most that a tick's root motion may differ, in metres or radians. The peer blends a translation's length and its
/// direction apart. A tick moves about 0.04 m.
const ROOT_MOTION_TOLERANCE: f32 = 5e-4;

/// The tolerance of the compressed clips, in metres. It is tight enough to keep nearly every key.
const COMPRESSION_TOLERANCE: f32 = 5e-4;

/// How Feelwright stores the keys. The peer always quantizes them.
#[derive(Clone, Copy)]
enum Storage {
    Full,
    Compressed,
}

/// Which of Feelwright's functions poses a character.
#[derive(Clone, Copy)]
enum Method {
    DrawnPose,
    Joints,
    JointsWithinStep,
}

impl Method {
    /// Returns the way in which the peer reaches the same pose.
    fn sampling(self) -> Sampling {
        match self {
            Self::DrawnPose | Self::Joints => Sampling::AtTicks,
            Self::JointsWithinStep => Sampling::AtFrames,
        }
    }
}

pub fn run() -> Result {
    let peer = Peer::build()?;
    let cases = [
        ("a key on every frame", KeyTimes::Baked, Storage::Full),
        ("each channel's own key times", KeyTimes::Reduced, Storage::Full),
        ("the same, compressed", KeyTimes::Reduced, Storage::Compressed),
    ];
    for (name, key_times, storage) in cases {
        let machine = machine(key_times, storage)?;

        println!("  a game's frame, with {name}");
        for (label, method) in [
            ("blending two ticks, with a DrawnPose each", Method::DrawnPose),
            ("the same, keeping nothing between frames", Method::Joints),
            ("sampling at the frame's time", Method::JointsWithinStep),
        ] {
            // The engines take turns, so that a slow spell of the machine falls on both.
            let mut best = [Timing::default(), Timing::default()];
            let mut difference = 0.0;
            for _ in 0..REPEATS {
                let ours = Run::measure(&mut Characters::new(&machine, method));
                let theirs = peer.measure(key_times, method.sampling())?;
                difference = compare(&ours.output, &theirs.output)?;
                best[0].keep_fastest(&ours.timing);
                best[1].keep_fastest(&theirs.timing);
            }

            let [ours, ozz] = best.map(|timing| nanoseconds_per_joint(timing.frame_seconds()));
            println!(
                "    {label}: {ours:.1} ns a joint; ozz {ozz:.1} ns: {:.2} of ozz; palettes within {difference:.4}",
                ours / ozz
            );
        }
    }
    Ok(())
}

/// Checks that both engines gave every character the same root motion and palette. Returns the palettes' difference.
fn compare(ours: &Output, theirs: &Output) -> Result<f32> {
    let check = |what: &str, ours: &[f32], theirs: &[f32], tolerance: f32| -> Result<f32> {
        let differences = ours.iter().zip(theirs).map(|(ours, theirs)| (ours - theirs).abs());
        match differences.max_by(f32::total_cmp) {
            Some(largest) if largest <= tolerance && ours.len() == theirs.len() => Ok(largest),
            largest => Err(format!("the {what} differ from the peer's, by as much as {largest:?}").into()),
        }
    };
    check(
        "root motions",
        &ours.root_motions,
        &theirs.root_motions,
        ROOT_MOTION_TOLERANCE,
    )?;
    check("palettes", &ours.palettes, &theirs.palettes, PALETTE_TOLERANCE)
}

/// Feelwright's side of the comparison.
struct Characters {
    animators: Vec<Animator>,
    drawn_poses: Vec<DrawnPose>,
    method: Method,
    skin: Skin,
    scratch: PoseScratch,
    root_motion: RootMotionDelta,
    palette: Vec<Matrix>,
}

impl Characters {
    fn new(machine: &Machine, method: Method) -> Self {
        let mut animators = vec![Animator::new(machine); CHARACTERS];
        for (index, animator) in animators.iter_mut().enumerate() {
            animator.step(head_start(index));
        }

        let mut skin = Skin::default();
        for joint in animators[0].rig().skeleton().joints() {
            let inverse_bind = Affine3A::from_translation(-Vec3::from(bind_position(joint.index())));
            skin.push(joint, inverse_bind.to_cols_array_2d());
        }

        Self {
            animators,
            drawn_poses: (0..CHARACTERS).map(|_| DrawnPose::default()).collect(),
            method,
            skin,
            scratch: PoseScratch::default(),
            root_motion: RootMotionDelta::default(),
            palette: Vec::new(),
        }
    }
}

impl Crowd for Characters {
    fn play_frame(&mut self, character: usize) {
        let animator = &mut self.animators[character];
        animator.step(STEP_SECONDS);
        self.root_motion = animator.travel();

        let joints = match self.method {
            // The time matters only at a reduced level of detail.
            Method::DrawnPose => {
                self.drawn_poses[character].joints(animator, FRAME_BLEND, 0.0, Level::default(), &mut self.scratch)
            }
            Method::Joints => animator.joints(FRAME_BLEND, &mut self.scratch),
            Method::JointsWithinStep => animator.joints_within_step(FRAME_BLEND, &mut self.scratch),
        };
        self.skin.write_palette(joints, &mut self.palette);
        black_box((&self.palette, self.root_motion));
    }

    fn read(&self, output: &mut Output) {
        output.palettes.extend(self.palette.as_flattened().as_flattened());
        output.root_motions.extend(self.root_motion.offset);
        output.root_motions.push(self.root_motion.yaw);
    }
}

/// Returns a blend of the two clips, whose travel over the ground and whose turning are root motion.
fn machine(key_times: KeyTimes, storage: Storage) -> Result<Machine> {
    let skeleton = skeleton();
    let [first, second] = clips::Clip::pair(key_times).map(|keys| match storage {
        Storage::Full => clip(&skeleton, &keys),
        Storage::Compressed => clip(&skeleton, &keys).compressed(&skeleton, COMPRESSION_TOLERANCE).0,
    });

    let rig = Rig::new(skeleton, [("a", first), ("b", second)].into_iter().collect());
    let graph = blend_graph("root_motion: (x: true, z: true, yaw: true)")?;
    Ok(Machine::new(&graph, &Arc::new(rig)).map_err(|findings| format!("{findings:?}"))?)
}

fn clip(skeleton: &Skeleton, keys: &clips::Clip) -> Clip {
    let rotations = skeleton.joints().zip(&keys.rotations);
    let rotations = rotations.map(|(joint, keys)| channel(joint, Property::Rotation, keys));
    let root = skeleton.joints().take(1);
    let positions = root.map(|root| channel(root, Property::Translation, &keys.root_positions));
    Clip::new(rotations.chain(positions).collect())
}

fn channel<const N: usize>(joint: JointId, property: Property, keys: &[Key<[f32; N]>]) -> Channel {
    let padded = |key: &Key<[f32; N]>| std::array::from_fn(|index| key.value.get(index).copied().unwrap_or(0.0));
    let times = keys.iter().map(|key| key.seconds).collect();
    let values = keys.iter().map(padded).collect();
    Channel::new(joint, property, Interpolation::Linear, times, values).expect("the keys are sound")
}
