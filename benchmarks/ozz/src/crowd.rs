//! A game's loop on ozz. A character keeps only what must last between frames, and all share the other buffers.

use std::cell::RefCell;
use std::hint::black_box;
use std::rc::Rc;

use clips::{BLEND_WEIGHT, CHARACTERS, Clip, Crowd, FRAME_BLEND, JOINTS, Output, Sampling, bind_position, head_start};
use glam::{Affine3A, Mat4, Vec3};
use ozz_animation_rs::{
    Animation, BlendingJob, BlendingLayer, LocalToModelJob, MotionBlendingJob, MotionBlendingLayer, SamplingContext,
    SamplingJob, Skeleton, SoaTransform,
};
use scenes::STEP_SECONDS;

use crate::root_motion::{Motion, MotionTracks};
use crate::{Result, archive};

const CLIP_WEIGHTS: [f32; 2] = [1.0 - BLEND_WEIGHT, BLEND_WEIGHT];

type LocalPose = Rc<RefCell<Vec<SoaTransform>>>;
type Blender<'a> = BlendingJob<&'a Skeleton, LocalPose, LocalPose>;

pub struct Assets {
    skeleton: Skeleton,
    animations: [Animation; 2],
    motions: [MotionTracks; 2],
    inverse_binds: Vec<Mat4>,
}

impl Assets {
    pub fn new([mut first, mut second]: [Clip; 2]) -> Result<Self> {
        let motions = [MotionTracks::extract(&mut first)?, MotionTracks::extract(&mut second)?];
        let inverse_bind = |joint| Mat4::from_translation(-Vec3::from(bind_position(joint)));
        Ok(Self {
            skeleton: archive::skeleton()?,
            animations: [archive::animation(&first)?, archive::animation(&second)?],
            motions,
            inverse_binds: (0..JOINTS).map(inverse_bind).collect(),
        })
    }

    fn rest_pose(&self) -> LocalPose {
        Rc::new(RefCell::new(self.skeleton.joint_rest_poses().to_vec()))
    }

    fn blender(&self, inputs: &[LocalPose; 2], weights: [f32; 2], output: &LocalPose) -> Blender<'_> {
        let mut job = Blender::default();
        job.set_skeleton(&self.skeleton);
        for (input, weight) in inputs.iter().zip(weights) {
            job.layers_mut().push(BlendingLayer::with_weight(input.clone(), weight));
        }
        job.set_output(output.clone());
        job
    }

    /// Returns how many cycles the clips play in some seconds. They keep in step, at the mean of their durations.
    fn cycles_in(&self, seconds: f32) -> f32 {
        let [first, second] = &self.animations;
        seconds / (first.duration() * CLIP_WEIGHTS[0] + second.duration() * CLIP_WEIGHTS[1])
    }
}

struct Character<'a> {
    /// How far through the clips the last tick is, from 0 to 1.
    ratio: f32,
    /// Where each clip's root motion was at the last tick.
    motions: [Motion; 2],
    /// Each has the context in which ozz keeps the clip's current keys, decompressed.
    samplers: [SamplingJob<&'a Animation, LocalPose, SamplingContext>; 2],
    /// The pose at the last tick.
    tick_pose: Vec<SoaTransform>,
}

pub struct OzzCrowd<'a> {
    assets: &'a Assets,
    sampling: Sampling,
    characters: Vec<Character<'a>>,
    motion_blender: MotionBlendingJob,
    clip_blender: Blender<'a>,
    /// The poses at the previous tick and at the current one.
    tick_poses: [LocalPose; 2],
    tick_blender: Blender<'a>,
    local_to_model: LocalToModelJob<&'a Skeleton, LocalPose, Vec<Mat4>>,
    palette: Vec<Mat4>,
}

impl<'a> OzzCrowd<'a> {
    pub fn new(assets: &'a Assets, sampling: Sampling) -> Self {
        let clip_poses = [assets.rest_pose(), assets.rest_pose()];
        let tick_poses = [assets.rest_pose(), assets.rest_pose()];
        let drawn_pose = assets.rest_pose();

        let character = |index: usize| {
            let sampler = |clip: usize| {
                let mut job = SamplingJob::default();
                job.set_animation(&assets.animations[clip]);
                job.set_context(SamplingContext::new(JOINTS));
                job.set_output(clip_poses[clip].clone());
                job
            };
            let ratio = assets.cycles_in(head_start(index)).fract();
            Character {
                ratio,
                motions: assets.motions.each_ref().map(|tracks| tracks.at(ratio)),
                samplers: [sampler(0), sampler(1)],
                tick_pose: assets.skeleton.joint_rest_poses().to_vec(),
            }
        };

        let mut motion_blender = MotionBlendingJob::default();
        motion_blender
            .layers_mut()
            .extend(CLIP_WEIGHTS.map(|weight| MotionBlendingLayer {
                weight,
                ..MotionBlendingLayer::default()
            }));

        let mut local_to_model = LocalToModelJob::default();
        local_to_model.set_skeleton(&assets.skeleton);
        local_to_model.set_input(drawn_pose.clone());
        local_to_model.set_output(vec![Mat4::IDENTITY; JOINTS]);

        let blended_clips = match sampling {
            Sampling::AtTicks => &tick_poses[1],
            Sampling::AtFrames => &drawn_pose,
        };
        Self {
            assets,
            sampling,
            characters: (0..CHARACTERS).map(character).collect(),
            motion_blender,
            clip_blender: assets.blender(&clip_poses, CLIP_WEIGHTS, blended_clips),
            tick_blender: assets.blender(&tick_poses, [1.0 - FRAME_BLEND, FRAME_BLEND], &drawn_pose),
            tick_poses,
            local_to_model,
            palette: vec![Mat4::IDENTITY; JOINTS],
        }
    }

    /// Moves a character's playhead on by a tick, and blends the root motion that the clips pass.
    fn step(&mut self, index: usize) {
        let character = &mut self.characters[index];
        character.ratio += self.assets.cycles_in(STEP_SECONDS);
        let has_looped = character.ratio >= 1.0;
        character.ratio = character.ratio.fract();

        for (clip, tracks) in self.assets.motions.iter().enumerate() {
            let before = character.motions[clip];
            let now = tracks.at(character.ratio);
            character.motions[clip] = now;

            let delta = if has_looped {
                before.delta_to(tracks.at(1.0)).then(tracks.at(0.0).delta_to(now))
            } else {
                before.delta_to(now)
            };
            let layer = &mut self.motion_blender.layers_mut()[clip];
            layer.delta.translation = delta.translation.into();
            layer.delta.rotation = delta.rotation;
        }
        self.motion_blender.run().expect("the job is complete");
    }

    fn blend_clips(&mut self, index: usize, ratio: f32) {
        for sampler in &mut self.characters[index].samplers {
            sampler.set_ratio(ratio);
            sampler.run().expect("the job is complete");
        }
        self.clip_blender.run().expect("the job is complete");
    }

    /// Exchanges a character's kept pose with one of the two tick poses, without copying either.
    fn swap_tick_pose(&mut self, index: usize, tick: usize) {
        let shared = &mut *self.tick_poses[tick].borrow_mut();
        std::mem::swap(&mut self.characters[index].tick_pose, shared);
    }
}

impl Crowd for OzzCrowd<'_> {
    fn play_frame(&mut self, index: usize) {
        self.step(index);

        let ratio = self.characters[index].ratio;
        match self.sampling {
            Sampling::AtTicks => {
                self.swap_tick_pose(index, 0);
                self.blend_clips(index, ratio);
                self.tick_blender.run().expect("the job is complete");
                self.swap_tick_pose(index, 1);
            }
            Sampling::AtFrames => {
                let frame_ratio = ratio - self.assets.cycles_in(STEP_SECONDS * (1.0 - FRAME_BLEND));
                self.blend_clips(index, frame_ratio - frame_ratio.floor());
            }
        }

        self.local_to_model.run().expect("the job is complete");
        let joints = self.local_to_model.output().expect("the job has an output");
        for ((matrix, joint), inverse_bind) in self.palette.iter_mut().zip(joints).zip(&self.assets.inverse_binds) {
            *matrix = *joint * *inverse_bind;
        }
        black_box((&self.palette, self.motion_blender.output()));
    }

    fn read(&self, output: &mut Output) {
        for matrix in &self.palette {
            output.palettes.extend(Affine3A::from_mat4(*matrix).to_cols_array());
        }

        let motion = self.motion_blender.output();
        output.root_motions.extend(motion.translation.to_array());
        output
            .root_motions
            .push(2.0 * motion.rotation.y.atan2(motion.rotation.w));
    }
}
