//! How far a character's feet slide while they are planted, and the play rates that would stop it.

use feelwright_params::ParamPath;
use feelwright_runtime::animation::{JointId, PoseScratch};
use feelwright_runtime::{CharacterView, World};
use glam::{Affine3A, Quat, Vec3};

use super::occurrence::OccurrenceLog;
use super::{Metric, MetricId, Occurrence};
use crate::document::ItemKind;

// The thresholds below are judgements of what a designer would count, and are not derived from anything.

/// A foot is planted while it is within this share of the character's height of the lowest that feet get.
const PLANTED_HEIGHT_SHARE: f32 = 0.008;

/// Slower than this, in metres a second, a character is not walking.
const MIN_WALK_SPEED: f32 = 0.2;

/// A walk is steady if its speed changes by less than this share in a second.
const STEADY_SPEED_CHANGE: f32 = 1.2;

/// A walk is straight if it goes within about 11° of the way that the character faces, forwards or backwards.
const MIN_STRAIGHT_COSINE: f32 = 0.98;

/// A foot that is down for fewer seconds than this only brushes the ground. It is a little under two ticks at 60 Hz.
const MIN_PLANT_SECONDS: f32 = 0.03;

/// A play rate is suggested only once a clip's feet have been planted for this many seconds in all.
const MIN_PLANTED_SECONDS: f32 = 0.1;

/// A clip whose feet move at less than this share of the character's speed is not a gait.
const MIN_STRIDE_RATIO: f32 = 0.15;

/// A play rate that is off by less than this share is left alone.
const RATE_TOLERANCE: f32 = 0.02;

/// What a clip's speed must be multiplied by for its feet to plant.
#[derive(Clone, Debug)]
pub struct RateFix {
    pub character: String,
    /// The path of the clip's node in the scene.
    pub node: ParamPath,
    pub factor: f32,
}

pub struct FootMeter {
    feet: [Foot; 2],
    /// The nodes of the clips that have had the most weight, by their paths in the graph.
    leading_clips: Vec<ParamPath>,
    /// How far the character went in the tick before.
    last_distance: f32,
    character_height: f32,
    tick_seconds: f32,
    scratch: PoseScratch,
}

struct Foot {
    sole: Vec<SoleJoint>,
    /// Where the sole's joints were a tick ago. It is empty unless the character walked then.
    last_places: Vec<SolePlace>,
    samples: Vec<FootSample>,
}

struct SoleJoint {
    joint: JointId,
    /// Its height in the rest pose, in which the foot is flat on the ground.
    rest_height: f32,
}

/// Where one joint of a sole is in a tick.
struct SolePlace {
    /// From the character's origin.
    offset: Vec3,
    /// How far the joint is above its height at rest.
    height: f32,
}

impl SolePlace {
    fn new(world: &World, character: &CharacterView, offset: Vec3, rest_height: f32) -> Self {
        let over_floor = offset.y - rest_height;
        let foot_ik = &character.authored.foot_ik;
        if !foot_ik.enabled {
            return Self {
                offset,
                height: over_floor,
            };
        }

        // Foot IK stands a foot on the ground under it, and not on the level floor through the character's origin.
        let origin = Vec3::from(character.placement(1.0)[3]);
        let start = origin + offset.with_y(foot_ik.reach);
        let travel = [0.0, -2.0 * foot_ik.reach, 0.0];
        let hit = world
            .physics()
            .cast_ray(start.into(), travel, &character.query_filter());
        let ground = hit.filter(|hit| hit.distance > 0.0 && hit.normal[1] > 0.0);
        let height = ground.map_or(over_floor, |ground| {
            (origin.y + offset.y - ground.point[1]) * ground.normal[1] - rest_height
        });
        Self { offset, height }
    }
}

/// The lowest joint of one foot, in a tick in which the character walked.
struct FootSample {
    tick: u64,
    /// The point on the ground under the joint.
    position: Vec3,
    /// How far the joint is above its height at rest.
    height: f32,
    /// How far the joint moved over the ground in the tick.
    slide: Vec3,
    /// How far the character did.
    travel: Vec3,
    /// The leading clip's index, if the walk was steady and straight.
    clip: Option<usize>,
}

/// What both feet's samples of one tick share.
struct WalkStep {
    tick: u64,
    origin: Vec3,
    travel: Vec3,
    clip: Option<usize>,
}

/// The samples of one foot from when it came down to when it was lifted.
type Plant<'a> = Vec<&'a FootSample>;

impl FootMeter {
    pub fn new(world: &World, character: &CharacterView) -> Self {
        let skeleton = character.model.rig().skeleton();
        let rest = skeleton.rest_matrices();
        let sole_joint = |joint: JointId| SoleJoint {
            joint,
            rest_height: rest[joint.index()][3][1] * character.authored.scale,
        };
        let foot = |joints: Vec<JointId>| Foot {
            sole: joints.into_iter().map(sole_joint).collect(),
            last_places: Vec::new(),
            samples: Vec::new(),
        };

        Self {
            feet: skeleton.soles().unwrap_or_default().map(foot),
            leading_clips: Vec::new(),
            last_distance: 0.0,
            character_height: character.authored.controller.height,
            tick_seconds: world.settings().tick_seconds(),
            scratch: PoseScratch::default(),
        }
    }

    /// Samples both feet. `displacement` is how far the character has come in the tick.
    pub fn observe(&mut self, world: &World, character: &CharacterView, displacement: Vec3) {
        // A controller's own velocity leaves out the motion of a platform that it stands on.
        let tick_seconds = self.tick_seconds;
        let has_controller = character.authored.controller.enabled || character.is_host_driven();
        let travel = if has_controller {
            Vec3::from(character.velocity) * tick_seconds
        } else {
            displacement
        };
        let travel = travel.with_y(0.0);
        let distance = travel.length();
        let is_steady = (self.last_distance - distance).abs() < STEADY_SPEED_CHANGE * tick_seconds * distance;
        self.last_distance = distance;

        // Only walking is measured.
        let is_airborne = has_controller && !character.grounded;
        if distance < MIN_WALK_SPEED * tick_seconds || character.limp || is_airborne {
            for foot in &mut self.feet {
                foot.last_places.clear();
            }
            return;
        }

        // A turn, a start or a stop drags the feet at any play rate, so it says nothing about the clip.
        let ahead = Quat::from_rotation_y(character.facing.to_radians()) * Vec3::Z;
        let is_straight = ahead.dot(travel.normalize()).abs() > MIN_STRAIGHT_COSINE;
        let clip = self.leading_clip_index(character);
        let step = WalkStep {
            tick: world.tick(),
            origin: character.position.into(),
            travel,
            clip: if is_steady && is_straight { clip } else { None },
        };

        let placement = Affine3A::from_cols_array_2d(&character.placement(1.0));
        let joints = character.joints(1.0, &mut self.scratch);
        let offset = |sole: &SoleJoint| placement.transform_vector3(joints[sole.joint.index()][3].into());
        for foot in &mut self.feet {
            let place = |sole: &SoleJoint| SolePlace::new(world, character, offset(sole), sole.rest_height);
            foot.add_sample(foot.sole.iter().map(place).collect(), &step);
        }
    }

    fn leading_clip_index(&mut self, character: &CharacterView) -> Option<usize> {
        let clip = character.animator.leading_clip()?;
        if !self.leading_clips.contains(&clip) {
            self.leading_clips.push(clip.clone());
        }
        self.leading_clips.iter().position(|known| *known == clip)
    }

    /// Every time that a foot was down.
    fn plants(&self) -> Vec<Plant<'_>> {
        // The ground is the first decile of the heights, which a few samples that dip below it do not move.
        let samples = self.feet.iter().flat_map(|foot| &foot.samples);
        let mut heights: Vec<_> = samples.map(|sample| sample.height).collect();
        heights.sort_by(f32::total_cmp);
        let Some(ground) = heights.get(heights.len() / 10) else {
            return Vec::new();
        };
        let planted_height = ground + PLANTED_HEIGHT_SHARE * self.character_height;

        let mut plants = Vec::new();
        for foot in &self.feet {
            let planted: Vec<_> = foot
                .samples
                .iter()
                .filter(|sample| sample.height <= planted_height)
                .collect();
            let unbroken = planted.chunk_by(|sample, next| sample.tick + 1 == next.tick);
            plants.extend(unbroken.map(<[_]>::to_vec));
        }
        plants
    }

    /// Logs the slide of each plant, in centimetres.
    pub(super) fn log_plants(&self, character: &str, log: &mut OccurrenceLog) {
        let is_long_enough = |plant: &&Plant| plant.len() as f32 * self.tick_seconds >= MIN_PLANT_SECONDS;
        for plant in self.plants().iter().filter(is_long_enough) {
            let slide: Vec3 = plant.iter().map(|sample| sample.slide).sum();
            let ends = [plant[0].position, plant[0].position + slide];
            log.add(
                MetricId::new(Metric::FootSlide, character),
                Occurrence::measured(slide.length() * 100.0, plant[0].tick, ends),
            );
        }
    }

    /// A fix for each clip that has led for long enough to tell, and whose rate is off.
    /// The fixes are made in the graph of `like`, the scene's character that it comes from.
    pub fn rate_fixes(&self, character: &str, like: &str) -> Vec<RateFix> {
        let plants = self.plants();
        let graph = ItemKind::Graph.slot_in(&ItemKind::Character.path(like));

        let mut fixes = Vec::new();
        for (index, clip) in self.leading_clips.iter().enumerate() {
            if let Some(ratio) = median_stride_ratio(&plants, index, self.tick_seconds)
                && ratio > MIN_STRIDE_RATIO
                && (ratio - 1.0).abs() > RATE_TOLERANCE
            {
                fixes.push(RateFix {
                    character: character.to_owned(),
                    node: graph.join(clip.iter()),
                    factor: 1.0 / ratio,
                });
            }
        }
        fixes
    }
}

impl Foot {
    /// Samples whichever of the sole's joints is lowest. `places` are where they are now.
    fn add_sample(&mut self, places: Vec<SolePlace>, step: &WalkStep) {
        // A joint counts as low only if it was low at both ends of the tick.
        let joints = places.iter().zip(&self.last_places);
        let samples = joints.map(|(place, last_place)| FootSample {
            tick: step.tick,
            position: step.origin + place.offset.with_y(0.0),
            height: place.height.max(last_place.height),
            slide: (place.offset - last_place.offset).with_y(0.0) + step.travel,
            travel: step.travel,
            clip: step.clip,
        });

        self.samples
            .extend(samples.min_by(|a, b| a.height.total_cmp(&b.height)));
        self.last_places = places;
    }
}

/// How fast a clip moves a planted foot backwards, over how fast the character goes. At 1 the foot stays put.
fn median_stride_ratio(plants: &[Plant], clip: usize, tick_seconds: f32) -> Option<f32> {
    let samples = plants.iter().flatten().filter(|sample| sample.clip == Some(clip));
    let mut ratios: Vec<_> = samples
        .map(|sample| 1.0 - sample.slide.dot(sample.travel) / sample.travel.length_squared())
        .collect();
    if ratios.len() < (MIN_PLANTED_SECONDS / tick_seconds).round().max(1.0) as usize {
        return None;
    }
    ratios.sort_by(f32::total_cmp);
    Some(ratios[ratios.len() / 2])
}
