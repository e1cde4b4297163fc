//! How far a character's feet slide while they are planted.

use feelwright_params::ParamPath;
use feelwright_runtime::animation::{JointId, Poser};
use feelwright_runtime::{CharacterView, World};
use glam::{Affine3A, Quat, Vec3};

use super::{Figure, Metric, MetricId, Reading};

/// A foot is planted while it is within this share of the character's height of the lowest that it gets.
const PLANTED: f32 = 0.008;
/// In metres a second.
const SLOWEST_WALK: f32 = 0.2;

/// What a clip's speed must be multiplied by for its feet to plant.
#[derive(Clone, Debug)]
pub struct RateFix {
    pub character: String,
    /// Of its node, in the scene.
    pub node: ParamPath,
    pub factor: f32,
}

/// The lowest part of one foot, in a tick in which the character walked.
struct FootSample {
    tick: u64,
    at: Vec3,
    /// Over where it is at rest.
    height: f32,
    /// Level, and over the ground.
    slide: Vec3,
    travel: Vec3,
    /// Its place among the clips that have led.
    clip: Option<usize>,
}

pub struct Feet {
    /// The joints of each sole, with their heights at rest.
    soles: [Vec<(JointId, f32)>; 2],
    /// Where they were a tick ago, from the character's origin.
    before: [Vec<Vec3>; 2],
    treads: [Vec<FootSample>; 2],
    clips: Vec<ParamPath>,
    /// How far the character went a tick ago.
    pace: f32,
    height: f32,
    poser: Poser,
}

impl Feet {
    pub fn new(character: &CharacterView) -> Self {
        let (skeleton, scale) = (character.model.rig().skeleton(), character.authored.scale);
        let rest = skeleton.rest_matrices();
        let soles = skeleton.soles().unwrap_or_default().map(|sole| {
            sole.into_iter()
                .map(|it| (it, rest[it.index()][3][1] * scale))
                .collect()
        });
        let (before, treads, clips, poser) = Default::default();
        Self {
            soles,
            before,
            treads,
            clips,
            pace: 0.0,
            height: character.authored.controller.height,
            poser,
        }
    }

    /// `moved` is how far it has come in the tick.
    pub fn note(&mut self, world: &World, character: &CharacterView, moved: Vec3) {
        let (seconds, is_played) = (world.settings().tick_seconds(), character.authored.controller.enabled);
        let travel = if is_played {
            Vec3::from(character.velocity) * seconds
        } else {
            moved
        }
        .with_y(0.0);
        let is_steady = (std::mem::replace(&mut self.pace, travel.length()) - self.pace).abs() < 0.02 * self.pace;
        if travel.length() < SLOWEST_WALK * seconds || character.limp || is_played && !character.grounded {
            return self.before.iter_mut().for_each(Vec::clear);
        }
        let clip = character.animator.leading_clip().map(|clip| {
            self.clips.iter().position(|it| *it == clip).unwrap_or_else(|| {
                self.clips.push(clip);
                self.clips.len() - 1
            })
        });
        let (placement, joints) = (
            Affine3A::from_cols_array_2d(&character.placement(1.0)),
            character.joints(1.0, &mut self.poser),
        );
        let ahead = Quat::from_rotation_y(character.facing.to_radians()) * Vec3::Z;
        for ((sole, before), treads) in self.soles.iter().zip(&mut self.before).zip(&mut self.treads) {
            let now: Vec<_> = sole
                .iter()
                .map(|(joint, _)| placement.transform_vector3(joints[joint.index()][3].into()))
                .collect();
            let parts = now
                .iter()
                .zip(&*before)
                .zip(sole)
                .map(|((now, before), (_, rest))| FootSample {
                    tick: world.tick(),
                    at: Vec3::from(character.position) + now.with_y(0.0),
                    height: now.y.max(before.y) - rest,
                    slide: (*now - *before).with_y(0.0) + travel,
                    travel,
                    // A turn, a start or a stop drags the feet at any play rate.
                    clip: clip.filter(|_| is_steady && ahead.dot(travel.normalize()).abs() > 0.98),
                });
            treads.extend(parts.min_by(|one, other| one.height.total_cmp(&other.height)));
            *before = now;
        }
    }

    fn plants(&self) -> Vec<Vec<&FootSample>> {
        let mut heights: Vec<_> = self.treads.iter().flatten().map(|it| it.height).collect();
        heights.sort_by(f32::total_cmp);
        let highest = heights
            .get(heights.len() / 10)
            .map_or(0.0, |low| low + PLANTED * self.height);
        let mut plants = Vec::new();
        for treads in &self.treads {
            let down: Vec<_> = treads.iter().filter(|it| it.height <= highest).collect();
            plants.extend(
                down.chunk_by(|one, next| one.tick + 1 == next.tick)
                    .filter(|it| it.len() > 1)
                    .map(<[_]>::to_vec),
            );
        }
        plants
    }

    /// The mean of all plants, with a figure for each.
    pub fn reading(&self, character: &str) -> Option<Reading> {
        let plants = self.plants();
        let figure = |plant: &Vec<&FootSample>| {
            let slide: Vec3 = plant.iter().map(|it| it.slide).sum();
            Figure {
                value: slide.length() * 100.0,
                ends: [plant[0].at, plant[0].at + slide],
            }
        };
        let (tick, figures) = (
            plants.iter().map(|it| it[0].tick).min()?,
            plants.iter().map(figure).collect::<Vec<_>>(),
        );
        let value = figures.iter().map(|it| it.value).sum::<f32>() / figures.len() as f32;
        Some(Reading {
            metric_id: MetricId::new(Metric::FootSlide, character),
            value,
            tick,
            figures,
        })
    }

    /// For each clip that has led for long enough to tell, and is off by more than two in a hundred.
    pub fn rate_fixes(&self, character: &str) -> Vec<RateFix> {
        let plants = self.plants();
        let fix = |(place, clip): (usize, &ParamPath)| {
            let treads = plants.iter().flatten().filter(|it| it.clip == Some(place));
            let mut strides: Vec<_> = treads
                .map(|it| 1.0 - it.slide.dot(it.travel) / it.travel.length_squared())
                .collect();
            strides.sort_by(f32::total_cmp);
            let stride = strides
                .get(strides.len() / 2)
                .filter(|it| strides.len() >= 12 && **it > 0.15 && (**it - 1.0).abs() > 0.02)?;
            let node = ParamPath::new(["characters", character, "graph"]).join(clip.iter());
            Some(RateFix {
                character: character.to_owned(),
                node,
                factor: 1.0 / stride,
            })
        };
        self.clips.iter().enumerate().filter_map(fix).collect()
    }
}
