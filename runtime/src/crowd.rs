//! Figures by the thousand, which only loop a clip each.

use std::sync::Arc;

use feelwright_animation::{Matrix, Reel};
use feelwright_math::{Affine, Quat, Rng, Transform, Vec3, vec3};
use feelwright_params::{Finding, Param, ParamPath, Span, unknown_name};

use crate::character::Cast;
use crate::model::Model;
use crate::{Scene, Settings};

/// Copies of a character that stand in a block and loop its clips. They touch nothing, and are posed on the GPU.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Crowd {
    /// How many figures.
    #[param(default = 100, range = 0.0..=50_000.0, slider = 0.0..=5000.0)]
    pub count: u32,
    /// Whose model, scale and clips they have.
    #[param(names = Characters)]
    pub character: String,
    /// Each figure plays one of these, picked at random.
    #[param(names = Clips)]
    pub clips: Vec<String>,
    /// How fast each plays it.
    #[param(default = Span(0.85, 1.15), unit = "×", range = 0.0..=100.0, slider = 0.0..=2.0)]
    pub pace: Span,
    /// The middle of the block.
    #[param(unit = "m", range = -1e6..=1e6)]
    pub position: [f32; 3],
    /// Turns the block about the vertical. At 0 they face +Z.
    #[param(unit = "°", range = -1e5..=1e5, slider = -180.0..=180.0)]
    pub facing: f32,
    /// From one figure to the next.
    #[param(default = 1.2, unit = "m", range = 0.0..=1e4, slider = 0.0..=4.0)]
    pub spacing: f32,
    /// How far they stray from their ranks and from facing ahead: not at all at 0.
    #[param(default = 0.3, range = 0.0..=1.0, slider = 0.0..=1.0)]
    pub disorder: f32,
    /// Picks the random numbers.
    #[param(range = 0.0..=1e9)]
    pub seed: u32,
}

/// One figure of a crowd.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CrowdInstance {
    /// From the model's space to the world's.
    pub placement: Matrix,
    /// A place among its crowd's reels.
    pub reel: usize,
    /// Cycles played at the start, and in each second.
    phase: f64,
    rate: f64,
}

impl CrowdInstance {
    /// How far it is through its reel, from 0 to 1, some seconds after the start.
    pub fn progress(&self, seconds: f64) -> f32 {
        (self.phase + self.rate * seconds).fract() as f32
    }
}

/// A crowd, ready to draw.
#[derive(Debug)]
#[non_exhaustive]
pub struct BuiltCrowd {
    /// What to draw for each figure.
    pub model: Arc<Model>,
    /// Its clips, as its character plays them.
    pub reels: Vec<Reel>,
    /// Its figures.
    pub extras: Vec<CrowdInstance>,
}

impl BuiltCrowd {
    /// `None` if its character has findings of its own.
    pub(crate) fn new(crowd: &Crowd, scene: &Scene, casts: &[Option<Cast>]) -> Result<Option<Self>, Finding> {
        let (at, characters) = (
            |field, message| Finding::new(ParamPath::new([field]), message),
            &scene.characters,
        );
        let (Some(place), Some(character)) = (characters.position(&crowd.character), characters.get(&crowd.character))
        else {
            return Err(at(
                "character",
                unknown_name("character", &crowd.character, characters.names()),
            ));
        };
        let Some(cast) = &casts[place] else { return Ok(None) };
        let reels = crowd
            .clips
            .iter()
            .map(|clip| Reel::new(&character.graph, &cast.rig, clip));
        let reels: Vec<_> = reels.collect::<Result<_, _>>().map_err(|it| at("clips", it.message))?;
        if reels.is_empty() {
            return Err(at(
                "clips",
                "a crowd needs a clip to play; add one of its character's".to_owned(),
            ));
        }
        let (count, mut rng) = (crowd.count.min(50_000), Rng::new(crowd.seed.into()));
        let width = (count as f32).sqrt().ceil() as u32;
        let extra = |place: u32| {
            let [x, z, yaw] = [(); 3].map(|()| rng.between(-0.5, 0.5) * crowd.disorder);
            let centred = |place: u32, of: u32| place as f32 - (of - 1) as f32 / 2.0;
            let cell = vec3(
                centred(place % width, width) + x,
                0.0,
                centred(place / width, count.div_ceil(width)) + z,
            );
            let translation =
                Vec3::from(crowd.position) + Quat::from_degrees([0.0, crowd.facing, 0.0]).rotate(cell * crowd.spacing);
            let rotation = Quat::from_degrees([0.0, crowd.facing + yaw * 180.0 + character.forward.correction(), 0.0]);
            let (reel, phase, pace) = (
                rng.below(reels.len()),
                rng.unit().into(),
                rng.between(crowd.pace.0, crowd.pace.1),
            );
            let ([start, end], scale) = (reels[reel].span(), Vec3::splat(character.scale));
            let placement = Affine::from(Transform {
                translation,
                rotation,
                scale,
            })
            .into();
            CrowdInstance {
                placement,
                reel,
                phase,
                rate: f64::from(pace / (end - start).max(1e-3)),
            }
        };
        Ok(Some(Self {
            model: Arc::clone(&cast.model),
            extras: (0..count).map(extra).collect(),
            reels,
        }))
    }
}

impl Settings {
    /// Every crowd, with its name. They have no state: a figure's pose follows from the time alone.
    pub fn crowds(&self) -> impl Iterator<Item = (&str, &BuiltCrowd)> {
        self.scene().crowds.names().zip(&self.0.crowds)
    }
}
