//! Baking a crowd's clips and placing its figures.

use std::sync::Arc;

use feelwright_animation::{BakedClip, Matrix};
use feelwright_math::{Affine, Quat, Rng, Transform, Vec3, vec3};
use feelwright_params::{Finding, unknown_name};

use super::body_array::centred;
use super::{finding_at, is_full, under_item};
use crate::character::{Character, CharacterAsset};
use crate::model::Model;
use crate::scene::{Crowd, Scene};

/// The top of the declared range of a crowd's count. A crowd is built even when its count is out of range, to find
/// its other mistakes, and must not run out of memory then.
const MAX_FIGURES: u32 = 50_000;

/// Stands in for the duration of a clip that has none, in seconds, to keep its rate finite.
const MIN_CLIP_DURATION: f32 = 1e-3;

/// A crowd, ready to draw.
#[derive(Debug)]
#[non_exhaustive]
pub struct BuiltCrowd {
    /// The model to draw for each figure.
    pub model: Arc<Model>,
    /// The names of the model's meshes that the figures are drawn without.
    pub hidden_meshes: Vec<String>,
    /// The crowd's clips, baked as its character plays them.
    #[doc(alias = "baked_clips")]
    pub reels: Vec<BakedClip>,
    /// The crowd's figures.
    #[doc(alias = "instances")]
    pub extras: Vec<CrowdInstance>,
}

/// One figure of a crowd.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CrowdInstance {
    /// The matrix from the model's space to the world's.
    pub placement: Matrix,
    /// The index of the figure's clip in [`BuiltCrowd::reels`].
    #[doc(alias = "clip")]
    pub reel: usize,
    /// How far through its clip the figure starts, from 0 to 1.
    phase: f64,
    /// How many times it plays its clip in a second.
    rate: f64,
}

impl CrowdInstance {
    /// How far the figure is through its clip, from 0 to 1, some seconds after the scene's start.
    pub fn progress(&self, seconds: f64) -> f32 {
        (self.phase + self.rate * seconds).fract() as f32
    }
}

/// Builds a scene's crowds, in order. `characters` has `None` for each character that could not be built.
pub(super) fn build_crowds(
    scene: &Scene,
    characters: &[Option<Arc<CharacterAsset>>],
    findings: &mut Vec<Finding>,
) -> Vec<BuiltCrowd> {
    let mut crowds = Vec::new();
    for (name, crowd) in scene.crowds.iter() {
        if is_full(findings) {
            break;
        }
        let Some((index, character)) = scene
            .character_index(&crowd.character)
            .zip(scene.characters.get(&crowd.character))
        else {
            let message = unknown_name("character", &crowd.character, scene.characters.names());
            findings.push(under_item("crowds", name, finding_at("character", message)));
            continue;
        };

        // A character that could not be built has been reported already.
        let Some(asset) = &characters[index.0] else { continue };
        match build_crowd(crowd, character, asset) {
            Ok(built) => crowds.push(built),
            Err(finding) => findings.push(under_item("crowds", name, finding)),
        }
    }
    crowds
}

fn build_crowd(crowd: &Crowd, character: &Character, asset: &CharacterAsset) -> Result<BuiltCrowd, Finding> {
    if crowd.clips.is_empty() {
        return Err(finding_at(
            "clips",
            "a crowd needs a clip to play; add one of its character's",
        ));
    }

    let mut clips = Vec::new();
    for name in &crowd.clips {
        let clip = BakedClip::new(&character.graph, asset.rig(), name);
        clips.push(clip.map_err(|finding| finding_at("clips", finding.message))?);
    }

    let figures = place_figures(crowd, character, &clips);
    Ok(BuiltCrowd {
        model: Arc::clone(asset.model()),
        hidden_meshes: character.hidden_meshes.clone(),
        reels: clips,
        extras: figures,
    })
}

/// Sets the figures out in a block that is as nearly square as it can be.
fn place_figures(crowd: &Crowd, character: &Character, clips: &[BakedClip]) -> Vec<CrowdInstance> {
    let count = crowd.count.min(MAX_FIGURES);
    let columns = (count as f32).sqrt().ceil() as u32;
    let block_rotation = Quat::from_degrees([0.0, crowd.facing, 0.0]);
    let mut rng = Rng::new(crowd.seed.into());

    let mut figures = Vec::with_capacity(count as usize);
    for index in 0..count {
        // At full disorder, a figure strays by up to half a spacing each way, and turns by up to 90°.
        let stray_x = rng.between(-0.5, 0.5) * crowd.disorder;
        let stray_z = rng.between(-0.5, 0.5) * crowd.disorder;
        let stray_yaw = rng.between(-0.5, 0.5) * crowd.disorder * 180.0;

        // Fill the block row by row. The last row may be short.
        let x = centred(index % columns, columns) + stray_x;
        let z = centred(index / columns, count.div_ceil(columns)) + stray_z;
        let transform = Transform {
            translation: Vec3::from(crowd.position) + block_rotation.rotate(vec3(x, 0.0, z) * crowd.spacing),
            rotation: Quat::from_degrees([0.0, crowd.facing + stray_yaw + character.forward.correction(), 0.0]),
            scale: Vec3::splat(character.scale),
        };

        // Each figure has its own clip, phase and pace, so that the crowd does not move in step.
        let clip = rng.below(clips.len());
        let phase = rng.unit();
        let pace = rng.between(crowd.pace.0, crowd.pace.1);
        let [start, end] = clips[clip].span();

        figures.push(CrowdInstance {
            placement: Affine::from(transform).into(),
            reel: clip,
            phase: phase.into(),
            rate: f64::from(pace / (end - start).max(MIN_CLIP_DURATION)),
        });
    }
    figures
}
